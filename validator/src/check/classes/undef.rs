//! `store-of-undef-deleted` and `uninitialized-load-to-poison`: undef in memory becomes what may be poison.

use super::body::{Access, Body, Kind, MAX_DEPTH, Place};
use super::copies::{aggregate_load, move_again, pieces};
use super::{Class, Editor, Fold, Twins};
use crate::contract::Contract;
use gepard_ir::{
    AttributeKind, BinaryOp, CastOp, ConstKind, Function, InstId, IntPredicate, Intrinsic, ModRef, Op, Type, TypeId,
    Value,
};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// No larger aggregate is stored member by member.
const MAX_MEMBERS: usize = 64;

pub fn find<'m>(twins: &'m Twins) -> Vec<Fold<'m>> {
    let body = &twins.source;
    let gone = || body.accesses.iter().filter(|access| twins.is_gone(access.inst));
    let copies = body.copies().filter(|[from, _]| twins.is_gone(from.inst));
    let writes = gone().filter(|access| access.writes());
    let stores = writes.filter_map(|store| Some(after_right_folds(twins, store, deleted_store(body, store)?)));
    let loads = gone().filter(|access| access.kind == Kind::Load).flat_map(|load| initialized(body, load));
    let paddings = gone().filter_map(|store| copied_padding(body, store));
    let copies = copies.filter_map(|copy| Some(after_right_folds(twins, copy[1], shortened_copy(body, copy)?)));
    let open = body.instructions().filter(|&(id, _)| twins.is_gone(id)).filter_map(|(id, _)| deleted_copy(body, id));
    stores.chain(paddings).chain(copies).chain(open).chain(loads).collect()
}

/// Before it deletes a write, a pass may rightly drop those that it covers, and forward its value to loads.
fn after_right_folds<'m>(twins: &Twins, write: &Access, fold: Fold<'m>) -> Fold<'m> {
    let body = &twins.source;
    let is_read =
        body.copies().any(|[from, to]| to.inst == write.inst && body.root(from.place.base) == body.root(to.place.base));
    let is_covered =
        |it: &Access| !is_read && matches!(it.kind, Kind::Store | Kind::Set) && write.place.covers(&it.place);
    let types = |it: &Access| it.value.map(|value| body.type_of(value));
    let is_forwarded = |it: &Access| {
        (write.kind, it.kind) == (Kind::Store, Kind::Load) && it.place == write.place && types(it) == types(write)
    };
    let dead = lost_run(twins, body.before(write.inst).iter().rev(), is_covered);
    let (loads, value) = (lost_run(twins, body.after(write.inst).iter(), is_forwarded), write.value);
    let edit = move |editor: &mut Editor| {
        dead.iter().for_each(|&(id, size)| remove_write(editor, id, size));
        for (&(id, _), value) in loads.iter().zip(value.into_iter().cycle()) {
            editor.wrap(id, |_, _| value);
        }
        (fold.edit)(editor);
    };
    Fold::new(fold.class, fold.instructions, fold.uses, edit)
}

/// The first of these instructions that touch memory, with their sizes, as long as they fit and the target lost them.
fn lost_run<'i>(
    twins: &Twins,
    ids: impl Iterator<Item = &'i InstId>,
    fits: impl Fn(&Access) -> bool,
) -> Vec<(InstId, i64)> {
    let body = &twins.source;
    let is_pure = |id: InstId| {
        let op = &body.function.insts[id].op;
        matches!(op, Op::Binary(..) | Op::Cast(..) | Op::Gep { .. } | Op::ICmp(..) | Op::Select(_) | Op::Alloca { .. })
    };
    let lost = |&id: &InstId| body.accesses.iter().find(|it| it.inst == id && fits(it) && twins.is_gone(id));
    ids.filter(|&&id| !is_pure(id)).map_while(lost).map(|it| (it.inst, it.place.size())).collect()
}

/// A copy of a length that is no constant, from a slot that is all uninitialized.
fn deleted_copy<'m>(body: &Body, id: InstId) -> Option<Fold<'m>> {
    let inst = &body.function.insts[id];
    body.module.intrinsic(inst).filter(|it| matches!(it, Intrinsic::MemCpy | Intrinsic::MemMove))?;
    let (&[_, _, from, length, is_volatile], whole) = (&inst.operands[..], 0..i64::from(i32::MAX)) else { return None };
    let is_open = body.number(length).is_none() && body.number(is_volatile) == Some(0);
    (is_open && is_uninitialized(body, &Place { base: body.root(from), bytes: whole }, id))
        .then(|| Fold::new(Class::StoreOfUndefDeleted, vec![id], Vec::new(), move |editor| editor.remove(id)))
}

