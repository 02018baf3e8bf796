//! Parsing that goes on after unknown syntax, to learn what each top-level entity defines and what it names.
//!
//! An entity that the parser refuses is delimited by its brackets and by the start of the next one, and is known by
//! its tokens alone. That rests on two things which no release has changed: brackets are balanced, and whatever is
//! referred to is named with its sigil.

use super::{Kind, Lexer, ParseError, Parser, Result, Token, advice, check_size};
use crate::{Intrinsic, Module};
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::ops::Range;

/// What an entity can define and another can name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name<'a> {
    Global(Cow<'a, str>),
    Type(Cow<'a, str>),
    Comdat(Cow<'a, str>),
    Group(Cow<'a, str>),
    Node(Cow<'a, str>),
    /// A kind of attachment, or a named node.
    Metadata(Cow<'a, str>),
}

impl Name<'_> {
    pub fn global(&self) -> Option<String> {
        match self {
            Name::Global(name) => Some(name.to_string()),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    FunctionBody,
    /// A variable with an initializer, that code may write.
    MutableVariable,
    /// A constant whose address has no meaning, such as a string literal.
    AnonymousConstant,
    /// The layout, the triple or assembly, on which anything may depend.
    Header,
    /// An entity of an unknown kind, which may define or alter whatever it names.
    Unknown,
    Other,
}

pub struct Entity<'a> {
    pub bytes: Range<usize>,
    pub line: u32,
    pub role: Role,
    pub defines: Option<Name<'a>>,
    /// Whether it is a private or an internal global.
    pub is_local: bool,
    pub names: Vec<Name<'a>>,
    /// Its first unknown syntax.
    pub unknown: Option<ParseError>,
}

pub enum Outline<'a> {
    /// All the syntax is known.
    Whole(Box<Module>),
    Entities(Vec<Entity<'a>>),
}

/// Where an entity lies.
struct Extent<'a> {
    first: Token<'a>,
    end: usize,
    unknown: Option<Box<ParseError>>,
}

/// Fails if the text is malformed.
pub fn outline(text: &str) -> std::result::Result<Outline<'_>, ParseError> {
    check_size(text.len())?;
    match Parser::new(text).outline().map_err(|error| advice::for_paste(text, *error))? {
        whole @ Outline::Whole(_) => Ok(whole),
        parts => advice::for_lookalike(text).map_or(Ok(parts), Err),
    }
}

/// As `outline`, also if all the syntax is known.
pub fn entities(text: &str) -> std::result::Result<Vec<Entity<'_>>, ParseError> {
    check_size(text.len())?;
    let mut parser = Parser::new(text);
    parser.extents().and_then(|extents| parser.entities(extents)).map_err(|error| advice::for_paste(text, *error))
}

impl<'a> Parser<'a> {
    fn outline(mut self) -> Result<Outline<'a>> {
        let extents = self.extents()?;
        if extents.iter().any(|extent| extent.unknown.is_some()) {
            return self.entities(extents).map(Outline::Entities);
        }
        self.finish()?;
        Ok(Outline::Whole(Box::new(self.module)))
    }

    fn extents(&mut self) -> Result<Vec<Extent<'a>>> {
        let mut extents = Vec::new();
        while self.token.kind != Kind::End {
            extents.push(self.extent()?);
        }
        Ok(extents)
    }

    fn entities(&self, extents: Vec<Extent<'a>>) -> Result<Vec<Entity<'a>>> {
        let entities: Vec<_> = extents.into_iter().map(|extent| describe(self.text, extent)).collect();
        let of_unknown_kind = entities.iter().filter(|entity| entity.role == Role::Unknown);
        let defined: FxHashSet<&Name> = entities
            .iter()
            .flat_map(|entity| &entity.defines)
            .chain(of_unknown_kind.flat_map(|it| &it.names))
            .collect();
        self.check_references(|token| {
            let name = if token.kind == Kind::Int { Some(Name::Node(token.name())) } else { name_of(*token) };
            Intrinsic::is_reserved(&token.name()) || name.is_some_and(|name| defined.contains(&name))
        })?;
        Ok(entities)
    }

    fn extent(&mut self) -> Result<Extent<'a>> {
        let first = self.token;
        let outcome = self.entity().and_then(|()| self.end_of_entity());
        let noted = self.noted.take().map(Box::new);
        let Err(error) = outcome else { return Ok(Extent { first, end: self.token.offset as usize, unknown: noted }) };
        // What follows unknown syntax may be a part of it.
        let error = noted.unwrap_or(error);
        if error.syntax.is_none() {
            return Err(error);
        }
        self.named_types.missing.clear();
        if !self.skip_entity(first) {
            return Err(Box::new(ParseError { syntax: None, ..*error }));
        }
        Ok(Extent { first, end: self.token.offset as usize, unknown: Some(error) })
    }

    /// Refuses a keyword that trails an entity, since it belongs to that entity.
    fn end_of_entity(&self) -> Result<()> {
        if self.token.kind == Kind::Word && !self.at_known_entity() && !self.at_margin() {
            return self.unknown_keyword(self.token, "the end of a definition");
        }
        Ok(())
    }

    fn at_margin(&self) -> bool {
        self.text[..self.token.offset as usize].ends_with('\n')
    }

    fn at_known_entity(&self) -> bool {
        let mut ahead = self.lexer;
        match (self.token.kind, self.token.text) {
            (Kind::Word, "target") => ahead.next().kind == Kind::Word,
            (Kind::Word, keyword) => is_entity_keyword(keyword),
            (Kind::Local | Kind::Global | Kind::Comdat | Kind::MetadataName | Kind::Summary, _) => {
                ahead.next().kind == Kind::Punct(b'=') && self.token.starts_line(self.text)
            }
            (Kind::Punct(b'!'), _) => ahead.next().kind == Kind::Int && ahead.next().kind == Kind::Punct(b'='),
            _ => false,
        }
    }

    /// Moves past the entity that starts with `first`, and tells whether it has the shape of a whole one.
    fn skip_entity(&mut self, first: Token<'a>) -> bool {
        self.lexer = Lexer::at(self.text, first);
        self.advance();
        let mut last = self.advance();
        let mut closers = Vec::new();
        // Bare words are prose.
        let mut is_code = false;
        loop {
            let lacks_body = first.text == "define" && last.kind != Kind::Punct(b'}');
            let at_next = self.at_known_entity() || self.token.kind == Kind::Word && self.at_margin() && !lacks_body;
            match self.token.kind {
                Kind::End => {
                    // The last word of a file that was cut short is no new keyword.
                    let is_cut = last.kind == Kind::Word && self.text.ends_with(last.text);
                    return closers.is_empty() && is_code && !lacks_body && !is_cut;
                }
                // On the same line, what was skipped may be a prefix of the next entity.
                _ if closers.is_empty() && at_next && self.token.starts_line(self.text) => {
                    return is_code && !lacks_body;
                }
                Kind::Word if matches!(self.token.text, "define" | "declare") => return false,
                Kind::Invalid if self.peek().kind == Kind::End => return false,
                Kind::Punct(b'(') => closers.push(b')'),
                Kind::Punct(b'[') => closers.push(b']'),
                Kind::Punct(b'{') => closers.push(b'}'),
                Kind::Punct(closer @ (b')' | b']' | b'}')) if closers.pop() != Some(closer) => return false,
                _ => {}
            }
            last = self.advance();
            is_code |= !matches!(last.kind, Kind::Word | Kind::Int | Kind::Float | Kind::Label | Kind::Punct(b','));
        }
    }
}

