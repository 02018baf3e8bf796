//! Undoing, in the target, every loss of provenance.
//!
//! A pointer with the wrong provenance can make a whole branch undefined, and then the folded source allows anything
//! there. A fault on such a branch shows once the target's pointers may reach whatever is at their addresses.

use super::Editor;
use super::body::Body;
use gepard_ir::{
    Attribute, AttributeKind, BinaryOp, CastOp, ConstKind, Flags, Intrinsic, MemoryEffects, Op, Type, Value,
};
use rustc_hash::FxHashMap;

/// They go by provenance, and the check against the folded source has seen to them.
const PROMISES: [AttributeKind; 6] = {
    use AttributeKind::*;
    [NoAlias, Captures, ReadOnly, WriteOnly, ReadNone, Initializes]
};

/// Whether the pointer may be to an object of the run, which taking its address would expose.
pub fn may_be_local(body: &Body, pointer: Value) -> bool {
    let root = body.root(pointer);
    let is_allocation = |op: &Op| matches!(op, Op::Alloca { .. }) || op.call().is_some();
    match body.operation(root) {
        Some((Op::Phi { .. } | Op::Select(_), operands)) => {
            operands.iter().any(|&it| body.holds_pointers(it) && matches!(body.root(it), Value::Inst(_)))
        }
        operation => operation.is_some_and(|(op, _)| is_allocation(op)),
    }
}

pub fn make_pointers_wild(editor: &mut Editor, body: &Body, is_spared: impl Fn(Value) -> bool) {
    let Editor { function, .. } = editor;
    for attributes in function.params.iter_mut().map(|param| &mut param.attributes).chain([&mut function.attributes]) {
        attributes.0.retain(|attribute| attribute.kind().is_none_or(|kind| !PROMISES.contains(&kind)));
        for attribute in &mut attributes.0 {
            if let Attribute::Memory(effects) = attribute {
                *effects = MemoryEffects::everywhere(
                    effects.argument
                        | effects.other
                        | effects.inaccessible
                        | effects.errno
                        | effects.target[0]
                        | effects.target[1],
                );
            }
        }
    }
    // A phi must get one value from each block, however many edges come from there.
    let mut made = FxHashMap::default();
    for (id, inst) in body.instructions() {
        let is_marker = body.module.intrinsic(inst).is_some_and(Intrinsic::is_lifetime_marker);
        if is_marker || matches!(inst.op, Op::ICmp(..) | Op::Cast(..) | Op::LandingPad { .. }) {
            continue;
        }
        for (position, &operand) in inst.operands.iter().enumerate().skip(usize::from(inst.op.call().is_some())) {
            let passes_on = |op: &Op| matches!(op, Op::Gep { .. } | Op::Phi { .. } | Op::Select(_));
            let is_done = matches!(operand, Value::Inst(it) if passes_on(&body.function.insts[it].op));
            if body.holds_pointers(operand) && !is_done && !may_be_local(body, operand) && !is_spared(operand) {
                let point = body.point_of_use(id, position);
                editor.function.insts[id].operands[position] =
                    *made.entry((point, operand)).or_insert_with(|| wild(editor.before(point), body, operand));
            }
        }
    }
}

fn wild(editor: &mut Editor, body: &Body, pointer: Value) -> Value {
    let ty = body.type_of(pointer);
    if let (Value::Const(_), Some((op @ Op::Gep { .. }, mut operands))) = (pointer, body.operation(pointer)) {
        let Op::Gep { source, flags, .. } = *op else { return pointer };
        operands[0] = wild(editor, body, operands[0]);
        return editor.emit(Op::Gep { source, flags, in_range: None }, ty, operands);
    }
    let Type::Ptr(space) = body.module.types[body.module.types.scalar(ty)] else { return pointer };
    let bits = body.module.layout.pointer_bits(space);
    let word = editor.module.types.int(bits);
    let address = editor.module.types.with_element(ty, word);
    let address = editor.cast(CastOp::PtrToInt, pointer, address);
    if matches!(body.constant(pointer), Some(ConstKind::Global(_))) {
        return editor.cast(CastOp::IntToPtr, address, ty);
    }
    // Zero would give null, which has no provenance, so it is reached from the address after it.
    let (word, zero) = (editor.type_of(address), editor.constant(editor.type_of(address), ConstKind::Zero));
    let zero = if body.module.types.lanes(ty).is_some() { zero } else { editor.number(bits, 0) };
    let is_zero = editor.equal(address, zero);
    let back = editor.cast(CastOp::SExt, is_zero, word);
    let address = editor.emit(Op::Binary(BinaryOp::Sub, Flags::empty()), word, [address, back]);
    let (source, near) = (editor.module.types.int(8), editor.cast(CastOp::IntToPtr, address, ty));
    editor.emit(Op::Gep { source, flags: Flags::empty(), in_range: None }, ty, [near, back])
}
