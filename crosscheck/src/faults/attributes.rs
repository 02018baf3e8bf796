//! Adding, dropping and changing attributes. The kinds come from the table of `ir`.

use super::Site;
use gepard_ir::Version;
use gepard_ir::{
    ApInt, Attribute, AttributeForm, AttributeKind, AttributeSubject, Attributes, Captured, GlobalId, InstId,
    MemoryEffects, ModRef, Module, Type, TypeId,
};
use gepard_reference::Dice;

/// What passes infer is drawn more often than the rest of the table, and these two most of all.
const RICH: &[AttributeKind] = &[AttributeKind::Memory, AttributeKind::Captures];

const INFERRED: &[AttributeKind] = {
    use AttributeKind::*;
    &[Initializes, MustProgress, NoAlias, NoCallback, NoFree, NoRecurse, NoSync, NoUnwind, ReadOnly, WillReturn]
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Function,
    Result,
    Param(usize),
}

/// A list of attributes: of a function, or of a call in it.
#[derive(Clone, Copy)]
pub struct Slot {
    function: GlobalId,
    call: Option<InstId>,
    position: Position,
}

impl Slot {
    pub fn all(module: &Module) -> Vec<Self> {
        let mut slots = Vec::new();
        for (function, body) in module.functions().filter(|&(id, _)| !module.globals[id].is_reserved()) {
            let calls = body.instructions().filter_map(|(id, inst)| Some((Some(id), inst.op.call()?.args.len())));
            for (call, params) in calls.chain([(None, body.params.len())]) {
                let positions =
                    [Position::Function, Position::Result].into_iter().chain((0..params).map(Position::Param));
                slots.extend(positions.map(|position| Self { function, call, position }));
            }
        }
        slots
    }

    pub fn get(self, module: &Module) -> Option<&Attributes> {
        let function = module.globals[self.function].function()?;
        Some(match (self.call.map(|call| function.insts[call].op.call()), self.position) {
            (Some(call), Position::Function) => &call?.attributes,
            (Some(call), Position::Result) => &call?.ret,
            (Some(call), Position::Param(index)) => call?.args.get(index)?,
            (None, Position::Function) => &function.attributes,
            (None, Position::Result) => &function.ret_attributes,
            (None, Position::Param(index)) => &function.params[index].attributes,
        })
    }

    pub fn get_mut(self, module: &mut Module) -> Option<&mut Attributes> {
        let function = module.globals[self.function].function_mut()?;
        Some(match (self.call.map(|call| function.insts[call].op.call_mut()), self.position) {
            (Some(call), Position::Function) => &mut call?.attributes,
            (Some(call), Position::Result) => &mut call?.ret,
            (Some(call), Position::Param(index)) => call?.args.get_mut(index)?,
            (None, Position::Function) => &mut function.attributes,
            (None, Position::Result) => &mut function.ret_attributes,
            (None, Position::Param(index)) => &mut function.params[index].attributes,
        })
    }

    fn ty(self, module: &Module) -> Option<TypeId> {
        let function = module.globals[self.function].function()?;
        match (self.call.map(|call| &function.insts[call]), self.position) {
            (_, Position::Function) => None,
            (Some(call), Position::Result) => Some(call.ty),
            (Some(call), Position::Param(index)) => Some(module.type_of(function, call.operands[index + 1])),
            (None, Position::Result) => Some(function.ret),
            (None, Position::Param(index)) => Some(function.params[index].ty),
        }
    }

    fn takes(self, module: &Module, kind: AttributeKind) -> bool {
        let ty = self.ty(module).map(|ty| &module.types[ty]);
        let (is_param, is_pointer) = (matches!(self.position, Position::Param(_)), matches!(ty, Some(Type::Ptr(_))));
        match kind.subject() {
            AttributeSubject::Function => ty.is_none(),
            AttributeSubject::Parameter => is_param,
            AttributeSubject::PointerParameter => is_param && is_pointer,
            AttributeSubject::Value => ty.is_some_and(|ty| *ty != Type::Void),
            AttributeSubject::Pointer => is_pointer,
            AttributeSubject::Integer => matches!(ty, Some(Type::Int(_))),
            AttributeSubject::Float => matches!(ty, Some(Type::Float(_))),
            AttributeSubject::Anything if kind == AttributeKind::NoFree => ty.is_none() || is_param && is_pointer,
            AttributeSubject::Anything => ty.is_some_and(|ty| *ty != Type::Void),
        }
    }

