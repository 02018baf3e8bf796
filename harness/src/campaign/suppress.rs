//! Findings that the owner of a campaign has accepted for now.

use serde::Deserialize;

use crate::store::Entry;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suppression {
    /// A finding's id or cause, in which `*` stands for any text.
    pub cause: String,
    pub reason: String,
    /// Major versions of LLVM.
    pub versions: Vec<u32>,
}

impl Suppression {
    pub(super) fn matches(&self, entry: &Entry) -> bool {
        // The name of any folder of a cause stands for them all.
        let pattern = Entry::without_variant(&self.cause);
        matches_pattern(pattern, entry.cause_id()) || matches_pattern(&self.cause, &entry.cause)
    }
}

fn matches_pattern(pattern: &str, text: &str) -> bool {
    // No character stands for just one other.
    wildmatch::WildMatchPattern::<'*', '\0'>::new(pattern).matches(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text_and_nothing_else_does() {
        let cause = "gvn: miscompile: load,phi";
        for pattern in [cause, "gvn: *", "*load*", "gvn*: mis*phi", "*"] {
            assert!(matches_pattern(pattern, cause), "{pattern}");
        }
        for pattern in ["gvn", "g?n: *", "newgvn: *", "*phi*load*", "*load", "gvn: miscompile: load*load,phi"] {
            assert!(!matches_pattern(pattern, cause), "{pattern}");
        }
    }
}
