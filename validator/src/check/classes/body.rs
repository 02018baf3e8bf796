//! What the classes ask of one function: order, operands, and which bytes each access touches.

use super::Editor;
use crate::world::is_builtin;
use gepard_ir::{
    AtomicOrdering, BlockId, Cfg, ConstKind, Function, GlobalId, Inst, InstId, Intrinsic, Module, Op, Type, TypeId,
    Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// How far a chain of operands is followed. Unreachable code may hold a cycle.
pub const MAX_DEPTH: usize = 8;

/// Some bytes at a constant distance from a pointer.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub base: Value,
    pub bytes: Range<i64>,
}

impl Place {
    pub fn size(&self) -> i64 {
        self.bytes.end - self.bytes.start
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.base == other.base && self.bytes.start < other.bytes.end && other.bytes.start < self.bytes.end
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.base == other.base && self.bytes.start <= other.bytes.start && other.bytes.end <= self.bytes.end
    }

    /// The part at these distances from its start.
    pub fn part(&self, bytes: &Range<i64>) -> Self {
        Self { base: self.base, bytes: self.bytes.start + bytes.start..self.bytes.start + bytes.end }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Load,
    Store,
    CopyFrom,
    CopyTo,
    Set,
}

/// An access of constant size that is neither volatile nor ordered.
pub struct Access {
    pub inst: InstId,
    pub kind: Kind,
    pub place: Place,
    /// What is loaded, stored or set.
    pub value: Option<Value>,
}

impl Access {
    pub fn writes(&self) -> bool {
        !matches!(self.kind, Kind::Load | Kind::CopyFrom)
    }

    pub fn is_typed(&self) -> bool {
        matches!(self.kind, Kind::Load | Kind::Store)
    }
}

pub struct Body<'m> {
    pub module: &'m Module,
    pub id: GlobalId,
    pub function: &'m Function,
    pub cfg: Cfg,
    pub accesses: Vec<Access>,
    positions: FxHashMap<InstId, (BlockId, usize)>,
    /// For each instruction that repeats an earlier value, that one.
    repeats: FxHashMap<InstId, Value>,
}

impl<'m> Body<'m> {
    pub fn new(module: &'m Module, id: GlobalId) -> Option<Self> {
        let function = module.globals[id].function().filter(|function| !function.is_declaration())?;
        let in_block =
            |&block: &BlockId| (0..).zip(&function.blocks[block].insts).map(move |(n, &id)| (id, (block, n)));
        let positions = function.order.iter().flat_map(in_block).collect();
        let (accesses, repeats) = Default::default();
        let mut body = Self { module, id, function, cfg: Cfg::new(function), accesses, positions, repeats };
        let (mut first, mut stored) = (FxHashMap::default(), FxHashMap::default());
        for (id, inst) in function.instructions() {
            let operands: Vec<Value> = inst.operands.iter().map(|&operand| body.original(operand)).collect();
            match (&inst.op, &operands[..]) {
                (Op::Store(_), &[value, pointer]) if body.holds_pointers(value) => {
                    stored.insert((pointer, body.type_of(value)), value);
                }
                (Op::Load(_), &[pointer]) if stored.contains_key(&(pointer, inst.ty)) => {
                    body.repeats.insert(id, stored[&(pointer, inst.ty)]);
                }
                (Op::Gep { .. } | Op::Cast(..) | Op::Binary(..) | Op::Load(_), _) => {
                    body.repeats.insert(id, *first.entry((&inst.op, inst.ty, operands)).or_insert(Value::Inst(id)));
                }
                _ => {}
            }
        }
        body.accesses = body.instructions().flat_map(|(id, inst)| body.accesses_of(id, inst)).flatten().collect();
        Some(body)
    }

    /// Those that can run.
    pub fn instructions(&self) -> impl Iterator<Item = (InstId, &'m Inst)> {
        self.function.instructions().filter(|(id, _)| self.cfg.is_reachable(self.block(*id)))
    }

