//! What both sides share: the term graph, the globals, and the inputs.
//!
//! A world is symbolic, or takes its inputs from a model. In the second case every term folds, and the machine
//! that encodes a function interprets it.

mod fingerprint;
mod lost;
mod marks;
mod meter;
mod model;
mod names;
mod pair;
mod precedents;
mod reach;
mod sampler;
mod scale;
mod separations;
mod space;
mod undef;
mod usage;

pub use fingerprint::{fingerprint, signature};
pub use meter::{EVALUATING, Exhausted, MILLISECOND, Meter, Work, evaluation_cost, folding_cost};
pub use model::{Model, Point};
pub use pair::{Pair, Scope, SharedGlobal, is_interposable, is_placed_here};
pub use reach::{calls_reserved, type_members};
pub use sampler::Sampler;
pub use scale::{vscale_range, with_vscale};
pub use space::{Extent, Space};
pub use undef::Trail;
pub use usage::{
    Usage, can_follow, definition, is_broker, is_builtin, is_constant, is_local, is_transfer, module_flag, named_nodes,
    walk_constants,
};

use crate::Side;
use crate::semantics::Offers;
use crate::term::{Choice, Graph, Input, Site, Symbol, TRUE, Term};
use crate::value::{Scalar, origin};
use gepard_ir::ApInt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};

/// Marks the access by which a context gives a variable its initializer.
pub const LOADER_METADATA: &str = "gepard.loader";
const MAX_PAIRED_OBJECTS: usize = 48;
/// A graph of this many takes about 200 MiB.
const MAX_TERMS: u32 = 900_000;
/// What it costs to see that an earlier access is to another place.
const SEARCHING: Work = 30;

/// Block numbers. Inputs are only [`Pair::block_bits`] wide, so that they cannot name any block from `FIRST_HIDDEN` up.
pub mod block {
    pub const BITS: u32 = 16;
    /// No object: what null, undef and their offsets point into.
    pub const NONE: u64 = 0;
    /// Globals whose address never leaves the module.
    pub const FIRST_HIDDEN: u64 = 1 << 13;
    /// Allocations made during the run.
    pub const FIRST_LOCAL: u64 = 1 << 14;
    /// The provenance of `inttoptr`: whichever exposed object holds the address.
    pub const WILD: u64 = 0xfffe;
    /// The tag of a byte that was stored as a number.
    pub const NUMBER: u64 = 0xffff;
}

/// An object that existed before the run.
#[derive(Clone, Copy)]
pub struct Object {
    pub block: Term,
    pub extent: Extent,
}

type FlagKey = (&'static str, Side, [Term; 2]);

pub struct World<'a> {
    pub g: Graph,
    pub pair: &'a Pair<'a>,
    model: Option<&'a Model>,
    /// Whether the model also decides the source's choices.
    fixed_source: bool,
    /// Whether a block that may be a global has the extent of an anonymous one, which `global_axioms` must then equate
    /// with the global's. That keeps terms small.
    pub is_coarse: bool,
    /// The blocks of the caller's whose place or size was asked for.
    touched: RefCell<Vec<Term>>,
    /// The addresses whose owner was asked for.
    resolved: RefCell<Vec<Term>>,
    trails: RefCell<FxHashMap<Site, Trail>>,
    named: RefCell<FxHashMap<Term, crate::term::Depth>>,
    /// The caller's blocks in the order in which they were first shown.
    shown: RefCell<Vec<u64>>,
    pub offers: RefCell<Offers>,
    /// Only in a proof by cut points.
    pub precedents: RefCell<Option<precedents::Precedents>>,
    /// Whether a segment accesses a vector lane by lane.
    pub splits_vectors: bool,
    /// Whether a pointer that stands for both sides' at a cut point must be based on the same parameters as each.
    pub tracks_origins: bool,
    /// Whether the memory at a cut point may hold pointers made from numbers.
    pub stores_addresses: bool,
    /// Whether it may hold pointers that are based on parameters whose origin is tracked.
    pub parameters_escape: bool,
    /// While it is set, a read supposes that it misses each write at an unknown distance.
    pub separations: RefCell<Option<separations::Separations>>,
    pub marks: RefCell<marks::MarkSets>,
    /// Properties of a block that may be any global, by the block and by their value if it is none.
    pub flags: RefCell<FxHashMap<FlagKey, Term>>,
    /// The size of the graph that the meter has counted.
    paid: Cell<usize>,
    axiom_terms: Cell<u64>,
}

