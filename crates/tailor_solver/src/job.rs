//! The work that a caller can share among its threads.

use std::ops::Range;

use crate::{
    Cloth,
    air::Air,
    cloth::Plan,
    island::{Island, Member},
    particles::Slice,
    solver::Colliders,
};

/// Fewer blocks than this take about as long as handing them to another thread.
const FEWEST_SHARED: usize = 384;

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
        self.solve_with(&|first, second| {
            first();
            second();
        });
    }

    /// The same to the bit, but an island of over 6,000 particles shares its bending, stretch and
    /// tethers out through `join`. That happens three times in a substep, so it pays only in a pool
    /// that hands work over in microseconds. Contacts stay on this thread.
    pub fn solve_with(self, join: Join) {
        self.island
            .solve(self.air, self.colliders, self.duration, join);
    }
}

/// One part of one of an island's members.
#[derive(Debug)]
pub(crate) struct Task {
    member: usize,
    part: usize,
    /// Its place among the island's particles.
    blocks: Range<usize>,
}

impl Task {
    pub fn all(index: usize, member: &Member) -> impl Iterator<Item = Self> {
        let (parts, first) = (&member.cloth.mesh().parts, member.blocks().start);
        (0..parts.whole()).map(move |part| Self {
            member: index,
            part,
            blocks: first + parts.blocks(part).start..first + parts.blocks(part).end,
        })
    }
}

/// Takes a cloth, its plan and the number of a part, and that part's particles.
pub(crate) type Work<'a> = dyn Fn((&Cloth, &Plan, usize), &mut Slice) + Sync + 'a;

/// Does `work` for each of `tasks`, whose `particles` lie end to end.
pub(crate) fn share_out(
    tasks: &[Task],
    cloths: (&[Member], &[Plan]),
    mut particles: Slice,
    join: Join,
    work: &Work,
) {
    let blocks = particles.position.len();
    if tasks.len() < 2 || blocks < FEWEST_SHARED {
        for task in tasks {
            let part = (
                &cloths.0[task.member].cloth,
                &cloths.1[task.member],
                task.part,
            );
            work(part, &mut particles.split_off(task.blocks.len()));
        }
        return;
    }
    let start = tasks[0].blocks.start;
    let is_early = |task: &Task| task.blocks.start + task.blocks.end < 2 * start + blocks;
    let (early, late) = tasks.split_at(tasks.partition_point(is_early).clamp(1, tasks.len() - 1));
    let front = particles.split_off(late[0].blocks.start - start);
    let [mut first, mut second] = [(early, front), (late, particles)].map(|half| {
        let mut half = Some(half);
        move || {
            if let Some((tasks, particles)) = half.take() {
                share_out(tasks, cloths, particles, join, work);
            }
        }
    });
    join(&mut first, &mut second);
}
