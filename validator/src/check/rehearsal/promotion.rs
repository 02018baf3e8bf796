//! Putting values in the place of slots, where each part of a slot is only loaded and stored, whole and as one type.

use crate::semantics::{Lifetime, Plan, is_plain_tag, markers_are_plain};
use gepard_ir::{
    Attribute, AttributeKind, BlockId, Cfg, ConstId, ConstKind, Function, Inst, InstId, Intrinsic, MetadataKind,
    Module, Op, Type, TypeId, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub struct Slot {
    name: Option<String>,
    /// The type and the accesses at each offset.
    parts: BTreeMap<u64, (TypeId, Vec<InstId>)>,
    markers: Vec<InstId>,
    /// The alloca, and the GEPs on it.
    pointers: Vec<InstId>,
}

impl Slot {
    fn new(module: &Module, function: &Function, plan: &Plan, alloca: InstId) -> Option<Self> {
        let Inst { op: Op::Alloca { ty, inalloca: false, swifterror: false, .. }, operands, name, .. } =
            &function.insts[alloca]
        else {
            return None;
        };
        let mut slot = Self { name: name.clone(), parts: BTreeMap::new(), markers: Vec::new(), pointers: Vec::new() };
        let mut pending = vec![(alloca, 0)];
        while let Some((pointer, offset)) = pending.pop() {
            slot.pointers.push(pointer);
            for &id in plan.users(pointer) {
                let user = &function.insts[id];
                let ty = match &user.op {
                    Op::Load(access) | Op::Store(access) if access.volatile || access.atomic.is_some() => return None,
                    Op::Load(_) => user.ty,
                    Op::Store(_) if user.operands[0] != Value::Inst(pointer) => {
                        module.type_of(function, user.operands[0])
                    }
                    Op::Gep { source, .. } if user.ty == function.insts[alloca].ty => {
                        let distance = module.constant_offset(*source, &user.operands[1..])?;
                        pending.push((id, u32::try_from(distance).ok()?.checked_add(offset)?));
                        continue;
                    }
                    Op::Call(_) if pointer == alloca && module.intrinsic(user)?.is_lifetime_marker() => {
                        slot.markers.push(id);
                        continue;
                    }
                    _ => return None,
                };
                let (first, accesses) = slot.parts.entry(offset.into()).or_insert((ty, Vec::new()));
                (*first == ty && !module.types.is_scalable(ty)).then(|| accesses.push(id))?;
            }
        }
        let mut end = 0;
        for (&offset, &(ty, _)) in &slot.parts {
            end = (offset >= end).then_some(offset)? + module.layout.store_size(&module.types, ty)?;
        }
        (operands.is_empty() && end <= module.layout.alloc_size(&module.types, *ty)?).then_some(slot)
    }
}

impl Slot {
    /// Whether its instructions can neither have UB nor add poison, so that values in its place change nothing at all.
    fn is_harmless(&self, module: &Module, function: &Function, plan: &Plan) -> bool {
        let (alloca, insts) = (self.pointers[0], &function.insts);
        let Op::Alloca { ty, align: Some(slot_align), .. } = insts[alloca].op else { return false };
        let lifetime = Lifetime::new(module, function, plan, alloca);
        let accesses: FxHashSet<InstId> = self.parts.values().flat_map(|part| &part.1).copied().collect();
        let is_in_life = |&block: &BlockId| {
            let insts = &function.blocks[block].insts;
            (0..insts.len())
                .filter(|&at| accesses.contains(&insts[at]))
                .all(|at| lifetime.after(block, &insts[..at]) == Some(true))
        };
        let claims = |id: InstId| insts[id].metadata.iter().filter(|it| it.kind != MetadataKind::Dbg);
        let is_plain = |(&offset, (_, accesses)): (&u64, &(TypeId, Vec<InstId>))| {
            let first = accesses.iter().flat_map(|&id| claims(id)).next();
            accesses.iter().all(|&id| {
                let (Op::Load(access) | Op::Store(access)) = &insts[id].op else { return false };
                access.align.is_some_and(|it| it <= slot_align && offset.is_multiple_of(it))
                    && claims(id)
                        .all(|it| it.kind == MetadataKind::Tbaa && Some(it) == first && is_plain_tag(module, it.node))
            })
        };
        let is_bare = |&marker: &InstId| {
            let is_trivial = |it: &Attribute| match it.kind() {
                Some(AttributeKind::NonNull) => !function.attributes.has(AttributeKind::NullPointerIsValid),
                kind => kind == Some(AttributeKind::NoUnwind),
            };
            let mut attributes =
                insts[marker].op.call().into_iter().flat_map(|it| it.args.iter().chain([&it.attributes]));
            insts[marker]
                .op
                .call()
                .is_some_and(|it| it.bundles.is_empty() && it.tail.is_none() && it.convention == Default::default())
                && claims(marker).next().is_none()
                && attributes.all(|it| it.0.iter().all(is_trivial))
        };
        let stays_inside = |&id: &InstId| {
            let is_forward = |&index: &Value| matches!(index, Value::Const(id) if is_small_number(module, id));
            insts[id].operands[1..].iter().all(is_forward)
        };
        module.types[insts[alloca].ty] == Type::Ptr(0)
            && module
                .layout
                .alloc_size(&module.types, ty)
                .is_some_and(|size| size >> (module.layout.index_bits(0) / 2) == 0)
            && self.pointers[1..].iter().all(stays_inside)
            && self.parts.iter().all(is_plain)
            && self.markers.iter().all(is_bare)
            && function.order.iter().all(is_in_life)
    }
}

fn is_small_number(module: &Module, id: ConstId) -> bool {
    match &module.consts[id].kind {
        ConstKind::Int(number) => number.to_i64().is_some_and(|it| (0..1 << 16).contains(&it)),
        kind => *kind == ConstKind::Zero,
    }
}

/// Those that the target can do without and stay the same function.
pub fn harmless_slots(module: &Module, function: &Function) -> Vec<Slot> {
    // These tell a constant from a load that gives it.
    let looks_at_spelling = |(_, inst): (_, &Inst)| {
        matches!(module.intrinsic(inst), Some(Intrinsic::IsConstant | Intrinsic::ObjectSize))
            || (inst.op.call().is_some() && matches!(inst.operands[0], Value::Special(_)))
    };
    if allocas(function).next().is_none()
        || function.instructions().any(looks_at_spelling)
        || !markers_are_plain(module, function)
    {
        return Vec::new();
    }
    let (plan, entry) = (Plan::new(module, function), &function.blocks[function.order[0]].insts);
    let slots = allocas(function)
        .filter(|it| entry.contains(&it.0))
        .filter_map(|(id, _)| Slot::new(module, function, &plan, id));
    slots.filter(|slot| slot.is_harmless(module, function, &plan)).collect()
}

fn allocas(function: &Function) -> impl Iterator<Item = (InstId, &Inst)> {
    function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Alloca { .. }))
}

