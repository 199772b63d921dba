//! Reads components, pins, joints and wind into the solver.

mod air;
mod detail;
mod holds;
mod settings;
mod wearer;
mod weights;

pub(crate) use air::gather_air;
use bevy::{
    ecs::entity::EntityHashSet,
    math::{Affine3A, DVec3},
    prelude::*,
};
pub(crate) use detail::choose_detail;
pub(crate) use holds::{Holds, gather_grabs};
pub(crate) use settings::gather_settings;
use tailor_solver::Cloth;
pub(crate) use wearer::{Wearer, uncut};

use crate::{
    ClothFault, ClothInertia, ClothTeleports, ClothWeights, Cloths, Pins, Teleported,
    cloths::{Live, Slot},
    error::Faults,
    placement::Transforms,
    simulation::Frame,
};

/// What has teleported in this frame.
#[derive(Resource, Default)]
pub(crate) struct Jumped {
    /// Those that were declared to, with their descendants.
    pub entities: EntityHashSet,
    /// How far each cloth went.
    shifts: Vec<DVec3>,
}

impl Jumped {
    pub fn clear(&mut self) {
        self.entities.clear();
        self.shifts.clear();
    }

    /// Whether a collider that went this far did so with a cloth, and so must not sweep through it.
    pub fn explains(&self, moved: DVec3) -> bool {
        (self.shifts.iter()).any(|shift| shift.distance(moved) < 0.5 * shift.length())
    }
}

pub(crate) fn note_teleport(
    teleported: On<Teleported>,
    children: Query<&Children>,
    mut jumped: ResMut<Jumped>,
) {
    jumped.entities.insert(teleported.entity);
    jumped
        .entities
        .extend(children.iter_descendants(teleported.entity));
}

type Attachments<'a> = (Option<Ref<'a, Pins>>, Option<Ref<'a, ClothWeights>>);
type Motion<'a> = (Option<&'a ClothInertia>, Option<&'a ClothTeleports>);

/// Moves each cloth's pins and leashes with its wearer.
pub(crate) fn gather_motion(
    components: Query<(Entity, Attachments, Motion), With<crate::Cloth>>,
    transforms: Transforms,
    frame: Res<Frame>,
    mut jumped: ResMut<Jumped>,
    mut cloths: ResMut<Cloths>,
    mut matrices: Local<Vec<Affine3A>>,
    mut faults: Faults,
) {
    let Cloths { solver, live, .. } = &mut *cloths;
    for (entity, (pins, weights), (inertia, teleports)) in &components {
        let Some(live) = live.get_mut(&entity) else {
            continue;
        };
        live.wants_reset |= frame.resets;
        live.has_teleported |= [entity, live.wearer.bone().entity]
            .iter()
            .any(|entity| jumped.entities.contains(entity));
        let rebinds = live.is_fresh || live.holds.differ_from(pins.as_ref(), weights.as_ref());
        let has_moved = live.bones.iter().any(|bone| bone.has_moved(&transforms))
            || live.holds.have_moved(&transforms)
            || (!live.rest.morphs.is_empty() && transforms.has_morphed(entity));
        if !(rebinds
            || has_moved
            || live.wants_reset
            || live.has_teleported
            || live.wearer.is_moving)
        {
            continue;
        }
        // The slot is set aside so that the cloth and the rest of `live` can be borrowed together.
        let mut slot = std::mem::replace(&mut live.slot, Slot::Running(default()));
        if let Some(cloth) = slot.cloth(solver) {
            let mut follower = Follower {
                entity,
                live,
                cloth,
                transforms: &transforms,
                matrices: &mut matrices,
                faults: &mut faults,
                jumped: &mut jumped,
            };
            let duration = if follower.live.is_paused {
                0.0
            } else {
                frame.duration
            };
            let attachments = rebinds.then_some((pins.as_deref(), weights.as_deref()));
            let followed = follower.follow(
                duration,
                attachments,
                inertia.copied().unwrap_or_default(),
                teleports.copied().unwrap_or_default(),
                frame.is_running,
            );
            faults.check(entity, followed);
        }
        live.slot = slot;
    }
}

/// One cloth on its way through [`gather_motion`].
struct Follower<'a, 'w, 's, 'fw, 'fs> {
    entity: Entity,
    live: &'a mut Live,
    cloth: &'a mut Cloth,
    transforms: &'a Transforms<'w, 's>,
    matrices: &'a mut Vec<Affine3A>,
    faults: &'a mut Faults<'fw, 'fs>,
    jumped: &'a mut Jumped,
}

impl Follower<'_, '_, '_, '_, '_> {
    fn follow(
        &mut self,
        duration: f32,
        attachments: Option<(Option<&Pins>, Option<&ClothWeights>)>,
        inertia: ClothInertia,
        teleports: ClothTeleports,
        is_running: bool,
    ) -> Result<(), ClothFault> {
        // Cloth that is paused moves as one with its wearer.
        let is_frozen = self.live.is_paused || !is_running;
        let jump = self.follow_wearer(duration, inertia, teleports, is_frozen)?;
        let animated = &self.live.wearer.positions;
        let before = (jump.filter(|_| self.live.is_animated() && !animated.is_empty()))
            .map(|turn| Vec::from_iter(animated.iter().map(|&at| turn * at)));
        let resets = std::mem::take(&mut self.live.wants_reset);
        if resets {
            self.cloth.reset();
            // It is drawn in its start shape first. The next frame's settings set it going again.
            self.cloth.set_time_scale(0.0)?;
        }
        let animates =
            self.live.is_animated() || self.live.holds.has_leashes || self.live.blend < 1.0;
        if animates || attachments.is_some_and(|(_, weights)| weights.is_some()) {
            self.animate()?;
        }
        if resets && self.live.is_animated() {
            self.take_animated_shape();
        } else if let Some(before) = before {
            self.follow_limbs(&before);
        }
        if let Some((pins, weights)) = attachments {
            self.bind(pins, weights);
        }
        self.move_holds(duration, resets, is_frozen);
        self.live.is_fresh = false;
        Ok(())
    }
}
