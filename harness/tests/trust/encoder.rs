//! The encoder against the interpreter: the solver must prove what a run gave, and refute anything else.

use gepard_generator::Profile::{Alias, Gep, Ipo, Loop, Memory, Scalar};
use gepard_harness::oracles::closed::{DefinedRun, Word, depends_on_surroundings};
use gepard_validator::{Reason, Verdict};

use crate::Trial;
use crate::pairs::parsed;
use crate::words::{count_compared, defined_run};

/// The product is 37 * 90 only for 90, which no rewrite of terms sees and no random test hits. So the solver has to
/// compute the whole run.
const HIDDEN_ZERO: &str = "  %product = mul i32 %key, 37\n  %fits = icmp eq i32 %product, 3330
  br i1 %fits, label %run, label %never\nnever:\n  unreachable
run:\n  %low = trunc i32 %key to i8\n  %zero = sub i8 %low, 90\n";

/// A function that makes the run and returns the words for which `like` has a number: its own, or else those numbers.
fn function(name: &str, run: &DefinedRun, like: &[Word], own: bool) -> String {
    let ty = &run.driver.words_type;
    let mut text =
        format!("define {ty} @{name}(i32 noundef %key) {{\n{HIDDEN_ZERO}  %w0 = call {ty} @observe(i8 %zero)\n");
    for (at, word) in like.iter().enumerate() {
        text += &match word {
            Some(_) if own => format!("  %w{} = select i1 true, {ty} %w{at}, {ty} poison\n", at + 1),
            _ => format!("  %w{} = insertvalue {ty} %w{at}, i64 {}, {at}\n", at + 1, word.unwrap_or(0)),
        };
    }
    text + &format!("  ret {ty} %w{}\n}}\n", like.len())
}

/// The file of the pair, and the verdict on it.
fn judge(trial: &mut Trial, run: &DefinedRun, functions: [String; 2]) -> (String, Verdict) {
    let file = parsed(&(run.program.text.clone() + &functions.concat()));
    let [from, to] = ["src", "tgt"].map(|name| file.module.find_global(name).unwrap());
    let verdict = trial.validator.check_functions(&file.module, from, &file.module, to).verdict;
    (file.text, verdict)
}

/// Counterexamples are replayed, so this is how most slips of the encoder show.
pub fn is_unconfirmed(reason: &Reason) -> bool {
    *reason.cause() == Reason::Unconfirmed
}

#[test]
fn the_solver_proves_a_run_and_refutes_any_other() {
    let floors = &[("compared", 25), ("refuted", 25), ("intrinsics", 3), ("memory", 5)];
    Trial::run("encoder", 40, floors, |trial| {
        let module = trial.program(&[Scalar, Memory, Scalar, Loop, Scalar, Gep, Alias, Ipo]);
        if depends_on_surroundings(&module.print(trial.oracle.version())) {
            return;
        }
        let Some(run) = defined_run(trial, &module) else { return };
        let functions = [function("src", &run, &run.words, false), function("tgt", &run, &run.words, true)];
        let (file, verdict) = judge(trial, &run, functions);
        match verdict {
            Verdict::Correct { source_always_ub: false } => count_compared(trial, &module),
            Verdict::Unknown { reason } if is_unconfirmed(&reason) => {
                return trial.fail(&reason.to_string(), &[("ll", &file)]);
            }
            Verdict::Correct { .. } => return trial.fail("a defined run is called always UB", &[("ll", &file)]),
            Verdict::Incorrect(example) => return trial.fail(&example.reason, &[("ll", &file)]),
            _ => trial.count("undecided"),
        }
        // An encoding with too much UB or poison would prove the first pair, and this one too.
        let mut wrong = run.words.clone();
        *wrong.iter_mut().flatten().next().unwrap() ^= 1;
        match judge(trial, &run, [function("src", &run, &wrong, true), function("tgt", &run, &wrong, false)]) {
            (_, Verdict::Incorrect(_)) => trial.count("refuted"),
            (file, Verdict::Correct { .. }) => trial.fail("a wrong result is proved", &[("ll", &file)]),
            (file, Verdict::Unknown { reason }) if is_unconfirmed(&reason) => {
                trial.fail(&reason.to_string(), &[("ll", &file)])
            }
            _ => {}
        }
    });
}
