//! The functions that a diff adds to a test, or changes there.
//!
//! Most tests are committed before their fold, whose diff then shows little but CHECK lines. Without a checkout, the old
//! ones stand in for the function: they are what the fold was given.

use std::collections::HashSet;
use std::sync::LazyLock;

use gepard_ir::{ConstKind, Module, Version};
use gepard_validator::is_library_function;
use regex_lite::{Captures, Regex};

use super::diff::{Change, Hunk, Side};
use super::fragment;
use crate::judge::{Input, definitions, names_pipelines};

static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:define |;\s*[\w-]+-LABEL:)[^@]*@([-\w$.]+)").expect("it is valid"));
static CHECK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^;\s*([\w-]+)-NEXT:\s*(.*)").expect("it is valid"));
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"%?\[\[(\w+)(?::.*?)?\]\]").expect("it is valid"));

/// What one hunk shows of one function.
#[derive(Default)]
struct Shown<'a> {
    name: Option<String>,
    lines: Vec<(Side, &'a str)>,
}

pub(super) fn lacks_run_lines((_, input): &(String, Input)) -> bool {
    !names_pipelines(&input.text)
}

/// `whole` is the file, from before the patch or after.
pub(super) fn of(
    change: &Change,
    whole: Option<&str>,
    version: Version,
    warnings: &mut Vec<String>,
) -> Vec<(String, Input)> {
    let path = change.plain_path().display().to_string();
    let shown: String = change.hunks.iter().flat_map(Hunk::after).flat_map(|line| [line, "\n"]).collect();
    let is_directive = |line: &&str| line.starts_with(';') && (line.contains("RUN:") || line.contains("DEFINE:"));
    let with_directives =
        [shown.as_str()].into_iter().chain(whole).find(|text| text.lines().any(|it| is_directive(&it)));
    let directives: String =
        with_directives.unwrap_or_default().lines().filter(is_directive).flat_map(|it| [it, "\n"]).collect();
    let is_for_opt = if directives.is_empty() {
        !change.is_in(&["CodeGen", "MC", "DebugInfo"])
    } else {
        names_pipelines(&directives)
    };
    if !is_for_opt {
        return Vec::new();
    }
    let input = |mut module: Module| {
        unname_library_functions(&mut module);
        Input { text: directives.clone() + &module.print(version), module, unreadable: Vec::new() }
    };
    if let Some(new) = Input::parse(&path, &shown).ok().filter(|_| change.is_new) {
        let is_usable = !definitions(&new.module).any(|(id, _)| is_library_function(&new.module.globals[id].name));
        return vec![(path, if is_usable { new } else { input(new.module) })];
    }
    let checked_out = whole.and_then(|whole| gepard_ir::read(whole).ok());
    let context = [shown.as_str(), whole.unwrap_or_default()].join("\n");
    let mut tests = Vec::new();
    for function in change.hunks.iter().flat_map(functions).filter(Shown::is_changed) {
        let name = function.name.as_ref().map_or(path.clone(), |name| format!("{path}, @{name}"));
        let from_checkout = || {
            let module = &checked_out.as_ref()?.module;
            Some(module.isolate(module.find_global(function.name.as_ref()?)?))
        };
        let code = function.code();
        let is_entire = code.first().is_some_and(|line| line.starts_with("define ")) && code.last() == Some(&"}");
        let entire = is_entire.then(|| fragment::completed(&code.join("\n"), &context)).flatten();
        let modules: Vec<_> = match entire.or_else(from_checkout) {
            Some(module) => vec![module],
            None => {
                let runs = function.old_results().into_iter().chain([code.iter().map(|&it| it.to_owned()).collect()]);
                runs.filter_map(|lines| fragment::enclosed(&lines, &context)).collect()
            }
        };
        if modules.is_empty() && function.name.is_some() {
            warnings.push(format!("{name} cannot be read from the diff; run gepard in the checkout"));
        }
        let mut seen = HashSet::new();
        let distinct = modules.into_iter().filter(|module| seen.insert(module.canonical_text()));
        tests.extend(distinct.map(|module| (name.clone(), input(module))));
    }
    tests
}

/// A test called `abs` is not about the library, but nothing about it would be refuted under that name.
fn unname_library_functions(module: &mut Module) {
    let is_used = |id| module.consts.iter().any(|(_, constant)| constant.kind == ConstKind::Global(id));
    let named = definitions(module).map(|(id, _)| id).filter(|&id| is_library_function(&module.globals[id].name));
    for id in named.filter(|&id| !is_used(id)).collect::<Vec<_>>() {
        module.globals[id].name = format!("test.{}", module.globals[id].name);
    }
}

fn functions(hunk: &Hunk) -> Vec<Shown<'_>> {
    let name = |line: &str| DEFINITION.captures(line).map(|found| found[1].to_owned());
    let mut found = vec![Shown { name: name(&hunk.heading), lines: Vec::new() }];
    for (side, line) in &hunk.lines {
        let is_there = *side != Side::Old;
        found.extend((is_there && line.starts_with("define ")).then(Shown::default));
        let last = found.last_mut().expect("it starts with one");
        last.name = name(line).or(last.name.take());
        last.lines.push((*side, line));
        found.extend((is_there && line == "}").then(Shown::default));
    }
    found
}

impl Shown<'_> {
    fn is_changed(&self) -> bool {
        let is_inner =
            |line: &str| line.starts_with([' ', '\t']) || CHECK.is_match(line) || line.starts_with("define ");
        self.lines.iter().any(|(side, line)| *side != Side::Both && is_inner(line))
    }

    fn code(&self) -> Vec<&str> {
        let lines = self.lines.iter().filter(|(side, _)| *side != Side::Old).map(|(_, line)| *line);
        lines.filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(';')).collect()
    }

    /// For each prefix of FileCheck, the instructions that were expected before the patch.
    fn old_results(&self) -> Vec<Vec<String>> {
        let mut by_prefix = indexmap::IndexMap::<String, Vec<String>>::new();
        for found in self.lines.iter().filter(|(side, _)| *side != Side::New).filter_map(|(_, it)| CHECK.captures(it)) {
            let line =
                VARIABLE.replace_all(&found[2], |variable: &Captures| format!("%{}", variable[1].to_lowercase()));
            by_prefix.entry(found[1].to_owned()).or_default().push(format!("  {line}"));
        }
        by_prefix.into_values().collect()
    }
}
