//! Links many small modules into one, and takes the result apart again.
//!
//! `opt` reads one module and takes a hundred times longer to start than to optimize a generated case. Function
//! passes treat each function apart, so cases can share a module once their names are made distinct: globals and
//! types get a prefix, and metadata and attribute groups an offset. A declaration keeps its name, which has meaning
//! for intrinsics and library functions, unless another case declares that name differently.
//!
//! This works on lines as LLVM prints them. A module with anything unusual is left to run alone.

use std::collections::{BTreeSet, HashMap, HashSet};

const PREFIX: &str = "gepard.case.";
/// The metadata and attribute group numbers that each case may use.
const NUMBERS_PER_CASE: usize = 10_000;

pub(crate) struct Batch<'a> {
    /// Each case's position in the caller's list, and its text.
    cases: Vec<(usize, Module<'a>)>,
}

impl<'a> Batch<'a> {
    /// Sorts the inputs that can be linked by data layout and triple.
    pub fn group(inputs: &[&'a str]) -> Vec<Self> {
        let mut batches: Vec<Self> = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            let Some(module) = Module::split(input).filter(Module::is_linkable) else { continue };
            match batches.iter_mut().find(|batch| batch.cases[0].1.target == module.target) {
                Some(batch) => batch.cases.push((index, module)),
                None => batches.push(Self { cases: vec![(index, module)] }),
            }
        }
        batches
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    pub fn has(&self, index: usize) -> bool {
        self.cases.iter().any(|case| case.0 == index)
    }

    pub fn only_case(&self) -> Option<usize> {
        (self.len() == 1).then(|| self.cases[0].0)
    }

    pub fn halves(mut self) -> [Self; 2] {
        let cases = self.cases.split_off(self.len() / 2);
        [self, Self { cases }]
    }

    pub fn link(&self) -> String {
        let mut linked = self.cases[0].1.target.concat();
        let mut declared: HashMap<&str, String> = HashMap::new();
        for (slot, (_, module)) in self.cases.iter().enumerate() {
            let (mut renamed, mut kept) = (HashSet::new(), Vec::new());
            for entity in &module.entities {
                if entity.text.starts_with("declare ") {
                    let meaning = module.spelled_out(entity, slot);
                    match declared.get(entity.name) {
                        Some(first) if *first == meaning || entity.name.starts_with("@llvm.") => continue,
                        Some(_) => drop(renamed.insert(entity.name)),
                        None => drop(declared.insert(entity.name, meaning)),
                    }
                } else {
                    renamed.insert(entity.name);
                }
                kept.push(entity.text);
            }
            for text in kept {
                push_renamed(&mut linked, text, |name| {
                    let (sigil, rest) = name.split_at(1);
                    renamed.contains(name).then(|| match rest.parse::<usize>() {
                        Ok(number) => format!("{sigil}{}", slot * NUMBERS_PER_CASE + number),
                        Err(_) => format!("{sigil}{PREFIX}{slot}.{rest}"),
                    })
                });
                linked.push('\n');
            }
        }
        linked
    }

    /// Each case's own entities and all that they refer to, under their first names. Empty if the result is unreadable.
    pub fn split(&self, result: &str) -> Vec<(usize, String)> {
        let Some(result) = Module::split(result) else { return Vec::new() };
        let positions: HashMap<&str, usize> = result.entities.iter().map(|entity| entity.name).zip(0..).collect();
        let mut owned = vec![Vec::new(); self.len()];
        for (position, entity) in result.entities.iter().enumerate() {
            let slot = entity.name[1..].strip_prefix(PREFIX).and_then(|rest| rest.split('.').next()?.parse().ok());
            slot.and_then(|slot: usize| owned.get_mut(slot)).into_iter().for_each(|owned| owned.push(position));
        }
        let extract = |(slot, ((index, module), mut pending)): (usize, (&(usize, Module), Vec<usize>))| {
            let shared = module.entities.iter().filter(|entity| entity.name.starts_with('@'));
            pending.extend(shared.filter_map(|entity| {
                let was_renamed = positions.contains_key(format!("@{PREFIX}{slot}.{}", &entity.name[1..]).as_str());
                positions.get(entity.name).filter(|_| !was_renamed)
            }));
            let mut reached = BTreeSet::new();
            while let Some(position) = pending.pop() {
                if reached.insert(position) {
                    pending.extend(names(result.entities[position].text).filter_map(|(_, name)| positions.get(name)));
                }
            }
            let entities: Vec<&Entity> = reached.into_iter().map(|position| &result.entities[position]).collect();
            (*index, standalone(&result.target, &entities).replace(&format!("{PREFIX}{slot}."), ""))
        };
        self.cases.iter().zip(owned).enumerate().map(extract).collect()
    }
}

/// One module of all these, whose definitions start with the given prefixes. `None` if they cannot be linked.
pub fn link(modules: &[(&str, &str)]) -> Option<String> {
    let batch = Batch::group(&Vec::from_iter(modules.iter().map(|module| module.1))).pop();
    let linked = batch.filter(|batch| batch.len() == modules.len())?.link();
    let rename =
        |text: String, (slot, (prefix, _)): (usize, &(&str, &str))| text.replace(&format!("{PREFIX}{slot}."), prefix);
    Some(modules.iter().enumerate().fold(linked, rename))
}

/// Prints entities as a module, numbering its metadata and attribute groups by first use, whatever else was linked.
fn standalone(target: &[&str], entities: &[&Entity]) -> String {
    let is_numbered = |name: &str| name.starts_with(['!', '#']);
    let by_name: HashMap<&str, &Entity> = entities.iter().map(|entity| (entity.name, *entity)).collect();
    let mut ordered: Vec<&Entity> = entities.iter().copied().filter(|entity| !is_numbered(entity.name)).collect();
    let (mut numbers, mut next) = (HashMap::new(), 0);
    while let Some(entity) = ordered.get(next).copied() {
        next += 1;
        for used in names(entity.text).filter(|(_, name)| is_numbered(name)).filter_map(|(_, name)| by_name.get(name)) {
            let number = numbers.len();
            numbers.entry(used.name).or_insert_with(|| {
                ordered.push(used);
                number
            });
        }
    }
    let mut text = target.concat();
    for entity in ordered {
        push_renamed(&mut text, entity.text, |name| Some(format!("{}{}", &name[..1], numbers.get(name)?)));
    }
    text
}

struct Module<'a> {
    target: Vec<&'a str>,
    entities: Vec<Entity<'a>>,
}

