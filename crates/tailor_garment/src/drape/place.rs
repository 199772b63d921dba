//! Tells whether a garment hangs where it was laid out to be worn.

use std::{
    collections::BTreeMap,
    f32::consts::{PI, TAU},
};

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::{
    query::{PointQuery, Ray, RayCast},
    shape::Triangle,
};

use super::{Body, sag::top, shoulders::over_shoulders};
use crate::{Anchor, GarmentMesh};

// All are shares of the stature.
/// How far a garment's top may sink or rise.
const SLIDE: f32 = 0.06;
/// How far from the body cloth may be where it is said to be held to it.
const GRIP: f32 = 0.06;
/// The height below which there is no hip left to hold a waistband up.
const THIGHS: f32 = 0.58;
/// How far a strap may slip down from the point of the shoulder.
const SLIPPED: f32 = 0.03;
/// The heights of the mouth and of the nose above the shoulder joints.
const FACE: [f32; 2] = [0.12, 0.145];

/// A garment as it hangs on a body.
pub struct Place<'a> {
    pub mesh: &'a GarmentMesh,
    /// Where its vertices were laid out.
    pub layout: &'a [Vec3],
    pub upper_edges: &'a [u32],
    pub body: &'a Body,
}

impl Place<'_> {
    /// What is wrong with it, in words.
    pub fn faults(&self) -> Vec<String> {
        let groups = self.mesh.groups();
        let mut members = BTreeMap::<u32, Vec<u32>>::new();
        for &vertex in self.mesh.triangles.as_flattened() {
            members
                .entry(groups[vertex as usize])
                .or_default()
                .push(vertex);
        }
        let mut faults = Vec::from_iter(members.into_iter().filter_map(|(group, mut vertices)| {
            vertices.sort_unstable();
            vertices.dedup();
            let fault = self.fault(&vertices, |vertex| groups[vertex as usize] == group)?;
            let name = &self.mesh.parts[self.mesh.part_of(group)].name;
            Some(format!("it is not on the body: {name:?} {fault}"))
        }));
        // A garment that has fallen is off the arms and shoulders too, which need not be said.
        if faults.is_empty() && self.mesh.pins.iter().all(|pin| pin.to != Anchor::World) {
            faults.extend(self.faults_on_person());
        }
        faults
    }

    fn at(&self, vertex: u32) -> Vec3 {
        self.mesh.positions[vertex as usize]
    }

    /// Of some cloth that is all sewn together.
    fn fault(&self, vertices: &[u32], is_member: impl Fn(u32) -> bool) -> Option<&'static str> {
        let (figure, is_person) = (&self.body.figure, !self.body.arms.is_empty());
        let pins = Vec::from_iter(self.mesh.pins.iter().filter(|pin| is_member(pin.vertex)));
        if pins.iter().any(|pin| pin.to == Anchor::World) {
            return None;
        }
        let edges = Vec::from_iter(self.upper_edges.iter().copied().filter(|&it| is_member(it)));
        let held = Vec::from_iter(pins.iter().map(|it| it.vertex).chain(edges.iter().copied()));
        let is_on_body = |&vertex: &u32| {
            let skin = &self.body.whole.rays;
            skin.distance_to_local_point(self.at(vertex), false) < GRIP * figure.stature
        };
        if !held.is_empty() && !held.iter().any(is_on_body) {
            return Some("is held in mid-air");
        } else if !pins.is_empty() {
            return None;
        }
        // The hem of a very full skirt may be laid out above its waist.
        let uppermost = if edges.is_empty() { vertices } else { &edges };
        let [start, top] = [self.layout, &self.mesh.positions]
            .map(|positions| top(positions, uppermost) - figure.shoulders.y);
        let plan = vertices
            .iter()
            .map(|&it| (self.at(it) - figure.shoulders).xz());
        if top < start.min(0.0) - SLIDE * figure.stature {
            Some("slid down or fell")
        } else if is_person && !surrounds_origin(plan) {
            Some("does not go round it")
        } else if is_person && top < (THIGHS - 1.0) * figure.stature {
            Some("hangs from below the hips")
        } else if !edges.is_empty() && top > start + SLIDE * figure.stature {
            Some("rode up")
        } else {
            None
        }
    }

    fn faults_on_person(&self) -> Vec<String> {
        let (mesh, figure, mut faults) = (self.mesh, &self.body.figure, Vec::new());
        let sleeves = mesh.sleeves(self.layout, figure);
        let straps = over_shoulders(mesh, [self.layout; 2], figure, 0.0);
        let still_up = over_shoulders(mesh, [self.layout, &mesh.positions], figure, SLIPPED);
        for arm in &self.body.arms {
            let side = arm.axis.x.signum();
            let name = if side > 0.0 { "left" } else { "right" };
            let parts = mesh.parts.iter().zip(&sleeves);
            let sleeve = (parts.filter(|it| *it.1 == Some(side)))
                .flat_map(|it| &mesh.positions[it.0.vertices.clone()]);
            let (x, y) = arm.axis.any_orthonormal_pair();
            let across = sleeve.map(|&at| [x, y].map(|it| it.dot(at - arm.shoulder)).into());
            let is_on_side = |vertices: &[u32], positions: &[Vec3]| {
                let out = |&it: &u32| side * (positions[it as usize] - figure.shoulders).x;
                vertices.iter().any(|it| out(it) > 0.0)
            };
            if sleeves.contains(&Some(side)) && !surrounds_origin(across) {
                faults.push(format!("the {name} arm is not in its sleeve"));
            } else if is_on_side(&straps, self.layout) && !is_on_side(&still_up, &mesh.positions) {
                faults.push(format!("it has slipped off the {name} shoulder"));
            }
        }
        let above = |height: f32| figure.shoulders + Vec3::Y * height * figure.stature;
        let rays = FACE.map(|height| Ray::new(above(height), Vec3::Z));
        let is_seen = |&corners: &[u32; 3]| {
            let triangle = Triangle::from(mesh.corners(corners));
            (rays.iter()).any(|ray| triangle.intersects_local_ray(ray, f32::MAX))
        };
        // A veil or a mask has pins.
        if !self.body.arms.is_empty() && mesh.pins.is_empty() && mesh.triangles.iter().any(is_seen)
        {
            faults.push("it hangs over the face".into());
        }
        faults
    }
}

/// Whether no line through the origin has all the points on one side.
fn surrounds_origin(points: impl Iterator<Item = Vec2>) -> bool {
    let mut angles = Vec::from_iter(points.map(Vec2::to_angle));
    angles.sort_unstable_by(f32::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    angles.windows(2).all(|pair| pair[1] - pair[0] < PI)
}
