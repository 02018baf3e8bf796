//! How a sound rule could be more general. Each edit is screened at a few narrow types, and then proved like a rule.

mod generalize;
mod precondition;
mod repair;

use crate::builtin::Builtin;
use crate::instance::{Example, Wish, example};
use crate::lower::{self, Audience};
use crate::opcode::{EXACT_FAST_MATH, each_flag, flags_text, implied};
use crate::print;
use crate::rounds::Allowance;
use crate::rule::{Id, Kind, Rule, Ty};
use crate::soundness::{Outcome, Proof, Prover, judge};
use crate::syntax::parse;
use crate::typing::{Assignment, Typing};
use gepard_ir::{Flags, Version};
use gepard_referee::Referee;
use std::time::Duration;

const ROUNDS_OF_SCREENING: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum AdviceKind {
    UnneededFlag,
    UnneededClause,
    TargetFlag,
    Repair,
    /// The text is a whole rule, with the weakest precondition and the most flags that were found.
    BestRule,
}

/// An edit of a rule, and the proof of the edited rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    pub kind: AdviceKind,
    pub text: String,
    pub proof: Proof,
}

/// One step towards a more general rule.
#[derive(Clone, Copy)]
enum Edit {
    DropFlag(Id, Flags),
    DropClause(Id),
    AddFlag(Id, Flags),
}

impl Edit {
    fn apply(self, rule: &Rule) -> Rule {
        match self {
            Self::DropFlag(id, flag) => rule.with_flags(id, rule.flags(id) - flag),
            Self::DropClause(root) => rule.without_clause(root),
            Self::AddFlag(id, flag) => rule.with_flags(id, rule.flags(id) | flag),
        }
    }

    fn describe(self, rule: &Rule) -> (AdviceKind, String) {
        match self {
            Self::DropFlag(id, flag) => {
                (AdviceKind::UnneededFlag, format!("the source's {} does not need{}", rule.label(id), flags_text(flag)))
            }
            Self::DropClause(root) => {
                let text = rule.clauses.iter().find(|clause| clause.root == root).map_or("", |clause| &clause.text);
                (AdviceKind::UnneededClause, format!("the precondition does not need `{text}`"))
            }
            Self::AddFlag(id, flag) => {
                (AdviceKind::TargetFlag, format!("the target's {} may have{}", rule.label(id), flags_text(flag)))
            }
        }
    }
}

struct Adviser<'a> {
    prover: &'a Prover,
    referee: Referee,
    /// For the work of the referee. That of whole proofs is taken from it.
    allowance: Duration,
    telling: Vec<Telling>,
    /// The rules that were read from a text and proved.
    proved: Vec<(String, Proof)>,
}

/// A rule that was made more general, and is proved.
struct General {
    rule: Rule,
    /// Each follows from the whole, and has its proof.
    edits: Vec<Advice>,
    /// Absent if the language cannot say it.
    whole: Option<Advice>,
}

/// An assignment that has refuted something.
struct Telling {
    labels: Vec<String>,
    assignment: Assignment,
}

impl Prover {
    /// Generalizations of a rule that holds, or repairs of one that does not.
    pub fn advise(&self, rule: &Rule, proof: &Proof) -> Vec<Advice> {
        // A refutation leaves more time, and a proof that overran less.
        let share = self.time / if proof.is_refuted() { 2 } else { 4 };
        let mut adviser = Adviser::new(self, share.saturating_sub(proof.work.saturating_sub(self.time)));
        adviser.learn_from(proof);
        if proof.is_refuted() {
            let (mut advice, repaired): (Vec<Advice>, Vec<Rule>) = adviser.repairs(rule).into_iter().unzip();
            let best = repaired
                .first()
                .and_then(|repaired| adviser.most_general(repaired).or_else(|| adviser.general(repaired, Vec::new())));
            advice.extend(best.and_then(|best| best.whole));
            advice
        } else if proof.holds() && !proof.is_vacuous {
            let best = adviser.most_general(rule);
            let kept = adviser.flags_to_keep(best.as_ref().map_or(rule, |best| &best.rule));
            let (edits, whole) = best.map(|best| (best.edits, best.whole)).unwrap_or_default();
            edits.into_iter().chain(kept).chain(whole).collect()
        } else {
            Vec::new()
        }
    }
}

/// The flags of a source that may justify this flag of a target.
fn related(flag: Flags) -> Flags {
    match flag {
        Flags::NSW => Flags::NSW | Flags::INBOUNDS,
        Flags::INBOUNDS | Flags::NUSW => flag | Flags::NSW,
        _ => flag,
    }
}

