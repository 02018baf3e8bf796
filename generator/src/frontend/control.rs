//! Branches, loops and early exits.

use super::body::Body;
use super::callees::{Callee, Returns, borrowed_params};
use super::memory::Place;
use super::passing::{Passing, Right};
use super::unit::Language;
use super::{statements, unwind};

/// The number that a path brings, if any, and its last block.
pub type Edge = (Option<String>, String);

fn condition(b: &mut Body) -> String {
    let (number, predicate) = (b.variable(), b.dice.pick(&["eq", "ne", "slt", "ugt"]));
    b.compute(format!("icmp {predicate} {} {number}, {}", b.unit.record.number(), b.dice.pick(&[0, 1, 9])))
}

/// Starts the block where two paths meet.
pub fn join(b: &mut Body, label: &str, edges: [Edge; 2]) {
    b.start_block(label);
    if edges.iter().any(|(number, _)| number.is_some()) {
        let incoming = edges.map(|(number, from)| format!("[ {}, {from} ]", number.as_deref().unwrap_or("0")));
        let phi = b.compute(format!("phi {} {}", b.unit.record.number(), incoming.join(", ")));
        b.keep(phi);
    }
}

fn path(b: &mut Body, label: &str, end: &str, write: impl FnOnce(&mut Body)) -> Edge {
    b.start_block(label);
    let number = b.arm(write);
    b.emit(format!("br label {end}"));
    (number, b.block.clone())
}

pub fn only_if(b: &mut Body, condition: &str, write: impl FnOnce(&mut Body)) {
    let (then, end, skipped) = (b.name("then"), b.name("end"), (None, b.block.clone()));
    b.emit(format!("br i1 {condition}, label {then}, label {end}"));
    let taken = path(b, &then, &end, write);
    join(b, &end, [taken, skipped]);
}

/// A statement under a condition, and a load or a call before the branch that only that path needs.
pub fn branch(b: &mut Body) {
    let condition = condition(b);
    let early = if b.dice.chance(60) {
        Some(Place::draw(b, Right::Read).load(b))
    } else {
        b.arm(|b| Callee::pure(b.unit).call_on(b, &[]))
    };
    only_if(b, &condition, |b| {
        early.into_iter().for_each(|number| b.keep(number));
        statements::simple(b);
    });
}

/// An access or a call that is cheap enough to make without its condition, if attributes show that to be safe.
pub fn guarded(b: &mut Body) {
    let condition = condition(b);
    match b.dice.below(4) {
        0 => {
            let promises = ["speculatable", "nounwind", "willreturn", "memory(none)"];
            let callee = Callee::promising(b.unit, vec![Passing::Number], Returns::Number, &promises);
            only_if(b, &condition, |b| callee.call_on(b, &[]));
        }
        1 => {
            let place = Place::draw(b, Right::Write);
            place.read_or_write(b);
            only_if(b, &condition, |b| place.write(b));
        }
        _ => {
            let place = Place::draw(b, Right::Read);
            only_if(b, &condition, |b| place.read(b));
        }
    }
}

/// Two paths under one condition, each written by a call of `write`.
fn either(b: &mut Body, mut write: impl FnMut(&mut Body)) {
    let condition = condition(b);
    let (labels, end) = ([b.name("then"), b.name("else")], b.name("end"));
    b.emit(format!("br i1 {condition}, label {}, label {}", labels[0], labels[1]));
    let edges = labels.map(|label| path(b, &label, &end, &mut write));
    join(b, &end, edges);
}

/// Both paths store to one field, and one may do more.
pub fn diamond(b: &mut Body) {
    let (record, index) = (b.object(Right::Write, &[]), b.dice.below(b.unit.record.fields));
    either(b, |b| {
        Place::field(b, &record, index).write(b);
        if b.dice.chance(30) {
            statements::simple(b);
        }
    });
}

/// Both paths call one function, and only the first is sure to have the promises of a call site.
pub fn twins(b: &mut Body) {
    let params = borrowed_params(b.unit);
    let mut callee = Callee::unknown(b.unit, params);
    let arguments = callee.arguments(b, &[]);
    either(b, |b| {
        let shared = if b.dice.chance(75) { &arguments[..] } else { &[] };
        callee.call_on(b, shared);
        if b.dice.chance(30) {
            statements::simple(b);
        }
        if b.dice.chance(60) {
            callee.site.clear();
        }
    });
}

/// Two or three rounds of an invariant access or call, and of a statement that may disturb it.
pub fn counted_loop(b: &mut Body) {
    let (before, header, exit) = (b.block.clone(), b.name("loop"), b.name("exit"));
    b.emit(format!("br label {header}"));
    b.start_block(&header);
    let (top, count) = (b.lines.len(), b.name("i"));
    b.scope(|b| {
        match b.dice.below(3) {
            0 => Place::draw(b, Right::Read).read(b),
            1 => Place::draw(b, Right::Write).write(b),
            _ => Callee::pure(b.unit).call_on(b, &[]),
        }
        statements::simple(b);
    });
    let next = b.compute(format!("add nuw nsw i32 {count}, 1"));
    b.lines.insert(top, format!("{count} = phi i32 [ 0, {before} ], [ {next}, {} ]", b.block));
    let again = b.compute(format!("icmp ult i32 {next}, {}", b.dice.between(2, 3)));
    b.emit(format!("br i1 {again}, label {header}, label {exit}"));
    b.start_block(&exit);
}

/// Aborts, throws or panics if the condition holds.
pub fn give_up_if(b: &mut Body, condition: &str) {
    let failure = b.exit_block("fail", |b| {
        if b.unit.language == Language::C || b.dice.chance(40) {
            b.unit.declare("void @abort() cold noreturn nounwind");
            b.emit("call void @abort() noreturn nounwind");
        } else {
            let callee = Callee::promising(b.unit, Vec::new(), Returns::Nothing, &["cold", "noreturn"]);
            unwind::call(b, None, &callee.spell(b.unit, &[]), callee.may_unwind);
        }
        b.emit("unreachable");
    });
    let next = b.name("ok");
    b.emit(format!("br i1 {condition}, label {failure}, label {next}"));
    b.start_block(&next);
}

pub fn check(b: &mut Body) {
    let condition = condition(b);
    give_up_if(b, &condition);
}