    /// With the same slot of each call, half of the time that this one is a function's.
    fn and_calls(self, module: &Module, dice: &mut Dice) -> Vec<Self> {
        let with_calls = self.call.is_none() && dice.one_in(2);
        let mirrors = |other: &Self| {
            let site = other.call.map(|inst| Site { function: other.function, inst });
            other.position == self.position && site.and_then(|it| module.callee(it.get(module))) == Some(self.function)
        };
        Self::all(module).into_iter().filter(|other| with_calls && mirrors(other)).chain([self]).collect()
    }

    fn noun(self, module: &Module) -> String {
        let owner = match self.call {
            Some(inst) => Site { function: self.function, inst }.noun(module),
            None if module.globals[self.function].is_defined() => "definition".to_owned(),
            None => "declaration".to_owned(),
        };
        match self.position {
            Position::Function => owner,
            Position::Result => format!("result of {owner}"),
            Position::Param(_) => format!("parameter of {owner}"),
        }
    }
}

/// LLVM's rules that the verifier of `ir` leaves out.
pub fn are_placed_well(module: &Module) -> bool {
    use AttributeKind::*;
    Slot::all(module).into_iter().all(|slot| {
        let Some(attributes) = slot.get(module) else { return true };
        let beside = |position| Slot { position, ..slot };
        let effects = beside(Position::Function).get(module).and_then(|it| it.get(Memory));
        let spares_arguments = matches!(effects, Some(Attribute::Memory(it)) if !it.argument.contains(ModRef::WRITE));
        let returns_void = beside(Position::Result).ty(module).is_some_and(|ty| module.types[ty] == Type::Void);
        let site = slot.call.map(|inst| Site { function: slot.function, inst });
        let is_intrinsic = site.is_some_and(|site| module.intrinsic(site.get(module)).is_some());
        let passings = [ByVal, SRet, InReg, Nest, ByRef].into_iter().filter(|&kind| attributes.has(kind)).count();
        let is_pointer = slot.ty(module).is_some_and(|ty| matches!(module.types[ty], Type::Ptr(_)));
        let is_misplaced = |kind| match kind {
            AllocPtr | Nest if !is_pointer => true,
            AllocAlign => slot.position == Position::Result,
            Writable => spares_arguments,
            SRet => !returns_void || is_intrinsic || slot.position != Position::Param(0),
            ByVal | InReg | Nest | SignExt | ZeroExt | SwiftSelf | SwiftAsync => is_intrinsic || passings > 1,
            Speculatable => site.is_some(),
            Builtin => site.is_none(),
            ImmArg | ElementType | InAlloca | Preallocated | SwiftError | JumpTable | OptNone | Naked => true,
            _ => false,
        };
        !attributes.0.iter().filter_map(Attribute::kind).any(is_misplaced)
    })
}

