//! Loads, stores and copies, of records and of variables.

use super::body::Body;
use super::callees::{self, Callee};
use super::passing::{Passing, Right};
use super::unit::{Language, Tag};
use gepard_ir::Feature;

/// Where a number lies.
#[derive(Clone)]
pub struct Place {
    pointer: String,
    tag: Tag,
    /// `volatile`, or nothing.
    qualifier: &'static str,
}

impl Place {
    pub fn field(b: &mut Body, record: &str, index: u32) -> Self {
        let flags = if b.unit.version.has(Feature::GepWrapFlags) { "inbounds nuw" } else { "inbounds" };
        let pointer = match b.unit.language {
            _ if index == 0 => record.to_owned(),
            Language::C | Language::Cpp => {
                b.compute(format!("getelementptr {flags} %struct.S, ptr {record}, i32 0, i32 {index}"))
            }
            Language::Rust => {
                b.compute(format!("getelementptr inbounds i8, ptr {record}, i64 {}", index * b.unit.record.align))
            }
        };
        Self { pointer, tag: Tag::Field(index), qualifier: "" }
    }

    pub fn any_field(b: &mut Body, record: &str) -> Self {
        Self::field(b, record, b.dice.below(b.unit.record.fields))
    }

    /// A field of any record that has `right`.
    pub fn draw(b: &mut Body, right: Right) -> Self {
        let record = b.object(right, &[]);
        Self::any_field(b, &record)
    }

    fn state(b: &mut Body) -> Self {
        let (ty, align) = (b.unit.record.number(), b.unit.record.align);
        let definition = match b.dice.weighted(&[
            (8, Some("internal")),
            (2, Some("dso_local")),
            (2, None),
            (1, Some("weak")),
            (1, Some("linkonce_odr")),
            (1, Some("hidden")),
            (1, Some("internal thread_local")),
        ]) {
            Some(linkage) => format!("{linkage} global {ty} {}", b.dice.pick(&[0, 0, 5])),
            None => format!("external global {ty}"),
        };
        b.unit.add("@state", format!("@state = {definition}, align {align}"));
        Self { pointer: "@state".to_owned(), tag: Tag::Number, qualifier: "" }
    }

    pub fn load(&self, b: &mut Body) -> String {
        let Self { pointer, tag, qualifier } = self;
        let (ty, align, tag) = (b.unit.record.number(), b.unit.record.align, b.unit.tag(*tag));
        let mut load = format!("load {qualifier} {ty}, ptr {pointer}, align {align}{tag}");
        if b.unit.language == Language::Rust {
            load += ", !noundef !{}";
        }
        b.compute(load)
    }

    /// Loads the number for later statements.
    pub fn read(&self, b: &mut Body) {
        let number = self.load(b);
        b.keep(number);
    }

    fn store(&self, b: &mut Body, number: &str) {
        let Self { pointer, tag, qualifier } = self;
        let (ty, align, tag) = (b.unit.record.number(), b.unit.record.align, b.unit.tag(*tag));
        b.emit(format!("store {qualifier} {ty} {number}, ptr {pointer}, align {align}{tag}"));
    }

    /// Stores any number.
    pub fn write(&self, b: &mut Body) {
        let number = b.number();
        self.store(b, &number);
    }

    pub fn read_or_write(&self, b: &mut Body) {
        if b.dice.chance(50) { self.read(b) } else { self.write(b) }
    }
}

pub fn copy(b: &mut Body, to: &str, from: &str) {
    let (align, size, tag) = (b.unit.record.align, b.unit.record.size(), b.unit.copy_tag());
    let name = b.dice.weighted(&[(12, "memcpy"), (1, "memmove")]);
    b.unit.declare(&format!("void @llvm.{name}.p0.p0.i64(ptr, ptr, i64, i1 immarg)"));
    let arguments = format!("ptr align {align} {to}, ptr align {align} {from}, i64 {size}, i1 false");
    b.emit(format!("call void @llvm.{name}.p0.p0.i64({arguments}){tag}"));
}

