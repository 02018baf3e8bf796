//! The choice of a form for a value.

use super::calls::{callees, outside};
use super::control::{branches, loops, switches};
use super::core::{Kind, Ty, Val};
use super::memory::{access, internals, loads};
use super::operands::{operators, variants};
use super::values::{addresses, aggregates, conditions, floats, idioms, integers, selects, vectors};
use super::{Builder, operands};
use crate::features::Form;
use gepard_ir::Op;

/// A value made of about `size` instructions.
pub fn value(b: &mut Builder, ty: Ty, size: u32) -> Val {
    // Forms overspend a little each; this keeps that from adding up.
    if size == 0 || b.instruction_count() > b.features.size * 2 + 4 {
        return operands::leaf(b, ty);
    }
    if let Some(form) = b.features.owed.filter(|&form| fits(b, form, ty, size) && b.dice.chance(60)) {
        b.features.owed = None;
        return value_of_form(b, form, ty, size - 1);
    }
    if ty.kind == Kind::Int(1) && b.dice.chance(70) {
        return conditions::condition(b, ty, size);
    }
    let fitting = b.features.forms.iter().copied().filter(|&(_, form)| fits(b, form, ty, size));
    let form = b.dice.weighted_any(fitting).unwrap_or(Form::Binary);
    value_of_form(b, form, ty, size - 1)
}

fn fits(b: &Builder, form: Form, ty: Ty, size: u32) -> bool {
    let has_lanes = b.features.lanes.is_some();
    match form {
        Form::WithConstant | Form::Binary | Form::Select | Form::Freeze | Form::Call => true,
        Form::Variant => variants::copyable(b, ty).next().is_some(),
        Form::Cast | Form::Intrinsic => ty.is_number(),
        Form::Siblings | Form::Chain => ty.is_number() && size >= 2,
        Form::Idiom | Form::Widened => ty.is_int() && ty.bits() > 1 && size >= 2,
        Form::Pieces => ty.is_int() && ty.bits() >= 4 && size >= 3,
        Form::Floats => ty.is_int() && b.features.float.is_some(),
        Form::Pointers => !ty.is_vector() && (ty.is_int() || ty == Ty::PTR),
        Form::Lanes => has_lanes && ty.is_number(),
        Form::Lanewise => has_lanes && ty.is_number() && size >= 2,
        Form::Member => ty.is_number() && size >= 2,
        Form::Load => ty.fills_bytes() || ty.is_int() && ty.bits() < 64,
        Form::State => ty.is_number() && ty.fills_bytes(),
        Form::Variable | Form::Branch => size >= 3,
        Form::Guarded | Form::Threaded | Form::Switch => size >= 4,
        Form::Loop => ty.is_number() && size >= 3 && b.pool.counters.len() < 2,
    }
}

/// `rest` is the size left for the operands.
fn value_of_form(b: &mut Builder, form: Form, ty: Ty, rest: u32) -> Val {
    match (form, ty.kind) {
        (Form::Select, _) => selects::select(b, ty, rest),
        (Form::Freeze, _) => {
            let operand = b.value(ty, rest);
            b.emit(Op::Freeze, ty, &[operand])
        }
        (Form::Variant, _) => variants::of_earlier(b, ty, rest),
        (Form::Call, _) => match callees::returning(b, ty) {
            Some(callee) => callees::call(b, &callee, rest),
            None => outside::result(b, ty, rest),
        },
        (Form::State, _) => {
            let place = internals::place(b, ty);
            access::load(b, ty, place)
        }
        (Form::Load, _) => loads::loaded(b, ty, rest),
        (Form::Variable, _) => loads::through_variable(b, ty, rest),
        (Form::Branch, _) => branches::value(b, ty, rest),
        (Form::Guarded, _) => branches::guarded_value(b, ty, rest),
        (Form::Threaded, _) => branches::threaded_value(b, ty, rest),
        (Form::Switch, _) => switches::value(b, ty, rest),
        (Form::Loop, _) => loops::counted_loop(b, ty, rest),
        (Form::Lanes, _) => vectors::lanes(b, ty, rest),
        (Form::Lanewise, _) => vectors::lanewise(b, ty, rest),
        (Form::Member, _) => aggregates::member(b, ty, rest),
        (Form::Siblings, _) => variants::siblings(b, ty, rest),
        (Form::Chain, _) => integers::chain(b, ty, rest),
        (_, Kind::Ptr) => addresses::address(b, rest),
        (_, Kind::Far(_)) => operands::leaf(b, ty),
        (_, Kind::Aggregate(_) | Kind::Void) => aggregates::record(b, ty, rest),
        (Form::Cast, Kind::Float(_)) => floats::conversion(b, ty, rest),
        (Form::Intrinsic, Kind::Float(_)) => floats::intrinsic(b, ty, rest),
        (_, Kind::Float(_)) => floats::arithmetic(b, ty, rest, form),
        (Form::WithConstant, _) => integers::with_constant(b, ty, rest),
        (Form::Binary, _) => integers::arithmetic(b, ty, rest),
        (Form::Cast, _) => operators::int_cast(b, ty, rest),
        (Form::Widened, _) => idioms::widened(b, ty, rest),
        (Form::Pieces, _) => idioms::pieces(b, ty, rest),
        (Form::Idiom, _) => idioms::idiom(b, ty, rest),
        (Form::Intrinsic, _) => integers::intrinsic(b, ty, rest),
        (Form::Floats, _) => floats::int_from_float(b, ty, rest),
        (Form::Pointers, _) => addresses::int_from_pointer(b, ty, rest),
    }
}
