//! All that is tried with one budget: cut points, ever larger bounds on loops, long concrete runs, and undef inputs last.

use super::{Decision, FIRST_RUNG_MS, SECOND_RUNG_MS, allowance};
use crate::loops::{self, Proof};
use crate::refine::guess::Guesser;
use crate::refine::metered::solving;
use crate::refine::obligation::{Obligation, Runs, with_runs};
use crate::refine::replay::{Refutation, Replay, Witness, replay};
use crate::refine::search::{Found, Search};
use crate::refine::shrink::simpler_witnesses;
use crate::semantics::{Settings, Stop};
use crate::solver::{Query, Solution, Solver};
use crate::term::{Choice, FALSE, Facts, Input, Mentions, Part, Symbol, TRUE, Term};
use crate::world::{Model, Pair, Sampler, Trail, World};
use crate::{Approximation, Options, Reason, Side};
use gepard_ir::{AttributeKind, Cfg, Loops, Region};

/// The bounds that are tried in turn while they stay cheap.
const BOUNDS: [u32; 5] = [2, 5, 9, 17, 65];
const HASTY_BOUND: u32 = 9;
/// From this many instructions on, a function without loops is cut up too.
const LARGE_FUNCTION: usize = 60;

pub struct Rung<'r> {
    pub solver: &'r mut Solver,
    /// Its budget is the whole ladder's, and must not steer the search.
    pub options: &'r Options,
    pub pair: &'r Pair<'r>,
    pub earlier_calls: u32,
    pub budget_ms: u64,
}

/// What one encoding of the pair is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Defined,
    /// The pair holds without undef inputs.
    Undef,
}

struct Attempt {
    decision: Decision,
    /// Whether the bound cut some path of the encoding.
    is_cut_short: bool,
}

/// The decision for inputs that are not undef, and the bound that it was reached with.
struct Depth {
    decision: Decision,
    unroll: u32,
    /// Whether no run ended within the first bound.
    was_needed: bool,
}

/// Scales a limit on the size of an encoding with the budget, as far as memory allows.
fn scaled(budget_ms: u64, per_millisecond: u64, least: u64) -> u64 {
    (budget_ms.min(10_000) * per_millisecond).max(least)
}

pub fn settings(options: &Options, budget_ms: u64, earlier_calls: u32) -> Settings {
    let asked = options.source_unroll.max(options.target_unroll).saturating_add(1);
    Settings {
        unroll: asked.max(BOUNDS[0]),
        fuel: scaled(budget_ms, 4, 3000).max(100 * u64::from(asked)),
        max_terms: scaled(budget_ms, 60, 30_000) as usize,
        max_work: allowance(budget_ms),
        undef_inputs: false,
        poison_inputs: options.poison_inputs,
        from_start: false,
        earlier_calls,
        trace: false,
    }
}

