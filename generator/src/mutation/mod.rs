//! Mutations of any module.
//!
//! The builder takes up a function that exists and continues in the middle of it, so whatever it can generate can be
//! grown onto a regression test. A mutation only has to be valid most of the time: it works on a copy, which is
//! verified, and another one is tried if it fails.

mod accesses;
mod attachments;
mod attributes;
mod cycle;
mod edges;
pub(crate) mod edit;
mod find;
mod forms;
mod graph;
mod literals;
mod local;
mod relations;
mod reshape;
mod result;
mod spelling;
mod splice;
mod unchecked;
mod unusual;

pub use forms::{Form, forms};

use crate::builder::core::{Kind, Val};
use crate::builder::{Builder, Role};
use crate::dice::Dice;
use crate::features::Features;
use arbitrary::Unstructured;
use gepard_ir::{AttributeKind, ConstKind, Function, GlobalId, Inst, Intrinsic, Module, Op, TailKind, Value, Version};

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Mutation {
    Flags,
    Predicate,
    Operator,
    Constant,
    Lane,
    Mask,
    Commute,
    Constexpr,
    Parameters,
    #[strum(serialize = "extra use")]
    ExtraUse,
    Operand,
    Wrap,
    Grow,
    Bypass,
    Result,
    Recurrence,
    #[strum(serialize = "dead code")]
    DeadCode,
    Layout,
    Assume,
    Duplicate,
    Reorder,
    Logic,
    Attribute,
    Metadata,
    Access,
    Width,
    Vector,
    Gep,
    Rephrase,
    #[strum(serialize = "constexpr")]
    ExpandConstexpr,
    Splice,
    Callee,
    #[strum(serialize = "flags")]
    InexactFlag,
    #[strum(serialize = "operand")]
    AnyOperand,
    Renumber,
    Relate,
    Retype,
    SpreadFlag,
    Predicates,
    Accesses,
    Separate,
    Intervene,
    Predecessor,
    Edges,
    #[strum(serialize = "layout")]
    RelevantLayout,
}

const MUTATIONS: &[(u32, Mutation)] = &[
    (14, Mutation::Flags),
    (9, Mutation::Predicate),
    (9, Mutation::Operator),
    (14, Mutation::Constant),
    (4, Mutation::Lane),
    (2, Mutation::Mask),
    (6, Mutation::Commute),
    (6, Mutation::Constexpr),
    (5, Mutation::Parameters),
    (4, Mutation::ExtraUse),
    (7, Mutation::Operand),
    (8, Mutation::Wrap),
    (5, Mutation::Grow),
    (3, Mutation::Bypass),
    (9, Mutation::Result),
    (3, Mutation::Recurrence),
    (1, Mutation::DeadCode),
    (3, Mutation::Layout),
    (2, Mutation::Assume),
    (2, Mutation::Duplicate),
    (2, Mutation::Reorder),
    (4, Mutation::Logic),
    (5, Mutation::Attribute),
    (4, Mutation::Metadata),
    (4, Mutation::Access),
    (6, Mutation::Width),
    (4, Mutation::Vector),
    (4, Mutation::Gep),
    (4, Mutation::Rephrase),
    (7, Mutation::Splice),
];

/// Only for a function that has something for them, so that the same bytes mutate any other as they always did.
const UNUSUAL: &[(u32, Mutation)] = &[(25, Mutation::Callee), (15, Mutation::InexactFlag), (40, Mutation::AnyOperand)];

/// What leaves a fold's pattern in place, for the most part.
const VARIATIONS: &[(u32, Mutation)] = &[
    (22, Mutation::Renumber),
    (16, Mutation::Relate),
    (8, Mutation::Constant),
    (22, Mutation::Retype),
    (14, Mutation::Flags),
    (6, Mutation::SpreadFlag),
    (8, Mutation::Predicate),
    (3, Mutation::Predicates),
    (7, Mutation::Operator),
    (7, Mutation::Commute),
    (6, Mutation::Vector),
    (10, Mutation::Lane),
    (4, Mutation::Mask),
    (6, Mutation::ExtraUse),
    (4, Mutation::Separate),
    (4, Mutation::Logic),
    (6, Mutation::Access),
    (4, Mutation::Accesses),
    (6, Mutation::Intervene),
    (8, Mutation::Predecessor),
    (8, Mutation::Edges),
    (2, Mutation::Reorder),
    (3, Mutation::Attribute),
    (3, Mutation::Metadata),
    (3, Mutation::Constexpr),
    (2, Mutation::Parameters),
    (3, Mutation::Operand),
    (2, Mutation::Wrap),
    (2, Mutation::Bypass),
    (2, Mutation::Result),
    (2, Mutation::Gep),
    (2, Mutation::RelevantLayout),
    (1, Mutation::Grow),
    (1, Mutation::Assume),
    (1, Mutation::Duplicate),
    (1, Mutation::Rephrase),
    (1, Mutation::Recurrence),
    (1, Mutation::DeadCode),
];

