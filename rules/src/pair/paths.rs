//! Reading the blocks of one function: straight lines, diamonds, and branches to `unreachable`.

use super::reader::{Reader, Reading};
use crate::branches::Guard;
use crate::opcode::Opcode;
use crate::rule::{Clause, Id, Kind, Literal};
use gepard_ir::{BinaryOp, BlockId, Flags, Function, FunctionPrinter, Inst, InstId, Intrinsic, Op, Value};
use rustc_hash::FxHashMap;

/// How a straight line ends.
enum End {
    Returns(Option<Id>),
    Branches { condition: Id, from: BlockId, to: [BlockId; 2] },
    Joins { from: BlockId, at: BlockId },
}

pub(super) struct Paths<'p, 'm> {
    reader: &'p mut Reader<'m>,
    function: &'p Function,
    printer: FunctionPrinter<'p>,
    values: FxHashMap<Value, Id>,
    guard: Option<Guard>,
    reading: Reading,
}

/// Whether the opcode, the flags and the operands are all there is to it.
fn is_plain(inst: &Inst) -> bool {
    let has_more = |call: &gepard_ir::Call| {
        !call.bundles.is_empty() || call.args.iter().chain([&call.ret, &call.attributes]).any(|it| !it.0.is_empty())
    };
    inst.metadata.is_empty() && !inst.op.call().is_some_and(has_more)
}

