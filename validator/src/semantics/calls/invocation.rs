//! A call instruction whose arguments have been evaluated, whatever it calls.

use crate::contract::{Contract, Powers};
use crate::semantics::access::{Manner, Monitor, Range};
use crate::semantics::attributes::abi::{Abi, CallAbi, signature_of};
use crate::semantics::attributes::aliasing::Tags;
use crate::semantics::attributes::claims::{Claims, apply_metadata, is_dereferenceable};
use crate::semantics::attributes::promises::poison_unless_equal;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Memory;
use crate::semantics::operations::Operation;
use crate::semantics::operations::float::with_fast_math_of_call;
use crate::semantics::operations::integer::exceeds_unsigned;
use crate::semantics::plan::Instruction;
use crate::term::{Input, Key, Signedness, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::{block, calls_reserved};
use crate::{Approximation, Side};
use gepard_ir::{
    Attribute, AttributeKind, Attributes, Call, Feature, Function, Metadata, ModRef, SpecialOperand, TailKind, TypeId,
};

pub struct Invocation<'c> {
    pub at: Instruction<'c>,
    /// With the callee first, and the operands of bundles last.
    pub operation: &'c Operation<'c>,
    pub call: &'c Call,
    pub callee: Option<&'c Function>,
    /// As their attributes leave them.
    pub args: Vec<Value>,
    pub types: &'c [TypeId],
}

/// The positions of the arguments whose product is the size of an allocation.
#[derive(Clone, Copy)]
pub struct SizeArguments {
    pub size: usize,
    pub count: Option<usize>,
}

pub struct Requested {
    pub size: Term,
    pub is_too_large: Term,
    /// That is since the product overflows.
    pub overflows: Term,
}

impl SizeArguments {
    pub fn product(self, cx: &Context, args: &[Value]) -> Option<Requested> {
        let (g, pair) = (cx.g, cx.world.pair);
        let factor = |index: usize| Some(cx.world.settle_term(args.get(index)?.first()?.bits));
        let (size, count) = (factor(self.size)?, self.count.map_or(Some(TRUE), factor)?);
        let width = g.width(size).max(g.width(count)).max(pair.pointer_bits);
        let (size, count) = (g.zext(size, width), g.zext(count, width));
        let product = g.mul(size, count);
        let overflows = g.mul_overflows(Signedness::Unsigned, size, count);
        let is_too_large = g.or(overflows, exceeds_unsigned(g, product, pair.spaces.get(0).index_bits - 1));
        Some(Requested { size: g.zext(product, pair.pointer_bits), is_too_large, overflows })
    }
}

impl<'c> Invocation<'c> {
    /// Applies the attributes of the arguments.
    pub fn new(
        cx: &mut Context,
        memory: &Memory,
        at: Instruction<'c>,
        operation: &'c Operation<'c>,
        callee: Option<&'c Function>,
    ) -> Exec<Self> {
        let (call, site) = (at.inst.op.call().expect("it is a call"), cx.point.site);
        let (types, mut args) = (&operation.types[1..=call.args.len()], Vec::new());
        for (index, attributes) in call.args.iter().enumerate() {
            cx.point.site = site.named("argument").then(index as u64);
            let declared = callee.and_then(|callee| callee.params.get(index)).map(|param| &param.attributes);
            let claims = Claims::of_attributes(cx, declared.into_iter().chain([attributes]))?;
            args.push(claims.apply(cx, memory, types[index], operation.operands[index + 1].clone())?);
        }
        cx.point.site = site;
        let invocation = Self { at, operation, call, callee, args, types };
        invocation.doubt_disagreements(cx);
        Ok(invocation)
    }

