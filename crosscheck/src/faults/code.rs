//! What a careless optimizer does to instructions.

use super::{Site, constant};
use gepard_ir::{
    Access, BinaryOp, BlockId, ConstKind, Flags, Function, GlobalId, Inst, InstId, Module, Op, Type, Value,
};
use gepard_reference::Dice;

fn is_movable(inst: &Inst) -> bool {
    !inst.op.is_terminator() && !matches!(inst.op, Op::Phi { .. } | Op::LandingPad { .. } | Op::Alloca { .. })
}

fn has_effects(inst: &Inst) -> bool {
    matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::AtomicRmw { .. } | Op::Fence(_) | Op::Call(_))
}

fn position(function: &Function, inst: InstId) -> Option<(BlockId, usize)> {
    function
        .order
        .iter()
        .find_map(|&block| Some((block, function.blocks[block].insts.iter().position(|&it| it == inst)?)))
}

fn unlink(function: &mut Function, inst: InstId) -> Option<()> {
    let (block, index) = position(function, inst)?;
    function.blocks[block].insts.remove(index);
    Some(())
}

fn insert_before(function: &mut Function, next: InstId, inst: InstId) -> Option<()> {
    let (block, index) = position(function, next)?;
    function.blocks[block].insts.insert(index, inst);
    Some(())
}

/// Its uses get the first parameter of its type, or else zero.
pub fn remove_instruction(module: &mut Module, function: GlobalId, inst: InstId) -> Option<()> {
    let site = Site { function, inst };
    let ty = site.get(module).ty;
    if module.types[ty] != Type::Void {
        let param = site.body(module).params.iter().position(|param| param.ty == ty);
        let stand_in = param.map_or_else(|| Value::Const(constant(module, ty, 0)), |index| Value::Param(index as u32));
        site.body_mut(module).replace_uses(Value::Inst(inst), stand_in);
    }
    unlink(site.body_mut(module), inst)
}

/// The instructions that are printed before this one, nearest first.
fn earlier(site: Site, module: &Module) -> Vec<Site> {
    let insts = site.body(module).instructions().map(|(inst, _)| Site { inst, ..site });
    let mut sites: Vec<_> = insts.take_while(|it| it.inst != site.inst).collect();
    sites.reverse();
    sites
}

pub fn drop(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, has_effects)?;
    remove_instruction(module, site.function, site.inst)?;
    Some(format!("drop {}", site.noun(module)))
}

/// Moves an instruction with effects above the one before it.
pub fn swap(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, has_effects)?;
    let passed = earlier(site, module)
        .into_iter()
        .find(|it| it.get(module).op.call().is_some() || has_effects(it.get(module)))?;
    unlink(site.body_mut(module), site.inst)?;
    insert_before(site.body_mut(module), passed.inst, site.inst)?;
    Some(format!("move {} above {}", site.noun(module), passed.noun(module)))
}

pub fn move_to_another_block(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, is_movable)?;
    let function = site.body_mut(module);
    let (from, _) = position(function, site.inst)?;
    let to = dice.any(function.order.iter().copied().filter(|&block| block != from))?;
    let hoists = function.order.iter().find(|&&block| block == from || block == to) == Some(&to);
    let insts = &function.blocks[to].insts;
    let is_pinned = |&id: &InstId| matches!(function.insts[id].op, Op::LandingPad { .. } | Op::Phi { .. });
    let next = if hoists { *insts.last()? } else { *insts.iter().find(|id| !is_pinned(id))? };
    unlink(function, site.inst)?;
    insert_before(function, next, site.inst)?;
    Some(format!("{} {}", if hoists { "hoist" } else { "sink" }, site.noun(module)))
}

/// Does something again further down. Sometimes the one use that follows takes the new result.
pub fn repeat(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let next = Site::pick(module, dice, |inst| is_movable(inst) || inst.op.is_terminator())?;
    let site = dice.any(earlier(next, module).into_iter().filter(|it| has_effects(it.get(module))))?;
    let function = site.body_mut(module);
    let copy = function.insts.push(Inst { name: None, ..function.insts[site.inst].clone() });
    insert_before(function, next.inst, copy)?;
    if let Some(operand) = function.insts[next.inst].operands.iter_mut().find(|it| **it == Value::Inst(site.inst)) {
        *operand = if dice.one_in(2) { Value::Inst(copy) } else { *operand };
    }
    Some(format!("repeat {}", site.noun(module)))
}

