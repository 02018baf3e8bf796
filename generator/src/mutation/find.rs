//! Finding the instructions and operands that may be changed.

use crate::builder::Builder;
use crate::builder::core::{Kind, PureIntrinsic, Val, is_pure};
use gepard_ir::{Attribute, Call, ConstKind, Inst, InstId, Intrinsic, Module, Op, Value};
use std::ops::Range;

/// One operand of one instruction.
#[derive(Clone, Copy)]
pub struct Use {
    pub user: InstId,
    pub position: usize,
    pub old: Val,
}

pub fn is_variable(at: &Use) -> bool {
    !matches!(at.old.value, Value::Const(_))
}

pub fn some_inst(b: &Builder, suits: impl Fn(&Inst) -> bool) -> Option<InstId> {
    let suited: Vec<_> = b.function.instructions().filter(|(_, inst)| suits(inst)).map(|(id, _)| id).collect();
    b.dice.any(suited.into_iter())
}

pub fn some_use(b: &Builder, suits: impl Fn(&Use) -> bool) -> Option<Use> {
    b.dice.any(uses(b, suits).into_iter())
}

pub fn uses(b: &Builder, suits: impl Fn(&Use) -> bool) -> Vec<Use> {
    let all = b.function.instructions().flat_map(|(user, inst)| {
        let operand = move |position| Some(Use { user, position, old: b.plain(*inst.operands.get(position)?)? });
        free_operands(b, inst).filter_map(operand)
    });
    all.filter(suits).collect()
}

/// The operands that may be any value of their type.
fn free_operands(b: &Builder, inst: &Inst) -> Range<usize> {
    let all = 0..inst.operands.len();
    match &inst.op {
        Op::Gep { .. } => 0..inst.operands.len().min(2),
        Op::Switch { .. } => 0..1,
        Op::Phi { .. } | Op::Load(_) | Op::Store(_) | Op::Ret | Op::CondBr { .. } => all,
        Op::AtomicRmw { .. } | Op::CmpXchg { .. } => all,
        Op::Call(call) | Op::Invoke { call, .. } => match PureIntrinsic::called_by(&b.module, inst) {
            Some(intrinsic) => 1..1 + intrinsic.variables(),
            None => free_arguments(b, inst, call),
        },
        op if is_pure(op) => all,
        _ => 0..0,
    }
}

/// Of a call that is not of a pure intrinsic.
fn free_arguments(b: &Builder, inst: &Inst, call: &Call) -> Range<usize> {
    let has_typed_argument = call.args.iter().flat_map(|list| &list.0).any(|it| matches!(it, Attribute::Type(..)));
    match b.module.intrinsic(inst) {
        Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet) => 1..4,
        Some(Intrinsic::Assume) if call.bundles.is_empty() => 1..2,
        _ if b.module.callee_name(inst).is_empty() || calls_reserved(&b.module, inst) || has_typed_argument => 0..0,
        _ => 1..1 + call.args.len(),
    }
}

/// Whether `inst` calls an intrinsic, be it a known one or not.
pub fn calls_reserved(module: &Module, inst: &Inst) -> bool {
    module.callee(inst).is_some_and(|callee| module.globals[callee].is_reserved())
}

/// An integer constant, or the first lane of a vector of them.
pub fn number_of(b: &Builder, value: Val) -> Option<i128> {
    let Value::Const(id) = value.value else { return None };
    match &b.module.consts[id].kind {
        ConstKind::Aggregate(lanes) => number_of(b, Val { value: Value::Const(*lanes.first()?), ..value }),
        ConstKind::Int(number) => number.to_i128(),
        ConstKind::Zero if matches!(value.ty.kind, Kind::Int(_)) => Some(0),
        _ => None,
    }
}
