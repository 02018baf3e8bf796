//! Allocation functions: the C and C++ libraries', and any with `allockind`.
//!
//! An allocation can always succeed, which lets a pass remove it. Whether the heap is short enough for it to fail, and
//! how well it happens to align, are inputs, so that neither side can pick what suits it.

use super::{Prototype, conduct};
use crate::contract::{Contract, Powers};
use crate::semantics::access::{Granted, Monitor};
use crate::semantics::attributes::aliasing::Tags;
use crate::semantics::attributes::promises::Touch;
use crate::semantics::calls::{Calls, Invocation, Requested, SizeArguments, UnknownCall, any_size, at_least};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Memory, Name, Request, Storage, TOKEN_BITS};
use crate::term::{Choice, FALSE, Input, Key, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::{block, calls_reserved};
use crate::{Approximation, Side};
use gepard_ir::{Attribute, AttributeKind, Inst, InstId, MemoryEffects, ModRef, Module, Type};

/// What a new object holds.
#[derive(Clone, Copy, Default, PartialEq)]
enum Contents {
    Uninitialized,
    Zeros,
    /// Whatever the allocator put there.
    #[default]
    Unknown,
}

/// What an allocation function does. Numbers are positions of arguments.
#[derive(Default)]
pub struct Allocator {
    family: Key,
    size: Option<SizeArguments>,
    align: Option<usize>,
    /// The object to free, after copying it if there is a new one.
    old: Option<usize>,
    /// The `std::nothrow` that only picks the function.
    tag: Option<usize>,
    /// Whether it is a `delete` that is told the size.
    is_sized: bool,
    allocates: bool,
    contents: Contents,
    /// It throws where another returns null.
    never_fails: bool,
    /// It is known only by its attributes.
    is_custom: bool,
    /// Whether it aligns for any fundamental type that fits.
    standard: bool,
}

impl Allocator {
    pub(super) fn of_library(prototype: &Prototype) -> Option<Self> {
        use Leaf::{Int, Pointer};
        let size = |size: usize, count: Option<usize>| Some(SizeArguments { size, count });
        if let Some(operator) = Self::of_operator(prototype) {
            return Some(operator);
        }
        let family = Key::of("malloc");
        let (contents, plain) = (Contents::Uninitialized, Self { family, ..Self::default() });
        let new = Self { size: size(0, None), allocates: true, standard: true, contents, ..plain };
        Some(match (prototype.name, prototype.params, prototype.result) {
            ("malloc", [Int(_)], [Pointer]) => new,
            ("calloc", [Int(_), Int(_)], [Pointer]) => {
                Self { size: size(0, Some(1)), contents: Contents::Zeros, ..new }
            }
            ("realloc", [Pointer, Int(_)], [Pointer]) => Self { size: size(1, None), old: Some(0), ..new },
            ("reallocarray", [Pointer, Int(_), Int(_)], [Pointer]) => {
                Self { size: size(1, Some(2)), old: Some(0), ..new }
            }
            ("aligned_alloc" | "memalign", [Int(_), Int(_)], [Pointer]) => {
                Self { size: size(1, None), align: Some(0), standard: false, ..new }
            }
            ("free", [Pointer], []) => Self { old: Some(0), ..plain },
            _ => return None,
        })
    }

    /// `new` and `delete` in all their forms, by their mangled names: plain, sized, aligned and `nothrow`.
    fn of_operator(prototype: &Prototype) -> Option<Self> {
        use Leaf::{Int, Pointer};
        const ALIGNED: &str = "St11align_val_t";
        let (operator, rest) = prototype.name.split_at_checked(4)?;
        let (rest, is_nothrow) = rest.strip_suffix("RKSt9nothrow_t").map_or((rest, false), |rest| (rest, true));
        let (rest, is_aligned) = rest.strip_suffix(ALIGNED).map_or((rest, false), |rest| (rest, true));
        // These are LLVM's names for the families.
        let family = Key::of(if operator.ends_with('a') { "_Znam" } else { "_Znwm" }).named(if is_aligned {
            ALIGNED
        } else {
            ""
        });
        let leading = prototype.params.len().checked_sub(usize::from(is_aligned) + usize::from(is_nothrow))?;
        let plain = Self { family, tag: is_nothrow.then(|| prototype.params.len() - 1), ..Self::default() };
        match (operator, rest, &prototype.params[..leading], prototype.result) {
            ("_Znw" | "_Zna", "m" | "j", [Int(_)], [Pointer]) => Some(Self {
                size: Some(SizeArguments { size: 0, count: None }),
                align: is_aligned.then_some(1),
                allocates: true,
                contents: Contents::Uninitialized,
                never_fails: !is_nothrow,
                standard: true,
                ..plain
            }),
            ("_Zdl" | "_Zda", "Pv", [Pointer], []) | ("_Zdl" | "_Zda", "Pvm" | "Pvj", [Pointer, Int(_)], []) => {
                Some(Self { old: Some(0), is_sized: leading == 2, ..plain })
            }
            _ => None,
        }
    }

    /// Whether attributes that describe it so say what it does.
    pub(super) fn fits(&self, call: &Invocation, stated: Option<&Self>) -> bool {
        let size = |it: Option<SizeArguments>| it.map(|it| (it.size, it.count));
        [None, size(self.size)].contains(&size(call.size_arguments()))
            && stated.is_none_or(|stated| {
                (self.allocates, self.old) == (stated.allocates, stated.old)
                    && [Contents::Unknown, self.contents].contains(&stated.contents)
                    && [None, self.align].contains(&stated.align)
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
        let declared = call.callee.and_then(|callee| callee.attributes.text("alloc-family"));
        let stated =
            [(Contents::Zeros, "zeroed"), (Contents::Uninitialized, "uninitialized")].into_iter().find(|it| has(it.1));
        fits.then(|| Self {
            family: Key::of(call.call.attributes.text("alloc-family").or(declared).unwrap_or_default()),
            size: call.size_arguments(),
            align: marked(AttributeKind::AllocAlign),
            old,
            allocates,
            is_custom: true,
            contents: stated.map_or(Contents::Unknown, |(contents, _)| contents),
            ..Self::default()
        })
    }

    pub fn call(
        &self,
        cx: &mut Context,
        monitor: &mut Monitor,
        calls: &mut Calls,
        name: &str,
        call: &Invocation,
    ) -> Exec<Value> {
        let g = cx.g;
        let args = self.define_arguments(cx, name, call);
        if !call.contract().powers().contains(Powers::READ_INACCESSIBLE | Powers::WRITE_INACCESSIBLE) {
            let has_state = cx.world.input(Input::CallerExploits(Key::of(name).named("state")), 1, &[]);
            cx.ub(has_state, "an allocator uses inaccessible memory where an attribute of the call rules that out");
        }
        if cx.world.pair.keeps_calls(name) {
            let old = self.old.filter(|_| !self.allocates).map(|index| args[index][0]).filter(|it| it.is_pointer());
            calls.change_hidden_state(cx, old.map_or(TRUE, |old| g.not(monitor.memory.is_null(old))));
        }
        if !self.allocates {
            self.free(cx, monitor, call, &args, TRUE);
            if self.is_custom
                && !conduct::show_effects(cx, monitor, calls, name, call, self.old)?
                && conduct::may_give_up(call)
            {
                let fails = runs_short(cx, call, cx.world.word(0));
                conduct::give_up(cx, monitor, calls, call, fails);
            }
            return Ok(Value::new());
        }

        let is_event = self.is_custom && conduct::show_effects(cx, monitor, calls, name, call, self.old)?;
        let is_open = self.size.is_none() || self.contents == Contents::Unknown;
        // The state by which two of its objects differ is kept only if the calls pair up.
        let pair = cx.world.pair;
        if self.contents == Contents::Unknown && !pair.keeps_calls(name) && pair.calls_of(Side::Target, name).len() > 1
        {
            cx.gap(Approximation::AllocatorEffects);
        }
        let token = if is_open { self.consult(cx, monitor, calls, name, call)? } else { FALSE };
        let unknown_size = || Requested { size: any_size(cx, token), is_too_large: FALSE, overflows: FALSE };
        let Requested { size, is_too_large, overflows } = self
            .size
            .filter(|it| it.size < args.len())
            .and_then(|it| it.product(cx, &args))
            .unwrap_or_else(unknown_size);
        let (is_short, (low_bits, is_misaligned)) = (runs_short(cx, call, size), self.asked_alignment(cx, &args));
        let is_too_large = g.or(is_too_large, is_misaligned);
        let fails = if self.never_fails {
            // It must throw, and yet a pass may elide it.
            cx.exceed(is_too_large);
            conduct::throw(cx, monitor, calls, call, is_short);
            FALSE
        } else {
            if self.is_custom && !is_event {
                conduct::give_up(cx, monitor, calls, call, is_short);
            }
            if cx.side == Side::Source && !cx.world.pair.keeps_calls(name) {
                cx.doubt(g.and(is_too_large, g.not(overflows)), Approximation::ImpossibleAllocation);
            }
            g.or(is_too_large, is_short)
        };
        conduct::report_shortage(cx, monitor, call, fails);
        let (align, memory) = (self.alignment(cx, &args, size), &mut monitor.memory);
        let size = if self.may_give_more() { at_least(cx, size, cx.g.zext(size, TOKEN_BITS)) } else { size };
        let described = || Name::Described(format!("@{name}{}", memory.locals.len()));
        let name = &call.at.inst.name.as_deref().map_or_else(described, |name| Name::Value(name.into()));
        let fresh = memory.create(cx, Request { name, storage: Storage::Heap, size, align, space: 0 }, g.not(fails));
        if cx.world.pair.max_align > align {
            memory.align_further(fresh.block, self.further_alignment(cx, size));
        }
        if !g.is_const(low_bits) {
            memory.align_further(fresh.block, low_bits);
        }
        memory.set_family(
            fresh.block,
            self.family_of(cx, memory, &args),
            self.is_freed_by_layout().then_some(low_bits),
        );
        match self.contents {
            Contents::Uninitialized => {}
            Contents::Zeros => memory.put(cx, fresh.into(), size, Content::Fill(memory.number_byte(g.zero(8), FALSE))),
            Contents::Unknown => memory.put(cx, fresh.into(), size, Content::Foreign(token, Default::default())),
        }
        monitor.promises.note_allocation(cx, &call.contract());
        if let Some((index, old)) = self.old_pointer(&args) {
            let memory = &monitor.memory;
            let old_size = memory.size(memory.resolve(cx.facts(), old).block);
            let kept =
                g.ite(g.or(fails, memory.is_null(old)), cx.world.word(0), g.ite(g.ult(old_size, size), old_size, size));
            let Granted { at, is_unreadable } = monitor.access(cx, old, call.range(index, kept, ModRef::READ));
            let freed = self.free(cx, monitor, call, &args, g.not(fails));
            monitor.memory.let_replace(fresh.block, freed);
            monitor.memory.put(cx, fresh.into(), kept, Content::Copy(at));
            monitor.memory.put_where(cx, is_unreadable, fresh.into(), kept, monitor.memory.poison_fill());
        }
        Ok([Scalar::select(g, fails, monitor.memory.zero(Leaf::Pointer), fresh)].into())
    }

    /// Of an argument to which no attribute gives a meaning, it is an input whether it may be poison.
    fn define_arguments(&self, cx: &mut Context, name: &str, call: &Invocation) -> Vec<Value> {
        let define = |(index, arg): (usize, &Value)| {
            let (settled, is_undefined) = cx.definedness(arg);
            let is_used = match self.is_custom && self.is_further(index) {
                true => cx.world.input(Input::CallerExploits(Key::of(name).then(index as u64)), 1, &[]),
                false => TRUE,
            };
            cx.ub(cx.g.and(is_undefined, is_used), "a poison or undef argument of an allocation function");
            settled
        };
        call.args.iter().enumerate().map(define).collect()
    }

    /// As `delete` and Rust's allocator are.
    fn is_freed_by_layout(&self) -> bool {
        if self.is_custom { self.family == Key::of("__rust_alloc") } else { self.family != Key::of("malloc") }
    }

    /// `allocsize` gives only the least size. Rust's allocators let nobody use more.
    fn may_give_more(&self) -> bool {
        self.is_custom && self.size.is_some() && self.family != Key::of("__rust_alloc")
    }

    fn is_further(&self, index: usize) -> bool {
        ![self.size.map(|it| it.size), self.size.and_then(|it| it.count), self.align, self.old, self.tag]
            .contains(&Some(index))
    }

    /// The token for what the attributes leave open, which is a function of all that the allocator can read.
    fn consult(
        &self,
        cx: &mut Context,
        monitor: &mut Monitor,
        calls: &mut Calls,
        name: &str,
        call: &Invocation,
    ) -> Exec<Term> {
        let reads = if self.old.is_some() { ModRef::empty() } else { ModRef::READ };
        let MemoryEffects { argument, other, inaccessible, .. } = call.contract().effects;
        let effects = MemoryEffects {
            argument: argument & reads,
            other: other & reads,
            inaccessible: inaccessible & ModRef::READ,
            ..MemoryEffects::everywhere(ModRef::empty())
        };
        let contract = Contract { effects, speculatable: true, ..Contract::of_side_effect(call.args.len()) };
        let mut question = UnknownCall::special(&format!("@{name}"), "", contract);
        question.push_arguments(cx, call)?;
        calls.call(cx, monitor, question)?;
        Ok(calls.last_token())
    }

    /// The arguments whose meaning no attribute gives, such as a pool or the size of what is freed.
    fn further_arguments(&self, memory: &Memory, args: &[Value]) -> (Key, Vec<Term>) {
        let further = args.iter().enumerate().filter(|&(index, _)| self.is_further(index));
        let bits: Vec<Term> =
            further.map(|(_, arg)| if arg[0].is_pointer() { memory.address(arg[0]) } else { arg[0].bits }).collect();
        (bits.iter().fold(self.family, |key, &bits| key.then(memory.g().width(bits).into())), bits)
    }

    fn family_of(&self, cx: &Context, memory: &Memory, args: &[Value]) -> Term {
        match self.further_arguments(memory, args) {
            (key, further) if self.old.is_none() && !further.is_empty() => {
                cx.world.input(Input::Opaque(key), block::BITS, &further)
            }
            _ => self.own_family(cx),
        }
    }

    fn own_family(&self, cx: &Context) -> Term {
        cx.world.block(1 + self.family.0 % u64::from(u16::MAX))
    }

    /// What every object from it has.
    fn alignment(&self, cx: &Context, args: &[Value], size: Term) -> u64 {
        let natural = cx.g.value_u64(size).filter(|&size| self.standard && size > 0).map(|size| 1 << size.ilog2());
        let asked = self.align.and_then(|index| cx.g.value_u64(args[index][0].bits)).filter(|it| it.is_power_of_two());
        natural.map(|natural| fundamental_alignment(cx).min(natural)).max(asked).unwrap_or(1)
    }

    /// The bits that the alignment argument clears, and whether it is no power of two.
    fn asked_alignment(&self, cx: &Context, args: &[Value]) -> (Term, Term) {
        let (g, Some(index)) = (cx.g, self.align) else { return (cx.world.word(0), FALSE) };
        let align = g.zext(args[index][0].bits, cx.world.pair.pointer_bits);
        let mask = g.sub(align, cx.world.word(1));
        let is_invalid = g.or(g.is_zero(align), g.not(g.is_zero(g.and(align, mask))));
        (g.ite(is_invalid, cx.world.word(0), mask), is_invalid)
    }

    /// The low bits that are zero for this size, or by luck.
    fn further_alignment(&self, cx: &Context, size: Term) -> Term {
        let (g, world) = (cx.g, cx.world);
        let luck = world.input(Input::HeapAlignment, 6, &[]);
        let levels = 0..world.pair.max_align.ilog2().min(world.pair.index_bits / 2).max(1);
        let is_zero = |bit: u32| {
            let is_natural = g.bool(self.standard && 2 << bit <= fundamental_alignment(cx));
            g.or(g.ult(g.int(6, bit.into()), luck), g.and(is_natural, g.ule(world.word(2 << bit), size)))
        };
        g.concat(&levels.rev().map(is_zero).collect::<Vec<_>>())
    }

    /// What a deallocator takes depends on the object. `delete` must be told the size that `new` was.
    fn takes_arguments(&self, cx: &Context, memory: &Memory, block: Term, key: Key, further: Vec<Term>) -> Term {
        let g = cx.g;
        let accepts = |kind: &str, given: &[Term], object: &[Term]| {
            cx.world.input(Input::Accepts(key.named(kind).then(given.len() as u64)), 1, &[given, object].concat())
        };
        memory.by_block(block, |leaf| {
            let Some(local) = memory.local(leaf) else { return accepts("outer", &further, &[leaf]) };
            let Some(align) = local.asked_alignment else { return accepts("local", &further, &[]) };
            if self.is_custom {
                return accepts("layout", &further, &[memory.size(leaf), align]);
            }
            let (size, rest) = further.split_at(usize::from(self.is_sized));
            let fits = g.all(size.iter().map(|&it| g.eq(g.zext(it, cx.world.pair.pointer_bits), memory.size(leaf))));
            g.and(fits, if rest.is_empty() { TRUE } else { accepts("alignment", rest, &[align]) })
        })
    }

    fn old_pointer(&self, args: &[Value]) -> Option<(usize, Scalar)> {
        self.old.map(|index| (index, args[index][0])).filter(|(_, old)| old.is_pointer())
    }

    /// Checks that the old pointer is null or the start of a live heap object, and frees that where `happens` holds.
    /// Returns its block.
    fn free(&self, cx: &mut Context, monitor: &mut Monitor, call: &Invocation, args: &[Value], happens: Term) -> Term {
        let (g, memory, contract) = (cx.g, &monitor.memory, call.contract());
        let Some((index, pointer)) = self.old_pointer(args) else { return cx.world.block(block::NONE) };
        let (null, resolved) = (memory.is_null(pointer), memory.resolve(cx.facts(), pointer));
        let block = resolved.block;
        let valid = g.all([g.is_zero(resolved.bits), memory.is_heap(block), memory.is_alive(cx.facts(), block)]);
        // A heap object is not at null, which spares the look at its address.
        cx.ub(g.not(g.or(valid, null)), "a free of what is not a live heap object");
        let family = memory.family(block);
        let takes_family =
            g.or(g.eq(family, self.own_family(cx)), cx.world.input(Input::Accepts(self.family), 1, &[family]));
        cx.ub(g.and(valid, g.not(takes_family)), "a free by another family of allocators");
        let is_foreign = |&(local, _): &(usize, Term)| g.eq(memory.locals[local].family, self.own_family(cx)) == FALSE;
        let is_mismatched = self.is_custom
            && cx.side == Side::Source
            && memory.locals_in(block).iter().filter(|it| memory.locals[it.0].storage == Storage::Heap).any(is_foreign);
        if is_mismatched && !cx.world.pair.keeps_calls(cx.module.callee_name(call.at.inst)) {
            cx.gap(Approximation::MismatchedFamily);
        }
        let (key, further) = self.further_arguments(memory, args);
        if !further.is_empty() {
            let takes_arguments = self.takes_arguments(cx, memory, block, key, further);
            cx.ub(g.and(valid, g.not(takes_arguments)), "a free with arguments that its allocator does not take");
        }
        let happens = g.and(happens, valid);
        if !contract.powers_over(index).contains(Powers::FREE) {
            cx.ub(happens, "a free that an attribute of the call rules out");
        }
        monitor.promises.check_free(cx, memory, happens, resolved, &contract);
        let whole = memory.size(block);
        let tags = Tags { is_outside_life: cx.world.pair.has_invariant_loads, ..call.tags() };
        let offset = cx.world.input(Input::FreedByte, cx.world.pair.pointer_bits, &[]);
        for (happens, bits) in [(happens, resolved.bits), (g.and(happens, g.ult(offset, whole)), offset)] {
            let (pointer, size) = (Scalar { bits, ..resolved }, cx.world.word(1));
            monitor.check_aliasing(cx, Touch { happens, pointer, size, access: ModRef::WRITE }, tags);
        }
        monitor.memory.visit(monitor.memory.plain_visit(cx, happens, resolved.into(), whole));
        monitor.memory.free(cx.here(happens), block);
        g.ite(valid, block, cx.world.block(block::NONE))
    }
}

/// Allocations that cannot be paired share one input, and are told apart by the room that is left.
fn runs_short(cx: &mut Context, call: &Invocation, size: Term) -> Term {
    let (g, number) = (cx.g, allocation_number(cx, call));
    let is_short = cx.world.input(Input::HeapIsShort(number), 1, &[]);
    let fits = if number == 0 { g.ult(size, cx.world.input(Input::HeapRoom, g.width(size), &[])) } else { FALSE };
    g.all([is_short, g.not(fits), cx.choose(Choice::Other, 0, FALSE)])
}

/// The largest alignment that `malloc` gives on the module's target.
fn fundamental_alignment(cx: &Context) -> u64 {
    let triple = cx.module.triple.as_deref().unwrap_or_default();
    let is_any = |names: &[&str]| names.iter().any(|name| triple.starts_with(name));
    match triple {
        _ if is_any(&["x86_64", "aarch64", "arm64", "riscv64", "powerpc64", "ppc64", "loongarch64"]) => 16,
        _ if is_any(&["msp430"]) => 2,
        _ if is_any(&["avr"]) => 1,
        _ => 8,
    }
}

/// Which allocation of the function under test it is, from 1, if both sides have the same ones; otherwise 0.
fn allocation_number(cx: &Context, call: &Invocation) -> u32 {
    let pair = cx.world.pair;
    let calls = |side: Side| {
        let (module, insts) = (pair.module(side), pair.function(side).into_iter().flat_map(|it| it.instructions()));
        let may_allocate = insts.filter(|(_, inst)| {
            inst.op.call().is_some() && !calls_reserved(module, inst) && matches!(module.types[inst.ty], Type::Ptr(_))
        });
        may_allocate.map(|(id, inst)| (id, (inst.name.as_deref(), module.callee_name(inst)))).unzip()
    };
    let lists: [(Vec<InstId>, Vec<_>); 2] = [Side::Source, Side::Target].map(calls);
    let [old, new] = [&lists[0].1, &lists[1].1];
    // A value may get another name, but not that of another.
    let is_kept =
        |index: usize| old[index] == new[index] || (old[index].1 == new[index].1 && !new.contains(&old[index]));
    let is_comparable = !pair.scope.follow_calls && old.len() == new.len() && (0..old.len()).all(is_kept);
    let position = lists[cx.side as usize].0.iter().position(|&id| id == call.at.id).filter(|_| is_comparable);
    position.map_or(0, |position| position as u32 + 1)
}

/// Whether the instruction may be a call that frees an object for certain, or that leads to one.
pub fn may_deallocate(module: &Module, inst: &Inst) -> bool {
    let name = module.callee_name(inst);
    let is_defined = module.callee(inst).is_some_and(|callee| module.globals[callee].is_defined());
    ["free", "realloc", "reallocarray"].contains(&name)
        || name.starts_with("_Zd")
        || module.is_call_with(inst, AttributeKind::AllocKind)
        || (is_defined && !module.is_call_with(inst, AttributeKind::NoFree))
}
