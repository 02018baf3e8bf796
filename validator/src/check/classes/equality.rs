//! `pointer-equal-to-constant` and `equal-pointers`: where two pointers compared equal, one stands for the other.

use super::body::{Body, MAX_DEPTH};
use super::{Class, Editor, Fold, Twins};
use gepard_ir::{BinaryOp, BlockId, CastOp, ConstKind, InstId, IntPredicate, Intrinsic, Op, Type, Value};

/// One operand of an instruction.
#[derive(Clone, Copy, PartialEq)]
struct Use {
    user: InstId,
    position: usize,
}

/// A condition, and the uses that matter only if it has this value.
struct Guarded {
    condition: Value,
    holds: bool,
    uses: Vec<Use>,
}

/// A use of the pointer that is replaced, perhaps behind offsets that were added before the comparison.
#[derive(Clone)]
struct Replaced {
    at: Use,
    /// The GEPs on the way, outermost first.
    offsets: Vec<InstId>,
}

pub fn find<'m>(twins: &'m Twins) -> Vec<Fold<'m>> {
    let body = &twins.source;
    let mut by_comparison: indexmap::IndexMap<(InstId, [Value; 2]), Vec<Replaced>> = Default::default();
    for Guarded { condition, holds, uses } in body.instructions().flat_map(|(id, _)| guarded_by(body, id)) {
        for (comparison, [left, right]) in equalities(body, condition, holds, MAX_DEPTH) {
            // Any pointer may stand for null, which has no provenance.
            for [old, new] in [[left, right], [right, left]].into_iter().filter(|[old, _]| !is_null(body, *old)) {
                let replaced = uses.iter().filter_map(|&at| replaced_use(twins, at, old, &uses));
                by_comparison.entry((comparison, [old, new])).or_default().extend(replaced);
            }
        }
    }
    let fold = |((comparison, [old, new]), replaced): ((InstId, [Value; 2]), Vec<Replaced>)| {
        let has_constant = [old, new].iter().any(|value| matches!(value, Value::Const(_)));
        let class = if has_constant { Class::PointerEqualToConstant } else { Class::EqualPointers };
        let instructions = [comparison].into_iter().chain(replaced.iter().map(|it| it.at.user)).collect();
        Fold::new(class, instructions, vec![new], move |editor| {
            replaced.iter().for_each(|replaced| replace(editor, body, replaced, [old, new]));
        })
    };
    by_comparison.into_iter().filter(|(_, replaced)| !replaced.is_empty()).map(fold).collect()
}

fn is_null(body: &Body, value: Value) -> bool {
    match body.constant(value) {
        Some(ConstKind::Aggregate(lanes)) => lanes.iter().all(|&lane| is_null(body, Value::Const(lane))),
        constant => constant == Some(&ConstKind::Zero),
    }
}

fn uses_where(body: &Body, matters: impl Fn(Use) -> bool) -> Vec<Use> {
    let all =
        body.instructions().flat_map(|(user, it)| (0..it.operands.len()).map(move |position| Use { user, position }));
    all.filter(|it| body.holds_pointers(body.function.insts[it.user].operands[it.position]) && matters(*it)).collect()
}

/// Those that are reached only by the edge.
fn uses_after_edge(body: &Body, from: BlockId, to: BlockId) -> Vec<Use> {
    let mut other_ways = body.cfg.predecessors(to).iter().filter(|&&block| !body.cfg.dominates(to, block));
    let is_only_way = other_ways.next() == Some(&from) && other_ways.next().is_none();
    uses_where(body, |Use { user, position }| {
        let block = body.block(body.point_of_use(user, position));
        let is_phi = matches!(body.function.insts[user].op, Op::Phi { .. });
        (is_phi && block == from && body.block(user) == to) || (is_only_way && body.cfg.dominates(to, block))
    })
}

fn guarded_by(body: &Body, id: InstId) -> Vec<Guarded> {
    let inst = &body.function.insts[id];
    let both = |uses: &dyn Fn(bool) -> Vec<Use>| {
        let tells = |holds: &bool| !equalities(body, inst.operands[0], *holds, MAX_DEPTH).is_empty();
        let guarded = |holds| Guarded { condition: inst.operands[0], holds, uses: uses(holds) };
        [true, false].into_iter().filter(tells).map(guarded).collect()
    };
    match inst.op {
        Op::CondBr { then, otherwise } if then != otherwise => {
            both(&|holds| uses_after_edge(body, body.block(id), if holds { then } else { otherwise }))
        }
        Op::Select(_) => both(&|holds| uses_in_arm(body, Use { user: id, position: if holds { 1 } else { 2 } })),
        Op::Call(_) if body.module.intrinsic(inst) == Some(Intrinsic::Assume) => {
            let is_later = |it: Use| body.is_available(Value::Inst(id), body.point_of_use(it.user, it.position));
            vec![Guarded { condition: inst.operands[1], holds: true, uses: uses_where(body, is_later) }]
        }
        _ => Vec::new(),
    }
}

