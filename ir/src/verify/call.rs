//! Calls.

use super::operation::Operand;
use super::{Check, Verifier, require};
use crate::Intrinsic::{MaskedGather, MaskedLoad, MaskedScatter, MaskedStore};
use crate::{Call, ConstKind, Flags, Predicated, Type, TypeId};

impl Verifier<'_> {
    /// A call may disagree with an ordinary callee's type, which is undefined behaviour but valid.
    pub(super) fn call(&self, call: &Call, ty: TypeId, operands: &[Operand]) -> Check {
        let Type::Function { ret, params, variadic } = &self.types[call.function_type] else {
            return Err("the call has no function type".into());
        };
        let bundled: usize = call.bundles.iter().map(|bundle| bundle.operand_count as usize).sum();
        require(operands.len() == 1 + call.args.len() + bundled, "the number of operands is wrong")?;
        let (callee, args) = (operands[0], &operands[1..=call.args.len()]);
        require(matches!(self.types[callee.ty], Type::Ptr(_)), "the callee must be a pointer")?;
        require(
            args.len() == params.len() || *variadic && args.len() > params.len(),
            "the number of arguments is wrong",
        )?;
        require(args.iter().zip(params).all(|(arg, &param)| arg.ty == param), "an argument has the wrong type")?;
        require(ty == *ret, "the result has the wrong type")?;
        self.value_attributes(&call.ret, ty)?;
        args.iter().zip(&call.args).try_for_each(|(arg, attributes)| self.value_attributes(attributes, arg.ty))?;
        self.attribute_roles(&call.ret, ty, call.args.iter().zip(args).map(|(attributes, arg)| (attributes, arg.ty)))?;
        self.function_attributes(&call.attributes, params.len(), |index| params[index])?;

        let Some(&ConstKind::Global(callee)) = callee.constant.map(|callee| &self.module.consts[callee].kind) else {
            return Ok(());
        };
        let callee = &self.module.globals[callee];
        if let Some(predicated) = Predicated::named(&callee.name, Flags::empty()) {
            return self.predicated(&predicated, ty, args);
        }
        if let Some(MaskedLoad | MaskedGather | MaskedStore | MaskedScatter) = callee.intrinsic() {
            let data = if self.types[ty] == Type::Void { args.first().map(|arg| arg.ty) } else { Some(ty) };
            let is_masked = |data| self.shape(data).is_some() && args.iter().any(|arg| self.is_mask_for(arg.ty, data));
            require(data.is_some_and(is_masked), "the intrinsic takes a vector and a mask for it")?;
        }
        let checked = callee.intrinsic().filter(|intrinsic| !intrinsic.signatures().is_empty());
        let (Some(intrinsic), Some(declared)) = (checked, callee.function()) else { return Ok(()) };
        let agrees = declared.ret == ty && declared.params.iter().map(|param| &param.ty).eq(params) && !variadic;
        require(agrees, "the call does not match the intrinsic's declaration")?;
        self.intrinsic_types(intrinsic, ty, args)?;
        self.immediates(intrinsic, call, args)?;
        self.intrinsic_values(intrinsic, ty, args)
    }
}
