//! Frames, blocks, branches and loops.

pub mod call;
pub mod entry;
pub mod history;
pub mod segment;

use crate::Approximation;
use crate::Side;
use crate::semantics::attributes::contract::Contract;
use crate::semantics::calls::unknown::EXCEPTION;
use crate::semantics::memory::Storage;
use crate::semantics::operations::Operation;
use crate::semantics::plan::{Plan, head, intrinsic_name};
use crate::semantics::{Exec, Machine, Relaxed, Step, Stop};
use crate::term::{FALSE, Facts, Mentions, Site, TRUE, Term};
use crate::value::{Scalar, Value, select};
use crate::world::{Work, block, fingerprint};
use gepard_ir::{BlockId, CastOp, Function, GlobalId, Inst, InstId, Op, Region, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::rc::Rc;

/// One way into a block.
pub struct Edge {
    pub guard: Term,
    /// The values of its phis, and then the exception if it is a landing pad.
    pub values: Vec<Value>,
}

pub struct Frame<'w> {
    id: GlobalId,
    pub function: &'w Function,
    pub plan: Rc<Plan>,
    params: Vec<Value>,
    pub values: Vec<Option<Value>>,
    pub incoming: FxHashMap<BlockId, Vec<Edge>>,
    returns: Vec<Edge>,
    unwinds: Vec<(Term, Value)>,
    /// The site of the current iteration of the innermost loop.
    pub context: Site,
    must_progress: bool,
}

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

const MAX_CALL_DEPTH: usize = 200;
/// What an instruction costs beside its terms.
const STEP: Work = 1000;
const MAX_NOTED_VALUES: usize = 4096;

impl<'w> Machine<'w> {
    /// Runs a body. Afterwards the guard is where it returned, and `thrown` holds where it unwound.
    pub(in crate::semantics) fn run_function(
        &mut self,
        id: GlobalId,
        args: Vec<Value>,
        contract: Contract,
    ) -> Exec<Value> {
        let (g, module) = (self.g, self.module);
        let function = module.globals[id].function().expect("only functions are run");
        let poison = self.poison_value(function.ret)?;
        let nesting = self.stack.iter().filter(|&&running| running == id).count() as u32;
        self.ub(g.bool(nesting > 0 && function.attributes.has("norecurse")), "a norecurse function calls itself");
        if self.stack.len() > MAX_CALL_DEPTH
            || self.steps > self.settings.fuel
            || (nesting >= self.settings.unroll && self.guard != TRUE)
        {
            self.exceed(TRUE);
            return Ok(poison);
        }
        let caller = (self.site, self.label, self.line, std::mem::take(&mut self.thrown));
        let first_local = self.out.memory.locals.len();
        let mut frame = self.open_frame(id, args, contract)?;
        frame.incoming.insert(function.order[0], vec![Edge { guard: self.guard, values: Vec::new() }]);
        let plan = frame.plan.clone();
        self.run_regions(&mut frame, plan.loops.schedule())?;
        (self.site, self.label, self.line, self.thrown) = caller;
        let result = self.close_frame(&mut frame)?;
        if !self.stack.is_empty() {
            self.end_stack_slots(first_local);
        }
        Ok(result)
    }

