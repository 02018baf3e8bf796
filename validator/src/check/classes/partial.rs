//! `partly-poison-integer`: bytes that the source accesses apart are kept in one number, and so share their poison.

use super::body::{Access, Body, Kind, Place};
use super::copies::{MAX_BYTES, Piece, copy_again};
use super::{Class, Editor, Fold, Twins};
use gepard_ir::{BinaryOp, CastOp, ConstKind, Inst, Op, Value};

pub fn find<'m>(twins: &'m Twins) -> Vec<Fold<'m>> {
    let body = &twins.source;
    if !twins.target.instructions().any(|(_, inst)| may_regroup_bytes(&twins.target, inst)) {
        return Vec::new();
    }
    let mut folds = Vec::new();
    for narrow in
        body.accesses.iter().filter(|it| !it.writes() && it.place.size() <= MAX_BYTES && twins.is_gone(it.inst))
    {
        folds.extend(forwarded(twins, narrow));
    }
    folds.extend(promoted_places(body).into_iter().filter_map(|place| promoted(twins, place)));
    folds
}

/// Whether it takes a number apart or puts one together, or is what that leaves of a poison constant.
fn may_regroup_bytes(body: &Body, inst: &Inst) -> bool {
    use {BinaryOp::*, CastOp::*};
    let is_poison = |kind: &ConstKind| *kind == ConstKind::Poison;
    let has_poison =
        |kind: &ConstKind| is_poison(kind) || kind.parts().iter().any(|&it| is_poison(&body.module.consts[it].kind));
    let is_blank_lanes = matches!(inst.op, Op::InsertElement | Op::ShuffleVector(_));
    matches!(
        inst.op,
        Op::Cast(Trunc | ZExt | BitCast, _) | Op::Binary(And | Or | Shl | LShr | AShr, _) | Op::Unreachable
    ) || (!is_blank_lanes && inst.operands.iter().filter_map(|&operand| body.constant(operand)).any(has_poison))
}

/// Whether poison in one byte of what `wide` moves need not be poison in all that `narrow` does.
fn is_regrouped(body: &Body, wide: &Access, narrow: &Access) -> bool {
    let lanes = |access: &Access| access.value.and_then(|value| body.module.types.lanes(body.type_of(value)));
    wide.place != narrow.place || lanes(wide) != lanes(narrow)
}

/// The load or the copy takes its bytes from the value of an earlier, wider access, or from the one that a copy became.
fn forwarded<'m>(twins: &'m Twins, narrow: &Access) -> Option<Fold<'m>> {
    let body = &twins.source;
    let has_value = |wide: &Access| match wide.kind {
        Kind::Load | Kind::Store => wide.value.is_some_and(|value| !body.is_aggregate(value)),
        Kind::CopyFrom => wide.place.size() <= MAX_BYTES && twins.is_gone(wide.inst),
        Kind::CopyTo | Kind::Set => false,
    };
    let gives_bytes = |wide: &&Access| {
        wide.place.covers(&narrow.place)
            && has_value(wide)
            && is_regrouped(body, wide, narrow)
            && body.may_precede(wide.inst, narrow.inst)
    };
    let (load, wide): (_, Vec<&Access>) = (narrow.inst, body.accesses.iter().filter(gives_bytes).collect());
    let uses = wide.iter().map(|wide| wide.value.unwrap_or(wide.place.base)).collect();
    let instructions = [load].into_iter().chain(wide.iter().map(|wide| wide.inst)).collect();
    let copied_bytes = (narrow.kind == Kind::CopyFrom).then(|| narrow.place.size());
    (!wide.is_empty()).then(|| {
        Fold::new(Class::PartlyPoisonInteger, instructions, uses, move |editor| {
            // The wider access need not be on every way to the load, so its poison is kept in a slot.
            let clean = editor.number(1, 1);
            let slot = editor.slot(clean);
            for &&Access { inst, value, ref place, .. } in &wide {
                let bit = match value {
                    Some(value) => editor.after(inst).poison_bit(value),
                    None => {
                        let (ty, from) =
                            (editor.module.types.int(8 * place.size() as u32), body.function.insts[inst].operands[2]);
                        let copied = editor.before(inst).load(ty, from);
                        editor.poison_bit(copied)
                    }
                };
                editor.store(bit, slot);
            }
            let taint = |editor: &mut Editor, value| {
                let bit = editor.load(editor.type_of(clean), slot);
                editor.taint(value, bit)
            };
            match copied_bytes {
                Some(size) => copy_again(editor, load, &Piece::number(0..size), taint),
                None => editor.wrap(load, taint),
            }
        })
    })
}

/// The parts of slots that may become one value each: those that overlapping loads and stores span.
fn promoted_places(body: &Body) -> Vec<Place> {
    let is_plain = |it: &&Access| it.is_typed() && it.value.is_some_and(|value| !body.is_aggregate(value));
    let mut places: Vec<Place> = Vec::new();
    for access in body.accesses.iter().filter(is_plain).filter(|it| body.is_slot(it.place.base)) {
        let mut merged = access.place.clone();
        for other in places.extract_if(.., |other| other.overlaps(&access.place)) {
            merged.bytes = merged.bytes.start.min(other.bytes.start)..merged.bytes.end.max(other.bytes.end);
        }
        places.push(merged);
    }
    let is_inside = |place: &Place| match body.operation(place.base) {
        Some((Op::Alloca { ty, .. }, count)) => {
            let count = count.first().map_or(Some(1), |&count| body.number(count));
            let size = count.and_then(|count| body.size_of(*ty)?.checked_mul(count));
            place.bytes.start >= 0 && Some(place.bytes.end) <= size
        }
        _ => false,
    };
    places.retain(|place| place.size() <= MAX_BYTES && is_inside(place));
    places
}

/// Each write to the place merges its bytes into the number that is there.
fn promoted<'m>(twins: &Twins, place: Place) -> Option<Fold<'m>> {
    let body = &twins.source;
    let inside: Vec<&Access> = body.accesses.iter().filter(|access| access.place.overlaps(&place)).collect();
    let is_mixed = inside.iter().any(|other| !other.place.covers(&place) || is_regrouped(body, inside[0], other));
    if !is_mixed || !inside.iter().all(|access| twins.is_gone(access.inst)) {
        return None;
    }
    let writes = inside.iter().filter(|access| access.writes());
    let uses =
        writes.clone().filter_map(|write| write.value).filter(|value| !matches!(value, Value::Const(_))).collect();
    let writes: Vec<_> = writes.map(|write| (write.inst, write.place.covers(&place))).collect();
    let Value::Inst(slot) = place.base else { return None };
    // The places of one slot are no rivals.
    let instructions =
        inside.iter().rev().filter(|it| it.writes()).chain(&inside).map(|it| it.inst).chain([slot]).collect();
    Some(Fold::new(Class::PartlyPoisonInteger, instructions, uses, move |editor| {
        for &(write, is_whole) in &writes {
            let old = (!is_whole).then(|| editor.before(write).load_place(&place));
            let mut new = editor.after(write).load_place(&place);
            if let Some(old) = old {
                let bit = editor.poison_bit(old);
                new = editor.taint(new, bit);
            }
            editor.store_place(new, &place);
        }
    }))
}