impl Rung<'_> {
    fn settings(&self) -> Settings {
        settings(self.options, self.budget_ms, self.earlier_calls)
    }

    fn is_hasty(&self) -> bool {
        self.budget_ms < SECOND_RUNG_MS
    }

    pub fn decide(&mut self) -> Decision {
        let Some(proof) = self.induct() else { return self.unroll() };
        self.solver.clock.note_cut_points();
        let proved = Decision::Holds { bound: None, source_always_ub: false };
        if !proof.may_hide_undef {
            return proved;
        }
        // The first iterations are run with undef in memory too.
        let options = Options { test_only: true, ..self.options.clone() };
        let budget_ms = self.budget_ms.min(FIRST_RUNG_MS);
        let mut tests = Rung { solver: self.solver, options: &options, pair: self.pair, earlier_calls: 0, budget_ms };
        match tests.unroll() {
            refuted @ Decision::Refuted(_) => refuted,
            _ => proved,
        }
    }

    /// Tries a proof by cut points if the function has loops, or is too large to be taken whole.
    fn induct(&mut self) -> Option<Proof> {
        let (pair, milliseconds) = (self.pair, self.budget_ms);
        let source = pair.function(Side::Source)?;
        let size = source.instructions().count();
        let has_loop = || {
            let loops = Loops::new(source, &Cfg::new(source));
            loops.schedule().iter().any(|region| matches!(region, Region::Loop(_)))
        };
        if self.options.test_only || pair.scope.follow_calls || (size < LARGE_FUNCTION && !has_loop()) {
            return None;
        }
        // The budget is for each hundred instructions, since that is what a query is about.
        self.solver.start(milliseconds.saturating_mul(1 + size as u64 / 100) / 2);
        let settings = Settings { undef_inputs: self.has_undef_inputs(), max_terms: usize::MAX, ..self.settings() };
        // It can only prove, so it must leave work for the search for a counterexample.
        let prove = || loops::prove(self.solver, pair, &settings, milliseconds);
        pair.meter.within(pair.meter.left() / 2, prove).ok()?
    }

    fn unroll(&mut self) -> Decision {
        self.solver.start(self.budget_ms);
        let (first, whole_budget) = (self.settings(), self.solver.budget);
        let Attempt { decision, is_cut_short } = self.attempt(&first, Purpose::Defined);
        let mut depth = Depth { decision, unroll: first.unroll, was_needed: false };
        if is_cut_short && matches!(depth.decision, Decision::Holds { bound: Some(_), .. } | Decision::Unknown(_)) {
            if let Some(refutation) = self.run_long(&first) {
                return Decision::Refuted(Box::new(refutation));
            }
            self.deepen(&mut depth, &first, whole_budget);
        }
        self.add_undef(depth, &first, whole_budget)
    }

    /// Tries larger bounds while they stay cheap, or while no run ends within them.
    fn deepen(&mut self, depth: &mut Depth, first: &Settings, whole_budget: u64) {
        let deepest = if self.is_hasty() { HASTY_BOUND } else { u32::MAX };
        for unroll in BOUNDS.into_iter().filter(|&bound| bound > first.unroll && bound <= deepest) {
            if self.solver.budget < whole_budget / 2 {
                return;
            }
            let deeper = Settings { unroll, ..first.clone() };
            let attempt = match depth.decision {
                Decision::Unknown(Reason::NoRunEnds | Reason::Doubt(Approximation::BeyondBound)) => {
                    depth.was_needed = true;
                    self.attempt(&deeper, Purpose::Defined)
                }
                Decision::Holds { bound: Some(_), .. } => match self.attempt_as_bonus(deeper) {
                    Attempt { decision: Decision::Unknown(_), .. } => return,
                    attempt => attempt,
                },
                _ => return,
            };
            depth.decision = attempt.decision;
            depth.unroll = unroll;
            if !attempt.is_cut_short {
                return;
            }
        }
    }

    /// With a small share of the budget and of the terms.
    fn attempt_as_bonus(&mut self, settings: Settings) -> Attempt {
        let kept = self.solver.budget - self.solver.budget / 8;
        self.solver.budget -= kept;
        let max_terms = scaled(self.budget_ms, 3, 4000) as usize;
        let attempt = self.attempt(&Settings { max_terms, ..settings }, Purpose::Defined);
        self.solver.budget += kept;
        attempt
    }

    /// Carries a decision over to undef inputs, which get a budget of their own.
    fn add_undef(&mut self, depth: Depth, first: &Settings, whole_budget: u64) -> Decision {
        let passed_tests = self.options.test_only && matches!(depth.decision, Decision::Unknown(_));
        if !(matches!(depth.decision, Decision::Holds { .. }) || passed_tests) || !self.has_undef_inputs() {
            return depth.decision;
        }
        let mut failure = Reason::OutOfWork;
        for unroll in self.bounds_for_undef(&depth, first.unroll) {
            self.solver.budget = whole_budget;
            match self.attempt(&Settings { undef_inputs: true, unroll, ..first.clone() }, Purpose::Undef).decision {
                Decision::Holds { .. } if unroll == depth.unroll => return depth.decision,
                Decision::Holds { .. } => return Decision::Holds { bound: Some(unroll), source_always_ub: false },
                Decision::Unknown(reason) if !passed_tests => failure = reason,
                other => return other,
            }
        }
        Decision::Unknown(Reason::UndefInputs(Box::new(failure)))
    }

    /// In the order in which they are tried. In haste, a bound that was only a bonus is not asked for again.
    fn bounds_for_undef(&self, depth: &Depth, first: u32) -> Vec<u32> {
        if depth.unroll == first || depth.was_needed {
            return vec![depth.unroll];
        }
        let is_bounded = matches!(depth.decision, Decision::Holds { bound: Some(_), .. });
        if is_bounded && self.is_hasty() { vec![first] } else { vec![depth.unroll, first] }
    }

    fn has_undef_inputs(&self) -> bool {
        let params = self.pair.function(Side::Source).map_or(&[][..], |function| &function.params);
        self.options.undef_inputs && params.iter().any(|param| !param.attributes.has(AttributeKind::NoUndef))
    }

    fn attempt(&mut self, settings: &Settings, purpose: Purpose) -> Attempt {
        let world = World::symbolic(self.pair);
        // Something is left for long runs and for undef.
        let left = self.pair.meter.left();
        let attempt = with_runs(&world, &Settings { max_work: left - left / 8, ..settings.clone() }, |runs| Attempt {
            is_cut_short: world.g.or(runs.source.ledger.exceeded, runs.target.ledger.exceeded) != FALSE,
            decision: self.judge(runs, settings, purpose),
        });
        attempt.unwrap_or_else(|stop| match stop {
            Stop::Unsupported(construct) => Attempt { decision: Decision::Unsupported(construct), is_cut_short: false },
            Stop::OutOfWork => Attempt { decision: Decision::Unknown(Reason::OutOfWork), is_cut_short: true },
            Stop::TooLarge | Stop::BeyondInduction | Stop::Undefined => {
                Attempt { decision: Decision::Unknown(Reason::TooLarge), is_cut_short: true }
            }
        })
    }

    fn judge(&mut self, runs: &Runs, settings: &Settings, purpose: Purpose) -> Decision {
        let (g, obligation) = (&runs.world.g, runs.obligation(0));
        if g.size() > 3 * settings.max_terms {
            return Decision::Unknown(Reason::TooLarge);
        }
        if purpose == Purpose::Undef && undef_adds_nothing(runs, &obligation) {
            return Decision::Holds { bound: None, source_always_ub: false };
        }
        let (axioms, guesser) = (runs.axioms(&obligation), Guesser::new(runs, &obligation));
        let mut search = Search::new(runs, &obligation, &axioms, &guesser);
        search.test_only = self.options.test_only;
        if purpose == Purpose::Undef && !self.options.test_only {
            let flags = g.cone_mentioning(&[obligation.holds], Mentions::UNDEF_FLAG);
            search.excluded = g.not(g.any(flags.into_iter().filter(|&term| g.node(term).args.is_empty())));
        }
        let mut doubt = None;
        loop {
            let witness = match (search.run(self.solver), doubt) {
                (Found::Proof, None) => break,
                (Found::Suspect(witness), _) => witness,
                (_, Some(doubt)) => {
                    return Decision::Unknown(Reason::Doubt(doubt));
                }
                (Found::Nothing(reason), None) => return Decision::Unknown(reason),
            };
            match replay(self.solver, self.pair, settings, &witness) {
                Replay::Refutes => return Decision::Refuted(Box::new(self.simplest(&search, settings, witness))),
                Replay::Doubtful(reason) if doubt.is_none() => {
                    doubt = Some(reason);
                    search.excluded =
                        g.any(runs.doubts().into_iter().map(|doubt| doubt.applies).chain([search.excluded]));
                }
                Replay::Doubtful(reason) => {
                    return Decision::Unknown(Reason::Doubt(reason));
                }
                Replay::Fails if self.pair.meter.left() == 0 => return Decision::Unknown(Reason::OutOfWork),
                Replay::Fails => return Decision::Unknown(Reason::Unconfirmed),
            }
        }
        if let Some(gap) = runs.gap() {
            return Decision::Unknown(Reason::Gap(gap));
        }
        if purpose == Purpose::Undef {
            return Decision::Holds { bound: None, source_always_ub: false };
        }
        self.qualify(runs, &search, settings)
    }

    /// The refutation that is easiest to read, as far as the work that is left can find one.
    fn simplest(&mut self, search: &Search, settings: &Settings, witness: Witness) -> Refutation {
        let pair = self.pair;
        let simplify = || {
            let mut simpler = simpler_witnesses(self.solver, search, &witness).into_iter();
            simpler.find(|simpler| replay(self.solver, pair, settings, simpler) == Replay::Refutes)
        };
        let simpler = pair.meter.within(settings.max_work, simplify).ok().flatten();
        Refutation { witness: simpler.unwrap_or(witness), settings: settings.clone() }
    }

    /// Works out what a proof covers.
    fn qualify(&mut self, runs: &Runs, search: &Search, settings: &Settings) -> Decision {
        // Whether the source is always UB is only a remark on a proof, so it may depend on the whole budget.
        let (g, hasty) = (&runs.world.g, self.options.is_hasty());
        let mut can_hold = |formula: Term, milliseconds: u64| match formula {
            FALSE => Some(false),
            _ if formula == TRUE || search.test(formula, 0..48).is_some() => Some(true),
            _ if milliseconds == 0 => None,
            _ => match solving(runs.world, self.solver, |solver| {
                solver.solve_within(
                    &Query { g, formula, axioms: search.axioms, sampler: search.sampler(0) },
                    milliseconds,
                )
            }) {
                Solution::Sat(_) => Some(true),
                Solution::Unsat => Some(false),
                Solution::Unknown => None,
            },
        };
        let (defined, exceeded) =
            (g.not(runs.source.ledger.ub), g.or(runs.source.ledger.exceeded, runs.target.ledger.exceeded));
        let allowance = self.budget_ms / 8;
        if can_hold(g.and(defined, exceeded), allowance) == Some(false) {
            let allowance = if hasty { 0 } else { allowance };
            return Decision::Holds { bound: None, source_always_ub: can_hold(defined, allowance) == Some(false) };
        }
        match can_hold(g.and(defined, g.not(exceeded)), allowance) {
            Some(true) => Decision::Holds { bound: Some(settings.unroll), source_always_ub: false },
            _ => Decision::Unknown(Reason::NoRunEnds),
        }
    }

    /// Interprets both sides on inputs that make loops run for longer than any bound.
    fn run_long(&mut self, settings: &Settings) -> Option<Refutation> {
        // Each run has a share, so that one which never ends does not starve the others.
        let max_work = self.pair.meter.left() / 4;
        let settings = Settings {
            max_work,
            fuel: scaled(self.budget_ms, 8, 4000),
            max_terms: scaled(self.budget_ms, 2, 2000) as usize,
            ..settings.clone()
        };
        (1..=(self.budget_ms / 100).clamp(4, 32)).find_map(|seed| {
            let witness = Witness { model: Model::new(Sampler::for_long_runs(self.pair, seed)), probes: 1 };
            let refutes = replay(self.solver, self.pair, &settings, &witness) == Replay::Refutes;
            refutes.then(|| Refutation {
                witness,
                settings: Settings { max_work: allowance(self.budget_ms), ..settings.clone() },
            })
        })
    }
}

/// If the target uses each undef argument at most once, and never asks whether it is undef, it behaves as it does for
/// some defined argument, and the source can take that value at each use.
fn undef_adds_nothing(runs: &Runs, obligation: &Obligation) -> bool {
    let (world, g) = (runs.world, &runs.world.g);
    let defined = Facts::new(g, g.not(runs.source.ledger.ub));
    if defined.reduce(g, runs.target.ledger.detects_undef) != FALSE {
        return false;
    }
    let cone = g.cone(&[obligation.holds]);
    let (mut roots, mut uses) = (Vec::new(), Vec::new());
    for &term in &cone {
        match g.symbol(term) {
            Some(Symbol::Input(Input::Argument { index, scalar, part: Part::Undef }))
                if defined.reduce(g, term) != FALSE =>
            {
                roots.push(Trail::root_of_argument(index, scalar));
            }
            Some(Symbol::Choice(Side::Target, Choice::Undef, site)) => uses.push(world.trail(site).root),
            _ => {}
        }
    }
    // A probe stands for many observations.
    let single = |root: &_| {
        uses.iter().filter(|used| *used == root).count() <= usize::from(!g.mentions(obligation.holds, Mentions::PROBE))
    };
    roots.iter().all(single)
}
