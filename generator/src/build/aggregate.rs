//! Structs and arrays as values.

use super::{Builder, Ty, Val};
use gepard_ir::{ConstKind, Op};

impl Builder<'_> {
    /// A member, of type `ty`, of some aggregate.
    pub(super) fn member(&mut self, ty: Ty, size: u32) -> Val {
        let record = self.record_type(Some(ty));
        let aggregate = self.value(record, size);
        let members = self.members(record);
        let index = self.dice.any((0..members.len()).filter(|&index| members[index].1 == ty)).unwrap_or(0);
        self.emit(Op::ExtractValue(vec![index as u32]), ty, &[aggregate])
    }

    /// An aggregate built member by member, or another one with a member replaced.
    pub(super) fn record(&mut self, ty: Ty, size: u32) -> Val {
        let members = self.members(ty);
        let count = members.len() as u32;
        if self.dice.chance(35) {
            let (for_base, for_member) = self.dice.split(size);
            let (base, index) = (self.value_or_constant(ty, for_base), self.dice.below(count));
            let member = self.value(members[index as usize].1, for_member);
            return self.emit(Op::InsertValue(vec![index]), ty, &[base, member]);
        }
        let original = self.dice.chance(15).then(|| self.variable(ty));
        let mut result = self.of_kind(ty, ConstKind::Poison);
        for (index, (_, member)) in (0..).zip(members) {
            let member = match original {
                Some(original) if self.dice.chance(85) => self.emit(Op::ExtractValue(vec![index]), member, &[original]),
                _ => self.value(member, size / count),
            };
            result = self.emit(Op::InsertValue(vec![index]), ty, &[result, member]);
        }
        result
    }
}
