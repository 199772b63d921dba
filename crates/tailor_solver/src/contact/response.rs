//! Keeps two points of cloth apart along a fixed normal, with friction.

use std::slice::from_ref;

use fearless_simd::i32x16;
use glam::{Vec3, Vec3A, Vec4};

use crate::{batch::Batch, boxes::Columns, patch::Codes, simd::*};

/// The steps in a weight of one.
const WEIGHT_STEPS: f32 = 16384.0;
/// Added to a float, this leaves the nearest integer in its low bits.
const ROUNDING: f32 = (3 << 22) as f32;

/// The constraint `normal · Σ weight · position ≥ held`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub particles: [u32; 4],
    /// Of all but the first particle. With its own, a vertex's or first edge's sum to one, and the
    /// other feature's to minus one.
    pub weights: Vec3A,
    pub thickness: f32,
    pub normal: Vec3A,
    /// Less than `thickness` while an overlap is being eased.
    pub held: f32,
    /// The sideways offset that friction holds on to.
    pub anchor: Vec3A,
    pub friction: f32,
}

impl Constraint {
    #[inline(always)]
    pub fn all_weights(&self) -> Vec4 {
        (-self.weights.element_sum(), Vec3::from(self.weights)).into()
    }

    #[inline(always)]
    fn corners(&self, points: &[Vec4]) -> [Vec4; 4] {
        let [a, b, c, d] = self.particles;
        [
            points[a as usize],
            points[b as usize],
            points[c as usize],
            points[d as usize],
        ]
    }

    #[inline(always)]
    pub fn offset(&self, points: &[Vec4]) -> Vec3A {
        let ([a, b, c, d], [u, v, w]) = (self.corners(points), self.weights.to_array());
        Vec3A::from_vec4((b - a) * u + (c - a) * v + (d - a) * w)
    }

    #[inline(always)]
    pub fn distance(&self, points: &[Vec4]) -> f32 {
        self.offset(points).dot(self.normal)
    }

    /// Midway between the two points.
    pub fn point(&self, points: &[Vec4]) -> Vec3A {
        let corners = self
            .corners(points)
            .into_iter()
            .zip(self.all_weights().to_array());
        let sum: Vec4 = corners.map(|(point, weight)| point * weight.abs()).sum();
        Vec3A::from_vec4(sum / 2.0)
    }

    /// Holds no more than the distance that the substep began with, plus `give`.
    pub fn hold(&mut self, give: f32, previous: &[Vec4]) {
        let offset = self.offset(previous);
        let distance = offset.dot(self.normal);
        self.held = self.thickness.min(distance + give);
        self.anchor = offset - self.normal * distance;
    }
}

/// Sixteen [`Constraint`]s.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub particles: Batch<4>,
    /// Those of the second and the last corner, in sixteen bits each. The others follow from them.
    weights: Codes,
    normals: Columns,
    anchors: Columns,
    thickness: Lanes,
    held: Lanes,
    friction: Lanes,
}

impl Default for Group {
    fn default() -> Self {
        Self {
            particles: Batch::new([[0; 4]; LANES]),
            weights: Codes::default(),
            normals: Columns::default(),
            anchors: Columns::default(),
            thickness: Lanes::default(),
            held: Lanes::default(),
            friction: Lanes::default(),
        }
    }
}

/// A group's constraints at some positions.
pub(super) struct State<S: Simd> {
    pub weights: [Floats<S>; 4],
    inverse_masses: [Floats<S>; 4],
    offset: Vectors<S>,
    pub normal: Vectors<S>,
    pub distance: Floats<S>,
    pub thickness: Floats<S>,
    pub held: Floats<S>,
}

impl<S: Simd> State<S> {
    /// How far each corner moves to change the offset by one.
    #[inline(always)]
    pub fn shares(&self) -> [Floats<S>; 4] {
        let (mut shares, mut sum) = (self.weights, Floats::splat(self.held.simd, 1e-20));
        for (share, inverse_mass) in shares.iter_mut().zip(self.inverse_masses) {
            let weight = std::mem::replace(share, *share * inverse_mass);
            // Beside pins, a corner with little weight would otherwise be levered far away.
            sum = share.abs().mul_add(weight.abs().max(0.1), sum);
        }
        let ([a, b, c, d], scale) = (shares, sum.recip());
        [a * scale, b * scale, c * scale, d * scale]
    }
}

