//! Alive's `.opt` language, with today's instructions and flags.

mod cursor;
mod expression;
mod instruction;

use crate::builtin::Builtin;
use crate::flow::Side;
use crate::opcode::Opcode;
use crate::print::Printer;
use crate::rule::{Clause, Error, Id, Kind, Place, Rule};
use crate::typing::Typing;
use cursor::Cursor;
pub(crate) use expression::symbol;
use rustc_hash::FxHashMap;

/// The lines of one rule.
#[derive(Default)]
struct Block<'t> {
    name: Option<&'t str>,
    line: u32,
    /// Each with its line, and with blanks in place of `Pre:`.
    preconditions: Vec<(String, u32)>,
    source: Vec<Cursor<'t>>,
    target: Option<Vec<Cursor<'t>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Source,
    Target,
    Precondition,
}

struct Parser<'p> {
    rule: Rule,
    part: Part,
    /// By the name as written, so with the `%` if it has one.
    scope: FxHashMap<String, Id>,
    /// The file's `%T = type ...` lines.
    named_types: &'p str,
    /// Which of the predicates a comparison without one stands for this time.
    turn: usize,
    /// Its keyword, and whether more are to come, once there was such a comparison.
    open_predicate: Option<(&'static str, bool)>,
    depth: u32,
}

/// Reads a file of rules. Those without a `Name:` are called after `file`.
pub fn parse(text: &str, file: &str) -> Result<Vec<Rule>, Error> {
    let (blocks, named_types) = split(text)?;
    if blocks.is_empty() {
        return Err(Place { line: 1, column: 1 }.error("there is no rule: expected a source, `=>` and a target"));
    }
    let mut rules = Vec::new();
    for block in &blocks {
        let unnamed = if blocks.len() == 1 { file.to_owned() } else { format!("{file}:{}", block.line) };
        let name = block.name.filter(|name| !name.is_empty()).map_or(unnamed, str::to_owned);
        for turn in 0.. {
            let mut parser = Parser::new(Rule::default(), &named_types, turn);
            parser.block(block)?;
            parser.rule.name = parser.open_predicate.map_or(name.clone(), |(keyword, _)| format!("{name} ({keyword})"));
            Typing::new(&parser.rule)?;
            rules.push(parser.rule);
            if parser.open_predicate.is_none_or(|(_, has_more)| !has_more) {
                break;
            }
        }
    }
    Ok(rules)
}

/// The rule with one more condition, which may name the source's values.
pub(crate) fn with_clause(rule: &Rule, text: &str) -> Option<Rule> {
    let mut parser = Parser::within(rule)?;
    parser.precondition(Cursor::new(text, rule.place.line)).ok().map(|()| parser.rule)
}

/// The rule with a constant expression in the place of the node `id`.
pub(crate) fn with_expression(rule: &Rule, id: Id, text: &str) -> Option<Rule> {
    let mut parser = Parser::within(rule)?;
    let new = parser.value(&mut Cursor::new(text, rule.place.line)).ok()?;
    parser.rule.replace_uses(id, new);
    Some(parser.rule)
}

fn defined_name(mut line: Cursor<'_>) -> Option<&str> {
    line.register()
}

