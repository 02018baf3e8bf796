//! Finding what a call calls, and whether that is an intrinsic, a body to run, a function of the library or unknown.

use super::Machine;
use crate::contract::Contract;
use crate::semantics::access::Entering;
use crate::semantics::attributes::vetting::{note_guarantees, vet_function_attributes};
use crate::semantics::calls::{Invocation, Opaque};
use crate::semantics::context::{Context, Exec};
use crate::semantics::intrinsics::{self, Parts};
use crate::semantics::library::{self, is_library_function};
use crate::semantics::metadata::{attachment, tuple};
use crate::semantics::operations::Operation;
use crate::semantics::plan::Instruction;
use crate::term::{FALSE, Key, TRUE, Term};
use crate::value::{Scalar, Value, select};
use crate::world::{Pair, SharedGlobal, block, calls_reserved, can_follow, is_local};
use crate::{Approximation, Side};
use gepard_ir::{
    AttributeKind, Call, Function, GlobalId, Inst, Linkage, Metadata, MetadataKind, Module, Param, SpecialOperand,
    TailKind, Type, TypeId,
};

fn is_compatible(module: &Module, call: &Call, callee: &Function) -> bool {
    let Type::Function { ret, params, variadic } = &module.types[call.function_type] else { return false };
    let fixed = params.iter().zip(&callee.params).all(|(&passed, declared)| passed == declared.ty);
    let count = match callee.variadic {
        true => call.args.len() >= callee.params.len(),
        false => call.args.len() == callee.params.len() && (*variadic || params.len() == callee.params.len()),
    };
    *ret == callee.ret && fixed && count && call.convention == callee.convention
}

/// Whether the callee gets as many bits as it takes, and gives those that are used. The target machine decides the rest.
fn may_be_compatible(module: &Module, call: &Call, operation: &Operation, callee: &Function) -> bool {
    let size = |ty: TypeId| module.layout.size_in_bits(&module.types, ty);
    let passed =
        |(index, param): (usize, &Param)| operation.types.get(1 + index).is_some_and(|&it| size(it) == size(param.ty));
    call.convention == callee.convention
        && callee.params.iter().enumerate().all(passed)
        && (module.types[operation.ty] == Type::Void || size(operation.ty) == size(callee.ret))
}

fn is_odr(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::LinkOnceOdr | Linkage::WeakOdr | Linkage::AvailableExternally)
}

/// What a call of the target must keep of the source's, although no run shows it.
fn compare_with_originals(cx: &mut Context, at: Instruction, call: &Call) {
    let (pair, inst, name) = (cx.world.pair, at.inst, cx.module.callee_name(at.inst));
    let originals = pair.calls_of(Side::Source, name);
    let Some(first) = originals.first() else {
        library::check_new_allocator(cx, name, inst);
        let may_be_promoted = !pair.calls_of(Side::Source, "").is_empty();
        // It may be running already, further up than the function under test.
        let is_barred = |id: GlobalId| pair.usage[0].find(name).is_some() && cx.module.globals[id].is_defined();
        if !may_be_promoted
            && cx.module.is_call_with(inst, AttributeKind::NoRecurse)
            && cx.module.callee(inst).is_some_and(is_barred)
        {
            cx.gap(Approximation::NewGuarantee);
        }
        // The source's call through a pointer is one of unknown code.
        return cx.doubt(cx.g.bool(may_be_promoted && is_library_function(name)), Approximation::LibraryCall);
    };
    library::compare_descriptions(cx, name, inst);
    if pair.modules[0].is_call_with(first, AttributeKind::NoDuplicate)
        && pair.calls_of(Side::Target, name).len() > originals.len()
    {
        cx.gap(Approximation::DuplicatedCall);
    }
    let must_be_tail = |call: &Call| call.tail == Some(TailKind::MustTail);
    // One that was inlined into the function under test is no tail call there.
    let is_root = pair.function(Side::Target).is_some_and(|it| std::ptr::eq(it, at.function));
    let mut own = pair.function(Side::Source).into_iter().flat_map(Function::instructions);
    let is_inlined = is_root && own.all(|(_, it)| pair.modules[0].callee_name(it) != name);
    if !must_be_tail(call) && !is_inlined && originals.iter().filter_map(|it| it.op.call()).all(must_be_tail) {
        cx.gap(Approximation::LostMustTail);
    }
}

