//! Drives the tailor in a real window. It needs X11 and `xdotool`:
//!
//! `cargo build --all-features --example tailor && xvfb-run -a cargo test --all-features --test window -- --ignored`

use std::{
    path::{Path, PathBuf},
    process::{Child, Command},
    thread::sleep,
    time::Duration,
};

use bevy::math::{Vec2, Vec3};
use tailor_garment::*;

/// A software renderer on a busy machine can take seconds over a frame, so each try waits longer.
const PAUSES: [u64; 6] = [1, 2, 4, 8, 16, 32];

struct Tailor(Child);

impl Drop for Tailor {
    fn drop(&mut self) {
        self.0.kill().ok();
    }
}

fn xdotool(arguments: &str) -> String {
    let output = Command::new("xdotool").args(arguments.split(' ')).output();
    String::from_utf8_lossy(&output.expect("xdotool should be installed").stdout)
        .trim()
        .into()
}

/// Cargo does not tell a test where examples are, but they are in a folder above it.
fn built_example() -> Option<PathBuf> {
    let test = std::env::current_exe().ok()?;
    let mut places = test
        .ancestors()
        .map(|folder| folder.join("examples/tailor"));
    places.find(|place| place.is_file())
}

/// Two panels that hang 10 cm apart, each from its outer corner.
fn two_panels() -> Garment {
    let mut garment = Garment::default();
    (garment.studio.props, garment.studio.edge) = (Vec::new(), 0.03);
    for side in [-1.0, 1.0] {
        let corners =
            [(0.05, 0.0), (0.5, 0.0), (0.5, 0.8), (0.05, 0.8)].map(|(x, y)| Vec2::new(side * x, y));
        garment.pieces.push(Piece {
            placement: Placement::at(Vec3::Y * 0.5),
            pins: vec![Pin {
                at: Spot::Flat(corners[2]),
                radius: 0.0,
                to: Anchor::World,
                slack: 0.0,
            }],
            ..Piece::panel_of(format!("panel {side}"), Outline::polygon(corners))
        });
    }
    garment
}

#[test]
#[ignore = "needs a display and xdotool"]
fn two_clicks_and_space_sew_two_panels_together() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("window");
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir_all(&folder).unwrap();
    let file = folder.join("panels.garment.ron");
    two_panels().save(&file).unwrap();

    let mut command = Command::new(built_example().expect("the example should have been built"));
    command
        .arg(&file)
        .current_dir(&folder)
        .env("XDG_CONFIG_HOME", &folder)
        .env("WINIT_X11_SCALE_FACTOR", "1");
    let mut tailor = Tailor(command.spawn().unwrap());
    let tries = || PAUSES.map(Duration::from_secs).into_iter();
    let window = tries()
        .map(|pause| {
            (
                sleep(pause),
                xdotool("search --onlyvisible --name ^panels.-.Tailor$"),
            )
                .1
        })
        .find(|found| !found.is_empty());
    let window = window.expect("the window should open");
    xdotool(&format!("windowfocus --sync {window}"));

    let save = |pause| {
        xdotool("key ctrl+s");
        sleep(pause);
        Workbench::new(Garment::read(&file).unwrap()).unwrap()
    };

    // Each try picks lower down, since picking a pair again would remove it.
    let pair = tries().zip((330..).step_by(20)).find_map(|(pause, y)| {
        xdotool("key Escape a");
        // Either side of the middle of the 3D view.
        for x in [320, 480] {
            for action in [&format!("mousemove --window {window} {x} {y}"), "click 1"] {
                xdotool(action);
                sleep(pause);
            }
        }
        let saved = save(pause);
        (saved.mesh().pairs.iter().copied())
            .find(|&[a, b]| saved.mesh().part_of(a) != saved.mesh().part_of(b))
    });
    let [a, b] = pair.expect("two clicks should attach one panel to the other");
    let gap = |positions: &[Vec3]| positions[a as usize].distance(positions[b as usize]);
    assert!(gap(&two_panels().mesh(0.03).unwrap().positions) > 0.1);

    xdotool("key space");
    let is_sewn = tries().any(|pause| gap(save(pause).positions()) < 0.001);
    assert!(is_sewn, "the saved pair should be closed");

    xdotool("key ctrl+q");
    let status = tries().find_map(|pause| (sleep(pause), tailor.0.try_wait().unwrap()).1);
    assert!(
        status.is_some_and(|status| status.success()),
        "it should quit"
    );
}
