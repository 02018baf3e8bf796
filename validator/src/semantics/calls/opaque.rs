//! A call instruction whose callee is unknown, and what it promises that has no model.

use super::unknown::{Breakable, UnknownCall};
use super::{Callee, Calls, Invocation};
use crate::Approximation;
use crate::semantics::access::Monitor;
use crate::semantics::attributes::abi::CallAbi;
use crate::semantics::attributes::promises::Promises;
use crate::semantics::attributes::vetting::note_guarantees;
use crate::semantics::context::{Context, Exec};
use crate::semantics::operations::float::with_fast_math_of_call;
use crate::term::{FALSE, Key, TRUE};
use crate::value::{Scalar, Value};
use gepard_ir::{AttributeKind, Function, GlobalId};

/// What a call instruction calls, if its body is not run.
#[derive(Clone, Copy)]
pub enum Opaque {
    Function(GlobalId),
    Pointer(Scalar),
    Assembly(Key),
}

impl Calls<'_> {
    pub fn call_opaque(
        &mut self,
        cx: &mut Context,
        monitor: &mut Monitor,
        invocation: &Invocation,
        callee: Opaque,
    ) -> Exec<Value> {
        let pair = cx.world.pair;
        let mut breakable = Breakable { will_return: true, no_unwind: true };
        let (name, callee) = match callee {
            Opaque::Assembly(key) => ("inline assembly".into(), Callee::Special(key)),
            Opaque::Pointer(pointer) => ("a function pointer".into(), Callee::Pointer(pointer)),
            Opaque::Function(id) => {
                let name = &cx.module.globals[id].name;
                // What the source declares of the callee is a fact about it.
                if let Some(declared) = pair.usage[0].find(name).and_then(|id| pair.modules[0].globals[id].function()) {
                    breakable.will_return = !declared.attributes.has(AttributeKind::WillReturn);
                    breakable.no_unwind = !declared.attributes.has(AttributeKind::NoUnwind);
                }
                let shared = pair.shared(cx.side, id).expect("a callee is one of the pair's globals");
                (format!("@{name}"), Callee::Pointer(cx.world.pointer(shared.block, cx.world.word(0), FALSE)))
            }
        };
        note_unmodelled_promises(cx, &monitor.promises, invocation, &name);
        let mut call = UnknownCall::new(name, callee, invocation.contract()).returning(invocation.ty());
        call.push_arguments(cx, invocation)?;
        call.breakable = breakable;
        call.abi = CallAbi::new(cx.module, invocation.call, invocation.callee);
        call.is_tail = invocation.is_tail();
        call.tags = invocation.tags();
        call.result_size =
            invocation.size_arguments().and_then(|it| it.product(cx, &invocation.args)).map(|it| it.size);
        let result = self.call(cx, monitor, call)?;
        let result = with_fast_math_of_call(cx, invocation.call.flags, invocation.ty(), result)?;
        invocation.accept(cx, &mut monitor.memory, result)
    }
}

/// What the call promises, and which promises of its callers it may break.
fn note_unmodelled_promises(cx: &mut Context, promises: &Promises, invocation: &Invocation, name: &str) {
    use AttributeKind as A;
    let (pair, call, callee) = (cx.world.pair, invocation.call, invocation.callee);
    for attributes in callee.map(|callee| &callee.attributes).into_iter().chain([&call.attributes]) {
        note_guarantees(cx, attributes, name);
    }
    let claims_result = callee.is_some_and(|callee| !callee.ret_attributes.0.is_empty());
    if invocation.has(A::NoCreateUndefOrPoison) || (invocation.has(A::Speculatable) && claims_result) {
        cx.doubt(TRUE, Approximation::DefinedResult);
    }
    let effects = invocation.contract().effects;
    let has_own_state = || pair.hidden_globals().iter().any(|global| !global.is_function);
    if invocation.has(A::NoCallback) && !effects.other.is_empty() && has_own_state() {
        cx.doubt(TRUE, Approximation::NoCallback);
    }
    let is_isolated =
        (effects.argument | effects.inaccessible | effects.other).is_empty() && !invocation.has(A::Convergent);
    if !invocation.has(A::NoSync) && !is_isolated {
        promises.note_synchronization(cx);
    }
    let may_reenter = |root: &Function| {
        callee.is_some_and(|callee| std::ptr::eq(callee, root))
            || !(invocation.has(A::NoRecurse) || invocation.has(A::NoCallback))
    };
    if pair.function(cx.side).is_some_and(|root| root.attributes.has(A::NoRecurse) && may_reenter(root)) {
        cx.unmodelled(Key::default(), Approximation::NoRecurse);
    }
}
