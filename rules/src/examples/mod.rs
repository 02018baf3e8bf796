//! Examples of a rule at small widths, valid and invalid ones, and the expressions that tell them apart.

mod conditions;
mod model;
mod terms;

pub(crate) use conditions::conditions;
pub(crate) use model::{Model, Standing, Val, ones};
pub(crate) use terms::Terms;

use crate::rule::{Id, Kind, Rule};
use crate::typing::{Assignment, Typing};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

const MOST_CHOICES_OF_CONSTANTS: usize = 4096;
const MOST_CHOICES_OF_INPUTS: usize = 256;
/// The first gets the most examples.
const WIDTHS: [u32; 6] = [4, 3, 5, 2, 1, 8];

/// What a condition may be about, and so what one example fixes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subjects {
    Constants,
    All,
}

#[derive(Clone)]
pub(crate) struct Example {
    /// Its place among the assignments.
    pub at: usize,
    /// Of each node.
    pub values: Vec<Val>,
    pub standing: Standing,
}

pub(crate) struct Examples<'r> {
    pub rule: &'r Rule,
    pub typing: Typing,
    pub subjects: Subjects,
    pub assignments: Vec<Assignment>,
    pub models: Vec<Model<'r>>,
    pub all: Vec<Example>,
}

pub(crate) fn scrambled(seed: (usize, usize)) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(seed)
}

/// All tuples of numbers of these widths, or `most` of them, among which the numbers that folds single out are common.
pub(crate) fn choices(widths: &[u32], most: usize) -> Vec<Vec<Val>> {
    let total: u32 = widths.iter().sum();
    let counted = |mut index: u64| {
        let next = |&bits: &u32| {
            let value = index & ones(bits);
            index >>= bits;
            Val::Number(value)
        };
        widths.iter().map(next).collect()
    };
    let drawn = |index: usize| {
        let next = |(position, &bits): (usize, &u32)| {
            let (random, least) = (scrambled((index, position)), 1_u64 << (bits - 1));
            let (small, number) = ((random >> 8) % u64::from(bits), random.rotate_right(16));
            let kinds =
                [0, 1, u64::MAX, least, least - 1, small, small, 1 << small, (1 << small) - 1, u64::MAX << small];
            Val::Number(kinds.get(random as usize % 16).unwrap_or(&number) & ones(bits))
        };
        widths.iter().enumerate().map(next).collect()
    };
    if total <= most.ilog2() { (0..1 << total).map(counted).collect() } else { (0..most).map(drawn).collect() }
}

/// The inputs to try at one assignment.
pub(crate) struct Trial {
    inputs: Vec<Id>,
    choices: Vec<Vec<Val>>,
}

impl Trial {
    pub fn new(model: &Model) -> Self {
        let inputs = model.rule.live_of_kind(&Kind::Input);
        let mut choices = choices(&model.widths(&inputs), MOST_CHOICES_OF_INPUTS);
        // Most invalid constants fail on most inputs, but not on the first few in the order of counting.
        choices.sort_by_cached_key(|choice| {
            scrambled((
                choice.iter().fold(0, |sum, it| sum * 31 % 65_521 + it.number().unwrap_or(0) as usize % 65_521),
                0,
            ))
        });
        Self { inputs, choices }
    }

    /// Of the constants in `values`, under all the inputs.
    pub fn standing(&self, model: &Model, values: &mut [Val]) -> Standing {
        let mut standing = Standing::Excluded;
        let applies = model.run(false, values);
        for choice in self.choices.iter().filter(|_| applies) {
            set(values, &self.inputs, choice);
            standing = standing.max(model.standing(values));
            if standing == Standing::Invalid {
                break;
            }
        }
        standing
    }
}

pub(crate) fn set(values: &mut [Val], ids: &[Id], choice: &[Val]) {
    ids.iter().zip(choice).for_each(|(&id, &value)| values[id] = value);
}

