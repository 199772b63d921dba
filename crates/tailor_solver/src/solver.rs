//! The world of cloths, colliders and stitches.

use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::{SlotMap, new_key_type};

use crate::{
    Cloth, ClothContact, ClothCrossing, Collider, ColliderContact, ColliderCrossing, Environment,
    IslandJob, Stitch, StitchEnd, StitchError, ValueError, WindZone,
    air::Air,
    collider::BroadPhase,
    contact::crossings,
    grouping::Islands,
    island::{Island, Member},
};

new_key_type! {
    /// A cloth in a [`Solver`].
    pub struct ClothId;
    /// A collider in a [`Solver`].
    pub struct ColliderId;
}

pub(crate) type Colliders = SlotMap<ColliderId, Collider>;

/// Steps cloths, colliders and stitches together.
///
/// Index it with an id to reach a cloth or a collider. That panics if it has been removed.
#[derive(Debug, Default)]
pub struct Solver {
    air: Air,
    /// As last set, to be sewn again when a cut renumbers particles.
    stitches: Vec<Stitch>,
    islands: Islands,
    colliders: Colliders,
    broad_phase: BroadPhase,
    /// The length of the frame that has been predicted, or zero.
    duration: f32,
}

impl Solver {
    /// The most time that one frame simulates, in seconds. Longer frames run in slow motion, so a
    /// hitch cannot cause a longer one.
    pub const LONGEST_FRAME: f32 = 0.1;
    /// Frames shorter than this, in seconds, are too short for `f32` to see any force act, and do
    /// nothing.
    pub const SHORTEST_FRAME: f32 = 1e-4;

    /// Gravity and air.
    pub fn environment(&self) -> &Environment {
        &self.air.environment
    }

    /// Changes gravity and air.
    pub fn set_environment(&mut self, environment: Environment) -> Result<(), ValueError> {
        environment.check()?;
        if std::mem::replace(&mut self.air.environment, environment) != environment {
            self.cloths_mut().for_each(|(_, cloth)| cloth.wake());
        }
        Ok(())
    }

    /// Replaces the local winds. Returns the index and the fault of each that was left out.
    pub fn set_wind_zones(
        &mut self,
        zones: impl IntoIterator<Item = WindZone>,
    ) -> Vec<(usize, ValueError)> {
        std::mem::swap(&mut self.air.zones, &mut self.air.old_zones);
        self.air.zones.clear();
        let add = |(index, zone): (usize, WindZone)| {
            zone.check()
                .map(|()| self.air.zones.push(zone))
                .err()
                .map(|error| (index, error))
        };
        let errors = zones.into_iter().enumerate().filter_map(add).collect();
        let Air {
            zones, old_zones, ..
        } = &self.air;
        if zones != old_zones {
            for Member { cloth, .. } in self.islands.members_mut() {
                if zones
                    .iter()
                    .chain(old_zones)
                    .any(|zone| zone.reaches(cloth.origin(), cloth.bounds()))
                {
                    cloth.wake();
                }
            }
        }
        errors
    }

    /// Adds a cloth.
    pub fn add_cloth(&mut self, cloth: Cloth) -> ClothId {
        self.islands.add(cloth)
    }

    /// Takes a cloth out, and its stitches with it.
    pub fn remove_cloth(&mut self, id: ClothId) -> Option<Cloth> {
        self.islands.remove(id)
    }

    /// A cloth, unless it has been removed.
    pub fn cloth(&self, id: ClothId) -> Option<&Cloth> {
        self.islands.get(id)
    }

    /// All cloths, in no particular order.
    pub fn cloths_mut(&mut self) -> impl Iterator<Item = (ClothId, &mut Cloth)> {
        self.islands
            .members_mut()
            .map(|member| (member.id, &mut member.cloth))
    }

    /// Adds a collider.
    pub fn add_collider(&mut self, collider: Collider) -> ColliderId {
        self.colliders.insert(collider)
    }

    /// Takes a collider out.
    pub fn remove_collider(&mut self, id: ColliderId) -> Option<Collider> {
        self.islands
            .members_mut()
            .filter(|member| member.colliders.include(id))
            .for_each(|member| member.cloth.wake());
        self.colliders.remove(id)
    }

    /// All colliders, in no particular order.
    pub fn colliders(&self) -> impl Iterator<Item = (ColliderId, &Collider)> {
        self.colliders.iter()
    }

    /// Where cloth rested on colliders as the last frame ended.
    pub fn collider_contacts(&self) -> Vec<ColliderContact> {
        let mut found = Vec::new();
        for member in self.islands.members() {
            member.collider_contacts(&self.colliders, &mut found);
        }
        found
    }

    /// Every cloth edge that passes through a triangle of a mesh collider that it should meet. This
    /// tests each edge anew, so it is for tools and tests rather than for every frame of a game.
    pub fn collider_crossings(&self) -> Vec<ColliderCrossing> {
        let mut found = Vec::new();
        for member in self.islands.members() {
            member.collider_crossings(&self.colliders, &mut found);
        }
        found
    }

