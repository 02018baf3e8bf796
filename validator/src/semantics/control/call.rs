//! Calls: their attributes, and finding what is called.

use crate::Approximation;
use crate::semantics::access::alias::Tags;
use crate::semantics::attributes::claims::{attachment, tuple};
use crate::semantics::attributes::contract::Contract;
use crate::semantics::calls::unknown::UnknownCall;
use crate::semantics::control::Frame;
use crate::semantics::memory::Storage;
use crate::semantics::operations::Operation;
use crate::semantics::plan::intrinsic_name;
use crate::semantics::{Callee, Exec, Machine};
use crate::term::{FALSE, Site, TRUE, Term};
use crate::value::{Scalar, Value, select};
use crate::world::Pair;
use gepard_ir::{Call, ConstKind, Function, GlobalId, Inst, InstId, Metadata, SpecialOperand, TailKind, Type, TypeId};

/// A call whose arguments have been evaluated.
pub struct CallSite<'c> {
    pub inst: &'c Inst,
    pub call: &'c Call,
    pub callee: Option<&'c Function>,
    pub args: Vec<Value>,
    pub types: &'c [TypeId],
}

impl CallSite<'_> {
    pub fn contract(&self) -> Contract {
        Contract::new(Some(self.call), self.callee, self.args.len())
    }

    pub fn attribute(&self, name: &str) -> Option<&gepard_ir::Attribute> {
        self.call.attributes.get(name).or_else(|| self.callee?.attributes.get(name))
    }

    pub fn is_tail(&self) -> bool {
        matches!(self.call.tail, Some(TailKind::Tail | TailKind::MustTail))
    }
}

impl<'w> Machine<'w> {
    pub(in crate::semantics) fn call(&mut self, frame: &Frame<'w>, id: InstId, operation: &Operation) -> Exec<Value> {
        let (g, module, inst) = (self.g, self.module, &frame.function.insts[id]);
        let call = inst.op.call().expect("it is a call");
        self.check_function_attributes(&call.attributes)?;
        let direct = match inst.operands[0] {
            gepard_ir::Value::Const(callee) => match module.consts[callee].kind {
                ConstKind::Global(global) => module.globals[global].function(),
                _ => None,
            },
            _ => None,
        };
        if let Some(name) = intrinsic_name(module, inst) {
            let site = self.call_site(inst, direct, operation)?;
            let result = self.intrinsic(frame, id, name, &site, operation)?;
            return self.call_result(&site, result);
        }
        if let Some(bundle) = call.bundles.first() {
            return self.unsupported(format!("the operand bundle \"{}\"", bundle.tag));
        }
        if let gepard_ir::Value::Special(index) = inst.operands[0] {
            let assembly @ SpecialOperand::InlineAsm { .. } = &frame.function.special_operands[index as usize] else {
                return self.unsupported("this callee");
            };
            let site = self.call_site(inst, None, operation)?;
            return self.call_opaque(
                &site,
                Callee::Special(Site::default().named(&format!("{assembly:?}"))),
                "inline assembly",
            );
        }

        let pointer = self.well_defined(&operation.operands[0], "a call through a poison or undef pointer")[0];
        self.ub(self.out.memory.is_null(pointer), "a call through null");
        self.check_callees(inst, pointer)?;
        let (mut remaining, mut returns, mut result) = (self.guard, FALSE, self.poison_value(inst.ty)?);
        let site = self.site;
        for target in self.known_callees(pointer, call).into_iter().map(Some).chain([None]) {
            self.set_guard(target.map_or(remaining, |(is_target, _)| g.and(remaining, is_target)));
            remaining = g.and(remaining, g.not(target.map_or(TRUE, |target| target.0)));
            if self.guard != FALSE {
                let entered = self.guard;
                self.site = site.then(target.map_or(0, |(_, global)| u64::from(global.as_u32()) + 1));
                let value = self.call_target(inst, operation, pointer, target.map(|target| target.1))?;
                result = if returns == FALSE { value } else { select(g, entered, &value, &result) };
                returns = g.or(returns, self.guard);
            }
        }
        self.site = site;
        self.set_guard(returns);
        Ok(result)
    }

