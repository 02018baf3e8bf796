//! Instructions on memory.

use super::{Parser, Result};
use crate::{Access, Atomic, AtomicOp, AtomicOrdering, Inst, Op, Type};

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Result<Inst> {
        let inalloca = self.eat_word("inalloca");
        let swifterror = self.eat_word("swifterror");
        let ty = self.value_type()?;
        let (mut count, mut align, mut space) = (None, None, None);
        while self.eat_operand_comma() {
            match self.word() {
                "align" => align = self.after("align", Self::alignment)?,
                "addrspace" => space = self.address_space()?,
                _ if count.is_none() => count = Some(self.typed_value()?),
                _ => return self.expected("`align` or `addrspace`"),
            }
        }
        Ok(Inst::new(Op::Alloca { ty, align, inalloca, swifterror }, self.module.types.ptr(space.unwrap_or(0)), count))
    }

    /// The rest of a `load`, `store`, `atomicrmw` or `cmpxchg`.
    pub(super) fn access(&mut self, opcode: &str) -> Result<Inst> {
        let atomic = !matches!(opcode, "load" | "store") || self.eat_word("atomic");
        let weak = opcode == "cmpxchg" && self.eat_word("weak");
        let volatile = self.eat_word("volatile");
        let finish = |parser: &mut Self| -> Result<(Access, Option<AtomicOrdering>)> {
            let atomic = if atomic { Some(Box::new(parser.atomic()?)) } else { None };
            let failure = if opcode == "cmpxchg" { Some(parser.ordering()?) } else { None };
            let align = if parser.eat_operand_comma() {
                Some(parser.expect_word("align").and_then(|()| parser.alignment())?)
            } else {
                None
            };
            Ok((Access { align, volatile, atomic }, failure))
        };
        if opcode == "load" {
            let ty = self.value_type()?;
            self.expect(b',')?;
            let pointer = self.typed_value()?;
            return Ok(Inst::new(Op::Load(finish(self)?.0), ty, [pointer]));
        }
        let operation = (opcode == "atomicrmw")
            .then(|| self.keyword("an operation such as `add`", AtomicOp::from_keyword))
            .transpose()?;
        let first = self.value_then_comma()?;
        let expected = if opcode == "cmpxchg" { Some(self.value_then_comma()?) } else { None };
        let (last, ty) = self.value_and_type()?;
        let (op, ty) = match (finish(self)?, operation) {
            ((access, Some(failure)), _) => {
                let fields = vec![ty, self.module.types.int(1)];
                (
                    Op::CmpXchg { access, failure, weak },
                    self.intern_type(Type::Struct { name: None, fields, packed: false })?,
                )
            }
            ((access, None), Some(operation)) => (Op::AtomicRmw { operation, access }, ty),
            ((access, None), None) => (Op::Store(access), self.module.types.void()),
        };
        Ok(Inst::new(op, ty, [first].into_iter().chain(expected).chain([last])))
    }

    pub(super) fn atomic(&mut self) -> Result<Atomic> {
        let sync_scope = self.after("syncscope", |parser| parser.parenthesized(Self::string))?;
        Ok(Atomic { ordering: self.ordering()?, sync_scope })
    }

    fn ordering(&mut self) -> Result<AtomicOrdering> {
        self.keyword("an ordering such as `seq_cst`", AtomicOrdering::from_keyword)
    }
}
