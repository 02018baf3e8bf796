//! Which landing pad an exception enters, and what it finds there.

use super::Machine;
use super::frame::Frame;
use crate::semantics::calls::Thrown;
use crate::semantics::constant::{selector, type_key};
use crate::semantics::context::{Context, Exec};
use crate::term::{Choice, FALSE, Input, Key, TRUE, Term};
use crate::value::Scalar;
use crate::{Approximation, Side};
use gepard_ir::{BlockId, ConstId, ConstKind, Function, Inst, Op, Value};

/// What the clauses of a landing pad make of an exception.
#[derive(Clone, Copy)]
struct Landing {
    /// One of them applies, so that the selector is settled.
    is_matched: Term,
    is_entered: Term,
    selector: Term,
}

pub fn pad_of(function: &Function, block: BlockId) -> Option<&Inst> {
    let mut insts = function.blocks[block].insts.iter().map(|&id| &function.insts[id]);
    insts.find(|inst| matches!(inst.op, Op::LandingPad { .. }))
}

/// Whether the exception is of the type that the constant stands for. Null stands for all.
fn has_type(cx: &Context, object: Scalar, ty: ConstId) -> Term {
    match cx.module.consts[ty].kind {
        ConstKind::Zero => TRUE,
        _ => cx.world.input(Input::Catches(type_key(cx.module, ty)), 1, &[object.bits]),
    }
}

/// The landing pad of an invoke that is being followed.
pub struct OpenPad<'w> {
    pub pad: &'w Inst,
    /// Where the last pad below it took its clauses on, as after inlining.
    pub is_merged: Term,
}

impl Landing {
    /// Goes on to the clauses of a pad, where `applies` holds.
    fn then(mut self, cx: &Context, object: Scalar, pad: &Inst, applies: Term) -> Self {
        let (g, Op::LandingPad { cleanup, filters }) = (cx.g, &pad.op) else { return self };
        for (operand, &is_filter) in pad.operands.iter().zip(filters) {
            let &Value::Const(clause) = operand else { continue };
            let (matches, key) = match &cx.module.consts[clause].kind {
                ConstKind::Aggregate(types) if is_filter => {
                    (g.not(g.any(types.iter().map(|&ty| has_type(cx, object, ty)))), Key::of("filter"))
                }
                // The list is empty, or has only null.
                _ if is_filter => {
                    (g.bool(cx.alloc_size(cx.module.consts[clause].ty).is_ok_and(|size| size == 0)), Key::of("filter"))
                }
                _ => (has_type(cx, object, clause), type_key(cx.module, clause)),
            };
            let is_first = g.all([applies, matches, g.not(self.is_matched)]);
            self.selector = g.ite(is_first, selector(cx, key), self.selector);
            self.is_matched = g.or(self.is_matched, is_first);
        }
        Self { is_entered: g.any([self.is_entered, self.is_matched, g.and(applies, g.bool(*cleanup))]), ..self }
    }
}

impl Machine<'_> {
    /// Takes an exception to the landing pad of an `invoke`, or past it.
    pub(super) fn land(
        &mut self,
        frame: &mut Frame,
        blocks: [BlockId; 2],
        thrown: Thrown,
        is_merged: Term,
    ) -> Exec<()> {
        let (g, cx) = (self.cx.g, &mut self.cx);
        let Some(pad) = pad_of(frame.function, blocks[1]) else {
            return cx.unsupported("this kind of exception handling");
        };
        let (resumed, object) = (cx.guard(), cx.world.settle(&[thrown.object])[0]);
        cx.set_guard(thrown.guard);
        check_personality(cx, frame.function, self.monitor.promises.depth());
        // Inlining gives a pad the clauses of those around its call, and makes its `resume` a branch to the nearest.
        // The source may behave as it would after that.
        let is_inlined = |cx: &mut Context, tag: u64| match cx.side {
            Side::Source => cx.choose(Choice::Other, Key(tag).then(frame.unwinds.len() as u64).0, FALSE),
            Side::Target => FALSE,
        };
        let mut landing =
            Landing { is_matched: FALSE, is_entered: FALSE, selector: g.zero(32) }.then(cx, object, pad, TRUE);
        let mut applies = TRUE;
        for (tag, outer) in (1..).zip(self.pads.iter_mut().rev()) {
            applies = g.and(applies, is_inlined(cx, tag));
            outer.is_merged = g.ite(thrown.guard, applies, outer.is_merged);
            landing = landing.then(cx, object, outer.pad, applies);
        }
        let mut selector = Scalar::number(landing.selector, FALSE);
        if let Some(kept) = thrown.selector {
            let is_branch = g.and(is_merged, is_inlined(cx, 0));
            (landing.is_entered, selector) =
                (g.or(landing.is_entered, is_branch), Scalar::select(g, is_branch, kept, selector));
        }
        let (enters, passes) = (cx.here(landing.is_entered), cx.here(g.not(landing.is_entered)));
        cx.set_guard(resumed);
        frame.unwinds.extend((passes != FALSE).then_some(Thrown { guard: passes, ..thrown }));
        self.branch(frame, blocks, enters, Some([thrown.object, selector].into_iter().collect()))
    }
}

/// The personality function decides what the clauses mean, so it must stay as it is.
fn check_personality(cx: &mut Context, function: &Function, depth: usize) {
    let pair = cx.world.pair;
    let source = pair.function(Side::Source).and_then(|it| it.personality).map(|id| type_key(pair.modules[0], id));
    let own = function.personality.map(|id| type_key(cx.module, id));
    cx.unmodelled(own.unwrap_or_default(), Approximation::OtherPersonality);
    if depth > 1 && source.is_some() && source != own {
        cx.gap(Approximation::OtherPersonality);
    }
    let is_other = depth == 1 && source.is_some() && source != own && cx.side == Side::Target;
    cx.ub(cx.g.bool(is_other), "an exception meets another personality function than the source's");
}