    pub(in crate::semantics) fn open_frame(
        &mut self,
        id: GlobalId,
        args: Vec<Value>,
        contract: Contract,
    ) -> Exec<Frame<'w>> {
        let module = self.module;
        let function = module.globals[id].function().expect("only functions are run");
        self.line = module.globals[id].line;
        self.check_function_attributes(&function.attributes)?;
        if function.prologue.is_some() {
            return self.unsupported("prologue data");
        }
        let must_progress = contract.will_return || function.attributes.has("mustprogress");
        let params = self.enter(function, args, contract)?;
        self.stack.push(id);
        Ok(Frame {
            id,
            function,
            plan: self.plans.entry(id).or_insert_with(|| Rc::new(Plan::new(module, function))).clone(),
            params,
            values: vec![None; function.insts.len()],
            incoming: FxHashMap::default(),
            returns: Vec::new(),
            unwinds: Vec::new(),
            context: self.site,
            must_progress,
        })
    }

    pub(in crate::semantics) fn close_frame(&mut self, frame: &mut Frame) -> Exec<Value> {
        self.stack.pop();
        let unwinds = self.g.any(frame.unwinds.iter().map(|thrown| thrown.0));
        let mut returned = self.join(std::mem::take(&mut frame.returns));
        let result = returned.values.pop().map_or_else(|| self.poison_value(frame.function.ret), Ok)?;
        let result = self.leave(frame.function, &frame.params, result, returned.guard, unwinds)?;
        self.thrown.append(&mut frame.unwinds);
        Ok(result)
    }

    pub(in crate::semantics) fn end_stack_slots(&mut self, first_local: usize) {
        for index in first_local..self.out.memory.locals.len() {
            if self.out.memory.locals[index].storage != Storage::Heap {
                self.out.memory.set_alive(self.world.block(block::FIRST_LOCAL + index as u64), TRUE, false);
            }
        }
    }

    /// Gives up on the current path where `condition` holds.
    pub(in crate::semantics) fn exceed(&mut self, condition: Term) {
        self.out.exceeded = self.g.or(self.out.exceeded, self.here(condition));
        self.set_guard(self.here(self.g.not(condition)));
    }

    pub(in crate::semantics) fn join(&self, mut edges: Vec<Edge>) -> Edge {
        let Some(mut joined) = edges.pop() else { return Edge { guard: FALSE, values: Vec::new() } };
        let g = self.g;
        let guard = edges.iter().rev().fold(joined.guard, |guard, edge| g.or(guard, edge.guard));
        if !joined.values.is_empty() && !edges.is_empty() {
            let facts = Facts::new(g, guard);
            for edge in edges.into_iter().rev() {
                let taken = facts.reduce(g, edge.guard);
                for (value, other) in joined.values.iter_mut().zip(&edge.values) {
                    *value = select(g, taken, other, value);
                }
            }
        }
        Edge { guard, ..joined }
    }

    fn run_regions(&mut self, frame: &mut Frame<'w>, regions: &[Region]) -> Exec<()> {
        regions.iter().try_for_each(|region| match region {
            Region::Block(block) => self.run_block(frame, *block, &mut |_, _, _| ()),
            Region::Loop(body) => self.run_loop(frame, body),
        })
    }

    /// An iteration that cannot leave the loop does not count against the bound.
    fn run_loop(&mut self, frame: &mut Frame<'w>, body: &[Region]) -> Exec<()> {
        let (g, head, outer, plan) = (self.g, head(body), frame.context, frame.plan.clone());
        let plan = &plan.loop_plans[&head];
        if plan.may_reorder_floats {
            self.set_guard(TRUE);
            self.doubt(TRUE, Approximation::VectorizeRequest);
        }
        let ways_out = |frame: &Frame| {
            let edges: usize = plan.exits.iter().filter_map(|exit| frame.incoming.get(exit)).map(Vec::len).sum();
            edges
        };
        let effects =
            |m: &Self| (m.out.memory.log.len(), m.out.calls.len(), m.choices_made, m.out.memory.lifetime_changes);
        let mut last_values: Vec<Option<Value>> = vec![None; plan.live_out.len()];
        let (mut counted, mut entered, mut states) = (0, TRUE, FxHashSet::<Vec<Value>>::default());
        for iteration in 0.. {
            frame.context = outer.then(head.as_u32().into()).then(iteration);
            let before = (ways_out(frame), effects(self));
            self.run_regions(frame, body)?;
            for (last, &inst) in last_values.iter_mut().zip(&plan.live_out) {
                *last = match (frame.values[inst.as_u32() as usize].take(), last.take()) {
                    (Some(new), Some(old)) => Some(select(g, entered, &new, &old)),
                    (new, old) => new.or(old),
                };
            }
            let Some(edges) = frame.incoming.remove(&head) else { break };
            let again = self.join(edges);
            entered = again.guard;
            self.set_guard(entered);
            counted += u32::from(ways_out(frame) != before.0 || plan.exits.is_empty() && entered != TRUE);
            if effects(self) != before.1 || g.mentions(entered, Mentions::SOURCE_CHOICE | Mentions::TARGET_CHOICE) {
                states.clear();
            }
            if !states.insert(again.values.clone()) {
                self.ub(g.bool(frame.must_progress || plan.must_progress), "a loop that must make progress never ends");
                self.never_end(TRUE);
                break;
            }
            if counted >= self.settings.unroll || self.steps > self.settings.fuel {
                self.exceed(TRUE);
                break;
            }
            frame.incoming.insert(head, vec![again]);
        }
        for (last, &inst) in last_values.into_iter().zip(&plan.live_out) {
            frame.values[inst.as_u32() as usize] = last;
        }
        frame.context = outer;
        Ok(())
    }

    /// `observe` sees each result, and each operand that has a role, and may put an equivalent one in its place.
    pub(in crate::semantics) fn run_block(
        &mut self,
        frame: &mut Frame<'w>,
        block: BlockId,
        observe: &mut dyn FnMut(&Self, Role, &mut Value),
    ) -> Exec<()> {
        let Some(edges) = frame.incoming.remove(&block) else { return Ok(()) };
        let edge = self.join(edges);
        self.set_guard(edge.guard);
        let (function, mut arrivals) = (frame.function, edge.values.into_iter());
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            self.site = frame.context.then(id.as_u32().into());
            self.label = Site::default().named(inst.name.as_deref().unwrap_or(inst.op.keyword()));
            (self.line, self.lane, self.steps) = (inst.line, 0, self.steps + 1);
            let step = self.out.trace.len();
            if self.settings.trace {
                self.out.trace.push(Step {
                    function: frame.id,
                    inst: id,
                    depth: self.stack.len(),
                    value: Value::new(),
                });
            }
            let mut value = match &inst.op {
                Op::Phi { flags, .. } => {
                    self.check_metadata(inst, &[])?;
                    let value = arrivals.next().expect("each edge brings a value for each phi");
                    self.fast_math_value(*flags, inst.ty, value)?
                }
                Op::LandingPad { .. } => self.landing_pad(inst, arrivals.next())?,
                _ => self.run_inst(frame, block, id, observe)?,
            };
            if self.relaxes(Side::Target, Relaxed::NO_POISON) {
                value.iter_mut().for_each(|scalar| scalar.poison = FALSE);
            }
            observe(self, Role::Result, &mut value);
            self.note_values(&value);
            if self.settings.trace {
                self.out.trace[step].value = value.clone();
            }
            frame.values[id.as_u32() as usize] = Some(value);
            if self.out.ub == TRUE {
                return Err(Stop::Undefined);
            }
            self.world.pair.meter.record(STEP);
            self.world.pay();
            if self.g.size() > self.settings.max_terms {
                return Err(Stop::TooLarge);
            }
            if let Op::Invoke { normal, .. } = inst.op {
                self.branch(frame, block, normal, self.guard, None)?;
            }
            if self.guard == FALSE {
                break;
            }
        }
        Ok(())
    }

    fn note_values(&mut self, value: &[Scalar]) {
        if self.side == Side::Source || self.out.values.len() > MAX_NOTED_VALUES {
            return;
        }
        for (lane, scalar) in (0..).zip(value) {
            if !scalar.is_pointer() && !self.g.mentions(scalar.bits, Mentions::UNDEF) {
                self.out.values.push((self.label.then(lane), scalar.bits));
            }
        }
    }

    /// Clauses decide only whether a pad is entered at all; here each is.
    fn landing_pad(&mut self, inst: &Inst, exception: Option<Value>) -> Exec<Value> {
        self.check_metadata(inst, &[])?;
        let clause = |key: Site, operand: &gepard_ir::Value| match operand {
            gepard_ir::Value::Const(id) => key.then(fingerprint(self.module, *id).0),
            _ => key,
        };
        let key = inst.operands.iter().fold(Site(0).named(&format!("{:?}", inst.op)), clause);
        self.unmodelled(key, Approximation::LandingPadClauses);
        match exception {
            Some(exception) if self.shape(inst.ty)?.leaves == EXCEPTION => Ok(exception),
            _ => self.unsupported(format!("a landing pad of type {}", self.module.type_text(inst.ty))),
        }
    }

    /// The value that the use at `position` of an instruction sees.
    fn operand(&mut self, frame: &Frame, inst: &Inst, site: Site, position: usize) -> Exec<Value> {
        let value = match inst.operands[position] {
            gepard_ir::Value::Param(index) => frame.params[index as usize].clone(),
            gepard_ir::Value::Const(id) => self.constant(id)?,
            gepard_ir::Value::Special(_) => Value::new(),
            gepard_ir::Value::Inst(id) => match &frame.values[id.as_u32() as usize] {
                Some(value) => value.clone(),
                // The definition dominates the use, so this path is one that cannot be taken.
                None => self.poison_value(frame.function.insts[id].ty)?,
            },
        };
        let sees_only_address = matches!(inst.op, Op::ICmp(..) | Op::Cast(CastOp::PtrToInt, _));
        let mut value = if sees_only_address { value } else { self.loosen(value) };
        value.iter_mut().for_each(|scalar| *scalar = self.narrowed(*scalar));
        if !self.world.holds_undef(&value) {
            return Ok(value);
        }
        let name = Site::default().named(inst.name.as_deref().unwrap_or_default());
        let steps = [name, Site::default().named(inst.op.keyword()), name.then(position as u64)];
        Ok(self.world.use_value(&value, site.then(position as u64), &steps))
    }

    fn run_inst(
        &mut self,
        frame: &mut Frame<'w>,
        block: BlockId,
        id: InstId,
        observe: &mut dyn FnMut(&Self, Role, &mut Value),
    ) -> Exec<Value> {
        let (g, function) = (self.g, frame.function);
        let inst = &function.insts[id];
        // An intrinsic has no address.
        let skipped = usize::from(intrinsic_name(self.module, inst).is_some());
        let mut operands: SmallVec<[Value; 3]> = smallvec::smallvec![Value::new(); skipped];
        for position in skipped..inst.operands.len() {
            let mut operand = self.operand(frame, inst, self.site, position)?;
            Role::of(&inst.op, position).inspect(|&role| observe(self, role, &mut operand));
            operands.push(operand);
        }
        self.check_metadata(inst, &operands)?;
        let types: SmallVec<[TypeId; 3]> =
            inst.operands.iter().map(|&operand| self.module.type_of(function, operand)).collect();
        let operation = Operation { op: &inst.op, ty: inst.ty, types: &types, operands: &operands };
        let mut value = Value::new();
        match &inst.op {
            Op::Ret => frame.returns.push(Edge { guard: self.guard, values: operands.to_vec() }),
            Op::Br(target) => self.branch(frame, block, *target, self.guard, None)?,
            Op::CondBr { then, otherwise } => {
                let condition = self.well_defined(&operands[0], "a branch on poison or undef")[0].bits;
                self.branch(frame, block, *then, self.here(condition), None)?;
                self.branch(frame, block, *otherwise, self.here(g.not(condition)), None)?;
            }
            Op::Switch { default, cases } => {
                let selector = self.well_defined(&operands[0], "a switch on poison or undef")[0].bits;
                let matches: Vec<Term> = operands[1..].iter().map(|case| g.eq(selector, case[0].bits)).collect();
                self.branch(frame, block, *default, self.here(g.not(g.any(matches.iter().copied()))), None)?;
                for (&target, &matches) in cases.iter().zip(&matches) {
                    self.branch(frame, block, target, self.here(matches), None)?;
                }
            }
            Op::Unreachable => self.ub(TRUE, "unreachable is reached"),
            Op::Resume if self.shape(types[0])?.leaves == EXCEPTION => {
                frame.unwinds.push((self.guard, operands[0].clone()))
            }
            Op::Call(_) | Op::Invoke { .. } => {
                self.may_unwind = matches!(inst.op, Op::Invoke { .. }) || self.may_leave_by_unwinding();
                value = self.call(frame, id, &operation)?;
                for (guard, exception) in std::mem::take(&mut self.thrown) {
                    match inst.op {
                        Op::Invoke { unwind, .. } => self.branch(frame, block, unwind, guard, Some(exception))?,
                        _ => frame.unwinds.push((guard, exception)),
                    }
                }
            }
            Op::Alloca { .. } if self.out.memory.is_segment => value = self.stack_slot(id),
            Op::Alloca { .. } => value = self.alloca(inst, &operation, !frame.plan.marked.contains(&id))?,
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence(_) => {
                value = self.access_memory(frame, id, &operation)?;
            }
            Op::VaArg => value = self.va_arg(&operation)?,
            _ => {
                value = self.operate(&operation)?;
                self.relax_result(frame, inst, &operation, &mut value);
                if matches!(inst.op, Op::ICmp(..)) {
                    self.note_comparison(inst, &operands);
                }
                if matches!(inst.op, Op::Cast(CastOp::PtrToInt, _)) {
                    self.world.settle(&operands[0]).iter().for_each(|pointer| self.expose(frame, id, pointer.block));
                }
            }
        }
        Ok(value)
    }

    fn branch(
        &mut self,
        frame: &mut Frame,
        from: BlockId,
        to: BlockId,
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
            values.push(self.operand(frame, inst, self.site.then(id.as_u32().into()), position)?);
        }
        values.extend(exception);
        frame.incoming.entry(to).or_default().push(Edge { guard, values });
        Ok(())
    }
}
