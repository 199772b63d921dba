//! Rapier's soft bodies, set up to be as close to inextensible cloth as they get.

use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rapier3d::{
    dynamics::{
        RigidBodyBuilder, RigidBodyHandle, SoftBodyBuilder, SoftBodyHandle, SpringCoefficients,
    },
    geometry::{ColliderBuilder, SharedShape},
    math::Vector,
    pipeline::PhysicsWorld,
};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use crate::{
    boulder::boulder,
    run::Simulator,
    scene::{Cloth, Collider, Scene, Sway},
};

/// So stiff that only the solver's convergence limits stretch.
const RIGID_HERTZ: f32 = 100_000.0;

/// What Rapier is tuned with, scene by scene.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Rapier")]
pub struct Settings {
    /// Substeps per frame
    #[arg(long, value_name = "N", default_value = "6")]
    substeps: NonZeroUsize,
    /// Iterations per substep, on top of the first
    #[arg(long, value_name = "N", default_value_t = 3)]
    iterations: usize,
    /// Scales the contact tolerances, which suit objects of about this many metres
    #[arg(long, value_name = "METRES", default_value_t = 1.0)]
    length_unit: f32,
    /// Natural frequency of the bending springs; Rapier takes no bending rigidity. Stiff ones also
    /// resist stretch, so they need fewer substeps
    #[arg(long, value_name = "HZ", default_value_t = RIGID_HERTZ)]
    bend_hertz: f32,
    /// Leave out the tension-only edges from each vertex to its nearest pin
    #[arg(long)]
    no_tethers: bool,
}

/// Loads the scene. Threads share out whole cloths.
pub fn new(scene: &Scene, threads: usize, settings: Settings) -> Result<impl Simulator> {
    for (option, value) in [
        ("length-unit", settings.length_unit),
        ("bend-hertz", settings.bend_hertz),
    ] {
        ensure!(
            value > 0.0 && value.is_finite(),
            "--{option} must be above zero, and finite"
        );
    }
    let worlds = scene
        .cloths
        .iter()
        .map(|cloth| ClothWorld::new(scene, cloth, settings))
        .collect::<Result<_>>()?;
    let pool = (threads > 1)
        .then(|| ThreadPoolBuilder::new().num_threads(threads).build())
        .transpose()?;
    Ok(Rapier { worlds, pool })
}

struct Rapier {
    worlds: Vec<ClothWorld>,
    pool: Option<ThreadPool>,
}

impl Simulator for Rapier {
    fn step(&mut self, time: f32) {
        let step = |world: &mut ClothWorld| world.step(time);
        match &self.pool {
            Some(pool) => pool.install(|| self.worlds.par_iter_mut().for_each(step)),
            None => self.worlds.iter_mut().for_each(step),
        }
    }

    fn read_positions(&self, out: &mut Vec<Vec3>) {
        for ClothWorld { world, cloth, .. } in &self.worlds {
            let positions = world.soft_bodies[*cloth].particle_positions();
            out.extend(positions.map(|position| Vec3::from(position.to_array())));
        }
    }
}

/// A world for each cloth, since cloths never meet and collision groups would run out at 32.
struct ClothWorld {
    world: PhysicsWorld,
    cloth: SoftBodyHandle,
    obstacles: RigidBodyHandle,
    pins: Vec<(usize, Vec3)>,
    sway: Option<Sway>,
}

impl ClothWorld {
    fn new(scene: &Scene, cloth: &Cloth, settings: Settings) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(scene.gravity);
        world.integration_parameters.dt = scene.dt;
        world.integration_parameters.num_solver_iterations = settings.substeps.get();
        world.integration_parameters.length_unit = settings.length_unit;

