//! The weakest precondition that is found to make a rule sound.

use super::Adviser;
use crate::examples::{Example, Examples, Standing, Subjects, Val, conditions};
use crate::print::Printer;
use crate::rule::{Id, Kind, Rule, Ty};
use crate::soundness::Proof;
use crate::syntax::with_clause;
use crate::typing::{Assignment, Typing};

/// Each round of the search knows the counterexamples to the answers of those before it.
const ROUNDS: usize = 5;
const PROOFS_PER_ROUND: usize = 12;

/// Where there are no examples, these are tried all together and then left out, the last first. `$` is the value.
const FLOAT_EXCLUSIONS: [&str; 6] = [
    "isKnownNeverNaN($)",
    "CannotBeNegativeZero($)",
    "isKnownNeverPosZero($)",
    "isKnownNeverInfinity($)",
    "isKnownNeverSubnormal($)",
    "cannotBeOrderedLessThanZero($)",
];
const FLOAT_CONSTANTS: [&str; 1] = ["hasExactInverse($)"];
const INTEGER_EXCLUSIONS: [&str; 6] = ["$ != INT_MIN", "$ != 0", "$ != -1", "$ != 1", "$ != INT_MAX", "$ >= 0"];
const INTEGER_CONSTANTS: [&str; 1] = ["$ u< width($)"];

/// A rule with one more condition.
pub(super) struct Conditioned {
    pub text: String,
    pub rule: Rule,
    pub proof: Proof,
}

/// The types and the constants of an instance that must stay.
pub(crate) type Wanted<'w> = Option<(&'w Assignment, &'w [(Id, Val)])>;

impl Adviser<'_> {
    pub(super) fn precondition(&mut self, rule: &Rule, subjects: Subjects, wanted: Wanted) -> Option<Conditioned> {
        let Some(mut examples) = Examples::new(rule, subjects) else { return self.by_exclusion(rule, subjects) };
        examples.draw();
        let mut pinned = Vec::from_iter(wanted.and_then(|(at, given)| examples.known(at, given, Standing::Valid)));
        if examples.all.iter().all(|it| it.standing != Standing::Invalid) {
            // It is wrong only at wide types, or only for poison or undef.
            let proof = self.attempt(rule)?;
            pinned.push(counterexample(&mut examples, &proof)?);
        }
        for _ in 0..ROUNDS {
            let (known, mut proofs) = (pinned.len(), 0);
            for text in conditions(&examples, &pinned) {
                let is_affordable = proofs < PROOFS_PER_ROUND && !self.is_late();
                let Some(edited) = with_clause(rule, &text).filter(|_| is_affordable) else { continue };
                let Some(admitted) = examples.admitted_by(&edited) else { continue };
                if let Some(&missed) = admitted.first() {
                    let is_new = pinned.iter().all(|it| it.values != missed.values) && pinned.len() < known + 24;
                    pinned.extend(is_new.then(|| missed.clone()));
                    continue;
                }
                proofs += 1;
                let proof = self.attempt(&edited)?;
                if proof.holds() && self.is_useful(&edited) {
                    return Some(Conditioned { text, rule: edited, proof });
                }
                let found = counterexample(&mut examples, &proof);
                pinned.extend(found.clone());
                examples.all.extend(found);
            }
            if pinned.len() == known || self.is_late() {
                break;
            }
        }
        None
    }

    fn by_exclusion(&mut self, rule: &Rule, subjects: Subjects) -> Option<Conditioned> {
        let (typing, printer) = (Typing::new(rule).ok()?, Printer::new(rule)?);
        let types = typing.types(typing.near(8).first()?);
        let mut values = rule.live_of_kind(&Kind::Constant);
        values.extend(rule.live_of_kind(&Kind::Input).into_iter().filter(|_| subjects == Subjects::All));
        let about = |&id: &Id| {
            let templates = match types[id] {
                Ty::Float(_) if rule.is_constant(id) => [&FLOAT_EXCLUSIONS[..], &FLOAT_CONSTANTS].concat(),
                Ty::Float(_) => FLOAT_EXCLUSIONS.into(),
                Ty::Int(2..) if rule.is_constant(id) => [&INTEGER_EXCLUSIONS[..], &INTEGER_CONSTANTS].concat(),
                Ty::Int(2..) => INTEGER_EXCLUSIONS.into(),
                _ => Vec::new(),
            };
            let name = printer.name(id);
            templates.into_iter().map(move |template| template.replace('$', &name))
        };
        let all: Vec<String> = values.iter().flat_map(about).collect();
        let with = |clauses: &[String]| with_clause(rule, &clauses.join(" && ")).unwrap_or_else(|| rule.clone());
        let needed = (!all.is_empty() && self.seems_sound(&with(&all))).then(|| self.fewest(all, &with))?;
        let (text, edited) = (needed.join(" && "), with(&needed));
        let proof = (!needed.is_empty() && self.is_useful(&edited)).then(|| self.confirm(&edited))??;
        Some(Conditioned { text, rule: edited, proof })
    }
}

fn counterexample(examples: &mut Examples, proof: &Proof) -> Option<Example> {
    let ((at, found), rule) = (proof.refutation()?, examples.rule);
    let open = rule.live().into_iter().filter(|&id| matches!(rule[id].kind, Kind::Input | Kind::Constant));
    let value = |text: &str| match text {
        "poison" => Some(Val::Poison),
        _ if text.contains("undef") && examples.subjects == Subjects::Constants => Some(Val::Poison),
        _ => text.parse::<i128>().ok().or(text.parse::<bool>().ok().map(i128::from)).map(|it| Val::Number(it as u64)),
    };
    let given: Vec<(Id, Val)> =
        open.zip(&found.inputs).map(|(id, input)| Some((id, value(&input.1)?))).collect::<Option<_>>()?;
    examples.known(at, &given, Standing::Invalid)
}
