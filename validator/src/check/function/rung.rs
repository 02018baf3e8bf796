//! All that is tried with one budget: cut points, ever larger bounds on loops, long concrete runs, and undef inputs last.

use super::coverage::Prober;
use super::undef::Uses;
use super::{Decision, Extent, FIRST_RUNG_MS, SECOND_RUNG_MS, allowance};
use crate::loops::{self, Hiding, Way};
use crate::refine::guess::Guesser;
use crate::refine::obligation::{Obligation, Runs, with_runs};
use crate::refine::replay::Replay;
use crate::refine::search::{Found, Search};
use crate::semantics::{Settings, Stop, walks_strings};
use crate::solver::Solver;
use crate::term::{FALSE, Mentions, Symbol};
use crate::world::{MILLISECOND, Pair, Work, World};
use crate::{Approximation, Options, Reason, Side};
use gepard_ir::{Cfg, Function, Loops, Module, Region};

/// The bounds that are tried in turn while they stay cheap.
const BOUNDS: [u32; 5] = [2, 5, 9, 17, 65];
const HASTY_BOUND: u32 = 9;
/// From this many instructions on, a function without loops is cut up too.
const LARGE_FUNCTION: usize = 60;
/// A proof by cut points with undef everywhere may cost so many times that without it.
const UNDEF_COST: Work = 4;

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
pub(super) enum Purpose {
    Defined,
    /// The pair holds without undef inputs.
    Undef,
}

pub(super) struct Attempt {
    pub decision: Decision,
    /// Whether the target may use an argument that is undef more than once.
    pub reuses_undef: bool,
    /// Whether the bound cut some path of the encoding.
    is_cut_short: bool,
}

/// The decision for inputs that are not undef, and the bound that it was reached with.
pub(super) struct Depth {
    pub decision: Decision,
    pub unroll: u32,
    /// Whether no run ended within the first bound.
    pub was_needed: bool,
}

fn has_loop(function: &Function) -> bool {
    let regions = (!function.is_declaration()).then(|| Loops::new(function, &Cfg::new(function)));
    regions.is_some_and(|it| it.schedule().iter().any(|region| matches!(region, Region::Loop(_))))
}

fn is_large_or_loops(function: &Function) -> bool {
    function.instructions().count() >= LARGE_FUNCTION || has_loop(function)
}

/// Whether it has loops, if only in the library, or is too large for one formula.
pub fn is_hard_as_a_whole(module: &Module, function: &Function) -> bool {
    is_large_or_loops(function) || function.instructions().any(|(_, inst)| walks_strings(module.callee_name(inst)))
}

