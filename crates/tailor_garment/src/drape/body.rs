//! The body that a garment is draped on.

use std::{f32::consts::TAU, sync::Arc};

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use parry3d::shape::TriMesh;
use tailor_solver::{ColliderMesh, MeshError, bvh_point};

use super::{DrapeError, arm::Arm, stance};
use crate::{Figure, GarmentMesh, TriangleMesh, document::Likeness, meshing::sides};

/// A body, measured and ready to collide with. Make one and drape any number of garments on it.
#[derive(Clone, Debug)]
pub struct Body {
    pub(super) whole: Solid,
    /// Without its arms, which would catch skirts as they are sewn.
    pub(super) trunk: Solid,
    pub(super) arms: Vec<Arm>,
    pub(super) figure: Figure,
    pub(crate) likeness: Likeness,
    doubt: Option<&'static str>,
}

/// One mesh, for cloth to meet and for rays.
#[derive(Clone, Debug)]
pub(super) struct Solid {
    pub collider: Arc<ColliderMesh>,
    pub rays: Arc<TriMesh>,
}

impl Solid {
    fn new(mesh: &TriangleMesh) -> Result<Self, DrapeError> {
        let collider = ColliderMesh::new(&mesh.positions, &mesh.triangles)?.into();
        let points = mesh.positions.iter().copied().map(bvh_point);
        let rays = TriMesh::new(points.collect(), mesh.triangles.clone());
        let rays = rays.map_err(|_| MeshError::NoArea)?.into();
        Ok(Self { collider, rays })
    }
}

impl Body {
    /// Takes a mesh in metres that stands with Y up and faces +Z, with any arms held out in an A
    /// or a T. It needs no labels, and need not be a person.
    pub fn new(mesh: &TriangleMesh) -> Result<Self, DrapeError> {
        let whole = Solid::new(mesh)?;
        let (low, high) = mesh.bounds();
        let height = high.y - low.y;
        if !(0.05..=10.0).contains(&height) {
            return Err(DrapeError::BodyHeight(height));
        }
        let first_copies = mesh.first_copies();
        let weld = |corners: &[u32; 3]| corners.map(|vertex| first_copies[vertex as usize]);
        let mut trunk = TriangleMesh {
            positions: mesh.positions.clone(),
            triangles: mesh.triangles.iter().map(weld).collect(),
            uvs: None,
        };
        if stance::has_z_up(&trunk) {
            return Err(DrapeError::BodyHasZUp);
        }
        let found = [1.0, -1.0].map(|side| Arm::find(&trunk, side));
        let (mut arms, mut shoulders) = (Vec::new(), [low.midpoint(high); 2]);
        shoulders
            .iter_mut()
            .for_each(|it| it.y = low.y + 0.8 * height);
        if let [Some(left), Some(right)] = found {
            shoulders = [left.0.shoulder, right.0.shoulder];
            for (arm, stump) in [left, right] {
                stump.close(&mut trunk);
                arms.push(arm);
            }
        }
        let middle = shoulders[0].midpoint(shoulders[1]);
        let stature = middle.y - low.y;
        let doubt = match arms[..] {
            [] => Some(
                "no arms were found along X; a figure must have Y up, face +Z and hold them out",
            ),
            _ => stance::has_toes_behind(mesh).then_some(
                "its feet point to -Z; if it faces that way, garments go on back to front",
            ),
        };
        Ok(Self {
            doubt,
            whole,
            trunk: Solid::new(&trunk)?,
            arms,
            figure: Figure {
                shoulders: middle,
                shoulder_width: shoulders[0].distance(shoulders[1]),
                stature,
                girths: Figure::LEVELS.map(|level| girth(&trunk, low.y + level * stature)),
            },
            likeness: likeness(mesh),
        })
    }

    pub(crate) fn surface(&self) -> &TriMesh {
        &self.whole.rays
    }

    /// Why it may not stand as a figure should, for a warning. It can be dressed all the same.
    pub fn doubt(&self) -> Option<&'static str> {
        self.doubt
    }

    /// Its size and place.
    pub fn figure(&self) -> Figure {
        self.figure
    }

    /// Its height, if that hints at a mesh in other units.
    pub(super) fn unusual_height(&self) -> Option<f32> {
        let height = self.whole.collider.bounds().size().y;
        (!(0.9..=2.5).contains(&height)).then_some(height)
    }

    /// Refuses to dress a doll or a giant in what is laid out over its head or round its ankles.
    pub(super) fn check_size(&self, mesh: &GarmentMesh) -> Result<(), DrapeError> {
        let mean = mesh.positions.iter().map(|at| at.y).sum::<f32>() / mesh.positions.len() as f32;
        let garment = mean - (self.figure.shoulders.y - self.figure.stature);
        match self.unusual_height() {
            Some(body)
                if !self.arms.is_empty()
                    && mesh.pins.is_empty()
                    && !(0.2..=1.2).contains(&(garment / body)) =>
            {
                Err(DrapeError::Size { body, garment })
            }
            _ => Ok(()),
        }
    }
}

/// The length of a taut, level tape: the mean width in all directions, times π (Cauchy).
fn girth(mesh: &TriangleMesh, height: f32) -> f32 {
    const DIRECTIONS: usize = 32;
    let edges = mesh.triangles.iter().copied().flat_map(sides);
    let section = Vec::from_iter(edges.filter_map(|edge| {
        let [low, high] = edge.map(|vertex| mesh.positions[vertex as usize]);
        (low.y <= height && height < high.y)
            .then(|| low.lerp(high, (height - low.y) / (high.y - low.y)).xz())
    }));
    let step = TAU / DIRECTIONS as f32;
    let reach = |index: usize| {
        let direction = Vec2::from_angle(index as f32 * step);
        section.iter().map(|at| at.dot(direction)).reduce(f32::max)
    };
    ((0..DIRECTIONS).filter_map(reach).sum::<f32>() * step).max(0.0)
}

fn likeness(mesh: &TriangleMesh) -> Likeness {
    let corners = mesh.triangles.as_flattened();
    let mean = |of: fn(DVec3) -> DVec3| {
        let each = corners
            .iter()
            .map(|&at| of(mesh.positions[at as usize].into()));
        (each.sum::<DVec3>() / corners.len() as f64).as_vec3()
    };
    let moments: [Vec3; 2] = [mean(|at| at), mean(|at| at * at)];
    Likeness {
        triangles: mesh.triangles.len(),
        moments,
    }
}
