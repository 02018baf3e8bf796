//! `gepard report` and `gepard minimize`: the commands on the folders of campaigns.

use std::path::PathBuf;

use clap::Args;
use gepard_harness::campaign::{self, Minimized, Summary};
use gepard_harness::{Error, publish};
use serde_json::json;

use crate::output::{Output, error, warn};

#[derive(Args)]
pub struct ReportArgs {
    /// The folders of campaigns, or folders that hold some
    #[arg(required = true, value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// Where the merged findings, the corpus and the reports go
    #[arg(long, value_name = "DIR", default_value = "gepard-report")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct MinimizeArgs {
    /// The folder of a campaign
    #[arg(value_name = "DIR", default_value = "gepard-out")]
    pub folder: PathBuf,
}

pub fn run(args: &ReportArgs, output: &Output) -> Result<u8, Error> {
    Ok(conclude(&publish::report(&args.folders, &args.out)?, output))
}

/// Prints the findings and the summary of a campaign, and returns its exit code.
pub fn conclude(summary: &Summary, output: &Output) -> u8 {
    summary.groups().into_iter().for_each(|group| output.json(json!({ "finding": summary.group_to_json(group) })));
    output.json(json!({ "summary": summary.to_json() }));
    output.text(format_args!("\n{summary}"));
    summary.warnings().iter().for_each(warn);
    summary.troubles().iter().for_each(error);
    summary.exit_code()
}

pub fn minimize(args: &MinimizeArgs, output: &Output) -> Result<u8, Error> {
    let Minimized { before, after, rewrites } = campaign::minimize(&args.folder)?;
    output.json(json!({"before": before, "after": after, "rewrites": rewrites}));
    output.text(format_args!("Kept {after} of {before} inputs, which reach all {rewrites} rewrites\n"));
    Ok(0)
}
