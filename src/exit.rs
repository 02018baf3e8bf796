//! Exit codes.

use gepard_harness::Error;
use gepard_process::Halted;

use crate::output::Output;

pub const FINDING: u8 = 1;
pub const BAD_USAGE: u8 = 2;
pub const UNDECIDED: u8 = 3;
/// What a shell reports for a command that an interrupt ended.
pub const INTERRUPTED: u8 = 130;

pub fn for_halt(halted: Halted) -> u8 {
    match halted {
        Halted::Interrupted => INTERRUPTED,
        Halted::OutOfTime => UNDECIDED,
    }
}

/// Reports the error that ended a command.
pub fn after(error: &Error, output: &Output) -> u8 {
    output.error(error);
    if let Error::Halted(halted) = error { for_halt(*halted) } else { BAD_USAGE }
}
