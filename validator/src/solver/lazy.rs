//! Solving an abstraction, and making it more exact only where a model shows the need.
//!
//! Each application of a function and each costly operation starts as a mere variable, and the axioms are left
//! out. If that is unsatisfiable, so is the formula. Otherwise the model is evaluated on the real formula, and what
//! it got wrong is added: that equal arguments give equal results, an axiom, or an operation's definition.

use super::diagram::broken;
use super::engine::{Answer, Engine, Method};
use super::ffi::Handle;
use super::lemmas::lemmas;
use super::linear::Linear;
use super::translate::{Translator, is_costly};
use super::{Query, Solution};
use crate::term::{Choice, FloatOp, Graph, Input, Kind, Node, Symbol, TRUE, Tape, Term, fold};
use crate::world::Model;
use gepard_ir::ApInt;
use rustc_hash::FxHashMap;

/// Groups with at most this many members get all their congruences at the start.
const SMALL_GROUP: usize = 6;
const MAX_ROUNDS: usize = 64;
/// A unit of work on integers takes about as long as this many on bits.
const LINEAR_COST: u64 = 2;
const MAX_LAID_OUT: usize = 6;

pub struct Refinement<'r> {
    engine: &'r Engine,
    pub query: &'r Query<'r>,
    translator: Translator<'r>,
    assertions: Vec<Handle>,
    asserted: Vec<Term>,
    defined: Vec<Term>,
    /// How many terms were asserted when they were last tried as integers, and up to which limit that says all.
    tried_linear: (usize, u64),
    /// Axioms that only the integers get, since bit-blasting takes long to find a model that shows the need.
    layout: Option<Vec<Term>>,
    has_new_axioms: bool,
    lemmas: Option<Vec<Term>>,
}

/// Whether an axiom that mentions this term is likely to matter to a formula that does too.
fn concerns(g: &Graph, term: Term) -> bool {
    use Input::{Base, GlobalBase, Size};
    matches!(g.symbol(term), Some(Symbol::Input(Base | Size | GlobalBase(_)) | Symbol::Choice(_, Choice::Address, _)))
}

fn commutes(node: &Node) -> bool {
    matches!(node.kind, Kind::Mul | Kind::MulOverflows { .. } | Kind::Float(FloatOp::Add(_) | FloatOp::Mul(_), _))
        && node.args.len() == 2
}

pub fn congruence(g: &Graph, a: Term, b: Term) -> Term {
    let (left, right) = (g.node(a), g.node(b));
    let is_input = matches!(left.kind, Kind::Apply(_));
    let mut same =
        g.all(left.args.iter().zip(&right.args).map(|(&a, &b)| if is_input { g.coincide(a, b) } else { g.eq(a, b) }));
    if commutes(&left) {
        same = g.or(same, g.and(g.eq(left.args[0], right.args[1]), g.eq(left.args[1], right.args[0])));
    }
    g.implies(same, g.eq(a, b))
}

impl<'r> Refinement<'r> {
    pub fn new(engine: &'r Engine, query: &'r Query<'r>) -> Self {
        let translator = Translator::new(&engine.z3, query.g, true);
        let (assertions, asserted, defined) = Default::default();
        let mut refinement = Self {
            engine,
            query,
            translator,
            assertions,
            asserted,
            defined,
            tried_linear: (0, 0),
            layout: None,
            has_new_axioms: false,
            lemmas: None,
        };
        refinement.assert(query.formula);
        let g = query.g;
        let cone = g.cone(&[query.formula]);

        for &term in &cone {
            let node = g.node(term);
            let division = match node.kind {
                Kind::URem => Kind::UDiv,
                Kind::SRem => Kind::SDiv,
                _ => continue,
            };
            // A remainder is often rewritten through its quotient, which bit-blasting cannot follow.
            let quotient = g.divide(division, node.args[0], node.args[1]);
            if cone.binary_search(&quotient).is_ok() && is_costly(g, &node) {
                refinement.assert(g.eq(term, g.sub(node.args[0], g.mul(quotient, node.args[1]))));
            }
        }
        for &axiom in query.axioms.simple() {
            if g.cone(&[axiom]).iter().any(|term| concerns(g, *term) && cone.binary_search(term).is_ok()) {
                refinement.assert(axiom);
            }
        }
        for group in refinement.groups(&g.cone(&refinement.asserted)).iter().filter(|group| group.len() <= SMALL_GROUP)
        {
            refinement.assert_congruences(group);
        }
        refinement
    }

    fn assert(&mut self, term: Term) {
        if term != TRUE && !self.asserted.contains(&term) {
            self.asserted.push(term);
            self.assertions.push(self.translator.term(term));
        }
    }

    fn assert_congruences(&mut self, group: &[Term]) {
        let g = self.query.g;
        let pairs =
            group.iter().enumerate().flat_map(|(index, &a)| group[..index].iter().map(move |&b| congruence(g, a, b)));
        self.assert(g.all(pairs));
    }

