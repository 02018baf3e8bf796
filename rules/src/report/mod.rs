//! What is known of a rule, as text and as JSON.

mod json;

use crate::advice::{Advice, AdviceKind};
use crate::loops::{Cycle, Termination};
use crate::rule::Ty;
use crate::soundness::{Method, Outcome, Proof};
use std::collections::BTreeMap;
use std::fmt;

/// Longer lists of assignments are cut in the text. The JSON has them whole.
const GROUPS_SHOWN: usize = 6;
/// How many steps are shown of rewrites that never repeat.
const STEPS_SHOWN: usize = 4;

pub struct Report {
    pub name: String,
    pub proof: Proof,
    pub advice: Vec<Advice>,
    /// Absent if loops were not looked for.
    pub termination: Option<Termination>,
}

pub(crate) fn assignment_text(labels: &[String], types: &[Ty]) -> String {
    labels.iter().zip(types).map(|(label, ty)| format!("{label}: {ty}")).collect::<Vec<_>>().join(", ")
}

/// Such as `i1-i64 i128`.
fn ranges(types: &[Ty]) -> String {
    let runs =
        types.chunk_by(|a, b| matches!((a, b), (Ty::Int(a), Ty::Int(b)) | (Ty::Lanes(a), Ty::Lanes(b)) if a + 1 == *b));
    let spell = |run: &[Ty]| if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() };
    runs.map(spell).collect::<Vec<_>>().join(" ")
}

fn indented(text: &str, depth: usize) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("{:depth$}{line}\n", "") }).collect()
}

impl Proof {
    /// The assignments with this outcome, with those that differ only in one type taken together.
    fn groups(&self, outcome: &str) -> Vec<String> {
        // The layout comes last and has two values at most, so it is the type before it that makes ranges.
        let by_layout = self.labels.len() > 1 && self.labels.last().is_some_and(|label| !label.starts_with(['%', 'C']));
        let Some(varied) = self.labels.len().checked_sub(1 + usize::from(by_layout)) else {
            return self.outcomes.iter().filter(|it| it.1.word() == outcome).map(|_| "as written".into()).collect();
        };
        let mut groups: BTreeMap<Vec<Ty>, Vec<Ty>> = BTreeMap::new();
        for (types, _) in self.outcomes.iter().filter(|it| it.1.word() == outcome) {
            let mut others = types.clone();
            let ty = others.remove(varied);
            groups.entry(others).or_default().push(ty);
        }
        let spell = |(others, mut types): (Vec<Ty>, Vec<Ty>)| {
            types.sort_unstable();
            let mut parts: Vec<String> = others.iter().map(Ty::to_string).collect();
            parts.insert(varied, ranges(&types));
            self.labels.iter().zip(parts).map(|(label, part)| format!("{label}: {part}")).collect::<Vec<_>>().join(", ")
        };
        groups.into_iter().map(spell).collect()
    }

    fn listing(&self, outcome: &str) -> Option<String> {
        let groups = self.groups(outcome);
        let more = groups.len().checked_sub(GROUPS_SHOWN).filter(|&more| more > 0);
        let more = more.map_or(String::new(), |more| format!("; and {more} more such rows, which --json lists"));
        (!groups.is_empty()).then(|| groups[..groups.len().min(GROUPS_SHOWN)].join("; ") + &more)
    }

    /// One line that says how far the proof goes, or why it fails.
    fn reason(&self) -> String {
        if let Some((types, example)) = self.refutation() {
            let at = assignment_text(&self.labels, types);
            return if at.is_empty() { example.reason.clone() } else { format!("with {at}: {}", example.reason) };
        }
        let (proved, all) = (self.proved(), self.outcomes.len());
        let excuse = self.outcomes.iter().find_map(|(_, outcome)| match outcome {
            Outcome::Undecided(reason) | Outcome::Unsupported(reason) | Outcome::Bounded(reason) => {
                Some(reason.as_str())
            }
            Outcome::NotTried => Some("the work that --time allows is used up"),
            _ => None,
        });
        let extent = match self.groups("proved").as_slice() {
            [] => return excuse.unwrap_or_default().to_owned(),
            _ if self.labels.is_empty() => "proved for the types as written".to_owned(),
            groups @ ([_] | [_, _]) => format!("proved for {}", groups.join("; ")),
            _ if proved == all => format!("proved for all {all} assignments of types to {}", self.labels.join(", ")),
            _ => format!("proved for {proved} of {all} assignments of types to {}", self.labels.join(", ")),
        };
        let vacuous = self.is_vacuous.then_some("the source always has undefined behaviour or is poison");
        let wider = match self.method {
            Method::Enumeration => None,
            Method::Masks(bits) => Some(format!("one query proves it for all widths up to {bits}")),
            Method::Automaton => Some("an automaton proves it with no bound on the width".to_owned()),
        };
        [Some(extent.as_str()), wider.as_deref(), excuse, self.bound.as_deref(), vacuous]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("; ")
    }
}

