//! What tells one bug from another. It is taken from the plainest module that a finding reduces to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// Operations that only bring a value to the fold.
const CARRIERS: [&str; 3] = ["phi", "extension", "bitcast"];

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Signature {
    /// The operations that the fold replaces, and those that it makes.
    pub removed: BTreeSet<String>,
    pub added: BTreeSet<String>,
    pub way: Way,
    pub kinship: Kinship,
}

/// The way in which a fold is wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Way {
    /// What goes wrong, in one word.
    pub harm: String,
    /// The flags, attributes and odd constants that the reproducer cannot do without.
    pub needs: BTreeSet<String>,
}

/// What other code does with the reproducer.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Kinship {
    /// The passes whose code others call, and that make the same wrong result.
    pub shared_with: BTreeSet<String>,
    /// Whether it fails, for each other installed release that could say.
    pub releases: BTreeMap<String, bool>,
}

fn listed(words: &BTreeSet<String>) -> String {
    Vec::from_iter(words.iter().map(String::as_str)).join(", ")
}

impl Signature {
    /// Whether the two are one fold, and wrong in one way. A fold that takes part of another's pattern is another.
    pub fn is_same_fold(&self, other: &Self) -> bool {
        let is_alike =
            |ours: &BTreeSet<String>, theirs| ours.symmetric_difference(theirs).all(|it| CARRIERS.contains(&&it[..]));
        self.is_like(other) && is_alike(&self.removed, &other.removed) && is_alike(&self.added, &other.added)
    }

    /// Whether one may be the other with more around it, and they are wrong in one way.
    pub fn is_like(&self, other: &Self) -> bool {
        let covers = |big: &Self, small: &Self| {
            small.removed.is_subset(&big.removed)
                && small.added.is_subset(&big.added)
                && small.removed.is_empty() == big.removed.is_empty()
        };
        self.way == other.way && (covers(self, other) || covers(other, self))
    }

    pub fn is_told_apart_from(&self, other: &Self) -> bool {
        let theirs = &other.kinship.releases;
        self.kinship.releases.iter().any(|(release, fails)| theirs.get(release).is_some_and(|it| it != fails))
    }

    /// Such as `fdiv, fneg to fdiv gives poison, with ninf`.
    pub fn title(&self) -> String {
        let fold = match (self.removed.is_empty(), self.added.is_empty()) {
            (true, true) => "an attribute, or a change of control flow,".to_owned(),
            (true, false) => format!("adding {}", listed(&self.added)),
            (false, true) => format!("folding {}", listed(&self.removed)),
            (false, false) if self.removed == self.added => format!("rewriting {}", listed(&self.removed)),
            (false, false) => format!("turning {} into {}", listed(&self.removed), listed(&self.added)),
        };
        let harm = match self.way.harm.as_str() {
            "ub" => "adds UB",
            "poison" => "adds poison",
            "calls" => "changes a call",
            "ending" => "changes how the function ends",
            "memory" => "changes memory",
            "global" => "changes a global",
            "hang" => "never ends",
            _ => "changes the result",
        };
        let needs = Some(&self.way.needs).filter(|needs| !needs.is_empty()).map(|it| format!(", given {}", listed(it)));
        format!("{fold} {harm}{}", needs.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::Signature;

    fn removing(operations: &[&str]) -> Signature {
        Signature { removed: operations.iter().map(|it| it.to_string()).collect(), ..Signature::default() }
    }

    #[test]
    fn only_what_carries_a_value_may_differ() {
        let sum = removing(&["getelementptr", "sum"]);
        assert!(sum.is_same_fold(&removing(&["getelementptr", "phi", "sum"])));
        assert!(!sum.is_same_fold(&removing(&["getelementptr", "sum", "trunc"])));
    }
}
