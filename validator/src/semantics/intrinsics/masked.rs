//! Masked accesses: one scalar access for each lane that is on, in order.

use crate::Approximation;
use crate::semantics::access::{Monitor, Range, align_at};
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::operations::float::with_fast_math;
use crate::term::FALSE;
use crate::value::{Scalar, Shape, Value};
use gepard_ir::{ModRef, Type, TypeId};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Addressing {
    /// One pointer, to the first lane.
    Adjacent,
    /// A pointer for each lane.
    Scattered,
}

struct Masked<'m> {
    addressing: Addressing,
    access: ModRef,
    pointers: &'m Value,
    /// In older versions an argument. In newer ones it is an attribute, which was applied already.
    align: Option<&'m Value>,
    mask: &'m Value,
    /// What is stored, or what a lane that is off gives.
    data: &'m Value,
    ty: TypeId,
}

pub fn load(cx: &mut Context, monitor: &mut Monitor, call: &Invocation, addressing: Addressing) -> Exec<Option<Value>> {
    let (pointers, align, mask, data) = match &call.args[..] {
        [pointers, mask, data] => (pointers, None, mask, data),
        [pointers, align, mask, data] => (pointers, Some(align), mask, data),
        _ => return Ok(None),
    };
    let ty = call.types[call.types.len() - 1];
    let loaded = Masked { addressing, access: ModRef::READ, pointers, align, mask, data, ty }.run(cx, monitor, call)?;
    loaded.map(|value| with_fast_math(cx, call.call.flags, ty, value)).transpose()
}

pub fn store(
    cx: &mut Context,
    monitor: &mut Monitor,
    call: &Invocation,
    addressing: Addressing,
) -> Exec<Option<Value>> {
    let (data, pointers, align, mask) = match &call.args[..] {
        [data, pointers, mask] => (data, pointers, None, mask),
        [data, pointers, align, mask] => (data, pointers, Some(align), mask),
        _ => return Ok(None),
    };
    let masked = Masked { addressing, access: ModRef::WRITE, pointers, align, mask, data, ty: call.types[0] };
    Ok(masked.run(cx, monitor, call)?.map(|_| Value::new()))
}

impl Masked<'_> {
    /// The shape of a lane, and the alignment. `None` if the operands do not fit together.
    fn layout(&self, cx: &Context) -> Exec<Option<(Rc<Shape>, u64)>> {
        let (g, Type::Vector { element, .. }) = (cx.g, &cx.module.types[self.ty]) else { return Ok(None) };
        let pointer_count = if self.addressing == Addressing::Adjacent { 1 } else { self.data.len() };
        let is_well_formed = (self.pointers.len() == pointer_count && self.pointers[0].is_pointer())
            && (self.mask.len() == self.data.len() && g.width(self.mask[0].bits) == 1)
            && g.width(self.data[0].bits).is_multiple_of(8);
        let align = match self.align.and_then(|align| g.value_u64(align.first()?.bits)) {
            Some(0) => cx.module.layout.abi_align(&cx.module.types, *element),
            stated => stated.unwrap_or(1),
        };
        Ok(is_well_formed.then_some((cx.shape(*element)?, align)))
    }

    /// Returns the data, with the lanes that were loaded.
    fn run(&self, cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Exec<Option<Value>> {
        let Some((shape, align)) = self.layout(cx)? else { return Ok(None) };
        let (g, entered, site) = (cx.g, cx.guard(), cx.point.site);
        let mut data = self.data.clone();
        for (lane, on) in cx.world.settle(self.mask).into_iter().enumerate() {
            cx.doubt(on.poison, Approximation::PoisonMask);
            cx.ub(on.poison, "a mask with a poison lane");
            let (base, offset) = match self.addressing {
                Addressing::Adjacent => (self.pointers[0], lane as u64 * shape.size),
                Addressing::Scattered => (self.pointers[lane], 0),
            };
            let pointer = Scalar { bits: monitor.memory.advance(base.bits, cx.world.word(offset)), ..base };
            monitor.refuse_argument_list(cx, pointer.block)?;
            let size = cx.world.word(shape.size);
            let range = Range {
                align: align_at(align, offset),
                ..call.range(usize::from(self.access == ModRef::WRITE), size, self.access)
            };
            cx.point.site = site.then(lane as u64);
            cx.narrow(on.bits);
            cx.ub(g.not(monitor.memory.is_aligned(base, align)), "a misaligned access");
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
