//! Makes and judges the pairs of `benches/second_opinion.py`.
//!
//!     pairs FOLDER SEED undef|no-undef NUMBER...
//!
//! Writes `NUMBER.src.ll` and `NUMBER.tgt.ll` there, and prints a line of JSON for each with the verdict that the
//! budget of a campaign gives. `GEPARD_LLVM` stands for `--llvm`.

#[path = "../tests/trust/pairs.rs"]
mod pairs;

use std::error::Error;
use std::path::Path;
use std::{env, fs, thread};

use gepard_harness::check::{self, Selection};
use gepard_harness::{Judged, Oracle, VALIDATOR_STACK_BYTES, header};
use gepard_llvm::{Llvm, Settings};
use gepard_validator::Options;
use serde_json::json;

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

fn main() -> Outcome {
    thread::Builder::new().stack_size(VALIDATOR_STACK_BYTES).spawn(run)?.join().map_err(|_| "a panic")?
}

fn run() -> Outcome {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [folder, seed, undef, numbers @ ..] = arguments.as_slice() else {
        return Err("usage: pairs FOLDER SEED undef|no-undef NUMBER...".into());
    };
    gepard_validator::solver_version()?;
    let llvm = Llvm::open(env::var("GEPARD_LLVM").ok().as_deref(), &Settings::default())?;
    let mut oracle = Oracle::new(&llvm, Options::for_fuzzing);
    oracle.validator.options.undef_inputs = undef == "undef";
    for number in numbers {
        let pairs::Pair { source, target } =
            pairs::pair(&mut oracle, gepard_generator::Profile::ALL, seed.parse()?, number.parse()?);
        for (side, input) in [("src", &source), ("tgt", &target)] {
            fs::write(Path::new(folder).join(format!("{number}.{side}.ll")), &input.text)?;
        }
        let report = check::modules(&mut oracle.validator, &source.module, &target.module, &Selection::default())?;
        let verdicts: Vec<Judged> = report.rows.into_iter().map(|row| row.judged).collect();
        let worst = Judged::worst(&verdicts).ok_or("no verdict")?;
        let row = json!({
            "verdict": worst.verdict.kind().word(), "known": worst.verdict.known(),
            "report": format!("{}\n\n{}", worst.headline(), worst.evidence()),
            "passes": header(&source.text, "passes"), "profile": header(&source.text, "profile"),
            "fault": header(&target.text, "fault"),
        });
        println!("{row}");
    }
    Ok(())
}
