//! Which loop of the source each of the target's comes from, and how many of its trips one trip stands for. It is all
//! guesswork: a wrong guess costs a proof and nothing else.

use super::blocks::{Body, match_joins, similarity};
use super::counters::{Counter, number};
use crate::semantics::{TagKeys, loop_property};
use crate::term::Key;
use gepard_ir::{BlockId, ConstKind, Inst, Metadata, MetadataKind, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_TRIPS: u32 = 128;
const MAX_PEELED: i64 = 16;

/// A block of the source and one of the target. Each of the target's has one cut at most, and each of its heads has one.
#[derive(Clone, Copy)]
pub struct Cut {
    pub blocks: [BlockId; 2],
    /// How often the source goes round its loop while the target does so once.
    pub trips: u32,
    /// How often it does so before the target enters its loop.
    pub peeled: u32,
}

impl Cut {
    fn plain(blocks: [BlockId; 2]) -> Self {
        Self { blocks, trips: 1, peeled: 0 }
    }
}

pub struct Alignment {
    /// The entry first, and each before those that it leads to other than by going back to a head.
    pub cuts: Vec<Cut>,
    /// The blocks of the source that a segment may go on through.
    pub passable: FxHashSet<BlockId>,
}

impl Alignment {
    /// Whether each loop has one counterpart, with the same trips.
    pub fn is_in_step(&self) -> bool {
        let mut sources = FxHashSet::default();
        self.passable.is_empty() && self.cuts.iter().all(|cut| sources.insert(cut.blocks[0]))
    }
}

impl Body<'_> {
    fn heads(&self) -> Vec<BlockId> {
        self.cfg.reverse_postorder().iter().copied().filter(|&block| self.is_head(block)).collect()
    }

    fn contains(&self, head: BlockId, block: BlockId) -> bool {
        self.plan.loop_plans[&head].blocks.contains(&block)
    }

    /// The heads of the loops that the block is in.
    pub fn heads_around(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.plan.loop_plans.keys().copied().filter(move |&head| self.contains(head, block))
    }

    fn insts_of_loop(&self, head: BlockId) -> impl Iterator<Item = &Inst> {
        let blocks = self.plan.loop_plans[&head].blocks.iter();
        blocks.flat_map(|&block| &self.function.blocks[block].insts).map(|&id| &self.function.insts[id])
    }

    /// What the loop touches and computes, whatever its shape.
    fn traits(&self, head: BlockId, keys: &mut TagKeys) -> Vec<Key> {
        let mut traits = Vec::new();
        for inst in self.insts_of_loop(head) {
            traits.extend(is_work(inst).then(|| Key::of(inst.op.keyword())));
            traits.extend(
                inst.metadata.iter().filter(|it| it.kind == MetadataKind::Tbaa).map(|it| keys.of(self.module, it.node)),
            );
            traits.extend(inst.operands.iter().filter_map(|&operand| match operand {
                Value::Param(index) if matches!(inst.op, Op::Gep { .. }) => Some(Key(index.into())),
                Value::Const(id) => match self.module.consts[id].kind {
                    ConstKind::Global(global) => Some(Key::of(&self.module.globals[global].name)),
                    _ => None,
                },
                _ => None,
            }));
        }
        traits.sort_unstable();
        traits.dedup();
        traits
    }

    /// How many scalar operations a trip has.
    fn work(&self, head: BlockId) -> u64 {
        let lanes = |inst: &Inst| {
            let types = inst.operands.iter().map(|&it| self.module.type_of(self.function, it)).chain([inst.ty]);
            types.filter_map(|ty| self.module.types.lanes(ty)).max().map_or(1, u64::from)
        };
        self.insts_of_loop(head).filter(|inst| is_work(inst)).map(lanes).sum::<u64>().max(1)
    }

    /// Where a trip begins once the test at the head is moved to the end.
    fn after_test(&self, head: BlockId) -> Option<BlockId> {
        let branch = *self.function.blocks[head].insts.last()?;
        let next = self.function.successors(head)[usize::from(!self.stays_if(head, branch)?)];
        (!self.is_join(next) && !self.exits_at_latch(head)).then_some(next)
    }

    fn latches(&self, head: BlockId) -> impl Iterator<Item = BlockId> {
        self.cfg.predecessors(head).iter().copied().filter(move |&it| self.contains(head, it))
    }

    fn exits_at_latch(&self, head: BlockId) -> bool {
        self.latches(head).any(|latch| self.function.successors(latch).iter().any(|&to| !self.contains(head, to)))
    }

    fn peeled_count(&self, head: BlockId) -> i64 {
        let stated = |latch: BlockId| match loop_property(
            self.module,
            self.function.terminator(latch),
            b"llvm.loop.peeled.count",
        )? {
            &[Metadata::Const(count)] => number(self.module, Value::Const(count)),
            _ => None,
        };
        self.latches(head).find_map(stated).unwrap_or(0)
    }
}

