//! Making a pass's change ourselves, where cut points cannot relate the two sides as they are. Each change gives a
//! function that refines the source, so a target that refines the result refines the source. Nothing else follows.

mod attributes;
mod inlining;
mod promotion;

use super::function::is_hard_as_a_whole;
use super::modules::{Modules, Roots};
use gepard_ir::{GlobalKind, Module};

/// The source with its function made more like the target's. `None` if there is no need or no way.
pub fn rehearse(modules: &Modules, roots: Roots) -> Option<Module> {
    let [source, target] = modules.modules;
    let (old, new) = (source.globals[roots[0]].function()?, target.globals[roots[1]].function()?);
    if old.is_declaration()
        || !(is_hard_as_a_whole(source, old) || is_hard_as_a_whole(target, new))
        || crate::loops::calls_what_returns_twice(source, old)
    {
        return None;
    }
    let mut function = old.clone();
    inlining::inline_lost_calls([source, target], roots[0], &mut function, new);
    attributes::adopt_what_holds(source, &mut function, new);
    let slots = promotion::lost_slots(source, &function, new);
    if function == *old && slots.is_empty() {
        return None;
    }
    let mut rehearsed = source.clone();
    promotion::promote(&mut rehearsed, &mut function, slots);
    rehearsed.globals[roots[0]].kind = GlobalKind::Function(Box::new(function));
    Some(rehearsed)
}
