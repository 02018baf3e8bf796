//! Small programs that are rich in calls, attributes, memory and symbols. They are written as text.

mod body;
mod symbols;

pub use symbols::is_allocator;

use crate::{ENTRY, faults};
use arbitrary::Unstructured;
use body::Body;
use gepard_generator::{Config, Profile};
use gepard_ir::{Module, Version, parse, verify};
use gepard_reference::Dice;
use symbols::{Signature, Symbols};

pub fn generate(dice: &mut Dice) -> Module {
    let mut symbols = Symbols::default();
    if dice.one_in(6) {
        let helper = Signature::draw("helper", dice);
        let linkage = dice.pick(&["internal", "internal", "", "linkonce_odr"]);
        let text = Body::define(&helper, linkage, 2, &mut symbols, dice);
        symbols.declare(&text);
        symbols.callees.push(helper);
    }
    if dice.one_in(16) {
        let text = Body::define(&Signature::plain("setup"), "internal", 2, &mut symbols, dice);
        symbols.declare(&text);
        let (list, entry) = (dice.pick(&["ctors", "ctors", "dtors"]), "{ i32, ptr, ptr }");
        let members = format!("[1 x {entry}] [{entry} {{ i32 65535, ptr @setup, ptr null }}]");
        symbols.declare(&format!("@llvm.global_{list} = appending global {members}"));
    }
    if dice.one_in(32) {
        symbols.declare("@tag = internal constant i32 7, section \"tags\"");
        symbols.declare("@llvm.used = appending global [1 x ptr] [ptr @tag], section \"llvm.metadata\"");
    }
    let statements = dice.pick(&[1, 1, 1, 2, 2, 3, 4, 5]);
    let entry = Body::define(&Signature::draw_entry(ENTRY, dice), "", statements, &mut symbols, dice);
    let text = symbols.text() + &entry;
    let mut module = parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{text}"));
    for _ in 0..dice.pick(&[0, 0, 1, 2, 3, 6]) {
        module = faults::decorate(&module, dice).unwrap_or(module);
    }
    module
}

/// A program of one of the generator's profiles that the reference can run.
pub fn kernel(dice: &mut Dice, version: Version) -> Module {
    let profile = dice.pick(&[Profile::Float, Profile::Library, Profile::Vector, Profile::Control, Profile::Bytes]);
    let bytes = gepard_generator::seed_bytes(dice.bits(), 0);
    gepard_generator::generate(&mut Unstructured::new(&bytes), &Config::new(profile, version))
        .expect("any bytes will do")
}
