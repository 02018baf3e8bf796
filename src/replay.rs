//! `gepard replay`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use gepard_harness::Error;
use gepard_harness::judge::Oracle;
use gepard_harness::replay::{Status, replay, stored_findings};
use gepard_ir::Version;
use gepard_validator::Options;
use serde::Serialize;

use crate::flags::{RunningArgs, SolverArgs, choices};
use crate::{Context, exit};

#[derive(Args)]
pub struct ReplayArgs {
    /// Stored findings, or folders that hold some
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A major version, a libLLVM, an opt, or a build or install folder; repeat it to compare [default: Rust's own]
    #[arg(long)]
    pub llvm: Vec<String>,
    #[command(flatten)]
    pub solver: SolverArgs,
    #[command(flatten)]
    pub running: RunningArgs,
}

/// Of one LLVM.
#[derive(Serialize)]
struct Summary<'a> {
    llvm: &'a str,
    findings: usize,
    #[serde(flatten)]
    counts: BTreeMap<Status, usize>,
}

pub fn run(args: &ReplayArgs, context: &Context) -> Result<u8, Error> {
    let (output, files) = (&context.output, stored_findings(&args.paths)?);
    let mut worst = Status::Fixed;
    let mut is_any_unreadable = false;
    for choice in choices(&args.llvm) {
        let llvm = context.open_llvm(choice, &args.running.settings(&context.resources))?;
        let mut oracle = Oracle::new(&llvm, &args.solver.apply(Options::new(Version::DEFAULT)));
        let version = llvm.version().to_string();
        let mut summary = Summary { llvm: &version, findings: files.len(), counts: BTreeMap::new() };
        for (position, path) in files.iter().enumerate() {
            let total = files.len() as u64;
            output.progress_of(
                position as u64,
                total,
                format_args!("{position} of {total} replayed; {}", path.display()),
            );
            // One bad file must not hide what has become of the others.
            let replayed = match replay(&mut oracle, path) {
                Err(problem @ (Error::Input(_) | Error::File { .. })) => {
                    output.error(problem);
                    is_any_unreadable = true;
                    continue;
                }
                replayed => replayed?,
            };
            output.json(replayed.json(path, &version));
            output.text(format_args!("{:17}  {}\n", replayed.status, path.display()));
            if !matches!(replayed.status, Status::Fixed | Status::Known | Status::StillFails) {
                output.text(format_args!("{:17}  {}\n", "", replayed.judged.headline()));
            }
            *summary.counts.entry(replayed.status).or_default() += 1;
            worst = worst.max(replayed.status);
        }
        let counts: String = summary.counts.iter().map(|(status, count)| format!(", {count} {status}")).collect();
        output.text(format_args!("LLVM {version}: {} findings{counts}\n", files.len()));
        output.json_member("summary", summary);
    }
    Ok(if is_any_unreadable && worst.exit_code() != exit::FINDING { exit::BAD_USAGE } else { worst.exit_code() })
}
