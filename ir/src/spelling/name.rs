//! Names and strings. LLVM's are bytes and ours are `String`s, so a byte that is no UTF-8 is held as a character
//! from the last private-use page. The first digit of a quoted name like `@"0"` is held the same way, which keeps it
//! apart from the number `@0`.

use std::fmt::Write;

const RAW_BYTES: u32 = 0x10_ff00;

fn raw(byte: u8) -> char {
    char::from_u32(RAW_BYTES + u32::from(byte)).expect("the last page holds characters only")
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// Whether this is the name of a numbered global, type or block.
pub fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// Resolves `\\` and `\XX`. Any other backslash stands for itself.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    let digit = |byte: &u8| char::from(*byte).to_digit(16).unwrap_or(0) as u8;
    while !rest.is_empty() {
        let (byte, length) = match rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}

/// The string that stands between quotes.
pub fn read_string(text: &str) -> String {
    let mut string = String::with_capacity(text.len());
    for chunk in unescape(text).utf8_chunks() {
        for character in chunk.valid().chars() {
            if u32::from(character) < RAW_BYTES {
                string.push(character);
            } else {
                string.extend(character.encode_utf8(&mut [0; 4]).bytes().map(raw));
            }
        }
        string.extend(chunk.invalid().iter().copied().map(raw));
    }
    string
}

/// The name that stands between quotes.
pub fn read_name(text: &str) -> String {
    let name = read_string(text);
    if is_number(&name) { format!("{}{}", raw(name.as_bytes()[0]), &name[1..]) } else { name }
}

fn bytes_of(string: &str) -> impl Iterator<Item = u8> {
    string.chars().flat_map(|character| {
        let mut buffer = [0; 4];
        let length = match u32::from(character).checked_sub(RAW_BYTES) {
            Some(byte) => {
                buffer[0] = byte as u8;
                1
            }
            None => character.encode_utf8(&mut buffer).len(),
        };
        buffer.into_iter().take(length)
    })
}

fn write_byte(out: &mut String, byte: u8, plain: bool) {
    if plain {
        out.push(byte.into());
    } else {
        let _ = write!(out, "\\{byte:02X}");
    }
}

pub fn write_bytes(out: &mut String, bytes: impl IntoIterator<Item = u8>) {
    out.push('"');
    for byte in bytes {
        write_byte(out, byte, matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\'));
    }
    out.push('"');
}

pub fn write_string(out: &mut String, string: &str) {
    write_bytes(out, bytes_of(string));
}

/// Writes a name, in quotes if it needs them.
pub fn write_name(out: &mut String, name: &str) {
    if name.bytes().all(is_name_byte) && name.starts_with(|first: char| !first.is_ascii_digit()) {
        out.push_str(name);
    } else {
        write_string(out, name);
    }
}

/// Metadata names are escaped, never quoted.
pub fn write_metadata_name(out: &mut String, name: &str) {
    for (index, byte) in bytes_of(name).enumerate() {
        write_byte(out, byte, is_name_byte(byte) && (index > 0 || !byte.is_ascii_digit()));
    }
}

/// A global's name as LLVM prints it, with its `@`, in printable ASCII.
pub fn spell_global(name: &str) -> String {
    let mut out = "@".to_owned();
    if is_number(name) {
        out.push_str(name);
    } else {
        write_name(&mut out, name);
    }
    out
}
