//! Mutations of the attributes of parameters, results and calls.

use super::find;
use super::find::calls_reserved;
use crate::builder::core::{PureIntrinsic, Ty};
use crate::builder::promises::not_captured;
use crate::builder::{Builder, promises};
use gepard_ir::{Attribute, AttributeKind, Attributes, Inst, InstId, Value};

/// What a list of attributes stands on.
#[derive(Clone, Copy)]
enum Bearer {
    Parameter,
    Result,
}

pub fn change_attributes(b: &mut Builder) -> Option<()> {
    let takes_attributes = |inst: &Inst| {
        inst.op.call().is_some() && !calls_reserved(&b.module, inst)
            || PureIntrinsic::called_by(&b.module, inst).is_some()
    };
    if let Some(id) = find::some_inst(b, takes_attributes).filter(|_| b.dice.chance(60)) {
        return change_call_attributes(b, id);
    }
    if let Some(&param) = b.dice.any(b.pool.params.iter()).filter(|_| b.dice.chance(75)) {
        let Value::Param(index) = param.value else { return None };
        let old = b.function.params[index as usize].attributes.clone();
        let ty = b.plain(param.value)?.ty;
        b.function.params[index as usize].attributes = varied_attributes(b, old, ty, Bearer::Parameter);
    } else {
        let old = b.function.ret_attributes.clone();
        let ty = b.plain_type(b.function.ret)?;
        b.function.ret_attributes = varied_attributes(b, old, ty, Bearer::Result);
    }
    Some(())
}

/// Those of its result, or as often those of one of its arguments.
fn change_call_attributes(b: &mut Builder, id: InstId) -> Option<()> {
    let mut inst = b.function.insts[id].clone();
    let call = inst.op.call_mut()?;
    let count = call.args.len() as u32;
    let position = b.dice.below(count * 2).checked_sub(count);
    let bearer = if position.is_some() { Bearer::Parameter } else { Bearer::Result };
    let (list, value) = match position.filter(|_| count > 0) {
        Some(at) => (&mut call.args[at as usize], inst.operands[at as usize + 1]),
        None => (&mut call.ret, Value::Inst(id)),
    };
    // LLVM refuses `range` beside `immarg`.
    let ty = b.plain(value).filter(|_| !matches!(value, Value::Const(_)))?.ty;
    *list = varied_attributes(b, list.clone(), ty, bearer);
    b.function.insts[id] = inst;
    Some(())
}

/// `old` without one of its promises, or with new ones.
fn varied_attributes(b: &mut Builder, mut old: Attributes, ty: Ty, bearer: Bearer) -> Attributes {
    if !old.0.is_empty() && b.dice.chance(25) {
        let dropped = b.dice.below(old.0.len() as u32) as usize;
        if !matches!(old.0[dropped], Attribute::Type(..)) {
            old.0.remove(dropped);
        }
        return old;
    }
    b.features.rates.attribute = 75;
    let mut new = promises::value_attributes(b, ty, 35).0;
    if ty == Ty::PTR {
        let sized = |kind| Attribute::Int(kind, b.dice.pick(&[4, 8, 1, 16]));
        let all = [
            sized(AttributeKind::Align),
            sized(AttributeKind::Dereferenceable),
            Attribute::Flag(AttributeKind::NoAlias),
            Attribute::Flag(AttributeKind::ReadOnly),
            not_captured(),
        ];
        let count = match bearer {
            Bearer::Parameter => all.len(),
            Bearer::Result => 2,
        };
        new.extend(b.dice.any(all.into_iter().take(count)));
    }
    old.0.retain(|attribute| new.iter().all(|other| other.kind() != attribute.kind()));
    old.0.extend(new);
    old
}
