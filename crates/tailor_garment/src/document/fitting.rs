//! What a garment remembers of the body that it was fitted on.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::{Form, Garment, GarmentMesh, meshing::EDGES};

/// Saved positions are in tenths of a millimetre.
const UNITS_IN_METRE: f32 = 1e4;

/// The size and place of a body, as [`Body::figure`](crate::Body::figure) measures them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// The point midway between the shoulder joints.
    pub shoulders: Vec3,
    /// The distance between them. Zero for a body without arms.
    pub shoulder_width: f32,
    /// Their height above the soles.
    pub stature: f32,
    /// The length of a tape round the trunk at each of the [`LEVELS`](Self::LEVELS).
    pub girths: [f32; 6],
}

impl Figure {
    /// From the chest to the seat, as shares of the stature.
    pub const LEVELS: [f32; 6] = [0.9, 0.845, 0.79, 0.735, 0.68, 0.625];

    /// Whether they differ by less than a tailor could measure.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let lengths = |it: &Self| {
            let lengths = it.girths.into_iter().chain([it.shoulder_width, it.stature]);
            lengths.chain(it.shoulders.to_array())
        };
        lengths(self)
            .zip(lengths(other))
            .all(|(a, b)| (a - b).abs() < 0.002)
    }
}

/// The draped state of a garment, as [`Garment::keep_drape`](crate::Garment::keep_drape) makes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedDrape {
    /// The edge length of its mesh.
    pub(crate) edge: f32,
    /// Of the garment.
    pub(crate) fingerprint: u64,
    pub(crate) body: Likeness,
    /// X, Y and Z of each vertex, in tenths of a millimetre, with spaces between.
    pub(crate) positions: String,
    /// Version 1 left the order of a few vertices to the triangulation.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub(crate) is_ordered: bool,
}

impl SavedDrape {
    /// Where the vertices of a garment's `mesh` hung, unless the garment has changed since.
    pub(crate) fn positions_of(&self, garment: &Garment, mesh: &GarmentMesh) -> Option<Vec<Vec3>> {
        let numbers = self.positions.split(' ');
        let numbers = Vec::from_iter(numbers.map_while(|number| number.parse().ok()));
        if numbers.len() != 3 * mesh.positions.len() || self.fingerprint != garment.fingerprint() {
            return None;
        }
        let place = |&units: &[i32; 3]| IVec3::from(units).as_vec3() / UNITS_IN_METRE;
        let positions = Vec::from_iter(numbers.as_chunks().0.iter().map(place));
        Some(match self.is_ordered {
            true => positions,
            false => mesh.put_in_order(positions),
        })
    }
}

/// Tells one body from another. Unlike a hash, it survives another machine's rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Likeness {
    pub triangles: usize,
    /// The means of the triangles' corners, and of their squares.
    pub moments: [Vec3; 2],
}

impl Likeness {
    pub fn is_like(&self, other: &Self) -> bool {
        self.triangles == other.triangles
            && (0..2).all(|power| self.moments[power].abs_diff_eq(other.moments[power], 1e-5))
    }
}

impl Garment {
    /// The edge length of the saved drape, or else the studio's.
    pub(crate) fn edge(&self) -> f32 {
        let saved = self.drape.as_ref().map(|saved| saved.edge);
        saved
            .filter(|edge| EDGES.contains(edge))
            .unwrap_or(self.studio.edge)
    }

    pub(crate) fn save_positions(&mut self, positions: &[Vec3], edge: f32, body: Likeness) {
        let units = |&at: &Vec3| (at * UNITS_IN_METRE).round().as_ivec3().to_array();
        let numbers = positions.iter().flat_map(units);
        self.drape = Some(SavedDrape {
            edge,
            fingerprint: self.fingerprint(),
            body,
            is_ordered: true,
            positions: Vec::from_iter(numbers.map(|number| number.to_string())).join(" "),
        });
    }

    /// Of all that decides how it hangs.
    fn fingerprint(&self) -> u64 {
        let mut bare = Self {
            figure: None,
            drape: None,
            studio: Default::default(),
            ..self.clone()
        };
        for piece in &mut bare.pieces {
            (piece.name, piece.color, piece.print, piece.hidden) = Default::default();
            if let Form::Mesh(mesh) = &mut piece.form {
                mesh.unit = None;
            }
        }
        for seam in &mut bare.seams {
            (seam.name, seam.hidden) = Default::default();
        }
        // The version is in the text, and must not void the drapes in older files.
        XxHash64::oneshot(0, bare.to_ron_as(1).as_bytes())
    }
}