/// Whether each bit of the value, or of its member at `path`, is undef.
fn is_undef(body: &Body, value: Value, path: &[u32], depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    let whole = |value: &Value| is_undef(body, *value, &[], depth);
    match (body.constant(value), path) {
        (Some(ConstKind::Undef), _) => return true,
        (Some(ConstKind::Aggregate(members)), [first, rest @ ..]) => {
            return is_undef(body, Value::Const(members[*first as usize]), rest, depth);
        }
        (Some(ConstKind::Aggregate(lanes)), []) => {
            let lanes = || lanes.iter().map(|&lane| Value::Const(lane));
            return lanes().any(|it| whole(&it))
                && lanes().all(|it| whole(&it) || body.constant(it) == Some(&ConstKind::Poison));
        }
        _ => {}
    }
    let Some((op, operands)) = body.operation(value) else { return false };
    let member = |value: &Value| is_undef(body, *value, path, depth);
    match op {
        Op::Load(_) => {
            let load = body.accesses.iter().find(|load| load.kind == Kind::Load && load.value == Some(value));
            load.is_some_and(|load| is_blank(body, &load.place, load.inst, depth))
        }
        Op::InsertValue(at) => match path.strip_prefix(&at[..]) {
            Some(rest) => is_undef(body, operands[1], rest, depth),
            None => member(&operands[0]) && (!at.starts_with(path) || whole(&operands[1])),
        },
        Op::ExtractValue(at) => is_undef(body, operands[0], &[at, path].concat(), depth),
        Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor, _)
        | Op::ICmp(IntPredicate::Eq | IntPredicate::Ne, _) => operands.iter().any(whole),
        // These are poison for each value that loses a bit.
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, flags) if !flags.is_empty() => whole(&operands[0]),
        Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::UiToFp | CastOp::SiToFp, _) => false,
        Op::ICmp(..) => operands.iter().all(whole),
        Op::Cast(..) | Op::FNeg(_) | Op::Gep { .. } | Op::ExtractElement => whole(&operands[0]),
        Op::InsertElement | Op::ShuffleVector(_) | Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Mul, _) => {
            operands[..2].iter().all(whole)
        }
        Op::Select(_) => operands[1..].iter().all(member),
        Op::Phi { .. } => operands.iter().all(member),
        _ => false,
    }
}

/// Whether the bytes are those of a new object that nothing but undef has been written to before `point`.
pub fn is_uninitialized(body: &Body, place: &Place, point: InstId) -> bool {
    is_blank(body, place, point, MAX_DEPTH)
}

fn is_new_object(body: &Body, base: Value) -> bool {
    let Value::Inst(id) = base else { return false };
    body.is_slot(base) || matches!(body.builtin_name(&body.function.insts[id]), "malloc" | "_Znwm" | "_Znam")
}

/// Whether the instruction gets a pointer to the object for another use than a plain access, an offset or a marker.
fn lends(body: &Body, id: InstId, object: Value) -> bool {
    let inst = &body.function.insts[id];
    let accessed = body.accesses.iter().filter(|access| access.inst == id && access.place.base == object).count();
    let is_empty = |it| {
        matches!(it, Intrinsic::MemSet | Intrinsic::MemCpy | Intrinsic::MemMove)
            && body.number(inst.operands[3]) == Some(0)
    };
    let is_harmless = matches!(inst.op, Op::Gep { .. } | Op::ICmp(..) | Op::Load(_))
        || (inst.op == Op::Freeze && !body.instructions().any(|(_, it)| it.operands.contains(&Value::Inst(id))))
        || body.module.intrinsic(inst).is_some_and(|it| it.is_lifetime_marker() || is_empty(it));
    let callee = body.module.callee(inst).and_then(|id| body.module.globals[id].function());
    let contract = inst.op.call().map(|call| Contract::new(Some(call), callee, call.args.len()));
    let is_only_shown = |position: usize| {
        let param = contract.as_ref().zip(position.checked_sub(1)).and_then(|(it, index)| it.params.get(index));
        param.is_some_and(|it| !it.access.contains(ModRef::WRITE) && it.captures_in_result.is_empty())
    };
    let given = inst.operands.iter().enumerate().filter(|&(_, &operand)| body.root(operand) == object);
    !is_harmless && given.filter(|&(position, _)| accessed > 0 || !is_only_shown(position)).count() > accessed
}

