//! `errno`, and functions of C's library that LLVM knows by name.

use super::body::Body;
use super::callees::{Callee, Returns};
use super::memory::Place;
use super::passing::{Passing, Right};
use super::unit::Tag;

/// Keeps an `int` as one of the program's numbers.
fn keep_int(b: &mut Body, int: String) {
    let ty = b.unit.record.number();
    let number = match b.unit.record.align {
        4 => int,
        ..4 => b.compute(format!("trunc i32 {int} to {ty}")),
        5.. => b.compute(format!("sext i32 {int} to {ty}")),
    };
    b.keep(number);
}

fn errno_location(b: &mut Body) -> String {
    b.unit.declare("ptr @__errno_location() nounwind willreturn memory(none)");
    b.compute("call ptr @__errno_location() nounwind willreturn memory(none)")
}

/// A call that writes `errno` and nothing else.
fn set_errno(b: &mut Body) {
    if b.dice.chance(70) {
        let promises = ["nounwind", "willreturn", "memory(errnomem: write)"];
        return Callee::promising(b.unit, vec![Passing::Number], Returns::Number, &promises).call_on(b, &[]);
    }
    let inferred = if b.unit.is_inferred { "nofree willreturn memory(errnomem: write)" } else { "" };
    b.unit.declare(&format!("double @log(double noundef) nounwind {inferred}"));
    let number = b.variable();
    let real = b.compute(format!("sitofp {} {number} to double", b.unit.record.number()));
    b.compute(format!("call double @log(double noundef {real}) nounwind"));
}

/// Accesses of `errno`, or of a field that may be taken for it, around a call that sets it.
pub fn errno(b: &mut Body) {
    if b.dice.chance(45) {
        let place = Place::draw(b, Right::Write);
        place.read_or_write(b);
        set_errno(b);
        return place.read(b);
    }
    let (before, tag) = (errno_location(b), b.unit.tag(Tag::Errno));
    b.emit(format!("store i32 0, ptr {before}, align 4{tag}"));
    set_errno(b);
    let after = errno_location(b);
    let code = b.compute(format!("load i32, ptr {after}, align 4{tag}"));
    keep_int(b, code);
}

pub fn call(b: &mut Body) {
    let result = if b.dice.chance(30) {
        b.unit.declare("i32 @putchar(i32 noundef)");
        b.compute("call i32 @putchar(i32 noundef 10) nounwind")
    } else {
        let left = b.object(Right::Read, &[]);
        let (right, size) = (b.object(Right::Read, std::slice::from_ref(&left)), b.unit.record.size());
        b.unit.declare("i32 @memcmp(ptr noundef, ptr noundef, i64 noundef) nounwind willreturn memory(read)");
        let order = b.compute(format!("call i32 @memcmp(ptr noundef {left}, ptr noundef {right}, i64 noundef {size})"));
        let is_equal = b.compute(format!("icmp eq i32 {order}, 0"));
        b.compute(format!("zext i1 {is_equal} to i32"))
    };
    keep_int(b, result);
}
