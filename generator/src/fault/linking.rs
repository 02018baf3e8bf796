//! The faults of passes that reason about aliasing or across functions: a promise too strong, a wrong callee, a lost
//! exception, a changed initializer.

use super::{Location, instructions, nudged};
use crate::dice::Dice;
use gepard_ir::{
    AtomicOp, Attachment, Attribute, AttributeKind, Captured, ConstKind, FunctionPrinter, GlobalId, GlobalKind, Inst,
    MemoryEffects, MetadataKind, ModRef, Module, Op, Type, Value, Version,
};

/// Says what it changed; `None` if it found nothing to change. The module may be invalid afterwards.
type Planter = fn(&Dice, &mut Module) -> Option<String>;

const PLANTERS: &[(u32, Planter)] = &[
    (5, foreign_tag),
    (2, weaker_access),
    (3, parameter_promise),
    (3, function_promise),
    (1, shared_copy),
    (3, other_callee),
    (2, swapped_arguments),
    (2, lost_unwinding),
    (3, other_initializer),
];

/// Tries a few of these faults, which only some modules have a place for.
pub fn plant(dice: &Dice, module: &mut Module, version: Version) -> Option<String> {
    let (change, changed) = (0..dice.below(4)).find_map(|_| {
        let mut changed = module.clone();
        let change = dice.weighted(PLANTERS)(dice, &mut changed)?;
        (gepard_ir::verify(&changed).is_ok() && changed.unsupported_by(version).is_none()).then_some((change, changed))
    })?;
    *module = changed;
    Some(change)
}

fn some_inst(dice: &Dice, module: &Module, suits: impl Fn(&Inst) -> bool) -> Option<(Location, Inst)> {
    let suited: Vec<_> = instructions(module).filter(|(_, inst)| suits(inst)).collect();
    dice.any(suited.into_iter()).map(|(at, inst)| (at, inst.clone()))
}

fn some_definition(dice: &Dice, module: &Module) -> Option<GlobalId> {
    let defined: Vec<_> = module.functions().filter(|(_, it)| !it.is_declaration()).map(|(id, _)| id).collect();
    dice.any(defined.into_iter())
}

fn replace(module: &mut Module, at: Location, inst: Inst) -> Option<String> {
    let Location { function: global, inst: id } = at;
    let text = |module: &Module| Some(FunctionPrinter::new(module, module.globals[global].function()?).inst(id));
    let before = text(module)?;
    let old = std::mem::replace(&mut module.globals[global].function_mut()?.insts[id], inst);
    let is_same = old == module.globals[global].function()?.insts[id];
    let after = text(module).filter(|_| !is_same)?;
    let name = &module.globals[global].name;
    Some(format!("in @{name}, changed `{}` to `{}`", before.trim(), after.trim()))
}

/// Gives an access the type of another, or puts it on the wrong side of another's scope.
fn foreign_tag(dice: &Dice, module: &mut Module) -> Option<String> {
    use MetadataKind::{AliasScope, NoAlias, Tbaa};
    let (from, to) =
        dice.any([(Tbaa, Tbaa), (Tbaa, Tbaa), (AliasScope, NoAlias), (NoAlias, AliasScope)].into_iter())?;
    let (_, other) = some_inst(dice, module, |inst| inst.metadata.iter().any(|it| it.kind == from))?;
    let tag = Attachment { kind: to.clone(), node: other.metadata.iter().find(|it| it.kind == from)?.node };
    let lacks_it = |inst: &Inst| matches!(inst.op, Op::Load(_) | Op::Store(_)) && !inst.metadata.contains(&tag);
    let (at, mut inst) = some_inst(dice, module, lacks_it)?;
    inst.metadata.retain(|it| it.kind != to);
    inst.metadata.push(tag);
    replace(module, at, inst)
}

fn weaker_access(dice: &Dice, module: &mut Module) -> Option<String> {
    let is_special = |inst: &Inst| match &inst.op {
        Op::Load(access) | Op::Store(access) => access.volatile || access.atomic.is_some(),
        op => matches!(op, Op::AtomicRmw { .. }),
    };
    let (at, mut inst) = some_inst(dice, module, is_special)?;
    match &mut inst.op {
        Op::Load(access) | Op::Store(access) => (access.volatile, access.atomic) = (false, None),
        Op::AtomicRmw { operation, .. } => {
            *operation = if *operation == AtomicOp::Xchg { AtomicOp::Or } else { AtomicOp::Xchg }
        }
        _ => {}
    }
    replace(module, at, inst)
}

fn parameter_promise(dice: &Dice, module: &mut Module) -> Option<String> {
    let global = some_definition(dice, module)?;
    let params = &module.globals[global].function()?.params;
    let at = dice.any((0..params.len()).filter(|&at| matches!(module.types[params[at].ty], Type::Ptr(_))))?;
    let kinds = {
        use AttributeKind::*;
        [NoAlias, NoAlias, ReadOnly, WriteOnly, Captures]
    };
    let promise = match dice.pick(&kinds) {
        AttributeKind::Captures => Attribute::Captures { other: Captured::empty(), ret: Captured::empty() },
        kind => Attribute::Flag(kind),
    };
    let change = format!("in @{}, added {} to parameter {at}", module.globals[global].name, promise.name());
    let attributes = &mut module.globals[global].function_mut()?.params[at].attributes;
    (!attributes.has(promise.kind()?)).then(|| attributes.0.push(promise)).map(|()| change)
}

