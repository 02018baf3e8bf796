//! How values are passed to and from a function. Unlike a promise, this may be neither added nor dropped.

use super::vetting::is_abi;
use crate::term::Key;
use crate::world::signature;
use gepard_ir::{Attribute, AttributeKind, Attributes, Call, Function, Module, Type};
use std::collections::BTreeSet;
use std::fmt;

/// The convention and the ABI attributes, each in words, such as `signext on argument 1`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Abi(BTreeSet<String>);

impl Abi {
    pub fn of_function(module: &Module, function: &Function) -> Self {
        let params = function.params.iter().map(|param| &param.attributes);
        Self::new(module, function.convention.as_deref(), &function.ret_attributes, params)
    }

    /// As the call states it for its first `count` arguments.
    pub fn of_call(module: &Module, call: &Call, count: usize) -> Self {
        Self::new(module, call.convention.as_deref(), &call.ret, call.args.iter().take(count))
    }

    fn new<'a>(
        module: &Module,
        convention: Option<&str>,
        ret: &'a Attributes,
        params: impl Iterator<Item = &'a Attributes>,
    ) -> Self {
        let mut parts: BTreeSet<String> = convention.map(str::to_owned).into_iter().collect();
        for (position, attributes) in [ret].into_iter().chain(params).enumerate() {
            // That is the alignment of the copy.
            let places_copy = |kind| kind == AttributeKind::Align && attributes.has(AttributeKind::ByVal);
            for attribute in attributes.0.iter().filter(|it| it.kind().is_some_and(|it| is_abi(it) || places_copy(it)))
            {
                // A pass may give a type another name.
                let amount = match *attribute {
                    Attribute::Int(_, amount) => format!("({amount})"),
                    Attribute::Type(_, ty) => {
                        let size = module.layout.alloc_size(&module.types, ty).unwrap_or(0);
                        match places_copy(AttributeKind::Align) && !attributes.has(AttributeKind::Align) {
                            true => {
                                format!("({size} bytes, aligned to {})", module.layout.abi_align(&module.types, ty))
                            }
                            false => format!("({size} bytes)"),
                        }
                    }
                    _ => String::new(),
                };
                let place = if position == 0 { "the result".to_owned() } else { format!("argument {position}") };
                parts.insert(format!("{}{amount} on {place}", attribute.name()));
            }
        }
        Self(parts)
    }
}

impl fmt::Display for Abi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<&str> = self.0.iter().map(String::as_str).collect();
        if parts.is_empty() { f.write_str("the plain C convention") } else { f.write_str(&parts.join(", ")) }
    }
}

pub fn signature_of(module: &Module, function: &Function) -> Key {
    signature(module, function.params.iter().map(|param| param.ty).chain([function.ret]), function.variadic)
}

/// That of one call.
#[derive(Clone, Debug, Default)]
pub struct CallAbi {
    pub stated: Abi,
    /// With what the callee declares, which the code generator reads too.
    effective: Abi,
    /// The callee's types, or those of the call if it names none.
    pub signature: Key,
}

impl CallAbi {
    pub fn new(module: &Module, call: &Call, callee: Option<&Function>) -> Self {
        let mut stated = Abi::of_call(module, call, call.args.len());
        stated.0.extend(
            call.bundles.iter().map(|it| format!("the bundle \"{}\" of {} operands", it.tag, it.operand_count)),
        );
        let declared = callee.map(|callee| Abi::of_function(module, callee)).unwrap_or_default();
        let signature = match (callee, &module.types[call.function_type]) {
            (Some(callee), _) => signature_of(module, callee),
            (None, Type::Function { ret, params, variadic }) => {
                signature(module, params.iter().copied().chain([*ret]), *variadic)
            }
            _ => Key::default(),
        };
        Self { effective: Abi(&stated.0 | &declared.0), stated, signature }
    }

    /// Whether the two pass values differently on either reading.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.stated != other.stated && self.effective != other.effective
    }
}
