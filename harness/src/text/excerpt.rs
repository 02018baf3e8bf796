//! Parts of a listing as a module of their own: with all that they mention, numbered anew, and without debug information.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::listing::{Listing, Sort, leading_name};

type Queue<T> = IndexSet<T, FxBuildHasher>;

/// The first lines of some definitions, with their attributes spelled out.
pub(crate) type Declarations = BTreeMap<String, String>;

pub(crate) struct Excerpt<'a> {
    listing: &'a Listing,
    text: String,
    /// What has been mentioned, in that order.
    groups: Queue<usize>,
    nodes: Queue<usize>,
    symbols: Queue<&'a str>,
    /// Types and comdats, where they are wanted.
    named: Option<Queue<&'a str>>,
    written_nodes: usize,
}

impl<'a> Excerpt<'a> {
    fn new(listing: &'a Listing, named: Option<Queue<&'a str>>) -> Self {
        let (text, groups, nodes, symbols, written_nodes) = Default::default();
        Self { listing, text, groups, nodes, symbols, named, written_nodes }
    }

    /// Some text with its attributes and metadata, which is no module.
    pub(super) fn of_text(listing: &'a Listing, text: &'a str) -> String {
        let mut excerpt = Self::new(listing, None);
        excerpt.copy(text);
        excerpt.copy_nodes();
        excerpt.with_groups()
    }

    pub fn of_symbol(listing: &'a Listing, name: &str) -> String {
        Self::of_text(listing, listing.text_of(name))
    }

    /// The symbols that one's text or metadata has.
    pub fn mentions(listing: &'a Listing, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut excerpt = Self::new(listing, None);
        excerpt.copy(listing.text_of(name));
        excerpt.copy_nodes();
        excerpt.symbols.into_iter()
    }

