//! Variadic arguments. A list is a position in the caller's arguments, kept beside the memory that names it.

use super::Monitor;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Location, TOKEN_BITS};
use crate::term::{FALSE, Input, Key, TRUE, Term};
use crate::value::{Leaf, Value};
use crate::world::signature;
use gepard_ir::{ModRef, TypeId};

const POSITION_BITS: u32 = 16;

pub(super) struct ArgumentList {
    pub at: Location,
    started: Term,
    position: Term,
}

impl ArgumentList {
    fn update(&mut self, cx: &Context, started: Term, position: Term) {
        self.started = cx.g.ite(cx.guard(), started, self.started);
        self.position = cx.g.ite(cx.guard(), position, self.position);
    }

    fn started_position(&self, cx: &mut Context) -> Term {
        cx.ub(cx.g.not(self.started), "an argument list is used that was not started");
        cx.facts().select(cx.g, self.position)
    }
}

/// The size of a `va_list` on the module's target, unless either side has a `va_arg` instruction.
fn lowered_size(cx: &Context) -> Option<u64> {
    let triple = cx.module.triple.as_deref().filter(|_| !cx.world.pair.has_va_arg)?;
    // Another convention has the lists of another system.
    cx.module.functions().all(|(_, it)| !it.variadic || it.convention == Default::default()).then_some(())?;
    let is_plain = ["windows", "uefi", "arm64-apple", "aarch64-apple"].iter().any(|it| triple.contains(it));
    match triple.split('-').next()? {
        "x86_64" if !is_plain && cx.world.pair.pointer_bits == 64 => Some(24),
        "aarch64" if !is_plain => Some(32),
        "x86_64" | "aarch64" | "arm64" | "riscv64" if cx.world.pair.pointer_bits == 64 => Some(8),
        "i386" | "i686" | "riscv32" => Some(4),
        _ => None,
    }
}

impl Monitor<'_> {
    /// Whether a list has state beside memory.
    pub fn has_argument_lists(&self) -> bool {
        !self.argument_lists.is_empty()
    }

    /// The list that an operand points to.
    fn argument_list(&mut self, cx: &mut Context, operand: &Value) -> Exec<&mut ArgumentList> {
        let at = Location::from(cx.well_defined(operand, "a poison or undef argument list")[0]);
        if self.memory.local(at.block).is_none() || !cx.g.is_const(at.offset) || self.promises.depth() > 1 {
            return cx.unsupported("an argument list that is not in one stack slot of the function under test");
        }
        cx.ub(self.memory.is_dead_slot(cx.facts(), at.block), "an access to an object that is not alive");
        let lists = &mut self.argument_lists;
        let index = lists.iter().position(|list| list.at == at).unwrap_or_else(|| {
            lists.push(ArgumentList { at, started: FALSE, position: cx.g.zero(POSITION_BITS) });
            lists.len() - 1
        });
        Ok(&mut lists[index])
    }

    /// Where the bytes of a list are written, if the front end has lowered its accesses to them.
    fn lowered_list(
        &mut self,
        cx: &mut Context,
        call: &Invocation,
        index: usize,
        access: ModRef,
    ) -> Option<(Location, Term)> {
        let size = cx.world.word(lowered_size(cx)?);
        Some((self.access(cx, call.args[index][0], call.range(index, size, access)).at, size))
    }

    pub fn va_start(&mut self, cx: &mut Context, call: &Invocation) -> Exec<()> {
        if let Some((at, size)) = self.lowered_list(cx, call, 0, ModRef::WRITE) {
            self.has_started_list = true;
            // The caller's side of the convention fills it, under a token that no call has.
            self.memory.put(cx, at, size, Content::Foreign(cx.g.ones(TOKEN_BITS), Default::default()));
            return Ok(());
        }
        self.argument_list(cx, &call.args[0]).map(|list| list.update(cx, TRUE, cx.g.zero(POSITION_BITS)))
    }

    pub fn va_end(&mut self, cx: &mut Context, call: &Invocation) -> Exec<()> {
        if let Some((at, size)) = self.lowered_list(cx, call, 0, ModRef::WRITE) {
            self.memory.put(cx, at, size, self.memory.poison_fill());
            return Ok(());
        }
        self.argument_list(cx, &call.args[0]).map(|list| list.update(cx, FALSE, cx.g.zero(POSITION_BITS)))
    }

    pub fn va_copy(&mut self, cx: &mut Context, call: &Invocation) -> Exec<()> {
        if let Some(((from, size), (to, _))) =
            self.lowered_list(cx, call, 1, ModRef::READ).zip(self.lowered_list(cx, call, 0, ModRef::WRITE))
        {
            self.memory.put(cx, to, size, Content::Copy(from));
            return Ok(());
        }
        let position = self.argument_list(cx, &call.args[1])?.started_position(cx);
        self.argument_list(cx, &call.args[0]).map(|copy| copy.update(cx, TRUE, position))
    }

    pub fn va_arg(&mut self, cx: &mut Context, list: &Value, ty: TypeId) -> Exec<Value> {
        let (g, list) = (cx.g, self.argument_list(cx, list)?);
        // Arguments of different types may be passed in different places.
        let (start, kind) =
            (list.started_position(cx), Key::of("va_arg").then(signature(cx.module, [ty].into_iter(), false).0));
        let position = g.add(start, g.zext(cx.world.input(Input::Opaque(kind), 1, &[start]), POSITION_BITS));
        cx.ub(g.ule(cx.world.input(Input::VarArgCount, POSITION_BITS, &[]), position), "va_arg past the last argument");
        list.update(cx, TRUE, g.add(position, g.int(POSITION_BITS, 1)));
        let input = |(scalar, &leaf): (u32, &Leaf)| {
            let parts = |part| Input::VarArg { scalar, part };
            let input = match cx.settings.poison_inputs {
                true => self.memory.input(leaf, parts, &[position]),
                false => self.memory.defined_input(leaf, parts, &[position]),
            };
            self.memory.wavering(
                input,
                cx.point.site.then(scalar.into()),
                Key(position.number().into()),
                parts,
                &[position],
            )
        };
        Ok((0..).zip(&cx.shape(ty)?.leaves).map(input).collect())
    }
}
