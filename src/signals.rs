//! Ends the command soon after a signal, or after its time.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use gepard_process::{Halted, Resources};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::exit;

const TICK: Duration = Duration::from_millis(50);
/// A halt ends every wait for a child at once. Whatever else gepard is doing, such as reading a large module or a pipe
/// that stays open, gets this long.
const LAST_CALL: Duration = Duration::from_millis(1600);

/// `has_finding` says whether one has been printed, which outranks running out of time.
pub fn obey(resources: &Resources, has_finding: Arc<AtomicBool>) -> io::Result<()> {
    // With a handler, a write past the limit on file size fails with an error that names the file.
    signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
    let (mut signals, resources) = (Signals::new([SIGINT, SIGTERM])?, resources.clone());
    let watch = move || {
        let halted = loop {
            thread::sleep(TICK);
            if signals.pending().next().is_some() {
                resources.halt().call(Halted::Interrupted);
                break Halted::Interrupted;
            }
            if resources.halt().is_past_deadline() {
                break Halted::OutOfTime;
            }
        };
        thread::sleep(LAST_CALL);
        let _ = writeln!(io::stderr(), "error: {halted}");
        let is_outranked = halted == Halted::OutOfTime && has_finding.load(Ordering::Relaxed);
        signal_hook::low_level::exit(if is_outranked { exit::FINDING } else { exit::for_halt(halted) }.into());
    };
    thread::Builder::new().spawn(watch).map(drop)
}
