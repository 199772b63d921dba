//! Internal damping: a viscosity that evens out the velocities of neighbours, and so keeps momentum.

use glam::Vec4;

use crate::{ClothMesh, simd::*};

/// The viscosity at a damping of 1, in m²/s. A ripple of wave number k decays at viscosity · k².
const FULL_VISCOSITY: f32 = 0.02;
/// Where cloth presses on cloth its fibres are crushed and rub, and it is this many times as viscous.
const PRESSED: f32 = 8.0;

/// `contacts` is not zero for a particle that touches cloth, and may be empty if none does.
pub(crate) fn damp(
    mesh: &ClothMesh,
    damping: f32,
    duration: f32,
    contacts: &[u64],
    velocities: &mut [Vec4],
) {
    let cover = &mesh.cover;
    // On an even mesh, blending each side of a triangle of area A by β is a viscosity of 2√3·β·A/dt.
    // The cover has only a share of the triangles.
    let blended_area = damping * FULL_VISCOSITY * duration / 12f32.sqrt()
        * mesh.triangles.len() as f32
        / cover.faces.len() as f32;
    kernel!(simd => {
        for (index, first) in cover.batches.indices() {
            let (batch, velocities) = (&cover.batches.batches[index], &mut velocities[first..]);
            let [mut a, mut b, mut c] = batch.gather_all(simd, velocities);
            let mut share = cover.inverse_areas[index].load(simd) * blended_area;
            if !contacts.is_empty() {
                let touches = |lane| contacts[first + batch.particle(0, lane) as usize] != 0;
                let pressed = (0..LANES).fold(0, |bits, lane| bits | u64::from(touches(lane)) << lane);
                share = Mask::from_bitmask(simd, pressed).select(share * PRESSED, share);
            }
            let share = share.min(1.0);
            blend(&mut a, &mut b, share);
            blend(&mut b, &mut c, share);
            blend(&mut c, &mut a, share);
            batch.scatter_all(velocities, [a, b, c]);
        }
    });
}

#[inline(always)]
fn blend<S: Simd>(a: &mut Points<S>, b: &mut Points<S>, share: Floats<S>) {
    let (difference, impulse) = (b.xyz - a.xyz, share / (a.w + b.w + TINY));
    a.xyz = a.xyz.add_scaled(difference, impulse * a.w);
    b.xyz = b.xyz.add_scaled(difference, -impulse * b.w);
}
