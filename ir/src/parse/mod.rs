//! A one-pass recursive-descent parser for the syntax of LLVM 15 to 23 together. It folds nothing.
//!
//! A global, value, block or metadata node that is used before its definition gets its table entry at that first
//! use, and the definition fills it in. Types are interned whole, so they cannot work that way: see `named_types`.

mod advice;
mod attribute;
mod body;
mod call;
mod constant;
mod error;
mod finish;
mod global;
mod inst;
mod lexer;
mod memory;
mod metadata;
mod named_types;
mod operation;
mod outline;
mod tokens;
mod types;
mod upgrade;

pub use error::ParseError;
pub(crate) use outline::{Entity, Name, Outline, Role, entities, outline};

use crate::{Attribute, BlockId, GlobalId, MdId, Module, ModuleAsm, limits};
use lexer::{Kind, Lexer, Token};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// Boxed, since a small result keeps the recursive functions' frames small.
type Result<T> = std::result::Result<T, Box<ParseError>>;

/// Reads a module and checks the types that its syntax spells out. [`verify`](crate::verify) checks the rest.
pub fn parse(text: &str) -> std::result::Result<Module, ParseError> {
    check_size(text.len())?;
    let mut parser = Parser::new(text);
    parser.top_level().and_then(|()| parser.finish()).map_err(|error| advice::for_paste(text, *error))?;
    Ok(parser.module)
}

pub(crate) fn check_size(bytes: usize) -> std::result::Result<(), ParseError> {
    if bytes > limits::MAX_INPUT_BYTES {
        return Err(ParseError::after("", format!("the input is larger than {} MiB", limits::MAX_INPUT_BYTES >> 20)));
    }
    Ok(())
}

/// Something that has a table entry, and may still lack its definition.
#[derive(Clone, Copy)]
struct Entry<'a, T> {
    id: T,
    /// Its first use, until it is defined.
    pending: Option<Token<'a>>,
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    token: Token<'a>,
    depth: u32,
    /// What is left of `limits::expansion_bytes`.
    expansion: usize,
    module: Module,
    named_types: named_types::NamedTypes<'a>,
    saw_typed_pointer: bool,
    globals: FxHashMap<Cow<'a, str>, Entry<'a, GlobalId>>,
    nodes: FxHashMap<u32, Entry<'a, MdId>>,
    groups: FxHashMap<u32, Vec<Attribute>>,
    /// The first use of each attribute group.
    group_uses: FxHashMap<u32, Token<'a>>,
    /// The first unknown syntax that was kept as it is written, since this was last taken.
    noted: Option<ParseError>,
    /// Each `blockaddress`, by its function and its label.
    block_addresses: Vec<(GlobalId, Token<'a>)>,
    numbered_blocks: FxHashMap<(GlobalId, u32), BlockId>,
    body: body::Body<'a>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        let mut lexer = Lexer::new(text);
        let token = lexer.next();
        Self {
            text,
            lexer,
            token,
            depth: 0,
            expansion: limits::expansion_bytes(text.len()),
            module: Module::default(),
            named_types: Default::default(),
            saw_typed_pointer: false,
            globals: Default::default(),
            nodes: Default::default(),
            groups: Default::default(),
            group_uses: Default::default(),
            noted: None,
            block_addresses: Vec::new(),
            numbered_blocks: Default::default(),
            body: Default::default(),
        }
    }

    fn top_level(&mut self) -> Result<()> {
        while self.token.kind != Kind::End {
            self.entity()?;
        }
        Ok(())
    }

    fn entity(&mut self) -> Result<()> {
        match (self.token.kind, self.token.text) {
            (Kind::Word, "define" | "declare") => self.function(),
            (Kind::Word, "attributes") => self.attribute_group(),
            (Kind::Word, "target" | "source_filename" | "module") => self.header_line(),
            (Kind::Word, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order(),
            (Kind::Local, _) => self.type_definition(),
            (Kind::Global, _) => self.variable_or_alias(),
            (Kind::Comdat, _) => self.comdat(),
            (Kind::MetadataName, _) => self.named_metadata(),
            (Kind::Punct(b'!'), _) => self.node_definition(),
            (Kind::Summary, _) => self.skip_summary(),
            (Kind::Word, _) => self.unknown_keyword(self.token, "a definition or a declaration"),
            _ => self.expected("a definition or a declaration"),
        }
    }

    fn header_line(&mut self) -> Result<()> {
        match self.advance().text {
            "module" => self.module_asm()?,
            "source_filename" => self.module.source_filename = Some(self.assigned_string()?),
            _ if self.eat_word("triple") => self.module.triple = Some(self.assigned_string()?),
            _ if self.eat_word("datalayout") => {
                let at = self.peek();
                let text = self.assigned_string()?;
                self.module.layout = crate::DataLayout::parse(&text)
                    .or_else(|message| self.unknown(at, "a data layout".to_owned(), message))?;
            }
            _ => return self.expected("`triple` or `datalayout`"),
        }
        Ok(())
    }

    fn module_asm(&mut self) -> Result<()> {
        self.expect_word("asm")?;
        let at = self.token;
        let properties = self.at(b'(').then(|| self.parenthesized_text()).transpose()?;
        loop {
            self.expand(at, properties.as_ref().map_or(0, String::len))?;
            let line = self.string()?;
            self.module.asm.push(ModuleAsm { properties: properties.clone(), line });
            if self.token.kind != Kind::String {
                return Ok(());
            }
        }
    }

    fn assigned_string(&mut self) -> Result<String> {
        self.expect(b'=')?;
        self.string()
    }

    /// The order of a value's uses has no meaning. The directive ends with `, { 1, 0 }`.
    fn skip_use_list_order(&mut self) -> Result<()> {
        while !(self.eat(b'{') && self.token.kind == Kind::Int) {
            if self.advance().kind == Kind::End {
                return self.expected("a list of indices");
            }
        }
        self.list(b'}', Self::number::<u32>).map(drop)
    }

    /// A ThinLTO summary is derived from the module, and no pass reads it from there.
    fn skip_summary(&mut self) -> Result<()> {
        self.advance();
        self.expect(b'=')?;
        self.take(Kind::Label, "a kind of summary")?;
        if self.at(b'(') { self.parenthesized_text().map(drop) } else { self.number::<u64>().map(drop) }
    }
}
