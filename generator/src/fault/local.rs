//! Faults inside one instruction or one signature, which nearly every module has a place for.

use super::{Location, instructions, nudged};
use crate::dialect::{exact_flags, normalized};
use crate::dice::Dice;
use gepard_ir::{
    Attribute, AttributeKind, BinaryOp, CastOp, ConstId, ConstKind, Flags, FloatPredicate, Function, FunctionPrinter,
    Inst, InstId, IntPredicate, Intrinsic, Module, Op, SpecialOperand, TailKind, Type, Value, Version,
};

#[derive(Clone, Copy)]
enum Fault {
    Flag,
    Attribute,
    Swap,
    Constant,
    Alignment,
    Predicate,
    Operator,
    Drop,
    Thaw,
    Targets,
}

const FAULTS: &[(u32, Fault)] = &[
    (4, Fault::Flag),
    (1, Fault::Attribute),
    (3, Fault::Swap),
    (4, Fault::Constant),
    (2, Fault::Alignment),
    (3, Fault::Predicate),
    (2, Fault::Operator),
    (3, Fault::Drop),
    (4, Fault::Thaw),
    (2, Fault::Targets),
];

pub fn plant(dice: &Dice, module: &mut Module, version: Version) -> Option<String> {
    let locations = |fault| {
        let module = &*module;
        let admits =
            move |at: &Location| Host::of(module, *at, version).is_some_and(|host| host.admits(fault, at.inst));
        instructions(module).map(|(at, _)| at).filter(admits)
    };
    let possible: Vec<_> = FAULTS.iter().copied().filter(|&(_, fault)| locations(fault).next().is_some()).collect();
    let fault = dice.weighted_any(possible.into_iter())?;
    let at = dice.any(locations(fault).collect::<Vec<_>>().into_iter())?;
    let change = apply(dice, module, version, at, fault)?;
    Some(format!("in @{}, {change}", module.globals[at.function].name))
}

/// An attribute that a function could have.
#[derive(Clone, Copy)]
struct Promise {
    /// `None` stands for the result.
    parameter: Option<usize>,
    kind: AttributeKind,
}

/// A function that a fault may be planted in.
#[derive(Clone, Copy)]
struct Host<'a> {
    module: &'a Module,
    function: &'a Function,
    version: Version,
}

impl<'a> Host<'a> {
    fn of(module: &'a Module, at: Location, version: Version) -> Option<Self> {
        Some(Self { module, function: module.globals[at.function].function()?, version })
    }

    fn admits(&self, fault: Fault, id: InstId) -> bool {
        let inst = &self.function.insts[id];
        match (fault, &inst.op) {
            (Fault::Flag, _) => !self.missing_flags(inst).is_empty(),
            (Fault::Attribute, Op::Ret) => !self.missing_attributes().is_empty(),
            (Fault::Swap, _) => swappable(inst).is_some(),
            (Fault::Constant, _) => !self.free_constants(inst).is_empty(),
            (Fault::Alignment, Op::Load(access) | Op::Store(access)) => access.align.is_some_and(|align| align <= 256),
            (Fault::Predicate, Op::ICmp(..) | Op::FCmp(..)) | (Fault::Drop, Op::Store(_)) => true,
            (Fault::Operator, op) => look_alike(op).is_some(),
            (Fault::Drop, Op::Call(call)) => {
                self.module.types[inst.ty] == Type::Void
                    && call.tail != Some(TailKind::MustTail)
                    && !self.module.intrinsic(inst).is_some_and(Intrinsic::is_debug)
            }
            (Fault::Thaw, Op::Freeze) => inst.operands[0] != Value::Inst(id),
            (Fault::Targets, Op::CondBr { then, otherwise }) => then != otherwise,
            _ => false,
        }
    }

    fn missing_flags(&self, inst: &Inst) -> Flags {
        let present = inst.op.flags();
        let implied = if present.contains(Flags::INBOUNDS) { Flags::NUSW } else { Flags::empty() };
        exact_flags(self.module, inst, self.version) - present - implied
    }

    fn missing_attributes(&self) -> Vec<Promise> {
        let result = (None, self.function.ret, &self.function.ret_attributes);
        let params = self.function.params.iter().enumerate().map(|(at, param)| (Some(at), param.ty, &param.attributes));
        let missing = [result].into_iter().chain(params).flat_map(|(parameter, ty, attributes)| {
            let kinds: &[AttributeKind] = match self.module.types[ty] {
                Type::Ptr(_) => &[AttributeKind::NoUndef, AttributeKind::NonNull],
                Type::Int(_) | Type::Float(_) | Type::Vector { .. } => &[AttributeKind::NoUndef],
                _ => &[],
            };
            kinds.iter().filter(|&&kind| !attributes.has(kind)).map(move |&kind| Promise { parameter, kind })
        });
        missing.collect()
    }