/// What a pointer is, where `applies` holds and no earlier candidate does.
struct Candidate {
    applies: Term,
    /// `None` for any unknown function.
    function: Option<GlobalId>,
}

impl Machine<'_> {
    pub(super) fn call(&mut self, at: Instruction, operation: &Operation) -> Exec<Value> {
        let Self { cx, monitor, calls, constants, narrowings, .. } = self;
        let call = at.inst.op.call().expect("it is a call");
        vet_function_attributes(cx, &call.attributes)?;
        if cx.side == Side::Target {
            compare_with_originals(cx, at, call);
        }
        if calls_reserved(cx.module, at.inst) {
            let callee = cx.module.callee(at.inst).and_then(|id| cx.module.globals[id].function());
            let invocation = Invocation::new(cx, &monitor.memory, at, operation, callee)?;
            let result = intrinsics::call(cx, Parts { monitor, calls, constants, narrowings }, &invocation)?;
            return match result {
                Some(result) => invocation.accept_modelled(cx, &mut monitor.memory, result),
                None => calls.call_opaque(cx, monitor, &invocation, Opaque::Intrinsic),
            };
        }
        let gepard_ir::Value::Special(index) = at.inst.operands[0] else {
            return self.call_pointer(at, call, operation);
        };
        let assembly @ SpecialOperand::InlineAsm { keywords, constraints, .. } =
            &at.function.special_operands[index as usize]
        else {
            return cx.unsupported("this callee");
        };
        let (text, may_unwind) = (Key::of(&format!("{assembly:?}")), keywords.iter().any(|it| it == "unwind"));
        // Each target has letters of its own for immediates.
        let takes_any_value = |constraint: &[u8]| {
            constraint.iter().all(|it| !it.is_ascii_alphabetic()) || constraint.iter().any(|it| b"=~{rm".contains(it))
        };
        if !constraints.split(|&it| it == b',').all(takes_any_value) {
            let computed = (0..)
                .zip(&at.inst.operands)
                .filter(|(_, it)| matches!(it, gepard_ir::Value::Inst(_) | gepard_ir::Value::Param(_)));
            computed.for_each(|(position, _)| cx.unmodelled(text.then(position), Approximation::AssemblyImmediate));
        }
        self.call_opaque(at, operation, Opaque::Assembly { text, may_unwind })
    }

    fn call_opaque(&mut self, at: Instruction, operation: &Operation, callee: Opaque) -> Exec<Value> {
        let invocation = Invocation::new(&mut self.cx, &self.monitor.memory, at, operation, None)?;
        self.calls.call_opaque(&mut self.cx, &mut self.monitor, &invocation, callee)
    }

    fn call_pointer(&mut self, at: Instruction, call: &Call, operation: &Operation) -> Exec<Value> {
        let (g, site) = (self.cx.g, self.cx.point.site);
        let pointer = self.cx.well_defined(&operation.operands[0], "a call through a poison or undef pointer")[0];
        if !self.monitor.memory.null_is_valid {
            self.cx.ub(self.monitor.memory.is_null(pointer), "a call through null");
        }
        self.check_listed_callees(at.inst, pointer)?;
        let (mut remaining, mut returns) = (self.cx.guard(), FALSE);
        let mut result = self.cx.poison_value(operation.ty)?;
        let known = self.cx.world.pair.globals.iter().filter_map(|global| self.candidate(pointer, call, global));
        let candidates: Vec<Candidate> = known.chain([Candidate { applies: TRUE, function: None }]).collect();
        for Candidate { applies, function } in candidates {
            let entered = g.and(remaining, applies);
            remaining = g.and(remaining, g.not(applies));
            if entered == FALSE {
                continue;
            }
            self.cx.set_guard(entered);
            self.cx.point.site = site.then(function.map_or(0, |id| u64::from(id.as_u32()) + 1));
            let value = match function {
                Some(id) => self.call_function(at, call, operation, id)?,
                None => {
                    self.doubt_definitions(pointer);
                    self.call_opaque(at, operation, Opaque::Pointer(pointer))?
                }
            };
            result = if returns == FALSE { value } else { select(g, entered, &value, &result) };
            returns = g.or(returns, self.cx.guard());
        }
        self.cx.point.site = site;
        self.cx.set_guard(returns);
        Ok(result)
    }

    /// A pass may know the body of what is called here as unknown code.
    fn doubt_definitions(&mut self, pointer: Scalar) {
        let (cx, memory) = (&mut self.cx, &self.monitor.memory);
        let is_defined = |id: GlobalId| cx.module.globals[id].is_defined();
        let functions = cx.world.pair.globals.iter().filter(|global| global.is_function);
        let defined = functions.filter(|global| global.ids[cx.side as usize].is_some_and(is_defined));
        let is_one = cx.g.any(defined.map(|global| memory.is_block(pointer.block, global.block)));
        cx.doubt(is_one, Approximation::UnfollowedCall);
    }

    /// `None` if the pointer cannot be this global, or if it does not matter whether it is.
    fn candidate(&self, pointer: Scalar, call: &Call, global: &SharedGlobal) -> Option<Candidate> {
        let (cx, g, memory) = (&self.cx, self.cx.g, &self.monitor.memory);
        let id = global.ids[cx.side as usize].filter(|_| global.is_function)?;
        let function = cx.module.globals[id].function()?;
        let by_name = g.and(memory.is_block(pointer.block, global.block), g.is_zero(pointer.bits));
        if by_name == TRUE {
            return Some(Candidate { applies: TRUE, function: Some(id) });
        }
        // An induction compares the pointers, and so needs nothing of what they may be.
        if memory.is_segment || (g.is_const(pointer.block) && g.is_zero(pointer.bits) == TRUE) {
            return None;
        }
        // Any other function behaves as the unknown one does.
        let matters = Contract::new(None, Some(function), call.args.len())
            != Contract::new(None, None, call.args.len())
            || function
                .params
                .iter()
                .map(|it| &it.attributes)
                .chain([&function.ret_attributes])
                .any(|it| !it.0.is_empty())
            || !is_compatible(cx.module, call, function)
            || (cx.world.pair.scope.follow_calls && !function.is_declaration());
        let is_reachable = global.block < block::FIRST_HIDDEN || by_name != FALSE;
        let address = cx.world.pointer(global.block, cx.world.word(0), FALSE);
        (matters && is_reachable)
            .then(|| Candidate { applies: g.or(by_name, memory.same_address(pointer, address)), function: Some(id) })
    }

    fn check_listed_callees(&mut self, inst: &Inst, pointer: Scalar) -> Exec<()> {
        let Some(list) = attachment(inst, MetadataKind::Callees) else { return Ok(()) };
        let (cx, memory) = (&mut self.cx, &self.monitor.memory);
        let mut listed = FALSE;
        for operand in tuple(cx.module, list) {
            if let Metadata::Const(callee) = operand {
                let callee = self.constants.value(cx, memory, *callee)?[0];
                listed = cx.g.or(listed, memory.same_address(pointer, callee));
            }
        }
        cx.ub(cx.g.not(listed), "a call to a function that !callees does not list");
        Ok(())
    }

    fn call_function(&mut self, at: Instruction, call: &Call, operation: &Operation, id: GlobalId) -> Exec<Value> {
        let Self { cx, monitor, calls, .. } = self;
        let global = &cx.module.globals[id];
        let callee = global.function().expect("a candidate is a function");
        let is_mismatched = operation.types[1..].iter().zip(&callee.params).any(|(&passed, param)| passed != param.ty);
        if is_mismatched || !is_compatible(cx.module, call, callee) {
            if Pair::exact_definition(cx.module, id).is_none() {
                return self.call_opaque(at, operation, Opaque::OtherwiseDeclared(id));
            }
            if may_be_compatible(cx.module, call, operation, callee) {
                cx.doubt(TRUE, Approximation::CallingConvention);
                if cx.side == Side::Source && cx.module.callee(at.inst).is_some() {
                    cx.gap(Approximation::CallingConvention);
                }
            }
            cx.ub(TRUE, "a call whose type or convention is not its callee's");
            return cx.poison_value(operation.ty);
        }
        vet_function_attributes(cx, &callee.attributes)?;
        let invocation = Invocation::new(cx, &monitor.memory, at, operation, Some(callee))?;
        // A body that may be replaced is the chosen one while it runs, unless an alias led to it.
        let (pair, is_fixed) = (cx.world.pair, Pair::exact_definition(cx.module, id).is_some());
        let is_exact = is_fixed || monitor.promises.nesting(id) > 0;
        let [old, new] = [Side::Source, Side::Target].map(|side| pair.calls_of(side, &global.name).len());
        if is_exact && old != new {
            if !is_fixed && pair.usage[cx.side as usize].is_address_taken(id) {
                cx.gap(Approximation::ReplaceableAliasee);
            }
            // A pass may fold such a call by its name or its attributes, whatever the body does.
            let is_known = (is_library_function(&global.name) && !is_local(global.linkage))
                || invocation.has(AttributeKind::AllocKind);
            cx.doubt(cx.g.bool(is_known), Approximation::LibraryDefinition);
        }
        let may_run_another = is_odr(global.linkage) && new >= old && monitor.promises.nesting(id) == 0;
        if is_exact
            && pair.scope.follow_calls
            && can_follow(Some(call), Some(callee))
            && !(may_run_another && pair.scope.trusts_no_odr)
        {
            if may_run_another && cx.side == Side::Target {
                cx.gap(Approximation::OdrCallee);
            }
            return self.follow(&invocation, id);
        }
        if is_exact {
            cx.doubt(TRUE, Approximation::UnfollowedCall);
            return calls.call_opaque(cx, monitor, &invocation, Opaque::Function(id));
        }
        if callee.is_declaration()
            && pair.usage[0]
                .find(&global.name)
                .is_some_and(|id| pair.modules[0].globals[id].linkage == Linkage::AvailableExternally)
        {
            // The source's body is the one that another module has.
            cx.doubt(TRUE, Approximation::UnfollowedCall);
        }
        if !callee.is_declaration() && invocation.has(AttributeKind::AlwaysInline) {
            cx.doubt(TRUE, Approximation::ReplaceableBody);
        }
        match library::call(cx, monitor, calls, &global.name, &invocation)? {
            Some(result) => invocation.accept_modelled(cx, &mut monitor.memory, result),
            None => calls.call_opaque(cx, monitor, &invocation, Opaque::Function(id)),
        }
    }

    fn follow(&mut self, invocation: &Invocation, id: GlobalId) -> Exec<Value> {
        if invocation.callee.is_some_and(|it| it.attributes.has(AttributeKind::NullPointerIsValid))
            != self.monitor.memory.null_is_valid
        {
            self.cx.doubt(TRUE, Approximation::NullValidity);
            self.cx.gap(Approximation::NullValidity);
        }
        if let Some(callee) = invocation.callee {
            let name = &self.cx.module.globals[id].name;
            note_guarantees(&mut self.cx, name, callee);
            // It may be running already, further up than the function under test.
            let is_barred = |it: &Function| it.attributes.has(AttributeKind::NoRecurse);
            let is_below_barred = self.monitor.promises.current().is_some_and(is_barred);
            if is_below_barred && !is_barred(callee) && !is_local(self.cx.module.globals[id].linkage) {
                self.cx.unmodelled(Key::of(name).named("norecurse"), Approximation::NewGuarantee);
            }
        }
        invocation.note_guarantees(&mut self.cx, false);
        invocation.note_writable_arguments(&mut self.cx, &mut self.monitor)?;
        if invocation.is_tail() && self.monitor.has_started_list {
            self.cx.unmodelled(Key::of(&self.cx.module.globals[id].name), Approximation::TailAfterVaStart);
        }
        let off_limits =
            if invocation.is_tail() { self.monitor.promises.own_locals(&self.monitor.memory) } else { 0..0 };
        self.monitor.aliasing.begin_call(&mut self.cx, &self.monitor.promises, invocation.tags());
        let result = self.run_function(
            id,
            Entering { args: invocation.args.clone(), contract: invocation.contract(), off_limits },
        )?;
        self.monitor.aliasing.end_call();
        let result = invocation.with_fast_math(&mut self.cx, result)?;
        invocation.accept(&mut self.cx, &mut self.monitor.memory, result)
    }
}
