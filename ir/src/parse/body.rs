//! A function's body: its blocks, and the one namespace of its parameters, values and blocks.

use super::{Entry, Kind, Parser, Result, Token};
use crate::spelling::name::is_number;
use crate::{Block, BlockId, Function, GlobalId, Inst, InstId, Op, SpecialOperand, Type, TypeId, Value};
use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::mem::take;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key<'a> {
    Number(u32),
    Name(Cow<'a, str>),
}

impl Key<'_> {
    fn name(&self) -> Option<String> {
        match self {
            Key::Number(_) => None,
            Key::Name(name) => Some(name.to_string()),
        }
    }
}

#[derive(Clone, Copy)]
enum Local {
    Param(u32, TypeId),
    Inst(InstId),
    Block(BlockId),
}

#[derive(Default)]
pub struct Body<'a> {
    locals: FxHashMap<Key<'a>, Entry<'a, Local>>,
    params: u32,
    next_number: u32,
    blocks: PrimaryMap<BlockId, Block>,
    insts: PrimaryMap<InstId, Inst>,
    pub special_operands: Vec<SpecialOperand>,
}

impl Body<'_> {
    pub fn reset(&mut self) {
        // Keeping a huge function's table would make each later function pay for clearing it.
        self.locals.clear();
        self.locals.shrink_to(128);
        *self = Self { locals: take(&mut self.locals), ..Self::default() };
    }

    pub fn add_special(&mut self, operand: SpecialOperand) -> u32 {
        self.special_operands.push(operand);
        self.special_operands.len() as u32 - 1
    }
}

