//! The attributes of a call and of its callee, which all apply.

use crate::value::{Step, Stop, cannot_say_if};
use gepard_ir::{
    Attribute, AttributeKind, Attributes, Call, Captured, Function, MemoryEffects, ModRef, Module, Type, TypeId,
};

static NONE: Attributes = Attributes(Vec::new());

/// What the call site and the callee say of one thing.
#[derive(Clone, Copy)]
pub struct Claims<'a> {
    at_call: &'a Attributes,
    at_callee: &'a Attributes,
}

impl<'a> Claims<'a> {
    fn new(at_call: Option<&'a Attributes>, at_callee: Option<&'a Attributes>) -> Self {
        Self { at_call: at_call.unwrap_or(&NONE), at_callee: at_callee.unwrap_or(&NONE) }
    }

    pub fn at_call(self) -> &'a Attributes {
        self.at_call
    }

    pub fn at_callee(self) -> &'a Attributes {
        self.at_callee
    }

    pub fn iter(self) -> impl Iterator<Item = &'a Attribute> {
        self.at_call.0.iter().chain(&self.at_callee.0)
    }

    pub fn has(self, kind: AttributeKind) -> bool {
        self.at_call.has(kind) || self.at_callee.has(kind)
    }

    pub fn ty(self, kind: AttributeKind) -> Option<TypeId> {
        self.at_call.ty(kind).or(self.at_callee.ty(kind))
    }

    pub fn greatest(self, kind: AttributeKind) -> Option<u64> {
        self.at_call.int(kind).max(self.at_callee.int(kind))
    }

    pub fn effects(self) -> MemoryEffects {
        self.iter().fold(MemoryEffects::everywhere(ModRef::all()), |all, attribute| match attribute {
            Attribute::Memory(these) => MemoryEffects {
                argument: all.argument & these.argument,
                inaccessible: all.inaccessible & these.inaccessible,
                errno: all.errno & these.errno,
                other: all.other & these.other,
                ..all
            },
            _ => all,
        })
    }

    /// What may be captured by the result, and what in other ways.
    pub fn captures(self) -> [Captured; 2] {
        self.iter().fold([Captured::all(); 2], |[by_result, otherwise], attribute| match *attribute {
            Attribute::Captures { other, ret } => [by_result & ret, otherwise & other],
            _ => [by_result, otherwise],
        })
    }

    /// The offsets that `initializes` names.
    pub fn initialized(self) -> impl Iterator<Item = std::ops::Range<i64>> {
        let lists = self.iter().filter_map(|attribute| match attribute {
            Attribute::Initializes(ranges) => Some(ranges),
            _ => None,
        });
        lists.flatten().map(|&(start, end)| start..end)
    }
}

pub struct Contract<'a> {
    pub function: Claims<'a>,
    pub result: (TypeId, Claims<'a>),
    /// The arguments of a variadic function's `...` have no type.
    pub params: Vec<(Option<TypeId>, Claims<'a>)>,
    pub convention: Option<&'a str>,
    pub is_tail: bool,
}

impl<'a> Contract<'a> {
    pub fn of_definition(function: &'a Function) -> Self {
        let claims = |attributes| Claims::new(None, Some(attributes));
        Self {
            function: claims(&function.attributes),
            result: (function.ret, claims(&function.ret_attributes)),
            params: function.params.iter().map(|param| (Some(param.ty), claims(&param.attributes))).collect(),
            convention: function.convention.as_deref(),
            is_tail: false,
        }
    }

    pub fn of_call(module: &Module, call: &'a Call, callee: Option<&'a Function>) -> Step<Self> {
        let Type::Function { ret, params, .. } = &module.types[call.function_type] else {
            return Err(Stop::CannotSay("a call without a type"));
        };
        let agrees = |callee: &Function| callee.ret == *ret && callee.params.iter().map(|it| &it.ty).eq(params);
        cannot_say_if(!callee.is_none_or(agrees), "a call of another type")?;
        let param = |(index, at_call)| {
            let at_callee = callee.and_then(|callee| callee.params.get::<usize>(index)).map(|param| &param.attributes);
            (params.get::<usize>(index).copied(), Claims::new(Some(at_call), at_callee))
        };
        Ok(Self {
            function: Claims::new(Some(&call.attributes), callee.map(|callee| &callee.attributes)),
            result: (*ret, Claims::new(Some(&call.ret), callee.map(|callee| &callee.ret_attributes))),
            params: call.args.iter().enumerate().map(param).collect(),
            convention: call.convention.as_deref(),
            is_tail: call.tail.is_some_and(|tail| tail != gepard_ir::TailKind::NoTail),
        })
    }

    /// Stops at an attribute that changes what the code means in a way that is not modelled.
    pub fn check_known(&self) -> Step {
        use AttributeKind::*;
        let all = [self.function, self.result.1].into_iter().chain(self.params.iter().map(|&(_, claims)| claims));
        let is_unknown = |attribute: &Attribute| match attribute {
            Attribute::Unknown { .. } => true,
            Attribute::Other(DeadOnReturn, size) => !size.is_empty(),
            _ => matches!(
                attribute.kind(),
                Some(AllocAlign | ByRef | InAlloca | Naked | NullPointerIsValid | Preallocated)
                    | Some(PreSplitCoroutine | ReturnsTwice | SwiftError)
            ),
        };
        cannot_say_if(all.flat_map(Claims::iter).any(is_unknown), "an attribute")
    }
}
