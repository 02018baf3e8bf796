//! Rules as text, with `|` for the end of a line where blanks surround it.

mod advice;
mod emitting;
mod language;
mod loops;
mod pairs;
mod shapes;
mod soundness;

use gepard_ir::Version;
use gepard_rules::{Prover, Report, Rule, parse};
use gepard_validator::Options;
use serde_json::Value;
use std::time::Duration;

fn prover() -> Prover {
    prover_with_budget(Options::new(Version::DEFAULT).solver_budget_ms)
}

/// No test may depend on the clock.
fn prover_with_budget(milliseconds: u64) -> Prover {
    let mut options = Options::new(Version::DEFAULT);
    options.solver_budget_ms = milliseconds;
    let mut prover = Prover::new(&Default::default(), options);
    prover.jobs = 1;
    prover.time = Duration::from_secs(3600);
    prover
}

fn lines(text: &str) -> String {
    text.replace(" | ", "\n")
}

#[track_caller]
fn rules(text: &str) -> Vec<Rule> {
    parse(&lines(text), "rule").unwrap_or_else(|error| panic!("{error}\n{}", lines(text)))
}

#[track_caller]
fn proof(text: &str) -> Value {
    let proof = prover().prove(&rules(text)[0]).unwrap();
    serde_json::json!(Report { name: String::new(), proof, advice: Vec::new(), termination: None }.json())
}

#[track_caller]
fn correct(text: &str) {
    let row = proof(text);
    assert_eq!(row["verdict"], "correct", "{text}\n{row:#}");
}

/// Returns the types and the inputs of the counterexample.
#[track_caller]
fn incorrect(text: &str) -> String {
    let row = proof(text);
    assert_eq!(row["verdict"], "incorrect", "{text}\n{row:#}");
    let input = |input: &Value| format!("{} = {}", input["name"].as_str().unwrap(), input["value"].as_str().unwrap());
    row["counterexample"]["inputs"].as_array().unwrap().iter().map(input).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "no {part:?} in {}", text.to_string());
}
