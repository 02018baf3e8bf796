//! The meaning of each intrinsic: one arm for each row of the IR's table. The verifier has checked the types of those
//! that have a signature there, and the others are checked here.

mod assume;
pub mod float;
pub mod integer;
mod masked;
mod objects;
pub mod transfer;
mod vector;
mod vtable;

pub use vtable::Narrowings;

use super::access::Monitor;
use super::calls::{Calls, Invocation, UnknownCall};
use super::constant::Constants;
use super::context::{Context, Exec};
use super::metadata::node;
use super::operations::float::{Floats, binary as float_binary, with_fast_math};
use super::operations::pointer;
use crate::Approximation;
use crate::contract::Contract;
use crate::term::{Choice, FALSE, Rounding, Signedness, TRUE};
use crate::value::{Leaf, Scalar, Value};
use float::{Extreme, Nans};
use gepard_ir::{BinaryOp, CastOp, Flags, Intrinsic};
use integer::{Arithmetic, End};
use masked::Addressing;
use transfer::Transfer;
use vtable::{Membership, Slots};

/// The state that an intrinsic may act on.
pub struct Parts<'p, 'w> {
    pub monitor: &'p mut Monitor<'w>,
    pub calls: &'p mut Calls<'w>,
    pub constants: &'p mut Constants,
    pub narrowings: &'p mut Narrowings,
}

/// A call of any function whose name LLVM keeps to itself.
pub fn call(cx: &mut Context, parts: Parts, call: &Invocation) -> Exec<Value> {
    let intrinsic = cx.module.intrinsic(call.at.inst);
    if let Some(bundle) = call.call.bundles.first().filter(|_| intrinsic != Some(Intrinsic::Assume)) {
        return cx.unsupported(format!("the operand bundle \"{}\"", bundle.tag));
    }
    let (g, pointer_bits) = (cx.g, cx.world.pair.pointer_bits);
    let result = cx.shape(call.ty())?;
    let fits = |value: &Value| {
        let fits = |(scalar, leaf): (&Scalar, &Leaf)| {
            scalar.is_pointer() == leaf.is_pointer() && g.width(scalar.bits) == leaf.bits(pointer_bits)
        };
        value.len() == result.leaves.len() && value.iter().zip(&result.leaves).all(fits)
    };
    match intrinsic.map(|intrinsic| apply(cx, parts, intrinsic, call)).transpose()?.flatten() {
        Some(value) if fits(&value) => Ok(value),
        _ => cx.unsupported(format!("the intrinsic @{}", cx.module.callee_name(call.at.inst))),
    }
}