fn is_work(inst: &Inst) -> bool {
    matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::Binary(..) | Op::Call(_) | Op::Select(_) | Op::FCmp(..))
}

/// Of the ratios that the counters allow, the nearest to that of the work.
fn trips(bodies: &[Body; 2], heads: [BlockId; 2], [old, new]: &[Vec<Counter>; 2]) -> u32 {
    let is_innermost = bodies[1].plan.loop_plans.keys().all(|&it| it == heads[1] || !bodies[1].contains(heads[1], it));
    let unmatched = new.iter().filter(|new| is_innermost && old.iter().all(|old| old.step != new.step));
    let ratios = unmatched.flat_map(|new| {
        let divisors = old.iter().map(|old| old.step).chain([new.step.signum()]);
        divisors.filter(|divisor| new.step % divisor == 0).map(|divisor| new.step / divisor)
    });
    let likely = bodies[1].work(heads[1]) as f64 / bodies[0].work(heads[0]) as f64;
    let error = |trips: &u32| (f64::from(*trips) / likely).ln().abs();
    let ratios = ratios.filter_map(|it| u32::try_from(it).ok()).filter(|&it| it <= MAX_TRIPS);
    [1].into_iter().chain(ratios).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(1)
}

/// By what LLVM notes, or by how much later a counter starts.
fn peeled(bodies: &[Body; 2], heads: [BlockId; 2], [old, new]: &[Vec<Counter>; 2]) -> u32 {
    let ahead = |(old, new): (&Counter, &Counter)| {
        let distance = number(bodies[1].module, new.start?)?.checked_sub(number(bodies[0].module, old.start?)?)?;
        (old.step == new.step && distance % old.step == 0).then(|| distance / old.step)
    };
    let has_grown = bodies[1].block_of.len() > bodies[0].block_of.len();
    let distances = old.iter().flat_map(|old| new.iter().map(move |new| (old, new))).filter_map(ahead);
    let stated = Some(bodies[1].peeled_count(heads[1]) - bodies[0].peeled_count(heads[0])).filter(|&it| it > 0);
    let count = stated.or_else(|| distances.filter(|&it| it >= 0 && has_grown).min());
    count.filter(|&it| it <= MAX_PEELED).map_or(0, |it| it as u32)
}

fn cut_of_loops(bodies: &[Body; 2], heads: [BlockId; 2], is_first: bool) -> Cut {
    let counters = [0, 1].map(|side| bodies[side].counters(heads[side]));
    let peeled = if is_first { peeled(bodies, heads, &counters) } else { 0 };
    Cut { blocks: heads, trips: trips(bodies, heads, &counters), peeled }
}

/// For each loop of the target, the likeliest of the source. A loop may become several, or none.
fn match_loops(bodies: &[Body; 2]) -> Option<Vec<Cut>> {
    let ([source, target], mut cuts) = (bodies, Vec::<Cut>::new());
    let (originals, [mut old_keys, mut new_keys]) = (source.heads(), <[TagKeys; 2]>::default());
    let traits: Vec<Vec<Key>> = originals.iter().map(|&head| source.traits(head, &mut old_keys)).collect();
    for head in target.heads() {
        let own = target.traits(head, &mut new_keys);
        let outer: Vec<BlockId> =
            cuts.iter().filter(|it| target.contains(it.blocks[1], head)).map(|it| it.blocks[0]).collect();
        let starts_anew =
            target.counters(head).iter().any(|it| it.start.and_then(|it| number(target.module, it)) == Some(0));
        let remainder_of = cuts.last().filter(|last| last.trips > 1 && !starts_anew).map(|last| last.blocks[0]);
        let is_free = |original: &BlockId| cuts.iter().all(|cut| cut.blocks[0] != *original);
        let latest = cuts.last().map_or(0, |last| source.rank[&last.blocks[0]]);
        let next = originals.iter().copied().filter(is_free).find(|it| source.rank[it] >= latest);
        let score = |&(&original, traits): &(&BlockId, &Vec<Key>)| {
            let names =
                source.function.blocks[original].name.as_deref().zip(target.function.blocks[head].name.as_deref());
            similarity(traits, &own)
                + 100
                    * u32::from(names.is_some_and(|(old, new)| {
                        new.strip_prefix(old).is_some_and(|it| it.is_empty() || it.starts_with('.'))
                    }))
                + 40 * u32::from(remainder_of == Some(original))
                + 30 * u32::from(source.heads_around(original).count() == outer.len() + 1)
                + 15 * u32::from(next == Some(original))
        };
        let is_inside = |original: BlockId| outer.iter().all(|&it| it != original && source.contains(it, original));
        let (&original, _) = originals.iter().zip(&traits).rev().filter(|it| is_inside(*it.0)).max_by_key(score)?;
        let is_first = is_free(&original);
        cuts.push(cut_of_loops(bodies, [original, head], is_first));
    }
    Some(cuts)
}

