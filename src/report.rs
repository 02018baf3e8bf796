//! `gepard report` and `gepard minimize`: the commands on the folders of campaigns.

use std::path::PathBuf;

use clap::Args;
use gepard_harness::campaign::{self, Minimized, Summary};
use gepard_harness::compilation::Compilation;
use gepard_harness::report::Build;
use gepard_harness::{Error, report};

use crate::exit;
use crate::output::Output;

#[derive(Args)]
pub struct ReportArgs {
    /// The folders of campaigns or of compilations, or folders that hold some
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
    let build = Build::new(Compilation::below(&args.folders)?);
    if build.compilations.is_empty() {
        return Ok(conclude(&report::report(&args.folders, &args.out)?, output));
    }
    build.faults().for_each(|fault| output.json_member("fault", fault));
    build.undecided().for_each(|(source, step)| {
        output.json_member("undecided", serde_json::json!({"source": source, "step": step}))
    });
    output.json_member("build", &build.totals);
    output.text(format_args!("{build}{}", build.save(&args.out)?));
    let campaigns: Vec<PathBuf> = args.folders.iter().filter(|it| report::holds_campaign(it)).cloned().collect();
    let code = if campaigns.is_empty() { 0 } else { conclude(&report::report(&campaigns, &args.out)?, output) };
    Ok(if code == 0 || build.exit_code() == exit::FINDING { build.exit_code() } else { code })
}

/// Prints the findings and the summary of a campaign, and returns its exit code.
pub fn conclude(summary: &Summary, output: &Output) -> u8 {
    summary.groups().iter().for_each(|group| output.json_member("finding", summary.group_json(group)));
    output.json_member("summary", summary.json());
    output.text(format_args!("\n{summary}"));
    summary.warnings().iter().for_each(|warning| output.warn(warning));
    summary.troubles().iter().for_each(|trouble| output.error(trouble));
    summary.exit_code()
}

pub fn minimize(args: &MinimizeArgs, output: &Output) -> Result<u8, Error> {
    let minimized @ Minimized { before, after, rewrites } = campaign::minimize(&args.folder)?;
    output.json(minimized);
    output.text(format_args!("Kept {after} of {before} inputs, which reach all {rewrites} rewrites\n"));
    Ok(0)
}
