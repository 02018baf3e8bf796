//! Allocators, known by name or by `allockind`.

use super::Machine;
use crate::memory::{Byte, Storage};
use crate::promises::Touch;
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if, undefined_if};
use gepard_ir::{Attribute, AttributeKind, Function, Global, ModRef};

/// What this context's allocators align to.
const ALIGN: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Uninitialized,
    Zeroed,
    Unspecified,
}

/// A function that frees, allocates, or does both as `realloc` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Allocator<'a> {
    pub family: &'a str,
    /// The argument that it frees.
    old: Option<usize>,
    /// The arguments whose product is the new size.
    size: Option<(u32, Option<u32>)>,
    contents: Contents,
    may_fail: bool,
}

impl<'a> Allocator<'a> {
    pub fn of(global: &'a Global) -> Step<Option<Self>> {
        let Some(function) = global.function().filter(|it| it.is_declaration()) else { return Ok(None) };
        let size = Some((0, None));
        let malloc = Self { family: "malloc", old: None, size, contents: Contents::Uninitialized, may_fail: true };
        let free = Self { old: Some(0), size: None, ..malloc };
        Ok(Some(match (global.name.as_str(), function.params.len()) {
            ("malloc", 1) => malloc,
            ("calloc", 2) => Self { size: Some((0, Some(1))), contents: Contents::Zeroed, ..malloc },
            ("realloc", 2) => Self { size: Some((1, None)), ..free },
            ("free", 1) => free,
            (family @ ("_Znwm" | "_Znam"), 1) => Self { family, may_fail: false, ..malloc },
            ("_ZdlPv", 1) => Self { family: "_Znwm", ..free },
            ("_ZdaPv", 1) => Self { family: "_Znam", ..free },
            _ => return Self::by_attributes(function),
        }))
    }

    fn by_attributes(function: &'a Function) -> Step<Option<Self>> {
        let Some(Attribute::Other(_, words)) = function.attributes.get(AttributeKind::AllocKind) else {
            return Ok(None);
        };
        let says = |word| words.trim_matches('"').split(',').any(|it| it == word);
        let marked = |kind| function.params.iter().position(|param| param.attributes.has(kind));
        let old = marked(AttributeKind::AllocPtr);
        let size = match function.attributes.get(AttributeKind::AllocSize) {
            Some(&Attribute::AllocSize(size, count)) => Some((size, count)),
            _ => None,
        };
        let is_described = match (old, size) {
            (None, Some(_)) => says("alloc"),
            (Some(_), Some(_)) => says("realloc"),
            (Some(_), None) => says("free"),
            (None, None) => false,
        };
        cannot_say_if(!is_described || marked(AttributeKind::AllocAlign).is_some(), "an allocator")?;
        let contents = match (says("uninitialized"), says("zeroed")) {
            (true, _) => Contents::Uninitialized,
            (_, true) => Contents::Zeroed,
            _ => Contents::Unspecified,
        };
        let family =
            function.attributes.text("alloc-family").ok_or(Stop::CannotSay("an allocator without a family"))?;
        Ok(Some(Self { family, old, size, contents, may_fail: true }))
    }
}

/// The bytes that `allocsize` promises.
pub fn requested_size(arguments: &[Value], size: u32, count: Option<u32>) -> Step<u64> {
    [size].into_iter().chain(count).try_fold(1u64, |product, index| {
        let factor = arguments.get(index as usize).ok_or(Stop::CannotSay("a missing size"))?.scalar()?;
        cannot_say_if(!factor.is_well_defined() || factor.kind == Kind::Pointer, "an undefined size")?;
        Ok(product.saturating_mul(factor.bits))
    })
}

impl Machine<'_> {
    pub(super) fn run_allocator(&mut self, allocator: &Allocator, arguments: &[Value]) -> Step<Value> {
        let old = allocator.old.and_then(|index| arguments.get(index)).map_or(Ok(Scalar::NULL), Value::scalar)?;
        let Some((size, count)) = allocator.size else {
            return self.free(old, Some(allocator.family)).map(|()| Value::VOID);
        };
        let size = requested_size(arguments, size, count)?;
        cannot_say_if(size == 0, "an empty allocation")?;
        self.touch_inaccessible(ModRef::all())?;
        if allocator.may_fail {
            self.allocations += 1;
            if self.failing.checked_shr(self.allocations - 1).is_some_and(|bits| bits & 1 == 1) {
                self.doubtful_if(
                    !old.is_null() && self.freeable(old, Some(allocator.family)).is_err(),
                    "a bad realloc",
                )?;
                return Ok(Scalar::NULL.into());
            }
        }
        let filler = match allocator.contents {
            Contents::Uninitialized => Byte::undef(),
            Contents::Zeroed => Byte::number(Scalar::new(Kind::BYTE, 0)),
            Contents::Unspecified => Byte::number(Scalar::new(Kind::BYTE, self.context.seed)),
        };
        self.free(old, Some(allocator.family))?;
        let new = self.allocate(Storage::Heap(allocator.family.to_owned()), size, ALIGN, filler)?;
        let kept = self.object_of(old).map(|object| object.cells.clone()).unwrap_or_default();
        let cells = &mut self.objects.last_mut().expect("it was just made").cells;
        cells.iter_mut().zip(kept).for_each(|(cell, kept)| cell.byte = kept.byte);
        Ok(new.into())
    }

    fn freeable(&self, pointer: Scalar, family: Option<&str>) -> Step<usize> {
        let index = self.reach(pointer, 0, Touch::Free)?;
        let object = &self.objects[index];
        let is_of_family = matches!(&object.storage, Storage::Heap(own) if family.is_none_or(|family| family == own));
        undefined_if(!is_of_family || object.base != pointer.bits, "a free of what that allocator did not return")?;
        Ok(index)
    }

    /// Without a family, it uses the right one.
    pub(crate) fn free(&mut self, pointer: Scalar, family: Option<&str>) -> Step {
        if pointer.is_null() {
            return Ok(());
        }
        let index = self.freeable(pointer, family)?;
        self.touch_inaccessible(ModRef::all())?;
        self.may_free(pointer, index)?;
        self.claim_bytes(pointer, self.objects[index].size(), Touch::Free)?;
        self.objects[index].is_alive = false;
        self.changes += 1;
        Ok(())
    }
}
