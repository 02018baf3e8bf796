//! Slicing, joining, extending and shifting.

use super::{Args, Graph, Kind, Signedness, Term};
use gepard_apint::ApInt;

impl Graph {
    pub fn sign(&self, term: Term) -> Term {
        self.extract(term, self.width(term) - 1, 1)
    }

    /// Whether all bits from position `bits` up are zero.
    pub fn has_only_bits(&self, term: Term, bits: u32) -> Term {
        match self.width(term) {
            width if width <= bits => super::TRUE,
            width => self.is_zero(self.extract(term, bits, width - bits)),
        }
    }

    pub fn extract(&self, term: Term, low: u32, width: u32) -> Term {
        if width == self.width(term) {
            return term;
        }
        if low >= self.active_bits(term) {
            return self.zero(width);
        }
        let kind = Kind::Extract(low);
        if let Some(folded) = self.folded(&kind, width, &[term]) {
            return folded;
        }
        let node = self.node(term);
        match node.kind {
            Kind::Extract(inner) => self.extract(node.args[0], inner + low, width),
            Kind::Concat => {
                let (mut parts, mut start) = (Args::new(), node.width);
                for &part in &node.args {
                    let end = start;
                    start -= self.width(part);
                    let (from, to) = (low.max(start), (low + width).min(end));
                    if from < to {
                        parts.push(self.extract(part, from - start, to - from));
                    }
                }
                self.concat(&parts)
            }
            Kind::SExt => {
                let inner = self.width(node.args[0]);
                let low = low.min(inner - 1);
                self.sext(self.extract(node.args[0], low, width.min(inner - low)), width)
            }
            Kind::Not if width == 1 => self.not(self.extract(node.args[0], low, 1)),
            Kind::Not | Kind::And | Kind::Xor | Kind::Add | Kind::Mul if low == 0 => {
                if let Some(&known) = self.tables.borrow().truncations.get(&(term, width)) {
                    return known;
                }
                let args: Args = node.args.iter().map(|&arg| self.extract(arg, 0, width)).collect();
                let narrow = self.build(&node.kind, width, &args);
                self.tables.borrow_mut().truncations.insert((term, width), narrow);
                narrow
            }
            _ => self.raw(kind, width, &[term]),
        }
    }

    /// Joins parts, the most significant first.
    pub fn concat(&self, terms: &[Term]) -> Term {
        let mut parts = Args::new();
        for &term in terms {
            for part in self.args_if(term, &Kind::Concat).unwrap_or_else(|| [term].as_slice().into()) {
                match parts.last().and_then(|&high| self.adjacent(high, part)) {
                    Some(joined) => *parts.last_mut().expect("it was joined") = joined,
                    None => parts.push(part),
                }
            }
        }
        if let [only] = parts.as_slice() {
            return *only;
        }
        let width = parts.iter().map(|&part| self.width(part)).sum();
        self.folded(&Kind::Concat, width, &parts).unwrap_or_else(|| self.raw(Kind::Concat, width, &parts))
    }

    /// `high` above `low` as one term, if they are constants or neighbouring slices.
    fn adjacent(&self, high: Term, low: Term) -> Option<Term> {
        let (node, low_width) = (self.node(high), self.width(low));
        match node.kind {
            Kind::Const(value) => Some(self.constant(value.concat(&self.value(low)?))),
            Kind::Extract(start) => {
                let start = start.checked_sub(low_width)?;
                (self.extract(node.args[0], start, low_width) == low)
                    .then(|| self.extract(node.args[0], start, node.width + low_width))
            }
            _ => None,
        }
    }

    /// Zero-extends or truncates.
    pub fn zext(&self, term: Term, width: u32) -> Term {
        match self.width(term) {
            from if from >= width => self.extract(term, 0, width),
            from => self.concat(&[self.zero(width - from), term]),
        }
    }

    /// Sign-extends or truncates.
    pub fn sext(&self, term: Term, width: u32) -> Term {
        let from = self.width(term);
        if from >= width || self.active_bits(term) < from {
            return self.zext(term, width);
        }
        let term = self.args_if(term, &Kind::SExt).map_or(term, |args| args[0]);
        self.folded(&Kind::SExt, width, &[term]).unwrap_or_else(|| self.raw(Kind::SExt, width, &[term]))
    }

    pub fn extend(&self, signedness: Signedness, term: Term, width: u32) -> Term {
        if signedness.is_signed() { self.sext(term, width) } else { self.zext(term, width) }
    }

    /// A shift that undoes one by the same amount, as a mask.
    fn shifted_back(&self, kind: &Kind, term: Term, amount: Term) -> Option<Term> {
        let inner = self.node(term);
        let undoes = matches!((kind, &inner.kind), (Kind::LShr, Kind::Shl) | (Kind::Shl, Kind::LShr | Kind::AShr));
        (undoes && inner.args[1] == amount)
            .then(|| self.and(inner.args[0], self.shift(kind.clone(), self.ones(inner.width), amount)))
    }

    pub fn shift(&self, kind: Kind, term: Term, amount: Term) -> Term {
        let width = self.width(term);
        let Some(amount) = self.value(amount).map(|amount| amount.shift_amount()) else {
            return match self.folded(&kind, width, &[term, amount]) {
                Some(folded) => folded,
                None if self.active_bits(term) == 0 => term,
                None if kind == Kind::AShr && self.active_bits(term) < width => self.shift(Kind::LShr, term, amount),
                None => {
                    self.shifted_back(&kind, term, amount).unwrap_or_else(|| self.raw(kind, width, &[term, amount]))
                }
            };
        };
        match kind {
            Kind::AShr => self.sext(self.extract(term, amount.min(width - 1), (width - amount).max(1)), width),
            _ if amount == width => self.zero(width),
            Kind::Shl => self.scale(term, &ApInt::one_bit(width, amount)),
            _ => self.zext(self.extract(term, amount, width - amount), width),
        }
    }
}
