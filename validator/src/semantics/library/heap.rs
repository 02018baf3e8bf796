//! Allocation functions: the C and C++ libraries', and any with `allockind`.
//!
//! An allocation can always succeed, which lets a pass remove it. It can also fail if the heap is short, which is an
//! input, so that a pass may not turn it into a failure.

use super::Prototype;
use crate::semantics::access::Monitor;
use crate::semantics::calls::{Invocation, Requested, SizeArguments, TOKEN_BITS, any_size};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Name, Request, Storage};
use crate::term::{Choice, FALSE, Input, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::block;
use gepard_ir::{Attribute, AttributeKind};

/// What an allocation function does. Numbers are positions of arguments.
#[derive(Default)]
pub struct Allocator {
    size: Option<SizeArguments>,
    align: Option<usize>,
    /// The object to free, after copying it if there is a new one.
    old: Option<usize>,
    allocates: bool,
    zeroed: bool,
    never_fails: bool,
    /// Whether it aligns for any fundamental type that fits.
    standard: bool,
}

impl Allocator {
    pub(super) fn of_library(prototype: &Prototype) -> Option<Self> {
        use Leaf::{Int, Pointer};
        let size = |size: usize, count: Option<usize>| Some(SizeArguments { size, count });
        let new = Self { size: size(0, None), allocates: true, standard: true, ..Self::default() };
        Some(match (prototype.name, prototype.params, prototype.result) {
            ("malloc", [Int(_)], [Pointer]) => new,
            ("calloc", [Int(_), Int(_)], [Pointer]) => Self { size: size(0, Some(1)), zeroed: true, ..new },
            ("realloc", [Pointer, Int(_)], [Pointer]) => Self { size: size(1, None), old: Some(0), ..new },
            ("aligned_alloc", [Int(_), Int(_)], [Pointer]) => {
                Self { size: size(1, None), align: Some(0), standard: false, ..new }
            }
            ("_Znwm" | "_Znam" | "_Znwj" | "_Znaj", [Int(_)], [Pointer]) => Self { never_fails: true, ..new },
            ("free" | "_ZdlPv" | "_ZdaPv", [Pointer], [])
            | ("_ZdlPvm" | "_ZdaPvm" | "_ZdlPvj" | "_ZdaPvj", [Pointer, Int(_)], []) => {
                Self { old: Some(0), ..Self::default() }
            }
            _ => return None,
        })
    }

    pub fn of_attributes(call: &Invocation, result: &[Leaf]) -> Option<Self> {
        let Attribute::Other(_, kinds) = call.attribute(AttributeKind::AllocKind)? else { return None };
        let has = |kind: &str| kinds.trim_matches('"').split(',').any(|listed| listed == kind);
        let marked = |kind: AttributeKind| {
            let declared = |index: usize| call.callee?.params.get(index);
            (0..call.args.len()).find(|&index| {
                call.call.args[index].has(kind) || declared(index).is_some_and(|it| it.attributes.has(kind))
            })
        };
        let allocates = has("alloc") || has("realloc");
        let old = if has("free") || has("realloc") { Some(marked(AttributeKind::AllocPtr)?) } else { None };
        let fits = if allocates { result == [Leaf::Pointer] } else { result.is_empty() };
        fits.then(|| Self {
            size: call.size_arguments(),
            align: marked(AttributeKind::AllocAlign),
            old,
            allocates,
            zeroed: has("zeroed"),
            ..Self::default()
        })
    }

    pub fn call(&self, cx: &mut Context, monitor: &mut Monitor, name: &str, call: &Invocation) -> Exec<Value> {
        let g = cx.g;
        let define = |arg: &Value| cx.well_defined(arg, "a poison or undef argument of an allocation function");
        let args: Vec<Value> = call.args.iter().map(define).collect();
        let old = self.old.map(|index| args[index][0]).filter(|old| old.is_pointer());
        if !self.allocates {
            if let Some(old) = old {
                free(cx, monitor, old, TRUE);
            }
            return Ok(Value::new());
        }

        monitor.promises.note_allocation(cx, &call.contract());
        let unknown_size = || Requested { size: any_size(cx, g.zero(TOKEN_BITS)), is_too_large: FALSE };
        let Requested { size, is_too_large } =
            self.size.and_then(|it| it.product(cx, &args)).unwrap_or_else(unknown_size);
        let align = self.alignment(cx, call, &args, size)?;
        let fails = if self.never_fails || call.call.ret.has(AttributeKind::NonNull) {
            // It would throw, which is not followed.
            cx.exceed(is_too_large);
            FALSE
        } else {
            g.or(is_too_large, g.and(cx.world.input(Input::HeapIsShort, 1, &[]), cx.choose(Choice::Other, 0, FALSE)))
        };
        let memory = &mut monitor.memory;
        let described = || Name::Described(format!("@{name}{}", memory.locals.len()));
        let name = &call.at.inst.name.as_deref().map_or_else(described, |name| Name::Value(name.into()));
        let fresh = memory.create(cx, Request { name, storage: Storage::Heap, size, align, space: 0 }, g.not(fails));
        if self.zeroed {
            memory.put(cx, fresh.into(), size, Content::Fill(memory.number_byte(g.zero(8), FALSE)));
        }
        if let Some(old) = old {
            let old = free(cx, monitor, old, g.not(fails));
            let old_size = monitor.memory.size(old.block);
            monitor.memory.put(
                cx,
                fresh.into(),
                g.ite(g.ult(old_size, size), old_size, size),
                Content::Copy(old.into()),
            );
        }
        Ok([Scalar::select(g, fails, monitor.memory.zero(Leaf::Pointer), fresh)].into())
    }

    fn alignment(&self, cx: &Context, call: &Invocation, args: &[Value], size: Term) -> Exec<u64> {
        let declared = call.callee.and_then(|callee| callee.ret_attributes.int(AttributeKind::Align));
        let claimed = declared.max(call.call.ret.int(AttributeKind::Align));
        let natural =
            cx.g.value_u64(size).filter(|&size| self.standard && size > 0).map(|size| 1 << size.ilog2().min(3));
        let asked = match self.align.map(|index| cx.g.value_u64(args[index][0].bits)) {
            None => None,
            Some(Some(align)) if align.is_power_of_two() => Some(align),
            Some(_) => return cx.unsupported("an allocation whose alignment is not a constant power of two"),
        };
        Ok(claimed.max(natural).max(asked).unwrap_or(1))
    }
}

/// Checks that the pointer is null or the start of a live heap object, and frees that where `happens` holds.
fn free(cx: &mut Context, monitor: &mut Monitor, pointer: Scalar, happens: Term) -> Scalar {
    let (g, memory) = (cx.g, &mut monitor.memory);
    let (null, resolved) = (memory.is_null(pointer), memory.resolve(cx.facts(), pointer));
    let valid =
        g.all([g.is_zero(resolved.bits), memory.is_heap(resolved.block), memory.is_alive(cx.facts(), resolved.block)]);
    // A heap object is not at null, which spares the look at its address.
    cx.ub(g.not(g.or(valid, null)), "a free of what is not a live heap object");
    monitor.promises.check_free(cx, memory, g.and(happens, valid), resolved);
    memory.free(cx.here(g.and(happens, valid)), resolved.block);
    Scalar { block: g.ite(valid, resolved.block, cx.world.block(block::NONE)), ..resolved }
}
