//! What reviewers ask about a fold that is right: the forms that it misses, its cost, and the flags that it drops.

use gepard_generator::{Form, forms};
use gepard_ir::{Flags, Inst, Module, Op};
use gepard_llvm::Outcome;
use serde::{Deserialize, Serialize};

use super::reach::are_alike;
use crate::error::Error;
use crate::judge::{Invocation, Kind, Oracle, definitions};
use crate::text::code_lines;

const MOST_REVIEWED_TESTS: usize = 24;
const MOST_FORMS_PER_TEST: usize = 8;
const MOST_REMARKS_OF_A_KIND: usize = 3;
/// The queries about flags, in all.
const MOST_QUERIES: usize = 40;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Review {
    /// The functions of tests that the patch adds or changes.
    pub tests: usize,
    pub reaching_tests: usize,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    pub kind: RemarkKind,
    pub message: String,
    /// Where the test is.
    pub test: String,
    pub source: String,
    /// What the patched LLVM makes of that, or could make of it with one more flag.
    pub result: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RemarkKind {
    CommutedFormMissed,
    VectorFormMissed,
    MoreInstructions,
    FlagDropped,
}

/// A test of the patch.
pub(crate) struct Subject<'a> {
    pub origin: &'a str,
    pub text: &'a str,
}

/// What the two builds make of one module.
struct Results {
    ours: String,
    theirs: String,
}

impl Results {
    fn differ(&self) -> bool {
        !are_alike(&self.ours, &self.theirs)
    }
}

fn size(module: &str) -> usize {
    code_lines(module).filter(|line| line.starts_with("  ")).count()
}

/// Whether the instruction has a vector form.
fn is_lanewise(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Call(_) => module.intrinsic(inst).is_some() || inst.operands.len() == 2,
        Op::Load(_) | Op::Store(_) | Op::Gep { .. } | Op::Switch { .. } | Op::CondBr { .. } => false,
        _ => true,
    }
}

/// Adds what there is to say about `tests` under one pipeline. Failures are left to the campaign.
pub(crate) fn review(
    review: &mut Review,
    [oracle, baseline]: [&mut Oracle; 2],
    invocation: &Invocation,
    tests: &[Subject],
) -> Result<(), Error> {
    let texts: Vec<&str> = tests.iter().map(|test| test.text).collect();
    let results = run_both([oracle, baseline], invocation, &texts)?.into_iter().zip(tests);
    let reaching: Vec<(Results, &Subject)> =
        results.filter_map(|(it, test)| Some((it.filter(Results::differ)?, test))).collect();
    let room = MOST_REVIEWED_TESTS.saturating_sub(review.reaching_tests);
    review.tests += tests.len();
    review.reaching_tests += reaching.len();

    let version = oracle.version();
    let mut variants = Vec::new();
    for (results, test) in reaching.iter().take(room) {
        let Ok(module) = gepard_ir::parse(test.text) else { continue };
        let Some((id, _)) = definitions(&module).last() else { continue };
        let has_lanes =
            module.functions().flat_map(|(_, it)| it.instructions()).all(|(_, it)| is_lanewise(&module, it));
        variants.push((Form::Flagged, module.print(version), results, test));
        for form in
            [Form::Commuted, Form::ExtraUses, Form::Flagged].into_iter().chain(has_lanes.then_some(Form::Vector))
        {
            let modules = forms(&module, id, form, version).into_iter().take(MOST_FORMS_PER_TEST);
            variants.extend(modules.map(|module| (form, module.print(version), results, test)));
        }
    }
    let texts: Vec<&str> = variants.iter().map(|variant| variant.1.as_str()).collect();
    let mut queries = MOST_QUERIES;
    for (results, (form, source, plain, test)) in
        run_both([oracle, baseline], invocation, &texts)?.into_iter().zip(&variants)
    {
        let kind = match form {
            Form::Commuted => RemarkKind::CommutedFormMissed,
            Form::Vector => RemarkKind::VectorFormMissed,
            Form::ExtraUses => RemarkKind::MoreInstructions,
            Form::Flagged => RemarkKind::FlagDropped,
        };
        let alike = review.remarks.iter().filter(|remark| remark.kind == kind);
        let is_said = alike.clone().count() >= MOST_REMARKS_OF_A_KIND || alike.clone().any(|it| it.test == test.origin);
        let Some(mut results) = results.filter(|_| !is_said) else { continue };
        // Another fold may do as well on this form.
        let is_missed = !results.differ()
            && (size(&results.ours) > size(&plain.ours)
                || size(&plain.ours) >= size(&plain.theirs) && size(&results.ours) == size(source));
        let (ours, theirs) = (size(&results.ours), size(&results.theirs));
        let message = match form {
            Form::Commuted => is_missed.then(|| "The commuted form is not folded".to_owned()),
            Form::Vector => is_missed.then(|| "The vector form is not folded".to_owned()),
            Form::ExtraUses => (ours > theirs).then(|| {
                format!("Under extra uses the result has {ours} instructions, and {theirs} without the patch")
            }),
            Form::Flagged => keepable_flag(oracle, source, &results, &mut queries)?.map(|(message, flagged)| {
                results.ours = flagged;
                message
            }),
        };
        let remark = |message| Remark {
            kind,
            message,
            test: test.origin.to_owned(),
            source: source.clone(),
            result: results.ours,
        };
        review.remarks.extend(message.map(remark));
    }
    Ok(())
}

