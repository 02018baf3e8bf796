//! Proving an obligation, or finding inputs that break it: tests first, then the solver, mending the guess at the
//! source's choices each time that it alone was at fault.

use super::guess::{Guess, Guesser, Workbench};
use super::metered::{SOLVING, Trial, keeps_axioms, solving};
use super::obligation::{Obligation, Runs, probe_symbol};
use super::replay::{Witness, find_choices};
use crate::solver::{Axioms, PATIENT, Query, Solution, Solver, UNITS_PER_MILLISECOND, simplify};
use crate::stats::Stage;
use crate::term::{Enumeration, FALSE, Graph, Kind, Mentions, Symbol, TRUE, Term};
use crate::world::{Model, Sampler, World};
use crate::{Decider, Reason};
use gepard_ir::ApInt;

const MAX_ROUNDS: usize = 24;
/// How many operations on words may stand in for a query without trying it, and how many are worth a unit of its budget.
const FIRST_ENUMERATION_EFFORT: u64 = 1_000_000;
const OPERATIONS_PER_UNIT: u64 = 250;
const MAX_GUESSES: usize = 8;
const SAMPLED_POINTS: u64 = 40;
const MENDING_COST: u64 = 20_000;
/// Tests before the solver, and how many terms may be evaluated in tests after it gave up.
const FIRST_TESTS: u64 = 16;
const LAST_TESTS_EFFORT: u64 = 400_000;

pub enum Found {
    Proof,
    /// Still to be replayed.
    Suspect(Witness),
    Nothing(Reason),
}

enum Mending {
    /// The guesses now cover the inputs.
    Done,
    NoChoicesMatch,
}

pub struct Search<'s> {
    runs: &'s Runs<'s>,
    g: &'s Graph,
    obligation: &'s Obligation,
    pub axioms: &'s Axioms<'s>,
    guesser: &'s Guesser<'s>,
    guesses: Vec<Guess>,
    workbench: Option<Workbench<'s>>,
    /// Inputs that are not looked at.
    pub excluded: Term,
    pub test_only: bool,
    pub simplifies: bool,
    tested: u64,
}

impl<'s> Search<'s> {
    pub fn new(
        runs: &'s Runs<'s>,
        obligation: &'s Obligation,
        axioms: &'s Axioms<'s>,
        guesser: &'s Guesser<'s>,
    ) -> Self {
        let (g, guesses) = (&runs.world.g, vec![guesser.first()]);
        Self {
            runs,
            g,
            obligation,
            axioms,
            guesser,
            guesses,
            workbench: None,
            excluded: FALSE,
            test_only: false,
            simplifies: true,
            tested: 0,
        }
    }

    pub fn world(&self) -> &'s World<'s> {
        self.runs.world
    }

    pub fn sampler(&self, seed: u64) -> Sampler {
        Sampler::new(self.runs.world.pair, seed)
    }

    fn with_own_probes(&self, term: Term, copy: u64) -> Term {
        let mut root = [term];
        self.g.substitute(&mut root, Mentions::PROBE, |_, symbol, width| match symbol {
            Symbol::Probe(site, part) => Some(self.g.apply(probe_symbol(site, part, copy), width, &[])),
            _ => None,
        });
        root[0]
    }

    /// A term under the first guess.
    pub fn guessed(&self, term: Term) -> Term {
        let mut root = [term];
        self.guesser.apply(&self.guesses[0], &mut root);
        root[0]
    }

    /// The condition that every guess fails.
    pub fn failure(&self) -> Term {
        let g = self.g;
        let fails = |(copy, guess): (u64, &Guess)| {
            let mut terms =
                [&self.obligation.placement[..], &[self.obligation.excused, self.obligation.holds]].concat();
            self.guesser.apply(guess, &mut terms);
            let [holds, excused] = [terms.pop(), terms.pop()].map(|term| term.expect("they were put last"));
            let placed = g.all(terms.into_iter().filter(|&term| term != TRUE && !self.axioms.contains(g, term)));
            g.not(self.with_own_probes(g.and(g.or(excused, placed), holds), copy))
        };
        let failure = g.all((0..).zip(&self.guesses).map(fails).chain([g.not(self.guessed(self.excluded))]));
        if self.simplifies { simplify(g, failure) } else { failure }
    }

