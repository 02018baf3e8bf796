//! Allocation functions: the C and C++ libraries', and any with `allockind`.
//!
//! An allocation can always succeed, which lets a pass remove it. It can also fail if the heap is short, which is an
//! input, so that a pass may not turn it into a failure.

use crate::semantics::control::call::CallSite;
use crate::semantics::memory::{Content, Request, Storage};
use crate::semantics::{Exec, Machine};
use crate::term::{Choice, FALSE, Input, Signedness, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use gepard_ir::Attribute;

/// What an allocation function does. Numbers are positions of arguments.
#[derive(Default)]
struct Allocator {
    size: Option<(usize, Option<usize>)>,
    align: Option<usize>,
    /// The object to free, after copying it if there is a new one.
    old: Option<usize>,
    allocates: bool,
    zeroed: bool,
    never_fails: bool,
    /// Whether it aligns for any fundamental type that fits.
    standard: bool,
}

impl Allocator {
    fn of_library(name: &str, leaves: &[Leaf], result: &[Leaf]) -> Option<Self> {
        use Leaf::{Int, Pointer};
        let new = Self { size: Some((0, None)), allocates: true, standard: true, ..Self::default() };
        Some(match (name, leaves, result) {
            ("malloc", [Int(_)], [Pointer]) => new,
            ("calloc", [Int(_), Int(_)], [Pointer]) => Self { size: Some((0, Some(1))), zeroed: true, ..new },
            ("realloc", [Pointer, Int(_)], [Pointer]) => Self { size: Some((1, None)), old: Some(0), ..new },
            ("aligned_alloc", [Int(_), Int(_)], [Pointer]) => {
                Self { size: Some((1, None)), align: Some(0), standard: false, ..new }
            }
            ("_Znwm" | "_Znam" | "_Znwj" | "_Znaj", [Int(_)], [Pointer]) => Self { never_fails: true, ..new },
            ("free" | "_ZdlPv" | "_ZdaPv", [Pointer], [])
            | ("_ZdlPvm" | "_ZdaPvm" | "_ZdlPvj" | "_ZdaPvj", [Pointer, Int(_)], []) => {
                Self { old: Some(0), ..Self::default() }
            }
            _ => return None,
        })
    }

    fn of_attributes(site: &CallSite, result: &[Leaf]) -> Option<Self> {
        let Attribute::Other(_, kinds) = site.attribute("allockind")? else { return None };
        let has = |kind: &str| kinds.trim_matches('"').split(',').any(|listed| listed == kind);
        let marked = |name: &str| {
            let declared = |index: usize| {
                site.callee.and_then(|callee| callee.params.get(index)).is_some_and(|param| param.attributes.has(name))
            };
            (0..site.args.len()).find(|&index| site.call.args[index].has(name) || declared(index))
        };
        let allocates = has("alloc") || has("realloc");
        let old = if has("free") || has("realloc") { Some(marked("allocptr")?) } else { None };
        let fits = if allocates { result == [Leaf::Pointer] } else { result.is_empty() };
        fits.then(|| Self {
            size: size_arguments(site),
            align: marked("allocalign"),
            old,
            allocates,
            zeroed: has("zeroed"),
            ..Self::default()
        })
    }
}

pub fn is_allocator(name: &str, site: &CallSite, leaves: &[Leaf], result: &[Leaf]) -> bool {
    Allocator::of_library(name, leaves, result).or_else(|| Allocator::of_attributes(site, result)).is_some()
}

fn size_arguments(site: &CallSite) -> Option<(usize, Option<usize>)> {
    let &Attribute::AllocSize(size, count) = site.attribute("allocsize")? else { return None };
    Some((size as usize, count.map(|count| count as usize)))
}

impl Machine<'_> {
    /// The size that `allocsize` gives, and whether it is too large for an object.
    pub(in crate::semantics) fn requested_size(&self, site: &CallSite) -> Option<(Term, Term)> {
        self.size_from(&site.args, size_arguments(site)?)
    }

    fn size_from(&self, args: &[Value], (size, count): (usize, Option<usize>)) -> Option<(Term, Term)> {
        let (g, pair) = (self.g, self.world.pair);
        let factor = |index: usize| Some(self.world.settle_term(args.get(index)?.first()?.bits));
        let (size, count) = (factor(size)?, count.map_or(Some(TRUE), factor)?);
        let width = g.width(size).max(g.width(count)).max(pair.pointer_bits);
        let (size, count) = (g.zext(size, width), g.zext(count, width));
        let product = g.mul(size, count);
        let too_large = g.or(
            g.mul_overflows(Signedness::Unsigned, size, count),
            self.truncation_loses(false, product, pair.spaces.get(0).index_bits - 1),
        );
        Some((g.zext(product, pair.pointer_bits), too_large))
    }

    /// `None` if the callee is no allocation function.
    pub(in crate::semantics) fn heap_call(
        &mut self,
        builtin: bool,
        name: &str,
        site: &CallSite,
        leaves: &[Leaf],
    ) -> Exec<Option<Value>> {
        let (g, result) = (self.g, self.shape(site.inst.ty)?);
        let known = Allocator::of_library(name, leaves, &result.leaves).filter(|_| builtin);
        let Some(allocator) = known.or_else(|| Allocator::of_attributes(site, &result.leaves)) else { return Ok(None) };
        let args: Vec<Value> = site
            .args
            .iter()
            .map(|arg| self.well_defined(arg, "a poison or undef argument of an allocation function"))
            .collect();
        let old = allocator.old.map(|index| args[index][0]).filter(|old| old.is_pointer());
        if !allocator.allocates {
            if let Some(old) = old {
                self.free(old, TRUE);
            }
            return Ok(Some(Value::new()));
        }

        self.note_errno(&site.contract());
        let any_size = || {
            (
                g.zext(
                    self.world.input(
                        Input::CallAllocates,
                        self.world.pair.spaces.get(0).index_bits - 2,
                        &[g.zero(crate::semantics::outcome::TOKEN_BITS)],
                    ),
                    self.world.pair.pointer_bits,
                ),
                FALSE,
            )
        };
        let (size, too_large) = allocator.size.and_then(|size| self.size_from(&args, size)).unwrap_or_else(any_size);
        let claimed = site.callee.and_then(|callee| callee.ret_attributes.int("align")).max(site.call.ret.int("align"));
        let natural =
            g.value_u64(size).filter(|&size| allocator.standard && size > 0).map(|size| 1 << size.ilog2().min(3));
        let asked =
            allocator.align.map(|index| g.value_u64(args[index][0].bits).filter(|align| align.is_power_of_two()));
        if asked == Some(None) {
            return self.unsupported("an allocation whose alignment is not a constant power of two");
        }
        let align = [claimed, natural, asked.flatten()].into_iter().flatten().max().unwrap_or(1);
        let fails = if allocator.never_fails || site.call.ret.has("nonnull") {
            // It would throw, which is not followed.
            self.exceed(too_large);
            FALSE
        } else {
            g.or(too_large, g.and(self.world.input(Input::HeapIsShort, 1, &[]), self.choose(Choice::Other, 0, FALSE)))
        };
        let label = site
            .inst
            .name
            .as_ref()
            .map_or_else(|| format!("@{name}{}", self.out.memory.locals.len()), |name| format!("%{name}"));
        let fresh =
            self.allocate(Request { name: &label, storage: Storage::Heap, size, align, space: 0 }, g.not(fails));
        if allocator.zeroed {
            self.write(fresh.into(), size, 1, Content::Fill(self.out.memory.number_byte(g.zero(8), FALSE)));
        }
        if let Some(old) = old {
            let old = self.free(old, g.not(fails));
            let old_size = self.out.memory.size(old.block);
            self.write(fresh.into(), g.ite(g.ult(old_size, size), old_size, size), 1, Content::Copy(old.into()));
        }
        Ok(Some([Scalar::select(g, fails, self.zero(Leaf::Pointer), fresh)].into()))
    }

    /// Checks that the pointer is null or the start of a live heap object, and frees that where `happens` holds.
    fn free(&mut self, pointer: Scalar, happens: Term) -> Scalar {
        let (g, memory) = (self.g, &self.out.memory);
        let (null, resolved) = (memory.is_null(pointer), memory.resolve(&self.facts, pointer));
        let valid = g.all([
            g.is_zero(resolved.bits),
            memory.is_heap(resolved.block),
            memory.is_alive(&self.facts, resolved.block),
        ]);
        // A heap object is not at null, which spares the look at its address.
        self.ub(g.not(g.or(valid, null)), "a free of what is not a live heap object");
        self.check_free(g.and(happens, valid), resolved);
        self.out.memory.free(self.here(g.and(happens, valid)), resolved.block);
        Scalar { block: g.ite(valid, resolved.block, self.world.block(crate::world::block::NONE)), ..resolved }
    }
}
