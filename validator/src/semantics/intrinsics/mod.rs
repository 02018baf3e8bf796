//! The meaning of each intrinsic: one arm for each row of the IR's table. The verifier has checked the types of those
//! that have a signature there, and the others are checked here.

mod assume;
mod fixed;
pub mod float;
pub mod integer;
mod masked;
mod objects;
mod predicated;
mod processor;
pub mod scaling;
pub mod transcendental;
pub mod transfer;
mod vector;
mod vtable;

pub use vtable::Narrowings;

use super::access::Monitor;
use super::calls::{Calls, Invocation, UnknownCall};
use super::constant::{Constants, selector, type_key};
use super::context::{Context, Exec};
use super::metadata::node;
use super::operations::float::{Floats, binary as float_binary, with_fast_math, without_ruled_out};
use super::operations::pointer;
use crate::Approximation;
use crate::contract::Contract;
use crate::term::{Choice, FALSE, Rounding, Signedness, TRUE};
use crate::value::{Leaf, Scalar, Value};
use float::{Extreme, Nans};
use gepard_ir::{BinaryOp, CastOp, Flags, Intrinsic, Op, Predicated};
use integer::{Arithmetic, End};
use transfer::Transfer;
use vtable::{Membership, Slots};

/// The state that an intrinsic may act on.
pub struct Parts<'p, 'w> {
    pub monitor: &'p mut Monitor<'w>,
    pub calls: &'p mut Calls<'w>,
    pub constants: &'p mut Constants,
    pub narrowings: &'p mut Narrowings,
}

