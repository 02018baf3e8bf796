//! The terms on which a process of LLVM starts.

use std::process::Command;

use gepard_process::{Confinement, Error, Need, Portion, Process, Resources, Streams};

/// Passes touch about half of this much of libLLVM's code.
const CODE_BYTES: u64 = 96 << 20;
/// LLVM needs nearly this much to start.
const LEAST_DATA_BYTES: u64 = 48 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Launch<'a> {
    pub resources: &'a Resources,
    pub portion: Portion,
    pub most_data_bytes: u64,
    pub confinement: Confinement,
}

impl<'a> Launch<'a> {
    /// For asking a program what it is.
    pub fn plain(resources: &'a Resources) -> Self {
        Self { resources, portion: Portion::Share, most_data_bytes: u64::MAX, confinement: Confinement::Kernel }
    }

    fn need(&self) -> Need {
        Need {
            code_bytes: CODE_BYTES,
            most_data_bytes: self.most_data_bytes.max(LEAST_DATA_BYTES),
            confinement: self.confinement,
            streams: Streams::Captured,
        }
    }

    pub fn spawn(&self, command: Command) -> Result<Process, Error> {
        self.resources.spawn(command, self.portion, self.need())
    }

    /// The same with all the memory that one run may have, if that is more.
    pub fn alone(self) -> Option<Self> {
        self.resources.whole_is_more(self.need()).then_some(Self { portion: Portion::Whole, ..self })
    }
}
