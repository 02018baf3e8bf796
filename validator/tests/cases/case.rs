//! A test file, and the verdicts that it expects.
//!
//! `; EXPECT OPTION...: VERDICT` heads a function, which is judged against the last one whose name starts with `src`,
//! itself included. In a file with a `; TARGET` line, what follows that line is the target module, and the file's
//! header lists all of its verdicts as `; EXPECT @NAME: VERDICT`.
//!
//! An option is `llvm=N,N...` (22 unless given), `smt-to=N`, `no-undef`, `no-poison`, `no-classes` or `test-only`. A
//! verdict is the first words of what [`describe`] gives, or several such with `|` between them.

use gepard_ir::{Module, Version, parse, verify};
use gepard_validator::{Options, Reason, Validator, Verdict};
use libtest_mimic::Failed;

const TARGET: &str = "\n; TARGET\n";
const VERSION: Version = Version(22);

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub text: String,
}

pub struct Expectation<'t> {
    line: u32,
    /// What stands before the colon.
    words: Vec<&'t str>,
    pub verdict: &'t str,
}

fn codes(reason: &Reason) -> String {
    match reason {
        Reason::UndefInputs(inner) | Reason::BesideKnownFold(inner) => format!("{} {}", reason.code(), codes(inner)),
        _ => reason.code().into(),
    }
}

fn describe(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Correct { source_always_ub: false } => "correct".into(),
        Verdict::Correct { source_always_ub: true } => "always-ub".into(),
        Verdict::Bounded { bound, .. } => format!("bounded {}", bound.code()),
        Verdict::Incorrect(found) if !found.known.is_empty() => format!("known {}", found.known.join(",")),
        Verdict::Incorrect(found) if found.undef_only => format!("undef-only {}", found.fault.word()),
        Verdict::Incorrect(found) => format!("incorrect {}", found.fault.word()),
        Verdict::Unknown { reason } => format!("unknown {}", codes(reason)),
        Verdict::Unsupported(reason) => format!("unsupported {reason}"),
    }
}

fn module(text: &str) -> Result<Module, Failed> {
    let module = parse(text)?;
    verify(&module)?;
    Ok(module)
}

impl Expectation<'_> {
    /// One set for each version.
    fn options(&self) -> Result<Vec<Options>, Failed> {
        let (mut options, mut versions) = (Options::new(VERSION), vec![VERSION]);
        for word in &self.words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("llvm", list) => {
                    versions = list.split(',').map(|major| major.parse().map(Version)).collect::<Result<_, _>>()?;
                }
                ("smt-to", budget) => options.solver_budget_ms = budget.parse()?,
                ("no-undef", "") => options.undef_inputs = false,
                ("no-poison", "") => options.poison_inputs = false,
                ("no-classes", "") => options.classify = false,
                ("test-only", "") => options.test_only = true,
                _ => return Err(format!("line {}: there is no option `{word}`", self.line).into()),
            }
        }
        let on_version = |version| {
            options.version = version;
            options.clone()
        };
        Ok(versions.into_iter().map(on_version).collect())
    }

    /// What is wrong with the verdict, if anything.
    fn complaint(&self, version: Version, verdict: &Verdict) -> Option<String> {
        let found = describe(verdict);
        if self.verdict.split(" | ").any(|expected| format!("{found} ").starts_with(&format!("{expected} "))) {
            return None;
        }
        let details = if let Verdict::Incorrect(example) = verdict { format!("\n{example}") } else { String::new() };
        Some(format!("line {}, LLVM {}: expected `{}`, found `{found}`{details}", self.line, version.0, self.verdict))
    }
}

impl Case {
    pub fn expectations(&self) -> Result<Vec<Expectation<'_>>, Failed> {
        let mut expectations = Vec::new();
        for (line, text) in (1..).zip(self.text.lines()).filter(|(_, text)| text.contains("EXPECT")) {
            let parts = text.strip_prefix("; EXPECT").and_then(|rest| rest.split_once(": "));
            let (words, verdict) = parts.ok_or_else(|| format!("line {line} is not `; EXPECT OPTION...: VERDICT`"))?;
            expectations.push(Expectation { line, words: words.split_whitespace().collect(), verdict });
        }
        if expectations.is_empty() { Err(format!("{} expects nothing", self.name).into()) } else { Ok(expectations) }
    }

    pub fn run(&self) -> Result<(), Failed> {
        let complaints = match self.text.split_once(TARGET) {
            Some((source, target)) => self.judge_modules(&module(source)?, &module(target)?)?,
            None => self.judge_functions(&module(&self.text)?)?,
        };
        if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
    }

    fn judge_functions(&self, module: &Module) -> Result<Vec<String>, Failed> {
        let functions: Vec<_> = module.functions().map(|(id, _)| (id, &module.globals[id])).collect();
        let mut complaints = Vec::new();
        for expectation in self.expectations()? {
            let line = expectation.line;
            let below = functions.iter().filter(|(_, global)| global.line > line).min_by_key(|(_, global)| global.line);
            let &(target, heading) = below.ok_or_else(|| format!("line {line} heads no function"))?;
            let sources = functions.iter().filter(|(_, it)| it.name.starts_with("src") && it.line <= heading.line);
            let &(source, _) =
                sources.max_by_key(|(_, it)| it.line).ok_or_else(|| format!("line {line} has no source"))?;
            for options in expectation.options()? {
                let version = options.version;
                let verdict = Validator::new(options).check_functions(module, source, module, target).verdict;
                complaints.extend(expectation.complaint(version, &verdict));
            }
        }
        Ok(complaints)
    }

    fn judge_modules(&self, source: &Module, target: &Module) -> Result<Vec<String>, Failed> {
        let (expectations, judgements) =
            (self.expectations()?, Validator::new(Options::new(VERSION)).check_modules(source, target));
        let expected: Vec<String> = expectations.iter().map(|expectation| expectation.words.join(" ")).collect();
        let judged: Vec<String> = judgements.iter().map(|judgement| format!("@{}", judgement.name)).collect();
        if expected != judged {
            return Err(format!("expected verdicts on {expected:?}, found them on {judged:?}").into());
        }
        let pairs = expectations.iter().zip(&judgements);
        Ok(pairs.filter_map(|(expectation, judgement)| expectation.complaint(VERSION, &judgement.verdict)).collect())
    }
}
