//! Small edits that make a wrong rule sound.

use super::{Advice, AdviceKind, Adviser, missing_flags, present_flags};
use crate::opcode::{Opcode, flags_text};
use crate::rule::{Id, Kind, Rule, Ty};
use crate::syntax::with_clause;
use crate::typing::{Types, Typing};
use gepard_ir::Flags;

/// `$` is the value. The first few exclude one value each, and are also tried together.
const INTEGER_CONDITIONS: [&str; 11] = [
    "$ != INT_MIN",
    "$ != 0",
    "$ != -1",
    "$ != 1",
    "$ != INT_MAX",
    "$ != width($) - 1",
    "$ u< width($)",
    "$ >= 0",
    "$ > 0",
    "$ < 0",
    "isPowerOf2($)",
];
const EXCLUSIONS: usize = 6;
const FLOAT_CONDITIONS: [&str; 4] =
    ["CannotBeNegativeZero($)", "isKnownNeverNaN($)", "isKnownNeverInfinity($)", "$ != 0.0"];
/// `#` is another value of the same type.
const RELATIONS: [&str; 11] = [
    "$ != #",
    "$ != -#",
    "WillNotOverflowSignedAdd($, #)",
    "WillNotOverflowUnsignedAdd($, #)",
    "WillNotOverflowSignedSub($, #)",
    "WillNotOverflowSignedMul($, #)",
    "WillNotOverflowUnsignedMul($, #)",
    "$ u<= #",
    "$ <= #",
    "($ ^ #) >= 0",
    "$ & # == 0",
];

/// What a new precondition may be about.
#[derive(PartialEq)]
enum Subjects {
    Constants,
    All,
}

fn frozen(rule: &Rule, values: &[Id]) -> Rule {
    let mut edited = rule.clone();
    for &value in values {
        let name = format!("{}.fr", rule[value].name);
        let freeze = edited.add(Kind::Inst(Opcode::Freeze, Flags::empty()), vec![value], &name, rule[value].place);
        for &user in &rule.target {
            edited.nodes[user].args.iter_mut().filter(|arg| **arg == value).for_each(|arg| *arg = freeze);
        }
        edited.target.insert(0, freeze);
    }
    edited
}

fn listed<T>(changes: &[T], describe: impl Fn(&T) -> String) -> String {
    changes.iter().map(describe).collect::<Vec<_>>().join(" and ")
}

/// The conditions on these values, those that give up the least first.
fn conditions(rule: &Rule, types: &Types, values: &[Id]) -> Vec<String> {
    let integers: Vec<Id> = values.iter().copied().filter(|&id| matches!(types[id], Ty::Int(_))).collect();
    let floats: Vec<Id> = values.iter().copied().filter(|&id| matches!(types[id], Ty::Float(_))).collect();
    let about = |templates: &[&str], values: &[Id]| -> Vec<String> {
        templates.iter().flat_map(|it| values.iter().map(|&id| it.replace('$', &rule.label(id)))).collect()
    };
    let exclusions = about(&INTEGER_CONDITIONS[..EXCLUSIONS], &integers);
    let mut all = [exclusions.clone(), about(&FLOAT_CONDITIONS, &floats)].concat();
    for (position, first) in exclusions.iter().enumerate().filter(|_| exclusions.len() <= 2 * EXCLUSIONS) {
        all.extend(exclusions[position + 1..].iter().map(|second| format!("{first} && {second}")));
    }
    for template in RELATIONS {
        for &a in &integers {
            let others = values.iter().filter(|&&b| a != b && types[a] == types[b]);
            all.extend(others.map(|&b| template.replace('$', &rule.label(a)).replace('#', &rule.label(b))));
        }
    }
    all.extend(about(&INTEGER_CONDITIONS[EXCLUSIONS..], &integers));
    all
}

