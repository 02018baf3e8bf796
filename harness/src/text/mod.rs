//! Work on text that needs no parser.

mod change;
mod excerpt;
mod ir;
mod listing;
mod markup;

pub use change::{Origin, demangled};
pub(crate) use excerpt::Excerpt;
pub(crate) use ir::*;
pub(crate) use listing::{Listing, Sort, unspelled};
pub use markup::printable;
pub(crate) use markup::{fenced, markdown_line};

/// The value of the comment `; key: value` among those that open a file.
pub fn header<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(';'));
    comments.find_map(|comment| comment.trim_start().strip_prefix(key)?.strip_prefix(':')).map(str::trim)
}

/// The header with these fields, as far as they have values.
pub(crate) fn header_of<'a>(fields: impl IntoIterator<Item = (&'a str, Option<String>)>) -> String {
    let line = |(key, value): (&str, Option<String>)| {
        Some(format!("; {key}: {}\n", printable(&value?.replace(['\n', '\r'], " "))))
    };
    fields.into_iter().filter_map(line).collect()
}

/// The lines after the header.
pub(crate) fn body_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().skip_while(|line| line.trim().is_empty() || line.trim_start().starts_with(';'))
}

pub(crate) fn body(text: &str) -> String {
    body_lines(text).flat_map(|line| [line, "\n"]).collect()
}

pub(crate) fn first_line(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}

/// Lines to follow an error: a part of the line that it is in, and a caret under its column. Both count from 1.
pub fn pointed_at(text: &str, line: u32, column: u32) -> String {
    const REACH: usize = 38;
    let Some(line) = line.checked_sub(1).and_then(|it| text.lines().nth(it as usize)) else { return String::new() };
    let (line, column) = (line.replace('\t', " "), (column as usize).checked_sub(1));
    let start = column.unwrap_or(0).saturating_sub(REACH).min(line.chars().count().saturating_sub(2 * REACH));
    let part = |count: usize| printable(&line.chars().skip(start).take(count).collect::<String>());
    let caret = column.map(|column| format!("\n  {}^", " ".repeat(part(column - start).chars().count())));
    format!("\n  {}{}", part(2 * REACH), caret.unwrap_or_default())
}

pub(crate) fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect()
}

/// Words as a shell must be given them.
pub fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quote = |word: &'a str| {
        // Flags read better with only their values quoted.
        let is_flag =
            |name: &str| name.starts_with('-') && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
        let (flag, value) = match word.split_once('=') {
            Some((name, value)) if is_flag(name) => (&word[..=name.len()], value),
            _ => ("", word),
        };
        // Quoting fails only on a NUL, which no argument of a process can hold.
        format!("{flag}{}", shlex::try_quote(value).unwrap_or_default())
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// FNV-1a, folded to 32 bits. Unlike std's hasher, it is fixed for ever.
pub(crate) fn stable_hash(text: &str) -> u32 {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash >> 32) as u32 ^ hash as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_come_before_the_ir() {
        let text = "; why: a; b\n\n;passes: gvn,dse \ndeclare void @f()\n; expect: hang\n";
        assert_eq!(header(text, "passes"), Some("gvn,dse"));
        assert_eq!(header(text, "expect"), None);
    }

    #[test]
    fn a_shell_reads_words_back_as_they_were() {
        let words = ["opt", "-passes=default<O2>", "a b.ll", "-x=$(y)", "it's=`", ""];
        assert_eq!(shlex::split(&shell_words(words)).unwrap(), words);
        assert_eq!(shell_words(words[..2].iter().copied()), "opt -passes='default<O2>'");
    }
}
