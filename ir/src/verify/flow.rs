//! A function's body: its blocks, its phis, and that each definition dominates its uses.

use super::operation::Operand;
use super::{Check, Verifier, VerifyError, require};
use crate::{
    BlockId, Cfg, FuncletKind, Function, FunctionPrinter, Global, Inst, InstId, Metadata, Op, SpecialOperand, Type,
    Value, spell_global,
};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
struct Place {
    block: BlockId,
    index: usize,
}

struct Flow<'a> {
    function: &'a Function,
    cfg: Cfg,
    places: SecondaryMap<InstId, Option<Place>>,
    /// For each invoke asked about, whether its normal block is entered only from it.
    sole_entries: FxHashMap<InstId, bool>,
}

impl Verifier<'_> {
    pub(super) fn body(&mut self, global: &Global, function: &Function) -> Result<(), VerifyError> {
        let mut flow = Flow::new(function).map_err(|rule| VerifyError {
            line: global.line,
            message: format!("{rule}: `{}`", spell_global(&global.name)),
        })?;
        for &block in &function.order {
            for (index, &id) in function.blocks[block].insts.iter().enumerate() {
                let inst = &function.insts[id];
                if !flow.has_operands(inst) {
                    return Err(VerifyError {
                        line: inst.line,
                        message: format!("an operand does not exist, in `{}`", spell_global(&global.name)),
                    });
                }
                self.placed_inst(&mut flow, inst, Place { block, index }).map_err(|rule| {
                    let text = FunctionPrinter::new(self.module, function).inst(id);
                    VerifyError {
                        line: inst.line,
                        message: format!("{rule}: `{text}` in `{}`", spell_global(&global.name)),
                    }
                })?;
            }
        }
        Ok(())
    }

    fn placed_inst(&mut self, flow: &mut Flow, inst: &Inst, place: Place) -> Check {
        let function = flow.function;
        self.constants(function.constants_of(inst))?;
        self.nodes(inst.special_operands().filter_map(|index| match function.special_operands[index as usize] {
            SpecialOperand::Metadata(Metadata::Node(node)) => Some(node),
            _ => None,
        }))?;
        let mut operands: SmallVec<[Operand; 4]> = SmallVec::new();
        for (index, &value) in inst.operands.iter().enumerate() {
            let ty = self.module.type_of(function, value);
            require(!matches!(self.types[ty], Type::Void), "an operand has no value")?;
            if let Value::Special(special) = value {
                let is_callee = index == 0 && inst.op.call().is_some();
                let is_asm = matches!(function.special_operands[special as usize], SpecialOperand::InlineAsm { .. });
                require(is_asm == is_callee, "only a callee can be inline assembly, and it cannot be metadata")?;
            }
            operands
                .push(Operand { ty, constant: if let Value::Const(constant) = value { Some(constant) } else { None } });
        }
        self.instruction(function, &inst.op, inst.ty, &operands)?;
        self.attachments(inst)?;
        flow.position(inst, place)?;
        flow.edges(inst)?;
        flow.uses(inst, place)
    }
}

impl<'a> Flow<'a> {
    fn new(function: &'a Function) -> Check<Self> {
        let mut blocks = EntitySet::new();
        let mut places = SecondaryMap::with_capacity(function.insts.len());
        for &block in &function.order {
            require(blocks.insert(block), "a block is listed twice")?;
            require(!function.blocks[block].insts.is_empty(), "a block is empty")?;
            for (index, &inst) in function.blocks[block].insts.iter().enumerate() {
                require(
                    Option::replace(&mut places[inst], Place { block, index }).is_none(),
                    "an instruction is listed twice",
                )?;
            }
        }
        let is_closed =
            function.order.iter().flat_map(|&block| function.successors(block)).all(|target| blocks.contains(target));
        require(is_closed, "a branch goes to a block that is not part of the function")?;
        Ok(Self { function, cfg: Cfg::new(function), places, sole_entries: FxHashMap::default() })
    }

