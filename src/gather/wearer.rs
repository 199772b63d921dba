//! The frame that a cloth is worn in, and the mesh as it is animated.

use bevy::{
    math::{Affine3A, DVec3},
    prelude::*,
};
use tailor_solver::{ClothMesh, Pose, RigidVelocity};

use super::Follower;
use crate::{
    ClothFault, ClothInertia, ClothTeleports,
    placement::{Bone, Placement, Transforms, pose_bones, to_world},
};

/// The seconds in which a wearer's top speed is forgotten. One that is moved in fixed steps is seen
/// to start and stop all the time.
const SPEED_MEMORY: f32 = 0.2;

pub(crate) struct Wearer {
    /// The simulation's rest coordinates, on the cloth's own entity or main joint.
    own: Bone,
    /// The same on another entity, if all pins are to that one.
    mount: Option<Bone>,
    /// From the rest coordinates to the world, in this frame, and its rigid part.
    pub affine: Affine3A,
    pose: Option<Pose>,
    /// Its top speed of late, in m/s.
    speed: f32,
    /// Whether it must be looked at in the next frame too, to see it stop.
    pub is_moving: bool,
    /// The simulated vertices as animated, from [`origin`](Self::origin).
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

impl Wearer {
    pub fn new(joint: Bone, unstretch: Affine3A) -> Self {
        Self {
            own: Bone {
                offset: joint.offset * unstretch,
                ..joint
            },
            mount: None,
            affine: Affine3A::IDENTITY,
            pose: None,
            speed: 0.0,
            is_moving: false,
            positions: Vec::new(),
            normals: Vec::new(),
        }
    }

    pub fn bone(&self) -> Bone {
        self.mount.unwrap_or(self.own)
    }

    pub fn origin(&self) -> DVec3 {
        self.affine.translation.as_dvec3()
    }

    /// Has the frame move with `anchor` from now on, or with the cloth's own entity.
    pub fn mount(&mut self, anchor: Option<Entity>, transforms: &Transforms) {
        if anchor != self.mount.map(|bone| bone.entity) {
            let mount = |entity| {
                Some(Bone {
                    entity,
                    offset: transforms.get(entity).ok()?.affine().inverse() * self.affine,
                })
            };
            self.mount = anchor
                .and_then(mount)
                .filter(|bone| bone.offset.is_finite());
            self.affine = self.bone().affine(transforms).unwrap_or(self.affine);
            self.pose = None;
        }
    }
}

/// The vertex, of the first `count`, that cuts have made this one from.
pub(crate) fn uncut(mesh: &ClothMesh, vertex: u32, count: usize) -> usize {
    let mut vertex = vertex as usize;
    while let Some(copy) = vertex.checked_sub(count) {
        vertex = mesh.copied_vertices()[copy] as usize;
    }
    vertex
}

impl Follower<'_, '_, '_, '_, '_> {
    /// Returns how the wearer turned, if it has teleported.
    pub(super) fn follow_wearer(
        &mut self,
        duration: f32,
        inertia: ClothInertia,
        teleports: ClothTeleports,
        is_frozen: bool,
    ) -> Result<Option<Quat>, ClothFault> {
        let wearer = &mut self.live.wearer;
        if wearer
            .mount
            .is_some_and(|mount| !self.transforms.contains(mount.entity))
        {
            wearer.mount(None, self.transforms);
        }
        let affine = wearer.bone().affine(self.transforms)?;
        let pose = Placement::of(affine)?.pose;
        wearer.affine = affine;
        let last = wearer.pose.replace(pose).unwrap_or(pose);

        self.cloth.set_pose(pose);

        // The cloth's middle tells how far it has gone: a joint's own origin may be far from it.
        let middle = self.live.rest.simulated.center();
        let [from, to] = [last, pose].map(|pose| Pose {
            translation: pose.transform(middle),
            ..pose
        });
        let shift = to.translation - from.translation;
        let distance = shift.length() as f32;
        let is_far = std::mem::take(&mut self.live.has_teleported) || teleports.covers(from, to);
        let has_teleported = is_far || teleports.is_sudden(distance, wearer.speed, duration);
        if duration > 0.0 && !is_far {
            wearer.speed =
                (wearer.speed * (-duration / SPEED_MEMORY).exp()).max(distance / duration);
        }
        wearer.is_moving = last != pose || wearer.speed > 1.0;
        if has_teleported {
            self.jumped.shifts.push(shift);
        }
        let turn = pose.rotation * last.rotation.inverse();
        if is_far && teleports.reset {
            self.live.wants_reset = true;
        } else if has_teleported || is_frozen {
            if last != pose {
                self.cloth.teleport(last, pose);
            }
        } else if duration > 0.0 {
            let turn = if turn.w < 0.0 { -turn } else { turn };
            self.cloth.set_spared_motion(RigidVelocity {
                center: from.translation.midpoint(to.translation),
                linear: shift.as_vec3() / duration * (1.0 - inertia.linear).clamp(0.0, 1.0),
                angular: turn.to_scaled_axis() / duration * (1.0 - inertia.angular).clamp(0.0, 1.0),
            });
        }
        Ok(has_teleported.then_some(turn))
    }