    /// The functions of the module that the pointer may be, each with the condition under which it is.
    fn known_callees(&self, pointer: Scalar, call: &Call) -> Vec<(Term, GlobalId)> {
        let (g, pair, memory) = (self.g, self.world.pair, &self.out.memory);
        let candidate = |global: &crate::world::SharedGlobal| {
            let id = global.ids[self.side as usize].filter(|_| global.is_function)?;
            let by_name = g.and(memory.is_block(pointer.block, global.block), g.is_zero(pointer.bits));
            if by_name == TRUE || g.is_const(pointer.block) && g.is_zero(pointer.bits) == TRUE {
                return (by_name == TRUE).then_some((TRUE, id));
            }
            // An induction compares the pointers, and so needs nothing of what they may be.
            if memory.is_segment {
                return None;
            }
            // Any other function behaves as the unknown one does.
            let function = self.module.globals[id].function()?;
            let plain =
                Contract::new(None, Some(function), call.args.len()) == Contract::new(None, None, call.args.len());
            let matters = !plain
                || !self.is_compatible(call, function)
                || (pair.scope.follow_calls && !function.is_declaration());
            let reachable = global.block < crate::world::block::FIRST_HIDDEN || by_name != FALSE;
            let address = memory.pointer(global.block, self.world.word(0), FALSE);
            (matters && reachable).then(|| (g.or(by_name, memory.same_address(pointer, address)), id))
        };
        pair.globals.iter().filter_map(candidate).collect()
    }

    fn check_callees(&mut self, inst: &Inst, pointer: Scalar) -> Exec<()> {
        let Some(list) = attachment(inst, "callees") else { return Ok(()) };
        let mut listed = FALSE;
        for operand in tuple(self.module, list) {
            if let Metadata::Const(callee) = operand {
                let callee = self.constant(*callee)?[0];
                listed = self.g.or(listed, self.out.memory.same_address(pointer, callee));
            }
        }
        self.ub(self.g.not(listed), "a call to a function that !callees does not list");
        Ok(())
    }

    fn is_compatible(&self, call: &Call, callee: &Function) -> bool {
        let Type::Function { ret, params, variadic } = &self.module.types[call.function_type] else { return false };
        let fixed = params.iter().zip(&callee.params).all(|(&passed, declared)| passed == declared.ty);
        let count = match callee.variadic {
            true => call.args.len() >= callee.params.len(),
            false => call.args.len() == callee.params.len() && (*variadic || params.len() == callee.params.len()),
        };
        *ret == callee.ret && fixed && count && call.convention == callee.convention
    }

    fn call_target(
        &mut self,
        inst: &'w Inst,
        operation: &Operation,
        pointer: Scalar,
        target: Option<GlobalId>,
    ) -> Exec<Value> {
        let Some((id, callee)) = target.and_then(|id| Some((id, self.module.globals[id].function()?))) else {
            let site = self.call_site(inst, None, operation)?;
            return self.call_opaque(&site, Callee::Pointer(pointer), "a function pointer");
        };
        let (call, name) = (inst.op.call().expect("it is a call"), &self.module.globals[id].name);
        let mismatched =
            operation.types[1..].iter().zip(&callee.params).any(|(&passed, declared)| passed != declared.ty);
        if mismatched || !self.is_compatible(call, callee) {
            self.ub(TRUE, "a call whose type or convention is not its callee's");
            return self.poison_value(inst.ty);
        }
        self.check_function_attributes(&callee.attributes)?;
        let site = self.call_site(inst, Some(callee), operation)?;
        // A body that may be replaced is the chosen one while it runs.
        let is_exact = Pair::exact_definition(self.module, id).is_some() || self.stack.contains(&id);
        let forced = !is_exact && !callee.is_declaration() && site.attribute("alwaysinline").is_some();
        self.doubt(self.g.bool(forced), Approximation::ReplaceableBody);
        if is_exact && self.world.pair.scope.follow_calls && !callee.variadic {
            self.check_tail_call(&site);
            let (claim, inherited) = (self.claim(Tags::of(inst)), self.accesses.inherited.len());
            self.accesses.inherited.extend(claim);
            let result = self.run_function(id, site.args.clone(), site.contract())?;
            self.accesses.inherited.truncate(inherited);
            let result = self.fast_math_call(call.flags, inst.ty, result)?;
            return self.call_result(&site, result);
        }
        if is_exact {
            self.doubt(TRUE, Approximation::UnfollowedCall);
        } else if let Some(result) = self.library_call(frame_allows_builtins(self, name, &site), name, &site)? {
            return self.call_result(&site, result);
        }
        let shared = self.world.pair.shared(self.side, id).expect("a callee is one of the pair's globals");
        let address = self.out.memory.pointer(shared.block, self.world.word(0), FALSE);
        self.call_opaque(&site, Callee::Pointer(address), &format!("@{name}"))
    }

