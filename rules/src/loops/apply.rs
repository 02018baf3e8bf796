//! Applying a rule to a function once.

use super::matcher::{Bindings, Matcher};
use crate::builtin::Builtin;
use crate::check::check;
use crate::instance::{constant_operands, evaluate};
use crate::lower::{self, Audience, Body};
use crate::opcode::{Opcode, implied};
use crate::rule::{Id, Kind, Rule, Ty};
use crate::typing::{Types, Typing};
use gepard_ir::{AttributeKind, Function, FunctionPrinter, InstId, IntPredicate, Module, Value, Version};
use gepard_referee::{Question, Referee, Subjects};
use gepard_validator::Verdict;

pub(super) const FUNCTION: &str = "f";

/// A module whose function has a name for every value.
#[derive(Clone)]
pub(super) struct State {
    pub module: Module,
    /// Equal for functions that differ only in names.
    pub key: String,
}

fn instruction_lines(text: &str) -> String {
    text.lines().filter(|line| line.starts_with("  ")).map(|line| format!("{}\n", line.trim())).collect()
}

impl State {
    pub fn new(mut module: Module) -> Option<Self> {
        let (id, void) = (module.find_global(FUNCTION)?, module.types.void());
        let function = module.globals[id].function_mut()?;
        let mut used = Vec::new();
        for &block in function.order.iter().rev() {
            let insts = &mut function.blocks[block].insts;
            for position in (0..insts.len()).rev() {
                let inst = &function.insts[insts[position]];
                if inst.ty == void || used.contains(&Value::Inst(insts[position])) {
                    used.extend(inst.operands.iter().copied());
                } else {
                    insts.remove(position);
                }
            }
        }
        let mut names: Vec<String> = function.insts.values().filter_map(|inst| inst.name.clone()).collect();
        names.extend(function.params.iter().filter_map(|param| param.name.clone()));
        let mut fresh = (1..).map(|number| format!("n{number}")).filter(|name| !names.contains(name));
        for inst in function.insts.values_mut().filter(|inst| inst.ty != void && inst.name.is_none()) {
            inst.name = fresh.next();
        }
        Some(Self { key: instruction_lines(&module.canonical_text()), module })
    }

    pub fn parse(text: &str) -> Option<Self> {
        gepard_ir::parse(text).ok().filter(|module| gepard_ir::verify(module).is_ok()).and_then(Self::new)
    }

    fn function(&self) -> &Function {
        self.module.globals[lower::function(&self.module, FUNCTION)].function().expect("it is a function")
    }

    /// The instructions, one to a line.
    pub fn text(&self) -> String {
        let text = self.module.print(Version::DEFAULT);
        let body = text.lines().skip_while(|line| !line.starts_with("  ")).take_while(|&line| line != "}");
        body.filter(|line| !line.is_empty())
            .map(|line| format!("{}\n", line.split("  ;").next().unwrap_or(line).trim()))
            .collect()
    }

    /// The module with more lines before an instruction.
    fn with_lines(&self, before: InstId, lines: &[String]) -> Option<Module> {
        let anchor = format!("\n  {}\n", FunctionPrinter::new(&self.module, self.function()).inst(before));
        let inserted: String = lines.iter().map(|line| format!("\n  {line}")).collect();
        let module = gepard_ir::parse(&self.module.print(Version::DEFAULT).replacen(&anchor, &(inserted + &anchor), 1));
        module.ok().filter(|module| gepard_ir::verify(module).is_ok())
    }

    /// The first application of the rule, if it has one.
    pub fn rewritten(&self, referee: &mut Referee, rule: &Rule, typing: &Typing) -> Option<Self> {
        let matcher = Matcher { rule, module: &self.module, function: self.function() };
        // What is made of constants alone is folded before any rule sees it.
        let mut constants = Vec::new();
        let mut roots = matcher.function.instructions().filter(|(id, inst)| {
            let is_constant = inst.operands.iter().all(|it| matches!(it, Value::Const(_)) || constants.contains(it));
            constants.extend(is_constant.then_some(Value::Inst(*id)));
            !is_constant && !matcher.is_void(inst)
        });
        roots.find_map(|(root, _)| {
            matcher.matches(rule.root(), Value::Inst(root), Vec::new()).into_iter().find_map(|bindings| {
                let known: Option<Vec<_>> =
                    bindings.iter().map(|&(id, value)| Some((id, matcher.type_of(value)?))).collect();
                let types = typing.matching(&known?, self.module.layout.index_bits(0))?;
                let mut found =
                    Match { state: self, matcher: &matcher, root, types: &types, bindings, texts: Vec::new() };
                found.bind_constants()?;
                (!found.has_inferred_flags() && found.precondition_holds(referee)).then(|| found.rewrite())?
            })
        })
    }
}

