//! The accesses of unknown callees. Which bytes they are to, and on which pointers they are based, is an input.

use super::{Access, Aliasing, Promised, Separation, Standing, Tags, any_byte};
use crate::Approximation;
use crate::contract::{Contract, Powers, Stake};
use crate::semantics::attributes::conduct::{Conduct, Held};
use crate::semantics::attributes::promises::{Exclusive, Promises};
use crate::semantics::context::Context;
use crate::semantics::memory::{Apart, Location, Memory, Other, Outer, Reach, Span, TOKEN_BITS};
use crate::term::{FALSE, Input, Key, TRUE, Term};
use crate::value::origin;
use gepard_ir::ModRef;

/// In a longer access, one byte stands for all.
const MAX_LISTED_BYTES: u64 = 64;

/// How a callee can make one kind of access to the object of a `noalias` parameter.
#[derive(Clone, Copy)]
struct Ways {
    based: Term,
    unrelated: Term,
}

/// How a callee stands to a `noalias` parameter.
struct Approach {
    mark: u64,
    block: Term,
    reading: Ways,
    writing: Ways,
    /// For reading and for writing: whether it has a way there that is based on no `noalias` parameter at all.
    has_plain_way: [Term; 2],
}

pub(super) struct CalleeAccess {
    pub promised: Promised,
    pub token: Term,
    reach: Reach,
    approaches: Vec<Approach>,
    is_event: bool,
}

/// What the callees so far did to one byte of a `noalias` parameter's object.
#[derive(Clone, Copy)]
pub(super) struct Clash {
    ways: Ways,
    is_written: Term,
}

/// A callee that may not read has UB if it does. Where the sides differ in that, it counts as reading on both.
fn stray_reads(cx: &Context) -> Stake {
    let disputed = cx.world.pair.stakes.disputed;
    Stake { whole: disputed.whole & Powers::READS, pointers: disputed.pointers & Powers::READ }
}

/// Whether these are the two calls that an input picks to access the same byte.
fn are_picked(cx: &Context, tokens: [Term; 2]) -> Term {
    let g = cx.g;
    let picked = [0, 1].map(|it| cx.world.input(Input::Opaque(Key::of("clashing call").then(it)), TOKEN_BITS, &[]));
    let in_order = |[a, b]: [usize; 2]| g.and(g.eq(tokens[a], picked[0]), g.eq(tokens[b], picked[1]));
    g.and(cx.world.input(Input::CallerExploits(Key::of("calls")), 1, &[]), g.or(in_order([0, 1]), in_order([1, 0])))
}

impl Approach {
    fn new(cx: &Context, memory: &Memory, promises: &Promises, conduct: &Conduct, param: Exclusive) -> Self {
        let (g, block) = (cx.g, memory.resolve(cx.facts(), param.pointer).block);
        let ways = |access: ModRef, counts_exclusives: bool| {
            let (power, stray) = (Powers::of_access(access, Powers::READ), stray_reads(cx));
            let uses = |power: Powers| match access {
                ModRef::WRITE => conduct.may_if_disputed(memory, power),
                _ => g.bool((conduct.contract.powers() | stray.whole).contains(power)),
            };
            let as_errno = g.and(uses(Powers::of_access(access, Powers::READ_ERRNO)), memory.is_errno(block));
            let unrelated = g.or(as_errno, g.and(uses(power), memory.has_escaped(block)));
            let through = |ways: Ways, held: &Held| {
                let based = memory.carries(held.pointer, param.mark);
                let is_unsure = g.and(param.is_numbered, memory.carries(held.pointer, origin::UNKNOWN));
                let is_barred = match access {
                    ModRef::WRITE if cx.world.pair.stakes.disputed.pointers.contains(power) => {
                        g.not(conduct.may_with(memory, held, power))
                    }
                    ModRef::WRITE => memory.carries(held.pointer, origin::READ_ONLY),
                    _ => FALSE,
                };
                let is_related = if counts_exclusives { based } else { promises.is_exclusive(memory, held.pointer) };
                let is_there = g.and(held.is_held, memory.same_block(held.pointer.block, block));
                Ways {
                    based: g.or(
                        ways.based,
                        g.all([held.is_held, g.or(based, g.and(is_unsure, is_there)), g.not(is_barred)]),
                    ),
                    unrelated: g.or(ways.unrelated, g.all([g.not(is_related), is_there, g.not(is_barred)])),
                }
            };
            let strays = |held: &Held| if held.argument.is_some() { stray.pointers } else { stray.whole };
            let able = conduct.held.iter().filter(|held| (held.powers | strays(held)).contains(power));
            let ways = able.fold(Ways { based: FALSE, unrelated }, through);
            // Whichever way a forbidden access takes, it is UB.
            if param.access.contains(access) {
                ways
            } else {
                Ways { based: FALSE, unrelated: g.or(ways.based, ways.unrelated) }
            }
        };
        let has_plain_way = [ModRef::READ, ModRef::WRITE].map(|access| ways(access, false).unrelated);
        Self {
            mark: param.mark,
            block,
            reading: ways(ModRef::READ, true),
            writing: ways(ModRef::WRITE, true),
            has_plain_way,
        }
    }