/// `is_plainer` says that the target has been rid of its harmless slots.
pub fn lost_slots(module: &Module, function: &Function, target: &Function, is_plainer: bool) -> Vec<Slot> {
    let harmless = if is_plainer { harmless_slots(module, function) } else { Vec::new() };
    if allocas(function).count() - harmless.len() <= allocas(target).count() {
        return harmless;
    }
    let kept: FxHashSet<&str> = allocas(target).filter_map(|(_, inst)| inst.name.as_deref()).collect();
    let (plan, entry) = (Plan::new(module, function), &function.blocks[function.order[0]].insts);
    let is_lost =
        |(id, inst): &(InstId, &Inst)| entry.contains(id) && inst.name.as_deref().is_none_or(|it| !kept.contains(it));
    allocas(function).filter(is_lost).filter_map(|(id, _)| Slot::new(module, function, &plan, id)).collect()
}

struct Promoter<'p> {
    function: &'p mut Function,
    cfg: Cfg,
    /// Each instruction's block, and its position there.
    places: FxHashMap<InstId, (BlockId, usize)>,
    /// What each load gives, which may be another load.
    loaded: FxHashMap<InstId, Value>,
    phis: Vec<(BlockId, InstId)>,
}

impl Promoter<'_> {
    /// `events` are the part's accesses and its slot's lifetime markers.
    fn promote_part(&mut self, phi: &Inst, undef: Value, mut events: Vec<InstId>) {
        events.retain(|id| self.cfg.is_reachable(self.places[id].0));
        events.sort_by_key(|id| self.places[id]);
        // A block's phi stands for what the part holds on entry to it. Most turn out to be copies.
        let (mut at_start, mut at_end, mut pending) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        let mut on_entry =
            |function: &mut Function, pending: &mut Vec<_>, block: BlockId| match block == function.order[0] {
                true => undef,
                false => *at_start.entry(block).or_insert_with(|| {
                    let id = function.insts.push(phi.clone());
                    pending.push((block, id));
                    Value::Inst(id)
                }),
            };
        for id in events {
            let block = self.places[&id].0;
            let held = match self.function.insts[id].op {
                Op::Store(_) => self.function.insts[id].operands[0],
                Op::Load(_) => {
                    let held =
                        at_end.get(&block).copied().unwrap_or_else(|| on_entry(self.function, &mut pending, block));
                    self.loaded.insert(id, held);
                    held
                }
                _ => undef,
            };
            at_end.insert(block, held);
        }
        while let Some((block, id)) = pending.pop() {
            let blocks: Vec<BlockId> = self.cfg.predecessors(block).to_vec();
            let incoming = |from: &BlockId| {
                at_end.get(from).copied().unwrap_or_else(|| on_entry(self.function, &mut pending, *from))
            };
            self.function.insts[id].operands = blocks.iter().map(incoming).collect();
            self.function.insts[id].op = Op::Phi { blocks, flags: Default::default() };
            self.phis.push((block, id));
        }
    }
}

