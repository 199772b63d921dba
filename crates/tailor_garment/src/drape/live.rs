//! A garment that moves freely in a studio, with nothing but its pins and its waistband held.

use glam::{DVec3, Vec3};
use tailor_solver::lowest_joined;
use tailor_solver::{
    Cloth, ClothId, ClothOptions, Collider, Environment, Leash, Pose, Shape, Solver, StitchEnd,
};

use super::{Body, DrapeError, hold::Holds, scene::FRAME};
use crate::{GarmentMesh, PropShape, Studio};

/// The distance kept from the body, in metres: little more than a drape ends with.
const MARGIN: f32 = 0.002;
/// How fast a hand moves, in m/s.
const HAND_SPEED: f32 = 3.0;
/// How fast it is drawn back by cloth that is too taut, in m/s.
const HAND_YIELD: f32 = 0.3;
/// A hand gives way once the edges that it holds are this much longer than at rest.
const HAND_STRAIN: f32 = 0.07;
/// The share of its effort that a hand keeps from one frame to the next. Strain comes and goes as the
/// solver works on it, and a hand that followed that would tug.
const HAND_MEMORY: f32 = 0.9;

#[derive(Debug)]
pub struct LiveCloth {
    solver: Solver,
    cloth: ClothId,
    pins: Vec<u32>,
    hand: Option<Hand>,
}

#[derive(Debug)]
struct Hand {
    vertex: u32,
    target: Vec3,
    neighbours: Vec<u32>,
    /// From 0 to 1, at which it can pull no further.
    effort: f32,
}

impl LiveCloth {
    /// Starts at the mesh's positions, where its pins then hold it. Open stitches draw shut.
    pub fn new(
        mesh: &GarmentMesh,
        layout: &[Vec3],
        body: Option<&Body>,
        studio: &Studio,
    ) -> Result<Self, DrapeError> {
        let is_closed = |ends: &[u32; 2]| {
            let [a, b] = ends.map(|end| mesh.positions[end as usize]);
            a.distance(b) < 2.0 * MARGIN
        };
        let (closed, open): (Vec<_>, Vec<_>) = mesh.stitches.iter().copied().partition(is_closed);
        let joined = lowest_joined(layout.len(), closed);
        let mut cloth = Cloth::new(
            mesh.cloth_mesh_of(|_| true, Some(&joined))?.into(),
            Pose::IDENTITY,
        );
        cloth.set_fabric(mesh.fabric())?;

        let upper_edges = body.map_or(Vec::new(), |body| {
            Holds::find(mesh, layout, &body.figure).upper_edges
        });
        let held = (mesh.pins.iter().map(|pin| (pin.vertex, pin.slack)))
            .chain(upper_edges.into_iter().map(|vertex| (vertex, 0.0)));
        let held = held.filter(|it| cloth.mesh().particle(it.0).is_ok());
        let leashes = held.map(|(vertex, reach)| Leash {
            vertex,
            reach,
            backstop: f32::INFINITY,
        });
        let (pins, leashes): (Vec<_>, Vec<_>) = leashes.partition(|leash| leash.reach == 0.0);
        let pins = Vec::from_iter(pins.iter().map(|pin| pin.vertex));
        cloth.set_pins(&pins)?;
        cloth.set_leashes(&leashes)?;
        cloth.move_leashes(DVec3::ZERO, &mesh.positions, &[]);

        let mut solver = Solver::default();
        let cloth = solver.add_cloth(cloth);
        let stitches = open
            .iter()
            .map(|ends| ends.map(|vertex| StitchEnd { cloth, vertex }));
        // Only the stitches of vertices that are in no triangle can be refused.
        solver.set_stitches(&Vec::from_iter(stitches));
        let props = studio.props.iter().filter_map(|prop| match prop.shape {
            PropShape::Body(_) => None,
            PropShape::Floor => Some((Shape::Plane, Vec3::ZERO)),
            PropShape::Capsule {
                center,
                radius,
                length,
            } => Some((
                Shape::Capsule {
                    radius,
                    half_length: length / 2.0,
                },
                center,
            )),
        });
        let body = body.map(|body| (Shape::Mesh(body.whole.collider.clone()), Vec3::ZERO));
        for (shape, at) in props.chain(body) {
            solver.add_collider(Collider::new(
                shape,
                Pose {
                    translation: at.into(),
                    ..Pose::IDENTITY
                },
            )?);
        }
        let mut this = Self {
            solver,
            cloth,
            pins,
            hand: None,
        };
        this.set_studio(studio)?;
        Ok(this)
    }

