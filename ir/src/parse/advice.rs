//! The likely cause of an error in IR that was pasted, and its cure.

use super::ParseError;
use crate::spelling::is_dump_banner;

const PARTIAL_DUMP: &str = "a dump of one function lacks what the function refers to: dump with `-print-module-scope`";

fn banners(text: &str) -> usize {
    text.lines().filter(|line| is_dump_banner(line)).count()
}

fn unless_dump(text: &str, advice: &'static str) -> &'static str {
    if banners(text) > 0 { PARTIAL_DUMP } else { advice }
}

/// For a global or a type that is not defined.
pub fn for_definition(text: &str) -> &'static str {
    unless_dump(text, "declare it, or if this is a part of a module, give the whole (dump with `-print-module-scope`)")
}

pub fn for_node(text: &str) -> &'static str {
    unless_dump(
        text,
        "the metadata seems to have been stripped, as Compiler Explorer does: turn off its filters and copy the IR \
         again, or delete the uses of metadata too",
    )
}

pub fn for_group(text: &str) -> &'static str {
    unless_dump(
        text,
        "the attribute groups, and perhaps the metadata, seem to have been stripped, as Compiler Explorer does: turn \
         off its filters and copy the IR again, add the `attributes` lines, or delete the uses of the groups too",
    )
}

/// For a text that cannot be read whole: the first line that shows it to be something else that resembles IR.
pub fn for_lookalike(text: &str) -> Option<ParseError> {
    let is_demangled = |line: &str| {
        let header = line.strip_prefix("define ").or(line.strip_prefix("declare ")).unwrap_or_default();
        let name = header.split_once('@').map_or("", |(_, name)| name.split(['"', ';']).next().unwrap_or(name));
        [")(", ") const(", "::"].iter().any(|sign| name.contains(sign))
    };
    (1..).zip(text.lines()).find_map(|(line, content)| {
        let message = match content.trim() {
            "=>" => "this is how Alive2 prints a pair, which is not LLVM IR: give the IR that it was given, or a rule to `prove`",
            "; Preheader:" => "this is a dump of one loop, not a module: dump with `-print-module-scope`",
            other if is_demangled(other) => {
                "the names seem to have been demangled, as Compiler Explorer does: turn off \"Demangle identifiers\" and \
                 copy the IR again"
            }
            _ => return None,
        };
        Some(ParseError { line, column: 0, message: message.to_owned(), syntax: None })
    })
}

/// What is not one module fails in many ways, all for one reason.
pub fn for_paste(text: &str, error: ParseError) -> ParseError {
    let count = banners(text);
    if count < 2 {
        return for_lookalike(text).unwrap_or(error);
    }
    let message = format!(
        "{}; this is a log of {count} IR dumps, not one module: save one dump made with `-print-module-scope` as a \
         file of its own, or give the original module and its passes",
        error.message
    );
    ParseError { message, syntax: None, ..error }
}
