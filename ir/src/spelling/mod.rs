//! Spellings that the parser and the printer must agree on.

pub mod float;
pub mod keywords;
pub mod name;

/// Whether this line is the `*** IR Dump After ... ***` of `-print-after` and its kin. Older versions print it bare,
/// and newer ones as a comment.
pub fn is_dump_banner(line: &str) -> bool {
    line.trim_start_matches([';', ' ', '\t']).starts_with("*** IR ") && line.trim_end().ends_with("***")
}
