//! The operands and results of operations, other than calls.

use super::{Check, Verifier, require};
use crate::{
    Access, AtomicOp, AtomicOrdering, CastOp, ConstId, ConstKind, Flags, FuncletKind, Function, Op, Type, TypeId,
    Version,
};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub struct Operand {
    pub ty: TypeId,
    pub constant: Option<ConstId>,
}

const COUNT: &str = "the number of operands is wrong";
const RESULT: &str = "the result has the wrong type";

fn types_of<const N: usize>(operands: &[Operand]) -> Check<[TypeId; N]> {
    <[Operand; N]>::try_from(operands).map(|operands| operands.map(|operand| operand.ty)).map_err(|_| COUNT.into())
}

impl Verifier<'_> {
    fn flags(&self, op: &Op, ty: TypeId) -> Check {
        let needs_floats = matches!(op, Op::Select(_) | Op::Phi { .. } | Op::Call(_));
        let allowed =
            if needs_floats && !self.holds_floats(ty) { Flags::empty() } else { op.allowed_flags(Version::NEWEST) };
        require(allowed.contains(op.flags()), "a flag does not apply to this operation")
    }

    /// Checks an operation that can be a constant expression; `None` for any other.
    pub(super) fn pure_operation(&self, op: &Op, ty: TypeId, operands: &[Operand]) -> Option<Check> {
        let checked = match op {
            Op::Binary(..) | Op::FNeg(_) | Op::ICmp(..) | Op::FCmp(..) | Op::Select(_) => {
                self.arithmetic(op, ty, operands)
            }
            Op::Cast(cast, _) => types_of(operands).and_then(|[from]| {
                require(self.can_cast(*cast, from, ty), "the cast is not valid between these types")
            }),
            Op::Gep { source, .. } => self.gep(*source, ty, operands),
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector(_) => self.vector_operation(op, ty, operands),
            _ => return None,
        };
        Some(checked.and(self.flags(op, ty)))
    }

    fn arithmetic(&self, op: &Op, ty: TypeId, operands: &[Operand]) -> Check {
        let [left, right] = match op {
            Op::FNeg(_) => types_of(operands).map(|[value]| [value; 2])?,
            Op::Select(_) => {
                let [condition, then, otherwise] = types_of(operands)?;
                require(
                    self.types[condition] == Type::Int(1) || self.is_mask_for(condition, then),
                    "the condition is i1, or one i1 for each lane",
                )?;
                [then, otherwise]
            }
            _ => types_of(operands)?,
        };
        require(left == right, "the operands have different types")?;
        match op {
            Op::Select(_) => {
                require(self.is_value(left) && self.types[left] != Type::Token, "this type cannot be selected")
            }
            Op::ICmp(..) => {
                require(self.is_int(left) || self.is_pointer(left), "the operands must be integers or pointers")
            }
            Op::Binary(op, _) if !op.is_float() => require(self.is_int(left), "the operands must be integers"),
            _ => require(self.is_float(left), "the operands must be floats"),
        }?;
        require(if matches!(op, Op::ICmp(..) | Op::FCmp(..)) { self.is_mask_for(ty, left) } else { ty == left }, RESULT)
    }

    fn can_cast(&self, cast: CastOp, from: TypeId, to: TypeId) -> bool {
        use {CastOp::*, Type::*};
        if cast == BitCast {
            return self.can_bitcast(from, to);
        }
        self.shape(from) == self.shape(to)
            && match (cast, self.scalar(from), self.scalar(to)) {
                (Trunc, Int(wide), Int(narrow)) | (ZExt | SExt, Int(narrow), Int(wide)) => narrow < wide,
                (FpTrunc, Float(wide), Float(narrow)) | (FpExt, Float(narrow), Float(wide)) => {
                    narrow.bits() < wide.bits()
                }
                (FpToUi | FpToSi, Float(_), Int(_)) | (UiToFp | SiToFp, Int(_), Float(_)) => true,
                (PtrToInt, Ptr(_), Int(_)) | (IntToPtr, Int(_), Ptr(_)) => true,
                (PtrToAddr, &Ptr(space), &Int(bits)) => bits == self.module.layout.index_bits(space),
                (AddrSpaceCast, Ptr(from), Ptr(to)) => from != to,
                _ => false,
            }
    }

    fn can_bitcast(&self, from: TypeId, to: TypeId) -> bool {
        let shape = |ty| self.shape(ty).unwrap_or((1, false));
        let size = |ty| {
            let bits = match self.scalar(ty) {
                Type::Int(bits) | Type::Byte(bits) => *bits,
                Type::Float(kind) => kind.bits(),
                _ => return None,
            };
            let (lanes, scalable) = shape(ty);
            Some((u64::from(bits) * u64::from(lanes), scalable))
        };
        match (self.scalar(from), self.scalar(to)) {
            (Type::Ptr(first), Type::Ptr(second)) => first == second && shape(from) == shape(to),
            (Type::Ptr(_), Type::Byte(_)) | (Type::Byte(_), Type::Ptr(_)) => true,
            // Only the target knows these sizes.
            (Type::Target(_), _) | (_, Type::Target(_)) => true,
            _ => size(from).is_some() && size(from) == size(to),
        }
    }

    fn gep(&self, source: TypeId, ty: TypeId, operands: &[Operand]) -> Check {
        let (base, indices) = operands.split_first().ok_or(COUNT)?;
        require(self.is_pointer(base.ty), "the base must be a pointer")?;
        require(indices.iter().all(|index| self.is_int(index.ty)), "the indices must be integers")?;
        require(self.sized.contains(source), "the indexed type has no size")?;
        let mut shapes = operands.iter().filter_map(|operand| self.shape(operand.ty));
        let shape = shapes.next();
        require(shapes.all(|other| Some(other) == shape), "the vector operands have different lengths")?;
        let mut indexed = source;
        for index in indices.iter().skip(1) {
            let position = match self.types[indexed] {
                Type::Struct { .. } => {
                    self.field_index(index).ok_or("an index into a struct must be an i32 constant")?
                }
                _ => 0,
            };
            indexed = self.types.member(indexed, position).ok_or("an index selects no member")?;
        }
        require(self.scalar(ty) == self.scalar(base.ty) && self.shape(ty) == shape, RESULT)
    }

    fn field_index(&self, index: &Operand) -> Option<u64> {
        let mut constant = index.constant.filter(|_| self.types.int_bits(index.ty) == Some(32))?;
        loop {
            match &self.module.consts[constant].kind {
                ConstKind::Int(value) => return value.to_u64(),
                ConstKind::Zero => return Some(0),
                ConstKind::Aggregate(lanes) if lanes.windows(2).all(|pair| pair[0] == pair[1]) => {
                    constant = *lanes.first()?
                }
                _ => return None,
            }
        }
    }

    fn vector_operation(&self, op: &Op, ty: TypeId, operands: &[Operand]) -> Check {
        let vector = operands.first().ok_or(COUNT)?.ty;
        let Type::Vector { element, len, scalable } = self.types[vector] else {
            return Err("the first operand must be a vector".into());
        };
        let check_index = |index| require(matches!(self.types[index], Type::Int(_)), "the index must be an integer");
        match op {
            Op::ShuffleVector(mask) => {
                require(types_of(operands)? == [vector; 2], "the operands have different types")?;
                let lanes = if scalable { 1 } else { 2 * u64::from(len) };
                require(
                    mask.iter().flatten().all(|&lane| u64::from(lane) < lanes),
                    "the mask selects a lane that is not there",
                )?;
                require(self.types[ty] == Type::Vector { element, len: mask.len() as u32, scalable }, RESULT)
            }
            Op::InsertElement => {
                let [_, value, index] = types_of(operands)?;
                require(value == element, "the element has the wrong type")
                    .and(check_index(index))
                    .and(require(ty == vector, RESULT))
            }
            _ => types_of(operands).and_then(|[_, index]| check_index(index)).and(require(ty == element, RESULT)),
        }
    }

    pub(super) fn instruction(&self, function: &Function, op: &Op, ty: TypeId, operands: &[Operand]) -> Check {
        if let Some(checked) = self.pure_operation(op, ty, operands) {
            return checked;
        }
        self.flags(op, ty)?;
        if let Some(call) = op.call() {
            return self.call(call, ty, operands);
        }
        let member =
            |aggregate, indices: &[u32]| self.types.nested_member(aggregate, indices).filter(|_| !indices.is_empty());
        match op {
            Op::Freeze => require(types_of(operands)? == [ty] && self.is_value(ty), RESULT),
            Op::Phi { blocks, .. } => {
                require(blocks.len() == operands.len(), COUNT)?;
                require(self.is_value(ty) && operands.iter().all(|operand| operand.ty == ty), RESULT)
            }
            Op::ExtractValue(indices) => {
                types_of(operands).and_then(|[aggregate]| require(member(aggregate, indices) == Some(ty), RESULT))
            }
            Op::InsertValue(indices) => {
                let [aggregate, value] = types_of(operands)?;
                require(member(aggregate, indices) == Some(value), "the member has the wrong type")
                    .and(require(ty == aggregate, RESULT))
            }
            Op::VaArg => types_of(operands).and_then(|[_]| require(self.is_value(ty), RESULT)),
            Op::LandingPad { cleanup, filters } => {
                require(
                    filters.len() == operands.len() && operands.iter().all(|clause| clause.constant.is_some()),
                    "each clause is a constant",
                )?;
                require(*cleanup || !filters.is_empty(), "a landingpad needs a clause or `cleanup`")?;
                require(function.personality.is_some(), "the function has no personality")
                    .and(require(self.is_value(ty), RESULT))
            }
            Op::Funclet(funclet) => {
                require(
                    operands.first().is_some_and(|pad| self.types[pad.ty] == Type::Token),
                    "the first operand must be a pad",
                )?;
                let leaves = matches!(funclet.kind, FuncletKind::CatchRet | FuncletKind::CleanupRet);
                require(self.types[ty] == if leaves { Type::Void } else { Type::Token }, RESULT)
            }
            _ if op.is_terminator() => {
                self.terminator(function, op, operands).and(require(self.types[ty] == Type::Void, RESULT))
            }
            _ => self.memory_operation(op, ty, operands),
        }
    }

    fn memory_operation(&self, op: &Op, ty: TypeId, operands: &[Operand]) -> Check {
        use AtomicOrdering::*;
        let is_void = self.types[ty] == Type::Void;
        match op {
            Op::Alloca { ty: allocated, align, .. } => {
                require(self.sized.contains(*allocated), "the allocated type has no size")?;
                require(
                    operands.len() <= 1 && operands.iter().all(|count| matches!(self.types[count.ty], Type::Int(_))),
                    "the count must be one integer",
                )?;
                require(align.is_none_or(u64::is_power_of_two), "an alignment is a power of two")?;
                require(matches!(self.types[ty], Type::Ptr(_)), RESULT)
            }
            Op::Load(access) => {
                types_of(operands).and_then(|[pointer]| self.access(access, pointer, ty, &[Release, AcqRel]))
            }
            Op::Store(access) => {
                let [value, pointer] = types_of(operands)?;
                self.access(access, pointer, value, &[Acquire, AcqRel]).and(require(is_void, RESULT))
            }
            Op::AtomicRmw { operation, access } => {
                let [pointer, value] = types_of(operands)?;
                let suits = if operation.is_float() { self.is_float(value) } else { self.is_int(value) };
                require(suits || *operation == AtomicOp::Xchg, "the operation does not apply to this type")?;
                require(access.atomic.is_some(), "it needs an ordering")?;
                self.access(access, pointer, value, &[Unordered]).and(require(ty == value, RESULT))
            }
            Op::CmpXchg { access, failure, .. } => {
                let [pointer, expected, new] = types_of(operands)?;
                require(
                    access.atomic.is_some() && matches!(failure, Monotonic | Acquire | SeqCst),
                    "it cannot have this ordering",
                )?;
                require(expected == new, "the operands have different types")?;
                require(!self.is_float(new), "the operands must be integers or pointers")?;
                self.access(access, pointer, new, &[Unordered]).and(require(self.is_flagged(ty, new), RESULT))
            }
            Op::Fence(atomic) => {
                require(!matches!(atomic.ordering, Unordered | Monotonic), "it cannot have this ordering")?;
                types_of::<0>(operands).and(require(is_void, RESULT))
            }
            _ => Ok(()),
        }
    }

    /// Whether `ty` is `{ value, i1 }`, with a bit for each lane of a vector.
    pub(super) fn is_flagged(&self, ty: TypeId, value: TypeId) -> bool {
        matches!(&self.types[ty], Type::Struct { fields, .. } if fields.len() == 2 && fields[0] == value && self.is_mask_for(fields[1], value))
    }

    fn access(&self, access: &Access, pointer: TypeId, value: TypeId, forbidden: &[AtomicOrdering]) -> Check {
        require(matches!(self.types[pointer], Type::Ptr(_)), "the address must be a pointer")?;
        require(self.sized.contains(value), "the accessed type has no size")?;
        require(access.align.is_none_or(u64::is_power_of_two), "an alignment is a power of two")?;
        let Some(atomic) = &access.atomic else { return Ok(()) };
        require(
            self.is_int(value) || self.is_float(value) || self.is_pointer(value),
            "this type cannot be accessed atomically",
        )?;
        let bits = self.module.layout.size_in_bits(self.types, value);
        require(bits.is_none_or(|bits| bits >= 8 && bits.is_power_of_two()), "an atomic size is a power of two bytes")?;
        require(!forbidden.contains(&atomic.ordering), "it cannot have this ordering")
    }

    fn terminator(&self, function: &Function, op: &Op, operands: &[Operand]) -> Check {
        match op {
            Op::Ret if self.types[function.ret] == Type::Void => {
                require(operands.is_empty(), "the function returns void")
            }
            Op::Ret => require(types_of(operands) == Ok([function.ret]), "the function returns another type"),
            Op::CondBr { .. } => types_of(operands)
                .and_then(|[condition]| require(self.types[condition] == Type::Int(1), "the condition must be i1")),
            Op::Switch { cases, .. } => {
                let (value, constants) =
                    operands.split_first().filter(|(_, rest)| rest.len() == cases.len()).ok_or(COUNT)?;
                require(matches!(self.types[value.ty], Type::Int(_)), "the value must be an integer")?;
                let mut seen = FxHashSet::default();
                constants.iter().try_for_each(|case| {
                    let is_integer =
                        case.constant.is_some_and(|case| matches!(self.module.consts[case].kind, ConstKind::Int(_)));
                    require(
                        is_integer && case.ty == value.ty,
                        "each case must be an integer constant of the value's type",
                    )?;
                    require(seen.insert(case.constant), "a case is repeated")
                })
            }
            Op::IndirectBr(_) => types_of(operands).and_then(|[address]| {
                require(matches!(self.types[address], Type::Ptr(_)), "the address must be a pointer")
            }),
            Op::Resume => {
                types_of::<1>(operands).and(require(function.personality.is_some(), "the function has no personality"))
            }
            _ => types_of::<0>(operands).map(drop),
        }
    }
}
