//! The memory that children share, and the workers that rest in it.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use rustix::process::{Resource, getrlimit};

use crate::child::{Child, TICK};
use crate::halt::{Halt, Halted};

/// Enough to load a libLLVM and optimize a small module.
pub(crate) const LEAST_SHARE: u64 = 192 << 20;
/// Twice what a child keeps open in its parent.
const DESCRIPTORS_PER_CHILD: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portion {
    Share,
    /// All of the pool. Everything else waits meanwhile.
    Whole,
}

pub(crate) struct Pool {
    pub halt: Halt,
    jobs: u64,
    most_sleepers: u64,
    state: Mutex<State>,
    freed: Condvar,
}

struct State {
    capacity: u64,
    /// By grants and by sleepers.
    taken: u64,
    /// The one that has rested longest is first.
    sleepers: VecDeque<Sleeper>,
    /// The tickets of those who wait, in order, so that a large request is not starved.
    queue: VecDeque<u64>,
    tickets: u64,
}

struct Sleeper {
    ticket: u64,
    child: Child,
    bytes: u64,
}

/// Memory that is returned to the pool when this is dropped.
pub(crate) struct Grant {
    pub pool: Arc<Pool>,
    pub bytes: u64,
}

impl Drop for Grant {
    fn drop(&mut self) {
        let mut state = self.pool.lock();
        state.taken -= self.bytes;
        self.pool.announce(&state);
    }
}

impl Pool {
    pub fn new(capacity: u64, jobs: u64, halt: Halt) -> Self {
        let state = State { capacity, taken: 0, sleepers: VecDeque::new(), queue: VecDeque::new(), tickets: 0 };
        let by_files = getrlimit(Resource::Nofile).current.map_or(u64::MAX, |files| files / DESCRIPTORS_PER_CHILD);
        let most_sleepers = by_files.max(2 * jobs);
        Self { halt, jobs, most_sleepers, state: Mutex::new(state), freed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn announce(&self, state: &State) {
        if !state.queue.is_empty() {
            self.freed.notify_all();
        }
    }

    pub fn size(&self, portion: Portion) -> u64 {
        let capacity = self.lock().capacity;
        match portion {
            Portion::Whole => capacity,
            // Beside one share for each job there is room for the threads that reduce, and for resting workers.
            Portion::Share => (capacity / (self.jobs * 3 / 2 + 2)).max(LEAST_SHARE).min(capacity),
        }
    }

    /// Waits until `bytes` are free, or the whole pool if that is less.
    pub fn take(self: &Arc<Self>, bytes: u64) -> Result<Grant, Halted> {
        let (state, bytes) = self.wait_for(bytes, None)?;
        drop(state);
        Ok(Grant { pool: self.clone(), bytes })
    }

    /// Takes memory out of the pool, but never its last share. Returns how much.
    pub fn withdraw(&self, bytes: u64) -> Result<u64, Halted> {
        let spare = self.size(Portion::Whole).saturating_sub(LEAST_SHARE);
        let (mut state, bytes) = self.wait_for(bytes.min(spare), None)?;
        state.taken -= bytes;
        state.capacity -= bytes;
        Ok(bytes)
    }

    /// Undoes a withdrawal.
    pub fn deposit(&self, bytes: u64) {
        let mut state = self.lock();
        state.capacity += bytes;
        self.announce(&state);
    }

    /// Books `wanted`. The sleeper `own` is to move into that memory, so what it holds counts as free.
    fn wait_for(&self, wanted: u64, own: Option<u64>) -> Result<(MutexGuard<'_, State>, u64), Halted> {
        let mut state = self.lock();
        let ticket = state.new_ticket();
        state.queue.push_back(ticket);
        let booked = loop {
            let bytes = wanted.min(state.capacity);
            match self.halt.check() {
                Err(halted) => break Err(halted),
                Ok(()) if state.queue[0] == ticket && state.make_room(bytes, own) => break Ok(bytes),
                Ok(()) => state = self.freed.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0,
            }
        };
        state.queue.retain(|waiting| *waiting != ticket);
        self.announce(&state);
        let bytes = booked?;
        state.taken += bytes;
        Ok((state, bytes))
    }

    /// Keeps a child that holds `bytes` and will not allocate, in place of its grant. Returns its ticket.
    pub fn lay_down(&self, child: Child, bytes: u64) -> u64 {
        let mut state = self.lock();
        let ticket = state.new_ticket();
        state.taken += bytes;
        state.sleepers.push_back(Sleeper { ticket, child, bytes });
        if state.sleepers.len() as u64 > self.most_sleepers {
            state.remove(0);
        }
        ticket
    }

    /// The child with a grant of `bytes`, unless it was ended to make room.
    pub fn rouse(self: &Arc<Self>, ticket: u64, bytes: u64) -> Result<Option<(Child, Grant)>, Halted> {
        let (mut state, granted) = self.wait_for(bytes, Some(ticket))?;
        let child = state.position(ticket).and_then(|position| state.remove(position));
        drop(state);
        let grant = Grant { pool: self.clone(), bytes: granted };
        Ok(child.filter(|_| granted == bytes).map(|child| (child, grant)))
    }

    pub fn dismiss(&self, ticket: u64) {
        let mut state = self.lock();
        if let Some(position) = state.position(ticket) {
            state.remove(position);
            self.announce(&state);
        }
    }
}

impl State {
    fn new_ticket(&mut self) -> u64 {
        self.tickets += 1;
        self.tickets
    }

    fn position(&self, ticket: u64) -> Option<usize> {
        self.sleepers.iter().rposition(|sleeper| sleeper.ticket == ticket)
    }

    fn remove(&mut self, position: usize) -> Option<Child> {
        let sleeper = self.sleepers.remove(position)?;
        self.taken -= sleeper.bytes;
        Some(sleeper.child)
    }

    /// Ends sleepers until `bytes` fit, if that can be enough.
    fn make_room(&mut self, bytes: u64, own: Option<u64>) -> bool {
        let asleep: u64 = self.sleepers.iter().map(|sleeper| sleeper.bytes).sum();
        if self.taken - asleep + bytes > self.capacity {
            return false;
        }
        let reused = own.and_then(|own| self.position(own)).map_or(0, |position| self.sleepers[position].bytes);
        while self.taken - reused + bytes > self.capacity {
            let oldest = self.sleepers.iter().position(|sleeper| Some(sleeper.ticket) != own);
            self.remove(oldest.expect("without the other sleepers it fits"));
        }
        true
    }
}