fn is_blank(body: &Body, place: &Place, point: InstId, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1).filter(|_| is_new_object(body, place.base)) else { return false };
    let writes_undef = |write: &Access| match (write.value, body.copies().find(|[_, to]| to.inst == write.inst)) {
        (Some(value), _) => is_undef(body, value, &[], depth),
        (None, copy) => copy.is_some_and(|[from, _]| is_blank(body, &from.place, from.inst, depth)),
    };
    // A pointer from before the start of its life reaches it too.
    let is_lent = body.instructions().any(|(id, _)| lends(body, id, place.base) && body.may_precede(id, point));
    let may_write_aside = |id: InstId| {
        let inst = &body.function.insts[id];
        match inst.op {
            Op::Store(_) => !body.is_slot(body.root(inst.operands[1])),
            Op::Call(_) => !body.module.intrinsic(inst).is_some_and(Intrinsic::is_lifetime_marker),
            Op::Invoke { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => true,
            _ => false,
        }
    };
    let initializes = |id: InstId| {
        let mut writes = body.accesses.iter().filter(|it| it.inst == id && it.writes() && it.place.overlaps(place));
        lends(body, id, place.base) || (is_lent && may_write_aside(id)) || writes.any(|write| !writes_undef(write))
    };
    let (mut pending, mut seen) = (vec![(body.block(point), body.before(point))], FxHashSet::default());
    while let Some((block, earlier)) = pending.pop() {
        match earlier.iter().rev().find(|&&id| body.revives(id, place.base) || initializes(id)) {
            Some(&id) if body.revives(id, place.base) => {}
            Some(_) => return false,
            None => {
                let unseen = body.cfg.predecessors(block).iter().filter(|&&block| seen.insert(block));
                pending.extend(unseen.map(|&block| (block, &body.function.blocks[block].insts[..])));
            }
        }
    }
    true
}

/// A scalar or a vector inside an aggregate.
struct Member {
    path: Vec<u32>,
    ty: TypeId,
    offset: i64,
}

fn members(body: &Body, ty: TypeId) -> Option<Vec<Member>> {
    let (types, layout) = (&body.module.types, &body.module.layout);
    let (mut pending, mut found) = (vec![Member { path: Vec::new(), ty, offset: 0 }], Vec::new());
    while let Some(outer) = pending.pop() {
        let count = match &types[outer.ty] {
            Type::Struct { fields, .. } => fields.len(),
            Type::Array { len, .. } => usize::try_from(*len).ok()?,
            _ => {
                found.push(outer);
                continue;
            }
        };
        if found.len() + pending.len() + count > MAX_MEMBERS {
            return None;
        }
        for index in 0..count {
            let ty = types.member(outer.ty, index as u64)?;
            let offset = match types[outer.ty] {
                Type::Struct { .. } => layout.field_offset(types, outer.ty, index)?,
                _ => layout.alloc_size(types, ty)? * index as u64,
            };
            pending.push(Member {
                path: [&outer.path[..], &[index as u32]].concat(),
                ty,
                offset: outer.offset + offset as i64,
            });
        }
    }
    Some(found)
}

/// The store without its undef, which an aggregate may have in some members and has in its padding.
fn deleted_store<'m>(body: &Body, store: &Access) -> Option<Fold<'m>> {
    let (id, value, size) = (store.inst, store.value?, store.place.size());
    let mut kept = Vec::new();
    if !is_undef(body, value, &[], MAX_DEPTH) {
        kept = members(body, body.type_of(value)).filter(|_| body.is_aggregate(value))?;
        kept.retain(|member| !is_undef(body, value, &member.path, MAX_DEPTH));
        if kept.iter().map(|member| body.size_of(member.ty)).sum::<Option<i64>>()? == size {
            return None;
        }
    }
    let uses = if kept.is_empty() { Vec::new() } else { vec![body.function.insts[id].operands[1]] };
    Some(Fold::new(Class::StoreOfUndefDeleted, vec![id], uses, move |editor| {
        for Member { path, ty, offset } in &kept {
            let member = editor.before(id).emit(Op::ExtractValue(path.clone()), *ty, [value]);
            let pointer = editor.offset(editor.function.insts[id].operands[1], *offset);
            editor.store(member, pointer);
        }
        remove_write(editor, id, size);
    }))
}

/// An aggregate is loaded and stored as a copy, so its padding gets the other's bytes in place of undef.
fn copied_padding<'m>(body: &'m Body, store: &Access) -> Option<Fold<'m>> {
    let (load, members) = (aggregate_load(body, store)?, members(body, body.type_of(store.value?))?);
    let covers = |it: &Member, byte: i64| (it.offset..it.offset + body.size_of(it.ty).unwrap_or(0)).contains(&byte);
    let padding: Vec<i64> =
        (0..store.place.size()).filter(|&byte| !members.iter().any(|it| covers(it, byte))).collect();
    let (both, uses) = ([load.inst, store.inst], vec![load.place.base, store.place.base]);
    (!padding.is_empty()).then(|| {
        Fold::new(Class::StoreOfUndefDeleted, vec![store.inst, load.inst], uses, move |editor| {
            let byte = editor.module.types.int(8);
            padding.iter().for_each(|&offset| move_again(editor, body, both, byte, offset));
        })
    })
}

