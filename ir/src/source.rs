//! From a file as someone saved it to the text of a module. Every line stays on its line.

use crate::parse::check_size;
use crate::{Module, ParseError, parse};
use std::fmt::Write;

/// Reads a module from a file's bytes: [`clean_text`], then [`parse`].
pub fn parse_bytes(bytes: &[u8]) -> Result<Module, ParseError> {
    parse(&clean_text(bytes)?)
}

/// The text of the module in a file, fit to be handed to LLVM.
///
/// It decodes UTF-8, UTF-16 and UTF-32, ends each line with `\n`, blanks all that lies outside Markdown code
/// fences, and removes the blanks and colours that web pages and terminals leave behind.
pub fn clean_text(bytes: &[u8]) -> Result<String, ParseError> {
    check_size(bytes.len())?;
    if bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b") {
        return Err(ParseError::after("", "this is bitcode, not text"));
    }
    let decoded = decode_wide(bytes)?;
    let bytes = decoded.as_ref().map_or(bytes, String::as_bytes);
    let mut lines = split_lines(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    keep_fenced(&mut lines);
    let mut cleaner = Cleaner { text: String::with_capacity(bytes.len()), state: State::Code };
    for (index, line) in lines.iter().enumerate() {
        if index > 0 {
            cleaner.character('\n');
        }
        for chunk in line.utf8_chunks() {
            chunk.valid().chars().for_each(|character| cleaner.character(character));
            chunk.invalid().iter().try_for_each(|&byte| cleaner.invalid_byte(byte))?;
        }
    }
    Ok(cleaner.text)
}

/// Decodes UTF-16 or UTF-32, known by the byte-order mark or by the zeros around a first ASCII character.
fn decode_wide(bytes: &[u8]) -> Result<Option<String>, ParseError> {
    let (width, big_endian) = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => (4, false),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => (4, true),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => (2, false),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => (2, true),
        _ => return Ok(None),
    };
    let append = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
    let units = bytes
        .chunks_exact(width)
        .map(|unit| if big_endian { unit.iter().fold(0, append) } else { unit.iter().rev().fold(0, append) });
    let mut text = String::new();
    let complete = if width == 2 {
        char::decode_utf16(units.map(|unit| unit as u16))
            .all(|character| character.map(|character| text.push(character)).is_ok())
    } else {
        units.map(char::from_u32).all(|character| character.map(|character| text.push(character)).is_some())
    };
    if !complete || !bytes.len().is_multiple_of(width) {
        return Err(ParseError::after(&text, format!("the file starts as UTF-{}, but this is not", width * 8)));
    }
    Ok(Some(text))
}

/// A lone carriage return ends a line only in a file that has no line feed.
fn split_lines(bytes: &[u8]) -> Vec<&[u8]> {
    let end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    // DOS ended a file with this character.
    let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
    bytes.split(|&byte| byte == end).map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect()
}

/// The marker and the language of a line that opens or closes a code fence.
fn fence(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.trim_ascii();
    let mark = *line.first().filter(|mark| b"`~".contains(mark))?;
    let (marker, language) = line.split_at(line.iter().take_while(|&&byte| byte == mark).count());
    (marker.len() >= 3 && !language.contains(&b'`')).then(|| (marker, language.trim_ascii()))
}

fn starts_entity(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let keywords: [&[u8]; 6] =
        [b"define ", b"declare ", b"target datalayout", b"target triple", b"source_filename", b"attributes #"];
    let name_end = line.iter().position(|byte| b" =".contains(byte)).unwrap_or(line.len());
    let assigns = matches!(line.first(), Some(b'@' | b'%' | b'!' | b'$'))
        && line[name_end..].trim_ascii_start().starts_with(b"=");
    assigns || keywords.iter().any(|keyword| line.starts_with(keyword))
}

/// If the file has code fences, blanks the fences, the prose and the blocks that hold something else, such as a
/// command or its output. A line of prose that looks like IR stays, to be read or refused rather than lost.
fn keep_fenced(lines: &mut [&[u8]]) {
    let mut keep = vec![false; lines.len()];
    let (mut next, mut any_fence) = (0, false);
    while next < lines.len() {
        let start = next + 1;
        let Some((marker, language)) = fence(lines[next]) else {
            keep[next] = is_surely_code(lines[next]);
            next = start;
            continue;
        };
        let closes = |line: &&[u8]| {
            fence(line).is_some_and(|(other, language)| other.starts_with(marker) && language.is_empty())
        };
        let end = lines[start..].iter().position(closes).map_or(lines.len(), |length| start + length);
        let is_ir = match language.to_ascii_lowercase().as_slice() {
            b"llvm" | b"ll" | b"ir" | b"llvm-ir" | b"llvmir" => true,
            _ => {
                lines[start..end].iter().find(|line| !is_blank_or_comment(line)).is_none_or(|line| starts_entity(line))
            }
        };
        keep[start..end].fill(is_ir);
        any_fence |= is_ir && end > start;
        next = end + 1;
    }
    if any_fence {
        lines.iter_mut().zip(keep).filter(|(_, keep)| !keep).for_each(|(line, _)| *line = b"");
    }
}

fn is_blank_or_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii().first(), None | Some(b';'))
}

fn is_surely_code(line: &[u8]) -> bool {
    starts_entity(line) && line.iter().any(|byte| b"@=".contains(byte))
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Code,
    String,
    LineComment,
    /// Within a terminal's colour code.
    Colour,
    /// Holds the length of the text where the comment's contents start.
    BlockComment(usize),
}

struct Cleaner {
    text: String,
    state: State,
}

impl Cleaner {
    fn character(&mut self, mut character: char) {
        match (self.state, character) {
            (State::Code, '\x1b') => return self.state = State::Colour,
            (State::Colour, '[' | '0'..='9' | ';') => return,
            (State::Colour, 'm' | 'K') => return self.state = State::Code,
            // It was no colour code, so the parser is left to refuse it.
            (State::Colour, _) => {
                self.text.push('\x1b');
                self.state = State::Code;
            }
            (State::Code, '"') => self.state = State::String,
            (State::Code, ';') => self.state = State::LineComment,
            (State::Code, '*') if self.text.ends_with('/') => self.state = State::BlockComment(self.text.len() + 1),
            (State::Code, '\u{200b}' | '\u{2060}' | '\u{feff}') => return,
            (State::Code, _) if character.is_whitespace() && !matches!(character, '\n' | '\t') => character = ' ',
            (State::String, '"') | (State::LineComment, '\n' | '\r') => self.state = State::Code,
            (State::BlockComment(start), '/') if self.text[start..].ends_with('*') => self.state = State::Code,
            _ => {}
        }
        self.text.push(character);
    }

    fn invalid_byte(&mut self, byte: u8) -> Result<(), ParseError> {
        match (self.state, byte) {
            (State::String, _) => drop(write!(self.text, "\\{byte:02X}")),
            // A non-breaking space in Latin-1 and Windows-1252.
            (State::Code, 0xa0) => self.text.push(' '),
            (State::Code, _) => {
                return Err(ParseError::after(&self.text, format!("the byte 0x{byte:02X} is not UTF-8")));
            }
            _ => self.text.push(char::REPLACEMENT_CHARACTER),
        }
        Ok(())
    }
}
