//! Things that cloth cannot enter.
//!
//! Every contact is a plane taken where a substep begins, so nothing tunnels at any speed.
//! Particles find theirs from a primitive's distance function, or from the triangles of a mesh.
//! Cloth edges and faces find theirs only near the parts of a collider that are sharp enough to
//! come between particles.

mod balls;
mod body;
mod body_motion;
mod broad_phase;
mod demand;
mod faces;
mod inspect;
mod mesh;
mod nearby;
mod plane;
mod response;
mod runs;
mod shape;
mod snags;
mod sweep;

use glam::{DVec3, Mat3, Vec3, Vec4};

pub use body::Body;
use body::Coupling;
pub(crate) use body_motion::BodyMotions;
pub(crate) use broad_phase::BroadPhase;
pub use inspect::{ColliderContact, ColliderCrossing};
pub use mesh::ColliderMesh;
use mesh::{Deformation, Surface};
pub(crate) use nearby::NearbyColliders;
pub use shape::Shape;
pub(crate) use sweep::Substep;

use crate::{Bounds, ColliderError, CollisionGroups, Pose, ValueError};

/// A collider that gains this much speed in one frame, in m/s, has been put somewhere else.
const JUMP_SPEED: f32 = 60.0;

/// A shape that cloth cannot enter.
#[derive(Clone, Debug)]
pub struct Collider {
    shape: Shape,
    /// Where it is as the next frame begins, and as it ends.
    start: Pose,
    end: Pose,
    friction: Option<f32>,
    groups: CollisionGroups,
    deformation: Option<Box<Deformation>>,
    coupling: Option<Coupling>,
    /// In the last frame, with the top speed of its deformation as `w`.
    velocity: Vec4,
    /// Whether its shape has yet to be in a frame.
    is_new: bool,
    /// Counts the times that it was placed or reshaped rather than moved, which voids what cloth
    /// has learnt about it.
    restarts: u32,
    /// Whether it has changed, or leans on cloth, so that cloth near it cannot sleep.
    stirs: bool,
}

impl Collider {
    /// A still collider.
    pub fn new(shape: Shape, pose: Pose) -> Result<Self, ColliderError> {
        let mut collider = Self {
            shape: Shape::Plane,
            start: pose,
            end: pose,
            friction: None,
            groups: CollisionGroups::ALL,
            deformation: None,
            coupling: None,
            velocity: Vec4::ZERO,
            is_new: true,
            restarts: 0,
            stirs: true,
        };
        collider.set_shape(shape)?;
        collider.move_to(pose)?;
        Ok(collider)
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Where it is, or will be after the next frame.
    pub fn pose(&self) -> Pose {
        self.end
    }

    /// Changes the shape, undeformed. Cloth that is then inside is eased out.
    pub fn set_shape(&mut self, shape: Shape) -> Result<(), ColliderError> {
        shape.check()?;
        if shape != self.shape {
            (self.shape, self.deformation, self.is_new) = (shape, None, true);
            self.restarts = self.restarts.wrapping_add(1);
            self.stirs = true;
        }
        Ok(())
    }

    /// Has the collider travel to `pose` over the next frame, pushing and dragging cloth on the way.
    ///
    /// If that takes 60 m/s more than it had in the last frame, which is a jump of a metre at 60
    /// frames a second, it [arrives](Self::arrive) at once.
    pub fn move_to(&mut self, pose: Pose) -> Result<(), ColliderError> {
        if !pose.is_finite() {
            return Err(ColliderError::NotFinite);
        }
        self.end = pose;
        Ok(())
    }

    /// Has the vertices of a [`Shape::Mesh`] travel to `positions` over the next frame, as
    /// [`move_to`](Self::move_to) does for the whole. They are in the collider's own frame, one
    /// for each vertex that the mesh was built from. Before the mesh's first frame they are there at
    /// once, so a character does not sweep its cloth on the way from its bind pose.
    pub fn deform_to(&mut self, positions: &[Vec3]) -> Result<(), ColliderError> {
        let Shape::Mesh(mesh) = &self.shape else {
            return Err(ColliderError::NotAMesh);
        };
        let deformation = self
            .deformation
            .get_or_insert_with(|| Box::new(Deformation::new(mesh)));
        deformation.aim(mesh, positions)?;
        if self.is_new {
            deformation.arrive();
        }
        Ok(())
    }

    /// Completes its motion and deformation at once, without sweeping the cloth in between.
    pub fn arrive(&mut self) {
        if self.is_moving() {
            self.restarts = self.restarts.wrapping_add(1);
            self.stirs = true;
        }
        self.coupling.iter_mut().for_each(Coupling::forget);
        self.end_frame();
    }

    /// Whether it will move or deform in the next frame.
    pub fn is_moving(&self) -> bool {
        self.start != self.end || self.surface().is_some_and(|surface| surface.deforms)
    }

    /// The corners of each triangle of a [`Shape::Mesh`], in the collider's own frame, as they are
    /// or will be after the next frame. Other shapes have none.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.surface()
            .into_iter()
            .flat_map(Surface::final_triangles)
    }

