//! All that a module does not define, as a small program of its own. It never branches on what it is given, so better
//! defined inputs can only make it better defined.

mod draw;
mod perform;

pub(crate) use perform::Hidden;

use crate::memory::Storage;
use std::fmt;

/// The bytes in each buffer of the context.
pub(crate) const BUFFER_SIZE: u64 = 24;

/// A pointer that the context can come by.
#[derive(Clone, Debug)]
pub(crate) enum Place {
    Null,
    /// Counts the pointers among the arguments, round and round.
    Argument(usize),
    Buffer(usize, u64),
    Global(String),
    Function,
    /// What `Keep` was last given.
    Kept,
    /// What `Allocate` made in this call.
    Fresh,
    LoadedFrom(Box<Place>),
}

/// A value of whatever type is needed. A number is null as a pointer, and a pointer is 1 as a number.
#[derive(Clone, Debug)]
pub(crate) enum Datum {
    Number(u64),
    /// The nearest float, if one is needed.
    Float(f64),
    /// Undef in the bits of this mask, and zero in the others.
    Undef(u64),
    Poison,
    /// A hash of all that this call has seen.
    Digest,
    Argument(usize),
    Pointer(Place),
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    SeeNumbers,
    SeeAddress(Place),
    SeeTicks,
    Read {
        at: Place,
        offset: u64,
        length: u64,
    },
    Write {
        at: Place,
        offset: u64,
        length: u64,
        datum: Datum,
    },
    Keep(Place),
    Allocate,
    Free(Place),
    Tick,
    /// Prints what it has seen since it last did.
    Output,
    Synchronize,
    Recurse,
    CallBack,
    /// The class is the name of a global, as a `catch` clause has it.
    Throw {
        class: Option<String>,
        object: Place,
    },
    Hang,
    Return(Datum),
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// It runs only after exactly so many `Tick`s.
    pub at_tick: Option<u64>,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub name: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LineId {
    pub script: usize,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Buffer {
    pub storage: Storage,
    /// Its address is a multiple of this, and of nothing greater.
    pub align: u64,
    /// One for each eight bytes.
    pub words: Vec<Datum>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Again {
    Never,
    InTheSameThread,
    InAnotherThread,
}

/// A caller, its memory, and a body for each function that is only declared.
#[derive(Clone, Debug)]
pub struct Context {
    /// For the target's choices, and for the contents of declared variables.
    pub(crate) seed: u64,
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) arguments: Vec<Datum>,
    /// Whether the function is called a second time.
    pub(crate) again: Again,
    /// A bit for each allocation that fails, in the order in which they are made.
    pub(crate) failing: u32,
    pub(crate) scripts: Vec<Script>,
}

impl Context {
    // The scripts that every context has. Those of the declarations follow.
    pub(crate) const BEFORE: usize = 0;
    pub(crate) const AFTER: usize = 1;
    pub(crate) const INDIRECT: usize = 2;

    /// The buffer that is `errno`.
    pub(crate) const ERRNO: usize = 3;

    /// Whether unknown code calls the function under test.
    pub fn calls_back(&self) -> bool {
        self.scripts.iter().flat_map(|script| &script.lines).any(|line| matches!(line.action, Action::CallBack))
    }

    /// Whether it has undef in memory, in a result or in a part of an argument.
    pub fn has_undef_beyond_arguments(&self) -> bool {
        let given = self.scripts.iter().flat_map(|script| &script.lines).filter_map(|line| match &line.action {
            Action::Write { datum, .. } | Action::Return(datum) => Some(datum),
            _ => None,
        });
        let mut data = given.chain(self.buffers.iter().flat_map(|buffer| &buffer.words));
        data.any(|datum| matches!(datum, Datum::Undef(_)))
            || self.arguments.iter().any(|datum| matches!(datum, Datum::Undef(mask) if *mask != u64::MAX))
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = LineId> {
        let scripts = self.scripts.iter().enumerate();
        scripts.flat_map(|(script, it)| (0..it.lines.len()).map(move |line| LineId { script, line }))
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(LineId) -> bool) {
        for (script, it) in self.scripts.iter_mut().enumerate() {
            let mut lines = 0..;
            it.lines.retain(|_| lines.next().is_some_and(|line| keep(LineId { script, line })));
        }
    }

    /// Whether the module may have undefined behaviour because of this line, some time after it.
    pub(crate) fn can_harm(&self, id: LineId) -> bool {
        use Action::*;
        let action = &self.scripts[id.script].lines[id.line].action;
        matches!(action, Write { .. } | Free(_) | CallBack | Throw { .. } | Return(_))
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "arguments: {:?}", self.arguments)?;
        for (index, Buffer { storage, align, words }) in self.buffers.iter().enumerate() {
            writeln!(f, "buffer {index}: {storage:?}, align {align}, {words:?}")?;
        }
        if self.again != Again::Never {
            writeln!(f, "called again: {:?}", self.again)?;
        }
        if self.failing != 0 {
            writeln!(f, "allocations that fail: {:#b}", self.failing)?;
        }
        for script in &self.scripts {
            for line in &script.lines {
                let when = line.at_tick.map(|tick| format!(" at tick {tick}")).unwrap_or_default();
                writeln!(f, "{}{when}: {:?}", script.name, line.action)?;
            }
        }
        Ok(())
    }
}
