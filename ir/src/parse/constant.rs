//! Constants. Each is read against the type that stands before it.

use super::{Entry, Kind, Parser, Result, Token};
use crate::spelling::float;
use crate::{
    ApInt, CastOp, ConstId, ConstKind, Global, GlobalId, GlobalKind, InRange, Op, Type, TypeId, Variable, limits,
};
use num_bigint::BigInt;

impl<'a> Parser<'a> {
    pub(super) fn typed_constant(&mut self) -> Result<ConstId> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstId> {
        match (self.token.kind, self.token.text) {
            (Kind::Punct(b'{' | b'<' | b'['), _) => self.nested(|parser| parser.aggregate(ty)),
            (Kind::Word, "splat") => self.nested(|parser| parser.splat(ty)),
            (Kind::Word, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth") => {
                self.nested(|parser| parser.other_constant(ty))
            }
            (Kind::Word, "true" | "false" | "null" | "none" | "zeroinitializer" | "undef" | "poison" | "c") => {
                self.leaf(ty)
            }
            (Kind::Word, _) => {
                let at = self.token;
                let expression = self.nested(Self::expression)?;
                self.check_type(at, self.module.consts[expression].ty, ty).map(|()| expression)
            }
            _ => self.leaf(ty),
        }
    }

    fn not_of_type<T>(&self, at: Token, ty: TypeId) -> Result<T> {
        self.fail(at, format!("expected a constant of type {}, found {}", self.module.type_text(ty), at.quoted()))
    }

    fn leaf(&mut self, ty: TypeId) -> Result<ConstId> {
        let at = self.advance();
        let types = &self.module.types;
        let kind = match (at.kind, at.text, &types[ty]) {
            (Kind::Int, _, &(Type::Int(bits) | Type::Byte(bits))) => ConstKind::Int(self.integer(at, bits)?),
            (Kind::Float, _, &Type::Float(kind)) => match float::read(at.text, kind) {
                Some(bits) => ConstKind::Float(ApInt::new(kind.bits(), bits)),
                None => {
                    return self
                        .fail(at, format!("{} is not a value of type {}", at.quoted(), self.module.type_text(ty)));
                }
            },
            (Kind::Global, _, &Type::Ptr(space)) => ConstKind::Global(self.global_use(at, space)?),
            (Kind::Word, _, Type::Metadata) => return self.not_of_type(at, ty),
            (Kind::Word, "true" | "false", Type::Int(1)) => ConstKind::Int(ApInt::new(1, (at.text == "true").into())),
            (Kind::Word, "zeroinitializer", &(Type::Int(bits) | Type::Byte(bits))) => ConstKind::Int(ApInt::zero(bits)),
            (Kind::Word, "zeroinitializer", Type::Float(kind)) => ConstKind::Float(ApInt::zero(kind.bits())),
            (Kind::Word, "null", Type::Ptr(_))
            | (Kind::Word, "none", Type::Token)
            | (Kind::Word, "zeroinitializer", _) => ConstKind::Zero,
            (Kind::Word, "undef", _) => ConstKind::Undef,
            (Kind::Word, "poison", _) => ConstKind::Poison,
            (Kind::Word, "c", &Type::Array { element, len })
                if matches!(types[element], Type::Int(8) | Type::Byte(8)) =>
            {
                let bytes = self.bytes()?;
                if bytes.len() as u64 != len {
                    return self.fail(at, format!("the string has {} bytes, but its type has {len}", bytes.len()));
                }
                ConstKind::Bytes(bytes)
            }
            (Kind::Invalid, ..) => return self.unexpected(at, "a constant"),
            _ => return self.not_of_type(at, ty),
        };
        Ok(self.module.consts.intern(ty, kind))
    }

    /// As in LLVM, a literal that does not fit is truncated.
    pub(super) fn integer(&mut self, at: Token, bits: u32) -> Result<ApInt> {
        if bits > 128 {
            self.expand(at, bits as usize / 8)?;
        }
        if let Ok(small) = at.text.parse() {
            return Ok(ApInt::from_i128(bits, small));
        }
        let (radix, digits) = if at.text.contains('x') { (16, &at.text[3..]) } else { (10, at.text) };
        let short = digits.len() as u64 <= limits::MAX_LITERAL_BITS / 3;
        let value = short.then(|| BigInt::parse_bytes(digits.as_bytes(), radix)).flatten();
        let Some(mut value) = value.filter(|value| value.bits() <= limits::MAX_LITERAL_BITS) else {
            return self
                .fail(at, format!("an integer literal is wider than the limit of {} bits", limits::MAX_LITERAL_BITS));
        };
        // The highest bit that is set in an `s0x` literal is its sign.
        if at.text.starts_with('s') && value.bits() > 0 {
            value -= BigInt::from(1) << value.bits();
        }
        Ok(ApInt::from_signed(bits, value))
    }

