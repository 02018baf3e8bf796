//! Test inputs: boundary values, the programs' own constants, and pointers into objects that exist.

use super::{Pair, block};
use crate::semantics::encoding::with_integer_bit;
use crate::term::{Choice, Format, Input, Key, Part, Symbol};
use gepard_ir::ApInt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// How many numbers the arrays of one long run have beside the programs' constants.
const OTHER_VALUES: u64 = 4;

/// A pure function from a symbol and its arguments to a value. Seed 0 gives the plainest inputs.
#[derive(Clone, Debug)]
pub struct Sampler {
    seed: u64,
    /// Numbers are plausible trip counts, and objects are large.
    counts: bool,
    /// Those counts are where narrow counters and their products wrap.
    wraps: bool,
    constants: Arc<[ApInt]>,
    pointer_bits: u32,
    index_bits: u32,
    big_endian: bool,
    first_anonymous: u64,
    block_bits: u32,
}

/// A stream of pseudo-random numbers.
struct Dice(Key);

impl Dice {
    fn next(&mut self) -> u64 {
        self.0 = self.0.then(1);
        self.0.0
    }

    fn below(&mut self, limit: u64) -> u64 {
        self.next() % limit
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u64) as usize]
    }

    fn bits(&mut self, width: u32) -> ApInt {
        let mut value = ApInt::new(width, self.next().into());
        for _ in 1..width.div_ceil(64).min(16) {
            value = value.shl_by(64).or(&ApInt::new(width, self.next().into()));
        }
        value
    }
}

impl Sampler {
    pub fn new(pair: &Pair, seed: u64) -> Self {
        Self {
            seed,
            counts: false,
            wraps: false,
            constants: pair.constants.clone(),
            pointer_bits: pair.pointer_bits,
            index_bits: pair.spaces.narrowest_index(),
            big_endian: pair.big_endian,
            first_anonymous: pair.first_anonymous,
            block_bits: pair.block_bits,
        }
    }

    pub fn for_long_runs(pair: &Pair, seed: u64) -> Self {
        Self { counts: true, ..Self::new(pair, seed) }
    }

    pub fn for_longest_runs(pair: &Pair, seed: u64) -> Self {
        Self { wraps: true, ..Self::for_long_runs(pair, seed) }
    }

    fn dice(&self, key: impl Hash) -> Dice {
        let mut hasher = rustc_hash::FxHasher::default();
        key.hash(&mut hasher);
        Dice(Key(hasher.finish()).then(self.seed))
    }

