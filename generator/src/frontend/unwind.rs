//! Calls that may unwind, and the landing pads that clean up, catch or filter.

use super::body::{Body, Cleanup};
use super::callees::{self, Callee, Returns, borrowed_params};
use super::memory::Place;
use super::passing::{Passing, Right};
use super::unit::{Language, Unit};
use super::{control, transfers};
use gepard_ir::Version;

const EXCEPTION: &str = "{ ptr, i32 }";
/// The first version whose `llvm.eh.typeid.for` is overloaded.
const OVERLOADED_TYPE_ID: Version = Version(19);

/// Declares the language's personality, and gives its name.
pub fn personality(unit: &mut Unit) -> &'static str {
    let (name, params) = match unit.language {
        Language::C | Language::Cpp => ("@__gxx_personality_v0", "..."),
        Language::Rust => ("@rust_eh_personality", "i32, i32, i64, ptr, ptr"),
    };
    unit.declare(&format!("i32 {name}({params})"));
    name
}

/// A call, or an invoke if there is something to clean up.
pub fn call(b: &mut Body, result: Option<&str>, call: &str, may_unwind: bool) {
    b.may_unwind |= may_unwind;
    let assignment = result.map(|name| format!("{name} = ")).unwrap_or_default();
    if !may_unwind || b.cleanups.iter().all(|cleanup| matches!(cleanup, Cleanup::Marker(_))) {
        return b.emit(format!("{assignment}call {call}"));
    }
    let (pad, next) = (cleanup_pad(b), b.name("cont"));
    b.emit(format!("{assignment}invoke {call} to label {next} unwind label {pad}"));
    b.start_block(&next);
}

fn landing_pad(b: &mut Body, clauses: &str) -> String {
    b.has_landing_pad = true;
    b.compute(format!("landingpad {EXCEPTION} {clauses}"))
}

fn resume(b: &mut Body, exception: &str) {
    b.may_unwind = true;
    b.clean_up(0);
    b.emit(format!("resume {EXCEPTION} {exception}"));
}

fn cleanup_pad(b: &mut Body) -> String {
    if let Some((_, pad)) = b.pads.iter().find(|(cleanups, _)| *cleanups == b.cleanups) {
        return pad.clone();
    }
    let pad = b.exit_block("cleanup", |b| {
        let exception = landing_pad(b, "cleanup");
        resume(b, &exception);
    });
    b.pads.push((b.cleanups.clone(), pad.clone()));
    pad
}

/// A local record with a destructor, and a call while it lives.
pub fn destructor(b: &mut Body) {
    let record = transfers::local(b);
    let this = if b.unit.language == Language::Rust { Passing::Unique } else { Passing::Reference };
    let destructor = Callee::promising(b.unit, vec![this], Returns::Nothing, &["nounwind"]);
    b.cleanups.push(Cleanup::Call(format!("call {}", destructor.spell(b.unit, &[record]))));
    callees::call_unknown(b);
}

/// An invoke whose exception is caught or ends the program. Its callee may be one that never unwinds.
pub fn attempt(b: &mut Body) {
    let promises: &[_] = b.dice.pick(&[&[][..], &[], &["nounwind"], &["memory(argmem: readwrite)"]]);
    let params = borrowed_params(b.unit);
    let callee = Callee::promising(b.unit, params, Returns::Number, promises);
    let arguments = callee.arguments(b, &[]);
    let (call, next) = (callee.spell(b.unit, &arguments), b.name("cont"));
    if b.unit.language == Language::Rust || b.dice.chance(25) {
        let pad = b.exit_block("terminate", terminate);
        let result = b.compute(format!("invoke {call} to label {next} unwind label {pad}"));
        b.start_block(&next);
        return b.keep(result);
    }
    let pad = b.name("catch");
    let result = b.compute(format!("invoke {call} to label {next} unwind label {pad}"));
    let returned = (Some(result), b.block.clone());
    b.start_block(&pad);
    let caught = (b.arm(catch), b.block.clone());
    b.emit(format!("br label {next}"));
    control::join(b, &next, [returned, caught]);
}

/// What follows an exception where none is allowed.
fn terminate(b: &mut Body) {
    let exception = landing_pad(b, "filter [0 x ptr] zeroinitializer");
    if b.unit.language == Language::Rust {
        b.unit.declare("void @panic_cannot_unwind() cold noinline noreturn nounwind");
        b.emit("call void @panic_cannot_unwind() cold noreturn nounwind");
    } else {
        let thrown = b.compute(format!("extractvalue {EXCEPTION} {exception}, 0"));
        b.unit.declare("void @__cxa_call_unexpected(ptr)");
        b.emit(format!("call void @__cxa_call_unexpected(ptr {thrown}) noreturn"));
        b.may_unwind = true;
    }
    b.emit("unreachable");
}

/// `catch (...)` or `catch (int)`.
fn catch(b: &mut Body) {
    let exception = if b.dice.chance(30) { select_int(b) } else { landing_pad(b, "catch ptr null") };
    let thrown = b.compute(format!("extractvalue {EXCEPTION} {exception}, 0"));
    b.unit.declare("ptr @__cxa_begin_catch(ptr)");
    b.unit.declare("void @__cxa_end_catch()");
    b.compute(format!("call ptr @__cxa_begin_catch(ptr {thrown}) nounwind"));
    if b.dice.chance(60) {
        Place::draw(b, Right::Write).read_or_write(b);
    }
    b.emit("call void @__cxa_end_catch() nounwind");
}

/// Lands, and resumes unless the exception is an `int`.
fn select_int(b: &mut Body) -> String {
    let suffix = if b.unit.version >= OVERLOADED_TYPE_ID { ".p0" } else { "" };
    b.unit.add("@_ZTIi", "@_ZTIi = external constant ptr".to_owned());
    b.unit.declare(&format!("i32 @llvm.eh.typeid.for{suffix}(ptr)"));
    let exception = landing_pad(b, if b.cleanups.is_empty() { "catch ptr @_ZTIi" } else { "cleanup catch ptr @_ZTIi" });
    let selector = b.compute(format!("extractvalue {EXCEPTION} {exception}, 1"));
    let wanted = b.compute(format!("call i32 @llvm.eh.typeid.for{suffix}(ptr @_ZTIi) nounwind"));
    let matches = b.compute(format!("icmp eq i32 {selector}, {wanted}"));
    let (handler, other) = (b.name("handler"), b.exit_block("resume", |b| resume(b, &exception)));
    b.emit(format!("br i1 {matches}, label {handler}, label {other}"));
    b.start_block(&handler);
    exception
}
