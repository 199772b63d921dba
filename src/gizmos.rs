//! Debug drawing.

use bevy::{color::palettes::tailwind, prelude::*};
use tailor_solver::{Collider, Shape};

use crate::{AttachPairs, ClothSystems, ClothVertex, Cloths};

/// Draws pins, threads, colliders and contacts. [`ClothGizmos`] chooses which.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClothGizmosPlugin(pub ClothGizmos);

impl Plugin for ClothGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.insert_gizmo_config(
            self.0,
            GizmoConfig {
                depth_bias: -0.02,
                ..default()
            },
        )
        .register_type::<ClothGizmos>()
        .add_systems(PostUpdate, draw.after(ClothSystems::WriteBack));
    }
}

/// What [`ClothGizmosPlugin`] draws. Change it through [`GizmoConfigStore`].
#[derive(GizmoConfigGroup, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Default, Clone, PartialEq)]
pub struct ClothGizmos {
    /// Held vertices, in red.
    pub pins: bool,
    /// Attach pairs, in yellow.
    pub threads: bool,
    /// Colliders as the solver has them, in green.
    pub colliders: bool,
    /// Contact normals, in blue.
    pub contacts: bool,
    /// Simulated edges, in grey.
    pub edges: bool,
    /// Edges that pass through something, in magenta. This is slow.
    pub crossings: bool,
}

impl Default for ClothGizmos {
    fn default() -> Self {
        Self {
            pins: true,
            threads: true,
            colliders: true,
            contacts: true,
            edges: false,
            crossings: false,
        }
    }
}

/// The size of marks, in metres.
const MARK: f32 = 0.012;

fn draw(mut gizmos: Gizmos<ClothGizmos>, cloths: Res<Cloths>, pairs: Res<AttachPairs>) {
    let shown = *gizmos.config_ext;
    if !gizmos.config.enabled {
        return;
    }
    for (_, cloth) in cloths.iter() {
        if shown.pins {
            for position in cloth
                .pinned_vertices()
                .filter_map(|vertex| cloth.position(vertex).ok())
            {
                gizmos
                    .sphere(position, MARK, tailwind::RED_600)
                    .resolution(8);
            }
        }
        if shown.edges {
            let place = |particle: u32| {
                cloth.cloth.origin().as_vec3() + cloth.cloth.points()[particle as usize].truncate()
            };
            cloth
                .cloth
                .mesh()
                .edges()
                .iter()
                .for_each(|&[a, b]| gizmos.line(place(a), place(b), tailwind::GRAY_700));
        }
    }
    if shown.threads {
        let place = |vertex: ClothVertex| cloths.get(vertex.entity)?.position(vertex.index).ok();
        for (a, b) in pairs.iter().filter_map(|[a, b]| place(a).zip(place(b))) {
            gizmos.line(a, b, tailwind::YELLOW_300);
            [a, b].into_iter().for_each(|end| {
                _ = gizmos
                    .sphere(end, MARK / 2.0, tailwind::YELLOW_300)
                    .resolution(6)
            });
        }
    }
    if shown.colliders {
        cloths
            .solver
            .colliders()
            .for_each(|(_, collider)| draw_collider(&mut gizmos, collider));
    }
    if shown.contacts {
        cloths.contacts().for_each(|contact| {
            gizmos.ray(
                contact.point,
                contact.normal * 2.0 * MARK,
                tailwind::SKY_400,
            )
        });
    }
    if shown.crossings {
        cloths
            .crossings()
            .iter()
            .for_each(|crossing| gizmos.cross(crossing.point, MARK, tailwind::FUCHSIA_500));
    }
}

fn draw_collider(gizmos: &mut Gizmos<ClothGizmos>, collider: &Collider) {
    let (color, pose) = (tailwind::GREEN_500, collider.pose());
    let place = Isometry3d::new(pose.translation.as_vec3(), pose.rotation);
    let (radii, half_length) = match *collider.shape() {
        Shape::Plane => {
            gizmos.grid(
                place * Isometry3d::from_rotation(Quat::from_rotation_x(90f32.to_radians())),
                UVec2::splat(8),
                Vec2::splat(0.5),
                color,
            );
            return;
        }
        Shape::Cuboid { half_size } => {
            return gizmos.cube(
                Transform::from_isometry(place).with_scale(half_size * 2.0),
                color,
            );
        }
        Shape::Mesh(_) => {
            return collider.triangles().for_each(|[a, b, c]| {
                gizmos.linestrip([a, b, c, a].map(|corner| place * corner), color)
            });
        }
        Shape::Sphere { radius } => ([radius; 2], 0.0),
        Shape::Capsule {
            radius,
            half_length,
        } => ([radius; 2], half_length),
        Shape::TaperedCapsule { radii, half_length } => (radii, half_length),
    };
    let ends = [-half_length, half_length].map(|y| Vec3::Y * y);
    (0..2).for_each(|end| {
        _ = gizmos.sphere(
            place * Isometry3d::from_translation(ends[end]),
            radii[end],
            color,
        )
    });
    for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        gizmos.line(
            place * (ends[0] + side * radii[0]),
            place * (ends[1] + side * radii[1]),
            color,
        );
    }
}
