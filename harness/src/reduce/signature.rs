//! Finds out what tells a reduced finding from others: the way in which it is wrong, and what other code does with it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, OnceLock, PoisonError};

use gepard_ir::{AttributeKind, Flags};
use gepard_llvm::{Llvm, Outcome, Session, installations};

use super::distill;
use super::shape::Rewrite;
use crate::error::{Error, refusable};
use crate::judge::{Judged, Kind, Oracle, semantics_for};
use crate::store::{Finding, Kinship, Signature, Way};
use crate::text::{code_lines, has_constant_expression, normalized};

/// The passes that are little more than code which others call too.
const SHARED: [&str; 4] = ["instsimplify", "simplifycfg", "sccp", "early-cse"];
const RARITIES: [&str; 5] = ["poison", "undef", "volatile", "atomic", "vscale"];

/// The signatures that a campaign has found, shared by its threads.
#[derive(Default)]
pub(super) struct Signer {
    /// By a finding's cause and its own looks. It takes a reduction, and a process of each release, to find one.
    signatures: Mutex<BTreeMap<(String, Signature), Signature>>,
    other_releases: OnceLock<Vec<Llvm>>,
}

impl Signer {
    /// That of the plainest module which the finding reduces to, so that it is the same however the bug was met.
    pub fn sign(&self, oracle: &mut Oracle, finding: &Finding, rewrite: &Rewrite) -> Result<Signature, Error> {
        let key = (finding.cause.clone(), looks(finding, rewrite));
        let lock = || self.signatures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&key) {
            return Ok(known.clone());
        }
        match self.investigate(oracle, finding, rewrite) {
            // The reduction is not to be lost for want of this.
            Err(Error::Halted(_) | Error::Llvm(_)) => Ok(key.1),
            signature => signature.map(|signature| lock().entry(key).or_insert(signature).clone()),
        }
    }

    fn investigate(&self, oracle: &mut Oracle, finding: &Finding, rewrite: &Rewrite) -> Result<Signature, Error> {
        let starts: Vec<&str> =
            rewrite.fold.iter().map(|fold| &fold.input).chain([&finding.input]).map(|it| &it[..]).collect();
        let signature = match distill(oracle, finding, &starts)? {
            Some(plain) => looks(&plain, &Rewrite::of(oracle, &plain)?),
            None => looks(finding, rewrite),
        };
        let others = self.other_releases.get_or_init(|| other_releases(oracle.session.llvm()));
        Ok(Signature { kinship: kinship(oracle, others, finding)?, ..signature })
    }
}

fn looks(finding: &Finding, Rewrite { removed, added, .. }: &Rewrite) -> Signature {
    Signature { removed: removed.clone(), added: added.clone(), way: way(finding), kinship: Kinship::default() }
}

fn way(finding: &Finding) -> Way {
    let ruling = &finding.judged.ruling;
    let harm = ruling.counterexample().map_or(ruling.kind().word(), |example| example.fault.word()).to_owned();
    let own_lines = code_lines(&finding.input).filter(|line| line.starts_with("  ") || line.starts_with("define "));
    let words = own_lines.flat_map(|line| line.split([' ', ',', '(', ')', '<', '>', '[', ']']));
    let need = |word: &str| {
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let is_named = Flags::from_name(&word.to_uppercase()).is_some()
            || AttributeKind::from_keyword(word).is_some_and(|kind| kind != AttributeKind::Align)
            || word.strip_prefix('!').is_some_and(|name| name.starts_with(char::is_alphabetic))
            || RARITIES.contains(&word);
        word.strip_prefix('b')
            .filter(|bits| is_number(bits))
            .map(|_| "the byte type")
            .or(is_named.then_some(word))
            .map(str::to_owned)
    };
    let mut needs: BTreeSet<String> = words.filter_map(need).collect();
    needs.extend(has_constant_expression(&finding.input).then(|| "a constant expression".to_owned()));
    Way { harm, needs }
}

/// One of each installed release but that of `tested`. None of them has its plugins.
fn other_releases(tested: &Llvm) -> Vec<Llvm> {
    let paths = installations().into_iter().filter(|_| tested.settings().plugins.is_empty());
    let mut majors = BTreeSet::from([tested.version().major]);
    let opened = paths.filter_map(|path| Llvm::open(path.to_str(), &tested.settings().plain()).ok());
    opened.filter(|llvm| majors.insert(llvm.version().major)).collect()
}

fn kinship(oracle: &mut Oracle, others: &[Llvm], finding: &Finding) -> Result<Kinship, Error> {
    let mut kinship = Kinship::default();
    for pass in SHARED.into_iter().filter(|pass| *pass != finding.passes) {
        if let Some((Some(Outcome::Finished(output)), wrong)) =
            run(&mut oracle.session, finding, pass)?.zip(finding.output.as_ref())
            && normalized(&output.text) == normalized(wrong)
        {
            kinship.shared_with.insert(pass.to_owned());
        }
    }
    for llvm in others {
        let major = llvm.version().major;
        let fails = match run(&mut Session::new(llvm), finding, &finding.passes)? {
            Some(Some(Outcome::Finished(output))) => {
                let judge = |oracle: &mut Oracle| oracle.validate(&finding.input, &output.text);
                let verdicts = oracle.altered(|options| options.version = semantics_for(major), judge)?;
                let kind = Judged::worst(&verdicts).map(|judged| judged.ruling.kind());
                kind.filter(|kind| kind.holds() || *kind == Kind::Incorrect).map(|kind| !kind.holds())
            }
            Some(None) => Some(true),
            _ => None,
        };
        kinship.releases.extend(fails.map(|fails| (major.to_string(), fails)));
    }
    Ok(kinship)
}

/// `None` if the LLVM lacks the pass or an option, and `Some(None)` if it does not end well.
fn run(session: &mut Session, finding: &Finding, passes: &str) -> Result<Option<Option<Outcome>>, Error> {
    let prepared = session.use_options(&finding.setup.options).and_then(|()| session.pipeline(passes));
    Ok(refusable(prepared)?.ok().map(|pipeline| session.try_run(&finding.input, &pipeline)).transpose()?)
}
