//! The search: which steps to try, in what order and how many at once.
//!
//! A pass walks the module, and asks a [`Chooser`] at each place where it could shrink something. The search chooses
//! ranges of those places, halving their length as in delta debugging. Every pass gets its long ranges before any
//! gets its short ones, so that single instructions are tried only once the module is small.
//!
//! The search ends because no pass adds instructions without removing a function, and because no text is tried twice.

use crate::chooser::Chooser;
use crate::passes::{FINISHING, Pass, SHRINKING};
use crate::{Answer, Candidate, Error, Predicate, Progress, Reduction};
use gepard_ir::{Module, Version};
use rustc_hash::FxHashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// Into how many parts a pass divides its places in the first stages. The last stage tries each place.
const COARSE_STAGES: [usize; 2] = [4, 32];

struct Stopped;

struct Search<'a> {
    version: Version,
    /// Whether `version` can express the input, and so has to be able to express each candidate.
    is_expressible: bool,
    predicate: &'a mut dyn Predicate,
    best: Candidate,
    tried: FxHashSet<u64>,
    progress: Progress,
}

/// `last` are tried when nothing else helps.
pub fn run(module: Module, version: Version, predicate: &mut dyn Predicate, last: &[Pass]) -> Result<Reduction, Error> {
    gepard_ir::verify(&module).map_err(|error| Error::Invalid(error.to_string()))?;
    let is_expressible = module.unsupported_by(version).is_none();
    let best = Candidate { text: module.print(version), module };
    let mut search =
        Search { version, is_expressible, predicate, best, tried: FxHashSet::default(), progress: Progress::default() };
    let stopped = match search.question_predicate() {
        Ok(checked) => checked.map(|()| search.shrink(last).is_err())?,
        Err(Stopped) => true,
    };
    Ok(Reduction { best: search.best, progress: search.progress, stopped })
}

impl Search<'_> {
    fn question_predicate(&mut self) -> Result<Result<(), Error>, Stopped> {
        if !self.test(&self.best.clone())? {
            return Ok(Err(Error::BoringInput));
        }
        let empty = Module::default();
        let always = self.test(&Candidate { text: empty.print(self.version), module: empty })?;
        Ok(if always { Err(Error::InterestingWhenEmpty) } else { Ok(()) })
    }

    fn shrink(&mut self, last: &[Pass]) -> Result<(), Stopped> {
        for parts in COARSE_STAGES {
            while self.round(SHRINKING, parts)? {}
        }
        loop {
            while self.round(SHRINKING, usize::MAX)? {}
            if !self.round(FINISHING, usize::MAX)? && !self.round(last, usize::MAX)? {
                return self.round(crate::passes::NAMING, usize::MAX).map(drop);
            }
        }
    }

    /// Runs each pass once, and says whether any of them improved the module.
    fn round(&mut self, passes: &[Pass], parts: usize) -> Result<bool, Stopped> {
        let before = self.progress.improvements;
        for pass in passes {
            if pass.combines { self.in_ranges(pass, parts)? } else { self.singly(pass, parts)? }
        }
        Ok(self.progress.improvements > before)
    }

    /// Goes backwards: users go before what they use, and a success leaves the earlier places their numbers.
    fn in_ranges(&mut self, pass: &Pass, parts: usize) -> Result<(), Stopped> {
        let mut count = self.places(pass);
        let mut length = count;
        while count > 0 {
            let mut end = count;
            while end > 0 {
                let start = end.saturating_sub(length);
                if self.attempt(pass, start..end)? {
                    count = self.places(pass);
                }
                end = start.min(count);
            }
            if length <= count.div_ceil(parts) {
                break;
            }
            length = length.div_ceil(2).min(count);
        }
        Ok(())
    }

    fn singly(&mut self, pass: &Pass, parts: usize) -> Result<(), Stopped> {
        let mut count = self.places(pass);
        let mut place = 0;
        while place < count {
            if self.attempt(pass, place..place + 1)? {
                count = self.places(pass);
            } else {
                place += count.div_ceil(parts);
            }
        }
        Ok(())
    }

    fn places(&self, pass: &Pass) -> usize {
        let mut chooser = Chooser::new(0..0);
        (pass.run)(&mut self.best.module.clone(), &mut chooser);
        chooser.offered()
    }

    fn attempt(&mut self, pass: &Pass, chosen: Range<usize>) -> Result<bool, Stopped> {
        let mut module = self.best.module.clone();
        (pass.run)(&mut module, &mut Chooser::new(chosen));
        if gepard_ir::verify(&module).is_err() || self.is_expressible && module.unsupported_by(self.version).is_some() {
            return Ok(false);
        }
        let mut candidate = Candidate { text: module.print(self.version), module };
        if !self.test(&candidate)? {
            return Ok(false);
        }
        // Edits leave removed entries in the tables; reading the text back drops them.
        if let Ok(compact) = gepard_ir::parse(&candidate.text) {
            candidate.module = compact;
        }
        self.best = candidate;
        self.progress.improvements += 1;
        self.progress.step = pass.name;
        self.predicate.improved(&self.best, self.progress);
        Ok(true)
    }

    /// Whether `candidate` is new and interesting.
    fn test(&mut self, candidate: &Candidate) -> Result<bool, Stopped> {
        let mut hasher = DefaultHasher::new();
        candidate.text.hash(&mut hasher);
        if !self.tried.insert(hasher.finish()) {
            return Ok(false);
        }
        self.progress.tests += 1;
        match self.predicate.test(candidate) {
            Answer::Stop => Err(Stopped),
            answer => Ok(answer == Answer::Interesting),
        }
    }
}
