//! Mutations of what is done with a function's result. A user that demands only some of its bits, lanes or classes
//! lets a pass rewrite all that computes it.

use crate::build::emit::NO_FLAGS;
use crate::build::{Builder, Kind, Ty, Val};
use gepard_ir::{Attributes, BinaryOp, CastOp, ConstKind, IntPredicate, Op};

impl Builder<'_> {
    /// Puts a new operation after the only result, whose type may change with it.
    pub(super) fn consume_result(&mut self) -> Option<()> {
        let returns = self.function.instructions().filter(|(_, inst)| inst.op == Op::Ret).count();
        let at = self.some_use(|at| self.function.insts[at.user].op == Op::Ret && at.old.ty.is_number())?;
        self.rebuild_use(at, |this| {
            let new = this.consumer_of(at.old);
            if new.ty != at.old.ty {
                (this.function.ret, this.function.ret_attributes) = (this.intern(new.ty), Attributes::default());
            }
            (new.ty == at.old.ty || returns == 1 && !this.signature_is_fixed).then_some(new)
        })
    }

    fn consumer_of(&mut self, old: Val) -> Val {
        let ty = old.ty;
        match (self.dice.below(10), ty.lanes) {
            (0, Some(_)) => self.extract(old),
            (1 | 2, Some(lanes)) => {
                let mask = (0..lanes).map(|_| self.dice.chance(80).then(|| self.dice.below(lanes))).collect();
                let nothing = self.of_kind(ty, ConstKind::Poison);
                self.emit(Op::ShuffleVector(mask), ty, &[old, nothing])
            }
            (0..=3, _) if ty.bits() > 1 => self.test_of(old),
            (0..=3, _) => {
                let (then, otherwise) = self.operands(ty.with_bits(self.width()), 0);
                self.select(old, then, otherwise)
            }
            (4, _) if ty.bits() > 1 => {
                let input = self.variable(ty);
                self.compare(old, input)
            }
            (5 | 6, _) if ty.is_int() => self.resize(old, ty.with_bits(self.other_width(ty.bits())), self.extension()),
            (7, _) if ty.is_int() => self.apply_constant(self.dice.pick(&[BinaryOp::And, BinaryOp::LShr]), old),
            (5, _) => self.cast(CastOp::BitCast, old, ty.with(Kind::Int(ty.bits()))),
            (6, _) => self.flagged(Op::FNeg(NO_FLAGS), ty, &[old]),
            (7, _) => self.intrinsic("fabs", ty, &[ty], &[old]),
            _ => self.with_special_case(old),
        }
    }

    /// A select that treats one value of an input apart. A pass drops it if the other arm gives the same there, and must
    /// then also drop the flags that are poison there.
    fn with_special_case(&mut self, usual: Val) -> Val {
        let ty = usual.ty;
        let inputs = self.params.iter().filter(|param| param.ty.is_number() && param.ty.lanes == ty.lanes);
        let input = self.dice.any(inputs).and_then(|input| self.plain(input.value)).unwrap_or(usual);
        let condition = match input.ty {
            Ty { kind: Kind::Int(bits), .. } => {
                let special = self.int(input.ty, self.dice.pick(&[0, 0, -1, 1, 1 << (bits - 1), !(-1 << (bits - 1))]));
                self.icmp(IntPredicate::Eq, input, special)
            }
            _ => self.test_of(input),
        };
        let then = match self.dice.below(4) {
            0 => self.variable(ty),
            1 | 2 if ty.is_int() => self.int(ty, self.dice.pick(&[0, 0, -1, 1, 1 << (ty.bits() - 1)])),
            _ => self.constant(ty),
        };
        self.select(condition, then, usual)
    }
}
