//! The `llvm.vp` intrinsics that are another operation with a mask and a vector length as their last two arguments.

use super::{Intrinsic, Slot};
use crate::{BinaryOp, CastOp, Flags, Op};

#[derive(Clone, Debug, PartialEq)]
pub enum Predicated {
    Operation(Op),
    /// `icmp` or `fcmp`, whose predicate is a third argument.
    Comparison,
    LaneWise(Intrinsic),
    /// It takes a start value before the vector.
    Reduction(Intrinsic),
}

impl Predicated {
    /// `flags` are those of the call.
    pub fn named(name: &str, flags: Flags) -> Option<Self> {
        let stem = Intrinsic::stem(name)?.strip_prefix("vp.")?;
        let is_lane_wise = |it: &Intrinsic| {
            it.signatures().first().is_some_and(|it| matches!(it.params, [Slot::Ints | Slot::Floats, ..]))
        };
        Some(match stem {
            "icmp" | "fcmp" => Self::Comparison,
            "fneg" => Self::Operation(Op::FNeg(flags)),
            _ if stem.starts_with("reduce.") => Self::Reduction(Intrinsic::from_keyword(&format!("vector.{stem}"))?),
            _ => match (BinaryOp::from_keyword(stem), CastOp::from_keyword(stem)) {
                (Some(op), _) => Self::Operation(Op::Binary(op, flags)),
                (_, Some(op)) => Self::Operation(Op::Cast(op, flags)),
                _ => Self::LaneWise(Intrinsic::from_keyword(stem).filter(is_lane_wise)?),
            },
        })
    }
}
