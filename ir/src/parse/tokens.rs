//! Taking tokens, and saying what was expected instead.

use super::{Kind, ParseError, Parser, Result, Token, advice};
use crate::spelling::name::{is_number, read_name, read_string, unescape};
use crate::{TypeId, limits};
use std::borrow::Cow;

const MAX_QUOTED_CHARS: usize = 60;

impl<'a> Token<'a> {
    /// What a name or a label stands for, without quotes, escapes or a number's leading zeros.
    pub fn name(&self) -> Cow<'a, str> {
        match self.text.strip_prefix('"') {
            Some(quoted) => read_name(&quoted[..quoted.len() - 1]).into(),
            None if is_number(self.text) => {
                self.text[self.text.find(|digit| digit != '0').unwrap_or(self.text.len() - 1)..].into()
            }
            None => self.text.into(),
        }
    }

    pub fn starts_line(&self, text: &str) -> bool {
        let before = text[..self.offset as usize].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }

    /// Describes a token that is out of place, if it is of a kind that new syntax would bring.
    fn unknown_syntax(&self) -> Option<String> {
        match self.kind {
            Kind::Word | Kind::Label => Some(self.keyword_syntax()),
            Kind::Invalid if self.text.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)) => {
                Some("a form of literal".to_owned())
            }
            _ => None,
        }
    }

    /// Leaves out a width, so that `b8` and `b32` are tallied together.
    pub fn keyword_syntax(&self) -> String {
        let Some(digit) = self.text.find(|character: char| character.is_ascii_digit()) else {
            return format!("the keyword {}", self.quoted());
        };
        format!("the keyword {}N`", Token { text: &self.text[..digit], ..*self }.quoted().trim_end_matches(['`', ':']))
    }

    /// As it was written, for a message.
    pub fn quoted(&self) -> String {
        let (sigil, colon) = match self.kind {
            Kind::End => return "the end of the input".to_owned(),
            Kind::Invalid if matches!(self.text, "\"" | "/") => {
                return format!("a `{}` that nothing closes", self.text);
            }
            Kind::Invalid if !self.text.bytes().all(|byte| byte.is_ascii_graphic()) => {
                return self
                    .text
                    .chars()
                    .map(|character| format!("the character U+{:04X}", u32::from(character)))
                    .collect();
            }
            Kind::Local => ("%", ""),
            Kind::Global => ("@", ""),
            Kind::Comdat => ("$", ""),
            Kind::MetadataName => ("!", ""),
            Kind::Hash => ("#", ""),
            Kind::Summary => ("^", ""),
            Kind::Label => ("", ":"),
            _ => ("", ""),
        };
        let shown: String =
            self.text.chars().take_while(|character| !character.is_control()).take(MAX_QUOTED_CHARS).collect();
        format!("`{sigil}{shown}{}{colon}`", if shown.len() < self.text.len() { "..." } else { "" })
    }
}

