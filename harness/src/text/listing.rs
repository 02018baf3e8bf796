//! A module as LLVM prints it, cut into its parts. That takes a small part of the time that parsing does, so the cost of a
//! pass run can follow what it changed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::excerpt::Excerpt;

pub(super) type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Definition,
    Declaration,
    /// A variable, an alias or an ifunc.
    Other,
}

pub(crate) struct Symbol {
    pub sort: Sort,
    pub(super) span: Span,
    /// Of its text, attributes and metadata, however those are numbered, and without debug information.
    pub digest: blake3::Hash,
}

#[derive(Default)]
pub(crate) struct Listing {
    pub text: String,
    /// By their names as they are spelled, with the `@`.
    pub symbols: BTreeMap<String, Symbol>,
    /// Types and comdats.
    pub(super) named: FxHashMap<String, Span>,
    /// What follows the `=` of each attribute group and of each node, by its number.
    pub(super) groups: Vec<Span>,
    pub(super) nodes: Vec<Span>,
    /// The target, assembly and named metadata.
    pub(super) header: Vec<Span>,
}

const LINKAGES: [&str; 10] = [
    "private",
    "internal",
    "linkonce",
    "linkonce_odr",
    "available_externally",
    "weak",
    "weak_odr",
    "common",
    "appending",
    "extern_weak",
];
/// What may follow a function's attributes.
const TRAILERS: [&str; 8] =
    [" section ", " partition ", " comdat", " gc ", " prefix ", " prologue ", " personality ", " !"];

/// The name that `text` starts with, with its sigil.
pub(super) fn leading_name(text: &str) -> &str {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-$._".contains(byte);
    let end = match text[1..].strip_prefix('"') {
        Some(quoted) => quoted.find('"').map_or(text.len(), |at| at + 3),
        None => 1 + text[1..].bytes().take_while(is_plain).count(),
    };
    &text[..end]
}

/// `@a` is `a`, and so is `@"\61"`.
pub(crate) fn unspelled(spelled: &str) -> String {
    match spelled[1..].strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
        Some(quoted) => gepard_ir::read_name(quoted),
        None => spelled[1..].to_owned(),
    }
}

fn note_numbered(table: &mut Vec<Span>, line: &str, start: usize) -> Option<()> {
    let (number, rest) = line.trim_end().split_once(" = ")?;
    let (number, end) = (number.rsplit(['#', '!']).next()?.parse::<usize>().ok()?, start + line.trim_end().len());
    table.resize(table.len().max(number + 1), 0..0);
    table[number] = end - rest.len()..end;
    Some(())
}

impl Listing {
    pub fn new(text: String) -> Self {
        Self::with_digests(text, |_| None)
    }

    /// The module after a pass has run on one function. A change to another would show in the next listing that is made anew.
    pub fn after_run_on(&self, function: &str, text: String) -> Self {
        let changed = gepard_ir::spell_global(function);
        let is_known = self.symbols.contains_key(&changed);
        let other =
            |name: &str| self.symbols.get(name).filter(|it| is_known && it.sort == Sort::Definition && name != changed);
        Self::with_digests(text, |name| Some(other(name)?.digest))
    }

    fn with_digests(text: String, known: impl Fn(&str) -> Option<blake3::Hash>) -> Self {
        let (mut listing, mut symbols, mut start) = (Self::default(), Vec::new(), 0);
        while start < text.len() {
            let rest = &text[start..];
            let ending = if rest.starts_with("define ") { "\n}\n" } else { "\n" };
            let part = &rest
                [..memchr::memmem::find(rest.as_bytes(), ending.as_bytes()).map_or(rest.len(), |at| at + ending.len())];
            let span = start..start + part.len();
            match part.as_bytes() {
                [b'@', ..] => symbols.push((Sort::Other, span)),
                [b'd', b'e', b'f', ..] => symbols.push((Sort::Definition, span)),
                [b'd', b'e', b'c', ..] => symbols.push((Sort::Declaration, span)),
                [b'%' | b'$', ..] => drop(listing.named.insert(leading_name(part).to_owned(), span)),
                [b'a', ..] => _ = note_numbered(&mut listing.groups, part, start),
                [b'!', b'0'..=b'9', ..] => _ = note_numbered(&mut listing.nodes, part, start),
                _ if part.starts_with("!llvm.dbg.") => {}
                [b'!' | b't' | b'm', ..] => listing.header.push(span),
                _ => {}
            }
            start += part.len();
        }
        listing.text = text;
        let symbol = |(sort, span): (Sort, Span)| {
            let text = &listing.text[span.clone()];
            let name = leading_name(&text[text.find('@')?..]).to_owned();
            let digest = known(&name).unwrap_or_else(|| blake3::hash(Excerpt::of_text(&listing, text).as_bytes()));
            Some((name, Symbol { sort, span, digest }))
        };
        listing.symbols = symbols.into_iter().filter_map(symbol).collect();
        listing
    }

    pub fn text_of(&self, name: &str) -> &str {
        self.symbols.get(name).map_or("", |symbol| &self.text[symbol.span.clone()])
    }

    pub(super) fn node(&self, number: usize) -> &str {
        self.nodes.get(number).map_or("", |span| &self.text[span.clone()])
    }

