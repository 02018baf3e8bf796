//! Running the body of a function.

use super::{Exception, Exit, Machine};
use crate::dice::scramble;
use crate::memory::{Byte, Storage};
use crate::outcome::Label;
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if, size_of};
use gepard_ir::{
    self as ir, BlockId, ConstKind, Function, Inst, InstId, Intrinsic, MetadataKind, ModRef, Op, Type, TypeId,
};

struct Body<'a> {
    function: &'a Function,
    arguments: Vec<Value>,
    values: Vec<Option<Value>>,
    /// The exception that the last landing pad received.
    caught: Option<Exception>,
}

enum Flow {
    Jump(BlockId),
    Leave(Exit),
}

/// A state to compare later ones with. A run that comes back to it never ends.
#[derive(PartialEq)]
struct Landmark {
    block: BlockId,
    changes: u64,
    values: Vec<Option<Value>>,
}

impl<'a> Machine<'a> {
    pub(super) fn run_body(&mut self, function: &'a Function, arguments: Vec<Value>) -> Step<Exit> {
        let mut body = Body { function, arguments, values: vec![None; function.insts.len()], caught: None };
        let fits = |(vscale, [least, most]): (u32, [u32; 2])| (least..=most).contains(&vscale);
        cannot_say_if(!self.module.layout.vscale.zip(function.attributes.vscale_range()).is_none_or(fits), "a vscale")?;
        let (mut block, mut landmark) = (function.order[0], None);
        for jumps in 0u32.. {
            match self.run_block(&mut body, block)? {
                Flow::Leave(exit) => return Ok(exit),
                Flow::Jump(next) => {
                    self.take_edge(&mut body, block, next)?;
                    block = next;
                }
            }
            if jumps >= 8 {
                let here = Some(Landmark { block, changes: self.changes, values: body.values.clone() });
                if here == landmark {
                    let has_hints =
                        |(_, inst): (_, &Inst)| inst.metadata.iter().any(|it| it.kind == MetadataKind::Loop);
                    self.doubtful_if(function.instructions().any(has_hints), "an endless loop with metadata")?;
                    break;
                }
                if jumps.is_power_of_two() {
                    landmark = here;
                }
            }
        }
        Err(self.hang())
    }

    fn take_edge(&mut self, body: &mut Body, from: BlockId, to: BlockId) -> Step {
        let mut incoming = Vec::new();
        for &id in &body.function.blocks[to].insts {
            let inst = &body.function.insts[id];
            let Op::Phi { blocks, flags } = &inst.op else { break };
            self.doubtful_if(!flags.is_empty(), "a phi with flags")?;
            let index = blocks.iter().position(|&block| block == from).ok_or(Stop::CannotSay("a broken phi"))?;
            incoming.push((id, self.operand(body, inst.operands[index])?));
        }
        incoming.into_iter().for_each(|(id, value)| body.values[id.as_u32() as usize] = Some(value));
        Ok(())
    }

    fn operand(&mut self, body: &Body, operand: ir::Value) -> Step<Value> {
        match operand {
            ir::Value::Param(index) => body.arguments.get(index as usize).cloned(),
            ir::Value::Inst(id) => body.values[id.as_u32() as usize].clone(),
            ir::Value::Const(id) => Some(self.constant(id)?),
            ir::Value::Special(_) => None,
        }
        .ok_or(Stop::CannotSay("an operand"))
    }

