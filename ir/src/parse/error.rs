use std::fmt;

/// Why some text is not a module, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    /// From 1.
    pub line: u32,
    /// From 1, in characters; 0 for a fault of the whole line.
    pub column: u32,
    pub message: String,
    /// If the text may be a newer LLVM's rather than malformed, a short description of what is unknown in it.
    pub syntax: Option<String>,
}

impl ParseError {
    /// An error at the place that follows the text `before`.
    pub(crate) fn after(before: &str, message: impl Into<String>) -> Self {
        Self::on_line(before.bytes().filter(|&byte| byte == b'\n').count() as u32 + 1, before, message)
    }

    /// As `after`, for a caller that has counted the lines.
    pub(crate) fn on_line(line: u32, before: &str, message: impl Into<String>) -> Self {
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self { line, column: before[line_start..].chars().count() as u32 + 1, message: message.into(), syntax: None }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.column {
            0 => write!(f, "{}: {}", self.line, self.message),
            column => write!(f, "{}:{column}: {}", self.line, self.message),
        }
    }
}
