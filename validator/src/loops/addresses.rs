//! Whether memory may come to hold a pointer that was made from a number, or a number that was made from pointers.

use gepard_ir::{BinaryOp, CastOp, ConstId, ConstKind, Function, Inst, InstId, Module, Op, Value};
use rustc_hash::FxHashSet;

fn converts(op: &Op) -> bool {
    matches!(op, Op::Cast(CastOp::IntToPtr | CastOp::PtrToInt, _))
}

fn is_converted(module: &Module, id: ConstId) -> bool {
    let kind = &module.consts[id].kind;
    matches!(kind, ConstKind::Expr { op, .. } if converts(op))
        || kind.parts().iter().any(|&it| is_converted(module, it))
}

fn hands_one_on(module: &Module, function: &Function, is_called: bool) -> bool {
    let mut made = FxHashSet::<InstId>::default();
    let is_made = |made: &FxHashSet<InstId>, value: &Value| match *value {
        Value::Inst(id) => made.contains(&id),
        Value::Const(id) => is_converted(module, id),
        _ => false,
    };
    let is_cast = |value: &Value| matches!(*value, Value::Inst(id) if converts(&function.insts[id].op));
    let passes_on = |inst: &Inst| match inst.op {
        // A distance is no address.
        Op::Binary(BinaryOp::Sub, _) => !inst.operands.iter().all(is_cast),
        Op::Load(_) | Op::ICmp(..) => false,
        _ => true,
    };
    loop {
        let known = made.len();
        for (id, inst) in function.instructions() {
            let inputs = if matches!(inst.op, Op::Gep { .. }) { &inst.operands[..1] } else { &inst.operands[..] };
            if converts(&inst.op) || (passes_on(inst) && inputs.iter().any(|it| is_made(&made, it))) {
                made.insert(id);
            }
        }
        if made.len() == known {
            break;
        }
    }
    function.instructions().any(|(_, inst)| {
        let handed = match inst.op {
            Op::Store(_) => &inst.operands[..1],
            Op::AtomicRmw { .. } | Op::CmpXchg { .. } => &inst.operands[1..],
            Op::Ret if is_called => &inst.operands[..],
            _ if callee(module, inst).is_some() => &inst.operands[..],
            _ => &[],
        };
        handed.iter().any(|it| is_made(&made, it))
    })
}

/// The function with a body that the instruction calls.
fn callee<'m>(module: &'m Module, inst: &Inst) -> Option<&'m Function> {
    module.globals[module.callee(inst)?].function().filter(|it| !it.is_declaration())
}

pub fn are_stored(module: &Module, root: &Function) -> bool {
    let (mut reached, mut next) = (vec![root], 0);
    while let Some(&function) = reached.get(next) {
        for called in function.instructions().filter_map(|(_, inst)| callee(module, inst)) {
            reached.extend(reached.iter().all(|&it| !std::ptr::eq(it, called)).then_some(called));
        }
        next += 1;
    }
    reached.iter().any(|&function| hands_one_on(module, function, !std::ptr::eq(function, root)))
}
