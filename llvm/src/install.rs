//! One LLVM installation and the settings that it runs under.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use gepard_process::{Confinement, Resources};

use crate::attempt::{Attempt, Job};
use crate::budget::Limits;
use crate::coverage::Image;
use crate::error::Error;
use crate::launch::Launch;
use crate::library::{Idle, Worker};
use crate::locate::{Kind, Location, locate, opts_near};
use crate::opt;
use crate::outcome::Outcome;
use crate::protocol::{Mode, Start};
use crate::version::{OLDEST_MAJOR, Version};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Pass plugins. They need an `opt`.
    pub plugins: Vec<PathBuf>,
    /// LLVM's own options, such as `-enable-gvn-hoist`.
    pub options: Vec<String>,
    /// Whether the passes and options of a case that this LLVM lacks are left out, and not refused.
    pub is_lenient: bool,
    pub limits: Limits,
    pub resources: Resources,
}

impl Settings {
    /// Without plugins and options.
    pub fn plain(&self) -> Self {
        Self { plugins: Vec::new(), options: Vec::new(), ..self.clone() }
    }
}

/// An LLVM that is known to start. Cheap to clone and to share between threads.
#[derive(Clone)]
pub struct Llvm(Arc<Install>);

struct Install {
    location: Location,
    version: Version,
    settings: Settings,
    /// What each process is given: the options, the plugins, and what this version needs.
    arguments: Vec<String>,
    confinement: Confinement,
    /// How long `opt` takes to do nothing. For a debug build, that is more than a pass run's whole budget.
    start_up: Duration,
    /// The worker that told us the version, kept for the first session.
    spare: Mutex<Option<Idle>>,
    image: OnceLock<Image>,
}

/// What a first start shows.
struct Introduction {
    version: Version,
    confinement: Confinement,
    start_up: Duration,
    worker: Option<Idle>,
}

impl Llvm {
    /// `choice` is a major version, a libLLVM, an `opt`, or a build or install folder. The default is the Rust
    /// toolchain's libLLVM, else the newest one installed.
    pub fn open(choice: Option<&str>, settings: &Settings) -> Result<Self, Error> {
        let kind = if settings.plugins.is_empty() { Kind::Any } else { Kind::Opt };
        Self::at(locate(choice, kind, &settings.resources)?, settings)
    }

    fn at(location: Location, settings: &Settings) -> Result<Self, Error> {
        let Introduction { version, confinement, start_up, worker } = introduce(&location, settings)?;
        if version.major < OLDEST_MAJOR {
            let path = location.path().display();
            return Err(Error::Unusable(format!("{path} is LLVM {version}; gepard needs {OLDEST_MAJOR} or later")));
        }
        let mut arguments = settings.options.clone();
        if matches!(location, Location::Opt(_)) && version.major == OLDEST_MAJOR {
            arguments.push("-opaque-pointers".to_owned());
        }
        for plugin in &settings.plugins {
            arguments.push(format!("-load-pass-plugin={}", std::path::absolute(plugin)?.display()));
        }
        let mut settings = settings.clone();
        settings.limits.output_bytes = settings.limits.output_bytes.min(settings.resources.text_bytes_per_job());
        let (spare, image) = (worker.into(), OnceLock::new());
        let llvm =
            Self(Arc::new(Install { location, version, settings, arguments, confinement, start_up, spare, image }));
        if llvm.is_opt() {
            let refusal = |problem| Error::Unusable(format!("cannot start {}: {problem}", llvm.path().display()));
            llvm.complaint_about(&[])?.map_or(Ok(()), |problem| Err(refusal(problem)))?;
        }
        Ok(llvm)
    }

    /// Why it does not start with these options, if so.
    pub(crate) fn complaint_about(&self, options: &[String]) -> Result<Option<String>, Error> {
        let (options, bounds) = (options.to_vec(), Limits::start_up());
        let job = Job { input: b"", pipeline: "verify", options, mode: Mode::Narrated, bounds };
        let problem = match self.run_fresh(&job, self.limits()) {
            // Older versions only warn of a plugin that does not load.
            Ok(Attempt { outcome: Outcome::Finished(_), log, .. }) if !log.contains("Failed to load") => {
                return Ok(None);
            }
            Ok(Attempt { log: message, .. }) | Err(Error::BadPipeline { message, .. }) => message,
            Err(Error::Unusable(message)) => message.replace(&format!("cannot start {}: ", self.path().display()), ""),
            Err(error) => return Err(error),
        };
        Ok(Some(problem.lines().next().unwrap_or("it fails on an empty module").to_owned()))
    }

