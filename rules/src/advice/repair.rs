//! Small edits that make a wrong rule sound.

use super::{Advice, AdviceKind, Adviser, missing_flags, present_flags};
use crate::examples::Subjects;
use crate::opcode::{Opcode, flags_text};
use crate::rule::{Id, Kind, Rule};
use crate::syntax::with_clause;
use gepard_ir::Flags;

/// An edit, and the rule that it gives.
type Repair = (Advice, Rule);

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

impl Adviser<'_> {
    /// At most one of each kind, those that give up the fewest instances first.
    pub(super) fn repairs(&mut self, rule: &Rule) -> Vec<Repair> {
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

        let mut conditions = Vec::from_iter(self.conditioned(rule, Subjects::Constants));
        // A fact about a variable is rarely known. Beside one about constants, only a single call of an analysis is of use.
        if freezes.is_none() && (conditions.is_empty() || dropped.is_none()) {
            let is_analysis = |text: &str| text.contains("(%") && !text.contains("&&") && !text.contains("width(");
            let is_alone = conditions.is_empty() && dropped.is_none();
            conditions.extend(self.conditioned(rule, Subjects::All).filter(|it| is_alone || is_analysis(&it.0.text)));
        }
        if dropped.is_none() && freezes.is_none() && conditions.is_empty() {
            let inputs = rule.live_of_kind(&Kind::Input).into_iter();
            let defined: Vec<String> =
                inputs.map(|id| format!("isGuaranteedNotToBeUndefOrPoison({})", rule.label(id))).collect();
            let with = |clauses: &[String]| with_clause(rule, &clauses.join(" && ")).unwrap_or_else(|| rule.clone());
            conditions.extend(self.repair(defined, &with, &|clauses| format!("require `{}`", clauses.join(" && "))));
        }
        [dropped, freezes].into_iter().flatten().chain(conditions).chain(required).collect()
    }

    fn conditioned(&mut self, rule: &Rule, subjects: Subjects) -> Option<Repair> {
        let found = self.precondition(rule, subjects, None)?;
        Some((
            Advice { kind: AdviceKind::Repair, text: format!("require `{}`", found.text), proof: found.proof },
            found.rule,
        ))
    }

    /// The fewest of some changes that repair the rule, if all of them together do.
    fn repair<T: Clone>(
        &mut self,
        changes: Vec<T>,
        with: &dyn Fn(&[T]) -> Rule,
        say: &dyn Fn(&[T]) -> String,
    ) -> Option<Repair> {
        if changes.is_empty() || !self.seems_sound(&with(&changes)) {
            return None;
        }
        let changes = self.fewest(changes, with);
        let edited = with(&changes);
        let (_, proof) = self.is_useful(&edited).then(|| self.confirm_as_printed(&edited))??;
        Some((Advice { kind: AdviceKind::Repair, text: say(&changes), proof }, edited))
    }
}
