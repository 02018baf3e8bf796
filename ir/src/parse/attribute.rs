//! Attributes and calling conventions.

use super::{Kind, Parser, Result};
use crate::spelling::keywords::{CAPTURED, FLOAT_CLASSES, MOD_REFS};
use crate::spelling::name::is_number;
use crate::{Attribute, AttributeForm, AttributeKind, Attributes, Captured, MemoryEffects, ModRef, Type};
use rustc_hash::FxHashSet;

/// The keyword of the attribute that stands for `#N` until all groups are known.
const GROUP: &str = "#";

/// The number of the group that this stands for, if it is a stand-in.
pub fn group_of(attribute: &Attribute) -> Option<u32> {
    match attribute {
        Attribute::Unknown { keyword, arguments } if keyword == GROUP => arguments.as_ref()?.parse().ok(),
        _ => None,
    }
}

/// Keeps the last attribute of each name, as LLVM does.
pub fn without_repeats(mut attributes: Vec<Attribute>) -> Attributes {
    if attributes.len() > 1 {
        let mut seen = FxHashSet::default();
        let mut is_last: Vec<bool> = attributes
            .iter()
            .rev()
            .map(|attribute| seen.insert((attribute.name(), matches!(attribute, Attribute::Text(..)))))
            .collect();
        attributes.retain(|_| is_last.pop() == Some(true));
    }
    Attributes(attributes)
}

