//! Pins, grabs and leashes: what holds each vertex, and where.

use bevy::{
    math::{Affine3A, DVec3},
    platform::collections::HashMap,
    prelude::*,
};

use super::{Follower, weights};
use crate::{
    ClothFault, ClothGrab, ClothWeights, Cloths, Pins, WeightSource,
    placement::{IsInPlace, Transforms, has_moved, to_local, to_world},
};

/// How fast a pin draws its vertex to a place that it is not at, in m/s.
const REEL_SPEED: f32 = 2.0;

/// How a vertex was asked to be held.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Grip {
    anchor: Option<Entity>,
    offset: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
struct Pin {
    /// A simulated vertex.
    vertex: u32,
    grip: Grip,
    /// Its place in the anchor's coordinates, or else the wearer's. `None` is its animated place.
    local: Option<Vec3>,
    /// What is left of the way from that place to where the vertex was.
    lag: Vec3,
}

#[derive(Default)]
pub(crate) struct Holds {
    /// Sorted by anchor.
    pins: Vec<Pin>,
    anchors: Vec<Entity>,
    /// Grabbing entities, and the drawn vertices that they hold.
    grabs: Vec<(Entity, u32)>,
    is_stale: bool,
    is_reeling: bool,
    has_pins: bool,
    has_weights: bool,
    pub has_leashes: bool,
    pub uses_colors: bool,
}

impl Holds {
    /// Simulated vertices.
    pub fn pinned(&self) -> impl Iterator<Item = u32> {
        self.pins.iter().map(|pin| pin.vertex)
    }

    pub fn differ_from(
        &self,
        pins: Option<&Ref<Pins>>,
        weights: Option<&Ref<ClothWeights>>,
    ) -> bool {
        self.is_stale
            || pins.map_or(self.has_pins, |pins| pins.is_changed())
            || weights.map_or(self.has_weights, |weights| weights.is_changed())
    }

    pub fn have_moved(&self, transforms: &Transforms) -> bool {
        self.is_reeling
            || self
                .anchors
                .iter()
                .any(|&anchor| has_moved(anchor, transforms))
    }
}

pub(crate) fn gather_grabs(
    grabs: Query<(Entity, &ClothGrab), IsInPlace>,
    mut cloths: ResMut<Cloths>,
    mut grabbed: Local<Vec<Entity>>,
) {
    for entity in grabbed.drain(..) {
        let Some(live) = cloths.live.get_mut(&entity) else {
            continue;
        };
        let count = live.holds.grabs.len();
        live.holds.grabs.retain(|&(hand, vertex)| {
            grabs
                .get(hand)
                .is_ok_and(|(_, grab)| grab.0.entity == entity && grab.0.index == vertex)
        });
        live.holds.is_stale |= live.holds.grabs.len() != count;
    }
    for (hand, &ClothGrab(vertex)) in &grabs {
        let Some(live) = cloths.live.get_mut(&vertex.entity) else {
            continue;
        };
        grabbed.push(vertex.entity);
        if !live.holds.grabs.contains(&(hand, vertex.index)) {
            live.holds.grabs.push((hand, vertex.index));
            live.holds.is_stale = true;
        }
    }
}

