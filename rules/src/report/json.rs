//! A report as a line of `--json`.

use serde::Serialize;

use super::{AdviceKind, Report, assignment_text};

#[derive(Serialize)]
struct Line<'a> {
    name: &'a str,
    verdict: &'a str,
    reason: String,
    assignments: usize,
    proved: Vec<String>,
    timed_out: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_tried: Option<Vec<String>>,
    advice: Vec<Advice<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_rule: Option<Advice<'a>>,
    method: &'a str,
    notes: Vec<&'a String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    source_always_ub: bool,
    #[serde(flatten)]
    refutation: Option<Refutation<'a>>,
    #[serde(flatten)]
    termination: Option<Termination<'a>>,
}

#[derive(Serialize)]
struct Advice<'a> {
    kind: &'a str,
    text: &'a str,
    verdict: &'a str,
    reason: String,
}

#[derive(Serialize)]
struct Refutation<'a> {
    counterexample: Counterexample<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    undef_only: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    known: String,
}

#[derive(Serialize)]
struct Counterexample<'a> {
    types: String,
    fault: &'a str,
    inputs: Vec<Input<'a>>,
    source: &'a [String],
    target: &'a [String],
}

#[derive(Serialize)]
struct Input<'a> {
    name: &'a str,
    value: &'a str,
}

#[derive(Serialize)]
struct Termination<'a> {
    loops: bool,
    cycles: Vec<Cycle<'a>>,
    instances: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    llvm: Option<&'a str>,
}

#[derive(Serialize)]
struct Cycle<'a> {
    summary: String,
    start: &'a str,
    steps: Vec<Step<'a>>,
    repeats: bool,
    constant_expression: bool,
}

#[derive(Serialize)]
struct Step<'a> {
    by: &'a str,
    result: &'a str,
}

impl Report {
    pub fn json(&self) -> impl Serialize + '_ {
        let proof = &self.proof;
        let advice = self.advice.iter().map(|advice| Advice {
            kind: advice.kind.word(),
            text: &advice.text,
            verdict: advice.proof.word(),
            reason: advice.proof.reason(),
        });
        let (mut best, advice): (Vec<_>, _) = advice.partition(|it| it.kind == AdviceKind::BestRule.word());
        Line {
            name: &self.name,
            verdict: proof.word(),
            reason: proof.reason(),
            assignments: proof.outcomes.len(),
            proved: proof.groups("proved"),
            timed_out: proof.groups("timed_out"),
            not_tried: (!proof.is_refuted()).then(|| proof.groups("not_tried")),
            advice,
            best_rule: best.pop(),
            method: proof.method.into(),
            notes: self.notes().collect(),
            source_always_ub: proof.is_vacuous,
            refutation: self.refutation_json(),
            termination: self.termination_json(),
        }
    }

    fn refutation_json(&self) -> Option<Refutation<'_>> {
        let (types, example) = self.proof.refutation()?;
        let counterexample = Counterexample {
            types: assignment_text(&self.proof.labels, types),
            fault: example.fault.word(),
            inputs: example.inputs.iter().map(|(name, value)| Input { name, value }).collect(),
            source: &example.source_run,
            target: &example.target_run,
        };
        Some(Refutation { counterexample, undef_only: example.undef_only, known: example.known.join("+") })
    }

    fn termination_json(&self) -> Option<Termination<'_>> {
        let found = self.termination.as_ref().filter(|found| found.instances > 0)?;
        let cycles = found.cycles.iter().map(|cycle| Cycle {
            summary: cycle.summary(&self.name),
            start: &cycle.start,
            steps: cycle.steps.iter().map(|(by, result)| Step { by, result }).collect(),
            repeats: cycle.repeats,
            constant_expression: !cycle.constant_expressions.is_empty(),
        });
        let llvm = found.llvm.as_deref();
        Some(Termination { loops: self.loops(), cycles: cycles.collect(), instances: found.instances, llvm })
    }
}
