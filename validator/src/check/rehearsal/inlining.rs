//! Inlining the calls that the target no longer makes. What the call and the callee promise is dropped, which only takes
//! UB and poison away.

use crate::world::Pair;
use gepard_ir::{
    Attribute, AttributeKind as A, Call, Function, GlobalId, Inst, InstId, Intrinsic, MetadataKind, Module, Op,
    TailKind, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// How deep calls that come with an inlined body are inlined in turn.
const ROUNDS: usize = 4;
const MAX_INSTRUCTIONS: usize = 20_000;

/// The attributes that decide what a function's instructions mean.
fn environment(function: &Function) -> Vec<&Attribute> {
    let decides = |attribute: &&Attribute| match attribute {
        Attribute::Text(key, _) => key.contains("fp-math") || key.starts_with("no-builtin"),
        _ => matches!(
            attribute.kind(),
            Some(A::NullPointerIsValid | A::StrictFp | A::DenormalFpEnv | A::VscaleRange | A::Naked)
        ),
    };
    function.attributes.0.iter().filter(decides).collect()
}

fn may_repeat(function: &Function, call: InstId) -> bool {
    let Some(&own) = function.order.iter().find(|&&it| function.blocks[it].insts.contains(&call)) else { return true };
    let (mut seen, mut open) = (FxHashSet::default(), vec![own]);
    while let Some(block) = open.pop() {
        open.extend(function.successors(block).into_iter().filter(|&it| seen.insert(it)));
    }
    seen.contains(&own)
}

/// Otherwise a slot that each call has anew would stay dead in the caller, or keep the poison of the call before.
fn renews_its_slots(module: &Module, callee: &Function, may_repeat: impl Fn() -> bool) -> bool {
    let marked = |marker: Intrinsic| {
        let markers = callee.instructions().filter(move |(_, inst)| module.intrinsic(inst) == Some(marker));
        markers.filter_map(|(_, inst)| inst.operands.last())
    };
    let started: FxHashSet<&Value> = marked(Intrinsic::LifetimeStart).collect();
    let mut slots = callee.instructions().filter(|(_, inst)| matches!(inst.op, Op::Alloca { .. }));
    marked(Intrinsic::LifetimeEnd).all(|slot| started.contains(slot))
        && (slots.all(|(id, _)| started.contains(&Value::Inst(id))) || !may_repeat())
}

/// The body that the call is sure to run, if that means the same in the caller.
fn inlinable<'m>(module: &'m Module, caller: &Function, id: InstId) -> Option<&'m Function> {
    let inst = &caller.insts[id];
    let (call, callee) = (inst.op.call()?, Pair::exact_definition(module, module.callee(inst)?)?.function()?);
    let passed = inst.operands[1..].iter().map(|&operand| module.type_of(caller, operand));
    let mut lists = call.args.iter().chain(callee.params.iter().map(|param| &param.attributes));
    let is_tied_to_frame = |inst: &Inst| {
        matches!(inst.op, Op::IndirectBr(_) | Op::CallBr { .. } | Op::Funclet(_))
            || inst
                .op
                .call()
                .is_some_and(|it| it.tail == Some(TailKind::MustTail) || it.bundles.iter().any(|it| it.tag == "deopt"))
    };
    let fits = passed.eq(callee.params.iter().map(|param| param.ty))
        && inst.ty == callee.ret
        && !callee.variadic
        && !is_tied_to_frame(inst)
        && call.bundles.is_empty()
        && renews_its_slots(module, callee, || may_repeat(caller, id))
        && (matches!(inst.op, Op::Call(_)) || callee.attributes.has(A::NoUnwind))
        && lists
            .all(|list| ![A::ByVal, A::InAlloca, A::Preallocated, A::SwiftError].into_iter().any(|it| list.has(it)))
        && environment(caller) == environment(callee)
        && (callee.prologue, &callee.gc) == (None, &caller.gc)
        && caller.personality.zip(callee.personality).is_none_or(|(a, b)| a == b)
        && !callee.attributes.has(A::ReturnsTwice)
        && ![A::ReturnsTwice, A::NoDuplicate].into_iter().any(|it| module.has_call_with(callee, it))
        && !callee.instructions().any(|(_, inst)| is_tied_to_frame(inst));
    fits.then_some(callee)
}

