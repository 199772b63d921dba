//! Times self-collision alone, as the difference that it makes to a frame, as the vertices grow tenfold.

use anyhow::Result;
use fastrand::Rng;
use glam::Vec3;
use tailor_solver::Quality;

use crate::{
    builtin::{falling_scarf, hanging_sheet},
    run::run,
    scene::{Cloth, Scene},
    tailor,
};

/// Enough for the finer meshes. The coarser ones take as many, so that only the vertices differ.
const SUBSTEPS: u32 = 48;
/// Time for the sheet to swing through, and for the scarf to land.
const FRAMES: u32 = 90;

/// Prints the table.
pub fn compare() -> Result<()> {
    let rng = &mut Rng::with_seed(1);
    let hangs = [64, 202].map(|side| hanging_sheet(side, rng));
    let piles = [[36, 112], [114, 354]].map(|size| falling_scarf(size, rng));
    println!("At {SUBSTEPS} substeps, in ms/frame:");
    println!("scene        vertices   without      with  difference  growth");
    for (name, [base, finer]) in [("hang", hangs), ("pile", piles)] {
        let (copies, mut first) = (ten_in_a_row(&base), None);
        for (variant, cloth) in [("", base), ("copies", copies), ("finer", finer)] {
            let (without, with) = (frame_ms(&cloth, false)?, frame_ms(&cloth, true)?);
            let difference = with - without;
            let growth = difference / *first.get_or_insert(difference);
            println!(
                "{name} {variant:<6} {:>9} {without:>9.3} {with:>9.3} {difference:>11.3} {growth:>7.1}",
                cloth.vertices.len()
            );
        }
    }
    Ok(())
}

/// One mesh with ten times the vertices, each of which does the same as before.
fn ten_in_a_row(cloth: &Cloth) -> Cloth {
    let mut row = cloth.clone();
    for place in 1..10 {
        let (first, shift) = (row.vertices.len() as u32, Vec3::X * 1.5 * place as f32);
        let renumber = |corners: &[u32; 3]| corners.map(|corner| first + corner);
        row.vertices
            .extend(cloth.vertices.iter().map(|vertex| vertex + shift));
        row.triangles.extend(cloth.triangles.iter().map(renumber));
        row.pins.extend(cloth.pins.iter().map(|pin| first + pin));
    }
    row
}

fn frame_ms(cloth: &Cloth, self_collision: bool) -> Result<f64> {
    let scene = Scene {
        frames: FRAMES,
        self_collision,
        cloths: vec![cloth.clone()],
        ..Scene::default()
    };
    let build = || tailor::new(&scene, 1, Quality::Substeps(SUBSTEPS));
    Ok(run(&scene, build)?.frame_ms)
}
