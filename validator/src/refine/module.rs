//! The validator's entry points, and which parts of a module must be preserved.

use super::classes::Classified;
use super::explain::explain;
use super::function::{Checker, Decision, Refutation};
use super::globals::{check_global, fault};
use super::replay::{Replay, Witness, replay};
use crate::machine::{Relaxed, Settings};
use crate::solver::Solver;
use crate::world::{Model, Pair, Sampler, Usage, definition, fingerprint, is_local};
use crate::{Counterexample, Judgement, Options, Side, Unsupported, Verdict};
use gepard_ir::{Function, GlobalId, Linkage, Module};
use rustc_hash::FxHashMap;

/// Decides refinement. Keep one for each thread: it reuses its solver. Modules must have passed `verify`.
pub struct Validator {
    pub options: Options,
    solver: Solver,
}

/// Two modules, and the verdicts on their functions with calls treated as calls to unknown ones.
struct Modules<'m> {
    modules: [&'m Module; 2],
    usage: [&'m Usage; 2],
    alone: FxHashMap<[GlobalId; 2], Verdict>,
}

fn body(module: &Module, id: GlobalId) -> Option<&Function> {
    module.globals[id].function().filter(|function| !function.is_declaration())
}

fn holds(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Correct { .. } | Verdict::Bounded { .. })
}

impl<'m> Modules<'m> {
    fn pair(&self, options: &Options, roots: [GlobalId; 2], follow_calls: bool) -> Result<Pair<'m>, Unsupported> {
        let signature = |side: usize| {
            let (module, function) = (self.modules[side], self.modules[side].globals[roots[side]].function()?);
            let types = function.params.iter().map(|param| param.ty).chain([function.ret]);
            Some((
                types.map(|ty| crate::value::Shape::new(module, ty).ok().map(|shape| shape.leaves)).collect::<Vec<_>>(),
                function.variadic,
            ))
        };
        if signature(0) != signature(1) {
            let line = self.modules[1].globals[roots[1]].line;
            return Err(Unsupported::new("a signature that differs from the source's".into(), Side::Target, line));
        }
        Pair::new(self.modules, self.usage, roots, options.version, follow_calls)
    }

    /// The other functions with a body that the pair can reach, as far as each side has them.
    fn callees(&self, options: &Options, roots: [GlobalId; 2]) -> Vec<[Option<GlobalId>; 2]> {
        let Ok(pair) = self.pair(options, roots, true) else { return Vec::new() };
        let defined = |ids: &[Option<GlobalId>; 2]| {
            (0..2).any(|side| ids[side].is_some_and(|id| body(self.modules[side], id).is_some()))
        };
        pair.globals.iter().map(|global| global.ids).filter(defined).collect()
    }
}

impl Validator {
    pub fn new(options: Options) -> Self {
        Self { options, solver: Solver::default() }
    }

    /// Judges every function and global of `source` that `target` must preserve. Globals are listed only if
    /// they changed.
    pub fn check_modules(&mut self, source: &Module, target: &Module) -> Vec<Judgement> {
        let usage = [Usage::new(source), Usage::new(target)];
        let mut modules =
            Modules { modules: [source, target], usage: [&usage[0], &usage[1]], alone: FxHashMap::default() };
        let judge = |&id: &GlobalId| {
            let verdict = self.check_member(&mut modules, id)?;
            Some(Judgement { name: source.globals[id].name.clone(), verdict })
        };
        source.order.iter().filter_map(judge).collect()
    }

    /// `None` if there is nothing to preserve.
    fn check_member(&mut self, modules: &mut Modules, id: GlobalId) -> Option<Verdict> {
        let [source, target] = modules.modules;
        let global = &source.globals[id];
        if body(source, id).is_none() && (definition(&global.kind).is_none() || global.name.starts_with("llvm.")) {
            return None;
        }
        let local = is_local(global.linkage);
        let defined =
            |other: &GlobalId| body(target, *other).is_some() || definition(&target.globals[*other].kind).is_some();
        let Some(other) = modules.usage[1].find(&global.name).filter(defined) else {
            let discardable =
                matches!(global.linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally);
            return (!local && !discardable)
                .then(|| fault(format!("The target does not define @{}, which other modules may use.", global.name)));
        };
        let roots = [id, other];
        if body(source, id).is_some() {
            // Only its callers show what an internal function owes.
            if modules.usage[0].is_hidden(source, id) && modules.usage[0].is_used(id) {
                return None;
            }
            if body(target, other).is_none() {
                return Some(Verdict::Unknown { reason: "the function becomes an alias".into() });
            }
            return Some(self.check_with_callees(modules, roots));
        }
        let state = |module: &Module, id: GlobalId| {
            let global = &module.globals[id];
            (
                definition(&global.kind).map(|id| fingerprint(module, id)),
                global.variable().map(|variable| variable.constant),
            )
        };
        let unchanged =
            state(source, id) == state(target, other) && Pair::alignment(target, other) >= Pair::alignment(source, id);
        if unchanged || (local && state(source, id).0 == state(target, other).0) {
            return None;
        }
        self.solver.start(self.options.solver_budget_ms);
        let verdict = match Pair::new(modules.modules, modules.usage, roots, self.options.version, false) {
            Ok(pair) => {
                let settings = self.checker(&pair).settings(Relaxed::empty());
                check_global(&mut self.solver, &pair, &settings)
            }
            Err(construct) => Verdict::Unsupported(construct),
        };
        Some(match verdict {
            Verdict::Incorrect(_) if local => {
                Verdict::Unknown { reason: "the initializer of an internal global changed".into() }
            }
            verdict => verdict,
        })
    }

