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
/// Two pins hold a particle as one does, if they are within this share of its distance of each other.
const AS_ONE: f32 = 0.3;

/// Where the tethers of a block lead.
#[derive(Clone, Copy, Debug)]
enum Anchors {
    /// All to the pin with this index. That is usual away from the pins, and needs no gather.
    Shared(u32),
    /// To those in the batch with this index.
    PerLane(u32),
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
    /// Each is a block and one tether for each of its particles, in the order of the blocks.
    lines: Vec<(u32, Anchors)>,
    lengths: Vec<Lanes>,
    /// The squared cosine of the angle to the warp, if the mesh has a grain.
    warp_shares: Vec<Lanes>,
    /// Indices among the pins.
    batches: Vec<Batch<1>>,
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
            let span = spans.entry(ends(routes)).or_insert(f32::INFINITY);
            *span = span.min(routes[0].distance + routes[1].distance);
        }
        for &pin in pins {
            routes[pin as usize]
                .iter_mut()
                .for_each(|route| route.distance = f32::INFINITY);
        }
        let mut tethers = Self {
            longest,
            pins: pins.to_vec(),
            places: vec![Vec4::ZERO; pins.len()],
            ..Self::default()
        };
        let grains = grains(mesh);
        for (routes, block) in routes.chunks_mut(LANES).zip(0..) {
            let needs_both = routes.iter().any(|routes @ [_, second]| {
                second.distance.is_finite() && spans[&ends(routes)] > AS_ONE * second.distance
            });
            if needs_both {
                for routes in &mut *routes {
                    routes.sort_unstable_by_key(|route| route.pin);
                }
            }
            for slot in 0..if needs_both { NEAREST } else { 1 } {
                let route = |lane: usize| {
                    Some(routes.get(lane)?[slot]).filter(|route| route.distance.is_finite())
                };
                tethers.add(mesh, &grains, block, std::array::from_fn(route));
            }
        }
        tethers.lengths.shrink_to_fit();
        tethers.warp_shares.shrink_to_fit();
        tethers
            .spans
            .extend(spans.into_iter().filter(|(_, span)| span.is_finite()));
        tethers
    }

    /// Adds a line of tethers, unless it has none.
    fn add(
        &mut self,
        mesh: &ClothMesh,
        grains: &[[Vec3; 2]],
        block: u32,
        routes: [Option<Route>; LANES],
    ) {
        let index = |route: Route| self.pins.partition_point(|&pin| pin < route.pin) as u32;
        let Some(first) = routes.into_iter().flatten().next().map(index) else {
            return;
        };
        let pins = routes.map(|route| [route.map_or(first, index)]);
        let anchors = if pins == [[first]; LANES] {
            Anchors::Shared(first)
        } else {
            self.batches.push(Batch::new(pins));
            Anchors::PerLane(self.batches.len() as u32 - 1)
        };
        self.lines.push((block, anchors));
        let lengths = routes.map(|route| route.map_or(UNTETHERED, |route| route.distance));
        self.lengths.push(Lanes(lengths));
        if !grains.is_empty() {
            let warp_share = |particle: usize, route: Route| {
                let line = mesh.rest[particle] - mesh.rest[route.pin as usize];
                let [warp, weft] = grains[particle].map(|thread| thread.dot(line).powi(2));
                warp / (warp + weft + TINY)
            };
            self.warp_shares.push(Lanes(std::array::from_fn(|lane| {
                let particle = block as usize * LANES + lane;
                routes[lane].map_or(0.0, |route| warp_share(particle, route))
            })));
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
        let mut index = self.lines.partition_point(|line| (line.0 as usize) < first);
        kernel!(simd => while let Some(&(block, _)) = self.lines.get(index)
            && let Some(position) = positions.get_mut(block as usize - first)
        {
            let mut points = position.load(simd);
            while let Some(&(_, anchors)) = self.lines.get(index).filter(|line| line.0 == block) {
                let anchor = match anchors {
                    Anchors::Shared(pin) => Vectors::splat(simd, self.places[pin as usize].truncate()),
                    Anchors::PerLane(batch) => self.batches[batch as usize].gather(simd, &self.places, 0).xyz,
                };
                let strain = match self.warp_shares.get(index) {
                    Some(shares) => along_grain(shares.load(simd), slack.strains),
                    None => Floats::splat(simd, slack.strains[0]),
                };
                let (delta, lengths) = (points.xyz - anchor, &self.lengths[index]);
                read_ahead(lengths);
                let reach = lengths.load(simd).mul_add(strain + 1.0, slack.extra);
                let (squared, limit) = (delta.length_squared(), reach * reach);
                // Nearly reach / distance − 1 and never past it, with no square root to wait for.
                let pull = (limit - squared).min(0.0) / squared.mul_add(1.5, limit.mul_add(0.5, TINY));
                points.xyz = points.xyz.add_scaled(delta, pull);
                index += 1;
            }
            position.store(points);
        });
    }
}

/// The pins of a particle's routes, the lower first.
fn ends([a, b]: &[Route; NEAREST]) -> [u32; 2] {
    [a.pin.min(b.pin), a.pin.max(b.pin)]
}

/// The directions of warp and weft at each particle, at rest. Empty if the mesh has no grain.
fn grains(mesh: &ClothMesh) -> Vec<[Vec3; 2]> {
    if mesh.weave.is_none() {
        return Vec::new();
    }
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
