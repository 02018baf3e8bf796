//! `memcpy`, `memmove` and `memset`, as intrinsics or as functions of the library.

use crate::semantics::access::{Granted, Manner, Monitor, Range};
use crate::semantics::attributes::aliasing::Tags;
use crate::semantics::attributes::promises::Touch;
use crate::semantics::calls::volatile::{self, VolatileEvent};
use crate::semantics::calls::{Calls, Invocation};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Content;
use crate::semantics::metadata::{attachment, node, number, tuple};
use crate::semantics::operations::integer::exceeds_unsigned;
use crate::term::{FALSE, Key, TRUE, Term};
use crate::value::Scalar;
use crate::{Approximation, Side};
use gepard_ir::{AttributeKind, Inst, Metadata, MetadataKind, ModRef, Module};

#[derive(Clone, Copy, PartialEq)]
pub enum Transfer {
    Copy,
    Move,
    Set,
}

impl Transfer {
    pub fn as_intrinsic(
        self,
        cx: &mut Context,
        monitor: &mut Monitor,
        calls: &mut Calls,
        call: &Invocation,
    ) -> Exec<()> {
        let (g, size) = (cx.g, size_of(cx, call));
        note_lost_inline(cx);
        if call.args[3][0].bits == FALSE {
            return self.perform(cx, monitor, call, size, false);
        }
        let source = (self != Self::Set).then_some((call.args[1][0], size));
        let event = VolatileEvent { name: if self == Self::Set { "memset" } else { "copy" }, leaves: &[], source };
        cx.doubt(g.is_zero(size), Approximation::EmptyVolatileTransfer);
        if let Some((source, _)) = source {
            // The event shows these bytes, also if it never returns.
            let source = cx.world.settle(&[source])[0];
            let happens = g.and(g.not(g.is_zero(size)), monitor.memory.is_dereferenceable(cx, source, size));
            let pointer = monitor.memory.resolve(cx.facts(), source);
            monitor.check_aliasing(cx, Touch { happens, pointer, size, access: ModRef::READ }, call.tags());
        }
        volatile::signal(cx, monitor, calls, event, call.operation)?;
        if call.call.attributes.has(AttributeKind::NoSync) {
            cx.unchecked_here(cx.point.subject.named("nosync"), Approximation::ContradictedCallee);
        }
        let (entered, destination) = (cx.guard(), call.args[0][0]);
        let to_memory = volatile::is_to_memory(cx, &monitor.memory, destination, size);
        let from_memory = source.map_or(TRUE, |(source, _)| volatile::is_to_memory(cx, &monitor.memory, source, size));
        cx.narrow(g.and(to_memory, from_memory));
        if cx.guard() != FALSE {
            self.perform(cx, monitor, call, size, true)?;
        }
        cx.set_guard(entered);
        cx.narrow(g.and(g.not(to_memory), from_memory));
        if let Some((source, _)) = source.filter(|_| cx.guard() != FALSE) {
            monitor.access(cx, source, call.range(1, size, ModRef::READ));
        }
        cx.set_guard(entered);
        cx.narrow(g.and(to_memory, g.not(from_memory)));
        if cx.guard() != FALSE {
            let (token, to) =
                (calls.last_token(), monitor.access(cx, destination, call.range(0, size, ModRef::WRITE)).at);
            monitor.memory.put(cx, to, size, Content::Foreign(token, Default::default()));
        }
        cx.set_guard(entered);
        Ok(())
    }

