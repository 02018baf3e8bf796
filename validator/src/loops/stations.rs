//! The blocks of one side at which segments may end, and the values that cross them.

use super::alignment::Cut;
use super::blocks::Body;
use crate::semantics::{Station, Stations};
use gepard_ir::{BlockId, InstId, Op, Region};
use rustc_hash::{FxHashMap, FxHashSet};

/// A loop's head comes after all of its body, so that inner loops are run to their ends first.
fn list_turns(regions: &[Region], turns: &mut Vec<BlockId>) {
    for region in regions {
        match region {
            Region::Block(block) => turns.push(*block),
            Region::Loop(body) => [&body[1..], &body[..1]].into_iter().for_each(|part| list_turns(part, turns)),
        }
    }
}

/// The blocks that a segment from this station may run.
pub fn reach(stations: &Stations, body: &Body, passable: &FxHashSet<BlockId>, start: BlockId) -> (Vec<BlockId>, bool) {
    let (mut blocks, mut passed, mut next) = (stations[&start].blocks.clone(), FxHashSet::default(), 0);
    while let Some(&block) = blocks.get(next).filter(|_| !passable.is_empty()) {
        for to in body.function.successors(block).into_iter().filter(|to| passable.contains(to) && passed.insert(*to)) {
            blocks.extend(&stations[&to].blocks);
        }
        next += 1;
    }
    (blocks, !passed.is_empty())
}

/// The segments of `split`, which has blocks of the target, are run for each path.
pub fn stations(
    bodies: &[Body; 2],
    side: usize,
    cuts: &[Cut],
    passable: &FxHashSet<BlockId>,
    split: &FxHashSet<BlockId>,
) -> Stations {
    let (body, mut turns) = (&bodies[side], Vec::new());
    list_turns(body.plan.loops.schedule(), &mut turns);
    let stops: FxHashSet<BlockId> = cuts.iter().map(|cut| cut.blocks[side]).chain(passable.iter().copied()).collect();
    let station = |(turn, block): (usize, BlockId)| {
        (block, Station { blocks: body.segment(block, |it| stops.contains(&it)), turn, ..Station::default() })
    };
    let mut stations: Stations =
        turns.into_iter().enumerate().filter(|it| stops.contains(&it.1)).map(station).collect();
    let mut runs = FxHashMap::<BlockId, u32>::default();
    for cut in cuts {
        let (blocks, passes) = reach(&stations, body, passable, cut.blocks[side]);
        blocks.into_iter().for_each(|block| {
            *runs.entry(block).or_default() += 1 + u32::from(passes || split.contains(&cut.blocks[1]))
        });
    }
    let is_used_elsewhere = |id: &InstId| {
        let is_far = |user: &InstId| {
            body.block_of[user] != body.block_of[id] || matches!(body.function.insts[*user].op, Op::Phi { .. })
        };
        body.plan.users(*id).iter().any(is_far)
    };
    for (&block, station) in &mut stations {
        let is_circled = cuts.iter().any(|cut| cut.blocks[side] == block && bodies[1].is_head(cut.blocks[1]));
        let circle = body.innermost_head(block).filter(|_| is_circled).map(|head| &body.plan.loop_plans[&head].blocks);
        for above in std::iter::successors(body.cfg.immediate_dominator(block), |&it| body.cfg.immediate_dominator(it))
        {
            let values = body.function.blocks[above].insts.iter().copied().filter(is_used_elsewhere);
            if circle.is_some_and(|blocks| blocks.contains(&above)) {
                station.carried.extend(values);
            } else if runs.get(&above).is_some_and(|&count| count > 1) {
                station.live.extend(values);
            }
        }
    }
    stations
}