/// `None` if the intrinsic has no meaning here, or not on these operands.
fn apply(cx: &mut Context, parts: Parts, intrinsic: Intrinsic, call: &Invocation) -> Exec<Option<Value>> {
    use Intrinsic as I;
    use Signedness::{Signed, Unsigned};
    let Parts { monitor, calls, constants, narrowings } = parts;
    let (g, args) = (cx.g, &call.args[..]);
    let floats = |cx: &Context| Floats::of(cx, call.types[0], call.call.flags);
    // An approximation need not be exact even for plain values.
    cx.doubt(
        g.bool(intrinsic == I::Sqrt && (call.call.flags | cx.float_flags).contains(Flags::AFN)),
        Approximation::RewritingFlags,
    );
    let nothing = |()| Value::new();
    let are_pointers = |count: usize| args.len() == count && args.iter().all(|arg| is_pointer(arg));
    Ok(Some(match intrinsic {
        // Integers.
        I::Ctpop => integer::each(cx, args, integer::count_ones),
        I::BSwap => integer::each(cx, args, integer::reverse(8)),
        I::BitReverse => integer::each(cx, args, integer::reverse(1)),
        I::Abs => integer::abs(cx, &args[0], args[1][0].bits),
        I::Ctlz => integer::count_zeros(cx, End::Top, args),
        I::Cttz => integer::count_zeros(cx, End::Bottom, args),
        I::SMin => integer::each(cx, args, integer::min(Signed)),
        I::SMax => integer::each(cx, args, integer::max(Signed)),
        I::UMin => integer::each(cx, args, integer::min(Unsigned)),
        I::UMax => integer::each(cx, args, integer::max(Unsigned)),
        I::SAddSat => integer::each(cx, args, integer::saturating(Signed, Arithmetic::Add)),
        I::UAddSat => integer::each(cx, args, integer::saturating(Unsigned, Arithmetic::Add)),
        I::SSubSat => integer::each(cx, args, integer::saturating(Signed, Arithmetic::Sub)),
        I::USubSat => integer::each(cx, args, integer::saturating(Unsigned, Arithmetic::Sub)),
        I::SShlSat => integer::saturating_shift(cx, Signed, args),
        I::UShlSat => integer::saturating_shift(cx, Unsigned, args),
        I::FShl => integer::each(cx, args, integer::funnel_shift(End::Top)),
        I::FShr => integer::each(cx, args, integer::funnel_shift(End::Bottom)),
        I::SCmp => integer::each(cx, args, integer::order(Signed, cx.leaf(call.ty())?.bits(0))),
        I::UCmp => integer::each(cx, args, integer::order(Unsigned, cx.leaf(call.ty())?.bits(0))),
        I::SAddWithOverflow => integer::with_overflow(cx, Signed, Arithmetic::Add, args),
        I::UAddWithOverflow => integer::with_overflow(cx, Unsigned, Arithmetic::Add, args),
        I::SSubWithOverflow => integer::with_overflow(cx, Signed, Arithmetic::Sub, args),
        I::USubWithOverflow => integer::with_overflow(cx, Unsigned, Arithmetic::Sub, args),
        I::SMulWithOverflow => integer::with_overflow(cx, Signed, Arithmetic::Mul, args),
        I::UMulWithOverflow => integer::with_overflow(cx, Unsigned, Arithmetic::Mul, args),

        // Floats.
        I::FAbs => floats(cx)?.each(cx, args, float::fabs),
        I::CopySign => floats(cx)?.each(cx, args, float::copysign),
        I::Sqrt => floats(cx)?.each(cx, args, float::sqrt),
        I::Fma => floats(cx)?.each(cx, args, float::fma),
        I::FMulAdd => floats(cx)?.each(cx, args, float::fmuladd),
        I::Canonicalize => floats(cx)?.each(cx, args, float::canonicalize),
        I::ArithmeticFence => floats(cx)?.each(cx, args, float::fence),
        I::Floor => floats(cx)?.each(cx, args, float::round(Rounding::Down)),
        I::Ceil => floats(cx)?.each(cx, args, float::round(Rounding::Up)),
        I::Trunc => floats(cx)?.each(cx, args, float::round(Rounding::TowardZero)),
        I::Round => floats(cx)?.each(cx, args, float::round(Rounding::NearestAway)),
        I::Rint | I::NearbyInt | I::RoundEven => floats(cx)?.each(cx, args, float::round(Rounding::NearestEven)),
        I::MinNum => floats(cx)?.each(cx, args, float::extreme(Extreme::Min, Nans::QuietAreIgnored)),
        I::MaxNum => floats(cx)?.each(cx, args, float::extreme(Extreme::Max, Nans::QuietAreIgnored)),
        I::Minimum => floats(cx)?.each(cx, args, float::extreme(Extreme::Min, Nans::Propagate)),
        I::Maximum => floats(cx)?.each(cx, args, float::extreme(Extreme::Max, Nans::Propagate)),
        I::MinimumNum => floats(cx)?.each(cx, args, float::extreme(Extreme::Min, Nans::AllAreIgnored)),
        I::MaximumNum => floats(cx)?.each(cx, args, float::extreme(Extreme::Max, Nans::AllAreIgnored)),
        I::Sin | I::Cos | I::Tan | I::Asin | I::Acos | I::Atan | I::Sinh | I::Cosh | I::Tanh => {
            floats(cx)?.each(cx, args, float::opaque::<1>(intrinsic, 1))
        }
        I::Exp | I::Exp2 | I::Exp10 | I::Log | I::Log2 | I::Log10 => {
            floats(cx)?.each(cx, args, float::opaque::<1>(intrinsic, 1))
        }
        I::Pow | I::Atan2 => floats(cx)?.each(cx, args, float::opaque::<2>(intrinsic, 2)),
        I::Powi | I::Ldexp => floats(cx)?.each(cx, args, float::opaque::<2>(intrinsic, 1)),
        I::Frexp => return float::frexp(cx, floats(cx)?, call),
        I::IsFpClass => floats(cx)?.each(cx, args, float::is_class),
        I::FpToSiSat => floats(cx)?.each(cx, args, float::saturate(cx, CastOp::FpToSi, call.ty())?),
        I::FpToUiSat => floats(cx)?.each(cx, args, float::saturate(cx, CastOp::FpToUi, call.ty())?),
        I::ConstrainedFAdd => return float::constrained(cx, BinaryOp::FAdd, call, calls.hidden_state),
        I::ConstrainedFSub => return float::constrained(cx, BinaryOp::FSub, call, calls.hidden_state),
        I::ConstrainedFMul => return float::constrained(cx, BinaryOp::FMul, call, calls.hidden_state),
        I::ConstrainedFDiv => return float::constrained(cx, BinaryOp::FDiv, call, calls.hidden_state),

        // Vectors.
        I::ReduceAdd => integer::reduce_by(cx, BinaryOp::Add, &args[0]),
        I::ReduceMul => integer::reduce_by(cx, BinaryOp::Mul, &args[0]),
        I::ReduceAnd => integer::reduce_by(cx, BinaryOp::And, &args[0]),
        I::ReduceOr => integer::reduce_by(cx, BinaryOp::Or, &args[0]),
        I::ReduceXor => integer::reduce_by(cx, BinaryOp::Xor, &args[0]),
        I::ReduceSMin => integer::reduce(g, &args[0], integer::min(Signed)),
        I::ReduceSMax => integer::reduce(g, &args[0], integer::max(Signed)),
        I::ReduceUMin => integer::reduce(g, &args[0], integer::min(Unsigned)),
        I::ReduceUMax => integer::reduce(g, &args[0], integer::max(Unsigned)),
        I::ReduceFAdd => float::reduce(cx, floats(cx)?, args, float_binary(BinaryOp::FAdd)),
        I::ReduceFMul => float::reduce(cx, floats(cx)?, args, float_binary(BinaryOp::FMul)),
        I::ReduceFMin => float::reduce_numbers(cx, floats(cx)?, args, Extreme::Min),
        I::ReduceFMax => float::reduce_numbers(cx, floats(cx)?, args, Extreme::Max),
        I::ReduceFMinimum => float::reduce(cx, floats(cx)?, args, float::extreme(Extreme::Min, Nans::Propagate)),
        I::ReduceFMaximum => float::reduce(cx, floats(cx)?, args, float::extreme(Extreme::Max, Nans::Propagate)),
        I::VectorReverse => return rearranged(cx, call, Some(args[0].iter().rev().copied().collect())),
        I::VectorInterleave2 => return rearranged(cx, call, vector::interleave(args)),
        I::VectorDeinterleave2 => return rearranged(cx, call, vector::deinterleave(args)),
        I::VectorExtract => return rearranged(cx, call, vector::extract(g, args, cx.shape(call.ty())?.leaves.len())),
        I::VectorInsert => return rearranged(cx, call, vector::insert(g, args)),
        I::GetActiveLaneMask => return Ok(vector::active_lanes(cx, args, cx.shape(call.ty())?.leaves.len())),
        I::MaskedLoad => return masked::load(cx, monitor, call, Addressing::Adjacent),
        I::MaskedGather => return masked::load(cx, monitor, call, Addressing::Scattered),
        I::MaskedStore => return masked::store(cx, monitor, call, Addressing::Adjacent),
        I::MaskedScatter => return masked::store(cx, monitor, call, Addressing::Scattered),

        // Memory.
        I::MemCpy | I::MemCpyInline => Transfer::Copy.as_intrinsic(cx, monitor, calls, call).map(nothing)?,
        I::MemMove => Transfer::Move.as_intrinsic(cx, monitor, calls, call).map(nothing)?,
        I::MemSet | I::MemSetInline => Transfer::Set.as_intrinsic(cx, monitor, calls, call).map(nothing)?,
        I::LifetimeStart => {
            monitor.start_lifetime(cx, args[args.len() - 1][0]);
            Value::new()
        }
        I::LifetimeEnd => {
            monitor.end_lifetime(cx, args[args.len() - 1][0]);
            Value::new()
        }
        I::InvariantStart | I::LaunderInvariantGroup | I::StripInvariantGroup => {
            objects::invariant(cx, intrinsic, args)
        }
        // Without its end the promise would last longer, so it cannot be told from one that never had an end.
        I::InvariantEnd => {
            cx.gap(Approximation::InvariantEnd);
            Value::new()
        }
        I::PtrMask => {
            let space = cx.space_of(call.types[0])?;
            args[0].iter().for_each(|&pointer| monitor.promises.note_use_of_address(cx, &monitor.memory, pointer));
            cx.lanewise([&args[0], &args[1]], |_, both| pointer::mask(&monitor.memory, space, both))
        }
        I::ObjectSize => objects::size(cx, &monitor.memory, call)?,
        I::StackSave => return Ok(objects::save_stack(cx, monitor, call)),
        I::StackRestore if are_pointers(1) => return Ok(monitor.restore_stack(cx, &args[0]).map(nothing)),
        I::VaStart if are_pointers(1) => monitor.va_start(cx, &args[0]).map(nothing)?,
        I::VaEnd if are_pointers(1) => monitor.va_end(cx, &args[0]).map(nothing)?,
        I::VaCopy if are_pointers(2) => monitor.va_copy(cx, &args[0], &args[1]).map(nothing)?,
        I::StackRestore | I::VaStart | I::VaEnd | I::VaCopy => return Ok(None),
        I::NoAliasScopeDecl => {
            return Ok(call
                .metadata(0)
                .and_then(node)
                .map(|list| monitor.aliasing.declare_scopes(cx, list))
                .map(nothing));
        }

        // Vtables.
        I::TypeTest => return narrowings.test(cx, &monitor.memory, constants, call, Membership::Closed),
        I::PublicTypeTest => return narrowings.test(cx, &monitor.memory, constants, call, Membership::Public),
        I::TypeCheckedLoad => return Slots::Absolute.checked_load(cx, monitor, constants, call),
        I::TypeCheckedLoadRelative => return Slots::Relative.checked_load(cx, monitor, constants, call),
        I::LoadRelative => return Ok(vtable::load_relative(cx, monitor, call)),

        // Facts, hints and control.
        I::Assume => {
            let condition = assume::assume(cx, &monitor.memory, call)?;
            narrowings.note_assumption(cx, condition);
            Value::new()
        }
        I::Expect
        | I::ExpectWithProbability
        | I::SsaCopy
        | I::ThreadLocalAddress
        | I::Annotation
        | I::PtrAnnotation => {
            return Ok(args.first().cloned());
        }
        I::IsConstant => objects::is_constant(cx, call),
        I::WidenableCondition | I::AllowRuntimeCheck | I::AllowUbsanCheck => {
            [Scalar::number(cx.choose(Choice::Other, 0, FALSE), FALSE)].into()
        }
        I::SideEffect | I::DebugTrap => event(cx, monitor, calls, intrinsic, call)?,
        I::Trap | I::UbsanTrap => {
            event(cx, monitor, calls, intrinsic, call)?;
            monitor.promises.never_end(cx, TRUE);
            Value::new()
        }
        I::DoNothing | I::Prefetch | I::PseudoProbe | I::VarAnnotation => Value::new(),
        I::DbgValue | I::DbgDeclare | I::DbgLabel | I::DbgAssign | I::DbgAddr => Value::new(),
        I::GepardTrueOrPoison => return Ok(assume::true_or_poison(g, args)),
        I::GepardNotUndef => return Ok(assume::not_undef(cx, args)),

        // These have no meaning here.
        I::ClMul | I::PExt | I::PDep | I::SMulFix | I::UMulFix | I::SDivFix | I::UDivFix => return Ok(None),
        I::SMulFixSat | I::UMulFixSat | I::SDivFixSat | I::UDivFixSat => return Ok(None),
        I::SinCos | I::SinCosPi | I::Modf | I::Lround | I::Llround | I::Lrint | I::Llrint => return Ok(None),
        I::VectorSplice | I::MaskedUDiv | I::MaskedSDiv | I::MaskedURem | I::MaskedSRem => return Ok(None),
        I::ConvergenceAnchor | I::ConvergenceEntry | I::ConvergenceLoop => return Ok(None),
        I::LocalEscape | I::Deoptimize => return Ok(None),
    }))
}

