//! A callee has a model because of its name or of `allockind`. What picks the model is a claim like any other, so the
//! target must describe the callee as the source does.

use super::is_library_function;
use crate::Side;
use crate::semantics::attributes::abi::CallAbi;
use crate::world::Pair;
use gepard_ir::{Attribute, AttributeKind as A, Attributes, Inst, Module};

#[derive(PartialEq)]
enum Description<'m> {
    Unknown,
    Library,
    Allocator { stated: [Option<&'m Attribute>; 2], family: Option<&'m str>, marked: [Option<usize>; 2] },
}

fn describe<'m>(module: &'m Module, name: &str, inst: &'m Inst) -> Option<(Description<'m>, CallAbi)> {
    let (call, callee) = (inst.op.call()?, module.globals[module.callee(inst)?].function()?);
    let lists: [&Attributes; 2] = [&call.attributes, &callee.attributes];
    let get = |kind: A| lists.into_iter().find_map(|list| list.get(kind));
    let marks = |kind: A| {
        let is_declared = |index: usize| callee.params.get(index).is_some_and(|it| it.attributes.has(kind));
        (0..call.args.len()).find(|&index| call.args[index].has(kind) || is_declared(index))
    };
    let description = if is_library_function(name) && (get(A::NoBuiltin).is_none() || call.attributes.has(A::Builtin)) {
        Description::Library
    } else if get(A::AllocKind).is_some() {
        Description::Allocator {
            stated: [A::AllocKind, A::AllocSize].map(get),
            family: lists.into_iter().find_map(|list| list.text("alloc-family")),
            marked: [A::AllocAlign, A::AllocPtr].map(marks),
        }
    } else {
        Description::Unknown
    };
    Some((description, CallAbi::new(module, call, Some(callee))))
}

/// Whether the source calls the function, and never as this call of the target does.
pub(super) fn is_new(pair: &Pair, name: &str, call: &Inst) -> bool {
    let Some((own, abi)) = describe(pair.modules[1], name, call) else { return false };
    let originals = pair.calls_of(Side::Source, name);
    // The ways to call an unknown function are compared with its calls.
    let is_alike = |(old, old_abi): (Description, CallAbi)| {
        old == own && (own == Description::Unknown || !old_abi.conflicts_with(&abi))
    };
    !originals.is_empty() && !originals.iter().filter_map(|old| describe(pair.modules[0], name, old)).any(is_alike)
}
