//! Moving values between lanes, and between scalars and vectors.

use super::{Builder, Ty, Val};
use gepard_ir::{BinaryOp, CastOp, ConstKind, Op};

impl Builder<'_> {
    fn usual_lanes(&self) -> u32 {
        self.features.lanes.unwrap_or(2)
    }

    pub(super) fn lanes(&mut self, ty: Ty, size: u32) -> Val {
        match (ty.lanes, self.dice.below(10)) {
            (_, 0 | 1) => self.regrouped(ty, size),
            (None, 2..=4) if ty.is_int() => self.reduction(ty, size),
            (None, _) => {
                let vector = self.value(ty.vector(self.usual_lanes()), size);
                self.extract(vector)
            }
            (Some(_), 2 | 3) => {
                let (for_vector, for_element) = self.dice.split(size);
                let vector = self.value_or_constant(ty, for_vector);
                let element = self.value(ty.element(), for_element);
                let lane = self.lane_index(ty);
                self.emit(Op::InsertElement, ty, &[vector, element, lane])
            }
            (Some(lanes), 4) => {
                let element = self.value(ty.element(), size.saturating_sub(1));
                let (nothing, first) = (self.of_kind(ty, ConstKind::Poison), self.int(Ty::int(32), 0));
                let single = self.emit(Op::InsertElement, ty, &[nothing, element, first]);
                self.emit(Op::ShuffleVector(vec![Some(0); lanes as usize]), ty, &[single, nothing])
            }
            (Some(lanes), _) => self.shuffle(ty, lanes, size),
        }
    }

    fn lane_index(&mut self, vector: Ty) -> Val {
        if self.dice.chance(10) {
            return self.variable(Ty::int(self.width()));
        }
        self.int(Ty::int(self.dice.pick(&[64, 32])), self.dice.below(vector.lanes.unwrap_or(1)).into())
    }

    pub(super) fn extract(&mut self, vector: Val) -> Val {
        let lane = self.lane_index(vector.ty);
        self.emit(Op::ExtractElement, vector.ty.element(), &[vector, lane])
    }

    fn reduction(&mut self, ty: Ty, size: u32) -> Val {
        let vector = self.value(ty.vector(self.usual_lanes()), size);
        let names = ["add", "and", "or", "xor", "smax", "smin", "umax", "umin", "mul"];
        let name = self.dice.pick(&names[..if ty.bits() <= 4 { 9 } else { 8 }]);
        self.intrinsic(&format!("vector.reduce.{name}"), ty, &[vector.ty], &[vector])
    }

    /// The same bits in another number of lanes, which shows the byte order.
    fn regrouped(&mut self, ty: Ty, size: u32) -> Val {
        let total = ty.bits() * ty.lanes.unwrap_or(1);
        let shapes = [None, Some(2), Some(4), Some(self.usual_lanes())].into_iter().filter(|&lanes| {
            let count = lanes.unwrap_or(1);
            lanes != ty.lanes && total.is_multiple_of(count) && total / count <= 64
        });
        let Some(lanes) = self.dice.any(shapes) else { return self.value(ty, size) };
        let operand = self.value(Ty { lanes, ..Ty::int(total / lanes.unwrap_or(1)) }, size);
        self.cast(CastOp::BitCast, operand, ty)
    }

    fn shuffle(&mut self, ty: Ty, lanes: u32, size: u32) -> Val {
        let dice = self.dice;
        let from = if dice.chance(80) { lanes } else { dice.pick(&[2, 4]) };
        let source = ty.vector(from);
        let (first, second, choices) = match dice.below(5) {
            0 | 1 => (self.value(source, size), self.of_kind(source, ConstKind::Poison), from),
            2 => {
                let first = self.value(source, size.saturating_sub(1));
                (first, self.sibling(first, 0), from * 2)
            }
            _ => {
                let (first, second) = self.operands(source, size);
                (first, second, from * 2)
            }
        };
        let (pattern, start, gaps) = (dice.below(6), dice.below(choices), dice.pick(&[0, 0, 25]));
        let mask = (0..lanes).map(|lane| {
            let chosen = match pattern {
                0 => start,
                1 => lanes - 1 - lane,
                2 => start + lane,
                3 => lane + from * dice.below(2),
                _ => dice.below(choices),
            };
            (!dice.chance(gaps)).then_some(chosen % choices)
        });
        self.emit(Op::ShuffleVector(mask.collect()), ty, &[first, second])
    }

    /// An operation that could be done on the other side of its extractions, insertions or shuffles.
    pub(super) fn lanewise(&mut self, ty: Ty, size: u32) -> Val {
        let rest = size.saturating_sub(2);
        let (left, right) = match ty.lanes {
            None => {
                let (left, right) = self.pair(ty.vector(self.usual_lanes()), rest);
                (self.extract(left), self.extract(right))
            }
            Some(lanes) if self.dice.chance(40) => {
                let left = self.shuffle(ty, lanes, rest);
                (left, self.sibling(left, 0))
            }
            Some(_) => {
                let (left, right) = self.pair(ty.element(), rest);
                let lane = self.lane_index(ty);
                let mut inserted = |element| {
                    let others = self.constant(ty);
                    self.emit(Op::InsertElement, ty, &[others, element, lane])
                };
                (inserted(left), inserted(right))
            }
        };
        match self.operator() {
            op @ (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) if ty.is_int() => self.binary(op, left, right),
            _ => self.combine(left, right),
        }
    }
}
