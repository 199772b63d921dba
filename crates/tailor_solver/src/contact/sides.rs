//! Which side of each other two features belong on, where that is not simply the side they are on.

use std::ops::Range;

use glam::Vec3;

use super::response::Constraint;
use crate::{disjoint_sets::DisjointSets, island::Member};

/// Cloth wraps round something if its normals average to less than this length,
const WRAPPED: f32 = 0.4;
/// and their cosine with the direction from its centre averages to more than this.
const BULGING: f32 = 0.5;
/// A higher layer is inside a lower one if their normal's cosine with outward is below this.
const INSIDE: f32 = -0.3;

pub(super) enum Verdict {
    Keep,
    Reverse,
    /// It would lock a crossing in.
    Suspend,
    Unknown,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facing {
    pub layer: i32,
    /// 1 if the particle's triangles face outward, or else −1.
    pub sign: f32,
    outward: Vec3,
}

#[derive(Debug, Default)]
pub(super) struct Sides {
    /// For each particle, or empty if all are in one layer.
    pub facings: Vec<Facing>,
    /// For each particle, its way out of the crossings that it is in. Empty if there are none.
    pub escapes: Vec<Option<Vec3>>,
}

impl Sides {
    pub fn has_rules(&self) -> bool {
        !(self.facings.is_empty() && self.escapes.is_empty())
    }

    /// Decides which side of each piece is its outside: the side that it faces, unless it wraps
    /// round something with the pieces that it is sewn to. `knots` joins sewn particles.
    pub fn reset(&mut self, members: &mut [Member], mut knots: DisjointSets) {
        self.facings.clear();
        self.escapes.clear();
        let layer = |member: &Member| member.cloth.options().layer;
        if members
            .iter()
            .all(|member| layer(member) == layer(&members[0]))
        {
            return;
        }
        let count = members.last().map_or(0, Member::end_particle) as usize;
        self.facings.resize(count, Facing::default());
        let mut pieces = DisjointSets::default();
        pieces.reset(count);
        for member in members.iter() {
            for edge in member.cloth.mesh().edges() {
                let [a, b] = edge.map(|end| member.first_particle() + end);
                pieces.join(a, b);
                knots.join(a, b);
            }
        }
        let mut samples = Vec::new();
        for member in members {
            let (first, layer) = (member.first_particle(), layer(member));
            let normals = member.cloth.normals().to_vec();
            let places = member.cloth.points().iter().zip(&member.cloth.mesh().areas);
            for (((point, &area), normal), particle) in places.zip(normals).zip(first..) {
                self.facings[particle as usize].layer = layer;
                samples.push(Sample {
                    garment: (layer, knots.find(particle)),
                    piece: pieces.find(particle),
                    particle,
                    area,
                    point: point.truncate(),
                    normal: normal.truncate(),
                });
            }
        }
        samples.sort_by_key(|sample| (sample.garment, sample.piece));
        for garment in samples.chunk_by(|a, b| a.garment == b.garment) {
            self.face_outward(garment);
        }
    }

    fn face_outward(&mut self, garment: &[Sample]) {
        let area: f32 = garment.iter().map(|sample| sample.area).sum();
        let center = garment.iter().map(|s| s.point * s.area).sum::<Vec3>() / area;
        let (mut normals, mut bulge) = (Vec3::ZERO, 0.0);
        for piece in garment.chunk_by(|a, b| a.piece == b.piece) {
            let away = |s: &Sample| s.area * s.normal.dot((s.point - center).normalize_or_zero());
            let own: f32 = piece.iter().map(away).sum();
            bulge += own.abs();
            for sample in piece {
                self.facings[sample.particle as usize].sign = own.signum();
                normals += sample.normal * sample.area * own.signum();
            }
        }
        if normals.length() > WRAPPED * area || bulge < BULGING * area {
            for sample in garment {
                self.facings[sample.particle as usize].sign = 1.0;
            }
        }
    }

    /// Follows the cloths' normals, if there are layers.
    pub fn update(&mut self, members: &mut [Member]) {
        if self.facings.is_empty() {
            return;
        }
        for member in members {
            let facings = &mut self.facings[member.first_particle() as usize..];
            for (facing, normal) in facings.iter_mut().zip(member.cloth.normals()) {
                facing.outward = normal.truncate() * facing.sign;
            }
        }
    }

    /// Judges a constraint whose first feature has `split` corners.
    pub fn judge(&self, constraint: &Constraint, split: usize) -> Verdict {
        let (first, second) = (0..split, split..4);
        let particle = |corner: usize| constraint.particles[corner] as usize;
        let along = |direction: Vec3| constraint.normal.dot(direction.into());
        let layer = |corner| {
            self.facings
                .get(particle(corner))
                .map(|facing| facing.layer)
        };
        if layer(0) != layer(3) {
            let lower = if layer(0) < layer(3) { first } else { second };
            // The second feature's weights are negative, as the normal points away from it.
            let outward = |k| self.facings[particle(k)].outward * -constraint.all_weights()[k];
            return match along(lower.map(outward).sum()) < INSIDE {
                true => Verdict::Reverse,
                false => Verdict::Unknown,
            };
        }
        let escape = |corners: Range<usize>| {
            let escapes = corners.filter_map(|corner| *self.escapes.get(particle(corner))?);
            escapes.reduce(|a, b| a + b)
        };
        match escape(first).zip(escape(second)) {
            Some((a, b)) if along(a - b) > 0.5 * (a - b).length() => Verdict::Keep,
            Some(_) => Verdict::Suspend,
            None => Verdict::Unknown,
        }
    }
}

struct Sample {
    garment: (i32, u32),
    piece: u32,
    particle: u32,
    area: f32,
    point: Vec3,
    normal: Vec3,
}
