//! What a version of LLVM cannot express, even as the printer converts it.
//!
//! Debug information has no meaning and is not examined.

use super::older;
use crate::spelling::keywords::{FLAGS, keywords_of};
use crate::walk::ConstWalk;
use crate::{
    AtomicOp, Attribute, AttributeKind, Attributes, BinaryOp, CastOp, ConstId, ConstKind, Feature, Function, Global,
    Inst, Intrinsic, MetadataKind, Module, Op, Type, Value, Version, spell_global,
};

/// The construct, as the error.
type Check = Result<(), String>;

impl Module {
    /// Names the first construct that this version cannot express, with its line if it has one.
    pub fn unsupported_by(&self, version: Version) -> Option<String> {
        let mut checker = Checker { module: self, version, constants: ConstWalk::default() };
        let at = |line: u32| {
            move |construct: String| if line > 0 { format!("{construct} on line {line}") } else { construct }
        };
        let mut globals = self.order.iter().map(|&id| &self.globals[id]);
        let checked = globals.try_for_each(|global| {
            checker.global(global).map_err(at(global.line))?;
            let Some(function) = global.function() else { return Ok(()) };
            function.instructions().try_for_each(|(_, inst)| checker.inst(function, inst).map_err(at(inst.line)))
        });
        checked.and_then(|()| checker.types()).and_then(|()| checker.header()).err()
    }
}

struct Checker<'a> {
    module: &'a Module,
    version: Version,
    constants: ConstWalk,
}

