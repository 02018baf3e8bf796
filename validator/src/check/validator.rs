//! One check at a time: from a pair of functions or variables to its verdict.

use super::classes::Classified;
use super::function::{Checker, Decision, Extent};
use super::globals::check_global;
use super::lists::{Hooks, is_kept};
use super::merges::merged_source;
use super::modules::{Duty, Modules, Roots};
use super::rehearsal::rehearse;
use super::review::{Decide, Review, Task};
use super::state::Earlier;
use crate::explain::explain;
use crate::loops::are_congruent;
use crate::refine::replay::{Refutation, Replay, Witness, replay};
use crate::semantics::Settings;
use crate::solver::Solver;
use crate::stats::{Stage, Stats};
use crate::world::{Model, Pair, Sampler, Scope, is_local};
use crate::{Approximation, Bound, Counterexample, Judgement, Options, Reason, Verdict};
use gepard_ir::{GlobalId, MetadataKind, Module};
use std::time::Duration;

/// Decides refinement. Keep one for each thread: it reuses its solver. Modules must have passed `verify`.
/// Deep calls and large functions need a stack of [`Self::STACK_BYTES`].
pub struct Validator {
    pub options: Options,
    solver: Solver,
}

impl Decide for Validator {
    fn decide(&mut self, modules: &Modules, task: &Task) -> Verdict {
        self.solver.configure(&self.options);
        if let Some(proved) = self.prove_rehearsed(modules, task) {
            return proved;
        }
        let verdict = self.perform(modules, task);
        let Verdict::Unknown { reason } = &verdict else { return verdict };
        if let (Reason::Gap(Approximation::OdrCallee), Task::Function { roots, scope }) = (reason, task) {
            let scope = Scope { trusts_no_odr: true, ..scope.clone() };
            return Some(self.check_pair(modules, *roots, scope, 0)).filter(Verdict::holds).unwrap_or(verdict);
        }
        let may_be_merged = matches!(
            reason.cause(),
            Reason::Doubt(Approximation::ReplacedGlobal)
                | Reason::Gap(Approximation::ReplacedGlobal)
                | Reason::InitializersMayDiffer
        );
        let Some(source) = may_be_merged.then(|| merged_source(modules)).flatten() else { return verdict };
        Some(self.perform(&Modules::new(&source, modules.modules[1]), task)).filter(Verdict::holds).unwrap_or(verdict)
    }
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

