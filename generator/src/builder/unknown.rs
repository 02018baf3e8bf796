//! Unknown functions, and what their declarations promise.

use super::Builder;
use super::core::{Ty, Val};
use super::objects::Place;
use super::promises::not_captured;
use gepard_ir::{Attribute, AttributeKind, Function, MemoryEffects, ModRef};

/// Calls an unknown function. Its name tells its signature, so that calls of the same signature meet.
pub fn call(b: &mut Builder, stem: &str, ty: Ty, arguments: &[Val]) -> Val {
    let types = [ty].into_iter().filter(|&ty| ty != Ty::VOID).chain(arguments.iter().map(|argument| argument.ty));
    let name = types.fold(stem.to_string(), |name, ty| name + "." + &ty.suffix());
    b.call(&name, ty, arguments, |b, function| {
        promise_behaviour(b, function, ty);
        for (param, _) in function.params.iter_mut().zip(arguments).filter(|(_, argument)| argument.ty == Ty::PTR) {
            if b.dice.chance(45) {
                param.attributes.0.push(not_captured());
            }
            if b.dice.chance(30) {
                param.attributes.0.push(Attribute::Flag(b.dice.pick(&[
                    AttributeKind::ReadOnly,
                    AttributeKind::ReadOnly,
                    AttributeKind::WriteOnly,
                    AttributeKind::ReadNone,
                ])));
            }
        }
    })
}

fn promise_behaviour(b: &Builder, function: &mut Function, result: Ty) {
    let has_result = result != Ty::VOID;
    let attributes = &mut function.attributes.0;
    let tame = b.dice.pick(&[0, 60, 100]);
    attributes.extend(
        [AttributeKind::NoUnwind, AttributeKind::WillReturn, AttributeKind::NoFree]
            .into_iter()
            .filter(|_| b.dice.chance(tame))
            .map(Attribute::Flag),
    );
    let nothing = MemoryEffects::everywhere(ModRef::empty());
    let effects = match b.dice.below(8) {
        3 | 4 => MemoryEffects { argument: ModRef::all(), inaccessible: ModRef::all(), ..nothing },
        5 if has_result => MemoryEffects::everywhere(ModRef::READ),
        6 if has_result => nothing,
        7 if has_result => MemoryEffects { argument: ModRef::READ, ..nothing },
        _ => return,
    };
    attributes.push(Attribute::Memory(effects));
}

/// Gives an unknown function a copy of the `ty` at `place`.
pub fn pass_by_value(b: &mut Builder, place: Place, ty: Ty) {
    let attributes =
        vec![Attribute::Type(AttributeKind::ByVal, b.intern(ty)), Attribute::Int(AttributeKind::Align, place.align)];
    let name = format!("take.{}.{}.{}", place.pointer.ty.suffix(), ty.suffix(), place.align);
    let call = b.call(&name, Ty::VOID, &[place.pointer], |_, function| {
        function.params[0].attributes.0.clone_from(&attributes);
    });
    if let Some(call) = b.call_mut(call) {
        call.args[0].0 = attributes;
    }
}
