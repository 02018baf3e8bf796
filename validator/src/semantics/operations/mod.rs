//! Operations without side effects, which instructions and constant expressions share.

pub mod float;
pub mod integer;
pub mod pointer;
pub mod space;

use crate::Approximation;
use crate::semantics::{Exec, Machine};
use crate::term::{Choice, FALSE, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::block;
use gepard_ir::{BinaryOp, CastOp, Flags, Op, Type, TypeId};

pub struct Operation<'o> {
    pub op: &'o Op,
    pub ty: TypeId,
    pub types: &'o [TypeId],
    pub operands: &'o [Value],
}

impl Machine<'_> {
    /// The type of a scalar, or of a vector's lanes.
    pub(in crate::semantics) fn leaf(&mut self, ty: TypeId) -> Exec<Leaf> {
        match self.shape(ty)?.leaves.first() {
            Some(&leaf) => Ok(leaf),
            None => self.unsupported(format!("an operation on {}", self.module.type_text(ty))),
        }
    }

    pub(in crate::semantics) fn operate(&mut self, operation: &Operation) -> Exec<Value> {
        let (g, operands) = (self.g, operation.operands);
        Ok(match *operation.op {
            Op::Binary(BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem, _)
            | Op::FNeg(_)
            | Op::FCmp(..) => self.float_operation(operation)?,
            Op::Binary(op, flags) => self.lanewise([&operands[0], &operands[1]], |m, [a, b]| m.binary(op, flags, a, b)),
            Op::ICmp(predicate, flags) => {
                let space = self.leaf(operation.types[0])?.space().filter(|_| self.world.pair.spaces.are_several());
                self.lanewise([&operands[0], &operands[1]], |m, both| {
                    let [a, b] = both.map(|scalar| space.map_or(scalar, |space| m.compared_address(space, scalar)));
                    m.compare(predicate, flags, a, b)
                })
            }
            Op::Cast(op, flags) => self.cast(op, flags, operation)?,
            Op::Select(_) if operands[1].is_empty() => Value::new(),
            Op::Select(flags) => {
                let chosen =
                    self.lanewise([&operands[0], &operands[1], &operands[2]], |_, [condition, then, otherwise]| {
                        Scalar::select(g, condition.bits, then, otherwise).or_poison(g, condition.poison)
                    });
                self.fast_math_value(flags, operation.ty, chosen)?
            }
            Op::Freeze => {
                let settled = self.world.settle(&operands[0]);
                let shape = self.shape(operation.ty)?;
                self.lanewise([&settled], |m, [scalar]| m.freeze(scalar, shape.leaves[m.lane as usize]))
            }
            Op::Gep { source, flags, in_range } => self.gep(source, flags, in_range.is_some(), operation)?,
            Op::ExtractElement => {
                let (vector, index) = (&operands[0], operands[1][0]);
                let lanes = (0..).zip(vector).map(|(lane, &scalar)| (self.is_index(index, lane), scalar));
                let picked = lanes.fold(vector[0], |rest, (hit, scalar)| Scalar::select(g, hit, scalar, rest));
                [picked.or_poison(g, self.is_bad_index(index, vector.len()))].into()
            }
            Op::InsertElement => {
                let (vector, new, index) = (&operands[0], operands[1][0], operands[2][0]);
                let bad = self.is_bad_index(index, vector.len());
                (0..)
                    .zip(vector)
                    .map(|(lane, &old)| Scalar::select(g, self.is_index(index, lane), new, old).or_poison(g, bad))
                    .collect()
            }
            Op::ShuffleVector(ref mask) => {
                let leaf = self.leaf(operation.ty)?;
                let both: Vec<Scalar> = operands[0].iter().chain(&operands[1]).copied().collect();
                let repeated = (0..mask.len()).filter(|&at| mask[..at].contains(&mask[at]));
                let repeated: Vec<Scalar> = repeated.filter_map(|at| both.get(mask[at]? as usize).copied()).collect();
                // The LangRef does not say whether the copies then agree, and LLVM takes it either way.
                self.doubt(self.world.may_hold_undef(&repeated), Approximation::RepeatedUndefLane);
                let lane = |(lane, pick): (u64, &Option<u32>)| match pick.and_then(|pick| both.get(pick as usize)) {
                    Some(&scalar) => scalar,
                    None if self.since(17) => self.poison(leaf),
                    None => self.undef(leaf, self.site.named("mask").then(lane), Default::default()),
                };
                (0..).zip(mask).map(lane).collect()
            }
            Op::ExtractValue(ref path) => operands[0][self.member_range(operation.types[0], path)?].into(),
            Op::InsertValue(ref path) => {
                let mut aggregate = operands[0].clone();
                aggregate[self.member_range(operation.ty, path)?].copy_from_slice(&operands[1]);
                aggregate
            }
            _ => return self.unsupported(operation.op.keyword()),
        })
    }

    fn is_index(&self, index: Scalar, lane: u64) -> Term {
        self.g.eq_int(self.g.zext(index.bits, self.g.width(index.bits).max(32)), lane)
    }

    fn is_bad_index(&self, index: Scalar, lanes: usize) -> Term {
        let (g, width) = (self.g, self.g.width(index.bits).max(32));
        g.or(index.poison, g.ule(g.int(width, lanes as u64), g.zext(index.bits, width)))
    }

    /// Which of an aggregate's scalars belong to one member.
    fn member_range(&mut self, mut ty: TypeId, path: &[u32]) -> Exec<std::ops::Range<usize>> {
        let (module, mut start) = (self.module, 0);
        for &index in path {
            let member = module.types.member(ty, index.into()).expect("the verifier checked the path");
            start += match &module.types[ty] {
                Type::Struct { fields, .. } => fields[..index as usize]
                    .iter()
                    .map(|&field| Ok(self.shape(field)?.leaves.len()))
                    .sum::<Exec<usize>>()?,
                _ => index as usize * self.shape(member)?.leaves.len(),
            };
            ty = member;
        }
        Ok(start..start + self.shape(ty)?.leaves.len())
    }

    /// A frozen poison pointer has an arbitrary address and no provenance.
    fn freeze(&mut self, scalar: Scalar, leaf: Leaf) -> Scalar {
        if scalar.poison == FALSE {
            return scalar;
        }
        let arbitrary = if let Some(space) = leaf.space() {
            let address = self.choose(Choice::Freeze, 0, self.out.memory.representation(space, scalar));
            self.out.memory.pointer(block::NONE, self.g.zext(address, self.world.pair.pointer_bits), FALSE)
        } else {
            Scalar::number(self.choose(Choice::Freeze, 0, scalar.bits), FALSE)
        };
        Scalar::select(self.g, scalar.poison, arbitrary, Scalar { poison: FALSE, ..scalar })
    }

    fn cast(&mut self, op: CastOp, flags: Flags, operation: &Operation) -> Exec<Value> {
        let (g, pair, value) = (self.g, self.world.pair, &operation.operands[0]);
        let width = self.leaf(operation.ty)?.bits(pair.pointer_bits);
        Ok(match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => {
                self.lanewise([value], |m, [scalar]| m.resize(op, flags, scalar, width))
            }
            CastOp::PtrToInt | CastOp::PtrToAddr => {
                let space = self.space_of(operation.types[0])?;
                self.note_integer_cast(space, op, operation.operands);
                self.lanewise([value], |m, [pointer]| {
                    m.inspect_address(pointer, false);
                    m.note_leak(pointer, crate::term::TRUE, None);
                    Scalar::number(g.zext(m.seen_address(space, pointer), width), pointer.poison)
                })
            }
            CastOp::IntToPtr => {
                let space = self.space_of(operation.ty)?;
                self.note_integer_cast(space, op, operation.operands);
                self.lanewise([value], |m, [number]| {
                    let pointer = m.out.memory.pointer_at(space, number.bits, number.poison);
                    m.note_round_trip(crate::term::TRUE, pointer.bits);
                    pointer
                })
            }
            CastOp::BitCast => {
                let lanes = self.shape(operation.ty)?.leaves.len();
                self.regroup(value, lanes, width)
            }
            CastOp::AddrSpaceCast => {
                let spaces = [self.space_of(operation.types[0])?, self.space_of(operation.ty)?];
                self.lanewise([value], |m, [pointer]| m.cast_space(spaces, pointer))
            }
            _ => self.float_cast(op, flags, operation)?,
        })
    }

    /// The same bits as `lanes` lanes of `width` bits. A lane is poison if any of its bits is.
    fn regroup(&self, value: &Value, lanes: usize, width: u32) -> Value {
        let (g, memory) = (self.g, &self.out.memory);
        if lanes == value.len() {
            return value.clone();
        }
        let (bits, old_width) = (memory.join(value.iter().map(|scalar| scalar.bits)), g.width(value[0].bits));
        let lenient = self.stands_for_bytes("bitcast");
        let lane = |index: usize| {
            let low = width * memory.position(index, lanes);
            let covered = (low / old_width..(low + width).div_ceil(old_width))
                .map(|old| memory.position(old as usize, value.len()));
            let flags = covered.map(|old| value[old as usize].poison);
            Scalar::number(g.extract(bits, low, width), if lenient { g.all(flags) } else { g.any(flags) })
        };
        (0..lanes).map(lane).collect()
    }
}
