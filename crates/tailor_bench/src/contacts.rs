//! Times self-collision alone, as the difference that it makes to a frame, at two resolutions.

use anyhow::Result;
use fastrand::Rng;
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
    println!("scene  vertices   without      with  difference  growth");
    for (name, cloths) in [("hang", hangs), ("pile", piles)] {
        let mut coarse = None;
        for cloth in cloths {
            let (without, with) = (frame_ms(&cloth, false)?, frame_ms(&cloth, true)?);
            let difference = with - without;
            let growth = difference / *coarse.get_or_insert(difference);
            println!(
                "{name:<5} {:>9} {without:>9.3} {with:>9.3} {difference:>11.3} {growth:>7.1}",
                cloth.vertices.len()
            );
        }
    }
    Ok(())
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