/// Each flag that one of these instructions lacks and could have in this version.
pub(crate) fn missing_flags(rule: &Rule, instructions: &[Id], version: Version) -> Vec<(Id, Flags)> {
    let Some(types) = Typing::new(rule).ok().and_then(|typing| Some(typing.types(typing.near(8).first()?))) else {
        return Vec::new();
    };
    let of = |&id: &Id| {
        let mut allowed = rule.opcode(id).map_or(Flags::empty(), |opcode| opcode.allowed_flags());
        let has_floats = [id].iter().chain(&rule[id].args).any(|&value| matches!(types[value], Ty::Float(_)));
        allowed -= if has_floats { Flags::FAST - EXACT_FAST_MATH } else { Flags::FAST };
        // The guide: `nsz` means nothing on `fcmp`.
        allowed -= if types[id] == Ty::BOOL { Flags::NSZ } else { Flags::empty() };
        each_flag(allowed - implied(rule.flags(id))).map(move |flag| (id, flag))
    };
    let exists = |&(id, flag): &(Id, Flags)| {
        let text = || lower::pair(&rule.with_flags(id, flag), &types, "", Audience::OtherTools).functions;
        version == Version::DEFAULT || lower::module(rule, &text()).is_ok_and(|it| it.unsupported_by(version).is_none())
    };
    instructions.iter().filter(|&&id| !rule.is_constant(id)).flat_map(of).filter(exists).collect()
}

pub(crate) fn present_flags(rule: &Rule, instructions: &[Id]) -> Vec<(Id, Flags)> {
    instructions.iter().flat_map(|&id| each_flag(rule.flags(id)).map(move |flag| (id, flag))).collect()
}

impl<'a> Adviser<'a> {
    fn new(prover: &'a Prover, allowance: Duration) -> Self {
        Self { prover, referee: prover.referee(), allowance, telling: Vec::new(), proved: Vec::new() }
    }

    fn is_late(&self) -> bool {
        self.referee.work() >= self.allowance || self.prover.is_halted()
    }

    /// The text of a rule, if it has one, and the proof of what is read from that text.
    fn confirm_as_printed(&mut self, rule: &Rule) -> Option<(Option<String>, Proof)> {
        let read = |text: &String| Some(Rule { layout: rule.layout.clone(), ..parse(text, &rule.name).ok()?.pop()? });
        let Some((text, read)) = print::text(rule).and_then(|text| Some((text.clone(), read(&text)?))) else {
            return Some((None, self.confirm(rule)?));
        };
        let known = self.proved.iter().find(|it| it.0 == text).map(|it| it.1.clone());
        let proof = known.or_else(|| self.confirm(&read))?;
        self.proved.push((text.clone(), proof.clone()));
        Some((Some(text), proof))
    }

    fn general(&mut self, rule: &Rule, edits: Vec<(AdviceKind, String)>) -> Option<General> {
        let (text, proof) = self.confirm_as_printed(rule)?;
        let advice = |(kind, text): (AdviceKind, String)| Advice { kind, text, proof: proof.clone() };
        let whole = text.map(|text| advice((AdviceKind::BestRule, text)));
        Some(General { rule: rule.clone(), edits: edits.into_iter().map(advice).collect(), whole })
    }

    fn learn_from(&mut self, proof: &Proof) {
        self.telling
            .extend(proof.refutation().map(|(at, _)| Telling { labels: proof.labels.clone(), assignment: at.clone() }));
    }

    /// Whether the rule is proved at a few assignments.
    fn seems_sound(&mut self, rule: &Rule) -> bool {
        let Ok(typing) = Typing::new(rule) else { return false };
        let telling = self.telling.iter().filter(|it| it.labels == typing.labels).map(|it| it.assignment.clone());
        let mut assignments: Vec<Assignment> = telling.collect();
        for at in
            [(4, 2), (1, 3), (3, 1)].into_iter().flat_map(|(width, count)| typing.near(width).into_iter().take(count))
        {
            assignments.extend((!assignments.contains(&at)).then_some(at));
        }
        assignments.iter().all(|at| {
            !self.is_late()
                && matches!(judge(&mut self.referee, rule, &typing, at), Ok(Outcome::Proved | Outcome::Bounded(_)))
        })
    }