    fn ways(&self, input: Input) -> Ways {
        if input == Input::CallWrites { self.writing } else { self.reading }
    }

    /// Whether the callee's access to the byte is based on the parameter.
    fn is_based(&self, memory: &Memory, token: Term, input: Input, at: Location) -> Term {
        let (g, ways) = (memory.g(), self.ways(input));
        match g.and(ways.based, memory.same_block(self.block, at.block)) {
            FALSE => FALSE,
            possible => g.and(
                possible,
                g.implies(
                    self.has_plain_way[usize::from(input == Input::CallWrites)],
                    memory.callee_does(Input::CallGoesThrough, token, at),
                ),
            ),
        }
    }
}

impl CalleeAccess {
    /// Whether the access and one of the callee's differ in what they are based on, given how to tell the latter.
    fn parts_from(&self, memory: &Memory, access: &Access, is_based: impl Fn(&Approach) -> [Term; 2]) -> Term {
        let g = memory.g();
        g.any(self.approaches.iter().filter_map(|approach| {
            let standing = access.promised.standings.iter().find(|standing| standing.mark == approach.mark)?;
            let [based, unrelated] = is_based(approach);
            Some(g.or(g.and(standing.based, unrelated), g.and(standing.unrelated, based)))
        }))
    }
}

impl Aliasing {
    pub(super) fn check_beside_callee(
        &self,
        cx: &mut Context,
        memory: &mut Memory,
        access: &Access,
        callee: &CalleeAccess,
    ) {
        let (g, at, token) = (cx.g, Location::from(access.pointer), callee.token);
        let by_tags = self.separation(cx, &callee.promised, &access.promised).sure;
        let both = g.and(access.promised.guard, callee.promised.guard);
        let kinds = [Input::CallWrites, Input::CallReads].into_iter().take(1 + usize::from(access.writes));
        let may_part = |input: Input| {
            let either = |it: &Approach| {
                [g.and(it.ways(input).based, memory.same_block(it.block, at.block)), it.ways(input).unrelated]
            };
            g.or(by_tags, callee.parts_from(memory, access, either))
        };
        let kinds: Vec<(Input, Term)> = kinds
            .filter(|&input| may_part(input) != FALSE)
            .map(|input| (input, g.and(both, callee.reach.allows(memory, input, at.block))))
            .filter(|&(_, may)| may != FALSE)
            .collect();
        if kinds.is_empty() {
            return;
        }
        let bytes: Vec<(Term, Location)> = match g.value_u64(access.size).filter(|&size| size <= MAX_LISTED_BYTES) {
            Some(size) => (0..size).map(|byte| (TRUE, memory.shifted(at, byte))).collect(),
            None => {
                cx.doubt(g.any(kinds.iter().map(|&(_, may)| may)), Approximation::LongAccessBesideCallee);
                let offset = cx.world.input(Input::CallOffset, cx.world.pair.pointer_bits, &[token]);
                vec![(g.ult(memory.distance(at.offset, offset), access.size), Location { offset, ..at })]
            }
        };
        let (mut overlap, mut breaks_parameter) = (FALSE, FALSE);
        let may_not_free = self.separation_outside_life(cx, &callee.promised, &access.promised).sure;
        for &(input, may) in &kinds {
            // Freeing an object writes all of it.
            let frees = match input {
                Input::CallWrites => cx.world.input(Input::CallFrees, 1, &[token, memory.identity(at.block)]),
                _ => FALSE,
            };
            for &(is_inside, byte) in &bytes {
                let accesses = g.and(is_inside, memory.callee_does(input, token, byte));
                let touches = g.and(may, g.or(frees, accesses));
                let is_based = |it: &Approach| {
                    let based = it.is_based(memory, token, input, byte);
                    [based, g.not(based)]
                };
                breaks_parameter = g.or(breaks_parameter, g.and(touches, callee.parts_from(memory, access, is_based)));
                overlap = g.or(overlap, g.and(may, g.or(g.and(accesses, by_tags), g.and(frees, may_not_free))));
            }
        }
        let surely = |it: &Approach| {
            let only_based =
                g.all([it.writing.based, g.not(it.writing.unrelated), memory.same_block(it.block, at.block)]);
            [only_based, g.not(it.writing.based)]
        };
        let condition = g.and(both, g.or(by_tags, callee.parts_from(memory, access, surely)));
        memory.note_apart(at, access.size, Apart { other: Other::Callee(token), condition });
        access.doubt_speculated(cx, memory, breaks_parameter);
        Separation::SURE.forbid(cx, memory, g.or(overlap, breaks_parameter));
    }

