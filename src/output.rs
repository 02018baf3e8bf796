//! Standard output, standard error, and the line of progress on a terminal. All text passes through here, so none of
//! it can act on the terminal. A reader that has gone away is no fault: the exit code still counts.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use gepard_harness::Error;
use gepard_harness::judge::Stats;
use gepard_harness::text::printable;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

const REDRAW: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

pub struct Output {
    format: Format,
    failure: RefCell<Option<io::Error>>,
    progress: OnceCell<ProgressBar>,
}

impl Output {
    pub fn new(format: Format) -> Self {
        Self { format, failure: RefCell::new(None), progress: OnceCell::new() }
    }

    /// Prints `text`, which brings its own line ends, unless `--json` was given.
    pub fn text(&self, text: impl Display) {
        if self.format == Format::Text {
            self.write(&printable(&text.to_string()));
        }
    }

    /// Prints one line if `--json` was given.
    pub fn json(&self, value: impl Serialize) {
        if self.format == Format::Json {
            self.write(&(serde_json::to_string(&value).expect("its keys are strings") + "\n"));
        }
    }

    /// Prints the line `{"KEY": VALUE}` if `--json` was given.
    pub fn json_member(&self, key: &str, value: impl Serialize) {
        self.json(std::collections::BTreeMap::from([(key, value)]));
    }

    pub fn stats(&self, stats: &Stats) {
        self.json_member("stats", stats);
        self.text(stats);
    }

    fn write(&self, text: &str) {
        let mut stdout = io::stdout().lock();
        match self.above_progress(|| stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => drop(self.failure.replace(Some(error))),
            _ => {}
        }
    }

    pub fn to_stderr(&self, text: impl Display) {
        let _ = self.above_progress(|| io::stderr().write_all(printable(&text.to_string()).as_bytes()));
    }

    pub fn warn(&self, message: impl Display) {
        self.to_stderr(format_args!("warning: {message}\n"));
    }

    pub fn error(&self, message: impl Display) {
        self.to_stderr(format_args!("error: {message}\n"));
    }

    /// On a terminal, says how far the command is, after the time that it has taken.
    pub fn progress(&self, message: impl Display) {
        if io::stderr().is_terminal() {
            let start = || {
                let style =
                    ProgressStyle::with_template("{elapsed_precise} {wide_msg}").expect("the template is right");
                let bar = ProgressBar::new_spinner().with_style(style);
                bar.enable_steady_tick(REDRAW);
                bar
            };
            self.progress.get_or_init(start).set_message(printable(&message.to_string()).replace(['\n', '\t'], " "));
        }
    }

    fn above_progress<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.progress.get().filter(|bar| !bar.is_finished()) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Clears the line of progress. Fails if output was lost, as on a full disk.
    pub fn finish(&self) -> Result<(), Error> {
        self.progress.get().inspect(|bar| bar.finish_and_clear());
        self.failure.take().map_or(Ok(()), |error| Err(Error::File { path: "<stdout>".into(), error }))
    }
}