    pub fn block(&self, inst: InstId) -> BlockId {
        self.positions[&inst].0
    }

    /// Those before it in its block.
    pub fn before(&self, inst: InstId) -> &'m [InstId] {
        let (block, index) = self.positions[&inst];
        &self.function.blocks[block].insts[..index]
    }

    /// Those after it in its block.
    pub fn after(&self, inst: InstId) -> &'m [InstId] {
        let (block, index) = self.positions[&inst];
        &self.function.blocks[block].insts[index + 1..]
    }

    pub fn last(&self, block: BlockId) -> InstId {
        *self.function.blocks[block].insts.last().expect("a block ends with a terminator")
    }

    /// Where an operand is needed: at its user, or for a phi at the end of the block that it comes from.
    pub fn point_of_use(&self, user: InstId, position: usize) -> InstId {
        match &self.function.insts[user].op {
            Op::Phi { blocks, .. } => self.last(blocks[position]),
            _ => user,
        }
    }

    pub fn is_available(&self, value: Value, at: InstId) -> bool {
        let Value::Inst(id) = value else { return true };
        let [(from, first), (to, second)] = [self.positions[&id], self.positions[&at]];
        if from == to { first < second } else { self.cfg.dominates(from, to) }
    }

    pub fn may_precede(&self, earlier: InstId, later: InstId) -> bool {
        let (mut pending, mut seen) = (self.function.successors(self.block(earlier)), FxHashSet::default());
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                pending.extend(self.function.successors(block));
            }
        }
        seen.contains(&self.block(later)) || self.before(later).contains(&earlier)
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    pub fn holds_pointers(&self, value: Value) -> bool {
        matches!(self.module.types[self.module.types.scalar(self.type_of(value))], Type::Ptr(_))
    }

    pub fn is_aggregate(&self, value: Value) -> bool {
        matches!(self.module.types[self.type_of(value)], Type::Struct { .. } | Type::Array { .. })
    }

    pub fn constant(&self, value: Value) -> Option<&'m ConstKind> {
        if let Value::Const(id) = value { Some(&self.module.consts[id].kind) } else { None }
    }

    pub fn number(&self, value: Value) -> Option<i64> {
        if let ConstKind::Int(number) = self.constant(value)? { number.to_i64() } else { None }
    }

    /// What an instruction or a constant expression does, and to what.
    pub fn operation(&self, value: Value) -> Option<(&'m Op, Vec<Value>)> {
        match (value, self.constant(value)) {
            (Value::Inst(id), _) => Some((&self.function.insts[id].op, self.function.insts[id].operands.to_vec())),
            (_, Some(ConstKind::Expr { op, operands })) => {
                Some((op, operands.iter().map(|&id| Value::Const(id)).collect()))
            }
            _ => None,
        }
    }

    /// The first value that is computed as this one is, or was stored where it is loaded from. They may yet differ.
    pub fn original(&self, value: Value) -> Value {
        let Value::Inst(id) = value else { return value };
        self.repeats.get(&id).copied().unwrap_or(value)
    }

    /// The pointer that this one is any offset from.
    pub fn root(&self, mut pointer: Value) -> Value {
        for _ in 0..MAX_DEPTH {
            let Some((Op::Gep { .. } | Op::Cast(gepard_ir::CastOp::BitCast, _), operands)) = self.operation(pointer)
            else {
                break;
            };
            pointer = operands[0];
        }
        pointer
    }

    pub fn is_slot(&self, value: Value) -> bool {
        matches!(self.operation(value), Some((Op::Alloca { .. }, _)))
    }

    /// Whether the instruction starts the life of the slot.
    pub fn revives(&self, id: InstId, slot: Value) -> bool {
        let inst = &self.function.insts[id];
        let is_marker = self.module.intrinsic(inst) == Some(Intrinsic::LifetimeStart);
        Value::Inst(id) == slot || (is_marker && inst.operands.iter().any(|&operand| self.root(operand) == slot))
    }

    pub fn size_of(&self, ty: TypeId) -> Option<i64> {
        self.module.layout.store_size(&self.module.types, ty)?.try_into().ok()
    }

    fn place(&self, mut pointer: Value, size: i64) -> Option<Place> {
        let mut start = 0i64;
        for _ in 0..MAX_DEPTH {
            let (step, base) = match self.operation(pointer) {
                Some((Op::Gep { source, .. }, operands)) => {
                    (self.module.constant_offset(*source, &operands[1..]), operands[0])
                }
                Some((Op::Cast(gepard_ir::CastOp::BitCast, _), operands)) => (Some(0), operands[0]),
                _ => break,
            };
            let Some(step) = step else { break };
            (pointer, start) = (base, start + i64::from(i32::try_from(step).ok()?));
        }
        let size = i32::try_from(size).ok().filter(|&size| size > 0)?;
        Some(Place { base: self.original(pointer), bytes: start..start + i64::from(size) })
    }

    fn accesses_of(&self, id: InstId, inst: &Inst) -> [Option<Access>; 2] {
        use Intrinsic::{MemCpy, MemCpyInline, MemMove, MemSet, MemSetInline};
        let access = |kind, position: usize, size: Option<i64>, value| {
            Some(Access { inst: id, kind, place: self.place(*inst.operands.get(position)?, size?)?, value })
        };
        let operand = |position: usize| inst.operands.get(position).copied();
        let length = || self.number(operand(3)?).filter(|_| operand(4).is_none_or(|it| self.number(it) == Some(0)));
        let is_plain = |it: &gepard_ir::Access| {
            !it.volatile && it.atomic.as_ref().is_none_or(|atomic| atomic.ordering == AtomicOrdering::Unordered)
        };
        match (&inst.op, self.module.intrinsic(inst), self.builtin_name(inst)) {
            (Op::Load(load), ..) if is_plain(load) => {
                [access(Kind::Load, 0, self.size_of(inst.ty), Some(Value::Inst(id))), None]
            }
            (Op::Store(store), ..) if is_plain(store) => {
                [access(Kind::Store, 1, self.size_of(self.type_of(inst.operands[0])), operand(0)), None]
            }
            (Op::Call(_), Some(MemCpy | MemCpyInline | MemMove), _)
            | (Op::Call(_), _, "memcpy" | "memmove" | "mempcpy") => {
                [access(Kind::CopyFrom, 2, length(), None), access(Kind::CopyTo, 1, length(), None)]
            }
            (Op::Call(_), _, "strncpy" | "stpncpy") if length() == Some(1) => {
                [access(Kind::CopyFrom, 2, length(), None), access(Kind::CopyTo, 1, length(), None)]
            }
            (Op::Call(_), Some(MemSet | MemSetInline), _) => [access(Kind::Set, 1, length(), operand(2)), None],
            _ => [None, None],
        }
    }

    /// The name of the callee, if LLVM may take it to be the library's; otherwise empty.
    pub fn builtin_name(&self, inst: &Inst) -> &str {
        let (name, callee) = (self.module.callee_name(inst), self.module.callee(inst));
        let callee = callee.and_then(|id| self.module.globals[id].function());
        if inst.op.call().is_some_and(|call| is_builtin(name, Some(self.function), call, callee)) { name } else { "" }
    }

    /// Each copy, as its read and its write.
    pub fn copies(&self) -> impl Iterator<Item = [&Access; 2]> {
        self.accesses.windows(2).filter(|two| two[0].inst == two[1].inst).map(|two| [&two[0], &two[1]])
    }
}

impl Editor<'_> {
    /// The bytes of a slot, as one number.
    pub fn load_place(&mut self, place: &Place) -> Value {
        let (ty, pointer) =
            (self.module.types.int(8 * place.size() as u32), self.offset(place.base, place.bytes.start));
        self.load(ty, pointer)
    }

    pub fn store_place(&mut self, value: Value, place: &Place) {
        let pointer = self.offset(place.base, place.bytes.start);
        self.store(value, pointer);
    }
}
