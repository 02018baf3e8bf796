//! Folds that LLVM makes on purpose although its own rules forbid them. A refutation belongs to some classes if the
//! pair verifies once their rules are relaxed. docs/known-unsound.md has the evidence for each.

use super::function::{Checker, Decision};
use crate::Reason;
use crate::refine::obligation::with_runs;
use crate::refine::replay::{Refutation, Replay, replay};
use crate::semantics::{Relaxed, Settings};
use crate::world::World;
use std::ops::RangeInclusive;

const CLASSES: [(&str, Relaxed, RangeInclusive<u32>); 7] = [
    ("inttoptr-round-trip", Relaxed::ROUND_TRIP, 0..=u32::MAX),
    ("pointer-equal-to-constant", Relaxed::EQUAL_CONSTANT, 0..=u32::MAX),
    ("equal-pointers", Relaxed::EQUAL_POINTERS, 0..=21),
    ("copy-as-integer", Relaxed::INTEGER_COPY, 0..=u32::MAX),
    ("partly-poison-integer", Relaxed::PARTIAL_POISON, 0..=u32::MAX),
    ("store-of-undef-deleted", Relaxed::STORE_UNDEF, 0..=u32::MAX),
    ("uninitialized-load-to-poison", Relaxed::UNINITIALIZED_LOAD, 0..=21),
];

pub enum Classified {
    Known(Vec<&'static str>),
    /// A refutation that no class explains, which may be another than the first.
    Unexplained(Option<Box<Refutation>>),
    Undecided(Reason),
}

/// Making the source more poisonous would hide other faults, so such a rule comes with a second check in which the
/// source is as it was and the target has no poison.
fn checks(rules: Relaxed) -> Vec<Relaxed> {
    let weakening = Relaxed::STORE_UNDEF | Relaxed::UNINITIALIZED_LOAD;
    if rules.intersects(weakening) { vec![rules, (rules - weakening) | Relaxed::NO_POISON] } else { vec![rules] }
}

impl Checker<'_> {
    fn persists(&mut self, refutation: &Refutation, rules: Relaxed) -> bool {
        checks(rules).into_iter().any(|rules| {
            let mut settings = refutation.settings.clone();
            settings.relaxation.rules = rules;
            replay(self.solver, self.pair, &settings, &refutation.witness) == Replay::Refutes
        })
    }

    pub fn classify(&mut self, first: &Refutation) -> Classified {
        let meter = &self.pair.meter;
        let classified = meter.within(self.work_left(), || {
            let classified = self.find_classes(first);
            // A replay that was cut short looks like one that a class explains.
            if matches!(classified, Classified::Known(_)) && self.options.test_only {
                meter.spend(0);
            }
            classified
        });
        classified.unwrap_or_else(|_| Classified::Undecided(Reason::OutOfWork))
    }

    fn find_classes(&mut self, first: &Refutation) -> Classified {
        let version = self.options.version.0;
        let max_work = self.pair.meter.left() / 4;
        let strict = Settings { unroll: 2, undef_inputs: false, max_work, ..self.settings(Relaxed::empty()) };
        let hazards =
            with_runs(&World::symbolic(self.pair), &strict, |runs| runs.source.hazards).unwrap_or(Relaxed::all());
        let classes = CLASSES.into_iter().filter(|class| class.2.contains(&version) && hazards.contains(class.1));
        let all = classes.fold(Relaxed::empty(), |all, class| all | class.1);

        let (mut rules, mut latest) = (Relaxed::empty(), None::<Box<Refutation>>);
        loop {
            let refutation = latest.as_deref().unwrap_or(first);
            if rules == all || self.persists(refutation, all) {
                let stands = latest.as_deref().is_some_and(|latest| self.persists(latest, Relaxed::empty()));
                let strict = latest.filter(|_| stands).map(|mut latest| {
                    latest.settings.relaxation.rules = Relaxed::empty();
                    latest
                });
                return Classified::Unexplained(strict);
            }
            let mut needed = all;
            for rule in (all - rules).iter().collect::<Vec<_>>().into_iter().rev() {
                if !self.persists(refutation, needed - rule) {
                    needed -= rule;
                }
            }
            rules = if needed == rules { all } else { needed };
            let mut decisions = checks(rules).into_iter().map(|rules| self.decide(rules));
            match decisions.find(|decision| !matches!(decision, Decision::Holds { .. })) {
                Some(Decision::Refuted(refutation)) => latest = Some(refutation),
                Some(Decision::Unknown(reason)) if !self.options.test_only => return Classified::Undecided(reason),
                _ => {
                    return Classified::Known(
                        CLASSES.into_iter().filter(|class| rules.contains(class.1)).map(|class| class.0).collect(),
                    );
                }
            }
        }
    }
}