    /// A callee that is known to use its pointer arguments may not get its caller's stack slots in a tail call.
    pub(in crate::semantics) fn check_tail_call(&mut self, site: &CallSite) {
        let contract = site.contract();
        for (arg, param) in site.args.iter().zip(&contract.params).filter(|_| site.is_tail()) {
            if arg.len() == 1 && arg[0].is_pointer() && param.by_value.is_none() {
                let on_stack = self.out.memory.is_storage(arg[0].block, Storage::Stack);
                if self.stack.len() == 1 && site.callee.is_some_and(Function::is_declaration) {
                    self.ub(on_stack, "a tail call accesses its caller's stack");
                } else if on_stack != FALSE && self.stack.len() == 1 {
                    self.unmodelled(self.subject, Approximation::TailCallWithSlot);
                }
            }
        }
    }

    /// Applies the attributes of the arguments.
    fn call_site<'c>(
        &mut self,
        inst: &'c Inst,
        callee: Option<&'c Function>,
        operation: &Operation<'c>,
    ) -> Exec<CallSite<'c>> {
        let (call, site) = (inst.op.call().expect("it is a call"), self.site);
        let mut args = Vec::new();
        for (index, attributes) in call.args.iter().enumerate() {
            self.site = site.named("argument").then(index as u64);
            let declared = callee.and_then(|callee| callee.params.get(index)).map(|param| &param.attributes);
            let claims = self.attribute_claims(declared.into_iter().chain([attributes]))?;
            args.push(self.apply_claims(
                &claims,
                operation.types[index + 1],
                operation.operands[index + 1].clone(),
                false,
            )?);
        }
        self.site = site;
        let site = CallSite { inst, call, callee, args, types: &operation.types[1..=call.args.len()] };
        self.note_by_value_mismatch(&site);
        self.note_lasting_claims(&site);
        Ok(site)
    }

    fn call_result(&mut self, site: &CallSite, result: Value) -> Exec<Value> {
        if site.attribute("noreturn").is_some() {
            self.ub(TRUE, "a noreturn call returns");
        }
        let claims = self
            .attribute_claims(site.callee.map(|callee| &callee.ret_attributes).into_iter().chain([&site.call.ret]))?;
        let result = self.apply_metadata(site.inst, result)?;
        self.apply_claims(&claims, site.inst.ty, result, true)
    }

    pub(in crate::semantics) fn call_opaque(&mut self, site: &CallSite, callee: Callee, name: &str) -> Exec<Value> {
        self.note_opaque_call(site, name);
        let mut call = UnknownCall::new(name, callee, site.contract(), site.inst.ty);
        for (value, &ty) in site.args.iter().zip(site.types) {
            call.push(value.clone(), &*self.shape(ty)?);
        }
        call.is_tail = site.is_tail();
        call.tags = Tags::of(site.inst);
        call.result_size = self.requested_size(site).map(|size| size.0);
        let result = self.call_unknown(call)?;
        let result = self.fast_math_call(site.call.flags, site.inst.ty, result)?;
        self.call_result(site, result)
    }
}

/// Whether LLVM may take the name to be the C library's.
fn frame_allows_builtins(machine: &Machine, name: &str, site: &CallSite) -> bool {
    let caller = machine.stack.last().and_then(|&id| machine.module.globals[id].function());
    let barred = caller.is_some_and(|caller| {
        caller.attributes.text("no-builtins").is_some()
            || caller.attributes.text(&format!("no-builtin-{name}")).is_some()
    });
    !barred && (site.attribute("nobuiltin").is_none() || site.call.attributes.has("builtin"))
}
