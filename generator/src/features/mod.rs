//! The features of one program.
//!
//! This is swarm testing: each program leaves out a random part of the language, so that what remains is dense
//! enough to interact. A profile gives the starting weights, and a pass hint raises those of what the pass acts on.

mod kinds;
mod passes;
mod tables;

use crate::dice::Dice;
use crate::{Config, Profile};
use arbitrary::Unstructured;
use gepard_ir::{BinaryOp, FloatKind, Version};
pub use kinds::{Effect, Form, Trait};
pub use passes::{DEFAULT_PASSES, names_in, passes_for, profiles_for};
use passes::{Pass, passes_in};
use tables::*;
pub use tables::{LAYOUTS, Processor, X86_64};

#[derive(Clone)]
pub struct Features {
    pub profile: Profile,
    pub forms: Vec<(u32, Form)>,
    pub effects: Vec<(u32, Effect)>,
    /// A form that the hinted pass needs and that the program does not have yet.
    pub owed: Option<Form>,
    pub operators: Vec<(u32, BinaryOp)>,
    traits: u64,
    /// The integer widths in use; the first is the main one.
    pub widths: [u32; 3],
    /// The length of most vectors, if the program has any.
    pub lanes: Option<u32>,
    pub float: Option<FloatKind>,
    pub layout: &'static str,
    pub processor: Option<Processor>,
    /// About how many instructions to make.
    pub size: u32,
    pub rates: Rates,
}

/// Chances, in percent.
#[derive(Clone)]
pub struct Rates {
    /// That an instruction has a given flag.
    pub flag: u32,
    /// That a constant is undef or poison.
    pub undefined: u32,
    /// That a constant is an opaque expression.
    pub opaque: u32,
    /// That a parameter is `noundef`.
    pub noundef: u32,
    /// That a parameter, a call or a load has a given attribute or metadata.
    pub attribute: u32,
    /// That an operand is an earlier instruction rather than a parameter.
    pub reuse: u32,
}

impl Features {
    /// The profile is a usual one, or [`Profile::Scalable`].
    pub fn draw(dice: &Dice, config: &Config) -> Self {
        let is_scalable = config.profile == Profile::Scalable;
        let profile = if is_scalable { Profile::Loop } else { config.profile };
        let column = profile as usize;
        let hint = config.pass_hint.as_deref().and_then(|pipeline| dice.any(passes_in(pipeline).flatten()));
        let Pass { forms, effects, traits: wanted, .. } = *hint.unwrap_or(&Pass::NONE);

        let drawn = TRAITS.iter().filter(|(_, chances)| dice.chance(chances[column])).map(|(drawn, _)| drawn);
        let traits = drawn.chain(wanted).fold(0u64, |set, &member| set | 1 << member as u32);
        let has = |member: Trait| traits & 1 << member as u32 != 0;

        let widths = if has(Trait::NativeWidths) { NATIVE_WIDTHS } else { ANY_WIDTHS };
        let kinds = [(9, FloatKind::Half), (7, FloatKind::Float), (2, FloatKind::Double), (2, FloatKind::BFloat)];
        let omitted = dice.pick(&[20, 40, 60, 75]);
        let mut operators: Vec<_> = OPERATORS.iter().copied().filter(|_| !dice.chance(omitted)).collect();
        operators.push((8, dice.weighted(OPERATORS)));
        let processor =
            if is_scalable { Some(dice.pick(SCALABLE_PROCESSORS)) } else { has(Trait::Target).then_some(AVX2) };
        Self {
            profile,
            forms: swarm(dice, FORMS, column, forms),
            effects: swarm(dice, EFFECTS, column, effects),
            owed: forms.first().copied(),
            operators,
            traits,
            widths: [dice.weighted(widths), dice.weighted(widths), dice.weighted(widths)],
            lanes: has(Trait::Vectors).then(|| dice.weighted(&[(12, 2), (7, 4), (2, 3), (1, 1)])),
            float: dice.chance(FLOATS[column]).then(|| dice.weighted(&kinds)),
            layout: match processor {
                Some(processor) => processor.layout,
                None if has(Trait::Spaces) => dice.pick(SPACED_LAYOUTS),
                None => dice.weighted(LAYOUTS),
            },
            processor,
            size: dice.between(6, 16),
            rates: Rates {
                flag: dice.pick(&[0, 10, 20, 35, 60]),
                undefined: dice.weighted(&[(10, 0), (1, 12)]),
                opaque: if profile == Profile::Constexpr { dice.pick(&[30, 55, 80, 95]) } else { 0 },
                noundef: dice.weighted(&[(6, 100), (3, 65), (1, 0)]),
                attribute: dice.pick(&[0, 0, 12, 35]),
                reuse: dice.pick(&[5, 20, 35, 55]),
            },
        }
    }

    /// For adding a few scalar instructions to a function that exists. It takes few choices, as a mutation should.
    pub fn for_mutation(dice: &Dice) -> Self {
        let config = Config::new(Profile::Scalar, Version::DEFAULT);
        let usual = Dice::roll(&mut Unstructured::new(&[]), |none| Self::draw(none, &config));
        let flag = dice.pick(&[0, 20, 50]);
        Self {
            // An early return would need a value of the function's result type, which may be any.
            effects: vec![(1, Effect::Use)],
            traits: 1 << Trait::FewInputs as u32 | 1 << Trait::Related as u32,
            rates: Rates { flag, undefined: 2, opaque: 0, noundef: 50, attribute: 10, reuse: 45 },
            ..usual
        }
    }

    pub fn has(&self, member: Trait) -> bool {
        self.traits & 1 << member as u32 != 0
    }
}

/// One column of a table, with some entries left out, a few raised, and the `wanted` ones raised well above the rest.
/// The heaviest entry is what the profile is about, so it stays.
fn swarm<T: Copy + PartialEq>(dice: &Dice, table: &[Row<T>], column: usize, wanted: &[T]) -> Vec<(u32, T)> {
    let heaviest = table.iter().map(|(_, weights)| weights[column]).max().unwrap_or(0);
    let weigh = |&(entry, weights): &Row<T>| {
        let weight = weights[column];
        let factor = dice.weighted(&[(5, 1), (4, 0), (1, 4)]);
        let weight = match () {
            () if wanted.contains(&entry) => weight + heaviest * factor.max(1),
            () if weight == heaviest => weight,
            () => weight * factor,
        };
        (weight > 0).then_some((weight, entry))
    };
    table.iter().filter_map(weigh).collect()
}
