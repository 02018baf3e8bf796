//! `gepard prove`.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use gepard_harness::{Error, Input, semantics_for};
use gepard_ir::Version;
use gepard_rules::{LoopFinder, Pair, Proof, Prover, Report, Rule};
use gepard_validator::Options;
use serde_json::json;

use crate::args::{RunningArgs, SolverArgs, duration, open_llvm, semantics};
use crate::output::{self, Output, warn};

const STANDARD_STREAM: &str = "-";
/// Exit codes, the one that outranks the others last.
const PRECEDENCE: [u8; 4] = [0, 3, 1, 2];

#[derive(Args)]
pub struct ProveArgs {
    /// Rules in Alive's .opt language, or IR with @src/@tgt pairs; `-` for standard input
    #[arg(required_unless_present_any = ["emit_tests", "emit_proof"])]
    input: Option<PathBuf>,
    /// Generalize each @src/@tgt pair to every width
    #[arg(long)]
    all_widths: bool,
    /// The LLVM whose instcombine and meaning apply: a major version, a libLLVM, an opt or a folder [default: Rust's own]
    #[arg(long)]
    llvm: Option<String>,
    /// Exit with 1 if a rule loops, and with 3 if that cannot be checked
    #[arg(long)]
    deny_loops: bool,
    /// How often a rule may apply to one instance before that counts as a loop
    #[arg(long, value_name = "N", default_value = "16")]
    max_iterations: NonZeroUsize,
    /// Only prove: give no advice, and do not look for loops
    #[arg(long, conflicts_with = "deny_loops")]
    quiet: bool,
    /// Write the tests that the InstCombine contributor guide asks for [default: to standard output]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = STANDARD_STREAM)]
    emit_tests: Option<PathBuf>,
    /// Write the generic @src/@tgt pair for a pull request [default: to standard output]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = STANDARD_STREAM)]
    emit_proof: Option<PathBuf>,
    /// The integer width of the emitted tests and proofs, where the rule leaves it open
    #[arg(long, value_name = "BITS", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=128))]
    width: u32,
    /// The time for the proof of one rule; what is left then makes it `bounded` [default: 16s]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    running: RunningArgs,
}

/// The input, and where the tests and the proof go.
fn paths(args: &ProveArgs) -> Result<(PathBuf, [Option<PathBuf>; 2]), Error> {
    let mut outputs = [args.emit_tests.clone(), args.emit_proof.clone()];
    // In `prove --emit-proof RULES.opt`, the flag has taken the input for its own value.
    let mut taken = outputs.iter_mut().flatten().filter(|path| path.is_file());
    let input = match (args.input.clone(), taken.next(), taken.next()) {
        (Some(input), ..) => input,
        (None, Some(only), None) => std::mem::replace(only, STANDARD_STREAM.into()),
        _ => return Err(Error::Usage("give the file of rules first, before --emit-tests and --emit-proof".to_owned())),
    };
    let files: Vec<PathBuf> = (outputs.iter().flatten().chain([&input]))
        .filter(|path| **path != Path::new(STANDARD_STREAM))
        .map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()))
        .collect();
    match files.iter().enumerate().find(|(position, path)| files[..*position].contains(path)) {
        Some((_, path)) => Err(Error::Usage(format!("{} is named twice, and would be overwritten", path.display()))),
        None => Ok((input, outputs)),
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = if path == Path::new(STANDARD_STREAM) {
        std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    read.map_err(|error| Error::File { path: path.to_owned(), error })
}

fn text_of(path: &Path, name: &str) -> Result<String, Error> {
    gepard_ir::clean_text(&read(path)?).map_err(|error| Error::Input(format!("{name}:{error}")))
}

fn parse_rules(text: &str, name: &str) -> Result<Vec<Rule>, Error> {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    gepard_rules::parse(text, &stem).map_err(|error| Error::Input(format!("{name}:{error}")))
}

pub fn holds_rules(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "opt")
}

/// The instances of the rules in those of `paths` that hold rules, as named seeds for a campaign.
pub fn seeds(paths: &[PathBuf]) -> Result<Vec<(String, Input)>, Error> {
    let (prover, mut seeds) = (Prover::new(Options::new(Version::DEFAULT)), Vec::new());
    for path in paths.iter().filter(|path| holds_rules(path)) {
        let name = path.to_string_lossy();
        for rule in parse_rules(&text_of(path, &name)?, &name)? {
            let modules = gepard_rules::seeds(&prover, &rule);
            if modules.is_empty() {
                return Err(Error::Input(format!("{name}: no instance satisfies the precondition of {}", rule.name)));
            }
            for (number, module) in (1..).zip(modules) {
                let text = format!("; passes: instcombine\n{}", module.print(Version::DEFAULT));
                seeds.push((format!("{name}, {}, instance {number}", rule.name), Input { text, module }));
            }
        }
    }
    Ok(seeds)
}

/// A rule or a pair, with its proof or with why it is in error.
struct Subject {
    name: String,
    /// Its place among the rules, if it can be read as one.
    rule: Option<usize>,
    /// Absent for a rule, which is proved when its turn comes.
    proof: Option<Result<Proof, gepard_rules::Error>>,
}

