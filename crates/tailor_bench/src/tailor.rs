//! Our solver.

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use tailor_solver::{
    Cloth, ClothId, ClothMesh, ClothOptions, Collider, ColliderId, ColliderMesh, Environment,
    Fabric, Pose, Quality, Shape, Solver,
};

use crate::{
    boulder::boulder,
    run::Simulator,
    scene::{self, Scene, Sway},
};

/// A scene's cloths meet only their own colliders, so each has a solver to itself.
struct Worlds {
    worlds: Vec<World>,
    pool: Option<ThreadPool>,
    dt: f32,
}

struct World {
    solver: Solver,
    cloth: ClothId,
    sway: Option<Sway>,
    /// Where the pins and colliders start.
    pins: Vec<(u32, Vec3)>,
    colliders: Vec<(ColliderId, Pose)>,
    /// Where the vertices are now.
    vertices: Vec<Vec3>,
    /// For each vertex. One that is in no triangle has an index past them all.
    particles: Vec<u32>,
}

pub fn new(scene: &Scene, threads: usize, quality: Quality) -> Result<impl Simulator> {
    Ok(Worlds {
        worlds: scene
            .cloths
            .iter()
            .map(|cloth| World::new(scene, cloth, quality))
            .collect::<Result<_>>()?,
        pool: (threads > 1)
            .then(|| ThreadPoolBuilder::new().num_threads(threads).build())
            .transpose()?,
        dt: scene.dt,
    })
}

impl Simulator for Worlds {
    fn step(&mut self, time: f32) {
        let step = |world: &mut World| world.step(time, self.dt, self.pool.is_some());
        match &self.pool {
            Some(pool) => pool.install(|| self.worlds.par_iter_mut().for_each(step)),
            None => self.worlds.iter_mut().for_each(step),
        }
    }

    fn read_positions(&self, out: &mut Vec<Vec3>) {
        self.worlds
            .iter()
            .for_each(|world| out.extend_from_slice(&world.vertices));
    }
}

impl World {
    fn new(scene: &Scene, source: &scene::Cloth, quality: Quality) -> Result<Self> {
        let mut cloth = Cloth::new(
            ClothMesh::new(&source.vertices, &source.triangles)?.into(),
            Pose::IDENTITY,
        );
        cloth.set_fabric(Fabric {
            density: scene.density,

            thickness: scene.thickness,
            friction: scene.friction,
            ..Fabric::default()
                .with_bending(scene.bending)
                .with_stretch(f32::INFINITY)
        })?;
        cloth.set_options(ClothOptions {
            quality,
            margin: scene.thickness,
            self_collision: scene.self_collision,
            ..ClothOptions::default()
        })?;
        cloth.set_pins(&source.pins)?;
        cloth.prepare();

        let mut solver = Solver::default();
        solver.set_environment(Environment {
            gravity: scene.gravity,
            air_density: 0.0,
            ..Environment::EARTH
        })?;
        let mut colliders = Vec::new();
        for (shape, pose) in source.colliders.iter().map(placed_shape) {
            colliders.push((solver.add_collider(Collider::new(shape, pose)?), pose));
        }
        let particle = |vertex| cloth.mesh().particle(vertex).unwrap_or(u32::MAX);
        Ok(Self {
            particles: (0..source.vertices.len() as u32).map(particle).collect(),
            cloth: solver.add_cloth(cloth),
            solver,
            sway: source.sway,
            pins: source
                .pins
                .iter()
                .map(|&pin| (pin, source.vertices[pin as usize]))
                .collect(),
            colliders,
            vertices: source.vertices.clone(),
        })
    }

    fn step(&mut self, time: f32, dt: f32, is_pooled: bool) {
        if let Some(sway) = self.sway {
            let offset = sway.offset(time).as_dvec3();
            let cloth = &mut self.solver[self.cloth];
            for &(pin, start) in &self.pins {
                // Only a pin on a vertex in no triangle can fail, and that holds nothing.
                cloth.move_pin(pin, start.as_dvec3() + offset).ok();
            }
            for &(id, start) in &self.colliders {
                let pose = Pose {
                    translation: start.translation + offset,
                    ..start
                };
                self.solver[id]
                    .move_to(pose)
                    .expect("a scene's numbers are finite");
            }
        }
        self.solver.predict(dt);
        self.solver.solve_with(|jobs| {
            for job in jobs {
                if is_pooled {
                    job.solve_with(&|first, second| {
                        rayon::join(first, second);
                    });
                } else {
                    job.solve();
                }
            }
        });
        self.read_back();
    }

    /// On the thread that has just had the cloth in its cache.
    fn read_back(&mut self) {
        let cloth = &self.solver[self.cloth];
        let (points, origin) = (cloth.points(), cloth.origin().as_vec3().extend(0.0));
        for (place, &particle) in self.vertices.iter_mut().zip(&self.particles) {
            if let Some(point) = points.get(particle as usize) {
                *place = (origin + point).truncate();
            }
        }
    }
}

fn placed_shape(collider: &scene::Collider) -> (Shape, Pose) {
    match *collider {
        scene::Collider::Plane { height } => (Shape::Plane, Pose::at(DVec3::Y * f64::from(height))),
        scene::Collider::Boulder { centre, radius } => {
            let (positions, triangles) = boulder(radius);
            let mesh = ColliderMesh::new(&positions, &triangles).expect("a boulder has triangles");
            (Shape::Mesh(mesh.into()), Pose::at(centre.as_dvec3()))
        }
        scene::Collider::Sphere { centre, radius } => {
            (Shape::Sphere { radius }, Pose::at(centre.as_dvec3()))
        }
        scene::Collider::Capsule {
            ends: [a, b],
            radius,
        } => (
            Shape::Capsule {
                radius,
                half_length: a.distance(b) / 2.0,
            },
            Pose {
                translation: a.midpoint(b).as_dvec3(),
                rotation: Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y)),
            },
        ),
    }
}
