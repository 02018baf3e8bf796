//! Stack slots that callees only borrow. A pass saves a copy by lending another object in place of such a slot.
//!
//! A callee that captures nothing can tell the two apart only by their contents, or by getting at the other object in
//! a second way. So the target's call is made with a stand-in for the source's slot, which is filled from that object
//! and copied back, and the second way is UB. The calls of the two sides can then be compared as any others.

use super::UnknownCall;
use crate::Side;
use crate::contract::{Contract, Powers};
use crate::semantics::access::{Manner, Monitor, Range};
use crate::semantics::attributes::Flow;
use crate::semantics::context::Context;
use crate::semantics::memory::{Content, Location, Name, Reach, Request, Span, Storage};
use crate::semantics::plan::Plan;
use crate::term::{FALSE, Input, Site, TRUE, Term};
use crate::value::Scalar;
use crate::world::{Pair, calls_reserved};
use gepard_ir::{ConstKind, Function, Inst, InstId, ModRef, Module, Op, Type, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// One argument of two calls that stand for each other.
#[derive(Clone, Copy)]
struct Position {
    /// The target's.
    call: InstId,
    index: usize,
    /// On each side, what the argument is an offset from.
    bases: [Value; 2],
    offsets: [u64; 2],
    is_borrowed: bool,
    is_written: bool,
}

/// A slot of the source.
struct Loan {
    alloca: InstId,
    size: u64,
    align: u64,
    positions: Vec<Position>,
    stand_in: Option<Scalar>,
}

#[derive(Default)]
pub struct Loans(Vec<Loan>);

/// What a stand-in was filled from.
pub struct LentCopy {
    original: Scalar,
    at: Location,
    stand_in: Scalar,
    range: Range,
    powers: Powers,
}

/// Looks through steps by a constant number of bytes.
fn base_of(module: &Module, function: &Function, pointer: Value) -> (Value, u64) {
    if let Value::Inst(id) = pointer
        && let (Op::Gep { source, .. }, &[base, Value::Const(step)]) =
            (&function.insts[id].op, &function.insts[id].operands[..])
        && let (Type::Int(8), ConstKind::Int(step)) = (&module.types[*source], &module.consts[step].kind)
    {
        return (base, step.to_u64().unwrap_or(u64::MAX));
    }
    (pointer, 0)
}

/// The size and the alignment of an alloca of one value.
fn layout_of(module: &Module, function: &Function, value: Value) -> Option<(u64, u64)> {
    let Value::Inst(id) = value else { return None };
    let (&Op::Alloca { ty, align, .. }, []) = (&function.insts[id].op, &function.insts[id].operands[..]) else {
        return None;
    };
    Some((
        module.layout.alloc_size(&module.types, ty)?,
        align.unwrap_or_else(|| module.layout.preferred_align(&module.types, ty)),
    ))
}

/// The calls that are not followed, by their callees' names.
fn unknown_calls<'p>(
    pair: &Pair<'p>,
    side: Side,
    function: &'p Function,
) -> IndexMap<&'p str, Vec<(InstId, &'p Inst)>> {
    let (module, mut calls) = (pair.module(side), IndexMap::<_, Vec<_>>::new());
    for (id, inst) in
        function.instructions().filter(|(_, inst)| inst.op.call().is_some() && !calls_reserved(module, inst))
    {
        if !(pair.scope.follow_calls
            && module.callee(inst).is_some_and(|id| Pair::exact_definition(module, id).is_some()))
        {
            calls.entry(module.callee_name(inst)).or_default().push((id, inst));
        }
    }
    calls
}

/// Calls of one callee stand for each other in order, if both sides have as many.
fn positions(pair: &Pair, functions: [&Function; 2]) -> Vec<Position> {
    let [old, new] = [Side::Source, Side::Target].map(|side| unknown_calls(pair, side, functions[side as usize]));
    let lists = old.iter().filter_map(|(name, old)| Some((old, new.get(name).filter(|new| new.len() == old.len())?)));
    let mut positions = Vec::new();
    for (&(_, old), &(call, new)) in lists.flat_map(|(old, new)| old.iter().zip(new)) {
        let insts = [old, new];
        let contracts = [0, 1].map(|side| {
            let (module, call) = (pair.modules[side], insts[side].op.call());
            let callee = module.callee(insts[side]).and_then(|id| module.globals[id].function());
            Contract::new(call, callee, call.map_or(0, |call| call.args.len()))
        });
        for index in 0..contracts[0].params.len().min(contracts[1].params.len()) {
            let found =
                [0, 1].map(|side| base_of(pair.modules[side], functions[side], insts[side].operands[index + 1]));
            let borrows = |it: &Contract| {
                it.params[index].captures_in_result.is_empty()
                    && it.params[index].by_value.is_none()
                    && !it.params[index].returned
            };
            let is_written = contracts[0].powers_over(index).contains(Powers::WRITE);
            let (bases, offsets) = (found.map(|it| it.0), found.map(|it| it.1));
            positions.push(Position {
                call,
                index,
                bases,
                offsets,
                is_borrowed: contracts.iter().all(borrows),
                is_written,
            });
        }
    }
    positions
}

