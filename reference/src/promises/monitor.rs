//! What attributes forbid while a call runs.

use super::{Frame, Loan, members};
use crate::machine::{Machine, Manner};
use crate::memory::Storage;
use crate::value::{Scalar, Step, Stop, cannot_say_if, undefined_if};
use gepard_ir::{AttributeKind, ModRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
    /// A store of what is there.
    Rewrite,
    Free,
}

impl Machine<'_> {
    /// Checks an access to one byte. Tells whether a read gets the byte, rather than poison.
    pub(crate) fn admit(&mut self, at: Scalar, touch: Touch, manner: Manner) -> Step<bool> {
        let Some(object) = at.origin.object else { return Ok(true) };
        let mut is_visible = true;
        for depth in 0..self.frames.len() {
            is_visible &= self.admit_in_frame(depth, object, at, touch)?;
            self.check_alias_metadata(depth, at.bits, touch)?;
            // The LangRef does not say that freeing is writing.
            if touch == Touch::Free && !self.is_source() {
                continue;
            }
            for index in members(self.frames[depth].loans) {
                let loan = &mut self.loans[index];
                if loan.object == Some(object) && loan.claims.iter().next().is_some() {
                    is_visible &= loan.admit(at.bits, at.origin.loans >> index & 1 == 1, touch, manner)?;
                }
            }
        }
        self.doubtful_if(!is_visible, "a read that is not allowed")?;
        Ok(is_visible)
    }

    fn admit_in_frame(&mut self, depth: usize, index: usize, at: Scalar, touch: Touch) -> Step<bool> {
        let (frame, object) = (&self.frames[depth], &self.objects[index]);
        if frame.is_tail && self.frames[depth - 1].stack.contains(&index) {
            return undefined_if(touch != Touch::Read, "a tail call writes its caller's stack").map(|()| false);
        }
        // An allocator may fill the block that it returns, though it only accesses inaccessible memory.
        let is_private = match object.storage {
            Storage::Alloca => true,
            Storage::Heap(_) if !frame.has_body => true,
            _ => !self.is_source(),
        };
        // LLVM takes a callee that may not read argument memory to read nothing through an argument.
        let is_through_argument = at.origin.loans & frame.loans != 0;
        let is_exempt = matches!(object.storage, Storage::Constant | Storage::Errno);
        let is_barred = touch == Touch::Read && is_through_argument && !frame.effects.argument.contains(ModRef::READ);
        cannot_say_if(is_barred && is_exempt && self.is_source(), "a read through an argument under `memory`")?;
        if is_private && index >= frame.first_object || object.storage == Storage::Constant {
            return Ok(true);
        }
        let effects = frame.effects;
        let is_errno = object.storage == Storage::Errno;
        let mut allowed = match (is_through_argument, is_errno) {
            (true, _) => effects.argument,
            (false, true) => effects.errno,
            (false, false) => effects.other,
        };
        if is_errno && !self.is_source() {
            allowed |= effects.errno | effects.other;
        }
        if touch == Touch::Read {
            // The LangRef lets such a read go unobserved, and does not say what it does.
            cannot_say_if(allowed.is_empty() && self.is_source(), "a read that `memory` rules out")?;
            return Ok(allowed.contains(ModRef::READ) || frame.written.contains(&at.bits));
        }
        undefined_if(!allowed.contains(ModRef::WRITE), "a write that `memory` rules out")?;
        if touch == Touch::Write && !allowed.contains(ModRef::READ) {
            self.frames[depth].written.insert(at.bits);
        }
        Ok(true)
    }

    pub(crate) fn touch_inaccessible(&self, needed: ModRef) -> Step {
        for allowed in self.frames.iter().map(|frame| frame.effects.inaccessible) {
            let lacking = needed - allowed;
            undefined_if(lacking.contains(ModRef::WRITE), "a write to inaccessible memory that `memory` rules out")?;
            self.doubtful_if(!lacking.is_empty(), "a read of inaccessible memory")?;
        }
        Ok(())
    }

    pub(crate) fn may_free(&self, pointer: Scalar, object: usize) -> Step {
        for frame in &self.frames {
            undefined_if(frame.claims.has(AttributeKind::NoFree) && object < frame.first_object, "nofree frees")?;
            self.doubtful_if(frame.pinned.contains(&object), "a free of what is dereferenceable")?;
            for index in members(frame.loans) {
                let loan = &self.loans[index];
                let is_protected = loan.object == Some(object) && loan.claims.has(AttributeKind::NoFree);
                undefined_if(is_protected && pointer.origin.loans >> index & 1 == 1, "a nofree argument is freed")?;
                let is_unique = loan.object == Some(object) && loan.claims.has(AttributeKind::NoAlias);
                let is_foreign = pointer.origin.loans >> index & 1 == 0;
                self.doubtful_if(is_protected || is_unique && is_foreign, "a free through another pointer")?;
            }
        }
        Ok(())
    }

    pub(crate) fn synchronize(&mut self) -> Step {
        self.changes += 1;
        undefined_if(self.frames.iter().any(|frame| frame.claims.has(AttributeKind::NoSync)), "nosync synchronizes")
    }

    /// Checks that the innermost call may end by an exception.
    pub(crate) fn may_unwind(&self) -> Step {
        let has = |kind| self.frames.last().is_some_and(|frame| frame.claims.has(kind));
        undefined_if(has(AttributeKind::NoUnwind) || has(AttributeKind::Speculatable), "nounwind unwinds")
    }

    /// The innermost call goes on for ever. Its callers' `mustprogress` does not forbid that.
    pub(crate) fn hang(&self) -> Stop {
        let must_return =
            |it: &Frame| it.claims.has(AttributeKind::WillReturn) || it.claims.has(AttributeKind::Speculatable);
        if self.frames.iter().any(must_return) {
            Stop::Undefined("willreturn does not return")
        } else if self.frames.last().is_some_and(|frame| frame.claims.has(AttributeKind::MustProgress)) {
            Stop::Undefined("mustprogress makes no progress")
        } else {
            Stop::Hangs
        }
    }

    /// The LangRef gives `norecurse` no meaning on a call.
    pub(crate) fn rules_out_recursion(&self, frame: &Frame) -> bool {
        let kind = AttributeKind::NoRecurse;
        frame.claims.at_callee().has(kind) || self.is_source() && frame.claims.has(kind)
    }
}

impl Loan<'_> {
    fn admit(&mut self, address: u64, is_based: bool, touch: Touch, manner: Manner) -> Step<bool> {
        let has = |kind| self.claims.has(kind);
        let writes = touch != Touch::Read;
        let uses = self.uses.entry(address).or_default();
        uses.by_holder |= is_based;
        uses.by_others |= !is_based;
        uses.is_modified |= writes;
        let is_shared = uses.by_holder && uses.by_others && uses.is_modified;
        undefined_if(is_shared && has(AttributeKind::NoAlias), "noalias memory is accessed through another pointer")?;
        if !is_based {
            return Ok(true);
        }
        undefined_if(has(AttributeKind::ReadNone), "an access through a readnone argument")?;
        undefined_if(writes && has(AttributeKind::ReadOnly), "a write through a readonly argument")?;
        let offset = address.wrapping_sub(self.address) as i64;
        let is_awaited = !uses.is_initialized && self.claims.initialized().any(|range| range.contains(&offset));
        undefined_if(is_awaited && writes && manner != Manner::PLAIN, "a volatile or atomic store initializes")?;
        uses.is_written |= writes;
        uses.is_initialized |= touch == Touch::Write;
        Ok(writes || uses.is_initialized || !is_awaited && !has(AttributeKind::WriteOnly))
    }
}
