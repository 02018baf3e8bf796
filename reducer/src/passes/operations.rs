//! Plainer operations. They make nothing smaller, but bring modules that show one bug to one form.

use crate::chooser::Chooser;
use crate::edit::each_function;
use gepard_ir::{BinaryOp, Flags, Module, Op, Type, Value};

/// The plainest first, each with the flag that stands for any promise about integers.
const OF_INTEGERS: [(BinaryOp, Flags); 2] = [(BinaryOp::Add, Flags::NUW), (BinaryOp::Or, Flags::DISJOINT)];
const OF_FLOATS: [BinaryOp; 2] = [BinaryOp::FAdd, BinaryOp::FMul];

/// Replaces whatever combines two values of its own type by the plain operation of this rank.
pub fn make_plain(module: &mut Module, chooser: &mut Chooser, rank: usize) {
    each_function(module, |editor| {
        for id in editor.instructions() {
            let inst = &editor.function.insts[id];
            let flags = inst.op.flags();
            let plain = match editor.module.types[editor.module.types.scalar(inst.ty)] {
                _ if matches!(inst.op, Op::Phi { .. }) || inst.op.is_terminator() => continue,
                Type::Int(_) => {
                    OF_INTEGERS.map(|(op, flag)| Op::Binary(op, if flags.is_empty() { flags } else { flag }))
                }
                Type::Float(_) => OF_FLOATS.map(|op| Op::Binary(op, flags)),
                _ => continue,
            };
            let mut alike: Vec<Value> =
                inst.operands.iter().copied().filter(|&it| editor.type_of(it) == inst.ty).collect();
            alike.sort_by_key(|operand| matches!(operand, Value::Const(_)));
            if alike.len() >= 2 && !plain[..=rank].contains(&inst.op) && chooser.chooses() {
                let inst = &mut editor.function.insts[id];
                (inst.op, inst.operands) = (plain[rank].clone(), alike[..2].into());
                editor.touch();
            }
        }
    });
}
