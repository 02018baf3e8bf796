//! Builds a function that has some of a sketch's patterns.

use std::collections::HashMap;

use gepard_ir::{
    Access, Attributes, BinaryOp, CastOp, ConstKind, Flags, FloatKind, FloatPredicate, IntPredicate, Intrinsic, Module,
    Op, Slot, Version,
};

use super::matchers::Matcher;
use super::{Match, Pattern, Sketch, skim};
use crate::builder::core::{Kind, NO_FLAGS, Ty, Val};
use crate::builder::operands::geps;
use crate::builder::{Builder, constants};
use crate::dice::Dice;
use crate::mutation::{edit, put_back, take_up};

const MOST_INSTRUCTIONS: u32 = 12;
/// What folds are usually hung on.
const ROOTS: [&str; 3] = ["m_BinOp", "m_ICmp", "m_Select"];

pub fn module(dice: &Dice, sketch: &Sketch, version: Version) -> Option<Module> {
    let stub = gepard_ir::parse("define void @f() {\n  ret void\n}").expect("it is valid");
    let id = stub.find_global("f")?;
    let mut b = take_up(dice, stub, id, version)?;
    b.features.rates.undefined = 0;
    let (end, _) = b.function.instructions().next()?;
    // The patterns of one fold follow each other.
    let first = dice.below(sketch.matches.len() as u32) as usize;
    let first = if dice.chance(50) { first.saturating_sub(dice.below(3) as usize) } else { first };
    let chosen = sketch.matches[first..].iter().take(dice.between(1, 5) as usize);
    let lanes = dice.chance(10).then_some(2);
    let mut drawing = Drawing {
        sketch,
        open: chosen.collect(),
        values: HashMap::new(),
        guesses: dice.between(1, 3),
        int: Ty { lanes, ..Ty::int(dice.pick(&[8, 8, 8, 16, 32])) },
        float: Ty { lanes, kind: Kind::Float(dice.pick(&[FloatKind::Half, FloatKind::Float])) },
    };
    let result = edit::before(&mut b, end, |b| drawing.root(b))?;
    b.function.ret = b.intern(result.ty);
    b.function.insts[end].operands.push(result.value);
    let mut module = put_back(b, id).filter(|module| module.unsupported_by(version).is_none())?;
    module.compact();
    Some(module)
}

struct Drawing<'a> {
    sketch: &'a Sketch,
    /// Those that have no place yet.
    open: Vec<&'a Match>,
    /// By their names in C++.
    values: HashMap<String, Val>,
    /// How many more operations may be put where the C++ leaves a value open.
    guesses: u32,
    int: Ty,
    float: Ty,
}

/// The operand that a subject such as `Op1` or `I.getOperand(1)` is likely to be.
fn position(subject: &str) -> Option<usize> {
    let name = subject.trim_end_matches(['(', ')']).to_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let digit = name.chars().last()?.to_digit(3).map(|digit| digit as usize);
    digit.or([&["lhs", "cond", "src"][..], &["rhs", "true", "tval"], &["false", "fval"]].into_iter().position(has))
}