/// A global, function, type, attribute group or metadata node.
struct Entity<'a> {
    /// With its sigil.
    name: &'a str,
    text: &'a str,
}

impl<'a> Module<'a> {
    fn split(mut rest: &'a str) -> Option<Self> {
        let mut module = Self { target: Vec::new(), entities: Vec::new() };
        while !rest.is_empty() {
            let is_function = rest.starts_with("define ") || rest.starts_with("declare ");
            let end = if rest.starts_with("define ") { rest.find("\n}\n")? + 3 } else { rest.find('\n')? + 1 };
            let text;
            (text, rest) = rest.split_at(end);
            if text.starts_with("target ") {
                module.target.push(text);
            } else if is_function || text.starts_with(['@', '%', '!']) || text.starts_with("attributes ") {
                let (at, name) = names(text).find(|(_, name)| !is_function || name.starts_with('@'))?;
                (at == 0 || !text.starts_with(['@', '%', '!'])).then_some(())?;
                module.entities.push(Entity { name, text });
            } else if !(text.trim().is_empty() || text.starts_with(';') || text.starts_with("source_filename")) {
                return None;
            }
        }
        Some(module)
    }

    fn is_linkable(&self) -> bool {
        self.entities.iter().all(|Entity { name, text }| {
            let number = name[1..].parse::<usize>();
            let fits = match name.as_bytes()[0] {
                b'!' | b'#' => number.is_ok_and(|number| number < NUMBERS_PER_CASE),
                _ => number.is_err() && (text.starts_with("declare ") || !name.starts_with("@llvm.")),
            };
            fits && !text.contains("@\"") && !text.contains(PREFIX)
        })
    }

    /// A declaration's text with its attribute groups in place. One that uses the case's types is unlike any other.
    fn spelled_out(&self, declaration: &Entity, slot: usize) -> String {
        let mut text = String::new();
        push_renamed(&mut text, declaration.text, |name| {
            let used = self.entities.iter().find(|entity| entity.name == name && name != declaration.name)?;
            Some(if name.starts_with('#') { used.text.split_once('=')?.1.to_owned() } else { format!("{name}.{slot}") })
        });
        text
    }
}

/// Each unquoted name in `text`, with its sigil, and where it starts.
fn names(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let skip = move |from: usize, keep_going: fn(u8) -> bool| {
        from + bytes[from..].iter().position(|&byte| !keep_going(byte)).unwrap_or(bytes.len() - from)
    };
    std::iter::from_fn(move || {
        while let Some(byte) = bytes.get(at) {
            let start = at;
            at += 1;
            match byte {
                b'"' => at = skip(at, |byte| byte != b'"') + 1,
                b';' => at = skip(at, |byte| byte != b'\n'),
                b'@' | b'%' | b'!' | b'#' => {
                    at = skip(at, |byte| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte));
                    if at > start + 1 {
                        return Some((start, &text[start..at]));
                    }
                }
                _ => {}
            }
        }
        None
    })
}

fn push_renamed(out: &mut String, text: &str, rename: impl Fn(&str) -> Option<String>) {
    let mut copied = 0;
    for (at, name) in names(text) {
        if let Some(new_name) = rename(name) {
            out.push_str(&text[copied..at]);
            out.push_str(&new_name);
            copied = at + name.len();
        }
    }
    out.push_str(&text[copied..]);
}
