//! Scoped `!noalias`, as inlining a function with `restrict` parameters leaves it.

use super::{access, offsets, places};
use crate::builder::core::{Bounded, Ty};
use crate::builder::objects::{Intent, Marks, Place};
use crate::builder::operands::variants;
use crate::builder::{Builder, types, unknown};
use gepard_ir::{BinaryOp, Intrinsic, MdId, Metadata};

/// A few accesses of two places that are apart for as long as the region lasts. In a loop they often trade
/// places, so that the promise holds within an iteration but not across two.
pub fn restricted_region(b: &mut Builder, size: u32) {
    let ty = types::stored_type(b);
    let Apart { mut places, per_iteration } = places_apart(b, ty);
    let domain = b.distinct_tuple(Vec::new());
    let count = b.dice.between(1, 2) as usize;
    let scopes: Vec<MdId> = (0..count).map(|_| b.distinct_tuple(vec![Metadata::Node(domain)])).collect();
    let lists: Vec<MdId> = scopes.iter().map(|&scope| b.tuple(vec![Metadata::Node(scope)])).collect();
    if per_iteration || b.dice.chance(70) {
        for &list in &lists {
            let operand = b.metadata_operand(Metadata::Node(list));
            b.intrinsic(Intrinsic::NoAliasScopeDecl, Ty::VOID, &[operand]);
        }
    }
    for (index, place) in places.iter_mut().enumerate() {
        place.marks.own_scopes = lists.get(index).copied();
        place.marks.other_scopes = lists.get(1 - index).copied();
    }
    let mut last = None;
    for step in 0..b.dice.between(2, size.clamp(3, 4)) {
        let place = places[if step < 2 { step } else { b.dice.below(2) } as usize];
        match last.take() {
            Some(loaded) => {
                let value = if b.dice.chance(50) { variants::value_from(b, loaded) } else { loaded };
                access::store(b, value, place);
            }
            None if b.dice.chance(55) => last = Some(access::load(b, ty, place)),
            None => access::store_new(b, ty, place, 0),
        }
    }
    if let Some(loaded) = last {
        unknown::call(b, "use", Ty::VOID, &[loaded]);
    }
    // Outside the region the same bytes are reached without the promise.
    if b.dice.chance(40) {
        b.state.objects.offer(Place { marks: Marks::default(), ..places[0] });
    }
}

/// Two places that overlap on few inputs.
struct Apart {
    places: [Place; 2],
    /// Whether they depend on the iteration.
    per_iteration: bool,
}

fn places_apart(b: &mut Builder, ty: Ty) -> Apart {
    let bytes = b.stride(ty);
    let Some(&counter) = b.pool.counters.last().filter(|_| b.dice.chance(70)) else {
        let first = places::for_bytes(b, bytes, Intent::Write, 0);
        let second = places::for_bytes(b, bytes, Intent::Write, first.objects);
        return Apart { places: [first, second], per_iteration: false };
    };
    let (first, second) = if b.dice.chance(50) {
        let array = places::base_place(b, bytes * (counter.greatest + 2), Intent::Write, 0);
        let element = offsets::indexed(b, array, ty, counter);
        (element, offsets::at(b, element, bytes as i64))
    } else {
        let array = places::base_place(b, bytes * 2, Intent::Write, 0);
        let odd = b.exact_with(BinaryOp::And, counter.value, 1);
        let even = b.exact_with(BinaryOp::Xor, odd, 1);
        [odd, even].map(|value| offsets::indexed(b, array, ty, Bounded { value, greatest: 1 })).into()
    };
    Apart { places: b.dice.swap(50, first, second).into(), per_iteration: true }
}