impl Drawing<'_> {
    fn root(&mut self, b: &mut Builder) -> Option<Val> {
        let is_whole = |first: &&Match| first.subject.starts_with('&') || position(&first.subject).is_none();
        if self.open.first().is_some_and(is_whole) && b.dice.chance(75) {
            let whole = self.open.remove(0);
            return self.value(b, &whole.pattern, None);
        }
        let mentioned = b.dice.any(self.sketch.mentions.iter().map(String::as_str)).filter(|_| b.dice.chance(85));
        let operand = |index: usize| {
            let placed = self.open.iter().find(|open| position(&open.subject) == Some(index));
            let name =
                placed.or(self.open.get(index).filter(|_| b.dice.chance(50))).map(|it| Pattern::leaf(&it.subject));
            Pattern { name: "m_Value".to_owned(), arguments: Vec::from_iter(name) }
        };
        let name = mentioned.unwrap_or(b.dice.pick(&ROOTS)).to_owned();
        self.value(b, &Pattern { name, arguments: (0..3).map(operand).collect() }, None)
    }

    /// A value of type `wanted`, or of the type that suits the pattern.
    fn value(&mut self, b: &mut Builder, pattern: &Pattern, wanted: Option<Ty>) -> Option<Val> {
        let value =
            self.matching(b, pattern, wanted, NO_FLAGS).filter(|_| b.instruction_count() < MOST_INSTRUCTIONS)?;
        wanted.is_none_or(|ty| ty == value.ty).then_some(value)
    }

    fn matching(&mut self, b: &mut Builder, pattern: &Pattern, wanted: Option<Ty>, flags: Flags) -> Option<Val> {
        let (inner, words): (Vec<&Pattern>, Vec<&Pattern>) =
            pattern.arguments.iter().partition(|argument| argument.name.starts_with("m_"));
        let word = words.first().map(|word| word.name.as_str());
        let value = match Matcher::named(&pattern.name) {
            Matcher::Value | Matcher::Constant(_) if self.values.contains_key(word.unwrap_or_default()) => {
                return word.map(|name| self.values[name]);
            }
            Matcher::Wrapper(own) => return self.matching(b, b.dice.any(inner.into_iter())?, wanted, flags | own),
            Matcher::Alias(names) if !inner.is_empty() || word.is_none() => {
                let name = format!("m_{}", b.dice.any(names.split(' '))?);
                return self.matching(b, &Pattern { name, ..pattern.clone() }, wanted, flags);
            }
            Matcher::Value if !inner.is_empty() => self.value(b, inner[0], wanted)?,
            Matcher::Value | Matcher::Alias(_) => self.variable(b, word, wanted)?,
            Matcher::Constant(kind) => constant(b, kind, word, wanted.unwrap_or(self.int)),
            operation => return self.operation(b, operation, &inner, word, wanted, flags),
        };
        self.values.extend(word.map(|name| (name.to_owned(), value)));
        Some(value)
    }

    /// What a later `match` says of the name, or else mostly a new input.
    fn variable(&mut self, b: &mut Builder, name: Option<&str>, wanted: Option<Ty>) -> Option<Val> {
        if let Some(index) = self.open.iter().position(|open| Some(open.subject.as_str()) == name) {
            let open = self.open.remove(index);
            return self.value(b, &open.pattern, wanted);
        }
        let (ty, is_vague) = (wanted.unwrap_or(self.int), name.is_none() && self.sketch.matches.len() < 2);
        let mention = b.dice.any(self.sketch.mentions.iter());
        let earlier = b.dice.any(b.pool.params.iter().copied().filter(|param| param.ty == ty));
        match (mention, earlier) {
            (Some(name), _) if self.guesses > 0 && b.dice.chance(if is_vague { 45 } else { 5 }) => {
                self.guesses -= 1;
                self.value(b, &Pattern::leaf(name), wanted)
            }
            _ if ty.is_number() && b.dice.chance(if is_vague { 35 } else { 8 }) => Some(constants::any(b, ty)),
            (_, Some(param)) if b.dice.chance(if is_vague { 35 } else { 10 }) => Some(param),
            _ => Some(b.add_param(ty, Attributes::default())),
        }
    }

    fn operation(
        &mut self,
        b: &mut Builder,
        matcher: Matcher,
        inner: &[&Pattern],
        word: Option<&str>,
        wanted: Option<Ty>,
        flags: Flags,
    ) -> Option<Val> {
        let (int, float, bit, any) = (self.int, self.float, self.int.with_bits(1), Pattern::leaf("m_Value"));
        let mentioned = b.dice.any(self.sketch.predicates.iter().cloned()).filter(|_| b.dice.chance(70));
        let predicate = word.and_then(skim::predicate).or(mentioned).unwrap_or_default();
        let mut operand = |b: &mut Builder, index: usize, ty| self.value(b, inner.get(index).unwrap_or(&&any), ty);
        let mut pair = |b: &mut Builder, ty| {
            let left = operand(b, 0, ty)?;
            Some([left, operand(b, 1, Some(left.ty))?])
        };
        let (op, ty, operands) = match matcher {
            Matcher::Binary(op, own) => {
                let operands = pair(b, wanted.or(op.keyword().starts_with('f').then_some(float)))?;
                (Op::Binary(op, own | flags), operands[0].ty, operands.to_vec())
            }
            Matcher::ICmp => {
                let predicate = IntPredicate::from_keyword(&predicate).unwrap_or(b.dice.pick(IntPredicate::ALL));
                (Op::ICmp(predicate, NO_FLAGS), bit, pair(b, None)?.to_vec())
            }
            Matcher::FCmp => {
                let predicate = FloatPredicate::from_keyword(&predicate).unwrap_or(b.dice.pick(FloatPredicate::ALL));
                (Op::FCmp(predicate, NO_FLAGS), bit, pair(b, Some(float))?.to_vec())
            }
            Matcher::Logical(op) => {
                let ([left, right], settled) = (pair(b, Some(bit))?, b.int(bit, (op == BinaryOp::Or).into()));
                match op {
                    _ if b.dice.chance(30) => (Op::Binary(op, NO_FLAGS), bit, vec![left, right]),
                    BinaryOp::Or => (Op::Select(NO_FLAGS), bit, vec![left, settled, right]),
                    _ => (Op::Select(NO_FLAGS), bit, vec![left, right, settled]),
                }
            }
            Matcher::Select => {
                let (condition, open) = (operand(b, 0, Some(bit))?, b.dice.chance(20).then_some(float));
                let then = operand(b, 1, wanted.or(open))?;
                (Op::Select(NO_FLAGS), then.ty, vec![condition, then, operand(b, 2, Some(then.ty))?])
            }
            Matcher::Not => {
                let value = operand(b, 0, wanted).filter(|value| value.ty.is_int())?;
                (Op::Binary(BinaryOp::Xor, NO_FLAGS), value.ty, vec![value, b.int(value.ty, -1)])
            }
            Matcher::Neg(own) => {
                let value = operand(b, 0, wanted).filter(|value| value.ty.is_int())?;
                (Op::Binary(BinaryOp::Sub, own), value.ty, vec![b.int(value.ty, 0), value])
            }
            Matcher::FNeg => {
                (Op::FNeg(NO_FLAGS), wanted.unwrap_or(float), vec![operand(b, 0, wanted.or(Some(float)))?])
            }
            Matcher::Freeze => operand(b, 0, wanted).map(|value| (Op::Freeze, value.ty, vec![value]))?,
            Matcher::Cast(op, own) => {
                let (from, to) = cast_types(b, op, wanted, int, float)?;
                let value = operand(b, 0, Some(from).filter(|from| !from.is_int() || b.dice.chance(70)))?;
                (Op::Cast(op, own), to, vec![value])
            }
            Matcher::PtrAdd => {
                let (base, offset) = (operand(b, 0, Some(Ty::PTR))?, operand(b, 1, Some(Ty::int(64)))?);
                return Some(geps::emit(b, Ty::BYTE, &[base, offset], None));
            }
            Matcher::Load => {
                let access = Access { align: Some(1), volatile: false, atomic: None };
                (Op::Load(access), wanted.unwrap_or(int), vec![operand(b, 0, Some(Ty::PTR))?])
            }
            Matcher::Intrinsic(intrinsic) => {
                let ty = wanted.unwrap_or(if takes_floats(intrinsic) { float } else { int });
                let slots = intrinsic.signatures().first()?.params.iter().enumerate();
                let argument = |(index, slot): (usize, &Slot)| match slot {
                    Slot::ConstBit => Some(b.int(Ty::BOOL, b.dice.below(2).into())),
                    _ => operand(b, index, Some(ty)),
                };
                let arguments: Vec<Val> = slots.map(argument).collect::<Option<_>>()?;
                return (!arguments.is_empty()).then(|| b.intrinsic(intrinsic, ty, &arguments));
            }
            Matcher::Value | Matcher::Constant(_) | Matcher::Wrapper(_) | Matcher::Alias(_) => return None,
        };
        let required = op.flags();
        let value = b.flagged(op, ty, &operands);
        let version = b.version;
        let op = &mut b.definition_mut(value)?.op;
        let allowed = op.allowed_flags(version);
        op.flags_mut().into_iter().for_each(|drawn| *drawn = (*drawn | required) & allowed);
        Some(value)
    }
}

