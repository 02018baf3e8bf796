//! FileCheck lines for a module, in version 5 of the form that LLVM's `update_test_checks.py` writes.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::{Captures, Regex};

/// The checks, and where in a test they go.
#[derive(Default)]
pub(super) struct Assertions {
    /// Before the first definition.
    pub variables: String,
    /// After the first line of each, by its name.
    pub functions: BTreeMap<String, String>,
    /// At the end.
    pub tables: String,
}

/// Gives a variable of FileCheck to each name that LLVM may change.
struct Namer {
    pattern: Regex,
    locals: BTreeMap<String, String>,
    numbered: BTreeSet<String>,
    labels: BTreeSet<String>,
}

/// The part of a `define` line from the `@` to the parenthesis.
pub(super) fn defined_name(line: &str) -> Option<&str> {
    let name = &line[line.strip_prefix("define ").and(line.find('@'))?..];
    let quoted = name.strip_prefix("@\"").and_then(|rest| rest.find('"')).unwrap_or(0);
    Some(&name[..quoted + name[quoted..].find('(')?])
}

fn label_of(line: &str) -> Option<&str> {
    line.strip_suffix(':').filter(|_| !line.starts_with(' '))
}

impl Namer {
    /// The variable, and whether this is its first use.
    fn local(&mut self, name: &str) -> (String, bool) {
        if let Some(known) = self.locals.get(name) {
            return (known.clone(), false);
        }
        let is_number = name.starts_with(|it: char| it.is_ascii_digit());
        let prefix = if self.labels.contains(name) { "BB" } else { "TMP" };
        let mut variable = if is_number { prefix.to_owned() } else { String::new() };
        variable.extend(name.chars().map(|it| if it.is_ascii_alphanumeric() { it.to_ascii_uppercase() } else { '_' }));
        while self.locals.values().any(|other| *other == variable) {
            variable.push('_');
        }
        self.locals.insert(name.to_owned(), variable.clone());
        (variable, true)
    }

    fn generalized(&mut self, line: &str) -> String {
        let pattern = self.pattern.clone();
        let replace = |found: &Captures| {
            let (sigil, name) = found[0].split_at(1);
            let mut numbered = |stem: &str, form: &str| {
                let is_first = self.numbered.insert(found[0].to_owned());
                format!("[[{stem}{name}{}]]", if is_first { form } else { "" })
            };
            match sigil {
                "{" | "[" => format!("{{{{\\{sigil}\\{sigil}}}}}"),
                "#" => format!("#{}", numbered("ATTR", ":[0-9]+")),
                "!" => numbered("META", ":![0-9]+"),
                _ => match (self.labels.contains(name), self.local(name)) {
                    (true, (variable, is_first)) => format!("%[[{variable}{}]]", if is_first { ":.*" } else { "" }),
                    (false, (variable, is_first)) => format!("[[{variable}{}]]", if is_first { ":%.*" } else { "" }),
                },
            }
        };
        pattern.replace_all(line, replace).into_owned()
    }

    /// `lines` are a definition without its closing brace.
    fn function(&mut self, lines: &[&str], name: &str) -> String {
        self.locals.clear();
        self.labels = lines.iter().filter_map(|line| label_of(line)).map(str::to_owned).collect();
        let (head, rest) = lines[0].split_at(lines[0].find(name).unwrap_or(0) + name.len() + 1);
        let mut checks = match rest {
            ") {" => format!("; CHECK-LABEL: {head}{rest}\n"),
            _ => format!("; CHECK-LABEL: {head}\n; CHECK-SAME: {}\n", self.generalized(rest)),
        };
        for two in lines.windows(2).filter(|two| !two[1].is_empty()) {
            let is_used = |label: &str| {
                lines.iter().any(|line| line.split([' ', ',']).any(|it| it.strip_prefix('%') == Some(label)))
            };
            let text = match label_of(two[1]).map(|label| (self.local(label), is_used(label))) {
                Some(((variable, true), true)) => format!("[[{variable}:.*]]:"),
                Some(((variable, true), false)) => format!("[[{variable}:.*:]]"),
                Some(((variable, false), _)) => format!("[[{variable}]]:"),
                None => self.generalized(two[1]),
            };
            checks += &format!("; {:13}{text}\n", if two[0].is_empty() { "CHECK:" } else { "CHECK-NEXT:" });
        }
        checks + ";\n"
    }

    /// The lines that start so, as one group.
    fn table(&mut self, lines: &[&str], start: &str) -> String {
        self.locals.clear();
        lines
            .iter()
            .filter(|line| line.starts_with(start))
            .map(|line| format!("; CHECK: {}\n", self.generalized(line)))
            .collect()
    }
}

fn fenced(groups: &[String]) -> String {
    let groups: Vec<&str> = groups.iter().map(String::as_str).filter(|group| !group.is_empty()).collect();
    if groups.is_empty() { String::new() } else { format!(";.\n{};.\n", groups.join(";.\n")) }
}

impl Assertions {
    /// `lines` are those of a printed module, without comments.
    pub fn of(lines: &[&str]) -> Self {
        let pattern = Regex::new(r"%[-\w.$]+|[#!]\d+|\{\{|\[\[").expect("it is valid");
        let mut namer = Namer { pattern, locals: BTreeMap::new(), numbered: BTreeSet::new(), labels: BTreeSet::new() };
        let mut assertions = Self { variables: fenced(&[namer.table(lines, "@")]), ..Self::default() };
        for (start, name) in lines.iter().enumerate().filter_map(|(start, line)| Some((start, defined_name(line)?))) {
            let length = lines[start..].iter().position(|line| *line == "}").unwrap_or(1);
            assertions.functions.insert(name.to_owned(), namer.function(&lines[start..][..length], name));
        }
        // The attributes of declarations alone are not worth a check.
        if !namer.numbered.is_empty() || !assertions.variables.is_empty() {
            assertions.tables = fenced(&["attributes #", "!"].map(|start| namer.table(lines, start)));
        }
        assertions
    }

    /// What the script must be told to write them again.
    pub fn arguments(&self) -> &'static str {
        if self.variables.is_empty() && self.tables.is_empty() {
            "--version 5"
        } else {
            "--check-globals all --version 5"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Assertions;

    #[test]
    fn values_and_labels_become_variables_at_their_first_use() {
        let module = "define i8 @f(i8 %x.y) #0 {\nentry:\n  br label %1\n\n1:\n  %2 = phi i8 [ %x.y, %entry ], [ %2, %1 ]\n  \
                      br label %1\n}\n\nattributes #0 = { nounwind }";
        let assertions = Assertions::of(&Vec::from_iter(module.lines()));
        let expected = "; CHECK-LABEL: define i8 @f(\n\
                        ; CHECK-SAME: i8 [[X_Y:%.*]]) #[[ATTR0:[0-9]+]] {\n\
                        ; CHECK-NEXT:  [[ENTRY:.*]]:\n\
                        ; CHECK-NEXT:    br label %[[BB1:.*]]\n\
                        ; CHECK:       [[BB1]]:\n\
                        ; CHECK-NEXT:    [[TMP2:%.*]] = phi i8 [ [[X_Y]], %[[ENTRY]] ], [ [[TMP2]], %[[BB1]] ]\n\
                        ; CHECK-NEXT:    br label %[[BB1]]\n;\n";
        assert_eq!(assertions.functions["@f"], expected);
        assert_eq!(assertions.tables, ";.\n; CHECK: attributes #[[ATTR0]] = { nounwind }\n;.\n");
    }
}