/// `joins` are kept outside the loops that changed shape. `loops` pairs the heads.
fn assemble(
    bodies: &[Body; 2],
    joins: &[[BlockId; 2]],
    mut loops: Vec<Cut>,
    is_rotated: impl Fn(Cut) -> bool,
) -> Alignment {
    let [source, target] = bodies;
    let mut copies: FxHashMap<BlockId, u32> = source.plan.loop_plans.keys().map(|&head| (head, 0)).collect();
    loops.iter().for_each(|cut| *copies.entry(cut.blocks[0]).or_default() += 1);
    let mut passable: FxHashSet<BlockId> = copies.iter().filter(|it| *it.1 == 0).map(|it| *it.0).collect();
    let mut changed: [FxHashSet<BlockId>; 2] = [passable.clone(), FxHashSet::default()];
    for cut in &mut loops {
        let heads = cut.blocks;
        if let Some(body) = source.after_test(heads[0]).filter(|_| target.exits_at_latch(heads[1]) && is_rotated(*cut))
        {
            cut.blocks[0] = body;
            passable.insert(heads[0]);
        }
        let is_repeated = cut.trips > 1 || cut.peeled > 0;
        passable.extend(is_repeated.then_some(cut.blocks[0]));
        if is_repeated || copies[&heads[0]] > 1 {
            (0..2).for_each(|side| _ = changed[side].insert(heads[side]));
        }
    }
    let is_plain = passable.is_empty() && changed[0].is_empty();
    let is_apart = |blocks: &&[BlockId; 2]| {
        (0..2).all(|side| {
            !bodies[side].is_head(blocks[side])
                && changed[side].iter().all(|&it| !bodies[side].contains(it, blocks[side]))
        })
    };
    let entries = bodies.each_ref().map(|body| body.function.order[0]);
    let mut cuts: Vec<Cut> =
        joins.iter().filter(is_apart).chain([&entries]).map(|&it| Cut::plain(it)).chain(loops).collect();
    let side = usize::from(!is_plain);
    cuts.sort_by_key(|cut| bodies[side].rank[&cut.blocks[side]]);
    Alignment { cuts, passable }
}

/// The likeliest first.
pub fn alignments(bodies: &[Body; 2]) -> Vec<Alignment> {
    let ([source, target], joins) = (bodies, match_joins(bodies));
    let heads: Vec<[BlockId; 2]> =
        joins.iter().copied().filter(|it| source.is_head(it[0]) && target.is_head(it[1])).collect();
    let loops = match bodies.iter().all(|body| body.plan.loop_plans.len() == heads.len()) {
        _ if !bodies.iter().all(Body::is_reducible) => None,
        true => Some(heads.into_iter().map(|heads| cut_of_loops(bodies, heads, true)).collect()),
        false => match_loops(bodies),
    };
    let Some(loops) = loops else { return Vec::new() };
    let names = |cut: Cut| [0, 1].map(|side| bodies[side].function.blocks[cut.blocks[side]].name.as_deref());
    let is_renamed = |cut: Cut| names(cut)[0] != names(cut)[1];
    // Without names, a test that was moved looks like a latch that was merged.
    let eager = assemble(bodies, &joins, loops.clone(), |cut| is_renamed(cut) || names(cut)[0].is_none());
    let wary = Some(assemble(bodies, &joins, loops, is_renamed)).filter(|it| it.passable != eager.passable);
    [eager].into_iter().chain(wary).collect()
}
