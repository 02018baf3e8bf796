//! The rules that LLVM breaks on purpose, relaxed for the values that they affect and no others.

use crate::Approximation;
use crate::Side;
use crate::semantics::Machine;
use crate::semantics::compare::Leniency;
use crate::semantics::control::Frame;
use crate::semantics::operations::Operation;
use crate::term::{FALSE, Site, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::block;
use gepard_ir::{BinaryOp, CastOp, ConstKind, Inst, InstId, Op};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Relaxed: u16 {
        /// A pointer of the target has every provenance where the source has the result of an `inttoptr`.
        const ROUND_TRIP = 1;
        /// Likewise where the source found a pointer equal to a global or to null.
        const EQUAL_CONSTANT = 1 << 1;
        /// Likewise where the source found any two pointers equal.
        const EQUAL_POINTERS = 1 << 2;
        /// A number that the target loads to store it again keeps its good bytes and their provenance.
        const INTEGER_COPY = 1 << 3;
        /// A number that the target takes apart or puts together is poison only if all of its parts are.
        const PARTIAL_POISON = 1 << 4;
        /// The source's stores of undef write poison.
        const STORE_UNDEF = 1 << 5;
        /// The source's loads of uninitialized memory give poison.
        const UNINITIALIZED_LOAD = 1 << 6;
        /// Nothing in the target is poison. This checks that the two rules above excuse poison and nothing else.
        const NO_POISON = 1 << 7;
    }
}

impl Relaxed {
    /// What a comparison of the source with the target overlooks under these rules.
    pub fn leniency(self) -> Leniency {
        Leniency {
            ignore_poison: self.contains(Self::NO_POISON),
            ignore_lost_provenance: self.contains(Self::INTEGER_COPY),
        }
    }
}

#[derive(Clone, Default)]
pub struct Relaxation {
    pub rules: Relaxed,
    pub loose_addresses: Vec<LooseAddress>,
}

/// Where the condition holds, the target's pointers to this address have every provenance.
#[derive(Clone, Copy, PartialEq)]
pub struct LooseAddress {
    condition: Term,
    address: Term,
    /// The address of the pointer that it compared equal to, and that one's block if it is one of the caller's.
    partner: Option<Term>,
    pub block: Option<Term>,
}

