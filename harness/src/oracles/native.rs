//! Source and result, compiled by LLVM's JIT and run on inputs on which the interpreter finds the source defined.
//! No solver takes part, so this also covers programs that are too large for one.

use gepard_ir::Linkage;
use gepard_llvm::Pipeline;

use super::closed::{DefinedRun, Native, depends_on_surroundings, for_host};
use super::{Examination, Remark, optimized};
use crate::error::Error;
use crate::judge::{Input, Oracle};

/// How many inputs are tried in search of a defined run.
const ATTEMPTS: usize = 3;

/// With these, two right programs may compute different floats.
const INEXACT: [&str; 7] = [" reassoc ", " contract ", " arcp ", " afn ", " fast ", "fmuladd", "vectorize."];

pub fn examine(oracle: &mut Oracle, input: &Input, pipeline: &Pipeline, bytes: &[u8]) -> Result<Examination, Error> {
    let (source, version) = (for_host(&input.module), oracle.version());
    let has_floats = source.types.iter().any(|(_, ty)| matches!(ty, gepard_ir::Type::Float(_)));
    if depends_on_surroundings(&input.text) || has_floats && INEXACT.iter().any(|it| input.text.contains(it)) {
        return Ok(Examination::Skipped);
    }
    let exported = source.functions().filter(|(_, it)| !it.is_declaration()).map(|(id, _)| &source.globals[id]);
    let Some(entry) = exported.filter(|it| it.linkage == Linkage::External).last() else {
        return Ok(Examination::Skipped);
    };
    let inputs = bytes.chunks(bytes.len().div_ceil(ATTEMPTS).max(1));
    let mut runs =
        inputs.filter_map(|input| DefinedRun::new(&mut oracle.referee, &source, &entry.name, input).transpose());
    let Some(run) = runs.next().transpose()? else { return Ok(Examination::Skipped) };
    let Some(target) = optimized(oracle, &source, pipeline)? else { return Ok(Examination::Skipped) };
    let closed = run.driver.close(&target.module, version);
    let complaint = match run.natively(&mut oracle.session, &closed)? {
        Native::Agrees => return Ok(Examination::Agreed),
        Native::NotCompiled => return Ok(Examination::Skipped),
        Native::Differs(complaint) => complaint,
    };
    // Only now is it worth compiling the source too, to see who is wrong.
    let (cause, is_bug) = match run.natively(&mut oracle.session, &run.program.text)? {
        Native::NotCompiled => return Ok(Examination::Skipped),
        Native::Differs(_) => ("the processor and the interpreter differ on the source", false),
        Native::Agrees if run.holds_of(&mut oracle.referee, &closed)? => {
            ("the result is right but is compiled wrongly", false)
        }
        Native::Agrees => ("the result runs differently from the source", true),
    };
    let files = vec![
        ("source.ll", source.print(version)),
        ("result.ll", target.text),
        ("source.run.ll", run.program.text),
        ("result.run.ll", format!("; {complaint}\n{closed}")),
    ];
    Ok(Examination::Remarked(Remark { cause: cause.to_owned(), is_bug, files }))
}
