//! Judging one change of a module on as little of the module as will do.
//!
//! Each function that changed is judged in an [excerpt](Excerpt::around), whose surroundings allow more than the module's. So a
//! proof there holds in the module, and a refutation has to be repeated in it.

use std::collections::BTreeSet;
use std::sync::Arc;

use gepard_llvm::PassRun;
use gepard_referee::{Question, Referee, Subjects};

use gepard_validator::Verdict;

use super::{Cache, Change};
use crate::error::Error;
use crate::judge::{Judged, Kind, Ruling, Stats};
use crate::text::{Excerpt, Listing, Sort, unspelled};

/// How many levels of callees each excerpt in turn has the bodies of.
const DEPTHS: [usize; 3] = [0, 1, 3];

pub(crate) struct Link {
    pub(super) position: usize,
    pub run: Option<PassRun>,
    /// Each takes for granted those on the functions that its own calls.
    pub verdicts: Vec<Judged>,
    /// The module before and after, if a verdict is a finding.
    pub listings: Option<[Arc<Listing>; 2]>,
}

impl Link {
    pub fn before_all(verdicts: Vec<Judged>) -> Self {
        Self { position: 0, run: None, verdicts, listings: None }
    }

    pub fn is_lasting(&self) -> bool {
        self.verdicts.iter().all(|judged| matches!(&judged.ruling, Ruling::Verdict(verdict) if is_lasting(verdict)))
    }
}

pub(super) struct Judge<'a> {
    referee: Referee,
    cache: &'a Cache,
    wanted: &'a BTreeSet<&'a str>,
    stats: Stats,
}

/// The functions that have to be judged. `None` if something else changed too, which takes the whole module.
fn changed_functions<'a>([before, after]: [&'a Listing; 2]) -> Option<BTreeSet<&'a str>> {
    let (mut functions, mut declarations) = (BTreeSet::new(), BTreeSet::new());
    let only_in =
        |listing: &Listing, name: &str| listing.symbols[name].sort == Sort::Declaration || listing.is_discardable(name);
    for (name, old) in &before.symbols {
        match after.symbols.get(name) {
            Some(new) if new.digest == old.digest => {}
            Some(new) if new.sort != old.sort || before.linking(name) != after.linking(name) => return None,
            Some(_) if old.sort == Sort::Definition => _ = functions.insert(name.as_str()),
            Some(_) if old.sort == Sort::Declaration => _ = declarations.insert(name.as_str()),
            None if only_in(before, name) => {}
            _ => return None,
        }
    }
    let mut added = after.symbols.iter().filter(|(name, _)| !before.symbols.contains_key(*name));
    let is_plain =
        added.all(|(name, new)| new.sort == Sort::Declaration || new.sort == Sort::Other && after.is_local(name));
    // What is said of a declared function is judged where it is called.
    let kept =
        before.symbols.iter().filter(|(name, it)| it.sort == Sort::Definition && after.symbols.contains_key(*name));
    let calls_one =
        |name: &&str| !declarations.is_empty() && Excerpt::mentions(after, name).any(|it| declarations.contains(it));
    functions.extend(kept.map(|(name, _)| name.as_str()).filter(calls_one));
    (is_plain && before.heading() == after.heading()).then_some(functions)
}

fn is_unexcused(judged: &Judged) -> bool {
    judged.ruling.kind().is_finding() && judged.ruling.known().is_none()
}

impl<'a> Judge<'a> {
    pub fn new(referee: &Referee, cache: &'a Cache, wanted: &'a BTreeSet<&'a str>) -> Self {
        let mut referee = referee.colleague();
        referee.options.jobs = 1;
        Self { referee, cache, wanted, stats: Stats::default() }
    }

    pub fn into_stats(mut self) -> Stats {
        self.stats.merge(&self.referee.take_stats().into());
        self.stats
    }

