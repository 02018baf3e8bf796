//! Tokens, which borrow from the text. The lexer is `Copy`, so looking ahead and going back are assignments.

use crate::spelling::name::is_name_byte;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Int,
    Float,
    /// With its quotes, as a quoted name or label has them too.
    String,
    /// Without its colon.
    Label,
    // These six are without their sigil.
    Local,
    Global,
    Comdat,
    MetadataName,
    /// `#0` or `#dbg_value`.
    Hash,
    Summary,
    Ellipsis,
    Punct(u8),
    /// A character that starts no token, or the start of a string or comment that never ends.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub offset: u32,
    pub line: u32,
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    position: usize,
    line: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0, line: 1 }
    }

    /// A lexer that gives `token` next.
    pub fn at(text: &'a str, token: Token) -> Self {
        Self { text, position: token.offset as usize, line: token.line }
    }

    /// Where the last token ended.
    pub fn position(&self) -> usize {
        self.position
    }

    fn byte(&self, position: usize) -> u8 {
        self.text.as_bytes().get(position).copied().unwrap_or(0)
    }

    fn skip(&self, from: usize, wanted: impl Fn(u8) -> bool) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len())
    }

    /// The position after the next `close`, counting the lines on the way.
    fn through(&mut self, from: usize, close: &str) -> Option<usize> {
        let length = self.text[from..].find(close)?;
        self.line += self.text.as_bytes()[from..from + length].iter().filter(|&&byte| byte == b'\n').count() as u32;
        Some(from + length + close.len())
    }

    fn skip_blanks(&mut self) {
        loop {
            self.position = match self.byte(self.position) {
                b' ' | b'\t' | b'\r' => self.position + 1,
                b'\n' => {
                    self.line += 1;
                    self.position + 1
                }
                b';' => self.skip(self.position, |byte| byte != b'\n' && byte != b'\r'),
                b'/' if self.byte(self.position + 1) == b'*' => match self.through(self.position + 2, "*/") {
                    Some(end) => end,
                    None => return,
                },
                _ => return,
            };
        }
    }

    pub fn next(&mut self) -> Token<'a> {
        self.skip_blanks();
        let (start, line) = (self.position, self.line);
        let (kind, end) = self
            .scan(start)
            .unwrap_or_else(|| (Kind::Invalid, start + self.text[start..].chars().next().map_or(0, char::len_utf8)));
        self.position = end;
        let text = match kind {
            Kind::Label => &self.text[start..end - 1],
            Kind::Local | Kind::Global | Kind::Comdat | Kind::MetadataName | Kind::Hash | Kind::Summary => {
                &self.text[start + 1..end]
            }
            _ => &self.text[start..end],
        };
        if kind == Kind::Invalid && !text.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)) {
            // Nothing after it is read, which also keeps a run of unclosed comments linear.
            self.position = self.text.len();
        }
        Token { kind, text, offset: start as u32, line }
    }

    fn scan(&mut self, start: usize) -> Option<(Kind, usize)> {
        let Some(&first) = self.text.as_bytes().get(start) else { return Some((Kind::End, start)) };
        match first {
            b'%' => self.name(Kind::Local, start + 1),
            b'@' => self.name(Kind::Global, start + 1),
            b'#' => self.name(Kind::Hash, start + 1),
            b'^' => self.name(Kind::Summary, start + 1),
            b'"' => {
                let end = self.through(start + 1, "\"")?;
                Some(if self.byte(end) == b':' { (Kind::Label, end + 1) } else { (Kind::String, end) })
            }
            b'!' => {
                let end = self.skip(start + 1, |byte| is_name_byte(byte) || byte == b'\\');
                let named = end > start + 1 && !self.byte(start + 1).is_ascii_digit();
                Some(if named { (Kind::MetadataName, end) } else { (Kind::Punct(b'!'), start + 1) })
            }
            b'=' | b',' | b'*' | b'[' | b']' | b'{' | b'}' | b'(' | b')' | b'<' | b'>' | b'|' | b':' => {
                Some((Kind::Punct(first), start + 1))
            }
            b'+' => self.signed_float(start).or_else(|| self.number(start)),
            _ => self.bare(start),
        }
    }

    fn name(&mut self, kind: Kind, start: usize) -> Option<(Kind, usize)> {
        let end = match self.byte(start) {
            b'"' => self.through(start + 1, "\"")?,
            _ => self.skip(start, is_name_byte),
        };
        (end > start).then_some((kind, end))
    }

    fn bare(&mut self, start: usize) -> Option<(Kind, usize)> {
        let end = self.skip(start, is_name_byte);
        match &self.text.as_bytes()[start..end] {
            [] => None,
            _ if self.byte(end) == b':' => Some((Kind::Label, end + 1)),
            [b'$', ..] => self.name(Kind::Comdat, start + 1),
            b"..." => Some((Kind::Ellipsis, end)),
            [b'0', b'x', ..] => self.hexadecimal_float(start).or(Some((Kind::Float, end))),
            [b'f', b'0', b'x', ..] => Some((Kind::Float, end)),
            [b'-', b'a'..=b'z', ..] | [b'-', b'0', b'x', ..] => self.signed_float(start),
            [b'u' | b's', b'0', b'x', digits @ ..]
                if !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit) =>
            {
                Some((Kind::Int, end))
            }
            [b'-' | b'0'..=b'9', ..] => self.number(start).filter(|&(_, stop)| stop >= end),
            _ => Some((Kind::Word, end)),
        }
    }

    /// `+inf`, `-qnan`, `+nan(0x1)`, `-snan(0x1)` or `-0x1.8p1`.
    fn signed_float(&self, sign: usize) -> Option<(Kind, usize)> {
        let end = self.skip(sign + 1, is_name_byte);
        match &self.text[sign + 1..end] {
            "inf" | "qnan" => Some((Kind::Float, end)),
            "nan" | "snan" if self.text[end..].starts_with("(0x") => {
                let close = self.skip(end + 3, |byte| byte.is_ascii_hexdigit());
                (self.byte(close) == b')').then_some((Kind::Float, close + 1))
            }
            word if word.starts_with("0x") => self.hexadecimal_float(sign + 1),
            _ => None,
        }
    }

    /// `0x1.8p-1`.
    fn hexadecimal_float(&self, start: usize) -> Option<(Kind, usize)> {
        let point = self.skip(start + 2, |byte| byte.is_ascii_hexdigit());
        if self.byte(point) != b'.' {
            return None;
        }
        let letter = self.skip(point + 1, |byte| byte.is_ascii_hexdigit());
        if !matches!(self.byte(letter), b'p' | b'P') {
            return None;
        }
        let digits = letter + 1 + usize::from(matches!(self.byte(letter + 1), b'+' | b'-'));
        Some((Kind::Float, self.skip(digits, |byte| byte.is_ascii_digit())))
    }

    fn number(&self, start: usize) -> Option<(Kind, usize)> {
        let is_digit = |byte: u8| byte.is_ascii_digit();
        let after_sign = |position| position + usize::from(matches!(self.byte(position), b'-' | b'+'));
        let mut end = self.skip(after_sign(start), is_digit);
        if end == after_sign(start) {
            return None;
        }
        if self.byte(end) != b'.' {
            return (self.byte(start) != b'+').then_some((Kind::Int, end));
        }
        end = self.skip(end + 1, is_digit);
        if matches!(self.byte(end), b'e' | b'E') && is_digit(self.byte(after_sign(end + 1))) {
            end = self.skip(after_sign(end + 1), is_digit);
        }
        Some((Kind::Float, end))
    }
}
