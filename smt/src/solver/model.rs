//! The values that a solution gives to symbols.

use crate::term::Symbol;
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Gives the value of a symbol of some width at some arguments.
pub type Lookup<'l> = &'l dyn Fn(Symbol, u32, &[&ApInt]) -> ApInt;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub symbol: Symbol,
    pub width: u32,
    pub args: SmallVec<[ApInt; 2]>,
}

impl Point {
    pub fn new(symbol: Symbol, width: u32, args: &[&ApInt]) -> Self {
        Self { symbol, width, args: args.iter().map(|&arg| arg.clone()).collect() }
    }
}

/// Everywhere else, symbols have the query's defaults.
pub type Model = FxHashMap<Point, ApInt>;
