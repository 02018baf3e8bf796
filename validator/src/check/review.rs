//! From the verdicts on functions alone to those on a module.
//!
//! A review only plans and combines. Each check that can be costly is a [`Task`], which a [`Decide`] may run anywhere,
//! so several threads can take part and a check that is lost costs one verdict.

use super::context::Sequence;
use super::lists::Hooks;
use super::modules::{Callee, Duty, Modules, Roots};
use super::state::State;
use crate::world::{Pair, Scope, is_placed_here};
use crate::{Approximation, Judgement, Options, Reason, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// One check, which needs the result of no other. Its ids hold for any reading of the same two texts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    Function { roots: Roots, scope: Scope },
    Sequence(Sequence),
    Hooks(Hooks),
    Variable(Roots),
}

pub trait Decide {
    fn decide(&mut self, modules: &Modules, task: &Task) -> Verdict;
}

/// Takes each verdict once it is final, with its place among the [subjects](Review::subjects).
type Announce<'a> = &'a mut dyn FnMut(usize, Judgement);

pub struct Review<'a> {
    modules: &'a Modules<'a>,
    options: &'a Options,
    duties: Vec<(&'a str, Duty)>,
    /// The functions whose verdicts the others take for granted; `None` if each verdict is to stand alone.
    granted: Option<FxHashSet<Roots>>,
    /// The places of the duties that can be taken up in any order, and how many have been.
    queue: Vec<usize>,
    taken: AtomicUsize,
    /// The verdicts on functions with their calls treated as calls to unknown ones.
    alone: Mutex<FxHashMap<Roots, Arc<OnceLock<Verdict>>>>,
    /// Helpers that no caller settles, which so get a verdict of their own.
    unsettled: Mutex<FxHashSet<Roots>>,
    /// Proofs that rest on the other functions leaving the internal variables alike, by their places.
    provisional: Mutex<Vec<(usize, Roots, Verdict)>>,
    /// Set once it is shown that the internal variables need not stay alike.
    induction_failed: OnceLock<()>,
    /// The verdict on the constructors, which also covers the initializers that they explain.
    startup: OnceLock<Verdict>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A helper owes only what its callers need.
fn as_helper(verdict: Verdict) -> Verdict {
    match verdict {
        Verdict::Incorrect(found) => Reason::HelperDiffers(found.reason.trim_end_matches('.').into()).into(),
        other => other,
    }
}

impl<'a> Review<'a> {
    /// Of every function and global of the source that the target must preserve. Globals are listed only if they changed,
    /// and an internal function only if it was judged. A verdict takes for granted the other functions that are listed.
    pub fn of_modules(modules: &'a Modules, options: &'a Options) -> Self {
        let duties = modules.duties();
        let granted = duties.iter().filter_map(|(_, duty)| duty.callable()).collect();
        Self { granted: Some(granted), ..Self::new(modules, options, duties) }
    }

    /// Of these pairs of definitions, each with all that it calls.
    pub fn of_functions(modules: &'a Modules, options: &'a Options, pairs: &[Roots]) -> Self {
        let duty = |&roots: &Roots| (modules.modules[0].globals[roots[0]].name.as_str(), Duty::Function(roots));
        Self::new(modules, options, pairs.iter().map(duty).collect())
    }

    fn new(modules: &'a Modules, options: &'a Options, duties: Vec<(&'a str, Duty)>) -> Self {
        let can_wait = |&place: &usize| matches!(duties[place].1, Duty::Helper(roots) if !modules.may_be_opaque(roots));
        let (helpers, mut queue): (Vec<usize>, Vec<usize>) = (0..duties.len()).partition(can_wait);
        // With one job nothing is judged before it is needed.
        if options.jobs > 1 {
            queue.extend(helpers);
        }
        Self {
            modules,
            options,
            duties,
            granted: None,
            queue,
            taken: AtomicUsize::new(0),
            alone: Mutex::default(),
            unsettled: Mutex::default(),
            provisional: Mutex::default(),
            induction_failed: OnceLock::new(),
            startup: OnceLock::new(),
        }
    }

    /// How many globals may get a verdict.
    pub fn subjects(&self) -> usize {
        self.duties.len()
    }

    /// Works until nothing is left to take up. Any number of threads may do so at once.
    pub fn take_part(&self, decider: &mut dyn Decide, announce: Announce) {
        while let Some(&place) = self.queue.get(self.taken.fetch_add(1, Ordering::Relaxed)) {
            let verdict = match self.duties[place].1 {
                Duty::Settled(ref verdict) => Some(verdict.clone()),
                Duty::Hooks(hooks) => Some(self.check_hooks(decider, hooks)),
                Duty::Global(roots) => Some(self.check_global(decider, roots)),
                Duty::Function(roots) => self.check_function(decider, place, roots),
                Duty::Helper(roots) if self.modules.may_be_opaque(roots) => {
                    Some(as_helper(self.check_with_callees(decider, roots)))
                }
                Duty::Helper(roots) => {
                    self.check_alone(decider, roots);
                    None
                }
            };
            verdict.into_iter().for_each(|verdict| announce(place, self.judgement(place, verdict)));
        }
    }

    /// Gives the verdicts that had to wait for all the others.
    pub fn conclude(&self, decider: &mut dyn Decide, announce: Announce) {
        let mut provisional = std::mem::take(&mut *lock(&self.provisional));
        provisional.sort_by_key(|(place, ..)| *place);
        for (place, roots, proved) in provisional {
            let verdict = if self.induction_failed.get().is_some() {
                self.state().check_sequences(decider, roots)
            } else {
                proved
            };
            announce(place, self.judgement(place, verdict));
        }
        for (place, (name, duty)) in self.duties.iter().enumerate() {
            if let Duty::Helper(roots) = *duty
                && !self.modules.may_be_opaque(roots)
                && let Some(verdict) = self.helper_verdict(roots).or_else(|| self.modules.symbol_verdict(name))
            {
                announce(place, self.judgement(place, verdict));
            }
        }
    }

    /// `verdict` is on what the global does or holds. How it is linked and called may make that worse.
    fn judgement(&self, place: usize, verdict: Verdict) -> Judgement {
        let (name, duty) = &self.duties[place];
        let linking = || self.granted.as_ref().and_then(|_| self.modules.symbol_verdict(name));
        let interface = match *duty {
            Duty::Function(roots) => self.modules.abi_verdict(roots).or_else(linking),
            Duty::Global(_) | Duty::Helper(_) => linking(),
            Duty::Settled(_) | Duty::Hooks(_) => None,
        };
        let may_owe_less =
            || self.granted.is_some() && duty.callable().is_some_and(|it| self.modules.may_owe_less(it[0]));
        let verdict = if !verdict.holds() && may_owe_less() { as_helper(verdict) } else { verdict };
        let is_fault = |verdict: &Verdict| matches!(verdict, Verdict::Incorrect(found) if found.known.is_empty());
        let worse = interface.filter(|other| verdict.holds() || is_fault(other) && !is_fault(&verdict));
        Judgement { name: (*name).to_owned(), verdict: worse.unwrap_or(verdict) }
    }

    fn helper_verdict(&self, roots: Roots) -> Option<Verdict> {
        let verdict = lock(&self.alone).get(&roots)?.get()?.clone();
        (verdict.holds() || lock(&self.unsettled).contains(&roots)).then(|| as_helper(verdict))
    }

    fn state(&self) -> State<'_> {
        State { modules: self.modules, options: self.options }
    }

    fn check_hooks(&self, decider: &mut dyn Decide, hooks: Hooks) -> Verdict {
        let mut check = || decider.decide(self.modules, &Task::Hooks(hooks));
        if hooks == Hooks::Destructors {
            return check();
        }
        let verdict = self.startup.get_or_init(check);
        if !verdict.holds() {
            self.induction_failed.get_or_init(|| ());
        }
        verdict.clone()
    }

    /// An internal variable may differ as long as nothing shows that.
    fn check_global(&self, decider: &mut dyn Decide, roots: Roots) -> Verdict {
        let verdict = decider.decide(self.modules, &Task::Variable(roots));
        // Otherwise the linker may take the initializer of a module whose constructor was not run ahead.
        let is_own = [0, 1]
            .into_iter()
            .all(|side| Pair::exact_definition(self.modules.modules[side], roots[side]).is_some_and(is_placed_here));
        match &verdict {
            Verdict::Unknown { reason: Reason::ConstructedInitializer }
                if is_own && self.modules.keeps_interface(roots) =>
            {
                Some(self.check_hooks(decider, Hooks::Constructors)).filter(Verdict::holds).unwrap_or(verdict)
            }
            Verdict::Unknown { reason: Reason::InternalInitializer } => {
                self.state().refute_variable(decider, roots).unwrap_or(verdict)
            }
            _ => verdict,
        }
    }

    /// The verdicts on functions are an induction: from any contents of the internal variables that both sides share,
    /// each leaves them shared. Where that fails, the contents may be ones that never come about, so the functions that
    /// reach them are judged by sequences of calls from the program's start. `None` while that is still open.
    fn check_function(&self, decider: &mut dyn Decide, place: usize, roots: Roots) -> Option<Verdict> {
        let verdict = self.check_with_callees(decider, roots);
        if matches!(verdict, Verdict::Unsupported(_)) || !self.modules.has_state(self.options, roots) {
            return Some(verdict);
        }
        let stands_alone = self.granted.is_none();
        if !verdict.holds() {
            let sequences = self.state().check_sequences(decider, roots);
            if !sequences.holds() {
                // A sequence calls it once more than the loader does.
                let is_repeated = self.modules.is_internal_hook(Hooks::Constructors, roots[0]);
                return Some(if is_repeated { as_helper(sequences) } else { sequences });
            }
            self.induction_failed.get_or_init(|| ());
            // One thread makes all calls of a sequence.
            let turns_on_threads =
                matches!(verdict, Verdict::Unknown { reason: Reason::Doubt(Approximation::ThreadOrdering), .. });
            return Some(if turns_on_threads { verdict } else { sequences });
        }
        if stands_alone {
            return Some(verdict);
        }
        lock(&self.provisional).push((place, roots, verdict));
        None
    }

    /// A function is right if it and all that it calls are right alone. Otherwise its calls are followed. If that
    /// decides nothing, the callees at fault get verdicts of their own.
    fn check_with_callees(&self, decider: &mut dyn Decide, roots: Roots) -> Verdict {
        let own = self.check_alone(decider, roots);
        if matches!(own, Verdict::Incorrect(_)) {
            return own;
        }
        let callees = self.modules.callees(self.options, roots);
        if callees.is_empty() {
            return own;
        }
        // A proof has accounted for each call of a function that the target no longer has.
        let is_separable = |ids: &Callee| match *ids {
            Callee::Kept(ids) => self.modules.signatures_agree(ids),
            Callee::Gone => true,
            Callee::Unpaired => false,
        };
        let is_proved = own.holds() && callees.iter().all(is_separable);
        let is_granted = |ids: &Roots| self.granted.as_ref().is_some_and(|granted| granted.contains(ids));
        let may_differ = |ids: &Roots| !self.modules.are_one() || ids[0] != ids[1];
        // In a module, such a callee has a verdict of its own.
        let is_unjudged = |ids: Roots| self.granted.is_none() && may_differ(&ids) && self.modules.may_be_opaque(ids);
        let has_unjudged = callees.iter().filter_map(|it| it.kept()).any(is_unjudged);
        let mut weakest = own.clone();
        let mut open = Vec::new();
        for callee in
            callees.into_iter().filter_map(Callee::kept).filter(|ids| is_proved && may_differ(ids) && !is_granted(ids))
        {
            match self.check_alone(decider, callee) {
                verdict @ Verdict::Bounded { .. } if self.granted.is_none() => weakest = verdict,
                verdict if verdict.holds() => {}
                _ => open.push(callee),
            }
        }
        if is_proved && open.is_empty() {
            return weakest;
        }
        let followed = decider.decide(self.modules, &Task::Function { roots, scope: Scope::following() });
        if self.granted.is_some() && is_proved && followed.is_undecided() {
            lock(&self.unsettled).extend(open);
            return own;
        }
        if has_unjudged && followed.holds() { Reason::Gap(Approximation::UnfollowedCall).into() } else { followed }
    }

    fn check_alone(&self, decider: &mut dyn Decide, roots: Roots) -> Verdict {
        let verdict = lock(&self.alone).entry(roots).or_default().clone();
        let task = Task::Function { roots, scope: Scope::default() };
        verdict.get_or_init(|| decider.decide(self.modules, &task)).clone()
    }
}