    fn run_block(&mut self, body: &mut Body<'a>, block: BlockId) -> Step<Flow> {
        let function = body.function;
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            self.fuel = self.fuel.checked_sub(1).ok_or(Stop::CannotSay("a long run"))?;
            if matches!(inst.op, Op::Phi { .. }) || self.module.intrinsic(inst).is_some_and(Intrinsic::is_debug) {
                continue;
            }
            self.begin_instruction(inst)?;
            if let Some(flow) = self.run_instruction(body, id)? {
                return Ok(flow);
            }
        }
        Err(Stop::CannotSay("a block without an end"))
    }

    fn run_instruction(&mut self, body: &mut Body<'a>, id: InstId) -> Step<Option<Flow>> {
        let inst = &body.function.insts[id];
        if matches!(inst.op, Op::CallBr { .. }) {
            return self.run_assembly(body, inst).map(Some);
        }
        let operands: Vec<_> = inst.operands.iter().map(|&it| self.operand(body, it)).collect::<Step<_>>()?;
        let mut flow = None;
        let value = match &inst.op {
            Op::Call(call) | Op::Invoke { call, .. } => match (self.call(inst, call, operands)?, &inst.op) {
                (Exit::Returned(value), Op::Invoke { normal, .. }) => {
                    flow = Some(Flow::Jump(*normal));
                    value
                }
                (Exit::Returned(value), _) => value,
                (Exit::Unwound(exception), Op::Invoke { unwind, .. }) if self.lands(body, *unwind, &exception)? => {
                    body.caught = Some(exception);
                    return Ok(Some(Flow::Jump(*unwind)));
                }
                (unwound, _) => return Ok(Some(Flow::Leave(unwound))),
            },
            Op::LandingPad { .. } => {
                let object = body.caught.as_ref().ok_or(Stop::CannotSay("a pad without an exception"))?.object;
                // The selector is the personality's to choose.
                let module = self.module;
                let mut member =
                    |kind, _| Ok(if kind == Kind::Pointer { object } else { self.settle(Scalar::undef(kind)) });
                Value::build(module, inst.ty, &mut member)?
            }
            op if op.is_terminator() => return self.terminate(body, op, &operands).map(Some),
            Op::Alloca { ty, align, inalloca, swifterror } => {
                cannot_say_if(*inalloca || *swifterror || Kind::of(self.module, inst.ty).is_err(), "a special alloca")?;
                let count = operands.first().map_or(Ok(1), |count| count.scalar()?.demand("an undefined count"))?;
                self.alloca(body.function, id, *ty, count, *align)?.into()
            }
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence(_) => {
                self.access(body.function, inst, &operands)?
            }
            op => {
                let types: Vec<TypeId> =
                    inst.operands.iter().map(|&it| self.module.type_of(body.function, it)).collect();
                self.compute(op, inst.ty, &types, &operands)?
            }
        };
        body.values[id.as_u32() as usize] = Some(self.hold_to_metadata(inst, value)?);
        Ok(flow)
    }

    fn alloca(&mut self, function: &Function, id: InstId, ty: TypeId, count: u64, align: Option<u64>) -> Step<Scalar> {
        let align = align.unwrap_or_else(|| self.module.layout.preferred_align(&self.module.types, ty));
        let size = size_of(self.module, ty)?.saturating_mul(count);
        let pointer = self.allocate(Storage::Alloca, size, align, Byte::undef())?;
        let starts_it = |(_, user): (_, &Inst)| {
            user.operands.last() == Some(&ir::Value::Inst(id))
                && self.module.intrinsic(user) == Some(Intrinsic::LifetimeStart)
        };
        let index = self.objects.len() - 1;
        self.objects[index].is_alive = !function.instructions().any(starts_it);
        self.frames.last_mut().expect("a body runs in a frame").stack.push(index);
        Ok(pointer)
    }

    /// Whether the exception enters this landing pad, rather than passing it by.
    fn lands(&self, body: &Body, pad: BlockId, exception: &Exception) -> Step<bool> {
        let mut insts = body.function.blocks[pad].insts.iter().map(|&id| &body.function.insts[id]);
        let Some(Inst { op: Op::LandingPad { cleanup, filters }, operands, .. }) =
            insts.find(|inst| !matches!(inst.op, Op::Phi { .. }))
        else {
            return Err(Stop::CannotSay("a funclet"));
        };
        cannot_say_if(filters.contains(&true), "a filter")?;
        let mut lands = *cleanup;
        for clause in operands {
            let &ir::Value::Const(clause) = clause else { return Err(Stop::CannotSay("a clause")) };
            lands |= match self.module.consts[clause].kind {
                ConstKind::Zero => true,
                ConstKind::Global(class) => exception.class.as_ref() == Some(&self.module.globals[class].name),
                _ => return Err(Stop::CannotSay("a clause")),
            };
        }
        Ok(lands)
    }

    fn terminate(&mut self, body: &Body, op: &Op, operands: &[Value]) -> Step<Flow> {
        let condition = || operands[0].scalar()?.demand("a branch on undef or poison");
        Ok(match op {
            Op::Ret => Flow::Leave(Exit::Returned(operands.first().cloned().unwrap_or(Value::VOID))),
            Op::Br(next) => Flow::Jump(*next),
            Op::CondBr { then, otherwise } => Flow::Jump(if condition()? == 1 { *then } else { *otherwise }),
            Op::Switch { default, cases } => {
                let value = condition()?;
                let case = operands[1..].iter().position(|case| case.scalar().is_ok_and(|case| case.bits == value));
                Flow::Jump(case.map_or(*default, |index| cases[index]))
            }
            Op::IndirectBr(targets) => {
                let (address, blocks) = (condition()?, &body.function.blocks);
                let target = targets.iter().find(|&&it| blocks[it].name.as_deref().map(block_address) == Some(address));
                Flow::Jump(*target.ok_or(Stop::Undefined("a jump to a block that is not listed"))?)
            }
            Op::Resume => {
                let is_resumed = |caught: &Exception| operands[0].leaves().first() == Some(&caught.object);
                let exception = body.caught.clone().filter(is_resumed);
                Flow::Leave(Exit::Unwound(exception.ok_or(Stop::CannotSay("a resume of another exception"))?))
            }
            Op::Unreachable => return Err(Stop::Undefined("unreachable is reached")),
            _ => return Err(Stop::CannotSay("a terminator")),
        })
    }

    /// The assembly shows its operands, and the context picks where it goes on.
    fn run_assembly(&mut self, body: &Body, inst: &Inst) -> Step<Flow> {
        cannot_say_if(self.module.types[inst.ty] != Type::Void, "assembly with a result")?;
        let arguments =
            inst.operands[1..].iter().map(|&it| self.operand(body, it)?.scalar()).collect::<Step<Vec<_>>>()?;
        self.touch_inaccessible(ModRef::all())?;
        self.emit(Label::Shown, &arguments)?;
        let targets = inst.op.successors();
        Ok(Flow::Jump(targets[scramble(self.context.seed ^ self.events.len() as u64) as usize % targets.len()]))
    }
}

/// The number that stands for the address of a block.
pub(super) fn block_address(label: &str) -> u64 {
    label.bytes().fold(1, |hash, letter| scramble(hash ^ u64::from(letter)))
}
