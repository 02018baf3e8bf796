//! What the functions of one program share: a language, a record type, variables and declarations.

use super::heap::Allocator;
use crate::dice::Dice;
use crate::features::X86_64;
use gepard_ir::Version;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
}

/// The type of every object that is passed by pointer. Its fields have the type of every number.
#[derive(Clone, Copy)]
pub struct Record {
    /// The size of a field, in bytes.
    pub align: u32,
    pub fields: u32,
}

impl Record {
    pub fn size(self) -> u32 {
        self.align * self.fields
    }

    pub fn number(self) -> String {
        format!("i{}", self.align * 8)
    }
}

/// What an access is to, for type-based alias analysis.
#[derive(Clone, Copy)]
pub enum Tag {
    Field(u32),
    Number,
    Errno,
    Pointer,
}

pub struct Unit<'a> {
    pub dice: &'a Dice<'a>,
    pub version: Version,
    pub language: Language,
    pub record: Record,
    pub allocator: Allocator,
    pub marks_lifetimes: bool,
    /// Whether library functions have the attributes that `inferattrs` would give them.
    pub is_inferred: bool,
    has_tags: bool,
    /// The name and the text of each global.
    globals: Vec<(String, String)>,
}

impl<'a> Unit<'a> {
    pub fn draw(dice: &'a Dice<'a>, version: Version) -> Self {
        let language = dice.weighted(&[(2, Language::C), (4, Language::Cpp), (4, Language::Rust)]);
        Self {
            dice,
            version,
            language,
            record: Record { align: dice.weighted(&[(6, 4), (3, 8), (2, 2)]), fields: dice.pick(&[2, 2, 3]) },
            allocator: match language {
                Language::Cpp if dice.chance(70) => dice.weighted(&[(3, Allocator::New), (1, Allocator::NewArray)]),
                Language::C | Language::Cpp => Allocator::Malloc,
                Language::Rust => Allocator::Rust,
            },
            marks_lifetimes: dice.chance(65),
            is_inferred: dice.chance(55),
            has_tags: language != Language::Rust && dice.chance(75),
            globals: Vec::new(),
        }
    }

    /// Adds a global, unless there is one of that name.
    pub fn add(&mut self, name: &str, text: String) {
        if self.globals.iter().all(|(known, _)| known != name) {
            self.globals.push((name.to_owned(), text));
        }
    }

    /// Adds a function by its declaration, without the keyword.
    pub fn declare(&mut self, declaration: &str) {
        self.add(declaration, format!("declare {declaration}"));
    }

    pub fn fresh_name(&self, stem: &str) -> String {
        let taken = self.globals.iter().filter(|(name, _)| name.starts_with(stem)).count();
        format!("{stem}{taken}")
    }

    pub fn record_type(&self) -> String {
        match self.language {
            Language::C | Language::Cpp => "%struct.S".to_owned(),
            Language::Rust => format!("[{} x i8]", self.record.size()),
        }
    }

    /// The attachment of a load or a store.
    pub fn tag(&self, tag: Tag) -> String {
        let node = match tag {
            Tag::Field(index) => 20 + index,
            Tag::Number if self.record.align != 4 => 11,
            Tag::Number | Tag::Errno => 10,
            Tag::Pointer => 12,
        };
        if self.has_tags { format!(", !tbaa !{node}") } else { String::new() }
    }

    /// The attachment of a copy of a whole record.
    pub fn copy_tag(&self) -> &'static str {
        if self.has_tags { ", !tbaa.struct !6" } else { "" }
    }

    pub fn text(&self) -> String {
        let mut lines =
            vec![format!("target datalayout = \"{X86_64}\""), "target triple = \"x86_64-unknown-linux-gnu\"".into()];
        if self.language != Language::Rust {
            let fields = vec![self.record.number(); self.record.fields as usize];
            lines.push(format!("%struct.S = type {{ {} }}", fields.join(", ")));
        }
        lines.extend(self.globals.iter().map(|(_, text)| text.clone()));
        if self.has_tags {
            lines.push(self.type_tree());
        }
        lines.join("\n")
    }

    /// The nodes that `tag` and `copy_tag` refer to.
    fn type_tree(&self) -> String {
        let Record { align, fields } = self.record;
        let (number, number_tag) = if align == 4 { (2, 10) } else { (3, 11) };
        let name = if align == 2 { "short" } else { "long" };
        let each = |spell: &dyn Fn(u32) -> String| (0..fields).map(spell).collect::<Vec<_>>();
        let members = each(&|index| format!("!{number}, i64 {}", index * align)).join(", ");
        let pieces = each(&|index| format!("i64 {}, i64 {align}, !{number_tag}", index * align)).join(", ");
        let paths = each(&|index| format!("!{} = !{{!5, !{number}, i64 {}}}", 20 + index, index * align)).join("\n");
        format!(
            r#"!llvm.errno.tbaa = !{{!10}}
            !0 = !{{!"Simple C/C++ TBAA"}}
            !1 = !{{!"omnipotent char", !0, i64 0}}
            !2 = !{{!"int", !1, i64 0}}
            !3 = !{{!"{name}", !1, i64 0}}
            !4 = !{{!"any pointer", !1, i64 0}}
            !5 = !{{!"S", {members}}}
            !6 = !{{{pieces}}}
            !10 = !{{!2, !2, i64 0}}
            !11 = !{{!3, !3, i64 0}}
            !12 = !{{!4, !4, i64 0}}
            {paths}"#
        )
    }
}
