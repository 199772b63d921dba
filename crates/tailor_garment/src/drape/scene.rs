//! A garment and a body in the solver.

use std::collections::HashSet;

use glam::Vec3;
use tailor_solver::{
    Cloth, ClothId, ClothMesh, ClothOptions, Collider, ColliderId, CollisionGroups, Environment,
    Pose, Quality, Shape, Solver, StitchEnd,
};

use super::{
    Body, DrapeError, Stage, body::Solid, guide::Guide, hands::Hands, hold::Holds, sag::Sag,
    shoulders::strap_pens,
};
use crate::{Anchor, GarmentMesh, HeldVertex};

pub const FRAME: f32 = 1.0 / 60.0;
/// Substeps in a frame, times the edge length in metres. A count that adapted would never be still.
const SUBSTEP_LENGTH: f32 = 0.4;
/// The distance that the rough mesh keeps, in metres. It leaves room for the final one, whose own
/// distance is small because it adds to the body's girth.
const ROUGH_MARGIN: f32 = 0.005;
const FINAL_MARGIN: f32 = 0.001;

/// A cloth, the body as it meets it, and which of the mesh's vertices it moves.
#[derive(Debug)]
struct Member {
    cloth: ClothId,
    body: ColliderId,
    vertices: Vec<u32>,
}

#[derive(Debug)]
pub struct Scene {
    pub mesh: GarmentMesh,
    /// Where the mesh's vertices were laid out.
    pub layout: Vec<Vec3>,
    /// The vertices that are kept from sliding down.
    pub upper_edges: Vec<u32>,
    pub blew_up: bool,
    solver: Solver,
    members: Vec<Member>,
    hands: Hands,
    sag: Sag,
    /// Until sewing starts.
    guides: Vec<Guide>,
    /// How far each vertex moved in the last frame.
    travel: Vec<f32>,
}

impl Scene {
    fn new(mesh: GarmentMesh, layout: Vec<Vec3>) -> Self {
        Self {
            upper_edges: Vec::new(),
            blew_up: false,
            solver: Solver::default(),
            members: Vec::new(),
            hands: Hands::new(layout.len()),
            sag: Sag::default(),
            guides: Vec::new(),
            travel: vec![0.0; layout.len()],
            mesh,
            layout,
        }
    }

    /// Loose pieces that stitches pull together. They pass through each other, and only sleeves
    /// meet the arms.
    pub fn unsewn(mut mesh: GarmentMesh, body: &Body) -> Result<Self, DrapeError> {
        let layout = mesh.positions.clone();
        let sleeves = mesh.sleeves(&layout, &body.figure);
        mesh.arrange(body, &sleeves);
        let solid = |is_sleeve| if is_sleeve { &body.whole } else { &body.trunk };
        let is_sleeve = |part: usize| sleeves[part].is_some();
        let mut scene = Self::new(mesh, layout);
        let mut cloths = [ClothId::default(); 2];
        for kind in [false, true] {
            let includes = |part| is_sleeve(part) == kind;
            if (0..sleeves.len()).any(includes) {
                let group = 1 << u32::from(kind);
                let options = ClothOptions {
                    self_collision: false,
                    groups: CollisionGroups {
                        memberships: group,
                        filter: group,
                    },
                    ..scene.options(ROUGH_MARGIN)
                };
                let cloth = scene.mesh.cloth_mesh_of(includes, None)?;
                cloths[usize::from(kind)] = scene.add(cloth, options, solid(kind))?;
            }
        }
        let on_sleeve = |vertex| is_sleeve(scene.mesh.part_of(vertex));
        let end = |vertex| StitchEnd {
            cloth: cloths[usize::from(on_sleeve(vertex))],
            vertex,
        };
        let stitches = Vec::from_iter(scene.mesh.stitches.iter().map(|ends| ends.map(end)));
        // Only the stitches of vertices that are in no triangle can be refused.
        scene.solver.set_stitches(&stitches);
        scene.guides = Guide::all(&scene.mesh, |vertex| solid(on_sleeve(vertex)).rays.clone());
        Ok(scene)
    }

    /// One sewn cloth, which meets itself and the whole body.
    pub fn sewn(
        mesh: GarmentMesh,
        layout: Vec<Vec3>,
        body: &Body,
        stage: Stage,
    ) -> Result<Self, DrapeError> {
        let mut scene = Self::new(mesh, layout);
        let margin = if stage == Stage::Hanging {
            ROUGH_MARGIN
        } else {
            FINAL_MARGIN
        };
        scene.add(scene.mesh.cloth_mesh()?, scene.options(margin), &body.whole)?;
        Ok(scene)
    }

    fn options(&self, margin: f32) -> ClothOptions {
        let substeps = (SUBSTEP_LENGTH / self.mesh.edge).round().clamp(12.0, 100.0);
        ClothOptions {
            quality: Quality::Substeps(substeps as u32),
            margin,
            sleep: false,
            ..ClothOptions::DEFAULT
        }
    }

    fn add(
        &mut self,
        mesh: ClothMesh,
        options: ClothOptions,
        body: &Solid,
    ) -> Result<ClothId, DrapeError> {
        let all = 0..mesh.vertex_count() as u32;
        let vertices = all
            .filter(|&vertex| mesh.particle(vertex).is_ok())
            .collect();
        let mut cloth = Cloth::new(mesh.into(), Pose::IDENTITY);
        cloth.set_options(options)?;
        let mut body = Collider::new(Shape::Mesh(body.collider.clone()), Pose::IDENTITY)?;
        body.set_groups(options.groups);
        let (cloth, body) = (self.solver.add_cloth(cloth), self.solver.add_collider(body));
        self.members.push(Member {
            cloth,
            body,
            vertices,
        });
        Ok(cloth)
    }

