//! How values are passed. The LangRef: "ABI attributes cannot be safely dropped".

use super::{Claims, Contract};
use crate::value::{Kind, Step, cannot_say_if, size_of, undefined_if};
use gepard_ir::{AttributeKind, Module, TypeId};

/// Both ends must agree on these.
const PLACEMENTS: [AttributeKind; 6] = {
    use AttributeKind::*;
    [ByVal, InReg, Nest, SRet, SwiftAsync, SwiftSelf]
};

#[derive(Clone, Debug, PartialEq, Eq)]
struct Passing {
    /// Absent unless it is a scalar.
    kind: Option<Kind>,
    placements: [bool; PLACEMENTS.len()],
    copied_bytes: Option<u64>,
    extension: Option<AttributeKind>,
}

impl Passing {
    fn of(module: &Module, ty: Option<TypeId>, claims: Claims) -> Step<Self> {
        Ok(Self {
            kind: ty.and_then(|ty| Kind::of(module, ty).ok()),
            placements: PLACEMENTS.map(|kind| claims.has(kind)),
            copied_bytes: claims.ty(AttributeKind::ByVal).map(|ty| size_of(module, ty)).transpose()?,
            extension: [AttributeKind::SignExt, AttributeKind::ZeroExt].into_iter().find(|&kind| claims.has(kind)),
        })
    }

    /// An extension that the receiver does not count on does no harm.
    fn suits(&self, receiver: &Self) -> bool {
        (self.placements, self.copied_bytes) == (receiver.placements, receiver.copied_bytes)
            && receiver.extension.is_none_or(|extension| self.extension == Some(extension))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abi {
    convention: Option<String>,
    result: Passing,
    params: Vec<Passing>,
}

impl Abi {
    pub fn of(module: &Module, contract: &Contract) -> Step<Self> {
        Ok(Self {
            convention: contract.convention.map(str::to_owned),
            result: Passing::of(module, Some(contract.result.0), contract.result.1)?,
            params: contract.params.iter().map(|&(ty, claims)| Passing::of(module, ty, claims)).collect::<Step<_>>()?,
        })
    }

    /// Whether this call spells just what the declaration does, on the parameters that both have.
    pub fn repeats(&self, declared: &Self) -> bool {
        self.convention == declared.convention
            && self.result == declared.result
            && self.params.starts_with(&declared.params)
    }

    /// Checks this call against the function that it reaches.
    pub fn must_suit(&self, callee: &Self) -> Step {
        let kinds = |abi: &Self| abi.params.iter().chain([&abi.result]).map(|it| it.kind).collect::<Vec<_>>();
        cannot_say_if(kinds(self) != kinds(callee), "a call of another type")?;
        undefined_if(self.convention != callee.convention, "the calling conventions differ")?;
        let arguments_suit = self.params.iter().zip(&callee.params).all(|(given, taken)| given.suits(taken));
        undefined_if(!arguments_suit || !callee.result.suits(&self.result), "the ABI attributes differ")
    }
}
