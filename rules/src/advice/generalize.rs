//! Turns a pair with numbers into a rule with symbolic constants, of which the pair is an instance.

use super::Adviser;
use crate::examples::{Example, Examples, Standing, Subjects, Terms, Trial, Val, choices, set};
use crate::print;
use crate::rule::{Id, Kind, Literal, Rule, Ty};
use crate::soundness::Prover;
use crate::syntax::{parse, with_expression};
use crate::typing::Assignment;
use crate::widen::{is_pinned, with_open_types, written_type};

const CHOICES_FOR_THE_SOURCE: usize = 256;
const CHOICES_FOR_THE_TARGET: usize = 256;
const ASSIGNMENTS: usize = 3;
/// A further symbol must make this share of the examples valid.
const SYMBOL_COST: f64 = 0.06;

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
    fn completed(&self, at: &Assignment) -> Option<Rule> {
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
            let scored = candidates.filter(|term| term.values[0] == Some(number)).map(|term| {
                let fits = |(row, value): &(&(Example, Vec<Vec<Val>>), &Option<u64>)| {
                    row.1.iter().any(|it| it[position].number() == **value)
                };
                let share = rows.iter().zip(&term.values).filter(fits).count() as f64 / rows.len() as f64;
                (share - SYMBOL_COST * f64::from(term.size), term)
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

impl Prover {
    /// The text of a rule that seems to hold at all widths and covers a pair that holds, and what is read from that text.
    pub(crate) fn generalize(&self, written: &Rule) -> Option<(String, Rule)> {
        let mut adviser = Adviser::new(self, self.time);
        [Abstraction::Unusual, Abstraction::Shared, Abstraction::All].into_iter().find_map(|abstraction| {
            let sketch = Sketch::new(written, abstraction);
            let mut rule = sketch.completed(&as_written(written, &sketch.rule)?)?;
            if !adviser.seems_sound(&rule) || adviser.confirm(&rule).is_none() {
                let wanted = Some((&as_written(written, &rule)?, &sketch.given[..]));
                rule = adviser.precondition(&rule, Subjects::Constants, wanted)?.rule;
            }
            let text = print::text(&adviser.most_general(&rule).map_or(rule, |best| best.rule))?;
            Some(parse(&text, &written.name).ok()?.pop()?).map(|read| (text, read))
        })
    }
}
