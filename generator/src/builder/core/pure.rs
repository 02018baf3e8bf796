//! What yields a value from its operands alone.

use gepard_ir::{Inst, Intrinsic, Module, Op, Slot};

/// Whether an operation yields a value from its operands alone.
pub fn is_pure(op: &Op) -> bool {
    use Op::*;
    matches!(op, Binary(..) | FNeg(_) | Cast(..) | ICmp(..) | FCmp(..) | Select(_) | Freeze | Gep { .. })
        || matches!(op, ExtractElement | InsertElement | ShuffleVector(_) | ExtractValue(_) | InsertValue(_))
}

/// Intrinsics without effects that work lane by lane. One of a family may stand for another, so a new one joins the
/// family of its signature. The order decides which one the same bytes choose.
const FAMILIES: &[&[Intrinsic]] = {
    use Intrinsic::*;
    &[
        &[SMin, SMax, UMin, UMax, UAddSat, USubSat, SAddSat, SSubSat, UShlSat, SShlSat],
        &[Abs, Ctlz, Cttz],
        &[Ctpop, BitReverse, BSwap],
        &[FShl, FShr],
        &[SCmp, UCmp],
        &[UAddWithOverflow, SAddWithOverflow, USubWithOverflow, SSubWithOverflow],
        &[UMulWithOverflow, SMulWithOverflow],
        &[FAbs, Floor, Ceil, Trunc, Rint, Round, RoundEven, Sqrt, Canonicalize],
        &[CopySign, MinNum, MaxNum, Minimum, Maximum],
        &[Fma, FMulAdd],
        &[FpToSiSat, FpToUiSat],
        &[IsFpClass],
    ]
};

pub const MIN_MAX: &[Intrinsic] = &[Intrinsic::SMax, Intrinsic::SMin, Intrinsic::UMax, Intrinsic::UMin];

/// An intrinsic that is in a family.
#[derive(Clone, Copy)]
pub struct PureIntrinsic {
    pub intrinsic: Intrinsic,
    pub family: &'static [Intrinsic],
}

impl PureIntrinsic {
    pub fn called_by(module: &Module, inst: &Inst) -> Option<Self> {
        let intrinsic = module.intrinsic(inst).filter(|_| matches!(inst.op, Op::Call(_)))?;
        FAMILIES.iter().find(|family| family.contains(&intrinsic)).map(|family| Self { intrinsic, family })
    }

    /// How many of its arguments are not immediate. They come first.
    pub fn variables(self) -> usize {
        let params = self.intrinsic.signatures().first().map_or(&[][..], |signature| signature.params);
        params.iter().take_while(|slot| !matches!(slot, Slot::ConstInt | Slot::ConstBit)).count()
    }
}

#[cfg(test)]
mod tests {
    use super::FAMILIES;

    #[test]
    fn the_intrinsics_of_a_family_have_one_signature() {
        for family in FAMILIES {
            for intrinsic in *family {
                assert_eq!(intrinsic.signatures().len(), 1, "{intrinsic}");
                assert_eq!(intrinsic.signatures(), family[0].signatures(), "{intrinsic}");
            }
        }
    }
}