    fn doubt_disagreements(&self, cx: &mut Context) {
        // The claim may be one of the copy, which is no larger than its type.
        for given in &self.call.args {
            let Some(&Attribute::Type(_, ty)) = given.get(AttributeKind::ByVal) else { continue };
            let claimed =
                given.int(AttributeKind::Dereferenceable).max(given.int(AttributeKind::DereferenceableOrNull));
            if let Some(size) = claimed.filter(|&it| cx.alloc_size(ty).is_ok_and(|size| size < it)) {
                cx.unmodelled(Key(size).named(cx.module.callee_name(self.at.inst)), Approximation::ByvalMismatch);
            }
        }
        let Some(callee) = self.callee else { return };
        let [stated, declared] =
            [Abi::of_call(cx.module, self.call, callee.params.len()), Abi::of_function(cx.module, callee)];
        if stated != declared {
            cx.unmodelled(Key::of(&stated.to_string()).named(&declared.to_string()), Approximation::CallingConvention);
        }
        let own_signature = CallAbi::new(cx.module, self.call, None).signature;
        if own_signature != signature_of(cx.module, callee) {
            cx.unmodelled(own_signature.named(cx.module.callee_name(self.at.inst)), Approximation::CallingConvention);
        }
        let lists = || self.call.args.iter().zip(callee.params.iter().map(|param| &param.attributes));
        let passes_otherwise = |(given, declared): (&Attributes, &Attributes)| {
            let aligns = [given, declared].map(|list| list.get(AttributeKind::Align));
            given.get(AttributeKind::ByVal) != declared.get(AttributeKind::ByVal)
                || given.has(AttributeKind::ByVal) && matches!(aligns, [Some(ours), Some(theirs)] if ours != theirs)
        };
        if lists().any(passes_otherwise) {
            cx.doubt(TRUE, Approximation::ByvalMismatch);
        }
        // Older versions let `dereferenceable` hold for a whole callee even if only the call claims it.
        let may_last = cx.side == Side::Source && !callee.is_declaration() && !cx.has(Feature::DereferenceableAtPoint);
        if may_last && lists().any(|(given, declared)| is_dereferenceable(given) && !is_dereferenceable(declared)) {
            cx.doubt(TRUE, Approximation::LastingDereferenceable);
        }
    }

    pub fn ty(&self) -> TypeId {
        self.at.inst.ty
    }

    pub fn tags(&self) -> Tags {
        Tags::of(self.at.inst)
    }

    pub fn contract(&self) -> Contract {
        Contract::new(Some(self.call), self.callee, self.args.len())
    }

    /// That of the call, or else that of the callee.
    pub fn attribute(&self, kind: AttributeKind) -> Option<&Attribute> {
        self.call.attributes.get(kind).or_else(|| self.callee?.attributes.get(kind))
    }

    pub fn has(&self, kind: AttributeKind) -> bool {
        self.attribute(kind).is_some()
    }

    /// Those that the call and its callee give an argument.
    pub fn attributes_of(&self, index: usize) -> impl Iterator<Item = &Attributes> {
        let declared = self.callee.and_then(|callee| callee.params.get(index)).map(|param| &param.attributes);
        declared.into_iter().chain([&self.call.args[index]])
    }

    /// What the call promises of all its inputs, and its callee too if that is `in_doubt`.
    pub fn note_guarantees(&self, cx: &mut Context, in_doubt: bool) {
        for kind in [AttributeKind::Speculatable, AttributeKind::NoCreateUndefOrPoison] {
            if self.call.attributes.has(kind) || (in_doubt && self.has(kind)) {
                let key = Key::of(kind.keyword()).named(cx.module.callee_name(self.at.inst));
                cx.unmodelled(key, Approximation::NewGuarantee);
            }
        }
    }

    pub fn note_writable_arguments(&self, cx: &mut Context, monitor: &mut Monitor) -> Exec<()> {
        for (index, arg) in self.args.iter().enumerate() {
            monitor.note_writable(cx, &Claims::of_attributes(cx, self.attributes_of(index))?, arg);
        }
        Ok(())
    }

    pub fn with_fast_math(&self, cx: &mut Context, result: Value) -> Exec<Value> {
        with_fast_math_of_call(cx, self.call.flags, self.types.iter().copied().zip(&self.args), self.ty(), result)
    }

    pub fn is_tail(&self) -> bool {
        matches!(self.call.tail, Some(TailKind::Tail | TailKind::MustTail))
    }

