//! Structs and arrays as values.

use crate::builder::core::{Member, Ty, Val};
use crate::builder::{Builder, operands, types};
use gepard_ir::{ConstKind, Op};

/// A member, of type `ty`, of some aggregate.
pub fn member(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let record = types::record_type(b, Some(ty));
    let aggregate = b.value(record, size);
    let members = b.members(record);
    let index = b.dice.any((0..members.len()).filter(|&index| members[index].ty == ty)).unwrap_or(0);
    b.emit(Op::ExtractValue(vec![index as u32]), ty, &[aggregate])
}

/// An aggregate built member by member, or another one with a member replaced.
pub fn record(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let members = b.members(ty);
    let count = members.len() as u32;
    if b.dice.chance(35) {
        let (for_base, for_member) = b.dice.split(size);
        let base = operands::value_or_constant(b, ty, for_base);
        let index = b.dice.below(count);
        let member = b.value(members[index as usize].ty, for_member);
        return b.emit(Op::InsertValue(vec![index]), ty, &[base, member]);
    }
    let original = b.dice.chance(15).then(|| operands::variable(b, ty));
    let mut result = b.of_kind(ty, ConstKind::Poison);
    for (index, Member { ty: member, .. }) in (0..).zip(members) {
        let member = match original {
            Some(original) if b.dice.chance(85) => b.emit(Op::ExtractValue(vec![index]), member, &[original]),
            _ => b.value(member, size / count),
        };
        result = b.emit(Op::InsertValue(vec![index]), ty, &[result, member]);
    }
    result
}