fn subjects(args: &ProveArgs, prover: &Prover, path: &Path, name: &str) -> Result<(Vec<Subject>, Vec<Rule>), Error> {
    let input = if path.extension().is_some_and(|extension| extension == "bc") {
        Input::read(path, || open_llvm(args.llvm.as_deref(), &args.running.settings()))?
    } else {
        let text = text_of(path, name)?;
        if !text.lines().any(|line| line.trim_start().starts_with("define ")) {
            let rules = parse_rules(&text, name)?;
            let subject = |(position, rule): (usize, &Rule)| Subject {
                name: rule.name.clone(),
                rule: Some(position),
                proof: None,
            };
            return Ok((rules.iter().enumerate().map(subject).collect(), rules));
        }
        Input::parse(name, &text)?
    };
    let ((pairs, lonely), mut rules) = (Pair::all(&input.module), Vec::new());
    lonely.iter().for_each(|name| warn(format_args!("@{name} has no partner, and is not checked")));
    if pairs.is_empty() {
        return Err(Error::Usage(format!("nothing to prove: {name} has no @src with a @tgt")));
    }
    let subject = |mut pair: Pair| {
        let proof =
            Some(if args.all_widths { prover.prove_pair_at_all_widths(&mut pair) } else { prover.prove_pair(&pair) });
        let rule = pair.rule.is_ok().then_some(rules.len());
        rules.extend(pair.rule);
        Subject { name: pair.names[0].clone(), rule, proof }
    };
    Ok((pairs.into_iter().map(subject).collect(), rules))
}

pub fn run(args: &ProveArgs, output: &Output) -> Result<u8, Error> {
    let (path, outputs) = paths(args)?;
    let name = if path == Path::new(STANDARD_STREAM) { "<stdin>".into() } else { path.to_string_lossy() };
    let llvm = match (!args.quiet).then(|| open_llvm(args.llvm.as_deref(), &args.running.settings())).transpose() {
        Err(error) if args.llvm.is_none() && !args.deny_loops => {
            warn(format_args!("loops with instcombine are not looked for: {error}"));
            None
        }
        opened => opened?,
    };
    let version = match (&args.llvm, &llvm) {
        (None, _) => Version::DEFAULT,
        (_, Some(llvm)) => semantics_for(llvm.version().major),
        (choice, None) => semantics(choice.as_deref())?,
    };
    let mut prover = Prover::new(args.solver.apply(Options::new(version)));
    (prover.jobs, prover.time) = (args.jobs.map_or(prover.jobs, usize::from), args.time.unwrap_or(prover.time));
    let (subjects, rules) = subjects(args, &prover, &path, &name)?;
    let mut finder = LoopFinder::new(&prover, &rules, llvm.as_ref())?;
    finder.max_iterations = args.max_iterations.get();

    let shares_stdout = outputs.iter().flatten().any(|path| path == Path::new(STANDARD_STREAM));
    let (mut codes, mut emitted) = (Vec::new(), Vec::new());
    for subject in subjects {
        let rule = subject.rule.map(|position| &rules[position]);
        let proof =
            match subject.proof.or_else(|| rule.map(|rule| prover.prove(rule))).expect("it is a rule or has a proof") {
                Ok(proof) => proof,
                Err(error) => {
                    output::error(format_args!("{name}:{error}"));
                    output.json(json!({"name": subject.name, "error": error.to_string()}));
                    codes.push(2);
                    continue;
                }
            };
        emitted.extend(rule);
        if rule.is_none() && outputs.iter().any(Option::is_some) {
            warn(format_args!("nothing is written for @{}, which is not read as a rule", subject.name));
        }
        let examined = rule.filter(|_| !args.quiet);
        let advice = examined.map_or(Vec::new(), |rule| prover.advise(rule, &proof));
        let report =
            Report { name: subject.name, advice, termination: examined.map(|rule| finder.examine(rule)), proof };
        let is_finding = report.proof.word() == "incorrect" || (args.deny_loops && report.loops());
        let is_decided = report.proof.holds() && (!args.deny_loops || report.is_checked_for_loops());
        codes.push(if is_finding { 1 } else { 3 * u8::from(!is_decided) });
        output.json(report.to_json());
        if shares_stdout { output::to_stderr(&report) } else { output.text(&report) }
    }

    for (target, field) in outputs.iter().zip(["tests", "proof"]) {
        let Some(target) = target else { continue };
        if emitted.is_empty() {
            return Err(Error::Usage(format!("there is no rule to write the {field} of")));
        }
        let emit = if field == "tests" { gepard_rules::tests } else { gepard_rules::proofs };
        let text = emit(&prover, &emitted, args.width).map_err(|error| Error::Input(format!("{name}:{error}")))?;
        if target == Path::new(STANDARD_STREAM) {
            output.text(&text);
            output.json(json!({ field: text }));
        } else {
            std::fs::write(target, text).map_err(|error| Error::File { path: target.clone(), error })?;
        }
    }
    Ok(PRECEDENCE.into_iter().rfind(|code| codes.contains(code)).unwrap_or(0))
}