    fn goal(&self) -> Term {
        let (g, obligation) = (self.g, self.obligation);
        g.and(g.or(obligation.excused, g.all(obligation.placement.iter().copied())), obligation.holds)
    }

    /// Looks for a model among the sampler's, from seed `from` up to seed `to`.
    pub fn test(&self, formula: Term, seeds: std::ops::Range<u64>) -> Option<(u64, Model)> {
        let trial = Trial::new(self.runs.world, formula);
        seeds
            .map(|seed| (seed, Model::new(self.sampler(seed))))
            .find(|(_, model)| trial.is_satisfied(model, self.axioms))
    }

    /// Tries every value of the variables, if that takes at most this many operations.
    fn enumerate(
        &self,
        solver: &mut Solver,
        query: &Query,
        enumeration: Option<&Enumeration>,
        effort: u64,
    ) -> Option<Solution> {
        let (g, enumeration) = (self.g, enumeration.filter(|enumeration| enumeration.cost() <= effort)?);
        let outer = solver.clock.enter(Stage::Enumeration);
        let found = enumeration.satisfy();
        solver.clock.enter(outer);
        self.world().pair.meter.record(enumeration.cost() / OPERATIONS_PER_UNIT * SOLVING);
        let Some(assignment) = found else {
            solving(self.world(), solver, |solver| {
                solver.review(query, &Solution::Unsat, enumeration.cost() / OPERATIONS_PER_UNIT)
            });
            return Some(Solution::Unsat);
        };
        let model = Model::new(self.sampler(0));
        for &(variable, low) in &enumeration.variables {
            model.set(g.symbol(variable)?, &[], ApInt::new(g.width(variable), (assignment >> low).into()));
        }
        keeps_axioms(self.world(), &model, self.axioms).then_some(Solution::Sat(model))
    }

    fn timed_test(&self, solver: &mut Solver, formula: Term, seeds: std::ops::Range<u64>) -> Option<Solution> {
        let outer = solver.clock.enter(Stage::Tests);
        let found = self.test(formula, seeds);
        solver.clock.enter(outer);
        found.map(|(_, model)| Solution::Sat(model))
    }

    pub fn satisfy(&mut self, solver: &mut Solver, formula: Term) -> Solution {
        if formula == FALSE {
            return Solution::Unsat;
        }
        let cone = self.g.cone(&[formula]);
        let has_floats = cone.iter().any(|&term| matches!(self.g.node(term).kind, Kind::Float(..)));
        let first =
            FIRST_TESTS * if self.test_only || has_floats { 12 } else { 1 + u64::from(!self.guesser.is_empty()) };
        if let Some(solution) = self.timed_test(solver, formula, 0..first) {
            return solution;
        }
        if self.test_only {
            return Solution::Unknown;
        }
        let (world, enumeration) =
            (self.world(), Enumeration::new(self.g, &cone).filter(|_| solver.decider != Decider::Z3));
        let query = Query { g: self.g, formula, axioms: self.axioms, sampler: self.sampler(0) };
        let affordable = solver.budget.min(world.pair.meter.left() / SOLVING).saturating_mul(OPERATIONS_PER_UNIT);
        if let Some(solution) = self.enumerate(solver, &query, enumeration.as_ref(), FIRST_ENUMERATION_EFFORT) {
            return solution;
        }
        // Where enumeration is sure to end within the budget, the solver only gets a chance to be faster.
        if let Some(cost) = enumeration.as_ref().map(Enumeration::cost).filter(|&cost| cost <= affordable) {
            let milliseconds = 1 + cost / (OPERATIONS_PER_UNIT * UNITS_PER_MILLISECOND);
            let chance = solving(world, solver, |solver| solver.solve_within(&query, milliseconds));
            if !matches!(chance, Solution::Unknown) {
                return chance;
            }
            solver.budget = solver.budget.saturating_sub(cost / OPERATIONS_PER_UNIT);
            if let Some(solution) = self.enumerate(solver, &query, enumeration.as_ref(), cost) {
                return solution;
            }
        }
        let solution = solving(world, solver, |solver| solver.solve(&query));
        if matches!(solution, Solution::Unknown) && self.tested == 0 {
            self.tested = (LAST_TESTS_EFFORT / cone.len() as u64).min(2000);
            return self.timed_test(solver, formula, first..first + self.tested).unwrap_or(solution);
        }
        solution
    }

