//! Whether a part of the target says what its counterpart in the source does, or promises less.

use super::Bijection;
use crate::world::{Pair, SharedGlobal, fingerprint, is_interposable, named_nodes, signature};
use gepard_ir::{
    Attachment, Attribute, AttributeKind, Attributes, Call, ConstId, Function, Global, GlobalId, Inst, MdId, MdNode,
    Metadata, MetadataKind, Op, TailKind, TypeId,
};
use rustc_hash::FxHashMap;

const ON_STACK: [AttributeKind; 3] = [AttributeKind::ByVal, AttributeKind::InAlloca, AttributeKind::Preallocated];

pub struct Spelling<'s> {
    pair: &'s Pair<'s>,
    types: FxHashMap<[TypeId; 2], bool>,
    /// A scope is known by its identity.
    nodes: Bijection<MdId>,
    /// Whether any call may be a tail call, since there is no stack for it to access.
    has_no_frame: bool,
}

/// What `!llvm.loop` promises is compared by loops.
pub fn has_meaning(attachment: &Attachment) -> bool {
    use MetadataKind::*;
    !matches!(attachment.kind, Dbg | DiAssignId | Prof | Unpredictable | Loop | Annotation | InlineHistory)
}

/// Whether code without it only has less UB or poison.
fn is_mere_promise(attribute: &Attribute) -> bool {
    use AttributeKind::*;
    const PROMISES: &[AttributeKind] = &[
        NoUndef,
        NonNull,
        Dereferenceable,
        DereferenceableOrNull,
        Range,
        NoFpClass,
        Captures,
        ReadNone,
        ReadOnly,
        WriteOnly,
        NoFree,
        NoAlias,
        NoUnwind,
        WillReturn,
        NoSync,
        Memory,
        MustProgress,
        NoRecurse,
        NoCallback,
        Returned,
    ];
    attribute.kind().is_some_and(|kind| PROMISES.contains(&kind))
}

impl<'s> Spelling<'s> {
    pub fn new(pair: &'s Pair<'s>, source: &Function) -> Self {
        let has_frame = source.variadic
            || source.params.iter().any(|param| ON_STACK.into_iter().any(|it| param.attributes.has(it)))
            || source.instructions().any(|(_, inst)| matches!(inst.op, Op::Alloca { .. }))
            || pair.modules[0].has_call_with(source, gepard_ir::AttributeKind::ReturnsTwice);
        Self { pair, types: FxHashMap::default(), nodes: Bijection::default(), has_no_frame: !has_frame }
    }

    fn types(&mut self, types: [TypeId; 2]) -> bool {
        let key = |side: usize| signature(self.pair.modules[side], [types[side]].into_iter(), false);
        *self.types.entry(types).or_insert_with(|| key(0) == key(1))
    }

    pub fn constants(&self, [old, new]: [ConstId; 2]) -> bool {
        fingerprint(self.pair.modules[0], old) == fingerprint(self.pair.modules[1], new)
    }

    pub fn metadata(&mut self, operands: [Metadata; 2]) -> bool {
        let (modules, mut pending) = (self.pair.modules, vec![operands]);
        while let Some(operands) = pending.pop() {
            let is_alike = match operands {
                [Metadata::Node(old), Metadata::Node(new)] => {
                    match (self.nodes.join([old, new]), &modules[0].metadata[old], &modules[1].metadata[new]) {
                        (Some(false), ..) => true,
                        (
                            Some(true),
                            MdNode::Tuple { distinct: a, operands: old },
                            MdNode::Tuple { distinct: b, operands: new },
                        ) => {
                            pending.extend(old.iter().zip(new).map(|(old, new)| [old.clone(), new.clone()]));
                            a == b && old.len() == new.len()
                        }
                        _ => false,
                    }
                }
                [Metadata::Const(old), Metadata::Const(new)] => self.constants([old, new]),
                [old, new] => old == new,
            };
            if !is_alike {
                return false;
            }
        }
        true
    }

    fn attachments(&mut self, old: &[Attachment], new: &[Attachment]) -> bool {
        let mut old = old.to_vec();
        new.iter().filter(|it| has_meaning(it)).all(|new| {
            let found = old.iter().position(|old| old.kind == new.kind).map(|at| old.remove(at));
            found.is_some_and(|old| self.metadata([old.node, new.node].map(Metadata::Node)))
        })
    }

    fn attributes(&mut self, old: &Attributes, new: &Attributes) -> bool {
        let mut is_same = |old: &Attribute, new: &Attribute| match (old, new) {
            (Attribute::Type(a, old), Attribute::Type(b, new)) => a == b && self.types([*old, *new]),
            _ => old == new,
        };
        let is_implied =
            |new: &Attribute| new.kind() == Some(AttributeKind::MustProgress) && old.has(AttributeKind::WillReturn);
        new.0.iter().all(|new| is_implied(new) || old.0.iter().any(|old| is_same(old, new)))
            && old.0.iter().all(|old| is_mere_promise(old) || new.0.iter().any(|new| is_same(old, new)))
    }

    /// The convention of a function that only its module calls may change along with those calls.
    fn is_hidden(&self, ids: [GlobalId; 2]) -> bool {
        (0..2).all(|side| self.pair.usage[side].is_called_by_name(self.pair.modules[side], ids[side]))
    }

