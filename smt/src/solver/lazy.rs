//! Solving an abstraction, and making it more exact only where a model shows the need.
//!
//! Each application of a function and each costly operation starts as a mere variable, and the axioms are left
//! out. If that is unsatisfiable, so is the formula. Otherwise the model is evaluated on the real formula, and what
//! it got wrong is added: that equal arguments give equal results, an axiom, or an operation's definition.

use super::backend::{Abstraction, Own, Z3};
use super::diagram::broken;
use super::engine::{Answer, Engine, Method};
use super::lemmas::lemmas;
use super::linear::Linear;
use super::translate::is_costly;
use super::{GLANCE, Query, Solution, within};
use crate::solver::Model;
use crate::term::{FloatOp, Graph, Kind, Node, Role, TRUE, Tape, Term, fold};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;

/// Groups with at most this many members get all their congruences at the start.
const SMALL_GROUP: usize = 6;
const MAX_ROUNDS: usize = 64;
/// A unit of work on integers takes about as long as this many on bits.
const LINEAR_COST: u64 = 2;
/// What evaluating one term in a round costs.
const TERM_COST: u64 = 4;
/// Z3 does not count the length of its numbers.
const MAX_INTEGER_BITS: u32 = 1024;
const MAX_LAID_OUT: usize = 6;

pub struct Refinement<'r> {
    pub query: &'r Query<'r>,
    abstraction: Abstraction,
    own: Option<Own<'r>>,
    z3: Option<Z3<'r>>,
    /// Axioms that only the integers get, since bit-blasting takes long to find a model that shows the need.
    layout: Option<Vec<Term>>,
    has_new_axioms: bool,
    lemmas: Option<Vec<Term>>,
}

/// The values that a solution of the abstraction gives to what it hides.
struct Claims {
    tape: Tape,
    values: Vec<Option<ApInt>>,
}

impl Claims {
    fn new(g: &Graph, abstraction: &Abstraction, formula: Term, value: impl Fn(Term) -> Option<ApInt>) -> Self {
        let tape = Tape::new(g, &[&abstraction.asserted[..], &abstraction.defined, &[formula]].concat());
        let is_hidden = |node: Node| matches!(node.kind, Kind::Apply(_)) || is_costly(g, &node);
        let values = tape.terms().iter().map(|&term| is_hidden(g.node(term)).then(|| value(term))?).collect();
        Self { tape, values }
    }
}