    /// Replaces all stitches. Those already there stay as closed as they are, repeats count once, and
    /// a stitch along an edge gives that edge a rest length of zero.
    ///
    /// Returns the index and the fault of each stitch that was left out.
    pub fn set_stitches(&mut self, stitches: &[Stitch]) -> Vec<(usize, StitchError)> {
        self.stitches = stitches.to_vec();
        let mut errors = Vec::new();
        let mut threads = FxHashSet::default();
        let mut sewn_edges = FxHashMap::<ClothId, Vec<u32>>::default();
        for (index, &stitch) in stitches.iter().enumerate() {
            match self.particles_of(stitch) {
                Err(error) => errors.push((index, error)),
                // Copies of one vertex are together already.
                Ok([a, b]) if a == b || !threads.insert([a, b]) => {}
                Ok([(cloth, a), (other, b)]) => {
                    let edge =
                        (cloth == other).then(|| self[cloth].mesh().topology.find_edge(a, b));
                    sewn_edges
                        .entry(cloth)
                        .or_default()
                        .extend(edge.flatten().map(|edge| edge as u32));
                }
            }
        }
        for (id, cloth) in self.cloths_mut() {
            cloth.set_sewn_edges(sewn_edges.remove(&id).unwrap_or_default());
        }
        self.islands.set_threads(threads.into_iter());
        errors
    }

    fn particles_of(&self, [a, b]: Stitch) -> Result<[(ClothId, u32); 2], StitchError> {
        let particle = |end: StitchEnd| -> Result<_, StitchError> {
            Ok((
                end.cloth,
                self.cloth(end.cloth)
                    .ok_or(StitchError::NoCloth)?
                    .mesh()
                    .particle(end.vertex)?,
            ))
        };
        let (first, second) = (particle(a)?, particle(b)?);
        if a == b {
            Err(StitchError::SameVertex)
        } else {
            Ok([first.min(second), first.max(second)])
        }
    }

    /// Where cloth pressed on cloth as the last frame ended.
    pub fn cloth_contacts(&self) -> impl Iterator<Item = ClothContact> {
        self.islands
            .islands
            .iter()
            .flat_map(|island| island.contacts())
    }

    /// Every edge that passes through a triangle, of the same cloth or another, whether or not they
    /// collide. Edges and triangles that share a vertex or a stitch do not count.
    ///
    /// It searches afresh, which takes about a millisecond for each thousand vertices.
    pub fn cloth_crossings(&self) -> Vec<ClothCrossing> {
        crossings(&self.islands.islands)
    }

    /// Simulates a frame of `duration` seconds on this thread. Pins and colliders travel to where
    /// they were last sent.
    pub fn step(&mut self, duration: f32) {
        self.predict(duration);
        self.solve_with(|jobs| jobs.for_each(IslandJob::solve));
    }

    /// The first half of [`step`](Self::step): finds what can touch what in the frame.
    pub fn predict(&mut self, duration: f32) {
        self.duration = if duration >= Self::SHORTEST_FRAME {
            duration.min(Self::LONGEST_FRAME)
        } else {
            0.0
        };
        if self.duration == 0.0 {
            return;
        }
        if self.islands.islands.iter().any(Island::is_awake) {
            self.regroup();
        }
        self.broad_phase
            .begin_frame(&mut self.colliders, self.duration);
        let colliders = (&self.colliders, &self.broad_phase);
        for island in &mut self.islands.islands {
            island.begin_frame(&self.air.environment, colliders, self.duration);
        }
    }

    fn regroup(&mut self) {
        for member in self
            .islands
            .members_mut()
            .filter(|member| !member.cloth.is_asleep())
        {
            member.cloth.begin_frame(&self.air, self.duration);
        }
        if self
            .islands
            .islands
            .iter_mut()
            .fold(false, |any, island| island.follow_cuts() | any)
        {
            let stitches = std::mem::take(&mut self.stitches);
            self.set_stitches(&stitches);
        }
        self.islands.regroup(&self.air.environment, self.duration);
    }

    /// The most threads that the predicted frame can keep busy.
    pub fn useful_threads(&self) -> usize {
        let awake = self
            .islands
            .islands
            .iter()
            .filter(|island| island.is_awake());
        awake.map(Island::useful_threads).sum()
    }

    /// The second half of [`step`](Self::step). `run` must solve every job, on any threads it likes.
    pub fn solve_with(
        &mut self,
        run: impl for<'b> FnOnce(&mut (dyn ExactSizeIterator<Item = IslandJob<'b>> + Send)),
    ) {
        let duration = std::mem::take(&mut self.duration);
        if duration == 0.0 {
            return;
        }
        self.air.time += f64::from(duration);
        let (air, colliders) = (&self.air, &self.colliders);
        let count = self
            .islands
            .islands
            .iter()
            .filter(|island| island.is_awake())
            .count();
        let mut awake = self
            .islands
            .islands
            .iter_mut()
            .filter(|island| island.is_awake());
        run(&mut (0..count).map(|_| IslandJob {
            island: awake.next().expect("they were counted"),
            air,
            colliders,
            duration,
        }));
        for island in &mut self.islands.islands {
            island.bodies.end_frame(&mut self.colliders);
        }
        self.colliders.values_mut().for_each(Collider::end_frame);
    }
}

impl Index<ClothId> for Solver {
    type Output = Cloth;

    fn index(&self, id: ClothId) -> &Cloth {
        self.cloth(id).expect("the cloth has been removed")
    }
}

impl IndexMut<ClothId> for Solver {
    fn index_mut(&mut self, id: ClothId) -> &mut Cloth {
        self.islands
            .get_mut(id)
            .expect("the cloth has been removed")
    }
}

impl Index<ColliderId> for Solver {
    type Output = Collider;

    fn index(&self, id: ColliderId) -> &Collider {
        &self.colliders[id]
    }
}

impl IndexMut<ColliderId> for Solver {
    fn index_mut(&mut self, id: ColliderId) -> &mut Collider {
        &mut self.colliders[id]
    }
}