    /// Judges one pair of function definitions. Both may be in one module.
    pub fn check_functions(&mut self, source: &Module, from: GlobalId, target: &Module, to: GlobalId) -> Judgement {
        let usage = [Usage::new(source), Usage::new(target)];
        let mut modules =
            Modules { modules: [source, target], usage: [&usage[0], &usage[1]], alone: FxHashMap::default() };
        Judgement {
            name: source.globals[from].name.clone(),
            verdict: self.check_with_callees(&mut modules, [from, to]),
        }
    }

    /// A function is right if it and all that it calls are right alone. Otherwise its calls are followed.
    fn check_with_callees(&mut self, modules: &mut Modules, roots: [GlobalId; 2]) -> Verdict {
        let callees = modules.callees(&self.options, roots);
        let own = self.check_alone(modules, roots);
        if callees.is_empty() || matches!(own, Verdict::Incorrect(_)) {
            return own;
        }
        let mut weakest = own.clone();
        for ids in callees {
            let verdict = match ids {
                _ if !holds(&weakest) => break,
                [Some(a), Some(b)] if std::ptr::eq(modules.modules[0], modules.modules[1]) && a == b => continue,
                [Some(a), Some(b)]
                    if body(modules.modules[0], a).is_some() && body(modules.modules[1], b).is_some() =>
                {
                    self.check_alone(modules, [a, b])
                }
                _ => Verdict::Unknown { reason: "a callee is defined on one side only".into() },
            };
            if !matches!(verdict, Verdict::Correct { .. }) {
                weakest = verdict;
            }
        }
        if holds(&weakest) {
            return weakest;
        }
        self.check_pair(modules, roots, true)
    }

    fn check_alone(&mut self, modules: &mut Modules, roots: [GlobalId; 2]) -> Verdict {
        if !modules.alone.contains_key(&roots) {
            let verdict = self.check_pair(modules, roots, false);
            modules.alone.insert(roots, verdict);
        }
        modules.alone[&roots].clone()
    }

    fn checker<'c>(&'c mut self, pair: &'c Pair<'c>) -> Checker<'c> {
        Checker { solver: &mut self.solver, options: &self.options, pair }
    }

    fn check_pair(&mut self, modules: &Modules, roots: [GlobalId; 2], follow_calls: bool) -> Verdict {
        let pair = match modules.pair(&self.options, roots, follow_calls) {
            Ok(pair) => pair,
            Err(construct) => return Verdict::Unsupported(construct),
        };
        match self.checker(&pair).decide(Relaxed::empty()) {
            Decision::Holds { bound: None, source_always_ub } => Verdict::Correct { source_always_ub },
            Decision::Holds { bound: Some(bound), .. } => Verdict::Bounded {
                bound: format!("up to {bound} iterations of each loop and nested calls of each function"),
            },
            Decision::Refuted(refutation) => self.report(&pair, *refutation),
            Decision::Unknown(reason) => Verdict::Unknown { reason },
            Decision::Unsupported(construct) => Verdict::Unsupported(construct),
        }
    }

    fn report(&mut self, pair: &Pair, refutation: Refutation) -> Verdict {
        let classified = if self.options.classify {
            self.checker(pair).classify(&refutation)
        } else {
            Classified::Unexplained(None)
        };
        let (refutation, known) = match classified {
            Classified::Known(known) => (refutation, known),
            Classified::Unexplained(other) => (other.map_or(refutation, |other| *other), Vec::new()),
            Classified::Undecided(reason) => {
                return Verdict::Unknown {
                    reason: format!("a known-unsound fold explains a difference; with its rule relaxed, {reason}"),
                };
            }
        };
        Verdict::Incorrect(Box::new(Counterexample { known, ..explain(pair, &refutation) }))
    }

    /// Tries only the inputs of an earlier counterexample on another pair, matching arguments by position. Inputs
    /// that it lacks get a few different values.
    pub fn retry(&mut self, earlier: &Counterexample, source: &Module, target: &Module) -> Option<Judgement> {
        let usage = [Usage::new(source), Usage::new(target)];
        let modules = Modules { modules: [source, target], usage: [&usage[0], &usage[1]], alone: FxHashMap::default() };
        source.functions().find_map(|(id, _)| {
            let name = &source.globals[id].name;
            let other =
                usage[1].find(name).filter(|&other| body(source, id).is_some() && body(target, other).is_some())?;
            if usage[0].is_hidden(source, id) && usage[0].is_used(id) {
                return None;
            }
            let pair = modules.pair(&self.options, [id, other], true).ok()?;
            let settings =
                Settings { undef_inputs: earlier.undef_only, ..self.checker(&pair).settings(Relaxed::empty()) };
            self.solver.start(self.options.solver_budget_ms);
            let witness = (0..3).find_map(|seed| {
                let model = Model::new(Sampler::new(&pair, seed));
                for (symbol, point, value) in &earlier.values {
                    model.set(*symbol, &point.iter().collect::<Vec<_>>(), value.clone());
                }
                let witness = Witness { model, probes: 1 };
                (replay(&mut self.solver, &pair, &settings, &witness) == Replay::Refutes).then_some(witness)
            })?;
            Some(Judgement { name: name.clone(), verdict: self.report(&pair, Refutation { witness, settings }) })
        })
    }
}