fn is_entity_keyword(word: &str) -> bool {
    matches!(word, "define" | "declare" | "attributes" | "uselistorder" | "uselistorder_bb") || is_header_keyword(word)
}

fn is_header_keyword(word: &str) -> bool {
    matches!(word, "target" | "source_filename" | "module")
}

fn name_of(token: Token<'_>) -> Option<Name<'_>> {
    let sort = match token.kind {
        Kind::Global => Name::Global,
        Kind::Local => Name::Type,
        Kind::Comdat => Name::Comdat,
        Kind::Hash => Name::Group,
        Kind::MetadataName => Name::Metadata,
        _ => return None,
    };
    Some(sort(token.name()))
}

fn describe<'a>(text: &'a str, Extent { first, end, unknown }: Extent<'a>) -> Entity<'a> {
    let mut lexer = Lexer::at(text, first);
    let tokens = std::iter::repeat_with(|| lexer.next()).take_while(|token| (token.offset as usize) < end);
    let mut names = Vec::new();
    let mut keywords = FxHashSet::default();
    let mut previous = Kind::End;
    for token in tokens {
        match token.kind {
            Kind::Int if previous == Kind::Punct(b'!') => names.push(Name::Node(token.name())),
            Kind::Word => drop(keywords.insert(token.text)),
            _ => names.extend(name_of(token)),
        }
        previous = token.kind;
    }
    let keyword = if first.kind == Kind::Word { first.text } else { "" };
    let defines = match keyword {
        "define" | "declare" => names.iter().find(|name| matches!(name, Name::Global(_))).cloned(),
        "" | "attributes" => names.first().filter(|_| first.kind != Kind::Summary).cloned(),
        _ => None,
    };
    if let Some(Name::Global(name)) = &defines
        && keywords.contains("comdat")
    {
        names.push(Name::Comdat(name.clone()));
    }
    let is_variable = first.kind == Kind::Global;
    let role = match keyword {
        "define" => Role::FunctionBody,
        _ if is_header_keyword(keyword) => Role::Header,
        _ if !keyword.is_empty() && !is_entity_keyword(keyword) => Role::Unknown,
        _ if is_variable && keywords.contains("global") && !keywords.contains("external") => Role::MutableVariable,
        _ if is_variable && keywords.contains("constant") && keywords.contains("unnamed_addr") => {
            Role::AnonymousConstant
        }
        _ => Role::Other,
    };
    let is_local = keywords.contains("private") || keywords.contains("internal");
    let bytes = first.offset as usize..end;
    Entity { bytes, line: first.line, role, defines, is_local, names, unknown: unknown.map(|error| *error) }
}
