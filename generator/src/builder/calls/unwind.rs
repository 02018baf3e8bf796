//! Exceptions: calls that become invokes, and their landing pads.

use crate::builder::core::{Ty, Val};
use crate::builder::memory::stores;
use crate::builder::{Builder, blocks, operands};
use crate::features::Trait;
use gepard_ir::{ConstId, ConstKind, Flags, Function, Global, GlobalKind, Op};

const PERSONALITY: &str = "__gxx_personality_v0";

/// Now and then turns the call that was just made into an invoke, whose pad cleans up and resumes, returns, or
/// goes on with another value. Returns the value from then on.
pub fn perhaps_invoked(b: &mut Builder, result: Val) -> Val {
    let has_room = b.instruction_count() < b.features.size * 2;
    if !(b.features.has(Trait::Exceptions) && has_room && b.dice.chance(55)) {
        return result;
    }
    let Some(mut call) = b.call_mut(result).cloned().map(Box::new) else { return result };
    call.flags = Flags::empty();
    let from = b.block;
    let normal = b.new_block();
    let unwind = b.new_block();
    b.function.personality = Some(personality(b));
    if let Some(inst) = b.definition_mut(result) {
        inst.op = Op::Invoke { call, normal, unwind };
    }
    // The result exists only on the normal edge.
    b.pool.values.retain(|value| *value != result);
    b.enter(unwind);
    let rejoined = b.scoped(|b| landing_pad(b, result.ty));
    if rejoined.is_some() {
        b.jump(normal);
    }
    let pad_end = b.block;
    b.enter(normal);
    match rejoined.filter(|_| result.ty != Ty::VOID) {
        Some(other) => b.phi(&[(from, result), (pad_end, other)]),
        None => {
            b.pool.values.extend(Some(result).filter(|result| result.ty != Ty::VOID));
            result
        }
    }
}

/// If the pad goes on, returns what stands for the call's result.
fn landing_pad(b: &mut Builder, ty: Ty) -> Option<Val> {
    let catches = b.dice.chance(50);
    let exception_type = b.struct_of(&[Ty::PTR, Ty::int(32)]);
    let clauses = if catches { vec![b.of_kind(Ty::PTR, ConstKind::Zero)] } else { Vec::new() };
    let op = Op::LandingPad { cleanup: !catches, filters: vec![false; clauses.len()] };
    let exception = b.emit(op, exception_type, &clauses);
    b.pool.values.pop();
    b.pool.guards += 1;
    if b.dice.chance(50) {
        stores::somewhere(b, 0);
    }
    match (catches, b.dice.chance(60)) {
        (true, true) if ty == Ty::VOID => return Some(exception),
        (true, true) => return Some(operands::value_or_constant(b, ty, 0)),
        (true, false) => blocks::return_any(b),
        (false, _) => _ = b.emit(Op::Resume, Ty::VOID, &[exception]),
    }
    None
}

fn personality(b: &mut Builder) -> ConstId {
    let id = b.module.find_global(PERSONALITY).unwrap_or_else(|| {
        let function = Function { variadic: true, ..Function::new(b.intern(Ty::int(32)), []) };
        b.module.add_global(Global::new(PERSONALITY, GlobalKind::Function(Box::new(function))))
    });
    b.constant_id(Ty::PTR, ConstKind::Global(id))
}
