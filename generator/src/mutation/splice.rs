//! Grafting an expression of one program into another, so that what one fold leaves is what the next one sees.

use super::find::{Use, is_variable};
use super::{edit, find};
use crate::builder::core::{PureIntrinsic, Ty, Val, is_pure};
use crate::builder::operands::operators;
use crate::builder::{Builder, operands};
use gepard_ir::{Function, Inst, InstId, Module, Op, Value};
use std::collections::HashMap;

/// How deep an expression is followed.
const DEPTH: u32 = 5;

struct Graft<'a> {
    donor: &'a Module,
    function: &'a Function,
    /// What stands for each of the donor's values so far.
    copies: HashMap<Value, Value>,
    /// The host's value, until an input of the expression has taken it.
    host: Option<Val>,
}

/// Whether `inst` can be lifted out of its function. A named type could clash with one of the host's.
fn is_portable(donor: &Module, function: &Function, inst: &Inst) -> bool {
    let types = inst.operands.iter().map(|&operand| donor.type_of(function, operand));
    let source = if let Op::Gep { source, .. } = inst.op { Some(source) } else { None };
    (is_pure(&inst.op) || PureIntrinsic::called_by(donor, inst).is_some())
        && inst.op.call().is_none_or(|call| call.bundles.is_empty())
        && types.chain(source).all(|ty| !donor.type_text(ty).contains('%'))
        && inst.operands.iter().all(|&it| !matches!(it, Value::Const(id) if donor.const_text(id).contains(['%', '!'])))
}

pub fn splice(b: &mut Builder, donor: &Module) -> Option<()> {
    let defined: Vec<_> = donor.functions().map(|(_, it)| it).filter(|it| !it.is_declaration()).collect();
    let function = b.dice.any(defined.into_iter())?;
    let portable = function.instructions().filter(|(_, inst)| is_portable(donor, function, inst));
    let roots: Vec<InstId> = portable.map(|(id, _)| id).collect();
    let root = if b.dice.chance(70) { *roots.last()? } else { *b.dice.recent(roots.iter())? };
    let made = b.module.import(donor, &function.insts[root]).ty;
    let ty = b.plain_type(made)?;

    let is_alike = |at: &Use| ty.is_int() && at.old.ty.is_int() && at.old.ty.lanes == ty.lanes;
    let exact = find::some_use(b, |at| is_variable(at) && at.old.ty == ty);
    let at = exact.or_else(|| find::some_use(b, |at| is_variable(at) && is_alike(at)))?;
    edit::rebuild_use(b, at, |b| {
        let mut graft = Graft { donor, function, copies: HashMap::new(), host: Some(at.old) };
        let value = grafted(b, &mut graft, Value::Inst(root), DEPTH)?;
        let new = Val { value, ty };
        let new = if ty == at.old.ty { new } else { b.resize(new, at.old.ty, operators::extension(b)) };
        let is_left_out = graft.host.is_some() && matches!(at.old.value, Value::Inst(_)) && new.ty.is_number();
        Some(if is_left_out { operators::combine(b, at.old, new) } else { new })
    })
}

fn grafted(b: &mut Builder, graft: &mut Graft, value: Value, depth: u32) -> Option<Value> {
    if let Some(&copy) = graft.copies.get(&value) {
        return Some(copy);
    }
    let donor = graft.donor;
    let function = graft.function;
    let copy = match value {
        Value::Inst(id) if depth > 0 && is_portable(donor, function, &function.insts[id]) => {
            let mut inst = b.module.import(donor, &function.insts[id]);
            for operand in inst.operands.iter_mut().filter(|operand| !matches!(operand, Value::Const(_))) {
                *operand = grafted(b, graft, *operand, depth - 1)?;
            }
            let ty = b.plain_type(inst.ty).unwrap_or(Ty::VOID);
            b.append(inst, ty).value
        }
        _ => {
            let input = b.module.import(donor, &Inst::new(Op::Freeze, donor.type_of(function, value), []));
            let ty = b.plain_type(input.ty)?;
            graft.host.take_if(|host| host.ty == ty).unwrap_or_else(|| operands::variable(b, ty)).value
        }
    };
    // In dead code a value may be its own operand, and then has a copy by now.
    graft.copies.entry(value).or_insert(copy);
    Some(copy)
}
