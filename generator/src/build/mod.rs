//! Builds one program.
//!
//! Programs grow from the result backwards: `value(ty, size)` asks for a value of a type, made of about `size`
//! instructions, and asks in turn for its operands. So every instruction is live, and chains of single uses come
//! naturally. At size 0 an operand is an earlier value or a parameter, which is how operands come to be shared.
//!
//! Validity is by construction. `scope` holds exactly what dominates the insertion point, and whoever opens a
//! branch, a loop or a lifetime cuts it back on leaving.

mod address;
mod aggregate;
mod atomic;
mod call;
mod classes;
mod compare;
mod constant;
mod constexpr;
mod control;
mod effect;
mod emit;
mod float;
mod helper;
mod idiom;
mod integer;
mod loops;
pub mod mutate;
mod object;
mod place;
mod scopes;
mod tbaa;
mod transfer;
mod ty;
mod unwind;
mod value;
mod variant;
mod vector;

use crate::Profile;
use crate::dice::Dice;
use crate::features::{Features, Trait};
use gepard_ir::{
    Attribute, AttributeKind, BlockId, DataLayout, Function, Global, GlobalId, GlobalKind, Module, Value, Version,
};
use place::Place;
use tbaa::Marks;
use ty::{Kind, Ty};

/// A value with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Val {
    value: Value,
    ty: Ty,
}

/// What may be used at the insertion point, besides parameters and globals.
#[derive(Default)]
struct Scope {
    values: Vec<Val>,
    places: Vec<Place>,
    /// The counters of the enclosing loops, each with the greatest value that it has in the body.
    counters: Vec<(Val, u64)>,
    /// How many branches have to go one way for the insertion point to be reached.
    guards: u32,
}

/// What the functions of one program share.
#[derive(Default)]
struct Program {
    shapes: Vec<tbaa::Shape>,
    callees: Vec<helper::Callee>,
    /// The internal variables that are accessed only as one type.
    state: Vec<(Ty, Place)>,
}

struct Builder<'a> {
    dice: &'a Dice<'a>,
    features: Features,
    version: Version,
    module: Module,
    program: Program,
    function: Function,
    result: Ty,
    block: BlockId,
    scope: Scope,
    params: Vec<Val>,
    /// The objects behind parameters and globals.
    outer_places: Vec<Place>,
    object_count: u32,
    /// The integer constants so far, to derive related ones from.
    numbers: Vec<i128>,
    /// How many more operations may be made that are hard for a solver.
    hard_budget: u32,
    /// How many instructions the function had when it was taken up to be mutated.
    inherited: u32,
    /// Whether no parameter may be added, because the function has callers.
    signature_is_fixed: bool,
    /// Whether the function's arguments come from the program itself.
    is_helper: bool,
    /// The parameter that a recursive function counts down.
    depth: Option<Val>,
    /// The struct with a pointer field, and its shape.
    cursor: Option<(Place, usize)>,
}

pub fn program<'a>(dice: &'a Dice<'a>, features: Features, version: Version) -> Module {
    let layout = DataLayout::parse(features.layout).expect("the generator's layouts are well formed");
    let module = Module { layout, triple: features.triple.map(String::from), ..Module::default() };
    let mut builder = Builder::new(dice, features, version, module);
    builder.body();
    builder.finish()
}

impl<'a> Builder<'a> {
    /// Begins a function.
    fn new(dice: &'a Dice<'a>, features: Features, version: Version, mut module: Module) -> Self {
        let mut function = Function::new(module.types.void(), []);
        let block = function.blocks.push(Default::default());
        function.order.push(block);
        Self {
            dice,
            features,
            version,
            module,
            program: Program::default(),
            function,
            result: Ty::VOID,
            block,
            scope: Scope::default(),
            params: Vec::new(),
            outer_places: Vec::new(),
            object_count: 0,
            numbers: Vec::new(),
            hard_budget: 2,
            inherited: 0,
            signature_is_fixed: false,
            is_helper: false,
            depth: None,
            cursor: None,
        }
    }

