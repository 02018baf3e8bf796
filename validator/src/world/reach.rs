//! What the code of one side mentions.

use super::usage::{asks_for_vscale, definition, is_transfer, walk_constants};
use crate::contract::Contract;
use crate::semantics::is_library_function;
use cranelift_entity::EntitySet;
use gepard_ir::{
    ApInt, AtomicOrdering, AttributeKind, CastOp, ConstId, ConstKind, Flags, Function, GlobalId, GlobalKind, Inst,
    Intrinsic, MdNode, Metadata, MetadataKind, Module, Op, SpecialOperand, Type, TypeId, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_CONSTANTS: usize = 64;

#[derive(Default)]
pub struct Reach {
    pub globals: Vec<GlobalId>,
    /// The functions whose bodies count.
    pub run: Vec<GlobalId>,
    pub constants: Vec<ApInt>,
    /// Whether it accesses vectors whose lanes share bytes.
    pub packs_lanes: bool,
    /// Whether it can promise that a callee leaves some memory alone.
    pub restricts_callees: bool,
    pub has_unordered_atomics: bool,
    pub has_invariant_loads: bool,
    pub has_type_tags: bool,
    pub noalias_params: usize,
    /// The comparisons of pointers, and their casts to numbers.
    pub inspections: usize,
    /// The largest alignment that an access or an attribute states.
    pub max_align: u64,
    /// Whether it stores a number that does not fill its bytes.
    pub stores_odd_widths: bool,
    pub depends_on_vscale: bool,
    pub reassociates: bool,
    pub has_va_arg: bool,
    /// Whether it stores what may hold a pointer, or copies memory.
    pub stores_pointers: bool,
    pub loads_pointers: bool,
    /// Whether one pointer is loaded from both plainly and as volatile.
    pub rereads_volatile: bool,
    /// Whether it calls a function that surely returns and may change the mappings of memory.
    pub may_grow_objects: bool,
    /// Whether it calls an allocator with `allocsize` that is not the library's.
    pub has_custom_sizes: bool,
    /// The instructions with `nsz` that are no calls of the library, by their intrinsic.
    pub unsigned_zeros: FxHashMap<Option<Intrinsic>, usize>,
}

/// The globals that `!type` gives this identifier, each with an offset.
pub fn type_members(module: &Module, identifier: &Metadata) -> Vec<(GlobalId, u64)> {
    let offset = |node| match &module.metadata[node] {
        MdNode::Tuple { operands, .. } => match &operands[..] {
            [Metadata::Const(offset), other] if other == identifier => match &module.consts[*offset].kind {
                ConstKind::Int(offset) => offset.to_u64(),
                _ => None,
            },
            _ => None,
        },
        MdNode::Specialized { .. } => None,
    };
    let attachments = module.order.iter().flat_map(|&id| module.globals[id].metadata.iter().map(move |it| (id, it)));
    attachments
        .filter(|(_, it)| it.kind == MetadataKind::Type)
        .filter_map(|(id, it)| Some((id, offset(it.node)?)))
        .collect()
}

impl Reach {
    /// `is_run` tells which bodies count.
    pub fn new(module: &Module, roots: &[GlobalId], is_run: impl Fn(GlobalId) -> bool) -> Self {
        let (mut reach, mut seen, mut pending) = (Self::default(), EntitySet::new(), roots.to_vec());
        let mut expanded = FxHashSet::default();
        while let Some(id) = pending.pop() {
            let mut constants: Vec<_> = definition(&module.globals[id].kind).into_iter().collect();
            let mut found = Vec::new();
            let declared = module.globals[id].function().into_iter().flat_map(|function| {
                function.params.iter().map(|param| &param.attributes).chain([&function.ret_attributes])
            });
            declared.for_each(|attributes| reach.note_alignment(attributes.int(AttributeKind::Align)));
            if let Some(function) = module.globals[id].function().filter(|_| is_run(id) && !reach.run.contains(&id)) {
                reach.run.push(id);
                reach.scan(module, function, &mut constants, &mut found);
            }
            reach.depends_on_vscale |= constants.iter().any(|&id| module.types.is_scalable(module.consts[id].ty));
            walk_constants(module, constants, &mut seen, |kind| match kind {
                ConstKind::Expr { op, .. } => reach.depends_on_vscale |= names_scalable_type(module, op),
                ConstKind::Global(id) => found.push(*id),
                ConstKind::Int(value) | ConstKind::Float(value) if reach.constants.len() < MAX_CONSTANTS => {
                    reach.constants.push(value.clone());
                }
                _ => {}
            });
            found.retain(|&id| expanded.insert(id));
            reach.globals.extend(&found);
            pending.extend(found);
        }
        reach.globals.retain(|&id| {
            let global = &module.globals[id];
            !matches!(global.kind, GlobalKind::Alias { .. }) && !global.is_reserved()
        });
        reach
    }

    fn note_alignment(&mut self, align: Option<u64>) {
        self.max_align = self.max_align.max(align.unwrap_or(1));
    }

    fn scan(&mut self, module: &Module, function: &Function, constants: &mut Vec<ConstId>, found: &mut Vec<GlobalId>) {
        let promised =
            function.params.iter().filter(|it| !function.is_declaration() && it.attributes.has(AttributeKind::NoAlias));
        let noalias_params = promised.count();
        self.noalias_params += noalias_params;
        self.reassociates |= function.attributes.text("unsafe-fp-math") == Some("true");
        self.depends_on_vscale |= function.params.iter().any(|it| module.types.is_scalable(it.ty));
        let mut loaded = FxHashSet::default();
        for (_, inst) in function.instructions() {
            if let Op::Load(access) = &inst.op {
                loaded.insert((inst.operands[0], access.volatile));
                self.rereads_volatile |= loaded.contains(&(inst.operands[0], !access.volatile));
            }
            let is_pointer = |operand: Value| {
                matches!(module.types[module.types.scalar(module.type_of(function, operand))], Type::Ptr(_))
            };
            let gives_number = matches!(inst.op, Op::ICmp(..) | Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _));
            self.inspections += usize::from(gives_number && is_pointer(inst.operands[0]));
            let is_own = || !is_library_function(module.callee_name(inst));
            self.has_custom_sizes |= module.is_call_with(inst, AttributeKind::AllocSize) && is_own();
            if inst.op.flags().contains(Flags::NSZ) && is_own() {
                *self.unsigned_zeros.entry(module.intrinsic(inst)).or_default() += 1;
            }
            let may_point = |ty: TypeId| {
                !matches!(module.types[module.types.scalar(ty)], Type::Void | Type::Int(_) | Type::Float(_))
            };
            let loads = matches!(inst.op, Op::Load(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. });
            self.loads_pointers |= (loads || calls_reserved(module, inst)) && may_point(inst.ty);
            self.stores_pointers |= module.intrinsic(inst).is_some_and(is_transfer)
                || (matches!(inst.op, Op::Store(_)) && may_point(module.type_of(function, inst.operands[0])));
            self.has_va_arg |= inst.op == Op::VaArg;
            self.reassociates |= inst.op.flags().contains(Flags::REASSOC);
            self.depends_on_vscale |= asks_for_vscale(module, inst)
                || module.types.is_scalable(inst.ty)
                || names_scalable_type(module, &inst.op);
            for operand in &inst.operands {
                match *operand {
                    Value::Const(id) => constants.push(id),
                    Value::Special(index) if module.intrinsic(inst).is_some_and(names_type) => {
                        if let SpecialOperand::Metadata(identifier) = &function.special_operands[index as usize] {
                            found.extend(type_members(module, identifier).into_iter().map(|(id, _)| id));
                        }
                    }
                    _ => {}
                }
            }
            for attachment in inst.metadata.iter().filter(|attachment| attachment.kind == MetadataKind::Callees) {
                constants.extend(module.metadata[attachment.node].operands().filter_map(|operand| match operand {
                    Metadata::Const(id) => Some(*id),
                    _ => None,
                }));
            }
            if let Some(call) = inst.op.call().filter(|_| module.intrinsic(inst).is_none()) {
                let callee = module.callee(inst).and_then(|id| module.globals[id].function());
                let contract = Contract::new(Some(call), callee, call.args.len());
                let is_allocator = callee.is_some_and(|it| it.attributes.has(AttributeKind::AllocKind));
                self.may_grow_objects |= contract.will_return
                    && contract.may_grow_objects()
                    && !is_allocator
                    && !calls_reserved(module, inst);
                let is_tag = |kind: &MetadataKind| {
                    matches!(
                        kind,
                        MetadataKind::Tbaa
                            | MetadataKind::AliasScope
                            | MetadataKind::NoAlias
                            | MetadataKind::AccessGroup
                    )
                };
                self.restricts_callees |= noalias_params > 0
                    || inst.metadata.iter().any(|attachment| is_tag(&attachment.kind))
                    || call.args.iter().any(|attributes| attributes.has(AttributeKind::NoAlias));
            }
            for attributes in inst.op.call().into_iter().flat_map(|call| call.args.iter().chain([&call.ret])) {
                self.note_alignment(attributes.int(AttributeKind::Align));
            }
            self.has_type_tags |=
                inst.metadata.iter().any(|it| matches!(it.kind, MetadataKind::Tbaa | MetadataKind::TbaaStruct));
            self.has_invariant_loads |= inst.metadata.iter().any(|it| it.kind == MetadataKind::InvariantLoad);
            let (access, accessed) = match &inst.op {
                Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. } => {
                    (access, module.type_of(function, inst.operands[1]))
                }
                Op::Load(access) => (access, inst.ty),
                Op::Store(access) => (access, module.type_of(function, inst.operands[0])),
                _ => continue,
            };
            self.has_unordered_atomics |=
                access.atomic.as_ref().is_some_and(|it| it.ordering == AtomicOrdering::Unordered);
            self.note_alignment(access.align.or_else(|| Some(module.layout.abi_align(&module.types, accessed))));
            self.packs_lanes |= has_odd_width(module, accessed, 8, Odd::Lanes);
            self.stores_odd_widths |= matches!(inst.op, Op::Store(_)) && has_odd_width(module, accessed, 8, Odd::Any);
        }
    }
}

