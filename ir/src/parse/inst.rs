//! Instructions, other than calls and those on memory.

use super::{Kind, Parser, Result, Token};
use crate::{BlockId, Funclet, FuncletKind, Inst, Op, TailKind, Type, TypeId, Value};
use smallvec::SmallVec;

impl<'a> Parser<'a> {
    pub(super) fn inst(&mut self) -> Result<Inst> {
        let at = self.token;
        if let Some(op) = self.pure_opcode()? {
            return self.pure_inst(at, op);
        }
        if let Some(tail) = self.eat_keyword(TailKind::from_keyword) {
            self.expect_word("call")?;
            return self.call("call", Some(tail));
        }
        if let Some(kind) = self.eat_keyword(FuncletKind::from_keyword) {
            return self.funclet(kind);
        }
        match self.take(Kind::Word, "an instruction")?.text {
            "load" | "store" | "atomicrmw" | "cmpxchg" => self.access(at.text),
            "call" | "invoke" | "callbr" => self.call(at.text, None),
            "alloca" => self.alloca(),
            "phi" => self.phi(),
            "freeze" => self.value_and_type().map(|(value, ty)| Inst::new(Op::Freeze, ty, [value])),
            "extractvalue" | "insertvalue" => self.member_inst(at),
            "landingpad" => self.landing_pad(),
            "va_arg" => {
                let list = self.value_then_comma()?;
                Ok(Inst::new(Op::VaArg, self.value_type()?, [list]))
            }
            _ => {
                let mut operands = Vec::new();
                let op = self.void_op(at, &mut operands)?;
                Ok(Inst::new(op, self.module.types.void(), operands))
            }
        }
    }

    pub(super) fn value_then_comma(&mut self) -> Result<Value> {
        let value = self.typed_value()?;
        self.expect(b',').map(|()| value)
    }

    fn pure_inst(&mut self, at: Token, mut op: Op) -> Result<Inst> {
        self.source_type(&mut op)?;
        let mut operands: SmallVec<[(Value, TypeId); 4]> = SmallVec::new();
        let (first, ty) = self.value_and_type()?;
        operands.push((first, ty));
        if let Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) = op {
            self.expect(b',')?;
            operands.push((self.value(ty)?, ty));
        } else {
            while !(matches!(op, Op::ShuffleVector(_)) && operands.len() == 2) && self.eat_operand_comma() {
                operands.push(self.value_and_type()?);
            }
        }
        let types: SmallVec<[TypeId; 4]> = operands.iter().map(|&(_, ty)| ty).collect();
        let ty = self.result_type(at, &mut op, &types)?;
        Ok(Inst::new(op, ty, operands.iter().map(|&(value, _)| value)))
    }

    fn phi(&mut self) -> Result<Inst> {
        let flags = self.flags();
        let ty = self.value_type()?;
        let (mut values, mut blocks) = (Vec::new(), Vec::new());
        while if values.is_empty() { self.at(b'[') } else { self.eat_operand_comma() } {
            self.expect(b'[')?;
            values.push(self.value(ty)?);
            self.expect(b',')?;
            blocks.push(self.block_name()?);
            self.expect(b']')?;
        }
        Ok(Inst::new(Op::Phi { blocks, flags }, ty, values))
    }

    fn member_inst(&mut self, at: Token) -> Result<Inst> {
        let (aggregate, ty) = self.value_and_type()?;
        self.expect(b',')?;
        let member = if at.text == "insertvalue" { Some(self.value_then_comma()?) } else { None };
        let mut indices = vec![self.number()?];
        while self.eat_operand_comma() {
            indices.push(self.number()?);
        }
        match (member, self.module.types.nested_member(ty, &indices)) {
            (_, None) => self.fail(at, format!("the indices select no member of {}", self.module.type_text(ty))),
            (Some(member), _) => Ok(Inst::new(Op::InsertValue(indices), ty, [aggregate, member])),
            (None, Some(member_type)) => Ok(Inst::new(Op::ExtractValue(indices), member_type, [aggregate])),
        }
    }

    fn landing_pad(&mut self) -> Result<Inst> {
        let ty = self.value_type()?;
        let cleanup = self.eat_word("cleanup");
        let (mut filters, mut clauses) = (Vec::new(), Vec::new());
        while let Some(filter) = self.eat_from(&[("catch", false), ("filter", true)]) {
            filters.push(filter);
            clauses.push(Value::Const(self.typed_constant()?));
        }
        Ok(Inst::new(Op::LandingPad { cleanup, filters }, ty, clauses))
    }

    fn void_op(&mut self, at: Token, operands: &mut Vec<Value>) -> Result<Op> {
        Ok(match at.text {
            "ret" => {
                // `void (...)*` starts the type of a value.
                if self.word() == "void" && self.peek().kind != Kind::Punct(b'(') {
                    self.advance();
                } else {
                    operands.push(self.typed_value()?);
                }
                Op::Ret
            }
            "br" if self.word() == "label" => Op::Br(self.label()?),
            "br" => {
                operands.push(self.value_then_comma()?);
                let then = self.label()?;
                self.expect(b',')?;
                Op::CondBr { then, otherwise: self.label()? }
            }
            "switch" => self.switch(operands)?,
            "indirectbr" => {
                operands.push(self.value_then_comma()?);
                Op::IndirectBr(self.labels()?)
            }
            "resume" => {
                operands.push(self.typed_value()?);
                Op::Resume
            }
            "unreachable" => Op::Unreachable,
            "fence" => Op::Fence(self.atomic()?),
            _ => return self.unknown_keyword(at, "an instruction"),
        })
    }

    fn switch(&mut self, operands: &mut Vec<Value>) -> Result<Op> {
        operands.push(self.value_then_comma()?);
        let default = self.label()?;
        self.expect(b'[')?;
        let mut cases = Vec::new();
        while !self.eat(b']') {
            operands.push(self.value_then_comma()?);
            cases.push(self.label()?);
        }
        Ok(Op::Switch { default, cases })
    }

    fn funclet(&mut self, kind: FuncletKind) -> Result<Inst> {
        let leaves = matches!(kind, FuncletKind::CatchRet | FuncletKind::CleanupRet);
        self.expect_word(if leaves { "from" } else { "within" })?;
        let token = self.module.types.intern(Type::Token);
        let mut operands = vec![self.value(token)?];
        let (targets, unwind) = match kind {
            FuncletKind::CatchSwitch => (self.labels()?, self.unwind_target()?),
            FuncletKind::CleanupRet => (Vec::new(), self.unwind_target()?),
            FuncletKind::CatchRet => (vec![self.expect_word("to").and_then(|()| self.label())?], None),
            FuncletKind::CatchPad | FuncletKind::CleanupPad => {
                self.expect(b'[')?;
                operands.extend(self.list(b']', Self::any_operand)?);
                (Vec::new(), None)
            }
        };
        let ty = if leaves { self.module.types.void() } else { token };
        Ok(Inst::new(Op::Funclet(Box::new(Funclet { kind, targets, unwind })), ty, operands))
    }

    fn unwind_target(&mut self) -> Result<Option<BlockId>> {
        self.expect_word("unwind")?;
        if self.eat_word("to") { self.expect_word("caller").map(|()| None) } else { self.label().map(Some) }
    }
}