impl Drop for World<'_> {
    fn drop(&mut self) {
        self.record_at_least(0);
    }
}

impl<'a> World<'a> {
    pub fn symbolic(pair: &'a Pair<'a>) -> Self {
        Self {
            g: Graph::new(),
            pair,
            model: None,
            fixed_source: false,
            is_coarse: false,
            touched: RefCell::default(),
            resolved: RefCell::default(),
            trails: RefCell::default(),
            named: RefCell::default(),
            shown: RefCell::default(),
            offers: RefCell::default(),
            precedents: RefCell::default(),
            splits_vectors: false,
            tracks_origins: false,
            stores_addresses: false,
            parameters_escape: false,
            separations: RefCell::default(),
            marks: RefCell::default(),
            flags: RefCell::default(),
            paid: Cell::new(0),
            axiom_terms: Cell::new(0),
        }
    }

    /// The model decides the inputs and the target's choices.
    pub fn concrete(pair: &'a Pair<'a>, model: &'a Model) -> Self {
        let mut world = Self::symbolic(pair);
        world.model = Some(model);
        world
    }

    /// The model decides the source's choices too.
    pub fn wholly_concrete(pair: &'a Pair<'a>, model: &'a Model) -> Self {
        let mut world = Self::concrete(pair, model);
        world.fixed_source = true;
        world
    }

    /// Counts the work on the graph since the last count, which was part of work that cost `least`.
    pub fn record_at_least(&self, least: Work) {
        let size = self.g.size();
        self.pair.meter.record(least.max((size - self.paid.replace(size)) as Work * meter::BUILDING));
    }

    /// Counts the work on the graph so far, and does not return if there may be no more. Whatever concerns memory or an
    /// input comes by here.
    pub fn pay(&self) {
        self.record_at_least(0);
        self.pair.meter.spend(0);
        if self.g.next().number() > MAX_TERMS {
            Exhausted::Terms.abandon();
        }
    }

    /// A long run builds no terms while it goes through what it has done so far.
    pub fn pay_for_search(&self, entries: usize) {
        if self.is_concrete() {
            self.pair.meter.spend(SEARCHING * entries as Work);
        }
    }

    /// About how many terms it takes to check the axioms on a model.
    pub fn axiom_terms(&self) -> u64 {
        self.axiom_terms.get()
    }

    pub fn note_axioms(&self, axioms: &[Term]) {
        self.axiom_terms.set(self.g.cone(axioms).len() as u64);
    }

    pub fn is_concrete(&self) -> bool {
        self.model.is_some()
    }

    pub fn input(&self, input: Input, width: u32, args: &[Term]) -> Term {
        self.decided(Symbol::Input(input), width, args)
    }

    pub fn choice(&self, side: Side, choice: Choice, site: Site, width: u32) -> Term {
        let symbol = Symbol::Choice(side, choice, site);
        if side == Side::Source && !self.fixed_source {
            return self.g.apply(symbol, width, &[]);
        }
        self.decided(symbol, width, &[])
    }

    /// A symbol that the model decides, if there is one. At arguments that still depend on the source's choices,
    /// the function stays free outside the points that the model has fixed, which only favours the source.
    pub fn decided(&self, symbol: Symbol, width: u32, args: &[Term]) -> Term {
        self.pay();
        let g = &self.g;
        let Some(model) = self.model else { return g.apply(symbol, width, args) };
        match args.iter().map(|&arg| g.value(arg)).collect::<Option<SmallVec<[ApInt; 3]>>>() {
            Some(values) => g.constant(model.fix(symbol, width, &values.iter().collect::<SmallVec<[_; 3]>>())),
            None => model.as_term(g, symbol, width, args),
        }
    }

    pub fn block(&self, number: u64) -> Term {
        self.g.int(block::BITS, number)
    }