    /// What the module as a whole tells the linker and the target.
    pub fn heading(&self) -> String {
        let lines = self.header.iter().map(|span| &self.text[span.clone()]);
        Excerpt::of_text(self, &lines.filter(|line| !line.starts_with("!llvm.module.flags")).collect::<String>())
    }

    /// The empty string for the usual one.
    pub fn linkage(&self, name: &str) -> &str {
        let text = self.text_of(name);
        let rest = text.strip_prefix(name).map_or(text, |rest| rest.trim_start());
        rest.split(' ').nth(1).filter(|word| LINKAGES.contains(word)).unwrap_or_default()
    }

    pub fn is_local(&self, name: &str) -> bool {
        LINKAGES[..2].contains(&self.linkage(name))
    }

    pub fn is_discardable(&self, name: &str) -> bool {
        LINKAGES[..5].contains(&self.linkage(name))
    }

    /// Whether it is a constant, an alias or an ifunc.
    pub(super) fn has_keyword(&self, name: &str, keyword: &str) -> bool {
        let words = self.text_of(name).strip_prefix(name).unwrap_or_default().split(' ');
        words.take_while(|word| *word != "global" && !word.contains('"')).any(|word| word == keyword)
    }

    /// The first line of a definition, up to the end of its attributes, and the rest of that line.
    pub(super) fn head(&self, name: &str) -> (&str, &str) {
        let line = self.text_of(name).lines().next().unwrap_or_default().trim_end_matches(" {");
        let after_name = line.find(name).map_or(0, |at| at + name.len());
        let end = TRAILERS.iter().filter_map(|word| line[after_name..].find(word)).min();
        line.split_at(end.map_or(line.len(), |end| after_name + end))
    }

    /// The first line of a definition, in words that mean the same in any state of the module.
    pub fn declaration(&self, name: &str) -> String {
        let group = |word: &str| {
            Some(
                self.text[self.groups.get(word.strip_prefix('#')?.parse::<usize>().ok()?)?.clone()]
                    .trim_matches(['{', '}']),
            )
        };
        self.head(name).0.split(' ').map(|word| group(word).unwrap_or(word)).collect::<Vec<_>>().join(" ")
    }

    /// How often the text of one symbol calls another by name.
    pub fn calls(&self, caller: &str, callee: &str) -> usize {
        self.text_of(caller).matches(&format!("{callee}(")).count()
    }

    /// The symbols whose text has this one, once for each time, and whether that is a call.
    fn users(&self, name: &str) -> impl Iterator<Item = (Option<&str>, bool)> {
        let is_whole = move |&at: &usize| leading_name(&self.text[at..]) == name;
        let places = memchr::memmem::find_iter(self.text.as_bytes(), name.as_bytes()).filter(is_whole);
        let own = self.symbols.get(name).and_then(|it| Some(it.span.start + self.text_of(name).find(name)?));
        places.filter(move |&at| Some(at) != own).map(move |at| {
            let user = self.symbols.iter().find(|(_, symbol)| symbol.span.contains(&at));
            (user.map(|(name, _)| name.as_str()), self.text[at + name.len()..].starts_with('('))
        })
    }

    /// `None` if the function is also used in another way.
    pub fn only_callers(&self, name: &str) -> Option<BTreeSet<&str>> {
        self.users(name).map(|(user, is_call)| user.filter(|_| is_call)).collect()
    }

    /// The inliner empties a function that is no longer needed, and removes it later.
    pub fn is_abandoned(&self, name: &str) -> bool {
        let body = self.text_of(name).lines().skip(1).map(str::trim).filter(|line| !line.ends_with(':'));
        self.is_discardable(name) && body.eq(["unreachable", "}"]) && self.users(name).next().is_none()
    }

    /// What the linker is told of a function.
    pub fn linking(&self, name: &str) -> Vec<&str> {
        const WORDS: &str = "dso_local hidden protected dllexport dllimport unnamed_addr local_unnamed_addr";
        let (head, trailer) = self.head(name);
        let words = head.split(' ').filter(|word| WORDS.split(' ').any(|known| known == *word));
        let alignment = head.rsplit(')').next().and_then(|attributes| attributes.split(" align ").nth(1));
        let trailer = trailer.split(" personality ").next().and_then(|rest| rest.split(" !").next());
        words.chain([self.linkage(name)]).chain(alignment).chain(trailer).collect()
    }

    /// The file, line and column of an instruction, if it has them.
    pub fn place_of(&self, instruction: &str) -> Option<String> {
        let field = |node: &'_ str, key: &str| Some(node.split_once(key)?.1.split([',', ')']).next()?.to_owned());
        let linked = |node: &str, key: &str| Some(self.node(field(node, key)?.trim().parse().ok()?));
        let location = linked(instruction, "!dbg !")?;
        let file = linked(linked(location, "scope: !")?, "file: !")?.split_once("filename: \"")?.1.split('"').next()?;
        let line = field(location, "line: ").filter(|line| line != "0")?;
        let column = field(location, "column: ").map(|column| format!(":{column}")).unwrap_or_default();
        Some(format!("{}:{line}{column}", gepard_ir::read_name(file)))
    }
}