    pub fn as_function(self, cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Exec<()> {
        let size = size_of(cx, call);
        note_lost_inline(cx);
        self.perform(cx, monitor, call, size, false)
    }

    fn perform(
        self,
        cx: &mut Context,
        monitor: &mut Monitor,
        call: &Invocation,
        size: Term,
        is_volatile: bool,
    ) -> Exec<()> {
        let (destination, source) = (call.args[0][0], call.args[1][0]);
        let range = |index: usize, access: ModRef| {
            let range = call.range(index, size, access);
            Range { manner: Manner { is_volatile, ..range.manner }, ..range }
        };
        if self == Self::Set {
            let to = monitor.access(cx, destination, range(0, ModRef::WRITE)).at;
            let byte = source;
            // Each byte is a use of its own, so bytes of undef need not be equal.
            let content = match (cx.world.is_wholly_undef(byte.bits), byte.poison) {
                (TRUE, FALSE) => Content::Uninitialized,
                _ => {
                    cx.doubt(cx.world.may_hold_undef(&[byte]), Approximation::RepeatedUndefLane);
                    Content::Fill(monitor.memory.number_byte(cx.g.zext(byte.bits, 8), byte.poison))
                }
            };
            monitor.memory.put(cx, to, size, content);
            return Ok(());
        }
        monitor.refuse_argument_list(cx, source.block)?;
        let Granted { at: from, is_unreadable } = monitor.access(cx, source, range(1, ModRef::READ));
        let to = monitor.access(cx, destination, range(0, ModRef::WRITE)).at;
        if self == Self::Copy {
            monitor.forbid_overlap(cx, [from, to], size);
        } else if call.contract().params.iter().any(|param| param.no_alias) {
            monitor.forbid_overlap(cx, [from, to], size);
            let is_same = cx.g.and(monitor.memory.same_block(from.block, to.block), cx.g.eq(from.offset, to.offset));
            cx.ub(cx.g.and(is_same, cx.g.not(cx.g.is_zero(size))), "a move between noalias arguments that are equal");
        }
        let copied = monitor.memory.locals_in(from.block).into_iter().map(|(index, _)| &monitor.memory.locals[index]);
        if copied.into_iter().any(|it| it.may_hold_itself && cx.facts().reduce(cx.g, it.escaped) != TRUE) {
            cx.gap(Approximation::CopiedSelfPointer);
        }
        check_fields(cx, monitor, call);
        note_padding(cx, call);
        monitor.memory.put(cx, to, size, Content::Copy(from));
        monitor.memory.put_where(cx, is_unreadable, to, size, monitor.memory.poison_fill());
        Ok(())
    }
}

/// An `inline` transfer promises not to call the library, which any other may.
fn note_lost_inline(cx: &mut Context) {
    let change = |prefix| cx.world.pair.change_in_calls(prefix);
    let loses_inline = ["llvm.memcpy.inline", "llvm.memset.inline"].into_iter().any(|it| change(it).is_lt());
    if loses_inline
        && ["llvm.memcpy.p", "llvm.memmove", "llvm.memset.p", "mem"].into_iter().any(|it| change(it).is_gt())
    {
        cx.gap(Approximation::LibraryCall);
    }
}

fn size_of(cx: &mut Context, call: &Invocation) -> Term {
    let (g, pointer_bits) = (cx.g, cx.world.pair.pointer_bits);
    let length = cx.well_defined(&call.args[2], "a poison or undef length")[0].bits;
    cx.ub(exceeds_unsigned(g, length, pointer_bits), "an access outside the pointer's object");
    g.zext(length, pointer_bits)
}

/// `!tbaa.struct` gives each field of a copy its own tag.
fn check_fields(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) {
    let module = cx.module;
    let Some(fields) = attachment(call.at.inst, MetadataKind::TbaaStruct) else { return };
    for field in tuple(module, fields).chunks_exact(3) {
        let [offset, size] = extent(module, field);
        let Some(tag) = node(&field[2]) else { continue };
        for (arg, access) in [(&call.args[1], ModRef::READ), (&call.args[0], ModRef::WRITE)] {
            let start = monitor.memory.resolve(cx.facts(), cx.world.settle(arg)[0]);
            let pointer = Scalar { bits: monitor.memory.advance(start.bits, cx.world.word(offset)), ..start };
            let touch = Touch { happens: cx.g.bool(size > 0), pointer, size: cx.world.word(size), access };
            let tags = Tags { tbaa: Some(tag), ..Tags::default() };
            monitor.check_aliasing(cx, touch, tags);
            monitor.note_visit(cx, touch, Range::unaligned(touch.size, access, tags));
        }
    }
}

/// The ranges of a copy that `!tbaa.struct` leaves to no field.
fn padding(module: &Module, copy: &Inst) -> Vec<[u64; 2]> {
    let Some(fields) = attachment(copy, MetadataKind::TbaaStruct) else { return Vec::new() };
    let length = match copy.operands.get(3) {
        Some(&gepard_ir::Value::Const(id)) => number(module, &Metadata::Const(id)).and_then(|it| it.to_u64()),
        _ => None,
    };
    let (length, mut end, mut gaps) = (length.unwrap_or(u64::MAX), 0, Vec::new());
    for [offset, size] in tuple(module, fields).chunks_exact(3).map(|it| extent(module, it)).chain([[length, 0]]) {
        gaps.extend((end < offset.min(length)).then_some([end, offset.min(length)]));
        end = end.max(offset.saturating_add(size));
    }
    gaps
}

fn extent(module: &Module, field: &[Metadata]) -> [u64; 2] {
    [0, 1].map(|index| number(module, &field[index]).and_then(|it| it.to_u64()).unwrap_or(0))
}

/// Padding need not be copied, and yet the model copies it.
fn note_padding(cx: &mut Context, call: &Invocation) {
    let (pair, gaps) = (cx.world.pair, padding(cx.module, call.at.inst));
    if gaps.is_empty() {
        return;
    }
    cx.unmodelled(
        gaps.iter().flatten().fold(Key::of("padding"), |key, &it| key.then(it)),
        Approximation::UncheckedMetadata,
    );
    let name = cx.module.callee_name(call.at.inst);
    let alike =
        |side: Side| pair.calls_of(side, name).iter().filter(|it| padding(pair.module(side), it) == gaps).count();
    let unlike = |side: Side| pair.calls_of(side, name).len() - alike(side);
    if alike(Side::Target) > alike(Side::Source) && unlike(Side::Target) < unlike(Side::Source) {
        cx.gap(Approximation::UncheckedMetadata);
    }
    cx.doubt(cx.g.bool(alike(Side::Target) < alike(Side::Source)), Approximation::UncheckedMetadata);
}