impl Follower<'_, '_, '_, '_, '_> {
    /// Works out what holds each vertex. Those that are held as before keep their place.
    pub(super) fn bind(&mut self, pins: Option<&Pins>, weights: Option<&ClothWeights>) {
        let grips = self.grips(pins, weights);
        let mut anchors = pins
            .iter()
            .flat_map(|pins| &pins.groups)
            .map(|group| group.anchor.filter(|_| group.offset.is_none()));
        let first = anchors.next().flatten();
        self.live.wearer.mount(
            first.filter(|_| anchors.all(|anchor| anchor == first) && !self.live.is_skinned()),
            self.transforms,
        );

        let old: HashMap<u32, Pin> = self
            .live
            .holds
            .pins
            .iter()
            .map(|pin| (pin.vertex, *pin))
            .collect();
        let kept = |vertex, grip| old.get(&vertex).filter(|pin| pin.grip == grip).copied();
        let mut bound = Vec::from_iter(grips.into_iter().filter_map(|(vertex, grip)| {
            kept(vertex, grip).or_else(|| self.new_pin(vertex, grip))
        }));
        bound.sort_unstable_by_key(|pin| (pin.grip.anchor, pin.vertex));
        self.faults.check(
            self.entity,
            self.cloth
                .set_pins(&Vec::from_iter(bound.iter().map(|pin| pin.vertex))),
        );

        let holds = &mut self.live.holds;
        holds.anchors = bound.iter().filter_map(|pin| pin.grip.anchor).collect();
        holds.anchors.dedup();
        holds.pins = bound;
        (holds.is_stale, holds.has_pins, holds.has_weights) =
            (false, pins.is_some(), weights.is_some());
        holds.uses_colors =
            weights.is_some_and(|weights| matches!(weights.source, WeightSource::Color(_)));
    }

    /// One vertex of each held particle, and its grip. Also sets the leashes.
    fn grips(&mut self, pins: Option<&Pins>, weights: Option<&ClothWeights>) -> Vec<(u32, Grip)> {
        let rest = &self.live.rest;
        let painted = weights
            .and_then(|weights| self.faults.check(self.entity, weights::read(weights, rest)));
        let (painted, leashes) = painted.unwrap_or_else(|| weights::built_in(rest));
        self.live.holds.has_leashes = !leashes.is_empty();
        self.faults
            .check(self.entity, self.cloth.set_leashes(&leashes));

        let mut grips = Vec::from_iter(painted.into_iter().map(|vertex| {
            (
                vertex,
                Grip {
                    anchor: None,
                    offset: None,
                },
            )
        }));
        for group in pins.iter().flat_map(|pins| &pins.groups) {
            let (vertices, fault) = rest.select(&group.vertices);
            let lost = group
                .anchor
                .filter(|&anchor| !self.transforms.contains(anchor))
                .map(ClothFault::LostAnchor);
            fault
                .into_iter()
                .chain(lost)
                .for_each(|fault| self.faults.report(self.entity, fault));
            grips.extend(vertices.into_iter().map(|vertex| {
                (
                    vertex,
                    Grip {
                        anchor: group.anchor,
                        offset: group.offset,
                    },
                )
            }));
        }
        for &(hand, vertex) in &self.live.holds.grabs {
            let vertex = rest
                .simulated_vertex(vertex)
                .and_then(|vertex| self.cloth.mesh().particle(vertex).map(|_| vertex));
            grips.extend(self.faults.check(hand, vertex).map(|vertex| {
                (
                    vertex,
                    Grip {
                        anchor: Some(hand),
                        offset: Some(Vec3::ZERO),
                    },
                )
            }));
        }
        let by_particle = grips.into_iter().filter_map(|(vertex, grip)| {
            Some((self.cloth.mesh().particle(vertex).ok()?, (vertex, grip)))
        });
        by_particle
            .collect::<HashMap<_, _>>()
            .into_values()
            .collect()
    }

    fn frame_of(&self, anchor: Option<Entity>) -> Option<Affine3A> {
        anchor.map_or(Some(self.live.wearer.affine), |anchor| {
            Some(self.transforms.get(anchor).ok()?.affine())
        })
    }

    fn new_pin(&self, vertex: u32, grip: Grip) -> Option<Pin> {
        let (position, frame) = (
            self.cloth.position(vertex).ok()?,
            self.frame_of(grip.anchor)?,
        );
        let local = match grip {
            Grip {
                anchor: None,
                offset: Some(offset),
            } => Some(self.live.rest.stretch * offset),
            Grip {
                offset: Some(offset),
                ..
            } => Some(offset),
            Grip { anchor: None, .. } if self.live.is_animated() || self.live.is_fresh => None,
            _ => Some(to_local(&frame, position)),
        };
        let pin = Pin {
            vertex,
            grip,
            local,
            lag: Vec3::ZERO,
        };
        Some(Pin {
            lag: (position - self.place(&pin, &frame)).as_vec3(),
            ..pin
        })
    }

    fn place(&self, pin: &Pin, frame: &Affine3A) -> DVec3 {
        pin.local
            .map_or_else(|| self.animated(pin.vertex), |local| to_world(frame, local))
    }

    pub(super) fn move_holds(&mut self, duration: f32, was_reset: bool, is_frozen: bool) {
        let mut pins = std::mem::take(&mut self.live.holds.pins);
        let (count, mut is_reeling) = (pins.len(), false);
        let mut frame = (None, self.frame_of(None));
        pins.retain_mut(|pin| {
            if frame.0 != pin.grip.anchor {
                frame = (pin.grip.anchor, self.frame_of(pin.grip.anchor));
            }
            let (Some(frame), Ok(position)) = (frame.1, self.cloth.position(pin.vertex)) else {
                return false;
            };
            // An anchor that is not finite holds its pins where they are, until it is again.
            if !frame.is_finite() {
                return true;
            }
            if !pin.lag.is_finite() {
                *pin = self.new_pin(pin.vertex, pin.grip).unwrap_or(*pin);
            }
            if was_reset {
                if pin.grip
                    == (Grip {
                        anchor: None,
                        offset: None,
                    })
                {
                    pin.local = None;
                }
                pin.lag = (position - self.place(pin, &frame)).as_vec3();
            }
            if pin.lag != Vec3::ZERO {
                pin.lag = pin.lag.move_towards(Vec3::ZERO, REEL_SPEED * duration);
                is_reeling = true;
            }
            let target = self.place(pin, &frame) + pin.lag.as_dvec3();
            // The parts of a paused, skinned mesh that are not cloth go on moving.
            if is_frozen && pin.local.is_none() && self.live.is_animated() {
                self.cloth.set_position(pin.vertex, target).ok();
            }
            self.cloth.move_pin(pin.vertex, target).is_ok()
        });
        if pins.len() != count {
            // What was pinned to an entity that has gone falls.
            self.cloth
                .set_pins(&Vec::from_iter(pins.iter().map(|pin| pin.vertex)))
                .expect("the vertices were just moved");
            self.live
                .holds
                .anchors
                .retain(|&anchor| self.transforms.contains(anchor));
        }
        (self.live.holds.pins, self.live.holds.is_reeling) = (pins, is_reeling);
        if self.live.holds.has_leashes {
            let wearer = &self.live.wearer;
            self.cloth
                .move_leashes(wearer.origin(), &wearer.positions, &wearer.normals);
        }
    }
}
