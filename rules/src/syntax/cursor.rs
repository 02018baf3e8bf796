//! Reading one line. There are no tokens, because `%u` is a value or an operator according to where it stands.

use crate::rule::{Error, Place};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    text: &'t str,
    line: u32,
    position: usize,
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$')
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, line: u32) -> Self {
        let mut cursor = Self { text, line, position: 0 };
        cursor.advance(0);
        cursor
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }

    /// Takes `bytes`, and passes the blanks after them.
    pub fn advance(&mut self, bytes: usize) -> &'t str {
        let (taken, rest) = self.rest().split_at(bytes);
        self.position = self.text.len() - rest.trim_start().len();
        taken
    }

    /// What was read since the cursor was at `start`.
    pub fn since(&self, start: Self) -> String {
        self.text[start.position..self.position].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// A precondition may span lines.
    pub fn place(&self) -> Place {
        let before = &self.text[..self.position];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() as u32 + 1;
        Place { line: self.line + before.matches('\n').count() as u32, column }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = self.rest().split_whitespace().next().map_or("the end of the line".into(), |it| format!("`{it}`"));
        self.place().error(format!("expected {what}, found {found}"))
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        self.rest().starts_with(symbol) && !self.advance(symbol.len()).is_empty()
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), Error> {
        self.eat(symbol).then_some(()).ok_or_else(|| self.expected(&format!("`{symbol}`")))
    }

    pub fn finish(&self) -> Result<(), Error> {
        self.rest().is_empty().then_some(()).ok_or_else(|| self.expected("the end of the line"))
    }

    /// The name or keyword that comes next; empty if none does.
    pub fn word(&self) -> &'t str {
        let rest = self.rest();
        &rest[..rest.find(|character| !is_name_character(character)).unwrap_or(rest.len())]
    }

    pub fn take_word(&mut self) -> &'t str {
        self.advance(self.word().len())
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(word)
    }

    /// Whether the next word is followed at once by `(`.
    pub fn at_call(&self) -> bool {
        self.rest()[self.word().len()..].starts_with('(')
    }

    /// The name after a `%`.
    pub fn register(&mut self) -> Option<&'t str> {
        let after = Self { position: self.position + self.rest().starts_with('%').then_some(1)?, ..*self };
        let length = Some(after.word().len()).filter(|&length| length > 0)?;
        Some(&self.advance(1 + length)[1..])
    }

    /// The text up to the next comma that is outside all brackets.
    pub fn until_comma(&mut self) -> &'t str {
        let mut depth = 0;
        let end = self.rest().find(|character| {
            depth += i32::from("[{<(".contains(character)) - i32::from("]}>)".contains(character));
            depth == 0 && character == ','
        });
        self.advance(end.unwrap_or(self.rest().len()))
    }
}
