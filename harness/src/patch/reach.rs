//! Whether an input has reached a patch, and in what way. It has if the builds with and without it give other results.

use std::collections::HashSet;

use gepard_ir::Module;

use crate::text::{code_lines, definition, stable_hash};

/// Whether two results differ only in how they are printed.
pub(crate) fn are_alike(ours: &str, theirs: &str) -> bool {
    let canonical = |text: &str| {
        let mut module: Module = gepard_ir::parse(text).ok()?;
        module.compact();
        let mut order = std::mem::take(&mut module.order);
        order.sort_by_key(|&id| module.globals[id].name.clone());
        module.order = order;
        Some(module.canonical_text())
    };
    ours == theirs || canonical(ours).is_some_and(|ours| Some(ours) == canonical(theirs))
}

/// Hashes of the instructions that only one of two results has, with their types, flags and kinds of constants. An input
/// with a new one has taken a fold somewhere new.
pub(crate) fn traits(ours: &str, theirs: &str) -> Vec<u32> {
    let [ours, theirs] =
        [ours, theirs].map(|text| code_lines(text).filter(|line| line.starts_with("  ")).collect::<HashSet<_>>());
    let blurred = |line: &&str| {
        let words = definition(line).map_or(*line, |(_, rest)| rest).split([' ', ',', '(', ')', '<', '>']);
        stable_hash(&words.map(kind_of_word).collect::<String>())
    };
    let mut traits: Vec<u32> = ours.symmetric_difference(&theirs).map(blurred).collect();
    traits.sort_unstable();
    traits.dedup();
    traits
}

fn kind_of_word(word: &str) -> &str {
    match word.parse::<i128>() {
        Ok(-1..=1) => word,
        Ok(number) if number.unsigned_abs() >> 63 != 0 => "huge",
        Ok(number) if number.unsigned_abs() >> 31 != 0 => "large",
        Ok(..-1) => "negative",
        Ok(_) => "positive",
        Err(_) if word.starts_with(['%', '#', '!']) => "value",
        Err(_) if word.starts_with(|first: char| first.is_ascii_digit() || first == '-') => "float",
        Err(_) => word,
    }
}
