//! Calls of intrinsics, against the signatures of their table.

use super::operation::Operand;
use super::{Check, Verifier, require};
use crate::{
    Attribute, AttributeKind, Attributes, Call, ConstKind, FloatKind, Intrinsic, Predicated, Signature, Slot, Type,
    TypeId,
};

const OTHER_TYPES: &str = "the intrinsic takes other types, or a constant argument";

impl Verifier<'_> {
    pub(super) fn intrinsic_types(&self, intrinsic: Intrinsic, ty: TypeId, args: &[Operand]) -> Check {
        let matches = |signature: &Signature| {
            signature.params.len() == args.len()
                && self.fills(signature.result, &Operand { ty, constant: None }, ty, args)
                && signature.params.iter().zip(args).all(|(&slot, arg)| self.fills(slot, arg, ty, args))
        };
        require(intrinsic.signatures().iter().any(matches), OTHER_TYPES)
    }

    /// The rules that go beyond a signature, which `args` are known to match.
    pub(super) fn intrinsic_values(&self, intrinsic: Intrinsic, ty: TypeId, args: &[Operand]) -> Check {
        let bits = |index: usize| self.types.int_bits(args[index].ty).unwrap_or(0);
        let number = |index: usize| match &self.module.consts[args[index].constant?].kind {
            ConstKind::Int(number) => number.to_u64(),
            _ => None,
        };
        match intrinsic {
            Intrinsic::BSwap => require(bits(0).is_multiple_of(16), "the intrinsic swaps an even number of bytes"),
            Intrinsic::SCmp | Intrinsic::UCmp => {
                require(self.types.int_bits(ty) > Some(1), "the intrinsic has three results")
            }
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {
                require(args.len() == 1 || bits(0) == 64, "the intrinsic takes a size of type i64")
            }
            _ if intrinsic.keyword().contains("vp.") => require(bits(args.len() - 1) == 32, "the length is an i32"),
            Intrinsic::IsFpClass => {
                require(bits(1) == 32 && number(1).is_some_and(|mask| mask < 1 << 10), "the intrinsic has ten classes")
            }
            _ => Ok(()),
        }
    }

    /// An immediate argument cannot be poison, so it must lie in its `range`.
    pub(super) fn immediates(&self, intrinsic: Intrinsic, call: &Call, args: &[Operand]) -> Check {
        let slots = intrinsic.signatures().iter().filter(|it| it.params.len() == args.len()).flat_map(|it| it.params);
        let is_in_range = |(slot, (arg, attributes)): (&Slot, (&Operand, &Attributes))| match (
            slot,
            arg.constant.map(|it| &self.module.consts[it].kind),
            attributes.get(AttributeKind::Range),
        ) {
            (Slot::ConstInt | Slot::ConstBit, Some(ConstKind::Int(value)), Some(Attribute::Range(low, high))) => {
                value.sub(low).unsigned_cmp(&high.sub(low)).is_lt()
            }
            _ => true,
        };
        require(slots.zip(args.iter().zip(&call.args)).all(is_in_range), "an immediate argument is out of its range")
    }

    pub(super) fn predicated(&self, predicated: &Predicated, ty: TypeId, args: &[Operand]) -> Check {
        let [data @ .., mask, length] = args else { return Err(OTHER_TYPES.into()) };
        let lanes = data.iter().find(|arg| self.shape(arg.ty).is_some());
        let is_masked = lanes.is_some_and(|lanes| self.is_mask_for(mask.ty, lanes.ty));
        require(is_masked && self.types[length.ty] == Type::Int(32), OTHER_TYPES)?;
        match (predicated, data) {
            (Predicated::Operation(op), _) => self.pure_operation(op, ty, data).unwrap_or(Ok(())),
            (Predicated::Comparison, [left, right, _]) => require(left.ty == right.ty && ty == mask.ty, OTHER_TYPES),
            (&Predicated::LaneWise(intrinsic), _) => self.intrinsic_types(intrinsic, ty, data),
            (&Predicated::Reduction(intrinsic), [start, _]) => {
                require(start.ty == ty, OTHER_TYPES)?;
                self.intrinsic_types(intrinsic, ty, &data[2 - intrinsic.signatures()[0].params.len()..])
            }
            _ => Err(OTHER_TYPES.into()),
        }
    }

    fn fills(&self, slot: Slot, operand: &Operand, result: TypeId, args: &[Operand]) -> bool {
        let ty = operand.ty;
        let first = args.first().map_or(ty, |arg| arg.ty);
        let is_vector = self.shape(ty).is_some();
        let is_literal =
            operand.constant.is_some_and(|constant| matches!(self.module.consts[constant].kind, ConstKind::Int(_)));
        let lanes = || args.iter().find_map(|arg| self.shape(arg.ty));
        let second = match &self.types[ty] {
            Type::Struct { fields, .. } if fields.len() == 2 && fields[0] == first => Some(fields[1]),
            _ => None,
        };
        match slot {
            Slot::Ints => ty == first && self.is_int(ty),
            Slot::Floats => ty == first && self.is_float(ty),
            Slot::Pointers => ty == first && self.is_pointer(ty),
            Slot::First => ty == first,
            Slot::OtherInts => self.shape(ty) == self.shape(first) && self.is_int(ty),
            Slot::Mask => self.is_mask_for(ty, first),
            Slot::WithOverflow => self.is_flagged(ty, first),
            Slot::WithExponent => second.is_some_and(|it| self.shape(it) == self.shape(first) && self.is_int(it)),
            Slot::Twice => second == Some(first),
            Slot::Result => ty == result,
            Slot::FirstElement => ty == self.types.scalar(first),
            Slot::Lanes => is_vector && self.shape(ty) == lanes(),
            Slot::LaneMask => is_vector && self.shape(ty) == lanes() && *self.scalar(ty) == Type::Int(1),
            Slot::IntVector => is_vector && self.is_int(ty),
            Slot::FloatVector => is_vector && self.is_float(ty),
            Slot::Element => ty == self.types.scalar(args.last().map_or(ty, |arg| arg.ty)),
            Slot::Int => matches!(self.types[ty], Type::Int(_)),
            Slot::Bit => self.types[ty] == Type::Int(1),
            Slot::Byte => self.types[ty] == Type::Int(8),
            Slot::ConstInt => is_literal,
            Slot::ConstBit => is_literal && self.types[ty] == Type::Int(1),
            Slot::Double => self.types[ty] == Type::Float(FloatKind::Double),
            Slot::Pointer => matches!(self.types[ty], Type::Ptr(_)),
            Slot::Metadata => self.types[ty] == Type::Metadata,
            Slot::Void => self.types[ty] == Type::Void,
            Slot::Any => true,
        }
    }
}
