//! Plain constants. Folds turn on boundaries and on relations between constants, which random numbers never hit.

use super::{Builder, Kind, Ty, Val};
use gepard_ir::{ApInt, ConstId, ConstKind, FloatKind, Value};

impl Builder<'_> {
    pub(super) fn constant_id(&mut self, ty: Ty, kind: ConstKind) -> ConstId {
        let ty = self.intern(ty);
        self.module.consts.intern(ty, kind)
    }

    pub(super) fn of_kind(&mut self, ty: Ty, kind: ConstKind) -> Val {
        Val { value: Value::Const(self.constant_id(ty, kind)), ty }
    }

    pub(super) fn int_id(&mut self, ty: Ty, number: i128) -> ConstId {
        let element = self.constant_id(ty.element(), ConstKind::Int(ApInt::from_i128(ty.bits(), number)));
        match ty.lanes {
            Some(lanes) => self.constant_id(ty, ConstKind::Aggregate(vec![element; lanes as usize])),
            None => element,
        }
    }

    /// An integer, or a vector with it in every lane.
    pub(super) fn int(&mut self, ty: Ty, number: i128) -> Val {
        Val { value: Value::Const(self.int_id(ty, number)), ty }
    }

    pub(super) fn constant(&mut self, ty: Ty) -> Val {
        self.constant_from(ty, Self::number)
    }

    /// A constant whose integers, if it has plain ones, come from `number`.
    pub(super) fn constant_from(&mut self, ty: Ty, number: fn(&mut Self, u32) -> i128) -> Val {
        Val { value: Value::Const(self.any_constant(ty, number)), ty }
    }

    pub(super) fn any_constant(&mut self, ty: Ty, number: fn(&mut Self, u32) -> i128) -> ConstId {
        if self.dice.chance(self.features.rates.undefined) {
            return self.undefined(ty);
        }
        if let Some(lanes) = ty.lanes {
            if ty.is_number() && self.dice.chance(self.features.rates.opaque / 5) {
                return self.opaque_vector(ty);
            }
            let first = self.any_constant(ty.element(), number);
            let mut elements = vec![first; lanes as usize];
            match self.dice.weighted(&[(6, 0), (3, 1), (1, 2)]) {
                0 => {}
                1 => elements[1..].fill_with(|| self.any_constant(ty.element(), number)),
                _ => elements[self.dice.below(lanes) as usize] = self.constant_id(ty.element(), ConstKind::Poison),
            }
            return self.constant_id(ty, ConstKind::Aggregate(elements));
        }
        match ty.kind {
            Kind::Far(_) => self.constant_id(ty, ConstKind::Zero),
            Kind::Aggregate(_) | Kind::Void => {
                let members = self.members(ty).into_iter().map(|(_, member)| self.any_constant(member, number));
                let kind = ConstKind::Aggregate(members.collect());
                self.constant_id(ty, kind)
            }
            _ if self.dice.chance(self.features.rates.opaque) => self.opaque(ty),
            Kind::Int(bits) => {
                let number = number(self, bits);
                self.int_id(ty, number)
            }
            Kind::Float(kind) => self.constant_id(ty, ConstKind::Float(self.float_bits(kind))),
            Kind::Ptr if self.dice.chance(50) => self.constant_id(ty, ConstKind::Zero),
            Kind::Ptr => self.global_address(),
        }
    }

    pub(super) fn undefined(&mut self, ty: Ty) -> ConstId {
        self.constant_id(ty, if self.dice.chance(50) { ConstKind::Undef } else { ConstKind::Poison })
    }

    /// A number of `bits` bits, sign-extended.
    pub(super) fn number(&mut self, bits: u32) -> i128 {
        let dice = self.dice;
        let power = 1i128 << dice.below(bits);
        let sign = 1i128 << (bits - 1);
        let number = match dice.weighted(&[(18, 0), (12, 1), (8, 2), (8, 3), (9, 4), (12, 5), (6, 6), (27, 7)]) {
            0 => dice.pick(&[1, -1, 1, -1, 0, 2]),
            1 => power,
            2 => power.wrapping_sub(1),
            3 => power.wrapping_neg(),
            4 => sign.wrapping_add(dice.pick(&[0, -1, 0, -1, 1, -2])),
            5 => i128::from(dice.below(24)) - 8,
            6 => dice.bits(bits) as i128,
            _ => match dice.recent(self.numbers.iter()) {
                Some(&earlier) => self.related(earlier, bits),
                None => i128::from(bits) - i128::from(dice.below(2)),
            },
        };
        let number = number << (128 - bits) >> (128 - bits);
        self.numbers.push(number);
        number
    }

    pub(super) fn related(&self, number: i128, bits: u32) -> i128 {
        let amount = number.rem_euclid(bits.into());
        self.dice.pick(&[
            number,
            number,
            number.wrapping_add(1),
            number.wrapping_sub(1),
            number.wrapping_neg(),
            !number,
            number << 1,
            number >> 1,
            1 << amount,
            !(-1 << amount),
            number ^ 1 << (bits - 1),
        ])
    }

    pub(super) fn nonzero_number(&mut self, bits: u32) -> i128 {
        match self.number(bits) {
            0 => 3,
            number => number,
        }
    }

    /// A shift amount that is in range.
    pub(super) fn amount(&mut self, bits: u32) -> i128 {
        let width = i128::from(bits);
        let earlier = self.numbers.last().copied().unwrap_or(1).rem_euclid(width);
        let any = i128::from(self.dice.between(1, bits - 1));
        let amount = self.dice.pick(&[any, any, any, 1, width - 1, width / 2, earlier, width - earlier]) % width;
        self.numbers.push(amount);
        amount
    }

    pub(super) fn float_bits(&self, kind: FloatKind) -> ApInt {
        let fraction_bits = match kind {
            FloatKind::Half => 10,
            FloatKind::BFloat => 7,
            FloatKind::Float => 23,
            _ => 52,
        };
        let top = (1u128 << (kind.bits() - 1 - fraction_bits)) - 1;
        let (one, half, full) = (top / 2, 1u128 << (fraction_bits - 1), (1u128 << fraction_bits) - 1);
        let (exponent, fraction) = self.dice.weighted(&[
            (8, (0, 0)),
            (6, (one, 0)),
            (3, (one + 1, 0)),
            (2, (one - 1, 0)),
            (3, (top, 0)),
            (1, (top, half)),
            (1, (0, 1)),
            (1, (1, 0)),
            (1, (top - 1, full)),
            (3, (one + u128::from(self.dice.below(16)), 0)),
            (4, (one + u128::from(self.dice.below(8)), self.dice.bits(3) << (fraction_bits - 3))),
        ]);
        let sign = u128::from(self.dice.chance(40));
        ApInt::new(kind.bits(), sign << (kind.bits() - 1) | exponent << fraction_bits | fraction)
    }
}
