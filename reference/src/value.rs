//! Values, and the ways in which a run can stop.

use crate::memory::Part;
use gepard_ir::{Module, Type, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Undefined(&'static str),
    CannotSay(&'static str),
    /// The program goes on for ever, in silence.
    Hangs,
}

pub type Step<T = ()> = Result<T, Stop>;

pub fn undefined_if(condition: bool, what: &'static str) -> Step {
    if condition { Err(Stop::Undefined(what)) } else { Ok(()) }
}

pub fn cannot_say_if(condition: bool, what: &'static str) -> Step {
    if condition { Err(Stop::CannotSay(what)) } else { Ok(()) }
}

/// What a pointer is based on, or the pointer that a number was computed from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub object: Option<usize>,
    /// A bit for each [`Loan`](crate::promises::Loan) that it went through.
    pub loans: u128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int(u32),
    Pointer,
    /// Eight bits of a value of the byte type, as they were in memory.
    Raw(Part),
}

impl Kind {
    pub const BIT: Self = Self::Int(1);
    pub const BYTE: Self = Self::Int(8);
    pub const WORD: Self = Self::Int(64);

    pub fn of(module: &Module, ty: TypeId) -> Step<Self> {
        match module.types[ty] {
            Type::Int(width) if width <= 64 => Ok(Self::Int(width)),
            Type::Ptr(0) => Ok(Self::Pointer),
            _ => Err(Stop::CannotSay("a type")),
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Pointer => 64,
            Self::Raw(_) => 8,
        }
    }

    pub fn size(self) -> u64 {
        self.width().div_ceil(8).into()
    }

    pub fn ones(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    pub fn holds_signed(self, number: i128) -> bool {
        matches!(number >> (self.width() - 1), 0 | -1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub kind: Kind,
    /// Zero where `undef` is set.
    pub bits: u64,
    pub undef: u64,
    pub poison: bool,
    pub origin: Origin,
}

impl Scalar {
    pub const NULL: Self =
        Self { kind: Kind::Pointer, bits: 0, undef: 0, poison: false, origin: Origin { object: None, loans: 0 } };

    pub fn new(kind: Kind, bits: u64) -> Self {
        Self { kind, bits: bits & kind.ones(), ..Self::NULL }
    }

    pub fn undef(kind: Kind) -> Self {
        Self::new(kind, 0).blurred(u64::MAX)
    }

    pub fn poison(kind: Kind) -> Self {
        Self { poison: true, ..Self::new(kind, 0) }
    }

    /// With these bits undef too.
    pub fn blurred(self, mask: u64) -> Self {
        Self { bits: self.bits & !mask, undef: (self.undef | mask) & self.kind.ones(), ..self }
    }

    pub fn poisoned_if(self, condition: bool) -> Self {
        if condition { Self::poison(self.kind) } else { self }
    }

    pub fn plus(self, offset: u64) -> Self {
        Self { bits: self.bits.wrapping_add(offset), ..self }
    }

    pub fn is_well_defined(self) -> bool {
        !self.poison && self.undef == 0
    }

    pub fn is_null(self) -> bool {
        self.is_well_defined() && self.bits == 0
    }

    /// Its bits, for a use that is undefined behaviour without them.
    pub fn demand(self, what: &'static str) -> Step<u64> {
        undefined_if(!self.is_well_defined(), what).map(|()| self.bits)
    }

    pub fn signed(self) -> i128 {
        let spare = 64 - self.kind.width();
        ((self.bits << spare) as i64 >> spare).into()
    }

    /// Whether `other` is among the values that this one may be replaced by.
    pub fn covers(self, other: Self) -> bool {
        self.poison || !other.poison && (other.undef | (self.bits ^ other.bits)) & !self.undef == 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Scalar(Scalar),
    Aggregate(Vec<Value>),
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl Value {
    pub const VOID: Self = Self::Aggregate(Vec::new());

    /// A value of this type. `leaf` gets the kind of each scalar and its offset in memory.
    pub fn build(module: &Module, ty: TypeId, leaf: &mut impl FnMut(Kind, u64) -> Step<Scalar>) -> Step<Self> {
        Self::build_at(module, ty, 0, leaf)
    }

    fn build_at(module: &Module, ty: TypeId, at: u64, leaf: &mut impl FnMut(Kind, u64) -> Step<Scalar>) -> Step<Self> {
        let Module { types, layout, .. } = module;
        let members: Vec<(TypeId, Option<u64>)> = match types[ty] {
            Type::Void => Vec::new(),
            Type::Struct { ref fields, .. } => fields
                .iter()
                .enumerate()
                .map(|(index, &field)| (field, layout.field_offset(types, ty, index)))
                .collect(),
            Type::Array { element, len } if len <= 64 => {
                (0..len).map(|index| (element, layout.alloc_size(types, element).map(|size| size * index))).collect()
            }
            Type::Vector { element, len, scalable } => {
                let times = if scalable { layout.vscale.ok_or(Stop::CannotSay("no vscale"))? } else { 1 };
                (0..u64::from(len * times))
                    .map(|lane| (element, layout.store_size(types, element).map(|it| it * lane)))
                    .collect()
            }
            Type::Byte(bits) if bits % 8 == 0 => {
                let bytes = (0..u64::from(bits / 8)).map(|offset| leaf(Kind::Raw(Part::Number), at + offset));
                return bytes.collect::<Step<Vec<_>>>().map(Self::of_lanes);
            }
            Type::Float(kind) if kind.bits() > 64 => {
                return Ok(Self::of_lanes([leaf(Kind::WORD, at)?, leaf(Kind::Int(kind.bits() - 64), at + 8)?]));
            }
            Type::Float(kind) => return leaf(Kind::Int(kind.bits()), at).map(Self::Scalar),
            _ => return leaf(Kind::of(module, ty)?, at).map(Self::Scalar),
        };
        let members = members.into_iter().map(|(member, offset)| {
            Self::build_at(module, member, at + offset.ok_or(Stop::CannotSay("an unsized type"))?, leaf)
        });
        members.collect::<Step<_>>().map(Self::Aggregate)
    }

    pub fn scalar(&self) -> Step<Scalar> {
        match self {
            Self::Scalar(scalar) => Ok(*scalar),
            Self::Aggregate(_) => Err(Stop::CannotSay("an aggregate operand")),
        }
    }

    pub fn of_lanes(lanes: impl IntoIterator<Item = Scalar>) -> Self {
        Self::Aggregate(lanes.into_iter().map(Self::Scalar).collect())
    }

    pub fn lanes(&self) -> Step<&[Self]> {
        match self {
            Self::Aggregate(lanes) => Ok(lanes),
            Self::Scalar(_) => Err(Stop::CannotSay("the lanes of a scalar")),
        }
    }

    pub fn map(&self, change: impl Fn(Scalar) -> Scalar) -> Self {
        self.try_map(&mut |leaf| Ok(change(leaf))).expect("the change cannot fail")
    }

    pub fn leaves(&self) -> Vec<Scalar> {
        match self {
            Self::Scalar(scalar) => vec![*scalar],
            Self::Aggregate(members) => members.iter().flat_map(Self::leaves).collect(),
        }
    }

    pub fn is_well_defined(&self) -> bool {
        match self {
            Self::Scalar(scalar) => scalar.is_well_defined(),
            Self::Aggregate(members) => members.iter().all(Self::is_well_defined),
        }
    }

    pub fn try_map(&self, change: &mut impl FnMut(Scalar) -> Step<Scalar>) -> Step<Self> {
        match self {
            Self::Scalar(scalar) => change(*scalar).map(Self::Scalar),
            Self::Aggregate(members) => {
                members.iter().map(|member| member.try_map(change)).collect::<Step<_>>().map(Self::Aggregate)
            }
        }
    }

    pub fn member_mut(&mut self, path: &[u32]) -> Step<&mut Self> {
        path.iter().try_fold(self, |value, &index| match value {
            Self::Aggregate(members) => members.get_mut(index as usize).ok_or(Stop::CannotSay("a missing member")),
            Self::Scalar(_) => Err(Stop::CannotSay("a member of a scalar")),
        })
    }
}

pub fn size_of(module: &Module, ty: TypeId) -> Step<u64> {
    module.layout.alloc_size(&module.types, ty).ok_or(Stop::CannotSay("an unsized type"))
}
