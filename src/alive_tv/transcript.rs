//! The lines that scripts look for in alive-tv's output.

use gepard_harness::judge::{Judged, Ruling};
use gepard_validator::{Counterexample, Fault, Reason, Verdict};

use super::AliveArgs;

pub const CORRECT: &str = "Transformation seems to be correct!";

#[derive(Default)]
pub struct Counts {
    pub correct: u64,
    pub incorrect: u64,
    pub unproved: u64,
    pub errors: u64,
}

impl Counts {
    pub fn summary(&self) -> String {
        let Self { correct, incorrect, unproved, errors } = self;
        format!(
            "Summary:\n  {correct} correct transformations\n  {incorrect} incorrect transformations\n  \
             {unproved} failed-to-prove transformations\n  {errors} Alive2 errors\n"
        )
    }

    pub fn fail(&mut self, why: &str) -> String {
        self.unproved += 1;
        format!("ERROR: {why}\n\n")
    }

    /// Counts a verdict, and gives its lines.
    pub fn tell(&mut self, judged: &Judged, args: &AliveArgs) -> String {
        let reason = judged.ruling.reason().unwrap_or_default();
        match &judged.ruling {
            ruling if ruling.is_always_ub() && args.fail_src_ub => self.fail("Source function is always UB"),
            Ruling::Verdict(verdict @ (Verdict::Correct { .. } | Verdict::Bounded { .. })) => {
                self.correct += 1;
                match verdict {
                    Verdict::Bounded { .. } => format!("{CORRECT}\nNOTE: That holds only {reason}\n\n"),
                    _ if judged.ruling.is_always_ub() => {
                        format!("\nWARNING: Source function is always UB.\n\n{CORRECT}\n\n")
                    }
                    _ => format!("{CORRECT}\n\n"),
                }
            }
            Ruling::Verdict(Verdict::Incorrect(example)) => {
                self.incorrect += 1;
                format!("Transformation doesn't verify!\n\n{}", refutation(example, args))
            }
            Ruling::Verdict(Verdict::Unknown { reason: Reason::SolverBudget | Reason::OutOfTime }) => {
                self.fail("Timeout")
            }
            Ruling::Verdict(Verdict::Unknown { .. }) => {
                self.fail(&format!("Couldn't prove the correctness of the transformation\nNOTE: {reason}"))
            }
            Ruling::Verdict(Verdict::Unsupported(_)) => {
                self.errors += 1;
                format!("ERROR: Unsupported: {reason}\nERROR: Could not translate '{}' to Alive IR\n\n", judged.name)
            }
            Ruling::Hang(_) | Ruling::Crash(_) => {
                self.errors += 1;
                format!("ERROR: LLVM failed: {}\n\n", judged.headline())
            }
        }
    }
}

/// The lines on the reverse of a transformation that holds.
pub fn reverse(judged: &Judged, args: &AliveArgs) -> String {
    match judged.ruling.counterexample() {
        Some(example) => format!("Reverse transformation doesn't verify!\n\n{}", refutation(example, args)),
        None if judged.ruling.kind().holds() => "These functions seem to be equivalent!\n\n".to_owned(),
        None => format!(
            "Failed to verify the reverse transformation\nNOTE: {}\n\n",
            judged.ruling.reason().unwrap_or_default()
        ),
    }
}

fn refutation(example: &Counterexample, args: &AliveArgs) -> String {
    let category = match example.fault {
        _ if args.quiet => return String::new(),
        Fault::Ub | Fault::Calls => "Source is more defined than target",
        Fault::Ending => "Source and target don't have the same return domain",
        Fault::Poison => "Target is more poisonous than source",
        Fault::Value if example.undef_only => "Target's return value is more undefined",
        Fault::Memory | Fault::Global => "Mismatch in memory",
        _ => "Value mismatch",
    };
    format!(
        "ERROR: {category}\n\n{}\n\n{}\n",
        example.reason,
        example.evidence(0).replacen("Input:\n", "Example:\n", 1)
    )
}