fn takes_floats(intrinsic: Intrinsic) -> bool {
    intrinsic.signatures().iter().any(|signature| signature.params.first() == Some(&Slot::Floats))
}

fn cast_types(b: &Builder, op: CastOp, wanted: Option<Ty>, int: Ty, float: Ty) -> Option<(Ty, Ty)> {
    let double = float.with(Kind::Float(FloatKind::Double));
    let to = |usual: Ty| wanted.unwrap_or(usual);
    Some(match op {
        CastOp::ZExt | CastOp::SExt => (int.with_bits(b.dice.pick(&[1, 4, to(int).bits().div_ceil(2)])), to(int)),
        CastOp::Trunc => (int.with_bits((2 * to(int).bits()).clamp(8, 128)), to(int)),
        CastOp::FpExt => (float, to(double)),
        CastOp::FpTrunc => (double, to(float)),
        CastOp::FpToUi | CastOp::FpToSi => (float, to(int)),
        CastOp::UiToFp | CastOp::SiToFp => (int, to(float)),
        CastOp::PtrToInt | CastOp::PtrToAddr => (Ty::PTR, to(Ty::int(64))),
        CastOp::IntToPtr => (Ty::int(64), Ty::PTR),
        CastOp::BitCast if to(int).is_float() => (int.with_bits(to(float).bits()), to(float)),
        CastOp::BitCast => (float, to(int.with_bits(float.bits()))),
        CastOp::AddrSpaceCast => return None,
    })
}

/// `word` is the constant's name, or its value.
fn constant(b: &mut Builder, kind: Option<fn(i128, i128) -> i128>, word: Option<&str>, ty: Ty) -> Val {
    let of_kind = kind.filter(|_| ty.is_number()).map(|kind| kind(1 << b.dice.below(ty.bits()), 1 << (ty.bits() - 1)));
    match word.and_then(|word| word.parse().ok()).or(of_kind) {
        Some(number) if ty.is_int() => b.int(ty, number),
        Some(0) if b.dice.chance(60) => b.of_kind(ty, ConstKind::Zero),
        _ => constants::any(b, ty),
    }
}