impl<'p, 'm: 'p> Paths<'p, 'm> {
    pub fn read(reader: &'p mut Reader<'m>, function: &'p Function) -> Result<Reading, String> {
        let values = (0..function.params.len()).map(|it| (Value::Param(it as u32), it)).collect();
        let printer = FunctionPrinter::new(reader.module, function);
        let mut paths = Self { reader, function, printer, values, guard: None, reading: Reading::default() };
        let mut end = paths.line(function.order[0])?;
        loop {
            end = match end {
                End::Returns(result) => return Ok(Reading { result, ..paths.reading }),
                End::Branches { condition, from, to } => paths.diamond(condition, from, to)?,
                End::Joins { .. } => return Err("it has a loop".into()),
            };
        }
    }

    fn ways_into(&self, block: BlockId) -> usize {
        self.function.order.iter().flat_map(|&it| self.function.successors(it)).filter(|&it| it == block).count()
    }

    fn follow(&mut self, from: BlockId, to: BlockId) -> Result<End, String> {
        if self.ways_into(to) > 1 { Ok(End::Joins { from, at: to }) } else { self.line(to) }
    }

    fn diamond(&mut self, condition: Id, from: BlockId, to: [BlockId; 2]) -> Result<End, String> {
        self.reading.conditions.push(condition);
        let [then, otherwise] = [0, 1].map(|arm| {
            self.guard = Some((condition, arm == 0));
            self.follow(from, to[arm])
        });
        self.guard = None;
        let (function, line) = (self.function, self.reader.rule[condition].place.line);
        match [then?, otherwise?] {
            [End::Returns(Some(a)), End::Returns(Some(b))] => {
                let phi = Kind::Inst(Opcode::Phi, Flags::empty());
                Ok(End::Returns(Some(self.reader.add(phi, vec![condition, a, b], "result", function.ret, line)?)))
            }
            [End::Returns(None), End::Returns(None)] => Ok(End::Returns(None)),
            [End::Joins { from: a, at }, End::Joins { from: b, at: other }]
                if at == other && self.ways_into(at) == 2 && a != b =>
            {
                for &id in &function.blocks[at].insts {
                    let inst = &function.insts[id];
                    let Op::Phi { blocks, .. } = &inst.op else { break };
                    let incoming = [a, b].map(|block| inst.operands[usize::from(blocks[1] == block)]);
                    let args = [vec![condition], self.operands(id, &incoming)?].concat();
                    self.define(id, Opcode::Phi, args)?;
                }
                self.line(at)
            }
            _ => Err("its branches are more than a diamond".into()),
        }
    }

    fn refusal(&self, id: InstId) -> String {
        format!("it has `{}`", self.printer.inst(id))
    }

    fn operands(&mut self, user: InstId, operands: &[Value]) -> Result<Vec<Id>, String> {
        let operand = |value: &Value| match *value {
            Value::Const(id) => {
                let (literal, ty) = (self.reader.literal(id)?, self.reader.module.consts[id].ty);
                self.reader.add(Kind::Literal(literal), Vec::new(), "", ty, self.function.insts[user].line)
            }
            _ => self.values.get(value).copied().ok_or_else(|| self.refusal(user)),
        };
        operands.iter().map(operand).collect()
    }

    fn line(&mut self, mut block: BlockId) -> Result<End, String> {
        let (function, module) = (self.function, self.reader.module);
        let is_dead = |block: BlockId| function.insts[function.blocks[block].insts[0]].op == Op::Unreachable;
        loop {
            let from = block;
            for &id in &function.blocks[from].insts {
                let inst = &function.insts[id];
                match inst.op {
                    _ if !is_plain(inst) => return Err(self.refusal(id)),
                    Op::Phi { .. } if self.values.contains_key(&Value::Inst(id)) => {}
                    Op::Ret => return Ok(End::Returns(self.operands(id, &inst.operands)?.pop())),
                    Op::Br(next) => block = next,
                    Op::CondBr { then, otherwise } if is_dead(then) != is_dead(otherwise) => {
                        self.assume(id, inst.operands[0], is_dead(otherwise))?;
                        block = if is_dead(then) { otherwise } else { then };
                    }
                    Op::CondBr { then, otherwise } => {
                        return Ok(End::Branches {
                            condition: self.operands(id, &inst.operands)?[0],
                            from,
                            to: [then, otherwise],
                        });
                    }
                    _ if module.intrinsic(inst) == Some(Intrinsic::Assume) => {
                        self.assume(id, inst.operands[1], true)?
                    }
                    _ => {
                        let (opcode, args) = Opcode::of(module, function, inst).ok_or_else(|| self.refusal(id))?;
                        let args = self.operands(id, args)?;
                        self.define(id, opcode, args)?;
                    }
                }
            }
            if self.ways_into(block) > 1 {
                return Ok(End::Joins { from, at: block });
            }
        }
    }

    fn assume(&mut self, at: InstId, condition: Value, holds: bool) -> Result<(), String> {
        if self.guard.is_some() {
            return Err(self.refusal(at));
        }
        let (mut root, line) = (self.operands(at, &[condition])?[0], self.function.insts[at].line);
        let mut text =
            if let Value::Inst(it) = condition { self.printer.inst(it) } else { self.printer.value(condition) };
        if !holds {
            let (ty, key) = (self.reader.module.type_of(self.function, condition), format!("!{root}"));
            if !self.reader.shared.contains_key(&key) {
                let one = self.reader.add(Kind::Literal(Literal::Verbatim("true".into())), Vec::new(), "", ty, line)?;
                let flipped = self.reader.add(
                    Kind::Inst(Opcode::Binary(BinaryOp::Xor), Flags::empty()),
                    vec![root, one],
                    "not",
                    ty,
                    line,
                )?;
                self.reader.shared.insert(key.clone(), flipped);
            }
            (root, text) = (self.reader.shared[&key], format!("not {text}"));
        }
        self.reading.clauses.push(Clause { root, text });
        Ok(())
    }

    fn define(&mut self, id: InstId, opcode: Opcode, args: Vec<Id>) -> Result<(), String> {
        let (inst, rule) = (&self.function.insts[id], &self.reader.rule);
        if let Opcode::Store(align, _) = opcode {
            let opcode = Opcode::Store(align, self.guard.map(|(_, when)| when));
            let args = args.into_iter().chain(self.guard.map(|(condition, _)| condition)).collect();
            let place = crate::rule::Place { line: inst.line, column: 1 };
            self.reading.stores.push(self.reader.rule.add(Kind::Inst(opcode, Flags::empty()), args, "", place));
            return Ok(());
        }
        let spell = |&arg: &Id| match &rule[arg].kind {
            Kind::Literal(literal) => format!("{literal:?}{:?}", crate::widen::written_type(rule, arg)),
            _ => arg.to_string(),
        };
        let (name, may_trap) = (self.printer.value(Value::Inst(id)), opcode.may_trap());
        let own = (opcode == Opcode::Freeze).then_some(&name);
        let after = matches!(opcode, Opcode::Load(_)).then(|| self.reading.stores.last());
        let kind = Kind::Inst(opcode, inst.op.flags());
        let key = format!(
            "{:?}",
            (own, after, self.guard.filter(|_| may_trap), &kind, inst.ty, Vec::from_iter(args.iter().map(spell)))
        );
        if !self.reader.shared.contains_key(&key) {
            let node = self.reader.add(kind, args, name[1..].trim_matches('"'), inst.ty, inst.line)?;
            self.reader.shared.insert(key.clone(), node);
        }
        let node = self.reader.shared[&key];
        self.reading.placed.extend(may_trap.then_some((node, self.guard)));
        self.values.insert(Value::Inst(id), node);
        Ok(())
    }
}