/// Scales a limit on the size of an encoding with the budget, as far as memory allows.
pub(super) fn scaled(budget_ms: u64, per_millisecond: u64, least: u64) -> u64 {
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
        undef_everywhere: false,
        undef_in_slots: false,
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

    pub(super) fn is_hasty(&self) -> bool {
        self.budget_ms < SECOND_RUNG_MS
    }

    pub fn decide(&mut self) -> Decision {
        let is_hard = self.pair.scope.is_rehearsed
            || self.pair.function(Side::Source).is_some_and(|it| is_hard_as_a_whole(self.pair.modules[0], it));
        if is_hard && let Some(decision) = self.cut_up() {
            return decision;
        }
        match if self.pair.scope.is_rehearsed { Decision::Unknown(Reason::TooLarge) } else { self.unroll() } {
            open @ Decision::Unknown(Reason::SolverBudget | Reason::TooLarge) if !is_hard => {
                self.cut_up().unwrap_or(open)
            }
            decision => decision,
        }
    }

    /// By congruence or by cut points. `None` if they give no proof.
    fn cut_up(&mut self) -> Option<Decision> {
        if self.options.test_only || self.pair.scope.follow_calls {
            return None;
        }
        if loops::are_congruent(self.pair) {
            self.solver.clock.note_cut_points();
            return Some(Decision::Holds(Extent::default()));
        }
        let meter = &self.pair.meter;
        let (way, start, hiding) = loops::ways(self.pair).into_iter().find_map(|way| {
            let start = meter.spent();
            Some((way, start, self.induct(way, Hiding::Nowhere, Work::MAX)?))
        })?;
        self.solver.clock.note_cut_points();
        let needed = if self.options.undef_inputs { Hiding::Anywhere } else { hiding };
        let for_undef = (UNDEF_COST * (meter.spent() - start)).max(self.budget_ms.saturating_mul(MILLISECOND));
        let is_whole =
            needed == Hiding::Nowhere || !self.reads_undef() || self.induct(way, needed, for_undef).is_some();
        let proved = Decision::Holds(Extent { leaves_undef: !is_whole, ..Extent::default() });
        if is_whole && hiding == Hiding::Nowhere && !self.has_undef_arguments() {
            return Some(proved);
        }
        // At a cut point a value is wholly undef or not at all, so the first iterations are run with all kinds too.
        let options = Options { test_only: true, ..self.options.clone() };
        let budget_ms = self.budget_ms.min(FIRST_RUNG_MS);
        let mut tests = Rung { solver: self.solver, options: &options, pair: self.pair, earlier_calls: 0, budget_ms };
        let (undef_inputs, undef_everywhere) = (options.undef_inputs, options.undef_inputs);
        let settings = Settings { undef_inputs, undef_everywhere, ..tests.settings() };
        tests.solver.start(budget_ms);
        Some(match tests.attempt(&settings, Purpose::Undef) {
            Attempt { decision: refuted @ Decision::Refuted(_), .. } => refuted,
            // The obligation folded to true, and no bound cut it short.
            Attempt { decision: whole @ Decision::Holds(_), is_cut_short: false, .. } if undef_everywhere => whole,
            _ if is_whole || self.pair.function(Side::Source).is_some_and(is_large_or_loops) => proved,
            _ => match self.unroll() {
                settled @ (Decision::Refuted(_) | Decision::Holds(Extent { iterations: None, .. })) => settled,
                _ => proved,
            },
        })
    }

    /// Takes what is loaded from there to be undef, and returns where undef may be.
    fn induct(&mut self, way: Way, undef: Hiding, most: Work) -> Option<Hiding> {
        let (pair, milliseconds) = (self.pair, self.budget_ms);
        let size = pair.function(Side::Source)?.instructions().count();
        // The budget is for each hundred instructions, since that is what a query is about.
        self.solver.start(milliseconds.saturating_mul(1 + size as u64 / 100));
        let settings = Settings {
            undef_inputs: self.has_undef_arguments(),
            undef_everywhere: undef == Hiding::Anywhere,
            undef_in_slots: undef == Hiding::Own,
            max_terms: usize::MAX,
            ..self.settings()
        };
        // It can only prove, so it must leave work for the search for a counterexample.
        let prove = || loops::prove(self.solver, pair, &settings, milliseconds, way);
        let kept = pair.meter.left().min(allowance(milliseconds)) / 2;
        pair.meter
            .within(most.min(pair.meter.left() - kept), prove)
            .ok()?
            .map_err(|obstacle| pair.obstacle.replace(obstacle.or_else(|| pair.obstacle.take())))
            .ok()
    }

    fn unroll(&mut self) -> Decision {
        self.solver.start(self.budget_ms);
        let (first, whole_budget) = (self.settings(), self.solver.budget);
        // Once the lowest rung has found no short counterexample, long runs are cheaper than a larger encoding.
        let runs_first = !self.is_hasty() && self.pair.function(Side::Source).is_some_and(has_loop);
        if runs_first && let Some(refutation) = self.run_long(&first) {
            return Decision::Refuted(Box::new(refutation));
        }
        let Attempt { decision, is_cut_short, .. } = self.attempt(&first, Purpose::Defined);
        let mut depth = Depth { decision, unroll: first.unroll, was_needed: false };
        if is_cut_short
            && matches!(depth.decision, Decision::Holds(Extent { iterations: Some(_), .. }) | Decision::Unknown(_))
        {
            if !runs_first && let Some(refutation) = self.run_long(&first) {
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
                Decision::Unknown(
                    Reason::NoRunEnds | Reason::BlockBeyondBound | Reason::Doubt(Approximation::BeyondBound),
                ) => {
                    depth.was_needed = true;
                    self.attempt(&deeper, Purpose::Defined)
                }
                Decision::Holds(Extent { iterations: Some(_), .. }) => match self.attempt_as_bonus(deeper) {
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

    pub(super) fn attempt(&mut self, settings: &Settings, purpose: Purpose) -> Attempt {
        let world = World::symbolic(self.pair);
        // Something is left for long runs and for undef.
        let left = self.pair.meter.left();
        let attempt = with_runs(&world, &Settings { max_work: left - left / 8, ..settings.clone() }, |runs| {
            let obligation = runs.obligation(0);
            let is_about_arguments = purpose == Purpose::Undef && !settings.undef_everywhere;
            let uses = is_about_arguments.then(|| Uses::of(runs, &obligation));
            let is_settled = uses.as_ref().is_some_and(|uses| uses.are_harmless);
            Attempt {
                is_cut_short: world.g.or(runs.source.ledger.exceeded, runs.target.ledger.exceeded) != FALSE,
                reuses_undef: !uses.is_some_and(|uses| uses.are_single),
                decision: if is_settled {
                    Decision::Holds(Extent::default())
                } else {
                    self.judge(runs, settings, purpose, obligation)
                },
            }
        });
        attempt.unwrap_or_else(|stop| {
            let decision = match stop {
                Stop::Unsupported(construct) => Decision::Unsupported(construct),
                Stop::OutOfWork => Decision::Unknown(Reason::OutOfWork),
                Stop::TooLarge | Stop::BeyondInduction | Stop::Undefined => Decision::Unknown(Reason::TooLarge),
            };
            Attempt { is_cut_short: matches!(decision, Decision::Unknown(_)), reuses_undef: true, decision }
        })
    }

    fn judge(&mut self, runs: &Runs, settings: &Settings, purpose: Purpose, obligation: Obligation) -> Decision {
        let g = &runs.world.g;
        if g.size() > 3 * settings.max_terms {
            return Decision::Unknown(Reason::TooLarge);
        }
        let (axioms, guesser) = (runs.axioms(&obligation), Guesser::new(runs, &obligation));
        let mut search = Search::new(runs, &obligation, &axioms, &guesser);
        (search.test_only, search.simplifies) = (self.options.test_only, self.solver.may_simplify());
        if purpose == Purpose::Undef && !self.options.test_only {
            let flags = g.cone_mentioning(&[obligation.holds], Mentions::UNDEF_FLAG);
            search.excluded =
                g.not(g.any(flags.into_iter().filter(|&term| g.symbol(term).is_some_and(Symbol::is_undef_flag))));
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
            let (witness, replayed) = self.confirm(runs, &search, settings, witness);
            match replayed {
                Replay::Refutes => return Decision::Refuted(Box::new(self.simplest(&search, settings, witness))),
                Replay::Doubtful(reason) if doubt.is_none() => {
                    doubt = Some(reason);
                    search.excluded =
                        g.any(runs.doubts().into_iter().map(|doubt| doubt.applies).chain([search.excluded]));
                }
                _ if self.pair.meter.left() == 0 => return Decision::Unknown(Reason::OutOfWork),
                Replay::Doubtful(reason) => return self.try_others(runs, &search, settings, Some(reason)),
                Replay::Fails => {
                    return self.try_others(runs, &search, settings, doubt.or(runs.doubts().first().map(|it| it.what)));
                }
            }
        }
        if let Some(gap) = runs.gap() {
            return Decision::Unknown(Reason::Gap(gap));
        }
        self.qualify(runs, &search, settings, purpose)
    }

    /// Works out what a proof covers.
    fn qualify(&mut self, runs: &Runs, search: &Search, settings: &Settings, purpose: Purpose) -> Decision {
        // Whether the source is always UB is only a remark on a proof, so it may depend on the whole budget.
        let (g, allowance) = (&runs.world.g, self.budget_ms / 8);
        let mut prober = Prober { solver: self.solver, search, runs, milliseconds: allowance };
        let (defined, exceeded) =
            (g.not(runs.source.ledger.ub), g.or(runs.source.ledger.exceeded, runs.target.ledger.exceeded));
        let is_whole = prober.can_hold(g.and(defined, exceeded)) == Some(false);
        if purpose == Purpose::Undef {
            return Decision::Holds(Extent { iterations: (!is_whole).then_some(settings.unroll), ..Extent::default() });
        }
        if is_whole {
            prober.milliseconds = if self.options.is_hasty() { 0 } else { allowance };
            return Decision::Holds(Extent {
                source_always_ub: prober.can_hold(defined) == Some(false),
                ..Extent::default()
            });
        }
        if prober.can_hold(g.and(defined, g.not(exceeded))) != Some(true) {
            return Decision::Unknown(Reason::NoRunEnds);
        }
        match prober.reaches_all_blocks() {
            true => Decision::Holds(Extent { iterations: Some(settings.unroll), ..Extent::default() }),
            false => Decision::Unknown(Reason::BlockBeyondBound),
        }
    }
}