/// Also returns the definitions of types.
fn split(text: &str) -> Result<(Vec<Block<'_>>, String), Error> {
    let mut blocks = Vec::<Block>::new();
    let mut named_types = String::new();
    let mut after_blank = false;
    for (number, whole) in (1..).zip(text.lines()) {
        let line = if whole.trim_start().starts_with("Name:") { whole } else { whole.split(';').next().unwrap_or("") };
        let mut cursor = Cursor::new(line, number);
        if cursor.rest().is_empty() {
            after_blank |= whole.trim().is_empty();
            continue;
        }
        if line.split_once('=').is_some_and(|(_, definition)| Cursor::new(definition, number).word() == "type") {
            named_types += &format!("{line}\n");
            continue;
        }
        let joins = |text: &str| ["&&", "||"].contains(&text);
        let open = blocks.last_mut().filter(|block| block.source.is_empty()).and_then(|it| it.preconditions.last_mut());
        if let Some((text, first)) = open.filter(|(text, _)| {
            let tail = text.trim_end().get(text.trim_end().len().saturating_sub(2)..);
            tail.is_some_and(joins) || cursor.rest().get(..2).is_some_and(joins)
        }) {
            let missing = (number - *first) as usize - text.matches('\n').count();
            *text += &("\n".repeat(missing) + line);
            continue;
        }
        let (is_name, is_precondition) = (cursor.eat("Name:"), cursor.eat("Pre:"));
        let is_over = |block: &Block| {
            let root = block.source.last().copied().and_then(defined_name);
            let Some(target) = &block.target else { return false };
            is_precondition
                || (after_blank && (root.is_none() || target.iter().any(|&line| defined_name(line) == root)))
        };
        if is_name || blocks.last().is_none_or(is_over) {
            blocks.push(Block { line: number, ..Block::default() });
        }
        after_blank = false;
        let block = blocks.last_mut().expect("one was begun");
        if is_name {
            block.name = cursor.rest().split(" ;").next().map(str::trim_end);
        } else if is_precondition {
            block.preconditions.push((line.replacen("Pre:", "    ", 1), number));
        } else if cursor.rest().trim_end() != "=>" {
            block.target.as_mut().unwrap_or(&mut block.source).push(cursor);
        } else if block.target.replace(Vec::new()).is_some() {
            return Err(cursor.place().error("a second `=>`; begin each rule with `Name:` or after a blank line"));
        }
    }
    Ok((blocks, named_types))
}

impl<'p> Parser<'p> {
    fn new(rule: Rule, named_types: &'p str, turn: usize) -> Self {
        let scope = FxHashMap::default();
        Self { rule, part: Part::Source, scope, named_types, turn, open_predicate: None, depth: 0 }
    }

    /// To read more of a rule that is whole.
    fn within(rule: &Rule) -> Option<Self> {
        let printer = Printer::new(rule)?;
        let named = rule.live().into_iter().filter(|&id| !rule[id].name.is_empty() && id != rule.replacement());
        let scope = named.map(|id| (printer.name(id), id)).collect();
        Some(Self { scope, part: Part::Precondition, ..Self::new(rule.clone(), "", 0) })
    }

    fn block(&mut self, block: &Block) -> Result<(), Error> {
        self.rule.place = Place { line: block.line, column: 1 };
        block.source.iter().try_for_each(|&line| self.definition(line))?;
        let last_store = self.rule.source.last().filter(|&&id| self.rule.is_store(id)).map(|&id| self.rule[id].clone());
        let has_instruction = |target: &&Vec<Cursor>| {
            last_store.is_some() || target.iter().any(|line| !expression::is_constant_name(line.word()))
        };
        let Some(target) = block.target.as_ref().filter(has_instruction).filter(|_| !self.rule.source.is_empty())
        else {
            return Err(self.rule.place.error("a rule needs a source, a line with `=>`, and a target"));
        };
        let source_scope = self.scope.clone();
        self.part = Part::Target;
        target.iter().try_for_each(|&line| self.definition(line))?;
        if let Some(store) = last_store {
            let [old, new] = [(); 2].map(|()| self.rule.add_void(store.args[1], store.place));
            self.rule.source.push(old);
            self.rule.target.push(new);
        }
        let root = self.rule.root();
        let replacement = self.rule.replacement();
        if self.rule[replacement].name != self.rule[root].name {
            let message = format!("the target must end by defining {}, as the source does", self.rule.label(root));
            return Err(self.rule[replacement].place.error(message));
        }
        self.scope.extend(source_scope);
        block.preconditions.iter().try_for_each(|(text, line)| self.precondition(Cursor::new(text, *line)))?;
        self.check_uses()
    }

