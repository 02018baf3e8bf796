//! Compares and shows printed IR as text. This works on any module that LLVM prints, even one that we cannot parse.

use std::collections::{BTreeSet, HashMap, HashSet};

use similar::{Algorithm, DiffTag};

use super::{Excerpt, Listing};

const CONTEXT_LINES: usize = 2;
const MAX_DIFF_LINES: usize = 24;
const MAX_LINE_CHARS: usize = 200;

/// The lines of a module without comments, blank lines or attribute groups.
pub(crate) fn code_lines(module: &str) -> impl Iterator<Item = &str> {
    let code =
        module.lines().map(|line| if line.contains('"') { line } else { line.split(';').next().unwrap_or(line) });
    code.map(str::trim_end)
        .filter(|line| !line.is_empty() && !line.starts_with("attributes ") && !line.trim_start().starts_with(';'))
}

fn is_name_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-$._".contains(character)
}

/// `line` with each local name and label replaced.
fn rename<'a>(line: &'a str, mut replace: impl FnMut(&'a str) -> String) -> String {
    if let Some(label) = line.strip_suffix(':').filter(|label| label.chars().all(is_name_char)) {
        return format!("{}:", replace(label));
    }
    let mut parts = line.split('%');
    let mut renamed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_at(part.find(|character| !is_name_char(character)).unwrap_or(part.len()));
        renamed.extend(["%", &replace(name), rest]);
    }
    renamed
}

/// The local names that `line` mentions, in order.
pub(crate) fn local_names(line: &str) -> impl Iterator<Item = &str> {
    line.split('%').skip(1).map(|part| part.split(|character| !is_name_char(character)).next().unwrap_or_default())
}

/// The name that `line` defines, and the rest of it.
pub(crate) fn definition(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("  %")?.split_once(" = ")
}

pub(crate) fn opcode(line: &str) -> &str {
    let words = definition(line).map_or(line, |(_, rest)| rest).split_whitespace();
    words.into_iter().find(|word| !word.ends_with("tail")).unwrap_or_default()
}

/// Equal for modules that differ only in the names of values and blocks.
pub(crate) fn normalized(module: &str) -> String {
    let mut numbers = HashMap::new();
    let mut number = |name| {
        let next = numbers.len();
        numbers.entry(name).or_insert(next).to_string()
    };
    code_lines(module).map(|line| rename(line, &mut number) + "\n").collect()
}

/// Shortens the names to which a looping pass has added suffix after suffix.
pub(crate) fn with_short_names(module: &str) -> String {
    let mut short_names: HashMap<&str, String> = HashMap::new();
    let mut uses_of_stem: HashMap<&str, usize> = HashMap::new();
    let mut shorten = |name| match str::split_once(name, '.') {
        Some((stem, suffixes)) if suffixes.matches('.').count() >= 2 => {
            let numbered =
                || format!("{stem}.v{}", uses_of_stem.entry(stem).and_modify(|uses| *uses += 1).or_insert(1));
            short_names.entry(name).or_insert_with(numbered).clone()
        }
        _ => str::to_owned(name),
    };
    code_lines(module).map(|line| rename(line, &mut shorten) + "\n").collect()
}

/// A message without the names and numbers that vary from case to case.
pub(crate) fn mask_names(message: &str) -> String {
    let mask = |word: &str| word.contains(['%', '@']) || word.contains(|character: char| character.is_ascii_digit());
    message.split(' ').map(|word| if mask(word) { "_" } else { word }).collect::<Vec<_>>().join(" ")
}

pub(crate) fn shortened(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE_CHARS) {
        Some((end, _)) => format!("{}... ({} characters)", &line[..end], line.len()),
        None => line.to_owned(),
    }
}

/// A line without the numbers that only count values, attribute groups and metadata.
pub(crate) fn likeness(line: &str) -> String {
    let mut is_counter = false;
    let is_kept = |&character: &char| {
        let is_dropped = is_counter && character.is_ascii_digit();
        is_counter = is_dropped || "%#!".contains(character);
        !is_dropped
    };
    line.chars().filter(is_kept).collect()
}

