//! Where a module uses its constants and globals.

use gepard_ir::{ConstId, ConstKind, Function, GlobalId, GlobalKind, MdNode, Metadata, Module, SpecialOperand, Value};
use rustc_hash::FxHashSet;

pub fn parts_mut(kind: &mut ConstKind) -> &mut [ConstId] {
    match kind {
        ConstKind::Aggregate(parts) | ConstKind::Expr { operands: parts, .. } => parts,
        ConstKind::Other { operands, .. } => operands,
        _ => &mut [],
    }
}

/// The operands of every instruction in the tables, and the values that are wrapped as metadata.
pub fn operands_mut(function: &mut Function) -> impl Iterator<Item = &mut Value> {
    let wrapped = function.special_operands.iter_mut().flat_map(|operand| match operand {
        SpecialOperand::Wrapped { values, .. } => values.as_mut_slice(),
        _ => &mut [],
    });
    function.insts.values_mut().flat_map(|inst| &mut inst.operands).chain(wrapped)
}

/// The constants that a global names outside its instructions.
pub fn header_constants(kind: &mut GlobalKind) -> Vec<&mut ConstId> {
    match kind {
        GlobalKind::Variable(variable) => variable.initializer.iter_mut().collect(),
        GlobalKind::Alias { target, .. } | GlobalKind::IFunc { resolver: target, .. } => vec![target],
        GlobalKind::Function(function) => {
            [&mut function.personality, &mut function.prefix, &mut function.prologue].into_iter().flatten().collect()
        }
    }
}

pub fn metadata_operands(module: &mut Module) -> impl Iterator<Item = &mut Metadata> {
    let in_nodes = module.metadata.values_mut().flat_map(|node| match node {
        MdNode::Tuple { operands, .. } => operands.iter_mut().collect::<Vec<_>>(),
        MdNode::Specialized { fields, .. } => fields.iter_mut().map(|(_, field)| field).collect(),
    });
    let functions = module.globals.values_mut().filter_map(|global| global.function_mut());
    in_nodes.chain(functions.flat_map(|function| &mut function.special_operands).filter_map(|operand| match operand {
        SpecialOperand::Metadata(metadata) => Some(metadata),
        _ => None,
    }))
}

/// The constants that the globals and their instructions use, directly or as parts, each after its parts.
pub fn live_constants(module: &Module) -> Vec<ConstId> {
    let mut pending = Vec::new();
    for &id in &module.order {
        match &module.globals[id].kind {
            GlobalKind::Variable(variable) => pending.extend(variable.initializer),
            GlobalKind::Alias { target, .. } | GlobalKind::IFunc { resolver: target, .. } => pending.push(*target),
            GlobalKind::Function(function) => {
                pending.extend([function.personality, function.prefix, function.prologue].into_iter().flatten());
                let operands = function.instructions().flat_map(|(_, inst)| &inst.operands);
                pending.extend(operands.filter_map(|&operand| constant(operand)));
            }
        }
    }
    let mut live = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if live.insert(id) {
            pending.extend(module.consts[id].kind.parts());
        }
    }
    let mut live: Vec<_> = live.into_iter().collect();
    live.sort_unstable();
    live
}

pub fn referenced_globals(module: &Module) -> FxHashSet<GlobalId> {
    live_constants(module).into_iter().filter_map(|id| global(module, Value::Const(id))).collect()
}

pub fn constant(value: Value) -> Option<ConstId> {
    match value {
        Value::Const(id) => Some(id),
        _ => None,
    }
}

/// The global whose address `value` is.
pub fn global(module: &Module, value: Value) -> Option<GlobalId> {
    match module.consts[constant(value)?].kind {
        ConstKind::Global(id) => Some(id),
        _ => None,
    }
}
