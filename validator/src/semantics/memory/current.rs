//! What the current instruction does to memory, without any check.

use super::{Content, Location, Memory, Reader, Request, Storage, Write};
use crate::semantics::context::Context;
use crate::term::{TRUE, Term};
use crate::value::Scalar;

impl Memory<'_> {
    /// A live block, where `succeeds` holds.
    pub fn create(&mut self, cx: &mut Context, request: Request, succeeds: Term) -> Scalar {
        let present = cx.here(succeeds);
        let pointer = self.allocate(cx.point.site, request, present);
        // No pointer to the block exists on any other path.
        self.start_life(pointer.block, if request.storage == Storage::Heap { present } else { TRUE });
        pointer
    }

    pub fn put(&mut self, cx: &Context, at: Location, size: Term, content: Content) {
        self.put_aligned(cx, at, size, 1, content);
    }

    pub fn put_aligned(&mut self, cx: &Context, at: Location, size: Term, align: u64, content: Content) {
        let site = cx.point.site.then(cx.point.scalar);
        self.write(Write { guard: cx.guard(), at, size, align, content, site });
    }

    pub fn put_where(&mut self, cx: &Context, condition: Term, at: Location, size: Term, content: Content) {
        self.write(Write { guard: cx.here(condition), at, size, align: 1, content, site: cx.point.site });
    }

    /// `tag` tells apart the reads of one instruction.
    pub fn reader_for<'r>(&'r self, cx: &'r Context, tag: u64) -> Reader<'r> {
        self.reader(cx.facts(), cx.point.site.named("read").then(tag))
    }

    /// A stack slot may be read outside its lifetime, so it always is.
    pub fn is_dereferenceable(&self, cx: &Context, pointer: Scalar, size: Term) -> Term {
        let (g, pointer) = (cx.g, self.resolve(cx.facts(), pointer));
        let alive = g.or(self.is_alive(cx.facts(), pointer.block), self.is_storage(pointer.block, Storage::Stack));
        g.and(self.is_accessible(pointer, size), alive)
    }
}
