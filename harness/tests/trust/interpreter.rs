//! The interpreter against LLVM's constant folder, and against the processor.

use gepard_generator::Profile::{Constexpr, Gep, Loop, Memory, Scalar};
use gepard_ir::{Attribute, DataLayout};
use gepard_llvm::{Execution, Outcome};

use crate::Trial;
use crate::words::{DefinedRun, Word, count_compared, depends_on_addresses};

/// Passes that only bring constants to the folder, and drop the branches that it decides.
const FOLDING: &str = "always-inline,function(sroa,loop(loop-unroll-full),sccp,instsimplify,simplifycfg,instsimplify)";
/// What x86-64 and AArch64 share.
const HOST_LAYOUT: &str = "e-i64:64-i128:128-n32:64-S128";

#[test]
fn the_constant_folder_agrees() {
    let floors = &[("compared", 30), ("floats", 1), ("vectors", 2), ("intrinsics", 5), ("loops", 1)];
    Trial::run("folder", 120, floors, |trial| {
        let module = trial.program(&[Scalar, Gep, Scalar, Memory, Scalar, Loop, Scalar, Constexpr]);
        let Some(run) = DefinedRun::find(trial, &module) else { return };
        let ty = &run.driver.words_type;
        let note = |at| format!("  %w{at} = extractvalue {ty} %words, {at}\n  call void @note(i64 {at}, i64 %w{at})\n");
        let notes: String = (0..run.driver.result_words).map(note).collect();
        let input = format!(
            "{}declare void @note(i64, i64)\ndefine void @folded() {{\n  %words = call {ty} @observe(i8 0) alwaysinline\n{notes}  ret void\n}}\n",
            run.program.text
        );
        let pipeline = trial.oracle.pipeline(FOLDING).unwrap();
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
    let floors = &[("compared", 35), ("floats", 1), ("vectors", 2), ("intrinsics", 5), ("memory", 10), ("loops", 5)];
    Trial::run("native", 120, floors, |trial| {
        let (mut module, version) =
            (trial.program(&[Scalar, Memory, Scalar, Loop, Scalar, Gep]), trial.oracle.version());
        if depends_on_addresses(&module.print(version)) {
            return;
        }
        (module.layout, module.triple) = (DataLayout::parse(HOST_LAYOUT).unwrap(), None);
        for function in module.globals.values_mut().filter_map(|global| global.function_mut()) {
            function.attributes.0.retain(|attribute| !matches!(attribute, Attribute::Text(..)));
        }
        let Some(run) = DefinedRun::find(trial, &module) else { return };
        let ty = &run.driver.words_type;
        // The JIT gives a module without a layout its own.
        let input = format!(
            "{}define void @native(ptr %out) {{\n  %words = call {ty} @main()\n  store {ty} %words, ptr %out\n  ret void\n}}\n",
            run.program.text.replace(HOST_LAYOUT, "")
        );
        let complaint = match trial.oracle.session.execute(&input, "native", 8 * run.words.len()).unwrap() {
            Execution::Returned { buffer, .. } => {
                count_compared(trial, &module);
                let theirs = buffer.chunks(8).map(|bytes| Some(i64::from_le_bytes(bytes.try_into().unwrap())));
                run.contradiction(&theirs.enumerate().collect::<Vec<_>>())
            }
            // The process may lack a run-time routine, such as those for bfloat.
            Execution::Rejected(message) if message.contains("materialize") => return trial.count("not linked"),
            other => Some(format!("{other:?}")),
        };
        if let Some(complaint) = complaint {
            trial.fail(&complaint, &[("ll", &run.program.text), ("native.ll", &input)]);
        }
    });
}
