//! Stack slots that a pass may exchange for another object. An unknown callee that does not look at an address cannot
//! tell the two apart. In the model it can, so these runs are doubted.

use crate::Approximation;
use crate::Side;
use crate::semantics::memory::{Content, Entry, Local, Storage, Write};
use crate::semantics::{CallRecord, Contract, Machine};
use crate::term::{FALSE, Term};
use crate::value::Scalar;
use crate::world::block;
use gepard_ir::{Function, Inst, ModRef, Module, Op, Value};

const REPLACEABLE: Approximation = Approximation::ReplaceableSlot;

/// Whether the function has a memory transfer, or stores what it has loaded.
fn copies(module: &Module, function: &Function) -> bool {
    let is_copy = |inst: &Inst| match (&inst.op, inst.operands.first()) {
        (Op::Store(_), Some(&Value::Inst(stored))) => matches!(function.insts[stored].op, Op::Load(_)),
        _ => ["memcpy", "memmove"].iter().any(|name| module.callee_name(inst).contains(name)),
    };
    function.instructions().any(|(_, inst)| is_copy(inst))
}

fn is_slot(local: &Local) -> bool {
    matches!(local.storage, Storage::Stack | Storage::ByValue)
}

impl Machine<'_> {
    /// A slot may stand for the original of its copy, or for the slot of an earlier call of the function.
    pub(in crate::semantics) fn note_replaceable(&mut self, contract: &Contract, pointers: &[(usize, Scalar)]) {
        let recurses =
            self.stack.last().is_some_and(|running| self.stack.iter().filter(|&id| id == running).count() > 1);
        for &(index, pointer) in pointers.iter().filter(|(index, _)| contract.params[*index].captures.is_empty()) {
            let memory = &self.out.memory;
            let is_copy = |entry: &Entry| matches!(entry, Entry::Write(Write { at, content: Content::Copy(_), .. }) if at.block == pointer.block);
            let only_reads = !(contract.params[index].access & contract.effects.argument).contains(ModRef::WRITE);
            if self.side == Side::Source && (recurses || (only_reads && memory.log.iter().any(is_copy))) {
                self.doubt(
                    self.g.any([Storage::Stack, Storage::ByValue].map(|it| memory.is_storage(pointer.block, it))),
                    REPLACEABLE,
                );
            }
        }
    }

    /// A pass saves a copy by giving the callee the object at the copy's other end in place of the slot.
    pub(in crate::semantics) fn note_replaced(&mut self, record: &CallRecord, pointers: &[(usize, Scalar)]) {
        let (g, memory, Some(target)) = (self.g, &self.out.memory, self.rival.as_deref()) else { return };
        let namesakes: Vec<&CallRecord> = target.calls.iter().filter(|call| call.name == record.name).collect();
        if namesakes.is_empty() {
            return;
        }
        // Once a slot is gone, the numbers that stand for missing names mean nothing.
        let is_renumbered =
            |local: &Local| target.memory.locals.len() < memory.locals.len() && !local.name.starts_with('%');
        let is_passed = |position: usize, local: &Local| -> Term {
            let same = (block::FIRST_LOCAL..).zip(&target.memory.locals).filter(|(_, it)| it.name == local.name);
            let args = || namesakes.iter().filter_map(|call| call.args.get(position)).filter(|arg| !arg.by_value);
            let passed = || args().flat_map(|arg| &arg.value).filter(|scalar| scalar.is_pointer());
            g.any(same.flat_map(|(number, _)| passed().map(move |it| target.memory.is_block(it.block, number))))
        };
        let mut replaced = Vec::new();
        for (number, local) in (block::FIRST_LOCAL..).zip(&memory.locals).filter(|(_, local)| is_slot(local)) {
            for &(position, pointer) in pointers {
                let is_given = memory.is_block(pointer.block, number);
                if is_given != FALSE {
                    let is_kept = if is_renumbered(local) { FALSE } else { is_passed(position, local) };
                    replaced.push(g.and(is_given, g.not(is_kept)));
                }
            }
        }
        let replaced = g.any(replaced);
        if replaced != FALSE && self.running().any(|function| copies(self.module, function)) {
            self.doubt(replaced, REPLACEABLE);
        }
    }
}