const REPHRASINGS: &[(u32, Mutation)] = &[(3, Mutation::Gep), (3, Mutation::Rephrase), (2, Mutation::ExpandConstexpr)];

/// What a pass that compares two functions is likeliest to overlook.
const TWEAKS: &[(u32, Mutation)] = &[
    (4, Mutation::Flags),
    (3, Mutation::Attribute),
    (4, Mutation::Metadata),
    (2, Mutation::Access),
    (2, Mutation::Gep),
    (1, Mutation::Constant),
    (1, Mutation::Commute),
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
    let mutations = with_unusual(module, MUTATIONS);
    change_some_function(input, module, donor, version, &mutations)
}

/// Like [`mutate`], but so that a fold which fires on `module` is likely to fire again, on what its author did not try.
pub fn vary(input: &mut Unstructured, module: &mut Module, version: Version) -> Option<&'static str> {
    let respelled = match Dice::roll(input, |dice| dice.below(50)) {
        0 => reshape::scalable(module, version).zip(Some("scalable")),
        1 => reshape::in_other_address_space(module, version).zip(Some("address space")),
        _ => None,
    };
    if let Some((new, name)) = respelled {
        *module = new;
        return Some(name);
    }
    let mutations = with_unusual(module, VARIATIONS);
    change_some_function(input, module, None, version, &mutations)
}

fn with_unusual(module: &Module, mutations: &[(u32, Mutation)]) -> Vec<(u32, Mutation)> {
    let is_unusual = module.functions().any(|(_, function)| unusual::is_unusual(module, function));
    [mutations, if is_unusual { UNUSUAL } else { &[] }].concat()
}

/// Like [`mutate`], but spells one computation in another way. That nearly always keeps the meaning; with poison
/// flags or undef it may not, so a caller that relies on it has to prove it.
pub fn rephrase(input: &mut Unstructured, module: &mut Module, version: Version) -> Option<&'static str> {
    change_some_function(input, module, None, version, REPHRASINGS)
}

/// Changes a detail of one function, if it can. Ids stay as they are.
pub fn tweak(dice: &Dice, module: &mut Module, function: GlobalId, version: Version) {
    change_function(dice, module, function, None, version, TWEAKS);
}

fn change_some_function(
    input: &mut Unstructured,
    module: &mut Module,
    donor: Option<&Module>,
    version: Version,
    mutations: &[(u32, Mutation)],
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
    mutations: &[(u32, Mutation)],
) -> Option<&'static str> {
    let was_expressible = module.unsupported_by(version).is_none();
    let (mutation, changed) = (0..ATTEMPTS).find_map(|_| {
        let mutation = dice.weighted(mutations);
        let mut builder = take_up(dice, module.clone(), id, version)?;
        apply(&mut builder, mutation, donor)?;
        if Some(&builder.function) == module.globals[id].function()
            && builder.module.layout.text() == module.layout.text()
        {
            return None;
        }
        let changed = put_back(builder, id)?;
        (!was_expressible || changed.unsupported_by(version).is_none()).then_some((mutation, changed))
    })?;
    *module = changed;
    Some(mutation.into())
}

/// The builder's module with its function in the place of `id`, if that is valid.
pub(crate) fn put_back(Builder { mut module, function, .. }: Builder, id: GlobalId) -> Option<Module> {
    *module.globals[id].function_mut()? = function;
    gepard_ir::verify(&module).is_ok().then_some(module)
}

