//! Masked accesses: one scalar access for each lane that is on, in order.

use super::predicated;
use crate::Approximation;
use crate::semantics::access::{Monitor, Range, align_at};
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::operations::float::with_fast_math;
use crate::term::{FALSE, TRUE};
use crate::value::{Scalar, Shape, Value};
use gepard_ir::{AttributeKind, Intrinsic, ModRef, Type, TypeId};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
enum Addressing {
    /// One pointer, to the first lane.
    Adjacent,
    /// One pointer, to the lanes that are on.
    Packed,
    /// One pointer, and so many bytes from lane to lane.
    Strided(Scalar),
    /// A pointer for each lane.
    Scattered,
}

struct Masked<'m> {
    addressing: Addressing,
    access: ModRef,
    pointers: &'m Value,
    /// Of the pointer. Zero stands for that of an element.
    align: u64,
    mask: Value,
    /// What is stored, or what a lane that is off gives.
    data: Value,
    ty: TypeId,
}

pub fn access(cx: &mut Context, monitor: &mut Monitor, intrinsic: Intrinsic, call: &Invocation) -> Exec<Option<Value>> {
    use Intrinsic as I;
    let stores = cx.module.types[call.ty()] == Type::Void;
    let first = usize::from(stores);
    let Some((pointers, rest)) = call.args.get(first..).and_then(<[Value]>::split_first) else { return Ok(None) };
    let ty = if stores { call.types[0] } else { call.ty() };
    let is_predicated = !matches!(
        intrinsic,
        I::MaskedLoad | I::MaskedGather | I::ExpandLoad | I::MaskedStore | I::MaskedScatter | I::CompressStore
    );
    let (rest, data) = match rest.split_last() {
        _ if stores => (rest, call.args[0].clone()),
        Some((data, rest)) if !is_predicated => (rest, data.clone()),
        _ => (rest, cx.poison_value(ty)?),
    };
    let addressing = match intrinsic {
        I::MaskedGather | I::MaskedScatter | I::VpGather | I::VpScatter => Addressing::Scattered,
        I::ExpandLoad | I::CompressStore => Addressing::Packed,
        I::VpStridedLoad | I::VpStridedStore => Addressing::Strided(rest[0][0]),
        _ => Addressing::Adjacent,
    };
    let stated = call.attributes_of(first).find_map(|it| it.int(AttributeKind::Align));
    let (mask, align) = match rest {
        [.., mask, length] if is_predicated => {
            let whole =
                if addressing == Addressing::Adjacent { cx.module.layout.abi_align(&cx.module.types, ty) } else { 0 };
            (predicated::active(cx, mask, length), stated.unwrap_or(whole))
        }
        // Older versions take the alignment as an argument.
        [align, mask] => (mask.clone(), align.first().and_then(|it| cx.g.value_u64(it.bits)).unwrap_or(1)),
        [mask] => (mask.clone(), 1),
        _ => return Ok(None),
    };
    let access = if stores { ModRef::WRITE } else { ModRef::READ };
    let effects = call.contract().effects;
    if addressing == Addressing::Scattered && effects.argument.contains(access) != effects.other.contains(access) {
        cx.doubt(TRUE, Approximation::MemberAsArgument);
        cx.gap(Approximation::MemberAsArgument);
    }
    let value = Masked { addressing, access, pointers, align, mask, data, ty }.run(cx, monitor, call)?;
    value
        .map(|value| if stores { Ok(Value::new()) } else { with_fast_math(cx, call.call.flags, ty, value) })
        .transpose()
}

impl Masked<'_> {
    /// The shape of a lane, and the alignment. `None` if the operands do not fit together.
    fn layout(&self, cx: &Context) -> Exec<Option<(Rc<Shape>, u64)>> {
        let (g, Type::Vector { element, .. }) = (cx.g, &cx.module.types[self.ty]) else { return Ok(None) };
        let (shape, pointer_count) =
            (cx.shape(*element)?, if self.addressing == Addressing::Scattered { self.data.len() } else { 1 });
        let width = shape.leaves[0].bits(cx.world.pair.pointer_bits);
        let is_well_formed = (self.pointers.len() == pointer_count && self.pointers[0].is_pointer())
            && (self.mask.len() == self.data.len() && g.width(self.mask[0].bits) == 1)
            && (g.width(self.data[0].bits) == width && width.is_multiple_of(8));
        let align = if self.align == 0 { cx.module.layout.abi_align(&cx.module.types, *element) } else { self.align };
        Ok(is_well_formed.then_some((shape, align)))
    }

    /// Returns the data, with the lanes that were loaded.
    fn run(&self, cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Exec<Option<Value>> {
        let Some((shape, align)) = self.layout(cx)? else { return Ok(None) };
        let (g, entered, site, size) = (cx.g, cx.guard(), cx.point.site, cx.world.word(shape.size));
        let (mut data, mut offset) = (self.data.clone(), cx.world.word(0));
        let (mut is_begun, mut object) = (FALSE, self.pointers[0].block);
        cx.doubt(cx.world.may_hold_undef(&self.mask), Approximation::PoisonMask);
        for (lane, on) in cx.world.settle(&self.mask).into_iter().enumerate() {
            cx.doubt(on.poison, Approximation::PoisonMask);
            cx.ub(on.poison, "a mask with a poison lane");
            let mut base = self.pointers[lane.min(self.pointers.len() - 1)];
            let (step, own_align) = match self.addressing {
                Addressing::Adjacent => (size, align_at(align, lane as u64 * shape.size)),
                Addressing::Packed => (g.ite(on.bits, size, cx.world.word(0)), 1),
                Addressing::Strided(stride) => {
                    base = base.or_poison(g, stride.poison);
                    (g.sext(stride.bits, cx.world.pair.pointer_bits), align)
                }
                Addressing::Scattered => (cx.world.word(0), align),
            };
            let pointer = Scalar { bits: monitor.memory.advance(base.bits, offset), ..base };
            offset = g.add(offset, step);
            monitor.refuse_argument_list(cx, pointer.block)?;
            let range =
                Range { align: own_align, ..call.range(usize::from(self.access == ModRef::WRITE), size, self.access) };
            cx.point.site = site.then(lane as u64);
            cx.narrow(on.bits);
            cx.ub(g.not(monitor.memory.is_aligned(base, align)), "a misaligned access");
            if self.addressing == Addressing::Adjacent {
                let own = monitor.memory.resolve(cx.facts(), pointer).block;
                cx.ub(g.and(is_begun, g.ne(own, object)), "lanes that lie in two objects");
                (is_begun, object) = (g.or(is_begun, on.bits), g.ite(on.bits, own, object));
            }
            if cx.guard() != FALSE && self.access == ModRef::READ {
                data[lane] =
                    Scalar::select(g, on.bits, monitor.load(cx, call.at, pointer, range, &shape)[0], data[lane]);
            } else if cx.guard() != FALSE {
                monitor.store(cx, pointer, range, &shape, &[data[lane]]);
            }
            cx.set_guard(entered);
        }
        cx.point.site = site;
        Ok(Some(data))
    }
}
