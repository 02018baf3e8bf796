//! Mutations of any module.
//!
//! The builder takes up a function that exists and continues in the middle of it, so whatever it can generate can be
//! grown onto a regression test. A mutation only has to be valid most of the time: it works on a copy, which is
//! verified, and another one is tried if it fails.

mod cycle;
mod graph;
mod local;
mod promise;
mod reshape;
mod respell;
mod result;
mod site;
mod splice;

use super::Builder;
use crate::dice::Dice;
use crate::features::Features;
use arbitrary::Unstructured;
use gepard_ir::{AttributeKind, ConstKind, Function, GlobalId, Module, Op, TailKind, Value, Version};

/// Returns `None` if it found nothing to change, or gave up half way.
type Change = fn(&mut Builder, Option<&Module>) -> Option<()>;
type Mutation = (u32, (&'static str, Change));

const MUTATIONS: &[Mutation] = &[
    (14, ("flags", |it, _| it.change_flags())),
    (9, ("predicate", |it, _| it.change_predicate())),
    (9, ("operator", |it, _| it.change_operator())),
    (14, ("constant", |it, _| it.change_constant())),
    (4, ("lane", |it, _| it.change_lane())),
    (2, ("mask", |it, _| it.change_mask())),
    (6, ("commute", |it, _| it.commute())),
    (6, ("constexpr", |it, _| it.hide_constant())),
    (5, ("parameters", |it, _| it.fix_parameters())),
    (4, ("extra use", |it, _| it.add_use())),
    (7, ("operand", |it, _| it.replace_operand())),
    (8, ("wrap", |it, _| it.wrap_operand())),
    (5, ("grow", |it, _| it.grow_operand())),
    (3, ("bypass", |it, _| it.bypass())),
    (9, ("result", |it, _| it.consume_result())),
    (3, ("recurrence", |it, _| it.repeat())),
    (1, ("dead code", |it, _| it.add_dead_code())),
    (3, ("layout", |it, _| it.change_layout())),
    (2, ("assume", |it, _| it.add_assumption())),
    (2, ("duplicate", |it, _| it.duplicate())),
    (2, ("reorder", |it, _| it.reorder())),
    (4, ("logic", |it, _| it.change_logic())),
    (5, ("attribute", |it, _| it.change_attributes())),
    (4, ("metadata", |it, _| it.change_metadata())),
    (4, ("access", |it, _| it.change_access())),
    (6, ("width", |it, _| it.change_width())),
    (4, ("vector", |it, _| it.vectorize())),
    (4, ("gep", |it, _| it.respell_gep())),
    (4, ("respell", |it, _| it.respell_operation())),
    (7, ("splice", |it, donor| it.splice(donor?))),
];

const RESPELLINGS: &[Mutation] = &[
    (3, ("gep", |it, _| it.respell_gep())),
    (3, ("respell", |it, _| it.respell_operation())),
    (2, ("constexpr", |it, _| it.expand_expression())),
];

/// What a pass that compares two functions is likeliest to overlook.
const TWEAKS: &[Mutation] = &[
    (4, ("flags", |it, _| it.change_flags())),
    (3, ("attribute", |it, _| it.change_attributes())),
    (4, ("metadata", |it, _| it.change_metadata())),
    (2, ("access", |it, _| it.change_access())),
    (2, ("gep", |it, _| it.respell_gep())),
    (1, ("constant", |it, _| it.change_constant())),
    (1, ("commute", |it, _| it.commute())),
];

/// How many mutations are tried before giving up.
const ATTEMPTS: usize = 24;

/// Changes one function of a valid `module`, which stays valid for `version`, and names the kind of change. Code may
/// be spliced in from `donor`. Every id changes, unless nothing could be changed and `None` is returned.
pub fn mutate(
    input: &mut Unstructured,
    module: &mut Module,
    donor: Option<&Module>,
    version: Version,
) -> Option<&'static str> {
    change_some_function(input, module, donor, version, MUTATIONS)
}

/// Like [`mutate`], but spells one computation in another way. That nearly always keeps the meaning; with poison
/// flags or undef it may not, so a caller that relies on it has to prove it.
pub fn respell(input: &mut Unstructured, module: &mut Module, version: Version) -> Option<&'static str> {
    change_some_function(input, module, None, version, RESPELLINGS)
}

