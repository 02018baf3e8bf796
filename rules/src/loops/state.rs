//! A function between two rewrites: as IR for instcombine, and as a graph for the rules.

use crate::flow::Side;
use crate::lower::{self, Body, GLOBAL, GLOBAL_DECLARATION};
use crate::opcode::Opcode;
use crate::pair::read_function;
use crate::rule::{Id, Rule};
use crate::typing::{Types, Typing};
use gepard_ir::{Module, Op, Value, Version};

const FUNCTION: &str = "f";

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
    fn new(mut module: Module) -> Option<Self> {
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

    /// The side of a rule that `body` is to write.
    pub fn written(mut body: Body, side: Side) -> Option<Self> {
        let [parameters, result] = body.instance(side);
        Self::parse(&[&body.types.layout, GLOBAL_DECLARATION, &body.function(FUNCTION, &parameters, &result)].concat())
    }

    /// The instructions, one to a line.
    pub fn text(&self) -> String {
        let text = self.module.print(Version::DEFAULT);
        let body = text.lines().skip_while(|line| !line.starts_with("  ")).take_while(|&line| line != "}");
        body.filter(|line| !line.is_empty())
            .map(|line| format!("{}\n", line.split("  ;").next().unwrap_or(line).trim()))
            .collect()
    }

    /// `None` if it has something that rules do not.
    pub fn graph(&self) -> Option<Graph> {
        let mut function = self.module.globals[lower::function(&self.module, FUNCTION)].function()?.clone();
        // No rule looks at what instcombine has inferred.
        for inst in function.insts.values_mut() {
            inst.metadata.clear();
            if let Op::Call(call) = &mut inst.op {
                call.args.iter_mut().chain([&mut call.ret, &mut call.attributes]).for_each(|it| it.0.clear());
            }
        }
        Graph::new(read_function(&self.module, &function)?)
    }
}

/// A function, as the source of a rule whose types are all written. Its assumptions are the precondition.
pub(super) struct Graph {
    pub rule: Rule,
    pub types: Types,
}

impl Graph {
    pub fn new(rule: Rule) -> Option<Self> {
        let types = Typing::new(&rule).ok()?.matching(&[], rule.layout.as_ref()?.index_bits(0))?;
        Some(Self { rule, types })
    }

    pub fn body(&self) -> Body<'_> {
        Body::new(&self.rule, &self.types)
    }

    /// Each use of a literal is a node of its own.
    pub fn are_equal(&self, a: Id, b: Id) -> bool {
        let spelled = |id: Id| self.rule.literal(id).map(|literal| (literal, self.types[id], self.types.lengths[id]));
        a == b || spelled(a).is_some() && spelled(a) == spelled(b)
    }

    pub fn uses(&self, id: Id) -> usize {
        let users = self.rule.source.iter().filter(|&&user| self.rule.opcode(user) != Some(&Opcode::Void));
        let operands = users.flat_map(|&user| &self.rule[user].args);
        operands.chain(self.rule.clauses.iter().map(|clause| &clause.root)).filter(|&&operand| operand == id).count()
    }

    /// Whether it is a number, rather than an expression that only the linker can work out.
    pub fn is_immediate(&self, id: Id) -> bool {
        self.rule.literal(id).is_some_and(|literal| !literal.mentions(GLOBAL))
    }
}