impl Machine<'_> {
    pub(in crate::semantics) fn relaxes(&self, side: Side, rule: Relaxed) -> bool {
        self.side == side && self.settings.relaxation.rules.intersects(rule)
    }

    fn note_loose(&mut self, rule: Relaxed, condition: Term, address: Term, partner: Option<Scalar>) {
        if condition != FALSE {
            self.out.hazards |= rule;
            if self.relaxes(Side::Source, rule) {
                let settle = |term: Term| self.world.settle_term(term);
                let memory = &self.out.memory;
                let block = partner.map(|partner| settle(partner.block)).filter(|&block| memory.outer(block) == TRUE);
                let partner = partner.map(|partner| settle(memory.address(partner)));
                let noted = LooseAddress { condition: settle(condition), address: settle(address), partner, block };
                self.out.loose_addresses.extend(Some(noted).filter(|noted| !self.out.loose_addresses.contains(noted)));
            }
        }
    }

    pub(in crate::semantics) fn note_round_trip(&mut self, condition: Term, address: Term) {
        self.note_loose(Relaxed::ROUND_TRIP, condition, address, None);
    }

    pub(in crate::semantics) fn note_wild(&mut self, pointer: Scalar) {
        self.note_round_trip(self.out.memory.is_block(pointer.block, block::WILD), pointer.bits);
    }

    /// The class goes by how the operands are written, since in a replay every pointer is a constant.
    pub(in crate::semantics) fn note_comparison(&mut self, inst: &Inst, operands: &[Value]) {
        let is_constant = inst.operands.iter().any(|operand| matches!(operand, gepard_ir::Value::Const(_)));
        let rule = if is_constant { Relaxed::EQUAL_CONSTANT } else { Relaxed::EQUAL_POINTERS };
        for (&left, &right) in operands[0].iter().zip(&operands[1]).filter(|(left, _)| left.is_pointer()) {
            for (pointer, other) in [(left, right), (right, left)] {
                self.inspect_address(pointer, self.out.memory.is_null(other) == TRUE);
            }
            let equal = self.g.eq(self.out.memory.address(left), self.out.memory.address(right));
            let index_bits = self.world.pair.index_bits;
            let [low_left, low_right] =
                [left, right].map(|pointer| self.g.extract(self.out.memory.address(pointer), 0, index_bits));
            if self.since(22) {
                self.doubt(
                    self.g.and(self.g.eq(low_left, low_right), self.g.not(equal)),
                    Approximation::BitsAboveIndex,
                );
            }
            for (pointer, partner) in [(left, right), (right, left)] {
                self.note_loose(rule, equal, self.out.memory.address(pointer), Some(partner));
            }
        }
    }

    /// Whether a pointer is at the address of an `inttoptr` of the source.
    pub(in crate::semantics) fn is_round_trip(&self, pointer: Scalar) -> Term {
        let (g, addresses) = (self.g, &self.settings.relaxation.loose_addresses);
        let entries = addresses.iter().filter(|entry| self.side == Side::Target && entry.partner.is_none());
        g.any(entries.map(|entry| g.and(entry.condition, g.eq(self.out.memory.address(pointer), entry.address))))
    }

    /// The pointer with every provenance wherever a relaxed rule gives it that. One that stands for another that it
    /// compared equal to has its address spelled as the other's, which lets the two sides share terms.
    pub(in crate::semantics) fn loosened(&self, pointer: Scalar) -> Scalar {
        let (g, memory, addresses) = (self.g, &self.out.memory, &self.settings.relaxation.loose_addresses);
        if self.side == Side::Source || addresses.is_empty() || !pointer.is_pointer() {
            return pointer;
        }
        let own = memory.address(pointer);
        // Even at address zero, where null would lose the provenance that an offset from it may need.
        let mut result =
            Scalar::select(g, self.is_round_trip(pointer), memory.pointer(block::WILD, own, pointer.poison), pointer);
        for entry in addresses.iter().filter(|entry| entry.address == own || self.world.holds_undef(&[pointer])) {
            if let Some(partner) = entry.partner {
                let applies = self.facts.reduce(g, g.and(entry.condition, g.eq(own, entry.address)));
                result = Scalar::select(g, applies, memory.pointer(block::WILD, partner, pointer.poison), result);
            }
        }
        result
    }

    pub(in crate::semantics) fn loosen(&mut self, mut value: Value) -> Value {
        for scalar in &mut value {
            let loose = self.loosened(*scalar);
            if loose != *scalar {
                self.out.memory.locals.iter_mut().for_each(|local| local.exposed = TRUE);
                *scalar = loose;
            }
        }
        value
    }

    /// Whether the current instruction, of this kind, may be one that a pass made to stand for bytes in memory. One
    /// that the source has too is not, and relaxing it would hide poison that the pass added to its operands.
    pub(in crate::semantics) fn stands_for_bytes(&self, keyword: &str) -> bool {
        let is_namesake = |inst: &Inst| {
            inst.op.keyword() == keyword
                && inst.name.as_ref().is_some_and(|name| Site::default().named(name) == self.label)
        };
        let source = self.world.pair.function(Side::Source);
        self.relaxes(Side::Target, Relaxed::PARTIAL_POISON)
            && !source.is_some_and(|source| source.instructions().any(|(_, inst)| is_namesake(inst)))
    }

    pub(in crate::semantics) fn loads_leniently(&self, frame: &Frame, load: InstId) -> bool {
        frame.plan.users(load).iter().any(|&user| match frame.function.insts[user].op {
            Op::Cast(CastOp::Trunc | CastOp::BitCast, _)
            | Op::Binary(BinaryOp::LShr | BinaryOp::And, _)
            | Op::ExtractElement => self.relaxes(Side::Target, Relaxed::PARTIAL_POISON),
            Op::Store(_) | Op::Phi { .. } | Op::Select(_) | Op::Cast(CastOp::ZExt, _) => {
                self.relaxes(Side::Target, Relaxed::INTEGER_COPY)
            }
            _ => false,
        })
    }

    /// Relaxes an `or` that inserts whole bytes into a number.
    pub(in crate::semantics) fn relax_result(
        &self,
        frame: &Frame,
        inst: &Inst,
        operation: &Operation,
        value: &mut Value,
    ) {
        if !matches!(inst.op, Op::Binary(BinaryOp::Or, _)) || !self.stands_for_bytes("or") {
            return;
        }
        let places_bytes = |operand: &gepard_ir::Value| {
            let gepard_ir::Value::Inst(id) = *operand else { return matches!(operand, gepard_ir::Value::Const(_)) };
            let part = &frame.function.insts[id];
            let constant = match part.operands.last() {
                Some(gepard_ir::Value::Const(id)) => Some(&self.module.consts[*id].kind),
                _ => None,
            };
            match (&part.op, constant) {
                (Op::Cast(CastOp::ZExt, _), _) => true,
                (Op::Binary(BinaryOp::Shl, _), Some(ConstKind::Int(amount))) => amount.shift_amount() % 8 == 0,
                (Op::Binary(BinaryOp::And, _), Some(ConstKind::Int(mask))) => {
                    (0..mask.width()).step_by(8).all(|low| matches!(mask.extract(low, 8).count_ones(), 0 | 8))
                }
                _ => false,
            }
        };
        if inst.operands.iter().all(places_bytes) {
            for (lane, result) in value.iter_mut().enumerate() {
                result.poison = self.g.and(operation.operands[0][lane].poison, operation.operands[1][lane].poison);
            }
        }
    }
}
