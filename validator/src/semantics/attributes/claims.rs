//! What attributes and metadata claim of a value. A broken claim makes it poison, or is UB.

use super::vetting::vet_value_attributes;
use crate::semantics::context::{Context, Exec};
use crate::semantics::encoding;
use crate::semantics::memory::Memory;
use crate::semantics::metadata::{attachment, number, tuple};
use crate::semantics::operations::pointer::has_null_address;
use crate::term::{FALSE, Term, float_format};
use crate::value::{Leaf, Scalar, Value};
use crate::{Approximation, Side};
use gepard_ir::{ApInt, Attribute, AttributeKind, Attributes, Feature, Inst, MetadataKind, Module, TypeId};

pub fn implies_noundef(attributes: &Attributes) -> bool {
    attributes.has(AttributeKind::NoUndef)
        || attributes.has(AttributeKind::ByVal)
        || is_lent_object(attributes)
        || is_dereferenceable(attributes)
}

pub fn is_dereferenceable(attributes: &Attributes) -> bool {
    attributes.has(AttributeKind::Dereferenceable) || attributes.has(AttributeKind::DereferenceableOrNull)
}

/// Whether the parameter points to an object that the caller keeps for the whole call.
pub fn is_lent_object(attributes: &Attributes) -> bool {
    attributes.has(AttributeKind::SRet) || attributes.has(AttributeKind::ByRef)
}

/// From `low` up to, but without, `high`, wrapping.
struct Interval {
    low: ApInt,
    high: ApInt,
}

#[derive(Default)]
pub struct Claims {
    noundef: bool,
    nonnull: bool,
    align: u64,
    dereferenceable: u64,
    dereferenceable_or_null: u64,
    writable: bool,
    /// The value lies in one interval of each list.
    ranges: Vec<Vec<Interval>>,
    excluded_classes: u16,
}