impl Adviser<'_> {
    /// At most one of each kind.
    pub(super) fn repairs(&mut self, rule: &Rule) -> Vec<Advice> {
        let without = |flags: &[(Id, Flags)]| {
            flags.iter().fold(rule.clone(), |it, &(id, flag)| it.with_flags(id, it.flags(id) - flag))
        };
        let dropped = self.repair(present_flags(rule, &rule.target), &without, &|flags| {
            format!(
                "drop{}",
                listed(flags, |&(id, flag)| format!("{} from {}", flags_text(flag), rule.label(id))).replace("  ", " ")
            )
        });

        let mut operands: Vec<Id> = rule.target.iter().flat_map(|&id| rule[id].args.clone()).collect();
        operands.retain(|id| !rule.is_constant(*id) && !rule.target.contains(id));
        operands.retain(|&id| !rule.opcode(id).is_some_and(Opcode::returns_pair));
        operands.sort_unstable();
        operands.dedup();
        let freezes = self.repair(operands, &|values| frozen(rule, values), &|values| {
            format!("freeze {} in the target", listed(values, |&id| rule.label(id)))
        });

        let with = |flags: &[(Id, Flags)]| {
            flags.iter().fold(rule.clone(), |it, &(id, flag)| it.with_flags(id, it.flags(id) | flag))
        };
        let required = self.repair(missing_flags(rule, &rule.source, self.referee.options.version), &with, &|flags| {
            let flags = listed(flags, |&(id, flag)| format!("{} on the source's {}", flags_text(flag), rule.label(id)));
            format!("require{}", flags.replace("  ", " "))
        });

        // A fact about a variable is rarely known, so it is offered only if nothing else is.
        let subjects = if dropped.is_some() || freezes.is_some() { Subjects::Constants } else { Subjects::All };
        let condition = self.precondition(rule, subjects);
        [dropped, freezes, condition, required].into_iter().flatten().collect()
    }

    /// The fewest of some changes that repair the rule, if all of them together do.
    fn repair<T: Clone>(
        &mut self,
        changes: Vec<T>,
        with: &dyn Fn(&[T]) -> Rule,
        say: &dyn Fn(&[T]) -> String,
    ) -> Option<Advice> {
        if changes.is_empty() || !self.seems_sound(&with(&changes)) {
            return None;
        }
        let changes = self.fewest(changes, with);
        self.accept(&with(&changes), say(&changes))
    }

    fn accept(&mut self, edited: &Rule, text: String) -> Option<Advice> {
        let proof = self.is_useful(edited).then(|| self.confirm(edited))??;
        Some(Advice { kind: AdviceKind::Repair, text, proof })
    }

    fn precondition(&mut self, rule: &Rule, subjects: Subjects) -> Option<Advice> {
        let typing = Typing::new(rule).ok()?;
        let types = typing.types(typing.near(8).first()?);
        let [constants, inputs] = [Kind::Constant, Kind::Input].map(|kind| rule.live_of_kind(&kind));
        let sized = inputs
            .iter()
            .chain([&rule.root()])
            .filter(|&&id| matches!(types[id], Ty::Int(2..)))
            .copied()
            .collect::<Vec<_>>();
        let mut candidates: Vec<String> = sized.iter().map(|&id| format!("width({}) > 1", rule.label(id))).collect();
        candidates.extend(conditions(rule, &types, &constants));
        if subjects == Subjects::All {
            candidates.extend(inputs.iter().map(|&id| format!("isGuaranteedNotToBeUndefOrPoison({})", rule.label(id))));
            let about_all = conditions(rule, &types, &[inputs, constants].concat());
            candidates.extend(about_all.into_iter().filter(|text| text.contains('%') && !text.contains("&&")));
        }
        candidates.into_iter().find_map(|text| {
            let edited = with_clause(rule, &text)?;
            // A condition that ties two types together would narrow the rule without saying so.
            let keeps_types = Typing::new(&edited).is_ok_and(|other| other.labels == typing.labels);
            (keeps_types && self.seems_sound(&edited)).then(|| self.accept(&edited, format!("require `{text}`")))?
        })
    }
}
