//! `getelementptr`, and what else looks at an address.

use crate::Approximation;
use crate::semantics::control::Frame;
use crate::semantics::operations::Operation;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, Signedness, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::{Space, block};
use gepard_ir::{Flags, InstId, Type, TypeId};

pub const LEAKED: Approximation = Approximation::LeakedAddress;

/// How one index of a GEP moves the pointer.
enum Stride {
    Scale(u64),
    Field(u64),
}

impl Machine<'_> {
    pub(in crate::semantics) fn gep(
        &mut self,
        source: TypeId,
        flags: Flags,
        in_range: bool,
        operation: &Operation,
    ) -> Exec<Value> {
        let (g, module, operands) = (self.g, self.module, operation.operands);
        if in_range {
            self.unchecked(self.places(&operands[..1]), Approximation::InRange);
        }
        let (mut strides, mut ty) = (Vec::new(), source);
        for (position, index) in operands[1..].iter().enumerate() {
            if position > 0 {
                let field = g.value_u64(index[0].bits).filter(|_| matches!(module.types[ty], Type::Struct { .. }));
                let offset = field.and_then(|field| module.layout.field_offset(&module.types, ty, field as usize));
                let Some(member) = module.types.member(ty, field.unwrap_or(0)) else {
                    return self.unsupported("this getelementptr");
                };
                let is_vector = module.types.lanes(ty).is_some();
                ty = member;
                if let Some(offset) = offset {
                    strides.push(Stride::Field(offset));
                    continue;
                }
                if is_vector && module.layout.size_in_bits(&module.types, ty) != Some(8 * self.alloc_size(ty)?) {
                    return self.unsupported("a getelementptr into a vector whose elements are padded");
                }
            }
            strides.push(Stride::Scale(self.alloc_size(ty)?));
        }
        let (lanes, space) = (self.shape(operation.ty)?.leaves.len(), self.space_of(operation.ty)?);
        let lane = |lane: usize| {
            let pick = |value: &Value| value[lane.min(value.len() - 1)];
            let (base, indices): (_, Vec<Scalar>) = (pick(&operands[0]), operands[1..].iter().map(pick).collect());
            // The operands of an instruction have been loosened, but not those of a constant expression.
            let is_global = g.value_u64(base.block).is_some_and(|block| block < block::FIRST_LOCAL);
            let base = if is_global { self.loosened(base) } else { base };
            let strict = self.offset_pointer(space, base, flags, &strides, &indices);
            self.note_wild(strict);
            // A pass may have merged the pointer of a round trip into this one.
            match self.is_round_trip(strict) {
                FALSE => strict,
                loose => {
                    let wild = self.out.memory.pointer(block::WILD, self.out.memory.address(base), base.poison);
                    Scalar::select(g, loose, self.offset_pointer(space, wild, flags, &strides, &indices), strict)
                }
            }
        };
        Ok((0..lanes).map(lane).collect())
    }

    fn offset_pointer(&self, space: u32, base: Scalar, flags: Flags, strides: &[Stride], indices: &[Scalar]) -> Scalar {
        let (g, memory) = (self.g, &self.out.memory);
        let Space { index_bits: width, null_is_valid, .. } = memory.space(space);
        let in_bounds = flags.contains(Flags::INBOUNDS);
        let (signed, unsigned) = (flags.intersects(Flags::INBOUNDS | Flags::NUSW), flags.contains(Flags::NUW));
        let wraps = |overflows: &dyn Fn(bool) -> Term| {
            g.or(if signed { overflows(true) } else { FALSE }, if unsigned { overflows(false) } else { FALSE })
        };
        // An object never wraps, so a pointer that stays inside one needs no look at its address.
        let bounded = if in_bounds { g.not(memory.is_block(base.block, block::WILD)) } else { FALSE };
        let size = if in_bounds { memory.size(base.block) } else { FALSE };
        let outside = |offset: Term| if in_bounds { g.and(bounded, g.ult(size, offset)) } else { FALSE };

        let (mut pointer, mut total) = (base, g.zero(width));
        let (mut broken, mut strays, mut moves) = (vec![base.poison], vec![outside(base.bits)], FALSE);
        for (stride, index) in strides.iter().zip(indices) {
            broken.push(index.poison);
            moves = g.or(moves, g.not(g.is_zero(index.bits)));
            let step = match *stride {
                Stride::Field(offset) => g.int(width, offset),
                Stride::Scale(scale) => {
                    let (count, scale) = (g.sext(index.bits, width), g.int(width, scale));
                    broken.push(wraps(&|signed| {
                        g.or(
                            self.truncation_loses(signed, index.bits, width),
                            g.mul_overflows(Signedness::signed_if(signed), count, scale),
                        )
                    }));
                    g.mul(count, scale)
                }
            };
            if g.is_zero(step) == TRUE {
                continue;
            }
            broken.push(wraps(&|signed| g.add_overflows(Signedness::signed_if(signed), total, step)));
            total = g.add(total, step);
            let before = pointer;
            pointer = memory.step(pointer, step, signed);
            strays.push(outside(pointer.bits));
            if unsigned {
                broken.push(g.and(bounded, g.sign(step)));
            }
            if (signed || unsigned) && bounded != TRUE {
                let address = |pointer: Scalar| g.extract(memory.address(pointer), 0, width);
                let carries = g.add_overflows(Signedness::Unsigned, address(before), step);
                let mut leaves = wraps(&|signed| if signed { g.xor(carries, g.sign(step)) } else { carries });
                if in_bounds && !null_is_valid {
                    leaves = g.or(leaves, g.and(g.is_zero(address(pointer)), g.not(g.is_zero(step))));
                }
                broken.push(g.and(g.not(bounded), leaves));
            }
        }
        // Up to LLVM 16, even zero indices need a base that is in bounds.
        broken.push(g.and(g.or(moves, g.bool(!self.since(17))), g.any(strays)));
        Scalar { poison: g.any(broken), ..pointer }
    }

    pub(in crate::semantics) fn pointer_mask(&mut self, space: u32, pointer: Scalar, mask: Scalar) -> Scalar {
        let (g, memory) = (self.g, &self.out.memory);
        let width = memory.space(space).index_bits;
        let cleared = g.and(g.extract(memory.address(pointer), 0, width), g.not(g.zext(mask.bits, width)));
        let back = g.neg(g.zext(cleared, self.world.pair.index_bits));
        Scalar { bits: memory.advance(pointer.bits, back), ..pointer }.or_poison(g, mask.poison)
    }

    /// An instruction made a number of the block's address. If that may reach other code, so may the block.
    pub(in crate::semantics) fn expose(&mut self, frame: &Frame, inst: InstId, block: Term) {
        self.out.memory.note_numbered(block);
        if !self.out.memory.locals_in(block).is_empty() {
            self.out.memory.expose(self.guard, block, frame.plan.may_leak(self.module, frame.function, inst));
        }
    }
}