/// A short diff. Debug information, names that a pass made up, and numbers that only count do not make lines differ.
pub(crate) fn diff(before: &str, after: &str) -> String {
    let plain = |text: &str| {
        if text.contains("!dbg !") { Excerpt::whole(&Listing::new(text.to_owned())) } else { text.to_owned() }
    };
    let (before, after) = (&plain(before), &plain(after));
    let (old, new): (Vec<&str>, Vec<&str>) = (code_lines(before).collect(), code_lines(after).collect());
    let names = |lines: &[&'_ str]| lines.iter().flat_map(|line| local_names(line)).map(str::to_owned).collect();
    let (old_names, new_names): (HashSet<String>, HashSet<String>) = (names(&old), names(&new));
    let is_stable = |name: &str| old_names.contains(name) && new_names.contains(name) && name.parse::<u64>().is_err();
    let loose =
        |line: &&str| likeness(&rename(line, |name| if is_stable(name) { name.to_owned() } else { String::new() }));
    let mut keys: [Vec<String>; 2] = [&old, &new].map(|lines| lines.iter().map(loose).collect());
    if keys[0] == keys[1] {
        keys = [&old, &new].map(|lines| lines.iter().map(|line| (*line).to_owned()).collect());
    }
    let edits = similar::capture_diff_slices(Algorithm::Myers, &keys[0], &keys[1]);
    let mut shown = Vec::new();
    for group in similar::group_diff_ops(edits, CONTEXT_LINES) {
        if !shown.is_empty() {
            shown.push("   ...".to_owned());
        }
        for (tag, removed, added) in group.iter().map(|edit| edit.as_tag_tuple()) {
            let marked = |mark: char, lines: &[&str]| {
                lines.iter().map(|it| format!("{mark}{}", shortened(it))).collect::<Vec<_>>()
            };
            if tag == DiffTag::Equal {
                shown.extend(marked(' ', &new[added]));
            } else {
                shown.extend([marked('-', &old[removed]), marked('+', &new[added])].concat());
            }
        }
    }
    if shown.len() > MAX_DIFF_LINES {
        let hidden = shown.split_off(MAX_DIFF_LINES).len();
        shown.push(format!("   ... ({hidden} more lines)"));
    }
    shown.into_iter().map(|line| line + "\n").collect()
}

/// The lines of a diff that were removed or added, without their marks.
pub(crate) fn edited_lines(diff: &str) -> impl Iterator<Item = &str> {
    diff.lines().filter_map(|line| line.strip_prefix(['-', '+']))
}

/// Whether printed IR has a constant expression: an opcode, perhaps flags, and then a bracket.
pub(crate) fn has_constant_expression(text: &str) -> bool {
    const BEFORE_BRACKET: [&str; 34] = [
        "ptrtoint",
        "ptrtoaddr",
        "inttoptr",
        "bitcast",
        "addrspacecast",
        "getelementptr",
        "inbounds",
        "nusw",
        "nuw",
        "nsw",
        "exact",
        "add",
        "sub",
        "mul",
        "shl",
        "lshr",
        "ashr",
        "and",
        "or",
        "xor",
        "trunc",
        "zext",
        "sext",
        "select",
        "eq",
        "ne",
        "ult",
        "ule",
        "ugt",
        "uge",
        "slt",
        "sle",
        "sgt",
        "sge",
    ];
    text.match_indices(" (")
        .any(|(at, _)| text[..at].rsplit(' ').next().is_some_and(|word| BEFORE_BRACKET.contains(&word)))
}

/// The distinct opcodes of the instructions that a diff removes or adds.
pub(crate) fn edited_opcodes(diff: &str) -> String {
    let opcodes: BTreeSet<&str> = edited_lines(diff).filter(|line| line.starts_with(' ')).map(opcode).collect();
    Vec::from_iter(opcodes).join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constant_expressions_are_told_from_calls() {
        assert!(has_constant_expression("ret i8 ptrtoint (ptr @g to i8)"));
        assert!(!has_constant_expression("%x = call i8 (...) @add(<2 x i8> splat (i8 1))"));
    }

    #[test]
    fn only_names_are_normalized_away() {
        let module = |label: &str, name: &str, operand: &str| {
            format!("{label}:   ; preds = %x\n  %{name} = add i8 %a, %{operand}\n  br label %{label}\n")
        };
        assert_eq!(normalized(&module("l", "v", "b")), normalized(&module("7", "v.neg", "b")));
        assert_ne!(normalized(&module("l", "v", "b")), normalized(&module("l", "v", "a")));
    }

    #[test]
    fn a_diff_ignores_made_up_names() {
        let before = "  %t1 = add i8 %a, 1\n  %r = mul i8 %t1, 2\n";
        let after = "  %t9 = add i8 %a, 1\n  %r = shl i8 %t9, 1\n";
        assert_eq!(diff(before, after), "   %t9 = add i8 %a, 1\n-  %r = mul i8 %t1, 2\n+  %r = shl i8 %t9, 1\n");
    }
}