/// A call of any function whose name LLVM keeps to itself. `None` if it has no model.
pub fn call(cx: &mut Context, parts: Parts, call: &Invocation) -> Exec<Option<Value>> {
    let (intrinsic, name) = (cx.module.intrinsic(call.at.inst), cx.module.callee_name(call.at.inst));
    let (g, pointer_bits, result) = (cx.g, cx.world.pair.pointer_bits, cx.shape(call.ty())?);
    let fits = |value: &Value| {
        let fits = |(scalar, leaf): (&Scalar, &Leaf)| {
            scalar.is_pointer() == leaf.is_pointer() && g.width(scalar.bits) == leaf.bits(pointer_bits)
        };
        value.len() == result.leaves.len() && value.iter().zip(&result.leaves).all(fits)
    };
    let value = match intrinsic {
        _ if !call.call.bundles.is_empty() && intrinsic != Some(Intrinsic::Assume) => None,
        Some(intrinsic) => apply(cx, parts, intrinsic, call)?,
        None => match Predicated::named(name, call.call.flags) {
            Some(predicated) => predicated::apply(cx, parts, &predicated, call)?,
            None => processor::apply(cx, Intrinsic::stem(name).unwrap_or_default(), call)?,
        },
    };
    // The other intrinsics apply their flags as they compute.
    let may_only_move = intrinsic.is_none_or(|it| it == Intrinsic::SsaCopy);
    let flags = if may_only_move { call.call.flags } else { Flags::empty() };
    Ok(value.filter(fits).map(|value| without_ruled_out(g, flags, &result.leaves, value)))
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
        I::ClMul => integer::each(cx, args, integer::carryless_product),
        I::PExt => integer::each(cx, args, integer::gather_bits),
        I::PDep => integer::each(cx, args, integer::scatter_bits),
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
        I::SMulFix | I::UMulFix | I::SDivFix | I::UDivFix => return Ok(fixed::apply(cx, intrinsic, args)),
        I::SMulFixSat | I::UMulFixSat | I::SDivFixSat | I::UDivFixSat => return Ok(fixed::apply(cx, intrinsic, args)),

        // Floats.
        I::FAbs => floats(cx)?.bitwise().each(cx, args, float::fabs),
        I::CopySign => floats(cx)?.bitwise().each(cx, args, float::copysign),
        I::Sqrt => floats(cx)?.each(cx, args, float::sqrt),
        I::Fma => floats(cx)?.each(cx, args, float::fma),
        I::FMulAdd => floats(cx)?.each(cx, args, float::fmuladd),
        I::Canonicalize => floats(cx)?.each(cx, args, float::canonicalize),
        I::ArithmeticFence => floats(cx)?.bitwise().each(cx, args, float::fence),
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
        I::Sin | I::Cos | I::Tan | I::Asin | I::Acos | I::Atan | I::Sinh | I::Cosh | I::Tanh | I::Atan2 => {
            return Ok(transcendental::apply(cx, floats(cx)?, intrinsic.keyword(), args));
        }
        I::Exp | I::Exp2 | I::Exp10 | I::Log | I::Log2 | I::Log10 | I::Pow => {
            return Ok(transcendental::apply(cx, floats(cx)?, intrinsic.keyword(), args));
        }
        I::SinCos => {
            let [sine, cosine] =
                ["sin", "cos"].map(|name| floats(cx).map(|it| transcendental::apply(cx, it, name, args)));
            return Ok(sine?.zip(cosine?).map(|(sine, cosine)| sine.into_iter().chain(cosine).collect()));
        }
        I::SinCosPi => transcendental::of_half_turns(cx, floats(cx)?, args),
        I::Powi => floats(cx)?.each_of(cx, args, 1, transcendental::powi),
        I::Ldexp => floats(cx)?.each_of(cx, args, 1, scaling::ldexp),
        I::Frexp => return scaling::frexp(cx, floats(cx)?, call),
        I::Modf => scaling::modf(cx, floats(cx)?, args),
        I::Lround | I::Llround => {
            floats(cx)?.each(cx, args, scaling::nearest_integer(cx, Rounding::NearestAway, call.ty())?)
        }
        I::Lrint | I::Llrint => {
            floats(cx)?.each(cx, args, scaling::nearest_integer(cx, Rounding::NearestEven, call.ty())?)
        }
        I::IsFpClass => floats(cx)?.bitwise().each_of(cx, args, 1, float::is_class),
        I::FpToSiSat => floats(cx)?.each(cx, args, float::saturate(cx, CastOp::FpToSi, call.ty())?),
        I::FpToUiSat => floats(cx)?.each(cx, args, float::saturate(cx, CastOp::FpToUi, call.ty())?),
        I::ConstrainedFAdd => {
            return float::constrained(cx, &monitor.promises, BinaryOp::FAdd, call, calls.hidden_state);
        }
        I::ConstrainedFSub => {
            return float::constrained(cx, &monitor.promises, BinaryOp::FSub, call, calls.hidden_state);
        }
        I::ConstrainedFMul => {
            return float::constrained(cx, &monitor.promises, BinaryOp::FMul, call, calls.hidden_state);
        }
        I::ConstrainedFDiv => {
            return float::constrained(cx, &monitor.promises, BinaryOp::FDiv, call, calls.hidden_state);
        }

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
        I::ReduceFMinimumNum => float::reduce(cx, floats(cx)?, args, float::extreme(Extreme::Min, Nans::AllAreIgnored)),
        I::ReduceFMaximumNum => float::reduce(cx, floats(cx)?, args, float::extreme(Extreme::Max, Nans::AllAreIgnored)),
        I::PartialReduceAdd => return Ok(vector::partial_sums(cx, args)),
        I::VectorInterleave2
        | I::VectorInterleave3
        | I::VectorInterleave4
        | I::VectorInterleave5
        | I::VectorInterleave6
        | I::VectorInterleave7
        | I::VectorInterleave8 => return rearranged(cx, call, vector::interleave(args)),
        I::VectorDeinterleave2
        | I::VectorDeinterleave3
        | I::VectorDeinterleave4
        | I::VectorDeinterleave5
        | I::VectorDeinterleave6
        | I::VectorDeinterleave7
        | I::VectorDeinterleave8 => {
            return rearranged(cx, call, vector::deinterleave(args, cx.module.types[call.ty()].parts().count()));
        }
        I::VectorExtract => return rearranged(cx, call, vector::extract(cx, call)?),
        I::VectorInsert => return rearranged(cx, call, vector::insert(cx, call)?),
        I::VectorSplice | I::VectorSpliceLeft | I::VectorSpliceRight => {
            return rearranged(cx, call, Some(vector::splice(cx, intrinsic, args)));
        }
        I::VectorCompress => {
            let compressed = vector::compress(cx, args, cx.leaf(call.ty())?);
            return rearranged(cx, call, Some(compressed));
        }
        I::ExtractLastActive => return rearranged(cx, call, Some(vector::last_active(g, args))),
        I::CttzElts => vector::leading_zero_lanes(cx, args, cx.leaf(call.ty())?.bits(0)),
        I::VScale => vector::count(g, cx.vscale()?, cx.leaf(call.ty())?.bits(0)),
        I::StepVector => (0..)
            .zip(&cx.shape(call.ty())?.leaves)
            .map(|(lane, leaf)| Scalar::number(g.int(leaf.bits(0), lane), FALSE))
            .collect(),
        I::GetVectorLength => return predicated::vector_length(cx, args),
        I::GetActiveLaneMask => return Ok(vector::active_lanes(cx, args, cx.shape(call.ty())?.leaves.len())),
        I::MaskedLoad | I::MaskedGather | I::ExpandLoad | I::VpLoad | I::VpGather | I::VpStridedLoad => {
            return masked::access(cx, monitor, intrinsic, call);
        }
        I::MaskedStore | I::MaskedScatter | I::CompressStore | I::VpStore | I::VpScatter | I::VpStridedStore => {
            return masked::access(cx, monitor, intrinsic, call);
        }
        I::MaskedUDiv => predicated::divide(cx, BinaryOp::UDiv, args, &args[2]),
        I::MaskedSDiv => predicated::divide(cx, BinaryOp::SDiv, args, &args[2]),
        I::MaskedURem => predicated::divide(cx, BinaryOp::URem, args, &args[2]),
        I::MaskedSRem => predicated::divide(cx, BinaryOp::SRem, args, &args[2]),
        I::VpSelect | I::VpMerge => {
            let selected = predicated::select(cx, intrinsic, args);
            return rearranged(cx, call, Some(selected));
        }
        I::VpReverse | I::VpSplice => {
            let moved = predicated::move_lanes(cx, intrinsic, args);
            return rearranged(cx, call, Some(moved));
        }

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
        I::InvariantStart => objects::invariant(cx, &monitor.memory, intrinsic, args),
        I::LaunderInvariantGroup | I::StripInvariantGroup => {
            // Without it, what is promised of the old pointer holds of the new one too.
            let is_lost = cx.world.pair.change_in_calls(&format!("llvm.{intrinsic}")).is_lt();
            if is_lost && call.at.users().next().is_some() {
                cx.gap(Approximation::InvariantMemory);
            }
            let pointer = objects::invariant(cx, &monitor.memory, intrinsic, args);
            derived(cx, monitor, call, pointer)
        }
        // Without its end the promise would last longer, so it cannot be told from one that never had an end.
        I::InvariantEnd => {
            cx.gap(Approximation::InvariantEnd);
            Value::new()
        }
        I::PtrMask => {
            let space = cx.space_of(call.types[0])?;
            args[0].iter().for_each(|&pointer| monitor.promises.note_use_of_address(cx, &monitor.memory, pointer));
            let masked = cx.lanewise([&args[0], &args[1]], |_, both| pointer::mask(&monitor.memory, space, both));
            derived(cx, monitor, call, masked)
        }
        I::ObjectSize => objects::size(cx, &monitor.memory, call)?,
        I::StackSave => return Ok(objects::save_stack(cx, monitor, call)),
        I::StackRestore if are_pointers(1) => return Ok(monitor.restore_stack(cx, &args[0]).map(nothing)),
        I::VaStart if are_pointers(1) => monitor.va_start(cx, call).map(nothing)?,
        I::VaEnd if are_pointers(1) => monitor.va_end(cx, call).map(nothing)?,
        I::VaCopy if are_pointers(2) => monitor.va_copy(cx, call).map(nothing)?,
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
            return Ok(args.first().map(|first| derived(cx, monitor, call, first.clone())));
        }
        I::EhTypeIdFor => {
            let gepard_ir::Value::Const(ty) = call.at.inst.operands[1] else { return Ok(None) };
            let key = type_key(cx.module, ty);
            // Each function numbers the types of its own landing pads.
            if !call.at.function.instructions().any(|(_, it)| matches!(it.op, Op::LandingPad { .. })) {
                cx.unmodelled(key, Approximation::OtherPersonality);
            }
            [Scalar::number(selector(cx, key), FALSE)].into()
        }
        I::IsConstant => objects::is_constant(cx, call),
        I::WidenableCondition | I::AllowRuntimeCheck | I::AllowUbsanCheck => {
            [Scalar::number(cx.choose(Choice::Other, 0, FALSE), FALSE)].into()
        }
        I::SideEffect | I::DebugTrap => event(cx, monitor, calls, intrinsic, call)?,
        I::Trap | I::UbsanTrap => {
            cx.ub(g.bool(call.contract().will_return), "a willreturn call never returns");
            if !call.contract().writes() {
                cx.unchecked_here(cx.point.subject, Approximation::ContradictedCallee);
            }
            event(cx, monitor, calls, intrinsic, call)?;
            monitor.promises.never_end(cx, TRUE);
            Value::new()
        }
        I::DoNothing | I::Prefetch | I::PseudoProbe | I::VarAnnotation => Value::new(),
        I::DbgValue | I::DbgDeclare | I::DbgLabel | I::DbgAssign | I::DbgAddr => Value::new(),
        I::GepardTrueOrPoison => return Ok(assume::true_or_poison(g, args)),
        I::GepardNotUndef => return Ok(assume::not_undef(cx, args)),

        // These are known only by their attributes.
        I::ConvergenceAnchor | I::ConvergenceEntry | I::ConvergenceLoop => return Ok(None),
        I::LocalEscape | I::Deoptimize => return Ok(None),
    }))
}

/// A result that is based on the first argument.
fn derived(cx: &mut Context, monitor: &Monitor, call: &Invocation, result: Value) -> Value {
    result.iter().filter(|it| it.is_pointer()).for_each(|&it| call.check_result_may_alias(cx, &monitor.memory, it));
    result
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