    /// The argument at `index`, if it is metadata.
    pub fn metadata(&self, index: usize) -> Option<&'c Metadata> {
        let gepard_ir::Value::Special(special) = *self.at.inst.operands.get(index + 1)? else { return None };
        match &self.at.function.special_operands[special as usize] {
            SpecialOperand::Metadata(metadata) => Some(metadata),
            _ => None,
        }
    }

    pub fn size_arguments(&self) -> Option<SizeArguments> {
        let &Attribute::AllocSize(size, count) = self.attribute(AttributeKind::AllocSize)? else { return None };
        Some(SizeArguments { size: size as usize, count: count.map(|count| count as usize) })
    }

    /// An access that a modelled callee makes through an argument, which its attributes may rule out.
    pub fn range(&self, index: usize, size: Term, access: ModRef) -> Range {
        let contract = self.contract();
        let manner = Manner {
            denied: ModRef::all() - contract.access_through(index),
            denies_constants: !contract.params[index].access.contains(ModRef::READ),
            is_tail: self.is_tail(),
            ..Manner::default()
        };
        Range { manner, ..Range::unaligned(size, access, self.tags()) }
    }

    /// Like `accept`, for a callee that has a model. That may contradict its attributes.
    pub fn accept_modelled(&self, cx: &mut Context, memory: &mut Memory, mut result: Value) -> Exec<Value> {
        let contract = self.contract();
        for (index, (param, arg)) in contract.params.iter().zip(&self.args).enumerate() {
            if param.returned && arg.len() == result.len() {
                let given = result.clone();
                poison_unless_equal(memory, &mut result, arg);
                // A caller may take the result for the argument, even if its IR does not use it.
                let differs =
                    cx.g.any(given.iter().zip(&result).map(|(old, new)| cx.g.and(new.poison, cx.g.not(old.poison))));
                let is_exploited = cx.world.input(Input::CallerExploits(Key::of("returned")), 1, &[]);
                cx.ub(cx.g.and(differs, is_exploited), "a call does not return its `returned` argument");
            }
            if param.writable || param.dead_on_unwind > 0 || !param.initializes.is_empty() {
                let key = cx.point.subject.then(index as u64).named(&format!("{param:?}"));
                cx.unchecked_here(key, Approximation::ContradictedCallee);
            }
        }
        // LLVM gives these to functions of numbers that set no `errno`, and fixes them for intrinsics.
        let may_fail = !calls_reserved(cx.module, self.at.inst)
            && (contract.writes() || self.args.iter().flatten().any(|it| it.is_pointer()));
        self.note_guarantees(cx, may_fail);
        self.accept(cx, memory, result)
    }

    /// The result of a modelled callee is based on its first argument, unless it has no object.
    pub fn check_result_may_alias(&self, cx: &mut Context, memory: &Memory, result: Scalar) {
        let (g, contract) = (cx.g, self.contract());
        let is_based = g.not(g.or(result.poison, memory.is_block(result.block, block::NONE)));
        if contract.allocates || (!self.args.is_empty() && !contract.powers_over(0).contains(Powers::RETURN)) {
            let is_exploited = cx.world.input(
                Input::CallerExploits(Key::of("result").named(cx.module.callee_name(self.at.inst))),
                1,
                &[],
            );
            cx.ub(g.and(is_based, is_exploited), "a call returns a pointer that an attribute rules out");
        }
    }

    /// Applies what is claimed of the result, where the call returns.
    pub fn accept(&self, cx: &mut Context, memory: &mut Memory, result: Value) -> Exec<Value> {
        if self.has(AttributeKind::NoReturn) {
            cx.ub(TRUE, "a noreturn call returns");
        }
        let declared = self.callee.map(|callee| &callee.ret_attributes);
        let claims = Claims::of_attributes(cx, declared.into_iter().chain([&self.call.ret]))?;
        let result = apply_metadata(cx, memory, self.at.inst, result)?;
        claims.apply_to_result(cx, memory, self.ty(), result)
    }
}
