//! Changes to a module that may make it wrong. Each says what it did, or gives `None` if it found no place for that.

mod attributes;
mod code;
mod details;
mod metadata;
mod symbols;

pub use attributes::Slot;
pub use code::remove_instruction;

use arbitrary::Unstructured;
use gepard_ir::{
    ApInt, ConstId, ConstKind, Function, GlobalId, Inst, InstId, Module, Op, Type, TypeId, Version, verify,
};
use gepard_reference::Dice;

type Fault = fn(&mut Module, &mut Dice) -> Option<String>;

/// With their weights.
const FAULTS: &[(usize, Fault)] = &[
    (24, attributes::add),
    (4, attributes::drop),
    (3, attributes::change),
    (4, metadata::add),
    (1, metadata::drop),
    (2, metadata::spread),
    (2, details::add_flag),
    (4, details::change_manner),
    (3, details::change_call),
    (1, details::change_clause),
    (4, symbols::change),
    (1, symbols::delete),
    (5, code::drop),
    (5, code::swap),
    (3, code::move_to_another_block),
    (3, code::repeat),
    (4, code::forward),
    (4, code::change_operand),
    (2, code::introduce_access),
    (1, code::rewrite),
];

/// How often a fault is drawn again, when it does not apply or gives an invalid module.
const TRIES: usize = 16;

/// The kind of the fault, and the changed module.
pub fn plant(module: &Module, dice: &mut Dice) -> Option<(String, Module)> {
    let faults: Vec<Fault> = FAULTS.iter().flat_map(|&(weight, fault)| std::iter::repeat_n(fault, weight)).collect();
    (0..TRIES).find_map(|_| attempt(dice.pick(&faults), module, dice))
}

/// Only such faults as a pass on one function makes.
pub fn plant_in_code(module: &Module, dice: &mut Dice) -> Option<(String, Module)> {
    let faults: [Fault; 9] = [
        details::add_flag,
        code::drop,
        code::swap,
        code::move_to_another_block,
        code::forward,
        code::change_operand,
        code::change_operand,
        code::nudge_constant,
        code::rewrite,
    ];
    (0..TRIES).find_map(|_| attempt(dice.pick(&faults), module, dice))
}

/// The module with one more attribute or attachment, if the one that is drawn fits.
pub fn decorate(module: &Module, dice: &mut Dice) -> Option<Module> {
    attempt(if dice.one_in(5) { metadata::add } else { attributes::add }, module, dice).map(|(_, module)| module)
}

fn attempt(fault: Fault, module: &Module, dice: &mut Dice) -> Option<(String, Module)> {
    let mut changed = module.clone();
    let kind = fault(&mut changed, dice)?;
    (attributes::are_placed_well(&changed) && verify(&changed).is_ok()).then_some((kind, changed))
}

/// An instruction of a module.
#[derive(Clone, Copy)]
struct Site {
    function: GlobalId,
    inst: InstId,
}

impl Site {
    fn pick(module: &Module, dice: &mut Dice, fits: impl Fn(&Inst) -> bool) -> Option<Self> {
        let all = module.functions().flat_map(|(function, it)| it.instructions().map(move |inst| (function, inst)));
        dice.any(all.filter(|(_, (_, it))| fits(it)).map(|(function, (inst, _))| Self { function, inst }))
    }

    fn body(self, module: &Module) -> &Function {
        module.globals[self.function].function().expect("an instruction lies in a function")
    }

    fn body_mut(self, module: &mut Module) -> &mut Function {
        module.globals[self.function].function_mut().expect("an instruction lies in a function")
    }

    fn get(self, module: &Module) -> &Inst {
        &self.body(module).insts[self.inst]
    }

    fn get_mut(self, module: &mut Module) -> &mut Inst {
        &mut self.body_mut(module).insts[self.inst]
    }

    /// A word for the kind of a fault.
    fn noun(self, module: &Module) -> String {
        let inst = self.get(module);
        match &inst.op {
            Op::Load(access) | Op::Store(access) if access.volatile => format!("volatile {}", inst.op.keyword()),
            Op::Load(access) | Op::Store(access) if access.atomic.is_some() => format!("atomic {}", inst.op.keyword()),
            Op::Binary(..) | Op::Cast(..) | Op::ICmp(..) | Op::Select(_) => "arithmetic".to_owned(),
            op if op.call().is_some() => match module.intrinsic(inst) {
                Some(intrinsic) => intrinsic.keyword(),
                None if crate::programs::is_allocator(module.callee_name(inst)) => "allocator call",
                None => "call",
            }
            .to_owned(),
            op => op.keyword().to_owned(),
        }
    }
}

/// Null, if the type is no integer.
fn constant(module: &mut Module, ty: TypeId, number: u64) -> ConstId {
    let kind = match module.types[ty] {
        Type::Int(width) => ConstKind::Int(ApInt::new(width, number.into())),
        _ => ConstKind::Zero,
    };
    module.consts.intern(ty, kind)
}

/// One of the generator's mutations, which know floats, vectors and the library.
pub fn mutate(module: &Module, dice: &mut Dice, version: Version) -> Option<(String, Module)> {
    let (mut changed, bytes) = (module.clone(), gepard_generator::seed_bytes(dice.bits(), 0));
    let kind = gepard_generator::mutate(&mut Unstructured::new(&bytes), &mut changed, None, version)?;
    let signature = |module: &Module| {
        let function = module.globals[module.find_global(crate::ENTRY)?].function()?;
        Some((Function::new(function.ret, function.params.iter().map(|it| it.ty)), module.layout.text().to_owned()))
    };
    (signature(module) == signature(&changed)).then(|| (format!("mutate {kind}"), changed))
}