impl Parser<'_> {
    /// The attributes of a parameter or a result.
    pub(super) fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Vec::new();
        while let Some(attribute) = self.attribute()? {
            attributes.push(attribute);
        }
        Ok(without_repeats(attributes))
    }

    /// The attributes of a function, a call or a variable, with stand-ins for groups.
    pub(super) fn function_attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Vec::new();
        loop {
            if self.token.kind == Kind::Hash && is_number(self.token.text) {
                let at = self.token;
                let number = self.group_number()?;
                self.group_uses.entry(number).or_insert(at);
                attributes.push(Attribute::Unknown { keyword: GROUP.to_owned(), arguments: Some(number.to_string()) });
            } else if let Some(attribute) = self.attribute()? {
                attributes.push(attribute);
            } else {
                return Ok(Attributes(attributes));
            }
        }
    }

    fn group_number(&mut self) -> Result<u32> {
        let at = self.take(Kind::Hash, "a group such as `#0`")?;
        at.text.parse().or_else(|_| self.fail(at, format!("{} is no attribute group", at.quoted())))
    }

    /// Within a group nothing else can stand, so the keywords of a newer LLVM are kept too.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.advance();
        let number = self.group_number()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        self.groups.entry(number).or_default();
        while !self.eat(b'}') {
            let attribute = match self.attribute()? {
                Some(attribute) => attribute,
                None => {
                    let word = self.take(Kind::Word, "an attribute or `}`")?;
                    self.note_unknown(word, word.keyword_syntax());
                    let arguments = self.at(b'(').then(|| self.parenthesized_text()).transpose()?;
                    Attribute::Unknown { keyword: word.text.to_owned(), arguments }
                }
            };
            self.groups.entry(number).or_default().push(attribute);
        }
        Ok(())
    }

    fn attribute(&mut self) -> Result<Option<Attribute>> {
        if self.token.kind == Kind::String {
            let key = self.string()?;
            let value = if self.eat(b'=') { Some(self.string()?) } else { None };
            return Ok(Some(Attribute::Text(key, value)));
        }
        let Some(kind) = self.eat_keyword(AttributeKind::from_keyword) else { return Ok(None) };
        let has_arguments = self.at(b'(');
        Ok(Some(match kind.form() {
            AttributeForm::Bare | AttributeForm::OptionalText if !has_arguments => Attribute::Flag(kind),
            AttributeForm::OptionalText if self.peek().kind != Kind::Punct(b')') => {
                Attribute::Other(kind, self.parenthesized_text()?)
            }
            AttributeForm::Bare | AttributeForm::OptionalText => {
                let message = format!("`{kind}` cannot have these arguments");
                return self.unknown(self.token, format!("arguments of `{kind}`"), message);
            }
            AttributeForm::Alignment if has_arguments => Attribute::Int(kind, self.parenthesized(Self::alignment)?),
            AttributeForm::Alignment => {
                self.eat(b'=');
                Attribute::Int(kind, self.alignment()?)
            }
            AttributeForm::Number => Attribute::Int(kind, self.parenthesized(Self::number)?),
            AttributeForm::Type => Attribute::Type(kind, self.parenthesized(Self::ty)?),
            AttributeForm::Own => self.own_form(kind)?,
        }))
    }

    fn own_form(&mut self, kind: AttributeKind) -> Result<Attribute> {
        match kind {
            AttributeKind::NoCapture => Ok(Attribute::Captures { other: Captured::empty(), ret: Captured::empty() }),
            AttributeKind::Captures => self.captures(),
            AttributeKind::Memory => self.memory_effects(),
            AttributeKind::Range => self.parenthesized(Self::range),
            AttributeKind::NoFpClass => self.parenthesized(Self::float_classes),
            AttributeKind::Initializes => {
                self.expect(b'(')?;
                self.list(b')', Self::interval).map(Attribute::Initializes)
            }
            AttributeKind::AllocSize => self.parenthesized(|parser| {
                Ok(Attribute::AllocSize(parser.number()?, if parser.eat(b',') { Some(parser.number()?) } else { None }))
            }),
            _ => self.unknown(self.token, format!("arguments of `{kind}`"), "they have no parser"),
        }
    }

    pub(super) fn alignment(&mut self) -> Result<u64> {
        let at = self.token;
        match self.number::<u64>()? {
            bytes if bytes.is_power_of_two() && bytes <= 1 << 32 => Ok(bytes),
            _ => self.fail(at, "an alignment is a power of two, up to 4294967296"),
        }
    }

    fn range(&mut self) -> Result<Attribute> {
        let at = self.token;
        let ty = self.ty()?;
        let Type::Int(bits) = self.module.types[ty] else { return self.fail(at, "a range has an integer type") };
        let low = self.take(Kind::Int, "a number")?;
        self.expect(b',')?;
        let high = self.take(Kind::Int, "a number")?;
        Ok(Attribute::Range(self.integer(low, bits)?, self.integer(high, bits)?))
    }

    fn float_classes(&mut self) -> Result<Attribute> {
        let at = self.token;
        let mut mask = if at.kind == Kind::Int { self.number()? } else { 0 };
        while let Some(class) = self.eat_from(FLOAT_CLASSES) {
            mask |= class;
        }
        if (1..=0x3ff).contains(&mask) {
            Ok(Attribute::NoFpClass(mask))
        } else {
            self.unexpected(at, "classes such as `nan inf`")
        }
    }

    /// The `place:` before a part of `captures` or `memory`; empty if there is none.
    fn place(&mut self) -> &str {
        if self.token.kind == Kind::Label {
            return self.advance().text;
        }
        if self.peek().kind != Kind::Punct(b':') {
            return "";
        }
        let place = self.advance();
        self.advance();
        place.text
    }

    fn captures(&mut self) -> Result<Attribute> {
        let (mut other, mut ret) = (Captured::empty(), None);
        self.expect(b'(')?;
        self.list(b')', |parser| {
            let at = parser.token;
            match parser.place() {
                "" => {}
                "ret" => ret = Some(Captured::empty()),
                _ => return parser.unexpected(at, "`ret:`"),
            }
            match parser.eat_from(CAPTURED) {
                Some(component) => *ret.as_mut().unwrap_or(&mut other) |= component,
                None if parser.eat_word("none") => {}
                None => return parser.expected("`none`, `address`, `provenance` or a part of one"),
            }
            Ok(())
        })?;
        Ok(Attribute::Captures { other, ret: ret.unwrap_or(other) })
    }

    fn memory_effects(&mut self) -> Result<Attribute> {
        let mut effects = MemoryEffects::everywhere(ModRef::empty());
        self.expect(b'(')?;
        let first = self.token.offset;
        self.list(b')', |parser| {
            let at = parser.token;
            let MemoryEffects { argument, inaccessible, errno, target: [target0, target1], other } = &mut effects;
            let places = match parser.place() {
                "" if at.offset == first => vec![argument, inaccessible, errno, target0, target1, other],
                "argmem" => vec![argument],
                "inaccessiblemem" => vec![inaccessible],
                "errnomem" => vec![errno],
                "target_mem" => vec![target0, target1],
                "target_mem0" => vec![target0],
                "target_mem1" => vec![target1],
                _ => return parser.unexpected(at, "a kind of memory such as `argmem:`"),
            };
            let Some(access) = parser.eat_from(MOD_REFS) else {
                return parser.expected("`none`, `read`, `write` or `readwrite`");
            };
            places.into_iter().for_each(|place| *place = access);
            Ok(())
        })?;
        Ok(Attribute::Memory(effects))
    }

    pub(super) fn convention(&mut self) -> Result<Option<String>> {
        const FAMILIES: [&str; 4] = ["aarch64_", "amdgpu_", "ptx_", "spir_"];
        let is_convention = |word: &str| {
            word.ends_with("cc")
                || word.strip_prefix("cc").is_some_and(is_number)
                || FAMILIES.iter().any(|family| word.starts_with(family))
        };
        let convention = match self.eat_keyword(|word| is_convention(word).then_some(word)) {
            None => return Ok(None),
            Some("cc") => format!("cc{}", self.number::<u32>()?),
            Some(word) if self.at(b'(') => format!("{word}({})", self.parenthesized(Self::number::<u32>)?),
            Some(word) => word.to_owned(),
        };
        Ok(match convention.as_str() {
            "ccc" | "cc0" => None,
            "cc8" => Some("fastcc".to_owned()),
            "cc9" => Some("coldcc".to_owned()),
            _ => Some(convention),
        })
    }
}
