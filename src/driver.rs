//! `gepard check --emit-driver`.

use gepard_harness::check::result_of;
use gepard_harness::files::OutputFile;
use gepard_harness::judge::{Input, Judged, Oracle};
use gepard_harness::{Error, oracles};
use gepard_referee::Referee;

use crate::Context;
use crate::check::CheckArgs;

/// Writes a program for the first refutation that one can show. Each comes with its pipeline, if it has one.
pub fn emit(
    file: &OutputFile,
    args: &CheckArgs,
    source: &Input,
    target: Option<&Input>,
    llvm: Option<&str>,
    refuted: &[(Judged, Option<String>)],
    context: &Context,
) -> Result<(), Error> {
    let options = args.options(context.semantics(llvm)?, context);
    let (mut referee, mut obstacle) =
        (Referee::new(&context.resources, options.clone()), "the passes cannot be run again");
    for (Judged { name, ruling }, passes) in refuted {
        let mut result = None;
        if let Some(passes) = passes {
            let llvm = context.open_llvm(llvm, &args.running.settings(&context.resources))?;
            result = result_of(&mut Oracle::new(&llvm, &options), source, passes).ok().flatten();
        }
        let (Some(example), true) = (ruling.counterexample(), result.is_some() == passes.is_some()) else { continue };
        let is_pair = result.is_none() && (target.is_none() || args.src_fn.is_some() || args.tgt_fn.is_some());
        let partner = match &args.tgt_fn {
            _ if !is_pair => name.clone(),
            Some(partner) => partner.clone(),
            None => format!("tgt{}", name.strip_prefix("src").filter(|_| args.src_fn.is_none()).unwrap_or_default()),
        };
        let sides = [(&source.module, name.as_str()), (&result.as_ref().or(target).unwrap_or(source).module, &partner)];
        match oracles::exhibit(&mut referee, sides, example)? {
            Ok(program) => {
                context.output.text(format_args!("\n`lli {}` shows the fault.\n", file.path().display()));
                return file.write(&program);
            }
            Err(why) => obstacle = why,
        }
    }
    context.output.warn(format_args!("{} is not written: {obstacle}", file.path().display()));
    file.clear()
}
