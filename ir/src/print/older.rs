//! Conversions between the older and the newer spelling of one meaning. Each gives `None` where there is no other.

use crate::{
    AttributeKind, ConstId, ConstKind, Feature, InRange, Intrinsic, MemoryEffects, ModRef, Module, Type, TypeId,
    Version,
};

/// The attributes that said the same before `memory(...)`.
pub fn memory_attributes(effects: &MemoryEffects) -> Option<Vec<AttributeKind>> {
    let access = effects.argument | effects.inaccessible | effects.other;
    let reaches = |part: ModRef| (part == access || part.is_empty()).then_some(part == access);
    let place = match (reaches(effects.argument)?, reaches(effects.inaccessible)?, reaches(effects.other)?) {
        (true, true, true) => None,
        (true, false, false) => Some(AttributeKind::ArgMemOnly),
        (false, true, false) => Some(AttributeKind::InaccessibleMemOnly),
        (true, true, false) => Some(AttributeKind::InaccessibleMemOrArgMemOnly),
        _ => return None,
    };
    let kind = match (access.contains(ModRef::READ), access.contains(ModRef::WRITE)) {
        (false, false) => Some(AttributeKind::ReadNone),
        (true, false) => Some(AttributeKind::ReadOnly),
        (false, true) => Some(AttributeKind::WriteOnly),
        (true, true) => None,
    };
    (effects.errno == effects.other && !names_target_memory(effects)).then(|| place.into_iter().chain(kind).collect())
}

/// Whether the target's memory is treated neither by default nor as the inaccessible memory that it used to be
/// part of.
pub fn names_target_memory(effects: &MemoryEffects) -> bool {
    effects.target.iter().any(|&target| target != effects.other && target != effects.inaccessible)
}

/// A constant GEP's `inrange` in the form that the version reads.
pub fn in_range(
    module: &Module,
    version: Version,
    range: InRange,
    source: TypeId,
    indices: &[ConstId],
) -> Option<InRange> {
    match (range, version.has(Feature::InRangeBytes)) {
        (InRange::Index(position), true) => {
            let (start, end) = *selected_bytes(module, source, indices)?.get(position as usize)?;
            Some(InRange::Bytes(start, end))
        }
        (InRange::Bytes(start, end), false) => {
            let position = selected_bytes(module, source, indices)?.iter().rposition(|&bytes| bytes == (start, end))?;
            Some(InRange::Index(position as u32))
        }
        _ => Some(range),
    }
}

/// The bytes of the element that each index selects, relative to the GEP's result.
fn selected_bytes(module: &Module, source: TypeId, indices: &[ConstId]) -> Option<Vec<(i64, i64)>> {
    let Module { types, layout, .. } = module;
    let size_of = |ty| i64::try_from(layout.alloc_size(types, ty)?).ok();
    let (mut ty, mut offset) = (source, 0_i64);
    let mut elements = Vec::new();
    for (position, &index) in indices.iter().enumerate() {
        let ConstKind::Int(index) = &module.consts[index].kind else { return None };
        let (index, outer) = (index.to_i64()?, ty);
        if position > 0 {
            ty = types.member(outer, index as u64)?;
        }
        let step = match types[outer] {
            Type::Struct { .. } if position > 0 => {
                layout.field_offset(types, outer, index as usize)?.try_into().ok()?
            }
            _ => index.checked_mul(size_of(ty)?)?,
        };
        offset = offset.checked_add(step)?;
        elements.push((offset, offset.checked_add(size_of(ty)?)?));
    }
    elements.iter().map(|(start, end)| Some((start.checked_sub(offset)?, end.checked_sub(offset)?))).collect()
}

/// Whether this function, with this many parameters, needs the size that the version's lifetime markers take.
/// Versions without the size drop one themselves.
pub fn lacks_lifetime_size(version: Version, name: &str, params: usize) -> bool {
    !version.has(Feature::UnsizedLifetime)
        && params == 1
        && Intrinsic::named(name).is_some_and(Intrinsic::is_lifetime_marker)
}