impl Claims {
    pub fn of_attributes<'a>(cx: &Context, lists: impl IntoIterator<Item = &'a Attributes>) -> Exec<Self> {
        let mut claims = Self::default();
        for attributes in lists {
            vet_value_attributes(cx, attributes)?;
            claims.noundef |= implies_noundef(attributes);
            attributes.0.iter().for_each(|attribute| claims.add(cx, attribute, attributes));
        }
        Ok(claims)
    }

    fn add(&mut self, cx: &Context, attribute: &Attribute, siblings: &Attributes) {
        use AttributeKind as A;
        let (types, layout) = (&cx.module.types, &cx.module.layout);
        match *attribute {
            Attribute::Flag(A::NonNull) => self.nonnull = true,
            Attribute::Flag(A::Writable) => self.writable = true,
            Attribute::Int(A::Align, align) => self.align = self.align.max(align),
            Attribute::Int(A::Dereferenceable, size) => self.dereferenceable = self.dereferenceable.max(size),
            Attribute::Int(A::DereferenceableOrNull, size) => {
                self.dereferenceable_or_null = self.dereferenceable_or_null.max(size);
            }
            Attribute::Type(kind @ (A::ByVal | A::ByRef | A::SRet), ty) => {
                self.dereferenceable = self.dereferenceable.max(layout.store_size(types, ty).unwrap_or(0));
                if kind == A::SRet && !siblings.has(A::Align) {
                    self.align = self.align.max(layout.abi_align(types, ty));
                }
                self.writable |= kind == A::SRet && cx.has(Feature::SRetIsWritable);
            }
            Attribute::Range(ref low, ref high) => {
                self.ranges.push(vec![Interval { low: low.clone(), high: high.clone() }])
            }
            Attribute::NoFpClass(mask) => self.excluded_classes |= mask,
            // The rest say nothing of the value itself.
            _ => {}
        }
    }

    /// How many bytes are stored back on entry to the function, unless the pointer is null.
    pub fn writable_bytes(&self) -> u64 {
        if self.writable { self.dereferenceable.max(self.dereferenceable_or_null) } else { 0 }
    }

    fn of_metadata(module: &Module, inst: &Inst) -> Self {
        let numbers = |kind: MetadataKind| {
            let operands = attachment(inst, kind).into_iter().flat_map(|node| tuple(module, node));
            operands.filter_map(|operand| number(module, operand))
        };
        let first = |kind: MetadataKind| numbers(kind).next().and_then(ApInt::to_u64).unwrap_or(0);
        let bounds: Vec<&ApInt> = numbers(MetadataKind::Range).collect();
        let interval = |pair: &[&ApInt]| Interval { low: pair[0].clone(), high: pair[1].clone() };
        let intervals: Vec<Interval> = bounds.chunks_exact(2).map(interval).collect();
        let dereferenceable = first(MetadataKind::Dereferenceable);
        let dereferenceable_or_null = first(MetadataKind::DereferenceableOrNull);
        Self {
            noundef: attachment(inst, MetadataKind::NoUndef).is_some()
                || dereferenceable.max(dereferenceable_or_null) > 0,
            nonnull: attachment(inst, MetadataKind::NonNull).is_some(),
            align: first(MetadataKind::Align),
            dereferenceable,
            dereferenceable_or_null,
            writable: false,
            ranges: if intervals.is_empty() { Vec::new() } else { vec![intervals] },
            excluded_classes: first(MetadataKind::NoFpClass) as u16,
        }
    }

    /// Whether a scalar breaks a claim whose breach makes it poison.
    fn are_broken_by(&self, cx: &mut Context, memory: &Memory, leaf: Leaf, scalar: Scalar) -> Exec<Term> {
        let g = cx.g;
        Ok(match leaf {
            Leaf::Pointer | Leaf::PointerIn(_) => {
                let null =
                    if self.nonnull { has_null_address(cx, memory, leaf.space().unwrap_or(0), scalar) } else { FALSE };
                g.or(null, g.not(memory.is_aligned(scalar, self.align.max(1))))
            }
            Leaf::Int(width) => {
                if self.ranges.iter().flatten().any(|it| it.low.width() != width || it.high.width() != width) {
                    return cx.unsupported("a range of another width than its value");
                }
                let within = |Interval { low, high }: &Interval| {
                    g.ult(g.sub(scalar.bits, g.constant(low.clone())), g.constant(high.sub(low)))
                };
                g.not(g.all(self.ranges.iter().map(|list| g.any(list.iter().map(within)))))
            }
            Leaf::Byte | Leaf::Provenance => FALSE,
            Leaf::Float(_) if self.excluded_classes == 0 => FALSE,
            Leaf::Float(kind) => match float_format(kind) {
                Some(format) => g.is_class(format, encoding::unpack(g, format, scalar.bits).0, self.excluded_classes),
                None => return cx.unsupported("nofpclass on this type"),
            },
        })
    }

    pub fn apply(&self, cx: &mut Context, memory: &Memory, ty: TypeId, mut value: Value) -> Exec<Value> {
        if value.is_empty() {
            return Ok(value);
        }
        for (&leaf, scalar) in cx.shape(ty)?.leaves.iter().zip(&mut value) {
            *scalar = scalar.or_poison(cx.g, self.are_broken_by(cx, memory, leaf, *scalar)?);
        }
        if self.noundef {
            // A byte without provenance is well defined.
            let leaves = &cx.shape(ty)?.leaves;
            let places: Vec<usize> = (0..value.len()).filter(|&index| leaves[index] != Leaf::Provenance).collect();
            let data: Value = places.iter().map(|&index| value[index]).collect();
            let defined = cx.well_defined(&data, "a value is poison or undef, against noundef or what implies it");
            places.into_iter().zip(defined).for_each(|(index, scalar)| value[index] = scalar);
        }
        if value[0].is_pointer() && self.dereferenceable > 0 {
            self.require_object(cx, memory, value[0], self.dereferenceable, FALSE);
        }
        if value[0].is_pointer() && self.dereferenceable_or_null > 0 {
            self.require_object(cx, memory, value[0], self.dereferenceable_or_null, memory.is_null(value[0]));
        }
        Ok(value)
    }

    fn require_object(&self, cx: &mut Context, memory: &Memory, pointer: Scalar, size: u64, excused: Term) {
        let g = cx.g;
        let fits = g.bool(size.ilog2() < cx.world.pair.index_bits);
        let mut holds = g.and(fits, memory.is_dereferenceable(cx, pointer, cx.world.word(size)));
        if self.writable {
            holds = g.and(holds, g.not(memory.is_read_only(memory.resolve(cx.facts(), pointer).block)));
        }
        cx.ub(g.not(g.or(excused, holds)), "a pointer is not dereferenceable as claimed");
    }

    /// Like `apply`, for a value that the function goes on to use. Older versions take it to stay dereferenceable.
    pub fn apply_to_result(&self, cx: &mut Context, memory: &mut Memory, ty: TypeId, value: Value) -> Exec<Value> {
        let value = self.apply(cx, memory, ty, value)?;
        let claims_object = self.dereferenceable.max(self.dereferenceable_or_null) > 0;
        if let Some(pointer) = value.first().filter(|it| it.is_pointer() && claims_object) {
            memory.speculable.push(pointer.block);
            if !cx.has(Feature::DereferenceableAtPoint) && cx.side == Side::Source {
                memory.lasting.push((cx.guard(), pointer.block));
            }
        }
        Ok(value)
    }
}

/// Applies the metadata of a load or a call to its result.
pub fn apply_metadata(cx: &mut Context, memory: &mut Memory, inst: &Inst, value: Value) -> Exec<Value> {
    if inst.metadata.is_empty() {
        return Ok(value);
    }
    let (g, claims) = (cx.g, Claims::of_metadata(cx.module, inst));
    if cx.has(Feature::BrokenMetadataIsUb) {
        for (&leaf, &scalar) in cx.shape(inst.ty)?.leaves.iter().zip(&value) {
            let is_broken = g.and(g.not(scalar.poison), claims.are_broken_by(cx, memory, leaf, scalar)?);
            cx.ub(is_broken, "a value breaks its metadata");
            // A pass may refine the poison to a value that breaks the claim.
            if cx.side == Side::Source && (claims.nonnull || claims.align > 1 || !claims.ranges.is_empty()) {
                cx.doubt(scalar.poison, Approximation::PoisonUnderMetadata);
            }
        }
    }
    claims.apply_to_result(cx, memory, inst.ty, value)
}
