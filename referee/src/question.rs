use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Whether a target refines a source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question<'a> {
    pub source: Cow<'a, str>,
    /// Absent if both sides are in one module.
    pub target: Option<Cow<'a, str>>,
    pub subjects: Subjects,
}

/// What gets a verdict. Names are without the `@`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Subjects {
    /// All that the target must preserve.
    All,
    /// These functions, against their namesakes.
    Only(Vec<String>),
    /// The first function of each pair, against the second.
    Pairs(Vec<[String; 2]>),
}

impl Subjects {
    /// No name means all.
    pub fn named(names: &[String]) -> Self {
        if names.is_empty() { Self::All } else { Self::Only(names.to_vec()) }
    }

    pub(crate) fn include(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(names) => names.iter().any(|named| named == name),
            Self::Pairs(pairs) => pairs.iter().any(|[source, _]| source == name),
        }
    }
}

impl<'a> Question<'a> {
    pub fn modules(source: &'a str, target: &'a str) -> Self {
        Self { source: source.into(), target: Some(target.into()), subjects: Subjects::All }
    }

    /// About two functions of one module.
    pub fn pair(module: &'a str, names: [&str; 2]) -> Self {
        Self { source: module.into(), target: None, subjects: Subjects::Pairs(vec![names.map(str::to_owned)]) }
    }

    pub(crate) fn text_bytes(&self) -> usize {
        self.source.len() + self.target.as_ref().map_or(0, |target| target.len())
    }
}