impl Group {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Constraint {
        let weight = |shift: u32| f32::from((self.weights.0[lane] >> shift) as i16) / WEIGHT_STEPS;
        let (second, last) = (weight(0), weight(i16::BITS));
        let particle = |corner| self.particles.particle(corner, lane);
        Constraint {
            particles: [particle(0), particle(1), particle(2), particle(3)],
            weights: Vec3A::new(second, -1.0 - last - second.min(0.0), last),
            thickness: self.thickness.0[lane],
            normal: self.normals.get(lane).into(),
            held: self.held.0[lane],
            anchor: self.anchors.get(lane).into(),
            friction: self.friction.0[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, constraint: &Constraint) {
        let steps = (constraint.weights * WEIGHT_STEPS + ROUNDING).to_array();
        self.particles.set(lane, constraint.particles);
        self.weights.0[lane] = steps[0].to_bits() & 0xffff | steps[2].to_bits() << i16::BITS;
        self.normals.set(lane, constraint.normal.into());
        self.anchors.set(lane, constraint.anchor.into());
        self.thickness.0[lane] = constraint.thickness;
        self.held.0[lane] = constraint.held;
        self.friction.0[lane] = constraint.friction;
    }

    #[inline(always)]
    pub fn state<S: Simd>(&self, simd: S, points: &[Vec4]) -> State<S> {
        let (a, b) = (
            self.particles.gather(simd, points, 0),
            self.particles.gather(simd, points, 1),
        );
        let (c, d) = (
            self.particles.gather(simd, points, 2),
            self.particles.gather(simd, points, 3),
        );
        let steps: i32x16<S> = self.weights.load(simd).bitcast();
        let x = (steps << i16::BITS >> i16::BITS).to_float::<Floats<S>>() * WEIGHT_STEPS.recip();
        let z = (steps >> i16::BITS).to_float::<Floats<S>>() * WEIGHT_STEPS.recip();
        let (y, normal) = (-z - 1.0 - x.min(0.0), self.normals.load(simd));
        let offset = ((b.xyz - a.xyz) * x)
            .add_scaled(c.xyz - a.xyz, y)
            .add_scaled(d.xyz - a.xyz, z);
        State {
            weights: [-(x + y + z), x, y, z],
            inverse_masses: [a.w, b.w, c.w, d.w],
            offset,
            normal,
            distance: offset.dot(normal),
            thickness: self.thickness.load(simd),
            held: self.held.load(simd),
        }
    }

    /// Pushes the points in `lanes` apart, and returns by what share of the thickness. These lanes
    /// must not share a particle.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, lanes: u32, positions: &mut [Vec4]) -> Floats<S> {
        let (chosen, zero) = (
            Mask::from_bitmask(simd, lanes.into()),
            Floats::splat(simd, 0.0),
        );
        let state = self.state(simd, positions);
        let push = chosen.select((state.held - state.distance).max(0.0), zero);
        let sideways = state.offset.add_scaled(state.normal, -state.distance);
        // Coulomb's law on displacements. Slip counts from the anchor, so errors do not add up to creep.
        let (anchor, friction) = (self.anchors.load(simd), self.friction.load(simd));
        let slip = sideways - anchor;
        let slip = slip * (friction * push / slip.length()).min(1.0);
        self.anchors.replace(chosen, sideways - slip);

        let [mut changes, mut shares] = [Block::default(); 2];
        changes.store(Points {
            xyz: (-slip).add_scaled(state.normal, push),
            w: zero,
        });
        let [x, y, z, w] = state.shares();
        shares.store(Points {
            xyz: Vectors { x, y, z },
            w,
        });
        for lane in Bits::of(push.simd_gt(0.0)) {
            let (change, shares) = (
                each(from_ref(&changes))[lane],
                each(from_ref(&shares))[lane],
            );
            for corner in 0..4 {
                positions[self.particles.particle(corner, lane) as usize] +=
                    change * shares[corner];
            }
        }
        push / (state.thickness + TINY)
    }
}
