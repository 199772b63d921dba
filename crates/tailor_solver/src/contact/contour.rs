//! Joins crossings into the curves along which two sheets cut each other, and finds the way out of
//! each: by layer, by the smaller of the parts that it cuts off (Baraff et al. 2003), or else by
//! shortening it (Volino and Magnenat-Thalmann 2006).
//!
//! A curve lies on both sheets. Crossing `i` is point `2i` of the curve on its edge's sheet, and point
//! `2i + 1` of the one on its triangle's sheet.

use glam::{Vec3A, Vec4};

use super::{crossing::Snag, flood::Flood, sides::Sides};
use crate::{disjoint_sets::DisjointSets, island::Member};

/// How a sheet is to move against the one that it cuts.
#[derive(Clone, Copy, Debug, Default)]
struct Curve {
    /// The direction that shortens the curve most.
    shortening: Vec3A,
    /// How much moving along the other sheet's normals shortens it.
    lift: f32,
    /// The same curve on the other sheet.
    twin: u32,
    /// Along those normals or against them, and how many particles are on the wrong side.
    cut_off: Option<(f32, usize)>,
}

/// What one crossing says by itself.
#[derive(Clone, Copy, Debug, Default)]
struct Local {
    /// For the edge. The triangle's is the opposite.
    shortening: Vec3A,
    /// Of the triangle's sheet and of the edge's, so each is what the like-numbered point cuts.
    normals: [Vec3A; 2],
}

/// The way for a crossing's edge to move against its triangle.
#[derive(Clone, Copy, Debug)]
pub(super) enum Exit {
    /// To this side of it.
    Through(Vec3A),
    Slide(Vec3A),
}

#[derive(Debug, Default)]
pub(super) struct Contours {
    locals: Vec<Local>,
    /// A triangle, a triangle that it cuts, and a point on that cut.
    segments: Vec<([[u32; 3]; 2], u32)>,
    joined: DisjointSets,
    /// By each curve's lowest point.
    curves: Vec<Curve>,
    /// A curve, and an edge that it cuts, from behind the other sheet to before it.
    cuts: Vec<(u32, [u32; 2])>,
    /// A curve, and a particle where it ends because the two sheets are one there.
    pinches: Vec<(u32, u32)>,
    flood: Flood,
}

