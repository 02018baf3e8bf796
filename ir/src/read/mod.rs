//! Reading a module in which some syntax is unknown.
//!
//! The entities that hold such syntax are cut from the text with all that cannot be judged without them (see
//! `losses`), and what is left is parsed and verified like any module. So the module never holds a stand-in, and
//! nothing in it refers to what is gone.

mod losses;

use crate::parse::{Outline, entities, outline};
use crate::{Module, ParseError, parse, spell_global, verify};
use losses::Losses;
use std::fmt;

/// What could be read of a text.
#[derive(Clone, Debug)]
pub struct Reading {
    /// Verified, with the lines of the text, and without the unreadable globals.
    pub module: Module,
    /// In the order of the text.
    pub unreadable: Vec<Unreadable>,
    /// Unknown syntax on which no global depends.
    pub passed_over: Vec<UnknownSyntax>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: gepard does not know {syntax} ({})", error.line, error.column, error.message)]
pub struct UnknownSyntax {
    /// Short and without a place, so that equal causes can be counted: "the keyword `frob`".
    pub syntax: String,
    pub error: ParseError,
}

/// A global that holds unknown syntax, or that had to be given up with some.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// As [`Global::name`](crate::Global::name).
    pub name: String,
    pub is_function_body: bool,
    pub line: u32,
    pub cause: UnknownSyntax,
    /// Whether the cause lies in the other text of a pair.
    pub in_other_text: bool,
    /// The unreadable global that took this one with it, if another did.
    pub through: Option<String>,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        match &self.through {
            Some(other) => write!(f, "; `{}` is given up with `{}`", spell_global(&self.name), spell_global(other)),
            None => Ok(()),
        }
    }
}

/// Parses and verifies a module. Unknown syntax costs the globals that depend on it; malformed text is an error.
pub fn read(text: &str) -> Result<Reading, ParseError> {
    match outline(text)? {
        Outline::Whole(module) => {
            Ok(Reading { module: verified(*module)?, unreadable: Vec::new(), passed_over: Vec::new() })
        }
        Outline::Entities(entities) => remainder(text, &Losses::new(entities)),
    }
}

/// Reads two versions of a module, and gives up on each side what is lost on the other. Without that, a function
/// that is unreadable in the target would seem to have been deleted.
pub fn read_pair(source: &str, target: &str) -> Result<[Reading; 2], ParseError> {
    let [mut before, mut after] = [Losses::new(entities(source)?), Losses::new(entities(target)?)];
    while before.follow(&mut after) | after.follow(&mut before) {}
    Ok([remainder(source, &before)?, remainder(target, &after)?])
}

fn remainder(text: &str, losses: &Losses) -> Result<Reading, ParseError> {
    losses.check_module_survives()?;
    let (mut rest, mut position) = (String::with_capacity(text.len()), 0);
    for lost in losses.bytes() {
        rest.push_str(&text[position..lost.start]);
        position = lost.end;
        rest.extend(text[lost].chars().map(|character| if character == '\n' { '\n' } else { ' ' }));
    }
    rest.push_str(&text[position..]);
    Ok(Reading { module: verified(parse(&rest)?)?, unreadable: losses.unreadable(), passed_over: losses.passed_over() })
}

fn verified(module: Module) -> Result<Module, ParseError> {
    verify(&module).map_err(|error| ParseError {
        line: error.line,
        column: 0,
        message: error.message,
        syntax: None,
    })?;
    Ok(module)
}
