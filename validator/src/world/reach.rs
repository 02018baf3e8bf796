//! What the code of one side mentions.

use super::usage::{definition, walk_constants};
use cranelift_entity::EntitySet;
use gepard_ir::{
    ApInt, AtomicOrdering, ConstId, ConstKind, Function, GlobalId, GlobalKind, Inst, MdNode, Metadata, Module, Op,
    SpecialOperand, Type, TypeId, Value,
};
use rustc_hash::FxHashSet;

const MAX_CONSTANTS: usize = 64;

#[derive(Default)]
pub struct Reach {
    pub globals: Vec<GlobalId>,
    pub constants: Vec<ApInt>,
    /// Whether it accesses vectors whose lanes share bytes.
    pub packs_lanes: bool,
    /// Whether it can promise that a callee leaves some memory alone.
    pub restricts_callees: bool,
    pub has_unordered_atomics: bool,
    pub noalias_params: usize,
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
    attachments.filter(|(_, it)| it.kind == "type").filter_map(|(id, it)| Some((id, offset(it.node)?))).collect()
}

impl Reach {
    pub fn new(module: &Module, roots: &[GlobalId], follow_calls: bool) -> Self {
        let (mut reach, mut seen, mut pending) = (Self::default(), EntitySet::new(), roots.to_vec());
        let mut expanded = FxHashSet::default();
        while let Some(id) = pending.pop() {
            let mut constants: Vec<_> = definition(&module.globals[id].kind).into_iter().collect();
            let mut found = Vec::new();
            if let Some(function) = module.globals[id].function().filter(|_| roots.contains(&id) || follow_calls) {
                reach.scan(module, function, &mut constants, &mut found);
            }
            walk_constants(module, constants, &mut seen, |kind| match kind {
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
            !matches!(global.kind, GlobalKind::Alias { .. }) && !global.name.starts_with("llvm.")
        });
        reach
    }

    fn scan(&mut self, module: &Module, function: &Function, constants: &mut Vec<ConstId>, found: &mut Vec<GlobalId>) {
        let promised = function.params.iter().filter(|it| !function.is_declaration() && it.attributes.has("noalias"));
        let noalias_params = promised.count();
        self.noalias_params += noalias_params;
        for (_, inst) in function.instructions() {
            for operand in &inst.operands {
                match *operand {
                    Value::Const(id) => constants.push(id),
                    Value::Special(index) if calls(module, inst, |name| name.contains("type.")) => {
                        if let SpecialOperand::Metadata(identifier) = &function.special_operands[index as usize] {
                            found.extend(type_members(module, identifier).into_iter().map(|member| member.0));
                        }
                    }
                    _ => {}
                }
            }
            for attachment in inst.metadata.iter().filter(|attachment| attachment.kind == "callees") {
                constants.extend(module.metadata[attachment.node].operands().filter_map(|operand| match operand {
                    Metadata::Const(id) => Some(*id),
                    _ => None,
                }));
            }
            if let Some(call) = inst.op.call().filter(|_| !calls(module, inst, |name| name.starts_with("llvm."))) {
                let is_tag = |kind: &str| matches!(kind, "tbaa" | "alias.scope" | "noalias");
                self.restricts_callees |= noalias_params > 0
                    || inst.metadata.iter().any(|attachment| is_tag(&attachment.kind))
                    || call.args.iter().any(|attributes| attributes.has("noalias"));
            }
            let (access, accessed) = match &inst.op {
                Op::Load(access) => (access, inst.ty),
                Op::Store(access) => (access, module.type_of(function, inst.operands[0])),
                _ => continue,
            };
            self.has_unordered_atomics |=
                access.atomic.as_ref().is_some_and(|it| it.ordering == AtomicOrdering::Unordered);
            self.packs_lanes |= packs_lanes(module, accessed, 8);
        }
    }
}

/// Whether the instruction calls a function by a name that `accepts` takes.
pub fn calls(module: &Module, inst: &Inst, accepts: impl Fn(&str) -> bool) -> bool {
    let callee = match inst.operands.first().filter(|_| inst.op.call().is_some()) {
        Some(Value::Const(id)) => &module.consts[*id].kind,
        _ => return false,
    };
    matches!(callee, ConstKind::Global(global) if accepts(&module.globals[*global].name))
}

fn packs_lanes(module: &Module, ty: TypeId, depth: u32) -> bool {
    match &module.types[ty] {
        Type::Vector { .. } => module.types.int_bits(ty).is_some_and(|bits| bits % 8 != 0),
        Type::Array { element, .. } => depth == 0 || packs_lanes(module, *element, depth - 1),
        Type::Struct { fields, .. } => {
            depth == 0 || fields.len() > 64 || fields.iter().any(|&field| packs_lanes(module, field, depth - 1))
        }
        _ => false,
    }
}