/// A record to copy into `to`: one in scope, or a constant.
pub fn source(b: &mut Body, to: &str) -> String {
    if !b.dice.chance(12) {
        return b.object(Right::Read, &[to.to_owned()]);
    }
    let record = b.unit.record;
    let linkage = b.dice.weighted(&[(4, "private unnamed_addr"), (1, "linkonce_odr"), (1, "weak")]);
    let fields: Vec<_> = (1..=record.fields).map(|value| format!("{} {value}", record.number())).collect();
    let ty = format!("[{} x {}]", record.fields, record.number());
    b.unit.add("@table", format!("@table = {linkage} constant {ty} [{}], align {}", fields.join(", "), record.align));
    "@table".to_owned()
}

pub fn write_fields(b: &mut Body, record: &str) {
    for index in 0..b.unit.record.fields {
        Place::field(b, record, index).write(b);
    }
}

/// Writes all of a record, and reads none of it.
pub fn initialize(b: &mut Body, record: &str) {
    match b.dice.below(3) {
        0 => write_fields(b, record),
        1 => {
            let from = source(b, record);
            copy(b, record, &from);
        }
        _ => {
            let (align, size, byte) = (b.unit.record.align, b.unit.record.size(), b.dice.pick(&[0, 0, 0, -1]));
            b.unit.declare("void @llvm.memset.p0.i64(ptr, i8, i64, i1 immarg)");
            b.emit(format!(
                "call void @llvm.memset.p0.i64(ptr align {align} {record}, i8 {byte}, i64 {size}, i1 false)"
            ));
        }
    }
}

/// Reads a field of a record that has every right, or passes it to an unknown function.
pub fn consume(b: &mut Body, record: &str) {
    if b.dice.chance(35) {
        return Place::any_field(b, record).read(b);
    }
    let passing = Passing::draw(b.unit, Right::Read);
    // A record that is moved could not be read again.
    let passing = if passing == Passing::Moved { Passing::Lent } else { passing };
    Callee::unknown(b.unit, vec![passing]).call_on(b, &[record.to_owned()]);
}

/// An access, a call that may or may not touch the place, and a load.
pub fn reload(b: &mut Body) {
    let right = b.dice.pick(&[Right::Read, Right::Write]);
    let place = Place::draw(b, right);
    if right == Right::Read {
        place.read(b)
    } else {
        place.write(b)
    }
    callees::call_unknown(b);
    place.read(b);
}

/// Two stores to one place, around a call that may or may not see the first.
pub fn overwrite(b: &mut Body) {
    let place = Place::draw(b, Right::Write);
    place.write(b);
    if b.dice.chance(75) {
        callees::call_unknown(b);
    }
    place.write(b);
}

/// Two or three accesses of one place, of which the second and perhaps others are volatile.
pub fn volatile(b: &mut Body) {
    let place = if b.dice.chance(30) { Place::state(b) } else { Place::draw(b, Right::Capture) };
    for position in 0..b.dice.between(2, 3) {
        let qualifier = if position == 1 || b.dice.chance(35) { "volatile" } else { "" };
        Place { qualifier, ..place.clone() }.read_or_write(b);
    }
}

pub fn state(b: &mut Body) {
    let place = Place::state(b);
    place.read_or_write(b);
    if b.dice.chance(60) {
        callees::call_unknown(b);
        place.read_or_write(b);
    }
}

/// Stores the address of a record where unknown functions can find it.
pub fn escape(b: &mut Body) {
    let record = b.object(Right::Capture, &[]);
    b.unit.add("@last", "@last = global ptr null, align 8".to_owned());
    b.emit(format!("store ptr {record}, ptr @last, align 8{}", b.unit.tag(Tag::Pointer)));
}

/// Keeps a number on the stack over a call, as front ends do with every variable.
pub fn spill(b: &mut Body) {
    let pointer = b.alloca(&b.unit.record.number(), b.unit.record.align);
    let place = Place { pointer, tag: Tag::Number, qualifier: if b.dice.chance(10) { "volatile" } else { "" } };
    place.write(b);
    callees::call_unknown(b);
    place.read(b);
}