/// The constant that a clause such as `C3 == C1 + C2` defines, and its value.
fn definition(rule: &Rule, clause: Id, is_known: &dyn Fn(Id) -> bool) -> Option<(Id, Id)> {
    let (Kind::Builtin(Builtin::Compare(IntPredicate::Eq)), &[a, b]) = (&rule[clause].kind, &rule[clause].args[..])
    else {
        return None;
    };
    let is_settled = |id: Id| rule.cone([id]).into_iter().all(|it| rule[it].kind != Kind::Constant || is_known(it));
    let defines = |&(name, value): &(Id, Id)| {
        rule[name].kind == Kind::Constant && !is_known(name) && rule.is_constant(value) && is_settled(value)
    };
    [(a, b), (b, a)].into_iter().find(defines)
}

/// The parts of two values that correspond, if they differ in nothing but flags.
fn counterparts(rule: &Rule, old: Id, new: Id) -> Option<Vec<(Id, Id)>> {
    let mut pairs = vec![(old, new)];
    for position in 0..Rule::MAX_NODES {
        let Some(&(old, new)) = pairs.get(position) else { return Some(pairs) };
        if old != new {
            let is_alike = rule.opcode(old).map_or(rule[old].kind == rule[new].kind, |it| rule.opcode(new) == Some(it));
            (is_alike && !matches!(rule[old].kind, Kind::Input | Kind::Constant)).then_some(())?;
            pairs.extend(rule[old].args.iter().copied().zip(rule[new].args.iter().copied()));
        }
    }
    None
}

/// Why the matcher cannot apply this rule, if it cannot.
pub(super) fn obstacle(rule: &Rule) -> Option<String> {
    if !rule.is_plain() {
        return Some("it has vectors, memory or branches".into());
    }
    let mut known = rule.cone([rule.root()]);
    known.retain(|&id| rule.source.contains(&id));
    known.extend(known.clone().into_iter().flat_map(|id| rule[id].args.clone()));
    for clause in &rule.clauses {
        let defined = definition(rule, clause.root, &|id| known.contains(&id));
        known.extend(defined.map(|(name, _)| name));
    }
    rule.live().into_iter().filter(|id| !known.contains(id)).find_map(|id| match rule[id].kind {
        Kind::Builtin(builtin) if builtin.is_analysis_result() => {
            Some("the rule uses what an analysis computes".into())
        }
        Kind::Input | Kind::Constant => Some(format!("matching the source does not give {}", rule.label(id))),
        _ if rule.source.contains(&id) => Some(format!("{} is not an operand of the source's result", rule.label(id))),
        _ => None,
    })
}

/// A place where the source's shape matches.
struct Match<'s> {
    state: &'s State,
    matcher: &'s Matcher<'s>,
    root: InstId,
    types: &'s Types,
    bindings: Bindings,
    /// The bindings as the IR spells them, and what was worked out from them.
    texts: Vec<(Id, String)>,
}