    /// Sets the forces and holds of a stage.
    pub fn enter(&mut self, stage: Stage, body: &Body) -> Result<(), DrapeError> {
        let weight = if stage == Stage::Sewing { 0.0 } else { 1.0 };
        self.solver.set_environment(Environment {
            gravity: Environment::EARTH.gravity * weight,
            ..Environment::EARTH
        })?;
        self.take_hold(stage, body);
        for member in &self.members {
            self.solver[member.body].set_friction(Some(stage.physics().friction))?;
            let cloth = &mut self.solver[member.cloth];
            cloth.set_fabric(stage.fabric(self.mesh.fabric()))?;
            cloth.set_leashes(self.hands.leashes())?;
        }
        Ok(())
    }

    fn take_hold(&mut self, stage: Stage, body: &Body) {
        let at = |vertex: u32| self.mesh.positions[vertex as usize];
        let mut hands = Hands::new(self.layout.len());
        for &HeldVertex { vertex, to, slack } in &self.mesh.pins {
            match to {
                Anchor::World => hands.pin(vertex, self.layout[vertex as usize], slack),
                Anchor::Body if stage == Stage::Sewing => {}
                Anchor::Body => hands.pin(vertex, at(vertex), slack),
            }
        }
        let Holds {
            upper_edges,
            shoulders,
        } = Holds::find(&self.mesh, &self.layout, &body.figure);
        let sag = Sag::new(&self.mesh, &self.layout, &upper_edges, &body.figure);
        self.guides.drain(..).for_each(|guide| hands.guide(guide));
        // A curved waistband levels out as it is sewn.
        let lowest = upper_edges
            .iter()
            .map(|&it| at(it).y)
            .fold(f32::MAX, f32::min);
        for &vertex in &upper_edges {
            match stage {
                Stage::Sewing => hands.keep_between(vertex, [lowest, f32::MAX]),
                Stage::Settling => hands.pin(vertex, at(vertex), 0.0),
                _ => hands.keep_between(vertex, [0.0, sag.headroom].map(|it| at(vertex).y + it)),
            }
        }
        let out = |vertex: u32| at(vertex).x - body.figure.shoulders.x;
        // A wide neckline is drawn in until it is on the shoulders.
        let inwards = |side: f32| {
            let reaches = shoulders
                .iter()
                .map(|&it| side * out(it))
                .filter(|&it| it >= 0.0);
            -side * (reaches.fold(f32::MAX, f32::min) - 0.4 * body.figure.shoulder_width).max(0.0)
        };
        for &vertex in &shoulders {
            // Without its arm, a shoulder may not be there to rest on.
            match stage {
                Stage::Falling => {
                    let shift = inwards(out(vertex).signum());
                    hands.pin(
                        vertex,
                        at(vertex) + Vec3::new(shift, shift.abs() / 2.5, 0.0),
                        0.0,
                    );
                }
                Stage::Hanging | Stage::Smoothing => hands.rail(vertex, at(vertex)),
                _ => {}
            }
        }
        if stage < Stage::Hanging {
            for (vertex, pen) in strap_pens(&self.mesh, &self.layout, &body.figure) {
                hands.pen(vertex, pen);
            }
        }
        if stage != Stage::Sewing {
            self.sag = sag;
        }
        (self.hands, self.upper_edges) = (hands, upper_edges);
    }

    pub fn step(&mut self, kept_velocity: f32) -> Result<(), DrapeError> {
        self.hands.give_way(self.sag.advance(&self.mesh));
        self.hands.follow(&self.mesh.positions);
        for member in &self.members {
            self.hands.apply(&mut self.solver[member.cloth]);
        }
        self.solver.step(FRAME);
        for member in &self.members {
            let cloth = &mut self.solver[member.cloth];
            self.blew_up |= cloth.take_blow_up();
            for &vertex in &member.vertices {
                let position = cloth.position(vertex)?.as_vec3();
                let before = std::mem::replace(&mut self.mesh.positions[vertex as usize], position);
                self.travel[vertex as usize] = position.distance(before);
            }
            for &vertex in cloth.mesh().clone().vertices() {
                cloth.set_velocity(vertex, cloth.velocity(vertex)? * kept_velocity)?;
            }
        }
        Ok(())
    }

    /// The share of the vertices that were slower than `speed` in the last frame.
    pub fn share_slower_than(&self, speed: f32) -> f32 {
        let slower = self.travel.iter().filter(|&&travel| travel < speed * FRAME);
        slower.count() as f32 / self.travel.len() as f32
    }

    /// The longest stitch, in metres.
    pub fn widest_gap(&self) -> f32 {
        let gap = |ends: &[u32; 2]| {
            let [a, b] = ends.map(|end| self.mesh.positions[end as usize]);
            a.distance(b)
        };
        self.mesh.stitches.iter().map(gap).fold(0.0, f32::max)
    }

    /// How many edges pass through the body, and through the garment.
    pub fn crossings(&self) -> [usize; 2] {
        let body = self
            .solver
            .collider_crossings()
            .into_iter()
            .map(|it| it.edge);
        let own = self.solver.cloth_crossings().into_iter().map(|it| it.edge);
        [body.collect(), own.collect()].map(|edges: HashSet<[u32; 2]>| edges.len())
    }
}
