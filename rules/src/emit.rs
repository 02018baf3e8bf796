//! What a pull request needs: the generic proof, and the tests that the InstCombine contributor guide asks for.

use crate::advice::{missing_flags, present_flags};
use crate::builtin::Builtin;
use crate::instance::{Instance, Wish, best_example, typical, variations};
use crate::lower::{self, Body, GLOBAL, GLOBAL_DECLARATION};
use crate::opcode::flags_text;
use crate::rule::{Error, Id, Kind, Rule, Ty};
use crate::soundness::Prover;
use gepard_ir::Module;
use gepard_referee::Referee;
use std::collections::BTreeSet;

const RUN_LINES: &str = "; NOTE: Generate the CHECK lines with llvm/utils/update_test_checks.py.\n\
                         ; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n";

/// Functions that share a module.
#[derive(Default)]
struct File {
    layout: String,
    declarations: BTreeSet<String>,
    functions: Vec<String>,
    names: Vec<String>,
}

impl File {
    /// A part of a function's name that no other rule of the file has.
    fn name_for(&mut self, rule: &Rule) -> String {
        let written = rule.name.strip_prefix("src_").unwrap_or(&rule.name).to_ascii_lowercase();
        let words: Vec<&str> =
            written.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let base = words.join("_");
        let base = if base.starts_with(char::is_alphabetic) { base } else { format!("rule_{base}") };
        let mut numbered = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        let name = numbered.find(|name| !self.names.contains(name)).expect("there are endless names");
        self.names.push(name.clone());
        name
    }

    /// An instance to write, whose layout becomes the file's.
    fn instance_of(&mut self, referee: &mut Referee, rule: &Rule, width: u32) -> Result<Instance, Error> {
        let refuse = |why: &str| rule.place.error(format!("{} cannot be written: {why}", rule.name));
        let instance = typical(referee, rule, width).ok_or_else(|| refuse("no instance of it was found"))?;
        if self.layout.is_empty() {
            self.layout.clone_from(&instance.types.layout);
        } else if ![&self.layout[..], ""].contains(&&instance.types.layout[..]) {
            return Err(refuse("it needs another data layout than those before it; give it a file of its own"));
        }
        Ok(instance)
    }

    fn text(&self) -> String {
        let mentions_global = self.functions.iter().any(|function| function.contains(&format!("ptr {GLOBAL}")));
        let declarations: String = self.declarations.iter().map(|line| format!("{line}\n")).collect();
        let head = [self.layout.as_str(), if mentions_global { GLOBAL_DECLARATION } else { "" }, &declarations];
        let parts = head.into_iter().chain(self.functions.iter().map(String::as_str));
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

/// A rule's name as a comment can hold it. lit and FileCheck act on words in capitals, wherever they stand.
fn in_comment(name: &str) -> String {
    let calmed =
        |word: &str| if word.matches(char::is_uppercase).count() > 2 { word.to_lowercase() } else { word.to_owned() };
    name.split(char::is_control).flat_map(str::split_whitespace).map(calmed).collect::<Vec<_>>().join(" ")
}

/// The pair of each rule, with its types as near to `width` as they can be.
pub fn proofs(prover: &Prover, rules: &[&Rule], width: u32) -> Result<String, Error> {
    let (mut file, mut referee) = (File::default(), prover.referee());
    for rule in rules {
        let types = file.instance_of(&mut referee, rule, width)?.types;
        let suffix = if rules.len() == 1 { String::new() } else { format!("_{}", file.name_for(rule)) };
        let lower::WrittenPair { functions: text, declarations } =
            lower::pair(rule, &types, &suffix, lower::Audience::OtherTools);
        file.declarations.extend(declarations);
        file.functions.push(format!("; {}\n{text}", in_comment(&rule.name)));
    }
    Ok(file.text())
}

/// A lit test for the rules.
pub fn tests(prover: &Prover, rules: &[&Rule], width: u32) -> Result<String, Error> {
    let (mut file, mut referee) = (File::default(), prover.referee());
    for rule in rules {
        let instance = file.instance_of(&mut referee, rule, width)?;
        Writer { name: file.name_for(rule), file: &mut file, referee: &mut referee, rule, instance: &instance }.all();
    }
    Ok(format!("{RUN_LINES}\n{}", file.text()))
}

/// Modules around the rule's source, to start a campaign from: its tests at several widths, and other constants.
pub fn seeds(prover: &Prover, rule: &Rule) -> Vec<Module> {
    let (mut referee, mut texts) = (prover.referee(), Vec::<String>::new());
    for width in [8, 32, 64, 13, 1] {
        let Some(instance) = typical(&mut referee, rule, width) else { continue };
        let others = if width == 8 { variations(&mut referee, rule, instance.clone()) } else { Vec::new() };
        let mut file = File { layout: instance.types.layout.clone(), ..File::default() };
        let mut writer = Writer { name: "f".into(), file: &mut file, referee: &mut referee, rule, instance: &instance };
        writer.all();
        others.iter().for_each(|other| writer.write("", "", rule, other.body(rule), &[]));
        for function in std::mem::take(&mut file.functions) {
            file.functions =
                vec![function.lines().filter(|line| !line.starts_with(';')).collect::<Vec<_>>().join("\n")];
            texts.extend(Some(file.text()).filter(|text| !texts.contains(text)));
        }
    }
    let compact = |mut module: Module| {
        module.compact();
        module
    };
    texts.iter().filter_map(|text| lower::module(rule, text).ok()).map(compact).collect()
}

struct Writer<'w> {
    file: &'w mut File,
    referee: &'w mut Referee,
    rule: &'w Rule,
    instance: &'w Instance,
    name: String,
}

impl Writer<'_> {
    fn all(&mut self) {
        let rule = self.rule;
        self.variant("", &format!("{}: the basic case.", in_comment(&rule.name)), rule);
        self.commuted();
        self.multi_use();
        self.flags();
        self.vectors();
        for (number, clause) in (1..).zip(&rule.clauses) {
            self.negative(&format!("_negative_pre{number}"), clause.root, &clause.text);
        }
    }

