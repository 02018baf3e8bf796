//! The lines of a grammar that one version of LLVM can take.

use gepard_ir::Version;

pub struct Statement {
    pub weight: u32,
    /// What `$Only` must be for a program to have it.
    pub only: &'static str,
    /// The type of its result, `%_`.
    pub ty: &'static str,
    pub code: &'static str,
}

#[derive(Default)]
pub struct Grammar {
    pub passes: Vec<&'static str>,
    /// Names and texts. These are expanded once for a program, in order, and a later one hides an earlier one.
    pub lets: Vec<(&'static str, &'static str)>,
    /// These are expanded at each use.
    pub defs: Vec<(&'static str, &'static str)>,
    /// A program has those whose first `@name` or `!name` it mentions.
    pub globals: Vec<&'static str>,
    pub statements: Vec<Statement>,
}

impl Grammar {
    pub fn read(text: &'static str, version: Version) -> Self {
        let mut grammar = Self::default();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
            let (since, line) = number_before(line, "+ ");
            let (weight, line) = number_before(line, "* ");
            match halves(line, " ") {
                _ if since.is_some_and(|since| version < Version(since)) => {}
                ("passes", list) => grammar.passes.extend(list.split(' ')),
                ("let", binding) => grammar.lets.push(halves(binding, " ")),
                ("def", binding) => grammar.defs.push(halves(binding, " ")),
                ("global", text) => grammar.globals.push(text),
                _ => {
                    let (head, code) = halves(line, ": ");
                    let (only, ty) = head.split_once("? ").unwrap_or(("", head));
                    grammar.statements.push(Statement { weight: weight.unwrap_or(1), only, ty, code });
                }
            }
        }
        grammar
    }
}

fn halves(text: &'static str, separator: &str) -> (&'static str, &'static str) {
    text.split_once(separator).unwrap_or((text, ""))
}

fn number_before(line: &'static str, mark: &str) -> (Option<u32>, &'static str) {
    let (first, rest) = halves(line, mark);
    first.parse().map_or((None, line), |number| (Some(number), rest))
}