    /// The table entry of a global, which is a stand-in until its definition.
    pub(super) fn global_entry(&mut self, at: Token<'a>, address_space: u32) -> &mut Entry<'a, GlobalId> {
        self.globals.entry(at.name()).or_insert_with(|| {
            let ty = crate::Types::PTR;
            let kind = GlobalKind::Variable(Variable {
                ty,
                constant: false,
                initializer: None,
                externally_initialized: false,
            });
            Entry { id: self.module.globals.push(Global { address_space, ..Global::new("", kind) }), pending: Some(at) }
        })
    }

    fn global_use(&mut self, at: Token<'a>, space: u32) -> Result<GlobalId> {
        let id = self.global_entry(at, space).id;
        self.check_address_space(at, self.module.globals[id].address_space, space).map(|()| id)
    }

    pub(super) fn check_address_space(&self, at: Token, actual: u32, used: u32) -> Result<()> {
        if actual != used {
            return self.fail(at, format!("{} is in address space {actual}, but is used in {used}", at.quoted()));
        }
        Ok(())
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstId> {
        let at = self.advance();
        let (close, len) = match (at.text, &self.module.types[ty]) {
            ("[", &Type::Array { len, .. }) => (b']', len),
            ("<", &Type::Vector { len, scalable: false, .. }) => (b'>', len.into()),
            ("{", Type::Struct { fields, packed: false, .. }) | ("<", Type::Struct { fields, packed: true, .. }) => {
                (b'}', fields.len() as u64)
            }
            _ => return self.not_of_type(at, ty),
        };
        let packed = close == b'}' && at.text == "<";
        if packed {
            self.expect(b'{')?;
        }
        let mut index = 0;
        let members = self.list(close, |parser| {
            let member = parser.member_type_of(ty, index)?;
            index += 1;
            parser.constant(member)
        })?;
        if packed {
            self.expect(b'>')?;
        }
        if index != len {
            return self.fail(at, format!("the constant has {index} members, but its type has {len}"));
        }
        Ok(self.module.consts.intern(ty, ConstKind::Aggregate(members)))
    }

    /// The type before a member, which must be the one that the aggregate's type gives it.
    fn member_type_of(&mut self, aggregate: TypeId, index: u64) -> Result<TypeId> {
        let at = self.token;
        let ty = self.value_type()?;
        match self.module.types.member(aggregate, index) {
            Some(wanted) if wanted != ty => self.not_of_type(at, wanted),
            _ => Ok(ty),
        }
    }

    fn splat(&mut self, ty: TypeId) -> Result<ConstId> {
        let at = self.advance();
        let Type::Vector { len, scalable, .. } = self.module.types[ty] else { return self.not_of_type(at, ty) };
        let lane =
            self.parenthesized(|parser| parser.member_type_of(ty, 0).and_then(|element| parser.constant(element)))?;
        let kind = if scalable {
            ConstKind::Other { keyword: "splat".to_owned(), operands: vec![lane], label: None }
        } else {
            ConstKind::Aggregate(self.lanes(at, lane, len)?)
        };
        Ok(self.module.consts.intern(ty, kind))
    }

    pub(super) fn lanes<T: Clone>(&mut self, at: Token, lane: T, len: u32) -> Result<Vec<T>> {
        if len > limits::MAX_EXPANDED_LANES {
            return self.fail(
                at,
                format!("a splat or a mask has more lanes than the limit of {}", limits::MAX_EXPANDED_LANES),
            );
        }
        self.expand(at, len as usize * size_of::<T>())?;
        Ok(vec![lane; len as usize])
    }

    fn other_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let at = self.advance();
        let Type::Ptr(space) = self.module.types[ty] else { return self.not_of_type(at, ty) };
        let mut label = None;
        let operands = if at.text == "ptrauth" {
            self.expect(b'(')?;
            self.list(b')', Self::typed_constant)?
        } else {
            let has_label = at.text == "blockaddress";
            if has_label {
                self.expect(b'(')?;
            }
            let name = self.take(Kind::Global, "the name of a function")?;
            let function = self.global_use(name, space)?;
            if has_label {
                self.expect(b',')?;
                let block = self.take(Kind::Local, "the name of a block")?;
                self.block_addresses.push((function, block));
                label = Some(block.name().into_owned());
                self.expect(b')')?;
            }
            vec![self.module.consts.intern(ty, ConstKind::Global(function))]
        };
        Ok(self.module.consts.intern(ty, ConstKind::Other { keyword: at.text.to_owned(), operands, label }))
    }

    pub(super) fn expression(&mut self) -> Result<ConstId> {
        let at = self.token;
        let mut op = self.expression_start()?;
        let mut operands = Vec::new();
        loop {
            if let (Op::Gep { in_range, .. }, Some(position)) = (&mut op, operands.len().checked_sub(1))
                && self.eat_word("inrange")
            {
                *in_range = Some(InRange::Index(position as u32));
            }
            operands.push(self.typed_constant()?);
            if matches!(op, Op::ShuffleVector(_)) && operands.len() == 2 || !self.eat(b',') {
                return self.expression_end(at, op, operands);
            }
        }
    }

    /// Everything before the first operand.
    fn expression_start(&mut self) -> Result<Op> {
        let Some(mut op) = self.pure_opcode()? else { return self.expected("a value") };
        if let Op::Gep { in_range, .. } = &mut op {
            *in_range = self.after("inrange", Self::interval)?.map(|(start, end)| InRange::Bytes(start, end));
        }
        self.expect(b'(')?;
        self.source_type(&mut op)?;
        Ok(op)
    }

    fn expression_end(&mut self, at: Token, mut op: Op, operands: Vec<ConstId>) -> Result<ConstId> {
        let types: Vec<_> = operands.iter().map(|&operand| self.module.consts[operand].ty).collect();
        let ty = self.result_type(at, &mut op, &types)?;
        self.expect(b')')?;
        // Such a cast only changed the pointee, which is gone.
        let was_typed = self.saw_typed_pointer && matches!(self.module.types[ty], Type::Ptr(_));
        if was_typed && matches!(op, Op::Cast(CastOp::BitCast, _)) && types == [ty] {
            return Ok(operands[0]);
        }
        Ok(self.module.consts.intern(ty, ConstKind::Expr { op, operands }))
    }

    /// `(start, end)`.
    pub(super) fn interval(&mut self) -> Result<(i64, i64)> {
        self.parenthesized(|parser| {
            let start = parser.number()?;
            parser.expect(b',')?;
            Ok((start, parser.number()?))
        })
    }
}
