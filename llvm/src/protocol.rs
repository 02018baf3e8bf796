//! Messages between a session and its worker: a tag and a list of byte strings, sent with one write.

use std::time::Duration;

pub(crate) mod request {
    /// Input, pipeline, mode.
    pub const RUN: u8 = 1;
    /// Input, function name, buffer length.
    pub const EXECUTE: u8 = 2;
}

pub(crate) mod reply {
    /// The version as text; empty if this LLVM cannot say.
    pub const READY: u8 = 1;
    /// A message.
    pub const UNUSABLE: u8 = 2;
    pub const PASS_STARTED: u8 = 3;
    pub const PRINT_STARTED: u8 = 4;
    /// A module.
    pub const SAMPLE: u8 = 5;
    /// The module, whether it changed, the nanoseconds of the three phases, and the breakpoints that were taken out.
    pub const FINISHED: u8 = 6;
    /// A message, as for the next two.
    pub const REJECTED: u8 = 7;
    pub const BAD_PIPELINE: u8 = 8;
    pub const INVALID_OUTPUT: u8 = 9;
    /// The result and the buffer.
    pub const RETURNED: u8 = 10;
    /// Of the last sample.
    pub const SAMPLE_VERIFIES: u8 = 11;
}

/// What a worker does besides running the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Nothing: one message each way.
    Quiet,
    /// Announces each phase, then exits so that LLVM prints its statistics.
    Narrated,
    /// As `Narrated`, and sends samples of the module spread over this much time.
    Sampled(Duration),
}

impl Mode {
    pub fn encode(self) -> [u8; 8] {
        let code: u64 = match self {
            Self::Quiet => 0,
            Self::Narrated => 1,
            Self::Sampled(span) => (span.as_micros() as u64).max(2),
        };
        code.to_le_bytes()
    }

    pub fn decode(code: u64) -> Self {
        match code {
            0 => Self::Quiet,
            1 => Self::Narrated,
            micros => Self::Sampled(Duration::from_micros(micros)),
        }
    }
}

const WORD: usize = size_of::<u64>();

pub(crate) fn encode(tag: u8, fields: &[&[u8]]) -> Vec<u8> {
    let length = 1 + fields.iter().map(|field| WORD + field.len()).sum::<usize>();
    let mut bytes = Vec::with_capacity(WORD + length);
    bytes.extend((length as u64).to_le_bytes());
    bytes.push(tag);
    for field in fields {
        bytes.extend((field.len() as u64).to_le_bytes());
        bytes.extend(*field);
    }
    bytes
}

pub(crate) struct Message {
    pub tag: u8,
    fields: Vec<Vec<u8>>,
}

impl Message {
    /// Takes the first message out of `received`, if all of it has arrived.
    pub fn take(received: &mut Vec<u8>) -> Option<Self> {
        let (body, _) = split_prefixed(received)?;
        let (&tag, mut rest) = body.split_first()?;
        let mut fields = Vec::new();
        while let Some((field, after)) = split_prefixed(rest) {
            fields.push(field.to_vec());
            rest = after;
        }
        received.drain(..WORD + body.len());
        Some(Self { tag, fields })
    }

    pub fn bytes(&self, index: usize) -> &[u8] {
        self.fields.get(index).map_or(&[], Vec::as_slice)
    }

    pub fn text(&self, index: usize) -> String {
        String::from_utf8_lossy(self.bytes(index)).into_owned()
    }

    pub fn number(&self, index: usize) -> u64 {
        self.bytes(index).try_into().map_or(0, u64::from_le_bytes)
    }
}

fn split_prefixed(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk::<WORD>()?;
    rest.split_at_checked(usize::try_from(u64::from_le_bytes(*length)).ok()?)
}
