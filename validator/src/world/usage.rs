//! How a module uses its globals, which says what code outside it can do to them.

use super::fingerprint::{fingerprint, parts_of};
use crate::term::Key;
use cranelift_entity::EntitySet;
use gepard_ir::{
    AttributeKind, Call, CastOp, ConstId, ConstKind, Function, Global, GlobalId, GlobalKind, Inst, InstId, Intrinsic,
    Linkage, MdId, Metadata, MetadataKind, Module, Op, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// A pointer from which more are derived counts as taken.
const MAX_DERIVED: usize = 32;

pub struct Usage {
    names: FxHashMap<String, GlobalId>,
    used: FxHashSet<GlobalId>,
    /// Used otherwise than as a callee or as the address of an access.
    address_taken: FxHashSet<GlobalId>,
    stored: FxHashSet<GlobalId>,
    /// The functions that a `select` or a phi picks for a call.
    picked: FxHashSet<GlobalId>,
    /// The callees of calls that are never followed; `None` for a pointer.
    unfollowed: FxHashSet<Option<GlobalId>>,
    /// The fingerprint of each initializer, and of what each alias stands for.
    contents: FxHashMap<GlobalId, Key>,
    address_spaces: FxHashSet<u32>,
    pub calls_indirectly: bool,
    pub asks_for_vscale: bool,
    /// A pointer may be to a function that it defines.
    pub points_to_bodies: bool,
    /// It has an `inttoptr`.
    pub makes_pointers: bool,
}

impl Usage {
    pub fn new(module: &Module) -> Self {
        let names = module.order.iter().map(|&id| (module.globals[id].name.clone(), id)).collect();
        let contents_of = |&id: &GlobalId| Some((id, fingerprint(module, definition(&module.globals[id].kind)?)));
        let contents = module.order.iter().filter_map(contents_of).collect();
        let (used, address_taken, stored, picked) = Default::default();
        let pointers = module.types.iter().filter_map(|(_, ty)| match ty {
            gepard_ir::Type::Ptr(number) => Some(*number),
            _ => None,
        });
        let address_spaces = pointers.chain(module.globals.values().map(|global| global.address_space)).collect();
        let mut usage = Self {
            names,
            used,
            address_taken,
            stored,
            picked,
            unfollowed: FxHashSet::default(),
            contents,
            address_spaces,
            calls_indirectly: false,
            asks_for_vscale: false,
            points_to_bodies: false,
            makes_pointers: false,
        };
        let mut seen = EntitySet::new();
        for &id in &module.order {
            match &module.globals[id].kind {
                GlobalKind::Function(function) => usage.scan(module, function, &mut seen),
                other => usage.take_addresses(module, definition(other), &mut seen),
            }
        }
        usage.points_to_bodies = module.functions().any(|(id, it)| !it.is_declaration() && usage.is_pointed_to(id));
        usage
    }

    /// That of an edited copy of the module. What the edit removed still happens in the module.
    pub fn of_copy(&self, copy: &Module) -> Self {
        let mut usage = Self::new(copy);
        usage.address_taken.extend(self.address_taken.iter().filter(|&&id| copy.globals[id].variable().is_some()));
        usage.stored.extend(&self.stored);
        usage
    }

    pub fn address_spaces(&self) -> impl Iterator<Item = u32> {
        self.address_spaces.iter().copied()
    }

    fn take_addresses(&mut self, module: &Module, root: Option<ConstId>, seen: &mut EntitySet<ConstId>) {
        walk_constants(module, root, seen, |kind| {
            if let ConstKind::Global(id) = kind {
                self.used.insert(*id);
                self.address_taken.insert(*id);
            }
            self.makes_pointers |= matches!(kind, ConstKind::Expr { op: Op::Cast(CastOp::IntToPtr, _), .. });
        });
    }

    fn scan(&mut self, module: &Module, function: &Function, seen: &mut EntitySet<ConstId>) {
        for constant in [function.personality, function.prefix, function.prologue] {
            self.take_addresses(module, constant, seen);
        }
        for (own, inst) in function.instructions() {
            self.calls_indirectly |=
                inst.op.call().is_some() && matches!(inst.operands[0], Value::Inst(_) | Value::Param(_));
            if inst.op.call().is_some_and(|call| !can_follow(Some(call), None)) {
                self.unfollowed.insert(module.callee(inst).filter(|&id| module.globals[id].function().is_some()));
            }
            self.asks_for_vscale |= asks_for_vscale(module, inst);
            self.makes_pointers |= matches!(inst.op, Op::Cast(CastOp::IntToPtr, _));
            let transfers = module.intrinsic(inst).is_some_and(is_transfer);
            for (position, &operand) in inst.operands.iter().enumerate() {
                let root = underlying_global(module, function, operand);
                match (root, &inst.op, position) {
                    (Some(id), Op::Store(_), 1) | (Some(id), Op::AtomicRmw { .. } | Op::CmpXchg { .. }, 0) => {
                        self.stored.insert(id);
                    }
                    // A volatile load may change what it reads.
                    (Some(id), Op::Load(access), 0) if access.volatile => drop(self.stored.insert(id)),
                    (Some(id), Op::Call(_), 1) if transfers => drop(self.stored.insert(id)),
                    (Some(_), Op::Call(_), 2) if transfers => {}
                    (Some(_), Op::Load(_) | Op::Gep { .. } | Op::Call(_) | Op::Invoke { .. }, 0) => {}
                    (Some(id), Op::Call(_) | Op::Invoke { .. }, _)
                        if is_constant(&module.globals[id]) && only_reads_strings(module, function, inst) => {}
                    (Some(id), Op::Select(_) | Op::Phi { .. }, _)
                        if module.globals[id].function().is_some() && is_only_called(function, own) =>
                    {
                        self.picked.insert(id);
                    }
                    (Some(id), Op::Select(_) | Op::Phi { .. }, _)
                        if module.globals[id].variable().is_some_and(|it| it.constant)
                            && is_only_loaded(function, own) => {}
                    (Some(id), ..) => drop(self.address_taken.insert(id)),
                    (None, ..) => {
                        let constant = if let Value::Const(id) = operand { Some(id) } else { None };
                        self.take_addresses(module, constant, seen);
                    }
                }
                self.used.extend(root);
            }
        }
    }

    pub fn find(&self, name: &str) -> Option<GlobalId> {
        self.names.get(name).copied()
    }

    pub fn has_constructors(&self) -> bool {
        self.find("llvm.global_ctors").is_some()
    }

    pub fn contents(&self, id: GlobalId) -> Option<Key> {
        self.contents.get(&id).copied()
    }

    pub fn is_used(&self, id: GlobalId) -> bool {
        self.used.contains(&id)
    }

    pub fn is_address_taken(&self, id: GlobalId) -> bool {
        self.address_taken.contains(&id)
    }

    /// Whether some call of the function is never followed.
    pub fn may_be_opaque(&self, module: &Module, id: GlobalId) -> bool {
        !can_follow(None, module.globals[id].function())
            || self.unfollowed.contains(&Some(id))
            || (self.unfollowed.contains(&None) && self.is_pointed_to(id))
    }

    pub fn is_pointed_to(&self, id: GlobalId) -> bool {
        self.address_taken.contains(&id) || self.picked.contains(&id)
    }

    /// Each call of the function names it.
    pub fn is_called_by_name(&self, module: &Module, id: GlobalId) -> bool {
        is_local(module.globals[id].linkage) && !self.is_pointed_to(id)
    }

    /// No pointer to the global can reach other code.
    pub fn is_hidden(&self, module: &Module, id: GlobalId) -> bool {
        is_local(module.globals[id].linkage) && !self.address_taken.contains(&id)
    }

    /// The variable holds the same bytes throughout the program.
    pub fn is_unchanging(&self, module: &Module, id: GlobalId) -> bool {
        module.globals[id].variable().is_none_or(|variable| {
            variable.constant
                || (self.is_hidden(module, id) && !self.stored.contains(&id) && !variable.externally_initialized)
        })
    }
}

/// Whether neither the call nor its callee keeps the body from being run in the call's place.
pub fn can_follow(call: Option<&Call>, callee: Option<&Function>) -> bool {
    call.is_none_or(|it| it.bundles.is_empty() && !it.attributes.has(AttributeKind::ReturnsTwice))
        && callee.is_none_or(|it| !it.variadic && !it.attributes.has(AttributeKind::ReturnsTwice))
}

/// Whether the intrinsic writes through its first argument, reads through its second, and keeps neither.
pub fn is_transfer(intrinsic: Intrinsic) -> bool {
    use Intrinsic::{MemCpy, MemCpyInline, MemMove, MemSet, MemSetInline};
    matches!(intrinsic, MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline)
}

/// Whether `!callback` says how it calls a function that it is given.
pub fn is_broker(global: &Global) -> bool {
    global.metadata.iter().any(|it| it.kind == MetadataKind::Callback)
}

pub fn is_constant(global: &Global) -> bool {
    global.variable().is_some_and(|variable| variable.constant)
}

/// Whether LLVM may take the name that is called to be the C library's.
pub fn is_builtin(name: &str, caller: Option<&Function>, call: &Call, callee: Option<&Function>) -> bool {
    let bars = |caller: &Function| {
        let is_bar = |key: &str| key == "no-builtins" || key.strip_prefix("no-builtin-") == Some(name);
        caller.attributes.0.iter().any(|attribute| is_bar(attribute.name()))
    };
    let is_marked = |kind: AttributeKind| call.attributes.has(kind) || callee.is_some_and(|it| it.attributes.has(kind));
    !caller.is_some_and(bars) && (!is_marked(AttributeKind::NoBuiltin) || call.attributes.has(AttributeKind::Builtin))
}

/// Whether it calls a function of the library that neither keeps nor returns a pointer to a constant.
fn only_reads_strings(module: &Module, caller: &Function, inst: &Inst) -> bool {
    const NAMES: &str = "printf fprintf sprintf snprintf puts fputs fwrite strlen strnlen strcmp strncmp memcmp bcmp strspn \
        strcspn strcpy stpcpy strncpy stpncpy strcat strncat";
    let callee = module.callee(inst).map(|id| &module.globals[id]).filter(|it| !it.is_defined());
    callee.zip(inst.op.call()).is_some_and(|(callee, call)| {
        NAMES.split_ascii_whitespace().any(|name| name == callee.name)
            && is_builtin(&callee.name, Some(caller), call, callee.function())
    })
}

pub fn asks_for_vscale(module: &Module, inst: &Inst) -> bool {
    let counts_parts = || module.callee_name(inst).starts_with("llvm.aarch64.sve.cnt");
    matches!(module.intrinsic(inst), Some(Intrinsic::VScale | Intrinsic::GetVectorLength))
        || (inst.op.call().is_some() && counts_parts())
}

fn is_only_called(function: &Function, pointer: InstId) -> bool {
    let is_callee = |inst: &Inst, position: usize| position == 0 && inst.op.call().is_some();
    function.instructions().all(|(_, inst)| {
        inst.operands.iter().enumerate().all(|(position, &it)| it != Value::Inst(pointer) || is_callee(inst, position))
    })
}

/// Whether the pointer, and all that is selected or computed from it, is only read through.
fn is_only_loaded(function: &Function, pointer: InstId) -> bool {
    let (mut derived, mut next) = (vec![pointer], 0);
    while let Some(&pointer) = derived.get(next) {
        for (id, user) in function.instructions().filter(|it| it.1.operands.contains(&Value::Inst(pointer))) {
            match &user.op {
                Op::Load(access) if !access.volatile => {}
                Op::Gep { .. } | Op::Select(_) | Op::Phi { .. } if derived.contains(&id) => {}
                Op::Gep { .. } | Op::Select(_) | Op::Phi { .. } if derived.len() < MAX_DERIVED => derived.push(id),
                _ => return false,
            }
        }
        next += 1;
    }
    true
}

/// The number that a flag of the module holds.
pub fn module_flag(module: &Module, name: &str) -> Option<u64> {
    named_nodes(module, "llvm.module.flags").iter().find_map(|&flag| {
        let mut operands = module.metadata[flag].operands().skip(1);
        match (operands.next()?, operands.next()?) {
            (Metadata::String(own), Metadata::Const(value)) if own == name.as_bytes() => {
                match &module.consts[*value].kind {
                    ConstKind::Int(number) => number.to_u64(),
                    _ => None,
                }
            }
            _ => None,
        }
    })
}

/// The nodes of named metadata.
pub fn named_nodes<'m>(module: &'m Module, name: &str) -> &'m [MdId] {
    module.named_metadata.iter().find(|(own, _)| own == name).map_or(&[], |(_, nodes)| nodes)
}