/// Whether an axiom that mentions this term is likely to matter to a formula that does too.
fn concerns(g: &Graph, term: Term) -> bool {
    matches!(g.role(term), Role::Base | Role::Placement | Role::Size)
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
    pub fn new(query: &'r Query<'r>) -> Self {
        let (abstraction, own, z3, layout, has_new_axioms, lemmas) = Default::default();
        let mut refinement = Self { query, abstraction, own, z3, layout, has_new_axioms, lemmas };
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
        for group in refinement
            .groups(&g.cone(&refinement.abstraction.asserted))
            .iter()
            .filter(|group| group.len() <= SMALL_GROUP)
        {
            refinement.assert_congruences(group);
        }
        refinement
    }

    /// Forgets the clauses if they hold more than so many gates.
    pub fn shrink_to(&mut self, gates: u64) {
        if self.own.take_if(|own| own.clauses.size() > gates).is_some() {
            self.layout = None;
        }
    }

    fn assert(&mut self, term: Term) {
        if term != TRUE && !self.abstraction.asserted.contains(&term) {
            self.abstraction.asserted.push(term);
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

    /// Can only refute. Like the other methods, it spends at most `budget` and takes from it what it spent.
    pub fn by_integers(&mut self, budget: &mut u64) -> Solution {
        let layout = self.layout.is_none().then(|| self.layout_axioms());
        let own = self.own.get_or_insert_with(|| Own::new(self.query.g, &self.abstraction));
        let mut answer = own.check_integers(&self.abstraction, budget);
        if let Some(layout) = layout.filter(|_| answer == Some(true)) {
            layout.iter().for_each(|&axiom| own.clauses.assert(axiom));
            if !self.layout.insert(layout).is_empty() {
                answer = own.check_integers(&self.abstraction, budget);
            }
        }
        if answer == Some(false) { Solution::Unsat } else { Solution::Unknown }
    }

    pub fn by_circuits(&mut self, with_integers: bool, budget: &mut u64) -> Solution {
        let (g, formula) = (self.query.g, self.query.formula);
        let own = self.own.get_or_insert_with(|| Own::new(g, &self.abstraction));
        if within(budget, *budget / 2, |part| own.check_goal(formula, part)) == Some(false) {
            return Solution::Unsat;
        }
        self.in_rounds(budget, |this, budget| {
            let own = this.own.as_mut().filter(|_| !this.abstraction.defines_floats(g))?;
            let is_satisfiable = own.check_circuits(&this.abstraction, with_integers, budget)?;
            Some(is_satisfiable.then(|| Claims::new(g, &this.abstraction, formula, |term| own.clauses.value(term))))
        })
    }

    pub fn by_z3(&mut self, engine: &'r Engine, method: Method, budget: &mut u64) -> Solution {
        let (g, formula) = (self.query.g, self.query.formula);
        match method {
            Method::Linear => self.by_z3_integers(engine, budget),
            Method::Integers if self.abstraction.defined.is_empty() || self.abstraction.defines_floats(g) => {
                Solution::Unknown
            }
            _ => self.in_rounds(budget, |this, budget| {
                let z3 = this.z3.get_or_insert_with(|| Z3::new(g, engine));
                let is_satisfiable = z3.check(&this.abstraction, method, budget)?;
                Some(is_satisfiable.then(|| Claims::new(g, &this.abstraction, formula, |term| z3.value(term))))
            }),
        }
    }

    /// `check` gives `None` if it cannot tell, and else a solution of the abstraction if there is one.
    fn in_rounds(
        &mut self,
        budget: &mut u64,
        check: impl Fn(&mut Self, &mut u64) -> Option<Option<Claims>>,
    ) -> Solution {
        for round in 0..MAX_ROUNDS {
            let Some(answer) = (*budget > 0).then(|| check(self, budget)).flatten() else { break };
            let Some(claims) = answer else { return Solution::Unsat };
            let known = self.abstraction.size();
            *budget = budget.saturating_sub(TERM_COST * claims.values.len() as u64);
            self.has_new_axioms = false;
            if let Some(model) = self.refine(claims, round) {
                return Solution::Sat(model);
            }
            if self.abstraction.size() == known {
                break;
            }
            // Axioms are about addresses, which integers handle far better.
            if self.has_new_axioms && matches!(within(budget, GLANCE / 4, |it| self.by_integers(it)), Solution::Unsat) {
                return Solution::Unsat;
            }
        }
        Solution::Unknown
    }

    /// Z3's integers have any size, and it is better at divisibility.
    fn by_z3_integers(&mut self, engine: &Engine, budget: &mut u64) -> Solution {
        let g = self.query.g;
        if g.cone(&self.abstraction.asserted).into_iter().any(|term| g.width(term) > MAX_INTEGER_BITS) {
            return Solution::Unknown;
        }
        let layout = self.layout.clone().unwrap_or_else(|| self.layout_axioms());
        let linear = Linear::new(&engine.z3, self.query.g, &[&self.abstraction.asserted[..], &layout].concat());
        let (answer, cost) = engine.check(Method::Linear, &linear.assertions, *budget / LINEAR_COST);
        *budget = budget.saturating_sub(cost * LINEAR_COST);
        match answer {
            Answer::Unsat => return Solution::Unsat,
            Answer::Sat(model) => engine.z3.model_dec_ref(model),
            Answer::Unknown => {}
        }
        Solution::Unknown
    }

    /// The axioms that are only about objects whose addresses the formula has.
    fn layout_axioms(&self) -> Vec<Term> {
        let g = self.query.g;
        let is_address = |term: &Term| matches!(g.role(*term), Role::Base | Role::Placement);
        let addresses = |root: Term| g.cone(&[root]).into_iter().filter(is_address).collect::<Vec<_>>();
        let own = addresses(self.query.formula);
        if !(2..=MAX_LAID_OUT).contains(&own.len()) {
            return Vec::new();
        }
        let is_about_own = |axiom: &Term| {
            let theirs = addresses(*axiom);
            !self.abstraction.asserted.contains(axiom) && !theirs.is_empty() && theirs.iter().all(|it| own.contains(it))
        };
        self.query.axioms.built(g).0.iter().copied().filter(is_about_own).collect()
    }

    /// A model of the real formula, or else more assertions.
    fn refine(&mut self, Claims { tape, values: claimed }: Claims, round: usize) -> Option<Model> {
        let (model, real) = self.query.realize(&tape, |position| claimed[position].clone());
        if real[tape.position(self.query.formula)].is_one() {
            let broken = self.query.broken_axioms(&model);
            if broken.is_empty() {
                return Some(model);
            }
            let known = self.abstraction.size();
            broken.into_iter().for_each(|axiom| self.assert(axiom));
            self.has_new_axioms = true;
            if self.abstraction.size() > known {
                return None;
            }
        }
        let imagined =
            tape.evaluate_with(&claimed, |symbol, width, args| self.query.value(&model, symbol, width, args));
        if !self.add_congruences(&tape, &imagined, round) && !self.add_lemmas(&tape, &imagined) {
            self.add_definitions(&tape, &claimed, &imagined, &model);
        }
        None
    }

    /// Facts about products and quotients are far cheaper than their definitions, so they come first.
    fn add_lemmas(&mut self, tape: &Tape, values: &[ApInt]) -> bool {
        let (g, known) = (self.query.g, self.abstraction.size());
        let lemmas = self.lemmas.get_or_insert_with(|| lemmas(g, &g.cone(&[self.query.formula])));
        let claimed = |term: Term| tape.terms().binary_search(&term).ok().map(|position| values[position].clone());
        broken(g, lemmas, claimed, &mut 0).into_iter().for_each(|lemma| self.assert(lemma));
        self.has_new_axioms |= self.abstraction.size() > known;
        self.abstraction.size() > known
    }

    fn add_congruences(&mut self, tape: &Tape, values: &[ApInt], round: usize) -> bool {
        let (g, known) = (self.query.g, self.abstraction.size());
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
        self.abstraction.size() > known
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
            tape.evaluate_with(&corrected, |symbol, width, args| self.query.value(model, symbol, width, args))
                [tape.position(self.query.formula)]
            .is_zero()
        };
        let relied_on: Vec<_> = wrong.iter().take(32).filter(|entry| matters(entry)).cloned().collect();
        for (term, _, at_this_point) in if relied_on.is_empty() { wrong } else { relied_on } {
            if matches!(g.node(term).kind, Kind::Float(FloatOp::Rem, _)) || self.abstraction.defined.contains(&term) {
                self.assert(at_this_point);
            } else {
                self.abstraction.defined.push(term);
            }
        }
    }
}