    /// The `opt` of the same version, if this is a library and one is installed with it.
    pub fn companion_opt(&self) -> Result<Option<Self>, Error> {
        if self.is_opt() {
            return Ok(None);
        }
        for opt in opts_near(self.path(), self.version().major) {
            match Self::at(opt, self.settings()) {
                Ok(opt) if opt.version() == self.version() => return Ok(Some(opt)),
                Err(halted @ Error::Halted(_)) => return Err(halted),
                _ => {}
            }
        }
        Ok(None)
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
        [self.path()].into_iter().chain(self.settings().plugins.iter().map(PathBuf::as_path))
    }

    /// Whether each run starts a process, so that a batch pays off.
    pub fn is_opt(&self) -> bool {
        matches!(self.0.location, Location::Opt(_))
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub fn limits(&self) -> Limits {
        self.settings().limits
    }

    pub fn resources(&self) -> &Resources {
        &self.settings().resources
    }

    /// Makes covered sessions possible. It needs a libLLVM for x86-64, and takes about a second and as much memory as
    /// the library has code.
    pub fn enable_coverage(&self) -> Result<(), Error> {
        if self.is_opt() {
            return Err(Error::Unusable("coverage needs a libLLVM, not `opt`".to_owned()));
        }
        let image = Image::new(self.path(), self.resources())?;
        // The system may refuse code that can be written.
        self.start_worker(&[], Some(&image), self.launch(self.limits()))?;
        self.0.image.get_or_init(|| image);
        Ok(())
    }

    pub(crate) fn image(&self) -> Option<&Image> {
        self.0.image.get()
    }

    fn launch(&self, limits: Limits) -> Launch<'_> {
        Launch {
            most_data_bytes: limits.memory_bytes,
            confinement: self.0.confinement,
            ..Launch::plain(self.resources())
        }
    }

    fn start_worker(&self, options: &[String], image: Option<&Image>, launch: Launch) -> Result<Worker, Error> {
        let options = [&self.0.arguments, options].concat();
        let start = Start { library: self.path().into(), options, image: image.map(|image| image.path().into()) };
        Ok(Worker::start(launch, &start)?.0)
    }

    /// `idle` if it is still there, or else another worker like it.
    pub(crate) fn worker(
        &self,
        idle: Option<Idle>,
        options: &[String],
        image: Option<&Image>,
        limits: Limits,
    ) -> Result<Worker, Error> {
        let is_plain = options.is_empty() && image.is_none() && limits.memory_bytes == self.limits().memory_bytes;
        let spare = || self.0.spare.lock().ok().filter(|_| is_plain)?.take();
        match idle.or_else(spare).map(Idle::wake).transpose()?.flatten() {
            Some(worker) => Ok(worker),
            None => self.start_worker(options, image, self.launch(limits)),
        }
    }

    /// Runs a job in a process of its own, with a share of the memory.
    pub(crate) fn try_fresh(&self, job: &Job, limits: Limits) -> Result<Attempt, Error> {
        self.run_with(job, self.launch(limits))
    }

    /// As `try_fresh`, and again alone if the share was too small.
    pub(crate) fn run_fresh(&self, job: &Job, limits: Limits) -> Result<Attempt, Error> {
        let attempt = self.try_fresh(job, limits)?;
        let Some(alone) = attempt.is_cramped.then(|| self.launch(limits).alone()).flatten() else { return Ok(attempt) };
        drop(attempt);
        self.run_with(job, alone)
    }

    fn run_with(&self, job: &Job, launch: Launch) -> Result<Attempt, Error> {
        match &self.0.location {
            Location::Library(_) => self.start_worker(&job.options, None, launch)?.run(job),
            Location::Opt(opt) => opt::run(opt, &self.0.arguments, self.0.start_up, job, launch),
        }
    }
}

fn introduce(location: &Location, settings: &Settings) -> Result<Introduction, Error> {
    let launch = Launch { most_data_bytes: settings.limits.memory_bytes, ..Launch::plain(&settings.resources) };
    let nameless = || Error::Unusable(format!("{} does not report an LLVM version", location.path().display()));
    match location {
        Location::Library(library) => {
            let start = |options| Worker::start(launch, &Start { library: library.into(), options, image: None });
            let (worker, version) = start(settings.options.clone())?;
            let worker = worker.rest();
            // Without `LLVMGetVersion`, `--version` makes it print its banner and exit.
            let printed = || Version::in_banner(&start(vec!["--version".to_owned()]).err()?.to_string());
            let version = version.or_else(printed).ok_or_else(nameless)?;
            Ok(Introduction { version, confinement: Confinement::Kernel, start_up: Duration::ZERO, worker })
        }
        Location::Opt(opt) => {
            for confinement in [Confinement::Kernel, Confinement::Polling] {
                let start = Instant::now();
                if let Some(version) = opt::version(opt, Launch { confinement, ..launch })? {
                    return Ok(Introduction { version, confinement, start_up: start.elapsed(), worker: None });
                }
            }
            Err(nameless())
        }
    }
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
