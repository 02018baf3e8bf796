//! `memcpy`, `memmove` and `memset`, as intrinsics or as functions of the library.

use crate::Approximation;
use crate::semantics::access::{Granted, Monitor, Range};
use crate::semantics::attributes::aliasing::Tags;
use crate::semantics::attributes::promises::Touch;
use crate::semantics::calls::volatile::{self, VolatileEvent};
use crate::semantics::calls::{Calls, Invocation};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Content;
use crate::semantics::metadata::{attachment, node, number, tuple};
use crate::semantics::operations::integer::exceeds_unsigned;
use crate::term::{FALSE, TRUE, Term};
use crate::value::Scalar;
use gepard_ir::{MetadataKind, ModRef};

#[derive(Clone, Copy, PartialEq)]
pub enum Transfer {
    Copy,
    Move,
    Set,
}

impl Transfer {
    pub fn as_intrinsic(
        self,
        cx: &mut Context,
        monitor: &mut Monitor,
        calls: &mut Calls,
        call: &Invocation,
    ) -> Exec<()> {
        let size = self.begin(cx, monitor, call);
        let is_volatile = call.args[3][0].bits != FALSE;
        if is_volatile {
            let event = VolatileEvent { name: if self == Self::Set { "memset" } else { "copy" }, leaves: &[] };
            volatile::signal(cx, monitor, calls, event, call.operation)?;
            cx.doubt(cx.g.is_zero(size), Approximation::EmptyVolatileTransfer);
        }
        self.perform(cx, monitor, call, size)
    }

    pub fn as_function(self, cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Exec<()> {
        let size = self.begin(cx, monitor, call);
        self.perform(cx, monitor, call, size)
    }

    /// Returns the size.
    fn begin(self, cx: &mut Context, monitor: &Monitor, call: &Invocation) -> Term {
        let (g, pointer_bits) = (cx.g, cx.world.pair.pointer_bits);
        call.note_accesses(
            cx,
            monitor,
            if self == Self::Set { &[ModRef::WRITE] } else { &[ModRef::WRITE, ModRef::READ] },
        );
        let length = cx.well_defined(&call.args[2], "a poison or undef length")[0].bits;
        cx.ub(exceeds_unsigned(g, length, pointer_bits), "an access outside the pointer's object");
        g.zext(length, pointer_bits)
    }

    fn perform(self, cx: &mut Context, monitor: &mut Monitor, call: &Invocation, size: Term) -> Exec<()> {
        let (destination, source) = (call.args[0][0], call.args[1][0]);
        let range = |access: ModRef| Range::unaligned(size, access, call.tags());
        monitor.note_plain_access(cx, destination);
        if self == Self::Set {
            let to = monitor.access(cx, destination, range(ModRef::WRITE)).at;
            // Each byte is a use of its own, so bytes of undef need not be equal.
            let content = match (cx.world.is_wholly_undef(source.bits), source.poison) {
                (TRUE, FALSE) => Content::Uninitialized,
                _ => Content::Fill(monitor.memory.number_byte(cx.g.zext(source.bits, 8), source.poison)),
            };
            monitor.memory.put(cx, to, size, content);
            return Ok(());
        }
        monitor.note_plain_access(cx, source);
        monitor.refuse_argument_list(cx, source.block)?;
        let Granted { at: from, is_unreadable } = monitor.access(cx, source, range(ModRef::READ));
        let to = monitor.access(cx, destination, range(ModRef::WRITE)).at;
        if self == Self::Copy {
            monitor.forbid_overlap(cx, [from, to], size);
        }
        check_fields(cx, monitor, call);
        monitor.memory.put(cx, to, size, Content::Copy(from));
        monitor.memory.put_where(cx, is_unreadable, to, size, monitor.memory.poison_fill());
        Ok(())
    }
}

/// `!tbaa.struct` gives each field of a copy its own tag.
fn check_fields(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) {
    let module = cx.module;
    let Some(fields) = attachment(call.at.inst, MetadataKind::TbaaStruct) else { return };
    for field in tuple(module, fields).chunks_exact(3) {
        let [offset, size] = [0, 1].map(|index| number(module, &field[index]).and_then(|it| it.to_u64()).unwrap_or(0));
        let Some(tag) = node(&field[2]) else { continue };
        for (arg, access) in [(&call.args[1], ModRef::READ), (&call.args[0], ModRef::WRITE)] {
            let start = monitor.memory.resolve(cx.facts(), cx.world.settle(arg)[0]);
            let pointer = Scalar { bits: monitor.memory.advance(start.bits, cx.world.word(offset)), ..start };
            let touch = Touch { happens: cx.g.bool(size > 0), pointer, size: cx.world.word(size), access };
            monitor.check_aliasing(cx, touch, Tags { tbaa: Some(tag), ..Tags::default() });
        }
    }
}
