//! What the interpreter says of a closed program.

use gepard_harness::Input;
use gepard_ir::Version;
use gepard_validator::{Run, RunEnding, RunOptions, run};

use crate::Trial;
use crate::closed::Driver;
use crate::pairs::parsed;

const FUEL: u64 = 5000;
/// How many inputs are tried in search of a defined run.
const ATTEMPTS: u64 = 3;

/// `None` stands for poison or undef, which any number refines.
pub type Word = Option<i64>;

/// A run that is free of undefined behaviour, and whose outcome no choice can change.
pub struct DefinedRun {
    pub driver: Driver,
    pub program: Input,
    pub words: Vec<Word>,
}

/// Runs `@main`.
pub fn interpret(program: &Input, version: Version) -> Run {
    let mut options = RunOptions::new(version);
    options.fuel = FUEL;
    run(&program.module, program.module.find_global("main").unwrap(), &options).unwrap()
}

pub fn words(run: &Run) -> Option<Vec<Word>> {
    let RunEnding::Returned(text) = &run.ending else { return None };
    let text = text.trim_matches(['{', '}']).replace("partly undef, such as ", "");
    let word = |word: &str| (!["poison", "undef"].contains(&word)).then(|| word.parse().expect(&text));
    Some(text.split(", ").map(word).collect())
}

impl DefinedRun {
    pub fn new(module: &gepard_ir::Module, input: &[u8], version: Version) -> Option<Self> {
        let driver = Driver::new(module, input);
        let program = parsed(&driver.close(module, version));
        let run = interpret(&program, version);
        let words = words(&run).filter(|_| run.deterministic)?;
        Some(Self { driver, program, words })
    }

    /// A run in which some of the result of `@f` is a number.
    pub fn find(trial: &Trial, module: &gepard_ir::Module) -> Option<Self> {
        let runs = (0..ATTEMPTS).filter_map(|attempt| Self::new(module, &trial.input(attempt), trial.oracle.version()));
        runs.into_iter().find(|run| run.words[..run.driver.result_words].iter().any(Option::is_some))
    }

    /// Says how `theirs`, a list of positions and words, contradicts this run.
    pub fn contradiction(&self, theirs: &[(usize, Word)]) -> Option<String> {
        let &(at, word) = theirs.iter().find(|&&(at, word)| self.words[at].is_some() && self.words[at] != word)?;
        let word = word.map_or("poison or undef".to_owned(), |number| number.to_string());
        Some(format!("word {at} is {word}, and the interpreter has {}", self.words[at]?))
    }
}

/// Whether a run may depend on where the objects lie. Addresses are inputs and not choices, so `Run::deterministic`
/// says nothing of them. Only pointers that stay inside the arena can be compared, as unsigned numbers, or returned.
pub fn depends_on_addresses(program: &str) -> bool {
    let has = |parts: &[&str]| parts.iter().any(|part| program.contains(part));
    let any_line = |test: &dyn Fn(&str) -> bool| program.lines().any(test);
    let compares = |line: &str| line.contains(" = icmp ") && line.contains(" ptr ");
    let is_signed = |line: &str| [" slt ", " sle ", " sgt ", " sge "].iter().any(|it| line.contains(it));
    let returns = |line: &str| line.starts_with("  ret ") && line.contains("ptr");
    let leaves_arena = has(&["@g", " null", "alloca", "@malloc", "byval"])
        || any_line(&|line| line.contains("getelementptr") && !line.contains("inbounds"));
    has(&["ptrtoint", "ptrtoaddr", "inttoptr", "store ptr", "load ptr", "x ptr>", "ptrmask"])
        || any_line(&|line| compares(line) && is_signed(line))
        || (leaves_arena && any_line(&|line| compares(line) || returns(line)))
}

/// Counts a comparison, and each family of constructs that its program has.
pub fn count_compared(trial: &mut Trial, module: &gepard_ir::Module) {
    let text = module.print(trial.oracle.version());
    let function = module.globals[module.find_global("f").unwrap()].function().unwrap();
    let position = |block| function.order.iter().position(|other| *other == block);
    let goes_back = |&block: &_| function.successors(block).into_iter().any(|next| position(next) <= position(block));
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    let families = [
        ("compared", true),
        ("floats", has(&["half ", "float ", "double ", "half>", "float>", "double>"])),
        ("vectors", has(&["<2 x ", "<3 x ", "<4 x ", "<8 x "])),
        ("intrinsics", has(&["@llvm."])),
        ("memory", has(&[" load ", " store "])),
        ("loops", function.order.iter().any(goes_back)),
    ];
    families.into_iter().filter(|(_, present)| *present).for_each(|(label, _)| trial.count(label));
}
