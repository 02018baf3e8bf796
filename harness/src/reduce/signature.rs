//! Finds out what tells a reduced finding from others: the way in which it is wrong, and what other code does with it.

use std::collections::BTreeSet;

use gepard_ir::{AttributeKind, Flags};
use gepard_llvm::{Llvm, Outcome, Session, installations};

use crate::error::{Error, refusable};
use crate::judge::{Judged, Kind, Oracle, semantics_for};
use crate::store::{Finding, Kinship, Way};
use crate::text::{code_lines, has_constant_expression, normalized};

/// The passes that are little more than code which others call too.
const SHARED: [&str; 4] = ["instsimplify", "simplifycfg", "sccp", "early-cse"];
const RARITIES: [&str; 5] = ["poison", "undef", "volatile", "atomic", "vscale"];

pub(super) fn way(finding: &Finding) -> Way {
    let harm = finding.judged.ruling.counterexample().map_or("hang", |example| example.fault.word()).to_owned();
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
pub(super) fn other_releases(tested: &Llvm) -> Vec<Llvm> {
    let paths = installations().into_iter().filter(|_| tested.settings().plugins.is_empty());
    let mut majors = BTreeSet::from([tested.version().major]);
    let opened = paths.filter_map(|path| Llvm::open(path.to_str(), &tested.settings().plain()).ok());
    opened.filter(|llvm| majors.insert(llvm.version().major)).collect()
}

pub(super) fn kinship(oracle: &mut Oracle, others: &[Llvm], finding: &Finding) -> Result<Kinship, Error> {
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
