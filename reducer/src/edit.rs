//! Editing one function, and clearing up after it.
//!
//! Clearing up removes only what the edit itself made dead or unreachable. What was so before may be the very thing
//! that a bug needs, and is left to the passes that offer to remove it.

use crate::uses::{operands_mut, referenced_globals};
use gepard_ir::{
    ApInt, Attributes, BlockId, Cfg, ConstId, ConstKind, Function, GlobalId, InstId, Intrinsic, Module, Op, Param,
    Type, TypeId, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// A function that is being edited. Meanwhile `module` holds an empty one in its place.
pub struct Editor<'a> {
    pub module: &'a mut Module,
    pub function: Function,
    /// Whether nothing refers to the function, so that its signature may change.
    pub is_free: bool,
    /// Whether instructions that lose their last use are removed too.
    pub sweeps: bool,
    replacements: FxHashMap<Value, Value>,
    removed: FxHashSet<InstId>,
    changed: bool,
}

/// Edits each function that has a body.
pub fn each_function(module: &mut Module, mut edit: impl FnMut(&mut Editor)) {
    let referenced = referenced_globals(module);
    let defined: Vec<GlobalId> =
        module.functions().filter(|(_, body)| !body.is_declaration()).map(|(id, _)| id).collect();
    for id in defined {
        let Some(slot) = module.globals[id].function_mut() else { continue };
        let function = std::mem::replace(slot, Function::new(slot.ret, []));
        let reachable = reachable_blocks(&function);
        let params = function.params.len() as u32;

        let is_free = !referenced.contains(&id);
        let mut editor = Editor {
            module,
            function,
            is_free,
            sweeps: true,
            replacements: FxHashMap::default(),
            removed: FxHashSet::default(),
            changed: false,
        };
        let serving = editor.serving();
        edit(&mut editor);
        if editor.changed {
            editor.clear_up(&serving, &reachable, params);
        }
        let function = editor.function;
        if let Some(slot) = module.globals[id].function_mut() {
            *slot = function;
        }
    }
}

pub fn use_counts(function: &Function) -> FxHashMap<Value, usize> {
    let mut counts = FxHashMap::default();
    for &operand in function.instructions().flat_map(|(_, inst)| &inst.operands) {
        *counts.entry(operand).or_default() += 1;
    }
    counts
}

pub fn reachable_blocks(function: &Function) -> FxHashSet<BlockId> {
    Cfg::new(function).reverse_postorder().iter().copied().collect()
}

/// The integer `number` of an integer type or in each lane of a vector; of any other type, only zero.
pub fn simple_constant(module: &mut Module, ty: TypeId, number: i128) -> Option<ConstId> {
    let kind = match module.types[ty] {
        Type::Int(bits) | Type::Byte(bits) => ConstKind::Int(ApInt::from_i128(bits, number)),
        Type::Vector { element, len, scalable: false } if number != 0 => {
            ConstKind::Aggregate(vec![simple_constant(module, element, number)?; len as usize])
        }
        _ if number != 0 => return None,
        Type::Float(kind) => ConstKind::Float(ApInt::zero(kind.bits())),
        Type::Ptr(_) | Type::Vector { .. } | Type::Array { .. } | Type::Struct { .. } => ConstKind::Zero,
        _ => return None,
    };
    Some(module.consts.intern(ty, kind))
}

