//! Metadata nodes, attachments and operands.

use super::{Entry, Kind, Parser, Result, Token};
use crate::spelling::name::{is_number, read_string, write_bytes};
use crate::{Attachment, DebugRecord, FloatKind, MdId, MdNode, Metadata, SpecialOperand};

impl<'a> Parser<'a> {
    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let name = read_string(self.advance().text);
        for punct in *b"=!{" {
            self.expect(punct)?;
        }
        let nodes = self.list(b'}', Self::node_reference)?;
        self.module.named_metadata.push((name, nodes));
        Ok(())
    }

    pub(super) fn node_definition(&mut self) -> Result<()> {
        self.advance();
        let at = self.token;
        let entry = self.node_entry()?;
        let id = entry.id;
        if entry.pending.take().is_none() {
            return self.fail(at, format!("`!{}` is defined twice", at.text));
        }
        self.expect(b'=')?;
        self.module.metadata[id] = self.node()?;
        Ok(())
    }

    fn node_entry(&mut self) -> Result<&mut Entry<'a, MdId>> {
        let pending = Some(self.token);
        let number = self.number()?;
        let stand_in = MdNode::Tuple { distinct: false, operands: Vec::new() };
        Ok(self.nodes.entry(number).or_insert_with(|| Entry { id: self.module.metadata.push(stand_in), pending }))
    }

    /// `!0`, or a node written in place.
    fn node_reference(&mut self) -> Result<MdId> {
        if self.at(b'!') && self.peek().kind == Kind::Int {
            self.advance();
            return Ok(self.node_entry()?.id);
        }
        let node = self.nested(Self::node)?;
        Ok(self.module.metadata.push(node))
    }

    fn node(&mut self) -> Result<MdNode> {
        let distinct = self.eat_word("distinct");
        if self.eat(b'!') {
            self.expect(b'{')?;
            return Ok(MdNode::Tuple { distinct, operands: self.list(b'}', Self::metadata)? });
        }
        if self.token.text == "DIArgList" {
            return self.fail(self.token, "`!DIArgList` can only be an operand within a function");
        }
        let kind = self.take(Kind::MetadataName, "a metadata node")?;
        let fields = self.expect(b'(').and_then(|()| self.list(b')', Self::field)).map_err(|mut error| {
            error.syntax.get_or_insert_with(|| format!("a field of {}", kind.quoted()));
            error
        })?;
        Ok(MdNode::Specialized { distinct, kind: kind.text.to_owned(), fields })
    }

    fn metadata(&mut self) -> Result<Metadata> {
        match self.token.kind {
            Kind::Punct(b'!') if self.peek().kind == Kind::String => {
                self.advance();
                self.bytes().map(Metadata::String)
            }
            Kind::Punct(b'!') | Kind::MetadataName => self.node_reference().map(Metadata::Node),
            Kind::Word if self.token.text == "null" => self.expect_word("null").map(|()| Metadata::Null),
            _ => self.typed_constant().map(Metadata::Const),
        }
    }

    /// Fields are read by their shape alone, so the nodes of any version are kept.
    fn field(&mut self) -> Result<(Option<String>, Metadata)> {
        let name = (self.token.kind == Kind::Label).then(|| self.advance().text.to_owned());
        let value = match self.token.kind {
            Kind::String => Metadata::String(self.bytes()?),
            _ if is_word(self.token) => self.joined_words()?,
            _ => match self.metadata()? {
                // A few fields take `!"text"` and refuse `"text"`.
                Metadata::String(bytes) => {
                    let mut spelling = "!".to_owned();
                    write_bytes(&mut spelling, bytes);
                    Metadata::Word(spelling)
                }
                other => other,
            },
        };
        Ok((name, value))
    }

    fn joined_words(&mut self) -> Result<Metadata> {
        let mut words = self.advance().text.to_owned();
        while self.eat(b'|') {
            if !is_word(self.token) {
                return self.expected("a flag");
            }
            words.extend([" | ", self.advance().text]);
        }
        Ok(Metadata::Word(words))
    }

    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let kind = read_string(self.take(Kind::MetadataName, "metadata such as `!range`")?.text).as_str().into();
        Ok(Attachment { kind, node: self.node_reference()? })
    }

    /// What follows `metadata` in a call, as an index into the function's special operands.
    pub(super) fn metadata_operand(&mut self) -> Result<u32> {
        let operand = match self.token.kind {
            Kind::MetadataName if self.token.text == "DIArgList" => {
                self.advance();
                self.expect(b'(')?;
                SpecialOperand::Wrapped { values: self.list(b')', Self::typed_value)?, list: true }
            }
            Kind::Punct(b'!') | Kind::MetadataName => SpecialOperand::Metadata(self.metadata()?),
            _ => SpecialOperand::Wrapped { values: vec![self.typed_value()?], list: false },
        };
        Ok(self.body.add_special(operand))
    }

    pub(super) fn debug_record(&mut self) -> Result<DebugRecord> {
        let (kind, count) = match self.token.text.strip_prefix("dbg_") {
            Some(kind @ "label") => (kind, 2),
            Some(kind @ ("value" | "declare" | "declare_value")) => (kind, 4),
            Some(kind @ "assign") => (kind, 7),
            _ if is_number(self.token.text) => return self.expected("an instruction or a debug record"),
            _ => return self.unknown_keyword(self.token, "an instruction or a debug record"),
        };
        let at = self.advance();
        self.expect(b'(')?;
        let operands = self.list(b')', Self::metadata_operand)?;
        match operands.last().map(|&last| &self.body.special_operands[last as usize]) {
            Some(SpecialOperand::Metadata(Metadata::Node(_))) if operands.len() == count => {
                Ok(DebugRecord { kind: kind.to_owned(), operands })
            }
            _ => self.fail(at, format!("this record has {count} operands, of which the last is its location")),
        }
    }
}

/// Whether a field that starts with this token is a number or a keyword, rather than metadata.
fn is_word(token: Token) -> bool {
    let word = token.text;
    let is_metadata = matches!(word, "null" | "ptr" | "target" | "token" | "x86_mmx" | "x86_amx")
        || word.strip_prefix('i').is_some_and(is_number)
        || FloatKind::from_keyword(word).is_some();
    token.kind == Kind::Int || token.kind == Kind::Word && !is_metadata
}