pub fn is_local(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Private | Linkage::Internal)
}

/// The initializer of a variable, or what an alias stands for.
pub fn definition(kind: &GlobalKind) -> Option<ConstId> {
    match kind {
        GlobalKind::Variable(variable) => variable.initializer,
        GlobalKind::Alias { target, .. } | GlobalKind::IFunc { resolver: target, .. } => Some(*target),
        GlobalKind::Function(_) => None,
    }
}

/// The global that a pointer is an offset from.
fn underlying_global(module: &Module, function: &Function, mut value: Value) -> Option<GlobalId> {
    // Unreachable code may hold a cycle, and a longer chain counts as taking the address where it is cut.
    for _ in 0..function.insts.len().max(64) {
        value = match value {
            Value::Inst(id) if matches!(function.insts[id].op, Op::Gep { .. }) => function.insts[id].operands[0],
            Value::Const(id) => match &module.consts[id].kind {
                ConstKind::Global(global) => return Some(*global),
                ConstKind::Expr { op: Op::Gep { .. }, operands }
                    if operands[1..].iter().all(|&index| matches!(module.consts[index].kind, ConstKind::Int(_))) =>
                {
                    Value::Const(operands[0])
                }
                _ => return None,
            },
            _ => return None,
        };
    }
    None
}

/// Visits each constant below `roots` that is not yet in `seen`.
pub fn walk_constants(
    module: &Module,
    roots: impl IntoIterator<Item = ConstId>,
    seen: &mut EntitySet<ConstId>,
    mut visit: impl FnMut(&ConstKind),
) {
    let mut pending: Vec<ConstId> = roots.into_iter().collect();
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        let kind = &module.consts[id].kind;
        visit(kind);
        pending.extend(parts_of(kind));
    }
}