    /// The [lineage](origin::LINEAGE) is one bit.
    pub fn unknown_origin(&self, lineage: Term) -> Term {
        let [one, other] = [origin::LINEAGE, 0].map(|bit| self.g.int(origin::BITS, origin::UNKNOWN | bit));
        self.g.ite(lineage, one, other)
    }

    pub fn pointer(&self, block: u64, offset: Term, poison: Term) -> Scalar {
        let origin = self.g.int(origin::BITS, if block == block::WILD { origin::UNKNOWN } else { origin::NONE });
        Scalar { bits: offset, poison, block: self.block(block), origin }
    }

    /// A small number by which to show one of the caller's blocks.
    pub fn ordinal(&self, block: u64) -> usize {
        let mut shown = self.shown.borrow_mut();
        1 + shown.iter().position(|&other| other == block).unwrap_or_else(|| {
            shown.push(block);
            shown.len() - 1
        })
    }

    /// An offset, a size or an address.
    pub fn word(&self, value: u64) -> Term {
        self.g.int(self.pair.pointer_bits, value)
    }

    /// An input that names a block.
    pub fn input_block(&self, input: Input, args: &[Term]) -> Term {
        self.g.zext(self.input(input, self.pair.block_bits, args), block::BITS)
    }

    /// An address with the given alignment, from its other bits.
    pub fn aligned(&self, align: u64, high_bits: impl FnOnce(u32) -> Term) -> Term {
        match align.trailing_zeros().min(self.pair.index_bits - 1) {
            0 => high_bits(self.pair.pointer_bits),
            low => self.g.concat(&[high_bits(self.pair.pointer_bits - low), self.g.zero(low)]),
        }
    }

    /// A size fits the signed index type. Saying so by its width spares most proofs the axiom.
    fn size_input(&self, block: Term) -> Term {
        self.g.zext(self.input(Input::Size, self.pair.index_bits - 1, &[block]), self.pair.pointer_bits)
    }

    pub fn global_extent(&self, global: &SharedGlobal) -> Extent {
        let g = &self.g;
        let number = global.block as u32;
        let present =
            if global.may_be_absent { g.not(self.input(Input::GlobalIsAbsent(number), 1, &[])) } else { TRUE };
        let base = self.aligned(global.align, |width| self.input(Input::GlobalBase(number), width, &[]));
        let mut size = self.word(global.size);
        if !global.size_is_exact {
            let actual = self.size_input(self.block(global.block));
            size = g.ite(g.ult(actual, size), size, actual);
        }
        let (base, size) = (g.ite(present, base, self.word(0)), g.ite(present, size, self.word(0)));
        Extent { base, size, present, space: global.space }
    }

    /// Forgets which objects were met, so that the list stays short where it is not used.
    pub fn forget_objects(&self) {
        self.touched.borrow_mut().clear();
        self.resolved.borrow_mut().clear();
    }

    pub fn anonymous_extent(&self, block: Term) -> Extent {
        let base = self.input(Input::Base, self.pair.pointer_bits, &[block]);
        let present = self.g.ule(self.block(if self.is_coarse { 1 } else { self.pair.first_anonymous }), block);
        Extent { base, size: self.size_input(block), present, space: self.pair.flat }
    }

    /// In a coarse world, what holds of a block that may be a global.
    pub fn global_axioms(&self, block: Term) -> impl Iterator<Item = Term> {
        let (g, own) = (&self.g, self.anonymous_extent(block));
        self.pair.visible_globals().iter().map(move |global| {
            let extent = self.global_extent(global);
            g.implies(g.eq_int(block, global.block), g.and(g.eq(own.base, extent.base), g.eq(own.size, extent.size)))
        })
    }