    pub(super) fn animate(&mut self) -> Result<(), ClothFault> {
        let (wearer, rest) = (&mut self.live.wearer, &self.live.rest);
        let from_origin = Affine3A::from_translation((-wearer.affine.translation).into());
        if self.live.recipe.joint_count > 0 {
            pose_bones(
                &self.live.bones,
                from_origin,
                self.transforms,
                self.matrices,
            )?;
        } else {
            self.matrices.clear();
            self.matrices
                .push(from_origin * wearer.affine * Affine3A::from_mat3(rest.stretch));
        }
        for buffer in [&mut wearer.positions, &mut wearer.normals] {
            buffer.resize(rest.simulated.vertex_count(), Vec3::ZERO);
        }
        rest.skin
            .apply(self.matrices, &mut wearer.positions, &mut wearer.normals);
        if !rest.morphs.is_empty() {
            let weights = self.transforms.morph_weights(self.entity);
            (rest.morphs).apply(weights, &rest.skin, self.matrices, &mut wearer.positions);
        }
        self.live.needs_drawing |= self.live.blend < 1.0;
        Ok(())
    }

    pub(super) fn take_animated_shape(&mut self) {
        for &vertex in self.live.rest.simulated.vertices() {
            self.cloth
                .set_position(vertex, self.animated(vertex))
                .expect("the vertex has a particle");
        }
    }

    /// After a teleport the limbs may be posed differently too. Cloth goes with them, or it would be
    /// left inside the body. `before` is the animated shape, turned as the cloth was.
    pub(super) fn follow_limbs(&mut self, before: &[Vec3]) {
        let mesh = self.cloth.mesh().clone();
        for &vertex in mesh.vertices() {
            let animated = uncut(&mesh, vertex, before.len());
            let shift = self.live.wearer.positions[animated] - before[animated];
            if let Ok(position) = self.cloth.position(vertex)
                && shift.is_finite()
            {
                self.cloth
                    .set_position(vertex, position + shift.as_dvec3())
                    .ok();
            }
        }
    }

    /// Where a simulated vertex would be if it were not cloth.
    pub(super) fn animated(&self, vertex: u32) -> DVec3 {
        let (wearer, mesh) = (&self.live.wearer, &self.live.rest.simulated);
        if self.live.is_animated() {
            wearer.origin() + wearer.positions[vertex as usize].as_dvec3()
        } else {
            to_world(
                &wearer.affine,
                mesh.particle(vertex).map_or(Vec3::ZERO, |particle| {
                    mesh.rest_positions()[particle as usize]
                }),
            )
        }
    }
}
