//! The two control-flow graphs, and which of their blocks are likely to be the same place.

use crate::semantics::{Plan, TagKeys};
use crate::term::Key;
use gepard_ir::{BlockId, Cfg, ConstKind, Function, InstId, MetadataKind, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Larger tables of similarities are not filled in.
const MAX_COMPARISONS: usize = 4_000_000;

/// One side's function.
pub struct Body<'b> {
    pub module: &'b Module,
    pub function: &'b Function,
    pub cfg: Cfg,
    pub plan: Plan,
    pub block_of: FxHashMap<InstId, BlockId>,
    /// Each reachable block's place in reverse postorder.
    pub rank: FxHashMap<BlockId, usize>,
}

impl<'b> Body<'b> {
    pub fn new(module: &'b Module, function: &'b Function) -> Self {
        let cfg = Cfg::new(function);
        let insts =
            function.order.iter().flat_map(|&block| function.blocks[block].insts.iter().map(move |&id| (id, block)));
        let rank = cfg.reverse_postorder().iter().enumerate().map(|(rank, &block)| (block, rank)).collect();
        Self { module, function, plan: Plan::new(module, function), block_of: insts.collect(), rank, cfg }
    }

    pub fn is_head(&self, block: BlockId) -> bool {
        self.plan.loop_plans.contains_key(&block)
    }

    /// Whether every cycle is entered only through its head.
    pub fn is_reducible(&self) -> bool {
        self.rank.iter().all(|(&from, rank)| {
            self.function.successors(from).iter().all(|to| self.rank[to] > *rank || self.cfg.dominates(*to, from))
        })
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        let insts = self.function.blocks[block].insts.iter().copied();
        insts.take_while(|&id| matches!(self.function.insts[id].op, Op::Phi { .. }))
    }

    /// The blocks that can be reached from `start` without passing a cut point, each after its predecessors.
    pub fn segment(&self, start: BlockId, is_cut: impl Fn(BlockId) -> bool) -> Vec<BlockId> {
        let (mut blocks, mut seen, mut next) = (vec![start], FxHashSet::default(), 0);
        while let Some(&block) = blocks.get(next) {
            blocks.extend(self.function.successors(block).into_iter().filter(|&to| !is_cut(to) && seen.insert(to)));
            next += 1;
        }
        blocks.sort_by_key(|block| self.rank[block]);
        blocks
    }

    /// These blocks, and all that can follow them.
    pub fn blocks_from(&self, starts: impl IntoIterator<Item = BlockId>) -> FxHashSet<BlockId> {
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(starts));
        while let Some(block) = pending.pop() {
            pending.extend(seen.insert(block).then(|| self.function.successors(block)).into_iter().flatten());
        }
        seen
    }

    /// Whether each run gets to the second instruction only by the first.
    pub fn precedes(&self, first: InstId, second: InstId) -> bool {
        let [a, b] = [first, second].map(|id| self.block_of[&id]);
        let earlier = || self.function.blocks[a].insts.iter().find(|id| [first, second].contains(id));
        if a == b { earlier() == Some(&first) } else { self.cfg.dominates(a, b) }
    }

    pub fn innermost_head(&self, block: BlockId) -> Option<BlockId> {
        let around = self.plan.loop_plans.iter().filter(|(_, plan)| plan.blocks.contains(&block));
        around.min_by_key(|(_, plan)| plan.blocks.len()).map(|(&head, _)| head)
    }

    pub fn is_join(&self, block: BlockId) -> bool {
        let predecessors = self.cfg.predecessors(block);
        self.cfg.is_reachable(block) && predecessors.iter().any(|&other| other != predecessors[0])
    }

    /// Hashes of what passes tend to leave alone, in the block and in those that can only follow it.
    fn features(&self, mut block: BlockId, keys: &mut TagKeys) -> Vec<Key> {
        let (module, mut features) = (self.module, Vec::new());
        for _ in 0..self.function.order.len() {
            for inst in self.function.blocks[block].insts.iter().map(|&id| &self.function.insts[id]) {
                let tag = inst
                    .metadata
                    .iter()
                    .find(|it| it.kind == MetadataKind::Tbaa)
                    .map_or(0, |it| keys.of(module, it.node).0);
                let constant = |operand: &Value| match operand {
                    Value::Const(id) => match &module.consts[*id].kind {
                        ConstKind::Global(global) => Key::of(&module.globals[*global].name).0,
                        ConstKind::Int(value) if matches!(inst.op, Op::Store(_) | Op::Binary(..)) => {
                            value.to_u64().unwrap_or(0)
                        }
                        _ => 0,
                    },
                    _ => 0,
                };
                let key = inst.operands.iter().map(constant).fold(tag, u64::wrapping_add);
                if !matches!(inst.op, Op::Br(_) | Op::Gep { .. } | Op::Cast(..)) {
                    features.push(Key(key).named(inst.op.keyword()));
                }
            }
            match self.function.terminator(block).op {
                Op::Br(next) if !self.is_join(next) => block = next,
                _ => break,
            }
        }
        features.sort_unstable();
        features
    }
}

