//! Running the instructions of one block.

use super::Machine;
use super::frame::{Edge, Frame};
use super::unwinding::{OpenPad, pad_of};
use crate::semantics::atomic;
use crate::semantics::attributes::claims::apply_metadata;
use crate::semantics::attributes::vetting::vet_metadata;
use crate::semantics::calls::{EXCEPTION, Thrown};
use crate::semantics::constant::block_address;
use crate::semantics::context::{Exec, Point, Stop};
use crate::semantics::operations::accuracy::{check_rewriting_flags, note_exceptions, with_accuracy};
use crate::semantics::operations::float::with_fast_math;
use crate::semantics::operations::{Operation, operate};
use crate::semantics::outcome::{Computed, Step};
use crate::semantics::plan::Instruction;
use crate::term::{FALSE, Input, Key, Mentions, Site, TRUE, Term};
use crate::value::Value;
use crate::world::{Work, calls_reserved};
use crate::{Approximation, Side};
use gepard_ir::{BlockId, CastOp, Inst, InstId, Op, TypeId};
use smallvec::SmallVec;

/// What an instruction costs beside its terms.
const STEP: Work = 1000;
const MAX_NOTED_VALUES: usize = 4096;

/// What a value is to the instruction that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Result,
    Condition,
    LoadedFrom,
    StoredTo,
    Stored,
}

impl Role {
    fn of(op: &Op, position: usize) -> Option<Self> {
        Some(match (op, position) {
            (Op::CondBr { .. } | Op::Switch { .. }, 0) => Self::Condition,
            (Op::Load(_), 0) => Self::LoadedFrom,
            (Op::Store(_), 0) => Self::Stored,
            (Op::Store(_), 1) => Self::StoredTo,
            _ => return None,
        })
    }
}

/// Where a value was met.
#[derive(Clone, Copy)]
pub struct Observation {
    pub inst: InstId,
    pub role: Role,
    pub guard: Term,
    /// The condition for UB so far.
    pub ub: Term,
}

/// Sees each result, and each operand that has a role, and may put an equivalent one in its place.
pub type Observer<'o> = &'o mut dyn FnMut(Observation, &mut Value);

impl<'w> Machine<'w> {
    fn observation(&self, inst: InstId, role: Role) -> Observation {
        Observation { inst, role, guard: self.cx.guard(), ub: self.cx.ledger.ub }
    }

    pub(super) fn run_block(&mut self, frame: &mut Frame<'w>, block: BlockId, observe: Observer) -> Exec<()> {
        let Some(edges) = frame.incoming.remove(&block) else { return Ok(()) };
        let edge = Edge::join(self.cx.g, edges);
        self.cx.set_guard(edge.guard);
        self.journal.coverage.note_block(&self.cx, frame.id, block);
        let (function, plan) = (frame.function, frame.plan.clone());
        let mut arrivals = edge.values.into_iter();
        for &id in &function.blocks[block].insts {
            let (inst, step) = (&function.insts[id], self.journal.trace.len());
            let at = Instruction { id, inst, function, plan: &plan };
            self.begin_step(frame, at);
            let mut value = match &inst.op {
                Op::Phi { flags, .. } => {
                    vet_metadata(&mut self.cx, &self.monitor.memory, at, &[])?;
                    let value = arrivals.next().expect("each edge brings a value for each phi");
                    with_fast_math(&mut self.cx, *flags, inst.ty, value)?
                }
                Op::LandingPad { .. } => self.landing_pad(at, arrivals.next())?,
                _ => self.run_inst(frame, block, at, observe)?,
            };
            if !inst.metadata.is_empty() {
                value = with_accuracy(&mut self.cx, inst, value)?;
            }
            check_rewriting_flags(&mut self.cx, function, inst);
            note_exceptions(&mut self.cx, function, inst);
            observe(self.observation(id, Role::Result), &mut value);
            self.note_value(step, &value);
            *frame.value(id) = Some(value);
            self.end_step()?;
            if let Op::Invoke { normal, .. } = inst.op {
                self.branch(frame, [block, normal], self.cx.guard(), None)?;
            }
            if let Op::CallBr { fallthrough, indirect, .. } = &inst.op {
                self.jump_from_assembly(frame, [block, *fallthrough], indirect)?;
            }
            if self.cx.guard() == FALSE {
                break;
            }
        }
        Ok(())
    }