        let obstacles = world.insert_body(match cloth.sway {
            Some(_) => RigidBodyBuilder::kinematic_position_based(),
            None => RigidBodyBuilder::fixed(),
        });
        for &collider in &cloth.colliders {
            // The skins of two touching things add up, so each has half of the thickness.
            let builder = obstacle(collider)
                .friction(scene.friction)
                .contact_skin(scene.thickness / 2.0);
            world.insert_collider(builder, Some(obstacles));
        }
        let pins = cloth
            .pins
            .iter()
            .map(|&pin| (pin as usize, cloth.vertices[pin as usize]));
        Ok(Self {
            cloth: world.insert_soft_body(soft_body(scene, cloth, settings)?),
            world,
            obstacles,
            pins: pins.collect(),
            sway: cloth.sway,
        })
    }

    fn step(&mut self, time: f32) {
        if let Some(sway) = self.sway {
            let offset = sway.offset(time);
            self.world.bodies[self.obstacles].set_next_kinematic_translation(vector(offset));
            let cloth = &mut self.world.soft_bodies[self.cloth];
            for &(pin, start) in &self.pins {
                cloth.set_particle_kinematic_target(pin, vector(start + offset));
            }
        }
        self.world.step();
    }
}

fn soft_body(scene: &Scene, cloth: &Cloth, settings: Settings) -> Result<SoftBodyBuilder> {
    let positions = cloth.vertices.iter().copied().map(vector).collect();
    let mut body = SoftBodyBuilder::trimesh(positions, cloth.triangles.clone())
        .context("a cloth has no triangles")?
        .shape_matching(false)
        .masses(masses(cloth, scene.density))
        .pinned_particles(cloth.pins.iter().copied())
        .particle_radius(scene.thickness / 2.0)
        .self_contacts(scene.self_collision)
        .additional_pgs_iterations(settings.iterations)
        .can_sleep(false);
    body.material.edge_softness = SpringCoefficients::new(RIGID_HERTZ, 1.0);
    body.material.bend_softness = SpringCoefficients::new(settings.bend_hertz, 1.0);

    // A spring across each edge costs less than a dihedral angle.
    body.bend_edges = body
        .dihedrals
        .drain(..)
        .map(|[_, _, a, b]| [a, b])
        .collect();
    if !settings.no_tethers {
        for tether in tethers(cloth) {
            body.tension_only_edges.push(body.edges.len() as u32);
            body.edges.push(tether);
        }
    }
    Ok(if cloth.colliders.is_empty() && !scene.self_collision {
        body.no_surface_collider()
    } else {
        // The shape is a placeholder: Rapier swaps in the cloth's surface.
        body.surface_collider(ColliderBuilder::ball(1.0).friction(scene.friction))
    })
}

/// Gives each vertex a third of the triangles round it.
fn masses(cloth: &Cloth, density: f32) -> Vec<f32> {
    let mut masses = vec![0.0; cloth.vertices.len()];
    for triangle in &cloth.triangles {
        let [a, b, c] = triangle.map(|vertex| cloth.vertices[vertex as usize]);
        let area = (b - a).cross(c - a).length() / 2.0;
        for &vertex in triangle {
            masses[vertex as usize] += density * area / 3.0;
        }
    }
    masses
}

/// Pairs each free vertex with its nearest pin.
fn tethers(cloth: &Cloth) -> impl Iterator<Item = [u32; 2]> {
    (0..).zip(&cloth.vertices).filter_map(|(vertex, position)| {
        let distance = |pin: u32| position.distance_squared(cloth.vertices[pin as usize]);
        let pin = cloth
            .pins
            .iter()
            .copied()
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
        (pin != vertex).then_some([pin, vertex])
    })
}

fn obstacle(collider: Collider) -> ColliderBuilder {
    match collider {
        Collider::Plane { height } => {
            ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).translation(Vector::Y * height)
        }
        Collider::Sphere { centre, radius } => {
            ColliderBuilder::ball(radius).translation(vector(centre))
        }
        Collider::Capsule {
            ends: [a, b],
            radius,
        } => ColliderBuilder::capsule_from_endpoints(vector(a), vector(b), radius),
        Collider::Boulder { centre, radius } => {
            let (positions, triangles) = boulder(radius);
            ColliderBuilder::trimesh(positions.into_iter().map(vector).collect(), triangles)
                .expect("a boulder has triangles")
                .translation(vector(centre))
        }
    }
}

/// Rapier has another version of glam.
fn vector(v: Vec3) -> Vector {
    Vector::new(v.x, v.y, v.z)
}
