//! One LLVM installation and the settings that it runs under.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crate::attempt::{Attempt, Job};
use crate::budget::Limits;
use crate::coverage::Image;
use crate::error::Error;
use crate::library::Worker;
use crate::locate::{Location, locate};
use crate::opt;
use crate::protocol::Mode;
use crate::session::Session;

pub(crate) const OLDEST_MAJOR: u32 = 15;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Pass plugins. They need an `opt`.
    pub plugins: Vec<PathBuf>,
    /// LLVM's own options, such as `-enable-gvn-hoist`.
    pub options: Vec<String>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        let mut next = || numbers.next()?.ok();
        Some(Self { major: next()?, minor: next()?, patch: next()? })
    }

    fn in_banner(banner: &str) -> Option<Self> {
        Self::parse(banner.split_once("LLVM version ")?.1)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

/// An LLVM that is known to start. Cheap to clone and to share between threads.
#[derive(Clone)]
pub struct Llvm(Arc<Install>);

struct Install {
    location: Location,
    version: Version,
    plugins: Vec<PathBuf>,
    options: Vec<String>,
    limits: Limits,
    /// How long `opt` takes to do nothing. For a debug build, that is more than a pass run's whole budget.
    start_up: Duration,
    /// The worker that told us the version, kept for the first session.
    spare: Mutex<Option<Worker>>,
    image: OnceLock<Image>,
}

impl Llvm {
    /// `choice` is a major version, a libLLVM, an `opt`, or a build or install folder. The default is the Rust
    /// toolchain's libLLVM, else the newest one installed.
    pub fn open(choice: Option<&str>, settings: &Settings) -> Result<Self, Error> {
        let location = locate(choice, !settings.plugins.is_empty())?;
        let mut options = settings.options.clone();
        let start = Instant::now();
        let (version, spare) = match &location {
            Location::Library(library) => {
                let worker = Worker::start(library, &options)?;
                (Version::parse(&worker.version).or_else(|| printed_version(library)), Some(worker))
            }
            Location::Opt(opt) => (Version::in_banner(&opt::banner(opt)?), None),
        };
        let start_up = start.elapsed();
        let path = location.path().display();
        let version = version.ok_or_else(|| Error::Unusable(format!("{path} does not report an LLVM version")))?;
        if version.major < OLDEST_MAJOR {
            return Err(Error::Unusable(format!("{path} is LLVM {version}; gepard needs {OLDEST_MAJOR} or later")));
        }
        if spare.is_none() && version.major == OLDEST_MAJOR {
            options.push("-opaque-pointers".to_owned());
        }
        for plugin in &settings.plugins {
            options.push(format!("-load-pass-plugin={}", std::path::absolute(plugin)?.display()));
        }
        let llvm = Self(Arc::new(Install {
            location,
            version,
            plugins: settings.plugins.clone(),
            options,
            limits: settings.limits,
            start_up,
            spare: spare.into(),
            image: OnceLock::new(),
        }));
        if llvm.is_opt() {
            llvm.check_opt_starts()?;
        }
        Ok(llvm)
    }

    fn check_opt_starts(&self) -> Result<(), Error> {
        let budget = self.limits().full(1 << 20);
        let job = Job { input: b"", pipeline: "verify", options: Vec::new(), mode: Mode::Narrated, budget };
        let problem = match self.run_fresh(&job) {
            // Older versions only warn of a plugin that does not load.
            Ok(Attempt { outcome: crate::Outcome::Finished(_), log, .. }) if !log.contains("Failed to load") => {
                return Ok(());
            }
            Ok(Attempt { log: message, .. }) | Err(Error::BadPipeline { message, .. }) => message,
            Err(error) => return Err(error),
        };
        let first_line = problem.lines().next().unwrap_or("it fails on an empty module");
        Err(Error::Unusable(format!("cannot start {}: {first_line}", self.path().display())))
    }

    pub fn version(&self) -> Version {
        self.0.version
    }

    /// The library or the `opt` binary.
    pub fn path(&self) -> &Path {
        self.0.location.path()
    }

    /// The library or the `opt` binary, and the plugins.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [self.path()].into_iter().chain(self.0.plugins.iter().map(PathBuf::as_path))
    }

    /// Whether each run starts a process, so that [`Session::run_batch`] pays off.
    pub fn is_opt(&self) -> bool {
        matches!(self.0.location, Location::Opt(_))
    }

    pub fn limits(&self) -> Limits {
        self.0.limits
    }

    /// A session for one thread. It starts its worker when first used.
    pub fn session(&self) -> Session {
        Session::new(self.clone(), false)
    }

    /// Makes [`covered_session`](Self::covered_session) possible. It needs a libLLVM for x86-64, and takes about a
    /// second and as much memory as the library has code.
    pub fn enable_coverage(&self) -> Result<(), Error> {
        if self.is_opt() {
            return Err(Error::Unusable("coverage needs a libLLVM, not `opt`".to_owned()));
        }
        let image = Image::new(self.path())?;
        // The system may refuse code that can be written.
        Worker::start_on(Some(&image), self.path(), &self.0.options)?;
        self.0.image.get_or_init(|| image);
        Ok(())
    }

    /// A session that [counts the branches](Session::take_new_branches) of LLVM that no other has reached. It runs
    /// patched code, so what it finds should be confirmed by a plain one.
    pub fn covered_session(&self) -> Option<Session> {
        self.0.image.get().map(|_| Session::new(self.clone(), true))
    }

    pub(crate) fn covered_worker(&self) -> Result<Worker, Error> {
        Worker::start_on(self.0.image.get(), self.path(), &self.0.options)
    }

    pub(crate) fn worker(&self) -> Result<Worker, Error> {
        let spare = self.0.spare.lock().ok().and_then(|mut spare| spare.take());
        spare.map_or_else(|| Worker::start(self.path(), &self.0.options), Ok)
    }

    /// Runs a job in a process of its own.
    pub(crate) fn run_fresh(&self, job: &Job) -> Result<Attempt, Error> {
        match &self.0.location {
            Location::Library(library) => {
                Worker::start(library, &[&self.0.options[..], &job.options].concat())?.run(job)
            }
            Location::Opt(opt) => opt::run(opt, &self.0.options, self.0.start_up, job),
        }
    }
}

/// For a library without `LLVMGetVersion`: `--version` makes it print its banner and exit.
fn printed_version(library: &Path) -> Option<Version> {
    Version::in_banner(&Worker::start(library, &["--version".to_owned()]).err()?.to_string())
}

impl fmt::Display for Llvm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {}", self.version())
    }
}

impl fmt::Debug for Llvm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} at {}", self.path().display())
    }
}
