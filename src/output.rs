//! Standard output, standard error, and the line of progress on a terminal. All text passes through here, so none of
//! it can act on the terminal. A reader that has gone away is no fault: the exit code still counts.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use clap::ColorChoice;
use gepard_harness::Error;
use gepard_harness::judge::Stats;
use gepard_harness::text::printable;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::paint::painted;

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
    /// For standard output, and for standard error.
    paints: [bool; 2],
}

impl Output {
    pub fn new(format: Format, color: ColorChoice) -> Self {
        let paints = match color {
            ColorChoice::Auto => [console::colors_enabled(), console::colors_enabled_stderr()],
            choice => [choice == ColorChoice::Always; 2],
        };
        Self { format, failure: RefCell::new(None), progress: OnceCell::new(), paints }
    }

    /// The width of the terminal, or 0 if standard output is none.
    pub fn columns(&self) -> usize {
        console::Term::stdout().size_checked().map_or(0, |(_, columns)| columns.into())
    }

    fn shown(&self, text: impl Display, stream: usize) -> String {
        let text = printable(&text.to_string());
        if self.paints[stream] { painted(&text) } else { text }
    }

    /// Prints `text`, which brings its own line ends, unless `--json` was given.
    pub fn text(&self, text: impl Display) {
        if self.format == Format::Text {
            self.write(&self.shown(text, 0));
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
        let _ = self.above_progress(|| io::stderr().write_all(self.shown(text, 1).as_bytes()));
    }

    pub fn warn(&self, message: impl Display) {
        self.to_stderr(format_args!("warning: {message}\n"));
    }

    pub fn error(&self, message: impl Display) {
        self.to_stderr(format_args!("error: {message}\n"));
    }

    /// On a terminal, says what the command is doing, after the time that it has taken.
    pub fn progress(&self, message: impl Display) {
        self.show_progress("{elapsed_precise} {wide_msg}", message);
    }

    /// Likewise, with a bar and an estimate of the time that is left.
    pub fn progress_of(&self, done: u64, total: u64, message: impl Display) {
        let bar = self.show_progress("{elapsed_precise} [{bar:16}] {eta:>3} left  {wide_msg}", message);
        bar.inspect(|bar| {
            bar.update(|state| {
                state.set_len(total.max(done));
                state.set_pos(done);
            })
        });
    }

    fn show_progress(&self, template: &str, message: impl Display) -> Option<&ProgressBar> {
        io::stderr().is_terminal().then_some(())?;
        let style = ProgressStyle::with_template(template).expect("the template is right").progress_chars("=> ");
        let bar = self.progress.get_or_init(|| {
            let bar = ProgressBar::new_spinner().with_style(style.clone());
            bar.enable_steady_tick(REDRAW);
            bar
        });
        bar.set_style(style);
        bar.set_message(printable(&message.to_string()).replace(['\n', '\t'], " "));
        Some(bar)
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
