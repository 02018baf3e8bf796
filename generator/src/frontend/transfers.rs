//! Whole records on their way into, out of and between stack slots.

use super::body::Body;
use super::callees::{Callee, borrowed_params};
use super::memory::{self, Place};
use super::passing::{Passing, Right};
use super::unit::Language;

/// A local record, which later statements can use.
pub fn local(b: &mut Body) -> String {
    let slot = b.slot();
    if b.dice.chance(25) {
        let passing = b.dice.pick(&[Passing::Result, Passing::Out]);
        Callee::unknown(b.unit, vec![passing]).call_on(b, std::slice::from_ref(&slot));
    } else {
        memory::initialize(b, &slot);
    }
    b.own(&slot);
    slot
}

/// `to = make(..)`, by way of a temporary.
pub fn assign_result(b: &mut Body, to: &str) {
    let params = [vec![Passing::Result], borrowed_params(b.unit)].concat();
    let callee = Callee::unknown(b.unit, params);
    b.scope(|b| {
        let temporary = b.slot();
        callee.call_on(b, std::slice::from_ref(&temporary));
        memory::copy(b, to, &temporary);
    });
}

pub fn call_slot(b: &mut Body) {
    if b.dice.chance(50) {
        let to = b.object(Right::Write, &[]);
        return assign_result(b, &to);
    }
    let to = b.slot();
    assign_result(b, &to);
    b.own(&to);
    memory::consume(b, &to);
}

/// `let to = from`, after which `from` is mostly dead.
pub fn stack_move(b: &mut Body) {
    b.scope(|b| {
        let from = local(b);
        let to = b.slot();
        memory::copy(b, &to, &from);
        // The slots can be merged only if neither address is captured.
        if b.dice.chance(60) {
            let passing = b.dice.pick(&[Passing::Lent, Passing::Inspected]);
            Callee::unknown(b.unit, vec![passing]).call_on(b, &[to]);
        } else {
            memory::consume(b, &to);
        }
        if b.dice.chance(20) {
            Place::any_field(b, &from).read_or_write(b);
        }
    });
}

/// Passes a copy of a record, and perhaps the record too.
pub fn pass_copy(b: &mut Body) {
    let choices = match b.unit.language {
        Language::C => [Passing::ByValue; 3],
        Language::Cpp => [Passing::ByValue, Passing::ByValue, Passing::Moved],
        Language::Rust => [Passing::Immutable, Passing::Immutable, Passing::Moved],
    };
    let params = [vec![b.dice.pick(&choices)], borrowed_params(b.unit)].concat();
    Callee::unknown(b.unit, params).call_on(b, &[]);
}

/// A store to a record that a callee then initializes.
pub fn out_parameter(b: &mut Body) {
    let record = if b.dice.chance(50) { local(b) } else { b.object(Right::Write, &[]) };
    Place::any_field(b, &record).write(b);
    let params = [vec![Passing::Out], borrowed_params(b.unit)].concat();
    Callee::unknown(b.unit, params).call_on(b, std::slice::from_ref(&record));
    Place::any_field(b, &record).read(b);
}

/// A store to a parameter that the caller will not look at again.
pub fn last_store(b: &mut Body) {
    let record = b.parameter(if b.unit.language == Language::C { Passing::ByValue } else { Passing::Moved });
    Place::any_field(b, &record).write(b);
}
