//! `copy-as-integer`: bytes are copied as one value, which spreads poison among them and loses their provenance.

use super::body::{Access, Body, Kind};
use super::undef::is_uninitialized;
use super::{Class, Editor, Fold, Twins};
use gepard_ir::{InstId, Op, TypeId, Value};
use std::ops::Range;

/// No longer run of bytes is taken for one value.
pub const MAX_BYTES: i64 = 128;

pub fn find<'m>(twins: &'m Twins) -> Vec<Fold<'m>> {
    let body = &twins.source;
    let has_new_access = twins.new_instructions().any(|(_, inst)| matches!(inst.op, Op::Load(_) | Op::Store(_)));
    // A copy that only looks different is still a copy.
    if !has_new_access && twins.target.copies().count() >= body.copies().count() {
        return Vec::new();
    }
    let mut folds = Vec::new();
    for copy @ [from, to] in body.copies().filter(|[from, _]| twins.is_gone(from.inst)) {
        let (size, has_slot) = (from.place.size(), body.is_slot(from.place.base) || body.is_slot(to.place.base));
        let whole = Piece::number(0..size);
        let mut ways = vec![pieces(body, copy), vec![whole]];
        ways.retain(|_| has_slot || matches!(size, 1 | 2 | 4 | 8));
        ways.dedup();
        for mut way in ways {
            way.retain(|Piece { bytes, .. }| {
                bytes.end - bytes.start <= MAX_BYTES && !is_uninitialized(body, &from.place.part(bytes), from.inst)
            });
            folds.extend((!way.is_empty()).then(|| fold(body, from.inst, way)));
        }
    }
    folds.extend(body.accesses.iter().filter(|it| twins.is_gone(it.inst)).filter_map(|it| of_aggregate(body, it)));
    folds
}

/// Some bytes of a copy.
#[derive(PartialEq)]
pub struct Piece {
    pub bytes: Range<i64>,
    /// Its type, if it is accessed as pointers.
    pointer: Option<TypeId>,
}

impl Piece {
    pub fn number(bytes: Range<i64>) -> Self {
        Self { bytes, pointer: None }
    }
}

/// The copy, cut wherever another access to a slot at either end starts or stops.
pub fn pieces(body: &Body, ends: [&Access; 2]) -> Vec<Piece> {
    let size = ends[0].place.size();
    let mut others = Vec::new();
    for end in ends.into_iter().filter(|end| body.is_slot(end.place.base)) {
        let start = end.place.bytes.start;
        let overlapping = body.accesses.iter().filter(|other| other.place.overlaps(&end.place));
        others.extend(overlapping.map(|it| (it.place.bytes.start - start..it.place.bytes.end - start, it.value)));
    }
    let mut cuts: Vec<i64> = others.iter().flat_map(|(bytes, _)| [bytes.start, bytes.end]).chain([0, size]).collect();
    cuts.retain(|cut| (0..=size).contains(cut));
    cuts.sort_unstable();
    cuts.dedup();
    let piece = |bytes: Range<i64>| {
        let mut values = others.iter().filter(|(other, _)| *other == bytes).filter_map(|(_, value)| *value);
        Piece { pointer: values.find(|&it| body.holds_pointers(it)).map(|it| body.type_of(it)), bytes }
    };
    cuts.windows(2).map(|two| piece(two[0]..two[1])).collect()
}

/// The copy stays, and the pieces are copied again as values.
fn fold<'m>(body: &Body, copy: InstId, pieces: Vec<Piece>) -> Fold<'m> {
    let [to, from]: [Value; 2] = [1, 2].map(|position| body.function.insts[copy].operands[position]);
    Fold::new(Class::CopyAsInteger, vec![copy], vec![to, from], move |editor| {
        pieces.iter().for_each(|piece| copy_again(editor, copy, piece, |_, value| value));
    })
}

/// After the copy, stores over one piece what `change` makes of its value.
pub fn copy_again(editor: &mut Editor, copy: InstId, piece: &Piece, change: impl FnOnce(&mut Editor, Value) -> Value) {
    let Piece { bytes, pointer } = piece;
    let ty = pointer.unwrap_or_else(|| editor.module.types.int(8 * (bytes.end - bytes.start) as u32));
    // Another fold may have replaced an operand.
    let [to, from] = [1, 2].map(|position| editor.function.insts[copy].operands[position]);
    let from = editor.before(copy).offset(from, bytes.start);
    let value = editor.load(ty, from);
    let value = change(editor, value);
    let to = editor.after(copy).offset(to, bytes.start);
    editor.store(value, to);
}

/// The load whose aggregate this store writes. A pass turns the two into a copy.
pub fn aggregate_load<'m>(body: &'m Body, store: &Access) -> Option<&'m Access> {
    let value = store.value.filter(|&value| store.kind == Kind::Store && body.is_aggregate(value))?;
    body.accesses.iter().find(|load| load.kind == Kind::Load && load.value == Some(value))
}

/// After the store of an aggregate, writes over it what the load had at this offset, as a value of this type.
pub fn move_again(editor: &mut Editor, body: &Body, [load, store]: [InstId; 2], ty: TypeId, offset: i64) {
    let from = editor.before(load).offset(body.function.insts[load].operands[0], offset);
    let value = editor.load(ty, from);
    let to = editor.after(store).offset(body.function.insts[store].operands[1], offset);
    editor.store(value, to);
}

fn of_aggregate<'m>(body: &'m Body, store: &Access) -> Option<Fold<'m>> {
    let size = Some(store.place.size()).filter(|size| matches!(size, 1 | 2 | 4 | 8))?;
    let (load, uses) = aggregate_load(body, store).map(|load| (load.inst, vec![load.place.base, store.place.base]))?;
    let store = store.inst;
    Some(Fold::new(Class::CopyAsInteger, vec![store, load], uses, move |editor| {
        let ty = editor.module.types.int(8 * size as u32);
        move_again(editor, body, [load, store], ty, 0);
    }))
}
