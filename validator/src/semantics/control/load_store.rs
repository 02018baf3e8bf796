//! `load`, `store`, `atomicrmw` and `cmpxchg`, by how they access memory.

use super::Machine;
use crate::Approximation;
use crate::semantics::access::{Manner, Range};
use crate::semantics::atomic::{self, Atomically};
use crate::semantics::attributes::aliasing::Tags;
use crate::semantics::attributes::claims::apply_metadata;
use crate::semantics::calls::volatile;
use crate::semantics::context::Exec;
use crate::semantics::memory::{Content, Entry, Order, Write};
use crate::semantics::operations::Operation;
use crate::semantics::plan::Instruction;
use crate::term::Term;
use crate::value::{Scalar, Value};
use crate::world::block;
use gepard_ir::{Access, ConstId, ModRef, Op, Type};

impl Machine<'_> {
    pub(super) fn access_memory(&mut self, at: Instruction, access: &Access, operation: &Operation) -> Exec<Value> {
        let Self { cx, monitor, calls, .. } = self;
        let operands = operation.operands;
        let (pointer, ty, kind) = match operation.op {
            Op::Load(_) => (operands[0][0], operation.ty, ModRef::READ),
            Op::Store(_) => (operands[1][0], operation.types[0], ModRef::WRITE),
            _ => (operands[0][0], operation.types[1], ModRef::WRITE),
        };
        let shape = cx.shape(ty)?;
        if shape.size == 0 {
            cx.alloc_size(ty)?;
        }
        let align = access.align.unwrap_or_else(|| cx.module.layout.abi_align(&cx.module.types, ty));
        let manner = Manner {
            order: access.atomic.as_deref().map(Order::of),
            is_volatile: access.volatile,
            ..Manner::default()
        };
        let range = Range { size: cx.world.word(shape.size), align, access: kind, tags: Tags::of(at.inst), manner };
        monitor.refuse_argument_list(cx, pointer.block)?;
        let is_vector = matches!(cx.module.types[ty], Type::Vector { .. });
        let stored = if kind == ModRef::READ { &[][..] } else { &operands[0] };
        let value = if let Some(atomic) = &access.atomic {
            let atomically = Atomically { at, atomic, pointer, range, shape: &shape };
            match access.volatile {
                true => atomic::volatile_access(cx, monitor, calls, atomically, operation)?,
                false => atomic::access(cx, monitor, calls, atomically, operation)?,
            }
        } else if access.volatile {
            volatile::access(cx, monitor, calls, operation, range, &shape)?
        } else if is_vector && let Some(value) = monitor.access_lanes(cx, at, (pointer, range), &shape, stored) {
            value
        } else if kind == ModRef::READ {
            let value = monitor.load(cx, at, pointer, range, &shape);
            self.doubt_unreachable_value(pointer.block, &value)?;
            value
        } else {
            monitor.store_plainly(cx, pointer, range, &shape, &operands[0]);
            Value::new()
        };
        apply_metadata(&mut self.cx, &mut self.monitor.memory, at.inst, value)
    }

    /// The initializer of the internal scalar variable that the block is, if that can change and its past is unknown.
    fn scalar_state(&self, block: Term) -> Option<ConstId> {
        let (module, pair, side) = (self.cx.module, self.cx.world.pair, self.cx.side as usize);
        let number = self.cx.g.value_u64(block).filter(|it| (block::FIRST_HIDDEN..block::FIRST_LOCAL).contains(it))?;
        let id = pair.global_at(number)?.ids[side].filter(|&id| !pair.usage[side].is_unchanging(module, id))?;
        let initializer = module.globals[id].variable()?.initializer.filter(|_| pair.scope.earlier.is_none())?;
        matches!(module.types[module.consts[initializer].ty], Type::Int(_) | Type::Float(_) | Type::Ptr(0))
            .then_some(initializer)
    }

    /// A pass may work out from all of a module's stores which values an internal scalar can hold. Here it is only
    /// sure to be able to hold its initializer and what this run stored.
    fn doubt_unreachable_value(&mut self, block: Term, loaded: &[Scalar]) -> Exec<()> {
        let (Some(initializer), &[loaded]) = (self.scalar_state(block), loaded) else { return Ok(()) };
        let (cx, memory) = (&mut self.cx, &self.monitor.memory);
        let (g, initial) = (cx.g, self.constants.value(cx, memory, initializer)?[0]);
        let stored = memory.log.iter().filter_map(|entry| match *entry {
            Entry::Write(Write { at, content: Content::Scalar(value, _), .. }) if at.block == block => Some(value),
            _ => None,
        });
        let possible: Vec<Scalar> = stored.chain([initial]).collect();
        // No pass tracks a global that is accessed under several types.
        let is_alike = |it: &Scalar| it.is_pointer() == loaded.is_pointer() && g.width(it.bits) == g.width(loaded.bits);
        if possible.iter().all(is_alike) && !cx.world.holds_undef(&possible) && !cx.world.holds_undef(&[loaded]) {
            let is_loaded = |it: &Scalar| {
                g.all([g.eq(it.bits, loaded.bits), g.eq(it.poison, loaded.poison), g.eq(it.block, loaded.block)])
            };
            cx.doubt(g.not(g.any(possible.iter().map(is_loaded))), Approximation::UnreachableValue);
        }
        Ok(())
    }
}
