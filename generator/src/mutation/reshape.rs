//! The same function on other numbers, on vectors, or under another data layout.
//!
//! Each instruction that works at any type gets the new one. The others, such as loads, branches and calls, keep
//! theirs, and conversions are put between the two kinds.

use super::find::{self, Use};
use super::{edit, relations};
use crate::builder::constants::numbers::fraction_bits;
use crate::builder::core::{Kind, NO_FLAGS, PureIntrinsic, Ty, Val};
use crate::builder::operands::operators;
use crate::builder::{Builder, unknown};
use crate::features::LAYOUTS;
use gepard_ir::{
    ApInt, AttributeKind, Attributes, CastOp, ConstId, ConstKind, DataLayout, FloatKind, Inst, InstId, Module, Op,
    Type, TypeId, Value, Version,
};

/// The widths that folds mishandle: those without room for a pattern, odd ones, and those beyond an integer of C++.
const TELLING_WIDTHS: &[(u32, u32)] = &[
    (6, 1),
    (4, 2),
    (3, 3),
    (4, 4),
    (2, 5),
    (1, 6),
    (2, 7),
    (8, 8),
    (1, 12),
    (2, 16),
    (1, 24),
    (2, 32),
    (2, 33),
    (4, 64),
    (3, 65),
    (6, 128),
];

#[derive(Clone, Copy)]
enum Reshaping {
    Width {
        from: u32,
        to: u32,
    },
    /// As `Width`, for any number, and in accesses and indices too.
    Numbers {
        from: Kind,
        to: Kind,
    },
    Lanes(u32),
}

impl Reshaping {
    fn of(self, ty: Ty) -> Ty {
        match self {
            Self::Width { from, to } if ty.kind == Kind::Int(from) => ty.with_bits(to),
            Self::Numbers { from, to } if ty.kind == from => ty.with(to),
            Self::Lanes(lanes) if ty.is_number() && !ty.is_vector() => ty.vector(lanes),
            _ => ty,
        }
    }
}

pub fn change_width(b: &mut Builder) -> Option<()> {
    let from = b.features.widths[0];
    let to = b.dice.weighted(&[(6, 8), (3, 4), (2, 1), (2, 2), (2, 3), (2, 5), (1, 7), (3, 16), (2, 32)]);
    let to = if b.dice.chance(15) { b.dice.pick(&[64, 9, 33, 65, 128]) } else { to };
    reshape(b, Reshaping::Width { from, to }, &[])
}

/// Changes one type of number all over, and the constants so that they keep their relations.
pub fn retype(b: &mut Builder) -> Option<()> {
    let from = find::some_use(b, |at| at.old.ty.is_number() && at.old.ty.bits() > 1)?.old.ty.kind;
    let Kind::Int(old) = from else {
        let to =
            b.dice.pick(&[FloatKind::Half, FloatKind::Half, FloatKind::BFloat, FloatKind::Float, FloatKind::Double]);
        return reshape(b, Reshaping::Numbers { from, to: Kind::Float(to) }, &[]);
    };
    let (new, percent) = (b.dice.weighted(TELLING_WIDTHS), b.dice.pick(&[0, 0, 50]));
    let numbers = relations::redraw(b, |bits| if bits == old { new } else { bits }, percent);
    reshape(b, Reshaping::Numbers { from, to: Kind::Int(new) }, &numbers)
}

/// The module on scalable vectors, if it has fixed ones and does nothing that needs their length.
pub fn scalable(module: &Module, version: Version) -> Option<Module> {
    let scale = |text: String, lanes: u32| {
        let renamed = |text: String, element: &str| {
            text.replace(&format!(".v{lanes}{element}"), &format!(".nxv{lanes}{element}"))
        };
        ["i", "f", "bf", "p"]
            .into_iter()
            .fold(text.replace(&format!("<{lanes} x "), &format!("<vscale x {lanes} x ")), renamed)
    };
    respelled(module, version, |text| [1, 2, 4, 8, 16].into_iter().fold(text.to_owned(), scale))
}

/// The module with pointers of an address space in which null is an address like any other.
pub fn in_other_address_space(module: &Module, version: Version) -> Option<Module> {
    let moved = |word: &str| match word.trim_end_matches(|end: char| !is_in_word(end)) {
        "ptr" => word.replace("ptr", "ptr addrspace(1)"),
        _ => word.replace(".p0", ".p1"),
    };
    respelled(module, version, |text| text.split_inclusive(|it: char| !is_in_word(it)).map(moved).collect())
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "%@._".contains(character)
}

