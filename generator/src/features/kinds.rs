//! What a program may have more or less of.

/// A way to compute a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An operator with a constant operand.
    WithConstant,
    Binary,
    /// An operator on two similar instructions.
    Siblings,
    /// One associative operator, several times.
    Chain,
    Cast,
    /// Arithmetic at another width, between casts.
    Widened,
    /// A number put together from shifted parts.
    Pieces,
    Idiom,
    Intrinsic,
    Select,
    Freeze,
    /// A near copy of an earlier instruction.
    Variant,
    /// A conversion from or a comparison of floats.
    Floats,
    /// A conversion from or a comparison of pointers.
    Pointers,
    /// Shuffles, insertions, extractions and reductions.
    Lanes,
    /// Scalar work on extracted lanes, or vector work on inserted scalars.
    Lanewise,
    Member,
    Load,
    /// A value that passes through a local variable.
    Variable,
    Call,
    Branch,
    /// A branch on a comparison, with a related comparison inside.
    Guarded,
    /// A branch that one side of an earlier branch decides.
    Threaded,
    Switch,
    Loop,
    /// The value of an internal variable.
    State,
}

/// Something done for its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A value passed to an unknown function.
    Use,
    Assume,
    /// An early return.
    Guard,
    Branch,
    Store,
    /// Two writes to overlapping bytes.
    Overwrite,
    /// The same computation stored to neighbouring elements.
    Adjacent,
    Fill,
    Transfer,
    /// Bytes that travel through a temporary.
    Relay,
    /// A pointer passed to an unknown function.
    Call,
    /// An object whose life begins and ends.
    Lifetime,
    /// Accesses under scoped `!noalias`.
    Region,
    /// A store through a pointer field, which is then advanced.
    Cursor,
    /// A struct copied with `!tbaa.struct`.
    Assign,
    Atomic,
    /// A store to an internal variable.
    State,
}

/// A leaning of the whole program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// Few parameters, so that operands repeat.
    FewInputs,
    /// Constants where variables are usual.
    Constants,
    /// Comparisons share their operands.
    Related,
    NativeWidths,
    Vectors,
    /// Objects are mostly allocas.
    Locals,
    /// More effects than values.
    Effects,
    /// Indices are sums with constants.
    Offsets,
    /// A triple, for passes that ask the target about costs.
    Target,
    TestAtTop,
    TestAtBottom,
    ConstantTrips,
    IdleLoops,
    FillLoops,
    ArrayLoops,
    InvariantExits,
    /// Loops compute what they could have computed before.
    InvariantWork,
    /// Fast-math flags that license inexact results.
    InexactMath,
    /// Some objects are read before they are written.
    Uninitialized,
    /// Pointers become integers and back, by casts or through memory.
    Punning,
    /// Most of the program is inside a loop.
    Looping,
    /// Accesses have `!tbaa`.
    Typed,
    /// Pointer parameters are often `noalias`.
    Restrict,
    Volatile,
    Atomics,
    /// Some objects are in another address space.
    Spaces,
    Exceptions,
    /// A helper reads the fields of a struct that it is given.
    Readers,
    Recursion,
    /// A helper has a near copy.
    Twins,
    /// Some internal things are never used.
    Leftovers,
}
