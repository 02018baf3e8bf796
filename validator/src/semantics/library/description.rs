//! A callee has a model because of its name or of the attributes of allocators. What picks the model is a claim like any
//! other, so the target must describe the callee as the source does.

use super::is_library_function;
use crate::semantics::attributes::abi::{Abi, CallAbi, signature_of};
use crate::semantics::context::Context;
use crate::world::{Pair, is_builtin};
use crate::{Approximation, Side};
use gepard_ir::{Attribute, AttributeKind as A, Attributes, Function, Inst};

#[derive(Default, PartialEq)]
struct Description<'m> {
    is_library: bool,
    kind: Option<&'m Attribute>,
    size: Option<&'m Attribute>,
    family: Option<&'m str>,
    /// The arguments with `allocalign` and with `allocptr`.
    marked: [Option<usize>; 2],
}

impl Description<'_> {
    fn has_model(&self) -> bool {
        self.is_library || self.kind.is_some()
    }
}

fn describe<'m>(pair: &Pair<'m>, side: Side, name: &str, inst: &'m Inst) -> Option<(Description<'m>, CallAbi)> {
    let module = pair.module(side);
    let (call, callee) = (inst.op.call()?, module.callee(inst).and_then(|id| module.globals[id].function()));
    let lists = || [&call.attributes].into_iter().chain(callee.map(|it| &it.attributes));
    let get = |kind: A| lists().find_map(|list: &Attributes| list.get(kind));
    let marks = |kind: A| {
        let is_declared =
            |index: usize| callee.and_then(|it| it.params.get(index)).is_some_and(|it| it.attributes.has(kind));
        (0..call.args.len()).find(|&index| call.args[index].has(kind) || is_declared(index))
    };
    let description = if is_library_function(name) && is_builtin(name, pair.function(side), call, callee) {
        Description { is_library: true, ..Description::default() }
    } else {
        let family = lists().find_map(|list| list.text("alloc-family")).filter(|_| get(A::AllocKind).is_some());
        Description {
            is_library: false,
            kind: get(A::AllocKind),
            size: get(A::AllocSize),
            family,
            marked: [A::AllocAlign, A::AllocPtr].map(marks),
        }
    };
    Some((description, CallAbi::new(module, call, callee)))
}

/// For a call of the target whose callee the source calls too.
pub fn compare_descriptions(cx: &mut Context, name: &str, call: &Inst) {
    let pair = cx.world.pair;
    let Some((own, abi)) = describe(pair, Side::Target, name, call) else { return };
    let originals =
        || pair.calls_of(Side::Source, name).iter().filter_map(|old| describe(pair, Side::Source, name, old));
    // The ways to call an unknown function are compared with its calls.
    if originals().any(|(old, old_abi)| old == own && !(own.has_model() && old_abi.conflicts_with(&abi))) {
        return;
    }
    cx.gap(Approximation::RedescribedCallee);
    // A size or an alignment that only the target claims can still be refuted.
    let only_claims_more = !own.has_model() && originals().all(|(old, _)| old == Description::default());
    cx.doubt(cx.g.bool(!only_claims_more), Approximation::RedescribedCallee);
}

/// For a call of the target whose callee the source does not call. Only the source can say that it is an allocator.
pub fn check_new_allocator(cx: &mut Context, name: &str, call: &Inst) {
    let (pair, source) = (cx.world.pair, cx.world.pair.modules[0]);
    let Some((own, _)) = describe(pair, Side::Target, name, call).filter(|(own, _)| own.kind.is_some()) else { return };
    let Some(callee) = cx.module.callee(call).and_then(|id| cx.module.globals[id].function()) else { return };
    let is_alike = |function: &Function| {
        let marks = |kind: A| function.params.iter().position(|it| it.attributes.has(kind));
        signature_of(source, function) == signature_of(cx.module, callee)
            && Abi::of_function(source, function) == Abi::of_function(cx.module, callee)
            && function.attributes.get(A::AllocSize) == own.size
            && function.attributes.text("alloc-family") == own.family
            && [A::AllocAlign, A::AllocPtr].map(marks) == own.marked
    };
    let is_told = match pair.usage[0].find(name).and_then(|id| source.globals[id].function()) {
        Some(declared) => declared.attributes.get(A::AllocKind) == own.kind && is_alike(declared),
        None => {
            source.functions().any(|(_, it)| it.attributes.text("alloc-variant-zeroed") == Some(name) && is_alike(it))
        }
    };
    if !is_told {
        cx.gap(Approximation::RedescribedCallee);
    }
}
