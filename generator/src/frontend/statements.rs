//! The kinds of statement, and how likely each is.

use super::body::Body;
use super::memory::{self, Place};
use super::passing::Right;
use super::unit::Language;
use super::{callees, control, definitions, heap, library, transfers, unwind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Statement {
    Read,
    Write,
    Call,
    Escape,
    State,
    Volatile,
    Reload,
    Overwrite,
    Spill,
    Repeat,
    Local,
    CallSlot,
    StackMove,
    PassCopy,
    OutParameter,
    LastStore,
    Heap,
    ChangeOwner,
    Errno,
    Library,
    Destructor,
    Try,
    Check,
    Branch,
    Diamond,
    Twins,
    Guarded,
    Loop,
    /// Defines a function and calls it, now and then without using its result.
    Helper,
    /// The same for an internal function that mostly reads its parameters.
    Reader,
}

use Statement::*;

/// Those of a few instructions.
const SIMPLE: &[(u32, Statement)] = &[(6, Read), (6, Write), (9, Call), (1, Escape), (2, State), (2, Volatile)];

const COMPOUND: &[(u32, Statement)] = &[
    (5, Reload),
    (4, Overwrite),
    (2, Spill),
    (3, Repeat),
    (3, Local),
    (8, CallSlot),
    (6, StackMove),
    (7, PassCopy),
    (5, OutParameter),
    (2, LastStore),
    (9, Heap),
    (2, ChangeOwner),
    (4, Errno),
    (2, Library),
    (3, Volatile),
    (7, Destructor),
    (6, Try),
    (2, Check),
    (3, Branch),
    (3, Diamond),
    (3, Twins),
    (3, Guarded),
    (4, Loop),
];

pub fn simple(b: &mut Body) {
    b.dice.weighted(SIMPLE).write(b);
}

pub fn compound(b: &mut Body) {
    b.dice.weighted(COMPOUND).write(b);
}

/// Adds statements until the function has about `size` instructions.
pub fn fill(b: &mut Body, size: u32) {
    while b.size() < size {
        if b.size() + 4 < size && b.dice.chance(60) { compound(b) } else { simple(b) }
    }
}

impl Statement {
    pub fn write(self, b: &mut Body) {
        match self {
            Read => Place::draw(b, Right::Read).read(b),
            Write => Place::draw(b, Right::Write).write(b),
            Call => callees::call_unknown(b),
            Escape => memory::escape(b),
            State => memory::state(b),
            Volatile => memory::volatile(b),
            Reload => memory::reload(b),
            Overwrite => memory::overwrite(b),
            Spill => memory::spill(b),
            Repeat => callees::repeat(b),
            Local => drop(transfers::local(b)),
            CallSlot => transfers::call_slot(b),
            StackMove => transfers::stack_move(b),
            PassCopy => transfers::pass_copy(b),
            OutParameter => transfers::out_parameter(b),
            LastStore => transfers::last_store(b),
            Heap => heap::temporary(b),
            ChangeOwner => callees::change_owner(b),
            Errno => library::errno(b),
            Library => library::call(b),
            Destructor => unwind::destructor(b),
            Try if b.unit.language != Language::C => unwind::attempt(b),
            Try | Check => control::check(b),
            Branch => control::branch(b),
            Diamond => control::diamond(b),
            Twins => control::twins(b),
            Guarded => control::guarded(b),
            Loop => control::counted_loop(b),
            Helper if b.dice.chance(20) => drop(b.arm(|b| definitions::helper(b.unit).call_on(b, &[]))),
            Helper => definitions::helper(b.unit).call_on(b, &[]),
            Reader => definitions::reader(b.unit).call_on(b, &[]),
        }
    }
}
