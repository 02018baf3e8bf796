//! A call instruction whose callee is unknown, and what it promises that has no model.

use super::unknown::{Breakable, Cause, UnknownCall};
use super::{CallRecord, Callee, Calls, Invocation};
use crate::contract::{Contract, Powers, may_be_volatile};
use crate::semantics::access::Monitor;
use crate::semantics::attributes::abi::CallAbi;
use crate::semantics::attributes::claims::is_dereferenceable;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Memory;
use crate::semantics::metadata::{key_of, node};
use crate::term::{FALSE, Key, TRUE};
use crate::value::{Scalar, Value};
use crate::world::{Pair, calls_reserved, fingerprint, is_broker, signature};
use crate::{Approximation, Side};
use gepard_ir::{
    Attribute, AttributeKind as A, Bundle, GlobalId, InstId, Intrinsic, Metadata, ModRef, Op, Param, TailKind, Type,
};

/// What a call instruction calls, if its body is not run.
#[derive(Clone, Copy)]
pub enum Opaque {
    Function(GlobalId),
    /// Only its definition elsewhere says whether the call is defined.
    OtherwiseDeclared(GlobalId),
    Pointer(Scalar),
    /// One without a model.
    Intrinsic,
    Assembly {
        text: Key,
        may_unwind: bool,
    },
}

impl Calls<'_> {
    pub fn call_opaque(
        &mut self,
        cx: &mut Context,
        monitor: &mut Monitor,
        invocation: &Invocation,
        callee: Opaque,
    ) -> Exec<Value> {
        let pair = cx.world.pair;
        let mut breakable = Breakable { will_return: true, no_unwind: true };
        let (mut contract, is_mistyped) = (invocation.contract(), matches!(callee, Opaque::OtherwiseDeclared(_)));
        let (name, callee) = match callee {
            Opaque::Assembly { text, may_unwind } => {
                (contract.no_unwind, breakable.no_unwind) = (contract.no_unwind || !may_unwind, may_unwind);
                ("inline assembly".into(), Callee::Special(text))
            }
            Opaque::Pointer(pointer) => {
                // `nocallback` says nothing of a callee that the module defines.
                if invocation.has(A::NoCallback) && pair.has_state() {
                    cx.gap(Approximation::UnfollowedCall);
                }
                ("a function pointer".into(), Callee::Pointer(pointer))
            }
            Opaque::Intrinsic => {
                cx.doubt(TRUE, Approximation::UnknownIntrinsic);
                // LLVM fixes its attributes, and prints them in its output whatever its input said.
                let name = cx.module.callee_name(invocation.at.inst);
                let declared = pair.usage[1].find(name).and_then(|id| pair.modules[1].globals[id].function());
                contract = Contract::new(Some(invocation.call), declared.or(invocation.callee), invocation.args.len());
                if may_be_volatile(cx.module, invocation.at.function, invocation.at.inst, &contract) {
                    contract.effects.inaccessible = ModRef::all();
                }
                breakable = Breakable::default();
                (format!("@{name}"), Callee::Special(intrinsic_key(cx, invocation, name)))
            }
            Opaque::Function(id) | Opaque::OtherwiseDeclared(id) => {
                let name = &cx.module.globals[id].name;
                // What the source declares of the callee is a fact about it.
                if let Some(declared) = pair.usage[0].find(name).and_then(|id| pair.modules[0].globals[id].function()) {
                    breakable.will_return = !declared.attributes.has(A::WillReturn);
                    breakable.no_unwind = !declared.attributes.has(A::NoUnwind);
                    contract.will_return |= !breakable.will_return;
                    contract.no_unwind |= !breakable.no_unwind;
                    // Of a body it is a claim, and the proof of that may not rest on itself.
                    let is_judged = Pair::exact_definition(cx.module, id).is_some();
                    contract.speculatable = declared.attributes.has(A::Speculatable) && !is_judged;
                }
                cx.doubt(cx.g.bool(is_broker(&cx.module.globals[id])), Approximation::UncheckedMetadata);
                let shared = pair.shared(cx.side, id).expect("a callee is one of the pair's globals");
                (format!("@{name}"), Callee::Pointer(cx.world.pointer(shared.block, cx.world.word(0), FALSE)))
            }
        };
        if !calls_reserved(cx.module, invocation.at.inst) {
            note_unmodelled_promises(cx, invocation);
        }
        // These say how to make the call, and a pass drops them once it knows more.
        let is_droppable =
            |it: &Bundle| ["kcfi", "ptrauth", "convergencectrl", "funclet", "gc-live"].contains(&it.tag.as_str());
        cx.doubt(cx.g.bool(invocation.call.bundles.iter().any(is_droppable)), Approximation::OperandBundle);
        let contract = contract.with_bundles(invocation.call);
        invocation.note_writable_arguments(cx, monitor)?;
        let is_convergent = contract.control.contains(Powers::CONVERGE);
        if is_convergent || invocation.has(A::Convergent) {
            // Which threads get here depends on the whole path.
            let path = Key(cx.guard().number().into()).named(cx.module.callee_name(invocation.at.inst));
            cx.unmodelled(path, Approximation::Convergence);
            let is_elsewhere = |it: &&CallRecord| !it.is_event && it.name == name && it.guard != cx.guard();
            let may_be_alike = cx.g.any(self.records.iter().filter(is_elsewhere).map(|it| it.guard));
            cx.doubt(may_be_alike, Approximation::Convergence);
        }
        // A volatile access may change what the callee reads, and yet a pass may reorder the two.
        if !contract.writes() && contract.powers().contains(Powers::READ_INACCESSIBLE) {
            cx.doubt(self.is_after_volatile, Approximation::ReadAfterVolatile);
        }
        if cx.side == Side::Source && pair.points_to_hidden() {
            note_hidden_pointers(cx, &monitor.memory, invocation, &contract)?;
        }
        let mut call = UnknownCall::new(name, callee, contract).returning(invocation.ty());
        call.cause = Cause::Call;
        call.inst = (monitor.promises.depth() == 1).then_some(invocation.at.id);
        call.is_mistyped = is_mistyped;
        let results = invocation.callee.map(|it| &it.ret_attributes).into_iter().chain([&invocation.call.ret]);
        call.is_result_used = invocation.at.users().next().is_some() || results.into_iter().any(is_dereferenceable);
        call.may_leak_result = !call.contract.writes() && invocation.at.may_leak(cx.module);
        if is_convergent {
            let is_whole_run = monitor.promises.depth() == 1 && !monitor.memory.is_segment;
            call.is_avoidable = is_whole_run.then(|| invocation.at.is_avoidable(cx.module));
        }
        call.push_arguments(cx, invocation)?;
        call.breakable = breakable;
        call.abi = CallAbi::new(cx.module, invocation.call, invocation.callee);
        call.abi.signature = call.abi.signature.then(particulars(cx, invocation).0);
        call.is_tail = invocation.is_tail();
        call.is_must_tail = call.inst.is_some() && invocation.call.tail == Some(TailKind::MustTail);
        call.own_slots = (0..invocation.args.len()).filter(|&index| is_own_slot(cx, invocation, index)).collect();
        call.tags = invocation.tags();
        call.result_size =
            invocation.size_arguments().and_then(|it| it.product(cx, &invocation.args)).map(|it| it.size);
        let result = self.call(cx, monitor, call)?;
        let mut result = invocation.with_fast_math(cx, result)?;
        apply_requested_alignment(cx, &monitor.memory, invocation, &mut result);
        invocation.accept(cx, &mut monitor.memory, result)
    }
}

