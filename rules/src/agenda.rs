//! The rules or the pairs of one file, examined in turn.

use gepard_ir::Module;

use crate::advice::{Advice, AdviceKind};
use crate::loops::LoopFinder;
use crate::pair::Pair;
use crate::report::Report;
use crate::rule::{Error, Rule};
use crate::soundness::{Proof, Prover};

/// At which types a pair is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widths {
    AsWritten,
    All,
    /// And for other constants.
    Generalized,
}

pub struct Agenda {
    pub items: Vec<Item>,
    /// Those of the items that can be read as rules.
    pub rules: Vec<Rule>,
}

pub struct Item {
    pub name: String,
    /// Its place among the rules.
    rule: Option<usize>,
    /// A pair is proved at once, since that decides which rule it stands for.
    proof: Option<Result<Proof, Error>>,
    /// The text of that rule, if it was searched for.
    generalized: Option<String>,
}

impl Agenda {
    pub fn of_rules(rules: Vec<Rule>) -> Self {
        let item = |(position, rule): (usize, &Rule)| Item {
            name: rule.name.clone(),
            rule: Some(position),
            proof: None,
            generalized: None,
        };
        Self { items: rules.iter().enumerate().map(item).collect(), rules }
    }

    /// `module` was read from `text`. After a halt it has the pairs that were proved before.
    pub fn of_pairs(prover: &Prover, module: &Module, text: &str, widths: Widths) -> Self {
        let mut agenda = Self::of_rules(Vec::new());
        for mut pair in Pair::all(module, text) {
            let mut generalized = None;
            let proof = match widths {
                Widths::Generalized => prover.prove_generalized(&mut pair).map(|(proof, text)| {
                    generalized = text;
                    proof
                }),
                Widths::AsWritten => prover.prove_pair(&pair),
                Widths::All => prover.prove_pair_at_all_widths(&mut pair),
            };
            if prover.is_halted() {
                break;
            }
            let rule = pair.rule.is_ok().then_some(agenda.rules.len());
            agenda.rules.extend(pair.rule);
            agenda.items.push(Item { name: pair.names[0].clone(), rule, proof: Some(proof), generalized });
        }
        agenda
    }

    pub fn rule_of(&self, item: &Item) -> Option<&Rule> {
        item.rule.map(|position| &self.rules[position])
    }

    /// With a `finder`, the report also has advice and loops. `None` if a halt came before the proof was done.
    pub fn examine<'r>(
        &'r self,
        item: &Item,
        prover: &Prover,
        finder: Option<&mut LoopFinder<'r>>,
    ) -> Option<Result<Report, Error>> {
        let rule = self.rule_of(item);
        let proved = || Some(prover.prove(rule?)).filter(|_| !prover.is_halted());
        Some(item.proof.clone().or_else(proved)?.map(|proof| {
            let mut report = Report { name: item.name.clone(), proof, advice: Vec::new(), termination: None };
            let best =
                |text: &String| Advice { kind: AdviceKind::BestRule, text: text.clone(), proof: report.proof.clone() };
            let generalized = item.generalized.as_ref().map(best);
            if let Some((rule, finder)) = rule.zip(finder) {
                let (advice, termination) = (prover.advise(rule, &report.proof), finder.examine(rule));
                if !prover.is_halted() {
                    report.advice = advice;
                    report.termination = Some(termination);
                }
            }
            if report.advice.iter().all(|advice| advice.kind != AdviceKind::BestRule) {
                report.advice.extend(generalized);
            }
            report
        }))
    }
}
