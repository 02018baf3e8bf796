//! `gepard prove`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use gepard_harness::Error;
use gepard_harness::check::Pairing;
use gepard_harness::files::{self, OutputFile, STANDARD_STREAM};
use gepard_harness::judge::{Input, Judged, semantics_for};
use gepard_ir::Version;
use gepard_llvm::Llvm;
use gepard_rules::{Agenda, LoopFinder, Prover, Report, Rule, Widths};
use gepard_validator::Options;
use serde::Serialize;

use crate::flags::{RunningArgs, SolverArgs, duration};
use crate::{Context, exit};

/// Exit codes, the one that outranks the others last.
const PRECEDENCE: [u8; 4] = [0, exit::UNDECIDED, exit::FINDING, exit::BAD_USAGE];

#[derive(Args)]
pub struct ProveArgs {
    /// Rules in Alive's .opt language, or IR with @src/@tgt pairs; `-` for standard input
    #[arg(required_unless_present_any = ["emit_tests", "emit_proof"])]
    input: Option<PathBuf>,
    /// Generalize each @src/@tgt pair to every width
    #[arg(long)]
    all_widths: bool,
    /// Turn each @src/@tgt pair with numbers into a rule with symbolic constants, and prove that
    #[arg(long, conflicts_with = "all_widths")]
    generalize: bool,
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
    /// The work for the proof of one rule, in nominal time; what is left then makes it `bounded` [default: 16s]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    running: RunningArgs,
}

/// Something to write about the rules.
struct Emission {
    /// Its member in `--json`.
    name: &'static str,
    write: fn(&Prover, &[&Rule], u32) -> Result<String, gepard_rules::Error>,
    /// Absent for standard output.
    file: Option<OutputFile>,
}

/// The input, and what is to be written.
fn paths(args: &ProveArgs) -> Result<(PathBuf, Vec<Emission>), Error> {
    let mut outputs = [args.emit_tests.clone(), args.emit_proof.clone()];
    // In `prove --emit-proof RULES.opt`, the flag has taken the input for its own value.
    let mut taken = outputs.iter_mut().flatten().filter(|path| path.is_file());
    let input = match (args.input.clone(), taken.next(), taken.next()) {
        (Some(input), ..) => input,
        (None, Some(only), None) => std::mem::replace(only, STANDARD_STREAM.into()),
        _ => return Err(Error::Usage("give the file of rules first, before --emit-tests and --emit-proof".to_owned())),
    };
    let [tests, proof] =
        outputs.map(|path| path.map(|path| Some(path).filter(|path| path != Path::new(STANDARD_STREAM))));
    let place_of = |path: &Path| {
        let path = Path::new(".").join(path);
        path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    };
    if let (Some(Some(tests)), Some(Some(proof))) = (&tests, &proof)
        && place_of(tests) == place_of(proof)
    {
        return Err(Error::Usage(format!("{} is named twice, and would be overwritten", tests.display())));
    }
    let claim = |path: Option<PathBuf>| path.map(|path| OutputFile::claim(&path, &[&input])).transpose();
    let mut emissions = Vec::new();
    emissions.extend(tests.map(claim).transpose()?.map(|file| Emission {
        name: "tests",
        write: gepard_rules::tests,
        file,
    }));
    emissions.extend(proof.map(claim).transpose()?.map(|file| Emission {
        name: "proof",
        write: gepard_rules::proofs,
        file,
    }));
    Ok((input, emissions))
}

fn parse_rules(text: &str, path: &Path) -> Result<Vec<Rule>, Error> {
    let name = files::name_of(path);
    let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
    gepard_rules::parse(text, &stem).map_err(|error| Error::Input(format!("{name}:{error}")))
}

pub fn holds_rules(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "opt")
}

/// The instances of the rules in those of `paths` that hold rules, as named seeds for a campaign.
pub fn seeds(paths: &[PathBuf], context: &Context) -> Result<Vec<(String, Input)>, Error> {
    let (prover, mut seeds) = (Prover::new(&context.resources, Options::new(Version::DEFAULT)), Vec::new());
    for path in paths.iter().filter(|path| holds_rules(path)) {
        let name = path.display();
        for rule in parse_rules(&files::decode(path, &files::read(path, &context.resources)?)?, path)? {
            let modules = gepard_rules::seeds(&prover, &rule);
            context.resources.halt().check()?;
            if modules.is_empty() {
                return Err(Error::Input(format!("{name}: no instance satisfies the precondition of {}", rule.name)));
            }
            for (number, module) in (1..).zip(modules) {
                let mut input = Input::from_module(module, Version::DEFAULT);
                input.text.insert_str(0, "; passes: instcombine\n");
                seeds.push((format!("{name}, {}, instance {number}", rule.name), input));
            }
        }
    }
    Ok(seeds)
}

