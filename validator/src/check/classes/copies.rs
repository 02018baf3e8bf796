//! `copy-as-integer`: bytes are copied as one value, which spreads poison among them and loses their provenance.

use super::body::{Access, Body};
use super::undef::is_uninitialized;
use super::{Class, Fold, Twins};
use gepard_ir::{InstId, TypeId, Value};
use std::ops::Range;

/// No longer run of bytes is taken for one value.
pub const MAX_BYTES: i64 = 128;

pub fn find<'m>(twins: &'m Twins) -> Vec<Fold<'m>> {
    let body = &twins.source;
    let mut folds = Vec::new();
    for copy @ [from, to] in body.copies().filter(|[from, _]| twins.is_gone(from.inst)) {
        let (size, has_slot) = (from.place.size(), body.is_slot(from.place.base) || body.is_slot(to.place.base));
        let whole = Piece { bytes: 0..size, pointer: None };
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
    folds
}

/// Some bytes of a copy.
#[derive(PartialEq)]
pub struct Piece {
    pub bytes: Range<i64>,
    /// Its type, if it is accessed as pointers.
    pointer: Option<TypeId>,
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
        for Piece { bytes, pointer } in &pieces {
            let ty = pointer.unwrap_or_else(|| editor.module.types.int(8 * (bytes.end - bytes.start) as u32));
            // Another fold may have replaced an operand.
            let [to, from] = [1, 2].map(|position| editor.function.insts[copy].operands[position]);
            let from = editor.before(copy).offset(from, bytes.start);
            let value = editor.load(ty, from);
            let to = editor.after(copy).offset(to, bytes.start);
            editor.store(value, to);
        }
    })
}
