//! Picks the patterns and the names of operations out of C++.

use std::iter::Peekable;
use std::slice::Iter;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::matchers::Matcher;
use super::{Match, Pattern, Sketch};

const DEEPEST: usize = 32;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"//.*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|-?\d+|\w+|\S"#).expect("it is valid"));

type Tokens<'a> = Peekable<Iter<'a, &'a str>>;

pub fn sketch(code: &str) -> Sketch {
    let is_code = |token: &&str| !token.starts_with("//") && !token.starts_with("/*") && !token.starts_with('"');
    let tokens: Vec<&str> = TOKEN.find_iter(code).map(|token| token.as_str()).filter(is_code).collect();
    let mut sketch = Sketch { matches: Vec::new(), mentions: Vec::new(), predicates: Vec::new() };
    for (index, &token) in tokens.iter().enumerate() {
        if let ["match", "(", rest @ ..] = &tokens[index..] {
            let rest = &mut rest.iter().peekable();
            let subject = skip_argument(rest);
            rest.next();
            let pattern = argument(rest, 0);
            sketch.matches.extend(pattern.name.starts_with("m_").then_some(Match { subject, pattern }));
        }
        sketch.predicates.extend(predicate(token));
        let scope = index.checked_sub(3).map(|start| &tokens[start..index]);
        let named = match scope {
            Some(["Instruction" | "Intrinsic" | "BinaryOperator", ":", ":"]) => Some(token),
            _ => token.strip_prefix("visit").or(token.strip_prefix("simplify")).or(token.strip_prefix("fold")),
        };
        let named = named.or(token.strip_suffix("Inst")).map(|name| format!("m_{}", name.trim_end_matches("Inst")));
        sketch.mentions.extend(named.filter(|name| Matcher::named(name).is_operation()));
    }
    sketch
}

pub fn predicate(name: &str) -> Option<String> {
    name.strip_prefix("ICMP_").or(name.strip_prefix("FCMP_")).map(str::to_lowercase)
}

/// The text up to the comma or the bracket that ends an argument.
fn skip_argument(tokens: &mut Tokens) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    while let Some(token) = tokens.next_if(|token| depth > 0 && **token != ";" || ![",", ")", ";"].contains(token)) {
        depth += i32::from(*token == "(") - i32::from(*token == ")");
        text.push_str(token);
    }
    text
}

fn argument(tokens: &mut Tokens, depth: usize) -> Pattern {
    let Some(mut name) = tokens.next_if(|token| token.starts_with("m_") && depth < DEEPEST).map(|it| it.to_string())
    else {
        // Of `ICmpInst::ICMP_EQ`, only the end matters.
        return Pattern::leaf(skip_argument(tokens).rsplit(':').next().unwrap_or_default());
    };
    if tokens.next_if(|token| **token == "<").is_some() {
        let parameter = tokens.by_ref().take_while(|token| **token != ">").last();
        name = parameter.filter(|_| name.ends_with("Intrinsic")).map_or(name, |id| format!("m_{id}"));
    }
    let mut arguments = Vec::new();
    while tokens.next_if(|token| ["(", ","].contains(token)).is_some() && tokens.peek() != Some(&&")") {
        arguments.push(argument(tokens, depth + 1));
    }
    tokens.next_if(|token| **token == ")");
    Pattern { name, arguments }
}