impl Model<'_> {
    pub fn widths(&self, ids: &[Id]) -> Vec<u32> {
        ids.iter().map(|&id| self.bits[id]).collect()
    }

    pub fn blank(&self) -> Vec<Val> {
        vec![Val::Number(0); self.bits.len()]
    }
}

impl<'r> Examples<'r> {
    /// With narrow assignments, and no example yet. `None` if the rule has no [`Model`].
    pub fn new(rule: &'r Rule, subjects: Subjects) -> Option<Self> {
        let typing = Typing::new(rule).ok()?;
        let mut assignments: Vec<Assignment> = Vec::new();
        for width in WIDTHS {
            let fitting = typing.up_to(width);
            assignments.extend([fitting.last(), fitting.get(fitting.len() / 2)].into_iter().flatten().cloned());
        }
        assignments.extend(typing.near(1).into_iter().take(2));
        let mut examples =
            Self { rule, typing, subjects, assignments: Vec::new(), models: Vec::new(), all: Vec::new() };
        assignments.iter().for_each(|at| _ = examples.place_of(at));
        (!examples.models.is_empty()).then_some(examples)
    }

    fn place_of(&mut self, at: &Assignment) -> Option<usize> {
        if !self.assignments.contains(at) {
            self.models.push(Model::new(self.rule, &self.typing.types(at))?);
            self.assignments.push(at.clone());
        }
        self.assignments.iter().position(|other| other == at)
    }

    /// The values that an example fixes.
    fn fixed(&self) -> Vec<Id> {
        let inputs = self.rule.live_of_kind(&Kind::Input).into_iter().filter(|_| self.subjects == Subjects::All);
        self.rule.live_of_kind(&Kind::Constant).into_iter().chain(inputs).collect()
    }

    pub fn draw(&mut self) {
        let fixed = self.fixed();
        for (at, model) in self.models.iter().enumerate() {
            let trial = Trial::new(model);
            let most = MOST_CHOICES_OF_CONSTANTS >> if at == 0 { 0 } else { 2 };
            for choice in choices(&model.widths(&fixed), most) {
                let mut values = model.blank();
                set(&mut values, &fixed, &choice);
                let standing = match self.subjects {
                    Subjects::Constants => trial.standing(model, &mut values),
                    Subjects::All if model.run(false, &mut values) => model.standing(&mut values),
                    Subjects::All => Standing::Excluded,
                };
                self.all.extend((standing != Standing::Excluded).then_some(Example { at, values, standing }));
            }
        }
    }

    /// An example that is known from elsewhere.
    pub fn known(&mut self, at: &Assignment, given: &[(Id, Val)], standing: Standing) -> Option<Example> {
        let at = self.place_of(at)?;
        let (model, mut values) = (&self.models[at], self.models[at].blank());
        for &(id, value) in given {
            values[id] = value.number().map_or(value, |number| Val::Number(number & ones(model.bits[id])));
        }
        [false, true].into_iter().for_each(|with_inputs| _ = model.run(with_inputs, &mut values));
        Some(Example { at, values, standing })
    }

    /// The invalid examples to which `edited`, which is the rule with more clauses, still applies.
    pub fn admitted_by(&self, edited: &Rule) -> Option<Vec<&Example>> {
        // A condition that ties two types together would narrow the rule without saying so.
        let typing = Typing::new(edited).ok().filter(|it| it.is_like(&self.typing, &self.rule.live()))?;
        let models: Vec<Model> =
            self.assignments.iter().map(|at| Model::new(edited, &typing.types(at))).collect::<Option<_>>()?;
        let is_admitted = |example: &&Example| {
            let (model, mut values) = (&models[example.at], example.values.clone());
            values.resize(edited.nodes.len(), Val::Ub);
            model.run(false, &mut values) && model.run(true, &mut values)
        };
        Some(self.all.iter().filter(|it| it.standing == Standing::Invalid).filter(is_admitted).take(16).collect())
    }
}
