//! Finds the cloth that is far away or unseen, which can then cost less.

use bevy::{
    camera::primitives::{Frustum, Sphere},
    prelude::*,
};

use crate::{Cloth, Cloths};

/// Cloth gets its detail back this much nearer than it lost it, so that it does not flicker.
const HYSTERESIS: f32 = 0.9;

/// Bevy finds what is visible only after meshes have been sent off, too late to draw cloth that comes
/// into view. So its last answer, which also covers shadows, is joined by this frame's frusta.
pub(crate) fn choose_detail(
    cameras: Query<(&Camera, &GlobalTransform, &Frustum)>,
    components: Query<(Entity, &Cloth, Option<&ViewVisibility>)>,
    mut cloths: ResMut<Cloths>,
) {
    let cameras = || cameras.iter().filter(|(camera, ..)| camera.is_active);
    let is_watched = cameras().next().is_some();
    let Cloths { solver, live, .. } = &mut *cloths;
    for (entity, cloth, visibility) in &components {
        let Some(live) = live.get_mut(&entity) else {
            continue;
        };
        let (Some(range), Some(id), true) = (cloth.detail_range, live.slot.id(), is_watched) else {
            (live.is_seen, live.is_near) = (true, true);
            continue;
        };
        let bounds = solver[id].bounds();
        let center = solver[id].origin().as_vec3() + bounds.center();
        let size = bounds.size().length().max(solver[id].mesh().area().sqrt());
        let sphere = Sphere {
            center: center.into(),
            radius: size,
        };
        let limit = range * size * if live.is_near { 1.0 } else { HYSTERESIS };
        live.is_near =
            cameras().any(|(_, transform, _)| transform.translation().distance(center) < limit);
        // A jump may carry it into view, wherever it is now.
        let may_jump = live.wants_reset || live.has_teleported;
        live.is_seen = may_jump
            || visibility.is_some_and(|visibility| visibility.get())
            || cameras().any(|(.., frustum)| frustum.intersects_sphere(&sphere, false));
    }
}
