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
use std::{env, fs};

use gepard_harness::judge::{Judged, Oracle};
use gepard_harness::text::header;
use gepard_ir::Version;
use gepard_llvm::{Llvm, Settings};
use gepard_validator::Options;
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [folder, seed, undef, numbers @ ..] = arguments.as_slice() else {
        return Err("usage: pairs FOLDER SEED undef|no-undef NUMBER...".into());
    };
    gepard_validator::solver_version()?;
    let llvm = Llvm::open(env::var("GEPARD_LLVM").ok().as_deref(), &Settings::default())?;
    let mut oracle = Oracle::new(&llvm, &Options::for_fuzzing(Version::DEFAULT));
    oracle.referee.options.undef_inputs = undef == "undef";
    for number in numbers {
        let pairs::Pair { source, target } =
            pairs::pair(&mut oracle, gepard_generator::Profile::USUAL, seed.parse()?, number.parse()?);
        for (side, input) in [("src", &source), ("tgt", &target)] {
            fs::write(Path::new(folder).join(format!("{number}.{side}.ll")), &input.text)?;
        }
        let verdicts = oracle.validate(&source.text, &target.text)?;
        let worst = Judged::worst(&verdicts).ok_or("no verdict")?;
        let row = json!({
            "verdict": worst.ruling.kind().word(), "known": worst.ruling.known(),
            "report": format!("{}\n\n{}", worst.headline(), worst.evidence()),
            "passes": header(&source.text, "passes"), "profile": header(&source.text, "profile"),
            "fault": header(&target.text, "fault"),
        });
        println!("{row}");
    }
    Ok(())
}
