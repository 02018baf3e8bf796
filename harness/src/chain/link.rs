//! Judging one change of a module on as little of the module as will do.
//!
//! Each function that changed is judged in an [excerpt](Excerpt::around), whose surroundings allow more than the module's. So a
//! proof there holds in the module, and a refutation has to be repeated in it.

use std::collections::BTreeSet;
use std::sync::Arc;

use gepard_llvm::PassRun;
use gepard_referee::{Question, Referee, Subjects};

use gepard_validator::{Reason, Verdict};

use super::{Brief, Change};
use crate::error::Error;
use crate::files::replace;
use crate::judge::{Judged, Kind, Ruling, Stats};
use crate::text::{Excerpt, Listing, Sort, unspelled};

/// How many levels of callees each excerpt in turn has the bodies of.
const DEPTHS: [usize; 3] = [0, 1, 3];
/// In a larger module, a function is not judged through all its callers.
const SMALL_MODULE_BYTES: usize = 40_000;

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
    brief: Brief<'a>,
    /// The run that is being judged, and how many questions it has led to.
    run: PassRun,
    asked: usize,
    stats: Stats,
}

/// The functions that have to be judged. `None` if something else changed too, which takes the whole module.
fn changed_functions([before, after]: [&Listing; 2]) -> Option<BTreeSet<&str>> {
    let (mut functions, mut declarations) = (BTreeSet::new(), BTreeSet::new());
    let only_in =
        |listing: &Listing, name: &str| listing.symbols[name].sort == Sort::Declaration || listing.is_discardable(name);
    for (name, old) in &before.symbols {
        match after.symbols.get(name) {
            Some(new) if new.digest == old.digest => {}
            Some(new) if new.sort != old.sort || before.linking(name) != after.linking(name) => return None,
            Some(_) if after.is_abandoned(name) => {}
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

/// The functions that have fewer calls in this one than they had in it and in the others of them.
fn inlined<'a>([before, after]: [&'a Listing; 2], function: &'a str) -> Vec<&'a str> {
    let (mut bodies, mut next) = (vec![function], 0);
    while let Some(&caller) = bodies.get(next) {
        for callee in Excerpt::mentions(before, caller) {
            let is_defined = before.symbols.get(callee).is_some_and(|it| it.sort == Sort::Definition);
            let count = || bodies.iter().map(|caller| before.calls(caller, callee)).sum::<usize>();
            if is_defined && !bodies.contains(&callee) && count() > after.calls(function, callee) {
                bodies.push(callee);
            }
        }
        next += 1;
    }
    bodies
}

fn is_unexcused(judged: &Judged) -> bool {
    judged.ruling.kind().is_finding() && judged.ruling.known().is_none()
}

impl<'a> Judge<'a> {
    pub fn new(referee: &Referee, brief: Brief<'a>) -> Self {
        let mut referee = referee.colleague();
        referee.options.jobs = 1;
        Self { referee, brief, run: PassRun::default(), asked: 0, stats: Stats::default() }
    }

    pub fn into_stats(mut self) -> Stats {
        self.stats.merge(&self.referee.take_stats().into());
        self.stats
    }

    pub fn link(&mut self, Change { position, run, listings }: Change) -> Result<Option<Link>, Error> {
        (self.run, self.asked) = (run.clone().unwrap_or_default(), 0);
        let is_within_function = run.as_ref().is_some_and(PassRun::is_within_function);
        let verdicts = self.verdicts([&listings[0], &listings[1]], is_within_function)?;
        let listings = verdicts.iter().any(|judged| judged.ruling.kind().is_finding()).then_some(listings);
        Ok((!verdicts.is_empty()).then_some(Link { position, run, verdicts, listings }))
    }

    fn verdicts(&mut self, listings: [&Listing; 2], is_within_function: bool) -> Result<Vec<Judged>, Error> {
        let Some(mut functions) = changed_functions(listings) else { return self.of_modules(listings) };
        functions.retain(|name| self.brief.wanted.is_empty() || self.brief.wanted.contains(name));
        let mut verdicts = Vec::new();
        for &function in &functions {
            let mut judged = self.of_excerpts(listings, function, &functions, is_within_function)?;
            // The pass may have used what it knew of all the callers, even to change the signature.
            let may_be_right = is_unexcused(&judged)
                || judged.ruling.kind() == Kind::Unsupported
                || judged.ruling.code().is_some_and(|code| ["calling-convention", "replaced-global"].contains(&code));
            if may_be_right && !is_within_function && listings[0].is_local(function) {
                judged.ruling = self.through_callers(listings, &judged, function)?;
                if !judged.ruling.kind().holds() && listings[0].text.len() <= SMALL_MODULE_BYTES {
                    return self.of_modules(listings);
                }
            }
            if is_unexcused(&judged) {
                judged = self.of_function(listings.map(Excerpt::whole), function)?;
            }
            verdicts.push(judged);
        }
        Ok(verdicts)
    }

    /// `changed` are the functions that get a verdict in this link.
    fn of_excerpts(
        &mut self,
        listings: [&Listing; 2],
        function: &str,
        changed: &BTreeSet<&str>,
        is_within_function: bool,
    ) -> Result<Judged, Error> {
        // A callee's own verdict covers its new attributes, unless that rests on this function's in turn.
        let is_below = |name: &&str| {
            changed.contains(name) && !Excerpt::reach(listings[1], [*name], usize::MAX).contains(function)
        };
        let callees = Excerpt::mentions(listings[1], function).filter(|name| !is_within_function && is_below(name));
        let updated = callees.map(|name| (name.to_owned(), listings[1].declaration(name))).collect();
        let mut last: Option<([String; 2], Judged)> = None;
        for &depth in if is_within_function { &DEPTHS[..1] } else { &DEPTHS } {
            let mut bodies = Excerpt::reach(listings[0], [function], depth);
            bodies.extend(inlined(listings, function).into_iter().filter(|_| !is_within_function));
            let texts = listings.map(|listing| Excerpt::around(listing, function, &bodies, &updated));
            if last.as_ref().is_some_and(|(tried, judged)| *tried == texts || judged.ruling.kind() != Kind::Incorrect) {
                break;
            }
            last = Some((texts.clone(), self.of_function(texts, function)?));
        }
        Ok(last.expect("there is a depth").1)
    }

    /// A function that is only called, and only from its module, is right if its callers are with its body.
    fn through_callers(&mut self, listings: [&Listing; 2], alone: &Judged, function: &str) -> Result<Ruling, Error> {
        let open = Ruling::unknown(Reason::HelperDiffers(alone.ruling.reason().unwrap_or_default()));
        let [Some(callers), Some(_)] = listings.map(|listing| listing.only_callers(function)) else { return Ok(open) };
        let mut weakest = Ruling::Verdict(Verdict::Correct { source_always_ub: false });
        for caller in callers {
            if caller == function || !listings[1].symbols.contains_key(caller) {
                return Ok(open);
            }
            let (bodies, updated) = (BTreeSet::from([function]), Default::default());
            match self
                .of_function(listings.map(|listing| Excerpt::around(listing, caller, &bodies, &updated)), caller)?
                .ruling
            {
                ruling if !ruling.kind().holds() => return Ok(open),
                ruling if ruling.kind() != Kind::Correct => weakest = ruling,
                _ => {}
            }
        }
        Ok(weakest)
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
        let names: Vec<String> = self.brief.wanted.iter().filter(is_exported).map(|name| unspelled(name)).collect();
        self.ask(listings.map(Excerpt::whole), Subjects::named(&names))
    }

    fn ask(&mut self, [source, target]: [String; 2], subjects: Subjects) -> Result<Vec<Judged>, Error> {
        self.asked += 1;
        if let Some(folder) = self.brief.pairs {
            let stem = format!("{}-{}-{}", self.run.number, self.run.pass().replace('/', "-"), self.asked);
            let header = subjects_line(&subjects);
            replace(&folder.join(format!("{stem}.src.ll")), (header + &source).as_bytes())?;
            replace(&folder.join(format!("{stem}.tgt.ll")), target.as_bytes())?;
        }
        let question = Question { source: source.into(), target: Some(target.into()), subjects };
        let key = self.brief.cache.key(&(&question, &self.referee.options));
        let judgements = match self.brief.cache.get(&key).filter(|_| self.referee.options.query_folder.is_none()) {
            Some(known) => {
                self.stats.count("cache", 1);
                known
            }
            None => {
                let judgements = self.referee.judge(&question)?;
                if judgements.iter().all(|it| is_lasting(&it.verdict)) {
                    self.brief.cache.put(&key, &judgements);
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

/// Says which function an excerpt is about.
fn subjects_line(subjects: &Subjects) -> String {
    match subjects {
        Subjects::Pairs(pairs) => format!("; function: {}\n", gepard_ir::spell_global(&pairs[0][0])),
        _ => String::new(),
    }
}