/// What is to be proved, and the verdicts on the functions that lack a partner.
fn agenda(args: &ProveArgs, context: &Context, prover: &Prover, path: &Path) -> Result<(Agenda, Vec<Judged>), Error> {
    let llvm = || context.open_llvm(args.llvm.as_deref(), &context.plain_settings());
    let (name, text) = (files::name_of(path), Input::text_of(path, &context.resources, llvm)?);
    if !text.lines().any(|line| line.trim_start().starts_with("define ")) {
        if args.generalize {
            return Err(Error::Usage(format!("--generalize takes a @src and a @tgt, and {name} has rules")));
        }
        return Ok((Agenda::of_rules(parse_rules(&text, path)?), Vec::new()));
    }
    let input = Input::parse(&name, &text)?;
    if let Some(lost) = input.unreadable.first() {
        return Err(Error::Input(format!("{name}:{lost}")));
    }
    let Pairing { whole, lonely, spare } = Pairing::of(&input, &[]);
    spare.iter().for_each(|warning| context.output.warn(warning));
    if whole.is_empty() {
        return Err(Error::Usage(format!("nothing to prove: {name} has no @src with a @tgt")));
    }
    let widths = match (args.generalize, args.all_widths) {
        (true, _) => Widths::Generalized,
        (_, true) => Widths::All,
        _ => Widths::AsWritten,
    };
    Ok((Agenda::of_pairs(prover, &input.module, &input.text, widths), lonely))
}

/// The LLVM whose instcombine takes part in the search for loops.
fn open_llvm(args: &ProveArgs, context: &Context) -> Result<Option<Llvm>, Error> {
    let open = || context.open_llvm(args.llvm.as_deref(), &args.running.settings(&context.resources));
    match (!args.quiet).then(open).transpose() {
        Err(error @ Error::Llvm(_)) if args.llvm.is_none() && !args.deny_loops => {
            context.output.warn(format_args!("loops with instcombine are not looked for: {error}"));
            Ok(None)
        }
        opened => opened,
    }
}

fn exit_code(report: &Report, args: &ProveArgs) -> u8 {
    if report.proof.is_refuted() || args.deny_loops && report.loops() {
        exit::FINDING
    } else if report.proof.holds() && (!args.deny_loops || report.is_checked_for_loops()) {
        0
    } else {
        exit::UNDECIDED
    }
}

#[derive(Serialize)]
struct Refusal<'a> {
    name: &'a str,
    error: String,
}

pub fn run(args: &ProveArgs, context: &Context) -> Result<u8, Error> {
    let (path, emissions) = paths(args)?;
    let (output, name) = (&context.output, files::name_of(&path));
    let llvm = open_llvm(args, context)?;
    let version = match llvm.as_ref().filter(|_| args.llvm.is_some()) {
        Some(llvm) => semantics_for(llvm.version().major),
        None => context.semantics(args.llvm.as_deref())?,
    };
    let mut prover = Prover::new(&context.resources, args.solver.apply(Options::new(version)));
    prover.time = args.time.unwrap_or(prover.time);
    let (agenda, lonely) = agenda(args, context, &prover, &path)?;
    let mut finder = LoopFinder::new(&prover, &agenda.rules, llvm.as_ref().filter(|_| !prover.is_halted()))?;
    finder.max_iterations = args.max_iterations.get();

    let shares_stdout = emissions.iter().any(|emission| emission.file.is_none());
    let show = |text: String| if shares_stdout { output.to_stderr(text) } else { output.text(text) };
    let (mut codes, mut emitted) = (Vec::new(), Vec::new());
    for judged in lonely {
        output.json(judged.json());
        show(judged.headline() + "\n");
        codes.push(exit::UNDECIDED);
    }
    for (position, item) in agenda.items.iter().enumerate() {
        let total = agenda.items.len() as u64;
        output.progress_of(position as u64, total, format_args!("{position} of {total} done; {}", item.name));
        match agenda.examine(item, &prover, (!args.quiet).then_some(&mut finder)) {
            None => break,
            Some(Err(error)) => {
                output.error(format_args!("{name}:{error}"));
                output.json(Refusal { name: &item.name, error: error.to_string() });
                codes.push(exit::BAD_USAGE);
            }
            Some(Ok(report)) => {
                emitted.extend(agenda.rule_of(item));
                if agenda.rule_of(item).is_none() && !emissions.is_empty() {
                    output.warn(format_args!("nothing is written for @{}, which is not read as a rule", item.name));
                }
                codes.push(exit_code(&report, args));
                output.json(report.json());
                show(report.to_string());
            }
        }
    }
    context.resources.halt().check()?;
    for Emission { name: member, write, file } in emissions {
        if emitted.is_empty() {
            return Err(Error::Usage(format!("there is no rule to write the {member} of")));
        }
        let text = write(&prover, &emitted, args.width);
        context.resources.halt().check()?;
        let text = text.map_err(|error| Error::Input(format!("{name}:{error}")))?;
        match file {
            Some(file) => file.write(&text)?,
            None => {
                output.text(&text);
                output.json_member(member, text);
            }
        }
    }
    Ok(PRECEDENCE.into_iter().rfind(|code| codes.contains(code)).unwrap_or(0))
}
