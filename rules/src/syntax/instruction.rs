//! What follows `%name =`. Types may be written as in the IR, or left out.

use super::Parser;
use super::cursor::Cursor;
use super::expression::{is_constant_name, literal_named};
use crate::opcode::{Across, Opcode, flag_named, intrinsic_named, signature, structure};
use crate::rule::{Annotation, Error, Id, Kind, Length, Literal, Place, Ty};
use gepard_ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Slot};

const MAX_WIDTH: u32 = 4096;
const MAX_LANES: u32 = 256;

/// What is said of a value's type.
#[derive(Default)]
struct Written {
    lane: Option<Annotation>,
    /// Present for a vector, with its length unless that is open.
    vector: Option<Option<Length>>,
}

fn count(line: &mut Cursor, what: &str, most: u64) -> Result<u64, Error> {
    let number = line.word().parse().ok().filter(|&number| number <= most).ok_or_else(|| line.expected(what))?;
    line.take_word();
    Ok(number)
}

/// A type, if one comes next. `<N x i8>` leaves the length open, and `<4 x _>` the lane's type.
fn written_type(line: &mut Cursor) -> Result<Written, Error> {
    let mut inside = *line;
    let (is_vector, is_scalable) = (inside.eat("<"), inside.eat_word("vscale") && inside.eat_word("x"));
    let mut first = inside;
    inside.take_word();
    if !is_vector || !inside.eat_word("x") {
        return Ok(Written { lane: annotation(line)?, vector: None });
    }
    let expected = format!("N, or a length from 1 to {MAX_LANES}");
    let length = match first.word() {
        "N" => None,
        "0" => return Err(first.expected(&expected)),
        _ => Some(Length { count: count(&mut first, &expected, MAX_LANES.into())? as u32, is_scalable }),
    };
    let lane = if inside.eat_word("_") {
        None
    } else {
        Some(annotation(&mut inside)?.ok_or_else(|| inside.expected("a type"))?)
    };
    inside.expect(">")?;
    *line = inside;
    Ok(Written { lane, vector: Some(length) })
}

/// What follows the vectors of a `shufflevector`.
fn mask(line: &mut Cursor) -> Result<Vec<Option<u32>>, Error> {
    written_type(line)?;
    line.expect("<")?;
    let mut lanes = Vec::new();
    while lanes.is_empty() || line.eat(",") {
        line.eat_word("i32");
        let lane = (!line.eat_word("poison")).then(|| count(line, "the number of a lane", (2 * MAX_LANES).into()));
        lanes.push(lane.transpose()?.map(|lane| lane as u32));
    }
    line.expect(">").map(|()| lanes)
}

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

