//! What follows `%name =`. Types may be written as in the IR, or left out.

use super::Parser;
use super::cursor::Cursor;
use super::expression::{is_constant_name, literal_named};
use crate::opcode::{Opcode, flag_named, intrinsic_named, signature, structure};
use crate::rule::{Annotation, Error, Id, Kind, Literal, Place, Ty};
use gepard_ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Slot};

const MAX_WIDTH: u32 = 4096;

/// A type, if one comes next.
fn annotation(line: &mut Cursor) -> Result<Option<Annotation>, Error> {
    let (word, mut after) = (line.word(), *line);
    after.take_word();
    let width = word.strip_prefix('i').filter(|rest| !rest.is_empty() && rest.bytes().all(|it| it.is_ascii_digit()));
    let found = if let Some(digits) = width {
        let bits = digits.parse().ok().filter(|bits| (1..=MAX_WIDTH).contains(bits));
        Annotation::Exact(Ty::Int(bits.ok_or_else(|| line.expected(&format!("a width from 1 to {MAX_WIDTH}")))?))
    } else if let Some(kind) = Ty::FLOATS.into_iter().find(|kind| kind.keyword() == word) {
        Annotation::Exact(Ty::Float(kind))
    } else if word == "ptr" {
        Annotation::Exact(Ty::Ptr)
    } else if word == "iptr" {
        Annotation::Index
    } else if line.rest().starts_with('<') {
        return Err(line.place().error("a rule is written for scalars; check vectors as a src/tgt pair in a .ll file"));
    } else if word.starts_with(|first: char| first.is_ascii_uppercase())
        && !is_constant_name(word)
        && !line.at_call()
        && literal_named(word).is_none()
    {
        Annotation::Named(word.to_owned())
    } else {
        return Ok(None);
    };
    *line = after;
    Ok(Some(if line.eat("*") { Annotation::Exact(Ty::Ptr) } else { found }))
}

fn flags(line: &mut Cursor) -> Flags {
    std::iter::from_fn(|| flag_named(line.word()).filter(|_| !line.take_word().is_empty())).collect()
}

/// Passes the struct type that the IR gives to the result of an intrinsic `with.overflow`.
fn skip_pair_type(line: &mut Cursor) {
    if let Some(end) = line.rest().find('}').filter(|_| line.rest().starts_with('{')) {
        line.advance(end + 1);
    }
}

