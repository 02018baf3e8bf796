//! Integers of an open width, each in the low bits of one wide word. Its other bits are 0.
//!
//! No helper here uses a value twice, so one that is undef has as many choices as before.

use crate::builtin::Builtin;
use crate::opcode::Opcode;
use crate::rule::{Annotation, Clause, Id, Kind, Literal, Rule, Ty};
use gepard_ir::{ApInt, BinaryOp, CastOp, Flags, IntPredicate};

/// A type of the rule.
#[derive(Clone, Copy)]
pub(super) struct Space {
    /// Those of the word.
    pub bits: u32,
    pub is_open: bool,
    pub width: Id,
    pub mask: Id,
    /// The value that has only the sign bit.
    pub sign: Id,
}

/// A rule whose types are all fixed.
pub(super) struct Words {
    pub rule: Rule,
    /// Those of the word for an open width.
    pub bits: u32,
}

impl Words {
    pub fn node(&mut self, bits: u32, kind: Kind, args: &[Id]) -> Id {
        let id = self.rule.add(kind, args.to_vec(), "", self.rule.place);
        self.rule.annotations.push((id, Annotation::Exact(Ty::Int(bits))));
        id
    }

    pub fn number(&mut self, bits: u32, value: i128) -> Id {
        let wrapped = ApInt::from_i128(bits, value).to_i128().unwrap_or(value);
        self.node(bits, Kind::Literal(Literal::Int(wrapped)), &[])
    }

    pub fn builtin(&mut self, bits: u32, builtin: Builtin, args: &[Id]) -> Id {
        self.node(bits, Kind::Builtin(builtin), args)
    }

    pub fn flagged(&mut self, space: Space, op: BinaryOp, flags: Flags, args: [Id; 2]) -> Id {
        self.node(space.bits, Kind::Inst(Opcode::Binary(op), flags), &args)
    }

    pub fn binary(&mut self, space: Space, op: BinaryOp, args: [Id; 2]) -> Id {
        self.flagged(space, op, Flags::empty(), args)
    }

    pub fn require(&mut self, root: Id) {
        self.rule.clauses.push(Clause { root, text: String::new() });
    }

    pub fn require_order(&mut self, predicate: IntPredicate, both: [Id; 2]) {
        let holds = self.builtin(1, Builtin::Compare(predicate), &both);
        self.require(holds);
    }

    /// Any number of up to 8 bits, in a whole word.
    pub fn small_constant(&mut self) -> Id {
        let constant = self.node(u8::BITS, Kind::Constant, &[]);
        self.rule.defined.push(constant);
        self.builtin(self.bits, Builtin::Convert(CastOp::ZExt), &[constant])
    }

    /// Of exactly so many bits, or of at least that many.
    pub fn space(&mut self, least: u32, is_open: bool) -> Space {
        let bits = if is_open { self.bits } else { least };
        let [ones, one, mut width] = [-1, 1, least.into()].map(|it| self.number(bits, it));
        if is_open {
            let (least, most) = (width, self.number(bits, self.bits.into()));
            width = self.small_constant();
            [[least, width], [width, most]].into_iter().for_each(|it| self.require_order(IntPredicate::Ule, it));
        }
        let beyond = self.builtin(bits, Builtin::Binary(BinaryOp::Shl), &[ones, width]);
        let mask = self.builtin(bits, Builtin::Complement, &[beyond]);
        let below_sign = self.builtin(bits, Builtin::Binary(BinaryOp::LShr), &[mask, one]);
        let sign = self.builtin(bits, Builtin::Binary(BinaryOp::Xor), &[mask, below_sign]);
        Space { bits, is_open, width, mask, sign }
    }

    /// The width of one space, in the word of another.
    pub fn width_in(&mut self, word: Space, of: Space) -> Id {
        if of.is_open { self.moved(word, of.width, false) } else { self.number(word.bits, of.bits.into()) }
    }

    /// How many bits of its word a space leaves.
    pub fn room(&mut self, space: Space) -> Id {
        let all = self.number(space.bits, space.bits.into());
        self.binary(space, BinaryOp::Sub, [all, space.width])
    }

    pub fn cut(&mut self, space: Space, value: Id) -> Id {
        if space.is_open { self.binary(space, BinaryOp::And, [value, space.mask]) } else { value }
    }

    /// To all of its word.
    pub fn extended(&mut self, space: Space, value: Id, is_signed: bool) -> Id {
        if !is_signed || !space.is_open {
            return value;
        }
        let flipped = self.binary(space, BinaryOp::Xor, [value, space.sign]);
        self.binary(space, BinaryOp::Sub, [flipped, space.sign])
    }

    /// At the top of its word, where it overflows as it would by itself.
    pub fn raised(&mut self, space: Space, value: Id) -> Id {
        let room = self.room(space);
        self.binary(space, BinaryOp::Shl, [value, room])
    }

    /// Into the word of another space.
    pub fn moved(&mut self, to: Space, value: Id, is_signed: bool) -> Id {
        let opcode = Opcode::Resize(if is_signed { CastOp::SExt } else { CastOp::ZExt });
        self.node(to.bits, Kind::Inst(opcode, Flags::empty()), &[value])
    }

    /// Poison if it has one of these bits.
    pub fn without(&mut self, space: Space, value: Id, bits: Id) -> Id {
        let joined = self.flagged(space, BinaryOp::Or, Flags::DISJOINT, [value, bits]);
        self.binary(space, BinaryOp::Xor, [joined, bits])
    }

    /// Poison unless the number in the whole word fits.
    pub fn fitted(&mut self, space: Space, value: Id, is_signed: bool) -> Id {
        let (bias, beyond) = (space.sign, self.builtin(space.bits, Builtin::Complement, &[space.mask]));
        if !is_signed {
            return self.without(space, value, beyond);
        }
        let biased = self.binary(space, BinaryOp::Add, [value, bias]);
        let biased = self.without(space, biased, beyond);
        self.binary(space, BinaryOp::Xor, [biased, bias])
    }

    /// Poison unless it is less than the width.
    pub fn amount(&mut self, space: Space, value: Id) -> Id {
        let gap = self.builtin(space.bits, Builtin::Negate, &[space.width]);
        let raised = self.flagged(space, BinaryOp::Add, Flags::NUW, [value, gap]);
        self.binary(space, BinaryOp::Sub, [raised, gap])
    }
}