    /// The hidden terms with arguments, by the function that they apply.
    fn groups(&self, cone: &[Term]) -> Vec<Vec<Term>> {
        let (g, mut groups, mut index) = (self.query.g, Vec::<Vec<Term>>::new(), FxHashMap::default());
        for &term in cone {
            let node = g.node(term);
            if !node.args.is_empty() && (matches!(node.kind, Kind::Apply(_)) || is_costly(g, &node)) {
                let key = (node.kind, node.width, node.args.iter().map(|&arg| g.width(arg)).collect::<Vec<_>>());
                let position = *index.entry(key).or_insert(groups.len());
                groups.resize(groups.len().max(position + 1), Vec::new());
                groups[position].push(term);
            }
        }
        groups
    }

    /// Spends at most `budget`, and takes from it what it spent.
    pub fn solve(&mut self, method: Method, budget: &mut u64) -> Solution {
        if *budget == 0 || (method == Method::Integers && !self.defines_arithmetic()) {
            return Solution::Unknown;
        }
        if method == Method::Linear {
            return self.solve_linear(budget);
        }
        for round in 0..MAX_ROUNDS {
            if *budget == 0 {
                break;
            }

            let (answer, cost) = self.engine.check(method, &self.assertions, *budget);
            // Building and reading a query costs something that Z3 does not count.
            *budget = budget.saturating_sub(cost + 4 * self.translator.size() as u64);
            match answer {
                Answer::Unsat => return Solution::Unsat,
                Answer::Unknown => break,
                Answer::Sat(model) => {
                    let known = self.assertions.len();
                    self.has_new_axioms = false;
                    let found = self.refine(model, round);
                    self.engine.z3.model_dec_ref(model);
                    match found {
                        Some(model) => return Solution::Sat(model),
                        None if self.assertions.len() == known => break,
                        None => {
                            // Axioms are about addresses, which the solver over integers handles far better.
                            let mut part = super::GLANCE.min(*budget);
                            *budget -= part;
                            let settled =
                                self.has_new_axioms && matches!(self.solve_linear(&mut part), Solution::Unsat);
                            *budget += part;
                            if settled {
                                return Solution::Unsat;
                            }
                        }
                    }
                }
            }
        }
        Solution::Unknown
    }

    /// Whether products or quotients have been given their meaning, and no floating-point operation has.
    fn defines_arithmetic(&self) -> bool {
        !self.defined.is_empty()
            && !self.defined.iter().any(|&term| matches!(self.query.g.node(term).kind, Kind::Float(..)))
    }

    fn solve_linear(&mut self, budget: &mut u64) -> Solution {
        let (count, limit) = (self.asserted.len(), *budget / LINEAR_COST);
        if self.tried_linear.0 == count && self.tried_linear.1 >= limit {
            return Solution::Unknown;
        }
        self.tried_linear = (count, limit);
        let assertions = [&self.asserted[..], self.layout.as_deref().unwrap_or_default()].concat();
        let linear = Linear::new(&self.engine.z3, self.query.g, &assertions);
        let (answer, cost) = self.engine.check(Method::Linear, &linear.assertions, limit);
        *budget = budget.saturating_sub(cost * LINEAR_COST);
        match answer {
            Answer::Unsat => return Solution::Unsat,
            Answer::Sat(model) => {
                self.engine.z3.model_dec_ref(model);
                self.tried_linear.1 = u64::MAX;
                let layout = self.layout.is_none().then(|| self.layout_axioms());
                if layout.is_some_and(|layout| !self.layout.insert(layout).is_empty()) {
                    self.tried_linear.1 = 0;
                    return self.solve_linear(budget);
                }
            }
            Answer::Unknown => {}
        }
        Solution::Unknown
    }

    /// The axioms that are only about objects whose addresses the formula has.
    fn layout_axioms(&self) -> Vec<Term> {
        let g = self.query.g;
        let is_address = |term: &Term| concerns(g, *term) && g.symbol(*term) != Some(Symbol::Input(Input::Size));
        let addresses = |root: Term| g.cone(&[root]).into_iter().filter(is_address).collect::<Vec<_>>();
        let own = addresses(self.query.formula);
        if !(2..=MAX_LAID_OUT).contains(&own.len()) {
            return Vec::new();
        }
        let is_about_own = |axiom: &Term| {
            let theirs = addresses(*axiom);
            !self.asserted.contains(axiom) && !theirs.is_empty() && theirs.iter().all(|it| own.contains(it))
        };
        self.query.axioms.built(g).0.iter().copied().filter(is_about_own).collect()
    }