/// Replaces a load or a call by what an earlier store, load or call with the same operands has.
pub fn forward(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site =
        Site::pick(module, dice, |it| matches!(it.op, Op::Load(_) | Op::Call(_)) && module.types[it.ty] != Type::Void)?;
    let inst = site.get(module);
    let known = |from: Site| match from.get(module) {
        Inst { op: Op::Store(_), operands, .. } if operands[1..] == inst.operands[..] => Some((from, operands[0])),
        other => (has_effects(other) && other.operands == inst.operands).then_some((from, Value::Inst(from.inst))),
    };
    let (from, value) = dice.any(earlier(site, module).into_iter().filter_map(known))?;
    if module.type_of(site.body(module), value) != inst.ty {
        return None;
    }
    site.body_mut(module).replace_uses(Value::Inst(site.inst), value);
    unlink(site.body_mut(module), site.inst)?;
    Some(format!("forward {} to {}", from.noun(module), site.noun(module)))
}

pub fn change_operand(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let is_lifetime = |inst: &Inst| module.intrinsic(inst).is_some_and(|it| it.is_lifetime_marker());
    let site = Site::pick(module, dice, |inst| !matches!(inst.op, Op::LandingPad { .. }) && !is_lifetime(inst))?;
    let (function, inst) = (site.body(module), site.get(module));
    let index = dice.any(usize::from(inst.op.call().is_some())..inst.operands.len())?;
    let old = inst.operands[index];
    let ty = module.type_of(function, old);
    let values = earlier(site, module).into_iter().map(|it| Value::Inst(it.inst));
    let values = values.chain((0..function.params.len() as u32).map(Value::Param));
    let (new, what) = match dice.any(values.filter(|&it| module.type_of(function, it) == ty)) {
        Some(value) if dice.one_in(2) => (value, "another value"),
        _ if dice.one_in(6) => (Value::Const(module.consts.intern(ty, ConstKind::Undef)), "undef"),
        _ => (Value::Const(constant(module, ty, dice.pick(&[0, 1, 2, 7]))), "a constant"),
    };
    site.get_mut(module).operands[index] = new;
    (new != old).then(|| format!("give {} {what}", site.noun(module)))
}

/// Loads through a pointer that the function has, and perhaps stores the same back.
pub fn introduce_access(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let next = Site::pick(module, dice, |inst| is_movable(inst) || inst.op.is_terminator())?;
    let (ty, void) = (module.types.int(dice.pick(&[8, 32, 64])), module.types.void());
    let function = next.body(module);
    let operands = function.instructions().flat_map(|(_, it)| it.operands.iter().skip(it.op.call().iter().count()));
    let pointer =
        *dice.any(operands.filter(|&&it| matches!(module.types[module.type_of(function, it)], Type::Ptr(_))))?;
    let (function, access) = (next.body_mut(module), Access { align: Some(1), ..Access::default() });
    let load = function.insts.push(Inst::new(Op::Load(access.clone()), ty, [pointer]));
    insert_before(function, next.inst, load)?;
    if dice.one_in(2) {
        return Some("introduce load".to_owned());
    }
    let store = function.insts.push(Inst::new(Op::Store(access), void, [Value::Inst(load), pointer]));
    insert_before(function, next.inst, store).map(|()| "introduce store".to_owned())
}

/// Folds that look right.
pub fn rewrite(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site =
        Site::pick(module, dice, |it| matches!(it.op, Op::Binary(BinaryOp::Mul, _) | Op::Store(_) | Op::Freeze))?;
    let first = site.get(module).operands[0];
    match (&site.get(module).op, first) {
        (Op::Binary(..), _) => {
            let inst = site.get_mut(module);
            (inst.op, inst.operands[1]) = (Op::Binary(BinaryOp::Add, Flags::empty()), first);
            Some("turn a product into a sum".to_owned())
        }
        (Op::Freeze, _) => {
            site.body_mut(module).replace_uses(Value::Inst(site.inst), first);
            Some("drop freeze".to_owned())
        }
        (_, Value::Const(stored)) => {
            let ConstKind::Int(number) = &module.consts[stored].kind else { return None };
            let (number, width) = (number.to_u64()?, if number.width() == 8 { 1 } else { 8 });
            let ty = module.types.int(width);
            site.get_mut(module).operands[0] = Value::Const(constant(module, ty, number));
            Some("narrow a store".to_owned())
        }
        _ => None,
    }
}

/// As a bound, a step or an offset that is off by a little.
pub fn nudge_constant(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, |inst| {
        matches!(inst.op, Op::Binary(..) | Op::ICmp(..) | Op::Gep { .. } | Op::Phi { .. })
    })?;
    let index = dice.any(0..site.get(module).operands.len())?;
    let Value::Const(old) = site.get(module).operands[index] else { return None };
    let (ConstKind::Int(number), ty) = (&module.consts[old].kind, module.consts[old].ty) else { return None };
    let number = number.to_i64()?;
    let new = dice.pick(&[number.wrapping_add(1), number.wrapping_sub(1), number.wrapping_mul(2), number / 2]);
    site.get_mut(module).operands[index] = Value::Const(constant(module, ty, new as u64));
    (new != number).then(|| format!("nudge a constant of {}", site.noun(module)))
}
