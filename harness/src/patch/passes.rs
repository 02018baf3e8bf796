//! Guesses at the names of the passes that a file belongs to. Only LLVM can say which of them exist.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use heck::ToKebabCase;
use regex_lite::Regex;

/// The files and folders whose names do not give their pass.
const NAMED_OTHERWISE: &[(&str, &str)] = &[
    ("InstructionSimplify", "instsimplify"),
    ("ConstantFold", "instsimplify"),
    ("ValueTracking", "instcombine"),
    ("KnownBits", "instcombine"),
    ("SimplifyLibCalls", "instcombine"),
    ("PatternMatch", "instcombine"),
    ("ConstantRange", "correlated-propagation"),
    ("LazyValueInfo", "correlated-propagation"),
    ("CorrelatedValuePropagation", "correlated-propagation"),
    ("AggressiveInstCombine", "aggressive-instcombine"),
    ("TruncInstCombine", "aggressive-instcombine"),
    ("MemCpyOpt", "memcpyopt"),
    ("IndVarSimplify", "indvars"),
    ("SimplifyIndVar", "indvars"),
    ("ScalarEvolution", "indvars"),
    ("LoopIdiom", "loop-idiom"),
    ("LoopStrengthReduce", "loop-reduce"),
    ("LoopUnroll", "loop-unroll"),
    ("LoopRotat", "loop-rotate"),
    ("LoopVectoriz", "loop-vectorize"),
    ("VPlan", "loop-vectorize"),
    ("SCCP", "sccp"),
    ("Inline", "inline"),
    ("ArgumentPromotion", "argpromotion"),
    ("DeadArgumentElimination", "deadargelim"),
    ("TailRecursionElimination", "tailcallelim"),
    ("PromoteMemoryToRegister", "mem2reg"),
    ("PhaseOrdering", "default<O2>"),
];

/// How a plugin tells its passes in a pipeline.
static REGISTERED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"Name\s*(?:[=!]=|\.(?:equals|compare|starts_with|consume_front)\()\s*"([a-z][\w.-]*)""#)
        .expect("it is valid")
});

/// `VectorCombine` may be `vector-combine`, `vectorcombine` or `vc`.
fn spellings(name: &str) -> Vec<String> {
    let listed =
        NAMED_OTHERWISE.iter().filter(|(start, _)| name.starts_with(start)).map(|(_, pass)| (*pass).to_owned());
    let dashed = name.trim_start_matches("lib").trim_end_matches("Pass").to_kebab_case();
    let initials: String = dashed.split('-').filter_map(|word| word.chars().next()).collect();
    let guesses = [dashed.clone(), dashed.replace('-', ""), initials];
    listed.chain(guesses.into_iter().filter(|guess| guess.len() > 2)).collect()
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// LLVM keeps a pass's tests in a folder of its name, and those for one target below that.
pub(super) fn of_test(path: &Path) -> Vec<String> {
    path.ancestors().skip(1).take(2).flat_map(|folder| spellings(stem(folder))).collect()
}

/// For each pass that the file may hold, what it may be called.
pub(super) fn of_code(path: &Path, code: &str, plugins: &[PathBuf]) -> Vec<Vec<String>> {
    let registered =
        REGISTERED.captures_iter(code).filter(|_| !plugins.is_empty()).map(|found| vec![found[1].to_owned()]);
    let places = path.ancestors().take(2).chain(plugins.iter().map(PathBuf::as_path));
    registered.chain([places.flat_map(|place| spellings(stem(place))).collect()]).collect()
}