    /// `used` are values that get another use.
    fn write(&mut self, suffix: &str, comment: &str, rule: &Rule, mut body: Body, used: &[Id]) {
        let parameters = body.instance();
        for &id in used {
            let (ty, callee) = (body.type_of(id), format!("use_{}", body.types[id]));
            let callee = if ty.starts_with('{') { callee + "_i1" } else { callee };
            let line = format!("call void @{callee}({})", body.typed(id));
            body.lines.push(line);
            body.declarations.insert(format!("declare void @{callee}({ty})"));
        }
        let (name, result) = (format!("{}{suffix}", self.name), body.typed(rule.root()));
        let function =
            body.function(&name, &parameters, &result).replacen('\n', &format!("\n; CHECK-LABEL: @{name}(\n"), 1);
        self.file.functions.push(format!("; {comment}\n{function}"));
        self.file.declarations.append(&mut body.declarations);
    }

    fn variant(&mut self, suffix: &str, comment: &str, rule: &Rule) {
        self.write(suffix, comment, rule, self.instance.body(rule), &[]);
    }

    /// A value's name, as a part of a function's.
    fn part(&self, id: Id) -> String {
        self.rule[id].name.replace(|it: char| !it.is_ascii_alphanumeric(), "_")
    }

    fn commuted(&mut self) {
        let rule = self.rule;
        for &id in &rule.source {
            let Some(opcode) = rule.opcode(id).and_then(|opcode| opcode.commuted()) else { continue };
            let args = &rule[id].args;
            if args[0] != args[1] && !args[..2].iter().any(|&arg| rule.is_constant(arg)) {
                let mut commuted = rule.clone();
                commuted.nodes[id].kind = Kind::Inst(opcode, rule.flags(id));
                commuted.nodes[id].args.swap(0, 1);
                let comment = format!("The operands of {} are swapped.", rule.label(id));
                self.variant(&format!("_commuted_{}", self.part(id)), &comment, &commuted);
            }
        }
    }

    fn multi_use(&mut self) {
        let rule = self.rule;
        for &id in rule.source.iter().filter(|&&id| id != rule.root() && !rule.asserts(Builtin::OneUse, id)) {
            let comment = format!("{} has another use; the fold should not add instructions.", rule.label(id));
            self.write(&format!("_multi_use_{}", self.part(id)), &comment, rule, self.instance.body(rule), &[id]);
        }
    }

