//! Makes a module of the lines that a diff shows of a function, by supplying what they mention and lack.

use std::collections::HashSet;
use std::sync::LazyLock;

use gepard_ir::{Module, Type, Value};
use indexmap::IndexMap;
use regex_lite::Regex;

use crate::text::{definition, opcode};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let types = r"<(?:vscale x )?\d+ x \w+>|\{[^{}\n]*\}|(?:i\d+|ptr(?: addrspace\(\d+\))?|half|bfloat|float|double|fp128|void)\b";
    Regex::new(&format!(r"[%@#!][-\w$.]+|(?<type>{types})|\w+|\S")).expect("it is valid")
});
static ANNOTATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:,? ![\w.]+)? ([#!](?:\d+|%\w+))").expect("it is valid"));

/// Those that need the blocks around them.
const CONTROL: [&str; 7] = ["br", "switch", "phi", "invoke", "unreachable", "landingpad", "resume"];

/// Each token, and whether it is a type.
fn tokens(text: &str) -> impl Iterator<Item = (&str, bool)> {
    TOKEN.captures_iter(text).filter_map(|found| Some((found.get(0)?.as_str(), found.name("type").is_some())))
}

/// A module with this definition, and with the lines of `context` that it needs.
pub(super) fn completed(function: &str, context: &str) -> Option<Module> {
    let mut entities: IndexMap<&str, &str> = IndexMap::new();
    for line in context.lines() {
        let mut names = tokens(line).map(|(token, _)| token);
        let name = match line.split(' ').next() {
            Some("declare") => names.find(|name| name.starts_with('@')),
            Some("attributes" | "target") => names.nth(1),
            _ => names.next().filter(|_| line.starts_with(['@', '%', '!'])),
        };
        entities.extend(name.map(|name| (name, line)));
    }
    let known = |found: &regex_lite::Captures| {
        if entities.contains_key(&found[1]) { found[0].to_owned() } else { String::new() }
    };
    let own = tokens(function).find(|(token, _)| token.starts_with('@'))?.0;
    let mut seen = HashSet::from([own.to_owned()]);
    let mut pending = vec![function.to_owned()];
    let mut text: String =
        ["datalayout", "triple"].iter().filter_map(|key| entities.get(key)).flat_map(|it| [it, "\n"]).collect();
    while let Some(entity) = pending.pop() {
        let entity = ANNOTATION.replace_all(&entity, known);
        for line in entity.lines() {
            for (name, _) in tokens(line)
                .filter(|(name, _)| name.starts_with(['@', '%', '#', '!']) && seen.insert((*name).to_owned()))
            {
                let given = entities.get(name).map(|line| (*line).to_owned());
                pending.extend(given.or_else(|| name.starts_with('@').then(|| declaration(name, line))));
            }
        }
        // A type must stand before its first use.
        text.insert_str(if entity.starts_with('%') { 0 } else { text.len() }, &format!("{entity}\n"));
    }
    gepard_ir::read(&text).ok().filter(|reading| reading.unreadable.is_empty()).map(|reading| reading.module)
}

/// Of a global that `line` calls or otherwise uses.
fn declaration(name: &str, line: &str) -> String {
    let Some((before, arguments)) = line.split_once(&format!("{name}(")) else {
        return format!("{name} = external global [64 x i8]");
    };
    let result = tokens(before).find(|(_, is_type)| *is_type).map_or("void", |(token, _)| token);
    let (mut types, mut depth, mut is_expected) = (Vec::new(), 0, true);
    for (token, is_type) in tokens(arguments) {
        match token {
            "(" | "<" | "[" => depth += 1,
            ")" if depth == 0 => break,
            ")" | ">" | "]" => depth -= 1,
            "," if depth == 0 => is_expected = true,
            _ if is_type && std::mem::take(&mut is_expected) => types.push(token),
            _ => {}
        }
    }
    format!("declare {result} {name}({})", types.join(", "))
}

/// A function of these instructions, without their control flow. The values that they lack are its parameters.
pub(super) fn enclosed(lines: &[String], context: &str) -> Option<Module> {
    let instructions = lines.iter().filter(|line| line.starts_with([' ', '\t']) && !line.ends_with(':'));
    let instructions: Vec<String> = instructions.map(|line| format!("  {}", line.trim())).collect();
    let (mut body, mut known, mut parameters) = (String::new(), HashSet::new(), Vec::new());
    for line in instructions.iter().filter(|line| opcode(line) != "ret" && !CONTROL.contains(&opcode(line))) {
        let (name, rest) = definition(line).unwrap_or(("", line));
        let mut last_type = None;
        for (token, is_type) in tokens(rest) {
            last_type = is_type.then_some(token).or(last_type);
            if let Some((name, ty)) = token.strip_prefix('%').zip(last_type).filter(|(name, _)| known.insert(*name)) {
                parameters.push(format!("{ty} %{name}"));
            }
        }
        known.insert(name);
        body.extend([line, "\n"]);
    }
    // Numbers must count up, which those of a fragment do not.
    let function = format!("define void @f({}) {{\n{body}  ret void\n}}", parameters.join(", "));
    let named =
        |found: &regex_lite::Captures| match found[0].strip_prefix('%').filter(|name| name.parse::<u32>().is_ok()) {
            Some(number) => format!("%.{number}"),
            None => found[0].to_owned(),
        };
    let mut module = completed(&TOKEN.replace_all(&function, named), context).filter(|_| !body.is_empty())?;
    let id = module.find_global("f")?;
    let function = module.globals[id].function_mut()?;
    let (end, _) = function.instructions().last()?;
    if let Some((last, inst)) = function.instructions().filter(|(_, inst)| module.types[inst.ty] != Type::Void).last() {
        function.ret = inst.ty;
        function.insts[end].operands.push(Value::Inst(last));
    }
    Some(module)
}