/// What may tell one call of a function from another, on both sides.
fn look(module: &Module, function: &Function, inst: &Inst) -> String {
    let operand = |&value: &Value| match value {
        Value::Inst(id) => function.insts[id].name.clone().unwrap_or_default(),
        Value::Const(id) => crate::world::fingerprint(module, id).0.to_string(),
        other => format!("{other:?}"),
    };
    inst.operands.iter().map(operand).chain(inst.name.clone()).collect::<Vec<_>>().join(" ")
}

fn calls_by_callee<'m>(module: &'m Module, function: &Function) -> FxHashMap<&'m str, Vec<(InstId, String)>> {
    let mut calls = FxHashMap::<&str, Vec<_>>::default();
    for (id, inst) in function.instructions().filter(|(_, inst)| module.callee(inst).is_some()) {
        calls.entry(module.callee_name(inst)).or_default().push((id, look(module, function, inst)));
    }
    calls
}

/// As many calls of each function as the target has fewer, those first that it has no likeness of.
fn lost_calls([source, target]: [&Module; 2], old: &Function, new: &Function) -> Vec<InstId> {
    let (mut kept, mut lost) = (calls_by_callee(target, new), Vec::new());
    for (callee, mut calls) in calls_by_callee(source, old) {
        let mut kept = kept.remove(callee).unwrap_or_default();
        let count = calls.len().saturating_sub(kept.len());
        calls.retain(|(_, look)| kept.iter().position(|it| it.1 == *look).map(|at| kept.remove(at)).is_none());
        lost.extend(calls.into_iter().take(count).map(|(id, _)| id));
    }
    lost.sort_unstable();
    lost
}

/// The callee as it may stand in its caller, with the names that LLVM would give it there.
fn without_promises(callee: &Function, call: &Call) -> Function {
    let mut body = callee.clone();
    let names = body.blocks.values_mut().map(|it| &mut it.name).chain(body.insts.values_mut().map(|it| &mut it.name));
    names.flatten().for_each(|name| name.push_str(".i"));
    for inst in body.insts.values_mut() {
        // Each run of a function has scopes of its own, and a caller's loop says nothing of its accesses.
        use MetadataKind::{AccessGroup, AliasScope, MemParallelLoopAccess, NoAlias};
        inst.metadata.retain(|it| ![AliasScope, NoAlias, AccessGroup, MemParallelLoopAccess].contains(&it.kind));
        if let Some(inner) = inst.op.call_mut() {
            inner.tail.take_if(|it| *it == TailKind::Tail && call.tail != Some(TailKind::Tail));
        }
    }
    body
}

pub fn inline_lost_calls(modules: [&Module; 2], own: GlobalId, function: &mut Function, target: &Function) {
    let module = modules[0];
    let Some((void, _)) = module.types.iter().find(|(_, ty)| **ty == Type::Void) else { return };
    for _ in 0..ROUNDS {
        let size = function.insts.len();
        for id in lost_calls(modules, function, target) {
            let inst = &function.insts[id];
            let is_allowed = module.callee(inst) != Some(own) && function.insts.len() < MAX_INSTRUCTIONS;
            let Some((callee, call)) = inlinable(module, function, id).zip(inst.op.call()).filter(|_| is_allowed)
            else {
                continue;
            };
            let body = without_promises(callee, call);
            // The callee's loops need not make progress.
            if !callee.attributes.has(A::MustProgress) && !callee.attributes.has(A::WillReturn) {
                function.attributes.0.retain(|it| it.kind() != Some(A::MustProgress));
            }
            function.inline_call(id, body, void);
        }
        if function.insts.len() == size {
            return;
        }
        function.remove_unreachable_blocks();
    }
}
