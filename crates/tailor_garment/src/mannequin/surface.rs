//! Turns the sculpture into even triangles.

use fast_surface_nets::{
    SurfaceNetsBuffer,
    ndshape::{RuntimeShape, Shape},
    surface_nets,
};
use glam::{UVec3, Vec3, vec3};
use tailor_solver::Surface;

use super::sculpt;

const CELL: f32 = 0.009;
const CELLS: [u32; 3] = [160, 200, 40];
const CORNER: Vec3 = vec3(-79.5 * CELL, -2.5 * CELL, -0.15);
/// The side of the blocks of cells that are skipped if they are far from the surface.
const BLOCK: u32 = 4;
const EDGE: f32 = 0.0172;

pub(super) fn mesh_the_sculpture() -> Surface {
    let shape = RuntimeShape::<u32, 3>::new(CELLS);
    let blocks = RuntimeShape::<u32, 3>::new(CELLS.map(|cells| cells / BLOCK));
    let within = RuntimeShape::<u32, 3>::new([BLOCK; 3]);
    let distance = |cell: Vec3| sculpt::distance(CORNER + cell * CELL);
    let mut field = vec![0.0; shape.usize()];
    for block in 0..blocks.size() {
        let first = UVec3::from(blocks.delinearize(block)) * BLOCK;
        let rough = distance(first.as_vec3() + 0.5 * (BLOCK - 1) as f32);
        let is_far = rough.abs() > 1.2 * BLOCK as f32 * CELL;
        for index in 0..within.size() {
            let cell = first + UVec3::from(within.delinearize(index));
            field[shape.linearize(cell.into()) as usize] = if is_far {
                rough
            } else {
                distance(cell.as_vec3())
            };
        }
    }
    let mut net = SurfaceNetsBuffer::default();
    surface_nets(
        &field,
        &shape,
        [0; 3],
        CELLS.map(|cells| cells - 1),
        &mut net,
    );
    let positions = Vec::from_iter(net.positions.iter().map(|&p| CORNER + Vec3::from(p) * CELL));

    let mut surface = Surface::remeshed(&positions, net.indices.as_chunks().0, EDGE)
        .expect("the sculpture is a valid mesh");
    surface
        .positions
        .iter_mut()
        .for_each(|p| *p = on_surface(*p));
    surface
}

/// One Newton step towards the sculpture.
fn on_surface(point: Vec3) -> Vec3 {
    const STEP: f32 = 1e-3;
    let slope =
        |axis: Vec3| sculpt::distance(point + axis * STEP) - sculpt::distance(point - axis * STEP);
    let gradient = Vec3::from(Vec3::AXES.map(slope)) / (2.0 * STEP);
    point - gradient * sculpt::distance(point) / gradient.length_squared()
}
