//! The names of variables and uninterpreted functions. A name says what the symbol means and not when it was made,
//! so a solver's model can be replayed in a run that takes only one path.

use crate::Side;
use gepard_smt::{Marks, Role, Term};
use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// The kinds of symbols below a term.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Mentions: u8 {
        const PROBE = Marks::PROBE.bits();
        const SOURCE_CHOICE = 2;
        const TARGET_CHOICE = 4;
        const UNDEF = 8;
        /// Whether an input is undef.
        const UNDEF_FLAG = 16;
    }
}

impl From<Mentions> for Marks {
    fn from(mentions: Mentions) -> Self {
        Self::from_bits_retain(mentions.bits())
    }
}

macro_rules! path_hash {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u64);

        impl $name {
            pub fn then(self, step: u64) -> Self {
                Self(mix(self.0, step))
            }

            pub fn named(self, name: &str) -> Self {
                name.bytes().fold(self, |hash, byte| hash.then(byte.into()))
            }
        }
    };
}

fn mix(hash: u64, step: u64) -> u64 {
    let mut mixed = hash.rotate_left(23) ^ step.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

path_hash! {
    /// A point of an execution: an instruction, in one iteration of each loop and one chain of calls. It is a hash of
    /// that path.
    Site
}

path_hash! {
    /// A hash of what something says, which is the same on both sides.
    Key
}

impl Key {
    pub fn of(name: &str) -> Self {
        Self::default().named(name)
    }
}

/// A component of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Part {
    Bits,
    FloatBits,
    Block,
    /// Which escaped allocation a pointer from a callee points into, if any.
    Local,
    Offset,
    Poison,
    /// Whether it is wholly undef.
    Undef,
    /// Whether it is partly undef, so that each use sees either its value or its other value.
    Wavers,
    OtherValue(u32),
    Lineage,
}

/// What the caller and the environment decide, alike for both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Input {
    Argument {
        index: u32,
        scalar: u32,
        part: Part,
    },
    /// Of a position in the list: a variadic argument.
    VarArg {
        scalar: u32,
        part: Part,
    },
    VarArgCount,
    /// Which function is called at this step before the one under test; 0 for none.
    EarlierCall(u32),
    /// Of a block: where an object that the caller made lies, and its size.
    Base,
    Size,
    /// Whether a callee makes the caller's objects grow, and of a block: its size until then.
    ObjectsGrow,
    FirstSize,
    /// Of a block.
    IsDead,
    IsReadOnly,
    IsHeap,
    /// The address of the global with this block number, without the bits that its alignment clears.
    GlobalBase(u32),
    /// Whether this `extern_weak` global is null.
    GlobalIsAbsent(u32),
    /// Of a block and an offset: a part of a byte of the initial memory.
    Memory(Part),
    /// Of an address: the block that holds it.
    Owner,
    /// Of an address: what it becomes in this address space.
    CastAddress(u32),
    /// What a cast to this address space adds to a pointer without an object.
    SpaceShift(u32),
    /// Whether the program has other threads.
    OtherThreads,
    /// Whether the heap is short enough that the allocation with this number may fail.
    HeapIsShort(u32),
    /// The size from which an allocation without a number may fail then.
    HeapRoom,
    /// How many low bits are zero in the address of every heap object.
    HeapAlignment,
    /// Of a block: the family of allocators that made it.
    Family,
    /// Of a family, or of further arguments: whether this deallocator takes that.
    Accepts(Key),
    /// The block that is `errno`.
    Errno,
    /// Whether the caller makes use of what this promise of the function under test rules out.
    CallerExploits(Key),
    /// A byte that changes at some time, and one that two callees may both access.
    ChangingByte(Part),
    ClashingByte(Part),
    /// Whether an object that the run allocated changes at some time.
    ChangingObject,
    /// The byte that stands for all those of an object that is freed.
    FreedByte,
    /// The exception of an allocator that fails.
    AllocationError(Part),
    /// Which byte of this access of the target other code uses too.
    SharedByte(Site),
    /// Of a block and an offset: whether other threads store there with unordered atomics.
    UnorderedRace,
    /// Of an exception: whether it has this type.
    Catches(Key),
    /// Room that is certainly free for the source's allocation at this site.
    SpareAddress(Site),
    /// Any object that neither side touches.
    BystanderBase,
    BystanderSize,
    /// The bits that a store puts beside an integer of this width.
    Padding(u32),
    /// Of a call's token.
    CallResult {
        scalar: u32,
        part: Part,
    },
    CallAllocates,
    CallAligns,
    CallFamily,
    CallStops,
    CallUnwinds,
    /// Of a call's token: whether the callee uses a power, as a whole or over the pointer in one slot.
    CallUses {
        slot: u32,
        power: u32,
    },
    /// Of a call's token: whether the callee breaks this promise, about which no power tells.
    CallBreaks(Key),
    /// Of a call's token and a place: whether the pointer that the callee leaves there is based on the copy that it has.
    CallDerives(Key),
    /// Of a call's token, a block and an offset: whether the callee's access is based on the `noalias` parameter.
    CallGoesThrough,
    /// Of a call's token: the offset that stands for all in a long range.
    CallOffset,
    /// Of a call's token and a block.
    CallFrees,
    /// Of a call's token, a block and an offset.
    CallWrites,
    CallReads,
    CallByte(Part),
    /// A location at which two calls may see different memory.
    Difference(Site, Part),
    /// Of the state of inaccessible memory: the rounding mode that constrained operations find.
    RoundingMode,
    /// The mode of a function whose denormal mode is `dynamic`.
    DenormalMode,
    /// A variable that stands for this term.
    Name(Term, Depth),
    /// The variable with this number in an abstraction of a formula.
    Hidden(u32),
    /// A part of the value that a loop brings to its head.
    Carried(Site, Part),
    /// A part of what a cell holds whose place is not settled.
    StrayCell(Site, Part),
    /// Any byte of an access, so that what is shown of it holds of all.
    AccessedByte,
    /// How often the target has gone round a loop.
    Trips(Site),
    /// By which edge the cut point with this number was reached.
    Edge(u32),
    /// Whether a stack slot is alive, in the memory with this token.
    SlotIsAlive {
        token: u32,
        slot: u32,
    },
    /// Of the bits that a load in a segment gives: whether they stand for undef.
    LoadIsUndef(u32),
    /// A function without semantics, such as `sin`.
    Opaque(Key),
}