    /// What has been written, and is promised not to be read by a callee with these tags and arguments.
    pub fn closed_to_callee(
        &self,
        cx: &mut Context,
        memory: &Memory,
        promises: &Promises,
        passed: &[Held],
        contract: &Contract,
        tags: Tags,
    ) -> Vec<Span> {
        let g = cx.g;
        let callee =
            Promised { tagged: self.with_inherited(cx, promises, tags), guard: cx.guard(), standings: Vec::new() };
        let closed = |access: &Access| {
            let Access { pointer, size, .. } = *access;
            let reads_others = g.bool(contract.powers().intersects(Powers::READ | Powers::READ_ERRNO));
            let is_apart = |standing: &Standing| {
                let is_based = |it: &Held| memory.carries(it.pointer, standing.mark);
                let is_away = |it: &Held| g.not(memory.same_block(it.pointer.block, pointer.block));
                let is_given = g.any(passed.iter().map(is_based));
                let is_only_way = g.all(passed.iter().map(|it| g.or(is_based(it), is_away(it))));
                g.or(
                    g.all([standing.based, promises.is_only_copy(memory, pointer), g.not(is_given)]),
                    g.all([standing.unrelated, is_given, is_only_way, g.not(reads_others)]),
                )
            };
            let by_tags = self.separation(cx, &callee, &access.promised).sure;
            let is_closed = g.any(access.promised.standings.iter().map(is_apart).chain([by_tags]));
            let applies = g.all([access.promised.guard, memory.outer(pointer.block), is_closed]);
            (applies != FALSE).then(|| Span { applies, at: pointer.into(), size })
        };
        self.accesses.iter().filter(|access| access.writes).filter_map(closed).collect()
    }

    /// Checks what an unknown callee does against the earlier accesses, and remembers it.
    pub fn check_callee(
        &mut self,
        cx: &mut Context,
        memory: &mut Memory,
        promises: &Promises,
        conduct: &Conduct,
        tags: Tags,
        reach: &Reach,
    ) {
        let (g, stray, mut reach) = (cx.g, stray_reads(cx), reach.clone());
        if !(stray.whole | stray.pointers).is_empty() {
            reach.read = Outer::ALL;
        }
        if !cx.world.pair.restricts_callees
            || (reach.read.is_empty() && reach.written.is_empty() && reach.locals.is_empty())
        {
            return;
        }
        let callee = CalleeAccess {
            promised: Promised {
                tagged: self.with_inherited(cx, promises, tags),
                guard: cx.guard(),
                standings: Vec::new(),
            },
            token: conduct.token,
            reach,
            approaches: promises
                .exclusives()
                .map(|param| Approach::new(cx, memory, promises, conduct, param))
                .collect(),
            is_event: conduct.contract.has_side_effects(),
        };
        self.accesses.iter().for_each(|access| self.check_beside_callee(cx, memory, access, &callee));
        callee.approaches.iter().for_each(|approach| self.check_clash(cx, memory, &callee, approach));
        for earlier in &self.callees {
            let is_apart = self.separation(cx, &earlier.promised, &callee.promised).sure;
            let by_tags = is_apart != FALSE;
            if by_tags && memory.is_segment {
                cx.unmodelled(Key::default(), Approximation::DisjointCalls);
            } else if by_tags {
                let clash = g.all([earlier.promised.guard, is_apart, are_picked(cx, [earlier.token, callee.token])]);
                // The two may have no memory in common anyway.
                cx.doubt(clash, Approximation::DisjointCalls);
                Separation::SURE.forbid(cx, memory, clash);
            }
            let is_based = |callee: &CalleeAccess| {
                callee.approaches.iter().any(|it| g.or(it.reading.based, it.writing.based) != FALSE)
            };
            // Events stay in their order whatever they access.
            let may_move = !(earlier.is_event && callee.is_event);
            cx.doubt(
                g.bool(may_move && (by_tags || is_based(earlier) || is_based(&callee))),
                Approximation::DisjointCalls,
            );
        }
        self.callees.push(callee);
    }

    /// Callees alone break a `noalias` parameter if they write a byte and get at it in both ways, in one call or several.
    fn check_clash(&mut self, cx: &mut Context, memory: &Memory, callee: &CalleeAccess, approach: &Approach) {
        let (g, token) = (cx.g, callee.token);
        let at = Location { block: approach.block, ..any_byte(memory, Input::ClashingByte) };
        let is_picked = cx.world.input(Input::CallerExploits(Key::of("clash")), 1, &[]);
        let clash = self
            .clashes
            .entry(approach.mark)
            .or_insert(Clash { ways: Ways { based: FALSE, unrelated: FALSE }, is_written: FALSE });
        for input in [Input::CallWrites, Input::CallReads] {
            let touches =
                cx.here(g.and(callee.reach.allows(memory, input, at.block), memory.callee_does(input, token, at)));
            let (ways, uses) = (approach.ways(input), |way: &str| Input::CallDerives(Key::of(way)));
            let [based, unrelated] = ["based", "unrelated"].map(|way| cx.world.input(uses(way), 1, &[token]));
            clash.ways.based = g.or(clash.ways.based, g.all([touches, ways.based, based]));
            clash.ways.unrelated = g.or(clash.ways.unrelated, g.all([touches, ways.unrelated, unrelated]));
            clash.is_written = g.or(clash.is_written, g.and(touches, g.bool(input == Input::CallWrites)));
        }
        let is_broken = g.all([is_picked, clash.is_written, clash.ways.based, clash.ways.unrelated]);
        Separation::SURE.forbid(cx, memory, is_broken);
    }
}
