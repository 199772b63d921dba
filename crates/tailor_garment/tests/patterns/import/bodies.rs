//! Bodies as other programs export them.

use glam::{Vec3, vec3};
use tailor_garment::*;

use crate::support::*;

fn exported(turn: fn(Vec3) -> Vec3) -> TriangleMesh {
    let mut mesh = TriangleMesh::from(&*MANNEQUIN);
    mesh.positions.iter_mut().for_each(|at| *at = turn(*at));
    mesh
}

#[test]
fn other_axes_are_named() {
    assert_eq!(BODY.doubt(), None);
    assert_fails(Body::new(&exported(|at| vec3(at.x, -at.z, at.y))), "Z up");
    let doubt = |turn| Body::new(&exported(turn)).unwrap().doubt().unwrap();
    assert!(doubt(|at| vec3(-at.x, at.y, -at.z)).contains("back to front"));
    assert!(doubt(|at| vec3(at.z, at.y, -at.x)).contains("no arms"));
}

#[test]
fn a_mirrored_body_with_doubled_faces_measures_alike() {
    let mut mesh = exported(|at| at.with_x(-at.x));
    mesh.triangles.extend_from_within(..);
    let (figure, clean) = (Body::new(&mesh).unwrap().figure(), BODY.figure());
    assert_near(figure.shoulder_width, clean.shoulder_width, 0.002);
    assert_near(figure.girths[2], clean.girths[2], 0.002);
}

#[test]
fn a_subnormal_coordinate_is_zero() {
    let mesh = TriangleMesh {
        positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y, vec3(1.0, 0.25, 3e-43)],
        triangles: vec![[0, 1, 2], [1, 3, 2]],
        uvs: None,
    };
    assert_near(Body::new(&mesh).unwrap().figure().stature, 0.8, 1e-6);
}