/// What one side decides for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Choice {
    /// The value of one use of undef.
    Undef,
    Freeze,
    /// The NaN, or the sign of the zero, that a floating-point operation gives.
    Float,
    /// The address of an allocation, without the bits that its alignment clears.
    Address,
    /// Which allocation of the target the caller takes one of the source for.
    Identity,
    /// Any other, for which zero is the ordinary outcome.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Symbol {
    Input(Input),
    Choice(Side, Choice, Site),
    /// Undef that a value still holds: each use of the value renames it, and observing it makes it a choice.
    Undef(Side, Site),
    /// A part of a memory location that must refine whatever the source chooses.
    Probe(Site, Part),
}

impl Symbol {
    pub fn is_source_choice(self) -> bool {
        matches!(self, Self::Choice(Side::Source, ..))
    }

    pub(super) fn role(self) -> Role {
        match self {
            Self::Input(Input::Base) => Role::Base,
            Self::Input(Input::Size) => Role::Size,
            Self::Input(Input::GlobalBase(_)) | Self::Choice(_, Choice::Address, _) => Role::Placement,
            _ if self.is_offset() => Role::Offset,
            _ => Role::Plain,
        }
    }

    /// Whether it is where a pointer points in its object.
    pub fn is_offset(self) -> bool {
        use Input::{Argument, CallResult, Carried, Difference, VarArg};
        matches!(
            self,
            Self::Probe(_, Part::Offset)
                | Self::Input(
                    Argument { part: Part::Offset, .. }
                        | VarArg { part: Part::Offset, .. }
                        | CallResult { part: Part::Offset, .. }
                        | Difference(_, Part::Offset)
                        | Carried(_, Part::Offset)
                )
        )
    }

    /// Whether it says that an input is undef, wholly or in part.
    pub fn is_undef_flag(self) -> bool {
        use Input::{Argument, CallByte, CallResult, Memory, VarArg};
        matches!(self, Self::Input(Input::LoadIsUndef(_)))
            || matches!(
                self,
                Self::Input(Argument { part, .. } | VarArg { part, .. } | CallResult { part, .. } | Memory(part) | CallByte(part))
                    if matches!(part, Part::Undef | Part::Wavers)
            )
    }

    pub(super) fn mentions(self) -> Mentions {
        match self {
            _ if self.is_undef_flag() => Mentions::UNDEF_FLAG,
            Self::Input(_) => Mentions::empty(),
            Self::Choice(Side::Source, ..) => Mentions::SOURCE_CHOICE,
            Self::Choice(Side::Target, ..) => Mentions::TARGET_CHOICE,
            Self::Undef(..) => Mentions::UNDEF,
            Self::Probe(..) => Mentions::PROBE,
        }
    }
}

/// What a name is for, from the outside in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Depth {
    /// What a load gives: a choice among the writes that it may see.
    Load,
    /// One of those, put together from its bytes.
    Bytes,
}