    fn flags(&mut self) {
        let rule = self.rule;
        let missing = missing_flags(rule, &rule.source, self.referee.options.version);
        let kinds: BTreeSet<u16> = missing.iter().map(|it| it.1.bits()).collect();
        for flag in kinds.into_iter().map(gepard_ir::Flags::from_bits_retain) {
            let holders = missing.iter().filter(|it| it.1 == flag);
            let flagged = holders.fold(rule.clone(), |rule, it| rule.with_flags(it.0, rule.flags(it.0) | flag));
            let word = flags_text(flag);
            self.variant(&format!("_flags_{}", word.trim()), &format!("Whether{word} is kept."), &flagged);
        }
        for (id, flag) in present_flags(rule, &rule.source) {
            let (word, unflagged) = (flags_text(flag), rule.with_flags(id, rule.flags(id) - flag));
            let comment = format!("Negative test: {} lacks{word}.", rule.label(id));
            self.variant(&format!("_negative_{}_no_{}", self.part(id), word.trim()), &comment, &unflagged);
        }
    }

    fn vectors(&mut self) {
        let (rule, instance) = (self.rule, self.instance);
        let first = instance.operands(rule);
        // The first constant differs, and the others do if they can.
        let other =
            [instance.constants.len(), 1].into_iter().filter(|_| !instance.constants.is_empty()).find_map(|count| {
                let wish = Wish { unlike: instance.constants[..count].to_vec(), ..Wish::default() };
                best_example(self.referee, rule, &instance.types, &wish)
            });
        let poison = first.iter().map(|it| (it.0, "poison".to_owned())).collect();
        let mut kinds = vec![("_vec_splat", "Splat vectors.", first.clone())];
        kinds.extend((!first.is_empty()).then_some(("_vec_splat_poison", "Splats with a poison lane.", poison)));
        kinds.extend(other.map(|it| ("_vec_non_splat", "Lanes that differ; this need not fold.", it.operands(rule))));
        for (suffix, comment, second) in kinds {
            let mut body = Body::new(rule, &instance.types);
            body.lanes = Some(2);
            for (id, value) in &first {
                let (ty, other) = (instance.types[*id], second.iter().find(|it| it.0 == *id).map_or(value, |it| &it.1));
                body.bind(*id, format!("<{ty} {value}, {ty} {other}>"));
            }
            self.write(suffix, comment, rule, body, &[]);
        }
    }

    /// The source with exactly this clause broken.
    fn negative(&mut self, suffix: &str, root: Id, text: &str) {
        let (rule, without) = (self.rule, self.rule.without_clause(root));
        let (comment, subject) = (format!("Negative test: `{text}` does not hold."), rule[root].args.first().copied());
        match (&rule[root].kind, subject) {
            (Kind::Builtin(Builtin::OneUse), Some(id)) => {
                self.write(suffix, &comment, rule, self.instance.body(rule), &[id])
            }
            (Kind::Builtin(Builtin::Immediate), Some(id)) if matches!(self.instance.types[id], Ty::Int(_)) => {
                let mut body = self.instance.body(rule);
                body.bind(id, format!("ptrtoint (ptr {GLOBAL} to {})", self.instance.types[id]));
                self.write(suffix, &comment, rule, body, &[]);
            }
            _ if rule.is_constant(root) => {
                let (wish, typing) =
                    (Wish { failing: Some(root), ..Wish::default() }, crate::typing::Typing::new(rule));
                // A clause about widths fails only at other types.
                let others = typing.iter().flat_map(|it| it.near(1).into_iter().take(16).map(|at| it.types(&at)));
                let mut types = std::iter::once(self.instance.types.clone()).chain(others);
                match types.find_map(|types| best_example(self.referee, rule, &types, &wish)) {
                    Some(instance) => self.write(suffix, &comment, rule, instance.body(rule), &[]),
                    None => {
                        self.file.functions.push(format!("; No negative test for `{text}`: it cannot fail alone.\n"))
                    }
                }
            }
            _ => self.variant(suffix, &format!("Negative test: `{text}` is not known."), &without),
        }
    }
}
