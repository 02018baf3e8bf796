//! Which of the folds that the pass may have made explain a refutation.

use super::wild::{make_pointers_wild, may_be_local};
use super::{Body, Editor, Fold, Twins, find_folds};
use crate::check::function::{Checker, Decision};
use crate::check::modules::Modules;
use crate::refine::replay::{Refutation, Replay, replay};
use crate::world::{Pair, Work};
use crate::{KnownFold, Options, Reason};
use gepard_ir::{Module, verify};

/// How many sets of folds are tried.
const MAX_SETS: usize = 40;
/// For the search behind a swap of provenance. Its pointers are hard to solve for, so even a campaign gives it this much.
const UNDOING_BUDGET_MS: u64 = 1000;

pub enum Classified {
    Known(Vec<KnownFold>),
    /// A refutation that no class explains, which may be another than the first.
    Unexplained(Option<Box<Refutation>>),
    Undecided(Reason),
}

/// A fold, and the function that it is in.
struct Candidate<'m> {
    twins: &'m Twins<'m>,
    fold: Fold<'m>,
}

impl Candidate<'_> {
    fn is_rival(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.twins.source.id, it.fold.class, it.fold.instructions[0]);
        key(self) == key(other)
    }
}

enum Outcome {
    Explains,
    /// With the refutation, if it is a new one.
    Fails(Option<Box<Refutation>>),
    Undecided(Reason),
}

struct Search<'s, 'c> {
    checker: &'s mut Checker<'c>,
    first: &'s Refutation,
    candidates: &'s [Candidate<'s>],
    work_left: Work,
}

/// Each function that the source runs, with its namesake in the target, and with the one that it may be inlined into.
fn functions<'m>(pair: &Pair<'m>) -> Vec<Twins<'m>> {
    let callees = pair.globals.iter().filter(|global| pair.scope.follow_calls && global.ids[0] != Some(pair.roots[0]));
    let body = |side: usize, id: Option<_>| Body::new(pair.modules[side], id?);
    let calls = |side: usize, callee| {
        let (module, root) = (pair.modules[side], body(side, Some(pair.roots[side])));
        root.map_or(0, |root| root.instructions().filter(|(_, inst)| module.callee(inst) == Some(callee)).count())
    };
    let homes = |[old, new]: [Option<_>; 2]| {
        let stays =
            old.zip(new).is_some_and(|(old, new)| body(1, Some(new)).is_some() && calls(1, new) >= calls(0, old));
        [[old, new], [old, Some(pair.roots[1]).filter(|_| !stays)]]
    };
    let twins = |[old, new]: [Option<_>; 2]| Some(Twins::new(body(0, old)?, body(1, new)?));
    [pair.roots.map(Some)].into_iter().chain(callees.flat_map(|global| homes(global.ids))).filter_map(twins).collect()
}

/// The sets to try, the likeliest first: all the folds, with each choice among rivals; those of one class; each fold
/// alone; all but one; and each two.
fn sets(candidates: &[Candidate]) -> Vec<Vec<usize>> {
    let all = || 0..candidates.len();
    let without_rivals = |preferred: Vec<usize>| {
        let mut set: Vec<usize> = Vec::new();
        for index in preferred {
            if !set.iter().any(|&chosen| candidates[chosen].is_rival(&candidates[index])) {
                set.push(index);
            }
        }
        set.sort_unstable();
        set
    };
    let class = |index: usize| candidates[index].fold.class;
    let whole = all().map(|first| [first].into_iter().chain(all()).collect());
    let of_class = all().map(|first| all().filter(|&other| class(other) == class(first)).collect());
    let but_one = all().map(|left_out| all().filter(|&other| other != left_out).collect());
    let two = all().flat_map(|first| (0..first).map(move |second| vec![first, second]));
    let proposed = whole.chain([all().rev().collect()]).chain(of_class).chain(all().map(|one| vec![one]));
    let mut sets = Vec::new();
    for set in proposed.chain(but_one).chain(two).map(without_rivals) {
        if sets.len() == MAX_SETS {
            break;
        }
        if !set.is_empty() && !sets.contains(&set) {
            sets.push(set);
        }
    }
    sets
}

impl Checker<'_> {
    pub fn classify(&mut self, first: &Refutation) -> Classified {
        let (functions, version) = (functions(self.pair), self.options.version);
        let of_function = |twins| find_folds(twins, version).map(move |fold| Candidate { twins, fold });
        let candidates: Vec<Candidate> = functions.iter().flat_map(of_function).collect();
        Search { work_left: self.work_left(), checker: self, first, candidates: &candidates }.run()
    }
}

impl Search<'_, '_> {
    fn run(&mut self) -> Classified {
        let (mut undecided, mut other) = (None, None);
        for set in sets(self.candidates) {
            match self.try_folds(&set) {
                Outcome::Explains => {
                    let needed = self.needed(set);
                    return match self.fault_behind(&needed) {
                        Some(refutation) => self.unexplained(refutation),
                        None => Classified::Known(self.describe(&needed)),
                    };
                }
                Outcome::Fails(refutation) => other = other.or(refutation),
                Outcome::Undecided(reason) => undecided = undecided.or(Some(reason)),
            }
        }
        undecided.map_or_else(|| self.unexplained(other), Classified::Undecided)
    }

    /// The refutation that was found beside the folds is the one to show, if it holds of the pair as it is.
    fn unexplained(&mut self, other: Option<Box<Refutation>>) -> Classified {
        let (Checker { solver, pair, .. }, work) = (&mut *self.checker, self.first.settings.max_work);
        let mut stands = |it: &Refutation| replay(solver, pair, &it.settings, &it.witness) == Replay::Refutes;
        Classified::Unexplained(other.filter(|other| pair.meter.within(work, || stands(other)) == Ok(true)))
    }

