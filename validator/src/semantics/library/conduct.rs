//! What an allocator does besides allocating (LangRef, `allockind`). A pass may elide the call, with all of that.

use super::{ERRNO_LOCATIONS, set_errno};
use crate::contract::{Contract, Powers};
use crate::semantics::access::Monitor;
use crate::semantics::calls::{Calls, Cause, Invocation, UnknownCall};
use crate::semantics::context::{Context, Exec};
use crate::term::{FALSE, Input, Key, Part, Term};
use crate::value::{Leaf, Scalar};
use crate::{Approximation, Side};
use gepard_ir::ModRef;

/// Makes an event of a call, if surely no call of that function was elided. Returns
/// whether it did. `old` is the position of the object to free.
pub(super) fn show_effects(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    name: &str,
    call: &Invocation,
    old: Option<usize>,
) -> Exec<bool> {
    let mut contract = Contract { allocates: false, ..call.contract() };
    let is_lent = |index: usize| old != Some(index) && call.args[index][0].is_pointer();
    let uses_argument = (0..call.args.len()).any(|index| is_lent(index) && !contract.access_through(index).is_empty());
    let reaches_program = !contract.effects.other.is_empty() || uses_argument;
    if cx.world.pair.scope.follow_calls || !cx.world.pair.keeps_calls(name) {
        if cx.side == Side::Target && reaches_program {
            cx.gap(Approximation::AllocatorEffects);
        }
        return Ok(false);
    }
    contract.effects.inaccessible = ModRef::all();
    let mut event = UnknownCall::special(&format!("@{name}"), "effects", contract);
    (event.cause, event.is_tail) = (Cause::Call, call.is_tail());
    for (index, (value, &ty)) in call.args.iter().zip(call.types).enumerate() {
        let value = if old == Some(index) { [monitor.memory.zero(Leaf::Pointer)].into() } else { value.clone() };
        event.push(value, &cx.shape(ty)?.leaves);
    }
    calls.call(cx, monitor, event).map(|_| true)
}

pub(super) fn may_give_up(call: &Invocation) -> bool {
    let contract = call.contract();
    !contract.no_unwind || !contract.will_return
}

/// Where it fails, an allocator may throw or never return, as far as its attributes allow.
pub(super) fn give_up(cx: &mut Context, monitor: &Monitor, calls: &mut Calls, call: &Invocation, fails: Term) {
    let (g, contract) = (cx.g, call.contract());
    let [hangs, throws] =
        ["hangs", "throws"].map(|way| g.and(fails, cx.world.input(Input::CallerExploits(Key::of(way)), 1, &[])));
    if !contract.will_return {
        monitor.promises.never_end(cx, hangs);
    }
    if !contract.no_unwind {
        throw(cx, monitor, calls, call, throws);
    }
}

pub(super) fn throw(cx: &mut Context, monitor: &Monitor, calls: &mut Calls, call: &Invocation, throws: Term) {
    if call.contract().no_unwind || !calls.may_unwind {
        return cx.ub(throws, "an allocator throws where nounwind rules that out");
    }
    let object = monitor.memory.defined_input(Leaf::Pointer, |part: Part| Input::AllocationError(part), &[]);
    calls.throw(cx, throws, object);
}

/// An allocation that fails may set `errno`. LLVM gives allocators attributes that deny it, so it counts only in code that
/// asks for `errno`, and makes no counterexample.
pub(super) fn report_shortage(cx: &mut Context, monitor: &mut Monitor, call: &Invocation, fails: Term) {
    let is_asked = ERRNO_LOCATIONS.iter().any(|name| !cx.world.pair.calls_of(Side::Source, name).is_empty());
    if is_asked && call.contract().powers().contains(Powers::WRITE_ERRNO) {
        let sets = cx.g.and(fails, cx.world.input(Input::CallerExploits(Key::of("ENOMEM")), 1, &[]));
        let code = Scalar::number(cx.world.input(Input::Opaque(Key::of("ENOMEM")), 32, &[]), FALSE);
        cx.doubt(sets, Approximation::AllocationErrno);
        set_errno(cx, monitor, sets, code);
    }
}