    pub fn sample(&self, symbol: Symbol, width: u32, args: &[&ApInt]) -> ApInt {
        let mut dice = self.dice((symbol, args));
        let int = |value: u64| ApInt::new(width, value.into());
        let plain = self.seed == 0;
        let arg = |index: usize| args[index].to_u64().unwrap_or(0);
        let place =
            |address: u64| ApInt::new(self.pointer_bits, address.into()).extract(self.pointer_bits - width, width);
        let input = match symbol {
            Symbol::Input(Input::SpareAddress(_)) | Symbol::Choice(_, Choice::Address, _) => {
                return place(((4 << self.block_bits) + dice.below(1 << 14)) * self.slot());
            }
            Symbol::Input(input) => input,
            Symbol::Probe(_, Part::Offset) => return int(dice.below(24)),
            Symbol::Probe(_, part) => return self.part(&mut dice, part, width, 0),
            _ if plain => return int(0),
            Symbol::Choice(_, Choice::Float, _) => return self.float(&mut dice, width),
            Symbol::Choice(..) | Symbol::Undef(..) => return self.integer(&mut dice, width),
        };
        match input {
            Input::Argument { part: Part::Bits, .. } if self.counts && dice.below(8) > 0 => {
                self.count(&mut dice, width)
            }
            Input::Size if self.counts => int(self.slot()),
            Input::Argument { part: Part::Poison, .. }
            | Input::Memory(Part::Poison)
            | Input::CallByte(Part::Poison)
                if self.counts =>
            {
                int(0)
            }
            Input::CallStops | Input::CallUnwinds | Input::CallFrees | Input::IsDead | Input::IsReadOnly
                if self.counts =>
            {
                int(0)
            }
            Input::Argument { index, part, .. } => self.part(&mut dice, part, width, (index % 256).into()),
            Input::VarArg { part, .. } | Input::CallResult { part, .. } | Input::Difference(_, part) => {
                self.part(&mut dice, part, width, 0)
            }
            Input::ChangingByte(part) | Input::ClashingByte(part) if !plain && dice.below(3) == 0 => {
                self.part(&mut dice, part, width, 0)
            }
            Input::ChangingByte(_) | Input::ClashingByte(_) | Input::Family | Input::CallFamily => int(0),
            Input::Errno if !plain && !self.counts => int(self.errno()),
            Input::HeapAlignment if plain || self.counts || dice.below(2) == 0 => ApInt::ones(width),
            Input::Accepts(_) => int(u64::from(plain || self.counts || dice.below(8) > 0)),
            Input::CallGoesThrough => int(u64::from(plain || self.dice((input, &args[..2])).below(4) > 0)),
            Input::Base => int(arg(0) * self.slot()),
            Input::GlobalBase(number) => {
                let hidden = u64::from(number).checked_sub(block::FIRST_HIDDEN).map(|it| it + (1 << self.block_bits));
                place(hidden.unwrap_or(number.into()) * self.slot()).add(&int(if plain { 0 } else { dice.below(8) }))
            }
            Input::Owner => int(arg(0) / self.slot()),
            Input::BystanderBase => int(self.slot() / 2),
            Input::BystanderSize | Input::CallAllocates => int(self.slot().min(256) / 2),
            Input::Size if plain => int(self.slot().min(256)),
            Input::Size if arg(0) == self.errno() && arg(0) > self.first_anonymous + 3 => int(4),
            Input::Size => int(dice.pick(&[4, 8, 16, 64, 256, 256, 256, 1024, 1024, 8192]).min(self.slot())),
            Input::Memory(part) if self.counts && self.seed.is_multiple_of(2) => {
                self.array_byte(part, width, arg(0), arg(1))
            }
            Input::Memory(part) => self.byte(part, width, arg(0), arg(1)),
            Input::CallByte(part) => self.byte(part, width, arg(0) << 16 | arg(1) | 1 << 40, arg(2)),
            Input::VarArgCount => int(8),
            Input::OtherThreads | Input::ObjectsGrow => int(0),
            // A callee treats all the bytes of an object alike, which keeps more runs free of UB.
            Input::CallWrites | Input::CallReads => {
                int(u64::from(plain || self.dice((input, &args[..2])).below(2) > 0))
            }
            Input::IsHeap => int(u64::from(plain || dice.below(4) > 0)),
            _ if plain => int(0),
            Input::Hidden(_)
            | Input::Name(..)
            | Input::AccessedByte
            | Input::Carried(..)
            | Input::StrayCell(..)
            | Input::Trips(_)
            | Input::Edge(_) => self.integer(&mut dice, width),
            Input::EarlierCall(_) => int(1 + dice.below(2) * dice.below(5)),
            Input::Padding(_) | Input::Opaque(_) | Input::RoundingMode | Input::DenormalMode => dice.bits(width),
            Input::SharedByte(_) | Input::CallOffset => {
                let limit = dice.pick(&[2, 4, 8, 32]);
                int(dice.below(limit))
            }
            Input::HeapAlignment => int(0),
            // In some runs all callees are idle and in some all are busy, since one that strays makes a run useless.
            Input::CallUses { .. } => int(u64::from(dice.below(8) < self.dice("callees").pick(&[0, 1, 4, 8]))),
            Input::LoadIsUndef(_) | Input::CallDerives(_) | Input::Catches(_) => int(dice.below(2)),
            Input::HeapIsShort(_) | Input::GlobalIsAbsent(_) | Input::CallerExploits(_) | Input::UnorderedRace => {
                int(u64::from(dice.below(4) == 0))
            }
            Input::CallBreaks(_) => int(u64::from(dice.below(8) == 0)),
            _ => int(u64::from(dice.below(24) == 0)),
        }
    }

    /// The block of `errno`: one that an argument may point to, or one of its own.
    fn errno(&self) -> u64 {
        self.first_anonymous + self.dice("errno").pick(&[0, 1, 2, 3, 12, 12, 12, 12])
    }

    /// The distance between the objects that the sampler places.
    fn slot(&self) -> u64 {
        1 << self.index_bits.saturating_sub(16).clamp(4, 16)
    }

    fn part(&self, dice: &mut Dice, part: Part, width: u32, position: u64) -> ApInt {
        let value = match part {
            Part::Block if self.seed == 0 => self.first_anonymous + position,
            _ if self.seed == 0 => 0,
            Part::Bits | Part::OtherValue(_) => return self.integer(dice, width),
            Part::FloatBits => return self.float(dice, width),
            Part::Block => match dice.below(16) {
                0 | 1 => dice.below(self.first_anonymous),
                2..=5 => self.first_anonymous,
                _ => self.first_anonymous + position,
            },
            Part::Local => dice.pick(&[0, block::FIRST_LOCAL, block::FIRST_LOCAL + 1]),
            Part::Offset => dice.pick(&[0, 0, 0, 0, 0, 0, 16, 32, 64, 64, 8, 4, 1]),
            Part::Poison => u64::from(dice.below(16) == 0),
            Part::Undef | Part::Wavers | Part::Lineage => dice.below(2),
        };
        ApInt::new(width, value.into())
    }

