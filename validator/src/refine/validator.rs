//! The validator's entry points: from the verdicts on functions alone to those on a module.

use super::classes::Classified;
use super::explain::explain;
use super::function::{Checker, Decision, Refutation};
use super::globals::{check_global, fault};
use super::modules::{Duty, Modules, Roots};
use super::replay::{Replay, Witness, replay};
use crate::machine::{Relaxed, Settings};
use crate::solver::Solver;
use crate::stats::{Stage, Stats};
use crate::world::{Model, Pair, Sampler, Scope, is_local};
use crate::{Counterexample, Judgement, Options, Verdict};
use gepard_ir::{GlobalId, Module};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How many functions may take part in a sequence of calls.
const MAX_EARLIER_FUNCTIONS: usize = 8;

/// Decides refinement. Keep one for each thread: it reuses its solver. Modules must have passed `verify`.
/// Deep calls and large functions need a stack of [`Self::STACK_BYTES`].
pub struct Validator {
    pub options: Options,
    solver: Solver,
}

/// The verdicts on functions with their calls treated as calls to unknown ones.
type Alone = FxHashMap<Roots, Verdict>;

fn holds(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Correct { .. } | Verdict::Bounded { .. })
}

fn is_undecided(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Unknown { .. } | Verdict::Unsupported(_))
}

fn unknown(reason: impl Into<String>) -> Verdict {
    Verdict::Unknown { reason: reason.into() }
}

impl Validator {
    pub const STACK_BYTES: usize = 64 << 20;

    pub fn new(options: Options) -> Self {
        Self { options, solver: Solver::default() }
    }

    /// What has been spent since the last call.
    pub fn take_stats(&mut self) -> Stats {
        std::mem::take(&mut self.solver.clock.stats)
    }

    /// Judges every function and global of `source` that `target` must preserve. Globals are listed only if they
    /// changed, and an internal function only if its callers do not settle it. A verdict takes for granted the other
    /// functions that are listed.
    pub fn check_modules(&mut self, source: &Module, target: &Module) -> Vec<Judgement> {
        let modules = Modules::new(source, target);
        let duties = modules.duties();
        let functions = duties.iter().filter_map(|(_, duty)| match *duty {
            Duty::Function(roots) | Duty::Helper(roots) => Some(roots),
            _ => None,
        });
        let mut alone = self.check_in_parallel(&modules, &functions.collect::<Vec<_>>());
        let mut listed: Vec<Roots> = Vec::new();
        listed.extend(
            duties.iter().filter_map(|duty| if let Duty::Function(roots) = duty.1 { Some(roots) } else { None }),
        );
        let mut verdicts: Vec<(Roots, Verdict)> = Vec::new();
        for roots in listed.clone() {
            verdicts.push((roots, self.check_with_callees(&modules, &mut alone, roots, Some(&mut listed))));
        }
        self.settle_state(&modules, &mut verdicts);
        let judge = |&(id, duty): &(GlobalId, Duty)| {
            let name = source.globals[id].name.clone();
            let verdict = match duty {
                Duty::Missing => fault(format!("The target does not export @{name}, which other modules may use.")),
                Duty::Function(roots) => verdicts.iter().find(|entry| entry.0 == roots)?.1.clone(),
                Duty::Helper(roots) => match alone.remove(&roots)? {
                    verdict if holds(&verdict) => verdict,
                    _ if !listed.contains(&roots) => return None,
                    Verdict::Incorrect(found) => unknown(format!(
                        "it differs for arguments that no caller was shown to pass. {}",
                        found.reason.trim_end_matches('.')
                    )),
                    verdict => verdict,
                },
                Duty::Global(roots) => self.check_variable(&modules, roots),
            };
            Some(Judgement { name, verdict })
        };
        duties.iter().filter_map(judge).collect()
    }

    /// Judges one pair of function definitions, with all that they call. Both may be in one module.
    pub fn check_functions(&mut self, source: &Module, from: GlobalId, target: &Module, to: GlobalId) -> Judgement {
        let (modules, roots) = (Modules::new(source, target), [from, to]);
        let mut verdicts = [(roots, self.check_with_callees(&modules, &mut Alone::default(), roots, None))];
        self.settle_state(&modules, &mut verdicts);
        let [(_, verdict)] = verdicts;
        Judgement { name: source.globals[from].name.clone(), verdict }
    }