    pub fn link(&mut self, Change { position, run, listings }: Change) -> Result<Option<Link>, Error> {
        let is_within_function = run.as_ref().is_some_and(PassRun::is_within_function);
        let verdicts = self.verdicts([&listings[0], &listings[1]], is_within_function)?;
        let listings = verdicts.iter().any(|judged| judged.ruling.kind().is_finding()).then_some(listings);
        Ok((!verdicts.is_empty()).then_some(Link { position, run, verdicts, listings }))
    }

    fn verdicts(&mut self, listings: [&Listing; 2], is_within_function: bool) -> Result<Vec<Judged>, Error> {
        let Some(functions) = changed_functions(listings) else { return self.of_modules(listings) };
        let mut verdicts = Vec::new();
        for function in functions.into_iter().filter(|name| self.wanted.is_empty() || self.wanted.contains(name)) {
            let mut judged =
                self.of_excerpts(listings, function, if is_within_function { &DEPTHS[..1] } else { &DEPTHS })?;
            // The pass may have used what it knew of all the callers, even to change the signature.
            let may_be_right = is_unexcused(&judged) || judged.ruling.kind() == Kind::Unsupported;
            if may_be_right && !is_within_function && listings[0].is_local(function) {
                return self.of_modules(listings);
            }
            if is_unexcused(&judged) {
                judged = self.of_function(listings.map(Excerpt::whole), function)?;
            }
            verdicts.push(judged);
        }
        Ok(verdicts)
    }

    fn of_excerpts(&mut self, listings: [&Listing; 2], function: &str, depths: &[usize]) -> Result<Judged, Error> {
        let mut last: Option<([String; 2], Judged)> = None;
        for &depth in depths {
            let bodies = Excerpt::reach(listings[0], [function], depth);
            let texts = listings.map(|listing| Excerpt::around(listing, function, &bodies));
            if last.as_ref().is_some_and(|(tried, judged)| {
                *tried == texts || judged.ruling.kind().holds() || depth > 1 && judged.ruling.kind() != Kind::Incorrect
            }) {
                break;
            }
            last = Some((texts.clone(), self.of_function(texts, function)?));
        }
        Ok(last.expect("there is a depth").1)
    }

    fn of_function(&mut self, texts: [String; 2], function: &str) -> Result<Judged, Error> {
        let name = unspelled(function);
        let verdicts = self.ask(texts, Subjects::Pairs(vec![[name.clone(), name.clone()]]))?;
        Ok(Judged { name, ruling: Judged::worst(&verdicts).expect("a question gets a verdict").ruling.clone() })
    }

    fn of_modules(&mut self, listings: [&Listing; 2]) -> Result<Vec<Judged>, Error> {
        let is_exported = |name: &&&str| {
            listings[0].symbols.get(**name).is_some_and(|it| it.sort == Sort::Definition) && !listings[0].is_local(name)
        };
        let names: Vec<String> = self.wanted.iter().filter(is_exported).map(|name| unspelled(name)).collect();
        self.ask(listings.map(Excerpt::whole), Subjects::named(&names))
    }

    fn ask(&mut self, [source, target]: [String; 2], subjects: Subjects) -> Result<Vec<Judged>, Error> {
        let question = Question { source: source.into(), target: Some(target.into()), subjects };
        let key = self.cache.key(&(&question, &self.referee.options));
        let judgements = match self.cache.get(&key).filter(|_| self.referee.options.query_folder.is_none()) {
            Some(known) => {
                self.stats.count("cache", 1);
                known
            }
            None => {
                let judgements = self.referee.judge(&question)?;
                if judgements.iter().all(|it| is_lasting(&it.verdict)) {
                    self.cache.put(&key, &judgements);
                }
                judgements
            }
        };
        Ok(judgements.into_iter().map(Judged::from).collect())
    }
}

/// Whether the verdict follows from the question alone, and not from the machine.
fn is_lasting(verdict: &Verdict) -> bool {
    !matches!(verdict, Verdict::Unknown { reason } if reason.is_passing())
}