    fn has_operands(&self, inst: &Inst) -> bool {
        let function = self.function;
        inst.special_operands().all(|index| (index as usize) < function.special_operands.len())
            && inst.operands.iter().all(|&operand| match operand {
                Value::Param(index) => (index as usize) < function.params.len(),
                Value::Inst(inst) => function.insts.is_valid(inst),
                _ => true,
            })
    }

    fn op_at(&self, block: BlockId, index: usize) -> &Op {
        &self.function.insts[self.function.blocks[block].insts[index]].op
    }

    fn position(&self, inst: &Inst, Place { block, index }: Place) -> Check {
        let is_last = index + 1 == self.function.blocks[block].insts.len();
        require(inst.op.is_terminator() == is_last, "a block has one terminator, at its end")?;
        if matches!(inst.op, Op::Phi { .. }) || is_pad(&inst.op) {
            require(
                index == 0 || matches!(self.op_at(block, index - 1), Op::Phi { .. }),
                "only phis can come before this in its block",
            )?;
        }
        if let Op::LandingPad { .. } = inst.op {
            let unwinds_here = |&from: &BlockId| matches!(self.function.terminator(from).op, Op::Invoke { normal, .. } if normal != block);
            require(
                self.cfg.predecessors(block).iter().all(unwinds_here),
                "a landingpad is reached only by unwinding",
            )?;
        }
        Ok(())
    }

    fn edges(&self, inst: &Inst) -> Check {
        require(!inst.op.successors().contains(&self.function.order[0]), "nothing can branch to the entry block")?;
        let Op::Invoke { unwind, .. } = inst.op else { return Ok(()) };
        let mut ops = self.function.blocks[unwind].insts.iter().map(|&inst| &self.function.insts[inst].op);
        require(ops.find(|op| !matches!(op, Op::Phi { .. })).is_some_and(is_pad), "an invoke must unwind to a pad")
    }

    fn uses(&mut self, inst: &Inst, place: Place) -> Check {
        let Op::Phi { blocks, .. } = &inst.op else {
            return inst.operands.iter().try_for_each(|&operand| self.available(operand, place, None));
        };
        let mut incoming: SmallVec<[_; 4]> = blocks.iter().copied().zip(inst.operands.iter().copied()).collect();
        let mut predecessors: SmallVec<[_; 4]> = self.cfg.predecessors(place.block).into();
        incoming.sort_unstable();
        predecessors.sort_unstable();
        require(
            incoming.iter().map(|(block, _)| block).eq(&predecessors),
            "a phi has one value for each edge into its block",
        )?;
        require(
            incoming.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1),
            "a phi has two values for one block",
        )?;
        incoming.iter().try_for_each(|&(block, value)| {
            self.available(value, Place { block, index: usize::MAX }, Some(place.block))
        })
    }

    /// Whether `value` is defined at `place`, or with `towards`, on the edge from there to that block.
    fn available(&mut self, value: Value, place: Place, towards: Option<BlockId>) -> Check {
        let Value::Inst(id) = value else { return Ok(()) };
        let defined = self.places[id].ok_or("an operand is not part of the function")?;
        let cfg = &self.cfg;
        let dominates = match self.function.insts[id].op {
            _ if !cfg.is_reachable(place.block) => true,
            // The result exists only once the call has returned.
            Op::Invoke { normal, .. } if place.block == defined.block && towards == Some(normal) => true,
            Op::Invoke { normal, .. } => {
                let is_sole_entry = || {
                    cfg.predecessors(normal).iter().all(|&from| from == defined.block || cfg.dominates(normal, from))
                };
                cfg.dominates(normal, place.block) && *self.sole_entries.entry(id).or_insert_with(is_sole_entry)
            }
            _ if place.block == defined.block => defined.index < place.index,
            _ => cfg.dominates(defined.block, place.block),
        };
        require(dominates, "an operand's definition does not dominate this use")
    }
}

fn is_pad(op: &Op) -> bool {
    match op {
        Op::Funclet(funclet) => !matches!(funclet.kind, FuncletKind::CatchRet | FuncletKind::CleanupRet),
        _ => matches!(op, Op::LandingPad { .. }),
    }
}
