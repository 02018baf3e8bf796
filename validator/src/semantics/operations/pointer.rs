//! `getelementptr`, and what else looks at an address.

use super::Operation;
use super::integer::{compare_by, exceeds_signed, exceeds_unsigned};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Memory;
use crate::term::{FALSE, Input, Key, Signedness, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::{Space, block};
use crate::{Approximation, Side};
use gepard_ir::{Feature, Flags, Global, IntPredicate, Type, TypeId, UnnamedAddr};

/// How one index of a GEP moves the pointer.
enum Stride {
    Scale(u64),
    Field(u64),
}

/// What the lanes of a GEP share.
struct Gep {
    space: Space,
    flags: Flags,
    strides: Vec<Stride>,
}

fn strides(cx: &Context, source: TypeId, indices: &[Value]) -> Exec<Vec<Stride>> {
    let (types, layout) = (&cx.module.types, &cx.module.layout);
    let Some((_, inner)) = indices.split_first() else { return Ok(Vec::new()) };
    let (mut strides, mut ty) = (vec![Stride::Scale(cx.alloc_size(source)?)], source);
    for index in inner {
        let field = cx.g.value_u64(index[0].bits).filter(|_| matches!(types[ty], Type::Struct { .. }));
        let Some(member) = types.member(ty, field.unwrap_or(0)) else { return cx.unsupported("this getelementptr") };
        strides.push(match field.and_then(|field| layout.field_offset(types, ty, field as usize)) {
            Some(offset) => Stride::Field(offset),
            None => Stride::Scale(cx.alloc_size(member)?),
        });
        if types.lanes(ty).is_some() && layout.size_in_bits(types, member) != Some(8 * cx.alloc_size(member)?) {
            return cx.unsupported("a getelementptr into a vector whose elements are padded");
        }
        ty = member;
    }
    Ok(strides)
}

pub fn gep(cx: &mut Context, memory: &Memory, source: TypeId, flags: Flags, operation: &Operation) -> Exec<Value> {
    let operands = operation.operands;
    let strides = strides(cx, source, &operands[1..])?;
    let lanes = cx.shape(operation.ty)?.leaves.len();
    let gep = Gep { space: memory.space(cx.space_of(operation.ty)?), flags, strides };
    let lane = |lane: usize| {
        let pick = |value: &Value| value[lane.min(value.len() - 1)];
        let (base, indices): (_, Vec<Scalar>) = (pick(&operands[0]), operands[1..].iter().map(pick).collect());
        gep.apply(cx, memory, gep.anchored(memory, base), &indices)
    };
    Ok((0..lanes).map(lane).collect())
}

impl Gep {
    /// All that is in bounds of null lies in the one object there.
    fn anchored(&self, memory: &Memory, base: Scalar) -> Scalar {
        let (world, g) = (memory.world, memory.g());
        if !self.space.null_is_valid || !self.flags.contains(Flags::INBOUNDS) {
            return base;
        }
        match g.and(memory.is_block(base.block, block::WILD), g.is_zero(base.bits)) {
            FALSE => base,
            is_null => {
                let block = world.owner(world.word(0));
                let is_there = g.and(g.is_zero(memory.base(block)), g.not(g.is_zero(memory.size(block))));
                Scalar { block: g.ite(is_null, g.ite(is_there, block, world.block(block::NONE)), base.block), ..base }
            }
        }
    }

    fn apply(&self, cx: &mut Context, memory: &Memory, base: Scalar, indices: &[Scalar]) -> Scalar {
        let (g, width) = (cx.g, self.space.index_bits);
        let in_bounds = self.flags.contains(Flags::INBOUNDS);
        let signed = self.flags.intersects(Flags::INBOUNDS | Flags::NUSW);
        let unsigned = self.flags.contains(Flags::NUW);
        let wraps = |overflows: &dyn Fn(Signedness) -> Term| {
            g.or(
                if signed { overflows(Signedness::Signed) } else { FALSE },
                if unsigned { overflows(Signedness::Unsigned) } else { FALSE },
            )
        };
        // An object never wraps, so a pointer that stays inside one needs no look at its address.
        let bounded = if in_bounds { g.not(memory.is_block(base.block, block::WILD)) } else { FALSE };
        let size = if in_bounds { memory.size(base.block) } else { FALSE };
        let outside = |offset: Term| if in_bounds { g.and(bounded, g.ult(size, offset)) } else { FALSE };

        let (mut pointer, mut total) = (base, g.zero(width));
        let (mut broken, mut strays) = (vec![base.poison], vec![outside(base.bits)]);
        let mut moves = FALSE;
        for (stride, index) in self.strides.iter().zip(indices) {
            broken.push(index.poison);
            moves = g.or(moves, g.not(g.is_zero(index.bits)));
            let step = match *stride {
                Stride::Field(offset) => g.int(width, offset),
                Stride::Scale(scale) => {
                    let (count, scale) = (g.sext(index.bits, width), g.int(width, scale));
                    broken.push(wraps(&|signedness| {
                        let exceeds = if signedness.is_signed() { exceeds_signed } else { exceeds_unsigned };
                        g.or(exceeds(g, index.bits, width), g.mul_overflows(signedness, count, scale))
                    }));
                    g.mul(count, scale)
                }
            };
            if g.is_zero(step) == TRUE {
                continue;
            }
            broken.push(wraps(&|signedness| g.add_overflows(signedness, total, step)));
            total = g.add(total, step);
            let before = pointer;
            pointer = if signed { memory.step_within(pointer, step) } else { memory.step(pointer, step) };
            strays.push(outside(pointer.bits));
            if unsigned {
                broken.push(g.and(bounded, g.sign(step)));
            }
            if (signed || unsigned) && bounded != TRUE {
                let address = |pointer: Scalar| g.extract(memory.address(pointer), 0, width);
                let carries = g.add_overflows(Signedness::Unsigned, address(before), step);
                let mut leaves =
                    wraps(&|signedness| if signedness.is_signed() { g.xor(carries, g.sign(step)) } else { carries });
                if in_bounds && !self.space.null_is_valid {
                    leaves = g.or(leaves, g.and(g.is_zero(address(pointer)), g.not(g.is_zero(step))));
                }
                broken.push(g.and(g.not(bounded), leaves));
                if in_bounds {
                    // No object spans half of all addresses.
                    broken.push(g.and(g.sign(total), g.sign(g.neg(total))));
                    broken.push(crosses_objects(cx, g.not(bounded), [before, pointer].map(address)));
                    doubt_leaving_owner(cx, memory, [before, pointer]);
                }
            }
        }
        broken.push(g.and(g.or(moves, g.bool(cx.has(Feature::ZeroIndicesNeedObject))), g.any(strays)));
        Scalar { poison: g.any(broken), ..pointer }
    }
}

/// The source's step from an `inttoptr` is sure to be in bounds only if the object at its start holds its end too.
fn doubt_leaving_owner(cx: &mut Context, memory: &Memory, [from, to]: [Scalar; 2]) {
    if cx.side == Side::Source && !memory.is_segment {
        let (g, owner) = (cx.g, memory.resolve(cx.facts(), from).block);
        let is_outside = |it: Scalar| g.ult(memory.size(owner), memory.distance(memory.base(owner), it.bits));
        let moves = g.and(memory.is_block(from.block, block::WILD), g.ne(from.bits, to.bits));
        cx.doubt(g.and(moves, g.or(is_outside(from), is_outside(to))), Approximation::PointerFromNumber);
    }
}

/// A pointer from `inttoptr` has no object yet, so the environment says which addresses lie apart. A proof then needs
/// the source's steps to connect the ends of each of the target's.
fn crosses_objects(cx: &mut Context, is_wild: Term, ends: [Term; 2]) -> Term {
    let (g, world, key) = (cx.g, cx.world, Key::of("region").then(cx.g.width(ends[0]).into()));
    if !world.pair.usage.iter().any(|it| it.makes_pointers) {
        return FALSE;
    }
    let [from, to] = ends.map(|address| world.input(Input::Opaque(key), 1, &[address]));
    let crosses = g.all([is_wild, world.input(Input::CallerExploits(key), 1, &[]), g.ne(from, to)]);
    cx.doubt(crosses, Approximation::PointerFromNumber);
    crosses
}

/// Pointers compare by address alone.
pub fn compare(cx: &Context, memory: &Memory, predicate: IntPredicate, flags: Flags, both: [Scalar; 2]) -> Scalar {
    let (g, pair) = (cx.g, cx.world.pair);
    let addresses = both.map(|pointer| Scalar::number(memory.address(pointer), pointer.poison));
    let equal = memory.same_address(both[0], both[1]);
    if !cx.has(Feature::ComparesIndexBits) || pair.index_bits == pair.pointer_bits {
        return compare_by(g, predicate, flags, addresses, || equal);
    }
    let [a, b] = addresses.map(|address| Scalar { bits: g.zext(address.bits, pair.index_bits), ..address });
    compare_by(g, predicate, flags, [a, b], || g.eq(a.bits, b.bits))
}

/// The linker may give a constant that is `unnamed_addr` the place of another.
pub fn with_merged_constants(
    cx: &mut Context,
    memory: &Memory,
    predicate: IntPredicate,
    flags: Flags,
    both: [Scalar; 2],
    result: Scalar,
) -> Scalar {
    let (g, pair) = (cx.g, cx.world.pair);
    let is = |pointer: Scalar, fits: fn(&Global) -> bool| {
        let global = |leaf: Term| Some(&pair.modules[0].globals[pair.global_at(g.value_u64(leaf)?)?.ids[0]?]);
        memory.by_block(pointer.block, |leaf| g.bool(global(leaf).is_some_and(fits)))
    };
    let is_fixed = |it: &Global| it.function().is_some() || it.variable().is_some_and(|it| it.constant);
    let has_no_address = g.any(both.map(|it| is(it, |it| it.unnamed_addr == Some(UnnamedAddr::Global))));
    let may_merge =
        g.all(both.map(|it| is(it, is_fixed)).into_iter().chain([has_no_address, g.ne(both[0].block, both[1].block)]));
    if may_merge == FALSE {
        return result;
    }
    let is_merged = g.and(may_merge, cx.world.input(Input::Opaque(Key::of("merged")), 1, &[]));
    cx.doubt(is_merged, Approximation::ReplacedGlobal);
    let [a, b] = both.map(|it| Scalar::number(it.bits, it.poison));
    Scalar::select(g, is_merged, compare_by(g, predicate, flags, [a, b], || g.eq(a.bits, b.bits)), result)
}

/// LLVM still takes pointers that compare equal to have one address.
pub fn doubt_high_bits(cx: &mut Context, memory: &Memory, both: [Scalar; 2]) {
    if !cx.has(Feature::ComparesIndexBits) {
        return;
    }
    let (g, [a, b]) = (cx.g, both.map(|pointer| memory.address(pointer)));
    let [low_a, low_b] = [a, b].map(|address| g.extract(address, 0, cx.world.pair.index_bits));
    cx.doubt(g.and(g.eq(low_a, low_b), g.ne(a, b)), Approximation::BitsAboveIndex);
}

/// Whether `nonnull` is broken. It looks at the bits that a comparison does.
pub fn has_null_address(cx: &mut Context, memory: &Memory, space: u32, pointer: Scalar) -> Term {
    let (g, is_null, width) = (cx.g, memory.is_null(pointer), memory.space(space).index_bits);
    if !cx.has(Feature::ComparesIndexBits) || width == memory.space(space).pointer_bits {
        return is_null;
    }
    let looks_null = g.is_zero(g.extract(memory.address(pointer), 0, width));
    cx.doubt(g.and(looks_null, g.not(is_null)), Approximation::BitsAboveIndex);
    looks_null
}

/// `llvm.ptrmask`.
pub fn mask(memory: &Memory, space: u32, [pointer, mask]: [Scalar; 2]) -> Scalar {
    let (g, width) = (memory.g(), memory.space(space).index_bits);
    let cleared = g.and(g.extract(memory.address(pointer), 0, width), g.not(g.zext(mask.bits, width)));
    let back = g.neg(g.zext(cleared, memory.world.pair.index_bits));
    Scalar { bits: memory.advance(pointer.bits, back), ..pointer }.or_poison(g, mask.poison)
}