    /// The positions of integer constants that may have any value: no field number, case or immediate argument.
    fn free_constants(&self, inst: &Inst) -> Vec<usize> {
        let has_length =
            matches!(self.module.intrinsic(inst), Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet));
        let positions = match &inst.op {
            Op::Binary(..) | Op::ICmp(..) | Op::Select(_) | Op::Store(_) | Op::Ret => 0..inst.operands.len(),
            Op::Gep { .. } => 1..inst.operands.len().min(2),
            Op::Call(call) if has_length && call.args.len() == 4 => 3..4,
            Op::Phi { blocks, .. } if blocks.len() == 2 && blocks[0] != blocks[1] => 0..2,
            _ => 0..0,
        };
        let is_number = |id: ConstId| matches!(self.module.consts[id].kind, ConstKind::Int(_));
        let is_free = |&position: &usize| match inst.operands[position] {
            Value::Const(id) => match &self.module.consts[id].kind {
                ConstKind::Aggregate(parts) => parts.first().is_some_and(|&first| is_number(first)),
                _ => is_number(id),
            },
            _ => false,
        };
        positions.filter(is_free).collect()
    }
}

/// Two operands whose order matters.
fn swappable(inst: &Inst) -> Option<(usize, usize)> {
    use BinaryOp::*;
    let (first, second) = match inst.op {
        Op::Binary(Add | Mul | And | Or | Xor | FAdd | FMul, _) => return None,
        Op::ICmp(IntPredicate::Eq | IntPredicate::Ne, _) => return None,
        Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) | Op::ShuffleVector(_) => (0, 1),
        Op::Select(_) => (1, 2),
        _ => return None,
    };
    (inst.operands[first] != inst.operands[second]).then_some((first, second))
}

/// An operation that agrees with `op` on many inputs.
fn look_alike(op: &Op) -> Option<Op> {
    use BinaryOp::*;
    fn partner<T: Copy + PartialEq>(pairs: &[(T, T)], one: T) -> Option<T> {
        pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find_map(|(from, to)| (from == one).then_some(to))
    }
    let operators = [(Add, Sub), (Or, Xor), (LShr, AShr), (UDiv, SDiv), (URem, SRem), (FAdd, FSub)];
    let casts = [(CastOp::ZExt, CastOp::SExt), (CastOp::UiToFp, CastOp::SiToFp), (CastOp::FpToUi, CastOp::FpToSi)];
    match *op {
        Op::Binary(op, _) => partner(&operators, op).map(|op| Op::Binary(op, Flags::empty())),
        Op::Cast(op, _) => partner(&casts, op).map(|op| Op::Cast(op, Flags::empty())),
        _ => None,
    }
}

fn apply(dice: &Dice, module: &mut Module, version: Version, at: Location, fault: Fault) -> Option<String> {
    let Location { function: global, inst: id } = at;
    let host = Host::of(module, at, version)?;
    let before = FunctionPrinter::new(module, host.function).inst(id);
    let mut inst = host.function.insts[id].clone();
    match (fault, &mut inst.op) {
        (Fault::Attribute, _) => {
            let Promise { parameter, kind } = dice.pick(&host.missing_attributes());
            let function = module.globals[global].function_mut()?;
            let attributes = parameter.map_or(&mut function.ret_attributes, |at| &mut function.params[at].attributes);
            attributes.0.push(Attribute::Flag(kind));
            let bearer = parameter.map_or("the result".into(), |at| format!("parameter {at}"));
            return Some(format!("added {kind} to {bearer}"));
        }
        (Fault::Drop | Fault::Thaw, _) => {
            remove(module.globals[global].function_mut()?, id);
            return Some(format!("removed `{}`", before.trim()));
        }
        (Fault::Flag, _) => {
            let added = dice.any(host.missing_flags(&inst).iter().collect::<Vec<_>>().into_iter())?;
            let flags = inst.op.flags_mut()?;
            *flags = normalized(*flags | added);
        }
        (Fault::Swap, _) => {
            let (first, second) = swappable(&inst)?;
            inst.operands.swap(first, second);
        }
        (Fault::Constant, _) => {
            let position = dice.pick(&host.free_constants(&inst));
            let Value::Const(old) = inst.operands[position] else { return None };
            inst.operands[position] = Value::Const(nudged(dice, module, old));
        }
        (Fault::Operator, op) => *op = look_alike(op)?,
        (_, Op::Load(access) | Op::Store(access)) => {
            access.align = access.align.map(|align| align << dice.between(1, 2))
        }
        (_, Op::ICmp(old, _)) => *old = dice.any(IntPredicate::ALL.iter().copied().filter(|new| new != old))?,
        (_, Op::FCmp(old, _)) => *old = dice.any(FloatPredicate::ALL.iter().copied().filter(|new| new != old))?,
        (_, Op::CondBr { then, otherwise }) => std::mem::swap(then, otherwise),
        _ => return None,
    }
    module.globals[global].function_mut()?.insts[id] = inst;
    let after = FunctionPrinter::new(module, module.globals[global].function()?).inst(id);
    Some(format!("changed `{}` to `{}`", before.trim(), after.trim()))
}

/// Removes an instruction; its users, if it has any, get its first operand.
fn remove(function: &mut Function, id: InstId) {
    let replacement = function.insts[id].operands[0];
    let wrapped = function.special_operands.iter_mut().flat_map(|operand| match operand {
        SpecialOperand::Wrapped { values, .. } => values.as_mut_slice(),
        _ => &mut [],
    });
    for operand in function.insts.values_mut().flat_map(|inst| &mut inst.operands).chain(wrapped) {
        if *operand == Value::Inst(id) {
            *operand = replacement;
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain(|&inst| inst != id);
    }
}
