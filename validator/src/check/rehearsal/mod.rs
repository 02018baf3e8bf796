//! Making a pass's change ourselves, where cut points cannot relate the two sides as they are. Each change gives a
//! function that refines the source, so a target that refines the result refines the source. Nothing else follows.

mod attributes;
mod inlining;
mod promotion;

use super::function::is_hard_as_a_whole;
use super::modules::{Modules, Roots};
use crate::loops::idle_exits;
use gepard_ir::{ApInt, AttributeKind, ConstKind, Function, GlobalId, GlobalKind, InstId, Module, Value};

/// For each loop that does nothing and that the target no longer goes round: its branch, and the condition that leaves it.
fn lost_idle_loops(modules: [&Module; 2], functions: [&Function; 2]) -> Vec<(InstId, bool)> {
    let mut own = idle_exits(modules[0], functions[0]);
    for kept in if own.is_empty() { Vec::new() } else { idle_exits(modules[1], functions[1]) } {
        let namesake = own.iter().position(|it| it.name == kept.name).or(own.len().checked_sub(1));
        namesake.map(|at| own.remove(at));
    }
    own.into_iter().map(|it| (it.branch, it.leaves_if)).collect()
}

/// The same function with values for its plain slots, which cost a proof far less than memory does.
fn without_slots(module: &Module, root: GlobalId) -> Option<Module> {
    let mut function = module.globals[root].function()?.clone();
    let slots = promotion::harmless_slots(module, &function);
    if slots.is_empty() || module.has_call_with(&function, AttributeKind::ReturnsTwice) {
        return None;
    }
    let mut copy = module.clone();
    promotion::promote(&mut copy, &mut function, slots);
    copy.globals[root].kind = GlobalKind::Function(Box::new(function));
    Some(copy)
}

/// The source with its function made more like the target's, and the target if it was made plainer. `None` if there is no
/// need or no way.
pub fn rehearse(modules: &Modules, roots: Roots) -> Option<(Module, Option<Module>)> {
    let [source, target] = modules.modules;
    let (old, new) = (source.globals[roots[0]].function()?, target.globals[roots[1]].function()?);
    if old.is_declaration()
        || new.is_declaration()
        || !(is_hard_as_a_whole(source, old) || is_hard_as_a_whole(target, new))
        || source.has_call_with(old, AttributeKind::ReturnsTwice)
    {
        return None;
    }
    let plainer = without_slots(target, roots[1]);
    let target = plainer.as_ref().unwrap_or(target);
    let (mut function, new) = (old.clone(), target.globals[roots[1]].function()?);
    inlining::inline_lost_calls([source, target], roots[0], &mut function, new);
    attributes::adopt_what_holds(source, &mut function, new);
    let slots = promotion::lost_slots(source, &function, new, plainer.is_some());
    let exits = lost_idle_loops([source, target], [&function, new]);
    if function == *old && slots.is_empty() && exits.is_empty() {
        return None;
    }
    let mut rehearsed = source.clone();
    for (branch, leaves_if) in exits {
        let ty = source.type_of(&function, function.insts[branch].operands[0]);
        let condition = rehearsed.consts.intern(ty, ConstKind::Int(ApInt::new(1, leaves_if.into())));
        function.insts[branch].operands[0] = Value::Const(condition);
    }
    promotion::promote(&mut rehearsed, &mut function, slots);
    rehearsed.globals[roots[0]].kind = GlobalKind::Function(Box::new(function));
    Some((rehearsed, plainer))
}