/// Both lists are sorted. From 0 to 100.
pub fn similarity(a: &[Key], b: &[Key]) -> u32 {
    let (mut shared, mut rest) = (0, b);
    for feature in a {
        rest = &rest[rest.partition_point(|other| other < feature)..];
        if rest.first() == Some(feature) {
            (shared, rest) = (shared + 1, &rest[1..]);
        }
    }
    (200 * shared / (a.len() + b.len()).max(1)) as u32
}

/// The pairs of positions, rising on both sides, whose scores have the largest sum.
pub fn align(counts: [usize; 2], score: impl Fn(usize, usize) -> u32) -> Vec<[usize; 2]> {
    let [rows, columns] = counts;
    if rows * columns > MAX_COMPARISONS {
        return (0..rows).filter(|&index| rows == columns && score(index, index) > 0).map(|index| [index; 2]).collect();
    }
    let mut best = vec![vec![0; columns + 1]; rows + 1];
    for (row, column) in (0..rows).rev().flat_map(|row| (0..columns).rev().map(move |column| (row, column))) {
        best[row][column] =
            (best[row + 1][column + 1] + score(row, column)).max(best[row + 1][column]).max(best[row][column + 1]);
    }
    let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
    while row < rows && column < columns {
        let own = score(row, column);
        if own > 0 && best[row][column] == best[row + 1][column + 1] + own {
            pairs.push([row, column]);
            (row, column) = (row + 1, column + 1);
        } else if best[row][column] == best[row + 1][column] {
            row += 1;
        } else {
            column += 1;
        }
    }
    pairs
}

/// Whether the functions have the same blocks in the same order, with the same edges.
pub fn have_one_shape(bodies: &[Body; 2]) -> bool {
    let [old, new] = bodies.each_ref().map(|body| {
        let position: FxHashMap<BlockId, usize> =
            body.function.order.iter().enumerate().map(|(at, &block)| (block, at)).collect();
        let edges = |&block: &BlockId| {
            let mut targets: Vec<usize> = body.function.successors(block).iter().map(|to| position[to]).collect();
            targets.sort_unstable();
            targets.dedup();
            targets
        };
        body.function.order.iter().map(edges).collect::<Vec<_>>()
    });
    old == new
}

/// The likely pairs of joins, among which are the heads of loops.
pub fn match_joins(bodies: &[Body; 2]) -> Vec<[BlockId; 2]> {
    let [source, target] = bodies;
    let joins = bodies
        .each_ref()
        .map(|body| body.function.order.iter().copied().filter(|&it| body.is_join(it)).collect::<Vec<_>>());
    if have_one_shape(bodies) {
        joins[0].iter().zip(&joins[1]).map(|(&old, &new)| [old, new]).collect()
    } else {
        let features = [0, 1].map(|side| {
            let mut keys = TagKeys::default();
            joins[side].iter().map(|&block| bodies[side].features(block, &mut keys)).collect::<Vec<_>>()
        });
        let score = |row: usize, column: usize| {
            let (old, new) = (joins[0][row], joins[1][column]);
            let names = [&source.function.blocks[old].name, &target.function.blocks[new].name];
            let alike = similarity(&features[0][row], &features[1][column])
                + 200 * u32::from(names[0].is_some() && names[0] == names[1]);
            match (source.is_head(old), target.is_head(new)) {
                (true, true) => 1000 + alike,
                (false, false) if alike >= 40 => alike,
                _ => 0,
            }
        };
        align([joins[0].len(), joins[1].len()], score)
            .into_iter()
            .map(|[row, column]| [joins[0][row], joins[1][column]])
            .collect()
    }
}
