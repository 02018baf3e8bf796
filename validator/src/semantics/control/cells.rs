//! What a load of the source would give at a station. The target may keep that in a register instead.

use super::segment::{Slot, Stepper};
use crate::semantics::context::{Exec, Stop};
use crate::semantics::memory::{Location, Reader, Span};
use crate::semantics::operations::{Operation, operate};
use crate::term::{Depth, FALSE, Input, Site, TRUE};
use crate::value::{Scalar, Value};
use gepard_ir::InstId;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Cell {
    pub load: InstId,
    /// What computes its pointer from the values at the station and from earlier cells, in order.
    pub steps: Vec<InstId>,
    /// Whether the target leaves the place as it was, and stores to it later. Its pointer then needs no phi and no cell.
    pub is_stale: bool,
}

/// Values that take the place of those in the frame, which are of the trip before. `None` locates nothing.
pub type Given = FxHashMap<InstId, Option<Scalar>>;

impl Stepper<'_> {
    /// The argument as it is where it is not undef. Any place will do for a cell, if it is the same one throughout.
    fn defined_argument(&self, index: u32) -> Option<Scalar> {
        let (world, &[argument]) = (self.machine.cx.world, &self.frame.entered.params[index as usize][..]) else {
            return None;
        };
        let defined = world.unless(world.surely_varies(argument.bits), [argument].into());
        (!world.holds_undef(&defined)).then(|| defined[0])
    }

    fn locate(&mut self, cell: &Cell, given: &mut Given) -> Exec<Location> {
        let (module, function) = (self.machine.cx.module, self.frame.function);
        let operand = |this: &mut Self, given: &Given, operand: gepard_ir::Value| {
            let value = match operand {
                gepard_ir::Value::Inst(id) if given.contains_key(&id) => given[&id],
                gepard_ir::Value::Param(index) => this.defined_argument(index),
                _ => this.operand(operand),
            };
            value.ok_or(Stop::BeyondInduction)
        };
        for &id in &cell.steps {
            let inst = &function.insts[id];
            let operands: Vec<Value> =
                inst.operands.iter().map(|&it| Ok([operand(self, given, it)?].into())).collect::<Exec<_>>()?;
            let types: Vec<_> = inst.operands.iter().map(|&it| module.type_of(function, it)).collect();
            let operation = Operation { op: &inst.op, ty: inst.ty, types: &types, operands: &operands };
            given.insert(id, Some(operate(&mut self.machine.cx, &self.machine.monitor.memory, &operation)?[0]));
        }
        Ok(operand(self, given, function.insts[cell.load].operands[0])?.into())
    }

    /// What memory holds there now. It makes no access.
    pub(super) fn peek(&mut self, cell: &Cell, given: &mut Given) -> Exec<Scalar> {
        let at = self.locate(cell, given)?;
        let (cx, memory, inst) =
            (&self.machine.cx, &self.machine.monitor.memory, &self.frame.function.insts[cell.load]);
        let (shape, since) = (cx.shape(inst.ty)?, cx.g.next());
        let reader = Reader { apart: memory.apart_from(at, cx.world.word(shape.size)), ..memory.reader_for(cx, 0) };
        let held = reader.scalar(at, shape.leaves[0], 1).0;
        // The target's register and its memory could each refine undef in its own way.
        let is_shared = memory.outer(at.block) != FALSE
            || memory.locals_in(at.block).iter().any(|&(it, _)| self.slots.get(it).is_none_or(Slot::is_shared));
        if is_shared && !cell.is_stale && cx.world.holds_undef(&[held]) {
            return Err(Stop::BeyondInduction);
        }
        Ok(memory.named(held, since, Depth::Load))
    }

    /// The target may refine poison that locates the cell, and so move it. There it holds what no proof can know.
    pub(super) fn unless_stray(&self, cell: &Cell, given: &Given, held: Scalar, site: Site) -> Exec<Scalar> {
        let (cx, insts) = (&self.machine.cx, &self.frame.function.insts);
        let operands = cell.steps.iter().chain([&cell.load]).flat_map(|&id| &insts[id].operands);
        let is_stray = cx.g.any(operands.filter_map(|operand| match operand {
            gepard_ir::Value::Inst(id) if !cell.steps.contains(id) => Some((*given.get(id)?)?.poison),
            _ => None,
        }));
        let leaf = cx.shape(insts[cell.load].ty)?.leaves[0];
        let any = self.machine.monitor.memory.defined_input(leaf, |part| Input::StrayCell(site, part), &[]);
        Ok(Scalar::select(cx.g, cx.facts().reduce(cx.g, is_stray), Scalar { origin: held.origin, ..any }, held))
    }

    pub fn stale_places(&mut self, cells: &[Cell]) -> Exec<Vec<Span>> {
        let place = |cell: &Cell| {
            let size = self.machine.cx.shape(self.frame.function.insts[cell.load].ty)?.size;
            Ok(Span {
                applies: TRUE,
                at: self.locate(cell, &mut Given::default())?,
                size: self.machine.cx.world.word(size),
            })
        };
        cells.iter().filter(|cell| cell.is_stale).map(place).collect()
    }
}
