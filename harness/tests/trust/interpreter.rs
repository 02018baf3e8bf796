//! The interpreter against LLVM's constant folder, and against the processor.

use gepard_generator::Profile::{Alias, Constexpr, Gep, Ipo, Loop, Memory, Scalar};
use gepard_harness::oracles::closed::{Native, Word, depends_on_surroundings, for_host};
use gepard_llvm::Outcome;

use crate::Trial;
use crate::words::{count_compared, defined_run};

/// Passes that only bring constants to the folder, and drop the branches that it decides.
const FOLDING: &str = "always-inline,function(sroa,loop(loop-unroll-full),sccp,instsimplify,simplifycfg,instsimplify)";

#[test]
fn the_constant_folder_agrees() {
    let floors = &[("compared", 30), ("floats", 1), ("vectors", 2), ("intrinsics", 5), ("loops", 1)];
    Trial::run("folder", 120, floors, |trial| {
        let module = trial.program(&[Scalar, Gep, Scalar, Memory, Scalar, Loop, Scalar, Constexpr, Ipo]);
        let Some(run) = defined_run(trial, &module) else { return };
        let ty = &run.driver.words_type;
        let note = |at| format!("  %w{at} = extractvalue {ty} %words, {at}\n  call void @note(i64 {at}, i64 %w{at})\n");
        let notes: String = (0..run.driver.result_words).map(note).collect();
        let input = format!(
            "{}declare void @note(i64, i64)\ndefine void @folded() {{\n  %words = call {ty} @observe(i8 0) alwaysinline\n{notes}  ret void\n}}\n",
            run.program.text
        );
        let pipeline = trial.oracle.session.pipeline(FOLDING).unwrap();
        let folded = match trial.oracle.session.run(&input, &pipeline).unwrap() {
            Outcome::Finished(output) => output.text,
            Outcome::Rejected(message) => return trial.fail(&message, &[("ll", &input)]),
            _ => return trial.count("LLVM failed"),
        };
        let theirs: Vec<(usize, Word)> = folded.lines().filter_map(noted_constant).collect();
        if theirs.iter().any(|&(at, _)| run.words[at].is_some()) {
            count_compared(trial, &module);
        }
        let is_undefined = !folded.contains("call void @note(");
        if let Some(complaint) = run.contradiction(&theirs).or(is_undefined.then(|| "LLVM folds the run to UB".into()))
        {
            trial.fail(&complaint, &[("ll", &input), ("folded.ll", &folded)]);
        }
    });
}

fn noted_constant(line: &str) -> Option<(usize, Word)> {
    let (at, word) = line.strip_prefix("  call void @note(i64 ")?.strip_suffix(')')?.split_once(", i64 ")?;
    Some((at.parse().ok()?, if ["poison", "undef"].contains(&word) { None } else { Some(word.parse().ok()?) }))
}

#[test]
fn the_processor_agrees() {
    let floors = &[
        ("compared", 35),
        ("floats", 1),
        ("vectors", 2),
        ("intrinsics", 5),
        ("memory", 10),
        ("loops", 5),
        ("alias tags", 2),
        ("helpers", 2),
    ];
    Trial::run("native", 120, floors, |trial| {
        let module = for_host(&trial.program(&[Scalar, Memory, Scalar, Loop, Scalar, Gep, Alias, Ipo]));
        if depends_on_surroundings(&module.print(trial.oracle.version())) {
            return;
        }
        let Some(run) = defined_run(trial, &module) else { return };
        match run.natively(&mut trial.oracle.session, &run.program.text).unwrap() {
            Native::Agrees => count_compared(trial, &module),
            Native::NotCompiled => trial.count("not linked"),
            Native::Differs(complaint) => trial.fail(&complaint, &[("ll", &run.program.text)]),
        }
    });
}
