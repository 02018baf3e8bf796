//! A module together with the text that LLVM is given for it.

use std::io::{self, Read};
use std::path::Path;

use gepard_ir::{Module, Version};
use gepard_llvm::Llvm;

use crate::error::Error;

const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// A verified module and its text. LLVM reads the text and the validator the module, so the folds that LLVM makes
/// while parsing are checked too.
#[derive(Clone, Debug)]
pub struct Input {
    pub text: String,
    pub module: Module,
}

impl Input {
    /// Reads IR text or bitcode from a file, or from standard input if `path` is `-`. `llvm` is asked only for bitcode.
    pub fn read(path: &Path, llvm: impl FnOnce() -> Result<Llvm, Error>) -> Result<Self, Error> {
        let (mut bytes, is_stdin) = (Vec::new(), path == Path::new("-"));
        let read = if is_stdin { io::stdin().read_to_end(&mut bytes).map(|_| bytes) } else { std::fs::read(path) };
        let bytes = read.map_err(Error::at(path))?;
        let name = if is_stdin { "<stdin>".into() } else { path.to_string_lossy() };
        if !BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
            return Self::parse(
                &name,
                &gepard_ir::clean_text(&bytes).map_err(|error| Error::Input(format!("{name}:{error}")))?,
            );
        }
        let text = llvm()?.session().disassemble(&bytes).map_err(|error| Error::Input(format!("{name}: {error}")))?;
        Self::parse(&name, &text)
    }

    /// `name` labels the text in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let module = parse_and_verify(text).map_err(|message| Error::Input(format!("{name}:{message}")))?;
        Ok(Self { text: text.to_owned(), module })
    }

    /// `module` must be valid.
    pub fn from_module(module: Module, version: Version) -> Self {
        Self { text: module.print(version), module }
    }
}

/// The error starts with the line.
pub(crate) fn parse_and_verify(text: &str) -> Result<Module, String> {
    let module = gepard_ir::parse(text).map_err(|error| error.to_string())?;
    gepard_ir::verify(&module).map_err(|error| format!("{}: {}", error.line, error.message))?;
    Ok(module)
}

/// The value of the comment `; key: value` among those that open a file.
pub fn header<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(';'));
    comments.find_map(|comment| comment.trim_start().strip_prefix(key)?.strip_prefix(':')).map(str::trim)
}

/// Whether printed IR has a constant expression: an opcode, perhaps flags, and then a bracket.
pub(crate) fn has_constant_expression(text: &str) -> bool {
    const BEFORE_BRACKET: [&str; 34] = [
        "ptrtoint",
        "ptrtoaddr",
        "inttoptr",
        "bitcast",
        "addrspacecast",
        "getelementptr",
        "inbounds",
        "nusw",
        "nuw",
        "nsw",
        "exact",
        "add",
        "sub",
        "mul",
        "shl",
        "lshr",
        "ashr",
        "and",
        "or",
        "xor",
        "trunc",
        "zext",
        "sext",
        "select",
        "eq",
        "ne",
        "ult",
        "ule",
        "ugt",
        "uge",
        "slt",
        "sle",
        "sgt",
        "sge",
    ];
    text.match_indices(" (")
        .any(|(at, _)| text[..at].rsplit(' ').next().is_some_and(|word| BEFORE_BRACKET.contains(&word)))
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
    fn constant_expressions_are_told_from_calls() {
        assert!(has_constant_expression("ret i8 ptrtoint (ptr @g to i8)"));
        assert!(!has_constant_expression("%x = call i8 (...) @add(<2 x i8> splat (i8 1))"));
    }
}