impl Checker<'_> {
    fn needs(&self, feature: Feature, construct: impl FnOnce() -> String) -> Check {
        if self.version.has(feature) { Ok(()) } else { Err(construct()) }
    }

    fn header(&self) -> Check {
        if self.module.asm.iter().any(|asm| asm.properties.is_some()) {
            self.needs(Feature::ModuleAsmProperties, || "`module asm` with properties".to_owned())?;
        }
        self.module.layout.features().iter().try_for_each(|&it| self.needs(it, || "this data layout".to_owned()))
    }

    fn types(&self) -> Check {
        self.module.types.iter().try_for_each(|(_, ty)| match ty {
            Type::Target(text) if text.starts_with("target") => {
                self.needs(Feature::TargetTypes, || format!("the type `{text}`"))
            }
            Type::Byte(bits) => self.needs(Feature::ByteType, || format!("the type `b{bits}`")),
            Type::Target(text) if text == "x86_mmx" => self.needs(Feature::MmxType, || format!("the type `{text}`")),
            _ => Ok(()),
        })
    }

    fn global(&mut self, global: &Global) -> Check {
        self.constants.add(global.constants());
        self.pending_constants()?;
        if global.symbol.code_model.is_some() {
            self.needs(Feature::CodeModel, || "`code_model`".to_owned())?;
        }
        if global.symbol.preferred_align.is_some() {
            self.needs(Feature::PreferredAlignment, || "`prefalign`".to_owned())?;
        }
        let Some(function) = global.function() else { return Ok(()) };
        let params = function.params.iter().map(|param| &param.attributes);
        [&function.attributes, &function.ret_attributes]
            .into_iter()
            .chain(params)
            .try_for_each(|list| self.attributes(list))
    }

    fn attributes(&self, attributes: &Attributes) -> Check {
        for attribute in &attributes.0 {
            let construct = || format!("this `{}` attribute", attribute.name());
            let feature = match attribute {
                Attribute::Text(..) => continue,
                Attribute::Memory(effects) if older::names_target_memory(effects) => Feature::TargetMemory,
                Attribute::Memory(effects) if effects.errno != effects.other => Feature::ErrnoMemory,
                Attribute::Memory(effects) if older::memory_attributes(effects).is_some() => continue,
                Attribute::Captures { other, ret } if other == ret && (other.is_empty() || other.is_all()) => continue,
                Attribute::Other(AttributeKind::DeadOnReturn, _) => Feature::SizedDeadOnReturn,
                // A version newer than the table may have any keyword.
                Attribute::Unknown { .. } if self.version > Version::NEWEST => continue,
                _ if attribute.kind().is_some_and(|kind| kind.exists_in(self.version)) => continue,
                _ => return Err(construct()),
            };
            self.needs(feature, construct)?;
        }
        Ok(())
    }

    fn inst(&mut self, function: &Function, inst: &Inst) -> Check {
        self.constants.add(function.constants_of(inst));
        self.pending_constants()?;
        self.operation(&inst.op)?;
        if self.module.types.lanes(inst.ty).is_some()
            && inst.metadata.iter().any(|attachment| attachment.kind == MetadataKind::Range)
        {
            self.needs(Feature::RangeOnVectors, || "`!range` on a vector".to_owned())?;
        }
        if let Op::Load(access) | Op::Store(access) = &inst.op {
            let ty = if let [value, _] = inst.operands[..] { self.module.type_of(function, value) } else { inst.ty };
            if access.atomic.is_some() && self.module.types.lanes(ty).is_some() {
                self.needs(Feature::AtomicVectorAccess, || "an atomic access of a vector".to_owned())?;
            }
        }
        if let (Op::AtomicRmw { .. }, Type::Vector { .. }) = (&inst.op, &self.module.types[inst.ty])
            && self.module.types.int_bits(inst.ty).is_some()
        {
            self.needs(Feature::AtomicIntegerVectors, || "`atomicrmw` on a vector of integers".to_owned())?;
        }
        let Some(call) = inst.op.call() else { return Ok(()) };
        [&call.attributes, &call.ret].into_iter().chain(&call.args).try_for_each(|list| self.attributes(list))?;
        let Some(intrinsic) = self.module.intrinsic(inst) else { return Ok(()) };
        let name = self.module.callee_name(inst);
        if !intrinsic.is_known_as(name, self.version) && !intrinsic.is_debug() {
            return Err(format!("`{}`", spell_global(name)));
        }
        use Intrinsic::{MaskedGather, MaskedLoad, MaskedScatter, MaskedStore};
        if matches!(intrinsic, MaskedLoad | MaskedStore | MaskedGather | MaskedScatter) && call.args.len() == 3 {
            self.needs(Feature::MaskedAlignAttribute, || format!("`{}`", spell_global(name)))?;
        }
        if let (Intrinsic::PtrMask, &[_, pointer, mask]) = (intrinsic, &inst.operands[..]) {
            let (types, type_of) = (&self.module.types, |value| self.module.type_of(function, value));
            let Type::Ptr(space) = types[types.scalar(type_of(pointer))] else { return Ok(()) };
            if self.version.has(Feature::IndexWidePtrMask)
                && types.int_bits(type_of(mask)) != Some(self.module.layout.index_bits(space))
            {
                return Err("a `ptrmask` whose mask is not as wide as an index".to_owned());
            }
        }
        if self.version.has(Feature::UnsizedLifetime)
            && intrinsic.is_lifetime_marker()
            && !self.marks_slot(function, &inst.operands[1..=call.args.len()])
        {
            return Err("a lifetime marker on what is not an alloca".to_owned());
        }
        Ok(())
    }

    /// Whether a lifetime marker's pointer is an alloca or poison. LLVM looks through casts when it upgrades a marker
    /// with a size.
    fn marks_slot(&self, function: &Function, args: &[Value]) -> bool {
        let Some(mut pointer) = args.last().copied() else { return true };
        let through_casts = args.len() == 2;
        const MAX_CASTS: usize = 32;
        let kind = |value: &Value| {
            if let Value::Const(constant) = value { Some(&self.module.consts[*constant].kind) } else { None }
        };
        let is_zero = |index: &Value| matches!(kind(index), Some(ConstKind::Int(value)) if value.is_zero());
        for _ in 0..MAX_CASTS {
            let Value::Inst(inst) = pointer else { break };
            match (&function.insts[inst].op, &function.insts[inst].operands[..]) {
                (Op::Alloca { .. }, _) => return true,
                (Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _) | Op::Gep { .. }, [base, indices @ ..])
                    if through_casts && indices.iter().all(is_zero) =>
                {
                    pointer = *base
                }
                _ => break,
            }
        }
        kind(&pointer) == Some(&ConstKind::Poison)
    }

    fn operation(&self, op: &Op) -> Check {
        match op {
            Op::Cast(CastOp::PtrToAddr, _) => self.needs(Feature::PtrToAddr, || "`ptrtoaddr`".to_owned()),
            Op::AtomicRmw { operation, .. } => {
                let feature = match operation {
                    AtomicOp::UIncWrap | AtomicOp::UDecWrap => Feature::AtomicWrap,
                    AtomicOp::USubCond | AtomicOp::USubSat => Feature::AtomicGuardedSub,
                    AtomicOp::FMaximum | AtomicOp::FMinimum => Feature::AtomicMaximum,
                    AtomicOp::FMaximumNum | AtomicOp::FMinimumNum => Feature::AtomicMaximumNum,
                    _ => return Ok(()),
                };
                self.needs(feature, || format!("`atomicrmw {operation}`"))
            }
            _ => match keywords_of(FLAGS, op.flags() - op.allowed_flags(self.version)).next() {
                Some(flag) => Err(format!("`{} {flag}`", op.keyword())),
                None => Ok(()),
            },
        }
    }

    fn pending_constants(&mut self) -> Check {
        while let Some(constant) = self.constants.next(&self.module.consts) {
            match &self.module.consts[constant].kind {
                ConstKind::Expr { op, operands } => self.expression(op, operands)?,
                ConstKind::Other { keyword, .. } if keyword == "splat" => {
                    self.needs(Feature::Splat, || "a scalable `splat`".to_owned())?
                }
                ConstKind::Other { keyword, .. } if keyword == "ptrauth" => {
                    self.needs(Feature::PtrAuthConstant, || "`ptrauth`".to_owned())?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn expression(&self, op: &Op, operands: &[ConstId]) -> Check {
        use {BinaryOp::*, CastOp::*};
        let exists = match op {
            Op::Binary(Add | Sub | Xor, _)
            | Op::Cast(Trunc | BitCast | PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast, _) => true,
            Op::Gep { .. } | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector(_) => true,
            Op::Binary(Mul, _) => self.version.has(Feature::MulExpression),
            Op::Binary(Shl, _) | Op::ICmp(..) | Op::FCmp(..) => self.version.has(Feature::ShlAndCompareExpressions),
            Op::Binary(LShr | AShr | And | Or, _) | Op::Cast(..) => {
                self.version.has(Feature::LogicAndExtensionExpressions)
            }
            Op::Select(_) => self.version.has(Feature::SelectExpression),
            Op::FNeg(_) => self.version.has(Feature::FNegExpression),
            _ => false,
        };
        if !exists {
            return Err(format!("`{}` as a constant expression", op.keyword()));
        }
        if !op.flags().is_empty() && !matches!(op, Op::Binary(Add | Sub | Mul | Shl | LShr | AShr, _) | Op::Gep { .. })
        {
            return Err(format!("a flag on the constant expression `{}`", op.keyword()));
        }
        if let (&Op::Gep { source, in_range: Some(range), .. }, [_, indices @ ..]) = (op, operands)
            && older::in_range(self.module, self.version, range, source, indices).is_none()
        {
            return Err("this `inrange`".to_owned());
        }
        self.operation(op)
    }
}
