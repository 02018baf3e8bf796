//! A proof without a solver, for a pass that only moved or merged pure instructions, reshaped empty blocks, or dropped
//! promises. Both sides then run the same instructions in the same order, and each is monotone under refinement.

mod skeleton;
mod spelling;

use super::blocks::Body;
use crate::world::{Pair, Work};
use gepard_ir::{BlockId, InstId, SpecialOperand, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use skeleton::{Skeleton, Way, floats, is_plain_phi};
use spelling::Spelling;
use std::hash::Hash;

const COMPARING: Work = 500;

struct Bijection<T>([FxHashMap<T, T>; 2]);

impl<T> Default for Bijection<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T: Copy + Eq + Hash> Bijection<T> {
    /// Whether the pair is new. `None` if one of the two has another partner.
    fn join(&mut self, [old, new]: [T; 2]) -> Option<bool> {
        match (self.0[0].insert(old, new), self.0[1].insert(new, old)) {
            (None, None) => Some(true),
            earlier => (earlier == (Some(new), Some(old))).then_some(false),
        }
    }

    fn has(&self, [old, new]: [T; 2]) -> bool {
        self.0[0].get(&old) == Some(&new)
    }
}

struct Walk<'w> {
    pair: &'w Pair<'w>,
    sides: [Skeleton<'w>; 2],
    spelling: Spelling<'w>,
    blocks: Bijection<BlockId>,
    anchors: Bijection<InstId>,
    /// The ways into each block of the source.
    ways: FxHashMap<BlockId, Vec<[Way; 2]>>,
    /// The values that have yet to be compared.
    owed: Vec<[Value; 2]>,
}

pub fn holds<'w>(pair: &'w Pair<'w>, bodies: &'w [Body<'w>; 2]) -> bool {
    let (sides, spelling) = (Skeleton::of_both(bodies), Spelling::new(pair, bodies[0].function));
    let (blocks, anchors, ways, owed) = Default::default();
    let mut walk = Walk { pair, sides, spelling, blocks, anchors, ways, owed };
    bodies.iter().all(Body::is_reducible)
        && walk.spelling.surroundings()
        && walk.pair_control().is_some()
        && walk.loops_promise_no_more()
        && walk.values_are_alike()
}

impl Walk<'_> {
    fn pair_control(&mut self) -> Option<()> {
        let bodies = self.sides.each_ref().map(|side| side.body);
        let mut pending = vec![bodies.map(|body| body.function.order[0])];
        while let Some(blocks) = pending.pop() {
            if !self.blocks.join(blocks)? {
                continue;
            }
            let [old, new] = [0, 1].map(|side| self.sides[side].stretch(blocks[side]));
            (old.len() == new.len()).then_some(())?;
            for ids in old.iter().zip(&new).map(|(&old, &new)| [old, new]) {
                (self.anchors.join(ids)? && self.owe_operands(ids)).then_some(())?;
            }
            let ends = [bodies[0].block_of[old.last()?], bodies[1].block_of[new.last()?]];
            let [old, new] = [0, 1].map(|side| bodies[side].function.successors(ends[side]));
            for (&old, &new) in old.iter().zip(&new) {
                let ways = [self.sides[0].follow(ends[0], old), self.sides[1].follow(ends[1], new)];
                pending.push([ways[0].block, ways[1].block]);
                self.ways.entry(ways[0].block).or_default().push(ways);
            }
        }
        Some(())
    }

    fn loops_promise_no_more(&self) -> bool {
        let [old, new] = self.sides.each_ref().map(|side| &side.body.plan.loop_plans);
        new.iter().all(|(head, new)| {
            self.blocks.0[1].get(head).and_then(|head| old.get(head)).is_some_and(|old| {
                old.must_progress >= new.must_progress
                    && old.may_reorder_floats >= new.may_reorder_floats
                    && new.parallel_groups.is_empty()
            })
        })
    }

    /// False if the instructions differ in anything else.
    fn owe_operands(&mut self, ids: [InstId; 2]) -> bool {
        self.pair.meter.spend(COMPARING);
        let [old, new] = [0, 1].map(|side| &self.sides[side].body.function.insts[ids[side]]);
        self.owed.extend(old.operands.iter().zip(&new.operands).map(|(&old, &new)| [old, new]));
        self.spelling.instructions([old, new])
    }

    /// A pair is taken to be alike while it is being compared, which is an induction over the run.
    fn values_are_alike(&mut self) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(values) = self.owed.pop() {
            let values = [0, 1].map(|side| self.sides[side].resolve(values[side]));
            if seen.insert(values) && !self.compare(values) {
                return false;
            }
        }
        true
    }

    fn compare(&mut self, values: [Value; 2]) -> bool {
        let [source, target] = self.sides.each_ref().map(|side| side.body);
        match values {
            [Value::Const(old), Value::Const(new)] => self.spelling.constants([old, new]),
            [Value::Param(old), Value::Param(new)] => old == new,
            [Value::Special(old), Value::Special(new)] => {
                match (&source.function.special_operands[old as usize], &target.function.special_operands[new as usize])
                {
                    (SpecialOperand::Metadata(old), SpecialOperand::Metadata(new)) => {
                        self.spelling.metadata([old.clone(), new.clone()])
                    }
                    (old, new) => matches!(old, SpecialOperand::InlineAsm { .. }) && old == new,
                }
            }
            [Value::Inst(old), Value::Inst(new)] => match [&source.function.insts[old], &target.function.insts[new]] {
                [a, b] if floats(source.module, a) && floats(target.module, b) => self.owe_operands([old, new]),
                both if both.into_iter().all(is_plain_phi) => {
                    let blocks = [source.block_of[&old], target.block_of[&new]];
                    let Some(ways) = self.ways.get(&blocks[0]).filter(|_| self.blocks.has(blocks)) else {
                        return false;
                    };
                    self.owed.extend(ways.iter().map(|[a, b]| [a.values[&old], b.values[&new]]));
                    true
                }
                _ => self.anchors.has([old, new]),
            },
            _ => false,
        }
    }
}
