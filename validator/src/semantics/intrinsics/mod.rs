//! Finding an intrinsic by name, and those that concern memory or only inform the optimizer.

pub mod float;
pub mod integer;
pub mod vector;

use crate::Approximation;
use crate::semantics::attributes::contract::Contract;
use crate::semantics::calls::unknown::UnknownCall;
use crate::semantics::control::Frame;
use crate::semantics::control::call::CallSite;
use crate::semantics::memory::{Content, Storage};
use crate::semantics::operations::Operation;
use crate::semantics::plan::intrinsic_name;
use crate::semantics::{Exec, Machine};
use crate::term::{Choice, FALSE, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::block;
use gepard_ir::{BinaryOp, InstId, Metadata, Op, SpecialOperand};

/// The name without the types that it is overloaded on, and without the prefix that older versions gave it.
fn base_name(name: &str) -> &str {
    let is_type = |part: &str| {
        let rest = part.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
        ["i", "f", "p", "v", "a", "bf", "nxv", "ppcf"].contains(&&part[..part.len() - rest.len()])
            && rest.starts_with(|digit: char| digit.is_ascii_digit())
    };
    let end = name
        .match_indices('.')
        .map(|found| found.0)
        .find(|&dot| name[dot + 1..].split('.').next().is_some_and(is_type));
    let name = &name[..end.unwrap_or(name.len())];
    name.strip_prefix("experimental.").filter(|rest| rest.starts_with("vector.")).unwrap_or(name)
}

fn metadata<'f>(frame: &Frame<'f>, site: &CallSite, index: usize) -> Option<&'f Metadata> {
    let gepard_ir::Value::Special(special) = *site.inst.operands.get(index + 1)? else { return None };
    if let SpecialOperand::Metadata(metadata) = &frame.function.special_operands[special as usize] {
        Some(metadata)
    } else {
        None
    }
}

