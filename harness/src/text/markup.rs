//! Keeps text from the IR and from LLVM from acting as anything else.

/// `text` with each character that a terminal would act on, that reorders others, or that XML forbids, spelled as LLVM
/// spells bytes.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let is_unfit = character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if is_unfit && !matches!(character, '\n' | '\t') {
            shown.extend(character.to_string().bytes().map(|byte| format!("\\{byte:02X}")));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// One line of plain text. A backslash makes any punctuation literal; these can start markup, a link or a mention.
pub(crate) fn markdown_line(text: &str) -> String {
    let escape = |character| match character {
        '\n' | '\r' => " ".to_owned(),
        _ if r"\`*_[]<>&|~#$!@".contains(character) => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect::<String>().replace("://", r"\://")
}

/// A block of Markdown, whose fence is longer than any run of backticks in it.
pub(crate) fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_markup() {
        assert_eq!(markdown_line("<b>|[a](x://y)\n# `c`"), r"\<b\>\|\[a\](x\://y) \# \`c\`");
        assert_eq!(fenced("", "a\n````\nb\n"), "`````\na\n````\nb\n`````\n");
        assert_eq!(printable("a\x1b[2J\r\u{9b}é\n"), "a\\1B[2J\\0D\\C2\\9Bé\n");
    }
}
