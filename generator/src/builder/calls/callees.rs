//! Functions besides `@f`: defining one, and calling it with what its parameters need.

use super::unwind;
use crate::builder::core::{Ty, Val};
use crate::builder::memory::allocation;
use crate::builder::{Builder, Role, constants, finish, operands, promises};
use crate::features::Trait;
use gepard_ir::{AttributeKind, Attributes, BinaryOp, ConstKind, Global, GlobalId, GlobalKind, Linkage, Param, Type};
use std::mem::take;

/// The helpers that any later function may call.
#[derive(Default)]
pub struct Callees(Vec<Callee>);

impl Callees {
    pub fn add(&mut self, callee: Callee) {
        self.0.push(callee);
    }

    pub fn all(&self) -> &[Callee] {
        &self.0
    }
}

#[derive(Clone)]
pub struct Callee {
    pub id: GlobalId,
    pub result: Ty,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone)]
pub struct Parameter {
    pub need: Need,
    /// What a call has to repeat.
    attributes: Attributes,
}

/// What a parameter has to be given.
#[derive(Clone, Copy)]
pub enum Need {
    Value(Ty),
    /// A small number, which a recursion counts down.
    Depth(Ty),
    Object {
        bytes: u64,
        align: u64,
    },
}

/// Defines a function of about `size` instructions. `build` makes its body, and returns its result.
pub fn define(b: &mut Builder, name: &str, result: Ty, size: u32, build: impl FnOnce(&mut Builder) -> Val) -> Callee {
    let mut features = b.features.clone();
    features.size = size;
    // An argument is often computed, and so breaks a promise more often than an input does.
    features.rates.noundef /= 4;
    let mut inner = Builder::new(b.dice, features, b.version, take(&mut b.module));
    inner.role = Role::Helper;
    inner.result = result;
    inner.state = b.state.lend_to_helper();
    let value = build(&mut inner);
    inner.ret(value);
    let parameters = parameters(&inner);
    let id = finish::add_to_module(&mut inner, name);
    b.state.take_back(inner.state);
    b.module = inner.module;
    b.module.globals[id].linkage = Linkage::Internal;
    Callee { id, result, parameters }
}

/// What a caller has to know of the parameters of the function that is being built.
pub fn parameters(b: &Builder) -> Vec<Parameter> {
    let parameter = |(&param, Param { attributes, .. }): (&Val, &Param)| Parameter {
        need: match b.state.objects.outer().find(|place| place.pointer == param) {
            Some(place) => Need::Object { bytes: place.after, align: place.align },
            None if param.ty == Ty::PTR => Need::Object { bytes: 32, align: 8 },
            None => Need::Value(param.ty),
        },
        attributes: if attributes.has(AttributeKind::ByVal) { attributes.clone() } else { Attributes::default() },
    };
    b.pool.params.iter().zip(&b.function.params).map(parameter).collect()
}

pub fn returning(b: &Builder, ty: Ty) -> Option<Callee> {
    b.dice.any(b.state.callees.0.iter().filter(|callee| callee.result == ty)).cloned()
}

pub fn call(b: &mut Builder, callee: &Callee, size: u32) -> Val {
    let mut passed = 0;
    let mut argument = |parameter: &Parameter| match parameter.need {
        Need::Value(ty) if b.features.has(Trait::Constants) && b.dice.chance(50) => constants::any(b, ty),
        Need::Value(ty) => operands::value_or_constant(b, ty, b.dice.between(0, size.min(1))),
        Need::Depth(ty) if b.dice.chance(30) => b.int(ty, b.dice.between(1, 3).into()),
        Need::Depth(ty) => {
            let any = operands::parameter(b, ty);
            b.exact_with(BinaryOp::And, any, b.dice.pick(&[1, 3]))
        }
        Need::Object { bytes, align } => {
            let place = allocation::object_to_lend(b, bytes, align, if b.dice.chance(85) { passed } else { 0 });
            passed |= place.objects;
            place.pointer
        }
    };
    let arguments: Vec<Val> = callee.parameters.iter().map(&mut argument).collect();
    let name = if b.dice.chance(5) { alias_of(b, callee.id) } else { b.module.globals[callee.id].name.clone() };
    let result = call_with(b, &name, callee.result, &arguments, &callee.parameters);
    unwind::perhaps_invoked(b, result)
}

pub fn call_with(b: &mut Builder, name: &str, ty: Ty, arguments: &[Val], parameters: &[Parameter]) -> Val {
    let result = b.call(name, ty, arguments, |_, _| {});
    let promises = if ty == Ty::VOID { Attributes::default() } else { promises::value_attributes(b, ty, 5) };
    if let Some(call) = b.call_mut(result) {
        call.args = parameters.iter().map(|parameter| parameter.attributes.clone()).collect();
        call.ret = promises;
    }
    result
}

fn alias_of(b: &mut Builder, id: GlobalId) -> String {
    let Some(function) = b.module.globals[id].function() else { return String::new() };
    let params = function.params.iter().map(|param| param.ty).collect();
    let ty = b.module.types.intern(Type::Function { ret: function.ret, params, variadic: false });
    let name = b.module.fresh_name("alias");
    let target = b.constant_id(Ty::PTR, ConstKind::Global(id));
    let alias = Global::new(&name, GlobalKind::Alias { ty, target });
    b.module.add_global(Global { linkage: Linkage::Internal, ..alias });
    name
}
