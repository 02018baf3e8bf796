//! How far a segment goes: from one station to the next ones, and on through those at which its guide does not stop it.

use super::cells::{Cell, Given};
use super::frame::Edge;
use super::instruction::Observation;
use super::segment::Stepper;
use crate::semantics::context::{Exec, Stop};
use crate::term::{FALSE, Graph, Term};
use crate::value::{Scalar, Value};
use gepard_ir::{BlockId, InstId, Op};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A block at which a segment may end. Every loop has one.
#[derive(Default)]
pub struct Station {
    /// Itself first, and then those that can be reached without passing a station, each after all that branch to it.
    pub blocks: Vec<BlockId>,
    /// The values that its loop computes before it. They go round the loop as if they were further phis.
    pub carried: Vec<InstId>,
    /// And so do these, after them.
    pub cells: Vec<Cell>,
    /// The other values that a run brings to it, and that other segments compute too.
    pub live: Vec<InstId>,
    /// Where runs wait at several stations, those at the lowest go on first.
    pub turn: usize,
}

pub type Stations = FxHashMap<BlockId, Station>;

/// A way to a station.
#[derive(Clone)]
pub struct Arrival {
    pub block: BlockId,
    pub guard: Term,
    pub phis: Vec<Value>,
    pub live: Vec<Value>,
}

impl Arrival {
    fn join(g: &Graph, ways: Vec<Self>) -> Self {
        let (block, count) = (ways[0].block, ways[0].phis.len());
        let edges = ways.into_iter().map(|it| Edge { guard: it.guard, values: [it.phis, it.live].concat() });
        let Edge { guard, values: mut phis } = Edge::join(g, edges.collect());
        Self { block, guard, live: phis.split_off(count), phis }
    }
}

pub trait Guide {
    /// It may put an equivalent value in the place of this one.
    fn observe(&mut self, observation: Observation, value: &mut Value);

    /// At the start of the segment a cell holds the first, which the second refines.
    fn recall(&mut self, _cell: [Scalar; 2]) {}

    /// Where a run goes on that has come to a station for the `visit`th time, and has UB so far where `ub` holds.
    fn onward(&mut self, _arrival: &Arrival, _visit: u32, _ub: Term) -> Exec<Term> {
        Ok(FALSE)
    }
}

