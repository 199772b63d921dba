//! Tethers (Kim et al. 2012): no particle gets further from its nearest pins than the cloth reaches.

use rustc_hash::FxHashMap;

use super::geodesic::{NEAREST, Route, nearest_pins};
use crate::{ClothMesh, batch::Batch, simd::*};

const UNTETHERED: f32 = 1e15;

#[derive(Clone, Debug)]
enum Anchors {
    /// The usual case away from the pins, which needs no gather.
    Shared(u32),
    PerLane(Batch<1>),
}

/// How far beyond its length a tether reaches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slack {
    scale: f32,
    extra: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tethers {
    /// For each block of particles.
    blocks: Vec<[(Anchors, Lanes); NEAREST]>,
    /// Pins that share particles, and the length of cloth between them.
    spans: Vec<([u32; 2], f32)>,
    longest: f32,
}

impl Tethers {
    /// `lengths` has a rest length for each edge, and `pins` is sorted.
    pub fn new(mesh: &ClothMesh, lengths: &[f32], pins: &[u32]) -> Self {
        let Some(&any_pin) = pins.first() else {
            return Self::default();
        };
        let mut routes = nearest_pins(mesh, lengths, pins.iter().copied());
        let mut spans = FxHashMap::default();
        let mut longest = 0f32;
        for (particle, routes) in routes.iter_mut().enumerate() {
            for route in routes.iter_mut().filter(|route| route.distance.is_finite()) {
                // Whatever the search's error on a curved surface, the rest shape is within reach.
                route.distance = route
                    .distance
                    .max(mesh.rest[particle].distance(mesh.rest[route.pin as usize]));
                longest = longest.max(route.distance);
            }
            routes.sort_unstable_by_key(|route| route.pin);
            let span = spans
                .entry([routes[0].pin, routes[1].pin])
                .or_insert(f32::INFINITY);
            *span = span.min(routes[0].distance + routes[1].distance);
        }
        for &pin in pins {
            routes[pin as usize]
                .iter_mut()
                .for_each(|route| route.distance = f32::INFINITY);
        }
        Self {
            blocks: routes
                .chunks(LANES)
                .map(|block| std::array::from_fn(|slot| pack(block, slot, any_pin)))
                .collect(),
            spans: spans
                .into_iter()
                .filter(|(_, span)| span.is_finite())
                .collect(),
            longest,
        }
    }

    /// Lets the fabric stretch by `strain_per_metre` of hanging cloth. Where pins are further apart
    /// than the cloth is long, tethers give way as much: they would otherwise crush it into a line.
    pub fn slack(&self, strain_per_metre: f32, pin_distance: impl Fn([u32; 2]) -> f32) -> Slack {
        Slack {
            scale: 1.0 + strain_per_metre * self.longest,
            extra: self.spans.iter().fold(0.0, |most, &(pins, span)| {
                most.max(pin_distance(pins) - span)
            }),
        }
    }

    pub fn solve(&self, slack: Slack, positions: &mut [Block]) {
        kernel!(simd => for (index, tethers) in self.blocks.iter().enumerate() {
            let mut points = positions[index].load(simd);
            for (anchors, lengths) in tethers {
                let anchor = match anchors {
                    Anchors::Shared(pin) => Vectors::splat(simd, each(positions)[*pin as usize].truncate()),
                    Anchors::PerLane(batch) => batch.gather(simd, each(positions), 0).xyz,
                };
                let delta = points.xyz - anchor;
                let (distance, reach) = (delta.length(), lengths.load(simd).mul_add(slack.scale, slack.extra));
                points.xyz = points.xyz.add_scaled(delta, (reach - distance).min(0.0) / distance);
            }
            positions[index].store(points);
        });
    }
}

fn pack(block: &[[Route; NEAREST]], slot: usize, any_pin: u32) -> (Anchors, Lanes) {
    let routes: [_; LANES] = std::array::from_fn(|lane| {
        block
            .get(lane)
            .map(|routes| routes[slot])
            .filter(|route| route.distance.is_finite())
    });
    let first = routes
        .iter()
        .flatten()
        .next()
        .map_or(any_pin, |route| route.pin);
    let pins = routes.map(|route| [route.map_or(first, |route| route.pin)]);
    let anchors = if pins == [[first]; LANES] {
        Anchors::Shared(first)
    } else {
        Anchors::PerLane(Batch::new(pins))
    };
    (
        anchors,
        Lanes(routes.map(|route| route.map_or(UNTETHERED, |route| route.distance))),
    )
}