impl Editor<'_> {
    pub fn instructions(&self) -> Vec<InstId> {
        self.function.instructions().map(|(id, _)| id).collect()
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.function, value)
    }

    pub fn has_result(&self, id: InstId) -> bool {
        self.module.types[self.function.insts[id].ty] != Type::Void
    }

    /// Notes an edit that was made to `function` directly.
    pub fn touch(&mut self) {
        self.changed = true;
    }

    /// A new parameter if the signature may change; otherwise zero.
    pub fn unknown_value(&mut self, ty: TypeId) -> Option<Value> {
        let zero = simple_constant(self.module, ty, 0)?;
        if !self.is_free {
            return Some(Value::Const(zero));
        }
        self.function.params.push(Param { ty, name: None, attributes: Attributes::default() });
        Some(Value::Param(self.function.params.len() as u32 - 1))
    }

    pub fn remove(&mut self, id: InstId) {
        self.removed.insert(id);
        self.touch();
    }

    /// Replaces every use of `old`, and removes it if it is an instruction.
    pub fn replace(&mut self, old: Value, new: Value) {
        // Phis, and anything in unreachable code, may be their own operands.
        let new = self.resolved(new);
        if new == old {
            return;
        }
        self.replacements.insert(old, new);
        if let Value::Inst(id) = old {
            self.removed.insert(id);
        }
        self.touch();
    }

    fn resolved(&self, mut value: Value) -> Value {
        while let Some(&next) = self.replacements.get(&value) {
            value = next;
        }
        value
    }

    fn clear_up(
        &mut self,
        serving_before: &FxHashSet<InstId>,
        reachable_before: &FxHashSet<BlockId>,
        params_before: u32,
    ) {
        let resolved: FxHashMap<_, _> = self.replacements.keys().map(|&old| (old, self.resolved(old))).collect();
        for operand in operands_mut(&mut self.function) {
            *operand = resolved.get(operand).copied().unwrap_or(*operand);
        }
        self.drop_stray_lifetime_markers(&resolved);
        self.drop_removed();
        let reachable = reachable_blocks(&self.function);
        self.function.order.retain(|block| reachable.contains(block) || !reachable_before.contains(block));
        drop_stale_incoming(&mut self.function);
        if self.sweeps {
            self.sweep(serving_before);
        }
        if self.is_free {
            let used = use_counts(&self.function);
            // The older ones keep their positions, so that a predicate can reuse the inputs that worked last time.
            let keep = |index| index < params_before || used.contains_key(&Value::Param(index));
            let kept: Vec<bool> = (0..self.function.params.len() as u32).map(keep).collect();
            retain_params(self.module, &mut self.function, &kept);
        }
    }

    /// A lifetime marker goes with its alloca: newer versions allow it on nothing else.
    fn drop_stray_lifetime_markers(&mut self, replaced: &FxHashMap<Value, Value>) {
        let is_alloca =
            |value| matches!(value, Value::Inst(id) if matches!(self.function.insts[id].op, Op::Alloca { .. }));
        let strays: FxHashSet<Value> = replaced.values().copied().filter(|&new| !is_alloca(new)).collect();
        for id in self.instructions() {
            if self.intrinsic(id).is_some_and(Intrinsic::is_lifetime_marker)
                && self.function.insts[id].operands.last().is_some_and(|pointer| strays.contains(pointer))
            {
                self.removed.insert(id);
            }
        }
    }

    fn drop_removed(&mut self) {
        for block in self.function.blocks.values_mut() {
            block.insts.retain(|id| !self.removed.contains(id));
        }
    }

    /// Removes the instructions without effects that only served what is gone, cycles of them too.
    fn sweep(&mut self, serving_before: &FxHashSet<InstId>) {
        let live = self.needed_by(|id| !serving_before.contains(&id) || self.has_effect(id));
        self.removed.extend(self.instructions().into_iter().filter(|id| !live.contains(id)));
        self.drop_removed();
    }

    /// The instructions that are there for the sake of another. A cycle that nothing else uses is not.
    fn serving(&self) -> FxHashSet<InstId> {
        let used = use_counts(&self.function);
        let mut serving = self.needed_by(|id| !used.contains_key(&Value::Inst(id)) || self.has_effect(id));
        serving.retain(|&id| used.contains_key(&Value::Inst(id)));
        serving
    }

    /// The roots, their operands, and so on.
    fn needed_by(&self, is_root: impl Fn(InstId) -> bool) -> FxHashSet<InstId> {
        let mut pending: Vec<InstId> = self.instructions().into_iter().filter(|&id| is_root(id)).collect();
        let mut live = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if live.insert(id) {
                pending.extend(self.function.insts[id].operands.iter().filter_map(|operand| match *operand {
                    Value::Inst(id) => Some(id),
                    _ => None,
                }));
            }
        }
        live
    }

    fn has_effect(&self, id: InstId) -> bool {
        let inst = &self.function.insts[id];
        match &inst.op {
            Op::Call(_) => !(self.calls_intrinsic(id) && self.has_result(id)),
            Op::Load(access) => access.volatile || access.atomic.is_some(),
            Op::Store(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence(_) | Op::VaArg => true,
            op => op.is_terminator() || is_pad(op),
        }
    }

    pub fn intrinsic(&self, id: InstId) -> Option<Intrinsic> {
        self.module.intrinsic(&self.function.insts[id])
    }

    /// Whether an instruction calls an intrinsic, be it a known one or not.
    pub fn calls_intrinsic(&self, id: InstId) -> bool {
        self.module.callee(&self.function.insts[id]).is_some_and(|callee| self.module.globals[callee].is_reserved())
    }
}

/// Whether the instruction belongs to exception handling, and so cannot be removed alone.
pub fn is_pad(op: &Op) -> bool {
    matches!(op, Op::LandingPad { .. } | Op::Funclet(_))
}

/// Drops the entries of phis whose edges are gone.
fn drop_stale_incoming(function: &mut Function) {
    let mut edges: FxHashMap<(BlockId, BlockId), usize> = FxHashMap::default();
    for &from in &function.order {
        for to in function.successors(from) {
            *edges.entry((from, to)).or_default() += 1;
        }
    }
    for &block in &function.order {
        for &id in &function.blocks[block].insts {
            let inst = &mut function.insts[id];
            let Op::Phi { blocks, .. } = &mut inst.op else { break };
            let mut kept: Vec<(BlockId, Value)> = Vec::new();
            for (&from, &value) in blocks.iter().zip(&inst.operands) {
                let served = kept.iter().filter(|(other, _)| *other == from).count();
                if served < edges.get(&(from, block)).copied().unwrap_or(0) {
                    kept.push((from, value));
                }
            }
            (*blocks, inst.operands) = kept.into_iter().unzip();
        }
    }
}

/// Removes the parameters that are not `kept`. Only debug information may still use them.
pub fn retain_params(module: &mut Module, function: &mut Function, kept: &[bool]) {
    let mut count = 0;
    let mut renumbered = Vec::new();
    for (param, &keep) in function.params.iter().zip(kept) {
        let gone = || Value::Const(module.consts.intern(param.ty, ConstKind::Zero));
        renumbered.push(Some(Value::Param(count)).filter(|_| keep).unwrap_or_else(gone));
        count += u32::from(keep);
    }
    for operand in operands_mut(function) {
        if let Value::Param(index) = *operand {
            *operand = renumbered[index as usize];
        }
    }
    let mut keeps = kept.iter();
    function.params.retain(|_| keeps.next() == Some(&true));
}