    /// A model of the real formula, or else more assertions.
    fn refine(&mut self, abstract_model: Handle, round: usize) -> Option<Model> {
        let (g, model) = (self.query.g, Model::new(self.query.sampler.clone()));
        let tape = Tape::new(g, &[&self.asserted[..], &self.defined].concat());
        let solved = |&term: &Term| {
            let node = g.node(term);
            let handle = self
                .translator
                .translated(term)
                .filter(|_| matches!(node.kind, Kind::Apply(_)) || is_costly(g, &node))?;
            self.translator.value(abstract_model, handle, node.width)
        };
        let claimed: Vec<Option<ApInt>> = tape.terms().iter().map(solved).collect();
        let real = tape.evaluate(|position, symbol, width, args| {
            if let (None, Some(value)) = (model.fixed(symbol, width, args), &claimed[position]) {
                model.set(symbol, args, value.clone());
            }
            model.fix(symbol, width, args)
        });
        if real[tape.position(self.query.formula)].is_one() {
            let broken = self.query.axioms.broken_by(g, &model);
            if broken.is_empty() {
                return Some(model);
            }
            let known = self.assertions.len();
            broken.into_iter().for_each(|axiom| self.assert(axiom));
            self.has_new_axioms = true;
            if self.assertions.len() > known {
                return None;
            }
        }
        let imagined = tape.evaluate_with(&claimed, |symbol, width, args| model.get(symbol, width, args));
        if !self.add_congruences(&tape, &imagined, round) && !self.add_lemmas(&tape, &imagined) {
            self.add_definitions(&tape, &claimed, &imagined, &model);
        }
        None
    }

    /// Facts about products and quotients are far cheaper than their definitions, so they come first.
    fn add_lemmas(&mut self, tape: &Tape, values: &[ApInt]) -> bool {
        let (g, known) = (self.query.g, self.assertions.len());
        let lemmas = self.lemmas.get_or_insert_with(|| lemmas(g, &g.cone(&[self.query.formula])));
        let claimed = |term: Term| tape.terms().binary_search(&term).ok().map(|position| values[position].clone());
        broken(g, lemmas, claimed, &mut 0).into_iter().for_each(|lemma| self.assert(lemma));
        self.has_new_axioms |= self.assertions.len() > known;
        self.assertions.len() > known
    }

    fn add_congruences(&mut self, tape: &Tape, values: &[ApInt], round: usize) -> bool {
        let (g, known) = (self.query.g, self.assertions.len());
        let value = |term: Term| &values[tape.position(term)];
        let mut clashes = Vec::new();
        let groups = self.groups(tape.terms());
        for group in &groups {
            let (mut first, before) = (FxHashMap::default(), clashes.len());
            for &term in group {
                let node = g.node(term);
                let mut point: Vec<&ApInt> = node.args.iter().map(|&arg| value(arg)).collect();
                if commutes(&node) {
                    point.sort_by(|a, b| a.unsigned_cmp(b));
                }
                let other = *first.entry(point).or_insert(term);
                if value(other) != value(term) {
                    clashes.push(congruence(g, other, term));
                }
            }
            // One clash at a time would take too many rounds.
            if clashes.len() > before && round > 0 && group.len() <= 16 * round {
                self.assert_congruences(group);
            }
        }
        self.assert(g.all(clashes));
        self.assertions.len() > known
    }

    /// Defines the operations whose wrong value the model relies on.
    fn add_definitions(&mut self, tape: &Tape, claimed: &[Option<ApInt>], imagined: &[ApInt], model: &Model) {
        let g = self.query.g;
        let mut wrong = Vec::new();
        for (position, &term) in tape.terms().iter().enumerate().filter(|(position, _)| claimed[*position].is_some()) {
            let node = g.node(term);
            if is_costly(g, &node) {
                let args: Vec<&ApInt> = node.args.iter().map(|&arg| &imagined[tape.position(arg)]).collect();
                let right = fold(&node.kind, node.width, &args);
                if right != imagined[position] {
                    let here =
                        g.all(node.args.iter().zip(args).map(|(&arg, value)| g.eq(arg, g.constant(value.clone()))));
                    wrong.push((term, right.clone(), g.implies(here, g.eq(term, g.constant(right)))));
                }
            }
        }
        let matters = |(term, right, _): &(Term, ApInt, Term)| {
            let mut corrected = claimed.to_vec();
            corrected[tape.position(*term)] = Some(right.clone());
            tape.evaluate_with(&corrected, |symbol, width, args| model.get(symbol, width, args))
                [tape.position(self.query.formula)]
            .is_zero()
        };
        let relied_on: Vec<_> = wrong.iter().take(32).filter(|entry| matters(entry)).cloned().collect();
        for (term, _, at_this_point) in if relied_on.is_empty() { wrong } else { relied_on } {
            match self.translator.definition(term) {
                Some(definition) if !self.defined.contains(&term) => {
                    self.defined.push(term);

                    self.assertions.push(definition);
                }
                _ => self.assert(at_this_point),
            }
        }
    }
}