    /// The assembly that was just called decides where a `callbr` goes.
    fn jump_from_assembly(
        &mut self,
        frame: &mut Frame,
        [from, fallthrough]: [BlockId; 2],
        indirect: &[BlockId],
    ) -> Exec<()> {
        let (g, Some(call)) = (self.cx.g, self.calls.records.last()) else { return self.cx.unsupported("this callbr") };
        let label = self.cx.world.input(Input::Opaque(Key::of("callbr")), 16, &[call.token]);
        for (number, &target) in (1..).zip(indirect) {
            self.branch_if(frame, [from, target], g.eq_int(label, number))?;
        }
        self.branch_if(
            frame,
            [from, fallthrough],
            g.or(g.is_zero(label), g.ult(g.int(16, indirect.len() as u64), label)),
        )
    }

    fn begin_step(&mut self, frame: &Frame, Instruction { id, inst, .. }: Instruction) {
        let (site, label) =
            (frame.iteration.then(id.as_u32().into()), inst.name.as_deref().unwrap_or(inst.op.keyword()));
        self.cx.point = Point { site, label: Key::of(label), line: inst.line, scalar: 0, ..self.cx.point };
        self.cx.steps += 1;
        if self.cx.settings.trace {
            let (depth, calls) = (self.monitor.promises.depth(), self.calls.records.len());
            self.journal.trace.push(Step { function: frame.id, inst: id, depth, calls, value: Value::new() });
        }
    }

    fn note_value(&mut self, step: usize, value: &Value) {
        let (cx, journal) = (&self.cx, &mut self.journal);
        if cx.settings.trace {
            journal.trace[step].value = value.clone();
        }
        if cx.side == Side::Source || journal.values.len() > MAX_NOTED_VALUES {
            return;
        }
        for (index, scalar) in (0..).zip(value) {
            if !scalar.is_pointer() && !cx.g.mentions(scalar.bits, Mentions::UNDEF) {
                journal.values.push(Computed { label: cx.point.label.then(index), bits: scalar.bits });
            }
        }
    }

    fn end_step(&self) -> Exec<()> {
        let cx = &self.cx;
        if cx.ledger.ub == TRUE {
            return Err(Stop::Undefined);
        }
        cx.world.pair.meter.record(STEP);
        cx.world.pay();
        if cx.g.size() > cx.settings.max_terms { Err(Stop::TooLarge) } else { Ok(()) }
    }

    fn landing_pad(&mut self, at: Instruction, exception: Option<Value>) -> Exec<Value> {
        let (cx, inst) = (&mut self.cx, at.inst);
        vet_metadata(cx, &self.monitor.memory, at, &[])?;
        match exception {
            Some(exception) if cx.shape(inst.ty)?.leaves == EXCEPTION => Ok(exception),
            _ => cx.unsupported(format!("a landing pad of type {}", cx.module.type_text(inst.ty))),
        }
    }

    /// The value that the use at `position` of an instruction sees.
    fn operand(&mut self, frame: &mut Frame, inst: &Inst, site: Site, position: usize) -> Exec<Value> {
        let (cx, memory) = (&mut self.cx, &mut self.monitor.memory);
        let mut value = match inst.operands[position] {
            gepard_ir::Value::Param(index) => frame.entered.params[index as usize].clone(),
            gepard_ir::Value::Const(id) => self.constants.value(cx, memory, id)?,
            gepard_ir::Value::Special(_) => Value::new(),
            gepard_ir::Value::Inst(id) => match frame.value(id) {
                Some(value) => value.clone(),
                // The definition dominates the use, so this path is one that cannot be taken.
                None => cx.poison_value(frame.function.insts[id].ty)?,
            },
        };
        value.iter_mut().for_each(|scalar| *scalar = self.narrowings.narrowed(cx, *scalar));
        if !cx.world.holds_undef(&value) {
            return Ok(value);
        }
        let name = Key::of(inst.name.as_deref().unwrap_or_default());
        let steps = [name, Key::of(inst.op.keyword()), name.then(position as u64)];
        Ok(cx.world.use_value(&value, site.then(position as u64), &steps))
    }