impl Stepper<'_> {
    pub fn restore(&mut self, insts: &[InstId], values: &[Value]) {
        insts.iter().zip(values).for_each(|(&id, value)| *self.value(id) = Some(value.clone()));
    }

    /// Returns where the runs stopped, once for each station.
    pub(super) fn travel(&mut self, start: Arrival, stations: &Stations, guide: &mut dyn Guide) -> Exec<Vec<Arrival>> {
        let (g, site) = (self.machine.cx.g, self.frame.iteration);
        self.recall(&start, &stations[&start.block])?;
        self.recalled.iter().for_each(|&cell| guide.recall(cell));
        let [mut waiting, mut stopped]: [BTreeMap<(usize, BlockId), Vec<Arrival>>; 2] = Default::default();
        let (mut visits, mut leaving, mut legs) = (FxHashMap::<BlockId, u32>::default(), Some(start), 0);
        loop {
            if let Some(start) = leaving.take() {
                (self.frame.iteration, legs) = (site.then(legs), legs + 1);
                for arrival in self.run_leg(start, stations, guide)? {
                    waiting.entry((stations[&arrival.block].turn, arrival.block)).or_default().push(arrival);
                }
            }
            let Some((place, ways)) = waiting.pop_first() else { break };
            let arrival = Arrival::join(g, ways);
            let visit = *visits.entry(arrival.block).and_modify(|it| *it += 1).or_insert(1);
            let onward = guide.onward(&arrival, visit, self.machine.cx.ledger.ub)?;
            let part = |where_: Term| Some(Arrival { guard: g.and(arrival.guard, where_), ..arrival.clone() });
            leaving = part(onward).filter(|it| it.guard != FALSE);
            if let Some(ended) = part(g.not(onward)).filter(|it| it.guard != FALSE) {
                stopped.entry(place).or_default().push(ended);
            }
        }
        Ok(stopped.into_values().map(|ways| Arrival::join(g, ways)).collect())
    }

    /// The scalars among the values of a station's phis and of what it carries.
    fn given(&self, block: BlockId, station: &Station, values: &[Value]) -> Given {
        let function = self.frame.function;
        let phis =
            function.blocks[block].insts.iter().take_while(|&&id| matches!(function.insts[id].op, Op::Phi { .. }));
        let plain = |value: &Value| (value.len() == 1 && !self.machine.cx.world.holds_undef(value)).then(|| value[0]);
        phis.chain(&station.carried).zip(values).map(|(&id, value)| (id, plain(value))).collect()
    }

    fn recall(&mut self, start: &Arrival, station: &Station) -> Exec<()> {
        self.recalled.clear();
        self.restore(&station.live, &start.live);
        self.machine.cx.set_guard(start.guard);
        let mut given = self.given(start.block, station, &start.phis);
        for (cell, value) in station.cells.iter().zip(&start.phis[start.phis.len() - station.cells.len()..]) {
            let held = self.peek(cell, &mut given)?;
            given.insert(cell.load, Some(value[0]));
            self.recalled.push([held, value[0]]);
        }
        Ok(())
    }

    fn add_cells(&mut self, arrival: &mut Arrival, station: &Station) -> Exec<()> {
        self.machine.cx.set_guard(arrival.guard);
        let mut given = self.given(arrival.block, station, &arrival.phis);
        for (number, cell) in (0..).zip(&station.cells) {
            let held = self.peek(cell, &mut given)?;
            let value = self.recalled.iter().find(|it| it[0] == held).map_or(held, |it| it[1]);
            let site = self.frame.iteration.then(station.turn as u64).then(number);
            let value = self.unless_stray(cell, &given, value, site)?;
            given.insert(cell.load, Some(value));
            arrival.phis.push([value].into());
        }
        Ok(())
    }

    fn run_leg(&mut self, mut start: Arrival, stations: &Stations, guide: &mut dyn Guide) -> Exec<Vec<Arrival>> {
        let station = &stations[&start.block];
        start.phis.truncate(start.phis.len() - station.cells.len());
        let carried = start.phis.split_off(start.phis.len() - station.carried.len());
        self.restore(&station.carried, &carried);
        self.restore(&station.live, &start.live);
        let Self { machine, frame, .. } = self;
        frame.incoming.insert(start.block, vec![Edge { guard: start.guard, values: start.phis }]);
        for &block in &station.blocks {
            match machine.run_block(frame, block, &mut |observation, value| guide.observe(observation, value)) {
                Err(Stop::Undefined) => frame.incoming.clear(),
                other => other?,
            }
        }
        let mut arrivals = Vec::new();
        for (block, edges) in std::mem::take(&mut frame.incoming) {
            let Edge { guard, values: mut phis } = Edge::join(machine.cx.g, edges);
            // A value that has not been computed is on a path that cannot be taken.
            let mut latest = |&id: &InstId| {
                frame.value(id).clone().map_or_else(|| machine.cx.poison_value(frame.function.insts[id].ty), Ok)
            };
            phis.extend(stations[&block].carried.iter().map(&mut latest).collect::<Exec<Vec<_>>>()?);
            let live = stations[&block].live.iter().map(latest).collect::<Exec<_>>()?;
            arrivals.push(Arrival { block, guard, phis, live });
        }
        for arrival in arrivals.iter_mut().filter(|it| !stations[&it.block].cells.is_empty()) {
            self.add_cells(arrival, &stations[&arrival.block])?;
        }
        Ok(arrivals)
    }
}