impl Match<'_> {
    fn value(&self, id: Id) -> Option<Value> {
        self.bindings.iter().find_map(|&(node, value)| (node == id).then_some(value))
    }

    /// The nodes below `id` whose value depends on a constant expression of LLVM's.
    fn opaque_parts(&self, id: Id) -> Vec<Id> {
        let (rule, mut opaque) = (self.matcher.rule, Vec::new());
        for id in rule.cone([id]) {
            let is_opaque = match rule[id].kind {
                Kind::Constant => self.value(id).is_some_and(|value| !self.matcher.is_immediate(value)),
                Kind::Builtin(it) if it == Builtin::Width || it.is_structural() => false,
                _ => !rule.source.contains(&id) && rule[id].args.iter().any(|arg| opaque.contains(arg)),
            };
            opaque.extend(is_opaque.then_some(id));
        }
        opaque
    }

    /// Fails if a literal or an expression of the pattern does not have the value that it met.
    fn bind_constants(&mut self) -> Option<()> {
        let (rule, module) = (self.matcher.rule, &self.state.module);
        let printer = FunctionPrinter::new(module, self.matcher.function);
        let is_computed = |id: Id| rule[id].kind != Kind::Constant && rule.is_constant(id);
        let (computed, direct): (Bindings, Bindings) = self.bindings.iter().partition(|(id, _)| is_computed(*id));
        self.texts = direct.into_iter().map(|(id, value)| (id, printer.value(value))).collect();
        for clause in &rule.clauses {
            if let Some((name, value)) =
                definition(rule, clause.root, &|id| self.texts.iter().any(|(node, _)| *node == id))
            {
                self.texts.push((name, self.evaluate(value)?));
            }
        }
        for (id, value) in computed {
            let mut expected = self.evaluate(id)?;
            if matches!(self.types[id], Ty::Float(_)) {
                // A float has several spellings.
                let module = gepard_ir::parse(&format!("@c = constant {} {expected}", self.types[id])).ok()?;
                expected = module.const_text(module.globals[module.find_global("c")?].variable()?.initializer?);
            }
            (expected == printer.value(value)).then_some(())?;
        }
        Some(())
    }

    fn evaluate(&self, id: Id) -> Option<String> {
        self.opaque_parts(id).is_empty().then(|| evaluate(self.matcher.rule, self.types, &self.texts, id))?
    }

    fn body(&self) -> Body<'_> {
        let (mut body, function) = (Body::new(self.matcher.rule, self.types), self.matcher.function);
        let names =
            function.params.iter().map(|param| &param.name).chain(function.instructions().map(|(_, inst)| &inst.name));
        body.taken = names.flatten().map(|name| format!("%{name}")).collect();
        self.texts.iter().for_each(|(id, text)| body.bind(*id, text));
        body
    }

    fn precondition_holds(&self, referee: &mut Referee) -> bool {
        self.matcher.rule.clauses.iter().all(|clause| self.holds(referee, clause.root))
    }

    fn holds(&self, referee: &mut Referee, id: Id) -> bool {
        let (rule, args) = (self.matcher.rule, &self.matcher.rule[id].args);
        let subject = args.first().and_then(|&arg| self.value(arg));
        match rule[id].kind {
            Kind::Builtin(Builtin::Not) => !self.holds(referee, args[0]),
            Kind::Builtin(Builtin::And) => args.iter().all(|&arg| self.holds(referee, arg)),
            Kind::Builtin(Builtin::Or) => args.iter().any(|&arg| self.holds(referee, arg)),
            Kind::Builtin(Builtin::OneUse) => subject.is_some_and(|value| self.matcher.uses(value) == 1),
            Kind::Builtin(Builtin::Immediate) => subject.is_none_or(|value| self.matcher.is_immediate(value)),
            Kind::Builtin(Builtin::IsConstant) => subject.is_none_or(|value| matches!(value, Value::Const(_))),
            Kind::Builtin(Builtin::Defined) => subject.is_some_and(|value| match value {
                Value::Param(index) => {
                    self.matcher.function.params[index as usize].attributes.has(AttributeKind::NoUndef)
                }
                Value::Inst(inst) => self.matcher.function.insts[inst].op == gepard_ir::Op::Freeze,
                _ => self.matcher.is_immediate(value),
            }),
            _ if rule.is_constant(id) => self.evaluate(id).is_some_and(|value| value == "true"),
            _ => self.opaque_parts(id).is_empty() && self.is_provable(referee, id),
        }
    }

    /// The validator stands in for LLVM's analyses: a fact holds if assuming it adds no UB to the function.
    fn is_provable(&self, referee: &mut Referee, id: Id) -> bool {
        let mut body = self.body();
        body.audience = Audience::Validator;
        body.assume_clause(id);
        let Some((last, _)) = self.matcher.function.instructions().last() else { return false };
        self.state.with_lines(last, &body.lines).is_some_and(|assuming| {
            let [plain, assuming] = [&self.state.module, &assuming].map(|module| module.print(referee.options.version));
            let subjects = Subjects::Only(vec![FUNCTION.to_owned()]);
            matches!(
                check(referee, &Question { subjects, ..Question::modules(&plain, &assuming) }),
                Verdict::Correct { .. }
            )
        })
    }

    fn rewrite(&self) -> Option<State> {
        let (rule, mut body) = (self.matcher.rule, self.body());
        let result = Some(rule.replacement()).filter(|&id| rule.is_constant(id));
        for id in constant_operands(rule, &rule.target).into_iter().chain(result) {
            // LLVM can build a sum of constant expressions, but `log2` and its kin need a number.
            let needs_number = |id: &Id| match rule[*id].kind {
                Kind::Builtin(it) => {
                    !matches!(it, Builtin::Negate | Builtin::Complement | Builtin::Binary(_) | Builtin::Convert(_))
                }
                _ => false,
            };
            match self.opaque_parts(id) {
                opaque if opaque.is_empty() => body.bind(id, self.evaluate(id)?),
                opaque if opaque.iter().any(needs_number) => return None,
                _ => {}
            }
        }
        // The value may be no instruction, so one that is dead at once carries it through the text.
        let carried = format!("freeze {}", body.typed(rule.replacement()));
        let carrier = body.define("carrier", &carried);
        let mut module = self.state.with_lines(self.root, &body.lines)?;
        let id = lower::function(&module, FUNCTION);
        let (function, name) =
            (module.globals[id].function_mut()?, self.matcher.function.insts[self.root].name.clone());
        let named = |name: Option<&str>| {
            function.instructions().find_map(|(id, inst)| (inst.name.as_deref() == name).then_some(id))
        };
        let (old, new) = (named(name.as_deref())?, function.insts[named(Some(&carrier[1..]))?].operands[0]);
        function.replace_uses(Value::Inst(old), new);
        if let (Value::Inst(new), false) = (new, rule.opcode(rule.replacement()) == Some(&Opcode::Copy)) {
            (function.insts[new].name, function.insts[old].name) = (name, None);
        }
        State::new(module)
    }

    /// A fold that only infers flags first looks whether they are there.
    fn has_inferred_flags(&self) -> bool {
        let rule = self.matcher.rule;
        let Some(pairs) = counterparts(rule, rule.root(), rule.replacement()) else { return false };
        let is_there = |&(old, new): &(Id, Id)| match self.value(old) {
            Some(Value::Inst(inst)) => implied(self.matcher.function.insts[inst].op.flags()).contains(rule.flags(new)),
            _ => true,
        };
        pairs.iter().any(|&(old, new)| !rule.flags(old).contains(rule.flags(new))) && pairs.iter().all(is_there)
    }
}
