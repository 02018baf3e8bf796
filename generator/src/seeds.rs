//! The seed corpus, which is part of the binary. `seeds` is a link to `corpus/seeds`, which `cargo package` follows.

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$((concat!($name, ".ll"), include_str!(concat!("../seeds/", $name, ".ll")))),*]
    };
}

/// The name and the text of each seed file. A file is like one of LLVM's regression tests: `RUN` lines, and many small
/// functions that those passes change. Some functions need a newer LLVM than 15.
pub const SEEDS: &[(&str, &str)] = embed![
    "add-sub",
    "addresses",
    "attributes",
    "bit-counts",
    "bitwise",
    "branches",
    "calls",
    "casts",
    "compare",
    "floats",
    "forwarding",
    "inductions",
    "invariants",
    "library",
    "logic",
    "min-max",
    "mul-div",
    "numbers",
    "phis",
    "ranges",
    "redundancy",
    "regrouping",
    "select",
    "shifts",
    "straight-lanes",
    "switches",
    "transfers",
    "vector-loops",
    "vectors",
];
