//! Passes each cloth's fabric, options and rest lengths to the solver when they change.

use bevy::{ecs::query::QueryData, prelude::*};
use tailor_solver::{ClothOptions, Quality, RestLengthRule};

use crate::{
    Aerodynamics, Cloth, ClothBlend, ClothFault, ClothGroups, ClothPressure, ClothTearing,
    ClothTimeScale, Cloths, Fabric, RestLength, VertexSelection, build::rest::RestData,
    cloths::Live, collider::Groups, error::Faults,
};

/// Below this time scale, cloth is paused.
const SLOWEST: f32 = 0.01;

#[derive(QueryData)]
pub(crate) struct Settings {
    entity: Entity,
    cloth: &'static Cloth,
    fabric: Ref<'static, Fabric>,
    rest_length: Option<Ref<'static, RestLength>>,
    groups: Groups,
    aerodynamics: Option<&'static Aerodynamics>,
    pressure: Option<&'static ClothPressure>,
    tearing: Option<&'static ClothTearing>,
    time_scale: Option<&'static ClothTimeScale>,
    blend: Option<&'static ClothBlend>,
}

pub(crate) fn gather_settings(
    settings: Query<Settings>,
    mut cloths: ResMut<Cloths>,
    mut faults: Faults,
) {
    let Cloths { solver, live, .. } = &mut *cloths;
    for settings in &settings {
        let entity = settings.entity;
        let Some(live) = live.get_mut(&entity) else {
            continue;
        };
        let time_scale = settings.time_scale.copied().unwrap_or_default().0;
        live.is_paused = (0.0..SLOWEST).contains(&time_scale);
        let blend = settings.blend.map_or(
            1.0,
            |blend| if blend.0 < 1.0 { blend.0.max(0.0) } else { 1.0 },
        );
        if std::mem::replace(&mut live.blend, blend) != blend {
            (live.needs_drawing, live.wearer.is_moving) = (true, true);
        }
        let options = options(&settings, live);
        let Some(cloth) = live.slot.cloth(solver) else {
            continue;
        };

        let time_scale = if live.is_paused { 0.0 } else { time_scale };
        if cloth.time_scale() != time_scale {
            faults.check(entity, cloth.set_time_scale(time_scale));
        }
        if live.options.replace(options) != Some(options) {
            faults.check(entity, cloth.set_options(options));
        }
        if settings.tearing.is_some() && live.rest.has_proxy() {
            faults.report(entity, ClothFault::CutProxy);
        }
        if live.is_fresh || settings.fabric.is_changed() {
            faults.check(entity, cloth.set_fabric((*settings.fabric).into()));
        }
        let had_rest_lengths =
            std::mem::replace(&mut live.has_rest_lengths, settings.rest_length.is_some());
        if settings
            .rest_length
            .as_ref()
            .map_or(had_rest_lengths, |lengths| {
                live.is_fresh || lengths.is_changed()
            })
        {
            let changes = settings
                .rest_length
                .iter()
                .flat_map(|lengths| &lengths.changes);
            let rules = changes.filter_map(|(change, region)| {
                faults.check(entity, rule(*change, region, &live.rest, cloth))
            });
            cloth.set_rest_lengths(rules.collect());
        }
    }
}

fn options(settings: &SettingsItem, live: &Live) -> ClothOptions {
    let Aerodynamics { drag, lift } = settings.aerodynamics.copied().unwrap_or_default();
    let (cloth, is_detailed) = (settings.cloth, live.is_seen && live.is_near);
    ClothOptions {
        quality: match cloth.quality.into() {
            Quality::Medium | Quality::High if !is_detailed => Quality::Low,
            chosen => chosen,
        },
        bending: cloth.bending.into(),
        margin: cloth.margin,
        self_collision: cloth.self_collision && live.is_near,
        layer: cloth.layer,
        // Cloth that touched a paused one would set it going.
        groups: if live.is_paused {
            ClothGroups::NONE
        } else {
            settings.groups.get()
        }
        .into(),
        drag,
        lift,
        pressure: settings.pressure.map_or(0.0, |pressure| pressure.0),
        tear_strain: settings
            .tearing
            .filter(|_| !live.rest.has_proxy())
            .map(|tearing| tearing.strain),
        sleep: cloth.sleep,
    }
}

fn rule(
    change: crate::LengthChange,
    region: &VertexSelection,
    rest: &RestData,
    cloth: &tailor_solver::Cloth,
) -> Result<RestLengthRule, ClothFault> {
    let rule = RestLengthRule::new(change.into())?;
    if *region == VertexSelection::All {
        return Ok(rule);
    }
    match rest.select(region) {
        (_, Some(fault)) => Err(fault),
        (vertices, None) => Ok(rule.within(cloth.mesh(), &vertices)?),
    }
}
