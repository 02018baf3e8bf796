//! Address spaces. All lie in one flat memory, of which a narrower one reaches only the low part, so pointers of
//! different spaces may alias. Offsets and addresses have the width of the widest space.

use std::collections::BTreeSet;

use super::usage::Usage;
use crate::term::{Graph, Signedness, Term};
use crate::value::origin;
use gepard_ir::{AttributeKind, Function, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Space {
    pub pointer_bits: u32,
    pub index_bits: u32,
    /// Whether an object may lie at address zero.
    pub null_is_valid: bool,
    pub is_integral: bool,
}

/// The address spaces that two modules use, by number.
pub struct Spaces(Vec<(u32, Space)>);

impl Spaces {
    /// For a run of the function `root`. The error names what has no semantics.
    pub fn new(modules: [&Module; 2], usage: [&Usage; 2], root: Option<&Function>) -> Result<Self, String> {
        let null_is_valid = root.is_some_and(|root| root.attributes.has(AttributeKind::NullPointerIsValid));
        let numbers: BTreeSet<u32> = usage.into_iter().flat_map(Usage::address_spaces).chain([0]).collect();
        let limit = 1 + (origin::CAST >> origin::FIRST_CAST_BIT) as usize;
        if numbers.len() > limit {
            return Err(format!("more than {limit} address spaces"));
        }
        let describe = |number: u32| {
            let [space, other] = modules.map(|module| Space {
                pointer_bits: module.layout.pointer_bits(number),
                index_bits: module.layout.index_bits(number),
                null_is_valid: null_is_valid || number != 0,
                is_integral: !module.layout.is_non_integral(number),
            });
            let Space { pointer_bits, index_bits, .. } = space;
            if space != other {
                Err("a data layout with other pointers than the source's".into())
            } else if !modules.iter().all(|module| module.layout.null_is_zero(number)) {
                Err(format!("a null pointer that is not zero in address space {number}"))
            } else if !pointer_bits.is_multiple_of(8) || pointer_bits > 128 || !(8..=64).contains(&index_bits) {
                Err(format!("pointers of {pointer_bits} bits with {index_bits}-bit indices"))
            } else {
                Ok((number, space))
            }
        };
        numbers.into_iter().map(describe).collect::<Result<_, _>>().map(Self)
    }

    pub fn position(&self, number: u32) -> usize {
        self.0.iter().position(|entry| entry.0 == number).expect("every space of the modules is listed")
    }

    pub fn get(&self, number: u32) -> Space {
        self.0[self.position(number)].1
    }

    pub fn are_several(&self) -> bool {
        self.0.len() > 1
    }

    /// The space that holds all the others.
    pub fn flat(&self) -> Space {
        self.0.iter().fold(self.0[0].1, |flat, (_, space)| Space {
            pointer_bits: flat.pointer_bits.max(space.pointer_bits),
            index_bits: flat.index_bits.max(space.index_bits),
            null_is_valid: flat.null_is_valid || space.null_is_valid,
            is_integral: true,
        })
    }

    pub fn narrowest_index(&self) -> u32 {
        self.0.iter().map(|entry| entry.1.index_bits).fold(u32::MAX, u32::min)
    }
}

/// A range of addresses that an object takes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub base: Term,
    pub size: Term,
    /// Whether the object exists.
    pub present: Term,
    pub space: Space,
}

impl Extent {
    /// The object lies in its space, is not at null, does not wrap, and has a size that fits the signed index type.
    pub fn fits(self, g: &Graph) -> Term {
        let Space { pointer_bits, index_bits, null_is_valid, .. } = self.space;
        let (base, size) = (g.extract(self.base, 0, index_bits), g.extract(self.size, 0, index_bits));
        g.implies(
            self.present,
            g.all([
                g.or(g.bool(null_is_valid), g.not(g.is_zero(base))),
                g.has_only_bits(self.base, pointer_bits),
                g.has_only_bits(self.size, index_bits - 1),
                g.not(g.add_overflows(Signedness::Unsigned, base, size)),
            ]),
        )
    }

    pub fn apart(self, g: &Graph, other: Extent) -> Term {
        let before = |a: Extent, b: Extent| g.ule(g.add(a.base, a.size), b.base);
        let occupied = g.all([self.present, other.present, g.not(g.is_zero(self.size)), g.not(g.is_zero(other.size))]);
        g.implies(occupied, g.or(before(self, other), before(other, self)))
    }

    pub fn holds(self, g: &Graph, address: Term) -> Term {
        g.and(self.present, g.ult(g.sub(address, self.base), self.size))
    }
}
