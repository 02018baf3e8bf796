//! From a file as someone saved it to the text of a module. Every line stays on its line.

use crate::parse::check_size;
use crate::spelling::is_dump_banner;
use crate::{Module, ParseError, parse};

const UNDECODED: &str = "this is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8, and write \
                         other bytes of a string as `\\XX`";
const NUL: &str = "this is a NUL, as in UTF-32 or in UTF-16 without a byte-order mark; save the file as UTF-8, and \
                   write a NUL of a string as `\\00`";

/// Reads a module from a file's bytes: [`clean_text`], then [`parse`].
pub fn parse_bytes(bytes: &[u8]) -> Result<Module, ParseError> {
    parse(&clean_text(bytes)?)
}

/// The text of the module in a file, fit to be handed to LLVM.
///
/// It decodes UTF-8, or UTF-16 with a byte-order mark, ends each line with `\n`, blanks all that lies outside Markdown
/// code fences, makes comments of dump banners, and removes the blanks and colours that web pages and terminals leave.
pub fn clean_text(bytes: &[u8]) -> Result<String, ParseError> {
    check_size(bytes.len())?;
    if bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b") {
        return Err(ParseError::after("", "this is bitcode, not text"));
    }
    let (decoded, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let mut lines = split_lines(&decoded);
    keep_fenced(&mut lines);
    let mut cleaner = Cleaner { text: String::with_capacity(decoded.len()), state: State::Code };
    for (index, line) in lines.iter().enumerate() {
        if index > 0 {
            cleaner.character('\n');
        }
        if cleaner.state == State::Code && line.trim_start().starts_with('*') && is_dump_banner(line) {
            cleaner.character(';');
        }
        for character in line.chars() {
            let is_undecoded = is_damaged && character == char::REPLACEMENT_CHARACTER;
            if is_undecoded && matches!(cleaner.state, State::Code | State::String) {
                return Err(ParseError::after(&cleaner.text, UNDECODED));
            }
            if character == '\0' {
                return Err(ParseError::after(&cleaner.text, NUL));
            }
            cleaner.character(character);
        }
    }
    Ok(cleaner.text)
}

/// A lone carriage return ends a line only in a file that has no line feed.
fn split_lines(text: &str) -> Vec<&str> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    // DOS ended a file with this character.
    let text = text.strip_suffix('\x1a').unwrap_or(text);
    text.split(end).map(|line| line.strip_suffix('\r').unwrap_or(line)).collect()
}

/// The marker and the language of a line that opens or closes a code fence.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|&mark| "`~".contains(mark))?;
    let (marker, language) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marker.len() >= 3 && !language.contains('`')).then(|| (marker, language.trim()))
}

fn starts_entity(line: &str) -> bool {
    let line = line.trim_start();
    let keywords: [&str; 6] =
        ["define ", "declare ", "target datalayout", "target triple", "source_filename", "attributes #"];
    let name_end = line.find([' ', '=']).unwrap_or(line.len());
    let assigns = line.starts_with(['@', '%', '!', '$']) && line[name_end..].trim_start().starts_with('=');
    assigns || keywords.iter().any(|keyword| line.starts_with(keyword))
}

/// If the file has code fences, blanks the fences, the prose and the blocks that hold something else, such as a
/// command or its output. A line of prose that looks like IR stays, to be read or refused rather than lost.
fn keep_fenced(lines: &mut [&str]) {
    let mut keep = vec![false; lines.len()];
    let (mut next, mut any_fence) = (0, false);
    while next < lines.len() {
        let start = next + 1;
        let Some((marker, language)) = fence(lines[next]) else {
            keep[next] = is_surely_code(lines[next]);
            next = start;
            continue;
        };
        let closes =
            |line: &&str| fence(line).is_some_and(|(other, language)| other.starts_with(marker) && language.is_empty());
        let end = lines[start..].iter().position(closes).map_or(lines.len(), |length| start + length);
        let is_ir = match language.to_ascii_lowercase().as_str() {
            "llvm" | "ll" | "ir" | "llvm-ir" | "llvmir" => true,
            _ => {
                lines[start..end].iter().find(|line| !is_blank_or_comment(line)).is_none_or(|line| starts_entity(line))
            }
        };
        keep[start..end].fill(is_ir);
        any_fence |= is_ir && end > start;
        next = end + 1;
    }
    if any_fence {
        lines.iter_mut().zip(keep).filter(|(_, keep)| !keep).for_each(|(line, _)| *line = "");
    }
}

fn is_blank_or_comment(line: &str) -> bool {
    matches!(line.trim().chars().next(), None | Some(';')) || is_dump_banner(line)
}

fn is_surely_code(line: &str) -> bool {
    starts_entity(line) && line.contains(['@', '='])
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
}