    fn count(&self, dice: &mut Dice, width: u32) -> ApInt {
        let modest: Vec<u64> =
            self.constants.iter().filter_map(ApInt::to_u64).filter(|count| (5..2000).contains(count)).collect();
        let count = match dice.below(6) {
            // The seeds take turns at odd and even ones.
            _ if self.wraps => dice.pick(&[1 << 16, 1 << 16, 1 << 15]) + 2 * dice.below(4) + self.seed % 2,
            0 if !modest.is_empty() => dice.pick(&modest) + dice.below(4),
            1 => dice.pick(&[16, 32, 64, 128, 256]) + dice.below(8),
            // These go through a wide loop, its epilogue and its remainder.
            2 if !modest.is_empty() => dice.pick(&modest) + dice.pick(&modest),
            3 => 64 + dice.below(192),
            _ => 4 + dice.below(40),
        };
        ApInt::new(width, count.into())
    }

    fn integer(&self, dice: &mut Dice, width: u32) -> ApInt {
        // Some values come from a stream that all symbols share, so that they are equal or adjacent.
        let mut shared = self.dice(());
        let nudge = ApInt::from_i128(width, dice.pick(&[0, 0, 0, 0, 1, -1]));
        let dice = if dice.below(5) == 0 { &mut shared } else { dice };
        let value = match dice.below(12) {
            0 => ApInt::zero(width),
            1..=3 => ApInt::new(width, dice.below(9).into()),
            4 => ApInt::from_i128(width, -i128::from(dice.below(5))),
            5 => ApInt::signed_min(width),
            6 => ApInt::one_bit(width, dice.below(width.into()) as u32),
            7 | 8 if !self.constants.is_empty() => {
                self.constants[dice.below(self.constants.len() as u64) as usize].sext(width)
            }
            9 => dice.bits(width).lshr_by(dice.below(width.into()) as u32),
            _ => dice.bits(width),
        };
        value.add(&nudge)
    }

    fn float(&self, dice: &mut Dice, width: u32) -> ApInt {
        let format = match width {
            16 => dice.pick(&[Format::Half, Format::BFloat]),
            32 => Format::Single,
            64 => Format::Double,
            128 => Format::Quad,
            80 => return with_integer_bit(&self.float(dice, 79)),
            79 => Format::Extended,
            _ => return dice.bits(width),
        };
        let one = ApInt::new(width, 1);
        let magnitude = match dice.below(12) {
            0 | 1 => ApInt::zero(width),
            2 => format.infinity(),
            3 => format.nan().or(&ApInt::new(width, dice.below(2).into())),
            4 => format.infinity().add(&ApInt::from_i128(width, dice.pick(&[1, -1]))),
            5 => one,
            6..=8 => format.encode(dice.pick(&[1.0, 2.0, 0.5, 3.0, 1.5, 0.1, 255.0, 65536.0])),
            _ => self.integer(dice, width),
        };
        if dice.below(2) == 0 { magnitude.xor(&ApInt::signed_min(width)) } else { magnitude }
    }

    /// An array whose elements are a few numbers over and over, so that searches find them and extremes repeat.
    fn array_byte(&self, part: Part, width: u32, object: u64, offset: u64) -> ApInt {
        if part != Part::Bits {
            return ApInt::zero(width);
        }
        let size = [4, 1, 4, 8, 4, 2][(self.seed / 2 % 6) as usize];
        let mut element = self.dice((object, offset / size));
        let value = match element.below(2 * OTHER_VALUES) {
            other if other < OTHER_VALUES || self.constants.is_empty() => {
                self.integer(&mut self.dice(other), 8 * size as u32)
            }
            _ => self.constants[element.below(self.constants.len() as u64) as usize].sext(8 * size as u32),
        };
        value.extract(8 * if self.big_endian { size - 1 - offset % size } else { offset % size } as u32, 8)
    }

    /// Memory is made of pointer-sized words, each a pointer or some numbers.
    fn byte(&self, part: Part, width: u32, object: u64, offset: u64) -> ApInt {
        let size = u64::from(self.pointer_bits.div_ceil(8));
        let mut word = self.dice((object, offset / size));
        let pointee = (self.seed > 0 && word.below(3) == 0).then(|| self.first_anonymous + word.below(4));
        let position = if self.big_endian { size - 1 - offset % size } else { offset % size } as u32;
        match part {
            _ if self.seed == 0 => ApInt::zero(width),
            Part::Block => ApInt::new(width, pointee.unwrap_or(block::NONE).into()),
            Part::Poison if word.below(8) == 0 && self.dice((object, offset, part)).below(2) == 0 => ApInt::ones(width),
            Part::Undef => ApInt::new(width, u128::from(word.below(2) == 0)),
            Part::Poison | Part::Local => ApInt::zero(width),
            _ => match pointee {
                Some(pointee) => ApInt::new(self.pointer_bits, (pointee * self.slot()).into()),
                None => self.integer(&mut word, self.pointer_bits),
            }
            .extract(position * 8, 8),
        }
    }
}
