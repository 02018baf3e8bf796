//! Attributes.

use super::{Writer, older, put};
use crate::spelling::keywords::{CAPTURED, FLOAT_CLASSES, MOD_REFS, keyword_of, keywords_of};
use crate::{Attribute, AttributeForm, AttributeKind, Attributes, Captured, Feature, MemoryEffects, ModRef};

/// Longer lists of function attributes go to a group.
const MAX_INLINE: usize = 6;

impl Writer<'_> {
    /// Writes each attribute after a space.
    pub(super) fn attributes(&mut self, attributes: &Attributes) {
        self.each_attribute(&attributes.0, Self::attribute);
    }

    /// Tells how many were written: an older version may spell one by saying nothing.
    fn each_attribute<'a>(
        &mut self,
        attributes: impl IntoIterator<Item = &'a Attribute>,
        write: fn(&mut Self, &Attribute),
    ) -> usize {
        let mut written = 0;
        for attribute in attributes {
            let start = self.out.len();
            self.text(" ");
            write(self, attribute);
            if self.out.len() == start + 1 {
                self.out.truncate(start);
            } else {
                written += 1;
            }
        }
        written
    }

    /// Like `attributes`, but only a short list of known keywords stays in place. An excerpt omits the others.
    pub(super) fn function_attributes(&mut self, attributes: &Attributes) {
        let is_known = |attribute: &&Attribute| attribute.kind().is_some();
        let start = self.out.len();
        let written = self.each_attribute(attributes.0.iter().filter(is_known), Self::attribute);
        if self.numbering.is_none()
            || written <= MAX_INLINE && attributes.0.iter().all(|attribute| is_known(&attribute))
        {
            return;
        }
        self.out.truncate(start);
        self.each_attribute(&attributes.0, |writer, attribute| match attribute {
            Attribute::Int(kind, value) if kind.form() == AttributeForm::Alignment => put!(writer, "{kind}={value}"),
            _ => writer.attribute(attribute),
        });
        let text = self.out.split_off(start);
        if let Some(numbering) = &mut self.numbering {
            put!(self, " #{}", numbering.group(text));
        }
    }

    fn attribute(&mut self, attribute: &Attribute) {
        match attribute {
            Attribute::Flag(name) => self.text(name.keyword()),
            Attribute::Int(AttributeKind::Align, value) => put!(self, "align {value}"),
            Attribute::Int(name, value) => put!(self, "{name}({value})"),
            Attribute::Type(name, ty) => {
                put!(self, "{name}(");
                self.ty(*ty);
                self.text(")");
            }
            Attribute::Text(key, value) => {
                self.string(key);
                if let Some(value) = value {
                    self.text("=");
                    self.string(value);
                }
            }
            Attribute::Memory(effects) => self.memory(effects),
            Attribute::Captures { other, ret } => self.captures(*other, *ret),
            Attribute::Range(low, high) => {
                put!(self, "range(i{} {}, {})", low.width(), low.to_signed(), high.to_signed())
            }
            Attribute::NoFpClass(mask) => {
                put!(self, "nofpclass({})", keywords_of(FLOAT_CLASSES, *mask).collect::<Vec<_>>().join(" "));
            }
            Attribute::Initializes(ranges) => {
                self.text("initializes(");
                self.list(ranges, |writer, (start, end)| put!(writer, "({start}, {end})"));
                self.text(")");
            }
            Attribute::AllocSize(size, None) => put!(self, "allocsize({size})"),
            Attribute::AllocSize(size, Some(count)) => put!(self, "allocsize({size},{count})"),
            Attribute::Unknown { keyword, arguments: None } => self.text(keyword),
            Attribute::Unknown { keyword, arguments: Some(text) } => put!(self, "{keyword}({text})"),
            Attribute::Other(name, text) => put!(self, "{name}({text})"),
        }
    }

    fn memory(&mut self, effects: &MemoryEffects) {
        if !AttributeKind::Memory.exists_in(self.version)
            && let Some(kinds) = older::memory_attributes(effects)
        {
            return self.text(&kinds.into_iter().map(AttributeKind::keyword).collect::<Vec<_>>().join(" "));
        }
        let mut places = vec![
            ("argmem: ", effects.argument),
            ("inaccessiblemem: ", effects.inaccessible),
            ("errnomem: ", effects.errno),
        ];
        if self.version.has(Feature::AllTargetMemory) && effects.target[0] == effects.target[1] {
            places.push(("target_mem: ", effects.target[0]));
        } else if self.version.has(Feature::TargetMemory) || older::names_target_memory(effects) {
            places.extend([("target_mem0: ", effects.target[0]), ("target_mem1: ", effects.target[1])]);
        }
        places.retain(|&(_, access)| access != effects.other);
        if places.is_empty() || effects.other != ModRef::empty() {
            places.insert(0, ("", effects.other));
        }
        self.text("memory(");
        self.list(places, |writer, (place, access)| put!(writer, "{place}{}", keyword_of(MOD_REFS, access)));
        self.text(")");
    }

    fn captures(&mut self, other: Captured, ret: Captured) {
        if !AttributeKind::Captures.exists_in(self.version) && other == ret && (other.is_empty() || other.is_all()) {
            return self.text(if other.is_empty() { "nocapture" } else { "" });
        }
        let spell = |set: Captured| match keywords_of(CAPTURED, set).collect::<Vec<_>>() {
            keywords if keywords.is_empty() => "none".to_owned(),
            keywords => keywords.join(", "),
        };
        if other == ret {
            put!(self, "captures({})", spell(other));
        } else if other.is_empty() {
            put!(self, "captures(ret: {})", spell(ret));
        } else {
            put!(self, "captures({}, ret: {})", spell(other), spell(ret));
        }
    }
}
