//! What a pass run did to one function, in the terms of the program's author.

use std::fmt;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use super::ir::{definition, likeness, local_names};
use super::listing::Listing;

/// Where in the source a fault lies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The function's name in its own language, if that is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    /// `FILE:LINE:COLUMN`, where there is debug information.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
}

pub fn demangled(name: &str) -> Option<String> {
    let rust = rustc_demangle::try_demangle(name)
        .ok()
        .filter(|it| format!("{it:#}") != it.to_string() || name.starts_with("_R"));
    let cpp =
        || cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z"))?.demangle(&Default::default()).ok();
    rust.map(|name| format!("{name:#}")).or_else(cpp)
}

impl Origin {
    /// The place is that of an instruction that the pass removed or changed: one that `reason` names, or else the first.
    pub(crate) fn of([before, after]: [&Listing; 2], function: &str, reason: &str) -> Self {
        let spelled = gepard_ir::spell_global(function);
        let [old, new] = [before, after].map(|it| it.text_of(&spelled).lines().collect::<Vec<_>>());
        let keys = [&old, &new].map(|lines| lines.iter().map(|line| likeness(line)).collect::<Vec<_>>());
        let edits = similar::capture_diff_slices(Algorithm::Myers, &keys[0], &keys[1]);
        let edited = edits.iter().map(|edit| edit.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
        let (removed, added): (Vec<_>, Vec<_>) = edited.map(|(_, removed, added)| (&old[removed], &new[added])).unzip();
        let mut lines: Vec<(&Listing, &str)> = removed.concat().into_iter().map(|line| (before, line)).collect();
        lines.extend(added.concat().into_iter().map(|line| (after, line)));
        let is_named = |line: &str| definition(line).is_some_and(|(name, _)| local_names(reason).any(|it| it == name));
        // What only has a result was mostly removed because its users were.
        lines.sort_by_key(|(_, line)| (!is_named(line), definition(line).is_some()));
        let location = lines.into_iter().find_map(|(listing, line)| listing.place_of(line));
        Self { demangled: demangled(function), location }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.demangled.iter().try_for_each(|name| writeln!(f, "In {name}"))?;
        self.location.iter().try_for_each(|location| writeln!(f, "At {location}"))
    }
}
