//! Tests the validator against the reference interpreter. It plants faults in small programs, and if a context tells
//! the result from the original, the validator must not prove it.

mod faults;
mod judge;
mod programs;
mod shrink;

pub use judge::{Answer, SOLVER_BUDGET, validate, validate_with};
pub use shrink::shrink;

use gepard_ir::{Cfg, Function, Module, Version};
use gepard_reference::{Context, Dice, Difference, Program, Witnesses};

/// The function that contexts call.
const ENTRY: &str = "f";

/// How many contexts are drawn for a program.
const CONTEXTS: usize = 64;

/// How many faults are planted in one program, one at a time. They share the cost of its contexts.
const FAULTS: usize = 32;
const FAULTS_OF_STEP: usize = 8;
/// One program in so many is the generator's.
const KERNEL_SHARE: usize = 2;

/// A program, and the same with one change.
#[derive(Clone)]
pub struct Pair {
    pub source: Module,
    pub target: Module,
    /// The LLVM whose LangRef both follow.
    pub version: Version,
}

/// A copy that the reference can run: it has the greatest `vscale` that the source allows.
fn scaled(module: &Module, source: &Module) -> Module {
    let mut scaled = module.clone();
    scaled.layout.vscale = source.functions().find_map(|(_, it)| it.attributes.vscale_range()).map(|[_, most]| most);
    scaled
}

fn program(module: &Module, version: Version) -> Option<Program<'_>> {
    Some(Program::new(module, ENTRY)?.under(version))
}

/// One planted fault. It may be harmless.
pub struct Trial {
    /// Such as `add nofree to a declaration`.
    pub kind: String,
    /// Present if a context tells the two programs apart.
    pub exposed: Option<Exposed>,
}

#[derive(Clone)]
pub struct Exposed {
    pub pair: Pair,
    pub difference: Difference,
    /// That of the contexts, which is the same for all faults in one program.
    pub seed: u64,
}

impl Exposed {
    /// Whether this answer is a false proof. A bound is an excuse only for what it names.
    pub fn belies(&self, answer: Answer) -> bool {
        let loops = |module: &Module| module.functions().any(|(id, it)| has_loop(&module.globals[id].name, it));
        let recurses = self.difference.context.as_ref().is_some_and(|context| context.calls_back());
        let is_within_bound = !recurses && !loops(&self.pair.source) && !loops(&self.pair.target);
        match answer {
            Answer::Correct => true,
            Answer::Bounded => is_within_bound,
            Answer::ForDefinedInputs => {
                is_within_bound && !self.difference.context.as_ref().is_some_and(Context::has_undef_beyond_arguments)
            }
            Answer::Undecided | Answer::Refuted => false,
        }
    }

    /// Both modules, with the context in a comment before the first.
    pub fn texts(&self) -> [String; 2] {
        let comment: String = self.difference.to_string().lines().map(|line| format!("; {line}\n")).collect();
        let version = self.pair.version;
        [
            format!("; LLVM {}\n", version.0) + &comment + &self.pair.source.print(version),
            self.pair.target.print(version),
        ]
    }
}

fn has_loop(name: &str, function: &Function) -> bool {
    if function.is_declaration() {
        // A string function loops over characters.
        return ["str", "stp", "mem", "wcs"].iter().any(|prefix| name.starts_with(prefix));
    }
    let cfg = Cfg::new(function);
    cfg.reverse_postorder().iter().any(|&from| function.successors(from).iter().any(|&to| cfg.dominates(to, from)))
}

/// Makes one program and plants faults in it. There are none if no context gives it a defined run.
pub fn trials(dice: &mut Dice) -> Vec<Trial> {
    let is_kernel = dice.one_in(KERNEL_SHARE);
    let version = if dice.one_in(3) { Version::NEWEST } else { Version::DEFAULT };
    let source = if is_kernel { programs::kernel(dice, version) } else { programs::generate(dice) };
    let seed = dice.bits();
    let runnable = scaled(&source, &source);
    let witnesses = Witnesses::gather(program(&runnable, version).expect("each program has its entry"), seed, CONTEXTS);
    let count = if witnesses.count() == 0 { 0 } else { FAULTS };
    let trial = |(kind, target): (String, Module)| {
        let difference = program(&scaled(&target, &source), version).and_then(|target| witnesses.tell_apart(target));
        let exposed = difference.map(|difference| Exposed {
            pair: Pair { source: source.clone(), target, version },
            difference,
            seed,
        });
        Trial { kind, exposed }
    };
    let plant = |number: usize| match number % 2 {
        1 if is_kernel => faults::mutate(&source, dice, version),
        _ => faults::plant(&source, dice),
    };
    (0..count).filter_map(plant).map(trial).collect()
}

/// Plants faults in what a pass made of a function. There are none if the reference already objects to that.
pub fn trials_of_step(
    Pair { mut source, mut target, version }: Pair,
    function: &str,
    on_arrays: bool,
    dice: &mut Dice,
) -> Vec<Trial> {
    for module in [&mut source, &mut target] {
        let Some(id) =
            module.find_global(function).filter(|_| function == ENTRY || module.find_global(ENTRY).is_none())
        else {
            return Vec::new();
        };
        module.globals[id].name = ENTRY.into();
    }
    let program = |module| program(module, version).map(|it| if on_arrays { it.on_arrays() } else { it });
    let seed = dice.bits();
    let Some((old, new)) = program(&source).zip(program(&target)) else { return Vec::new() };
    let witnesses = Witnesses::gather(old, seed, CONTEXTS / 2);
    if witnesses.count() == 0 || witnesses.tell_apart(new).is_some() {
        return Vec::new();
    }
    let planted: Vec<_> = (0..FAULTS_OF_STEP).filter_map(|_| faults::plant_in_code(&target, dice)).collect();
    let trial = |(kind, target): &(String, Module)| {
        let runnable = self::program(target, version).map(|it| if on_arrays { it.on_arrays() } else { it });
        let pair = || Pair { source: source.clone(), target: target.clone(), version };
        let exposed = runnable.and_then(|it| witnesses.tell_apart(it)).map(|difference| Exposed {
            pair: pair(),
            difference,
            seed,
        });
        Trial { kind: kind.clone(), exposed }
    };
    planted.iter().map(trial).collect()
}

/// Runs one program's trials, and describes the first false proof.
pub fn false_proof(dice: &mut Dice) -> Option<String> {
    trials(dice).into_iter().find_map(|Trial { kind, exposed }| {
        let exposed = exposed.filter(|exposed| exposed.belies(validate(&exposed.pair)))?;
        let [source, target] = shrink(exposed, &mut validate).texts();
        Some(format!("a false proof: {kind}\n\n{source}\n; The target:\n{target}"))
    })
}
