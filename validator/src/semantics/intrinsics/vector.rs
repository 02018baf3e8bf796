//! Masked memory accesses, and the intrinsics that rearrange lanes.

use crate::Approximation;
use crate::semantics::access::alias::Tags;
use crate::semantics::access::{Range, align_at};
use crate::semantics::control::Frame;
use crate::semantics::control::call::CallSite;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, Term};
use crate::value::{Leaf, Scalar, Value};
use gepard_ir::{InstId, ModRef, Type};

impl Machine<'_> {
    /// `llvm.masked.load`, `store`, `gather` or `scatter`: one scalar access for each lane that is on, in order.
    pub(in crate::semantics) fn masked(
        &mut self,
        frame: &Frame,
        id: InstId,
        name: &str,
        site: &CallSite,
    ) -> Exec<Option<Value>> {
        let (g, loads) = (self.g, matches!(name, "load" | "gather"));
        // Up to LLVM 21 the alignment is an argument; after that it is an attribute, which was applied already.
        let (pointers, align, mask, data) = match (loads, &site.args[..]) {
            (true, [pointers, mask, data]) | (false, [data, pointers, mask]) => (pointers, None, mask, data),
            (true, [pointers, align, mask, data]) | (false, [data, pointers, align, mask]) => {
                (pointers, g.value_u64(align[0].bits), mask, data)
            }
            _ => return Ok(None),
        };
        let ty = site.types[if loads { site.types.len() - 1 } else { 0 }];
        let Type::Vector { element, .. } = self.module.types[ty] else { return Ok(None) };
        let (shape, adjacent) = (self.shape(element)?, matches!(name, "load" | "store"));
        let well_formed = pointers[0].is_pointer()
            && pointers.len() == if adjacent { 1 } else { data.len() }
            && (mask.len(), g.width(mask[0].bits)) == (data.len(), 1);
        if !well_formed || g.width(data[0].bits) % 8 != 0 {
            return Ok(None);
        }
        let natural = self.module.layout.abi_align(&self.module.types, element);
        let align = align.map_or(1, |align| if align == 0 { natural } else { align });
        let (entered, call, mut result) = (self.guard, self.site, Value::new());
        for (lane, on) in self.world.settle(mask).into_iter().enumerate() {
            self.doubt(on.poison, Approximation::PoisonMask);
            self.ub(on.poison, "a mask with a poison lane");
            let offset = if adjacent { lane as u64 * shape.size } else { 0 };
            let base = pointers[if adjacent { 0 } else { lane }];
            let pointer = Scalar { bits: self.out.memory.advance(base.bits, self.world.word(offset)), ..base };
            self.check_not_argument_list(pointer.block)?;
            let access = if loads { ModRef::READ } else { ModRef::WRITE };
            let (size, tags) = (self.world.word(shape.size), Tags::of(site.inst));
            let range = Range { size, align: align_at(align, offset), access, tags };
            self.site = call.then(lane as u64);
            self.set_guard(self.here(on.bits));
            self.ub(g.not(self.out.memory.is_aligned(base, align)), "a misaligned access");
            let mut value = data[lane];
            if self.guard != FALSE && loads {
                value = Scalar::select(g, on.bits, self.load(frame, id, pointer, range, &shape)[0], value);
            } else if self.guard != FALSE {
                let (at, _) = self.access(pointer, range);
                self.store(at, range.align, &shape, &[value]);
            }
            result.extend(loads.then_some(value));
            self.set_guard(entered);
        }
        self.site = call;
        self.fast_math_value(site.call.flags, site.inst.ty, result).map(Some)
    }

    /// `None` if there is no such intrinsic on these operands. `result` has the lanes of the result.
    pub(in crate::semantics) fn rearrange(&self, name: &str, args: &[Value], result: &[Leaf]) -> Option<Value> {
        let g = self.g;
        let position = |index: &Value| usize::try_from(g.value_u64(index[0].bits)?).ok();
        Some(match (name, args) {
            ("vector.reverse", [vector]) => vector.iter().rev().copied().collect(),
            ("vector.extract", [vector, start]) => vector.get(position(start)?..)?.get(..result.len())?.into(),
            ("vector.insert", [vector, part, start]) => {
                let mut whole = vector.clone();
                whole.get_mut(position(start)?..)?.get_mut(..part.len())?.copy_from_slice(part);
                whole
            }
            ("vector.interleave2", [even, odd]) => even.iter().zip(odd).flat_map(|(&a, &b)| [a, b]).collect(),
            ("vector.deinterleave2", [vector]) => {
                vector.iter().step_by(2).chain(vector.iter().skip(1).step_by(2)).copied().collect()
            }
            ("get.active.lane.mask", [base, count]) if g.width(base[0].bits) == g.width(count[0].bits) => {
                let wide = |term: Term| g.zext(term, g.width(term) + 32);
                let (start, limit) = (wide(base[0].bits), wide(count[0].bits));
                let empty = if self.since(22) { FALSE } else { g.is_zero(limit) };
                let poison = g.any([base[0].poison, count[0].poison, empty]);
                let is_active = |lane: u64| g.ult(g.add(start, g.int(g.width(start), lane)), limit);
                (0..result.len() as u64).map(|lane| Scalar::number(is_active(lane), poison)).collect()
            }
            _ => return None,
        })
    }
}
