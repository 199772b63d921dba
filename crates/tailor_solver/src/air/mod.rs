//! Gravity, and the forces of the air on each triangle.

mod wind;

use glam::{DVec3, Vec3, Vec4};
pub use wind::WindZone;

use crate::{Bounds, ClothMesh, ClothOptions, Environment, RigidVelocity, island::Step, simd::*};

/// Force coefficient of a flat plate, face on.
const FACE_DRAG: f32 = 1.2;
/// Skin friction of both sides together, edge on.
const EDGE_DRAG: f32 = 0.04;
/// Below about this speed, in m/s, drag is linear, which is what lets cloth come to rest.
const CREEPING_SPEED: f32 = 0.3;

/// The environment, with what varies in place and time.
#[derive(Debug, Default)]
pub(crate) struct Air {
    pub environment: Environment,
    pub zones: Vec<WindZone>,
    /// The zones as they were, to tell what has changed.
    pub old_zones: Vec<WindZone>,
    /// At the end of the frame, in seconds.
    pub time: f64,
}

/// A cloth, as the air sees it.
pub(crate) struct Exposure<'a> {
    pub mesh: &'a ClothMesh,
    pub density: f32,
    pub options: &'a ClothOptions,
    pub origin: DVec3,
    pub bounds: Bounds,
    pub spared: RigidVelocity,
    pub positions: &'a [Block],
    pub velocities: &'a [Block],
}

impl Air {
    pub fn is_there(&self) -> bool {
        self.environment.air_density > 0.0
    }

    pub fn is_gusty(&self) -> bool {
        let Environment { wind, gusts, .. } = self.environment;
        gusts > 0.0 && self.is_there() && wind != Vec3::ZERO
    }

    /// Writes each free particle's acceleration for a step. `flows` is scratch space.
    pub fn accelerate(
        &self,
        cloth: &Exposure,
        step: &Step,
        flows: &mut [Block],
        accelerations: &mut [Block],
    ) {
        let has_air = self.is_there();
        if has_air {
            self.write_flows(
                cloth,
                self.time - f64::from(step.frame_left - step.duration / 2.0),
                flows,
            );
        }
        let per_speed = 0.5 * self.environment.air_density / cloth.density;
        // Within a step, drag can at most match the air's velocity.
        let fastest = 0.5 / step.duration;
        kernel!(simd => {
            let zero = Floats::splat(simd, 0.0);
            for ((velocity, flow), out) in cloth.velocities.iter().zip(&*flows).zip(&mut *accelerations) {
                let velocity = velocity.load(simd);
                // Cloth that is spared a turn needs the force that takes it round.
                let mut total = Vectors::splat(simd, self.environment.gravity) + Vectors::splat(simd, cloth.spared.angular).cross(velocity.xyz);
                if has_air {
                    let flow = flow.load(simd).xyz;
                    let rate = (flow.length() + CREEPING_SPEED) * (per_speed * EDGE_DRAG * cloth.options.drag);
                    total = total.add_scaled(flow, rate.min(fastest));
                }
                let xyz = Vectors::select(velocity.w.simd_gt(0.0), total, Vectors::splat(simd, Vec3::ZERO));
                out.store(Points { xyz, w: zero });
            }
        });
        if has_air {
            self.press_faces(cloth, fastest, each(flows), each_mut(accelerations));
        }
    }

    /// A plate is pressed along its normal. The part of that along the flow is drag, the rest lift.
    /// The triangles of the cover stand for all.
    fn press_faces(
        &self,
        cloth: &Exposure,
        fastest: f32,
        flows: &[Vec4],
        accelerations: &mut [Vec4],
    ) {
        let (drag, lift) = (cloth.options.drag, cloth.options.lift);
        let cover = &cloth.mesh.cover;
        let coefficient = 0.5 * self.environment.air_density * FACE_DRAG;
        let limit = fastest * cloth.density / drag.max(lift).max(1e-6);
        kernel!(simd => for (index, start) in cover.batches.indices() {
            let (batch, inverse_area) = (&cover.batches.batches[index], &cover.inverse_areas[index]);
            let [a, b, c] = batch.gather_all(simd, &each(cloth.positions)[start..]);
            let [first, second, third] = batch.gather_all(simd, &flows[start..]);
            let flow = (first.xyz + second.xyz + third.xyz) * Floats::splat(simd, 1.0 / 3.0);
            let normal = (b.xyz - a.xyz).cross(c.xyz - a.xyz);
            let (twice_area, speed) = (normal.length() + 1e-15, flow.length() + 1e-9);
            // In kg/s: the force on the face for each m/s of flow through it.
            let resistance = ((speed + CREEPING_SPEED) * twice_area * (0.5 * coefficient)).min((inverse_area.load(simd) + 1e-9).recip() * limit);
            let through = flow.dot(normal) / twice_area;
            let force = resistance * through * (1.0 / 3.0);
            let along_flow = force * through / (speed * speed) * (drag - lift);
            let force = (normal * (force * lift / twice_area)).add_scaled(flow, along_flow);
            batch.accumulate(&mut accelerations[start..], 0, force * first.w);
            batch.accumulate(&mut accelerations[start..], 1, force * second.w);
            batch.accumulate(&mut accelerations[start..], 2, force * third.w);
        });
    }
}

/// Adds the push of `pressure` on the back of each triangle.
pub(crate) fn inflate(
    mesh: &ClothMesh,
    pressure: f32,
    positions: &[Vec4],
    accelerations: &mut [Vec4],
) {
    kernel!(simd => for batch in mesh.faces() {
        let corners @ [a, b, c] = batch.gather_all(simd, positions);
        let normal = (b.xyz - a.xyz).cross(c.xyz - a.xyz);
        for (corner, point) in corners.into_iter().enumerate() {
            batch.accumulate(accelerations, corner, normal * (point.w * (pressure / 6.0)));
        }
    });
}