impl Parser<'_> {
    pub(super) fn instruction(&mut self, line: &mut Cursor, name: &str, place: Place) -> Result<Id, Error> {
        line.eat_word("tail");
        let (start, keyword) = (*line, if line.at_call() { "" } else { line.word() });
        line.advance(keyword.len());
        let (flags, mut result) = (flags(line), None);
        let mut in_parentheses = false;
        let (opcode, arity) = match keyword {
            _ if BinaryOp::from_keyword(keyword).is_some() => (BinaryOp::from_keyword(keyword).map(Opcode::Binary), 2),
            _ if CastOp::from_keyword(keyword).is_some() => (CastOp::from_keyword(keyword).map(Opcode::Cast), 1),
            "ZExtOrTrunc" => (Some(Opcode::Resize(CastOp::ZExt)), 1),
            "SExtOrTrunc" => (Some(Opcode::Resize(CastOp::SExt)), 1),
            "fneg" => (Some(Opcode::FNeg), 1),
            "freeze" => (Some(Opcode::Freeze), 1),
            "select" => (Some(Opcode::Select), 3),
            "icmp" => (Some(self.comparison(line, IntPredicate::ALL.iter().map(|&it| Opcode::ICmp(it)).collect())?), 2),
            "fcmp" => {
                (Some(self.comparison(line, FloatPredicate::ALL.iter().map(|&it| Opcode::FCmp(it)).collect())?), 2)
            }
            "getelementptr" | "gep" => (Some(Opcode::Gep(self.element_type(line)?)), 0),
            "extractvalue" => {
                skip_pair_type(line);
                (Some(Opcode::Extract(0)), 2)
            }
            "call" => {
                skip_pair_type(line);
                result = annotation(line)?;
                line.expect("@")?;
                let intrinsic =
                    intrinsic_named(line.word()).ok_or_else(|| line.expected("an intrinsic that rules have"))?;
                line.take_word();
                in_parentheses = true;
                line.expect("(")?;
                (Some(Opcode::Intrinsic(intrinsic)), signature(intrinsic).params.len())
            }
            _ => intrinsic_named(keyword)
                .map_or((None, 1), |it| (Some(Opcode::Intrinsic(it)), signature(it).params.len())),
        };
        let mut opcode = match opcode {
            Some(opcode) => opcode,
            None => {
                *line = start;
                let is_value = keyword.is_empty() || !keyword.starts_with(char::is_lowercase);
                if !is_value && literal_named(keyword).is_none() && annotation(&mut { start })?.is_none() {
                    return Err(start.place().error(format!("a rule has no instruction `{keyword}`")));
                }
                Opcode::Copy
            }
        };
        if !opcode.allowed_flags().contains(flags) {
            let wrong = crate::opcode::flags_text(flags - opcode.allowed_flags());
            return Err(start.place().error(format!("`{keyword}` does not take{wrong}")));
        }
        let mut args = vec![self.operand(line)?];
        while line.eat(",") {
            args.push(self.operand(line)?);
        }
        if in_parentheses {
            line.expect(")")?;
        }
        if matches!(opcode, Opcode::Cast(_) | Opcode::Resize(_) | Opcode::Intrinsic(_)) && line.eat_word("to") {
            result = Some(annotation(line)?.ok_or_else(|| line.expected("a type"))?);
        }
        line.finish()?;
        if args.len() + 1 == arity
            && matches!(&opcode, Opcode::Intrinsic(it) if signature(*it).params.ends_with(&[Slot::ConstBit]))
        {
            args.push(self.add(Kind::Literal(Literal::Verbatim("false".into())), Vec::new(), "", place)?);
        }
        if args.len() != arity && arity != 0 {
            return Err(start.place().error(format!("expected {arity} operands, found {}", args.len())));
        }
        if let Opcode::Extract(member) = &mut opcode {
            let Some(Kind::Literal(Literal::Int(index @ 0..=1))) = args.pop().map(|id| &self.rule[id].kind) else {
                return Err(start.place().error("extractvalue takes member 0 or 1"));
            };
            *member = *index as u32;
        }
        let id = self.add(Kind::Inst(opcode, flags), args, name, place)?;
        self.rule.annotations.extend(result.map(|ty| (id, ty)));
        Ok(id)
    }

    fn operand(&mut self, line: &mut Cursor) -> Result<Id, Error> {
        let (ty, id) = (annotation(line)?, self.value(line)?);
        self.rule.annotations.extend(ty.map(|ty| (id, ty)));
        Ok(id)
    }

    /// One of `all`. Without a predicate, the rule stands for a rule with each. Later comparisons may refer to that one.
    fn comparison(&mut self, line: &mut Cursor, all: Vec<Opcode>) -> Result<Opcode, Error> {
        let named = |keyword: &str| all.iter().find(|it| it.predicate() == Some(keyword)).cloned();
        if let Some(comparison) = named(line.word()) {
            line.take_word();
            return Ok(comparison);
        }
        let (start, in_source) = (*line, self.part == super::Part::Source);
        let [same, inverse, swapped] = ["same", "inverse", "swapped"].map(|word| line.eat_word(word));
        if self.open_predicate.is_none() && in_source && !(same || inverse || swapped) {
            self.open_predicate = all[self.turn].predicate().zip(Some(self.turn + 1 < all.len()));
            return Ok(all[self.turn].clone());
        }
        let open = self.open_predicate.filter(|_| !in_source || same || inverse || swapped).and_then(|it| named(it.0));
        let open = open.and_then(|it| if inverse { it.inverse() } else { Some(it) });
        open.and_then(|it| if swapped { it.commuted() } else { Some(it) })
            .ok_or_else(|| start.expected("a predicate, which only one comparison of the source may leave open"))
    }

    /// The IR's own parser reads it.
    fn element_type(&mut self, line: &mut Cursor) -> Result<String, Error> {
        let (place, written) = (line.place(), line.until_comma());
        let wrong = |why: String| place.error(format!("expected the source element type of the GEP: {why}"));
        let text = format!("{}@g = external global {written}\n", self.named_types);
        let module = gepard_ir::parse(&text).map_err(|error| wrong(error.message))?;
        let ty = module.find_global("g").and_then(|id| module.globals[id].variable()).map(|variable| variable.ty);
        let ty = ty.filter(|&ty| module.layout.alloc_size(&module.types, ty).is_some());
        line.expect(",")?;
        Ok(structure(&module, ty.ok_or_else(|| wrong("it has no size".into()))?))
    }
}
