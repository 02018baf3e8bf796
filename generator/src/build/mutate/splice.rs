//! Grafting an expression of one program into another, so that what one fold leaves is what the next one sees.

use super::site::{Intrinsic, Use, is_pure};
use crate::build::{Builder, Ty, Val};
use gepard_ir::{Function, Inst, InstId, Module, Op, Value};

/// How deep an expression is followed.
const DEPTH: u32 = 5;

struct Graft<'a> {
    donor: &'a Module,
    function: &'a Function,
    /// What stands for each of the donor's values so far.
    copies: Vec<(Value, Value)>,
    /// The host's value, until an input of the expression has taken it.
    host: Option<Val>,
}

/// Whether `inst` can be lifted out of its function. A named type could clash with one of the host's.
fn is_portable(donor: &Module, function: &Function, inst: &Inst) -> bool {
    let types = inst.operands.iter().map(|&operand| donor.type_of(function, operand));
    let source = if let Op::Gep { source, .. } = inst.op { Some(source) } else { None };
    (is_pure(&inst.op) || matches!(inst.op, Op::Call(_)) && Intrinsic::named(donor.callee_name(inst)).is_some())
        && inst.op.call().is_none_or(|call| call.bundles.is_empty())
        && types.chain(source).all(|ty| !donor.type_text(ty).contains('%'))
        && inst.operands.iter().all(|&it| !matches!(it, Value::Const(id) if donor.const_text(id).contains(['%', '!'])))
}

impl Builder<'_> {
    pub(super) fn splice(&mut self, donor: &Module) -> Option<()> {
        let defined: Vec<_> = donor.functions().map(|(_, it)| it).filter(|it| !it.is_declaration()).collect();
        let function = self.dice.any(defined.into_iter())?;
        let portable = function.instructions().filter(|(_, inst)| is_portable(donor, function, inst));
        let roots: Vec<InstId> = portable.map(|(id, _)| id).collect();
        let root = if self.dice.chance(70) { *roots.last()? } else { *self.dice.recent(roots.iter())? };
        let made = self.module.import(donor, &function.insts[root]).ty;
        let ty = self.plain_type(made)?;
        let is_variable = |at: &Use| !matches!(at.old.value, Value::Const(_));
        let is_alike = |at: &Use| ty.is_int() && at.old.ty.is_int() && at.old.ty.lanes == ty.lanes;
        let exact = self.some_use(|at| is_variable(at) && at.old.ty == ty);
        let at = exact.or_else(|| self.some_use(|at| is_variable(at) && is_alike(at)))?;
        self.rebuild_use(at, |this| {
            let mut graft = Graft { donor, function, copies: Vec::new(), host: Some(at.old) };
            let value = this.grafted(&mut graft, Value::Inst(root), DEPTH)?;
            let new = Val { value, ty };
            let new = if ty == at.old.ty { new } else { this.resize(new, at.old.ty, this.extension()) };
            let is_left_out = graft.host.is_some() && matches!(at.old.value, Value::Inst(_)) && new.ty.is_number();
            Some(if is_left_out { this.combine(at.old, new) } else { new })
        })
    }

    fn grafted(&mut self, graft: &mut Graft, value: Value, depth: u32) -> Option<Value> {
        if let Some(&(_, copy)) = graft.copies.iter().find(|pair| pair.0 == value) {
            return Some(copy);
        }
        let (donor, function) = (graft.donor, graft.function);
        let copy = match value {
            Value::Inst(id) if depth > 0 && is_portable(donor, function, &function.insts[id]) => {
                let mut inst = self.module.import(donor, &function.insts[id]);
                for operand in inst.operands.iter_mut().filter(|operand| !matches!(operand, Value::Const(_))) {
                    *operand = self.grafted(graft, *operand, depth - 1)?;
                }
                let ty = self.plain_type(inst.ty).unwrap_or(Ty::VOID);
                self.append(inst, ty).value
            }
            _ => {
                let input = self.module.import(donor, &Inst::new(Op::Freeze, donor.type_of(function, value), []));
                let ty = self.plain_type(input.ty)?;
                graft.host.take_if(|host| host.ty == ty).unwrap_or_else(|| self.variable(ty)).value
            }
        };
        graft.copies.push((value, copy));
        Some(copy)
    }
}
