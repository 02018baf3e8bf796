//! Solving an abstraction, and making it more exact only where a model shows the need.
//!
//! Each application of a function and each costly operation starts as a mere variable, and the axioms are left
//! out. If that is unsatisfiable, so is the formula. Otherwise the model is evaluated on the real formula, and what
//! it got wrong is added: that equal arguments give equal results, an axiom, or an operation's definition.

use crate::abstraction::{Abstraction, is_hidden};
use crate::budget::{Budget, GLANCE};
use crate::clauses::{Integers, MAX_GATES, Session};
use crate::cost::{is_costly, weight};
use crate::lemmas::{Function, broken, commutes, congruence, lemmas};
use crate::query::{Model, Query, Solution};

use crate::term::{FloatOp, Graph, Kind, Role, TRUE, Tape, Term, fold};
use crate::z3::{Problem, Strategy, refutes_linearly};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;

/// Groups with at most this many members get all their congruences at the start.
const SMALL_GROUP: usize = 6;
const MAX_ROUNDS: usize = 64;
/// What evaluating one term in a round costs.
const TERM_COST: u64 = 4;
const MAX_LAID_OUT: usize = 6;
const MAX_WEIGHED_MISTAKES: usize = 32;

pub struct Refinement<'r> {
    query: Query<'r>,
    abstraction: Abstraction,
    session: Option<Session<'r>>,
    /// Whether the session has the axioms that only the integers get, since circuits take long to show the need.
    has_layout: bool,
    has_new_axioms: bool,
    lemmas: Option<Vec<Term>>,
}

/// The values that a solution of the abstraction gives to what it hides.
struct Claims {
    tape: Tape,
    values: Vec<Option<ApInt>>,
}

/// A hidden operation to which a solution gave a wrong value.
#[derive(Clone)]
struct Mistake {
    term: Term,
    right: ApInt,
    /// That it has the right value for these operands.
    at_this_point: Term,
}

impl Claims {
    fn new(g: &Graph, abstraction: &Abstraction, formula: Term, value: impl Fn(Term) -> Option<ApInt>) -> Self {
        let tape = Tape::new(g, &[&abstraction.asserted[..], &abstraction.defined, &[formula]].concat());
        let values = tape.terms().iter().map(|&term| is_hidden(g, &g.node(term)).then(|| value(term))?).collect();
        Self { tape, values }
    }
}

/// Whether an axiom that mentions this term is likely to matter to a formula that does too.
fn concerns(g: &Graph, term: Term) -> bool {
    matches!(g.role(term), Role::Base | Role::Placement | Role::Size)
}

/// The axioms that are only about objects whose addresses the formula has.
fn layout_axioms(query: Query, abstraction: &Abstraction) -> Vec<Term> {
    let g = query.g;
    let is_address = |term: &Term| matches!(g.role(*term), Role::Base | Role::Placement);
    let addresses = |root: Term| g.cone(&[root]).into_iter().filter(is_address).collect::<Vec<_>>();
    let own = addresses(query.formula);
    if !(2..=MAX_LAID_OUT).contains(&own.len()) {
        return Vec::new();
    }
    let is_about_own = |axiom: &Term| {
        let theirs = addresses(*axiom);
        !abstraction.asserted.contains(axiom) && !theirs.is_empty() && theirs.iter().all(|it| own.contains(it))
    };
    query.axioms.all(g).iter().copied().filter(is_about_own).collect()
}

impl<'r> Refinement<'r> {
    pub fn new(query: Query<'r>) -> Self {
        let abstraction = Abstraction::default();
        let mut this =
            Self { query, abstraction, session: None, has_layout: false, has_new_axioms: false, lemmas: None };
        let g = query.g;
        let cone = g.cone(&[query.formula]);
        this.assert(query.formula);
        this.assert_remainders(&cone);
        for &axiom in &query.axioms.simple {
            if g.cone(&[axiom]).iter().any(|term| concerns(g, *term) && cone.binary_search(term).is_ok()) {
                this.assert(axiom);
            }
        }
        let groups = this.groups(&g.cone(&this.abstraction.asserted));
        for group in groups.iter().filter(|group| group.len() <= SMALL_GROUP) {
            this.assert_congruences(group);
        }
        this
    }

    /// A remainder is often rewritten through its quotient, which circuits cannot follow.
    fn assert_remainders(&mut self, cone: &[Term]) {
        let g = self.query.g;
        for &term in cone {
            let node = g.node(term);
            let division = match node.kind {
                Kind::URem => Kind::UDiv,
                Kind::SRem => Kind::SDiv,
                _ => continue,
            };
            let quotient = g.divide(division, node.args[0], node.args[1]);
            if cone.binary_search(&quotient).is_ok() && is_costly(g, &node) {
                self.assert(g.eq(term, g.sub(node.args[0], g.mul(quotient, node.args[1]))));
            }
        }
    }

