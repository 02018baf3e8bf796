//! Changing a copy of a function. Its instructions keep their ids, so edits that were planned apart can be combined.

mod functions;

use gepard_ir::{
    Access, ApInt, BlockId, CastOp, ConstKind, Flags, Function, GlobalId, Inst, InstId, IntPredicate, Module, Op, Type,
    TypeId, Value,
};

pub struct Editor<'m> {
    pub module: &'m mut Module,
    pub function: Function,
    /// Where the next instruction goes.
    cursor: (BlockId, usize),
    /// They stay until the end, as places to put others.
    removed: Vec<InstId>,
}

fn unaligned() -> Access {
    Access { align: Some(1), ..Access::default() }
}

impl Editor<'_> {
    /// Applies `change` to the body of a function of the module.
    pub fn edit(module: &mut Module, id: GlobalId, change: impl FnOnce(&mut Editor)) {
        let Some(function) = module.globals[id].function().cloned() else { return };
        let mut editor = Editor { module, cursor: (function.order[0], 0), function, removed: Vec::new() };
        change(&mut editor);
        let Editor { mut function, removed, .. } = editor;
        function.blocks.values_mut().for_each(|block| block.insts.retain(|id| !removed.contains(id)));
        module.globals[id].kind = gepard_ir::GlobalKind::Function(Box::new(function));
    }

    pub fn at_start_of(&mut self, block: BlockId) -> &mut Self {
        self.cursor = (block, 0);
        self
    }

    pub fn before(&mut self, anchor: InstId) -> &mut Self {
        let find =
            |&block: &BlockId| Some((block, self.function.blocks[block].insts.iter().position(|&id| id == anchor)?));
        self.cursor = self.function.order.iter().find_map(find).expect("the instruction is in the function");
        self
    }

    /// At the first place where its result can be used.
    pub fn after(&mut self, anchor: InstId) -> &mut Self {
        let (block, index) = match self.function.insts[anchor].op {
            Op::Invoke { normal, .. } => (normal, 0),
            _ => (self.before(anchor).cursor.0, self.cursor.1 + 1),
        };
        let rest = self.function.blocks[block].insts[index..].iter();
        let is_head = |id: &&InstId| matches!(self.function.insts[**id].op, Op::Phi { .. } | Op::LandingPad { .. });
        self.cursor = (block, index + rest.take_while(is_head).count());
        self
    }

    pub fn remove(&mut self, id: InstId) {
        self.removed.push(id);
    }

    pub fn insert(&mut self, inst: Inst) -> InstId {
        let id = self.function.insts.push(inst);
        self.function.blocks[self.cursor.0].insts.insert(self.cursor.1, id);
        self.cursor.1 += 1;
        id
    }

    pub fn attach_to_last(&mut self, attachment: gepard_ir::Attachment) {
        let id = self.function.blocks[self.cursor.0].insts[self.cursor.1 - 1];
        self.function.insts[id].metadata.push(attachment);
    }

    pub fn emit(&mut self, op: Op, ty: TypeId, operands: impl IntoIterator<Item = Value>) -> Value {
        Value::Inst(self.insert(Inst::new(op, ty, operands)))
    }

    /// Gives the users of an instruction, which is no phi, what `replacement` makes of its result.
    pub fn wrap(&mut self, id: InstId, replacement: impl FnOnce(&mut Self, Value) -> Value) {
        let inst = self.function.insts[id].clone();
        let (ty, old) = (inst.ty, self.before(id).insert(inst));
        let new = replacement(self, Value::Inst(old));
        let yes = self.number(1, 1);
        self.function.insts[id] = Inst::new(Op::Select(Flags::empty()), ty, [yes, new, new]);
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.function, value)
    }

    pub fn constant(&mut self, ty: TypeId, kind: ConstKind) -> Value {
        Value::Const(self.module.consts.intern(ty, kind))
    }

    pub fn number(&mut self, bits: u32, value: i64) -> Value {
        let ty = self.module.types.int(bits);
        self.constant(ty, ConstKind::Int(ApInt::from_i128(bits, value.into())))
    }

    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        self.emit(Op::Cast(op, Flags::empty()), ty, [value])
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.emit(Op::Select(Flags::empty()), self.type_of(then), [condition, then, otherwise])
    }

    pub fn equal(&mut self, left: Value, right: Value) -> Value {
        let (bit, shape) = (self.module.types.int(1), self.type_of(left));
        let ty = self.module.types.with_element(shape, bit);
        self.emit(Op::ICmp(IntPredicate::Eq, Flags::empty()), ty, [left, right])
    }

    /// `pointer`, with the provenance of `twin` if they have one address.
    pub fn if_equal(&mut self, pointer: Value, twin: Value) -> Value {
        let equal = self.equal(pointer, twin);
        self.select(equal, twin, pointer)
    }

    pub fn offset(&mut self, pointer: Value, bytes: i64) -> Value {
        let (source, bytes) = (self.module.types.int(8), self.number(64, bytes));
        self.emit(Op::Gep { source, flags: Flags::empty(), in_range: None }, self.type_of(pointer), [pointer, bytes])
    }

    pub fn load(&mut self, ty: TypeId, pointer: Value) -> Value {
        self.emit(Op::Load(unaligned()), ty, [pointer])
    }

    pub fn store(&mut self, value: Value, pointer: Value) {
        let void = self.module.types.void();
        self.emit(Op::Store(unaligned()), void, [value, pointer]);
    }

    /// A bit that is poison if any part of a scalar or a vector is.
    pub fn poison_bit(&mut self, mut value: Value) -> Value {
        let ty = self.type_of(value);
        if matches!(self.module.types[self.module.types.scalar(ty)], Type::Ptr(_)) {
            value = self.equal(value, value);
        }
        let bits = self.module.layout.size_in_bits(&self.module.types, self.type_of(value)).unwrap_or(1);
        let whole = self.module.types.int(bits as u32);
        let (number, zero) = (self.cast(CastOp::BitCast, value, whole), self.number(bits as u32, 0));
        let masked = self.emit(Op::Binary(gepard_ir::BinaryOp::And, Flags::empty()), whole, [number, zero]);
        self.equal(masked, zero)
    }

    /// `value`, or poison if the bit is.
    pub fn taint(&mut self, value: Value, bit: Value) -> Value {
        self.select(bit, value, value)
    }

    /// A new slot that holds `first` from the start.
    pub fn slot(&mut self, first: Value) -> Value {
        let (ty, space) = (self.type_of(first), self.module.layout.alloca_address_space());
        let pointer = self.module.types.ptr(space);
        let slot = self.at_start_of(self.function.order[0]).emit(
            Op::Alloca { ty, align: None, inalloca: false, swifterror: false },
            pointer,
            [],
        );
        self.store(first, slot);
        slot
    }
}