    fn operands(
        &mut self,
        frame: &mut Frame,
        Instruction { id, inst, .. }: Instruction,
        observe: Observer,
    ) -> Exec<SmallVec<[Value; 3]>> {
        // An intrinsic has no address.
        let skipped = usize::from(calls_reserved(self.cx.module, inst));
        let mut operands = smallvec::smallvec![Value::new(); skipped];
        for position in skipped..inst.operands.len() {
            let mut operand = self.operand(frame, inst, self.cx.point.site, position)?;
            if let Some(role) = Role::of(&inst.op, position) {
                observe(self.observation(id, role), &mut operand);
            }
            operands.push(operand);
        }
        Ok(operands)
    }

    fn run_inst(&mut self, frame: &mut Frame<'w>, block: BlockId, at: Instruction, observe: Observer) -> Exec<Value> {
        let (g, module, inst) = (self.cx.g, self.cx.module, at.inst);
        let operands = self.operands(frame, at, observe)?;
        vet_metadata(&mut self.cx, &self.monitor.memory, at, &operands)?;
        let types: SmallVec<[TypeId; 3]> =
            inst.operands.iter().map(|&operand| module.type_of(at.function, operand)).collect();
        let operation = Operation { op: &inst.op, ty: inst.ty, types: &types, operands: &operands };
        let cx = &mut self.cx;
        match &inst.op {
            Op::Ret => frame.returns.push(Edge { guard: cx.guard(), values: operands.to_vec() }),
            Op::Br(target) => self.branch_if(frame, [block, *target], TRUE)?,
            Op::CondBr { then, otherwise } => {
                let condition = cx.well_defined(&operands[0], "a branch on poison or undef")[0].bits;
                self.branch_if(frame, [block, *then], condition)?;
                self.branch_if(frame, [block, *otherwise], g.not(condition))?;
            }
            Op::Switch { default, cases } => {
                let selector = cx.well_defined(&operands[0], "a switch on poison or undef")[0].bits;
                let matches: Vec<Term> = operands[1..].iter().map(|case| g.eq(selector, case[0].bits)).collect();
                self.branch_if(frame, [block, *default], g.not(g.any(matches.iter().copied())))?;
                for (&target, &matches) in cases.iter().zip(&matches) {
                    self.branch_if(frame, [block, target], matches)?;
                }
            }
            Op::IndirectBr(targets) => {
                let pointer = cx.well_defined(&operands[0], "a branch to poison or undef")[0];
                let (address, mut is_listed) = (self.monitor.memory.address(pointer), FALSE);
                for &target in targets {
                    let label = at.function.blocks[target].name.as_deref().unwrap_or_default();
                    let is_it = g.and(g.not(is_listed), g.eq(address, block_address(&self.cx, frame.id, label)));
                    is_listed = g.or(is_listed, is_it);
                    self.branch_if(frame, [block, target], is_it)?;
                }
                self.cx.doubt(TRUE, Approximation::BlockAddress);
                self.cx.ub(g.not(is_listed), "a branch to a block that indirectbr does not list");
            }
            Op::CallBr { .. } => return self.call_and_unwind(frame, block, at, &operation),
            Op::Unreachable => cx.ub(TRUE, "unreachable is reached"),
            Op::Resume if cx.shape(types[0])?.leaves == EXCEPTION => {
                frame.unwinds.push(Thrown {
                    guard: cx.guard(),
                    object: operands[0][0],
                    selector: Some(operands[0][1]),
                });
            }
            Op::Fence(fence) => atomic::fence(cx, &mut self.monitor, &mut self.calls, fence)?,
            Op::Call(_) | Op::Invoke { .. } => return self.call_and_unwind(frame, block, at, &operation),
            Op::Alloca { .. } if self.monitor.memory.is_segment => {
                return Ok([cx.world.pointer(self.slots[&at.id], cx.world.word(0), FALSE)].into());
            }
            Op::Alloca { .. } => {
                let slot = self.monitor.alloca(cx, at, operands.first())?;
                let is_own = cx.side == Side::Source && self.monitor.promises.depth() == 1;
                if let Some(is_filled) = self.calls.loans.is_filled(at.id).filter(|_| is_own) {
                    self.monitor.lend_slot(cx, slot, is_filled);
                }
                return Ok([slot].into());
            }
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. } => {
                return self.access_memory(at, access, &operation);
            }
            Op::VaArg => return self.monitor.va_arg(cx, &operands[0], inst.ty),
            _ => return self.compute(frame, at, &operation),
        }
        Ok(Value::new())
    }

    fn call_and_unwind(
        &mut self,
        frame: &mut Frame<'w>,
        block: BlockId,
        at: Instruction,
        operation: &Operation,
    ) -> Exec<Value> {
        let pad = if let Op::Invoke { unwind, .. } = at.inst.op { Some(unwind) } else { None };
        self.calls.may_unwind = pad.is_some() || self.monitor.promises.allow_unwinding();
        self.hand_addresses_over(frame, at.inst);
        let depth = self.pads.len();
        self.pads.extend(pad.and_then(|pad| pad_of(frame.function, pad)).map(|pad| OpenPad { pad, is_merged: FALSE }));
        let value = self.call(at, operation)?;
        let is_merged = self.pads.drain(depth..).next().map_or(FALSE, |it| it.is_merged);
        let site = self.cx.point.site;
        for (number, thrown) in (0..).zip(std::mem::take(&mut self.calls.thrown)) {
            self.cx.point.site = site.then(number);
            match pad {
                Some(pad) => self.land(frame, [block, pad], thrown, is_merged)?,
                None => frame.unwinds.push(thrown),
            }
        }
        self.cx.point.site = site;
        Ok(value)
    }

    /// An operation without side effects, and what its look at an address means for the rest of the run.
    fn compute(&mut self, frame: &mut Frame, at: Instruction, operation: &Operation) -> Exec<Value> {
        let (cx, operands) = (&mut self.cx, operation.operands);
        let mut value = operate(cx, &self.monitor.memory, operation)?;
        match *operation.op {
            Op::ICmp(..) if operands[0][0].is_pointer() => {
                for (lane, result) in value.iter_mut().enumerate() {
                    self.cx.point.scalar = lane as u64;
                    self.note_comparison(at.inst, [operands[0][lane], operands[1][lane]], result);
                }
            }
            Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _) => self.note_cast_to_number(at, &operands[0], &mut value),
            Op::Cast(CastOp::IntToPtr, _) => {
                if let [pointer] = &mut value[..] {
                    self.inherit_origin(frame, at.inst, pointer);
                }
                return apply_metadata(&mut self.cx, &mut self.monitor.memory, at.inst, value);
            }
            _ => {}
        }
        Ok(value)
    }

    fn branch_if(&mut self, frame: &mut Frame, blocks: [BlockId; 2], condition: Term) -> Exec<()> {
        self.journal.coverage.note_edge(&self.cx, frame.id, blocks, condition);
        self.branch(frame, blocks, self.cx.here(condition), None)
    }

    pub(super) fn branch(
        &mut self,
        frame: &mut Frame,
        [from, to]: [BlockId; 2],
        guard: Term,
        exception: Option<Value>,
    ) -> Exec<()> {
        if guard == FALSE {
            return Ok(());
        }
        let (function, mut values) = (frame.function, Vec::new());
        for &id in &function.blocks[to].insts {
            let inst = &function.insts[id];
            let Op::Phi { blocks, .. } = &inst.op else { break };
            let position = blocks.iter().position(|&block| block == from).expect("the verifier matched phis to edges");
            values.push(self.operand(frame, inst, self.cx.point.site.then(id.as_u32().into()), position)?);
        }
        values.extend(exception);
        frame.incoming.entry(to).or_default().push(Edge { guard, values });
        Ok(())
    }
}
