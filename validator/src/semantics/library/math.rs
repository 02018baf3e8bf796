//! The functions of libm. Each is an intrinsic or an instruction that may also set `errno`.

use super::Prototype;
use crate::contract::{Contract, Powers};
use crate::semantics::access::Monitor;
use crate::semantics::attributes::promises::Touch;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::encoding;
use crate::semantics::intrinsics::float::{self, Extreme, Nans};
use crate::semantics::intrinsics::{scaling, transcendental};
use crate::semantics::operations::float::{Floats, binary, tag};
use crate::term::{Choice, FALSE, Input, Key, Rounding, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::{block, named_nodes};
use crate::{Approximation, Side};
use gepard_ir::{AttributeKind, BinaryOp, Flags, FloatKind, Intrinsic, ModRef};

/// `None` if there is no such function.
pub(super) fn call(
    cx: &mut Context,
    monitor: &mut Monitor,
    prototype: &Prototype,
    call: &Invocation,
) -> Exec<Option<Value>> {
    let &[result @ Leaf::Float(kind)] = prototype.result else { return Ok(None) };
    let suffix = match kind {
        FloatKind::Float => "f",
        FloatKind::Double => "",
        FloatKind::X86Fp80 | FloatKind::Fp128 => "l",
        _ => return Ok(None),
    };
    let Some(name) = prototype.name.strip_suffix(suffix) else {
        return Ok(None);
    };
    let (floats, args) = (Floats::of(cx, call.ty(), call.call.flags)?, &call.args[..]);
    let count = prototype.params.iter().take_while(|&&param| param == result).count();
    let round = |cx: &mut Context, mode: Rounding| Ok(Some(floats.each(cx, args, float::round(mode))));
    let value = match (name, count, &prototype.params[count..]) {
        ("fabs", 1, []) => return Ok(Some(floats.bitwise().each(cx, args, float::fabs))),
        ("copysign", 2, []) => return Ok(Some(floats.bitwise().each(cx, args, float::copysign))),
        // It sees the rounding mode, and raises exceptions that the program may test.
        _ if call.has(AttributeKind::StrictFp) => None,
        ("floor", 1, []) => return round(cx, Rounding::Down),
        ("ceil", 1, []) => return round(cx, Rounding::Up),
        ("trunc", 1, []) => return round(cx, Rounding::TowardZero),
        ("round", 1, []) => return round(cx, Rounding::NearestAway),
        ("roundeven" | "rint" | "nearbyint", 1, []) => return round(cx, Rounding::NearestEven),
        ("fmin", 2, []) => return extreme(cx, call, Extreme::Min).map(Some),
        ("fmax", 2, []) => return extreme(cx, call, Extreme::Max).map(Some),
        ("sqrt", 1, []) => Some(floats.each(cx, args, float::sqrt)),
        ("fmod", 2, []) => Some(floats.each(cx, args, binary(BinaryOp::FRem))),
        ("ldexp" | "scalbn", 1, [Leaf::Int(_)]) => Some(floats.each_of(cx, args, 1, scaling::ldexp)),
        (_, _, []) => transcendental::apply(cx, floats, name, args),
        _ => None,
    };
    if let Some(value) = value.as_ref().filter(|_| call.contract().powers().contains(Powers::WRITE_ERRNO)) {
        report_error(cx, monitor, call, floats, name, &args[..count], value[0]);
    }
    Ok(value)
}

/// C does not order the two zeros. LLVM says so by `nsz`, which allows more, so that counts where the target has an
/// intrinsic with that flag for each call.
fn extreme(cx: &mut Context, call: &Invocation, which: Extreme) -> Exec<Value> {
    let pair = cx.world.pair;
    let twin = if which == Extreme::Min { Intrinsic::MinNum } else { Intrinsic::MaxNum };
    let calls = pair.calls_of(Side::Source, cx.module.callee_name(call.at.inst)).len();
    let is_loose = cx.side == Side::Source && pair.added_unsigned_zeros(|it| it == Some(twin)) >= calls.max(1);
    let may_be_loose = cx.side == Side::Source && pair.added_unsigned_zeros(|_| true) > 0;
    let floats = Floats::of(cx, call.ty(), if is_loose { call.call.flags | Flags::NSZ } else { call.call.flags })?;
    Ok(floats.each(cx, &call.args, |cx: &mut Context, floats: Floats, [a, b]: [Scalar; 2]| {
        let (g, result) = (cx.g, float::extreme(which, Nans::QuietAreIgnored)(cx, floats, [a, b]));
        let zeros = [a, b].map(|it| g.is_float_zero(floats.format, it.bits));
        cx.doubt(g.and(g.bool(may_be_loose && !is_loose), g.any(zeros)), Approximation::LibraryCall);
        let unlike = g.all([g.bool(!is_loose), zeros[0], zeros[1], g.ne(a.bits, b.bits)]);
        let flips =
            if unlike == FALSE { FALSE } else { g.and(unlike, cx.choose(Choice::Other, tag::ZERO_SIGN, FALSE)) };
        Scalar { bits: g.with_sign(floats.format, result.bits, |sign| g.xor(sign, flips)), ..result }
    }))
}

/// Whether the source promises of some call of this function that it sets no `errno`, which a pass may forget.
fn was_free_of_errno(cx: &Context, call: &Invocation) -> bool {
    let (pair, module) = (cx.world.pair, cx.world.pair.modules[0]);
    pair.calls_of(Side::Source, cx.module.callee_name(call.at.inst)).iter().any(|old| {
        let callee = module.callee(old).and_then(|id| module.globals[id].function());
        !Contract::new(old.op.call(), callee, 0).powers().contains(Powers::WRITE_ERRNO)
    })
}

/// Their result may be zero although no argument is.
const UNDERFLOWING: [&str; 9] = ["atan2", "erfc", "exp", "exp2", "exp10", "ldexp", "pow", "scalbn", "tgamma"];

/// A NaN from numbers is a domain error, and an infinity from finite ones a range error. The library decides whether
/// underflow is one too.
fn report_error(
    cx: &mut Context,
    monitor: &mut Monitor,
    call: &Invocation,
    floats: Floats,
    name: &str,
    args: &[Value],
    result: Scalar,
) {
    let (g, format) = (cx.g, floats.format);
    let unpacked = |it: Scalar| encoding::unpack(g, format, cx.world.settle_term(it.bits)).0;
    let (inputs, output): (Vec<Term>, _) = (args.iter().map(|arg| unpacked(arg[0])).collect(), unpacked(result));
    let are_numbers = g.all(inputs.iter().map(|&it| g.not(g.is_nan(format, it))));
    let are_finite = g.all(inputs.iter().map(|&it| g.not(g.is_infinite(format, it))));
    let (is_outside, overflows) = match name {
        "sqrt" => (g.float_less(format, inputs[0], g.zero(format.bits())), FALSE),
        "fmod" => (g.or(g.is_infinite(format, inputs[0]), g.is_float_zero(format, inputs[1])), FALSE),
        "sin" | "cos" | "tan" => (g.not(are_finite), FALSE),
        "atan2" => (FALSE, FALSE),
        "atan" | "tanh" | "asinh" | "cbrt" | "erf" => return,
        _ => (g.is_nan(format, output), g.and(are_finite, g.is_infinite(format, output))),
    };
    let underflows = match UNDERFLOWING.contains(&name) {
        true => g.all([
            cx.world.input(Input::CallerExploits(Key::of("underflow")), 1, &[]),
            are_finite,
            g.not(g.is_float_zero(format, inputs[0])),
            g.is_float_zero(format, output),
        ]),
        false => FALSE,
    };
    let errno = super::errno_pointer(monitor);
    let is_error = g.any([is_outside, overflows, underflows]);
    let fails = g.all([are_numbers, is_error, g.not(monitor.memory.is_block(errno.block, block::NONE))]);
    // LLVM takes fast-math flags to waive `errno`, and the module may tell its type.
    let is_waived = !floats.flags.is_empty() || !named_nodes(cx.module, "llvm.errno.tbaa").is_empty();
    let is_waived = is_waived || (cx.side == Side::Target && was_free_of_errno(cx, call));
    cx.doubt(g.and(fails, g.any([g.bool(is_waived), result.poison, underflows])), Approximation::LibraryCall);
    let [domain, range] =
        ["EDOM", "ERANGE"].map(|it| g.or(cx.world.input(Input::Opaque(Key::of(it)), 32, &[]), g.int(32, 32)));
    let (code, size) =
        (Scalar::number(g.ite(is_outside, domain, range), result.poison), cx.world.word(cx.world.pair.int_size()));
    monitor.keep_promises(cx, Touch { happens: fails, pointer: errno, size, access: ModRef::WRITE }, call.tags());
    super::set_errno(cx, monitor, fails, code);
}
