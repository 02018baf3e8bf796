//! The attributes and metadata that make promises about values.

use super::Builder;
use super::constants::numbers;
use super::core::{Kind, Ty, Val};
use gepard_ir::{ApInt, Attribute, AttributeKind, Attributes, Captured, ConstKind, Metadata, MetadataKind};

pub fn not_captured() -> Attribute {
    Attribute::Captures { other: Captured::empty(), ret: Captured::empty() }
}

/// Attributes for a parameter or a result; `noundef` has its own chance.
pub fn value_attributes(b: &mut Builder, ty: Ty, noundef_percent: u32) -> Attributes {
    let mut attributes = Vec::new();
    if b.dice.chance(noundef_percent) {
        attributes.push(Attribute::Flag(AttributeKind::NoUndef));
    }
    if b.dice.chance(b.features.rates.attribute) {
        attributes.extend(match ty.kind {
            Kind::Int(bits) if AttributeKind::Range.exists_in(b.version) => {
                range(b, bits).map(|(low, high)| Attribute::Range(low, high))
            }
            Kind::Float(_) if AttributeKind::NoFpClass.exists_in(b.version) => {
                let any = b.dice.between(1, 0x3fe) as u16;
                Some(Attribute::NoFpClass(b.dice.pick(&[0x3, 0x204, 0x207, 0x60, 0x3c, any])))
            }
            Kind::Ptr => Some(Attribute::Flag(AttributeKind::NonNull)),
            _ => None,
        });
    }
    Attributes(attributes)
}

/// Bounds that are neither empty nor full.
fn range(b: &mut Builder, bits: u32) -> Option<(ApInt, ApInt)> {
    let low = if b.dice.chance(50) { b.dice.below(2).into() } else { numbers::any(b, bits) };
    let low = ApInt::from_i128(bits, low);
    let high = ApInt::from_i128(bits, numbers::any(b, bits));
    (low != high).then_some((low, high))
}

/// Adds metadata that makes promises about what `load` reads.
pub fn annotate_load(b: &mut Builder, load: Val) {
    let rate = b.features.rates.attribute;
    let mut promises = Vec::new();
    if b.dice.chance(rate) {
        promises.push((MetadataKind::NoUndef, Vec::new()));
    }
    if b.dice.chance(rate) && !load.ty.is_vector() {
        promises.extend(match load.ty.kind {
            Kind::Int(bits) => range(b, bits).map(|(low, high)| (MetadataKind::Range, vec![low, high])),
            Kind::Ptr if b.dice.chance(60) => Some((MetadataKind::NonNull, Vec::new())),
            Kind::Ptr => Some((MetadataKind::Align, vec![ApInt::new(64, b.dice.pick(&[2, 4, 8]))])),
            _ => None,
        });
    }
    for (kind, numbers) in promises {
        let constant = |number: ApInt| b.constant_id(Ty::int(number.width()), ConstKind::Int(number));
        let operands = numbers.into_iter().map(constant).map(Metadata::Const).collect();
        let node = b.tuple(operands);
        b.attach(load, kind, node);
    }
}