fn is_pointer(value: &[Scalar]) -> bool {
    matches!(value, [only] if only.is_pointer())
}

fn is_number(value: &[Scalar]) -> bool {
    matches!(value, [only] if !only.is_pointer())
}

/// Applies the call's fast-math flags to lanes that it only moved.
fn rearranged(cx: &mut Context, call: &Invocation, value: Option<Value>) -> Exec<Option<Value>> {
    let shape = cx.shape(call.ty())?;
    let fits = |value: &Value| {
        value.iter().zip(&shape.leaves).all(|(it, leaf)| leaf.is_pointer() || cx.g.width(it.bits) == leaf.bits(0))
    };
    value.filter(fits).map(|value| with_fast_math(cx, call.call.flags, call.ty(), value)).transpose()
}

/// An intrinsic that is an event and nothing else. Only `llvm.sideeffect` is sure to return.
fn event(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    intrinsic: Intrinsic,
    call: &Invocation,
) -> Exec<Value> {
    let will_return = intrinsic == Intrinsic::SideEffect;
    let contract = Contract { will_return, ..Contract::of_side_effect(call.args.len()) };
    let mut event = UnknownCall::special(&format!("@llvm.{intrinsic}"), "", contract);
    event.push_arguments(cx, call)?;
    calls.call(cx, monitor, event)
}
