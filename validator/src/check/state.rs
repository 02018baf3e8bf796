//! Judging what depends on internal variables, by sequences of calls from the program's start.

use super::context::{Conduct, Sequence, may_call_back};
use super::lists::Hooks;
use super::modules::{Modules, Roots};
use super::review::{Decide, Task};
use crate::world::Scope;
use crate::{Bound, Options, Reason, Verdict};

/// How many functions may take part in a sequence of calls.
const MAX_EARLIER_FUNCTIONS: usize = 8;
/// How many functions or variables each kind of conduct is tried with.
const MAX_CONDUCTS: usize = 4;

/// The functions that may be called before the one under test.
pub(super) struct Earlier {
    pub functions: Vec<Roots>,
    /// Whether every function that reaches an internal variable is among them.
    is_whole: bool,
}

impl Earlier {
    pub fn new(modules: &Modules, options: &Options) -> Self {
        let mut functions = modules.callable_functions();
        functions.retain(|&roots| {
            !modules.is_internal_hook(Hooks::Constructors, roots[0]) && modules.has_state(options, roots)
        });
        let is_whole = functions.len() <= MAX_EARLIER_FUNCTIONS;
        functions.truncate(MAX_EARLIER_FUNCTIONS);
        Self { functions, is_whole }
    }
}

#[derive(Clone, Copy)]
pub(super) struct State<'a> {
    pub modules: &'a Modules<'a>,
    pub options: &'a Options,
}

impl State<'_> {
    pub fn check_sequences(self, decider: &mut dyn Decide, roots: Roots) -> Verdict {
        let Earlier { functions, is_whole } = Earlier::new(self.modules, self.options);
        let sequence = |earlier_calls, conduct| Sequence {
            roots: Some(roots),
            earlier: functions.clone(),
            earlier_calls,
            conduct,
        };
        let mut proved = None;
        for earlier_calls in 0..=if self.options.is_hasty() { 1 } else { 2 } {
            match decider.decide(self.modules, &Task::Sequence(sequence(earlier_calls, Conduct::default()))) {
                verdict if verdict.holds() => proved = Some((earlier_calls + 1, verdict)),
                // Longer sequences are a bonus.
                Verdict::Unknown { .. } if earlier_calls > 1 => break,
                verdict => return verdict,
            }
        }
        let pair = match self.modules.pair(self.options, roots, Scope::from_start(functions.clone())) {
            Ok(pair) => pair,
            Err(construct) => return construct.into(),
        };
        let leaked =
            pair.leaked_state().take(MAX_CONDUCTS).map(|roots| Conduct { watched: Some(roots), callback: None });
        let callbacks = functions.iter().take(if may_call_back(&pair) { MAX_CONDUCTS } else { 0 });
        let conducts = leaked.chain(callbacks.map(|&roots| Conduct { callback: Some(roots), watched: None }));
        if let Some(refuted) = self.refute(decider, conducts.flat_map(|it| [sequence(0, it), sequence(1, it)])) {
            return refuted;
        }
        match proved {
            _ if pair.leaked_state().next().is_some() => Reason::LeakedState.into(),
            Some((calls, verdict)) if is_whole => {
                let iterations = if let Verdict::Bounded { bound, .. } = verdict { bound.iterations() } else { None };
                Bound::CallSequences { calls, iterations }.into()
            }
            _ => Reason::TooMuchState { limit: MAX_EARLIER_FUNCTIONS }.into(),
        }
    }

    /// A run that shows a change of an internal variable's contents or alignment, if one is found.
    pub fn refute_variable(self, decider: &mut dyn Decide, variable: Roots) -> Option<Verdict> {
        let reaches = |roots: &Roots| {
            let pair = self.modules.pair(self.options, *roots, Scope::following());
            pair.is_ok_and(|pair| pair.globals.iter().any(|global| global.ids[0] == Some(variable[0])))
        };
        let users = self.modules.callable_functions().into_iter().filter(reaches).take(MAX_CONDUCTS);
        let conduct = Conduct { watched: Some(variable), callback: None };
        let sequence = |roots| Sequence { roots, earlier: Vec::new(), earlier_calls: 0, conduct };
        self.refute(decider, users.map(Some).chain([None]).map(sequence))
    }

    fn refute(self, decider: &mut dyn Decide, sequences: impl Iterator<Item = Sequence>) -> Option<Verdict> {
        let mut verdicts = sequences.map(|sequence| decider.decide(self.modules, &Task::Sequence(sequence)));
        verdicts.find(|verdict| matches!(verdict, Verdict::Incorrect(found) if found.known.is_empty()))
    }
}