    pub fn set_studio(&mut self, studio: &Studio) -> Result<(), DrapeError> {
        self.solver.set_environment(Environment {
            wind: studio.wind,
            gusts: 0.5,
            ..Environment::EARTH
        })?;
        Ok(self.solver[self.cloth].set_options(ClothOptions {
            quality: studio.quality,
            bending: studio.bending,
            self_collision: studio.self_collision,
            margin: MARGIN,
            ..ClothOptions::DEFAULT
        })?)
    }

    pub fn is_asleep(&self) -> bool {
        self.solver[self.cloth].is_asleep()
    }

    pub fn grab(&mut self, hand: Option<(u32, Vec3)>) -> Result<(), DrapeError> {
        let cloth = &mut self.solver[self.cloth];
        let hand = hand.filter(|&(vertex, target)| {
            target.is_finite() && cloth.mesh().particle(vertex).is_ok()
        });
        if let Some((held, (_, target))) = self
            .hand
            .as_mut()
            .zip(hand)
            .filter(|(held, hand)| held.vertex == hand.0)
        {
            held.target = target;
            return Ok(());
        }
        if self.hand.take().is_some() {
            cloth.set_pins(&self.pins)?;
        }
        if let Some((vertex, target)) = hand.filter(|hand| !cloth.is_pinned(hand.0)) {
            cloth.set_pins(&[&self.pins[..], &[vertex]].concat())?;
            let (mesh, own) = (cloth.mesh(), cloth.mesh().particle(vertex)?);
            let edges = mesh.edges().iter().filter(|ends| ends.contains(&own));
            let neighbours = edges
                .map(|[a, b]| mesh.vertices()[(a + b - own) as usize])
                .collect();
            self.hand = Some(Hand {
                vertex,
                target,
                neighbours,
                effort: 0.0,
            });
        }
        Ok(())
    }

    pub fn step(&mut self, positions: &mut [Vec3]) -> Result<(), DrapeError> {
        if let Some(hand) = &mut self.hand {
            hand.pull(&mut self.solver[self.cloth])?;
        }
        self.solver.step(FRAME);
        for (vertex, position) in (0..).zip(positions) {
            if let Ok(simulated) = self.solver[self.cloth].position(vertex) {
                *position = simulated.as_vec3();
            }
        }
        Ok(())
    }
}

impl Hand {
    /// A pin is infinitely strong, and would drag the garment through the body.
    fn pull(&mut self, cloth: &mut Cloth) -> Result<(), DrapeError> {
        let (here, mut strain, mut pull) = (cloth.position(self.vertex)?, 0.0f32, DVec3::ZERO);
        for &other in &self.neighbours {
            let (offset, rest) = (
                cloth.position(other)? - here,
                cloth.rest_length(self.vertex, other).unwrap_or(1.0),
            );
            let own = (offset.length() as f32 / rest.max(1e-3) - 1.0).max(0.0);
            (strain, pull) = (strain.max(own), pull + offset * f64::from(own));
        }
        self.effort = (strain / HAND_STRAIN).clamp(HAND_MEMORY * self.effort, 1.0);
        let mut stride = (self.target - here.as_vec3()).clamp_length_max(HAND_SPEED * FRAME);
        // It is always free to go the way that the cloth pulls.
        let away = -pull.as_vec3().normalize_or_zero();
        stride -= away * stride.dot(away).max(0.0) * self.effort.sqrt();
        // Its last stride may have gone too far.
        stride -= away * (strain / HAND_STRAIN - 1.0).clamp(0.0, 1.0) * HAND_YIELD * FRAME;
        Ok(cloth.move_pin(self.vertex, here + stride.as_dvec3())?)
    }
}
