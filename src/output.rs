//! Standard output and standard error. A reader that has gone away is no fault: the exit code still counts.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use gepard_harness::Error;
use serde_json::Value;

pub struct Output {
    json: bool,
    failure: RefCell<Option<io::Error>>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, failure: RefCell::new(None) }
    }

    /// Prints `text`, which brings its own line ends, unless `--json` was given.
    pub fn text(&self, text: impl Display) {
        if !self.json {
            self.write(&text.to_string());
        }
    }

    /// Prints one line if `--json` was given.
    pub fn stats(&self, stats: &gepard_harness::Stats) {
        self.json(serde_json::json!({ "stats": stats }));
        self.text(stats);
    }

    pub fn json(&self, value: Value) {
        if self.json {
            self.write(&format!("{value}\n"));
        }
    }

    fn write(&self, text: &str) {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => drop(self.failure.replace(Some(error))),
            _ => {}
        }
    }

    /// Fails if output was lost, as on a full disk.
    pub fn finish(&self) -> Result<(), Error> {
        self.failure.take().map_or(Ok(()), |error| Err(Error::File { path: "<stdout>".into(), error }))
    }
}

pub fn to_stderr(text: impl Display) {
    let _ = io::stderr().write_all(text.to_string().as_bytes());
}

pub fn warn(message: impl Display) {
    to_stderr(format_args!("warning: {message}\n"));
}

pub fn error(message: impl Display) {
    to_stderr(format_args!("error: {message}\n"));
}
