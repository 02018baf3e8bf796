//! Globals and constants.

use super::control::block_address;
use super::floats;
use super::{Exit, Machine};
use crate::dice::scramble;
use crate::link;
use crate::memory::{Byte, SLOT, Storage};
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if, size_of, undefined_if};
use gepard_ir::{ConstId, ConstKind, Global, GlobalId, GlobalKind, Module, Type};

/// The slots below this one are for the context's buffers.
const FIRST_SYMBOL_SLOT: u64 = 16;

fn alignment(module: &Module, global: &Global) -> u64 {
    let Module { types, layout, .. } = module;
    global.align.unwrap_or_else(|| match global.variable() {
        Some(variable) if variable.initializer.is_none() => layout.abi_align(types, variable.ty),
        // LLVM gives a large variable at least 16.
        Some(variable) if layout.alloc_size(types, variable.ty) <= Some(16) => {
            layout.preferred_align(types, variable.ty)
        }
        _ => 16,
    })
}

impl Machine<'_> {
    pub(crate) fn lay_out_globals(&mut self) -> Step {
        let layout = &self.module.layout;
        cannot_say_if(layout.big_endian() || layout.pointer_bits(0) != 64 || layout.index_bits(0) != 64, "a layout")?;
        cannot_say_if(layout.is_non_integral(0) || !self.module.asm.is_empty(), "a module")?;
        self.lay_out(|global| !global.is_reserved() || global.function().is_some())
    }

    pub(crate) fn start_thread(&mut self) -> Step {
        self.lay_out(|global| global.thread_local.is_some())
    }

    fn lay_out(&mut self, is_wanted: impl Fn(&Global) -> bool) -> Step {
        let module = self.module;
        let wanted = || module.order.iter().copied().filter(|&id| is_wanted(&module.globals[id]));
        wanted().try_for_each(|id| self.place(id))?;
        for id in wanted() {
            let Some(variable) = module.globals[id].variable() else { continue };
            let Some(initializer) = variable.initializer.filter(|_| size_of(module, variable.ty) != Ok(0)) else {
                continue;
            };
            let value = self.constant(initializer)?;
            let bytes = self.encode(variable.ty, &value)?;
            // In practice padding is zero, which the target may count on.
            let is_kept = |byte: &Byte| self.is_source() || byte.value.undef == 0;
            let bytes: Vec<_> = bytes.into_iter().map(|byte| is_kept(&byte).then_some(byte)).collect();
            for (cell, byte) in self.objects[self.globals[&id]].cells.iter_mut().zip(bytes) {
                cell.byte = byte.unwrap_or(cell.byte);
            }
        }
        Ok(())
    }

    fn place(&mut self, id: GlobalId) -> Step {
        let (global, source) = (&self.module.globals[id], self.source().module);
        let original = source.order.iter().position(|&it| source.globals[it].name == global.name);
        let original = original.map(|position| (position as u64, &source.globals[source.order[position]]));
        let (storage, size) = match &global.kind {
            GlobalKind::Function(_) => (Storage::Code(Some(id)), 0),
            GlobalKind::Variable(variable) => {
                // The source says what a declared variable is.
                let is_declared = variable.initializer.is_none();
                let declared = original.filter(|(_, it)| !it.is_defined()).and_then(|(_, it)| it.variable());
                cannot_say_if(is_declared != declared.is_some(), "a variable that only one side defines")?;
                let size = declared.map_or(size_of(self.module, variable.ty), |it| size_of(source, it.ty))?;
                let is_constant = variable.constant || declared.is_some_and(|it| it.constant);
                (if is_constant { Storage::Constant } else { Storage::Static }, size)
            }
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => return Ok(()),
        };
        cannot_say_if(global.address_space != 0, "an address space")?;
        let align = alignment(self.module, global);
        let contents = original.filter(|_| !global.is_defined()).map_or(0, |(at, _)| scramble(self.context.seed ^ at));
        self.allocate(storage, size, align, Byte::number(Scalar::new(Kind::BYTE, contents)))?;
        self.globals.insert(id, self.objects.len() - 1);
        let object = self.objects.last_mut().expect("it was just made");
        object.may_merge = global.unnamed_addr.is_some();

        // The linker places what other modules can name, as the source asks it to.
        let is_shared = |it: &Global| !link::is_local(it) && it.thread_local.is_none() && it.unnamed_addr.is_none();
        if let Some((position, original)) = original.filter(|(_, it)| is_shared(it)) {
            let placed = alignment(source, original);
            if align > placed && global.variable().is_some() {
                undefined_if(!global.is_defined(), "a declaration claims more alignment than its definition has")?;
                return Err(Stop::CannotSay("a variable that moves"));
            }
            object.base = SLOT * (FIRST_SYMBOL_SLOT + position) + placed;
            object.floats_at = None;
        }
        Ok(())
    }

    pub(crate) fn global(&mut self, id: GlobalId) -> Step<Scalar> {
        match self.globals.get(&id) {
            Some(&object) => Ok(self.pointer_to(object)),
            None => Err(Stop::CannotSay("an alias or a reserved variable")),
        }
    }

    pub(super) fn constant(&mut self, id: ConstId) -> Step<Value> {
        let (module, ty) = (self.module, self.module.consts[id].ty);
        let filled = |leaf: &dyn Fn(Kind) -> Scalar| Value::build(module, ty, &mut |kind, _| Ok(leaf(kind)));
        match &module.consts[id].kind {
            ConstKind::Float(bits) => Ok(floats::from_bits(floats::kind_of(module, ty)?, bits.to_u128().unwrap_or(0))),
            ConstKind::Int(number) if matches!(module.types[ty], Type::Byte(_)) => {
                Value::build(module, ty, &mut |kind, at| {
                    Ok(Scalar::new(kind, number.extract(8 * at as u32, 8).to_u64().unwrap_or(0)))
                })
            }
            ConstKind::Other { keyword, operands, .. } if keyword == "splat" => {
                Ok(Value::Aggregate(vec![self.constant(operands[0])?; filled(&Scalar::poison)?.lanes()?.len()]))
            }
            ConstKind::Other { keyword, label: Some(label), .. } if keyword == "blockaddress" => {
                Ok(Scalar::new(Kind::Pointer, block_address(label)).into())
            }
            ConstKind::Int(number) => filled(&|kind| Scalar::new(kind, number.to_u64().unwrap_or(0))),
            ConstKind::Zero => filled(&|kind| Scalar::new(kind, 0)),
            ConstKind::Undef => filled(&Scalar::undef),
            ConstKind::Poison => filled(&Scalar::poison),
            ConstKind::Global(global) => self.global(*global).map(Value::Scalar),
            ConstKind::Bytes(bytes) => {
                Ok(Value::Aggregate(bytes.iter().map(|&it| Scalar::new(Kind::BYTE, it.into()).into()).collect()))
            }
            ConstKind::Aggregate(parts) => self.constants(parts).map(Value::Aggregate),
            ConstKind::Expr { op, operands } => {
                let types: Vec<_> = operands.iter().map(|&it| module.consts[it].ty).collect();
                let operands = self.constants(operands)?;
                self.compute(op, ty, &types, &operands)
            }
            _ => Err(Stop::CannotSay("a constant")),
        }
    }

    fn constants(&mut self, ids: &[ConstId]) -> Step<Vec<Value>> {
        ids.iter().map(|&id| self.constant(id)).collect()
    }

    /// Runs the constructor or the destructor, if there is one.
    pub(crate) fn run_listed(&mut self, list: &str) -> Step {
        let entry = match link::listed(self.module, list) {
            [] => return Ok(()),
            [entry] => self.constant(*entry)?.leaves(),
            _ => return Err(Stop::CannotSay("an order of constructors")),
        };
        let [_priority, function, Scalar::NULL] = entry[..] else {
            return Err(Stop::CannotSay("a constructor's data"));
        };
        match self.call_from_outside(function, Vec::new())? {
            Exit::Returned(_) => Ok(()),
            Exit::Unwound(_) => Err(Stop::CannotSay("a constructor that throws")),
        }
    }
}
