//! Amends the verdicts on a pipeline as a whole by those on its [chain](crate::chain) of pass runs.

use std::collections::BTreeSet;

use gepard_ir::spell_global;
use gepard_llvm::{Optimizer, Pipeline, Step};
use gepard_validator::{Reason, Verdict};

use super::row::{Row, StepVerdict};
use super::{Event, Observer};
use crate::chain::{self, Brief, Cache, Link};
use crate::error::Error;
use crate::judge::{Input, Judged, Kind, Oracle, Ruling};
use crate::text::{Excerpt, Listing, unspelled};

/// What was judged before an error still counts. Returns why the chain does not reach the result, if so.
pub(super) fn judge_each_pass(
    oracle: &mut Oracle,
    input: &Input,
    pipeline: &Pipeline,
    result: &str,
    rows: &mut Vec<Row>,
    observe: Observer,
) -> Result<Option<Reason>, Error> {
    let parsed = Listing::new(oracle.session.disassemble(input.text.as_bytes())?);
    let mut links = Vec::new();
    let mut outcome = judge_links(oracle, [input.text.as_str(), result], &parsed, pipeline, &mut links, observe);
    let is_unbroken = matches!(outcome, Ok(None));
    // A step may break a global or a function that the pipeline as a whole does not list.
    for found in links.iter().flat_map(|link| &link.verdicts).filter(|found| found.ruling.kind().is_finding()) {
        if rows.iter().all(|row| row.judged.name != found.name) {
            rows.push(found.clone().into());
        }
    }
    for row in rows.iter_mut() {
        let wrong_step = amend(row, &parsed, &links, is_unbroken);
        if let Some(step) = wrong_step.filter(|_| outcome.is_ok()) {
            match oracle.blame_step(&step, pipeline, &row.judged) {
                Ok(blame) => row.blame = Some(blame),
                Err(error) => outcome = Err(error),
            }
        }
    }
    outcome
}

fn judge_links(
    oracle: &mut Oracle,
    [input, result]: [&str; 2],
    parsed: &Listing,
    pipeline: &Pipeline,
    links: &mut Vec<Link>,
    observe: Observer,
) -> Result<Option<Reason>, Error> {
    // LLVM folds constant expressions as it reads.
    if crate::text::has_constant_expression(input) {
        links.push(Link::before_all(oracle.validate(input, &parsed.text)?));
    }
    let named: Vec<String> = oracle.functions.iter().map(|name| spell_global(name)).collect();
    let wanted = Excerpt::reach(parsed, named.iter().map(String::as_str), usize::MAX);
    let wants = |function: &str| wanted.is_empty() || wanted.contains(spell_global(function).as_str());
    let (is_whole, judged) =
        chain::judge(&oracle.referee, Brief { cache: &Cache::open(), wanted: &wanted, pairs: None }, |chain| {
            chain.extend(None, parsed.text.clone());
            let is_whole = oracle.session.optimizer(input, pipeline).follow(&wants, &mut |dump| {
                observe(Event::Doing(format!("judging pass run {}, {}", dump.run.number, dump.run.class)));
                chain.extend((!dump.is_before).then_some(dump.run), dump.module);
                Ok(())
            });
            if matches!(is_whole, Ok(true)) {
                chain.extend(None, result.to_owned());
            }
            is_whole
        })?;
    links.extend(judged.links);
    oracle.book(&judged.stats);
    judged.failure.map_or(Ok(()), Err)?;
    Ok((!is_whole?).then_some(Reason::TraceTooLarge))
}

/// Gives `row` its steps, and their verdict where that says more. Returns the pass run that is wrong.
fn amend(row: &mut Row, parsed: &Listing, links: &[Link], is_unbroken: bool) -> Option<Step> {
    let (name, spelled) = (row.judged.name.clone(), spell_global(&row.judged.name));
    let on = |names: &BTreeSet<String>, link: &'_ Link| {
        let is_about = |judged: &&Judged| names.contains(&judged.name) || judged.name == Judged::MODULE;
        link.verdicts.iter().filter(is_about).map(|judged| judged.ruling.clone()).max_by_key(Ruling::severity)
    };
    let only_own = BTreeSet::from([name]);
    let own: Vec<(&Link, Ruling)> = links.iter().filter_map(|link| Some((link, on(&only_own, link)?))).collect();
    let step = |(link, ruling): &(&Link, Ruling)| {
        link.run.as_ref().map(|run| StepVerdict { run: run.number, pass: run.class.clone(), verdict: ruling.kind() })
    };
    row.steps = own.iter().filter_map(step).collect();
    if let Some((link, worst)) = own.iter().rev().max_by_key(|(_, ruling)| ruling.severity())
        && worst.kind().is_finding()
        && worst.severity() >= row.judged.ruling.severity()
    {
        row.judged.ruling = worst.clone();
        let [before, after] = link.listings.as_ref()?;
        return Some(Step {
            run: link.run.clone()?,
            input: before.text.as_str().into(),
            output: Some(after.text.as_str().into()),
        });
    }
    // A function is preserved if all that it reaches is. That may be any symbol that a pass has made.
    let mut reached: BTreeSet<String> =
        Excerpt::reach(parsed, [spelled.as_str()], usize::MAX).into_iter().map(unspelled).collect();
    let judged = links.iter().flat_map(|link| &link.verdicts).map(|judged| &judged.name);
    reached.extend(judged.filter(|name| !parsed.symbols.contains_key(&spell_global(name))).cloned());
    let weakest = links.iter().filter_map(|link| on(&reached, link)).max_by_key(Ruling::severity)?;
    let whole = row.judged.ruling.kind();
    if is_unbroken && weakest.kind().holds() && weakest.kind() < whole && !whole.is_finding() {
        row.judged.ruling = match weakest.kind() {
            // That a later step's source is always UB says nothing of the pipeline's.
            Kind::Correct => Ruling::Verdict(Verdict::Correct { source_always_ub: false }),
            _ => weakest,
        };
    }
    None
}
