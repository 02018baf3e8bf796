//! Plants faults, counts what becomes of each kind, and writes the smallest false proofs. Exits 1 if there are any.

use clap::Parser;
use gepard_crosscheck::{Answer, Exposed, Pair, SOLVER_BUDGET, Trial, shrink, trials, trials_of_step, validate_with};
use gepard_ir::{Version, parse};
use gepard_reference::Dice;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{fmt, fs, io};

#[derive(Parser)]
struct Arguments {
    /// How many faults to plant.
    #[arg(long, default_value_t = 10_000)]
    faults: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The folder for the false proofs.
    #[arg(long, default_value = "gepard-out/crosscheck")]
    out: PathBuf,
    /// How many false proofs of each kind to shrink and write.
    #[arg(long, default_value_t = 2)]
    keep: usize,
    /// A gepard that judges in place of the linked validator.
    #[arg(long)]
    gepard: Option<PathBuf>,
    /// The solver's budget for one pair.
    #[arg(long, default_value_t = SOLVER_BUDGET)]
    smt_to: u64,
    /// Runs the steps on long arrays of plain numbers, and judges them without undef inputs.
    #[arg(long, requires = "steps")]
    arrays: bool,
    /// Sources that `gepard cc --save-pairs` wrote. The faults are planted in their targets, and not in generated programs.
    steps: Vec<PathBuf>,
}

#[derive(Default)]
struct Counts {
    planted: usize,
    told_apart: usize,
    refuted: usize,
    falsely_proved: usize,
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { planted, told_apart, refuted, falsely_proved } = self;
        let undecided = told_apart - refuted - falsely_proved;
        write!(f, "{planted}\t{told_apart}\t{refuted}\t{undecided}\t{falsely_proved}")
    }
}

impl Counts {
    fn add(&mut self, judged: Option<&(Exposed, Answer)>) {
        self.planted += 1;
        if let Some((exposed, answer)) = judged {
            self.told_apart += 1;
            self.refuted += usize::from(*answer == Answer::Refuted);
            self.falsely_proved += usize::from(exposed.belies(*answer));
        }
    }
}

fn write_pair(stem: &Path, texts: [String; 2]) -> io::Result<[PathBuf; 2]> {
    let paths = ["src.ll", "tgt.ll"].map(|ending| stem.with_extension(ending));
    paths.iter().zip(texts).try_for_each(|(path, text)| fs::write(path, text))?;
    Ok(paths)
}

/// The pair, and the function that its first line names.
fn read_step(source: &Path) -> Option<(Pair, String)> {
    let target = source.to_str()?.strip_suffix(".src.ll")?.to_owned() + ".tgt.ll";
    let [source, target] = [source, target.as_ref()]
        .map(|path| fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())));
    let function = source.lines().next()?.strip_prefix("; function: @")?.trim_matches('"').to_owned();
    Some((Pair { source: parse(&source).ok()?, target: parse(&target).ok()?, version: Version::DEFAULT }, function))
}

fn ask(gepard: &Path, folder: &Path, pair: &Pair, smt_to: u64) -> io::Result<Answer> {
    let paths =
        write_pair(&folder.join("asked"), [&pair.source, &pair.target].map(|module| module.print(pair.version)))?;
    let flags = ["--json".to_owned(), format!("--smt-to={smt_to}"), format!("--llvm={}", pair.version.0)];
    let output = Command::new(gepard).arg("check").args(&paths).args(flags).output()?;
    paths.iter().try_for_each(fs::remove_file)?;
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let lines: Vec<_> = lines.collect::<Result<_, _>>()?;
    Ok(Answer::of(lines.iter().filter_map(|line| Some((line["verdict"].as_str()?, line["code"].as_str())))))
}

fn main() -> io::Result<ExitCode> {
    let Arguments { faults, seed, out, keep, gepard, smt_to, arrays, steps } = Arguments::parse();
    fs::create_dir_all(&out)?;
    let mut judge = |pair: &Pair| match &gepard {
        Some(gepard) => {
            ask(gepard, &out, pair, smt_to).unwrap_or_else(|error| panic!("cannot run {}: {error}", gepard.display()))
        }
        None => validate_with(pair, smt_to, !arrays),
    };

    let (mut total, mut counts) = (Counts::default(), BTreeMap::<String, Counts>::new());
    let mut false_proofs = BTreeMap::<String, Vec<Exposed>>::new();
    let mut dice = Dice::new(seed);
    let next = || match steps.len() {
        0 => trials(&mut dice),
        count => read_step(&steps[dice.below(count)])
            .map_or(Vec::new(), |(pair, function)| trials_of_step(pair, &function, arrays, &mut dice)),
    };
    for Trial { kind, exposed } in std::iter::repeat_with(next).flatten().take(faults) {
        let judged = exposed.map(|exposed| (judge(&exposed.pair), exposed)).map(|(answer, exposed)| (exposed, answer));
        total.add(judged.as_ref());
        counts.entry(kind.clone()).or_default().add(judged.as_ref());
        if let Some((exposed, _)) = judged.filter(|(exposed, answer)| exposed.belies(*answer)) {
            let smallest = false_proofs.entry(kind).or_default();
            smallest.push(exposed);
            smallest.sort_by_key(|it| (it.pair.source.instruction_count(), it.seed));
            smallest.dedup_by_key(|it| it.seed);
            smallest.truncate(keep);
        }
    }
    println!("planted\ttold apart\trefuted\tundecided\tfalsely proved\tfault");
    counts.iter().for_each(|(kind, counts)| println!("{counts}\t{kind}"));
    println!("{total}\tall");

    for (kind, smallest) in false_proofs {
        let stem = kind.replace('!', "md-").replace([' ', '.'], "-");
        let mut written = BTreeSet::new();
        for texts in smallest.into_iter().map(|it| if steps.is_empty() { shrink(it, &mut judge) } else { it }.texts()) {
            if written.insert(texts[1].clone()) {
                write_pair(&out.join(format!("{stem}-{}", written.len())), texts)?;
            }
        }
    }
    Ok(if total.falsely_proved == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
