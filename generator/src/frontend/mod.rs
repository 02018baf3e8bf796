//! The programs of the `calls` profile: what clang or rustc would hand to the optimizer.
//!
//! The builder grows expressions. These programs are sequences of statements whose spelling matters, so they are
//! written as text in the newest dialect, and parsed. They are free of undefined behaviour if `@f` is given distinct,
//! initialized records and the unknown functions keep their declarations' promises: a statement sees only objects that
//! are live and initialized, and uses each only as its attributes allow.

mod body;
mod callees;
mod control;
mod definitions;
mod heap;
mod library;
mod memory;
mod passes;
mod passing;
mod statements;
mod transfers;
mod unit;
mod unwind;

pub use passes::passes;

use crate::dice::Dice;
use crate::{Config, dialect};
use gepard_ir::Module;
use unit::Unit;

/// A module with `@f` and what that needs.
pub fn program(dice: &Dice, config: &Config) -> Module {
    let wanted = passes::wanted_by(dice, config.pass_hint.as_deref());
    let mut unit = Unit::draw(dice, config.version);
    definitions::entry(&mut unit, wanted);
    let text = unit.text();
    let mut module = gepard_ir::parse(&text).unwrap_or_else(|error| panic!("the generator wrote {error}:\n{text}"));
    dialect::drop_newer_attributes(&mut module, config.version);
    module.compact();
    module
}
