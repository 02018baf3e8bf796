//! The printer. It spells what it can for the chosen version, and writes the rest in its only spelling, for that
//! LLVM to refuse: nothing is dropped.

mod attribute;
mod constant;
mod inst;
mod locals;
mod metadata;
mod module;
mod older;
mod unsupported;

use crate::spelling::name;
use crate::{BlockId, ConstId, Function, InstId, Module, TypeId, Value, Version};
use locals::Locals;
use module::Numbering;

/// The length past which a type or a constant in a diagnostic is cut short.
const EXCERPT_BYTES: usize = 400;

/// Appends formatted text to a `Writer`.
macro_rules! put {
    ($writer:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $writer.out, format_args!($($format)*));
    }};
}
use put;

struct Writer<'a> {
    module: &'a Module,
    version: Version,
    out: String,
    /// Present when the whole module is printed, absent for an excerpt.
    numbering: Option<Numbering>,
    /// Where `out` must stop growing. Shared constants can be exponentially long.
    limit: usize,
}

impl<'a> Writer<'a> {
    fn excerpt(module: &'a Module, write: impl FnOnce(&mut Self)) -> String {
        let mut writer =
            Self { module, version: Version::DEFAULT, out: String::new(), numbering: None, limit: EXCERPT_BYTES };
        write(&mut writer);
        if writer.is_full() {
            let end = (0..=writer.limit).rfind(|&end| writer.out.is_char_boundary(end)).unwrap_or(0);
            writer.out.truncate(end);
            writer.text("...");
        }
        writer.out
    }

    fn is_full(&self) -> bool {
        self.out.len() > self.limit
    }

    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Writes the keyword, if there is one, and a space after it.
    fn keyword(&mut self, keyword: Option<&str>) {
        if let Some(keyword) = keyword {
            self.text(keyword);
            self.text(" ");
        }
    }

    fn string(&mut self, string: &str) {
        name::write_string(&mut self.out, string);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        name::write_bytes(&mut self.out, bytes.iter().copied());
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if self.is_full() {
                return;
            }
            if index > 0 {
                self.text(", ");
            }
            write(self, item);
        }
    }
}

impl Module {
    /// The module as text for this version of LLVM. See [`Module::unsupported_by`] for whether it can read it.
    pub fn print(&self, version: Version) -> String {
        self.print_within(version, usize::MAX).expect("no string is that long")
    }

    /// Like `print`, but gives up past `max_bytes`: constant expressions with shared parts print exponentially.
    pub fn print_within(&self, version: Version, max_bytes: usize) -> Option<String> {
        let numbering = Some(Numbering::new(self));
        let mut writer =
            Writer { module: self, version, out: String::with_capacity(1024), numbering, limit: max_bytes };
        writer.whole_module();
        (!writer.is_full()).then_some(writer.out)
    }

    /// A type, for a diagnostic. A long one is cut short.
    pub fn type_text(&self, ty: TypeId) -> String {
        Writer::excerpt(self, |writer| writer.ty(ty))
    }

    /// A constant without its type, for a diagnostic. A long one is cut short.
    pub fn const_text(&self, constant: ConstId) -> String {
        Writer::excerpt(self, |writer| writer.constant(constant))
    }
}

/// Prints parts of one function for diagnostics, numbering values as the whole module would. Long parts are cut
/// short.
pub struct FunctionPrinter<'a> {
    module: &'a Module,
    locals: Locals<'a>,
}

impl<'a> FunctionPrinter<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self { module, locals: Locals::new(module, function) }
    }

    /// One line, without indentation or debug information.
    pub fn inst(&self, inst: InstId) -> String {
        Writer::excerpt(self.module, |writer| writer.inst(&self.locals, inst))
    }

    /// `%x`, `%3` or `42`.
    pub fn value(&self, value: Value) -> String {
        Writer::excerpt(self.module, |writer| writer.value(&self.locals, value))
    }

    /// `%entry` or `%2`.
    pub fn block(&self, block: BlockId) -> String {
        Writer::excerpt(self.module, |writer| writer.local(self.locals.blocks[block]))
    }
}