impl Machine<'_> {
    pub(in crate::semantics) fn intrinsic(
        &mut self,
        frame: &Frame,
        id: InstId,
        full_name: &str,
        site: &CallSite,
        operation: &Operation,
    ) -> Exec<Value> {
        let name = base_name(full_name);
        if let Some(bundle) = site.call.bundles.first().filter(|_| name != "assume") {
            return self.unsupported(format!("the operand bundle \"{}\"", bundle.tag));
        }
        let (g, pointer_bits, result) = (self.g, self.world.pair.pointer_bits, self.shape(site.inst.ty)?);
        let fits = |value: &Value| {
            let fits = |(scalar, leaf): (&Scalar, &Leaf)| {
                scalar.is_pointer() == leaf.is_pointer() && g.width(scalar.bits) == leaf.bits(pointer_bits)
            };
            value.len() == result.leaves.len() && value.iter().zip(&result.leaves).all(fits)
        };
        match self.dispatch(frame, id, name, site, operation)? {
            Some(value) if fits(&value) => Ok(value),
            _ => self.unsupported(format!("the intrinsic @llvm.{full_name}")),
        }
    }

    fn dispatch(
        &mut self,
        frame: &Frame,
        id: InstId,
        name: &str,
        site: &CallSite,
        operation: &Operation,
    ) -> Exec<Option<Value>> {
        use Leaf::{Int, Pointer};
        let (g, args) = (self.g, &site.args[..]);
        let mut leaves = Vec::new();
        for (&ty, _) in site.types.iter().zip(args).filter(|(_, arg)| !arg.is_empty()) {
            leaves.push(Some(self.leaf(ty)?).filter(|leaf| !leaf.is_pointer()).unwrap_or(Pointer));
        }
        let nothing = Some(Value::new());
        Ok(match (name, &leaves[..]) {
            (
                "dbg.value" | "dbg.declare" | "dbg.label" | "dbg.assign" | "dbg.addr" | "donothing" | "prefetch"
                | "var.annotation" | "pseudoprobe",
                _,
            ) => nothing,
            ("experimental.noalias.scope.decl", []) => {
                let Some(&Metadata::Node(list)) = metadata(frame, site, 0) else { return Ok(None) };
                self.declare_scopes(list);
                nothing
            }
            _ if name.starts_with("experimental.constrained.") => {
                let op =
                    BinaryOp::from_keyword(&name[25..]).filter(|op| (BinaryOp::FAdd..=BinaryOp::FDiv).contains(op));
                let (Some(op), Some(Metadata::String(mode)), Some(Metadata::String(exceptions))) =
                    (op, metadata(frame, site, 2), metadata(frame, site, 3))
                else {
                    return Ok(None);
                };
                let format = self.format(site.inst.ty)?;
                Some(self.constrained(op, site.call.flags, format, args, [mode, exceptions]))
            }
            ("type.test" | "public.type.test", [Pointer]) => {
                // A public type may have members in other modules. Where that is only assumed, no is the answer with UB.
                let is_assumed =
                    |&user: &InstId| intrinsic_name(self.module, &frame.function.insts[user]) == Some("assume");
                let is_open = name != "type.test" && !frame.plan.users(id).iter().all(is_assumed);
                metadata(frame, site, 1)
                    .map(|identifier| self.type_test(args[0][0], identifier, is_open))
                    .transpose()?
            }
            ("type.checked.load" | "type.checked.load.relative", [Pointer, Int(32)]) => {
                let load = |identifier| self.checked_load((frame, id), site, identifier, name.ends_with("relative"));
                metadata(frame, site, 2).map(load).transpose()?
            }
            _ if leaves.len() != args.len() => None,
            // Ours, for the preconditions of rules: LLVM's analyses may claim anything of poison.
            ("gepard.true.or.poison", [Int(1)]) => {
                Some(args[0].iter().map(|lane| Scalar::number(g.or(lane.bits, lane.poison), FALSE)).collect())
            }
            ("gepard.not.undef", [_]) => {
                self.ub(g.any(args[0].iter().map(|lane| self.world.is_wholly_undef(lane.bits))), "a value is undef");
                nothing
            }
            ("load.relative", [Pointer, Int(_)]) => {
                let offset = self.well_defined(&args[1], "an offset is poison or undef")[0].bits;
                Some([self.load_slot((frame, id), args[0][0], offset, true)].into())
            }
            ("assume", [Int(1)]) => self.assume(site, operation).map(|()| nothing)?,
            (
                "expect"
                | "expect.with.probability"
                | "ssa.copy"
                | "annotation"
                | "threadlocal.address"
                | "ptr.annotation",
                [_, ..],
            ) => Some(args[0].clone()),
            ("is.constant", [_])
            | ("experimental.widenable.condition" | "allow.runtime.check" | "allow.ubsan.check", _) => {
                Some([Scalar::number(self.choose(Choice::Other, 0, FALSE), FALSE)].into())
            }
            ("trap" | "ubsantrap" | "debugtrap" | "sideeffect", _) => {
                let ends = matches!(name, "trap" | "ubsantrap");
                let contract = Contract { will_return: name == "sideeffect", ..Contract::of_side_effect(args.len()) };
                let mut call = UnknownCall::special(&format!("@llvm.{name}"), "", contract, site.inst.ty);
                for (arg, &ty) in args.iter().zip(site.types) {
                    call.push(arg.clone(), &*self.shape(ty)?);
                }
                self.call_unknown(call)?;
                self.never_end(g.bool(ends));
                nothing
            }
            ("lifetime.start" | "lifetime.end", [Pointer] | [Int(_), Pointer]) => {
                self.mark_lifetime(name == "lifetime.start", args);
                nothing
            }
            ("memcpy" | "memcpy.inline" | "memmove", [Pointer, Pointer, Int(_), Int(1)])
            | ("memset" | "memset.inline", [Pointer, Int(8), Int(_), Int(1)]) => {
                let volatile = (args[3][0].bits != FALSE).then_some(operation);
                self.transfer(name.trim_end_matches(".inline"), site, volatile)?;
                nothing
            }
            ("ptrmask", [Pointer, Int(_)]) => {
                let space = self.space_of(site.types[0])?;
                Some(self.lanewise([&args[0], &args[1]], |m, [pointer, mask]| m.pointer_mask(space, pointer, mask)))
            }
            ("objectsize", [Pointer, Int(1), ..]) => {
                let width = self.convertible_width(site.inst.ty)?;
                Some([self.object_size(args, width)].into())
            }
            ("va_start" | "va_end", [Pointer]) | ("va_copy", [Pointer, Pointer]) => {
                self.va_intrinsic(name, args).map(|()| nothing)?
            }
            ("stacksave", []) => self.save_stack(frame, id),
            ("stackrestore", [Pointer]) => self.restore_stack(&args[0]).then(Value::new),
            ("invariant.start", [Int(_), Pointer])
            | ("launder.invariant.group" | "strip.invariant.group", [Pointer]) => {
                let size = g.value_u64(args[0][0].bits).unwrap_or(0);
                self.unchecked(self.subject.named(name).then(size), Approximation::InvariantMemory);
                Some(args[args.len() - 1].clone())
            }
            // Without its end the promise would last longer, so it cannot be told from one that never had an end.
            ("invariant.end", [Pointer, Int(_), Pointer]) => {
                self.out.gaps.push(Approximation::InvariantEnd);
                nothing
            }
            ("masked.load" | "masked.store" | "masked.gather" | "masked.scatter", _) => {
                self.masked(frame, id, &name["masked.".len()..], site)?
            }
            _ if name == "get.active.lane.mask" || (name.starts_with("vector.") && !name.contains(".reduce.")) => {
                let result = self.shape(site.inst.ty)?;
                let value = self.rearrange(name, args, &result.leaves);
                value.map(|value| self.fast_math_value(site.call.flags, site.inst.ty, value)).transpose()?
            }
            (_, [Leaf::Float(_), ..]) if !leaves.contains(&Pointer) => {
                let format = self.format(site.types[0])?;
                self.float_intrinsic(name, site.call.flags, format, args, site.inst.ty)?
            }
            (_, [_, ..]) if leaves.iter().all(|leaf| matches!(leaf, Int(_))) => {
                match self.shape(site.inst.ty)?.leaves.first() {
                    Some(&Int(width)) => self.integer_intrinsic(name, args, width),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    fn assume(&mut self, site: &CallSite, operation: &Operation) -> Exec<()> {
        let (g, site_of_call) = (self.g, self.site);
        let holds = self.well_defined(&site.args[0], "an assumption is poison or undef")[0].bits;
        self.ub(g.not(holds), "an assumption is false");
        self.note_assumption(holds);
        let mut rest = &operation.operands[2..];
        for (index, bundle) in site.call.bundles.iter().enumerate() {
            let (operands, later) = rest.split_at(bundle.operand_count as usize);
            (rest, self.site) = (later, site_of_call.then(index as u64));
            if matches!(bundle.tag.as_str(), "ignore" | "cold") {
                continue;
            }
            let operands: Value = self.well_defined(
                &operands.iter().flatten().copied().collect::<Value>(),
                "an operand of an assumption is poison or undef",
            );
            let (memory, pointer_bits) = (&self.out.memory, self.world.pair.pointer_bits);
            let is_number = |scalar: &Scalar| !scalar.is_pointer();
            let well_formed =
                operands.split_first().is_some_and(|(first, rest)| first.is_pointer() && rest.iter().all(is_number));
            let holds = match (bundle.tag.as_str(), &operands[..]) {
                ("noundef", _) => TRUE,
                ("nonnull", &[pointer]) if well_formed => g.not(memory.is_null(pointer)),
                ("align", &[pointer, align, ref offset @ ..]) if well_formed => {
                    let back = offset.first().map_or(self.world.word(0), |offset| g.sext(offset.bits, pointer_bits));
                    self.is_multiple(Scalar { bits: memory.distance(back, pointer.bits), ..pointer }, align.bits)
                }
                ("dereferenceable", &[pointer, size]) if well_formed => {
                    let size = g.zext(size.bits, pointer_bits);
                    g.or(g.is_zero(size), self.is_dereferenceable(pointer, size, false))
                }
                ("dereferenceable_or_null", &[pointer, size]) if well_formed => {
                    let size = g.zext(size.bits, pointer_bits);
                    g.any([g.is_zero(size), memory.is_null(pointer), self.is_dereferenceable(pointer, size, false)])
                }
                ("separate_storage", &[a, b]) if a.is_pointer() && b.is_pointer() => {
                    g.not(memory.same_block(a.block, b.block))
                }
                _ => return self.unsupported(format!("the assumption \"{}\"", bundle.tag)),
            };
            self.ub(g.not(holds), "an assumption is false");
        }
        Ok(())
    }

    /// Only null has an alignment that is no power of two.
    fn is_multiple(&self, pointer: Scalar, align: Term) -> Term {
        let (g, memory) = (self.g, &self.out.memory);
        if let Some(align) = g.value_u64(align).filter(|align| align.is_power_of_two()) {
            return memory.is_aligned(pointer, align);
        }
        let (address, align) = (memory.address(pointer), g.zext(align, self.world.pair.pointer_bits));
        let mask = g.sub(align, self.world.word(1));
        g.is_zero(g.ite(g.is_zero(g.and(align, mask)), g.and(address, mask), address))
    }

    fn mark_lifetime(&mut self, starts: bool, args: &[Value]) {
        let g = self.g;
        let pointer = self.world.settle(&args[args.len() - 1])[0];
        let memory = &self.out.memory;
        let (acts, size) = (g.not(pointer.poison), memory.size(pointer.block));
        let is_slot = g.and(memory.is_storage(pointer.block, Storage::Stack), g.is_zero(pointer.bits));
        let whole = crate::semantics::memory::Location { block: pointer.block, offset: self.world.word(0) };
        // Before LLVM 22 a marker on anything else fills the object with poison.
        if !self.since(22) {
            let poison = Content::Fill(memory.number_byte(g.zero(8), TRUE));
            self.write_where(g.and(acts, g.not(is_slot)), whole, size, poison);
        }
        if starts {
            self.write_where(g.and(acts, is_slot), whole, size, Content::Uninitialized);
        }
        self.out.memory.set_alive(pointer.block, self.here(g.and(acts, is_slot)), starts);
    }

    /// The saved state is one more than the number of allocations so far. That is no address, so nothing may look
    /// at it.
    fn save_stack(&mut self, frame: &Frame, id: InstId) -> Option<Value> {
        for user in frame.plan.users(id).iter().map(|&user| &frame.function.insts[user]) {
            match user.op {
                _ if intrinsic_name(self.module, user).is_some_and(|name| name.starts_with("stackrestore")) => {}
                Op::Store(_) | Op::Phi { .. } => self.doubt(TRUE, Approximation::SavedStackPointer),
                _ => return None,
            }
        }
        let memory = &self.out.memory;
        Some([memory.pointer(block::NONE, self.world.word(memory.locals.len() as u64 + 1), FALSE)].into())
    }

    /// Ends the allocas that were made since the state was saved. False if the operand may be no saved state.
    fn restore_stack(&mut self, state: &Value) -> bool {
        let (g, state) = (self.g, self.well_defined(state, "a poison or undef stack pointer")[0]);
        for index in 0..self.out.memory.locals.len() as u64 {
            let slot = self.world.block(block::FIRST_LOCAL + index);
            let is_later = g.ule(state.bits, self.world.word(index + 1));
            let ends = self.here(g.and(is_later, self.out.memory.is_storage(slot, Storage::Stack)));
            self.out.memory.set_alive(slot, ends, false);
        }
        self.here(g.not(self.out.memory.is_block(state.block, block::NONE))) == FALSE
    }

    /// Any bound on the bytes that remain, on the side that is asked for.
    fn object_size(&mut self, args: &[Value], width: u32) -> Scalar {
        let (g, memory) = (self.g, &self.out.memory);
        let (pointer, lower) = (args[0][0], args[1][0].bits);
        let resolved = memory.resolve(&self.facts, pointer);
        let size = memory.size(resolved.block);
        let wide = width.max(self.world.pair.pointer_bits);
        let remaining = g.zext(g.ite(g.ule(resolved.bits, size), g.sub(size, resolved.bits), self.world.word(0)), wide);
        let unknown = g.ite(lower, g.zero(width), g.ones(width));
        let wish = self.choose(Choice::Freeze, 0, unknown);
        let bounds = g.ite(lower, g.ule(g.zext(wish, wide), remaining), g.ule(remaining, g.zext(wish, wide)));
        Scalar::number(g.ite(g.or(bounds, pointer.poison), wish, unknown), FALSE)
    }
}