fn normal([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (b - a).cross(c - a).normalize_or_zero()
}

impl Contours {
    pub fn trace(&mut self, snags: &[Snag], members: &[Member], points: &[Vec4]) {
        let point = |particle: u32| Vec3A::from_vec4(points[particle as usize]);
        self.locals.clear();
        self.segments.clear();
        self.pinches.clear();
        for (snag, index) in snags.iter().zip(0..) {
            let [start, end] = snag.edge.map(point);
            let (edge, pierced) = (end - start, normal(snag.triangle.map(point)));
            let mut local = Local {
                shortening: Vec3A::ZERO,
                normals: [pierced, Vec3A::ZERO],
            };
            for face in faces(members, snag.edge) {
                let corners = face.map(point);
                let inward = (corners.iter().sum::<Vec3A>() - 3.0 * start).reject_from(edge);
                let cut = pierced.cross(normal(corners)).normalize_or_zero();
                let cut = cut * cut.dot(inward).signum();
                // The paper's gradient, bounded where the edge only grazes the triangle.
                let rise = edge.dot(pierced);
                let rise = rise.abs().max(0.1 * edge.length()).copysign(rise);
                local.shortening += cut - pierced * (edge.dot(cut) / rise);
                local.normals[1] += normal(corners);
                for &shared in face.iter().filter(|corner| snag.triangle.contains(corner)) {
                    self.pinches
                        .extend([(2 * index, shared), (2 * index + 1, shared)]);
                }
                self.segments.push(([face, snag.triangle], 2 * index));
                self.segments.push(([snag.triangle, face], 2 * index + 1));
            }
            local.normals[1] = local.normals[1].normalize_or_zero();
            self.locals.push(local);
        }

        self.segments.sort_unstable();
        self.joined.reset(2 * snags.len());
        for pair in self
            .segments
            .windows(2)
            .filter(|pair| pair[0].0 == pair[1].0)
        {
            self.joined.join(pair[0].1, pair[1].1);
        }
        self.curves.clear();
        self.curves.resize(2 * snags.len(), Curve::default());
        self.cuts.clear();
        for ((snag, local), index) in snags.iter().zip(&self.locals).zip(0..) {
            for (side, shortening) in [local.shortening, -local.shortening]
                .into_iter()
                .enumerate()
            {
                let curve = &mut self.curves[self.joined.find(2 * index + side as u32) as usize];
                curve.twin = self.joined.find(2 * index + 1 - side as u32);
                curve.shortening += shortening;
                curve.lift += shortening.dot(local.normals[side]);
            }
            let [a, b] = snag.edge;
            let rises = (point(b) - point(a)).dot(local.normals[0]) > 0.0;
            let edge = if rises { [a, b] } else { [b, a] };
            self.cuts.push((self.joined.find(2 * index), edge));
        }
        self.cuts.sort_unstable();
        for (curve, _) in &mut self.pinches {
            *curve = self.joined.find(*curve);
        }
        self.pinches.sort_unstable();
        for cuts in self.cuts.chunk_by(|a, b| a.0 == b.0) {
            let curve = &mut self.curves[cuts[0].0 as usize];
            let pinches = of_curve(&self.pinches, cuts[0].0);
            // At a pinch, the curve runs on as its twin.
            let onward = if pinches.is_empty() {
                &[]
            } else {
                of_curve(&self.cuts, curve.twin)
            };
            let smaller = self.flood.smaller_side(
                cuts.iter().chain(onward).map(|cut| cut.1),
                pinches.iter().map(|pinch| pinch.1),
                members,
            );
            curve.cut_off = smaller.map(|(side, size)| (if side == 0 { 1.0 } else { -1.0 }, size));
        }
    }

    pub fn has_pinches(&self) -> bool {
        !self.pinches.is_empty()
    }

    /// Whether a crossing's curve ends in a fold that passes through itself.
    pub fn is_pinched(&mut self, index: usize) -> bool {
        !of_curve(&self.pinches, self.joined.find(2 * index as u32)).is_empty()
    }

    /// A curve can be as short as any near it and still not be gone. Every other `attempt` therefore
    /// lifts one sheet through the other, to each side in turn.
    pub fn exit(&mut self, index: usize, snag: &Snag, sides: &Sides, attempt: u32) -> Exit {
        let local = self.locals[index];
        // What moves the triangle's sheet one way moves the edge the other.
        let normals = [local.normals[0], -local.normals[1]];
        let facing = |particle: u32| sides.facings.get(particle as usize);
        if let Some((edge, triangle)) = facing(snag.edge[0]).zip(facing(snag.triangle[0]))
            && edge.layer != triangle.layer
        {
            return Exit::Through(match edge.layer > triangle.layer {
                true => normals[0] * triangle.sign,
                false => normals[1] * edge.sign,
            });
        }
        let numbers = [0, 1].map(|side| self.joined.find((2 * index + side) as u32));
        let curves = numbers.map(|number| self.curves[number as usize]);
        let cut_off = (0..2).filter_map(|side| Some((side, curves[side].cut_off?)));
        if let Some((side, (sign, _))) = cut_off.min_by_key(|&(side, cut)| (cut.1, numbers[side])) {
            return Exit::Through(normals[side] * sign);
        }
        if attempt % 2 == 1 {
            let side = usize::from(numbers[1] < numbers[0]);
            let sign = if attempt % 4 == 1 { 1.0 } else { -1.0 };
            return Exit::Through(normals[side] * curves[side].lift.signum() * sign);
        }
        let lift = normals[0] * curves[0].lift + normals[1] * curves[1].lift;
        Exit::Slide((curves[0].shortening + 0.5 * lift).normalize_or(normals[0]))
    }
}

/// A curve's entries in a sorted list.
fn of_curve<T>(list: &[(u32, T)], curve: u32) -> &[(u32, T)] {
    let start = list.partition_point(|entry| entry.0 < curve);
    &list[start..list.partition_point(|entry| entry.0 <= curve)]
}

/// The triangles on an edge, all in the island's particles.
fn faces(members: &[Member], [a, b]: [u32; 2]) -> impl Iterator<Item = [u32; 3]> {
    let member = Member::holding(members, a);
    let (mesh, first) = (member.cloth.mesh(), member.first_particle());
    let edge = mesh.topology.find_edge(a - first, b - first);
    let sides = edge.into_iter().flat_map(|edge| mesh.topology.sides(edge));
    sides.map(move |&side| mesh.triangles[side as usize / 3].map(|corner| first + corner))
}