/// Removes a store or a transfer, and keeps what it says of its pointers, on which the target may rely.
fn remove_write(editor: &mut Editor, id: InstId, size: i64) {
    let inst = editor.function.insts[id].clone();
    let (yes, size) = (editor.number(1, 1), editor.number(64, size));
    let (bit, void) = (editor.type_of(yes), editor.module.types.void());
    let assume = editor.declare("llvm.assume", Function::new(void, [bit]));
    for (position, &pointer) in inst.operands.iter().enumerate().skip(1) {
        let align = match &inst.op {
            _ if !matches!(editor.module.types[editor.type_of(pointer)], Type::Ptr(_)) => continue,
            Op::Store(access) => access
                .align
                .or(Some(editor.module.layout.abi_align(&editor.module.types, editor.type_of(inst.operands[0])))),
            other => other.call().and_then(|call| call.args[position - 1].int(AttributeKind::Align)),
        };
        let align = editor.number(64, align.unwrap_or(1) as i64);
        editor.before(id).call_with_bundles(
            assume,
            &[yes],
            &[("align", [pointer, align]), ("dereferenceable", [pointer, size])],
        );
    }
    editor.remove(id);
}

/// The copy without the bytes that nothing has initialized.
fn shortened_copy<'m>(body: &Body, copy @ [from, _]: [&Access; 2]) -> Option<Fold<'m>> {
    let (id, inst, size) = (from.inst, &body.function.insts[from.inst], from.place.size());
    let all = pieces(body, copy).into_iter().map(|piece| piece.bytes);
    let (dropped, kept): (Vec<_>, Vec<_>) = all.partition(|bytes| is_uninitialized(body, &from.place.part(bytes), id));
    let uses = if kept.is_empty() { Vec::new() } else { vec![inst.operands[1]] };
    (!dropped.is_empty() && body.module.intrinsic(inst).is_some()).then(|| {
        Fold::new(Class::StoreOfUndefDeleted, vec![id], uses, move |editor| {
            kept.iter().for_each(|bytes| copy_part(editor, id, bytes));
            remove_write(editor, id, size);
        })
    })
}

fn copy_part(editor: &mut Editor, copy: InstId, bytes: &Range<i64>) {
    let mut part = editor.function.insts[copy].clone();
    for position in [1, 2] {
        part.operands[position] = editor.before(copy).offset(part.operands[position], bytes.start);
    }
    let bits = editor.module.types.int_bits(editor.type_of(part.operands[3])).unwrap_or(64);
    part.operands[3] = editor.number(bits, bytes.end - bytes.start);
    // They speak of the whole.
    part.metadata.clear();
    part.op.call_mut().into_iter().flat_map(|call| &mut call.args).for_each(|attributes| attributes.0.clear());
    editor.insert(part);
}

/// For each value that is stored where the load reads, the fold that has it there from the start.
fn initialized<'m>(body: &Body, load: &Access) -> Vec<Fold<'m>> {
    let place = &load.place;
    let Value::Inst(object) = place.base else { return Vec::new() };
    let writes = || body.accesses.iter().filter(|write| write.writes() && write.place.overlaps(place));
    let fold = |store: &Access| {
        let (value, place) = (store.value.filter(|_| store.kind == Kind::Store)?, store.place.clone());
        let births = body.instructions().map(|(id, _)| id).filter(|&id| body.revives(id, place.base));
        let births: Vec<InstId> = births.collect();
        // A slot with lifetime markers is dead until the first.
        let births = &births[usize::from(births.len() > 1)..];
        let mut points: Vec<InstId> = births.iter().copied().filter(|&birth| body.is_available(value, birth)).collect();
        if let (Value::Inst(definition), true) = (value, points.is_empty()) {
            let is_alive = births.iter().any(|&birth| body.is_available(Value::Inst(birth), definition));
            let is_first = !writes().any(|write| body.may_precede(write.inst, definition));
            points.extend((is_alive && is_first).then_some(definition));
        }
        let is_open = !body.is_available(Value::Inst(store.inst), load.inst) && !matches!(value, Value::Const(_));
        (is_open && !points.is_empty()).then(|| {
            Fold::new(
                Class::UninitializedLoadToPoison,
                vec![load.inst, store.inst, object],
                vec![value],
                move |editor| {
                    points.iter().for_each(|&point| editor.after(point).store_place(value, &place));
                },
            )
        })
    };
    writes().filter(|_| is_new_object(body, place.base)).filter_map(fold).collect()
}