    /// Forgets the clauses if they hold more than their share of the memory among so many cases.
    pub fn share_memory(&mut self, cases: usize) {
        if self.session.take_if(|session| session.clauses.size() > MAX_GATES / cases as u64).is_some() {
            self.has_layout = false;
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
        let g = self.query.g;
        let mut groups = Vec::<Vec<Term>>::new();
        let mut index = FxHashMap::default();
        for &term in cone {
            if is_hidden(g, &g.node(term))
                && let Some(function) = Function::of(g, term)
            {
                let position = *index.entry(function).or_insert(groups.len());
                groups.resize(groups.len().max(position + 1), Vec::new());
                groups[position].push(term);
            }
        }
        groups
    }

    pub fn refute_by_integers(&mut self, budget: &mut Budget) -> bool {
        let session = self.session.get_or_insert_with(|| Session::new(self.query.g, &self.abstraction));
        let answer = session.check_integers(&self.abstraction, budget);
        if self.has_layout || !matches!(answer, Solution::Sat(())) {
            return answer.is_unsat();
        }
        self.has_layout = true;
        let layout = layout_axioms(self.query, &self.abstraction);
        layout.iter().for_each(|&axiom| session.clauses.assert(axiom));
        !layout.is_empty() && session.check_integers(&self.abstraction, budget).is_unsat()
    }

    pub fn by_circuits(&mut self, integers: Integers, budget: &mut Budget) -> Solution {
        let Query { g, formula, .. } = self.query;
        let session = self.session.get_or_insert_with(|| Session::new(g, &self.abstraction));
        if budget.within(budget.left() / 2, |part| session.refutes_goal(formula, part)) {
            return Solution::Unsat;
        }
        self.in_rounds(budget, |this, budget| match &mut this.session {
            Some(session) if !this.abstraction.defines_floats(g) => {
                let answer = session.check_circuits(&this.abstraction, integers, budget);
                answer.map(|()| Claims::new(g, &this.abstraction, formula, |term| session.clauses.value(term)))
            }
            _ => Solution::Unknown,
        })
    }

    pub fn by_z3(&mut self, strategy: Strategy, budget: &mut Budget) -> Solution {
        let Query { g, formula, .. } = self.query;
        if strategy == Strategy::Linear {
            let formulas = [&self.abstraction.asserted[..], &layout_axioms(self.query, &self.abstraction)].concat();
            return if refutes_linearly(g, &formulas, budget) { Solution::Unsat } else { Solution::Unknown };
        }
        if strategy == Strategy::Integers && (self.abstraction.defined.is_empty() || self.abstraction.defines_floats(g))
        {
            return Solution::Unknown;
        }
        self.in_rounds(budget, |this, budget| {
            let answer = Problem::abstracted(g, &this.abstraction).solve(strategy, budget);
            answer.map(|values| Claims::new(g, &this.abstraction, formula, |term| values.get(&term).cloned()))
        })
    }

    /// `check` solves the abstraction.
    fn in_rounds(
        &mut self,
        budget: &mut Budget,
        check: impl Fn(&mut Self, &mut Budget) -> Solution<Claims>,
    ) -> Solution {
        for round in 0..MAX_ROUNDS {
            if budget.is_used_up() {
                break;
            }
            let claims = match check(self, budget) {
                Solution::Sat(claims) => claims,
                Solution::Unsat => return Solution::Unsat,
                Solution::Unknown => break,
            };
            let known = self.abstraction.size();
            budget.spend(TERM_COST * weight(self.query.g, claims.tape.terms()));
            self.has_new_axioms = false;
            if let Some(model) = budget.with_graph(self.query.g, |budget| self.refine(claims, round, budget)) {
                return Solution::Sat(model);
            }
            if self.abstraction.size() == known {
                break;
            }
            // Axioms are about addresses, which integers handle far better.
            if self.has_new_axioms && budget.within(GLANCE / 4, |part| self.refute_by_integers(part)) {
                return Solution::Unsat;
            }
        }
        Solution::Unknown
    }

    /// A model of the real formula, or else more assertions.
    fn refine(&mut self, Claims { tape, values: claimed }: Claims, round: usize, budget: &mut Budget) -> Option<Model> {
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
        if !self.add_congruences(&tape, &imagined, round) && !self.add_lemmas(&tape, &imagined, budget) {
            self.add_definitions(&tape, &claimed, &imagined, &model);
        }
        None
    }

    /// Facts about products and quotients are far cheaper than their definitions, so they come first.
    fn add_lemmas(&mut self, tape: &Tape, values: &[ApInt], budget: &mut Budget) -> bool {
        let (g, known) = (self.query.g, self.abstraction.size());
        let lemmas = self.lemmas.get_or_insert_with(|| lemmas(g, &g.cone(&[self.query.formula])));
        let claimed = |term: Term| tape.terms().binary_search(&term).ok().map(|position| values[position].clone());
        broken(g, lemmas, claimed, budget).into_iter().for_each(|lemma| self.assert(lemma));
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
                    let at_this_point = g.implies(here, g.eq(term, g.constant(right.clone())));
                    wrong.push(Mistake { term, right, at_this_point });
                }
            }
        }
        let matters = |Mistake { term, right, .. }: &Mistake| {
            let mut corrected = claimed.to_vec();
            corrected[tape.position(*term)] = Some(right.clone());
            tape.evaluate_with(&corrected, |symbol, width, args| self.query.value(model, symbol, width, args))
                [tape.position(self.query.formula)]
            .is_zero()
        };
        let relied_on: Vec<_> =
            wrong.iter().take(MAX_WEIGHED_MISTAKES).filter(|entry| matters(entry)).cloned().collect();
        for Mistake { term, at_this_point, .. } in if relied_on.is_empty() { wrong } else { relied_on } {
            if matches!(g.node(term).kind, Kind::Float(FloatOp::Rem, _)) || self.abstraction.defined.contains(&term) {
                self.assert(at_this_point);
            } else {
                self.abstraction.defined.push(term);
            }
        }
    }
}
