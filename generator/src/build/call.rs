//! Calls to intrinsics and unknown functions, and the attributes and metadata that make promises about values.

use super::emit::NO_FLAGS;
use super::{Builder, Kind, Ty, Val};
use gepard_ir::{
    ApInt, Attachment, Attribute, AttributeKind, Attributes, Call, Captured, ConstKind, Function, Global, GlobalKind,
    MdId, MdNode, MemoryEffects, Metadata, ModRef, Op, SpecialOperand, Type, Value,
};

pub fn flag(kind: AttributeKind) -> Attribute {
    Attribute::Flag(kind)
}

pub fn not_captured() -> Attribute {
    Attribute::Captures { other: Captured::empty(), ret: Captured::empty() }
}

impl Builder<'_> {
    /// Calls `name`, which `declare` may give attributes if it is new.
    pub(super) fn call(
        &mut self,
        name: &str,
        ty: Ty,
        arguments: &[Val],
        declare: impl FnOnce(&Self, &mut Function),
    ) -> Val {
        let ret = self.intern(ty);
        let params: Vec<_> = arguments.iter().map(|argument| self.intern(argument.ty)).collect();
        let callee = self.module.find_global(name).unwrap_or_else(|| {
            let mut function = Function::new(ret, params.iter().copied());
            declare(self, &mut function);
            self.module.add_global(Global::new(name, GlobalKind::Function(Box::new(function))))
        });
        let callee = self.of_kind(Ty::PTR, ConstKind::Global(callee));
        self.call_through(callee, ty, arguments)
    }

    pub(super) fn call_through(&mut self, callee: Val, ty: Ty, arguments: &[Val]) -> Val {
        let (ret, params) = (self.intern(ty), arguments.iter().map(|argument| self.intern(argument.ty)).collect());
        let call = Call {
            function_type: self.module.types.intern(Type::Function { ret, params, variadic: false }),
            convention: None,
            tail: None,
            flags: NO_FLAGS,
            attributes: Attributes::default(),
            ret: Attributes::default(),
            args: vec![Attributes::default(); arguments.len()],
            bundles: Vec::new(),
        };
        let mut operands = vec![callee];
        operands.extend(arguments);
        self.flagged(Op::Call(Box::new(call)), ty, &operands)
    }

    pub(super) fn intrinsic(&mut self, name: &str, ty: Ty, overloads: &[Ty], arguments: &[Val]) -> Val {
        let name = overloads.iter().fold(format!("llvm.{name}"), |name, ty| name + "." + &ty.suffix());
        self.call(&name, ty, arguments, |_, _| {})
    }

    pub(super) fn call_site(&mut self, call: Val) -> Option<&mut Call> {
        match &mut self.definition_mut(call)?.op {
            Op::Call(call) => Some(call),
            _ => None,
        }
    }

    /// Calls an unknown function. Its name tells its signature, so that calls of the same signature meet.
    pub(super) fn call_unknown(&mut self, stem: &str, ty: Ty, arguments: &[Val]) -> Val {
        let types = [ty].into_iter().filter(|&ty| ty != Ty::VOID).chain(arguments.iter().map(|argument| argument.ty));
        let name = types.fold(stem.to_string(), |name, ty| name + "." + &ty.suffix());
        self.call(&name, ty, arguments, |this, function| {
            this.promise_behaviour(function, ty != Ty::VOID);
            for (param, _) in function.params.iter_mut().zip(arguments).filter(|(_, argument)| argument.ty == Ty::PTR) {
                if this.dice.chance(45) {
                    param.attributes.0.push(not_captured());
                }
                if this.dice.chance(30) {
                    param.attributes.0.push(flag(this.dice.pick(&[
                        AttributeKind::ReadOnly,
                        AttributeKind::ReadOnly,
                        AttributeKind::WriteOnly,
                        AttributeKind::ReadNone,
                    ])));
                }
            }
        })
    }

    fn promise_behaviour(&self, function: &mut Function, has_result: bool) {
        let attributes = &mut function.attributes.0;
        let tame = self.dice.pick(&[0, 60, 100]);
        attributes.extend(
            [AttributeKind::NoUnwind, AttributeKind::WillReturn, AttributeKind::NoFree]
                .into_iter()
                .filter(|_| self.dice.chance(tame))
                .map(flag),
        );
        let nothing = MemoryEffects::everywhere(ModRef::empty());
        let effects = match self.dice.below(8) {
            3 | 4 => MemoryEffects { argument: ModRef::all(), inaccessible: ModRef::all(), ..nothing },
            5 if has_result => MemoryEffects::everywhere(ModRef::READ),
            6 if has_result => nothing,
            7 if has_result => MemoryEffects { argument: ModRef::READ, ..nothing },
            _ => return,
        };
        attributes.push(Attribute::Memory(effects));
    }

    pub(super) fn unknown_result(&mut self, ty: Ty, size: u32) -> Val {
        let argument = match self.dice.below(3) {
            _ if self.object_count > 0 && self.dice.chance(60) => Some(self.place(Ty::BYTE, false).pointer),
            0 if size == 0 => None,
            _ => Some(self.value(self.scalar_type(), size)),
        };
        let result = self.call_unknown("get", ty, argument.as_slice());
        let attributes = self.value_attributes(ty, self.features.rates.noundef);
        if let Some(call) = self.call_site(result) {
            call.ret = attributes;
        }
        self.perhaps_invoked(result)
    }

    /// Attributes for a parameter or a result; `noundef` has its own chance.
    pub(super) fn value_attributes(&mut self, ty: Ty, noundef_percent: u32) -> Attributes {
        let mut attributes = Vec::new();
        if self.dice.chance(noundef_percent) {
            attributes.push(flag(AttributeKind::NoUndef));
        }
        if self.dice.chance(self.features.rates.attribute) {
            attributes.extend(match ty.kind {
                Kind::Int(bits) if AttributeKind::Range.exists_in(self.version) => {
                    self.range(bits).map(|(low, high)| Attribute::Range(low, high))
                }
                Kind::Float(_) if AttributeKind::NoFpClass.exists_in(self.version) => {
                    let any = self.dice.between(1, 0x3fe) as u16;
                    Some(Attribute::NoFpClass(self.dice.pick(&[0x3, 0x204, 0x207, 0x60, 0x3c, any])))
                }
                Kind::Ptr => Some(flag(AttributeKind::NonNull)),
                _ => None,
            });
        }
        Attributes(attributes)
    }

    /// Bounds that are neither empty nor full.
    fn range(&mut self, bits: u32) -> Option<(ApInt, ApInt)> {
        let low = if self.dice.chance(50) { self.dice.below(2).into() } else { self.number(bits) };
        let (low, high) = (ApInt::from_i128(bits, low), ApInt::from_i128(bits, self.number(bits)));
        (low != high).then_some((low, high))
    }

    pub(super) fn tuple(&mut self, operands: Vec<Metadata>) -> MdId {
        let node = MdNode::Tuple { distinct: false, operands };
        let equal = self.module.metadata.iter().find(|(_, other)| **other == node).map(|(id, _)| id);
        equal.unwrap_or_else(|| self.module.metadata.push(node))
    }

    /// A node that is its own first operand, as loops, scopes and their domains are.
    pub(super) fn distinct_tuple(&mut self, mut operands: Vec<Metadata>) -> MdId {
        operands.insert(0, Metadata::Node(self.module.metadata.next_key()));
        self.module.metadata.push(MdNode::Tuple { distinct: true, operands })
    }

    pub(super) fn metadata_operand(&mut self, metadata: Metadata) -> Val {
        self.function.special_operands.push(SpecialOperand::Metadata(metadata));
        let ty = Ty::of(Kind::Aggregate(self.module.types.intern(Type::Metadata)));
        Val { value: Value::Special(self.function.special_operands.len() as u32 - 1), ty }
    }

    pub(super) fn attach(&mut self, value: Val, kind: &str, node: MdId) {
        if let Some(inst) = self.definition_mut(value) {
            inst.metadata.push(Attachment { kind: kind.into(), node });
        }
    }

    /// Adds metadata that makes promises about what `load` reads.
    pub(super) fn annotate_load(&mut self, load: Val) {
        let rate = self.features.rates.attribute;
        let mut promises = Vec::new();
        if self.dice.chance(rate) {
            promises.push(("noundef", Vec::new()));
        }
        if self.dice.chance(rate) && !load.ty.is_vector() {
            promises.extend(match load.ty.kind {
                Kind::Int(bits) => self.range(bits).map(|(low, high)| ("range", vec![low, high])),
                Kind::Ptr if self.dice.chance(60) => Some(("nonnull", Vec::new())),
                Kind::Ptr => Some(("align", vec![ApInt::new(64, self.dice.pick(&[2, 4, 8]))])),
                _ => None,
            });
        }
        for (kind, numbers) in promises {
            let constant = |number: ApInt| self.constant_id(Ty::int(number.width()), ConstKind::Int(number));
            let operands = numbers.into_iter().map(constant).map(Metadata::Const).collect();
            let node = self.tuple(operands);
            self.attach(load, kind, node);
        }
    }
}