/// Passes the struct type that the IR gives to the result of an intrinsic that returns two values.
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
        let (flags, mut result) = (flags(line), Written::default());
        let opcode = match keyword {
            _ if let Some(op) = BinaryOp::from_keyword(keyword) => Some(Opcode::Binary(op)),
            _ if let Some(op) = CastOp::from_keyword(keyword) => Some(Opcode::Cast(op)),
            "ZExtOrTrunc" => Some(Opcode::Resize(CastOp::ZExt)),
            "SExtOrTrunc" => Some(Opcode::Resize(CastOp::SExt)),
            "fneg" => Some(Opcode::FNeg),
            "freeze" => Some(Opcode::Freeze),
            "select" => Some(Opcode::Select),
            "phi" => Some(Opcode::Phi),
            "extractelement" => Some(Opcode::Across(Across::Extract)),
            "insertelement" => Some(Opcode::Across(Across::Insert)),
            "shufflevector" => Some(Opcode::Across(Across::Shuffle(Vec::new()))),
            "broadcast" | "splat" => Some(Opcode::Across(Across::Broadcast)),
            "store" => Some(Opcode::Store(1, None)),
            "load" => {
                let mut typed = *line;
                if let (written, true) = (written_type(&mut typed)?, typed.eat(",")) {
                    (*line, result) = (typed, written);
                }
                Some(Opcode::Load(1))
            }
            "icmp" => Some(self.comparison(line, IntPredicate::ALL.iter().map(|&it| Opcode::ICmp(it)).collect())?),
            "fcmp" => Some(self.comparison(line, FloatPredicate::ALL.iter().map(|&it| Opcode::FCmp(it)).collect())?),
            "getelementptr" | "gep" => Some(Opcode::Gep(self.element_type(line)?)),
            "extractvalue" => {
                skip_pair_type(line);
                Some(Opcode::Extract(0))
            }
            "call" => {
                skip_pair_type(line);
                result = written_type(line)?;
                line.expect("@")?;
                let unknown = || format!("rules do not have @{}; write the fold as a pair of functions", line.word());
                let opcode = intrinsic_named(line.word()).ok_or_else(|| line.place().error(unknown()))?;
                line.take_word();
                line.expect("(")?;
                Some(opcode)
            }
            _ => intrinsic_named(keyword),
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
        let mut args = self.operands(line, &mut opcode)?;
        if keyword == "call" {
            line.expect(")")?;
        }
        if matches!(opcode, Opcode::Cast(_) | Opcode::Resize(_) | Opcode::Intrinsic(_)) && line.eat_word("to") {
            result = written_type(line)?;
            (result.lane.is_some() || result.vector.is_some()).then_some(()).ok_or_else(|| line.expected("a type"))?;
        }
        line.finish()?;
        let arity = opcode.arity().unwrap_or(args.len());
        if args.len() + 1 == arity
            && matches!(&opcode, Opcode::Intrinsic(it) if signature(*it).params.ends_with(&[Slot::ConstBit]))
        {
            args.push(self.literal(Literal::Verbatim("false".into()), place)?);
        }
        if args.len() != arity {
            return Err(start.place().error(format!("expected {arity} operands, found {}", args.len())));
        }
        if name.is_empty() != matches!(opcode, Opcode::Store(..)) {
            return Err(place.error("a store has no name"));
        }
        if keyword == "splat" {
            let [poison, zero] =
                [Literal::Verbatim("poison".into()), Literal::Int(0)].map(|it| self.literal(it, place));
            let insert = Kind::Inst(Opcode::Across(Across::Insert), Flags::empty());
            args[0] = self.add(insert, vec![poison?, args[0], zero?], &format!("{name}.first"), place)?;
            self.list().push(args[0]);
        }
        let id = self.add(Kind::Inst(opcode, flags), args, name, place)?;
        self.annotate(id, result);
        Ok(id)
    }

    /// What belongs to the opcode, such as a mask or an alignment, goes into it.
    fn operands(&mut self, line: &mut Cursor, opcode: &mut Opcode) -> Result<Vec<Id>, Error> {
        let mut args = vec![self.operand(line)?];
        while line.eat(",") {
            match opcode {
                Opcode::Extract(member) => {
                    return count(line, "member 0 or 1", 1).map(|it| *member = it as u32).map(|()| args);
                }
                Opcode::Across(Across::Shuffle(lanes)) if args.len() == 2 => {
                    return mask(line).map(|it| *lanes = it).map(|()| args);
                }
                Opcode::Load(align) | Opcode::Store(align, _) if line.eat_word("align") => {
                    *align = count(line, "an alignment", 1 << 32)?;
                }
                Opcode::Store(_, when @ None) if args.len() == 2 && ["if", "unless"].contains(&line.word()) => {
                    *when = Some(line.take_word() == "if");
                    args.push(self.operand(line)?);
                }
                _ => args.push(self.operand(line)?),
            }
        }
        let is_whole = !matches!(opcode, Opcode::Extract(_) | Opcode::Across(Across::Shuffle(_)));
        is_whole.then_some(args).ok_or_else(|| line.expected("`,`"))
    }

    fn operand(&mut self, line: &mut Cursor) -> Result<Id, Error> {
        let (written, id) = (written_type(line)?, self.value(line)?);
        self.annotate(id, written);
        Ok(id)
    }

    fn annotate(&mut self, id: Id, written: Written) {
        self.rule.annotations.extend(written.lane.map(|ty| (id, ty)));
        self.rule.vectors.extend(written.vector.map(|length| (id, length)));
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
