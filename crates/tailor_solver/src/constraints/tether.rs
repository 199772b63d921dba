//! Tethers (Kim et al. 2012): no particle gets further from its nearest pins than the cloth reaches.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{
    geodesic::{NEAREST, Route, Routes},
    link::along_grain,
};
use crate::{
    ClothMesh, Fabric,
    batch::{Batch, read_ahead},
    simd::*,
};

const UNTETHERED: f32 = 1e15;

/// Indices among the pins.
#[derive(Clone, Debug)]
enum Anchors {
    /// The usual case away from the pins, which needs no gather.
    Shared(u32),
    PerLane(Batch<1>),
}

/// One tether for each particle of a block.
#[derive(Clone, Debug)]
struct Lines {
    anchors: Anchors,
    lengths: Lanes,
    /// The squared cosine of the angle to the warp.
    warp_shares: Lanes,
}

/// How far beyond its length a tether reaches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slack {
    /// The strain allowed along the warp, along the weft, and by shear.
    strains: [f32; 3],
    extra: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tethers {
    /// For each block of particles.
    blocks: Vec<[Lines; NEAREST]>,
    /// Pins that share particles, and the length of cloth between them.
    spans: Vec<([u32; 2], f32)>,
    longest: f32,
    /// The pins, and where they were last seen. A part cannot look into another.
    pins: Vec<u32>,
    places: Vec<Vec4>,
}

impl Tethers {
    /// `lengths` has a rest length for each edge, and `pins` is sorted.
    pub fn new(mesh: &ClothMesh, lengths: &[f32], pins: &[u32], known: &mut Routes) -> Self {
        if pins.is_empty() {
            return Self::default();
        }
        let mut routes = known.nearest_pins(mesh, lengths, pins);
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
        let grains = grains(mesh);
        let lines = |block: usize| {
            std::array::from_fn(|slot| pack(mesh, &routes, &grains, block, slot, pins))
        };
        Self {
            blocks: (0..routes.len().div_ceil(LANES)).map(lines).collect(),
            spans: spans
                .into_iter()
                .filter(|(_, span)| span.is_finite())
                .collect(),
            longest,
            pins: pins.to_vec(),
            places: vec![Vec4::ZERO; pins.len()],
        }
    }

    /// Lets the fabric stretch under twice its own weight. Where pins are further apart than the
    /// cloth is long, tethers give way as much: they would otherwise crush it into a line.
    pub fn slack(
        &self,
        mesh: &ClothMesh,
        fabric: &Fabric,
        gravity: f32,
        pin_distance: impl Fn([u32; 2]) -> f32,
    ) -> Slack {
        let tension =
            2.0 * gravity * self.longest * fabric.density * mesh.weighted_area / mesh.area;
        let fabric = if mesh.weave.is_some() {
            *fabric
        } else {
            fabric.with_stretch(fabric.mean_stretch())
        };
        Slack {
            strains: [fabric.warp_stretch, fabric.weft_stretch, fabric.shear]
                .map(|stiffness| tension / stiffness),
            extra: self.spans.iter().fold(0.0, |most, &(pins, span)| {
                most.max(pin_distance(pins) - span)
            }),
        }
    }

    pub fn follow_pins(&mut self, positions: &[Vec4]) {
        for (place, &pin) in self.places.iter_mut().zip(&self.pins) {
            *place = positions[pin as usize];
        }
    }

    /// `positions` are the cloth's from block `first` on.
    pub fn solve(&self, slack: Slack, first: usize, positions: &mut [Block]) {
        kernel!(simd => for (position, tethers) in positions.iter_mut().zip(self.blocks.iter().skip(first)) {
            read_ahead(tethers);
            let mut points = position.load(simd);
            for Lines { anchors, lengths, warp_shares } in tethers {
                let anchor = match anchors {
                    Anchors::Shared(pin) => Vectors::splat(simd, self.places[*pin as usize].truncate()),
                    Anchors::PerLane(batch) => batch.gather(simd, &self.places, 0).xyz,
                };
                let delta = points.xyz - anchor;
                let scale = along_grain(warp_shares.load(simd), slack.strains) + 1.0;
                let (distance, reach) = (delta.length(), lengths.load(simd).mul_add(scale, slack.extra));
                points.xyz = points.xyz.add_scaled(delta, (reach - distance).min(0.0) / distance);
            }
            position.store(points);
        });
    }
}

/// The directions of warp and weft at each particle, at rest.
fn grains(mesh: &ClothMesh) -> Vec<[Vec3; 2]> {
    let mut grains = vec![[Vec3::ZERO; 2]; mesh.rest.len()];
    for (corners, face) in mesh.triangles.iter().zip(mesh.shapes.iter()) {
        let [a, b, c] = corners.map(|corner| mesh.rest[corner as usize]);
        let grain = face
            .threads()
            .map(|[first, second]| (b - a) * first + (c - a) * second);
        corners
            .iter()
            .for_each(|&corner| grains[corner as usize] = grain);
    }
    grains
}

fn pack(
    mesh: &ClothMesh,
    routes: &[[Route; NEAREST]],
    grains: &[[Vec3; 2]],
    block: usize,
    slot: usize,
    pins: &[u32],
) -> Lines {
    let route = |lane: usize| {
        routes
            .get(block * LANES + lane)
            .map(|routes| routes[slot])
            .filter(|route| route.distance.is_finite())
    };
    let warp_share = |lane: usize, route: Route| {
        let line = mesh.rest[block * LANES + lane] - mesh.rest[route.pin as usize];
        let [warp, weft] = grains[block * LANES + lane].map(|thread| thread.dot(line).powi(2));
        warp / (warp + weft + TINY)
    };
    let index = |route: Route| pins.partition_point(|&pin| pin < route.pin) as u32;
    let first = (0..LANES).find_map(route).map_or(0, index);
    let pins = std::array::from_fn(|lane| [route(lane).map_or(first, index)]);
    Lines {
        anchors: if pins == [[first]; LANES] {
            Anchors::Shared(first)
        } else {
            Anchors::PerLane(Batch::new(pins))
        },
        lengths: Lanes(std::array::from_fn(|lane| {
            route(lane).map_or(UNTETHERED, |route| route.distance)
        })),
        warp_shares: Lanes(std::array::from_fn(|lane| {
            route(lane).map_or(0.0, |route| warp_share(lane, route))
        })),
    }
}