/// LLVM adds the types that a name lacks, and drops what its pointers once pointed to. Other words may only look like types.
fn intrinsic_key(cx: &Context, invocation: &Invocation, name: &str) -> Key {
    let bare = Intrinsic::stem(name).map(|stem| format!("llvm.{stem}"));
    let bare = bare.filter(|bare| cx.world.pair.usage[0].find(bare).is_some());
    let shapes = invocation.types.iter().copied().chain([invocation.ty()]).filter_map(|ty| cx.shape(ty).ok());
    let spaces: Vec<u32> = shapes.flat_map(|it| Vec::from_iter(it.leaves.iter().filter_map(|it| it.space()))).collect();
    let is_pointer = |word: &str| {
        let digits = word.strip_prefix('p').and_then(|rest| rest.split(|it: char| !it.is_ascii_digit()).next());
        digits.and_then(|it| it.parse().ok()).is_some_and(|space| spaces.contains(&space))
    };
    bare.as_deref().unwrap_or(name).split('.').filter(|word| !is_pointer(word)).fold(Key::default(), Key::named)
}

/// A hash of what neither the callee's signature nor the values of the operands say: the types of variadic arguments,
/// `elementtype`, metadata, and the order of bundles.
fn particulars(cx: &Context, invocation: &Invocation) -> Key {
    let fixed = match &cx.module.types[invocation.call.function_type] {
        Type::Function { params, .. } => params.len(),
        _ => 0,
    };
    let elements = invocation.call.args.iter().filter_map(|it| match it.get(A::ElementType)? {
        Attribute::Type(_, ty) => Some(*ty),
        _ => None,
    });
    let types = signature(cx.module, invocation.types.iter().copied().skip(fixed).chain(elements), false);
    let later_tags = invocation.call.bundles.iter().skip(1).map(|it| it.tag.as_str());
    later_tags.fold(types.then(metadata_key(cx, invocation).0), Key::named)
}

