//! Finding runs that are worth comparing, and counting them.

use gepard_harness::oracles::closed::DefinedRun;

use crate::Trial;

/// How many inputs are tried in search of a defined run.
const ATTEMPTS: u64 = 3;

/// A run in which some of the result of `@f` is a number.
pub fn defined_run(trial: &mut Trial, module: &gepard_ir::Module) -> Option<DefinedRun> {
    let run = |attempt| {
        let input = trial.input(attempt);
        DefinedRun::new(&mut trial.oracle.referee, module, "f", &input).unwrap()
    };
    (0..ATTEMPTS).filter_map(run).find(|run| run.words[..run.driver.result_words].iter().any(Option::is_some))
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
        ("alias tags", has(&["!tbaa", "!noalias"])),
        ("helpers", has(&["define internal"])),
        ("loops", function.order.iter().any(goes_back)),
    ];
    families.into_iter().filter(|(_, present)| *present).for_each(|(label, _)| trial.count(label));
}