/// Changes a detail of one function, if it can. Ids stay as they are.
pub(super) fn tweak(dice: &Dice, module: &mut Module, function: GlobalId, version: Version) {
    change_function(dice, module, function, None, version, TWEAKS);
}

fn change_some_function(
    input: &mut Unstructured,
    module: &mut Module,
    donor: Option<&Module>,
    version: Version,
    mutations: &[Mutation],
) -> Option<&'static str> {
    let sizes = module.functions().filter(|(_, function)| !is_rigid(module, function));
    let sizes: Vec<_> = sizes.map(|(id, function)| (function.instructions().count() as u32, id)).collect();
    let name = Dice::roll(input, |dice| {
        let function = dice.weighted_any(sizes.iter().copied())?;
        change_function(dice, module, function, donor, version, mutations)
    })?;
    module.compact();
    Some(name)
}

fn change_function(
    dice: &Dice,
    module: &mut Module,
    id: GlobalId,
    donor: Option<&Module>,
    version: Version,
    mutations: &[Mutation],
) -> Option<&'static str> {
    let was_expressible = module.unsupported_by(version).is_none();
    let (name, changed) = (0..ATTEMPTS).find_map(|_| {
        let (name, change) = dice.weighted(mutations);
        let mut builder = Builder::take_up(dice, module.clone(), id, version)?;
        change(&mut builder, donor)?;
        let Builder { module: mut changed, function, .. } = builder;
        if Some(&function) == module.globals[id].function() && changed.layout.text() == module.layout.text() {
            return None;
        }
        *changed.globals[id].function_mut()? = function;
        gepard_ir::verify(&changed).ok()?;
        (!was_expressible || changed.unsupported_by(version).is_none()).then_some((name, changed))
    })?;
    *module = changed;
    Some(name)
}

/// Whether the function has constructs with rules on what may stand near them, which our verifier does not know.
fn is_rigid(module: &Module, function: &Function) -> bool {
    const PLACED: &[&str] = &["llvm.experimental.deoptimize", "llvm.experimental.convergence", "llvm.localescape"];
    function.instructions().any(|(_, inst)| match &inst.op {
        Op::Funclet(_) | Op::CallBr { .. } | Op::Alloca { swifterror: true, .. } => true,
        Op::Call(call) if call.tail == Some(TailKind::MustTail) => true,
        _ => PLACED.iter().any(|name| module.callee_name(inst).starts_with(name)),
    }) || [AttributeKind::Naked, AttributeKind::PreSplitCoroutine].iter().any(|&kind| function.attributes.has(kind))
        || function.params.iter().any(|param| param.attributes.has(AttributeKind::SwiftError))
}

impl<'a> Builder<'a> {
    /// A builder that works on a copy of a function, with that function's own types and numbers.
    fn take_up(dice: &'a Dice<'a>, module: Module, id: GlobalId, version: Version) -> Option<Self> {
        let function = module.globals[id].function()?.clone();
        let has_users = module.consts.iter().any(|(_, constant)| constant.kind == ConstKind::Global(id));
        let mut this = Self::new(dice, Features::for_mutation(dice), version, module);
        (this.inherited, this.signature_is_fixed) = (function.insts.len() as u32, has_users);
        this.params = (0..)
            .zip(&function.params)
            .map(|(index, param)| super::Val { value: Value::Param(index), ty: this.describe(param.ty) })
            .collect();
        this.function = function;
        let operands = this.function.instructions().flat_map(|(_, inst)| &inst.operands);
        let plain: Vec<_> = operands.filter_map(|&operand| this.plain(operand)).collect();
        this.numbers = plain.iter().filter_map(|&operand| this.number_of(operand)).collect();
        let widths = plain.iter().filter(|operand| operand.ty.is_int()).map(|operand| operand.ty.bits());
        this.features.widths = [(); 3].map(|()| dice.any(widths.clone().filter(|&bits| bits > 1)).unwrap_or(8));
        this.features.lanes = plain.iter().find_map(|operand| operand.ty.lanes);
        this.features.float = plain.iter().find_map(|operand| match operand.ty.kind {
            super::Kind::Float(kind) => Some(kind),
            _ => None,
        });
        Some(this)
    }
}
