//! Small programs of what the builder does not make: library calls, target intrinsics, scalable vectors and the like.
//!
//! Each profile is a grammar in a text file, which `generator/README.md` describes. A program is a few of its statements.

mod grammar;
mod kernel;
mod spelling;

use gepard_ir::{Module, Version};

use self::grammar::Grammar;
use self::kernel::Kernel;
use crate::dice::Dice;
use crate::{Profile, dialect};

/// `None` unless the profile's programs are kernels.
pub fn grammar_of(profile: Profile) -> Option<&'static str> {
    Some(match profile {
        Profile::Float => include_str!("float.txt"),
        Profile::Library => include_str!("library.txt"),
        Profile::Vector => include_str!("vector.txt"),
        Profile::Target => include_str!("target.txt"),
        Profile::Control => include_str!("control.txt"),
        Profile::Bytes => include_str!("bytes.txt"),
        _ => return None,
    })
}

pub fn passes(grammar: &'static str) -> Vec<&'static str> {
    Grammar::read(grammar, Version::NEWEST).passes
}

/// A module with `@f` and what that needs.
pub fn program(dice: &Dice, grammar: &'static str, version: Version) -> Module {
    let text = Kernel::write(dice, &Grammar::read(grammar, version));
    let mut module = gepard_ir::parse(&text).unwrap_or_else(|error| panic!("the generator wrote {error}:\n{text}"));
    dialect::drop_newer_attributes(&mut module, version);
    module.compact();
    module
}
