//! Times hovering over and editing a draped dress of 50,000 vertices, as panels and as one mesh.
//!
//! `cargo bench -p tailor_garment`

use std::{error::Error, hint::black_box, time::Instant};

use glam::{Vec2, Vec3, vec2};
use tailor_garment::*;

const VERTICES: f32 = 50_000.0;
const REPEATS: usize = 5;
/// The dress's front skirt panel, and its hem.
const SKIRT: usize = 2;
const HEM: usize = 0;

type Change<'a> = &'a dyn Fn(&mut Edit) -> Result<(), EditError>;

fn main() -> Result<(), Box<dyn Error>> {
    let mut dress = Draft::Dress.draft(&Mannequin::new(&Measurements::default())?)?;
    dress.studio.edge *=
        0.97 * (dress.mesh(DEFAULT_EDGE)?.positions.len() as f32 / VERTICES).sqrt();
    let mut panels = Workbench::new(dress)?;
    let mut trial = panels.trial().start()?;
    while trial.stage() < Stage::Smoothing {
        trial.step()?;
    }
    panels.follow(&trial);

    let (mut modelled, draped) = (Workbench::new(Garment::default())?, panels.shaped_mesh());
    let mesh = TriangleMesh {
        uvs: Some(draped.uvs()),
        positions: draped.positions,
        triangles: draped.triangles,
    };
    modelled.edit("Add", |edit| Ok(edit.add_mesh("dress", mesh)))?;
    modelled.follow(&modelled.trial().start()?);
    for (name, mut bench) in [("panels", panels), ("one mesh", modelled)] {
        println!(
            "{name}, {} vertices: median of {REPEATS}, in ms",
            bench.positions().len()
        );
        time_hovering(&mut bench)?;
        time_edits(&mut bench)?;
        time_new_studios(&mut bench)?;
    }
    Ok(())
}

fn report(name: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    println!("  {name:<24}{:8.3}", times[times.len() / 2]);
}

fn time<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn hit(bench: &Workbench, x: f32, y: f32) -> Result<Hit, &'static str> {
    (bench.raycast(Vec3::new(x, y, 2.0), Vec3::NEG_Z)).ok_or("the ray missed the dress")
}

fn time_hovering(bench: &mut Workbench) -> Result<(), Box<dyn Error>> {
    hit(bench, 0.0, 0.8)?;
    let moving = (0..REPEATS).map(|_| {
        bench.show_layout(true);
        time(|| {
            bench.show_layout(false);
            hit(bench, 0.0, 0.8)
        })
        .0
    });
    report("hover while it moves", moving.collect());
    let (from, to) = (hit(bench, 0.0, 0.7)?, hit(bench, 0.1, 0.9)?);
    let hovers: [(&str, &dyn Fn() -> bool); 4] = [
        ("hover", &|| hit(bench, 0.05, 0.8).is_ok()),
        ("hover to inspect", &|| {
            bench.edges_at(from.vertex).is_empty()
        }),
        ("hover to sew", &|| bench.border_near(&from).is_some()),
        ("hover to cut", &|| {
            bench.edge_path(from.vertex, to.vertex).is_empty()
        }),
    ];
    for (name, hover) in hovers {
        report(name, (0..REPEATS).map(|_| time(hover).0).collect());
    }
    Ok(())
}

/// Each time includes checking, meshing, carrying the drape over, the step to undo and the next hover.
fn time_edits(bench: &mut Workbench) -> Result<(), Box<dyn Error>> {
    let (low, high) = (hit(bench, 0.0, 0.7)?, hit(bench, 0.0, 0.9)?);
    let (piece, [a, b]) = (low.piece, [low.vertex, high.vertex]);
    let border = |hit| Vec::from_iter(bench.border_near(hit));
    let sides = [border(&low), border(&hit(bench, 0.1, 1.25)?)];
    let across = Vec::from_iter(
        (-60..60).filter_map(|x| bench.hit_on_panel(piece, vec2(x as f32 / 100.0, 0.8), 1.0)),
    );
    let boxed = Vec::from_iter((0..2000).map(|index| (index * 7, 0.0)));
    let on_both: [(&str, Change); 11] = [
        ("attach", &|edit| edit.attach(a, b)),
        ("expand", &|edit| edit.expand(a, b)),
        ("sew", &|edit| edit.sew(&sides[0], &sides[1]).map(drop)),
        ("pin 2,000 vertices", &|edit| edit.pin(&boxed, Anchor::Body)),
        ("remove a vertex", &|edit| edit.remove_vertex(a)),
        ("cut a slit", &|edit| edit.cut_between(a, b, false)),
        ("shrink", &|edit| edit.shrink(a, 0.05, 0.8)),
        ("move", &|edit| {
            edit.garment.pieces[piece].placement.translation.z += 0.01;
            Ok(())
        }),
        ("scale", &|edit| {
            edit.scale(piece, Vec3::ZERO, Vec3::splat(1.01))
        }),
        ("mirror", &|edit| {
            edit.mirror(piece, Mirror::FrontBack).map(drop)
        }),
        ("change the fabric", &|edit| {
            edit.garment.set_fabric(FabricChoice::Wool);
            Ok(())
        }),
    ];
    let on_panels: [(&str, Change); 3] = [
        ("cut in two", &|edit| {
            edit.cut(std::slice::from_ref(&across), true)
        }),
        ("move the hem", &|edit| {
            edit.move_edge(SKIRT, HEM, Vec2::Y * 0.03)
        }),
        ("add a dart", &|edit| {
            edit.add_dart(SKIRT, HEM, 0.5, 0.03, vec2(0.1, 0.75))
        }),
    ];
    for (name, change) in on_both
        .into_iter()
        .chain(on_panels.into_iter().filter(|_| !across.is_empty()))
    {
        let (mut edits, mut undos) = (Vec::new(), Vec::new());
        for _ in 0..REPEATS {
            let (elapsed, result) = time(|| {
                bench
                    .edit("Edit", change)
                    .map(|()| hit(bench, 0.0, 0.8).is_ok())
            });
            edits.push(result.map(|_| elapsed)?);
            undos.push(time(|| bench.undo()).0);
        }
        report(name, edits);
        report("  and undo it", undos);
    }
    Ok(())
}

/// These go back to the layout, so they come last. Each value is new, as it is under a slider.
fn time_new_studios(bench: &mut Workbench) -> Result<(), Box<dyn Error>> {
    type Setting = fn(&mut Studio, f32);
    let settings: [(&str, Setting); 2] = [
        ("change the edge length", |studio, _| studio.edge *= 1.001),
        ("change the body", |studio, step| {
            let size = Measurements {
                waist: 0.7 + 0.01 * step,
                ..Measurements::default()
            };
            studio.set_wearer("Mannequin", Wearer::Mannequin(size));
        }),
    ];
    for (name, set) in settings {
        let mut times = Vec::new();
        for step in 0..REPEATS {
            let change = |edit: &mut Edit| {
                set(&mut edit.garment.studio, step as f32);
                Ok(())
            };
            let (elapsed, result) = time(|| {
                bench
                    .edit("Edit", change)
                    .map(|()| hit(bench, 0.0, 0.8).is_ok())
            });
            times.push(result.map(|_| elapsed)?);
        }
        report(name, times);
    }
    Ok(())
}
