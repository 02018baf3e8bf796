//! Folds that LLVM makes on purpose although its own rules forbid them. A refutation belongs to some classes if the
//! pair verifies once their rules are relaxed. docs/known-unsound.md has the evidence for each.

use super::function::{Checker, Decision};
use crate::Reason;
use crate::refine::obligation::with_runs;
use crate::refine::replay::{Refutation, Replay, replay};
use crate::semantics::{Relaxed, Settings};
use crate::world::World;
use gepard_ir::Feature;

struct Class {
    name: &'static str,
    rule: Relaxed,
    /// `None` if every version makes the fold.
    only_with: Option<Feature>,
}

const CLASSES: [Class; 7] = [
    Class { name: "inttoptr-round-trip", rule: Relaxed::ROUND_TRIP, only_with: None },
    Class { name: "pointer-equal-to-constant", rule: Relaxed::EQUAL_CONSTANT, only_with: None },
    Class { name: "equal-pointers", rule: Relaxed::EQUAL_POINTERS, only_with: Some(Feature::FoldsEqualPointers) },
    Class { name: "copy-as-integer", rule: Relaxed::INTEGER_COPY, only_with: None },
    Class { name: "partly-poison-integer", rule: Relaxed::PARTIAL_POISON, only_with: None },
    Class { name: "store-of-undef-deleted", rule: Relaxed::STORE_UNDEF, only_with: None },
    Class {
        name: "uninitialized-load-to-poison",
        rule: Relaxed::UNINITIALIZED_LOAD,
        only_with: Some(Feature::FoldsUninitializedLoadToPoison),
    },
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

    /// The rules that this version breaks, and that have something to act on in the source.
    fn applicable_rules(&self) -> Relaxed {
        let max_work = self.pair.meter.left() / 4;
        let strict = Settings { unroll: 2, undef_inputs: false, max_work, ..self.settings(Relaxed::empty()) };
        let hazards = with_runs(&World::symbolic(self.pair), &strict, |runs| runs.source.ledger.hazards);
        let made =
            CLASSES.iter().filter(|class| class.only_with.is_none_or(|feature| self.options.version.has(feature)));
        made.map(|class| class.rule).collect::<Relaxed>() & hazards.unwrap_or(Relaxed::all())
    }

    fn find_classes(&mut self, first: &Refutation) -> Classified {
        let all = self.applicable_rules();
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
                        CLASSES
                            .into_iter()
                            .filter(|class| rules.contains(class.rule))
                            .map(|class| class.name)
                            .collect(),
                    );
                }
            }
        }
    }
}
