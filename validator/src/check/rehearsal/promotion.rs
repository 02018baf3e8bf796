//! Putting values in the place of the slots that the target no longer has, where each part of a slot is only loaded and
//! stored, whole and as one type.

use crate::semantics::Plan;
use gepard_ir::{BlockId, Cfg, ConstKind, Function, Inst, InstId, Module, Op, TypeId, Value};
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

fn allocas(function: &Function) -> impl Iterator<Item = (InstId, &Inst)> {
    function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Alloca { .. }))
}

pub fn lost_slots(module: &Module, function: &Function, target: &Function) -> Vec<Slot> {
    if allocas(function).count() <= allocas(target).count() {
        return Vec::new();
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