fn run_both(oracles: [&mut Oracle; 2], invocation: &Invocation, texts: &[&str]) -> Result<Vec<Option<Results>>, Error> {
    let [ours, theirs] = oracles.map(|oracle| {
        let pipeline = oracle.prepare(invocation)?;
        Ok::<_, Error>(oracle.session.try_batch(texts, &pipeline, 2)?)
    });
    let both = |outcomes| match outcomes {
        (Some(Outcome::Finished(ours)), Some(Outcome::Finished(theirs))) => {
            Some(Results { ours: ours.text, theirs: theirs.text })
        }
        _ => None,
    };
    Ok(ours?.into_iter().zip(theirs?).map(both).collect())
}

/// Names a flag of the source that an instruction which the patch makes is proved to be able to carry, and gives
/// the result with it.
fn keepable_flag(
    oracle: &mut Oracle,
    source: &str,
    results: &Results,
    queries: &mut usize,
) -> Result<Option<(String, String)>, Error> {
    let [Ok(before), Ok(ours), Ok(theirs)] = [source, &results.ours, &results.theirs].map(gepard_ir::parse) else {
        return Ok(None);
    };
    let operations = |module: &Module| -> Vec<Op> {
        module.functions().flat_map(|(_, function)| function.instructions()).map(|(_, inst)| inst.op.clone()).collect()
    };
    let (had, anyway): (Flags, _) = (operations(&before).iter().map(Op::flags).collect(), operations(&theirs));
    for (global, function) in ours.functions() {
        for (id, inst) in function.instructions().filter(|(_, inst)| !anyway.contains(&inst.op)) {
            for (name, flag) in (had & inst.op.allowed_flags(oracle.version())).difference(inst.op.flags()).iter_names()
            {
                let mut flagged = ours.clone();
                let flags = flagged.globals[global].function_mut().and_then(|it| it.insts[id].op.flags_mut());
                flags.into_iter().for_each(|flags| flags.insert(flag));
                if *queries == 0 || gepard_ir::verify(&flagged).is_err() {
                    continue;
                }
                *queries -= 1;
                let flagged = flagged.print(oracle.version());
                let verdicts = oracle.validate(source, &flagged)?;
                if verdicts.iter().all(|judged| judged.ruling.kind() == Kind::Correct && !judged.ruling.is_always_ub())
                {
                    let message = format!(
                        "The {} could keep {} from a source that has it",
                        inst.op.keyword(),
                        name.to_lowercase()
                    );
                    return Ok(Some((message, flagged)));
                }
            }
        }
    }
    Ok(None)
}
