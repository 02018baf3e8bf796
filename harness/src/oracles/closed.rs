//! What the interpreter and the processor say of a closed program. The tests of the semantics use this too.

use gepard_ir::{Attribute, DataLayout, Module};
use gepard_llvm::{Execution, Session};
use gepard_referee::Referee;
use gepard_validator::{Run, RunEnding, RunOptions};

pub use super::driver::Driver;
use crate::error::Error;
use crate::judge::Input;

const FUEL: u64 = 5000;
/// What x86-64 and AArch64 share.
const HOST_LAYOUT: &str = "e-i64:64-i128:128-n32:64-S128";

/// `None` stands for poison or undef, which any number refines.
pub type Word = Option<i64>;

/// A run that is free of undefined behaviour, and whose outcome no choice can change.
pub struct DefinedRun {
    pub driver: Driver,
    pub program: Input,
    pub words: Vec<Word>,
}

/// How a run on the processor compares with a [`DefinedRun`].
pub enum Native {
    Agrees,
    Differs(String),
    /// The process may lack a run-time routine, such as those for bfloat.
    NotCompiled,
}

/// Runs `@main`.
pub fn interpret(referee: &mut Referee, program: &str) -> Result<Option<Run>, Error> {
    let mut options = RunOptions::new(referee.options.version);
    options.fuel = FUEL;
    Ok(referee.run(program, "main", options)?.ok())
}

pub fn words(run: &Run) -> Option<Vec<Word>> {
    let RunEnding::Returned(text) = &run.ending else { return None };
    let text = text.trim_matches(['{', '}']).replace("partly undef, such as ", "");
    let word = |word: &str| {
        if word.starts_with("poison") || word == "undef" { Some(None) } else { word.parse().ok().map(Some) }
    };
    text.split(", ").map(word).collect()
}

/// `module` with this machine's layout, and without what asks for another processor.
pub fn for_host(module: &Module) -> Module {
    let layout = DataLayout::parse(HOST_LAYOUT).expect("the layout is well formed");
    let mut module = Module { layout, triple: None, asm: Vec::new(), ..module.clone() };
    for function in module.globals.values_mut().filter_map(|global| global.function_mut()) {
        function.attributes.0.retain(|attribute| !matches!(attribute, Attribute::Text(..)));
    }
    module
}

impl DefinedRun {
    /// `input` decides the arguments of `entry` and the memory.
    pub fn new(referee: &mut Referee, module: &Module, entry: &str, input: &[u8]) -> Result<Option<Self>, Error> {
        let Some(driver) = Driver::new(module, entry, input) else { return Ok(None) };
        let Ok(program) = Input::parse("", &driver.close(module, referee.options.version)) else { return Ok(None) };
        let run = interpret(referee, &program.text)?.filter(|run| run.deterministic);
        Ok(run.as_ref().and_then(words).map(|words| Self { driver, program, words }))
    }

    /// Says how `theirs`, a list of positions and words, contradicts this run.
    pub fn contradiction(&self, theirs: &[(usize, Word)]) -> Option<String> {
        let &(at, word) = theirs.iter().find(|&&(at, word)| self.words[at].is_some() && self.words[at] != word)?;
        let word = word.map_or("poison or undef".to_owned(), |number| number.to_string());
        Some(format!("word {at} is {word}, and the interpreter has {}", self.words[at]?))
    }

    /// Whether the interpreter gives the same words for another closed program.
    pub fn holds_of(&self, referee: &mut Referee, closed: &str) -> Result<bool, Error> {
        let theirs = interpret(referee, closed)?.as_ref().and_then(words);
        Ok(theirs
            .is_some_and(|theirs| self.contradiction(&theirs.into_iter().enumerate().collect::<Vec<_>>()).is_none()))
    }

    /// Compiles and runs a program that this run's driver closed, and that is [`for_host`].
    pub fn natively(&self, session: &mut Session, closed: &str) -> Result<Native, Error> {
        let ty = &self.driver.words_type;
        // The JIT gives a module without a layout its own.
        let text = format!(
            "{}define void @native(ptr %out) {{\n  %words = call {ty} @main()\n  store {ty} %words, ptr %out\n  ret void\n}}\n",
            closed.replace(HOST_LAYOUT, "")
        );
        Ok(match session.execute(&text, "native", 8 * self.words.len())? {
            Execution::Returned { buffer, .. } => {
                let theirs = buffer.as_chunks::<8>().0.iter().map(|&bytes| Some(i64::from_le_bytes(bytes)));
                self.contradiction(&theirs.enumerate().collect::<Vec<_>>()).map_or(Native::Agrees, Native::Differs)
            }
            Execution::Rejected(_) => Native::NotCompiled,
            Execution::Died(signature) => Native::Differs(format!("it dies: {signature}")),
            Execution::OverBudget => Native::Differs("it does not end".to_owned()),
        })
    }
}

/// Whether a run may depend on where the objects lie, on what a volatile load is given, or on which definition the
/// linker picks. Those are inputs and not choices, so `Run::deterministic` says nothing of them. Only pointers that
/// stay inside the arena can be compared, as unsigned numbers, or returned.
pub fn depends_on_surroundings(program: &str) -> bool {
    let has = |parts: &[&str]| parts.iter().any(|part| program.contains(part));
    let any_line = |test: &dyn Fn(&str) -> bool| program.lines().any(test);
    let compares = |line: &str| line.contains(" = icmp ") && line.contains(" ptr ");
    let sees_sign = |line: &str| [" slt ", " sle ", " sgt ", " sge ", " samesign "].iter().any(|it| line.contains(it));
    let returns = |line: &str| line.starts_with("  ret ") && line.contains("ptr");
    let leaves_arena = has(&[" global ", " constant ", " null", "alloca", "@malloc", "byval"])
        || any_line(&|line| line.contains("getelementptr") && !line.contains("inbounds"));
    has(&["ptrtoint", "ptrtoaddr", "inttoptr", "store ptr", "load ptr", "x ptr>", "ptrmask", "addrspace", "volatile"])
        || depends_on_linker(program)
        || any_line(&|line| compares(line) && sees_sign(line))
        || (leaves_arena && any_line(&|line| compares(line) || returns(line)))
}

/// Whether a definition may be replaced, so that the interpreter does not follow its calls.
pub fn depends_on_linker(program: &str) -> bool {
    let is_symbol = |line: &&str| ["@", "define ", "declare "].iter().any(|it| line.starts_with(it));
    let is_replaceable =
        |line: &str| [" weak ", " linkonce ", " extern_weak ", " common "].iter().any(|it| line.contains(it));
    program.lines().filter(is_symbol).any(is_replaceable)
}
