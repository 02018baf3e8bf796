//! The findings that wait to be reduced in the background.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::store::{Filed, Finding};

pub(super) struct Job {
    /// Names it in the campaign's checkpoint.
    pub ticket: u64,
    pub filed: Filed,
    /// Absent if an interrupted run left it, so that it has to be judged again.
    pub finding: Option<Finding>,
}

pub(super) struct Backlog {
    queue: Mutex<Queue>,
    changed: Condvar,
}

struct Queue {
    jobs: VecDeque<Job>,
    /// The threads that may still add some.
    finders: usize,
}

impl Backlog {
    pub fn new(finders: usize, jobs: impl IntoIterator<Item = Job>) -> Self {
        Self { queue: Mutex::new(Queue { jobs: jobs.into_iter().collect(), finders }), changed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Those that fail the campaign go before the others.
    pub fn push(&self, job: Job) {
        let jobs = &mut self.lock().jobs;
        let place =
            if job.filed.entry.new { jobs.iter().take_while(|it| it.filed.entry.new).count() } else { jobs.len() };
        jobs.insert(place, job);
        self.changed.notify_one();
    }

    /// The next job, if more than `tolerated` are waiting.
    pub fn take_excess(&self, tolerated: usize) -> Option<Job> {
        let jobs = &mut self.lock().jobs;
        if jobs.len() > tolerated { jobs.pop_front() } else { None }
    }

    /// Waits for the next job. `None` once no more can come.
    pub fn take(&self) -> Option<Job> {
        let queue = self.changed.wait_while(self.lock(), |queue| queue.jobs.is_empty() && queue.finders > 0);
        queue.unwrap_or_else(PoisonError::into_inner).jobs.pop_front()
    }

    pub fn finder_is_done(&self) {
        self.lock().finders -= 1;
        self.changed.notify_all();
    }
}
