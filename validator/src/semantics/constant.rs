//! Constants, constant expressions and initializers.

use crate::semantics::memory::Initializer;
use crate::semantics::operations::Operation;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::{Pair, block};
use gepard_ir::{ConstId, ConstKind, GlobalId, GlobalKind, Module, Type};

/// Larger initializers are treated as unknown bytes.
const MAX_INITIALIZER_BYTES: u64 = 1 << 16;

/// `Undef` or `Poison`, if the constant is that or has only such members, which LLVM takes to be the same.
fn wholly_undefined(module: &Module, id: ConstId) -> Option<&ConstKind> {
    match &module.consts[id].kind {
        kind @ (ConstKind::Undef | ConstKind::Poison) => Some(kind),
        ConstKind::Aggregate(parts) => {
            let first = wholly_undefined(module, *parts.first()?)?;
            parts
                .windows(2)
                .all(|two| two[0] == two[1] || wholly_undefined(module, two[1]) == Some(first))
                .then_some(first)
        }
        _ => None,
    }
}

impl Machine<'_> {
    fn scalar_of(&self, leaf: Leaf, bits: impl FnOnce(u32) -> Term, poison: Term) -> Scalar {
        let bits = bits(leaf.bits(self.world.pair.pointer_bits));
        if leaf.is_pointer() {
            self.out.memory.pointer(block::NONE, bits, poison)
        } else {
            Scalar::number(bits, poison)
        }
    }

    pub(in crate::semantics) fn undef(&self, leaf: Leaf, site: Site, root: Site) -> Scalar {
        let undef = self.world.undef(self.side, site, root, self.world.pair.stored_bits(leaf));
        self.scalar_of(leaf, |width| self.g.zext(undef, width), FALSE)
    }

    pub(in crate::semantics) fn poison(&self, leaf: Leaf) -> Scalar {
        self.scalar_of(leaf, |width| self.g.zero(width), TRUE)
    }

    pub(in crate::semantics) fn poison_value(&mut self, ty: gepard_ir::TypeId) -> Exec<Value> {
        Ok(self.shape(ty)?.leaves.iter().map(|&leaf| self.poison(leaf)).collect())
    }

    pub(in crate::semantics) fn zero(&self, leaf: Leaf) -> Scalar {
        match leaf.space() {
            Some(space) => self.out.memory.pointer_at(space, self.world.word(0), FALSE),
            None => self.scalar_of(leaf, |width| self.g.zero(width), FALSE),
        }
    }

    /// Evaluates parts before wholes without recursion, each once.
    pub(in crate::semantics) fn constant(&mut self, root: ConstId) -> Exec<Value> {
        let mut pending = vec![root];
        while let Some(&id) = pending.last() {
            let parts = match &self.module.consts[id].kind {
                ConstKind::Aggregate(parts) | ConstKind::Expr { operands: parts, .. } => &parts[..],
                _ => &[],
            };
            let before = pending.len();
            if !self.constants.contains_key(&id) {
                pending.extend(parts.iter().filter(|part| !self.constants.contains_key(part)));
                if pending.len() > before {
                    continue;
                }
                self.world.pay();
                // A constant is evaluated once, so it must not depend on where it is first used.
                let saved = (self.site, self.guard);
                self.site = Site(self.side as u64).named("constant").then(id.as_u32().into());
                self.set_guard(TRUE);
                let value = self.evaluate(id, parts);
                self.site = saved.0;
                self.set_guard(saved.1);
                self.constants.insert(id, value?);
            }
            pending.pop();
        }
        Ok(self.constants[&root].clone())
    }

    fn evaluate(&mut self, id: ConstId, parts: &[ConstId]) -> Exec<Value> {
        let module = self.module;
        let constant = &module.consts[id];
        let shape = self.shape(constant.ty)?;
        let part = |(index, part): (usize, &ConstId)| {
            self.world.use_value(&self.constants[part], self.site.then(index as u64), &[])
        };
        let values: Vec<Value> = parts.iter().enumerate().map(part).collect();
        let leaves = shape.leaves.iter().copied();
        Ok(match &constant.kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => {
                [Scalar::number(self.g.constant(bits.clone()), FALSE)].into()
            }
            ConstKind::Zero => leaves.map(|leaf| self.zero(leaf)).collect(),
            ConstKind::Poison => self.poison_value(constant.ty)?,
            ConstKind::Undef => {
                (0..).zip(leaves).map(|(lane, leaf)| self.undef(leaf, self.site.then(lane), Site::default())).collect()
            }
            ConstKind::Global(id) => self.global_address(*id)?,
            ConstKind::Aggregate(_) => values.into_iter().flatten().collect(),
            ConstKind::Bytes(bytes) => {
                bytes.iter().map(|&byte| Scalar::number(self.g.int(8, byte.into()), FALSE)).collect()
            }
            ConstKind::Expr { op, .. } => {
                let types: Vec<_> = parts.iter().map(|&part| module.consts[part].ty).collect();
                self.operate(&Operation { op, ty: constant.ty, types: &types, operands: &values })?
            }
            ConstKind::Other { keyword, .. } => return self.unsupported(format!("the constant {keyword}")),
        })
    }

    pub(in crate::semantics) fn global_address(&mut self, id: GlobalId) -> Exec<Value> {
        let global = &self.module.globals[id];
        match (&global.kind, self.world.pair.shared(self.side, id)) {
            (GlobalKind::Alias { target, .. }, _)
                if Pair::exact_definition(self.module, id).is_some() && !self.stack.contains(&id) =>
            {
                self.stack.push(id);
                let address = self.constant(*target);
                self.stack.pop();
                address
            }
            (GlobalKind::Variable(_) | GlobalKind::Function(_), Some(shared)) => {
                let (memory, zero) = (&self.out.memory, self.world.word(0));
                let present = self.world.global_extent(shared).present;
                Ok([Scalar::select(
                    self.g,
                    present,
                    memory.pointer(shared.block, zero, FALSE),
                    self.zero(Leaf::pointer(global.address_space)),
                )]
                .into())
            }
            _ => self.unsupported(format!("the address of @{}", global.name)),
        }
    }

    /// `None` if it is too large.
    pub(in crate::semantics) fn initializer(&mut self, id: ConstId) -> Exec<Option<Initializer>> {
        let constant = &self.module.consts[id];
        let zero = self.out.memory.number_byte(self.g.zero(8), FALSE);
        let size = self.alloc_size(constant.ty)?;
        if constant.kind == ConstKind::Zero || size == 0 {
            return Ok(Some(Initializer::Repeated(zero)));
        }
        if size > MAX_INITIALIZER_BYTES {
            return Ok(None);
        }
        // Padding is emitted as zeros, and LLVM folds loads accordingly.
        let mut bytes = vec![zero; size as usize];
        let mut pending = vec![(id, 0)];
        while let Some((id, start)) = pending.pop() {
            let (module, constant) = (self.module, &self.module.consts[id]);
            let undefined = wholly_undefined(module, id);
            match (&constant.kind, &module.types[constant.ty]) {
                _ if constant.kind == ConstKind::Zero || self.alloc_size(constant.ty)? == 0 => {}
                (ConstKind::Bytes(text), _) => {
                    for (slot, &byte) in bytes[start as usize..].iter_mut().zip(text) {
                        *slot = Scalar { bits: self.g.int(8, byte.into()), ..zero };
                    }
                }
                (ConstKind::Aggregate(parts), Type::Array { element, .. }) if undefined.is_none() => {
                    let stride = self.alloc_size(*element)?;
                    pending.extend((0..).zip(parts).map(|(index, &part)| (part, start + index * stride)));
                }
                (ConstKind::Aggregate(parts), Type::Struct { .. }) if undefined.is_none() => {
                    let offset =
                        |index: usize| module.layout.field_offset(&module.types, constant.ty, index).unwrap_or(0);
                    pending.extend(parts.iter().enumerate().map(|(index, &part)| (part, start + offset(index))));
                }
                _ => {
                    let (shape, value) = (self.shape(constant.ty)?, self.constant(id)?);
                    let value = self.world.use_value(&value, Site(start).named("initializer"), &[]);
                    if let Some(kind) = undefined {
                        // The padding of such an aggregate is no better defined than its members.
                        for index in start..start + shape.size {
                            let undef = self.undef(
                                Leaf::Int(8),
                                Site(self.side as u64).named("padding").then(index),
                                Site::default(),
                            );
                            bytes[index as usize] =
                                self.out.memory.number_byte(undef.bits, self.g.bool(*kind == ConstKind::Poison));
                        }
                    }
                    let mut rest = &value[..];
                    for piece in &shape.pieces {
                        let stored = self.out.memory.to_bytes(&rest[..piece.lanes], piece.leaf);
                        bytes[(start + piece.offset) as usize..][..stored.len()].copy_from_slice(&stored);
                        rest = &rest[piece.lanes..];
                    }
                }
            }
        }
        Ok(Some(Initializer::Bytes(bytes.into())))
    }
}
