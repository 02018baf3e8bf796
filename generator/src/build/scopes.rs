//! Scoped `!noalias`, as inlining a function with `restrict` parameters leaves it.

use super::{Builder, Marks, Place, Ty, Val};
use gepard_ir::{BinaryOp, MdId, Metadata};

impl Builder<'_> {
    /// A few accesses of two places that are apart for as long as the region lasts. In a loop they often trade
    /// places, so that the promise holds within an iteration but not across two.
    pub(super) fn restricted_region(&mut self, size: u32) {
        let ty = self.stored_type();
        let (mut places, per_iteration) = self.places_apart(ty);
        let domain = self.distinct_tuple(Vec::new());
        let count = self.dice.between(1, 2) as usize;
        let scopes: Vec<MdId> = (0..count).map(|_| self.distinct_tuple(vec![Metadata::Node(domain)])).collect();
        let lists: Vec<MdId> = scopes.iter().map(|&scope| self.tuple(vec![Metadata::Node(scope)])).collect();
        if per_iteration || self.dice.chance(70) {
            for &list in &lists {
                let operand = self.metadata_operand(Metadata::Node(list));
                self.intrinsic("experimental.noalias.scope.decl", Ty::VOID, &[], &[operand]);
            }
        }
        for (index, place) in places.iter_mut().enumerate() {
            place.marks = Marks { scopes: [index, 1 - index].map(|at| lists.get(at).copied()), ..place.marks };
        }
        let mut last = None;
        for step in 0..self.dice.between(2, size.clamp(3, 4)) {
            let place = places[if step < 2 { step } else { self.dice.below(2) } as usize];
            match last.take() {
                Some(loaded) => {
                    let value = if self.dice.chance(50) { self.value_from(loaded) } else { loaded };
                    self.store(value, place);
                }
                None if self.dice.chance(55) => last = Some(self.load(ty, place)),
                None => self.store_new(ty, place, 0),
            }
        }
        if let Some(loaded) = last {
            self.call_unknown("use", Ty::VOID, &[loaded]);
        }
        // Outside the region the same bytes are reached without the promise.
        if self.dice.chance(40) {
            self.scope.places.push(Place { marks: Marks::default(), ..places[0] });
        }
    }

    /// Two places for a `ty` that overlap on few inputs, and whether they depend on the iteration.
    fn places_apart(&mut self, ty: Ty) -> ([Place; 2], bool) {
        let bytes = self.stride(ty);
        let Some(&(counter, greatest)) = self.scope.counters.last().filter(|_| self.dice.chance(70)) else {
            let first = self.bytes_place(bytes, true, 0);
            return ([first, self.bytes_place(bytes, true, first.objects)], false);
        };
        let (first, second) = if self.dice.chance(50) {
            let array = self.base_place(bytes * (greatest + 2), true, 0);
            let element = self.indexed(array, ty, counter, greatest);
            (element, self.offset_place(element, bytes as i64))
        } else {
            let (array, odd) = (self.base_place(bytes * 2, true, 0), self.exact_with(BinaryOp::And, counter, 1));
            let even = self.exact_with(BinaryOp::Xor, odd, 1);
            (self.indexed(array, ty, odd, 1), self.indexed(array, ty, even, 1))
        };
        (self.dice.swap(50, first, second).into(), true)
    }

    pub(super) fn mark_scopes(&mut self, access: Val, place: Place) {
        for (kind, list) in ["alias.scope", "noalias"].into_iter().zip(place.marks.scopes) {
            if let Some(list) = list.filter(|_| self.dice.chance(92)) {
                self.attach(access, kind, list);
            }
        }
    }
}