/// A change of each type of one kind is easiest on the text.
fn respelled(module: &Module, version: Version, change: impl Fn(&str) -> String) -> Option<Module> {
    let old = module.print(version);
    let new = gepard_ir::parse(&Some(change(&old)).filter(|new| *new != old)?).ok()?;
    (gepard_ir::verify(&new).is_ok() && new.unsupported_by(version).is_none()).then_some(new)
}

/// Modules of different layouts cannot share a run of `opt`, so only those get one whose folds may ask for it.
pub fn change_relevant_layout(b: &mut Builder) -> Option<()> {
    find::some_inst(b, |inst| matches!(inst.op, Op::Cast(..) | Op::Gep { .. } | Op::Load(_) | Op::Store(_)))?;
    change_layout(b)
}

/// Folds ask the layout for the byte order, the width of an index, and which integers are native.
pub fn change_layout(b: &mut Builder) -> Option<()> {
    let layout = DataLayout::parse(b.dice.weighted(LAYOUTS)).ok()?;
    // LLVM would take the layout of the triple.
    b.module.triple.is_none().then(|| b.module.layout = layout)
}

pub fn vectorize(b: &mut Builder) -> Option<()> {
    reshape(b, Reshaping::Lanes(b.dice.pick(&[2, 2, 2, 3, 4])), &[])
}

/// `numbers` are the new values of some constants.
fn reshape(b: &mut Builder, rule: Reshaping, numbers: &[(Use, i128)]) -> Option<()> {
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
        if let Some(&(_, number)) = numbers.iter().find(|(it, _)| (it.user, it.position) == (at.user, at.position)) {
            b.function.insts[at.user].operands[at.position] = b.int(ty, number).value;
        } else if now.ty != ty {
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
    let (keeps_lanes, is_thorough) = (!matches!(rule, Reshaping::Lanes(_)), matches!(rule, Reshaping::Numbers { .. }));
    match &inst.op {
        Op::Load(_) if is_thorough => result.filter(|&ty| rule.of(ty).fills_bytes()).map(|_| 0..0),
        Op::Store(_) if is_thorough => first.filter(|&ty| rule.of(ty).fills_bytes()).map(|_| 0..1),
        Op::Gep { .. } if is_thorough && all.len() == 2 && b.dice.chance(50) => Some(1..2),
        Op::Binary(..) | Op::FNeg(_) | Op::Freeze | Op::Phi { .. } => result.map(|_| all),
        Op::ICmp(..) | Op::FCmp(..) => first.filter(|ty| ty.is_number()).map(|_| all),
        Op::Select(_) => {
            result.filter(|ty| ty.is_number()).map(|ty| usize::from(ty.lanes != first.and_then(|it| it.lanes))..3)
        }
        Op::Cast(op, _) => {
            let from = first.filter(|ty| ty.is_number())?;
            let to = result.filter(|ty| ty.is_number())?;
            let keeps_order = from.bits().cmp(&to.bits()) == rule.of(from).bits().cmp(&rule.of(to).bits());
            let is_resize = matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::FpTrunc | CastOp::FpExt);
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
        _ if ty.is_float() => {
            let op = if value.ty.bits() > ty.bits() { CastOp::FpTrunc } else { CastOp::FpExt };
            b.emit(Op::Cast(op, NO_FLAGS), ty, &[value])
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
        (ConstKind::Float(bits), ..) => ConstKind::Float(refloated(bits.to_u128()?, from, to)?),
        (ConstKind::Aggregate(lanes), ..) => {
            let convert = |lane| converted_constant(b, lane, from.element(), to.element());
            ConstKind::Aggregate(lanes.into_iter().map(convert).collect::<Option<_>>()?)
        }
        _ => return None,
    };
    Some(b.constant_id(to, kind))
}

/// The nearest value towards zero. What is special or extreme in one format is so in the other.
fn refloated(bits: u128, from: Ty, to: Ty) -> Option<ApInt> {
    let format = |ty: Ty| match ty.kind {
        Kind::Float(kind) => Some((fraction_bits(kind), (1_i128 << (kind.bits() - 1 - fraction_bits(kind))) - 1)),
        _ => None,
    };
    let ((old_fraction, old_top), (new_fraction, new_top)) = (format(from)?, format(to)?);
    let exponent = match (bits >> old_fraction) as i128 & old_top {
        0 => 0,
        top if top == old_top => new_top,
        normal => (normal - old_top / 2 + new_top / 2).clamp(1, new_top - 1),
    };
    let fraction = (bits & !(!0 << old_fraction)) << 64 >> old_fraction << new_fraction >> 64;
    Some(ApInt::new(
        to.bits(),
        bits >> (from.bits() - 1) << (to.bits() - 1) | (exponent as u128) << new_fraction | fraction,
    ))
}
