//! `gepard cc`: validating a compilation. The compiler itself runs again and logs its pass runs, so the pipeline, the
//! options and the LLVM are its own.

mod compiler;
mod record;
mod seats;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use gepard_llvm::Optimizer;
use gepard_process::Resources;
use gepard_referee::Referee;
use gepard_validator::{Options, Reason};

pub use compiler::is_rustc;
pub use record::{Compilation, Fault, Step};
pub use seats::Seat;

use self::compiler::Job;
use crate::chain::{self, Brief, Cache};
use crate::error::Error;
use crate::judge::{Judged, Ruling, semantics_for};

/// The compilations of a command that are to be validated.
pub struct Plan(Vec<Job>);

impl Plan {
    pub fn of(command: &[OsString]) -> Result<Self, Error> {
        compiler::jobs(command).map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Validates each, and stores it below `out`, with the pair of each step if `saves_pairs`.
    pub fn validate(
        self,
        resources: &Resources,
        options: &Options,
        out: &Path,
        saves_pairs: bool,
    ) -> Result<Vec<Compilation>, Error> {
        let cache = Cache::open();
        let validate = |mut job: Job| {
            let mut referee = Referee::new(resources, options.clone());
            referee.options.version = semantics_for(job.major);
            let mut compilation = validate(&mut job, &referee, &cache, out, saves_pairs)?;
            // Debug information changes no code, so it may be added for the sake of the line.
            if !compilation.faults.is_empty() && job.add_line_tables() {
                compilation.take_places_from(&validate(&mut job, &referee, &cache, out, false)?);
            }
            compilation.save(out).map(|()| compilation)
        };
        self.0.into_iter().map(validate).collect()
    }
}

fn validate(
    job: &mut Job,
    referee: &Referee,
    cache: &Cache,
    out: &Path,
    saves_pairs: bool,
) -> Result<Compilation, Error> {
    let mut compilation = Compilation::of(job)?;
    let is_file = job.source.is_file();
    // The same code under the same command has the same runs, so they need not be logged again.
    let start = if is_file { job.start()? } else { None };
    let key = start.map(|start| cache.key(&(start, format!("{:?}", job.words()), &job.version, &referee.options)));
    if let Some(steps) =
        key.as_ref().and_then(|key| cache.get(key)).filter(|_| referee.options.query_folder.is_none() && !saves_pairs)
    {
        compilation.steps = steps;
        return Ok(compilation);
    }
    let pairs = saves_pairs.then(|| compilation.folder(out).join("pairs"));
    let brief = Brief { cache, wanted: &BTreeSet::new(), pairs: pairs.as_deref() };
    let (is_whole, judged) = chain::judge(referee, brief, |chain| match is_file {
        true => job.follow(&|_| true, &mut |dump| {
            chain.extend((!dump.is_before).then_some(dump.run), dump.module);
            Ok(referee.resources().halt().check()?)
        }),
        false => Ok(false),
    })?;
    judged.failure.map_or(Ok(()), Err)?;
    judged.links.iter().try_for_each(|link| compilation.add(link, job, out))?;
    if !is_whole? {
        let why = if is_file {
            "the compiler did not log its pass runs"
        } else {
            "the source is no file that can be read again"
        };
        compilation
            .steps
            .push(Step::of(&Default::default(), &Judged::whole(Ruling::unknown(Reason::CannotRun(why.to_owned())))));
    } else if let Some(key) =
        key.filter(|_| compilation.faults.is_empty() && judged.links.iter().all(|link| link.is_lasting()))
    {
        cache.put(&key, &compilation.steps);
    }
    Ok(compilation)
}