    /// These symbols, and those that they lead to through at most so many functions.
    pub fn reach(listing: &'a Listing, roots: impl IntoIterator<Item = &'a str>, depth: usize) -> BTreeSet<&'a str> {
        let mut reached: BTreeSet<&str> = roots.into_iter().collect();
        let mut pending: std::collections::VecDeque<_> = reached.iter().map(|&name| (name, depth)).collect();
        while let Some((name, left)) = pending.pop_front() {
            let is_function = listing.symbols.get(name).is_some_and(|symbol| symbol.sort != Sort::Other);
            if let Some(left) = left.checked_sub(is_function.into()) {
                pending.extend(Self::mentions(listing, name).filter(|it| reached.insert(it)).map(|it| (it, left)));
            }
        }
        reached
    }

    pub fn whole(listing: &'a Listing) -> String {
        let mut names: Vec<&str> = listing.symbols.keys().map(String::as_str).collect();
        names.sort_by_key(|name| listing.symbols[*name].span.start);
        Self::module(listing, names, |excerpt, name| excerpt.copy(listing.text_of(name)))
    }

    /// A function in surroundings that allow all that the module's do: other modules may call it and use its variables,
    /// and functions other than `bodies` are unknown.
    ///
    /// `updated` has the declarations of some of those as they are in another listing.
    pub fn around(listing: &'a Listing, root: &'a str, bodies: &BTreeSet<&str>, updated: &'a Declarations) -> String {
        let mut aliased = BTreeSet::new();
        Self::module(listing, vec![root], |excerpt, name| {
            let (text, linkage) = (listing.text_of(name), format!("{} ", listing.linkage(name)));
            let without_linkage = |text: &'a str, from: usize| match linkage.len() > 1 {
                true => text[from..]
                    .find(&linkage)
                    .map_or([text, ""], |at| [&text[..from + at], &text[from + at + linkage.len()..]]),
                false => [text, ""],
            };
            if listing.has_keyword(name, "alias") || listing.has_keyword(name, "ifunc") {
                aliased.extend(Self::mentions(listing, name));
            }
            let parts = match listing.symbols.get(name).map(|symbol| symbol.sort) {
                Some(Sort::Definition) if name != root && !bodies.contains(name) && !aliased.contains(name) => {
                    let head = updated.get(name).map_or(listing.head(name).0, String::as_str);
                    let [before, after] = without_linkage(&head["define".len()..], 0);
                    // Its name must not make it a function of the library.
                    vec!["declare", before, after, " nobuiltin\n"]
                }
                Some(Sort::Definition) if name == root && listing.is_local(name) => without_linkage(text, 0).into(),
                Some(Sort::Other) if listing.is_local(name) && !listing.has_keyword(name, "constant") => {
                    without_linkage(text, name.len()).into()
                }
                _ => vec![text],
            };
            parts.into_iter().for_each(|part| excerpt.copy(part));
        })
    }

    fn module(listing: &'a Listing, roots: Vec<&'a str>, mut copy: impl FnMut(&mut Self, &'a str)) -> String {
        let mut excerpt = Self::new(listing, Some(Queue::default()));
        excerpt.symbols.extend(roots);
        listing.header.iter().for_each(|span| excerpt.copy(&listing.text[span.clone()]));
        let (heading, mut next) = (std::mem::take(&mut excerpt.text), 0);
        while let Some(&name) = excerpt.symbols.get_index(next) {
            copy(&mut excerpt, name);
            // A comdat without a name has the symbol's.
            excerpt.mention_named(&name.replacen('@', "$", 1));
            excerpt.copy_nodes();
            next += 1;
        }
        let (body, mut next) = (std::mem::take(&mut excerpt.text), 0);
        while let Some(&name) = excerpt.named.as_ref().and_then(|named| named.get_index(next)) {
            excerpt.copy(&listing.text[listing.named[name].clone()]);
            next += 1;
        }
        excerpt.text = [heading, std::mem::take(&mut excerpt.text), body].concat();
        excerpt.with_groups()
    }

    fn mention_named(&mut self, name: &str) {
        if let Some(named) = &mut self.named {
            named.extend(self.listing.named.get_key_value(name).map(|(name, _)| name.as_str()));
        }
    }

    fn copy(&mut self, mut rest: &'a str) {
        let wants_named = self.named.is_some();
        let is_special =
            |byte: u8| matches!(byte, b'"' | b';' | b'#' | b'!' | b'@') || wants_named && b"%$".contains(&byte);
        while let Some(at) = rest.bytes().position(is_special) {
            self.text.push_str(&rest[..at]);
            rest = &rest[at..];
            let line = || &rest[..rest.find('\n').unwrap_or(rest.len())];
            let word = match rest.as_bytes()[0] {
                b'"' => &rest[..rest[1..].find('"').map_or(rest.len(), |at| at + 2)],
                b';' => line(),
                _ => leading_name(rest),
            };
            let is_record = word.starts_with("#dbg_") || word.starts_with("@llvm.dbg.");
            let length = if is_record { (line().len() + 1).min(rest.len()) } else { word.len() };
            match (word.as_bytes()[0], word[1..].parse::<usize>()) {
                _ if is_record => self.text.truncate(self.text.rfind('\n').map_or(0, |at| at + 1)),
                (b';', _) => {}
                (b'#', Ok(number)) => _ = write!(self.text, "#{}", self.groups.insert_full(number).0),
                (b'!', Ok(number)) => self.mention_node(number),
                (sigil, _) => {
                    self.text.push_str(word);
                    match sigil {
                        b'@' => _ = self.symbols.insert(word),
                        b'%' | b'$' => self.mention_named(word),
                        _ => {}
                    }
                }
            }
            rest = &rest[length..];
        }
        self.text.push_str(rest);
    }

    fn mention_node(&mut self, number: usize) {
        if !self.listing.node(number).trim_start_matches("distinct ").starts_with("!DI") {
            _ = write!(self.text, "!{}", self.nodes.insert_full(number).0);
        } else if self.text.ends_with('{') {
            self.text.push_str("null");
        } else {
            // Takes back `, !dbg ` or `, `.
            let kept = self.text.trim_end();
            let kept = kept
                .rsplit_once(' ')
                .filter(|(_, kind)| kind.starts_with('!') && !kind.ends_with(','))
                .map_or(kept, |it| it.0);
            self.text.truncate(kept.trim_end_matches(',').len());
        }
    }

    fn copy_nodes(&mut self) {
        while let Some(&number) = self.nodes.get_index(self.written_nodes) {
            _ = write!(self.text, "!{} = ", self.written_nodes);
            self.copy(self.listing.node(number));
            self.text.push('\n');
            self.written_nodes += 1;
        }
    }

    fn with_groups(mut self) -> String {
        for (new, &old) in self.groups.iter().enumerate() {
            let group = self.listing.groups.get(old).map_or("", |span| &self.listing.text[span.clone()]);
            _ = writeln!(self.text, "attributes #{new} = {group}");
        }
        self.text
    }
}