/// Returns `None` if it found nothing to change, or gave up half way.
fn apply(b: &mut Builder, mutation: Mutation, donor: Option<&Module>) -> Option<()> {
    match mutation {
        Mutation::Flags => local::change_flags(b),
        Mutation::Predicate => local::change_predicate(b),
        Mutation::Operator => local::change_operator(b),
        Mutation::Constant => literals::change_constant(b),
        Mutation::Lane => literals::change_lane(b),
        Mutation::Mask => local::change_mask(b),
        Mutation::Commute => local::commute(b),
        Mutation::Constexpr => literals::hide_constant(b),
        Mutation::Parameters => literals::fix_parameters(b),
        Mutation::ExtraUse => graph::add_use(b),
        Mutation::Operand => graph::replace_operand(b),
        Mutation::Wrap => graph::wrap_operand(b),
        Mutation::Grow => graph::grow_operand(b),
        Mutation::Bypass => graph::bypass(b),
        Mutation::Result => result::consume_result(b),
        Mutation::Recurrence => cycle::repeat(b),
        Mutation::DeadCode => cycle::add_dead_code(b),
        Mutation::Layout => reshape::change_layout(b),
        Mutation::Assume => graph::add_assumption(b),
        Mutation::Duplicate => graph::duplicate(b),
        Mutation::Reorder => graph::reorder(b),
        Mutation::Logic => graph::change_logic(b),
        Mutation::Attribute => attributes::change_attributes(b),
        Mutation::Metadata => attachments::change_metadata(b),
        Mutation::Access => accesses::change_access(b),
        Mutation::Width => reshape::change_width(b),
        Mutation::Vector => reshape::vectorize(b),
        Mutation::Gep => spelling::rephrase_gep(b),
        Mutation::Rephrase => spelling::rephrase_operation(b),
        Mutation::Splice => splice::splice(b, donor?),
        Mutation::Callee => unusual::change_callee(b),
        Mutation::InexactFlag => unusual::toggle_inexact_flag(b),
        Mutation::AnyOperand => unusual::replace_operand(b),
        Mutation::ExpandConstexpr => spelling::expand_expression(b),
        Mutation::Renumber => relations::renumber(b),
        Mutation::Relate => relations::relate(b),
        Mutation::Retype => reshape::retype(b),
        Mutation::SpreadFlag => unchecked::spread_flag(b),
        Mutation::Predicates => unchecked::change_predicates(b),
        Mutation::Accesses => unchecked::change_accesses(b),
        Mutation::Separate => unchecked::separate_use(b),
        Mutation::Intervene => unchecked::intervene(b),
        Mutation::Predecessor => edges::copy_predecessor(b),
        Mutation::Edges => edges::merge_edges(b),
        Mutation::RelevantLayout => reshape::change_relevant_layout(b),
    }
}

/// Whether the function has constructs with rules on what may stand near them, which our verifier does not know.
fn is_rigid(module: &Module, function: &Function) -> bool {
    use Intrinsic::*;
    let is_placed = |inst: &Inst| match &inst.op {
        Op::Funclet(_) | Op::CallBr { .. } | Op::Alloca { swifterror: true, .. } => true,
        Op::Call(call) if call.tail == Some(TailKind::MustTail) => true,
        _ => matches!(
            module.intrinsic(inst),
            Some(Deoptimize | ConvergenceAnchor | ConvergenceEntry | ConvergenceLoop | LocalEscape)
        ),
    };
    function.instructions().any(|(_, inst)| is_placed(inst))
        || function.attributes.has(AttributeKind::Naked)
        || function.attributes.has(AttributeKind::PreSplitCoroutine)
        || function.params.iter().any(|param| param.attributes.has(AttributeKind::SwiftError))
}

/// A builder that works on a copy of a function, with that function's own types and numbers.
pub(crate) fn take_up<'a>(dice: &'a Dice<'a>, module: Module, id: GlobalId, version: Version) -> Option<Builder<'a>> {
    let function = module.globals[id].function()?.clone();
    let has_users = module.consts.iter().any(|(_, constant)| constant.kind == ConstKind::Global(id));
    let mut b = Builder::new(dice, Features::for_mutation(dice), version, module);
    b.role = Role::Mutant { inherited: function.insts.len() as u32 };
    b.signature_is_fixed = has_users;
    let params = (0..).zip(&function.params);
    b.pool.params = params.map(|(index, param)| Val { value: Value::Param(index), ty: b.describe(param.ty) }).collect();
    b.function = function;
    imitate_operands(&mut b);
    Some(b)
}

fn imitate_operands(b: &mut Builder) {
    let operands = b.function.instructions().flat_map(|(_, inst)| &inst.operands);
    let plain: Vec<_> = operands.filter_map(|&operand| b.plain(operand)).collect();
    b.state.numbers = plain.iter().filter_map(|&operand| find::number_of(b, operand)).collect();
    let widths = plain.iter().filter(|operand| operand.ty.is_int()).map(|operand| operand.ty.bits());
    b.features.widths = [(); 3].map(|()| b.dice.any(widths.clone().filter(|&bits| bits > 1)).unwrap_or(8));
    b.features.lanes = plain.iter().find_map(|operand| operand.ty.lanes);
    b.features.float = plain.iter().find_map(|operand| match operand.ty.kind {
        Kind::Float(kind) => Some(kind),
        _ => None,
    });
}
