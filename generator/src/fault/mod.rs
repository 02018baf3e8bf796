//! Small valid changes that usually alter what a program means. A validator that calls them all correct is wrong.

mod linking;
mod local;

use crate::dice::Dice;
use arbitrary::Unstructured;
use gepard_ir::{ApInt, ConstId, ConstKind, GlobalId, Inst, InstId, Module, Version};

/// Makes one small change to a function of `module`, which stays valid for `version`, and says what it changed.
/// Returns `None`, with the module as it was, if nothing in it can be changed.
pub fn plant_fault(input: &mut Unstructured, module: &mut Module, version: Version) -> Option<String> {
    Dice::roll(input, |dice| linking::plant(dice, module, version).or_else(|| local::plant(dice, module, version)))
}

/// Where an instruction is in a module.
#[derive(Clone, Copy)]
struct Location {
    function: GlobalId,
    inst: InstId,
}

fn instructions(module: &Module) -> impl Iterator<Item = (Location, &Inst)> {
    module
        .functions()
        .flat_map(|(function, body)| body.instructions().map(move |(id, inst)| (Location { function, inst: id }, inst)))
}

/// An integer that is off by one or by its sign bit; in an aggregate, its first member.
fn nudged(dice: &Dice, module: &mut Module, old: ConstId) -> ConstId {
    let constant = module.consts[old].clone();
    let kind = match constant.kind {
        ConstKind::Int(number) => {
            let width = number.width();
            let steps = [ApInt::new(width, 1), ApInt::ones(width), ApInt::signed_min(width)];
            ConstKind::Int(number.add(&steps[dice.weighted(&[(4, 0), (4, 1), (1, 2)])]))
        }
        ConstKind::Aggregate(mut members) if !members.is_empty() => {
            members[0] = nudged(dice, module, members[0]);
            ConstKind::Aggregate(members)
        }
        other => other,
    };
    module.consts.intern(constant.ty, kind)
}
