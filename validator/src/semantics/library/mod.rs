//! Functions of the C library.

mod conduct;
mod contracts;
mod description;
mod heap;
mod math;
mod names;
mod output;
mod prototype;
mod strings;

pub use contracts::with_known_contracts;
pub use description::{check_new_allocator, compare_descriptions};
pub use heap::may_deallocate;
pub use names::{is_library_function, walks_strings};

use super::access::Monitor;
use super::calls::{Calls, Invocation, check_segment_allocation};
use super::context::{Context, Exec};
use super::intrinsics::integer;
use super::intrinsics::transfer::Transfer;
use crate::Approximation;
use crate::semantics::memory::Content;
use crate::term::{FALSE, Key, TRUE, Term};
use crate::value::Leaf::Pointer;
use crate::value::{Leaf, Scalar, Value};
use crate::world::is_builtin;
use gepard_ir::ApInt;
use heap::Allocator;
use prototype::Prototype;

/// What the macro `errno` calls, in glibc and musl, on BSD and macOS, and on Windows.
pub const ERRNO_LOCATIONS: [&str; 3] = ["__errno_location", "__error", "_errno"];

fn errno_pointer(monitor: &Monitor) -> Scalar {
    Scalar { block: monitor.memory.errno(), ..monitor.memory.zero(Pointer) }
}

/// Where `happens` holds, `errno` gets this code.
fn set_errno(cx: &mut Context, monitor: &mut Monitor, happens: Term, code: Scalar) {
    let (errno, size) = (errno_pointer(monitor), cx.world.pair.int_size());
    let leaf = Leaf::Int(8 * size as u32);
    let code = Scalar { bits: cx.g.zext(code.bits, leaf.bits(0)), ..code };
    monitor.memory.put_where(cx, happens, errno.into(), cx.world.word(size), Content::Scalar(code, leaf));
}

/// `None` if the function has no model, so that it is called as an unknown one.
pub fn call(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    name: &str,
    call: &Invocation,
) -> Exec<Option<Value>> {
    let [is_builtin, is_builtin_if_inlined] = [monitor.promises.current(), cx.world.pair.function(cx.side)]
        .map(|caller| is_builtin(name, caller, call.call, call.callee));
    if is_builtin != is_builtin_if_inlined && is_library_function(name) {
        cx.doubt(TRUE, Approximation::LibraryCall);
    }
    let is_known = is_builtin && is_library_function(name);
    let mut params = Vec::new();
    for &ty in call.types {
        params.extend(&cx.shape(ty)?.leaves);
    }
    let mut modelled = None;
    if call.args.iter().all(|arg| arg.len() == 1) && call.call.bundles.is_empty() {
        let prototype = Prototype { name, params: &params, result: &cx.shape(call.ty())?.leaves };
        if is_known {
            prototype.check_new_call(cx, call);
        }
        let (by_name, by_attributes) =
            (Allocator::of_library(&prototype), Allocator::of_attributes(call, prototype.result));
        // No object is made within a segment, so there an allocation gives one that was waiting to be used.
        if monitor.memory.is_segment && (by_name.is_some() || by_attributes.is_some()) {
            return check_segment_allocation(cx).map(|()| None);
        }
        if by_name.as_ref().is_some_and(|known| is_builtin && !known.fits(call, by_attributes.as_ref())) {
            cx.unchecked(Key::of(name), Approximation::ContradictedCallee);
        }
        if let Some(allocator) = by_name.filter(|_| is_builtin).or(by_attributes) {
            return allocator.call(cx, monitor, calls, name, call).map(Some);
        }
        if ERRNO_LOCATIONS.contains(&name)
            && params.is_empty()
            && prototype.result == [Pointer]
            && call.contract().is_inert()
        {
            modelled = Some([errno_pointer(monitor)].into());
        } else if is_known {
            modelled = model(cx, monitor, calls, &prototype, call)?;
        }
        if let Some(&[result]) = modelled.as_deref().filter(|_| prototype.result == [Leaf::Pointer]) {
            call.check_result_may_alias(cx, &monitor.memory, result);
        }
    }
    if is_known && modelled.is_none() {
        cx.doubt(TRUE, Approximation::LibraryCall);
    }
    Ok(modelled)
}

