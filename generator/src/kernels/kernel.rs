//! Expanding a grammar into the text of one module.

use super::grammar::{Grammar, Statement};
use super::spelling::{constant, declaration, split_type, suffix};
use crate::dice::Dice;

/// The most parameters of one type. With few, operands are often equal.
const MAX_ALIKE: usize = 3;

#[derive(Clone)]
struct Named {
    ty: String,
    name: String,
}

pub struct Kernel<'a> {
    dice: &'a Dice<'a>,
    grammar: &'a Grammar,
    bound: Vec<(&'a str, String)>,
    params: Vec<Named>,
    results: Vec<Named>,
    /// The chance that an operand is a constant.
    constants: u32,
}

impl<'a> Kernel<'a> {
    pub fn write(dice: &'a Dice<'a>, grammar: &'a Grammar) -> String {
        let constants = dice.pick(&[20, 35, 60]);
        let mut kernel = Self { dice, grammar, bound: Vec::new(), params: Vec::new(), results: Vec::new(), constants };
        for (names, text) in &grammar.lets {
            let values = kernel.expand(text);
            kernel.bound.extend(names.split('/').zip(values.split('/').map(str::to_owned)));
        }
        let only = kernel.text_of("Only");
        let weighted = || grammar.statements.iter().filter(|it| it.only == only).map(|it| (it.weight, it));
        let favourite = dice.weighted_any(weighted());
        let mut body = String::new();
        for number in 0..dice.pick(&[1, 2, 2, 3, 3, 4]) {
            let statement = if dice.chance(35) { favourite } else { dice.weighted_any(weighted()) };
            body.extend(statement.map(|statement| kernel.statement(statement, number)));
        }
        let function = kernel.function(&body);
        let head = kernel.expand("$Head");
        kernel.with_globals(head + "; " + &function).replace("; ", "\n")
    }

    fn statement(&mut self, statement: &Statement, number: u32) -> String {
        let (ty, name) = (self.expand(statement.ty), format!("v{number}"));
        let code = self.expand(statement.code).replace("%_", &format!("%{name}")).replace("; _", &format!("; {name}"));
        let mut rest = code.as_str();
        let mut text = String::new();
        while let Some(at) = rest.find(['#', '^']) {
            let (ty, after) = split_type(&rest[at + 1..]);
            text += &rest[..at];
            if rest[at..].starts_with('#') {
                text += &format!("{ty} ");
            }
            text += &self.operand(ty);
            rest = after;
        }
        if ty != "void" {
            self.results.push(Named { ty, name: format!("%{name}") });
        }
        text + rest + "; "
    }

    fn operand(&mut self, ty: &str) -> String {
        let dice = self.dice;
        let is_alike = |it: &&Named| it.ty == ty;
        if let Some(result) = dice.recent(self.results.iter().filter(is_alike)).filter(|_| dice.chance(55)) {
            return result.name.clone();
        }
        if let Some(constant) = dice.chance(self.constants).then(|| constant(dice, ty)).flatten() {
            return constant;
        }
        let count = self.params.iter().filter(is_alike).count();
        match self.params.iter().filter(is_alike).nth(dice.below((count + 1).min(MAX_ALIKE) as u32) as usize) {
            Some(param) => param.name.clone(),
            None => {
                let name = format!("%a{}", self.params.len());
                self.params.push(Named { ty: ty.to_owned(), name: name.clone() });
                name
            }
        }
    }

    /// It returns its last result.
    fn function(&self, body: &str) -> String {
        let defined = if self.dice.chance(75) { " noundef" } else { "" };
        let param = |Named { ty, name }: &Named| {
            format!("{ty}{defined} {} {name}", if ty == "ptr" { self.expand("$Pointer") } else { String::new() })
        };
        let params: Vec<String> = self.params.iter().map(param).collect();
        let (ty, name) = self.results.last().map_or(("void", ""), |it| (&it.ty, &it.name));
        format!(
            "define {ty} @f({}) {} {{; entry:; {body}ret {ty} {name}; }}",
            params.join(", "),
            self.expand("$Attributes")
        )
    }

    fn with_globals(&self, mut text: String) -> String {
        let mentions = |text: &str, name: &str| {
            text.match_indices(name).any(|(at, _)| !text[at + name.len()..].starts_with(char::is_alphanumeric))
        };
        for global in &self.grammar.globals {
            let rest = &global[global.find(['@', '!']).unwrap_or(0)..];
            if mentions(&text, &rest[..1 + split_type(&rest[1..]).0.len()]) {
                text += &format!("; {}", self.expand(global));
            }
        }
        let has_header = |name: &str| {
            let is_header = |line: &&str| line.starts_with("declare ") || line.starts_with("define ");
            text.split("; ").filter(is_header).any(|line| line.contains(&format!("@{name}(")))
        };
        let mut needed: Vec<_> = text.split("; ").filter_map(declaration).collect();
        needed.retain(|(name, _)| !name.starts_with("llvm.") && !has_header(name));
        needed.sort();
        needed.dedup_by_key(|(name, _)| *name);
        let declarations: String = needed.into_iter().map(|(_, line)| format!("; {line}")).collect();
        text + &declarations
    }

    /// Makes each choice `{a|b}`, and replaces each `$Name` by its text and each `~Name` by that type's suffix.
    fn expand(&self, template: &str) -> String {
        let Some(at) = template.find(['{', '$', '~']) else { return template.to_owned() };
        let (mark, rest) = template[at..].split_at(1);
        let (expanded, rest) = match alternatives(rest).filter(|_| mark == "{") {
            Some((choices, rest)) => (self.expand(self.dice.pick(&choices)), rest),
            None if mark == "{" => (mark.to_owned(), rest),
            None => {
                let (name, rest) = rest.split_at(rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(rest.len()));
                let text = self.text_of(name);
                (if mark == "~" { suffix(&text) } else { text }, rest)
            }
        };
        format!("{}{expanded}{}", &template[..at], self.expand(rest))
    }

    /// A name that the grammar does not define is empty.
    fn text_of(&self, name: &str) -> String {
        let bound = self.bound.iter().rfind(|it| it.0 == name).map(|it| it.1.clone());
        bound.or_else(|| Some(self.expand(self.grammar.defs.iter().rfind(|it| it.0 == name)?.1))).unwrap_or_default()
    }
}

/// The choices up to the closing brace, and the text after it. `None` for braces that are the IR's own.
fn alternatives(text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut choices, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, mark) in text.match_indices(['{', '}', '|']) {
        match (mark, depth) {
            ("{", _) => depth += 1,
            ("}", 1..) => depth -= 1,
            ("}", _) if choices.is_empty() => return None,
            (_, 0) => {
                choices.push(&text[start..at]);
                start = at + 1;
                if mark == "}" {
                    return Some((choices, &text[start..]));
                }
            }
            _ => {}
        }
    }
    None
}