impl<'a> Parser<'a> {
    fn key(&self, token: Token<'a>) -> Result<Key<'a>> {
        if !is_number(token.text) {
            return Ok(Key::Name(token.name()));
        }
        match token.text.parse() {
            Ok(number) if number < u32::MAX => Ok(Key::Number(number)),
            _ => self.fail(token, format!("the number of {} is too large", token.quoted())),
        }
    }

    /// The key of what is being defined. Without a name it takes the next number; numbers may skip, but only rise.
    fn defining_key(&mut self, token: Option<Token<'a>>) -> Result<Key<'a>> {
        let next = self.body.next_number;
        let key = token.filter(|token| token.text != "\"\"").map_or(Ok(Key::Number(next)), |token| self.key(token))?;
        if let Key::Number(number) = key {
            let at = token.unwrap_or(self.token);
            if number < next {
                return self.fail(at, format!("{} must be numbered {next} or more", at.quoted()));
            }
            self.body.next_number = number.saturating_add(1);
        }
        Ok(key)
    }

    /// Defines `key` as `fresh`, unless an earlier use made an entry for it: then gives that, and the use.
    fn define(&mut self, key: Key<'a>, at: Token<'a>, fresh: Local) -> Result<Option<(Local, Token<'a>)>> {
        let entry = self.body.locals.entry(key).or_insert(Entry { id: fresh, pending: Some(at) });
        match (entry.id, entry.pending.take()) {
            (_, None) => self.defined_twice(at),
            (local, Some(used)) => Ok((used.offset != at.offset).then_some((local, used))),
        }
    }

    pub(super) fn define_parameter(&mut self, token: Option<Token<'a>>, ty: TypeId) -> Result<Option<String>> {
        let key = self.defining_key(token)?;
        let name = key.name();
        self.define(key, token.unwrap_or(self.token), Local::Param(self.body.params, ty))?;
        self.body.params += 1;
        Ok(name)
    }

    fn define_block(&mut self, function: GlobalId) -> Result<BlockId> {
        let at = self.token;
        let token = (at.kind == Kind::Label).then(|| self.advance());
        let key = self.defining_key(token)?;
        let block = match self.define(key.clone(), at, Local::Block(self.body.blocks.next_key()))? {
            None => self.body.blocks.push(Block::default()),
            Some((Local::Block(block), _)) => block,
            Some((_, used)) => return self.wrong_kind(used, "a value"),
        };
        match key {
            Key::Number(number) => drop(self.numbered_blocks.insert((function, number), block)),
            Key::Name(name) => self.body.blocks[block].name = Some(name.into_owned()),
        }
        Ok(block)
    }

    fn define_inst(&mut self, at: Token<'a>, mut inst: Inst) -> Result<InstId> {
        let token = Some(at).filter(|at| at.kind == Kind::Local);
        if matches!(self.module.types[inst.ty], Type::Void) {
            return match token {
                Some(_) => self.fail(at, "an instruction without a result cannot have a name"),
                None => Ok(self.body.insts.push(inst)),
            };
        }
        let key = self.defining_key(token)?;
        inst.name = key.name();
        match self.define(key, at, Local::Inst(self.body.insts.next_key()))? {
            None => Ok(self.body.insts.push(inst)),
            Some((Local::Inst(id), used)) => {
                self.check_type(used, inst.ty, self.body.insts[id].ty)?;
                self.body.insts[id] = inst;
                Ok(id)
            }
            Some((_, used)) => self.wrong_kind(used, "a block"),
        }
    }

    fn wrong_kind<T>(&self, at: Token, wanted: &str) -> Result<T> {
        self.fail(at, format!("{} is not {wanted}", at.quoted()))
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Result<Value> {
        if self.token.kind != Kind::Local {
            return self.constant(ty).map(Value::Const);
        }
        let at = self.advance();
        let key = self.key(at)?;
        let body = &mut self.body;
        let stand_in =
            || Entry { id: Local::Inst(body.insts.push(Inst::new(Op::Unreachable, ty, []))), pending: Some(at) };
        let (value, actual) = match body.locals.entry(key).or_insert_with(stand_in).id {
            Local::Param(index, ty) => (Value::Param(index), ty),
            Local::Inst(inst) => (Value::Inst(inst), body.insts[inst].ty),
            Local::Block(_) => return self.wrong_kind(at, "a value"),
        };
        self.check_type(at, actual, ty).map(|()| value)
    }

    pub(super) fn value_and_type(&mut self) -> Result<(Value, TypeId)> {
        let ty = self.value_type()?;
        Ok((self.value(ty)?, ty))
    }

    pub(super) fn typed_value(&mut self) -> Result<Value> {
        Ok(self.value_and_type()?.0)
    }

    pub(super) fn block_name(&mut self) -> Result<BlockId> {
        let at = self.take(Kind::Local, "the name of a block")?;
        let key = self.key(at)?;
        let stand_in = || Entry { id: Local::Block(self.body.blocks.push(Block::default())), pending: Some(at) };
        match self.body.locals.entry(key).or_insert_with(stand_in).id {
            Local::Block(block) => Ok(block),
            _ => self.wrong_kind(at, "a block"),
        }
    }

    pub(super) fn label(&mut self) -> Result<BlockId> {
        self.expect_word("label")?;
        self.block_name()
    }

    pub(super) fn labels(&mut self) -> Result<Vec<BlockId>> {
        self.expect(b'[')?;
        self.list(b']', Self::label)
    }

    pub(super) fn function_body(&mut self, id: GlobalId, function: &mut Function) -> Result<()> {
        self.expect(b'{')?;
        while function.order.is_empty() || !self.eat(b'}') {
            let block = self.define_block(id)?;
            function.order.push(block);
            while !self.statement(block)? {}
            while self.word() == "uselistorder" {
                self.skip_use_list_order()?;
            }
        }
        self.check_defined(self.body.locals.values().filter_map(|entry| entry.pending))?;
        function.blocks = take(&mut self.body.blocks);
        function.insts = take(&mut self.body.insts);
        function.special_operands = take(&mut self.body.special_operands);
        Ok(())
    }

    /// Reads an instruction with all that surrounds it, and tells whether it ends the block.
    fn statement(&mut self, block: BlockId) -> Result<bool> {
        let mut debug_records = Vec::new();
        while self.token.kind == Kind::Hash {
            debug_records.push(self.debug_record()?);
        }
        let at = self.token;
        if at.kind == Kind::Local {
            self.advance();
            self.expect(b'=')?;
        } else if at.kind == Kind::Label || self.at(b'}') {
            return self.expected("a terminator such as `ret` or `br` to end the block");
        }
        let mut inst = Inst { line: at.line, debug_records, ..self.inst()? };
        while self.eat(b',') {
            inst.metadata.push(self.attachment()?);
        }
        let is_terminator = inst.op.is_terminator();
        let id = self.define_inst(at, inst)?;
        self.body.blocks[block].insts.push(id);
        Ok(is_terminator)
    }
}
