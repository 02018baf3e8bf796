//! Reading what LLVM logs about its pass runs, whichever program it is a part of.

use std::fs;
use std::path::Path;

use crate::attempt::{LOG_PASS_RUNS, without_file_name};

/// From this version on, LLVM can be asked for a dump after just some of its pass runs.
const PICKS_RUNS: u32 = 22;
/// The kernel limits the length of one argument.
const NUMBERS_PER_OPTION: usize = 4000;

/// One run of one pass.
#[derive(Clone, Debug, Default)]
pub struct PassRun {
    /// As `-opt-bisect-limit` counts. A pass that cannot be skipped has the number of the run before it.
    pub number: usize,
    /// The pass's C++ class, such as `InstCombinePass`.
    pub class: String,
    /// The function, loop or other unit that it ran on, in LLVM's words.
    pub unit: String,
    /// The pass's name in a pipeline, where LLVM logs it.
    pub(crate) logged_name: Option<String>,
}

impl PassRun {
    /// Its likeliest name in a pipeline.
    pub fn pass(&self) -> String {
        self.logged_name.clone().or_else(|| crate::names::guessed_names(&self.class).pop()).unwrap_or_default()
    }

    /// The one function that it runs on, if LLVM names it.
    pub fn function(&self) -> Option<&str> {
        functions_of(&self.unit).filter(|_| self.is_within_function())?.pop()
    }

    /// Whether its unit is a function or a loop. Such a pass knows nothing of the function's callers.
    pub fn is_within_function(&self) -> bool {
        !self.unit.starts_with(['(', '['])
    }
}

/// The functions of a unit. `None` for a module, or where LLVM does not say.
pub(crate) fn functions_of(unit: &str) -> Option<Vec<&str>> {
    let names: Vec<&str> = unit.rsplit(" in function ").next()?.trim_matches(['(', ')']).split(", ").collect();
    names.iter().all(|name| !name.contains([' ', '[', '<']) && *name != "...").then_some(names)
}

/// `; *** IR Dump Before InstCombinePass on f ***`
pub(crate) struct Banner<'a> {
    pub before: bool,
    pub class: &'a str,
    pub unit: &'a str,
}

impl<'a> Banner<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.strip_prefix("; ").unwrap_or(line).strip_prefix("*** IR Dump ")?;
        let (when, rest) = line.split_once(' ')?;
        let (class, unit) = rest.split_once(" on ")?;
        let class = class.trim_start_matches(|it: char| it.is_ascii_digit() || it == '-');
        let unit = unit.split(" ***").next().unwrap_or(unit).trim().trim_end_matches(" (invalidated)");
        Some(Self { before: when == "Before", class, unit })
    }
}

/// ` Running pass 10 SROAPass on f`, which counts every run.
fn ordinal(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.strip_prefix(" Running pass ")?.split_once(' ')?;
    Some((number.parse().ok()?, rest.split_once(" on ")?.1.trim_end()))
}

/// `BISECT: running pass (1) instcombine on f`
fn bisection(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.strip_prefix("BISECT: running pass (")?.split_once(") ")?;
    Some((number.parse().ok()?, rest.split_once(" on ")?.0))
}

/// The module before or after a pass run.
#[derive(Clone)]
pub struct Dump {
    pub run: PassRun,
    pub is_before: bool,
    pub module: String,
}

/// Takes a log line by line.
#[derive(Clone, Default)]
pub(crate) struct Reader {
    number: usize,
    name: Option<String>,
    /// Whether the name is that of the run that starts next.
    is_name_fresh: bool,
    open: Option<Dump>,
}

impl Reader {
    /// Returns the dump that this line ends.
    pub fn read(&mut self, line: &str) -> Option<Dump> {
        if let Some((number, name)) = bisection(line) {
            (self.number, self.name, self.is_name_fresh) = (number, Some(name.to_owned()), true);
        } else if ordinal(line).is_some() {
            self.name.take_if(|_| !self.is_name_fresh);
            self.is_name_fresh = false;
        } else if let Some(Banner { before, class, unit }) = Banner::parse(line) {
            let logged_name = self.name.take().filter(|name| name != class);
            let run = PassRun { number: self.number, class: class.to_owned(), unit: unit.to_owned(), logged_name };
            let ended = self.end();
            self.open = Some(Dump { run, is_before: before, module: String::new() });
            return ended;
        } else {
            self.open.iter_mut().for_each(|dump| dump.module.push_str(line));
            return None;
        }
        self.end()
    }

    pub fn end(&mut self) -> Option<Dump> {
        let dump = self.open.take()?;
        Some(Dump { module: module_in(&dump.module)?.to_owned(), ..dump })
    }
}

/// The module at the start of a dump, without whatever the pass or a crash handler wrote after it.
fn module_in(dump: &str) -> Option<&str> {
    const STARTS: &str = "; |@|%|$|!|target |define |declare |attributes |module |uselistorder|^|\n";
    let module = without_file_name(&dump[dump.find("; ModuleID = ")?..]);
    let (mut end, mut in_body) = (0, false);
    for line in module.split_inclusive('\n') {
        if !in_body && !line.starts_with('!') && !STARTS.split('|').any(|start| line.starts_with(start)) {
            break;
        }
        in_body = if in_body { line != "}\n" } else { line.starts_with("define ") };
        end += line.len();
    }
    (!in_body).then(|| &module[..end])
}

/// Takes each line of a log, with its end.
pub type Lines<'a, E> = &'a mut dyn FnMut(&str) -> Result<(), E>;

/// A program that runs the same passes on the same module each time.
pub trait Optimizer {
    type Error;

    fn major(&self) -> u32;

