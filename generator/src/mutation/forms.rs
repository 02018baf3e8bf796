//! The forms of a test that a reviewer of its fold asks about.

use super::find::{self, is_variable};
use super::{edit, reshape, take_up, unchecked};
use crate::builder::core::{MIN_MAX, Ty};
use crate::builder::{Builder, unknown};
use crate::dialect::exact_flags;
use crate::dice::Dice;
use arbitrary::Unstructured;
use gepard_ir::{BinaryOp, Flags, GlobalId, InstId, Module, Op, Value, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One operation has its operands the other way round.
    Commuted,
    Vector,
    /// One value, or each, has another user.
    ExtraUses,
    /// One flag is on all that may carry it.
    Flagged,
}

/// Each way to put the function `id` into that form. The ids of the module stay.
pub fn forms(module: &Module, id: GlobalId, form: Form, version: Version) -> Vec<Module> {
    let Some(function) = module.globals[id].function() else { return Vec::new() };
    let changed = |change: &dyn Fn(&mut Builder) -> Option<()>| {
        Dice::roll(&mut Unstructured::new(&[]), |dice| {
            let mut b = take_up(dice, module.clone(), id, version)?;
            change(&mut b).filter(|()| b.function != *function)?;
            super::put_back(b, id)
        })
    };
    let insts = function.instructions().map(|(id, _)| id);
    match form {
        Form::Commuted => insts.filter_map(|inst| changed(&|b| commute(b, inst))).collect(),
        Form::Vector => Vec::from_iter(changed(&reshape::vectorize)),
        Form::ExtraUses => {
            let choices = insts.map(Some).chain([None]);
            choices.filter_map(|only| changed(&|b| add_uses(b, only))).collect()
        }
        Form::Flagged => {
            let possible: Flags = function.instructions().map(|(_, inst)| exact_flags(module, inst, version)).collect();
            let flagged = |flag| {
                changed(&|b| {
                    unchecked::add_flags(b, flag);
                    Some(())
                })
            };
            possible.iter().filter_map(flagged).collect()
        }
    }
}

/// Constants stay on the right, where LLVM puts them anyway.
fn commute(b: &mut Builder, id: InstId) -> Option<()> {
    use BinaryOp::*;
    let is_min_max = b.module.intrinsic(&b.function.insts[id]).is_some_and(|it| MIN_MAX.contains(&it));
    let inst = &mut b.function.insts[id];
    match &mut inst.op {
        Op::Binary(Add | Mul | And | Or | Xor | FAdd | FMul, _) => {}
        Op::ICmp(predicate, _) => *predicate = predicate.swapped(),
        _ => is_min_max.then_some(())?,
    }
    let operands = &mut inst.operands[usize::from(is_min_max)..];
    operands.iter().all(|operand| !matches!(operand, Value::Const(_))).then(|| operands.swap(0, 1))
}

fn add_uses(b: &mut Builder, only: Option<InstId>) -> Option<()> {
    let is_inner = |at: &find::Use| is_variable(at) && !b.function.insts[at.user].op.is_terminator();
    let is_chosen = |at: &find::Use| matches!(at.old.value, Value::Inst(id) if only.is_none_or(|only| only == id));
    let mut uses = find::uses(b, |at| is_inner(at) && is_chosen(at));
    uses.dedup_by_key(|at| at.old);
    uses.into_iter().try_for_each(|at| {
        edit::rebuild_use(b, at, |b| {
            unknown::call(b, "use", Ty::VOID, &[at.old]);
            Some(at.old)
        })
    })
}
