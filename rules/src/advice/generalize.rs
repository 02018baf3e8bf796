//! Turns a pair with numbers into a rule with symbolic constants, of which the pair is an instance.

use super::Adviser;
use crate::examples::{Example, Examples, Standing, Subjects, Terms, Trial, Val, choices, set};
use crate::print;
use crate::rule::{Id, Kind, Literal, Rule, Ty};
use crate::soundness::Prover;
use crate::syntax::{parse, with_expression};
use crate::typing::Assignment;
use crate::widen::{is_pinned, with_open_types, written_type};
use rustc_hash::FxHashSet;

const CHOICES_FOR_THE_SOURCE: usize = 256;
const CHOICES_FOR_THE_TARGET: usize = 256;
const ASSIGNMENTS: usize = 3;
/// A further symbol must make this share of the examples valid: first a small one, and then a large one.
const SYMBOL_COSTS: [f64; 2] = [0.06, 0.3];
/// A precondition with more operators and operands than this may be an accident of the sketch, so others are tried.
const PLAIN_CONDITION: usize = 4;

/// Which numbers of the source become constants.
#[derive(Clone, Copy)]
enum Abstraction {
    /// Each but 0, 1 and -1, which mostly belong to the pattern.
    Unusual,
    /// Likewise, and equal ones become one.
    Shared,
    All,
}

/// A rule in which each chosen number of the source and each number of the target is a constant of its own.
struct Sketch {
    rule: Rule,
    known: Vec<Id>,
    unknown: Vec<Id>,
    /// The pair's numbers.
    given: Vec<(Id, Val)>,
}

impl Sketch {
    fn new(written: &Rule, abstraction: Abstraction) -> Self {
        let (mut rule, matched) = (with_open_types(written), written.cone(written.source.iter().copied()));
        let (mut known, mut unknown, mut given) = (written.live_of_kind(&Kind::Constant), Vec::new(), Vec::new());
        let assumed = written.cone(written.clauses.iter().map(|clause| clause.root));
        for id in written.live().into_iter().filter(|&id| !is_pinned(written, id)) {
            let Kind::Literal(Literal::Int(number)) = written[id].kind else { continue };
            let is_matched = matched.contains(&id) || assumed.contains(&id);
            let is_twin = |&&other: &&Id| {
                written[other].kind == written[id].kind && written_type(written, other) == written_type(written, id)
            };
            match (abstraction, known.iter().find(is_twin)) {
                (Abstraction::Unusual | Abstraction::Shared, _) if is_matched && (-1..=1).contains(&number) => continue,
                (Abstraction::Shared, Some(&twin)) if is_matched => {
                    rule.replace_uses(id, twin);
                    continue;
                }
                _ if is_matched => known.push(id),
                _ => unknown.push(id),
            }
            given.push((id, Val::Number(number as u64)));
        }
        let mut names = (1..).map(|number| format!("C{number}")).filter(|name| {
            written.nodes.iter().all(|it| it.kind != Kind::Constant || !it.name.eq_ignore_ascii_case(name))
        });
        for &id in known.iter().chain(&unknown).filter(|&&id| written[id].kind != Kind::Constant) {
            (rule.nodes[id].kind, rule.nodes[id].name) = (Kind::Constant, names.next().unwrap_or_default());
            rule.defined.push(id);
        }
        Self { rule, known, unknown, given }
    }

