//! Where a run is, and what it has incurred on the way. Every part of the semantics reads and reports through this.

use super::operations::algebra::Algebra;
use super::operations::denormal::DenormalModes;
use super::settings::Settings;
use crate::term::{Choice, FALSE, Facts, Graph, Key, Mentions, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use crate::world::{Exhausted, World, block, folding_cost};
use crate::{Approximation, Side, Unsupported};
use gepard_ir::{Feature, Flags, Module, TypeId};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// Why a run did not get to its end.
#[derive(Debug)]
pub enum Stop {
    Unsupported(Unsupported),
    TooLarge,
    OutOfWork,
    /// A proof by cut points cannot take this segment.
    BeyondInduction,
    /// UB is certain, so nothing later matters.
    Undefined,
}

impl From<Exhausted> for Stop {
    fn from(exhausted: Exhausted) -> Self {
        match exhausted {
            Exhausted::Work => Self::OutOfWork,
            Exhausted::Terms => Self::TooLarge,
        }
    }
}

pub type Exec<T> = Result<T, Stop>;

/// The instruction being executed.
#[derive(Clone, Copy, Default)]
pub struct Point {
    pub site: Site,
    /// Its name, which the other side may have too.
    pub label: Key,
    pub line: u32,
    /// The [places](Context::places) that it acts on, if it is a call or has metadata.
    pub subject: Key,
    /// Tells apart the scalars that it computes or stores.
    pub scalar: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct ChoiceNote {
    pub term: Term,
    pub kind: Choice,
    pub label: Key,
    /// A likely good value for the source to take.
    pub natural: Term,
}

/// What a run has incurred. Each term is the condition under which it has.
pub struct Ledger {
    pub ub: Term,
    /// Meaningful if `ub` is true.
    pub ub_reason: &'static str,
    /// The run went past a bound, so nothing is known of it.
    pub exceeded: Term,
    /// It did so in a loop that the environment can keep going round for ever.
    pub repeats: Term,
    pub never_ends: Term,
    /// The run has asked whether a value is undef, and it is. No choice shows such a use.
    pub detects_undef: Term,
    /// The target gives an operation flags that allow rewrites, and the source does not.
    pub makes_up_flags: Term,
    /// Each result of arithmetic on floats, and whether it was ever computed under `reassoc` or `contract`.
    pub rounded: FxHashMap<Term, Flags>,
    pub doubts: Vec<(Term, Approximation)>,
    pub gaps: Vec<Approximation>,
    /// Each key says what is promised of what, alike on both sides. One that only the target has is a gap.
    pub unmodelled: Vec<(Key, Approximation)>,
    /// A promise without a model that binds the rest of the run. It passes only if both sides have the same `activity`.
    pub lasting_promise: Option<Approximation>,
    /// A hash of the accesses, of what they store, and of the calls.
    pub activity: Key,
    pub choices: Vec<ChoiceNote>,
}

impl Ledger {
    /// Why a target with this ledger is not proved against a source with that one, whatever they leave `unmodelled`.
    pub fn gap_against(&self, source: &Self) -> Option<Approximation> {
        let gains_flags =
            self.rounded.iter().any(|(bits, &new)| source.rounded.get(bits).is_some_and(|old| !old.contains(new)));
        source.gaps.first().or(self.gaps.first()).copied().or(gains_flags.then_some(Approximation::RewritingFlags))
    }

    pub fn note_lasting_promise(&mut self, what: Approximation) {
        (self.lasting_promise, self.activity) = (Some(what), self.activity.named("promise"));
    }

    pub fn note_activity(&mut self, terms: impl IntoIterator<Item = Term>) {
        self.activity = terms.into_iter().fold(self.activity, |key, term| key.then(term.number().into()));
    }
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            ub: FALSE,
            ub_reason: "",
            exceeded: FALSE,
            repeats: FALSE,
            detects_undef: FALSE,
            never_ends: FALSE,
            makes_up_flags: FALSE,
            rounded: FxHashMap::default(),
            doubts: Vec::new(),
            gaps: Vec::new(),
            unmodelled: Vec::new(),
            lasting_promise: None,
            activity: Key::default(),
            choices: Vec::new(),
        }
    }
}

pub struct Context<'w> {
    pub world: &'w World<'w>,
    pub g: &'w Graph,
    pub side: Side,
    pub module: &'w Module,
    pub settings: &'w Settings,
    pub point: Point,
    pub ledger: Ledger,
    /// How much fuel is used.
    pub steps: u64,
    /// Those of the current function.
    pub denormals: DenormalModes,
    pub algebra: Algebra,
    /// Those that the attributes of the current function give each such operation.
    pub float_flags: Flags,
    /// What the guard leaves out of the way here, in a segment.
    pub path: Key,
    guard: Term,
    facts: Facts,
    shapes: RefCell<FxHashMap<TypeId, Rc<Shape>>>,
}

