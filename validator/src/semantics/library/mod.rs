//! Functions of the C library.

mod conduct;
mod description;
mod heap;
mod names;
mod strings;

pub use names::is_library_function;

use super::access::{Granted, Monitor};
use super::calls::{Calls, Invocation, UnknownCall, check_segment_allocation};
use super::context::{Context, Exec};
use super::intrinsics::transfer::Transfer;
use super::intrinsics::{float, integer};
use super::operations::float::Floats;
use crate::contract::Contract;
use crate::term::{FALSE, Input, Key, Rounding, TRUE, Term, float_format};
use crate::value::{Leaf, Scalar, Value};
use crate::{Approximation, Side};
use gepard_ir::{AttributeKind, FloatKind, ModRef};
use heap::Allocator;

/// A function as a call sees it. Each argument is one scalar.
struct Prototype<'p> {
    name: &'p str,
    params: &'p [Leaf],
    result: &'p [Leaf],
}

/// Whether LLVM may take the name to be the C library's.
fn is_builtin(monitor: &Monitor, name: &str, call: &Invocation) -> bool {
    let is_barred = monitor.promises.current().is_some_and(|caller| {
        caller.attributes.text("no-builtins").is_some()
            || caller.attributes.text(&format!("no-builtin-{name}")).is_some()
    });
    !is_barred && (!call.has(AttributeKind::NoBuiltin) || call.call.attributes.has(AttributeKind::Builtin))
}

/// `None` if the function has no model, so that it is called as an unknown one.
pub fn call(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    name: &str,
    call: &Invocation,
) -> Exec<Option<Value>> {
    let is_builtin = is_builtin(monitor, name, call);
    let is_known = is_builtin && is_library_function(name);
    if cx.side == Side::Target && description::is_new(cx.world.pair, name, call.at.inst) {
        cx.doubt(TRUE, Approximation::RedescribedCallee);
        cx.gap(Approximation::RedescribedCallee);
    }
    let mut params = Vec::new();
    for &ty in call.types {
        params.extend(&cx.shape(ty)?.leaves);
    }
    let mut modelled = None;
    if call.args.iter().all(|arg| arg.len() == 1) {
        let prototype = Prototype { name, params: &params, result: &cx.shape(call.ty())?.leaves };
        let (by_name, by_attributes) =
            (Allocator::of_library(&prototype), Allocator::of_attributes(call, prototype.result));
        // No object is made within a segment, so there an allocation gives one that was waiting to be used.
        if monitor.memory.is_segment && (by_name.is_some() || by_attributes.is_some()) {
            return check_segment_allocation(cx).map(|()| None);
        }
        if by_name.as_ref().zip(by_attributes.as_ref()).is_some_and(|(known, stated)| is_builtin && !known.fits(stated))
        {
            cx.unchecked(Key::of(name), Approximation::ContradictedCallee);
        }
        if let Some(allocator) = by_name.filter(|_| is_builtin).or(by_attributes) {
            return allocator.call(cx, monitor, calls, name, call).map(Some);
        }
        if is_known {
            modelled = model(cx, monitor, calls, &prototype, call)?;
        }
        if let Some(&[result]) = modelled.as_deref().filter(|_| prototype.result == [Leaf::Pointer]) {
            call.check_result_may_alias(cx, &monitor.memory, result);
        }
    }
    if call.has(AttributeKind::AllocKind) {
        cx.doubt(TRUE, Approximation::AllocationInOtherSpace);
    }
    if is_known && modelled.is_none() {
        cx.doubt(TRUE, Approximation::LibraryCall);
    }
    Ok(modelled)
}

