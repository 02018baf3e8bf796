//! A file of `@src` and `@tgt` functions.

use std::collections::HashSet;

use gepard_ir::spell_global;
use gepard_referee::{Question, Referee};
use gepard_validator::Reason;

use super::{Event, Observer, Selection, tell_all};
use crate::error::Error;
use crate::judge::{Input, Judged, Ruling};
use crate::text::code_lines;

/// The name of the function that `name` is the source or the target of.
fn partner(name: &str) -> Option<String> {
    let swapped = |(own, other): (&str, &str)| Some(format!("{other}{}", name.strip_prefix(own)?));
    [("src", "tgt"), ("tgt", "src")].into_iter().find_map(swapped)
}

/// A function such as `@srcset` that another calls is a helper, and no half of a pair.
fn is_called(input: &Input, name: &str) -> bool {
    let call = format!("{}(", spell_global(name));
    let mut is_inside = false;
    code_lines(&input.text).any(|line| {
        if line.contains("define ") {
            is_inside = line.contains(&call);
        }
        !is_inside && line.contains(&call)
    })
}

/// How the functions of a file pair up.
pub struct Pairing {
    pub whole: Vec<[String; 2]>,
    /// The verdicts on those that lack a partner.
    pub lonely: Vec<Judged>,
    /// Warnings of sources that nothing in the file could be the misspelt target of.
    pub spare: Vec<String>,
}

impl Pairing {
    /// Of the functions that are `named`, or of all if none is.
    pub fn of(input: &Input, named: &[String]) -> Self {
        let defined: HashSet<&str> = input.function_names().collect();
        let (mut whole, mut lonely) = (Vec::new(), Vec::new());
        for (name, partner) in input.function_names().filter_map(|name| Some((name, partner(name)?))) {
            let is_named = named.iter().any(|named| named == name || *named == partner);
            if !is_named && !named.is_empty() {
                continue;
            }
            if !defined.contains(partner.as_str()) {
                let reason = Reason::NoPartner { partner: spell_global(&partner) };
                let judged = Judged { name: name.to_owned(), ruling: Ruling::unknown(reason) };
                lonely.extend((is_named || !is_called(input, name)).then_some(judged));
            } else if name.starts_with("src") {
                whole.push([name.to_owned(), partner]);
            }
        }
        let is_stray = |name: &str| {
            !name.starts_with("src")
                && partner(name).is_none_or(|partner| !defined.contains(partner.as_str()))
                && !is_called(input, name)
        };
        if !lonely.is_empty() && !whole.is_empty() && named.is_empty() && !input.function_names().any(is_stray) {
            let warning = |judged: &Judged| format!("{} has no target, and is not judged", spell_global(&judged.name));
            return Self { whole, lonely: Vec::new(), spare: lonely.iter().map(warning).collect() };
        }
        Self { whole, lonely, spare: Vec::new() }
    }
}

/// Judges each `@srcX` against the `@tgtX` of the same module. One without the other is `unknown`.
pub fn pairs(referee: &mut Referee, input: &Input, selection: &Selection, observe: Observer) -> Result<(), Error> {
    let question = |subjects| Question { source: input.text.as_str().into(), target: None, subjects };
    if let Some(subjects) = selection.pair(input, input)? {
        return tell_all(referee, &question(subjects), observe);
    }
    if let Some(name) = selection.functions.iter().find(|name| partner(name).is_none()) {
        return Err(Error::Usage(format!("{} is no @src or @tgt; give a target file or --passes", spell_global(name))));
    }
    let Pairing { whole, lonely, spare } = Pairing::of(input, &selection.functions);
    if whole.is_empty() {
        let advice = "nothing to check: give a target file, --passes, or a file with @src and @tgt";
        return Err(Error::Usage(lonely.first().map_or_else(|| advice.to_owned(), Judged::headline)));
    }
    spare.into_iter().for_each(|warning| observe(Event::Warning(warning)));
    lonely.into_iter().for_each(|judged| observe(Event::Row(&judged.into())));
    tell_all(referee, &question(selection.pairs(whole)), observe)
}