/// Replaces the uses of these instructions, and removes them.
fn replace(function: &mut Function, replacements: &FxHashMap<InstId, Value>) {
    for block in function.blocks.values_mut() {
        block.insts.retain(|id| !replacements.contains_key(id));
        for &id in &block.insts {
            for operand in &mut function.insts[id].operands {
                while let Value::Inst(old) = *operand
                    && let Some(&new) = replacements.get(&old)
                {
                    *operand = new;
                }
            }
        }
    }
}

pub fn promote(module: &mut Module, function: &mut Function, slots: Vec<Slot>) {
    let positions =
        |&block: &BlockId| function.blocks[block].insts.iter().enumerate().map(move |(at, &id)| (id, (block, at)));
    let places = function.order.iter().flat_map(positions).collect();
    function.remove_unreachable_blocks();
    let first_new = function.insts.next_key();
    let mut promoter =
        Promoter { cfg: Cfg::new(function), function, places, loaded: FxHashMap::default(), phis: Vec::new() };
    let mut removed = FxHashSet::default();
    for Slot { name, parts, markers, pointers } in slots {
        for (ty, accesses) in parts.into_values() {
            let phi = Inst { name: name.clone(), ..Inst::new(Op::Unreachable, ty, []) };
            let undef = Value::Const(module.consts.intern(ty, ConstKind::Undef));
            promoter.promote_part(&phi, undef, [&accesses[..], &markers].concat());
            removed.extend(accesses);
        }
        removed.extend(markers.into_iter().chain(pointers));
    }
    let Promoter { function, cfg, loaded, phis, .. } = promoter;
    phis.into_iter().for_each(|(block, id)| function.blocks[block].insts.insert(0, id));
    function.blocks.values_mut().for_each(|block| block.insts.retain(|id| !removed.contains(id)));
    replace(function, &loaded);
    let mut copies = function.copying_phis(&cfg);
    copies.retain(|&id, _| id >= first_new);
    replace(function, &copies);
}