/// Whether the model may need a loop, which has no cut points, and both sides can do without it.
fn has_loop(cx: &Context, name: &str, call: &Invocation) -> bool {
    let is_fixed =
        ["memcmp", "bcmp"].contains(&name) && call.args.get(2).is_some_and(|size| cx.g.is_const(size[0].bits));
    !is_fixed && cx.world.pair.keeps_calls(name)
}

/// C leaves the call undefined for such an argument, and LLVM's folds define it. So the target may not add one.
fn owe_domain(cx: &mut Context, prototype: &Prototype, is_outside: Term, argument: Scalar) {
    let breaks = cx.here(cx.g.or(is_outside, argument.poison));
    if breaks != FALSE {
        cx.unmodelled(Key::of(prototype.name).then(breaks.number().into()), Approximation::LibraryCall);
    }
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
        ("abs" | "labs" | "llabs", &[Int(from)], &[Int(width)]) if from == width => {
            owe_domain(cx, prototype, g.eq(arg(0).bits, g.constant(ApInt::signed_min(width))), arg(0));
            integer::abs(cx, &args[0], TRUE)
        }
        ("ffs" | "ffsl" | "ffsll", [Int(_)], &[Int(width)]) => {
            let position =
                g.add(g.zext(integer::zeros_at(g, integer::End::Bottom, arg(0).bits), width), g.int(width, 1));
            number(g.ite(g.is_zero(arg(0).bits), g.zero(width), position))
        }
        ("isdigit", [Int(32)], [Int(32)]) => {
            owe_domain(cx, prototype, g.ult(g.int(32, 256), g.add(arg(0).bits, g.int(32, 1))), arg(0));
            number(strings::ordering(cx, call, g.ult(g.sub(arg(0).bits, g.int(32, 48)), g.int(32, 10)), None, 32))
        }
        ("isascii", [Int(32)], [Int(32)]) => {
            number(strings::ordering(cx, call, g.ult(arg(0).bits, g.int(32, 128)), None, 32))
        }
        ("toascii", [Int(32)], [Int(32)]) => number(g.and(arg(0).bits, g.int(32, 127))),
        ("mempcpy", [Pointer, Pointer, Int(_)], [Pointer]) => {
            transfer(Transfer::Copy)?;
            [strings::past(monitor, arg(0), g.zext(arg(2).bits, cx.world.pair.pointer_bits))].into()
        }
        ("bzero", [Pointer, Int(_)], []) => {
            let size = cx.well_defined(&args[1], "a poison or undef length")[0].bits;
            strings::fill_with_zeros(cx, monitor, call, arg(0), g.zext(size, cx.world.pair.pointer_bits));
            Value::new()
        }
        (name, params, _) if monitor.memory.is_segment && params.contains(&Pointer) && has_loop(cx, name, call) => {
            // A call that stays needs no model, but for what LLVM adds of its first byte.
            let strings = ["strlen", "strchr", "strrchr", "puts", "fputs", "printf"].contains(&name) as usize
                + 2 * ["strcmp", "strspn", "strcspn", "strpbrk"].contains(&name) as usize;
            for position in (0..strings).filter(|&position| params.get(position) == Some(&Pointer)) {
                output::require_string(cx, monitor, call, position);
            }
            return Ok(None);
        }
        (
            "printf" | "fprintf" | "sprintf" | "snprintf" | "puts" | "fputs" | "putchar" | "fputc" | "putc" | "fwrite",
            ..,
        ) => {
            return output::call(cx, monitor, calls, prototype, call);
        }
        (_, [Pointer, ..], _) => return Ok(strings::call(cx, monitor, prototype, call).map(|result| [result].into())),
        _ => return math::call(cx, monitor, prototype, call),
    }))
}