    /// Sets a friction coefficient to use in place of each fabric's own.
    pub fn set_friction(&mut self, friction: Option<f32>) -> Result<(), ColliderError> {
        ValueError::check("its friction", friction.unwrap_or(0.0), 0.0..=100.0)?;
        self.stirs |= std::mem::replace(&mut self.friction, friction) != friction;
        Ok(())
    }

    /// Sets which cloths it meets.
    pub fn set_groups(&mut self, groups: CollisionGroups) {
        self.stirs |= std::mem::replace(&mut self.groups, groups) != groups;
    }

    /// Has the collider give way to cloth as `body` would. Call it each frame with
    /// [`move_to`](Self::move_to), after the rigid-body engine has stepped, and hand that engine
    /// the [impulse](Self::take_impulse) afterwards.
    pub fn set_body(&mut self, body: Option<Body>) -> Result<(), ColliderError> {
        match (body, &mut self.coupling) {
            (Some(body), _) if !body.is_valid() => return Err(ColliderError::BadBody),
            (Some(body), Some(coupling)) => coupling.body = body,
            _ => self.coupling = body.map(Coupling::new),
        }
        Ok(())
    }

    /// What cloth has done to its [body](Self::set_body) since this was last asked: an impulse in
    /// N·s, and an angular impulse about the centre of mass in N·m·s.
    pub fn take_impulse(&mut self) -> (Vec3, Vec3) {
        self.coupling
            .as_mut()
            .map(Coupling::take_impulse)
            .unwrap_or_default()
    }

    fn begin_frame(&mut self, duration: f32) {
        self.is_new = false;
        let travel = (self.end.translation - self.start.translation).as_vec3();
        let deformation = self.deformation.as_ref().map_or(0.0, |own| own.travel);
        let velocity = travel.extend(deformation) / duration;
        let change = velocity - std::mem::replace(&mut self.velocity, velocity);
        if velocity.length().min(change.length()) > JUMP_SPEED {
            self.arrive();
        }
        self.stirs |= self.is_moving();
        if let Some(coupling) = &mut self.coupling {
            self.stirs |= coupling.is_pushed();
            coupling.begin_frame(duration);
        }
    }

    /// Through this frame. One that has jumped has arrived already, and stands still.
    fn travel_velocity(&self) -> Vec3 {
        if self.start.translation == self.end.translation {
            Vec3::ZERO
        } else {
            self.velocity.truncate()
        }
    }

    /// Returns whether it has stirred, and forgets that.
    fn take_stir(&mut self) -> bool {
        std::mem::take(&mut self.stirs)
    }

    pub(crate) fn end_frame(&mut self) {
        self.start = self.end;
        if let Some(deformation) = &mut self.deformation {
            deformation.arrive();
        }
    }

    fn surface(&self) -> Option<Surface<'_>> {
        match &self.shape {
            Shape::Mesh(mesh) => Some(Surface::new(mesh, self.deformation.as_deref())),
            _ => None,
        }
    }

    /// A box in its own frame that holds it all through the next frame.
    fn bounds(&self) -> Bounds {
        self.surface()
            .map_or_else(|| self.shape.bounds(), |surface| surface.bounds())
    }

    /// A box along the world's axes, from where it ends the next frame, that holds it all through.
    fn swept_bounds(&self) -> Bounds {
        let bounds = self.bounds();
        if self.shape == Shape::Plane {
            return Bounds {
                max: Vec3::INFINITY,
                ..bounds
            };
        }
        let back = (self.start.translation - self.end.translation).as_vec3();
        turned(bounds, Mat3::from_quat(self.start.rotation))
            .moved(back)
            .union(turned(bounds, Mat3::from_quat(self.end.rotation)))
            .grown(self.stray(bounds.min.abs().max(bounds.max.abs()).length()))
    }

    /// How far a point at `radius` can leave the straight line between its places at the ends of
    /// the next frame.
    fn stray(&self, radius: f32) -> f32 {
        let half_turn_cosine = self.start.rotation.dot(self.end.rotation).abs();
        radius * (1.0 - half_turn_cosine).max(0.0)
            + self.coupling.as_ref().map_or(0.0, Coupling::lag)
    }

    /// Whether, during the next frame, it can touch cloth that stays within `reach` of `origin`.
    fn may_touch(&self, groups: CollisionGroups, origin: DVec3, reach: Bounds) -> bool {
        let seen_from = |pose: &Pose| {
            let reach = reach.moved((origin - pose.translation).as_vec3());
            turned(reach, Mat3::from_quat(pose.rotation.inverse()))
        };
        let seen = seen_from(&self.start).union(seen_from(&self.end));
        let radius = seen.min.abs().max(seen.max.abs()).length();
        self.groups.meets(groups) && seen.grown(self.stray(radius)).overlaps(self.bounds())
    }
}

fn turned(bounds: Bounds, rotation: Mat3) -> Bounds {
    let (center, half) = (
        rotation * bounds.center(),
        rotation.abs() * bounds.size() / 2.0,
    );
    Bounds {
        min: center - half,
        max: center + half,
    }
}
