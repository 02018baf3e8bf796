//! A pipeline as a chain of pass runs. Refinement is transitive, so what each link preserves is preserved, and a wrong link
//! is a fault even if a later one hides it.

mod cache;
mod link;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use gepard_llvm::PassRun;
use gepard_process::Resources;
use gepard_referee::Referee;

pub use cache::Cache;
pub(crate) use link::Link;

use self::link::Judge;
use crate::error::Error;
use crate::judge::Stats;
use crate::text::Listing;

/// Two states of the module, of which the second comes of this run, if of any.
struct Change {
    position: usize,
    run: Option<PassRun>,
    listings: [Arc<Listing>; 2],
}

/// Takes the states of a module in order.
pub(crate) struct Chain {
    changes: SyncSender<Change>,
    reached: Option<Arc<Listing>>,
    length: usize,
}

impl Chain {
    /// The text is as LLVM prints it. This waits while the judges are behind.
    pub fn extend(&mut self, run: Option<PassRun>, module: String) {
        if self.reached.as_ref().is_some_and(|reached| reached.text.trim_end() == module.trim_end()) {
            return;
        }
        let next = Arc::new(match self.reached.as_ref().zip(run.as_ref().and_then(PassRun::function)) {
            Some((reached, function)) => reached.after_run_on(function, module),
            None => Listing::new(module),
        });
        if let Some(reached) = self.reached.replace(next.clone()) {
            self.length += 1;
            self.changes
                .send(Change { position: self.length, run, listings: [reached, next] })
                .expect("it is received");
        }
    }
}

#[derive(Default)]
pub(crate) struct Judged {
    /// In order. Those that change nothing that is wanted are left out.
    pub links: Vec<Link>,
    pub stats: Stats,
    /// Why some links are missing.
    pub failure: Option<Error>,
}

#[derive(Clone, Copy)]
pub(crate) struct Brief<'a> {
    pub cache: &'a Cache,
    /// Only these symbols matter, if there are any.
    pub wanted: &'a BTreeSet<&'a str>,
    /// Where each pair that is judged is written.
    pub pairs: Option<&'a Path>,
}

/// Judges the states that `feed` gives, on as many threads as `referee` has jobs.
pub(crate) fn judge<T>(
    referee: &Referee,
    brief: Brief,
    feed: impl FnOnce(&mut Chain) -> T,
) -> Result<(T, Judged), Error> {
    let (changes, queue) = sync_channel::<Change>(1);
    let (queue, judged) = (Mutex::new(queue), Mutex::new(Judged::default()));
    let lock = || judged.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || queue.lock().ok()?.recv().ok();
    let work = |mut judge: Judge| {
        while let Some(change) = next() {
            if lock().failure.is_none() {
                match judge.link(change) {
                    Ok(link) => lock().links.extend(link),
                    Err(error) => lock().failure = Some(error),
                }
            }
        }
        lock().stats.merge(&judge.into_stats());
    };
    let fed = thread::scope(|scope| {
        let mut chain = Chain { changes, reached: None, length: 0 };
        for _ in 0..referee.options.jobs.max(1) {
            let judge = Judge::new(referee, brief);
            let thread = thread::Builder::new().stack_size(Resources::STACK_BYTES);
            thread.spawn_scoped(scope, || work(judge)).map_err(Error::Process)?;
        }
        Ok::<_, Error>(feed(&mut chain))
    })?;
    let mut judged = std::mem::take(&mut *lock());
    judged.links.sort_by_key(|link| link.position);
    Ok((fed, judged))
}
