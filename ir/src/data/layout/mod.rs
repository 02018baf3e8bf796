//! Sizes, alignments and offsets, as the LangRef's "Data Layout" defines them.

mod parse;

use crate::{Feature, Type, TypeId, Types};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Alignment {
    abi: u64,
    preferred: u64,
}

impl Alignment {
    const fn both(bytes: u64) -> Self {
        Self { abi: bytes, preferred: bytes }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pointer {
    bits: u32,
    index_bits: u32,
    align: Alignment,
}

/// A `target datalayout`. Two are equal when they describe the same target, however they are spelled.
#[derive(Clone, Debug, Default)]
pub struct DataLayout {
    text: String,
    rules: Rules,
    /// What a version needs to read `text`.
    features: Vec<Feature>,
    /// Without it, a scalable vector has no size.
    pub vscale: Option<u32>,
}

impl PartialEq for DataLayout {
    fn eq(&self, other: &Self) -> bool {
        self.rules == other.rules
    }
}

impl Eq for DataLayout {}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Rules {
    big_endian: bool,
    pointers: BTreeMap<u32, Pointer>,
    non_integral: Vec<u32>,
    /// The address spaces whose null is all ones.
    all_ones_null: BTreeSet<u32>,
    space_names: BTreeMap<String, u32>,
    /// Whether a vector that `vectors` does not list is aligned as its elements are.
    element_aligned_vectors: bool,
    ints: BTreeMap<u64, Alignment>,
    floats: BTreeMap<u64, Alignment>,
    vectors: BTreeMap<u64, Alignment>,
    aggregate: Alignment,
    program_space: u32,
    alloca_space: u32,
    globals_space: u32,
    /// The other specifications as they are written, by their first letter.
    others: BTreeMap<char, String>,
}

impl Default for Rules {
    fn default() -> Self {
        let natural = |widths: &[u64]| widths.iter().map(|&bits| (bits, Alignment::both(bits.div_ceil(8)))).collect();
        let mut ints: BTreeMap<u64, Alignment> = natural(&[1, 8, 16, 32]);
        ints.insert(64, Alignment { abi: 4, preferred: 8 });
        Self {
            big_endian: false,
            pointers: BTreeMap::from([(0, Pointer { bits: 64, index_bits: 64, align: Alignment::both(8) })]),
            non_integral: Vec::new(),
            all_ones_null: BTreeSet::new(),
            space_names: BTreeMap::new(),
            element_aligned_vectors: false,
            ints,
            floats: natural(&[16, 32, 64, 128]),
            vectors: natural(&[64, 128]),
            aggregate: Alignment { abi: 1, preferred: 8 },
            program_space: 0,
            alloca_space: 0,
            globals_space: 0,
            others: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Copy)]
struct Shape {
    bits: Option<u64>,
    align: Alignment,
}

impl Shape {
    fn alloc_size(self) -> Option<u64> {
        self.bits?.div_ceil(8).checked_next_multiple_of(self.align.abi)
    }
}

/// The shapes of the structs met during one query, which keeps it linear in the number of distinct types.
type Memo = FxHashMap<TypeId, Shape>;

impl DataLayout {
    /// As it was spelled; empty for the default.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn big_endian(&self) -> bool {
        self.rules.big_endian
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).bits
    }

    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    /// The alignment of a pointer to a function that states `align`.
    pub fn function_pointer_align(&self, align: u64) -> u64 {
        let Some((kind, bits)) = self.rules.others.get(&'F').and_then(|it| it.split_at_checked(1)) else {
            return align;
        };
        let least = bits.parse::<u64>().map_or(1, |bits| (bits / 8).max(1));
        if kind == "i" { least } else { least.max(align) }
    }

    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.rules.non_integral.contains(&address_space)
    }

    /// Whether `null` is the address zero. An address space without a specification follows that of space 0.
    pub fn null_is_zero(&self, address_space: u32) -> bool {
        let specified = if self.rules.pointers.contains_key(&address_space) { address_space } else { 0 };
        !self.rules.all_ones_null.contains(&specified)
    }

    pub(crate) fn named_address_space(&self, name: &str) -> Option<u32> {
        self.rules.space_names.get(name).copied()
    }

    pub(crate) fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Where functions live unless they say otherwise.
    pub fn program_address_space(&self) -> u32 {
        self.rules.program_space
    }

    pub fn alloca_address_space(&self) -> u32 {
        self.rules.alloca_space
    }

    pub fn globals_address_space(&self) -> u32 {
        self.rules.globals_space
    }

    /// `None` if the type is unsized, or scalable without a `vscale`, or if the size overflows; so for the other sizes.
    pub fn size_in_bits(&self, types: &Types, ty: TypeId) -> Option<u64> {
        self.shape(types, ty, &mut Memo::default()).bits
    }

