//! The semantics of instructions, written once for the encoder and the interpreter.
//!
//! The machine visits blocks in topological order, each under its path condition (the guard), and unrolls loops. In
//! a concrete world every guard is true or false, so it simply runs the program. UB is a result like any other.
//!
//! Two things keep approximations honest. A *doubt* marks runs on which a difference may be the model's fault, so it
//! turns a refutation into `unknown`. A *gap* marks something that the model does not compare, so it does the same
//! to a proof.

mod access;
mod atomic;
mod attributes;
mod calls;
pub mod compare;
mod constant;
mod control;
mod intrinsics;
mod library;
pub mod memory;
mod operations;
mod outcome;
mod plan;
mod relax;
mod vtable;

pub use access::alias::Access;
pub use access::tbaa::TagKeys;
pub use attributes::contract::Contract;
pub use attributes::flow::Flow;
pub use control::Role;
pub use control::entry::{evaluate_initializer, execute};
pub use control::segment::{Arrival, Segment, Slot, Start, Stepper, can_apply};
pub use outcome::{CallRecord, Callee, ChoiceNote, Outcome, Step};
pub use plan::{Plan, intrinsic_name};
pub use relax::{Relaxation, Relaxed};

use crate::Approximation;
use crate::term::{Choice, FALSE, Facts, Graph, Site, TRUE, Term};
use crate::value::{Scalar, Shape, Value};
use crate::world::{Exhausted, Revision, Work, World, folding_cost};
use crate::{Side, Unsupported};
use gepard_ir::{ConstId, GlobalId, Module, TypeId};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Settings {
    /// How many iterations that may leave a loop, and how many nested calls of one function, are followed.
    pub unroll: u32,
    /// The most instructions to execute.
    pub fuel: u64,
    pub max_terms: usize,
    /// What running both sides and judging the runs may cost.
    pub max_work: Work,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// Whether globals still hold their initializers.
    pub from_start: bool,
    /// How many calls to the pair's earlier functions may come first.
    pub earlier_calls: u32,
    pub trace: bool,
    pub relaxation: Relaxation,
}

/// Why the machine did not get to the end.
#[derive(Debug)]
pub enum Stop {
    Unsupported(Unsupported),
    TooLarge,
    OutOfWork,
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

type Exec<T> = Result<T, Stop>;

pub struct Machine<'w> {
    world: &'w World<'w>,
    g: &'w Graph,
    side: Side,
    module: &'w Module,
    settings: &'w Settings,
    /// The target's run, when this is the source's.
    rival: Option<Rc<Outcome<'w>>>,
    out: Outcome<'w>,

    guard: Term,
    facts: Facts,
    /// The instruction being executed: its site, its name as the other side may also have it, and its line.
    site: Site,
    label: Site,
    line: u32,
    /// The places that it acts on, as a key for `unmodelled`.
    subject: Site,
    /// The lane being computed.
    lane: u64,
    steps: u64,
    choices_made: u64,

    /// An attribute that changes what floating-point operations mean.
    float_mode: Option<String>,
    stack: Vec<GlobalId>,
    promises: Vec<attributes::promise::Promise>,
    marks_used: u32,
    accesses: access::alias::Accesses,
    narrowings: Vec<vtable::Narrowing>,
    /// In a segment, the number of the local behind each alloca.
    slots: FxHashMap<gepard_ir::InstId, u64>,
    /// Each with its guard and its size.
    volatile_reads: Vec<(Term, Scalar, Term)>,
    va_lists: Vec<access::varargs::VaList>,
    /// Whether the current call can unwind without UB.
    may_unwind: bool,
    /// Where the current instruction unwinds, and with what.
    thrown: Vec<(Term, Value)>,

    shapes: FxHashMap<TypeId, Rc<Shape>>,
    constants: FxHashMap<ConstId, Value>,
    plans: FxHashMap<GlobalId, Rc<plan::Plan>>,
}