    /// A property of a block that the run did not allocate: `of_global` for a global, `of_none` for no object, or
    /// else `of_anonymous`. `block` must not be a selection.
    pub fn by_outer_block<T>(
        &self,
        block: Term,
        of_none: T,
        of_global: impl Fn(&SharedGlobal) -> Option<T>,
        of_anonymous: impl FnOnce() -> T,
        select: impl Fn(Term, T, T) -> T,
    ) -> T {
        if let Some(number) = self.g.value_u64(block) {
            return match self.pair.global_at(number) {
                Some(global) => of_global(global).unwrap_or_else(of_anonymous),
                None if number == block::NONE => of_none,
                None => of_anonymous(),
            };
        }
        let mut result = of_anonymous();
        for global in self.pair.visible_globals() {
            if let Some(value) = of_global(global) {
                result = select(self.g.eq_int(block, global.block), value, result);
            }
        }
        select(self.g.is_zero(block), of_none, result)
    }

    /// The base or the size of a block that the run did not allocate.
    pub fn outer_extent(&self, block: Term, part: fn(Extent) -> Term) -> Term {
        let of_anonymous = || {
            let mut touched = self.touched.borrow_mut();
            if !touched.contains(&block) {
                touched.push(block);
            }
            part(self.anonymous_extent(block))
        };
        let is_named = !self.is_coarse || self.g.is_const(block);
        let of_global = |global: &SharedGlobal| is_named.then(|| part(self.global_extent(global)));
        self.by_outer_block(block, self.word(0), of_global, of_anonymous, |c, a, b| self.g.ite(c, a, b))
    }

    /// The block of the caller's that holds an address; any block that does not, if there is none.
    pub fn owner(&self, address: Term) -> Term {
        let mut resolved = self.resolved.borrow_mut();
        if !resolved.contains(&address) {
            resolved.push(address);
        }
        if let Some((model, value)) = self.model.zip(self.g.value(address)) {
            let holds = |Object { block, extent }: &Object| {
                extent.holds(&self.g, address) == TRUE && self.g.active_bits(*block) <= self.pair.block_bits
            };
            if let Some(block) =
                self.outer_objects().into_iter().find(holds).and_then(|object| self.g.value(object.block))
            {
                model.set(Symbol::Input(Input::Owner), &[&value], block.zext(self.pair.block_bits));
            }
        }
        self.input_block(Input::Owner, &[address])
    }

    /// The objects that existed before the run and that it met.
    pub fn outer_objects(&self) -> Vec<Object> {
        self.pay();
        let globals = self
            .pair
            .globals
            .iter()
            .map(|global| Object { block: self.block(global.block), extent: self.global_extent(global) });
        let touched = self.touched.borrow();
        globals.chain(touched.iter().map(|&block| Object { block, extent: self.anonymous_extent(block) })).collect()
    }

    /// Stands for all the objects that neither side touches: no allocation may overlap them either.
    pub fn bystander(&self) -> Extent {
        let property = |input: Input| self.input(input, self.pair.pointer_bits, &[]);
        Extent {
            base: property(Input::BystanderBase),
            size: property(Input::BystanderSize),
            present: TRUE,
            space: self.pair.flat,
        }
    }

    /// What holds of the objects that existed before the run.
    pub fn axioms(&self) -> Vec<Term> {
        let (g, objects) = (&self.g, self.outer_objects());
        // Pairs are many. Leaving some out can only admit a counterexample, and its replay has them all.
        let paired = if self.is_concrete() { objects.len() } else { self.pair.globals.len() + MAX_PAIRED_OBJECTS };
        let mut axioms = Vec::new();
        for (index, &Object { block, extent }) in objects.iter().enumerate() {
            self.pay();
            axioms.push(extent.fits(g));
            for other in objects[..index].iter().filter(|_| index < paired) {
                axioms.push(g.or(g.eq(block, other.block), extent.apart(g, other.extent)));
            }
        }
        axioms
    }

    /// An address that lies in a visible object has that object as its owner.
    pub fn owner_axioms(&self) -> Vec<Term> {
        let (g, mut axioms) = (&self.g, Vec::new());
        for &address in self.resolved.borrow().iter() {
            let owner = self.input_block(Input::Owner, &[address]);
            for Object { block, extent } in self.outer_objects() {
                let visible = g.ult(block, self.block(block::FIRST_HIDDEN));
                axioms.push(g.implies(g.and(visible, extent.holds(g, address)), g.eq(owner, block)));
            }
        }
        axioms
    }
}