impl Loans {
    /// The slots of the function under test in whose place the target does not simply lend one of its own.
    pub fn of(pair: &Pair) -> Self {
        let (Some(source), Some(target)) = (pair.function(Side::Source), pair.function(Side::Target)) else {
            return Self::default();
        };
        if !source.instructions().any(|(_, inst)| matches!(inst.op, Op::Alloca { .. })) {
            return Self::default();
        }
        let (all, mut plan) = (positions(pair, [source, target]), None);
        let mut by_base = IndexMap::<Value, Vec<Position>>::new();
        all.iter().for_each(|position| by_base.entry(position.bases[0]).or_default().push(*position));
        let mut uses = FxHashMap::<Value, usize>::default();
        all.iter().for_each(|position| *uses.entry(position.bases[1]).or_default() += 1);
        let loan = |(base, positions): (Value, Vec<Position>)| {
            let (Value::Inst(alloca), (size, align)) = (base, layout_of(pair.modules[0], source, base)?) else {
                return None;
            };
            let other = positions[0].bases[1];
            let is_kept = layout_of(pair.modules[1], target, other).is_some_and(|it| it.0 >= size)
                && uses[&other] == positions.len()
                && positions.iter().all(|it| it.bases[1] == other && it.offsets[0] == it.offsets[1]);
            let is_plain = positions.iter().all(|it| it.is_borrowed && it.offsets[0] < size)
                && positions.windows(2).all(|two| two[0].call != two[1].call);
            if is_kept || !is_plain {
                return None;
            }
            let flow =
                Flow::of(pair.modules[0], source, plan.get_or_insert_with(|| Plan::new(pair.modules[0], source)), base);
            (!flow.escapes() && !flow.merges && flow.calls == positions.len()).then_some(Loan {
                alloca,
                size,
                align,
                positions,
                stand_in: None,
            })
        };
        Self(by_base.into_iter().filter_map(loan).collect())
    }

    /// For an alloca of the source that is lent, whether a callee may write it.
    pub fn is_filled(&self, alloca: InstId) -> Option<bool> {
        self.0.iter().find(|loan| loan.alloca == alloca).map(|loan| loan.positions.iter().any(|it| it.is_written))
    }

    /// Puts stand-ins in the place of the target's arguments.
    pub(super) fn lend(&mut self, cx: &mut Context, monitor: &mut Monitor, call: &mut UnknownCall) -> Vec<LentCopy> {
        let (g, site, mut copies) = (cx.g, cx.point.site, Vec::new());
        let is_target = cx.side == Side::Target;
        for loan in self.0.iter_mut().filter(|_| is_target) {
            let Some(&Position { index, offsets, .. }) = loan.positions.iter().find(|it| Some(it.call) == call.inst)
            else {
                continue;
            };
            let (&[pointer], size) = (&call.args[index].value[..], cx.world.word(loan.size)) else { continue };
            if !pointer.is_pointer() {
                continue;
            }
            cx.point.site = site.named("loan").then(index as u64);
            let stand_in = *loan.stand_in.get_or_insert_with(|| {
                let name = &Name::Described(format!("a copy of argument {}", index + 1));
                let request = Request { name, storage: Storage::Stack, size, align: loan.align, space: 0 };
                let stand_in = monitor.memory.allocate(
                    Site::default().named("loan").then(loan.alloca.as_u32().into()),
                    request,
                    TRUE,
                );
                monitor.memory.start_life(stand_in.block, TRUE);
                monitor.memory.mark_as_lent(stand_in.block);
                stand_in
            });
            let offset = cx.world.word(offsets[0]);
            let original = Scalar { bits: monitor.memory.distance(offset, pointer.bits), ..pointer };
            let (manner, powers) =
                (Manner { is_tail: call.is_tail, ..Manner::default() }, call.contract.powers_over(index));
            let range = Range { size, align: loan.align, access: ModRef::READ, tags: call.tags, manner };
            let at = Location::from(monitor.memory.resolve(cx.facts(), cx.world.settle(&[original])[0]));
            let is_unreadable =
                if powers.contains(Powers::READ) { monitor.access(cx, original, range).is_unreadable } else { FALSE };
            monitor.memory.put(cx, stand_in.into(), size, Content::Copy(at));
            monitor.memory.put_where(
                cx,
                g.or(is_unreadable, original.poison),
                stand_in.into(),
                size,
                monitor.memory.poison_fill(),
            );
            call.args[index].value[0] = Scalar { bits: offset, ..stand_in };
            copies.push(LentCopy { original, at, stand_in, range, powers });
        }
        cx.point.site = site;
        copies
    }
}

/// Copies back what the callee may have written, and checks that it did not get at the originals in another way.
pub(super) fn take_back(cx: &mut Context, monitor: &mut Monitor, token: Term, reach: &Reach, copies: &[LentCopy]) {
    let (g, site, what) =
        (cx.g, cx.point.site, "the callee gets at one object in two ways, where the source gives it a copy");
    for (number, copy) in copies.iter().enumerate().filter(|(_, copy)| copy.powers.intersects(Powers::ACCESS)) {
        let (memory, writes) = (&monitor.memory, copy.powers.contains(Powers::WRITE));
        let byte =
            Location { offset: cx.world.input(Input::CallOffset, cx.world.pair.pointer_bits, &[token]), ..copy.at };
        let span = |copy: &LentCopy| Span { applies: TRUE, at: copy.at, size: copy.range.size };
        let does =
            |input: Input| g.and(reach.allows(memory, input, byte.block), memory.callee_does(input, token, byte));
        let clashing = copies[..number].iter().filter(|other| {
            (other.powers | copy.powers).contains(Powers::WRITE) && other.powers.intersects(Powers::ACCESS)
        });
        let by_loan = g.any(clashing.map(|other| memory.spans(span(other), byte)));
        let clashes = g.any([by_loan, does(Input::CallWrites), if writes { does(Input::CallReads) } else { FALSE }]);
        cx.ub(g.and(memory.spans(span(copy), byte), clashes), what);
        if writes {
            cx.point.site = site.named("return").then(number as u64);
            let to = monitor.access(cx, copy.original, Range { access: ModRef::WRITE, ..copy.range }).at;
            monitor.memory.put(cx, to, copy.range.size, Content::Copy(copy.stand_in.into()));
        }
    }
    cx.point.site = site;
}