    /// The rule with expressions for the constants of the target, by which it is valid for the most of the source's.
    fn completed(&self, at: &Assignment, symbol_cost: f64) -> Option<Rule> {
        let mut examples = Examples::new(&self.rule, Subjects::Constants)?;
        let drawn = examples.models.len().min(ASSIGNMENTS);
        let original = examples.known(at, &self.given, Standing::Valid)?;
        // For each choice of the source's constants, the choices of the target's that suit it.
        let mut rows =
            vec![(original.clone(), vec![self.unknown.iter().map(|&id| original.values[id]).collect::<Vec<_>>()])];
        for (at, model) in examples.models.iter().enumerate().take(drawn) {
            let (trial, options) = (Trial::new(model), choices(&model.widths(&self.unknown), CHOICES_FOR_THE_TARGET));
            for choice in choices(&model.widths(&self.known), CHOICES_FOR_THE_SOURCE) {
                let mut values = model.blank();
                set(&mut values, &self.known, &choice);
                let suits = |option: &&Vec<Val>| {
                    set(&mut values, &self.unknown, option);
                    trial.standing(model, &mut values) == Standing::Valid
                };
                let suited: Vec<Vec<Val>> = options.iter().filter(suits).cloned().collect();
                rows.extend(
                    (!suited.is_empty()).then_some((Example { at, values, standing: Standing::Valid }, suited)),
                );
            }
        }
        let mut rule = self.rule.clone();
        for (position, &id) in self.unknown.iter().enumerate() {
            let shown: Vec<&Example> = rows.iter().map(|row| &row.0).collect();
            let terms = Terms::new(&examples, &shown, Some(examples.typing.class_of(id)), &self.known)?;
            let number = original.values[id].number()?;
            let fixed = terms.literal(number);
            let candidates = terms.small.iter().cloned().chain(terms.larger()).chain([fixed]);
            // A row that many numbers suit says little about which is meant.
            let weight = |row: &(Example, Vec<Vec<Val>>)| {
                1.0 / row.1.iter().map(|it| it[position].number()).collect::<FxHashSet<_>>().len() as f64
            };
            let weights: Vec<f64> = rows.iter().map(weight).collect();
            let scored = candidates.filter(|term| term.values[0] == Some(number)).map(|term| {
                let fits = |&row: &usize| rows[row].1.iter().any(|it| it[position].number() == term.values[row]);
                let share =
                    (0..rows.len()).filter(fits).map(|row| weights[row]).sum::<f64>() / weights.iter().sum::<f64>();
                (share - symbol_cost * f64::from(term.size), term)
            });
            let (_, best) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
            rule = with_expression(&rule, id, &best.text)?;
            rows.iter_mut()
                .zip(&best.values)
                .for_each(|(row, value)| row.1.retain(|it| it[position].number() == *value));
            rows.retain(|row| !row.1.is_empty());
        }
        Some(rule)
    }
}

/// The assignment under which `open` has the types of the pair.
fn as_written(written: &Rule, open: &Rule) -> Option<Assignment> {
    let typed = open.live().into_iter().filter(|&id| id < written.nodes.len());
    let known: Vec<(Id, Ty)> = typed.filter_map(|id| Some((id, written_type(written, id)?))).collect();
    crate::typing::Typing::new(open).ok()?.assignment_with(&known, u64::BITS)
}

fn size_of_condition(rule: &Rule) -> usize {
    rule.clauses.iter().map(|clause| rule.cone([clause.root]).len()).sum()
}

impl Adviser<'_> {
    fn made_sound(&mut self, written: &Rule, sketch: &Sketch, rule: Rule) -> Option<Rule> {
        if self.seems_sound(&rule) && self.confirm(&rule).is_some() {
            return Some(rule);
        }
        let wanted = Some((&as_written(written, &rule)?, &sketch.given[..]));
        Some(self.precondition(&rule, Subjects::Constants, wanted)?.rule)
    }
}

impl Prover {
    /// The text of a rule that seems to hold at all widths and covers a pair that holds, and what is read from that text.
    pub(crate) fn generalize(&self, written: &Rule) -> Option<(String, Rule)> {
        let (mut adviser, mut found, mut tried) = (Adviser::new(self, self.time), Vec::new(), FxHashSet::default());
        let sketches = [Abstraction::Unusual, Abstraction::Shared, Abstraction::All].map(|it| Sketch::new(written, it));
        for (sketch, symbol_cost) in sketches.iter().flat_map(|sketch| SYMBOL_COSTS.map(|cost| (sketch, cost))) {
            if found.iter().any(|rule| size_of_condition(rule) <= PLAIN_CONDITION) || adviser.is_late() {
                break;
            }
            let rule = as_written(written, &sketch.rule).and_then(|at| sketch.completed(&at, symbol_cost));
            let rule = rule.filter(|rule| tried.insert(print::text(rule)));
            found.extend(rule.and_then(|rule| adviser.made_sound(written, sketch, rule)));
        }
        let rule = found.into_iter().min_by_key(size_of_condition)?;
        let text = print::text(&adviser.most_general(&rule).map_or(rule, |best| best.rule))?;
        Some(parse(&text, &written.name).ok()?.pop()?).map(|read| (text, read))
    }
}
