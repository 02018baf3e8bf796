//! Says why a pass does not end, from states of the module taken while it runs.
//!
//! States sampled by time come in no useful order and may catch a fold half done. But a pass that makes progress never
//! returns to a state that it has left, so a state seen again after a different one shows a cycle.

use std::collections::{HashMap, HashSet};
use std::fmt;

use gepard_llvm::Samples;
use serde::Serialize;

use crate::text::{
    code_lines, definition, diff, edited_lines, has_constant_expression, local_names, mask_names, normalized, opcode,
    shortened, with_short_names,
};

const MAX_STATES_SHOWN: usize = 4;
/// A module that ends this many times larger than it began, and is still growing, is taken to grow without bound.
const GROWTH_FACTOR: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Shape {
    /// The module returns to an earlier state.
    Cycle,
    /// The module keeps growing.
    Growth,
    /// The module stays the same, and has an instruction that is its own operand.
    SelfReference,
    /// The module stays the same.
    Stuck,
}

impl Shape {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub shape: Shape,
    /// One sentence.
    pub summary: String,
    /// Diffs between the states, or the instructions at fault.
    pub detail: String,
    /// Whether a constant expression is among the lines that change.
    pub constant_expression: bool,
}

impl Explanation {
    fn new(shape: Shape, mut summary: String, detail: String) -> Self {
        let constant_expression = shape != Shape::Stuck && edited_lines(&detail).any(has_constant_expression);
        if constant_expression {
            summary.push_str(" A constant expression takes part.");
        }
        Self { shape, summary, detail, constant_expression }
    }

    /// `None` if the samples show only progress, or are too few.
    pub(crate) fn from_samples(input: &str, samples: &Samples) -> Option<Self> {
        let states: Vec<String> = samples.states.iter().map(|state| with_short_names(state)).collect();
        let states: Vec<&str> = states.iter().map(String::as_str).collect();
        if let Some(growth) = Self::growth(input, &states) {
            return Some(growth);
        }
        // The first samples may come from before the loop.
        let late = &states[if samples.consecutive { 0 } else { states.len() / 4 }..];
        let pruned: Vec<String> = late.iter().map(|state| without_unused_values(state)).collect();
        let pruned: Vec<&str> = pruned.iter().map(String::as_str).collect();
        let cycle = |states| recurring(states).map(|states| Self::cycle(&states));
        // A pass that is stopped early tidies up, which can hide what it does within one step.
        let stuck = || Self::stuck(input, samples).filter(|_| !samples.consecutive);
        cycle(&pruned).or_else(|| cycle(late)).or_else(stuck)
    }

    /// `states` lead from one to the next, and from the last to the first.
    pub(crate) fn cycle(states: &[&str]) -> Self {
        let shown = &states[..states.len().min(MAX_STATES_SHOWN)];
        let letter = |index: usize| char::from(b'A' + index as u8);
        let mut detail = String::new();
        for (index, state) in shown.iter().enumerate() {
            let next = (index + 1) % shown.len();
            let again = if next == 0 { " again" } else { "" };
            detail += &format!("From {} to {}{again}:\n{}", letter(index), letter(next), diff(state, shown[next]));
        }
        Self::new(Shape::Cycle, "The IR keeps returning to the same states.".to_owned(), detail)
    }

    fn growth(input: &str, states: &[&str]) -> Option<Self> {
        let size = |state: &str| normalized(state).len();
        let (first, middle, last) = (*states.first()?, states[states.len() / 2], *states.last()?);
        let grows = size(first) < size(middle) && size(middle) < size(last);
        (grows && size(last) > size(input) * GROWTH_FACTOR).then(|| Self::growth_between(first, last))
    }

    pub(crate) fn growth_between(first: &str, last: &str) -> Self {
        let (lines_before, lines) = (code_lines(first).count(), code_lines(last).count());
        let longest = |state| code_lines(state).max_by_key(|line| line.len()).unwrap_or_default();
        if longest(last).len() > 2 * longest(first).len() && lines < 2 * lines_before {
            let detail = format!("-{}\n+{}\n", shortened(longest(first)), shortened(longest(last)));
            return Self::new(Shape::Growth, "One instruction keeps growing.".to_owned(), detail);
        }
        let mut gains: HashMap<String, (isize, &str)> = HashMap::new();
        for (state, change) in [(first, -1), (last, 1)] {
            for line in code_lines(state) {
                gains.entry(mask_names(line)).or_insert((0, line)).0 += change;
            }
        }
        let mut gains: Vec<(isize, &str)> = gains.into_values().filter(|(gain, _)| *gain > 0).collect();
        gains.sort_by(|left, right| right.cmp(left));
        let most = gains.first().map_or(0, |(gain, _)| *gain);
        gains.retain(|(gain, _)| gain * 10 >= most);
        let show = |(gain, line): &(isize, &str)| format!("+{}  ; {gain} more like this\n", shortened(line));
        let summary = format!("The IR keeps growing, from {lines_before} lines to {lines} and on.");
        Self::new(Shape::Growth, summary, gains.iter().take(MAX_STATES_SHOWN).map(show).collect())
    }