    /// With one job nothing is judged before it is needed.
    fn check_in_parallel(&mut self, modules: &Modules, functions: &[Roots]) -> Alone {
        let (next, options) = (AtomicUsize::new(0), &self.options);
        let work = || {
            let mut validator = Self::new(options.clone());
            let taken = std::iter::from_fn(|| functions.get(next.fetch_add(1, Ordering::Relaxed)));
            let verdicts: Alone =
                taken.map(|&roots| (roots, validator.check_pair(modules, roots, Scope::default(), 0))).collect();
            (verdicts, validator.take_stats())
        };
        let threads = Some(options.jobs.min(functions.len())).filter(|&threads| threads > 1).unwrap_or(0);
        let mut alone = Alone::default();
        std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().stack_size(Self::STACK_BYTES).spawn_scoped(scope, work).ok();
            for worker in (0..threads).filter_map(spawn).collect::<Vec<_>>() {
                let (verdicts, stats) = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                alone.extend(verdicts);
                self.solver.clock.stats.add(stats);
            }
        });
        alone
    }

    fn check_variable(&mut self, modules: &Modules, roots: Roots) -> Verdict {
        let pair = match modules.pair(&self.options, roots, Scope::default()) {
            Ok(pair) => pair,
            Err(construct) => return Verdict::Unsupported(construct),
        };
        self.solver.start(self.options.solver_budget_ms);
        let settings = self.checker(&pair, 0).settings(Relaxed::empty());
        let (verdict, global) = (check_global(&mut self.solver, &pair, &settings), &pair.modules[0].globals[roots[0]]);
        match verdict {
            Verdict::Incorrect(_) if is_local(global.linkage) => {
                unknown("the initializer of an internal global changed")
            }
            Verdict::Incorrect(_) if modules.has_global("llvm.global_ctors") => {
                unknown("an initializer changed, perhaps to what a constructor stores")
            }
            Verdict::Incorrect(_) if global.metadata.iter().any(|attachment| attachment.kind == "vcall_visibility") => {
                unknown("a vtable changed whose slots other modules may not read")
            }
            verdict => verdict,
        }
    }

    /// A function is right if it and all that it calls are right alone. Otherwise its calls are followed. If that
    /// decides nothing, the callees at fault are added to `listed`, the functions that get a verdict of their own.
    fn check_with_callees(
        &mut self,
        modules: &Modules,
        alone: &mut Alone,
        roots: Roots,
        listed: Option<&mut Vec<Roots>>,
    ) -> Verdict {
        let callees = modules.callees(&self.options, roots);
        let own = self.check_alone(modules, alone, roots);
        if callees.is_empty() || matches!(own, Verdict::Incorrect(_)) {
            return own;
        }
        let mut open = Vec::new();
        let (mut weakest, is_separable) =
            (own.clone(), callees.iter().all(|ids| ids.is_some_and(|ids| modules.signatures_agree(ids))));
        let may_differ = |ids: &Roots| !modules.are_one() || ids[0] != ids[1];
        for callee in callees.into_iter().flatten().filter(|ids| holds(&own) && is_separable && may_differ(ids)) {
            match self.check_alone(modules, alone, callee) {
                _ if listed.as_ref().is_some_and(|listed| listed.contains(&callee)) => {}
                verdict @ Verdict::Bounded { .. } if listed.is_none() => weakest = verdict,
                verdict if holds(&verdict) => {}
                _ => open.push(callee),
            }
        }
        let is_proved = holds(&own) && is_separable;
        if is_proved && open.is_empty() {
            return weakest;
        }
        let followed = self.check_pair(modules, roots, Scope::following(true), 0);
        match listed {
            Some(listed) if is_proved && is_undecided(&followed) => {
                listed.extend(open);
                own
            }
            _ => followed,
        }
    }

    fn check_alone(&mut self, modules: &Modules, alone: &mut Alone, roots: Roots) -> Verdict {
        alone.entry(roots).or_insert_with(|| self.check_pair(modules, roots, Scope::default(), 0)).clone()
    }

    /// The verdicts so far are an induction: from any contents of the internal variables that both sides share, each
    /// function leaves them shared. Where that fails, the contents may be ones that never come about, so the functions
    /// that reach them are judged by sequences of calls from the program's start.
    fn settle_state(&mut self, modules: &Modules, verdicts: &mut [(Roots, Verdict)]) {
        let mut induction_failed = false;
        for is_proved in [false, true] {
            for (roots, verdict) in verdicts.iter_mut() {
                let is_due = match is_proved {
                    false => matches!(verdict, Verdict::Incorrect(_) | Verdict::Unknown { .. }),
                    true => induction_failed && holds(verdict) && !is_about_sequences(verdict),
                };
                if is_due && modules.has_state(&self.options, *roots) {
                    *verdict = self.check_sequences(modules, *roots);
                    induction_failed |= holds(verdict);
                }
            }
        }
    }

    fn sequence_scope(&self, modules: &Modules) -> (Scope, bool) {
        let mut earlier = modules.stateful_functions(&self.options);
        let is_whole = earlier.len() <= MAX_EARLIER_FUNCTIONS;
        earlier.truncate(MAX_EARLIER_FUNCTIONS);
        (Scope { follow_calls: true, earlier: Some(earlier) }, is_whole)
    }

    fn check_sequences(&mut self, modules: &Modules, roots: Roots) -> Verdict {
        let (scope, is_whole) = self.sequence_scope(modules);
        let mut proved = None;
        for earlier_calls in 0..=if self.options.is_hasty() { 1 } else { 2 } {
            match self.check_pair(modules, roots, scope.clone(), earlier_calls) {
                verdict if holds(&verdict) => proved = Some((earlier_calls + 1, verdict)),
                // Longer sequences are a bonus.
                Verdict::Unknown { .. } if earlier_calls > 1 => break,
                verdict => return verdict,
            }
        }
        let may_leak = modules.pair(&self.options, roots, scope).is_ok_and(|pair| pair.may_leak_state());
        match proved {
            _ if may_leak => unknown("it holds unless other code gets the address of an internal variable"),
            Some((calls, verdict)) if is_whole => {
                let loops =
                    if let Verdict::Bounded { bound } = verdict { format!(", and {bound}") } else { String::new() };
                Verdict::Bounded { bound: format!("up to {calls} {SEQUENCES}{loops}") }
            }
            _ => unknown(format!(
                "more than {MAX_EARLIER_FUNCTIONS} functions reach internal variables that the pass changed"
            )),
        }
    }

    fn checker<'c>(&'c mut self, pair: &'c Pair<'c>, earlier_calls: u32) -> Checker<'c> {
        Checker { solver: &mut self.solver, options: &self.options, pair, earlier_calls }
    }

    fn check_pair(&mut self, modules: &Modules, roots: Roots, scope: Scope, earlier_calls: u32) -> Verdict {
        let pair = match modules.pair(&self.options, roots, scope) {
            Ok(pair) => pair,
            Err(construct) => return Verdict::Unsupported(construct),
        };
        self.solver.clock.start_check();
        let decision = self.checker(&pair, earlier_calls).decide(Relaxed::empty());
        self.solver.clock.count_check(matches!(decision, Decision::Holds { .. } | Decision::Refuted(_)));
        self.solver.clock.enter(Stage::Explaining);
        let verdict = match decision {
            Decision::Holds { bound: None, source_always_ub } => Verdict::Correct { source_always_ub },
            Decision::Holds { bound: Some(bound), .. } => Verdict::Bounded {
                bound: format!("up to {bound} iterations of each loop and nested calls of each function"),
            },
            Decision::Refuted(refutation) => self.report(&pair, *refutation),
            Decision::Unknown(reason) => Verdict::Unknown { reason },
            Decision::Unsupported(construct) => Verdict::Unsupported(construct),
        };
        self.solver.clock.enter(Stage::Idle);
        verdict
    }

    fn report(&mut self, pair: &Pair, refutation: Refutation) -> Verdict {
        let classified = if self.options.classify {
            self.checker(pair, refutation.settings.earlier_calls).classify(&refutation)
        } else {
            Classified::Unexplained(None)
        };
        let (refutation, known) = match classified {
            Classified::Known(known) => (refutation, known),
            Classified::Unexplained(other) => (other.map_or(refutation, |other| *other), Vec::new()),
            Classified::Undecided(reason) => {
                return unknown(format!("a known-unsound fold explains a difference; with its rule relaxed, {reason}"));
            }
        };
        Verdict::Incorrect(Box::new(Counterexample { known, ..explain(pair, &refutation) }))
    }

    /// Tries only the inputs of an earlier counterexample on another pair, matching arguments by position. Inputs
    /// that it lacks get a few different values.
    pub fn retry(&mut self, earlier: &Counterexample, source: &Module, target: &Module) -> Option<Judgement> {
        let modules = Modules::new(source, target);
        modules.duties().into_iter().find_map(|(id, duty)| {
            let Duty::Function(roots) = duty else { return None };
            let has_state = modules.has_state(&self.options, roots);
            let scope = if has_state { self.sequence_scope(&modules).0 } else { Scope::following(true) };
            let pair = modules.pair(&self.options, roots, scope).ok()?;
            let settings = self.checker(&pair, earlier.earlier_calls).settings(Relaxed::empty());
            let settings = Settings { undef_inputs: earlier.undef_only, ..settings };
            self.solver.start(self.options.solver_budget_ms);
            let witness = (0..3).find_map(|seed| {
                let model = Model::new(Sampler::new(&pair, seed));
                for (symbol, point, value) in &earlier.values {
                    model.set(*symbol, &point.iter().collect::<Vec<_>>(), value.clone());
                }
                let witness = Witness { model, probes: 1 };
                (replay(&mut self.solver, &pair, &settings, &witness) == Replay::Refutes).then_some(witness)
            })?;
            let verdict = self.report(&pair, Refutation { witness, settings });
            Some(Judgement { name: source.globals[id].name.clone(), verdict })
        })
    }
}

const SEQUENCES: &str = "calls from the program's start, with no calls back from unknown code";

fn is_about_sequences(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Bounded { bound } if bound.contains(SEQUENCES))
}
