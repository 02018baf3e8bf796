//! The same function at another integer width, on vectors, or under another data layout.
//!
//! Each instruction that works at any type gets the new one. The others, such as loads, branches and calls, keep
//! theirs, and conversions are put between the two kinds.

use super::edit;
use super::find::Use;
use crate::builder::core::{Kind, NO_FLAGS, PureIntrinsic, Ty, Val};
use crate::builder::operands::operators;
use crate::builder::{Builder, unknown};
use crate::features::LAYOUTS;
use gepard_ir::{
    AttributeKind, Attributes, CastOp, ConstId, ConstKind, DataLayout, Inst, InstId, Op, Type, TypeId, Value,
};

#[derive(Clone, Copy)]
enum Reshaping {
    Width { from: u32, to: u32 },
    Lanes(u32),
}

impl Reshaping {
    fn of(self, ty: Ty) -> Ty {
        match self {
            Self::Width { from, to } if ty.kind == Kind::Int(from) => ty.with_bits(to),
            Self::Lanes(lanes) if ty.is_number() && !ty.is_vector() => ty.vector(lanes),
            _ => ty,
        }
    }
}

pub fn change_width(b: &mut Builder) -> Option<()> {
    let from = b.features.widths[0];
    let to = b.dice.weighted(&[(6, 8), (3, 4), (2, 1), (2, 2), (2, 3), (2, 5), (1, 7), (3, 16), (2, 32)]);
    let to = if b.dice.chance(15) { b.dice.pick(&[64, 9, 33, 65, 128]) } else { to };
    reshape(b, Reshaping::Width { from, to })
}

/// Folds ask the layout for the byte order, the width of an index, and which integers are native.
pub fn change_layout(b: &mut Builder) -> Option<()> {
    let layout = DataLayout::parse(b.dice.weighted(LAYOUTS)).ok()?;
    // LLVM would take the layout of the triple.
    b.module.triple.is_none().then(|| b.module.layout = layout)
}

pub fn vectorize(b: &mut Builder) -> Option<()> {
    reshape(b, Reshaping::Lanes(b.dice.pick(&[2, 2, 2, 3, 4])))
}

fn reshape(b: &mut Builder, rule: Reshaping) -> Option<()> {
    let insts: Vec<(InstId, Inst)> = b.function.instructions().map(|(id, inst)| (id, inst.clone())).collect();
    let mut wanted: Vec<(Use, Ty)> = Vec::new();
    let mut changed = Vec::new();
    for (user, inst) in &insts {
        let following = following_operands(b, inst, rule);
        for (position, &operand) in inst.operands.iter().enumerate() {
            let Some(old) = b.plain(operand) else { continue };
            let follows = following.as_ref().is_some_and(|range| range.contains(&position));
            wanted.push((Use { user: *user, position, old }, if follows { rule.of(old.ty) } else { old.ty }));
        }
        changed.extend(following.map(|_| *user));
    }
    if !b.signature_is_fixed {
        reshape_signature(b, rule);
    }
    for &id in &changed {
        b.function.insts[id].ty = reshaped_type(b, b.function.insts[id].ty, rule);
    }
    for (at, ty) in wanted {
        let now = b.typed(at.old.value);
        if now.ty != ty {
            edit::rebuild_use(b, at, |b| converted(b, now, ty))?;
        }
    }
    changed.into_iter().try_for_each(|id| redeclare(b, id))
}

/// The operands that take the new type along with the instruction; `None` if it keeps its types.
fn following_operands(b: &Builder, inst: &Inst, rule: Reshaping) -> Option<std::ops::Range<usize>> {
    let all = 0..inst.operands.len();
    let result = b.plain_type(inst.ty);
    let first = inst.operands.first().and_then(|&operand| b.plain(operand)).map(|operand| operand.ty);
    let keeps_lanes = matches!(rule, Reshaping::Width { .. });
    match &inst.op {
        Op::Binary(..) | Op::FNeg(_) | Op::Freeze | Op::Phi { .. } => result.map(|_| all),
        Op::ICmp(..) | Op::FCmp(..) => first.filter(|ty| ty.is_number()).map(|_| all),
        Op::Select(_) => {
            result.filter(|ty| ty.is_number()).map(|ty| usize::from(ty.lanes != first.and_then(|it| it.lanes))..3)
        }
        Op::Cast(op, _) => {
            let from = first.filter(|ty| ty.is_number())?;
            let to = result.filter(|ty| ty.is_number())?;
            let keeps_order = from.bits().cmp(&to.bits()) == rule.of(from).bits().cmp(&rule.of(to).bits());
            let is_resize = matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt);
            let fits =
                if *op == CastOp::BitCast { !keeps_lanes && from.lanes == to.lanes } else { keeps_order || !is_resize };
            fits.then_some(all)
        }
        Op::ExtractElement if keeps_lanes => first.map(|_| 0..1),
        Op::InsertElement | Op::ShuffleVector(_) if keeps_lanes => first.map(|_| 0..2),
        Op::ExtractValue(_) => {
            let Value::Inst(pair) = inst.operands[0] else { return None };
            PureIntrinsic::called_by(&b.module, &b.function.insts[pair]).map(|_| 0..0)
        }
        Op::Ret => first.filter(|_| !b.signature_is_fixed).map(|_| all),
        Op::Call(call) => match PureIntrinsic::called_by(&b.module, inst) {
            Some(intrinsic) => b.plain(inst.operands[1]).map(|_| 1..1 + intrinsic.variables()),
            None => is_observer(b, inst).then_some(1..1 + call.args.len()),
        },
        _ => None,
    }
}