    fn needed(&mut self, mut set: Vec<usize>) -> Vec<usize> {
        for index in set.clone().into_iter().rev() {
            let fewer: Vec<usize> = set.iter().copied().filter(|&other| other != index).collect();
            if !fewer.is_empty() && matches!(self.try_folds(&fewer), Outcome::Explains) {
                set = fewer;
            }
        }
        set
    }

    fn describe(&self, set: &[usize]) -> Vec<KnownFold> {
        let mut chosen: Vec<&Candidate> = set.iter().map(|&index| &self.candidates[index]).collect();
        chosen.sort_by_key(|candidate| candidate.fold.class);
        chosen.into_iter().map(|candidate| candidate.fold.describe(candidate.twins)).collect()
    }

    fn folded_source(&self, set: &[usize]) -> Module {
        let mut source = self.checker.pair.modules[0].clone();
        let chosen: Vec<&Candidate> = set.iter().map(|&index| &self.candidates[index]).collect();
        for of_function in chosen.chunk_by(|a, b| a.twins.source.id == b.twins.source.id) {
            Editor::edit(&mut source, of_function[0].twins.source.id, |editor| {
                // Pointers are settled first. What a later edit puts after a write runs before what an earlier one did.
                let folds = of_function.iter().map(|candidate| &candidate.fold);
                let (swaps, others): (Vec<_>, Vec<_>) = folds.partition(|fold| fold.class.swaps_provenance());
                swaps.into_iter().chain(others.into_iter().rev()).for_each(|fold| (fold.edit)(editor));
            });
        }
        source
    }

    fn try_folds(&mut self, set: &[usize]) -> Outcome {
        let (source, Checker { pair, options, .. }) = (self.folded_source(set), &*self.checker);
        self.judge([&source, pair.modules[1]], options)
    }

    /// Looks for a fault on the runs that a swap of provenance makes undefined. `Some` if there is one.
    fn fault_behind(&mut self, set: &[usize]) -> Option<Option<Box<Refutation>>> {
        let (swaps, others): (Vec<usize>, Vec<usize>) =
            set.iter().partition(|&&index| self.candidates[index].fold.class.swaps_provenance());
        let mut swaps: Vec<&Candidate> = swaps.into_iter().map(|index| &self.candidates[index]).collect();
        let is_local = |it: &&Candidate| it.fold.uses.iter().any(|&pointer| may_be_local(&it.twins.source, pointer));
        if swaps.is_empty() || swaps.iter().any(is_local) {
            return None;
        }
        let (source, mut target) = (self.folded_source(&others), self.checker.pair.modules[1].clone());
        swaps.sort_by_key(|swap| swap.twins.target.id);
        for of_function in swaps.chunk_by(|a, b| a.twins.target.id == b.twins.target.id) {
            let body = &of_function[0].twins.target;
            let is_spared = |pointer| of_function.iter().all(|it| it.twins.is_unrelated(pointer, &it.fold.uses));
            Editor::edit(&mut target, body.id, |editor| make_pointers_wild(editor, body, is_spared));
        }
        let mut options = self.checker.options.clone();
        // A wild pointer uses its original twice.
        options.undef_inputs &= self.first.settings.undef_inputs;
        if !options.test_only {
            options.solver_budget_ms = UNDOING_BUDGET_MS;
        }
        // This is the last check, and its ladder bounds it.
        self.work_left = Work::MAX;
        match self.judge([&source, &target], &options) {
            Outcome::Fails(refutation) => Some(refutation),
            Outcome::Explains | Outcome::Undecided(_) => None,
        }
    }

    fn judge(&mut self, [source, target]: [&Module; 2], options: &Options) -> Outcome {
        let Checker { solver, pair: original, earlier_calls, .. } = &mut *self.checker;
        let modules = Modules::new(source, target);
        let is_valid = verify(source).is_ok() && verify(target).is_ok();
        let Some(pair) = modules.pair(options, original.roots, original.scope.clone()).ok().filter(|_| is_valid) else {
            return Outcome::Fails(None);
        };
        // The first counterexample dismisses most sets, and is tried however little work is left.
        let Refutation { witness, settings } = self.first;
        if pair.meter.within(settings.max_work, || replay(solver, &pair, settings, witness)) == Ok(Replay::Refutes) {
            return Outcome::Fails(None);
        }
        let mut checker = Checker { solver, options, pair: &pair, earlier_calls: *earlier_calls };
        let decision = pair.meter.within(self.work_left, || checker.decide());
        self.work_left = self.work_left.saturating_sub(pair.meter.spent());
        match decision.unwrap_or(Decision::Unknown(Reason::OutOfWork)) {
            Decision::Holds { .. } => Outcome::Explains,
            // An edit may use a value twice. If only that needs a partly undef one, the pair itself is not refuted so.
            Decision::Refuted(found) if found.settings.undef_everywhere && !settings.undef_everywhere => {
                let stands = || replay(solver, original, &found.settings, &found.witness) == Replay::Refutes;
                match original.meter.within(found.settings.max_work, stands) {
                    Ok(false) => Outcome::Explains,
                    _ => Outcome::Fails(Some(found)),
                }
            }
            Decision::Refuted(refutation) => Outcome::Fails(Some(refutation)),
            Decision::Unknown(reason) if options.test_only && reason != Reason::OutOfWork => Outcome::Explains,
            Decision::Unknown(reason) => Outcome::Undecided(reason),
            Decision::Unsupported(_) => Outcome::Fails(None),
        }
    }
}