/// The arm of a select, and the operands of what is computed for it alone.
fn uses_in_arm(body: &Body, arm: Use) -> Vec<Use> {
    let mut uses = vec![arm];
    for index in 0..MAX_DEPTH {
        let Some(&Use { user, position }) = uses.get(index) else { break };
        let value = body.function.insts[user].operands[position];
        let count = body.instructions().flat_map(|(_, inst)| &inst.operands).filter(|&&it| it == value).count();
        if let (Value::Inst(user), 1) = (value, count)
            && let Some((Op::Select(_) | Op::InsertElement | Op::InsertValue(_), operands)) = body.operation(value)
        {
            uses.extend((0..operands.len()).map(|position| Use { user, position }));
        }
    }
    uses
}

/// The pointers that have one address if the condition has this value, each with its comparison.
fn equalities(body: &Body, condition: Value, holds: bool, depth: usize) -> Vec<(InstId, [Value; 2])> {
    let (Value::Inst(id), Some((op, operands)), 1..) = (condition, body.operation(condition), depth) else {
        return Vec::new();
    };
    let all = |parts: &[Value], holds| parts.iter().flat_map(|&it| equalities(body, it, holds, depth - 1)).collect();
    let is_bit = |value: Value, wanted: bool| match body.constant(value) {
        Some(ConstKind::Aggregate(lanes)) => body.number(Value::Const(lanes[0])).map(|it| it != 0) == Some(wanted),
        Some(ConstKind::Zero) => !wanted,
        _ => body.number(value).map(|it| it != 0) == Some(wanted),
    };
    match (op, &operands[..]) {
        (Op::Binary(BinaryOp::And, _), parts) if holds => all(parts, true),
        (Op::Binary(BinaryOp::Or, _), parts) if !holds => all(parts, false),
        (Op::Binary(BinaryOp::Xor, _), &[it, one] | &[one, it]) if is_bit(one, true) => all(&[it], !holds),
        (Op::Select(_), &[test, then, otherwise]) if is_bit(otherwise, !holds) => {
            [all(&[test], true), all(&[then], holds)].concat()
        }
        (Op::Select(_), &[test, then, otherwise]) if is_bit(then, !holds) => {
            [all(&[test], false), all(&[otherwise], holds)].concat()
        }
        (Op::Freeze, parts) => all(parts, holds),
        (Op::ICmp(predicate, _), &[left, right]) => {
            let predicate = if holds { *predicate } else { predicate.inverse() };
            let is_equality = predicate == IntPredicate::Eq
                || (predicate == IntPredicate::Ule && is_null(body, right))
                || (predicate == IntPredicate::Uge && is_null(body, left));
            Vec::from_iter(compared_pointers(body, [left, right]).filter(|_| is_equality).map(|both| (id, both)))
        }
        _ => Vec::new(),
    }
}

fn compared_pointers(body: &Body, operands: [Value; 2]) -> Option<[Value; 2]> {
    let pointer = |value: Value| match body.operation(value) {
        Some((Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _), operands)) => {
            let types = &body.module.types;
            let Type::Ptr(space) = types[types.scalar(body.type_of(operands[0]))] else { return None };
            let is_whole = types.int_bits(types.scalar(body.type_of(value)))? >= body.module.layout.index_bits(space);
            is_whole.then_some(operands[0])
        }
        _ => body.holds_pointers(value).then_some(value),
    };
    let both = match operands.map(pointer) {
        [Some(left), Some(right)] => [left, right],
        // An address that is compared with zero.
        [Some(left), None] if body.number(operands[1]) == Some(0) => {
            let is_its_null = |it: &gepard_ir::Const| it.ty == body.type_of(left) && it.kind == ConstKind::Zero;
            [left, Value::Const(body.module.consts.iter().find(|(_, it)| is_its_null(it))?.0)]
        }
        _ => return None,
    };
    (body.type_of(both[0]) == body.type_of(both[1]) && both[0] != both[1]).then_some(both)
}

/// `None` unless the use is of `old`, passes on its provenance, and is lost in the target.
fn replaced_use(twins: &Twins, at: Use, old: Value, guarded: &[Use]) -> Option<Replaced> {
    let (body, mut offsets, mut inner) = (&twins.source, Vec::new(), at);
    if matches!(body.function.insts[at.user].op, Op::ICmp(..) | Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _)) {
        return None;
    }
    while offsets.len() < MAX_DEPTH {
        let value = body.function.insts[inner.user].operands[inner.position];
        if body.original(value) == body.original(old) {
            let is_lost = |it: Use| twins.has_lost_use(it.user, it.position);
            return (is_lost(at) || is_lost(inner)).then_some(Replaced { at, offsets });
        }
        let (Value::Inst(user), Some((Op::Gep { .. }, _))) = (value, body.operation(value)) else { break };
        inner = Use { user, position: 0 };
        if guarded.contains(&inner) {
            break;
        }
        offsets.push(user);
    }
    None
}

fn replace(editor: &mut Editor, body: &Body, Replaced { at, offsets }: &Replaced, [old, new]: [Value; 2]) {
    let innermost = offsets.last().map_or(*at, |&user| Use { user, position: 0 });
    let found = body.function.insts[innermost.user].operands[innermost.position];
    editor.before(body.point_of_use(at.user, at.position));
    // What is only computed like the compared pointer may be another.
    let mut value = if found == old { new } else { editor.if_equal(found, new) };
    for &gep in offsets.iter().rev() {
        let gep = &body.function.insts[gep];
        value = editor.emit(gep.op.clone(), gep.ty, [value].into_iter().chain(gep.operands[1..].iter().copied()));
    }
    editor.function.insts[at.user].operands[at.position] = value;
}