impl<'w> Context<'w> {
    pub fn new(world: &'w World<'w>, side: Side, settings: &'w Settings) -> Self {
        let module = world.pair.module(side);
        let line = module.globals[world.pair.roots[side as usize]].line;
        Self {
            world,
            g: &world.g,
            side,
            module,
            settings,
            path: Key::default(),
            point: Point { site: Site(side as u64).named("entry"), line, ..Point::default() },
            ledger: Ledger::default(),
            steps: 0,
            denormals: DenormalModes::default(),
            algebra: Algebra::default(),
            float_flags: Flags::empty(),
            guard: TRUE,
            facts: Facts::default(),
            shapes: RefCell::default(),
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.world.pair.version.has(feature)
    }

    pub fn unsupported<T>(&self, construct: impl Into<String>) -> Exec<T> {
        Err(Stop::Unsupported(Unsupported::new(construct.into(), self.side, self.point.line)))
    }

    // Types.

    pub fn shape(&self, ty: TypeId) -> Exec<Rc<Shape>> {
        if let Some(shape) = self.shapes.borrow().get(&ty) {
            return Ok(shape.clone());
        }
        let shape = Rc::new(Shape::new(self.module, ty).or_else(|construct| self.unsupported(construct))?);
        if self.world.pair.poison_bits > 1 && shape.leaves.contains(&Leaf::Byte) {
            return self.unsupported("the byte type beside vectors whose lanes share bytes");
        }
        self.shapes.borrow_mut().insert(ty, shape.clone());
        Ok(shape)
    }

    /// The type of a scalar, or of a vector's lanes.
    pub fn leaf(&self, ty: TypeId) -> Exec<Leaf> {
        match self.shape(ty)?.leaves.first() {
            Some(&leaf) => Ok(leaf),
            None => self.unsupported(format!("an operation on {}", self.module.type_text(ty))),
        }
    }

    /// The address space of a pointer, or of a vector of them.
    pub fn space_of(&self, ty: TypeId) -> Exec<u32> {
        Ok(self.leaf(ty)?.space().unwrap_or(0))
    }

    pub fn vscale(&self) -> Exec<u64> {
        self.module.layout.vscale.map_or_else(|| self.unsupported("vscale"), |vscale| Ok(vscale.into()))
    }

    /// How often a count of the type's lanes is to be taken.
    pub fn parts_of(&self, ty: TypeId) -> Exec<u64> {
        if self.module.types.is_scalable(ty) { self.vscale() } else { Ok(1) }
    }

    pub fn alloc_size(&self, ty: TypeId) -> Exec<u64> {
        match self.module.layout.alloc_size(&self.module.types, ty) {
            Some(size) => Ok(size),
            None => self.unsupported(format!("the size of {}", self.module.type_text(ty))),
        }
    }

    // The current path.

    pub fn guard(&self) -> Term {
        self.guard
    }

    /// What the guard implies.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn set_guard(&mut self, guard: Term) {
        if guard != self.guard {
            self.guard = guard;
            self.facts = Facts::new(self.g, guard);
        }
    }

    /// The current path, where `condition` also holds.
    pub fn here(&self, condition: Term) -> Term {
        self.g.and(self.guard, self.facts.reduce(self.g, self.world.settle_term(condition)))
    }

    /// Goes on only where `condition` holds.
    pub fn narrow(&mut self, condition: Term) {
        self.set_guard(self.here(condition));
    }

    // The ledger.

    /// The current instruction has UB where `condition` holds.
    pub fn ub(&mut self, condition: Term, what: &'static str) {
        let reached = self.here(condition);
        if reached == TRUE && self.ledger.ub != TRUE {
            self.ledger.ub_reason = what;
        }
        self.ledger.ub = self.g.any([self.ledger.ub, reached]);
    }

    /// Gives up on the current path where `condition` holds.
    pub fn exceed(&mut self, condition: Term) {
        self.ledger.exceeded = self.g.or(self.ledger.exceeded, self.here(condition));
        self.narrow(self.g.not(condition));
    }

    pub fn doubt(&mut self, condition: Term, what: Approximation) {
        let reached = self.here(condition);
        if reached == FALSE {
            return;
        }
        match self.ledger.doubts.iter_mut().find(|(_, noted)| *noted == what) {
            Some((applies, _)) => *applies = self.g.or(*applies, reached),
            None => self.ledger.doubts.push((reached, what)),
        }
    }

    pub fn gap(&mut self, what: Approximation) {
        self.ledger.gaps.push(what);
    }

    /// Notes something without semantics. It is a gap if only the target does it.
    pub fn unmodelled(&mut self, key: Key, what: Approximation) {
        if !self.ledger.unmodelled.contains(&(key, what)) {
            self.ledger.unmodelled.push((key, what));
        }
    }

    /// Notes a promise that is not checked: the source may have more UB than is modelled, and so may the target.
    pub fn unchecked(&mut self, key: Key, what: Approximation) {
        self.doubt(TRUE, what);
        self.unmodelled(key, what);
    }

    /// Like `unchecked`, for a promise that binds only the runs which get here.
    pub fn unchecked_here(&mut self, key: Key, what: Approximation) {
        self.unchecked(key.then(self.path.0).then(self.guard.number().into()), what);
    }