    fn heads(&mut self, ids: [GlobalId; 2]) -> bool {
        let [Some(old), Some(new)] = [0, 1].map(|side| self.pair.modules[side].globals[ids[side]].function()) else {
            return false;
        };
        let mut data =
            [[old.personality, new.personality], [old.prefix, new.prefix], [old.prologue, new.prologue]].into_iter();
        data.all(|[old, new]| old.zip(new).map_or(old == new, |both| self.constants(both.into())))
            && (old.variadic, old.params.len(), &old.gc) == (new.variadic, new.params.len(), &new.gc)
            && old.is_declaration() == new.is_declaration()
            && (old.convention == new.convention || self.is_hidden(ids))
            && self.types([old.ret, new.ret])
            && self.attributes(&old.attributes, &new.attributes)
            && self.attributes(&old.ret_attributes, &new.ret_attributes)
            && (old.params.iter().zip(&new.params))
                .all(|(old, new)| self.types([old.ty, new.ty]) && self.attributes(&old.attributes, &new.attributes))
    }

    fn globals(&mut self, global: &SharedGlobal) -> bool {
        let (modules, [Some(old), Some(new)]) = (self.pair.modules, global.ids) else { return global.ids[1].is_none() };
        let traits = |side: usize, id: GlobalId| {
            let it = &modules[side].globals[id];
            let variable = it.variable().map(|it| (it.constant, it.externally_initialized));
            let is_exact = Pair::exact_definition(modules[side], id).is_some();
            let placing = (it.linkage, it.address_space, it.thread_local.clone(), Pair::alignment(modules[side], id));
            // A global's metadata, such as `!type`, states facts that may not be dropped.
            let facts = it.metadata.iter().filter(|it| has_meaning(it)).count();
            (std::mem::discriminant(&it.kind), variable, is_exact, placing, facts)
        };
        !(global.is_changed || global.may_be_replaced)
            && traits(0, old) == traits(1, new)
            && self.attachments(&modules[0].globals[old].metadata, &modules[1].globals[new].metadata)
            && (modules[0].globals[old].function().is_none() || self.heads([old, new]))
    }

    /// The pair has what an alias stands for, and not the alias.
    fn aliases_stay(&self) -> bool {
        let (Pair { modules, usage, .. }, is_alias) =
            (self.pair, |it: &Global| it.function().is_none() && it.variable().is_none());
        modules[1].globals.iter().all(|(new, global)| {
            let Some(old) = usage[0].find(&global.name) else { return true };
            let original = &modules[0].globals[old];
            let traits = |it: &Global| (std::mem::discriminant(&it.kind), it.linkage, is_interposable(modules[1], it));
            !(is_alias(original) || is_alias(global))
                || (traits(original) == traits(global) && usage[0].contents(old) == usage[1].contents(new))
        })
    }

    /// All but the two bodies.
    pub fn surroundings(&mut self) -> bool {
        let (pair, [old, new]) = (self.pair, self.pair.modules);
        let mut lists = ["llvm.module.flags", "llvm.errno.tbaa"]
            .into_iter()
            .map(|name| pair.modules.map(|it| named_nodes(it, name)));
        (old.layout.text(), &old.triple) == (new.layout.text(), &new.triple)
            && lists.all(|[old, new]| {
                old.len() == new.len()
                    && old.iter().zip(new).all(|(&old, &new)| self.metadata([old, new].map(Metadata::Node)))
            })
            && self.aliases_stay()
            && self.heads(pair.roots)
            && pair.globals.iter().all(|global| self.globals(global))
    }

    fn calls(&mut self, insts: [&Inst; 2], [old, new]: [&Call; 2]) -> bool {
        let fits_callee = |side: usize, call: &Call| {
            let module = self.pair.modules[side];
            module
                .callee(insts[side])
                .and_then(|id| module.globals[id].function())
                .map(|it| it.convention == call.convention)
        };
        let fits = [fits_callee(0, old), fits_callee(1, new)];
        let may_be_tail = match (old.tail, new.tail) {
            (Some(TailKind::Tail), None) => true,
            (None, Some(TailKind::Tail)) => self.has_no_frame,
            (old, new) => old == new,
        };
        (fits == [Some(true); 2] || (old.convention == new.convention && fits[0] == fits[1]))
            && may_be_tail
            && (old.args.len(), &old.bundles) == (new.args.len(), &new.bundles)
            && self.types([old.function_type, new.function_type])
            && self.attributes(&old.attributes, &new.attributes)
            && self.attributes(&old.ret, &new.ret)
            && old.args.iter().zip(&new.args).all(|(old, new)| self.attributes(old, new))
    }

    /// In all but their operands and the blocks that they branch to.
    pub fn instructions(&mut self, [old, new]: [&Inst; 2]) -> bool {
        let without_flags = |op: &Op| {
            let mut op = op.clone();
            op.flags_mut().into_iter().for_each(|flags| *flags = Default::default());
            op
        };
        let is_same_operation = match (&old.op, &new.op) {
            (Op::Call(a), Op::Call(b)) | (Op::Invoke { call: a, .. }, Op::Invoke { call: b, .. }) => {
                a.flags.contains(b.flags) && self.calls([old, new], [a, b])
            }
            (Op::Gep { source: a, in_range: old, .. }, Op::Gep { source: b, in_range: new, .. }) => {
                old == new && self.types([*a, *b])
            }
            (&Op::Alloca { ty: a, align, inalloca, swifterror }, &Op::Alloca { ty, .. }) => {
                new.op == Op::Alloca { ty, align, inalloca, swifterror } && self.types([a, ty])
            }
            (Op::Br(_), Op::Br(_))
            | (Op::CondBr { .. }, Op::CondBr { .. })
            | (Op::Switch { .. }, Op::Switch { .. }) => true,
            (Op::Phi { .. } | Op::IndirectBr(_) | Op::CallBr { .. } | Op::Funclet(_), _) => false,
            (old, new) => without_flags(old) == without_flags(new),
        };
        is_same_operation
            && old.op.flags().contains(new.op.flags())
            && old.operands.len() == new.operands.len()
            && self.types([old.ty, new.ty])
            && self.attachments(&old.metadata, &new.metadata)
    }
}
