//! A module together with the text that LLVM is given for it.

use std::ops::Range;
use std::path::Path;

use gepard_ir::{AttributeKind, GlobalId, Module, ParseError, Reading, Unreadable, Version, spell_global};
use gepard_llvm::{Llvm, Session};
use gepard_process::Resources;

use crate::error::Error;
use crate::files;
use crate::text::pointed_at;

const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

pub(crate) const OPTNONE_CURE: &str = "remove that attribute, or compile with -Xclang -disable-O0-optnone";

/// A verified module and its text. The validator reads the text for itself, as LLVM does, so the folds that LLVM makes
/// while parsing are checked too.
#[derive(Clone, Debug)]
pub struct Input {
    pub text: String,
    pub module: Module,
    /// The globals of the text that `module` lacks, since they depend on unknown syntax.
    pub unreadable: Vec<Unreadable>,
}

impl Input {
    /// Reads IR text or bitcode from a file, or from standard input if `path` is `-`. `llvm` is asked only for bitcode.
    pub fn read(path: &Path, resources: &Resources, llvm: impl FnOnce() -> Result<Llvm, Error>) -> Result<Self, Error> {
        let text = Self::text_of(path, resources, llvm)?;
        let located = |error: ParseError| {
            Error::Input(format!("{}:{error}{}", files::name_of(path), pointed_at(&text, error.line, error.column)))
        };
        let Reading { module, unreadable, .. } = gepard_ir::read(&text).map_err(located)?;
        Ok(Self { text, module, unreadable })
    }

    /// What [`read`](Self::read) parses.
    pub fn text_of(
        path: &Path,
        resources: &Resources,
        llvm: impl FnOnce() -> Result<Llvm, Error>,
    ) -> Result<String, Error> {
        let bytes = files::read(path, resources)?;
        if !BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
            return files::decode(path, &bytes);
        }
        let text = Session::new(&llvm()?).disassemble(&bytes).map_err(|error| match error {
            gepard_llvm::Error::BadInput(message) => Error::Input(format!("{}: {message}", files::name_of(path))),
            other => other.into(),
        })?;
        resources.make_room(text.len() as u64)?;
        Ok(text)
    }

    /// `name` labels the text in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let reading = gepard_ir::read(text).map_err(|error| Error::Input(format!("{name}:{error}")))?;
        Ok(Self { text: text.to_owned(), module: reading.module, unreadable: reading.unreadable })
    }

    /// `module` must be valid.
    pub fn from_module(module: Module, version: Version) -> Self {
        Self { text: module.print(version), module, unreadable: Vec::new() }
    }

    /// The names of the functions that have a body, readable or not.
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let lost = self.unreadable.iter().filter(|lost| lost.is_function_body).map(|lost| lost.name.as_str());
        definitions(&self.module).map(|(_, name)| name).chain(lost)
    }

    pub(crate) fn optnone_functions(&self) -> impl Iterator<Item = &str> {
        let is_optnone =
            |id| self.module.globals[id].function().is_some_and(|it| it.attributes.has(AttributeKind::OptNone));
        definitions(&self.module).filter(move |&(id, _)| is_optnone(id)).map(|(_, name)| name)
    }

    pub fn defines(&self, function: &str) -> bool {
        self.function_names().any(|name| name == function)
    }

    /// One function as gepard prints it, or nothing if it cannot be read.
    pub fn definition_text(&self, name: &str) -> String {
        let printed =
            self.module.find_global(name).map(|id| self.module.isolate(id).print(Version::NEWEST)).unwrap_or_default();
        let is_own = |line: &&str| line.starts_with("define ") && line.contains(&format!("{}(", spell_global(name)));
        let lines = printed.lines().skip_while(|line| !is_own(line)).take_while(|line| *line != "}");
        lines.chain(["}"].into_iter().filter(|_| !printed.is_empty())).flat_map(|line| [line, "\n"]).collect()
    }

    /// The types of a function's result and parameters.
    pub fn signature_text(&self, name: &str) -> Option<Vec<String>> {
        let function = self.module.globals[self.module.find_global(name)?].function()?;
        let types = [function.ret].into_iter().chain(function.params.iter().map(|param| param.ty));
        Some(types.map(|ty| self.module.type_text(ty)).collect())
    }

    pub fn require_function(&self, name: &str) -> Result<(), Error> {
        let complaint = || Error::Usage(format!("no function {} is defined", spell_global(name)));
        self.defines(name).then_some(()).ok_or_else(complaint)
    }

    /// An empty file, as a failed step of a script leaves it, must not pass.
    pub fn defines_anything(&self) -> bool {
        self.module.order.iter().any(|&id| self.module.globals[id].is_defined()) || !self.unreadable.is_empty()
    }
}

/// The functions that have a body, with their names.
pub fn definitions(module: &Module) -> impl Iterator<Item = (GlobalId, &str)> {
    let defined = module.functions().filter(|(_, function)| !function.is_declaration());
    defined.map(|(id, _)| (id, module.globals[id].name.as_str()))
}

/// Where a module says `target KEY = "..."`.
fn target_span(text: &str, key: &str) -> Option<Range<usize>> {
    text.match_indices("target").find_map(|(start, word)| {
        let value = text[start + word.len()..].trim_start().strip_prefix(key)?.trim_start().strip_prefix('=')?;
        let after = value.trim_start().strip_prefix('"')?.split_once('"')?.1;
        let before = text[..start].rsplit('\n').next()?.trim();
        let is_code = before.is_empty() || before.starts_with("target") && before.ends_with('"');
        is_code.then_some(start..text.len() - after.len())
    })
}

pub(super) fn target_line<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    target_span(text, key).map(|span| &text[span])
}

/// `text` with `line` in place of its own `target KEY`. No line moves: a new one shares the first after the header.
pub(super) fn with_target_line(text: &str, key: &str, line: &str) -> String {
    if let Some(span) = target_span(text, key) {
        return format!("{}{line}{}", &text[..span.start], &text[span.end..]);
    }
    let is_header = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with(';');
    let (header, body) = text.split_at(text.split_inclusive('\n').take_while(is_header).map(str::len).sum());
    match header.strip_suffix("\n\n") {
        Some(comments) => format!("{comments}\n{line}\n{body}"),
        None => format!("{header}{line} {body}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_set_without_moving_a_line() {
        let set =
            |text: &str, key: &str, value: &str| with_target_line(text, key, &format!("target {key} = \"{value}\""));
        let text = set(&set("; target triple = \"no\"\ndeclare void @f()\n", "triple", "a"), "datalayout", "e");
        let expected = "; target triple = \"no\"\ntarget datalayout = \"e\" target triple = \"b\" declare void @f()\n";
        assert_eq!(set(&text, "triple", "b"), expected);
    }
}