    /// A key for the places that the scalars point to. What depends on a choice has no name that both sides share.
    pub fn places<'s>(&self, scalars: impl IntoIterator<Item = &'s Scalar>) -> Key {
        let own = Mentions::UNDEF | Mentions::SOURCE_CHOICE | Mentions::TARGET_CHOICE;
        let pointers = scalars.into_iter().filter(|scalar| scalar.is_pointer());
        let terms = pointers.flat_map(|pointer| [pointer.block, pointer.bits]);
        terms.fold(Key::default(), |key, term| match self.g.mentions(term, own) {
            true => key.named("chosen"),
            false => key.then(term.number().into()),
        })
    }

    /// A free choice of this side. `natural` is a likely good value for the source to take.
    pub fn choose(&mut self, kind: Choice, tag: u64, natural: Term) -> Term {
        let Point { site, label, scalar, .. } = self.point;
        let term = self.world.choice(self.side, kind, site.then(scalar).then(tag), self.g.width(natural));
        self.ledger.choices.push(ChoiceNote { term, kind, label: label.then(scalar), natural });
        term
    }

    /// Like `choose`, for a choice about a term that the target may have made one about too.
    pub fn choose_about(&mut self, subject: Term, kind: Choice, tag: u64, natural: Term) -> Term {
        let (world, subject) = (self.world, (subject, self.g.width(natural)));
        let mut precedents = world.precedents.borrow_mut();
        let Some(precedents) = precedents.as_mut() else { return self.choose(kind, tag, natural) };
        if self.side == Side::Source {
            return precedents.follow(subject).unwrap_or_else(|| self.choose(kind, tag, natural));
        }
        let choice = self.choose(kind, tag, natural);
        precedents.note(subject, choice);
        choice
    }

    // Values.

    fn objectless(&self, leaf: Leaf, bits: impl FnOnce(u32) -> Term, poison: Term) -> Scalar {
        let bits = bits(leaf.bits(self.world.pair.pointer_bits));
        if leaf.is_pointer() { self.world.pointer(block::NONE, bits, poison) } else { Scalar::number(bits, poison) }
    }

    pub fn undef(&self, leaf: Leaf, site: Site, root: Key) -> Scalar {
        if leaf == Leaf::Provenance {
            return self.world.pointer(block::NONE, self.world.word(0), TRUE);
        }
        let undef = self.world.undef(self.side, site, root, self.world.pair.stored_bits(leaf));
        self.objectless(leaf, |width| self.g.zext(undef, width), FALSE)
    }

    pub fn poison(&self, leaf: Leaf) -> Scalar {
        self.objectless(leaf, |width| self.g.zero(width), TRUE)
    }

    pub fn poison_value(&self, ty: TypeId) -> Exec<Value> {
        Ok(self.shape(ty)?.leaves.iter().map(|&leaf| self.poison(leaf)).collect())
    }

    pub fn detect_undef(&mut self, condition: Term) {
        self.ledger.detects_undef = self.g.or(self.ledger.detects_undef, self.here(condition));
    }

    /// One instance of a value, and the condition under which it is poison or depends on undef.
    pub fn definedness(&mut self, value: &[Scalar]) -> (Value, Term) {
        let (g, world) = (self.g, self.world);
        let varies = g.any(value.iter().map(|scalar| world.surely_varies(scalar.bits)));
        self.detect_undef(varies);
        let value = &world.unless(varies, value.into());
        let settled = world.settle(value);
        let mut undefined = g.any(settled.iter().map(|scalar| scalar.poison).chain([varies]));
        if world.holds_undef(value) {
            let again = world.settle(&world.use_value(value, self.point.site.named("again"), &[Key::of("again")]));
            let differ = |(a, b): (&Scalar, &Scalar)| g.or(g.ne(a.bits, b.bits), g.ne(a.block, b.block));
            undefined = g.any(settled.iter().zip(&again).map(differ).chain([undefined]));
        }
        (settled.into_iter().map(|scalar| Scalar { poison: FALSE, ..scalar }).collect(), undefined)
    }

    /// The one value that an operand has. It is UB for it to be poison or to depend on undef.
    pub fn well_defined(&mut self, value: &[Scalar], what: &'static str) -> Value {
        let (settled, undefined) = self.definedness(value);
        self.ub(undefined, what);
        settled
    }

    /// Applies `op` to the operands' scalars in step. An operand of one scalar serves every lane.
    pub fn lanewise<const N: usize>(
        &mut self,
        operands: [&[Scalar]; N],
        mut op: impl FnMut(&mut Self, [Scalar; N]) -> Scalar,
    ) -> Value {
        let lanes = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let result = (0..lanes).map(|lane| {
            self.point.scalar = lane as u64;
            let scalars = operands.map(|operand| operand[lane.min(operand.len() - 1)]);
            self.world.pair.meter.record(folding_cost(self.g.width(scalars[0].bits)));
            self.world.pay();
            op(self, scalars)
        });
        result.collect()
    }
}
