//! The operations that are both instructions and constant expressions.

use super::{Parser, Result, Token};
use crate::spelling::keywords::{FLAGS, keywords_of};
use crate::{BinaryOp, CastOp, ConstId, ConstKind, Flags, FloatPredicate, IntPredicate, Op, Type, TypeId, Version};

impl Parser<'_> {
    /// Takes any flag; the verifier knows which an operation may have.
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = self.eat_from(FLAGS) {
            flags |= flag;
        }
        if flags.contains(Flags::INBOUNDS) { flags - Flags::NUSW } else { flags }
    }

    /// An opcode with its flags and its predicate, if one of these operations starts here.
    pub(super) fn pure_opcode(&mut self) -> Result<Option<Op>> {
        let none = Flags::empty();
        let op = self.eat_keyword(|word| match word {
            "icmp" => Some(Op::ICmp(IntPredicate::Eq, none)),
            "fcmp" => Some(Op::FCmp(FloatPredicate::False, none)),
            "select" => Some(Op::Select(none)),
            "getelementptr" => Some(Op::Gep { source: crate::Types::PTR, flags: none, in_range: None }),
            "fneg" => Some(Op::FNeg(none)),
            "extractelement" => Some(Op::ExtractElement),
            "insertelement" => Some(Op::InsertElement),
            "shufflevector" => Some(Op::ShuffleVector(Vec::new())),
            _ => BinaryOp::from_keyword(word)
                .map(|op| Op::Binary(op, none))
                .or_else(|| CastOp::from_keyword(word).map(|op| Op::Cast(op, none))),
        });
        let Some(mut op) = op else { return Ok(None) };
        let at = self.token;
        if let Some(flags) = op.flags_mut() {
            *flags = self.flags();
        }
        if !op.flags().is_empty()
            && let Some(flag) = keywords_of(FLAGS, op.flags() - op.allowed_flags(Version::NEWEST)).next()
        {
            self.note_unknown(at, format!("`{flag}` on `{}`", op.keyword()));
        }
        match &mut op {
            Op::ICmp(predicate, _) => {
                *predicate = self.keyword("a predicate such as `eq`", IntPredicate::from_keyword)?
            }
            Op::FCmp(predicate, _) => {
                *predicate = self.keyword("a predicate such as `oeq`", FloatPredicate::from_keyword)?
            }
            _ => {}
        }
        Ok(Some(op))
    }

    /// The type that a GEP names before its operands.
    pub(super) fn source_type(&mut self, op: &mut Op) -> Result<()> {
        if let Op::Gep { source, .. } = op {
            *source = self.ty()?;
            self.expect(b',')?;
        }
        Ok(())
    }

    /// Reads what follows the operands, a cast's type or a shuffle's mask, and gives the type of the result.
    pub(super) fn result_type(&mut self, at: Token, op: &mut Op, operands: &[TypeId]) -> Result<TypeId> {
        let types = &mut self.module.types;
        match (op, operands) {
            (Op::Cast(..), [_]) => self.expect_word("to").and_then(|()| self.value_type()),
            (Op::Binary(..), &[ty, _]) | (Op::FNeg(_), &[ty]) => Ok(ty),
            (Op::Select(_), &[_, ty, _]) | (Op::InsertElement, &[ty, _, _]) => Ok(ty),
            (Op::ExtractElement, &[vector, _]) => Ok(types.scalar(vector)),
            (Op::ICmp(..) | Op::FCmp(..), &[shape, _]) => {
                let bit = types.int(1);
                Ok(types.with_element(shape, bit))
            }
            (Op::Gep { .. }, &[base, ..]) => {
                let shape = operands.iter().copied().find(|&ty| types.lanes(ty).is_some()).unwrap_or(base);
                match types[types.scalar(base)] {
                    Type::Ptr(_) => Ok(types.with_element(shape, types.scalar(base))),
                    _ => self.fail(at, "the base of a getelementptr must be a pointer"),
                }
            }
            (Op::ShuffleVector(mask), &[vector, _]) => {
                let Type::Vector { element, .. } = types[vector] else {
                    return self.fail(at, "shufflevector takes vectors");
                };
                self.expect(b',')?;
                let at = self.token;
                let constant = self.typed_constant()?;
                *mask = self.mask(at, constant)?;
                Ok(self.module.types.with_element(self.module.consts[constant].ty, element))
            }
            _ => self.fail(at, format!("{} cannot have {} operands", at.quoted(), operands.len())),
        }
    }

    fn mask(&mut self, at: Token, constant: ConstId) -> Result<Vec<Option<u32>>> {
        let (types, consts) = (&self.module.types, &self.module.consts);
        let lane = |lane: ConstId| match &consts[lane].kind {
            ConstKind::Int(index) => index.to_u64().map(|index| Some(index as u32)),
            ConstKind::Zero => Some(Some(0)),
            ConstKind::Undef | ConstKind::Poison => Some(None),
            _ => None,
        };
        let ty = consts[constant].ty;
        let mask = match (types.lanes(ty).filter(|_| types.int_bits(ty) == Some(32)), &consts[constant].kind) {
            (None, _) => None,
            (_, ConstKind::Aggregate(lanes)) => lanes.iter().copied().map(lane).collect(),
            (Some(len), kind) => {
                let repeated = if let ConstKind::Other { operands, .. } = kind {
                    lane(operands[0]).filter(|&lane| lane == Some(0))
                } else {
                    lane(constant)
                };
                repeated.map(|lane| self.lanes(at, lane, len)).transpose()?
            }
        };
        mask.map_or_else(|| self.fail(at, "a shuffle mask is a vector of plain i32 constants"), Ok)
    }
}