/// An attribute of this kind, with arguments at random. Those that are kept as text cannot be made up.
fn draw(kind: AttributeKind, slot: Slot, module: &mut Module, dice: &mut Dice) -> Option<Attribute> {
    Some(match kind.form() {
        AttributeForm::OptionalText if matches!(kind, AttributeKind::AllocKind | AttributeKind::VscaleRange) => {
            return None;
        }
        AttributeForm::Bare | AttributeForm::OptionalText => Attribute::Flag(kind),
        AttributeForm::Number => Attribute::Int(kind, dice.pick(&[1, 4, 4, 8, 16, 32])),
        AttributeForm::Alignment => Attribute::Int(kind, dice.pick(&[4, 8, 16, 256])),
        AttributeForm::Type => Attribute::Type(kind, module.types.int(dice.pick(&[32, 64]))),
        AttributeForm::Own => match kind {
            AttributeKind::Memory => {
                let mut access = || ModRef::from_bits_truncate(dice.pick(&[0, 0, 1, 1, 2, 3, 3]));
                let (other, errno) = (access(), access());
                let effects =
                    MemoryEffects { argument: access(), inaccessible: access(), ..MemoryEffects::everywhere(other) };
                Attribute::Memory(match dice.below(4) {
                    0 => MemoryEffects { errno, ..effects },
                    1 => MemoryEffects::everywhere(other),
                    _ => effects,
                })
            }
            AttributeKind::Captures => {
                let other = Captured::from_bits_truncate(dice.pick(&[0, 0, 0, 0, 1, 3, 7, 12]));
                Attribute::Captures { other, ret: if dice.one_in(4) { Captured::all() } else { other } }
            }
            AttributeKind::Range => {
                let width = module.types.int_bits(slot.ty(module)?)?;
                Attribute::Range(ApInt::new(width, dice.pick(&[0, 1])), ApInt::new(width, dice.pick(&[2, 8, 100])))
            }
            AttributeKind::Initializes => {
                Attribute::Initializes(vec![dice.pick(&[(0, 1), (0, 4), (0, 4), (0, 8), (4, 8)])])
            }
            AttributeKind::AllocSize => Attribute::AllocSize(0, None),
            _ => return None,
        },
    })
}

/// Older spellings of `memory`, which the parser upgrades.
fn is_obsolete(kind: AttributeKind) -> bool {
    use AttributeKind::*;
    matches!(kind, ArgMemOnly | InaccessibleMemOnly | InaccessibleMemOrArgMemOnly)
}

pub fn add(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let on_definition = dice.one_in(3);
    let is_wanted = |slot: &Slot| !on_definition || slot.call.is_none() && module.globals[slot.function].is_defined();
    let slot = dice.any(Slot::all(module).into_iter().filter(is_wanted))?;
    let kinds = dice.pick(&[RICH, INFERRED, AttributeKind::ALL, AttributeKind::ALL]);
    let is_new = |&kind: &AttributeKind| slot.get(module).is_some_and(|it| !it.has(kind));
    let kinds = kinds.iter().copied().filter(|&kind| kind.exists_in(Version::DEFAULT) && !is_obsolete(kind));
    let kind = dice.any(kinds.filter(|&kind| slot.takes(module, kind)).filter(is_new))?;
    let attribute = draw(kind, slot, module, dice)?;
    replace(slot, kind.keyword(), Some(attribute), module, dice);
    Some(format!("add {kind} to {}", slot.noun(module)))
}

pub fn drop(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let (slot, old) = existing(module, dice)?;
    replace(slot, old.name(), None, module, dice);
    Some(format!("drop {} from {}", old.name(), slot.noun(module)))
}

pub fn change(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let (slot, old) = existing(module, dice)?;
    let kind = match old.kind()? {
        AttributeKind::SignExt => AttributeKind::ZeroExt,
        AttributeKind::ZeroExt => AttributeKind::SignExt,
        AttributeKind::ReadOnly => AttributeKind::WriteOnly,
        AttributeKind::WriteOnly => AttributeKind::ReadOnly,
        kind => kind,
    };
    let new = draw(kind, slot, module, dice).filter(|new| *new != old)?;
    replace(slot, old.name(), Some(new), module, dice);
    Some(format!("change {} of {}", old.name(), slot.noun(module)))
}

fn existing(module: &Module, dice: &mut Dice) -> Option<(Slot, Attribute)> {
    let held = |slot: Slot| slot.get(module).into_iter().flat_map(|it| &it.0).map(move |it| (slot, it));
    dice.any(Slot::all(module).into_iter().flat_map(held)).map(|(slot, attribute)| (slot, attribute.clone()))
}

fn replace(slot: Slot, name: &str, new: Option<Attribute>, module: &mut Module, dice: &mut Dice) {
    for slot in slot.and_calls(module, dice) {
        if let Some(attributes) = slot.get_mut(module) {
            attributes.0.retain(|it| it.name() != name && Some(it) != new.as_ref());
            attributes.0.extend(new.clone());
        }
    }
}