    fn definition(&mut self, mut line: Cursor) -> Result<(), Error> {
        let place = line.place();
        if expression::is_constant_name(line.word()) {
            let name = line.take_word();
            line.expect("=")?;
            let id = self.value(&mut line)?;
            line.finish()?;
            let is_new = self.rule.is_constant(id) && self.scope.insert(name.to_owned(), id).is_none();
            return is_new
                .then_some(())
                .ok_or_else(|| place.error(format!("{name} must be a new name for a constant")));
        }
        if line.word() == "store" {
            return self.instruction(&mut line, "", place).map(|id| self.list().push(id));
        }
        let name = line.register().ok_or_else(|| line.expected("`%name =`, `store`, `Name:`, `Pre:` or `=>`"))?;
        line.expect("=")?;
        let id = self.instruction(&mut line, name, place)?;
        line.finish()?;
        match self.scope.insert(format!("%{name}"), id) {
            Some(old) if self.part == Part::Target && self.rule.source.contains(&old) => self.rule.ties.push((old, id)),
            Some(_) => return Err(place.error(format!("%{name} is defined after it was used or defined"))),
            None => {}
        }
        self.list().push(id);
        Ok(())
    }

    fn list(&mut self) -> &mut Vec<Id> {
        if self.part == Part::Source { &mut self.rule.source } else { &mut self.rule.target }
    }

    fn precondition(&mut self, mut line: Cursor) -> Result<(), Error> {
        self.part = Part::Precondition;
        let (start, mut clauses) = (line, Vec::new());
        // It is read twice, so that each conjunct keeps its own text.
        let whole = self.condition(&mut line)?;
        line.finish()?;
        if self.rule[whole].kind == Kind::Builtin(Builtin::And) {
            line = start;
            while clauses.is_empty() || line.eat("&&") {
                let start = line;
                clauses.push(Clause { root: self.conjunct(&mut line)?, text: line.since(start) });
            }
        } else {
            clauses.push(Clause { root: whole, text: line.since(start) });
        }
        for clause in &clauses {
            for id in self.rule.cone([clause.root]) {
                let node = &self.rule[id];
                let is_outright = id == clause.root && node.args.iter().all(|&it| self.rule[it].kind == Kind::Input);
                if node.kind == Kind::Builtin(Builtin::Defined) && !is_outright {
                    return Err(node.place.error("this can only be said of an input, and not under `!` or `||`"));
                }
                let is_target = |arg: &Id| self.rule.target.contains(arg);
                let asks_value = matches!(node.kind, Kind::Builtin(builtin) if builtin != Builtin::Width);
                if asks_value && node.args.iter().any(is_target) {
                    return Err(node.place.error("a precondition can only ask for the width of a value of the target"));
                }
            }
        }
        self.rule.clauses.extend(clauses);
        Ok(())
    }

    fn check_uses(&self) -> Result<(), Error> {
        let rule = &self.rule;
        let used = rule.cone([Side::Source, Side::Target].into_iter().flat_map(|side| rule.ends(side)));
        if let Some(&unused) =
            rule.source.iter().chain(&rule.target).find(|&&id| rule.has_value(id) && !used.contains(&id))
        {
            return Err(rule[unused].place.error(format!("{} is never used", rule.label(unused))));
        }
        let user = rule.target.iter().find(|&&id| rule[id].args.contains(&rule.root()));
        user.map_or(Ok(()), |&id| Err(rule[id].place.error("the target uses the value that it replaces")))
    }

    fn add(&mut self, kind: Kind, args: Vec<Id>, name: &str, place: Place) -> Result<Id, Error> {
        if self.rule.nodes.len() >= Rule::MAX_NODES {
            return Err(place.error(format!("the rule has more than {} values and operators", Rule::MAX_NODES)));
        }
        let is_pair = |&arg: &Id| self.rule.opcode(arg).is_some_and(|opcode| opcode.returns_pair());
        let takes_pair = matches!(kind, Kind::Inst(Opcode::Extract(_), _));
        if kind != Kind::Builtin(Builtin::OneUse) && args.iter().any(|arg| is_pair(arg) != takes_pair) {
            return Err(
                place.error("extractvalue, and nothing else, takes the result of an intrinsic that returns two values")
            );
        }
        Ok(self.rule.add(kind, args, name, place))
    }
}