impl Machine<'_> {
    fn unsupported<T>(&self, construct: impl Into<String>) -> Exec<T> {
        Err(Stop::Unsupported(Unsupported::new(construct.into(), self.side, self.line)))
    }

    fn since(&self, version: u32) -> bool {
        self.world.pair.version.0 >= version
    }

    fn has(&self, revision: Revision) -> bool {
        self.world.pair.has(revision)
    }

    fn shape(&mut self, ty: TypeId) -> Exec<Rc<Shape>> {
        if let Some(shape) = self.shapes.get(&ty) {
            return Ok(shape.clone());
        }
        let shape = Rc::new(Shape::new(self.module, ty).or_else(|construct| self.unsupported(construct))?);
        self.shapes.insert(ty, shape.clone());
        Ok(shape)
    }

    fn alloc_size(&self, ty: TypeId) -> Exec<u64> {
        match self.module.layout.alloc_size(&self.module.types, ty) {
            Some(size) => Ok(size),
            None => self.unsupported(format!("the size of {}", self.module.type_text(ty))),
        }
    }

    fn set_guard(&mut self, guard: Term) {
        if guard != self.guard {
            self.guard = guard;
            self.facts = Facts::new(self.g, guard);
        }
    }

    /// The current path, where `condition` also holds.
    fn here(&self, condition: Term) -> Term {
        self.g.and(self.guard, self.facts.reduce(self.g, self.world.settle_term(condition)))
    }

    /// The current instruction has UB where `condition` holds.
    fn ub(&mut self, condition: Term, what: &'static str) {
        let reached = self.here(condition);
        if reached == TRUE && self.out.ub != TRUE {
            self.out.ub_reason = what;
        }
        self.out.ub = self.g.any([self.out.ub, reached]);
    }

    fn doubt(&mut self, condition: Term, what: Approximation) {
        let reached = self.here(condition);
        match self.out.doubts.iter_mut().find(|doubt| doubt.1 == what) {
            _ if reached == FALSE => {}
            Some(doubt) => doubt.0 = self.g.or(doubt.0, reached),
            None => self.out.doubts.push((reached, what)),
        }
    }

    /// Notes something without semantics. It is a gap if only the target does it.
    fn unmodelled(&mut self, key: Site, what: Approximation) {
        if !self.out.unmodelled.contains(&(key, what)) {
            self.out.unmodelled.push((key, what));
        }
    }

    /// A free choice of this side. `natural` is a likely good value for the source to take.
    fn choose(&mut self, kind: Choice, tag: u64, natural: Term) -> Term {
        let site = self.site.then(self.lane).then(tag);
        let term = self.world.choice(self.side, kind, site, self.g.width(natural));
        self.choices_made += 1;
        self.out.choices.push(ChoiceNote { term, kind, label: self.label.then(self.lane), natural });
        term
    }

    /// One instance of a value, and the condition under which it is poison or depends on undef.
    fn definedness(&self, value: &[Scalar]) -> (Value, Term) {
        let (g, world) = (self.g, self.world);
        let varies = g.any(value.iter().map(|scalar| world.surely_varies(scalar.bits)));
        let value = &world.unless(varies, value.into());
        let settled = world.settle(value);
        let mut undefined = g.any(settled.iter().map(|scalar| scalar.poison).chain([varies]));
        if world.holds_undef(value) {
            let again = world.settle(&world.use_value(value, self.site.named("again"), &[Site(0).named("again")]));
            let varies = |(a, b): (&Scalar, &Scalar)| g.or(g.ne(a.bits, b.bits), g.ne(a.block, b.block));

            undefined = g.any(settled.iter().zip(&again).map(varies).chain([undefined]));
        }
        (settled.into_iter().map(|scalar| Scalar { poison: FALSE, ..scalar }).collect(), undefined)
    }

    /// The one value that an operand has. It is UB for it to be poison or to depend on undef.
    fn well_defined(&mut self, value: &[Scalar], what: &'static str) -> Value {
        let (settled, undefined) = self.definedness(value);
        self.ub(undefined, what);
        settled
    }

    /// Applies `op` to each lane of the operands. A scalar operand serves every lane.
    fn lanewise<const N: usize>(
        &mut self,
        operands: [&[Scalar]; N],
        mut op: impl FnMut(&mut Self, [Scalar; N]) -> Scalar,
    ) -> Value {
        let lanes = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let result = (0..lanes).map(|lane| {
            self.lane = lane as u64;
            let scalars = operands.map(|operand| operand[lane.min(operand.len() - 1)]);
            self.world.pair.meter.record(folding_cost(self.g.width(scalars[0].bits)));
            self.world.pay();
            op(self, scalars)
        });
        result.collect()
    }
}