    pub fn run(&mut self, solver: &mut Solver) -> Found {
        for _ in 0..MAX_ROUNDS {
            let model = match self.satisfy(solver, self.failure()) {
                Solution::Unsat => return Found::Proof,
                Solution::Unknown if self.test_only => return Found::Nothing(Reason::OnlyTested),
                Solution::Unknown => return Found::Nothing(solver.excuse()),
                Solution::Sat(model) => model,
            };
            match self.mend(solver, &model) {
                Some(Mending::NoChoicesMatch) => {
                    return Found::Suspect(Witness { model, probes: self.guesses.len() as u64 });
                }
                Some(Mending::Done) if self.guesses.len() <= MAX_GUESSES => {}
                Some(Mending::Done) | None => break,
            }
        }
        self.quantify(solver)
    }

    /// Looks for choices of the source that match the target on these inputs. `None` if it gives up.
    fn mend(&mut self, solver: &mut Solver, model: &Model) -> Option<Mending> {
        if self.guesser.is_empty() {
            return Some(Mending::NoChoicesMatch);
        }
        // Mending is not the solver's work, but must end with its budget all the same.
        solver.budget = solver.budget.checked_sub(MENDING_COST + 20 * self.g.cone(&[self.goal()]).len() as u64)?;
        let (g, goal) = (self.g, self.goal());
        let samplers: Vec<Sampler> = (1..=SAMPLED_POINTS).map(|seed| self.sampler(seed)).collect();
        let at_all_probes = g.all((0..self.guesses.len() as u64).map(|copy| self.with_own_probes(goal, copy)));
        let bench = self.workbench.get_or_insert_with(|| {
            let mut bench = Workbench::new(self.guesser, goal);
            bench.add_telling_points(samplers.into_iter().map(Model::new));
            bench
        });
        let point = bench.add_point(model.clone());
        let has_probes = g.mentions(goal, Mentions::PROBE) && self.guesses.len() > 1;
        let repaired = self.guesses.iter().take(2).filter(|_| !has_probes).find_map(|start| bench.repair(start, point));
        let guess = match repaired {
            Some(guess) => guess,
            None => match find_choices(solver, self.runs.world, at_all_probes, model) {
                Solution::Unsat => return Some(Mending::NoChoicesMatch),
                Solution::Unknown => return None,
                Solution::Sat(values) => bench.generalize(&self.guesses[0], &values, point)?,
            },
        };
        // A guess that the new one outdoes only makes the formula larger.
        let covered: Vec<bool> = (0..bench.points()).map(|point| bench.passes(&guess, point)).collect();
        let before = self.guesses.len();
        self.guesses.retain(|old| (0..covered.len()).any(|point| !covered[point] && bench.passes(old, point)));
        self.guesses.insert(if self.guesses.len() < before { 0 } else { before }, guess);
        Some(Mending::Done)
    }

    /// The last resort, for a patient caller. A probe would be quantified on the wrong side of the choices.
    fn quantify(&mut self, solver: &mut Solver) -> Found {
        let (g, goal) = (self.g, self.goal());
        if !self.test_only && solver.budget > PATIENT && !g.mentions(goal, Mentions::PROBE) {
            let formula = g.and(g.not(goal), g.not(self.guessed(self.excluded)));
            let outer = solver.clock.enter(Stage::Z3);
            let query = Query { g, formula, axioms: self.axioms, sampler: self.sampler(0) };
            let solution = solving(self.world(), solver, |solver| solver.solve_for_all_choices(&query));
            solver.clock.enter(outer);
            match solution {
                Solution::Unsat => return Found::Proof,
                Solution::Sat(model) => return Found::Suspect(Witness { model, probes: 1 }),
                Solution::Unknown => {}
            }
        }
        Found::Nothing(Reason::SourceChoices)
    }
}
