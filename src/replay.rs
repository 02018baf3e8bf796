//! `gepard replay`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use gepard_harness::replay::{Status, replay, stored_findings};
use gepard_harness::{Error, Oracle};
use gepard_validator::Options;
use serde_json::json;

use crate::args::{RunningArgs, SolverArgs, open_llvm};
use crate::output::{Output, error};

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

pub fn run(args: &ReplayArgs, output: &Output) -> Result<u8, Error> {
    let files = stored_findings(&args.paths)?;
    let (mut worst, mut is_unreadable) = (Status::Fixed, false);
    for choice in args.llvm.iter().map(|choice| Some(choice.as_str())).chain(args.llvm.is_empty().then_some(None)) {
        let llvm = open_llvm(choice, &args.running.settings())?;
        let mut oracle = Oracle::new(&llvm, |version| args.solver.apply(Options::new(version)));
        let (version, mut counts) = (llvm.version().to_string(), BTreeMap::<Status, usize>::new());
        for path in &files {
            // One bad file must not hide what has become of the others.
            let replayed = match replay(&mut oracle, path) {
                Err(problem @ (Error::Input(_) | Error::File { .. })) => {
                    error(problem);
                    is_unreadable = true;
                    continue;
                }
                replayed => replayed?,
            };
            let mut object = replayed.to_json();
            (object["path"], object["llvm"]) = (path.to_string_lossy().into(), version.as_str().into());
            output.json(object);
            output.text(format_args!("{:17}  {}\n", replayed.status.word(), path.display()));
            if !matches!(replayed.status, Status::Fixed | Status::Known | Status::StillFails) {
                output.text(format_args!("{:17}  {}\n", "", replayed.judged.headline()));
            }
            *counts.entry(replayed.status).or_default() += 1;
            worst = worst.max(replayed.status);
        }
        let mut summary = json!({"llvm": version, "findings": files.len()});
        let mut line = format!("LLVM {version}: {} findings", files.len());
        for (status, count) in counts {
            summary[status.word()] = count.into();
            line += &format!(", {count} {}", status.word());
        }
        output.json(json!({ "summary": summary }));
        output.text(line + "\n");
    }
    Ok(if is_unreadable && worst.exit_code() != 1 { crate::BAD_USAGE } else { worst.exit_code() })
}
