//! Named types, which may be used before they are defined.
//!
//! A name that is not known yet reads as a stand-in and is noted as missing. A `*` after it cancels the note, since
//! a typed pointer becomes `ptr` whatever it points to; that is how old recursive structs lose their cycles. If a
//! whole type ends with names missing, their definitions are looked up and read first, and the type is read again.

use super::{Kind, Lexer, Parser, Result, Token, advice};
use crate::{Type, TypeId, limits};
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

#[derive(Default)]
pub struct NamedTypes<'a> {
    known: FxHashMap<Cow<'a, str>, Definition>,
    pub missing: Vec<Token<'a>>,
    /// Where each definition starts. Made when the first name is missing.
    index: Option<FxHashMap<Cow<'a, str>, (Token<'a>, Lexer<'a>)>>,
    extents: SecondaryMap<TypeId, Extent>,
}

struct Definition {
    ty: TypeId,
    /// In the text.
    offset: u32,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    /// How many types its spelling mentions besides itself.
    parts: u32,
}

fn index_definitions(text: &str) -> FxHashMap<Cow<'_, str>, (Token<'_>, Lexer<'_>)> {
    let mut index = FxHashMap::default();
    let mut lexer = Lexer::new(text);
    loop {
        let token = lexer.next();
        let mut ahead = lexer;
        match token.kind {
            Kind::End => return index,
            Kind::Local if ahead.next().kind == Kind::Punct(b'=') && ahead.next().text == "type" => {
                index.entry(token.name()).or_insert((token, lexer));
            }
            _ => {}
        }
    }
}

impl<'a> Parser<'a> {
    /// Any type, void included.
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        self.with_named_types(Self::type_so_far)
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        self.with_named_types(Self::definition_so_far)
    }

    fn with_named_types<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        let start = (self.token, self.lexer);
        let first_try = read(self)?;
        if self.named_types.missing.is_empty() {
            return Ok(first_try);
        }
        let depth = std::mem::take(&mut self.depth);
        let outcome = self.read_missing_types();
        self.depth = depth;
        outcome?;
        (self.token, self.lexer) = start;
        read(self)
    }

    pub(super) fn named_type(&mut self) -> TypeId {
        let token = self.advance();
        if let Some(&Definition { ty, .. }) = self.named_types.known.get(&token.name()) {
            return ty;
        }
        self.named_types.missing.push(token);
        self.module.types.int(8)
    }

    /// Reads each definition at most twice: once to learn what it needs, and once when that is known.
    fn read_missing_types(&mut self) -> Result<()> {
        let mut stack: Vec<_> = self.named_types.missing.drain(..).rev().collect();
        let mut waiting = FxHashSet::default();
        while let Some(&used) = stack.last() {
            let name = used.name();
            if self.named_types.known.contains_key(&name) {
                stack.pop();
                continue;
            }
            match self.named_types.index.get_or_insert_with(|| index_definitions(self.text)).get(&name) {
                Some(&definition) => (self.token, self.lexer) = definition,
                None => {
                    let advice = advice::for_definition(self.text);
                    return self.fail(used, format!("the type {} is not defined; {advice}", used.quoted()));
                }
            }
            self.definition_so_far()?;
            if !waiting.insert(name) && !self.named_types.missing.is_empty() {
                return self.fail(used, format!("the type {} contains itself", used.quoted()));
            }
            stack.extend(self.named_types.missing.drain(..).rev());
        }
        Ok(())
    }

    /// Reads `%name = type ...`, and defines the name unless others are missing.
    fn definition_so_far(&mut self) -> Result<()> {
        let token = self.advance();
        self.expect(b'=')?;
        self.expect_word("type")?;
        let name = token.name();
        let ty = if self.eat_word("opaque") {
            self.intern_type(Type::Opaque(name.to_string()))?
        } else if self.at(b'{') || self.at(b'<') && self.peek().kind == Kind::Punct(b'{') {
            let body = self.struct_body(Some(name.to_string()))?;
            if !self.named_types.missing.is_empty() {
                return Ok(());
            }
            self.intern_type(body)?
        } else {
            self.type_so_far()?
        };
        if self.named_types.extents[ty].parts > limits::MAX_ALIAS_PARTS {
            return self
                .fail(token, format!("a type alias has more parts than the limit of {}", limits::MAX_ALIAS_PARTS));
        }
        if self.named_types.missing.is_empty()
            && self.named_types.known.entry(name).or_insert(Definition { ty, offset: token.offset }).offset
                != token.offset
        {
            return self.defined_twice(token);
        }
        Ok(())
    }

    /// Interns a type that has parts, within the limit on nesting.
    pub(super) fn intern_type(&mut self, ty: Type) -> Result<TypeId> {
        let mut extent = Extent::default();
        for part in ty.parts().map(|part| self.named_types.extents[part]) {
            extent = Extent {
                depth: extent.depth.max(part.depth + 1),
                parts: extent.parts.saturating_add(part.parts).saturating_add(1),
            };
        }
        if extent.depth >= limits::MAX_NESTING {
            return self.too_deep();
        }
        match &ty {
            Type::Struct { name: Some(_), .. } => extent.parts = 0,
            Type::Target(text) => extent.parts = text.len() as u32 / 8,
            _ => {}
        }
        let id = self.module.types.intern(ty);
        self.named_types.extents[id] = extent;
        Ok(id)
    }
}
