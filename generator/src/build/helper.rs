//! Functions besides `@f`, the calls to them, and the internal variables that they share.

use super::call::flag;
use super::emit::NO_FLAGS;
use super::{Builder, Place, Ty, Val};
use crate::features::Trait;
use gepard_ir::{
    AttributeKind, Attributes, BinaryOp, ConstKind, Global, GlobalId, GlobalKind, IntPredicate, Linkage, Op, Type,
    UnnamedAddr, Value,
};
use std::mem::take;

/// The least that a helper may assume behind a pointer parameter.
pub const HELPER_BYTES: u64 = 16;

#[derive(Clone)]
pub struct Callee {
    pub id: GlobalId,
    result: Ty,
    needs: Vec<(Need, Attributes)>,
}

/// What a parameter has to be given.
#[derive(Clone, Copy)]
enum Need {
    Value(Ty),
    /// A small number, which a recursion counts down.
    Depth(Ty),
    Object {
        bytes: u64,
        align: u64,
    },
}

impl Builder<'_> {
    /// Defines a function of about `size` instructions. `build` makes its body, and returns its result.
    pub(super) fn define(&mut self, name: &str, result: Ty, size: u32, build: impl FnOnce(&mut Self) -> Val) -> Callee {
        let is_global = |place: &&Place| matches!(place.pointer.value, Value::Const(_));
        let mut inner = Self::new(self.dice, self.features.clone(), self.version, take(&mut self.module));
        inner.outer_places = self.outer_places.iter().filter(is_global).copied().collect();
        let inherited = inner.outer_places.len();
        (inner.program, inner.object_count) = (take(&mut self.program), self.object_count);
        (inner.result, inner.is_helper, inner.hard_budget) = (result, true, self.hard_budget.min(1));
        inner.features.size = size;
        // An argument is often computed, and so breaks a promise more often than an input does.
        inner.features.rates.noundef /= 4;
        let value = build(&mut inner);
        inner.ret(value);
        let needs = inner.needs();
        let id = inner.add_to_module(name);
        self.outer_places.extend(inner.outer_places[inherited..].iter().filter(is_global));
        (self.module, self.program, self.object_count) = (inner.module, inner.program, inner.object_count);
        self.module.globals[id].linkage = Linkage::Internal;
        Callee { id, result, needs }
    }

    fn needs(&self) -> Vec<(Need, Attributes)> {
        let need = |param: Val| match self.outer_places.iter().find(|place| place.pointer == param) {
            Some(place) => Need::Object { bytes: place.after, align: place.align },
            None if param.ty == Ty::PTR => Need::Object { bytes: 32, align: 8 },
            None if self.depth == Some(param) => Need::Depth(param.ty),
            None => Need::Value(param.ty),
        };
        let at_call =
            |own: &Attributes| if own.has(AttributeKind::ByVal) { own.clone() } else { Attributes::default() };
        self.params
            .iter()
            .zip(&self.function.params)
            .map(|(&it, param)| (need(it), at_call(&param.attributes)))
            .collect()
    }

    /// Defines a few helpers, and returns a value that depends on a call of each.
    pub(super) fn with_helpers(&mut self) -> Val {
        for index in 0..self.dice.weighted(&[(5, 1), (4, 2), (1, 3)]) {
            let callee = self.helper(&format!("h{index}"), index == 0);
            self.program.callees.push(callee.clone());
            if index == 0 && self.features.has(Trait::Twins) {
                let twin = self.twin(&callee);
                self.program.callees.push(twin);
            }
        }
        self.effects(self.dice.below(3));
        let mut total = None;
        let unused = usize::from(self.features.has(Trait::Leftovers) && self.program.callees.len() > 1);
        for callee in self.program.callees.clone().iter().rev().skip(unused) {
            for _ in 0..self.dice.pick(&[1, 1, 1, 2]) {
                total = self.join_call(total, |this| this.call_helper(callee, 1));
            }
        }
        if self.features.has(Trait::Leftovers) {
            self.state_place(self.stored_type().element());
        }
        self.conclude(total)
    }

    /// Makes a call, perhaps on some paths only, and mostly makes its result part of `total`.
    pub(super) fn join_call(&mut self, total: Option<Val>, call: impl FnOnce(&mut Self) -> Val) -> Option<Val> {
        if self.dice.chance(12) {
            let condition = self.value(Ty::BOOL, 1);
            self.when(condition, |this| _ = call(this));
            return total;
        }
        let result = call(self);
        let term = match result.ty {
            ty if ty == Ty::VOID || self.dice.chance(10) => return total,
            ty if ty == self.result => result,
            ty if ty.is_int() && self.result.is_int() && ty.lanes == self.result.lanes => {
                self.resize(result, self.result, self.extension())
            }
            _ => {
                self.call_unknown("use", Ty::VOID, &[result]);
                return total;
            }
        };
        Some(total.map_or(term, |total| self.combine(total, term)))
    }

    pub(super) fn conclude(&mut self, total: Option<Val>) -> Val {
        match total {
            Some(total) if self.dice.chance(60) => total,
            Some(total) => {
                let other = self.value(total.ty, 1);
                self.combine(total, other)
            }
            None => self.value(self.result, 2),
        }
    }

    fn helper(&mut self, name: &str, is_first: bool) -> Callee {
        let (dice, size) = (self.dice, self.dice.between(2, 6));
        let wanted = |member, percent| if self.features.has(member) && is_first { 1000 } else { percent };
        let kinds = [(40, 0), (wanted(Trait::Readers, 20), 1), (wanted(Trait::Recursion, 8), 2), (10, 3), (8, 4)];
        let kind = dice.weighted(&kinds);
        let result = match kind {
            3 => Ty::VOID,
            4 => Ty::PTR,
            _ if dice.chance(75) => self.result,
            _ => Ty::int(self.width()),
        };
        let callee = self.define(name, result, size, |this| {
            if dice.chance(25) {
                let ty = this.scalar_type();
                let attributes = this.value_attributes(ty, 30);
                this.add_param(ty, attributes);
            }
            match kind {
                1 => this.read_fields(),
                2 => this.recursion(name),
                _ => {
                    this.effects(if kind == 3 { size } else { dice.pick(&[0, 0, 1, 2]) });
                    if kind == 3 { this.nothing() } else { this.value(result, size) }
                }
            }
        });
        let global = &mut self.module.globals[callee.id];
        global.linkage = dice.weighted(&[
            (26, Linkage::Internal),
            (4, Linkage::External),
            (1, Linkage::LinkOnceOdr),
            (1, Linkage::Weak),
        ]);
        global.unnamed_addr = dice.chance(40).then_some(UnnamedAddr::Global);
        // `alwaysinline` would ask for a body that the linker may replace.
        let is_annotated = global.linkage != Linkage::Weak && dice.chance(20);
        if let Some(function) = global.function_mut().filter(|_| is_annotated) {
            function.attributes.0.push(flag(dice.pick(&[
                AttributeKind::NoInline,
                AttributeKind::MustProgress,
                AttributeKind::AlwaysInline,
            ])));
        }
        callee
    }

    /// Reads a few fields of one struct, each through a GEP of some other type, and some only under a condition.
    fn read_fields(&mut self) -> Val {
        let object = if self.dice.chance(25) {
            let field = self.stored_type().element();
            let ty = self.struct_of(&[field, field], false);
            self.by_value_object(ty)
        } else {
            self.argument_object(1)
        };
        let read = |this: &mut Self| {
            let ty = Ty::int(this.dice.pick(&[32, 32, 32, 16, 8]).min(object.after as u32 * 4));
            let (bytes, result) = (this.extent(ty), this.result);
            let field = this.offset_place(
                object,
                (bytes * u64::from(this.dice.below((object.after / bytes).min(3) as u32))) as i64,
            );
            if this.dice.chance(10) {
                this.store_new(ty, field, 0);
            }
            let value = this.load(ty, field);
            if result.is_int() && !result.is_vector() {
                return this.resize(value, result, this.extension());
            }
            this.call_unknown("get", result, &[value])
        };
        let first = read(self);
        let second = match self.dice.below(8) {
            0 => return first,
            1 | 2 => {
                let condition = self.variable(Ty::BOOL);
                self.choose(condition, read, |this| this.value_or_constant(first.ty, 0))
            }
            3 => {
                self.effect(2);
                read(self)
            }
            _ => read(self),
        };
        self.combine(first, second)
    }

    /// Counts a parameter down to zero by calls of itself: in tail position, or with one operation after the call.
    fn recursion(&mut self, name: &str) -> Val {
        let (ty, depth) = (self.result, self.add_param(Ty::BYTE, Attributes::default()));
        self.depth = Some(depth);
        let zero = self.int(Ty::BYTE, 0);
        let is_done = self.emit(Op::ICmp(IntPredicate::Eq, NO_FLAGS), Ty::BOOL, &[depth, zero]);
        self.return_if(is_done);
        self.effects(self.dice.pick(&[0, 0, 1, 2]));
        let term = self.dice.chance(55).then(|| self.value(ty, self.dice.below(2)));
        self.signature_is_fixed = true;
        let mut arguments = self.params.clone();
        for argument in arguments.iter_mut().filter(|argument| argument.ty.is_number()) {
            *argument = match *argument == depth {
                true => self.exact_with(BinaryOp::Add, depth, -1),
                false if self.dice.chance(50) => self.value_from(*argument),
                false => *argument,
            };
        }
        let needs = self.needs();
        let inner = self.call_with(name, ty, &arguments, &needs);
        term.map_or(inner, |term| self.combine(inner, term))
    }

    /// A copy of a function that differs from it in at most one detail.
    fn twin(&mut self, original: &Callee) -> Callee {
        let global = Global { name: "twin".into(), ..self.module.globals[original.id].clone() };
        let id = self.module.add_global(global);
        // Its callers are written for this signature.
        self.constant_id(Ty::PTR, ConstKind::Global(id));
        if self.dice.chance(50) {
            super::mutate::tweak(self.dice, &mut self.module, id, self.version);
        }
        Callee { id, ..original.clone() }
    }

    pub(super) fn helper_returning(&self, ty: Ty) -> Option<Callee> {
        self.dice.any(self.program.callees.iter().filter(|callee| callee.result == ty)).cloned()
    }

    pub(super) fn call_helper(&mut self, callee: &Callee, size: u32) -> Val {
        let mut passed = 0;
        let mut argument = |&(need, _): &(Need, Attributes)| match need {
            Need::Value(ty) if self.features.has(Trait::Constants) && self.dice.chance(50) => self.constant(ty),
            Need::Value(ty) => self.value_or_constant(ty, self.dice.between(0, size.min(1))),
            Need::Depth(ty) if self.dice.chance(30) => self.int(ty, self.dice.between(1, 3).into()),
            Need::Depth(ty) => {
                let any = self.parameter(ty);
                self.exact_with(BinaryOp::And, any, self.dice.pick(&[1, 3]))
            }
            Need::Object { bytes, align } => {
                let place = self.object_to_lend(bytes, align, if self.dice.chance(85) { passed } else { 0 });
                passed |= place.objects;
                place.pointer
            }
        };
        let arguments: Vec<Val> = callee.needs.iter().map(&mut argument).collect();
        let name =
            if self.dice.chance(5) { self.alias_of(callee.id) } else { self.module.globals[callee.id].name.clone() };
        let result = self.call_with(&name, callee.result, &arguments, &callee.needs);
        self.perhaps_invoked(result)
    }

    fn call_with(&mut self, name: &str, ty: Ty, arguments: &[Val], needs: &[(Need, Attributes)]) -> Val {
        let result = self.call(name, ty, arguments, |_, _| {});
        let promises = if ty == Ty::VOID { Attributes::default() } else { self.value_attributes(ty, 5) };
        if let Some(call) = self.call_site(result) {
            call.args = needs.iter().map(|(_, attributes)| attributes.clone()).collect();
            call.ret = promises;
        }
        result
    }

    fn alias_of(&mut self, id: GlobalId) -> String {
        let Some(function) = self.module.globals[id].function() else { return String::new() };
        let params = function.params.iter().map(|param| param.ty).collect();
        let ty = self.module.types.intern(Type::Function { ret: function.ret, params, variadic: false });
        let (name, target) = (self.module.fresh_name("alias"), self.constant_id(Ty::PTR, ConstKind::Global(id)));
        let alias = Global::new(&name, GlobalKind::Alias { ty, target });
        self.module.add_global(Global { linkage: Linkage::Internal, ..alias });
        name
    }

    /// An internal variable that is accessed only as a `ty`, so that a pass can follow its values.
    pub(super) fn state_place(&mut self, ty: Ty) -> Place {
        if let Some(&(_, place)) = self.dice.any(self.program.state.iter().filter(|state| state.0 == ty)) {
            return place;
        }
        let (address, place) = self.global_object(ty, true);
        self.outer_places.pop();
        let initializer = self.any_constant(ty, Self::number);
        if let ConstKind::Global(id) = self.module.consts[address].kind
            && let Global { kind: GlobalKind::Variable(variable), linkage, .. } = &mut self.module.globals[id]
        {
            (variable.initializer, *linkage) = (Some(initializer), Linkage::Internal);
        }
        let place = Place { external: false, ..place };
        self.program.state.push((ty, place));
        place
    }
}
