//! Concrete values for symbols.

use super::Sampler;
use crate::term::{Graph, Symbol, Tape, Term};
use gepard_ir::ApInt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;

pub type Point = SmallVec<[ApInt; 2]>;

/// A value for every symbol at every point: those that were fixed, and the sampler's for the rest.
#[derive(Clone, Debug)]
pub struct Model {
    pub sampler: Sampler,
    fixed: RefCell<FxHashMap<(Symbol, u32), FxHashMap<Point, ApInt>>>,
}

fn point(args: &[&ApInt]) -> Point {
    args.iter().map(|&arg| arg.clone()).collect()
}

impl Model {
    pub fn new(sampler: Sampler) -> Self {
        Self { sampler, fixed: RefCell::default() }
    }

    pub fn fixed(&self, symbol: Symbol, width: u32, args: &[&ApInt]) -> Option<ApInt> {
        self.fixed.borrow().get(&(symbol, width))?.get(&point(args)).cloned()
    }

    pub fn get(&self, symbol: Symbol, width: u32, args: &[&ApInt]) -> ApInt {
        self.fixed(symbol, width, args).unwrap_or_else(|| self.sampler.sample(symbol, width, args))
    }

    pub fn set(&self, symbol: Symbol, args: &[&ApInt], value: ApInt) {
        self.fixed.borrow_mut().entry((symbol, value.width())).or_default().insert(point(args), value);
    }

    /// Like `get`, and remembers the value.
    pub fn fix(&self, symbol: Symbol, width: u32, args: &[&ApInt]) -> ApInt {
        let value = self.get(symbol, width, args);
        self.set(symbol, args, value.clone());
        value
    }

    /// The fixed values, in a stable order.
    pub fn entries(&self) -> Vec<(Symbol, Point, ApInt)> {
        let fixed = self.fixed.borrow();
        let mut entries: Vec<_> = (fixed.iter())
            .flat_map(|(key, table)| table.iter().map(|(point, value)| (key.0, point.clone(), value.clone())))
            .collect();
        entries.sort_by_cached_key(|(symbol, point, value)| {
            (*symbol, value.width(), point.iter().map(ApInt::to_u128).collect::<Vec<_>>())
        });
        entries
    }

    /// The function at symbolic arguments: its fixed values, and free elsewhere.
    pub fn as_term(&self, g: &Graph, symbol: Symbol, width: u32, args: &[Term]) -> Term {
        let fixed = self.fixed.borrow();
        let table = fixed.get(&(symbol, width)).into_iter().flatten();
        table.fold(g.apply(symbol, width, args), |otherwise, (point, value)| {
            let here = g.all(args.iter().zip(point).map(|(&arg, value)| g.eq(arg, g.constant(value.clone()))));
            g.ite(here, g.constant(value.clone()), otherwise)
        })
    }

    pub fn evaluate(&self, tape: &Tape) -> Vec<ApInt> {
        tape.evaluate(|_, symbol, width, args| self.get(symbol, width, args))
    }

    /// Fixes every point that the tape reads.
    pub fn fix_all(&self, tape: &Tape) {
        tape.evaluate(|_, symbol, width, args| self.fix(symbol, width, args));
    }
}
