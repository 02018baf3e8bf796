//! The interpreter's state, and the meaning of instructions.

mod access;
mod calls;
mod control;
mod floats;
mod globals;
mod heap;
mod integers;
mod intrinsics;
mod operations;
mod pointers;
mod vectors;

pub use access::Manner;
pub use floats::{Floats, kind_of as float_kind, nearest};
pub use heap::{Allocator, requested_size};

use crate::context::{Context, Hidden, LineId};
use crate::memory::{Byte, MAX_SIZE, Object, SLOT, Storage, Stored};
use crate::outcome::{Event, Label, Outcome};
use crate::promises::{Abi, Frame, Loan};
use crate::value::{Origin, Scalar, Step, Stop, Value, cannot_say_if};
use crate::{Dice, Program};
use gepard_ir::{GlobalId, Module};
use std::collections::BTreeMap;

/// The most instructions in a run.
const FUEL: u32 = 2000;

/// The slots below this one are for the objects that the context places.
const FIRST_FLOATING_SLOT: u64 = 1 << 16;

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Source,
    /// The source, which notes the context's actions that it does not allow and passes over them.
    Fitting,
    Target {
        source: Program<'a>,
        abis: &'a [Option<Abi>],
    },
}

#[derive(Clone, Debug)]
pub struct Exception {
    pub class: Option<String>,
    pub object: Scalar,
}

pub enum Exit {
    Returned(Value),
    Unwound(Exception),
}

pub struct Run {
    pub outcome: Step<Outcome>,
    pub performed: Vec<LineId>,
    pub refused: Vec<LineId>,
    /// For each script, how it was called.
    pub abis: Vec<Option<Abi>>,
    pub allocations: u32,
}

pub struct Machine<'a> {
    pub role: Role<'a>,
    pub program: Program<'a>,
    pub module: &'a Module,
    pub context: &'a Context,
    pub objects: Vec<Object>,
    pub frames: Vec<Frame<'a>>,
    pub loans: Vec<Loan<'a>>,
    pub hidden: Hidden,
    pub performed: Vec<LineId>,
    pub refused: Vec<LineId>,
    /// Grows with all that may let a loop end or that counts as progress.
    pub changes: u64,
    globals: BTreeMap<GlobalId, usize>,
    events: Vec<Event>,
    abis: Vec<Option<Abi>>,
    failing: u32,
    allocations: u32,
    fuel: u32,
    dice: Dice,
}

impl<'a> Machine<'a> {
    pub fn run(program: Program<'a>, context: &'a Context, role: Role<'a>, failing: u32) -> Run {
        let mut machine = Self {
            role,
            program,
            module: program.module,
            context,
            objects: Vec::new(),
            frames: Vec::new(),
            loans: Vec::new(),
            hidden: Hidden::default(),
            performed: Vec::new(),
            refused: Vec::new(),
            changes: 0,
            globals: BTreeMap::new(),
            events: Vec::new(),
            abis: vec![None; context.scripts.len()],
            failing,
            allocations: 0,
            fuel: if program.has_arrays { 10 * FUEL } else { FUEL },
            dice: Dice::new(context.seed),
        };
        let ending = machine.live();
        let Self { objects, events, performed, refused, abis, allocations, .. } = machine;
        let outcome = match ending {
            Ok(()) | Err(Stop::Hangs) => {
                Ok(Outcome { events, hangs: ending.is_err(), stores: shared_stores(&objects) })
            }
            Err(stop) => Err(stop),
        };
        Run { outcome, performed, refused, abis, allocations }
    }

    pub fn is_source(&self) -> bool {
        !matches!(self.role, Role::Target { .. })
    }

    fn source(&self) -> Program<'a> {
        match self.role {
            Role::Target { source, .. } => source,
            Role::Source | Role::Fitting => self.program,
        }
    }

    /// For what only some readings of the LangRef make undefined behaviour. The source stops, and the target goes on.
    pub fn doubtful_if(&self, condition: bool, what: &'static str) -> Step {
        cannot_say_if(condition && self.is_source(), what)
    }

    /// One use of a value. The target picks its undef bits, and the source leaves them open.
    fn settle(&mut self, scalar: Scalar) -> Scalar {
        if self.is_source() || scalar.undef == 0 {
            return scalar;
        }
        let random = self.dice.bits();
        let picked = self.dice.pick(&[0, u64::MAX, random, random]);
        Scalar { bits: scalar.bits | picked & scalar.undef, undef: 0, ..scalar }
    }

    pub fn pointer_to(&self, object: usize) -> Scalar {
        Scalar { bits: self.objects[object].base, origin: Origin { object: Some(object), loans: 0 }, ..Scalar::NULL }
    }

    pub fn object_of(&self, pointer: Scalar) -> Option<&Object> {
        pointer.origin.object.map(|object| &self.objects[object])
    }

    /// A new object at an address of the program's choice, which is no more aligned than it must be.
    pub fn allocate(&mut self, storage: Storage, size: u64, align: u64, filler: Byte) -> Step<Scalar> {
        cannot_say_if(size > MAX_SIZE || align > SLOT / 4, "a large object")?;
        let base = SLOT * (FIRST_FLOATING_SLOT + self.objects.len() as u64) + align;
        let object = Object::new(storage, base, std::iter::repeat_n(filler, size as usize));
        self.objects.push(Object { floats_at: Some(align), ..object });
        self.changes += 1;
        Ok(self.pointer_to(self.objects.len() - 1))
    }

    pub fn emit(&mut self, label: Label, values: &[Scalar]) -> Step {
        values.iter().try_for_each(|&value| self.publish(value))?;
        self.events.push(Event { label, values: values.to_vec() });
        self.changes += 1;
        Ok(())
    }
}

fn shared_stores(objects: &[Object]) -> BTreeMap<u64, Stored> {
    let cells = objects.iter().filter(|it| it.floats_at.is_none()).flat_map(|it| (it.base..).zip(&it.cells));
    cells.map(|(address, cell)| (address, cell.stored)).filter(|&(_, stored)| stored != Stored::Never).collect()
}