fn model(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    prototype: &Prototype,
    call: &Invocation,
) -> Exec<Option<Value>> {
    use Leaf::{Int, Pointer};
    let (g, args) = (cx.g, &call.args[..]);
    let arg = |index: usize| args[index][0];
    let number = |bits: Term| [Scalar::number(bits, arg(0).poison)].into();
    let mut transfer = |transfer: Transfer| transfer.as_function(cx, monitor, call).map(|()| args[0].clone());
    Ok(Some(match (prototype.name, prototype.params, prototype.result) {
        ("memcpy", [Pointer, Pointer, Int(_)], [Pointer]) => transfer(Transfer::Copy)?,
        ("memmove", [Pointer, Pointer, Int(_)], [Pointer]) => transfer(Transfer::Move)?,
        ("memset", [Pointer, Int(32), Int(_)], [Pointer]) => transfer(Transfer::Set)?,
        ("abs" | "labs" | "llabs", &[Int(from)], &[Int(width)]) if from == width => integer::abs(cx, &args[0], TRUE),
        ("ffs" | "ffsl" | "ffsll", [Int(_)], &[Int(width)]) => {
            let position =
                g.add(g.zext(integer::zeros_at(g, integer::End::Bottom, arg(0).bits), width), g.int(width, 1));
            number(g.ite(g.is_zero(arg(0).bits), g.zero(width), position))
        }
        ("isdigit", [Int(32)], [Int(32)]) => {
            number(g.zext(g.ult(g.sub(arg(0).bits, g.int(32, 48)), g.int(32, 10)), 32))
        }
        ("isascii", [Int(32)], [Int(32)]) => number(g.zext(g.ult(arg(0).bits, g.int(32, 128)), 32)),
        ("toascii", [Int(32)], [Int(32)]) => number(g.and(arg(0).bits, g.int(32, 127))),
        ("fwrite", [Pointer, Int(_), Int(_), Pointer], &[Int(width)]) => {
            return write_items(cx, monitor, calls, call, width);
        }
        ("fputc" | "putc", [Int(32), Pointer], [Int(32)]) => {
            let byte = Scalar::number(g.zext(arg(0).bits, 8), arg(0).poison);
            put_byte(cx, monitor, calls, call, [byte, arg(1)])?
        }
        (_, [Pointer, ..], _) => return Ok(strings::call(cx, monitor, prototype, call).map(|result| [result].into())),
        _ => return Ok(exact_math(cx, prototype, call)),
    }))
}

/// Writing one byte to a stream is one event, whichever function does it. Its result is an input.
fn put_byte(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    call: &Invocation,
    [byte, stream]: [Scalar; 2],
) -> Exec<Value> {
    cx.doubt(TRUE, Approximation::LibraryCall);
    let mut event = UnknownCall::special("@fputc", "", Contract::new(None, None, 2)).returning(call.ty());
    event.push_scalar(byte, Leaf::Int(8));
    event.push_scalar(stream, Leaf::Pointer);
    calls.call(cx, monitor, event)
}

/// `fwrite` of no byte or of one.
fn write_items(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    call: &Invocation,
    width: u32,
) -> Exec<Option<Value>> {
    let (g, args) = (cx.g, &call.args);
    Ok(match [1, 2].map(|index| g.value_u64(args[index][0].bits)) {
        [Some(0), _] | [_, Some(0)] => Some([Scalar::number(g.zero(width), FALSE)].into()),
        [Some(1), Some(1)] => {
            let range = call.range(0, cx.world.word(1), ModRef::READ);
            let Granted { at, is_unreadable } = monitor.access(cx, args[0][0], range);
            let (byte, _) = monitor.memory.reader_for(cx, 0).scalar(at, Leaf::Int(8), 1);
            let written = put_byte(cx, monitor, calls, call, [byte.or_poison(g, is_unreadable), args[3][0]])?[0];
            // The result is not that of `fputc`, even where the two have one width.
            let count = cx.world.input(Input::Opaque(Key::of("fwrite")), width, &[written.bits]);
            Some([Scalar::number(count, written.poison)].into())
        }
        _ => None,
    })
}

/// The functions of libm that equal an intrinsic, since they never set `errno`.
fn exact_math(cx: &mut Context, prototype: &Prototype, call: &Invocation) -> Option<Value> {
    use FloatKind::{Double, Float};
    let &[result @ Leaf::Float(kind)] = prototype.result else { return None };
    if prototype.params.iter().any(|&param| param != result) {
        return None;
    }
    let (floats, args) = (Floats { format: float_format(kind)?, flags: call.call.flags }, &call.args[..]);
    let mode = match (prototype.name, kind, args.len()) {
        ("fabs", Double, 1) | ("fabsf", Float, 1) => return Some(floats.each(cx, args, float::fabs)),
        ("copysign", Double, 2) | ("copysignf", Float, 2) => return Some(floats.each(cx, args, float::copysign)),
        ("floor", Double, 1) | ("floorf", Float, 1) => Rounding::Down,
        ("ceil", Double, 1) | ("ceilf", Float, 1) => Rounding::Up,
        ("trunc", Double, 1) | ("truncf", Float, 1) => Rounding::TowardZero,
        ("round", Double, 1) | ("roundf", Float, 1) => Rounding::NearestAway,
        ("roundeven" | "rint" | "nearbyint", Double, 1) | ("roundevenf" | "rintf" | "nearbyintf", Float, 1) => {
            Rounding::NearestEven
        }
        _ => return None,
    };
    Some(floats.each(cx, args, float::round(mode)))
}
