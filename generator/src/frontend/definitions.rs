//! The functions that have a body: `@f`, and a helper that it may call.

use super::body::Body;
use super::callees::{Callee, Returns};
use super::passing::{Passing, Right};
use super::statements::{self, Statement};
use super::unit::{Language, Unit};
use super::{control, heap, memory, transfers, unwind};

const HELPER: &str = "@helper";

/// Defines `@f` around the wanted statement, or else around any.
pub fn entry(unit: &mut Unit, wanted: Option<Statement>) {
    let mut b = Body::new(unit);
    let dice = b.dice;
    let main =
        wanted.or_else(|| dice.chance(28).then(|| dice.weighted(&[(3, Statement::Helper), (1, Statement::Reader)])));
    let has_helper = matches!(main, Some(Statement::Helper | Statement::Reader));
    special_parameter(&mut b);
    if dice.chance(25) {
        dice.pick(&[Statement::Write, Statement::Read, Statement::Call, Statement::Local]).write(&mut b);
    }
    match main {
        Some(statement) => statement.write(&mut b),
        None => statements::compound(&mut b),
    }
    statements::fill(&mut b, if has_helper { dice.between(0, 5) } else { dice.between(5, 12) });
    let returns = finish(&mut b);
    let recursion = if dice.chance(if has_helper { 60 } else { 10 }) { "norecurse" } else { "" };
    define(b, "@f", dice.pick(&["", "dso_local"]), returns, recursion);
}

pub fn helper(unit: &mut Unit) -> Callee {
    let mut b = Body::new(unit);
    let dice = b.dice;
    let returns = if dice.chance(15) {
        recursive(&mut b)
    } else {
        special_parameter(&mut b);
        if dice.chance(25) {
            statements::compound(&mut b);
        }
        statements::fill(&mut b, dice.between(1, 4));
        let returns = finish(&mut b);
        // No statement can use a parameter that comes after them all.
        if dice.chance(45) {
            b.parameter(if dice.chance(40) { Passing::Number } else { Passing::draw(b.unit, Right::Read) });
        }
        returns
    };
    let linkage = dice.weighted(&[
        (12, "internal"),
        (1, "private"),
        (4, "linkonce_odr"),
        (1, "weak_odr"),
        (2, "weak"),
        (1, "available_externally"),
        (2, "dso_local"),
        (1, "hidden"),
    ]);
    let inlining = dice.weighted(&[(6, ""), (2, "inlinehint"), (1, "alwaysinline"), (1, "noinline")]);
    define(b, HELPER, linkage, returns, inlining)
}

/// A helper whose pointer parameters could be replaced by what it loads from them.
pub fn reader(unit: &mut Unit) -> Callee {
    let mut b = Body::new(unit);
    for _ in 0..b.dice.between(1, 2) {
        Statement::Read.write(&mut b);
    }
    if b.dice.chance(40) {
        statements::simple(&mut b);
    }
    let returns = return_number(&mut b);
    define(b, HELPER, "internal", returns, "")
}

/// Now and then, a parameter that the function must free or initialize.
fn special_parameter(b: &mut Body) {
    if b.unit.language == Language::Rust && b.dice.chance(15) {
        let boxed = b.parameter(Passing::Boxed);
        heap::free_at_end(b, &boxed, 1);
    } else if b.dice.chance(10) {
        let record = b.parameter(b.dice.pick(&[Passing::Pointer, Passing::Lent]));
        memory::write_fields(b, &record);
    }
}

/// A body that ends in a call of itself, at most three deep.
fn recursive(b: &mut Body) -> Returns {
    b.dice.pick(&[Statement::Read, Statement::Write, Statement::Call]).write(b);
    let (ty, count) = (b.unit.record.number(), b.parameter(Passing::Number));
    let left = b.compute(format!("and {ty} {count}, 3"));
    let goes_on = b.compute(format!("icmp ne {ty} {left}, 0"));
    control::only_if(b, &goes_on, |b| {
        let (params, mut arguments): (Vec<_>, Vec<_>) = b.params.iter().cloned().unzip();
        arguments.pop();
        arguments.push(b.compute(format!("add nsw {ty} {left}, -1")));
        let (name, site) = (HELPER.to_owned(), String::new());
        Callee { name, params, returns: Returns::Nothing, may_unwind: b.may_unwind, site }.call_on(b, &arguments);
    });
    leave(b, Returns::Nothing, "void")
}

fn leave(b: &mut Body, returns: Returns, operand: &str) -> Returns {
    b.clean_up(0);
    b.emit(format!("ret {operand}"));
    returns
}

fn return_number(b: &mut Body) -> Returns {
    match b.sum() {
        Some(sum) => leave(b, Returns::Number, &format!("{} {sum}", b.unit.record.number())),
        None => leave(b, Returns::Nothing, "void"),
    }
}

/// Returns the unused numbers, or else perhaps a record.
fn finish(b: &mut Body) -> Returns {
    if b.has_unused_numbers() {
        return return_number(b);
    }
    match b.dice.below(10) {
        0..5 => leave(b, Returns::Nothing, "void"),
        5..8 => {
            let result = b.parameter(Passing::Result);
            b.params.rotate_right(1);
            if b.dice.chance(50) {
                transfers::assign_result(b, &result)
            } else {
                memory::initialize(b, &result)
            }
            leave(b, Returns::Nothing, "void")
        }
        8 => {
            let record = b.parameter(Passing::draw(b.unit, Right::Capture));
            leave(b, Returns::Reference, &format!("ptr {record}"))
        }
        _ => {
            let record = heap::initialized(b);
            leave(b, Returns::Allocation, &format!("ptr {record}"))
        }
    }
}

fn define(b: Body, name: &str, linkage: &str, returns: Returns, attributes: &str) -> Callee {
    let (text, Body { unit, params, may_unwind, has_landing_pad, .. }) = (b.text(), b);
    let is_nounwind = unit.language == Language::C || !may_unwind && unit.dice.chance(25);
    let unwinding = if is_nounwind { "nounwind" } else { "" };
    let progress = if unit.language == Language::Cpp { "mustprogress" } else { "" };
    let address = if unit.language == Language::Rust { "unnamed_addr" } else { "" };
    let list: Vec<_> = params.iter().map(|(passing, name)| format!("{} {name}", passing.spell(unit))).collect();
    let mut header = format!("define {linkage} {} {name}({})", returns.spell(unit), list.join(", "));
    header += &format!(" {address} {attributes} {progress} {unwinding} uwtable");
    if linkage.ends_with("_odr") {
        header = format!("${} = comdat any\n{header} comdat", &name[1..]);
    }
    if has_landing_pad {
        header += &format!(" personality ptr {}", unwind::personality(unit));
    }
    unit.add(name, format!("{header} {{\n{text}\n}}"));
    let params = params.into_iter().map(|(passing, _)| passing).collect();
    Callee { name: name.to_owned(), params, returns, may_unwind: !is_nounwind, site: String::new() }
}
