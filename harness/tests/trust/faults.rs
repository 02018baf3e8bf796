//! Verdicts on real pass output, half of it with a planted fault, against runs of both sides.

use gepard_generator::Profile::{self, Alias, Constexpr, Devirt, Gep, Ipo, Loop, Memory, Scalar};
use gepard_harness::oracles::closed::{DefinedRun, depends_on_linker, interpret, words};
use gepard_harness::text::header;
use gepard_validator::{RunEnding, Verdict};

use crate::Trial;
use crate::encoder::is_unconfirmed;
use crate::pairs::{Pair, pair, parsed};

const INPUTS: u64 = 8;

/// A complaint and the two closed programs, if the target does what the only run of the source does not.
fn refutation(trial: &mut Trial, pair: &Pair, attempt: u64) -> Option<(String, [String; 2])> {
    let (version, input) = (trial.oracle.version(), trial.input(attempt));
    let source = DefinedRun::new(&mut trial.oracle.referee, &pair.source.module, "f", &input).unwrap()?;
    if depends_on_linker(&source.program.text) {
        return None;
    }
    let target = parsed(&source.driver.close(&pair.target.module, version));
    let run = interpret(&mut trial.oracle.referee, &target.text).unwrap()?;
    let complaint = match (&run.ending, words(&run)) {
        (_, Some(theirs)) => source.contradiction(&theirs.into_iter().enumerate().collect::<Vec<_>>())?,
        (RunEnding::OutOfFuel | RunEnding::Unsupported(_), _) => return None,
        (ending, _) => format!("the target ends with {ending:?}"),
    };
    Some((complaint, [source.program.text, target.text]))
}

/// In a module, the verdict on `@f` takes the others for granted. If one of those is in doubt, `@f` is judged alone, as
/// by `--func`, which must then answer for all that it calls.
fn verdict_with_callees(trial: &mut Trial, pair: &Pair) -> Verdict {
    let (validator, source, target) = (&mut trial.validator, &pair.source.module, &pair.target.module);
    let is_correct = |verdict: &Verdict| matches!(verdict, Verdict::Correct { .. });
    let judgements = validator.check_modules(source, target);
    let own = &judgements.iter().find(|judgement| judgement.name == "f").unwrap().verdict;
    if !is_correct(own) || judgements.iter().all(|judgement| is_correct(&judgement.verdict)) {
        return own.clone();
    }
    let [from, to] = [source, target].map(|module| module.find_global("f").unwrap());
    validator.check_functions(source, from, target, to).verdict
}

fn judge_against_runs(trial: &mut Trial, profiles: &[Profile]) {
    let pair = pair(&mut trial.oracle, profiles, trial.seed, trial.number);
    let files = [("src.ll", pair.source.text.as_str()), ("tgt.ll", &pair.target.text)];
    let verdict = &verdict_with_callees(trial, &pair);
    if matches!(verdict, Verdict::Unknown { reason } if is_unconfirmed(reason)) {
        return trial.fail("the interpreter does not confirm the solver's counterexample", &files);
    }
    match (verdict, (0..INPUTS).find_map(|attempt| refutation(trial, &pair, attempt))) {
        (Verdict::Correct { .. }, Some((complaint, [source, target]))) => {
            let closed = [("closed-src.ll", source.as_str()), ("closed-tgt.ll", &target)];
            trial.fail(&format!("called correct, but {complaint}"), &[files, closed].concat());
        }
        (Verdict::Correct { .. }, None) => trial.count("proved"),
        (Verdict::Incorrect(_), Some(_)) => {
            trial.count("refuted by both");
            let profile = header(&pair.source.text, "profile").and_then(|name| name.parse::<Profile>().ok());
            trial.count(profile.expect("a pair names its profile").name());
        }
        (Verdict::Incorrect(_), None) => trial.count("refuted by the validator alone"),
        (_, Some(_)) => trial.count("refuted by runs alone"),
        (_, None) => trial.count("bounded or undecided"),
    }
}

#[test]
fn nothing_that_runs_refute_is_called_correct() {
    let floors = &[("proved", 35), ("refuted by both", 5)];
    Trial::run("faults", 60, floors, |trial| judge_against_runs(trial, &[Scalar, Gep, Memory, Constexpr, Loop]));
}

#[test]
fn nor_is_it_with_alias_tags_helpers_or_classes() {
    let floors = &[("proved", 35), ("refuted by both", 5)];
    Trial::run("module-faults", 48, floors, |trial| judge_against_runs(trial, &[Alias, Ipo, Devirt]));
}

#[test]
fn no_module_is_called_incorrect_against_itself() {
    Trial::run("itself", 60, &[("proved", 70)], |trial| {
        let Pair { source, target } = pair(&mut trial.oracle, Profile::USUAL, trial.seed, trial.number);
        let input = if trial.number % 3 == 0 { source } else { target };
        let judgements = trial.validator.check_modules(&input.module, &parsed(&input.text).module);
        for judgement in judgements {
            match judgement.verdict {
                Verdict::Incorrect(example) => trial.fail(&example.reason, &[("ll", &input.text)]),
                Verdict::Correct { .. } | Verdict::Bounded { .. } => trial.count("proved"),
                _ => trial.count("undecided"),
            }
        }
    });
}