impl<'a> Parser<'a> {
    pub(super) fn advance(&mut self) -> Token<'a> {
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    /// The token after the current one.
    pub(super) fn peek(&self) -> Token<'a> {
        let mut lexer = self.lexer;
        lexer.next()
    }

    pub(super) fn error(&self, at: Token, message: impl Into<String>) -> ParseError {
        ParseError::on_line(at.line, &self.text[..at.offset as usize], message)
    }

    /// Fails on text that no LLVM would take.
    #[cold]
    pub(super) fn fail<T>(&self, at: Token, message: impl Into<String>) -> Result<T> {
        Err(Box::new(self.error(at, message)))
    }

    /// Fails on text that a newer LLVM may take.
    #[cold]
    pub(super) fn unknown<T>(&self, at: Token, syntax: String, message: impl Into<String>) -> Result<T> {
        Err(Box::new(ParseError { syntax: Some(syntax), ..self.error(at, message) }))
    }

    /// Notes unknown syntax that the module can hold as it is written.
    pub(super) fn note_unknown(&mut self, at: Token, syntax: String) {
        if self.noted.is_none() {
            let message = format!("found {}", at.quoted());
            self.noted = Some(ParseError { syntax: Some(syntax), ..self.error(at, message) });
        }
    }

    #[cold]
    pub(super) fn expected<T>(&self, what: &str) -> Result<T> {
        self.unexpected(self.token, what)
    }

    /// A keyword that starts its line rather shows that the line before is incomplete.
    #[cold]
    pub(super) fn unexpected<T>(&self, at: Token, what: &str) -> Result<T> {
        let message = format!("expected {what}, found {}", at.quoted());
        match at.unknown_syntax().filter(|_| !at.starts_line(self.text)) {
            Some(syntax) => self.unknown(at, syntax, message),
            None => self.fail(at, message),
        }
    }

    /// As `unexpected`, where a line may start.
    #[cold]
    pub(super) fn unknown_keyword<T>(&self, at: Token, what: &str) -> Result<T> {
        self.unknown(at, at.keyword_syntax(), format!("expected {what}, found {}", at.quoted()))
    }

    pub(super) fn check_type(&self, at: Token, actual: TypeId, wanted: TypeId) -> Result<()> {
        if actual == wanted {
            return Ok(());
        }
        let (actual, wanted) = (self.module.type_text(actual), self.module.type_text(wanted));
        self.fail(at, format!("{} has type {actual}, but is used as {wanted}", at.quoted()))
    }

    /// Fails at the first of the uses that never got a definition.
    pub(super) fn check_defined(&self, pending: impl Iterator<Item = Token<'a>>) -> Result<()> {
        let Some(token) = pending.min_by_key(|token| token.offset) else { return Ok(()) };
        let message = match token.kind {
            Kind::Int => format!("`!{}` is not defined; {}", token.text, advice::for_node(self.text)),
            Kind::Hash => format!("{} is not defined; {}", token.quoted(), advice::for_group(self.text)),
            Kind::Global => format!("{} is not defined; {}", token.quoted(), advice::for_definition(self.text)),
            _ => format!("{} is not defined", token.quoted()),
        };
        self.fail(token, message)
    }

    pub(super) fn defined_twice<T>(&self, at: Token) -> Result<T> {
        self.fail(at, format!("{} is defined twice", at.quoted()))
    }

    pub(super) fn at(&self, punct: u8) -> bool {
        self.token.kind == Kind::Punct(punct)
    }

    pub(super) fn eat(&mut self, punct: u8) -> bool {
        self.at(punct).then(|| self.advance()).is_some()
    }

    pub(super) fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { self.expected(&format!("`{}`", char::from(punct))) }
    }

    /// Takes a comma, unless it leads to the metadata at the end of an instruction.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.at(b',') && self.peek().kind != Kind::MetadataName && self.eat(b',')
    }

    /// The current keyword; empty if the token is none.
    pub(super) fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| self.advance()).is_some()
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// Takes the current keyword if `read` knows it.
    pub(super) fn eat_keyword<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        read(self.word()).inspect(|_| self.token = self.lexer.next())
    }

    pub(super) fn keyword<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        self.eat_keyword(read).map_or_else(|| self.expected(what), Ok)
    }

    pub(super) fn eat_from<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.eat_keyword(|word| table.iter().find(|(keyword, _)| *keyword == word).map(|&(_, value)| value))
    }

    pub(super) fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { self.expected(what) }
    }

    pub(super) fn number<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let token = self.take(Kind::Int, "a number")?;
        let value = token
            .text
            .strip_prefix("u0x")
            .map_or_else(|| token.text.parse(), |digits| i128::from_str_radix(digits, 16));
        match value.map(T::try_from) {
            Ok(Ok(value)) => Ok(value),
            _ => self.fail(token, format!("{} is out of range here", token.quoted())),
        }
    }

    fn string_contents(&mut self) -> Result<&'a str> {
        let text = self.take(Kind::String, "a string")?.text;
        Ok(&text[1..text.len() - 1])
    }

    pub(super) fn string(&mut self) -> Result<String> {
        self.string_contents().map(read_string)
    }

    pub(super) fn bytes(&mut self) -> Result<Vec<u8>> {
        self.string_contents().map(unescape)
    }

    /// Reads `item` if the keyword stands here.
    pub(super) fn after<T>(&mut self, word: &str, item: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.eat_word(word) { item(self).map(Some) } else { Ok(None) }
    }

    pub(super) fn parenthesized<T>(&mut self, item: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let item = item(self)?;
        self.expect(b')')?;
        Ok(item)
    }

    /// Items with commas between them, through the `close` that ends them.
    pub(super) fn list<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b',') {
                return self.expected(&format!("`,` or `{}`", char::from(close)));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The tokens between balanced parentheses, evenly spaced and without comments.
    pub(super) fn parenthesized_text(&mut self) -> Result<String> {
        self.expect(b'(')?;
        let (mut text, mut open) = (String::new(), 1_usize);
        loop {
            match self.token.kind {
                Kind::End | Kind::Invalid => return self.expected("`)`"),
                Kind::Punct(b'(') => open += 1,
                Kind::Punct(b')') => open -= 1,
                _ => {}
            }
            if open == 0 {
                self.advance();
                return Ok(text);
            }
            if !text.is_empty() && !self.at(b',') && !self.at(b'|') && !text.ends_with('|') {
                text.push(' ');
            }
            text.push_str(&self.text[self.token.offset as usize..self.lexer.position()]);
            self.advance();
        }
    }

    /// Reads `item` one level deeper.
    pub(super) fn nested<T>(&mut self, item: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::MAX_NESTING {
            return self.too_deep();
        }
        self.depth += 1;
        let item = item(self);
        self.depth -= 1;
        item
    }

    pub(super) fn too_deep<T>(&self) -> Result<T> {
        self.fail(self.token, format!("nesting is deeper than the limit of {}", limits::MAX_NESTING))
    }

    /// Accounts for memory that the length of the text does not bound.
    pub(super) fn expand(&mut self, at: Token, bytes: usize) -> Result<()> {
        match self.expansion.checked_sub(bytes) {
            Some(left) => self.expansion = left,
            None => {
                return self.fail(
                    at,
                    "splats, masks, wide integers and attribute groups expand past the limit for a file of this size",
                );
            }
        }
        Ok(())
    }
}