fn function_promise(dice: &Dice, module: &mut Module) -> Option<String> {
    let global = some_definition(dice, module)?;
    let nothing = MemoryEffects::everywhere(ModRef::empty());
    let promise = match dice.below(5) {
        0 => Attribute::Memory(MemoryEffects::everywhere(ModRef::READ)),
        1 => Attribute::Memory(MemoryEffects { argument: ModRef::all(), ..nothing }),
        2 => Attribute::Memory(nothing),
        _ => {
            Attribute::Flag(dice.pick(&[AttributeKind::NoUnwind, AttributeKind::WillReturn, AttributeKind::NoRecurse]))
        }
    };
    let change = format!("in @{}, added {} to the function", module.globals[global].name, promise.name());
    let function = module.globals[global].function_mut()?;
    // LLVM refuses a `writable` parameter of a function that may not write its arguments.
    let forbids_writes = matches!(&promise, Attribute::Memory(effects) if !effects.argument.contains(ModRef::WRITE));
    if forbids_writes && function.params.iter().any(|param| param.attributes.has(AttributeKind::Writable)) {
        return None;
    }
    let attributes = &mut function.attributes;
    (!attributes.has(promise.kind()?)).then(|| attributes.0.push(promise)).map(|()| change)
}

/// Lets a callee work on the caller's object instead of on a copy.
fn shared_copy(dice: &Dice, module: &mut Module) -> Option<String> {
    let (_, call) = some_inst(dice, module, |inst| {
        let is_defined = module.callee(inst).is_some_and(|callee| module.globals[callee].is_defined());
        is_defined && inst.op.call().is_some_and(|call| call.args.iter().any(|it| it.has(AttributeKind::ByVal)))
    })?;
    let callee = module.callee(&call)?;
    let calls: Vec<_> =
        instructions(module).filter(|(_, inst)| module.callee(inst) == Some(callee)).map(|(at, _)| at).collect();
    for param in &mut module.globals[callee].function_mut()?.params {
        param.attributes.0.retain(|it| it.kind() != Some(AttributeKind::ByVal));
    }
    for at in calls {
        let call = module.globals[at.function].function_mut()?.insts[at.inst].op.call_mut()?;
        call.args.iter_mut().for_each(|attributes| attributes.0.retain(|it| it.kind() != Some(AttributeKind::ByVal)));
    }
    Some(format!("in @{}, removed byval", module.globals[callee].name))
}

/// Whether `inst` calls something that may be defined here.
fn calls_own(module: &Module, inst: &Inst) -> bool {
    inst.op.call().is_some() && module.callee(inst).is_none_or(|callee| module.globals[callee].is_defined())
}

/// As a wrong devirtualization or a wrong merge of functions would.
fn other_callee(dice: &Dice, module: &mut Module) -> Option<String> {
    let (at, mut inst) = some_inst(dice, module, |inst| calls_own(module, inst))?;
    let Type::Function { ret, params, .. } = &module.types[inst.op.call()?.function_type] else { return None };
    let alike = module.functions().filter(|&(other, it)| {
        other != at.function
            && !it.is_declaration()
            && it.ret == *ret
            && it.params.iter().map(|param| &param.ty).eq(params)
    });
    let others: Vec<_> = alike.map(|(other, _)| other).filter(|&other| Some(other) != module.callee(&inst)).collect();
    let other = dice.any(others.into_iter())?;
    let ty = module.types.ptr(0);
    inst.operands[0] = Value::Const(module.consts.intern(ty, ConstKind::Global(other)));
    replace(module, at, inst)
}

fn swapped_arguments(dice: &Dice, module: &mut Module) -> Option<String> {
    let (at, mut inst) = some_inst(dice, module, |inst| calls_own(module, inst) && inst.operands.len() > 2)?;
    let first = dice.between(1, inst.operands.len() as u32 - 2) as usize;
    inst.operands.swap(first, first + 1);
    replace(module, at, inst)
}

/// Turns an invoke into a call, so that its landing pad is passed over.
fn lost_unwinding(dice: &Dice, module: &mut Module) -> Option<String> {
    let (at, inst) = some_inst(dice, module, |inst| matches!(inst.op, Op::Invoke { .. }))?;
    let Op::Invoke { call, normal, .. } = inst.op.clone() else { return None };
    let change = replace(module, at, Inst { op: Op::Call(call), ..inst })?;
    let void = module.types.void();
    let function = module.globals[at.function].function_mut()?;
    let jump = function.insts.push(Inst::new(Op::Br(normal), void, []));
    function.blocks.values_mut().find(|block| block.insts.last() == Some(&at.inst))?.insts.push(jump);
    function.remove_unreachable_blocks();
    Some(change)
}

/// Changes the first number of an initializer, or exchanges the last two entries of a vtable.
fn other_initializer(dice: &Dice, module: &mut Module) -> Option<String> {
    let initializer = |&id: &GlobalId| Some((id, module.globals[id].variable()?.initializer?));
    let (id, old) = dice.any(module.order.iter().filter_map(initializer))?;
    let new = match module.consts[old].kind.parts() {
        &[slots] if module.globals[id].metadata.iter().any(|it| it.kind == MetadataKind::Type) => {
            let mut entries = module.consts[slots].kind.parts().to_vec();
            entries.rchunks_mut(2).next()?.reverse();
            let slots = module.consts.intern(module.consts[slots].ty, ConstKind::Aggregate(entries));
            module.consts.intern(module.consts[old].ty, ConstKind::Aggregate(vec![slots]))
        }
        _ => nudged(dice, module, old),
    };
    let GlobalKind::Variable(variable) = &mut module.globals[id].kind else { return None };
    variable.initializer = Some(new);
    (new != old)
        .then(|| format!("in @{}, changed the initializer to {}", module.globals[id].name, module.const_text(new)))
}