    /// The bytes that a store may overwrite.
    pub fn store_size(&self, types: &Types, ty: TypeId) -> Option<u64> {
        Some(self.size_in_bits(types, ty)?.div_ceil(8))
    }

    /// The bytes between consecutive elements of an array.
    pub fn alloc_size(&self, types: &Types, ty: TypeId) -> Option<u64> {
        self.shape(types, ty, &mut Memo::default()).alloc_size()
    }

    /// In bytes; 1 for an unsized type.
    pub fn abi_align(&self, types: &Types, ty: TypeId) -> u64 {
        self.shape(types, ty, &mut Memo::default()).align.abi
    }

    pub fn preferred_align(&self, types: &Types, ty: TypeId) -> u64 {
        self.shape(types, ty, &mut Memo::default()).align.preferred
    }

    /// In bytes; `None` if there is no such field or one before it has no size.
    pub fn field_offset(&self, types: &Types, struct_ty: TypeId, index: usize) -> Option<u64> {
        let Type::Struct { fields, packed, .. } = &types[struct_ty] else { return None };
        let memo = &mut Memo::default();
        let align = self.shape(types, *fields.get(index)?, memo).align.abi;
        let (end, _) = self.place_fields(types, &fields[..index], *packed, memo);
        end?.checked_next_multiple_of(if *packed { 1 } else { align })
    }

    fn pointer(&self, address_space: u32) -> &Pointer {
        self.rules.pointers.get(&address_space).unwrap_or_else(|| &self.rules.pointers[&0])
    }

    /// Where the last field ends, and the strictest alignment among them.
    fn place_fields(&self, types: &Types, fields: &[TypeId], packed: bool, memo: &mut Memo) -> (Option<u64>, u64) {
        fields.iter().fold((Some(0), 1), |(end, strictest), &field| {
            let shape = self.shape(types, field, memo);
            let align = if packed { 1 } else { shape.align.abi };
            let end = end.and_then(|end| end.checked_next_multiple_of(align)?.checked_add(shape.alloc_size()?));
            (end, strictest.max(align))
        })
    }

    fn shape(&self, types: &Types, ty: TypeId, memo: &mut Memo) -> Shape {
        let exact_or_natural = |table: &BTreeMap<u64, Alignment>, bits: u64| {
            table.get(&bits).copied().unwrap_or(Alignment::both(bits.div_ceil(8).next_power_of_two()))
        };
        match &types[ty] {
            &(Type::Int(bits) | Type::Byte(bits)) => {
                let ints = &self.rules.ints;
                let rule = ints.range(u64::from(bits)..).next().or(ints.last_key_value());
                Shape { bits: Some(bits.into()), align: rule.map_or(Alignment::both(1), |(_, &align)| align) }
            }
            Type::Float(kind) => {
                let bits = kind.bits().into();
                Shape { bits: Some(bits), align: exact_or_natural(&self.rules.floats, bits) }
            }
            &Type::Ptr(space) => {
                Shape { bits: Some(self.pointer_bits(space).into()), align: self.pointer(space).align }
            }
            &Type::Vector { element, len, scalable } => {
                let element = self.shape(types, element, memo);
                let bits = element.bits.and_then(|bits| bits.checked_mul(len.into()));
                let (listed, size) = (&self.rules.vectors, bits.unwrap_or(8));
                let follows_element = self.rules.element_aligned_vectors && !listed.contains_key(&size);
                let align = if follows_element { element.align } else { exact_or_natural(listed, size) };
                // Padding would be repeated with each part of the vector.
                let scaled =
                    |bits: u64| bits.checked_mul(self.vscale?.into()).filter(|_| bits.is_multiple_of(8 * align.abi));
                Shape { bits: if scalable { bits.and_then(scaled) } else { bits }, align }
            }
            &Type::Array { element, len } => {
                let element = self.shape(types, element, memo);
                Shape { bits: element.alloc_size().and_then(|size| size.checked_mul(len)?.checked_mul(8)), ..element }
            }
            Type::Struct { fields, packed, .. } => {
                if let Some(&shape) = memo.get(&ty) {
                    return shape;
                }
                let (end, strictest) = self.place_fields(types, fields, *packed, memo);
                let bits = end.and_then(|end| end.checked_next_multiple_of(strictest)?.checked_mul(8));
                let abi = if *packed { 1 } else { strictest.max(self.rules.aggregate.abi) };
                let shape =
                    Shape { bits, align: Alignment { abi, preferred: strictest.max(self.rules.aggregate.preferred) } };
                memo.insert(ty, shape);
                shape
            }
            _ => Shape { bits: None, align: Alignment::both(1) },
        }
    }
}
