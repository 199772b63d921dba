//! Sorts cloths into islands.

use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use crate::{
    Cloth, ClothId, Environment,
    constraints::stitch::Thread,
    disjoint_sets::DisjointSets,
    island::{Island, Member},
    proximity::Proximity,
};

#[derive(Clone, Copy, Debug)]
struct Place {
    island: usize,
    member: usize,
}

/// All cloths, each in an island.
#[derive(Debug, Default)]
pub(crate) struct Islands {
    pub islands: Vec<Island>,
    places: SlotMap<ClothId, Place>,
    /// Over the members of all islands in turn.
    groups: DisjointSets,
    /// For each island, the number of members before it.
    firsts: Vec<u32>,
    proximity: Proximity,
}

impl Islands {
    pub fn get(&self, id: ClothId) -> Option<&Cloth> {
        self.places
            .get(id)
            .map(|place| &self.islands[place.island].members[place.member].cloth)
    }

    pub fn get_mut(&mut self, id: ClothId) -> Option<&mut Cloth> {
        self.places
            .get(id)
            .map(|place| &mut self.islands[place.island].members[place.member].cloth)
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.islands.iter().flat_map(|island| &island.members)
    }

    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.islands
            .iter_mut()
            .flat_map(|island| &mut island.members)
    }

    pub fn add(&mut self, cloth: Cloth) -> ClothId {
        let id = self.places.insert(Place {
            island: self.islands.len(),
            member: 0,
        });
        let mut island = Island::default();
        island.members.push(Member::new(id, cloth));
        island.rebuild();
        self.islands.push(island);
        id
    }

    pub fn remove(&mut self, id: ClothId) -> Option<Cloth> {
        let place = self.places.remove(id)?;
        let island = &mut self.islands[place.island];
        let removed = island.members.remove(place.member);
        island
            .seams
            .threads
            .retain(|thread| thread.ends.iter().all(|end| end.0 != id));
        island.rebuild();
        if island.members.is_empty() {
            self.islands.swap_remove(place.island);
        }
        self.locate(place.island);
        Some(removed.cloth)
    }

    /// Replaces all stitches. Those that stay keep their progress.
    pub fn set_threads(&mut self, ends: impl Iterator<Item = [(ClothId, u32); 2]>) {
        let old = self.islands.iter().flat_map(|island| &island.seams.threads);
        let old = FxHashMap::from_iter(old.map(|thread| (thread.ends, *thread)));
        let threads =
            Vec::from_iter(ends.map(|ends| old.get(&ends).copied().unwrap_or(Thread::new(ends))));
        let sewn = Vec::from_iter(
            self.islands
                .iter()
                .map(|island| !island.seams.threads.is_empty()),
        );
        self.islands
            .iter_mut()
            .for_each(|island| island.seams.threads.clear());
        for thread in threads {
            self.islands[self.places[thread.ends[0].0].island]
                .seams
                .threads
                .push(thread);
        }
        self.find_groups();
        // Islands split only in `regroup`, which knows what touches.
        for (island, &first) in self.islands.iter().zip(&self.firsts) {
            for member in 1..island.members.len() as u32 {
                self.groups.join(first, first + member);
            }
        }
        self.rearrange(|index, island| sewn[index] || !island.seams.threads.is_empty());
    }

    /// Merges and splits islands as their cloths need for a frame of `duration`.
    pub fn regroup(&mut self, environment: &Environment, duration: f32) {
        self.find_groups();
        self.proximity
            .join(&self.islands, environment, duration, &mut self.groups);
        self.rearrange(|_, _| false);
    }

    fn find_groups(&mut self) {
        let mut count = 0;
        self.firsts.clear();
        for island in &self.islands {
            self.firsts.push(count);
            count += island.members.len() as u32;
        }
        self.groups.reset(count as usize);
        let number = |id| self.firsts[self.places[id].island] + self.places[id].member as u32;
        for thread in self.islands.iter().flat_map(|island| &island.seams.threads) {
            self.groups
                .join(number(thread.ends[0].0), number(thread.ends[1].0));
        }
    }

    /// Builds anew the islands that differ from their group or have `changed`. The rest keep their
    /// caches.
    fn rearrange(&mut self, changed: impl Fn(usize, &Island) -> bool) {
        let mut dissolved = Vec::new();
        for (index, (island, &first)) in self.islands.iter().zip(&self.firsts).enumerate() {
            for number in first..first + island.members.len() as u32 {
                let leader = self.groups.find(number);
                if leader != first || changed(index, island) {
                    dissolved.extend([
                        index,
                        self.firsts.partition_point(|&first| first <= leader) - 1,
                    ]);
                }
            }
        }
        if dissolved.is_empty() {
            return;
        }
        dissolved.sort_unstable();
        dissolved.dedup();
        let (mut members, mut threads) = (Vec::new(), Vec::new());
        for &index in dissolved.iter().rev() {
            let island = self.islands.swap_remove(index);
            members.extend(
                (self.firsts[index]..)
                    .map(|number| self.groups.find(number))
                    .zip(island.members),
            );
            threads.extend(island.seams.threads);
        }
        members.sort_unstable_by_key(|(leader, member)| (*leader, member.id));
        let kept = self.islands.len();
        let mut last_leader = None;
        for (leader, member) in members {
            if last_leader.replace(leader) != Some(leader) {
                self.islands.push(Island::default());
            }
            let last = self.islands.len() - 1;
            self.islands[last].members.push(member);
        }
        (0..self.islands.len()).for_each(|index| self.locate(index));
        for thread in threads {
            self.islands[self.places[thread.ends[0].0].island]
                .seams
                .threads
                .push(thread);
        }
        self.islands[kept..].iter_mut().for_each(Island::rebuild);
    }

    fn locate(&mut self, island: usize) {
        for (member, Member { id, .. }) in self
            .islands
            .get(island)
            .into_iter()
            .flat_map(|island| &island.members)
            .enumerate()
        {
            self.places[*id] = Place { island, member };
        }
    }
}
