//! The machine: frames, blocks and loops. It hands each instruction to the module that gives it its meaning.

mod addresses;
mod call;
mod cells;
mod entry;
mod frame;
mod history;
mod instruction;
mod load_store;
mod segment;
mod travel;
mod unwinding;

pub use cells::Cell;
pub use entry::{evaluate_initializer, execute};
pub use instruction::{Observation, Role};
pub use segment::{Segment, Slot, Start, Stepper, can_apply};
pub use travel::{Arrival, Guide, Station, Stations};

use super::access::Monitor;
use super::attributes::promises::Promises;
use super::calls::{Answers, Calls};
use super::constant::Constants;
use super::context::Context;
use super::intrinsics::Narrowings;
use super::memory::Memory;
use super::outcome::{Exit, Journal, Outcome};
use super::plan::Plan;
use super::settings::Settings;
use crate::Side;
use crate::world::World;
use gepard_ir::{GlobalId, InstId};
use rustc_hash::FxHashMap;
use std::rc::Rc;

struct Machine<'w> {
    cx: Context<'w>,
    monitor: Monitor<'w>,
    calls: Calls<'w>,
    constants: Constants,
    narrowings: Narrowings,
    journal: Journal,
    plans: FxHashMap<GlobalId, Rc<Plan>>,
    pads: Vec<unwinding::OpenPad<'w>>,
    activations: Vec<frame::Activation>,
    /// How many of the running loops must make progress.
    bound_loops: usize,
    /// In a segment, the block behind each alloca.
    slots: FxHashMap<InstId, u64>,
}

impl<'w> Machine<'w> {
    fn new(world: &'w World<'w>, side: Side, settings: &'w Settings, answers: Option<Answers<'w>>) -> Self {
        Self {
            cx: Context::new(world, side, settings),
            monitor: Monitor::new(Memory::new(world, side), Promises::default()),
            calls: Calls::new(&world.g, 0, answers),
            constants: Constants::default(),
            narrowings: Narrowings::default(),
            journal: Journal::default(),
            plans: FxHashMap::default(),
            pads: Vec::new(),
            activations: Vec::new(),
            bound_loops: 0,
            slots: FxHashMap::default(),
        }
    }

    /// Ends a run whose memory has been taken out.
    fn take_outcome(&mut self, memory: Memory<'w>, exit: Exit) -> Outcome<'w> {
        Outcome {
            memory: Rc::new(memory),
            ledger: std::mem::take(&mut self.cx.ledger),
            exit,
            calls: std::mem::take(&mut self.calls.records),
            event_count: self.calls.event_count,
            journal: std::mem::take(&mut self.journal),
        }
    }
}