/// A hash of the operands that are metadata.
fn metadata_key(cx: &Context, invocation: &Invocation) -> Key {
    (0..invocation.at.inst.operands.len()).filter_map(|index| invocation.metadata(index)).fold(
        Key::default(),
        |key, metadata| match metadata {
            Metadata::Const(id) => key.then(fingerprint(cx.module, *id).0),
            other => {
                node(other).map_or_else(|| key.named(&format!("{other:?}")), |id| key.then(key_of(cx.module, id).0))
            }
        },
    )
}

/// Whether the argument is an alloca that is otherwise only stored to.
fn is_own_slot(cx: &Context, invocation: &Invocation, index: usize) -> bool {
    let at = invocation.at;
    let slot @ gepard_ir::Value::Inst(id) = at.inst.operands[index + 1] else { return false };
    let is_harmless = |&user: &InstId| {
        let inst = &at.function.insts[user];
        let is_marker = cx.module.intrinsic(inst).is_some_and(Intrinsic::is_lifetime_marker);
        is_marker || (matches!(inst.op, Op::Store(_)) && inst.operands[0] != slot)
    };
    matches!(at.function.insts[id].op, Op::Alloca { .. })
        && at.plan.users(id).iter().filter(|it| !is_harmless(it)).count() == 1
}

/// The target need not make this call, and then nothing shows that the callee may have a pointer to a hidden global.
fn note_hidden_pointers(cx: &mut Context, memory: &Memory, invocation: &Invocation, contract: &Contract) -> Exec<()> {
    let may_use = contract.writes()
        || contract.powers().contains(Powers::READ)
        || cx.shape(invocation.ty())?.leaves.iter().any(|it| it.is_pointer());
    let is_dropped = !cx.world.pair.keeps_calls(cx.module.callee_name(invocation.at.inst));
    let is_given = invocation.args.iter().flatten().any(|it| it.is_pointer() && memory.is_hidden(it.block) != FALSE);
    // A run that makes such a call ends there, so the target has to make it too.
    let is_last_event = contract.no_return && contract.has_side_effects();
    if may_use && (is_dropped || is_given) && !is_last_event {
        cx.gap(Approximation::ReplacedGlobal);
    }
    Ok(())
}

/// What the call promises beyond its powers.
fn note_unmodelled_promises(cx: &mut Context, invocation: &Invocation) {
    invocation.note_guarantees(cx, true);
    if invocation.has(A::ReturnsTwice) {
        cx.gap(Approximation::SecondReturn);
    }
    cx.doubt(cx.g.bool(invocation.has(A::AllocKind)), Approximation::AllocationInOtherSpace);
    let demands = |param: &Param| param.attributes.has(A::NoUndef) || is_dereferenceable(&param.attributes);
    let claims_values =
        invocation.callee.is_some_and(|it| !it.ret_attributes.0.is_empty() || it.params.iter().any(demands));
    if invocation.has(A::NoCreateUndefOrPoison)
        || (invocation.has(A::Speculatable) && (claims_values || invocation.contract().writes()))
    {
        cx.doubt(TRUE, Approximation::DefinedResult);
    }
}

/// The result of an allocator is poison unless it is aligned as an `allocalign` argument asks.
fn apply_requested_alignment(cx: &Context, memory: &Memory, invocation: &Invocation, result: &mut Value) {
    let asks = |index: &usize| invocation.attributes_of(*index).any(|it| it.has(A::AllocAlign));
    let (g, Some(index), [pointer]) = (cx.g, (0..invocation.args.len()).find(asks), &mut result[..]) else { return };
    if let ([align], true) = (&invocation.args[index][..], pointer.is_pointer()) {
        let align = g.zext(align.bits, cx.world.pair.pointer_bits);
        let mask = g.sub(align, cx.world.word(1));
        let is_met = g.is_zero(g.and(g.or(memory.address(*pointer), align), mask));
        *pointer = pointer.or_poison(g, g.not(g.or(is_met, memory.is_null(*pointer))));
    }
}