    /// The queries since the last call, in SMT-LIB, if the options ask for them.
    pub fn take_queries(&mut self) -> Vec<String> {
        self.solver.queries.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The verdicts of a [`Review`] of both modules, made on this thread and in the order of the source.
    pub fn check_modules(&mut self, source: &Module, target: &Module) -> Vec<Judgement> {
        let (modules, options) = (Modules::new(source, target), self.options.clone());
        self.conduct(&Review::of_modules(&modules, &options))
    }

    /// Judges one pair of function definitions, with all that they call. Both may be in one module.
    pub fn check_functions(&mut self, source: &Module, from: GlobalId, target: &Module, to: GlobalId) -> Judgement {
        let (modules, options) = (Modules::new(source, target), self.options.clone());
        self.conduct(&Review::of_functions(&modules, &options, &[[from, to]])).remove(0)
    }

    fn conduct(&mut self, review: &Review) -> Vec<Judgement> {
        let mut judgements = Vec::new();
        let mut announce = |place, judgement| judgements.push((place, judgement));
        review.take_part(self, &mut announce);
        review.conclude(self, &mut announce);
        judgements.sort_by_key(|(place, _)| *place);
        judgements.into_iter().map(|(_, judgement)| judgement).collect()
    }

    fn prove_rehearsed(&mut self, modules: &Modules, task: &Task) -> Option<Verdict> {
        let Task::Function { roots, scope } = task else { return None };
        let (source, target) =
            (*scope == Scope::default() && !self.options.test_only).then(|| rehearse(modules, *roots))??;
        // A rehearsal could only spoil that.
        if modules.pair(&self.options, *roots, Scope::default()).is_ok_and(|pair| are_congruent(&pair)) {
            return None;
        }
        let scope = Scope { is_rehearsed: true, ..Scope::default() };
        let modules = modules.edited(&source, target.as_ref().unwrap_or(modules.modules[1]));
        Some(self.check_pair(&modules, *roots, scope, 0)).filter(Verdict::holds)
    }

    fn perform(&mut self, modules: &Modules, task: &Task) -> Verdict {
        match task {
            Task::Function { roots, scope } => self.check_pair(modules, *roots, scope.clone(), 0),
            Task::Sequence(sequence) => self.check_sequence(modules, sequence),
            Task::Hooks(hooks) => self.check_hooks(modules, *hooks),
            Task::Variable(roots) => self.check_variable(modules, *roots),
        }
    }

    fn check_variable(&mut self, modules: &Modules, roots: Roots) -> Verdict {
        let pair = match modules.pair(&self.options, roots, Scope::default()) {
            Ok(pair) => pair,
            Err(construct) => return construct.into(),
        };
        self.solver.start(self.options.solver_budget_ms);
        let settings = self.checker(&pair, 0).settings();
        let (verdict, global) = (check_global(&mut self.solver, &pair, &settings), &pair.modules[0].globals[roots[0]]);
        let may_change = !pair.usage[0].is_unchanging(pair.modules[0], roots[0]);
        match verdict {
            Verdict::Incorrect(_) if may_change && Hooks::Constructors.differ(modules) => {
                Reason::ConstructedInitializer.into()
            }
            Verdict::Incorrect(_)
                if global.metadata.iter().any(|attachment| attachment.kind == MetadataKind::VCallVisibility) =>
            {
                Reason::HiddenVtable.into()
            }
            Verdict::Incorrect(_) if is_local(global.linkage) && !is_kept(modules, &global.name) => {
                Reason::InternalInitializer.into()
            }
            verdict => verdict,
        }
    }

    fn checker<'c>(&'c mut self, pair: &'c Pair<'c>, earlier_calls: u32) -> Checker<'c> {
        Checker { solver: &mut self.solver, options: &self.options, pair, earlier_calls }
    }

    pub(super) fn check_pair(&mut self, modules: &Modules, roots: Roots, scope: Scope, earlier_calls: u32) -> Verdict {
        let pair = match modules.pair(&self.options, roots, scope) {
            Ok(pair) => pair,
            Err(construct) => return construct.into(),
        };
        if pair.depends_on_vscale && pair.modules[0].layout.vscale.is_none() {
            return self.check_each_vscale(modules, roots, &pair.scope, earlier_calls);
        }
        self.solver.clock.start_check();
        let decision = self.checker(&pair, earlier_calls).decide();
        self.solver.clock.count_check(matches!(decision, Decision::Holds { .. } | Decision::Refuted(_)));
        self.solver.clock.enter(Stage::Explaining);
        let verdict = match decision {
            Decision::Holds(Extent { iterations, leaves_undef: true, .. }) => {
                Bound::DefinedInputs { iterations }.into()
            }
            Decision::Holds(Extent { iterations: Some(bound), .. }) => {
                Verdict::Bounded { bound: Bound::Iterations(bound), obstacle: pair.obstacle.take() }
            }
            Decision::Holds(Extent { source_always_ub, .. }) => Verdict::Correct { source_always_ub },
            Decision::Refuted(refutation) => self.report(&pair, *refutation),
            Decision::Unknown(reason) => match pair.obstacle.take().filter(|_| reason.is_about_size()) {
                Some(obstacle) => Reason::Obstructed(Box::new(reason), obstacle).into(),
                None => reason.into(),
            },
            Decision::Unsupported(construct) => construct.into(),
        };
        self.solver.clock.enter(Stage::Idle);
        self.solver.clock.stats.work += Duration::from_nanos(pair.meter.spent());
        verdict
    }

    fn report(&mut self, pair: &Pair, refutation: Refutation) -> Verdict {
        let classified = if self.options.classify {
            self.checker(pair, refutation.settings.earlier_calls).classify(&refutation)
        } else {
            Classified::Unexplained(None)
        };
        let (refutation, folds) = match classified {
            Classified::Known(folds) => (refutation, folds),
            Classified::Unexplained(other) => (other.map_or(refutation, |other| *other), Vec::new()),
            Classified::Undecided(reason) => {
                return Reason::BesideKnownFold(Box::new(reason)).into();
            }
        };
        let mut known: Vec<String> = folds.iter().map(|fold| fold.class.clone()).collect();
        known.dedup();
        let mut found = Counterexample { known, folds, vscale: pair.scope.vscale, ..explain(pair, &refutation) };
        found.inputs.extend(found.vscale.map(|vscale| ("vscale".to_owned(), vscale.to_string())));
        Verdict::Incorrect(Box::new(found))
    }

    /// Tries only the inputs of an earlier counterexample on another pair, matching arguments by position. Inputs
    /// that it lacks get a few different values.
    pub fn retry(&mut self, earlier: &Counterexample, source: &Module, target: &Module) -> Option<Judgement> {
        self.solver.configure(&self.options);
        let modules = Modules::new(source, target);
        modules.duties().into_iter().find_map(|(name, duty)| {
            let Duty::Function(roots) = duty else { return None };
            let has_state = modules.has_state(&self.options, roots);
            let scope = if has_state {
                Scope::from_start(Earlier::new(&modules, &self.options).functions)
            } else {
                Scope::following()
            };
            let pair = modules.pair(&self.options, roots, Scope { vscale: earlier.vscale, ..scope }).ok()?;
            let settings = self.checker(&pair, earlier.earlier_calls).settings();
            let settings =
                Settings { undef_inputs: earlier.undef_only, undef_everywhere: earlier.undef_everywhere, ..settings };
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
            Some(Judgement { name: name.to_owned(), verdict })
        })
    }
}
