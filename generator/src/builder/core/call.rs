//! Declaring functions and calling them.

use super::{NO_FLAGS, Ty, Val};
use crate::builder::Builder;
use gepard_ir::{Attributes, Call, ConstKind, Function, Global, GlobalKind, Intrinsic, Op, Type};

impl Builder<'_> {
    /// Calls `name`, which `declare` may give attributes if it is new.
    pub fn call(&mut self, name: &str, ty: Ty, arguments: &[Val], declare: impl FnOnce(&Self, &mut Function)) -> Val {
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

    pub fn call_through(&mut self, callee: Val, ty: Ty, arguments: &[Val]) -> Val {
        let ret = self.intern(ty);
        let params = arguments.iter().map(|argument| self.intern(argument.ty)).collect();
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

    /// Calls the declaration of `intrinsic` that suits these types.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Ty, arguments: &[Val]) -> Val {
        // The table means the second part of a result of two, and counts the parameters that a later version dropped.
        let result = self.members(ty).last().map_or(ty, |member| member.ty);
        let types: Vec<Ty> = [result].into_iter().chain(arguments.iter().map(|argument| argument.ty)).collect();
        let overloads = intrinsic.overloads().iter().map(|&position| types[position.min(arguments.len())].suffix());
        self.call(&intrinsic.full_name(overloads), ty, arguments, |_, _| {})
    }

    pub fn call_mut(&mut self, call: Val) -> Option<&mut Call> {
        match &mut self.definition_mut(call)?.op {
            Op::Call(call) => Some(call),
            _ => None,
        }
    }
}
