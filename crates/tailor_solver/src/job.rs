//! The work that a caller can share among its threads.

use crate::{
    Cloth,
    air::Air,
    cloth::Plan,
    island::{Island, Member},
    particles::Slice,
    solver::Colliders,
    threads::Threads,
};

/// Fewer blocks than this take about as long as handing them to another thread.
const FEWEST_BLOCKS: usize = 96;

/// Runs two closures, on any threads, and returns when both have run. With Rayon, that is
/// `&|a, b| { rayon::join(a, b); }`.
pub type Join<'a> = &'a (dyn Fn(&mut (dyn FnMut() + Send), &mut (dyn FnMut() + Send)) + Sync);

/// One island's share of a frame. Jobs can run in any order and on any threads, with the same result.
#[derive(Debug)]
#[must_use = "the island only moves if its job is solved"]
pub struct IslandJob<'a> {
    pub(crate) island: &'a mut Island,
    pub(crate) air: &'a Air,
    pub(crate) colliders: &'a Colliders,
    pub(crate) duration: f32,
}

impl IslandJob<'_> {
    /// Moves the island's cloths through the frame.
    pub fn solve(self) {
        self.run(Threads(None));
    }

    /// The same to the bit, but shares the work out through `join`. That happens some ten times in
    /// a substep, so it pays only in a pool that hands work over in microseconds.
    pub fn solve_with(self, join: Join) {
        self.run(Threads(Some(join)));
    }

    /// The most threads that [`solve_with`](Self::solve_with) can keep busy, which is at least one.
    pub fn useful_threads(&self) -> usize {
        self.island.useful_threads()
    }

    fn run(self, threads: Threads) {
        self.island
            .solve(self.air, self.colliders, self.duration, threads);
    }
}

/// One part of one of an island's members.
#[derive(Debug)]
pub(crate) struct Task {
    member: usize,
    part: usize,
    blocks: usize,
}

impl Task {
    pub fn all(index: usize, member: &Member) -> impl Iterator<Item = Self> {
        let parts = &member.cloth.mesh().parts;
        (0..parts.whole()).map(move |part| Self {
            member: index,
            part,
            blocks: parts.blocks(part).len(),
        })
    }
}

/// Takes a cloth, its plan and the number of a part, and that part's particles.
pub(crate) type Work<'a> = dyn Fn((&Cloth, &Plan, usize), &mut Slice) + Sync + 'a;

/// Does `work` for each of `tasks`, whose `particles` lie end to end.
pub(crate) fn share_out(
    tasks: &[Task],
    (members, plans): (&[Member], &[Plan]),
    mut particles: Slice,
    threads: Threads,
    work: &Work,
) {
    let fewest = (FEWEST_BLOCKS * tasks.len()).div_ceil(particles.position.len().max(1));
    let shares = tasks
        .chunks(threads.share(tasks.len(), fewest.max(1)))
        .map(|tasks| {
            (
                tasks,
                particles.split_off(tasks.iter().map(|task| task.blocks).sum()),
            )
        });
    threads.for_each(shares, &|(tasks, mut particles)| {
        for &Task {
            member,
            part,
            blocks,
        } in tasks
        {
            work(
                (&members[member].cloth, &plans[member], part),
                &mut particles.split_off(blocks),
            );
        }
    });
}
