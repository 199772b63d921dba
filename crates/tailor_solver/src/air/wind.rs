//! The air's velocity: a steady wind, gusts and local zones.

use glam::{DVec3, Vec3};

use super::{Air, Exposure};
use crate::{Bounds, ValueError, simd::*};

/// Gusts are waves in the wind. Each has cycles a metre, cycles a second, and its push along the
/// wind, up and sideways. The frequencies share no period.
const GUSTS: [(Vec3, f64, Vec3); 4] = [
    (
        Vec3::new(0.031, 0.0, 0.023),
        0.137,
        Vec3::new(0.45, 0.0, 0.1),
    ),
    (
        Vec3::new(-0.083, 0.041, 0.107),
        0.419,
        Vec3::new(0.3, 0.1, -0.25),
    ),
    (
        Vec3::new(0.37, 0.29, -0.23),
        1.031,
        Vec3::new(0.15, -0.15, 0.25),
    ),
    (
        Vec3::new(0.61, -0.53, 0.79),
        2.273,
        Vec3::new(-0.1, 0.15, 0.2),
    ),
];

/// A ball of moving air, at full strength in its inner half and fading to nothing at its surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindZone {
    /// In the world.
    pub center: DVec3,
    /// In metres.
    pub radius: f32,
    /// Added to the wind, in m/s.
    pub velocity: Vec3,
    /// A speed away from the centre, in m/s. Negative draws in.
    pub outward: f32,
}

impl WindZone {
    pub(crate) fn check(&self) -> Result<(), ValueError> {
        ValueError::check(
            "its distance from the origin",
            self.center.length() as f32,
            0.0..=1e12,
        )?;
        ValueError::check("its radius", self.radius, 1e-6..=1e6)?;
        ValueError::check(
            "its speed",
            self.velocity.length() + self.outward.abs(),
            0.0..=500.0,
        )
    }

    pub(crate) fn reaches(&self, origin: DVec3, bounds: Bounds) -> bool {
        Bounds::of([(self.center - origin).as_vec3()])
            .grown(self.radius)
            .overlaps(bounds)
    }
}

impl Air {
    /// Writes the air's velocity past each particle at `time`, with its acceleration by a unit
    /// force on the cover as `w`.
    pub(super) fn write_flows(&self, cloth: &Exposure, time: f64, flows: &mut [Block]) {
        let (wind, spared) = (self.environment.wind, cloth.spared);
        let steady = wind + spared.at(cloth.origin);
        let strength = self.environment.gusts * wind.length();
        let along = wind.normalize_or(Vec3::X);
        let sideways = along
            .cross(self.environment.gravity)
            .try_normalize()
            .unwrap_or(along.any_orthonormal_vector());
        let gusts = GUSTS.map(|(cycles, frequency, push)| {
            let phase = (cycles.as_dvec3().dot(cloth.origin) - frequency * time).fract() as f32;
            (
                cycles,
                phase,
                (along * push.x + along.cross(sideways) * push.y + sideways * push.z) * strength,
            )
        });
        let gusts = if strength > 0.0 { &gusts[..] } else { &[] };
        kernel!(simd => {
            for (((position, velocity), flow), share) in cloth.positions.iter().zip(cloth.velocities).zip(&mut *flows).zip(&cloth.mesh.cover.shares) {
                let Points { xyz: position, w } = position.load(simd);
                let mut xyz = Vectors::splat(simd, steady) + Vectors::splat(simd, spared.angular).cross(position) - velocity.load(simd).xyz;
                for &(cycles, phase, push) in gusts {
                    xyz = xyz.add_scaled(Vectors::splat(simd, push), wave(position.dot(Vectors::splat(simd, cycles)) + phase));
                }
                flow.store(Points { xyz, w: w * share.load(simd) });
            }
            for zone in self.zones.iter().filter(|zone| zone.reaches(cloth.origin, cloth.bounds)) {
                let center = Vectors::splat(simd, (zone.center - cloth.origin).as_vec3());
                for (position, flow) in cloth.positions.iter().zip(&mut *flows) {
                    let offset = position.load(simd).xyz - center;
                    let distance = offset.length();
                    let depth = distance.mul_add(-2.0 / zone.radius, 2.0).clamp(0.0, 1.0);
                    let blown = Vectors::splat(simd, zone.velocity).add_scaled(offset, distance.recip() * zone.outward);
                    let Points { xyz, w } = flow.load(simd);
                    flow.store(Points { xyz: xyz.add_scaled(blown, depth * depth * depth.mul_add(-2.0, 3.0)), w });
                }
            }
        });
    }
}

/// Two parabolas that pass for a sine of period one.
#[inline(always)]
fn wave<S: Simd>(phase: Floats<S>) -> Floats<S> {
    let centred = phase - phase.round_ties_even();
    centred * centred.abs().mul_add(-16.0, 8.0)
}