impl Outcome {
    fn word(&self) -> &'static str {
        match self {
            Self::Proved | Self::Bounded(_) => "proved",
            Self::Undecided(_) | Self::Unsupported(_) => "timed_out",
            Self::NotTried => "not_tried",
            Self::Refuted(_) => "refuted",
        }
    }
}

impl AdviceKind {
    fn word(self) -> &'static str {
        self.into()
    }
}

impl Cycle {
    fn summary(&self, rule: &str) -> String {
        let mut others: Vec<&str> =
            self.steps.iter().map(|step| step.0.as_str()).filter(|name| *name != rule).collect();
        others.sort_unstable();
        others.dedup();
        let with = if others.is_empty() { "by itself".to_owned() } else { format!("with {}", others.join(" and ")) };
        let what = match self.repeats {
            true => format!("it loops {with}"),
            false => format!("{with}, it still applies after {} rewrites", self.steps.len()),
        };
        match self.constant_expressions.as_slice() {
            [] => what,
            names => format!(
                "it ends only for immediate constants: with a constant expression for {}, {what}. Match with \
                 m_ImmConstant, and say so with `Pre: isImmediate({})`",
                names.join(" and "),
                names[0]
            ),
        }
    }
}

impl Report {
    pub fn loops(&self) -> bool {
        self.termination.as_ref().is_some_and(|termination| !termination.cycles.is_empty())
    }

    pub fn is_checked_for_loops(&self) -> bool {
        self.termination.as_ref().is_some_and(|termination| termination.instances > 0)
    }

    fn notes(&self) -> impl Iterator<Item = &String> {
        self.proof.notes.iter().chain(self.termination.iter().flat_map(|termination| &termination.notes))
    }

    fn write_termination(&self, f: &mut fmt::Formatter<'_>, termination: &Termination) -> fmt::Result {
        for cycle in &termination.cycles {
            write!(f, "  loop: {}\n{}", cycle.summary(&self.name), indented(&cycle.start, 6))?;
            for (by, result) in cycle.steps.iter().take(if cycle.repeats { usize::MAX } else { STEPS_SHOWN }) {
                write!(f, "    {by} gives\n{}", indented(result, 6))?;
            }
        }
        let with =
            termination.llvm.as_ref().map_or("without instcombine".into(), |it| format!("with instcombine {it}"));
        match termination.instances {
            0 => writeln!(f, "  loops were not checked"),
            _ if self.loops() => Ok(()),
            1 => writeln!(f, "  no loop on 1 instance, {with}"),
            count => writeln!(f, "  no loop on {count} instances, {with}"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (proof, example) = (&self.proof, self.proof.refutation().map(|it| it.1));
        write!(f, "{}: {}", self.name, proof.word())?;
        example.filter(|it| !it.known.is_empty()).map_or(Ok(()), |it| write!(f, " (known: {})", it.known.join("+")))?;
        example.filter(|it| it.undef_only).map_or(Ok(()), |_| write!(f, " (with an undef input)"))?;
        writeln!(f, ": {}", proof.reason())?;
        if let Some(example) = example {
            let text = example.to_string();
            writeln!(f, "{}", indented(text.split_once('\n').map_or("", |(_, runs)| runs), 2))?;
        } else if !proof.labels.is_empty() {
            for (title, outcome) in [("undecided", "timed_out"), ("not tried", "not_tried")] {
                proof.listing(outcome).map_or(Ok(()), |listing| writeln!(f, "  {title}: {listing}"))?;
            }
        }
        for advice in &self.advice {
            let title = if advice.kind == AdviceKind::Repair { "repair" } else { "more general" };
            let extent = if advice.proof.word() == "correct" { "proved".to_owned() } else { advice.proof.reason() };
            match advice.kind {
                AdviceKind::BestRule => write!(f, "  best rule ({extent}):\n{}", indented(&advice.text, 6))?,
                _ => writeln!(f, "  {title}: {} ({extent})", advice.text)?,
            }
        }
        self.termination.as_ref().map_or(Ok(()), |termination| self.write_termination(f, termination))?;
        self.notes().try_for_each(|note| writeln!(f, "  note: {note}"))
    }
}