fn names_scalable_type(module: &Module, op: &Op) -> bool {
    matches!(*op, Op::Gep { source: ty, .. } | Op::Alloca { ty, .. } if module.types.is_scalable(ty))
}

/// Whether the instruction calls an intrinsic, known or not.
pub fn calls_reserved(module: &Module, inst: &Inst) -> bool {
    module.callee(inst).is_some_and(|callee| module.globals[callee].is_reserved())
}

/// Whether an argument of the intrinsic is a type identifier.
fn names_type(intrinsic: Intrinsic) -> bool {
    use Intrinsic::{PublicTypeTest, TypeCheckedLoad, TypeCheckedLoadRelative, TypeTest};
    matches!(intrinsic, TypeTest | PublicTypeTest | TypeCheckedLoad | TypeCheckedLoadRelative)
}

#[derive(Clone, Copy, PartialEq)]
enum Odd {
    Lanes,
    Any,
}

/// Whether the type may hold such a number that does not fill its bytes.
fn has_odd_width(module: &Module, ty: TypeId, depth: u32, odd: Odd) -> bool {
    let inner = |&ty: &TypeId| has_odd_width(module, ty, depth - 1, odd);
    match &module.types[ty] {
        Type::Int(bits) => odd == Odd::Any && bits % 8 != 0,
        Type::Vector { .. } => module.types.int_bits(ty).is_some_and(|bits| bits % 8 != 0),
        Type::Array { element, .. } => depth == 0 || inner(element),
        Type::Struct { fields, .. } => depth == 0 || fields.len() > 64 || fields.iter().any(inner),
        _ => false,
    }
}
