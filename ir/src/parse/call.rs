//! `call`, `invoke` and `callbr`.

use super::{Parser, Result};
use crate::{Bundle, Call, Inst, Op, SpecialOperand, TailKind, Type, TypeId, Types, Value};

impl Parser<'_> {
    pub(super) fn call(&mut self, opcode: &str, tail: Option<TailKind>) -> Result<Inst> {
        let flags = self.flags();
        let convention = self.convention()?;
        let ret = self.attributes()?;
        let space = self.address_space()?.unwrap_or(self.module.layout.program_address_space());
        let spelled = self.return_or_function_type()?;
        let mut operands = vec![self.callee(space)?];
        let mut params = Vec::new();
        // A `musttail` call in a variadic function ends its arguments with `...`, which adds nothing.
        let (args, _) = self.parameters(|parser| {
            let ty = parser.value_type()?;
            let attributes = parser.attributes()?;
            operands.push(parser.operand_of(ty)?);
            params.push(ty);
            Ok(attributes)
        })?;
        let (function_type, ty) = match self.module.types[spelled] {
            Type::Function { ret, .. } => (spelled, ret),
            _ => (self.module.types.intern(Type::Function { ret: spelled, params, variadic: false }), spelled),
        };
        let attributes = self.function_attributes()?;
        let bundles = if self.eat(b'[') { self.list(b']', |parser| parser.bundle(&mut operands))? } else { Vec::new() };
        let call = Box::new(Call { function_type, convention, tail, flags, attributes, ret, args, bundles });
        if opcode == "call" {
            return Ok(Inst::new(Op::Call(call), ty, operands));
        }
        self.expect_word("to")?;
        let next = self.label()?;
        let op = if opcode == "invoke" {
            self.expect_word("unwind")?;
            Op::Invoke { call, normal: next, unwind: self.label()? }
        } else {
            Op::CallBr { call, fallthrough: next, indirect: self.labels()? }
        };
        Ok(Inst::new(op, ty, operands))
    }

    fn callee(&mut self, space: u32) -> Result<Value> {
        if !self.eat_word("asm") {
            let pointer = self.module.types.ptr(space);
            return self.value(pointer);
        }
        let known = ["sideeffect", "alignstack", "inteldialect", "unwind"];
        let keywords = known.into_iter().filter(|keyword| self.eat_word(keyword)).map(str::to_owned).collect();
        let text = self.bytes()?;
        self.expect(b',')?;
        let constraints = self.bytes()?;
        Ok(Value::Special(self.body.add_special(SpecialOperand::InlineAsm { keywords, text, constraints })))
    }

    fn bundle(&mut self, operands: &mut Vec<Value>) -> Result<Bundle> {
        let tag = self.string()?;
        self.expect(b'(')?;
        let values = self.list(b')', Self::any_operand)?;
        operands.extend(&values);
        Ok(Bundle { tag, operand_count: values.len() as u32 })
    }

    /// A value or metadata, with its type.
    pub(super) fn any_operand(&mut self) -> Result<Value> {
        let ty = self.value_type()?;
        self.operand_of(ty)
    }

    fn operand_of(&mut self, ty: TypeId) -> Result<Value> {
        if ty == Types::METADATA { self.metadata_operand().map(Value::Special) } else { self.value(ty) }
    }
}
