//! What it means for the rest of a run that an address is looked at, or that a pointer is made of one.

use super::Machine;
use super::frame::Frame;
use crate::contract::Powers;
use crate::semantics::operations::pointer;
use crate::semantics::plan::{Instruction, hands_address_over};
use crate::term::{Choice, FALSE, Input, Key, TRUE};
use crate::value::{Scalar, Value, origin};
use crate::{Approximation, Side};
use gepard_ir::{CastOp, Function, Inst, IntPredicate, Op};
use rustc_hash::FxHashSet;

impl Frame<'_> {
    /// The pointer that a `ptrtoint` was given, if it may be one of the run's own or have promises.
    fn cast_pointer(&mut self, cast: &Inst) -> Option<Scalar> {
        let value = match cast.operands[0] {
            gepard_ir::Value::Param(index) => &self.entered.params[index as usize],
            gepard_ir::Value::Inst(id) => self.value(id).as_ref()?,
            _ => return None,
        };
        if let [pointer] = value[..] { Some(pointer) } else { None }
    }
}

impl Machine<'_> {
    pub(super) fn note_comparison(&mut self, inst: &Inst, both @ [left, right]: [Scalar; 2], result: &mut Scalar) {
        let (cx, memory, promises) = (&mut self.cx, &self.monitor.memory, &self.monitor.promises);
        let (g, mut is_secret) = (cx.g, FALSE);
        use IntPredicate::{Sge, Sgt, Sle, Slt};
        let shows_sign = matches!(inst.op, Op::ICmp(Slt | Sle | Sgt | Sge, _));
        for (pointer, other) in [(left, right), (right, left)] {
            let mut secret = |seen: Powers| promises.note_inspection(cx, memory, pointer, seen);
            let mut shows = match memory.is_null(other) {
                TRUE if !shows_sign => secret(Powers::SEE_NULL),
                _ => secret(Powers::SEE_ADDRESS),
            };
            if memory.is_null(other) == TRUE && promises.depth() == 1 {
                match secret(Powers::SEE_ADDRESS) {
                    FALSE => {}
                    address => shows = g.or(shows, g.and(address, g.not(promises.is_null_with_base(memory, pointer)))),
                }
            }
            let is_freed = memory.freed_blocks(0).any(|freed| memory.same_block(freed, pointer.block) != FALSE);
            if is_freed && pointer.block != other.block && memory.may_be_from_callee(other.block) {
                cx.gap(Approximation::ReusedAddress);
            }
            // A new object has another address than any parameter.
            let tells = g.not(g.any(memory.locals_in(other.block).into_iter().map(|(_, is_it)| is_it)));
            is_secret = g.or(is_secret, g.and(tells, shows));
        }
        if is_secret != FALSE {
            // Outside their object, their order depends on where the addresses wrap.
            let is_ordered = !matches!(inst.op, Op::ICmp(IntPredicate::Eq | IntPredicate::Ne, _));
            let are_inside = g.all(both.map(|it| g.ule(it.bits, memory.size(it.block))));
            let is_relative = g.and(promises.have_one_base(memory, both), g.implies(g.bool(is_ordered), are_inside));
            result.bits = g.ite(g.and(is_secret, g.not(is_relative)), cx.choose(Choice::Other, 0, FALSE), result.bits);
        }
        pointer::doubt_high_bits(cx, memory, both);
        if let Op::ICmp(predicate, flags) = inst.op {
            *result = pointer::with_merged_constants(cx, memory, predicate, flags, both, *result);
        }
    }

    pub(super) fn note_cast_to_number(&mut self, at: Instruction, pointers: &[Scalar], numbers: &mut Value) {
        let (cx, monitor) = (&mut self.cx, &mut self.monitor);
        let space = cx.space_of(cx.module.type_of(at.function, at.inst.operands[0])).unwrap_or(0);
        let is_stable = monitor.memory.space(space).is_integral;
        for (&pointer, number) in pointers.iter().zip(numbers) {
            let shift = monitor.note_numbered(cx, at, pointer, cx.g.width(number.bits));
            number.bits = cx.g.add(number.bits, shift);
            if !is_stable {
                // A callee may have moved the object.
                let drift = Input::Opaque(Key::of("drift").then(cx.g.width(number.bits).into()));
                number.bits =
                    cx.g.add(number.bits, cx.world.input(drift, cx.g.width(number.bits), &[monitor.memory.epoch]));
            }
        }
        if matches!(at.inst.op, Op::Cast(CastOp::PtrToInt, _)) {
            return cx.world.settle(pointers).iter().for_each(|pointer| monitor.expose(cx, at, pointer.block));
        }
        // The caller's objects count as exposed, and so do a segment's.
        let has = |function: Option<&Function>, op: CastOp| {
            function
                .iter()
                .flat_map(|it| it.instructions())
                .any(|(_, inst)| matches!(inst.op, Op::Cast(own, _) if own == op))
        };
        let is_exposed = |it: &&Scalar| monitor.memory.is_segment || monitor.memory.outer(it.block) != FALSE;
        if has(Some(at.function), CastOp::IntToPtr)
            || (has(cx.world.pair.function(Side::Source), CastOp::PtrToInt) && at.may_leak(cx.module))
        {
            for pointer in pointers.iter().filter(is_exposed) {
                cx.unmodelled(Key::of("ptrtoaddr").then(pointer.block.number().into()), Approximation::LeakedAddress);
            }
        }
    }

    /// The result of `inttoptr` is based on the pointers that its number was computed from. It takes on the promises of
    /// one whose object it is in.
    pub(super) fn inherit_origin(&self, frame: &mut Frame, cast: &Inst, result: &mut Scalar) {
        let (g, memory, function) = (self.cx.g, &self.monitor.memory, frame.function);
        let (mut seen, mut pending) = (FxHashSet::default(), cast.operands.to_vec());
        while let Some(value) = pending.pop() {
            let gepard_ir::Value::Inst(id) = value else { continue };
            let inst = &function.insts[id];
            match inst.op {
                _ if !seen.insert(id) => {}
                Op::Cast(CastOp::PtrToInt, _) => {
                    let marked = frame.cast_pointer(inst).filter(|&it| memory.carries(it, origin::MARKS) != FALSE);
                    let Some(base) = marked.map(|it| memory.resolve(self.cx.facts(), self.cx.world.settle(&[it])[0]))
                    else {
                        continue;
                    };
                    let is_inside =
                        g.ult(memory.distance(memory.base(base.block), result.bits), memory.size(base.block));
                    result.origin = g.ite(is_inside, memory.marked(base, origin::UNKNOWN).origin, result.origin);
                }
                Op::Binary(..) | Op::Freeze | Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt, _) => {
                    pending.extend(&inst.operands);
                }
                _ => {}
            }
        }
    }

    /// A callee that gets the whole address of a pointer can make it again.
    pub(super) fn hand_addresses_over(&mut self, frame: &mut Frame, call: &Inst) {
        let (cx, monitor, function) = (&self.cx, &mut self.monitor, frame.function);
        for operand in &call.operands {
            let &gepard_ir::Value::Inst(id) = operand else { continue };
            if hands_address_over(cx.module, call, &function.insts[id])
                && let Some(pointer) = frame.cast_pointer(&function.insts[id])
            {
                let pointer = cx.world.settle(&[pointer])[0];
                monitor.memory.escape(cx.here(cx.g.not(pointer.poison)), pointer.block);
                monitor.promises.note_kept(cx, &monitor.memory, pointer);
            }
        }
    }
}
