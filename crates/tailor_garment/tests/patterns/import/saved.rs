//! Files that released versions saved. They are never edited, and must open whole.

use glam::vec3;
use tailor_garment::*;

const VERSION_1: &str = include_str!("../saved_version_1.garment.ron");
const VERSION_2: &str = include_str!("../saved_version_2.garment.ron");

/// The cone that the file was draped on.
fn cone() -> Body {
    let ring = |(y, radius): (f32, f32)| {
        let turns = (0..12).map(|k| (k as f32 * std::f32::consts::TAU / 12.0).sin_cos());
        turns.map(move |(sine, cosine)| vec3(radius * sine, y, radius * cosine))
    };
    let sides = (0..12).flat_map(|k| {
        [
            [k, (k + 1) % 12, (k + 1) % 12 + 12],
            [k, (k + 1) % 12 + 12, k + 12],
        ]
    });
    let ends = (1..11).flat_map(|k| [[0, k + 1, k], [12, 12 + k, 13 + k]]);
    let mesh = TriangleMesh {
        positions: [(0.0, 0.26), (1.2, 0.08)]
            .into_iter()
            .flat_map(ring)
            .collect(),
        triangles: sides.chain(ends).collect(),
        uvs: None,
    };
    Body::new(&mesh).unwrap()
}

/// A saved drape's fingerprint is of this text, so a new field must not be written while unused.
#[test]
fn every_version_is_saved_again_as_it_was() {
    for text in [VERSION_1, VERSION_2] {
        let garment = Garment::parse(text.as_bytes(), "a.garment.ron").unwrap();
        assert!(garment.to_ron().lines().skip(1).eq(text.lines().skip(1)));
        assert_eq!(garment.mesh(0.05).unwrap().parts.len(), 3);
    }
}

#[test]
fn version_1_is_worn_in_its_saved_drape() {
    let garment = Garment::parse(VERSION_1.as_bytes(), "a.garment.ron").unwrap();
    let Draped { mesh, report } = garment.wear(&cone()).unwrap();
    assert!(report.is_good(), "{:?}", report.faults);
    assert_eq!(
        (report.simulated_seconds, report.vertices, mesh.parts.len()),
        (0.0, 169, 3)
    );
}

/// The most that an edge of the saved drape is stretched.
fn worst_strain(text: &str) -> f32 {
    let bench = Workbench::new(Garment::parse(text.as_bytes(), "a.garment.ron").unwrap()).unwrap();
    assert!(bench.is_draped());
    bench.strains().into_iter().fold(0.0, f32::max)
}

#[test]
fn version_1_has_the_vertices_of_its_cuts_and_darts_put_in_order() {
    let text = include_str!("../slits_version_1.garment.ron");
    let taken_as_it_is = text.replace("positions: \"", "is_ordered: true, positions: \"");
    let [migrated, not] = [text, &taken_as_it_is].map(worst_strain);
    assert!(migrated < 0.3 && not > 1.0, "{migrated} {not}");
}