    /// How many dumps one log may have.
    fn most_dumps(&self) -> usize;

    /// Runs with these options of LLVM. False if that does not end well.
    fn run(&mut self, options: &[String], lines: Lines<Self::Error>) -> Result<bool, Self::Error>;

    /// The module before any pass has changed it.
    fn start(&mut self) -> Result<Option<String>, Self::Error> {
        let (mut reader, mut first) = (Reader::default(), None);
        self.run(&[first_dump(self.major()), "-print-module-scope"].map(str::to_owned), &mut |line| {
            first = first.take().or(reader.read(line));
            Ok(())
        })?;
        Ok(first.or(reader.end()).map(|dump| dump.module))
    }

    /// Gives the module at the start, and after each run that changed a function that is wanted. The last dump is the
    /// result. False if some are missing.
    fn follow(
        &mut self,
        wants: &dyn Fn(&str) -> bool,
        take: &mut dyn FnMut(Dump) -> Result<(), Self::Error>,
    ) -> Result<bool, Self::Error> {
        if self.major() < PICKS_RUNS {
            let options = ["-print-after-all", first_dump(self.major()), LOG_PASS_RUNS, "-print-module-scope"];
            let mut reader = Reader::default();
            let has_ended =
                self.run(&options.map(str::to_owned), &mut |line| reader.read(line).map_or(Ok(()), &mut *take))?;
            return reader.end().map_or(Ok(()), take).map(|()| has_ended);
        }
        let (Some(runs), Ok(folder)) = (changing_runs(self, wants)?, tempfile::tempdir()) else { return Ok(false) };
        for (index, runs) in runs.chunks(self.most_dumps().max(1)).enumerate() {
            let mut collector = Collector { folder: folder.path(), runs, reader: Reader::default(), latest: None };
            let mut options = collector.options();
            options.extend((index == 0).then(|| first_dump(PICKS_RUNS).to_owned()));
            if !self.run(&options, &mut |line| collector.read(line).into_iter().try_for_each(&mut *take))? {
                return Ok(false);
            }
            collector.end_run().into_iter().try_for_each(&mut *take)?;
        }
        Ok(true)
    }
}

/// Takes dumps from files, each as soon as the log shows that its run is over. LLVM writes to its log a few bytes at a time.
struct Collector<'a> {
    folder: &'a Path,
    /// The ordinals of those that are dumped, in order.
    runs: &'a [usize],
    reader: Reader,
    /// The ordinal of the latest run, and the reader as it was then.
    latest: Option<(usize, Reader)>,
}

impl Collector<'_> {
    fn options(&self) -> Vec<String> {
        let option = |runs: &[usize]| {
            format!("-print-after-pass-number={}", runs.iter().map(usize::to_string).collect::<Vec<_>>().join(","))
        };
        let folder = format!("-ir-dump-directory={}", self.folder.display());
        let fixed = [LOG_PASS_RUNS, "-print-module-scope", "-print-pass-numbers", &folder].map(str::to_owned);
        self.runs.chunks(NUMBERS_PER_OPTION).map(option).chain(fixed).collect()
    }

    fn read(&mut self, line: &str) -> Vec<Dump> {
        self.reader.read(line);
        let Some((number, _)) = ordinal(line) else { return Vec::new() };
        let dumps = self.end_run();
        self.latest = Some((number, self.reader.clone()));
        dumps
    }

    fn end_run(&mut self) -> Vec<Dump> {
        let is_dumped = |(number, _): &(usize, Reader)| *number == 1 || self.runs.binary_search(number).is_ok();
        let Some((number, reader)) = self.latest.take().filter(is_dumped) else { return Vec::new() };
        let dump = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.strip_prefix(&format!("{number}-"))?;
            let (text, mut reader) = (fs::read(entry.path()).ok()?, reader.clone());
            fs::remove_file(entry.path()).ok()?;
            let text = String::from_utf8_lossy(&text);
            let (banner, module) = text.split_once('\n')?;
            reader.read(banner);
            Some(Dump { module: module_in(module)?.to_owned(), ..reader.open? })
        };
        let mut dumps: Vec<Dump> = fs::read_dir(self.folder).into_iter().flatten().flatten().filter_map(dump).collect();
        dumps.sort_by_key(|dump| !dump.is_before);
        dumps
    }
}

/// The option for the module at the start. Each default pipeline of the older versions has that pass first.
fn first_dump(major: u32) -> &'static str {
    if major >= PICKS_RUNS { "-print-before-pass-number=1" } else { "-print-before=annotation2metadata" }
}

/// Their ordinals, and that of the last run. Finding them only prints each run's unit, where a dump is the whole module.
fn changing_runs<O: Optimizer + ?Sized>(
    optimizer: &mut O,
    wants: &dyn Fn(&str) -> bool,
) -> Result<Option<Vec<usize>>, O::Error> {
    const UNCHANGED: [&str; 4] = ["no change ***", "ignored ***", "filtered out ***", "At Start ***"];
    let (mut runs, mut last, mut is_wanted) = (Vec::new(), 0, false);
    let has_ended = optimizer.run(&["-print-changed", "-print-pass-numbers"].map(str::to_owned), &mut |line| {
        if let Some((number, unit)) = ordinal(line) {
            (last, is_wanted) = (number, functions_of(unit).is_none_or(|names| names.into_iter().any(wants)));
        } else if is_wanted && line.starts_with("*** IR ") && !UNCHANGED.iter().any(|it| line.trim_end().ends_with(it))
        {
            runs.push(last);
        }
        Ok(())
    })?;
    runs.push(last);
    runs.dedup();
    Ok(has_ended.then_some(runs))
}