/// Whether `inst` only hands one number to an unknown function.
fn is_observer(b: &Builder, inst: &Inst) -> bool {
    let callee = b.module.callee(inst).map(|callee| &b.module.globals[callee]);
    callee.is_some_and(|callee| !callee.is_defined() && !callee.is_reserved())
        && b.module.types[inst.ty] == Type::Void
        && matches!(inst.operands[..], [_, operand] if b.plain(operand).is_some_and(|it| it.ty.is_number()))
}

fn reshaped_type(b: &mut Builder, id: TypeId, rule: Reshaping) -> TypeId {
    let ty = match (b.plain_type(id), &b.module.types[id]) {
        (Some(ty), _) => rule.of(ty),
        // The result of arithmetic with an overflow bit.
        (None, Type::Struct { fields, .. }) => {
            let fields: Vec<Ty> = fields.iter().map(|&field| rule.of(b.describe(field))).collect();
            b.struct_of(&fields)
        }
        _ => return id,
    };
    b.intern(ty)
}

fn reshape_signature(b: &mut Builder, rule: Reshaping) {
    let keep_noundef =
        |attributes: &mut Attributes| attributes.0.retain(|it| it.kind() == Some(AttributeKind::NoUndef));
    for index in 0..b.pool.params.len() {
        let Some(old) = b.plain_type(b.function.params[index].ty).filter(|&ty| rule.of(ty) != ty) else {
            continue;
        };
        b.pool.params[index].ty = rule.of(old);
        b.function.params[index].ty = b.intern(rule.of(old));
        keep_noundef(&mut b.function.params[index].attributes);
    }
    if let Some(old) = b.plain_type(b.function.ret).filter(|&ty| rule.of(ty) != ty) {
        b.function.ret = b.intern(rule.of(old));
        keep_noundef(&mut b.function.ret_attributes);
    }
}

/// Makes a call whose types have changed call a function of those types.
fn redeclare(b: &mut Builder, id: InstId) -> Option<()> {
    let old = b.function.insts[id].clone();
    let Op::Call(call) = &old.op else { return Some(()) };
    let ty = b.describe(old.ty);
    let arguments: Vec<Val> = old.operands[1..=call.args.len()].iter().map(|&it| b.typed(it)).collect();
    let new = edit::before(b, id, |b| match PureIntrinsic::called_by(&b.module, &old) {
        Some(known) => b.intrinsic(known.intrinsic, ty, &arguments),
        None => unknown::call(b, "use", ty, &arguments),
    });
    b.call_mut(new)?.flags = call.flags;
    b.function.replace_uses(Value::Inst(id), new.value);
    edit::unlink(b, id);
    Some(())
}

fn converted(b: &mut Builder, value: Val, ty: Ty) -> Option<Val> {
    if let Value::Const(id) = value.value
        && let Some(new) = converted_constant(b, id, value.ty, ty)
    {
        return Some(Val { value: Value::Const(new), ty });
    }
    let lane = b.int(Ty::int(64), 0);
    Some(match (value.ty.lanes, ty.lanes) {
        (Some(_), None) => b.emit(Op::ExtractElement, ty, &[value, lane]),
        (None, Some(lanes)) => {
            let nothing = b.of_kind(ty, ConstKind::Poison);
            let single = b.emit(Op::InsertElement, ty, &[nothing, value, lane]);
            b.emit(Op::ShuffleVector(vec![Some(0); lanes as usize]), ty, &[single, nothing])
        }
        _ => {
            let op = if value.ty.bits() > ty.bits() { CastOp::Trunc } else { operators::extension(b) };
            b.emit(Op::Cast(op, NO_FLAGS), ty, &[value])
        }
    })
}

fn converted_constant(b: &mut Builder, id: ConstId, from: Ty, to: Ty) -> Option<ConstId> {
    let kind = match (b.module.consts[id].kind.clone(), from.lanes, to.lanes) {
        (kind @ (ConstKind::Undef | ConstKind::Poison | ConstKind::Zero), ..) => kind,
        (_, None, Some(lanes)) => {
            let mut all = vec![id; lanes as usize];
            if b.dice.chance(15) {
                all[b.dice.below(lanes) as usize] = b.constant_id(from, ConstKind::Poison);
            }
            ConstKind::Aggregate(all)
        }
        (ConstKind::Int(number), ..) => ConstKind::Int(number.rescaled(to.bits())),
        (ConstKind::Aggregate(lanes), ..) => {
            let convert = |lane| converted_constant(b, lane, from.element(), to.element());
            ConstKind::Aggregate(lanes.into_iter().map(convert).collect::<Option<_>>()?)
        }
        _ => return None,
    };
    Some(b.constant_id(to, kind))
}
