//! The accesses that other code can notice, even if they change nothing: by racing with them, or by breaking their tags.

use super::{Location, Memory, Span};
use crate::semantics::context::Context;
use crate::term::{FALSE, Input, Key, Site, Term};
use crate::value::{Scalar, Value};
use crate::world::block;
use gepard_ir::{Atomic, AtomicOrdering, MdId};

/// What an atomic operation guarantees, and to which threads.
#[derive(Clone, Copy, PartialEq)]
pub struct Order {
    pub ordering: AtomicOrdering,
    /// `None` for all.
    pub scope: Option<Key>,
}

impl Order {
    pub fn of(atomic: &Atomic) -> Self {
        Self { ordering: atomic.ordering, scope: atomic.sync_scope.as_deref().map(Key::of) }
    }

    pub fn synchronizes(self) -> bool {
        !matches!(self.ordering, AtomicOrdering::Unordered | AtomicOrdering::Monotonic)
    }

    pub fn is_at_least(self, other: Self) -> bool {
        use AtomicOrdering::{AcqRel, Acquire, Monotonic, Release, SeqCst, Unordered};
        let is_as_strong = match (self.ordering, other.ordering) {
            (SeqCst, _) | (_, Unordered) | (AcqRel, Acquire | Release) | (AcqRel | Acquire | Release, Monotonic) => {
                true
            }
            (own, theirs) => own == theirs,
        };
        is_as_strong
            && (self.scope.is_none() || self.scope == other.scope || other.scope == Some(Key::of("singlethread")))
    }
}

#[derive(Clone)]
pub struct Visit {
    pub site: Site,
    /// It applies where the access happens and other code can reach the object. A fence has no object.
    pub span: Span,
    pub writes: bool,
    pub order: Option<Order>,
    /// What an atomic write lets other threads see.
    pub published: Value,
    pub tbaa: Option<MdId>,
    pub epoch: Term,
    /// Like `epoch`, but unchanged by the calls that its tags promise to keep off the place.
    pub tagged_epoch: Option<Term>,
    /// Where a `noalias` parameter promises that of all calls, so that it may move across them.
    pub is_exclusive: Term,
}

impl Memory<'_> {
    /// A plain write of the current instruction.
    pub fn plain_visit(&self, cx: &Context, happens: Term, at: Location, size: Term) -> Visit {
        let g = cx.g;
        let pair = self.world.pair;
        let is_own = |leaf: Term| {
            let global = g.value_u64(leaf).and_then(|number| pair.global_at(number));
            g.bool(global.is_some_and(|global| match global.ids {
                [_, None] => true,
                // Otherwise it may stand for a stack slot, of which each thread had its own.
                [None, _] => {
                    global.is_thread_local || pair.globals.iter().any(|it| it.ids[1].is_none() && it.is_private)
                }
                _ => global.is_private && global.is_thread_local,
            }))
        };
        let will_escape = |leaf: Term| g.bool(self.local(leaf).is_some_and(|it| it.escapes_somewhere));
        let will_escape = if self.is_segment { self.by_block(at.block, will_escape) } else { FALSE };
        let applies = match cx.facts().reduce(g, g.or(self.has_escaped(at.block), will_escape)) {
            FALSE => FALSE,
            escaped => {
                let is_exempt = g.or(self.by_block(at.block, is_own), self.is_constant_global(at.block));
                cx.here(g.all([happens, escaped, g.not(is_exempt)]))
            }
        };
        let (site, span) = (cx.point.site, Span { applies, at, size });
        Visit {
            site,
            span,
            writes: true,
            order: None,
            published: Value::new(),
            tbaa: None,
            epoch: self.epoch,
            tagged_epoch: None,
            is_exclusive: FALSE,
        }
    }

    /// Whether other threads store to the place with unordered atomics.
    pub fn is_raced(&self, pointer: Scalar) -> Term {
        let block =
            self.by_block(
                pointer.block,
                |leaf| if self.local(leaf).is_some() { self.world.block(block::NONE) } else { leaf },
            );
        self.world.input(Input::UnorderedRace, 1, &[block, pointer.bits])
    }

    pub fn visit(&mut self, visit: Visit) {
        if visit.span.applies != FALSE {
            self.footprint.push(visit);
        }
    }
}