    fn stuck(input: &str, samples: &Samples) -> Option<Self> {
        // A pass can stop for good half way through a change. Broken states can show that, and nothing else.
        let states = if samples.broken.len() > samples.states.len() { &samples.broken } else { &samples.states };
        let last = states.last().filter(|_| states.len() >= MAX_STATES_SHOWN)?;
        let states = &states[states.len() / 2..];
        states.iter().all(|state| normalized(state) == normalized(last)).then_some(())?;
        let feeds_itself = |line: &&str| {
            definition(line).is_some_and(|(name, rest)| opcode(line) != "phi" && local_names(rest).any(|it| it == name))
        };
        let circular: String = code_lines(last).filter(feeds_itself).map(|line| format!(" {line}\n")).collect();
        Some(if circular.is_empty() {
            let changes = if normalized(input) == normalized(last) { String::new() } else { diff(input, last) };
            Self::new(Shape::Stuck, "The IR no longer changes.".to_owned(), changes)
        } else {
            let summary = "The IR no longer changes. It has a cycle: an unreachable instruction is its own operand.";
            Self::new(Shape::SelfReference, summary.to_owned(), circular)
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.summary, self.detail)
    }
}

/// The states that were left and then seen again, with those between, most frequent ones only, in order of appearance.
fn recurring<'a>(states: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut visits: Vec<(String, &str)> = states.iter().map(|state| (normalized(state), *state)).collect();
    visits.dedup_by(|later, earlier| later.0 == earlier.0);
    let count = |key: &String| visits.iter().filter(|(other, _)| other == key).count();
    let start = visits.iter().position(|(key, _)| count(key) > 1)?;
    let mut seen = HashSet::new();
    let distinct: Vec<&(String, &str)> = visits[start..].iter().filter(|(key, _)| seen.insert(key)).collect();
    let mut counts: Vec<(usize, usize)> = distinct.iter().map(|(key, _)| count(key)).enumerate().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    // A rare state is more likely a fold half done than a step of the cycle.
    let (_, second_most) = counts[1];
    counts.retain(|&(_, count)| count * 2 > second_most);
    counts.truncate(MAX_STATES_SHOWN);
    counts.sort();
    Some(counts.into_iter().map(|(position, _)| distinct[position]).map(|&(_, state)| state).collect())
}

/// Drops what a half-done fold has just built or is about to erase.
fn without_unused_values(state: &str) -> String {
    let mut lines: Vec<&str> = code_lines(state).collect();
    for _ in 0..MAX_STATES_SHOWN {
        let operands = lines.iter().flat_map(|line| local_names(definition(line).map_or(line, |(_, rest)| rest)));
        let used: HashSet<&str> = operands.collect();
        let has_effect = |line: &str| {
            matches!(opcode(line), "invoke" | "landingpad") || (opcode(line) == "call" && !line.contains("@llvm."))
        };
        lines.retain(|line| definition(line).is_none_or(|(name, _)| used.contains(name) || has_effect(line)));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explain(bodies: &[&str]) -> Option<Explanation> {
        let states: Vec<String> = bodies.iter().map(|body| format!("{body}\n  ret i8 %r\n")).collect();
        Explanation::from_samples(&states[0].clone(), &Samples { states, ..Samples::default() })
    }

    #[test]
    fn a_state_seen_again_is_a_cycle() {
        let (a, b) = ("  %r = add i8 %x, ptrtoint (ptr @g to i8)", "  %r = sub i8 %x, %y");
        let explanation = explain(&[a, a, b, a]).unwrap();
        assert!(explanation.shape == Shape::Cycle && explanation.constant_expression);
        assert_eq!(explanation.detail.matches(&format!("+{b}")).count(), 1);
        assert!(explanation.detail.contains("From B to A again"));
    }

    #[test]
    fn progress_explains_nothing() {
        assert!(
            explain(&["  %r = add i8 %x, 1", "  %r = add i8 %x, 2", "  %r = add i8 %x, 2", "  %r = add i8 %x, 3"])
                .is_none()
        );
    }

    #[test]
    fn growth_names_what_multiplies() {
        let stores = [1, 5, 10, 20].map(|count| "  store i8 0, ptr %p\n".repeat(count));
        let explanation = explain(&stores.each_ref().map(String::as_str)).unwrap();
        assert_eq!(
            (explanation.shape, explanation.detail.as_str()),
            (Shape::Growth, "+  store i8 0, ptr %p  ; 19 more like this\n")
        );
    }

    #[test]
    fn broken_states_show_a_self_reference_but_no_cycle() {
        let shape = |states: [&str; 2]| {
            let broken = states.repeat(4).into_iter().map(str::to_owned).collect();
            Explanation::from_samples("", &Samples { broken, ..Samples::default() }).map(|it| it.shape)
        };
        assert_eq!(shape(["  %r = add i8 %r, 1"; 2]), Some(Shape::SelfReference));
        assert_eq!(shape(["  ret i8 1", "  ret i8 2"]), None);
    }

    #[test]
    fn an_unchanging_module_is_searched_for_a_self_reference() {
        assert_eq!(explain(&["  %r = add i8 %r, 1"; 4]).unwrap().shape, Shape::SelfReference);
        assert_eq!(explain(&["  %r = phi i8 [ %r, %l ]"; 4]).unwrap().shape, Shape::Stuck);
    }
}
