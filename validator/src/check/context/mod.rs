//! What happens around a module's functions: the loader runs its hooks, and other code calls back into it or keeps a
//! pointer to one of its internal variables.
//!
//! Such a context is written as IR, the same into a copy of each module, and the two programs are then judged as any
//! pair of functions is. So a counterexample is a run of a program that the LangRef allows.

mod program;
mod schedule;
mod watch;

use super::lists::Hooks;
use super::modules::{Modules, Roots};
use super::validator::Validator;
use crate::world::Scope;
use crate::{Reason, Verdict};
pub(super) use program::may_call_back;
use program::{Plan, Program};
use schedule::Schedules;
use serde::{Deserialize, Serialize};

/// A context that does more than the loader can only refute, so it gets no more than this budget.
const HOSTILE_BUDGET_MS: u64 = 1000;

/// What other code does, besides calling the module's functions in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conduct {
    /// The first unknown callee to run calls this function.
    pub callback: Option<Roots>,
    /// It keeps a pointer to this variable if it is given one, and reads and writes through it.
    pub watched: Option<Roots>,
}

/// One call from the program's start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sequence {
    /// `None` to call nothing.
    pub roots: Option<Roots>,
    /// The functions that may be called before it, and how often in all.
    pub earlier: Vec<Roots>,
    pub earlier_calls: u32,
    pub conduct: Conduct,
}

impl Conduct {
    fn explain(self, modules: &Modules, verdict: &mut Verdict) {
        let Verdict::Incorrect(found) = verdict else { return };
        let name = |roots: Roots| gepard_ir::spell_global(&modules.modules[0].globals[roots[0]].name);
        let calls_back = self.callback.map(|roots| format!(" Other code calls back to {}.", name(roots)));
        let watches = self.watched.map(|roots| format!(" Other code may keep and use the address of {}.", name(roots)));
        found.reason.extend(calls_back.into_iter().chain(watches));
    }
}

impl Validator {
    pub(super) fn check_sequence(&mut self, modules: &Modules, sequence: &Sequence) -> Verdict {
        let Sequence { roots, ref earlier, earlier_calls, conduct } = *sequence;
        let (is_plain, startups) = (conduct == Conduct::default(), Schedules::new(modules, Hooks::Constructors));
        if let Some(roots) = roots.filter(|_| is_plain && (startups.is_none() || !modules.has_constructors())) {
            return self.check_pair(modules, roots, Scope::from_start(earlier.clone()), earlier_calls);
        }
        let Some(startups) = startups else { return Reason::ConstructorsDiffer.into() };
        let budget = self.options.solver_budget_ms;
        self.options.solver_budget_ms = if is_plain { budget } else { budget.min(HOSTILE_BUDGET_MS) };
        let mut verdict = startups.judge(|startup| {
            let plan = Plan { startup: Some(startup), shutdown: None, conduct, roots, earlier };
            self.run(modules, &plan, Some(earlier_calls))
        });
        self.options.solver_budget_ms = budget;
        conduct.explain(modules, &mut verdict);
        verdict
    }

    /// Whether the target's hooks do what the source's do, where the lists differ.
    pub(super) fn check_hooks(&mut self, modules: &Modules, hooks: Hooks) -> Verdict {
        let Some(schedules) = Schedules::new(modules, hooks) else { return Reason::ConstructorsDiffer.into() };
        let mut run = |startup, shutdown, earlier_calls| {
            let plan = Plan { startup, shutdown, conduct: Conduct::default(), roots: None, earlier: &[] };
            self.run(modules, &plan, earlier_calls)
        };
        // A proof must also leave the internal variables alike, since the functions' verdicts start from that.
        for schedule in schedules.sufficient() {
            let verdict = match hooks {
                Hooks::Constructors => run(Some(schedule), None, None),
                Hooks::Destructors => run(None, Some(schedule), None),
            };
            if verdict.holds() {
                return verdict;
            }
        }
        let startups = Schedules::new(modules, Hooks::Constructors);
        let verdict = schedules.judge(|schedule| match (hooks, &startups) {
            (Hooks::Constructors, _) => run(Some(schedule), None, Some(0)),
            (Hooks::Destructors, Some(startups)) => {
                startups.judge(|startup| run(Some(startup), Some(schedule), Some(0)))
            }
            (Hooks::Destructors, None) => Reason::ConstructorsDiffer.into(),
        });
        if matches!(verdict, Verdict::Incorrect(_)) { verdict } else { Reason::ConstructorsDiffer.into() }
    }

    /// From the program's start with so many earlier calls, or else from any contents that both sides share.
    fn run(&mut self, modules: &Modules, plan: &Plan, earlier_calls: Option<u32>) -> Verdict {
        let Some(Program { modules: [source, target], roots, earlier }) = plan.build(modules, &self.options) else {
            return Reason::ConstructorsDiffer.into();
        };
        let scope = if earlier_calls.is_some() { Scope::from_start(earlier) } else { Scope::following() };
        self.check_pair(&modules.edited(&source, &target), roots, scope, earlier_calls.unwrap_or(0))
    }
}