    fn body(&mut self) {
        let (dice, profile, size) = (self.dice, self.features.profile, self.features.size);
        self.result = self.result_type();
        let is_looping = profile == Profile::Loop || self.features.has(Trait::Looping);
        let for_effects = match profile {
            Profile::Ipo | Profile::Devirt => 0,
            Profile::Alias if is_looping => dice.below(3),
            _ if self.features.has(Trait::Effects) => size * 4 / 5,
            Profile::Memory | Profile::Alias => size / 2,
            _ if dice.chance(45) => dice.between(2, size / 2),
            _ => 0,
        };
        self.effects(for_effects);
        let rest = size.saturating_sub(self.instruction_count()).max(2);
        let result = match profile {
            Profile::Ipo => self.with_helpers(),
            Profile::Devirt => self.with_classes(),
            Profile::Alias if is_looping => self.counted_loop(self.result, rest + 4),
            _ if is_looping && self.result.is_number() => self.counted_loop(self.result, rest),
            _ => self.value(self.result, rest),
        };
        if matches!(profile, Profile::Memory | Profile::Alias) && dice.chance(25) {
            self.effect(2);
        }
        self.ret(result);
    }

    fn result_type(&mut self) -> Ty {
        let (pointer, condition, aggregate) = match self.features.profile {
            Profile::Gep => (45, 45, 3),
            Profile::Memory => (1, 3, 4),
            Profile::Loop | Profile::Alias | Profile::Ipo => return self.number_type(),
            Profile::Devirt => return Ty::int(self.width()),
            Profile::Scalar | Profile::Constexpr => (0, 25, 8),
        };
        match self.dice.weighted(&[(65, Kind::Void), (pointer, Kind::Ptr), (condition, Kind::Int(1))]) {
            Kind::Void if self.dice.chance(aggregate) => self.record_type(None),
            Kind::Void => self.number_type(),
            Kind::Ptr => Ty::PTR,
            kind => self.number_type().with(kind),
        }
    }

    fn finish(mut self) -> Module {
        if self.features.profile == Profile::Loop && self.dice.chance(40) {
            self.function.attributes.0.push(Attribute::Flag(AttributeKind::MustProgress));
        }
        if self.features.triple.is_some() && self.dice.chance(50) {
            self.function.attributes.0.push(Attribute::Text("target-features".into(), Some("+avx2".into())));
        }
        self.drop_unused_params();
        self.add_to_module("f");
        self.module
    }

    /// Adds the function; if it calls itself, in the place of its declaration.
    fn add_to_module(&mut self, name: &str) -> GlobalId {
        self.function.ret = self.intern(self.result);
        if self.result != Ty::VOID {
            self.function.ret_attributes = self.value_attributes(self.result, self.features.rates.attribute / 4);
        }
        self.name_values();
        let global = Global::new(name, GlobalKind::Function(Box::new(self.function.clone())));
        let Some(declared) = self.module.find_global(name) else { return self.module.add_global(global) };
        self.module.globals[declared] = global;
        declared
    }

    fn drop_unused_params(&mut self) {
        let mut params = Vec::new();
        let mut renumbered = vec![None; self.params.len()];
        for operand in self.function.insts.values_mut().flat_map(|inst| &mut inst.operands) {
            if let Value::Param(index) = operand {
                *index = *renumbered[*index as usize].get_or_insert_with(|| {
                    params.push(self.function.params[*index as usize].clone());
                    params.len() as u32 - 1
                });
            }
        }
        self.function.params = params;
    }

    /// Names survive a pass where numbers do not, so its output is easier to compare with its input.
    fn name_values(&mut self) {
        let void = self.module.types.void();
        let Function { order, blocks, insts, params, .. } = &mut self.function;
        for (index, param) in params.iter_mut().enumerate() {
            param.name = Some(format!("a{index}"));
        }
        let mut count = 0;
        for (index, &block) in order.iter().enumerate() {
            blocks[block].name = Some(if index == 0 { "entry".into() } else { format!("b{index}") });
            for &inst in &blocks[block].insts {
                if insts[inst].ty != void {
                    insts[inst].name = Some(format!("v{count}"));
                    count += 1;
                }
            }
        }
    }
}
