//! What a run of one side did.

use super::calls::{Answers, CallRecord};
use super::context::{Context, Ledger};
use super::memory::{Memory, Outer, TOKEN_BITS, View};
use crate::term::{FALSE, Key, Term};
use crate::value::Value;
use gepard_ir::{BlockId, GlobalId, InstId};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// One executed instruction of a traced run.
#[derive(Clone, Debug)]
pub struct Step {
    pub function: GlobalId,
    pub inst: InstId,
    pub depth: usize,
    /// How many calls had been recorded before it.
    pub calls: usize,
    pub value: Value,
}

/// A call from outside before the one under test.
pub struct EarlierCall {
    pub function: GlobalId,
    pub arguments: Vec<Value>,
}

/// A number that the target computed.
pub struct Computed {
    pub label: Key,
    pub bits: Term,
}

/// What is kept only to describe a run, or to guess from it.
#[derive(Default)]
pub struct Journal {
    pub arguments: Vec<Value>,
    pub earlier_calls: Vec<EarlierCall>,
    pub values: Vec<Computed>,
    pub trace: Vec<Step>,
    pub coverage: Coverage,
}

/// Which parts of the functions the runs of an encoding get to.
#[derive(Default)]
pub struct Coverage {
    /// Where each block is entered.
    pub blocks: FxHashMap<(GlobalId, BlockId), Term>,
    /// The conditions of the branches, without those of the ways to them.
    pub edges: FxHashMap<(GlobalId, [BlockId; 2]), Term>,
    /// The heads of the loops that the bound cut short.
    pub cut_loops: BTreeMap<GlobalId, Vec<BlockId>>,
}

impl Coverage {
    pub fn note_block(&mut self, cx: &Context, function: GlobalId, block: BlockId) {
        let entered = self.blocks.entry((function, block)).or_insert(FALSE);
        *entered = cx.g.or(*entered, cx.guard());
    }

    pub fn note_edge(&mut self, cx: &Context, function: GlobalId, blocks: [BlockId; 2], condition: Term) {
        let taken = self.edges.entry((function, blocks)).or_insert(FALSE);
        *taken = cx.g.or(*taken, condition);
    }
}

/// What the caller of the function under test is left with.
pub struct Exit {
    pub returns: Term,
    pub unwinds: Term,
    pub result: Value,
    pub exception: Value,
    pub view: View,
}

impl Exit {
    /// That of a run which does not get back to its caller.
    pub fn none(memory: &Memory) -> Self {
        let view = memory.view(Outer::ALL, Vec::new());
        Self { returns: FALSE, unwinds: FALSE, result: Value::new(), exception: Value::new(), view }
    }
}

pub struct Outcome<'w> {
    pub memory: Rc<Memory<'w>>,
    pub ledger: Ledger,
    pub exit: Exit,
    pub calls: Vec<CallRecord>,
    pub event_count: Term,
    pub journal: Journal,
}

impl<'w> Outcome<'w> {
    /// That of a run which has done nothing yet.
    pub fn blank(memory: Memory<'w>) -> Self {
        Self {
            ledger: Ledger::default(),
            exit: Exit::none(&memory),
            calls: Vec::new(),
            event_count: memory.g().zero(TOKEN_BITS),
            journal: Journal::default(),
            memory: Rc::new(memory),
        }
    }

    /// What the environment answered to the calls without side effects.
    pub fn answers(&self) -> Answers<'w> {
        Answers::new(&self.calls, self.memory.clone())
    }
}
