//! Simplifying constants.

use crate::chooser::Chooser;
use crate::edit::{each_function, simple_constant};
use crate::uses::{constant, header_constants, live_constants, operands_mut, parts_mut};
use gepard_ir::{ConstId, ConstKind, Flags, Inst, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

/// In a longer table, trying each entry would cost more than it gains.
const MAX_EMPTIED_MEMBERS: usize = 64;

/// The positions of the operands that may hold any value of their type.
fn free_positions(inst: &Inst) -> std::ops::Range<usize> {
    match &inst.op {
        Op::Switch { .. } => 0..1,
        Op::LandingPad { .. } | Op::Funclet(_) => 0..0,
        op => usize::from(op.call().is_some())..inst.operands.len(),
    }
}

/// Replaces addresses and constant expressions by new parameters.
pub fn make_parameters(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let mut params: FxHashMap<ConstId, Option<Value>> = FxHashMap::default();
        for id in editor.instructions().into_iter().filter(|_| editor.is_free).collect::<Vec<_>>() {
            for position in free_positions(&editor.function.insts[id]) {
                let Some(old) = constant(editor.function.insts[id].operands[position]) else { continue };
                let ty = editor.module.consts[old].ty;
                if !matches!(editor.module.consts[old].kind, ConstKind::Global(_) | ConstKind::Expr { .. }) {
                    continue;
                }
                let param =
                    *params.entry(old).or_insert_with(|| chooser.chooses().then(|| editor.unknown_value(ty))?);
                if let Some(param) = param {
                    editor.function.insts[id].operands[position] = param;
                }
            }
        }
    });
}

/// Replaces, everywhere, one expression, aggregate, undef or poison by something simpler.
pub fn simplify_compound(module: &mut Module, chooser: &mut Chooser) {
    for old in live_constants(module).into_iter().rev() {
        if let Some(new) = chooser.among(simpler_constants(module, old)) {
            return substitute(module, old, new);
        }
    }
}

fn simpler_constants(module: &mut Module, id: ConstId) -> Vec<ConstId> {
    let old = module.consts[id].clone();
    let is_defined =
        |module: &Module, id: ConstId| !matches!(module.consts[id].kind, ConstKind::Undef | ConstKind::Poison);
    let mut simpler: Vec<_> = simple_constant(module, old.ty, 0).into_iter().collect();
    match &old.kind {
        ConstKind::Undef | ConstKind::Poison | ConstKind::Bytes(_) => {}
        ConstKind::Aggregate(members) if matches!(module.types[old.ty], Type::Vector { .. }) => {
            let first = members.iter().copied().find(|&member| is_defined(module, member));
            let splat =
                first.map(|first| module.consts.intern(old.ty, ConstKind::Aggregate(vec![first; members.len()])));
            simpler.extend(splat.filter(|&splat| splat != id));
        }
        // An entry of a vtable or of another table of addresses keeps a whole function alive.
        ConstKind::Aggregate(members) if members.len() <= MAX_EMPTIED_MEMBERS => {
            for (index, &member) in members.iter().enumerate() {
                if matches!(module.consts[member].kind, ConstKind::Global(_)) {
                    let mut emptied = members.clone();
                    emptied[index] = module.consts.intern(module.consts[member].ty, ConstKind::Zero);
                    simpler.push(module.consts.intern(old.ty, ConstKind::Aggregate(emptied)));
                }
            }
        }
        ConstKind::Aggregate(_) => {}
        ConstKind::Expr { op, operands } => {
            simpler.extend(simple_constant(module, old.ty, 1));
            let grandchildren = operands.iter().flat_map(|&operand| module.consts[operand].kind.parts());
            let descendants = operands.iter().chain(grandchildren).copied();
            simpler
                .splice(0..0, descendants.filter(|&part| module.consts[part].ty == old.ty && is_defined(module, part)));
            let mut plain = op.clone();
            if plain.flags_mut().is_some_and(|flags| std::mem::take(flags) != Flags::empty()) {
                simpler.push(module.consts.intern(old.ty, ConstKind::Expr { op: plain, operands: operands.clone() }));
            }
            // A narrowed address is an address cast straight to the narrow type.
            if let (Op::Cast(..), &[operand]) = (op, operands.as_slice())
                && let inner @ ConstKind::Expr { op: Op::Cast(..), .. } = module.consts[operand].kind.clone()
            {
                simpler.push(module.consts.intern(old.ty, inner));
            }
        }
        _ => return Vec::new(),
    }
    simpler
}

fn substitute(module: &mut Module, old: ConstId, new: ConstId) {
    let mut renamed = FxHashMap::from_iter([(old, new)]);
    for id in live_constants(module).into_iter().filter(|&id| id > old) {
        let mut constant = module.consts[id].clone();
        for part in parts_mut(&mut constant.kind) {
            *part = renamed.get(part).copied().unwrap_or(*part);
        }
        renamed.insert(id, module.consts.intern(constant.ty, constant.kind));
    }
    let rename = |id: &mut ConstId| *id = renamed.get(id).copied().unwrap_or(*id);
    for global in module.globals.values_mut() {
        header_constants(&mut global.kind).into_iter().for_each(rename);
        for operand in global.function_mut().into_iter().flat_map(operands_mut) {
            if let Value::Const(id) = operand {
                rename(id);
            }
        }
    }
}

/// Orders numbers by simplicity: 0, 1, -1, 2, -2 and so on.
fn complexity(number: i128) -> (u128, bool) {
    (number.unsigned_abs(), number < 0)
}

/// Replaces operands that are less simple numbers by `number`.
pub fn shrink_numbers(module: &mut Module, chooser: &mut Chooser, number: i128) {
    each_function(module, |editor| {
        for id in editor.instructions() {
            // An intrinsic's immediate arguments allow 0 and 1 but often nothing else.
            if editor.calls_intrinsic(id) && !(0..=1).contains(&number) {
                continue;
            }
            for position in free_positions(&editor.function.insts[id]) {
                let Some(old) = constant(editor.function.insts[id].operands[position]) else { continue };
                let Some(new) = simple_constant(editor.module, editor.module.consts[old].ty, number) else { continue };
                if is_simpler(editor.module, new, old) && chooser.chooses() {
                    editor.function.insts[id].operands[position] = Value::Const(new);
                }
            }
        }
    });
}

fn is_simpler(module: &Module, new: ConstId, old: ConstId) -> bool {
    match (&module.consts[new].kind, &module.consts[old].kind) {
        (ConstKind::Int(new), ConstKind::Int(old)) => {
            complexity(new.to_i128().unwrap_or(i128::MAX)) < complexity(old.to_i128().unwrap_or(i128::MAX))
        }
        (ConstKind::Float(_), ConstKind::Float(_)) => new != old,
        (ConstKind::Aggregate(new), ConstKind::Aggregate(old)) => {
            old.iter().all(|&lane| is_simpler(module, new[0], lane))
        }
        _ => false,
    }
}
