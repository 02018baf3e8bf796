//! The syntax of types.

use super::{Kind, Parser, Result};
use crate::spelling::name::{is_number, write_string};
use crate::{FloatKind, Type, TypeId, limits};

impl Parser<'_> {
    /// A type that a value can have.
    pub(super) fn value_type(&mut self) -> Result<TypeId> {
        let at = self.token;
        let ty = self.ty()?;
        match self.module.types[ty] {
            Type::Void | Type::Label | Type::Function { .. } => {
                self.fail(at, format!("no value here can have type {}", self.module.type_text(ty)))
            }
            _ => Ok(ty),
        }
    }

    /// A type, with stand-ins for the names that are still missing.
    pub(super) fn type_so_far(&mut self) -> Result<TypeId> {
        let missing = self.named_types.missing.len();
        let mut ty = self.nested(Self::base_type)?;
        loop {
            if self.at(b'(') {
                ty = self.nested(|parser| parser.function_type(ty))?;
            } else if self.at(b'*') || self.word() == "addrspace" {
                let space = self.address_space()?.unwrap_or(0);
                self.expect(b'*')?;
                self.named_types.missing.truncate(missing);
                self.saw_typed_pointer = true;
                ty = self.module.types.ptr(space);
            } else {
                return Ok(ty);
            }
        }
    }

    fn base_type(&mut self) -> Result<TypeId> {
        let ty = match self.token.kind {
            Kind::Local => return Ok(self.named_type()),
            Kind::Punct(b'{') => self.struct_body(None),
            Kind::Punct(b'<') if self.peek().kind == Kind::Punct(b'{') => self.struct_body(None),
            Kind::Punct(b'<') => self.vector_type(),
            Kind::Punct(b'[') => self.array_type(),
            Kind::Word if self.token.text == "target" => self.target_type(),
            _ => return self.simple_type(),
        };
        self.intern_type(ty?)
    }

    fn simple_type(&mut self) -> Result<TypeId> {
        let at = self.token;
        let ty = if let Some((letter, digits)) = self.eat_keyword(|word| {
            word.split_at_checked(1).filter(|&(letter, digits)| matches!(letter, "i" | "b") && is_number(digits))
        }) {
            match digits.parse() {
                Ok(bits @ 1..=limits::MAX_INT_TYPE_BITS) if letter == "b" => Type::Byte(bits),
                Ok(bits @ 1..=limits::MAX_INT_TYPE_BITS) => Type::Int(bits),
                _ => return self.fail(at, format!("an integer type has from 1 to {} bits", limits::MAX_INT_TYPE_BITS)),
            }
        } else if self.eat_word("ptr") {
            Type::Ptr(self.address_space()?.unwrap_or(0))
        } else if let Some(kind) = self.eat_keyword(FloatKind::from_keyword) {
            Type::Float(kind)
        } else {
            self.keyword("a type", |word| match word {
                "void" => Some(Type::Void),
                "label" => Some(Type::Label),
                "metadata" => Some(Type::Metadata),
                "token" => Some(Type::Token),
                "x86_mmx" | "x86_amx" => Some(Type::Target(word.to_owned())),
                _ => None,
            })?
        };
        Ok(self.module.types.intern(ty))
    }

    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        self.after("addrspace", |parser| parser.parenthesized(Self::address_space_number))
    }

    fn address_space_number(&mut self) -> Result<u32> {
        let (at, layout) = (self.token, &self.module.layout);
        let space = match (at.kind, at.text) {
            (Kind::String, "\"A\"") => layout.alloca_address_space(),
            (Kind::String, "\"G\"") => layout.globals_address_space(),
            (Kind::String, "\"P\"") => layout.program_address_space(),
            (Kind::String, name) => match layout.named_address_space(name.trim_matches('"')) {
                Some(space) => space,
                None => return self.fail(at, format!("the data layout names no address space {}", at.quoted())),
            },
            _ => match self.number()? {
                space @ ..0x100_0000 => return Ok(space),
                _ => return self.fail(at, "an address space has at most 24 bits"),
            },
        };
        self.advance();
        Ok(space)
    }

    fn member_type(&mut self) -> Result<TypeId> {
        let at = self.token;
        let ty = self.type_so_far()?;
        match self.module.types[ty] {
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function { .. } => {
                self.fail(at, "an aggregate cannot hold this type")
            }
            _ => Ok(ty),
        }
    }

    pub(super) fn struct_body(&mut self, name: Option<String>) -> Result<Type> {
        let packed = self.eat(b'<');
        self.expect(b'{')?;
        let fields = self.list(b'}', Self::member_type)?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(Type::Struct { name, fields, packed })
    }

    fn array_type(&mut self) -> Result<Type> {
        self.advance();
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.member_type()?;
        self.expect(b']')?;
        Ok(Type::Array { element, len })
    }

    fn vector_type(&mut self) -> Result<Type> {
        let at = self.advance();
        let scalable = self.after("vscale", |parser| parser.expect_word("x"))?.is_some();
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.type_so_far()?;
        self.expect(b'>')?;
        if len == 0
            || !matches!(
                self.module.types[element],
                Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Ptr(_) | Type::Target(_)
            )
        {
            return self.fail(at, "a vector holds one or more integers, floats or pointers");
        }
        Ok(Type::Vector { element, len, scalable })
    }

    fn function_type(&mut self, ret: TypeId) -> Result<TypeId> {
        let at = self.token;
        let (params, variadic) = self.parameters(Self::type_so_far)?;
        let types = &self.module.types;
        if matches!(types[ret], Type::Function { .. } | Type::Label | Type::Metadata)
            || params.iter().any(|&param| matches!(types[param], Type::Void | Type::Function { .. }))
        {
            return self.fail(at, "a function cannot take or return this type");
        }
        self.intern_type(Type::Function { ret, params, variadic })
    }

    /// A list in parentheses, and whether it ends with `...`.
    pub(super) fn parameters<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<(Vec<T>, bool)> {
        self.expect(b'(')?;
        let mut items = Vec::new();
        let mut variadic = false;
        self.list(b')', |parser| {
            variadic = parser.token.kind == Kind::Ellipsis && parser.peek().kind == Kind::Punct(b')');
            if variadic {
                parser.advance();
            } else {
                items.push(item(parser)?);
            }
            Ok(())
        })?;
        Ok((items, variadic))
    }

    fn target_type(&mut self) -> Result<Type> {
        let at = self.advance();
        self.expect(b'(')?;
        let mut text = "target(".to_owned();
        write_string(&mut text, &self.string()?);
        while self.eat(b',') {
            text.push_str(", ");
            if self.token.kind == Kind::Int {
                text.push_str(&self.number::<u32>()?.to_string());
            } else {
                let parameter = self.type_so_far()?;
                let spelling = self.module.type_text(parameter);
                if spelling.ends_with("...") {
                    return self.fail(at, "a parameter of this target type is too long");
                }
                text.push_str(&spelling);
            }
        }
        self.expect(b')')?;
        Ok(Type::Target(text + ")"))
    }
}
