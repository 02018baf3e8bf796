//! Putting a body in the place of a call.

use crate::{Block, BlockId, Function, Inst, InstId, Op, SpecialOperand, TypeId, Value};

impl Function {
    /// Appends the callee's tables to these, and returns its blocks.
    fn absorb(&mut self, mut callee: Self, arguments: &[Value]) -> Vec<BlockId> {
        let [insts, blocks, specials] =
            [self.insts.len(), self.blocks.len(), self.special_operands.len()].map(|it| it as u32);
        let moved_block = |block: BlockId| BlockId::from_u32(block.as_u32() + blocks);
        let moved_inst = |id: InstId| InstId::from_u32(id.as_u32() + insts);
        let moved = |value: &mut Value| match *value {
            Value::Param(index) => *value = arguments[index as usize],
            Value::Inst(id) => *value = Value::Inst(moved_inst(id)),
            Value::Special(index) => *value = Value::Special(index + specials),
            Value::Const(_) => {}
        };
        for special in &mut callee.special_operands {
            if let SpecialOperand::Wrapped { values, .. } = special {
                values.iter_mut().for_each(moved);
            }
        }
        for (_, mut inst) in callee.insts {
            inst.operands.iter_mut().for_each(moved);
            inst.op.blocks_mut().into_iter().for_each(|block| *block = moved_block(*block));
            inst.debug_records.clear();
            self.insts.push(inst);
        }
        for (_, Block { name, insts }) in callee.blocks {
            self.blocks.push(Block { name, insts: insts.into_iter().map(moved_inst).collect() });
        }
        self.special_operands.extend(callee.special_operands);
        self.personality = self.personality.or(callee.personality);
        callee.order.into_iter().map(moved_block).collect()
    }

    /// The callee must take the call's arguments. An `invoke` loses its edge for unwinding, which
    /// [`remove_unreachable_blocks`](Self::remove_unreachable_blocks) then takes from the phis. The allocas at the start of the
    /// callee go to the entry block.
    pub fn inline_call(&mut self, call: InstId, callee: Self, void: TypeId) {
        let find = |(position, &block): (usize, &BlockId)| {
            Some((position, block, self.blocks[block].insts.iter().position(|&id| id == call)?))
        };
        let Some((position, head, index)) = self.order.iter().enumerate().find_map(find) else { return };
        let Inst { op, operands, ty, name, .. } = self.insts[call].clone();

        let mut rest = self.blocks[head].insts.split_off(index).split_off(1);
        if let Op::Invoke { normal, .. } = op {
            rest.push(self.insts.push(Inst::new(Op::Br(normal), void, [])));
        }
        let tail = self.blocks.push(Block { name: None, insts: rest });
        for inst in self.insts.values_mut().filter(|inst| matches!(inst.op, Op::Phi { .. })) {
            inst.op.blocks_mut().into_iter().filter(|from| **from == head).for_each(|from| *from = tail);
        }
        let body = self.absorb(callee, &operands[1..]);
        let (mut blocks, mut results) = (Vec::new(), Vec::<Value>::new());
        for &block in &body {
            let last = &mut self.insts[*self.blocks[block].insts.last().expect("a block has a terminator")];
            if last.op == Op::Ret {
                blocks.push(block);
                results.extend(last.operands.first());
                *last = Inst::new(Op::Br(tail), void, []);
            }
        }
        if ty != void {
            self.insts[call] = Inst { name, ..Inst::new(Op::Phi { blocks, flags: Default::default() }, ty, results) };
            self.blocks[tail].insts.insert(0, call);
        }
        let enter = self.insts.push(Inst::new(Op::Br(body[0]), void, []));
        self.blocks[head].insts.push(enter);
        let is_fixed =
            |id: &&InstId| matches!(self.insts[**id].op, Op::Alloca { .. }) && self.insts[**id].operands.is_empty();
        let count = self.blocks[body[0]].insts.iter().take_while(is_fixed).count();
        let slots: Vec<InstId> = self.blocks[body[0]].insts.drain(..count).collect();
        self.blocks[self.order[0]].insts.splice(..0, slots);
        self.order.splice(position + 1..position + 1, body.into_iter().chain([tail]));
    }
}
