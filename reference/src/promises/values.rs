//! Attributes and metadata that speak of one value.

use super::Touch;
use crate::machine::Machine;
use crate::value::{Scalar, Step, Stop, Value, size_of, undefined_if};
use gepard_ir::{ApInt, Attribute, AttributeKind, ConstKind, Feature, Inst, MdId, Metadata, MetadataKind, Module};

fn is_within(value: Scalar, start: &ApInt, end: &ApInt) -> bool {
    let [start, end] = [start, end].map(|bound| bound.to_u64().unwrap_or(0));
    value.bits.wrapping_sub(start) & value.kind.ones() < end.wrapping_sub(start) & value.kind.ones()
}

fn numbers(module: &Module, node: MdId) -> Vec<&ApInt> {
    let constants = module.metadata[node].operands().filter_map(|operand| match operand {
        Metadata::Const(id) => Some(&module.consts[*id].kind),
        _ => None,
    });
    constants.filter_map(|constant| if let ConstKind::Int(number) = constant { Some(number) } else { None }).collect()
}

impl<'a> Machine<'a> {
    /// Makes the value poison unless it passes the test. With undef bits, the source may fail and the target pass.
    fn require(&self, value: &Value, test: impl Fn(Scalar) -> bool) -> Step<Value> {
        value.try_map(&mut |it| Ok(it.poisoned_if(if it.undef == 0 { !test(it) } else { self.is_source() })))
    }

    pub(crate) fn hold_to_attributes<'b>(
        &mut self,
        mut value: Value,
        attributes: impl Iterator<Item = &'b Attribute>,
    ) -> Step<Value> {
        use AttributeKind::*;
        let (mut must_be_defined, mut length) = (false, 0);
        let mut is_lasting = !self.program.version.has(Feature::DereferenceableAtPoint);
        for attribute in attributes {
            match *attribute {
                Attribute::Flag(NonNull) => value = self.require(&value, |it| !self.may_be_null(it))?,
                Attribute::Int(Align, align) => value = self.require(&value, |it| self.is_aligned(it, align))?,
                Attribute::Range(ref start, ref end) => value = self.require(&value, |it| is_within(it, start, end))?,
                Attribute::NoFpClass(_) => self.doubtful_if(true, "nofpclass")?,
                Attribute::Flag(NoUndef) => must_be_defined = true,
                Attribute::Int(Dereferenceable, bytes) => length = length.max(bytes),
                Attribute::Int(DereferenceableOrNull, bytes) => {
                    self.doubtful_if(!value.is_well_defined(), "an undefined pointer that may be dereferenceable")?;
                    must_be_defined |= self.is_source();
                    if value.is_well_defined() && !value.scalar()?.is_null() {
                        length = length.max(bytes);
                    }
                }
                Attribute::Type(SRet, ty) => {
                    let align = self.module.layout.abi_align(&self.module.types, ty);
                    self.doubtful_if(!self.is_aligned(value.scalar()?, align), "a misaligned sret")?;
                    length = length.max(size_of(self.module, ty)?);
                    // The callee may take its accesses not to trap, whenever it makes them.
                    is_lasting = true;
                }
                _ => {}
            }
        }
        undefined_if(must_be_defined && !value.is_well_defined(), "a noundef value is undef or poison")?;
        if length > 0 {
            let object = self.reach(value.scalar()?, length, Touch::Read).map_err(|stop| match stop {
                Stop::Undefined(_) => Stop::Undefined("a pointer is not dereferenceable"),
                other => other,
            })?;
            if let Some(frame) = self.frames.last_mut().filter(|_| is_lasting) {
                frame.pinned.push(object);
            }
        }
        Ok(value)
    }

    pub(crate) fn hold_to_metadata(&mut self, inst: &Inst, mut value: Value) -> Step<Value> {
        let mut attributes = Vec::new();
        for attachment in &inst.metadata {
            let numbers = numbers(self.module, attachment.node);
            let sized = |kind| Attribute::Int(kind, numbers.first().and_then(|it| it.to_u64()).unwrap_or(1));
            match attachment.kind {
                MetadataKind::NonNull => attributes.push(Attribute::Flag(AttributeKind::NonNull)),
                MetadataKind::NoUndef => attributes.push(Attribute::Flag(AttributeKind::NoUndef)),
                MetadataKind::Align => attributes.push(sized(AttributeKind::Align)),
                MetadataKind::Dereferenceable => attributes.push(sized(AttributeKind::Dereferenceable)),
                MetadataKind::DereferenceableOrNull => attributes.push(sized(AttributeKind::DereferenceableOrNull)),
                MetadataKind::Range => {
                    let is_listed = |it| numbers.chunks_exact(2).any(|range| is_within(it, range[0], range[1]));
                    value = self.require(&value, is_listed)?;
                    let is_demanded = inst.op.call().is_some() && !value.is_well_defined();
                    self.doubtful_if(is_demanded, "a call's result outside its !range")?;
                }
                _ => {}
            }
        }
        self.hold_to_attributes(value, attributes.iter())
    }

    /// Metadata only takes behaviour away, so the target can ignore a kind that is not modelled.
    pub(crate) fn begin_instruction(&mut self, inst: &'a Inst) -> Step {
        use MetadataKind::*;
        let mut speaks_of_aliasing = false;
        for attachment in &inst.metadata {
            match attachment.kind {
                Tbaa | AliasScope | NoAlias => speaks_of_aliasing = true,
                Range | NonNull | NoUndef | Align | Dereferenceable | DereferenceableOrNull => {}
                InvariantLoad if matches!(inst.op, gepard_ir::Op::Load(_)) => {}
                Dbg | DiAssignId | Prof | Unpredictable | NonTemporal | Annotation | SrcLoc | NoSanitize | Loop => {}
                _ => self.doubtful_if(true, "a kind of metadata")?,
            }
        }
        let frame = self.frames.last_mut().expect("a body runs in a frame");
        frame.annotated = speaks_of_aliasing.then_some(inst);
        frame.has_body = true;
        Ok(())
    }
}
