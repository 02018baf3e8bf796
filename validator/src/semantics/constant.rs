//! Constants, constant expressions and initializers.

use super::context::{Context, Exec};
use super::memory::{Initializer, Memory};
use super::operations::{Operation, operate};
use crate::Approximation;
use crate::term::{FALSE, Input, Key, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::{Pair, block, fingerprint, is_interposable};
use gepard_ir::{ConstId, ConstKind, GlobalId, GlobalKind, Module, Type};
use rustc_hash::FxHashMap;

/// Larger initializers are treated as unknown bytes.
const MAX_INITIALIZER_BYTES: u64 = 1 << 16;

/// `Undef` or `Poison`, if the constant is that or has only such members, which LLVM takes to be the same.
fn wholly_undefined(module: &Module, id: ConstId) -> Option<&ConstKind> {
    match &module.consts[id].kind {
        kind @ (ConstKind::Undef | ConstKind::Poison) => Some(kind),
        ConstKind::Aggregate(parts) => {
            let first = wholly_undefined(module, *parts.first()?)?;
            let goes_on = |two: &[ConstId]| two[0] == two[1] || wholly_undefined(module, two[1]) == Some(first);
            parts.windows(2).all(goes_on).then_some(first)
        }
        _ => None,
    }
}

/// Only `indirectbr` gives it a meaning, and it is not null.
pub fn block_address(cx: &Context, function: GlobalId, label: &str) -> Term {
    let is_root = cx.world.pair.roots[cx.side as usize] == function;
    cx.world.word(Key::of(if is_root { "" } else { &cx.module.globals[function].name }).named(label).0 | 1)
}

/// Names a type of exceptions. An alias has the address of its aliasee.
pub fn type_key(module: &Module, ty: ConstId) -> Key {
    let aliasee = |ty: &ConstId| match module.consts[*ty].kind {
        ConstKind::Global(id) => match Pair::exact_definition(module, id)?.kind {
            GlobalKind::Alias { target, .. } => Some(target),
            _ => None,
        },
        _ => None,
    };
    fingerprint(module, std::iter::successors(Some(ty), aliasee).take(module.order.len() + 1).last().unwrap_or(ty))
}

/// What a landing pad gives for an exception of the type with this key. It is not 0, and its low half sets it apart.
pub fn selector(cx: &Context, key: Key) -> Term {
    let (g, any) = (cx.g, |key: Key| cx.world.input(Input::Opaque(key.named("selector")), 16, &[]));
    let number = g.concat(&[any(key), g.xor(any(Key::default()), g.int(16, key.0 >> 48))]);
    g.ite(g.is_zero(number), g.int(32, 1 << 16), number)
}

/// The values of the constants that a run has met.
#[derive(Default)]
pub struct Constants {
    values: FxHashMap<ConstId, Value>,
    /// The aliases that are being resolved, which ends a cycle.
    aliases: Vec<GlobalId>,
}

impl Constants {
    /// Evaluates parts before wholes without recursion, each once.
    pub fn value(&mut self, cx: &mut Context, memory: &Memory, root: ConstId) -> Exec<Value> {
        let mut pending = vec![root];
        while let Some(&id) = pending.last() {
            let parts = cx.module.consts[id].kind.parts();
            let before = pending.len();
            if !self.values.contains_key(&id) {
                pending.extend(parts.iter().filter(|part| !self.values.contains_key(part)));
                if pending.len() > before {
                    continue;
                }
                cx.world.pay();
                // A constant is evaluated once, so it must not depend on where it is first used.
                let (site, guard) = (cx.point.site, cx.guard());
                cx.point.site = Site(cx.side as u64).named("constant").then(id.as_u32().into());
                cx.set_guard(TRUE);
                let value = self.evaluate(cx, memory, id, parts);
                cx.point.site = site;
                cx.set_guard(guard);
                self.values.insert(id, value?);
            }
            pending.pop();
        }
        Ok(self.values[&root].clone())
    }

    fn evaluate(&mut self, cx: &mut Context, memory: &Memory, id: ConstId, parts: &[ConstId]) -> Exec<Value> {
        let (g, module, site) = (cx.g, cx.module, cx.point.site);
        let constant = &module.consts[id];
        let shape = cx.shape(constant.ty)?;
        let part = |(index, part): (u64, &ConstId)| cx.world.use_value(&self.values[part], site.then(index), &[]);
        let values: Vec<Value> = (0..).zip(parts).map(part).collect();
        let leaves = shape.leaves.iter().copied();
        Ok(match &constant.kind {
            ConstKind::Int(bits) if shape.leaves[0] == Leaf::Byte => {
                let number = [Scalar::number(g.constant(bits.clone()), FALSE)];
                let bytes = memory.to_bytes(&number, Leaf::Int(bits.width()));
                bytes
                    .into_iter()
                    .flat_map(|it| [Scalar::number(it.bits, FALSE), memory.zero(Leaf::Provenance)])
                    .collect()
            }
            ConstKind::Bytes(bytes) if shape.leaves.contains(&Leaf::Byte) => bytes
                .iter()
                .flat_map(|&it| [Scalar::number(g.int(8, it.into()), FALSE), memory.zero(Leaf::Provenance)])
                .collect(),
            ConstKind::Int(bits) | ConstKind::Float(bits) => [Scalar::number(g.constant(bits.clone()), FALSE)].into(),
            ConstKind::Zero => leaves.map(|leaf| memory.zero(leaf)).collect(),
            ConstKind::Poison => cx.poison_value(constant.ty)?,
            ConstKind::Undef => {
                (0..).zip(leaves).map(|(index, leaf)| cx.undef(leaf, site.then(index), Key::default())).collect()
            }
            ConstKind::Global(id) => self.address(cx, memory, *id)?,
            ConstKind::Aggregate(_) => values.into_iter().flatten().collect(),
            ConstKind::Bytes(bytes) => bytes.iter().map(|&byte| Scalar::number(g.int(8, byte.into()), FALSE)).collect(),
            ConstKind::Expr { op, .. } => {
                let types: Vec<_> = parts.iter().map(|&part| module.consts[part].ty).collect();
                operate(cx, memory, &Operation { op, ty: constant.ty, types: &types, operands: &values })?
            }
            ConstKind::Other { keyword, .. } if keyword == "splat" => (0..shape.leaves.len() as u64)
                .map(|lane| cx.world.use_value(&values[0], site.named("lane").then(lane), &[])[0])
                .collect(),
            // These stand for a function, and calling them calls it.
            ConstKind::Other { keyword, .. } if keyword == "dso_local_equivalent" || keyword == "no_cfi" => {
                cx.unchecked(fingerprint(module, id), Approximation::ReplacedGlobal);
                values[0].clone()
            }
            ConstKind::Other { label: Some(label), operands, .. } => {
                let ConstKind::Global(function) = module.consts[operands[0]].kind else {
                    return cx.unsupported("this blockaddress");
                };
                cx.doubt(TRUE, Approximation::BlockAddress);
                [cx.world.pointer(block::NONE, block_address(cx, function, label), FALSE)].into()
            }
            ConstKind::Other { keyword, .. } => return cx.unsupported(format!("the constant {keyword}")),
        })
    }

    pub fn address(&mut self, cx: &mut Context, memory: &Memory, id: GlobalId) -> Exec<Value> {
        let (world, global) = (cx.world, &cx.module.globals[id]);
        match (&global.kind, world.pair.shared(cx.side, id)) {
            (GlobalKind::Alias { target, .. }, _)
                if Pair::exact_definition(cx.module, id).is_some() && !self.aliases.contains(&id) =>
            {
                self.aliases.push(id);
                let address = self.value(cx, memory, *target);
                self.aliases.pop();
                // The alias stays with this module's definition, even if its name comes to mean another.
                let aliasee = address.as_ref().ok().and_then(|it| world.pair.global_at(cx.g.value_u64(it[0].block)?));
                if aliasee
                    .and_then(|it| it.ids[cx.side as usize])
                    .is_some_and(|id| is_interposable(cx.module, &cx.module.globals[id]))
                {
                    cx.doubt(TRUE, Approximation::ReplaceableAliasee);
                    cx.gap(Approximation::ReplaceableAliasee);
                }
                address
            }
            (GlobalKind::Variable(_) | GlobalKind::Function(_), Some(shared)) => {
                let (zero, present) = (world.word(0), world.global_extent(shared).present);
                let start = world.pointer(shared.block, zero, FALSE);
                Ok([Scalar::select(cx.g, present, start, memory.zero(Leaf::pointer(global.address_space)))].into())
            }
            _ => cx.unsupported(format!("the address of @{}", global.name)),
        }
    }

    /// `None` if it is too large.
    pub fn initializer(&mut self, cx: &mut Context, memory: &Memory, id: ConstId) -> Exec<Option<Initializer>> {
        let (g, module) = (cx.g, cx.module);
        let zero = memory.number_byte(g.zero(8), FALSE);
        let size = cx.alloc_size(module.consts[id].ty)?;
        if module.consts[id].kind == ConstKind::Zero || size == 0 {
            return Ok(Some(Initializer::Repeated(zero)));
        }
        if size > MAX_INITIALIZER_BYTES {
            return Ok(None);
        }
        // Padding is emitted as zeros, and LLVM folds loads accordingly.
        let mut bytes = vec![zero; size as usize];
        let mut pending = vec![(id, 0)];
        while let Some((id, start)) = pending.pop() {
            let (constant, is_defined) = (&module.consts[id], wholly_undefined(module, id).is_none());
            match (&constant.kind, &module.types[constant.ty]) {
                _ if constant.kind == ConstKind::Zero || cx.alloc_size(constant.ty)? == 0 => {}
                (ConstKind::Bytes(text), _) => {
                    for (slot, &byte) in bytes[start as usize..].iter_mut().zip(text) {
                        *slot = Scalar { bits: g.int(8, byte.into()), ..zero };
                    }
                }
                (ConstKind::Aggregate(parts), Type::Array { element, .. }) if is_defined => {
                    let stride = cx.alloc_size(*element)?;
                    pending.extend((0..).zip(parts).map(|(index, &part)| (part, start + index * stride)));
                }
                (ConstKind::Aggregate(parts), Type::Struct { .. }) if is_defined => {
                    let offset = |index| module.layout.field_offset(&module.types, constant.ty, index).unwrap_or(0);
                    pending.extend(parts.iter().enumerate().map(|(index, &part)| (part, start + offset(index))));
                }
                _ => self.lay_out(cx, memory, id, start, &mut bytes)?,
            }
        }
        Ok(Some(Initializer::Bytes(bytes.into())))
    }

    /// Puts the value of a constant at offset `start` of an initializer.
    fn lay_out(
        &mut self,
        cx: &mut Context,
        memory: &Memory,
        id: ConstId,
        start: u64,
        bytes: &mut [Scalar],
    ) -> Exec<()> {
        let (shape, value) = (cx.shape(cx.module.consts[id].ty)?, self.value(cx, memory, id)?);
        let value = cx.world.use_value(&value, Site(start).named("initializer"), &[]);
        if let Some(kind) = wholly_undefined(cx.module, id) {
            // The padding of such an aggregate is no better defined than its members.
            for index in start..start + shape.size {
                let undef = cx.undef(Leaf::Int(8), Site(cx.side as u64).named("padding").then(index), Key::default());
                bytes[index as usize] = memory.number_byte(undef.bits, cx.g.bool(*kind == ConstKind::Poison));
            }
        }
        let mut rest = &value[..];
        for piece in &shape.pieces {
            let stored = memory.to_bytes(&rest[..piece.lanes], piece.leaf);
            bytes[(start + piece.offset) as usize..][..stored.len()].copy_from_slice(&stored);
            rest = &rest[piece.lanes..];
        }
        Ok(())
    }
}