    /// What becomes of an edited rule. It may take a third of the work that is left.
    fn attempt(&mut self, rule: &Rule) -> Option<Proof> {
        let work = self.allowance.saturating_sub(self.referee.work()) / 3;
        let proof = self.prover.first_round(rule, &Typing::new(rule).ok()?, Allowance { work, is_hasty: true }).ok()?;
        self.allowance = self.allowance.saturating_sub(proof.work);
        self.learn_from(&proof);
        Some(proof)
    }

    fn confirm(&mut self, rule: &Rule) -> Option<Proof> {
        self.attempt(rule).filter(Proof::holds)
    }

    /// The rule without what it does not need and with the flags that it may have then. `None` if that is the rule itself.
    fn most_general(&mut self, rule: &Rule) -> Option<General> {
        // These are there for profit or for termination, which soundness cannot see.
        let is_structural =
            |id: &Id| matches!(rule[*id].kind, Kind::Builtin(it) if it.is_structural() && it != Builtin::Defined);
        let clauses =
            rule.clauses.iter().map(|it| it.root).filter(|&root| !rule.cone([root]).iter().any(is_structural));
        let flags = present_flags(rule, &rule.source).into_iter().map(|(id, flag)| Edit::DropFlag(id, flag));
        let missing = missing_flags(rule, &rule.target, self.referee.options.version);
        let additions = missing.into_iter().map(|(id, flag)| Edit::AddFlag(id, flag));
        let edits: Vec<Edit> = flags.chain(clauses.map(Edit::DropClause)).chain(additions).collect();
        // A refutation at a wide type makes the next screening stricter.
        for _ in 0..ROUNDS_OF_SCREENING {
            let (mut edited, mut made) = (rule.clone(), Vec::new());
            for &edit in &edits {
                let is_implied = matches!(edit, Edit::AddFlag(id, flag) if implied(edited.flags(id)).contains(flag));
                let candidate = edit.apply(&edited);
                if !is_implied && self.seems_sound(&candidate) {
                    edited = candidate;
                    made.push(edit.describe(rule));
                }
            }
            if made.is_empty() {
                break;
            }
            if let Some(general) = self.general(&edited, made) {
                return Some(general);
            }
        }
        None
    }

    fn flags_to_keep(&mut self, rule: &Rule) -> Vec<Advice> {
        let missing = missing_flags(rule, &rule.target, self.referee.options.version);
        missing.into_iter().filter_map(|(id, flag)| self.kept(rule, id, flag)).collect()
    }

    /// Whether the target may keep a flag when the source happens to have its like.
    fn kept(&mut self, rule: &Rule, id: Id, flag: Flags) -> Option<Advice> {
        let mut donors = missing_flags(rule, &rule.source, self.referee.options.version);
        donors.retain(|&(_, donated)| related(flag).contains(donated));
        let with = |donors: &[(Id, Flags)]| {
            donors
                .iter()
                .chain(&[(id, flag)])
                .fold(rule.clone(), |rule, &(id, flag)| Edit::AddFlag(id, flag).apply(&rule))
        };
        if donors.is_empty() || !self.seems_sound(&with(&donors)) {
            return None;
        }
        let donors = self.fewest(donors, &with);
        let edited = with(&donors);
        let needs: Vec<_> =
            donors.iter().map(|&(id, flag)| format!("{} has{}", rule.label(id), flags_text(flag))).collect();
        let text = format!(
            "the target's {} may keep{} if the source's {}",
            rule.label(id),
            flags_text(flag),
            needs.join(" and ")
        );
        let proof = (!donors.is_empty() && self.is_useful(&edited)).then(|| self.confirm(&edited))??;
        Some(Advice { kind: AdviceKind::TargetFlag, text, proof })
    }

    /// Leaves out the changes that the rule is sound without.
    fn fewest<T: Clone>(&mut self, mut changes: Vec<T>, with: &dyn Fn(&[T]) -> Rule) -> Vec<T> {
        for position in (0..changes.len()).rev() {
            let fewer = [&changes[..position], &changes[position + 1..]].concat();
            if self.seems_sound(&with(&fewer)) {
                changes = fewer;
            }
        }
        changes
    }

    /// Whether the rule still applies to a source that is not always poison.
    fn is_useful(&mut self, rule: &Rule) -> bool {
        let Ok(typing) = Typing::new(rule) else { return false };
        let mut near = typing.near(8).into_iter().take(8);
        near.any(|at| {
            matches!(example(&mut self.referee, rule, &typing.types(&at), &Wish::default()), Example::Found(_))
        })
    }
}
