//! Bitwise operations, selection and comparison. `or` is a negated `and`, so De Morgan's laws cost nothing.

use super::{Args, FALSE, Graph, Kind, TRUE, Term};
use gepard_apint::ApInt;

/// Longer conjunctions stay nested, so that a growing path condition does not take quadratic space.
const MAX_FLATTENED: usize = 24;

impl Graph {
    fn negated(&self, term: Term) -> Option<Term> {
        self.args_if(term, &Kind::Not).map(|args| args[0])
    }

    pub fn not(&self, term: Term) -> Term {
        match term {
            FALSE => return TRUE,
            TRUE => return FALSE,
            _ => {}
        }
        let width = self.width(term);
        self.negated(term)
            .or_else(|| self.folded(&Kind::Not, width, &[term]))
            .unwrap_or_else(|| self.raw(Kind::Not, width, &[term]))
    }

    pub fn and(&self, a: Term, b: Term) -> Term {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, other) | (other, TRUE) => other,
            _ => self.all([a, b]),
        }
    }

    /// Factors out what both sides share, so that the two arms of a branch join to the condition before it.
    pub fn or(&self, a: Term, b: Term) -> Term {
        match (a, b) {
            (TRUE, _) | (_, TRUE) => return TRUE,
            (FALSE, other) | (other, FALSE) => return other,
            _ => {}
        }
        let (left, right) = (self.conjuncts(a), self.conjuncts(b));
        let shared: Args = left.iter().copied().filter(|term| right.contains(term)).collect();
        if shared.is_empty() {
            return self.not(self.all([self.not(a), self.not(b)]));
        }
        if shared.len() == left.len().min(right.len()) {
            return self.all(shared);
        }
        let rest = |side: Args| self.not(self.all(side.into_iter().filter(|term| !shared.contains(term))));
        let either = self.not(self.all([rest(left), rest(right)]));
        self.all(shared.iter().copied().chain([either]))
    }

    pub fn implies(&self, a: Term, b: Term) -> Term {
        self.not(self.and(a, self.not(b)))
    }

    pub fn any(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.not(self.all(terms.into_iter().map(|term| self.not(term))))
    }

    pub fn conjuncts(&self, term: Term) -> Args {
        self.args_if(term, &Kind::And).unwrap_or_else(|| [term].as_slice().into())
    }

    /// The bitwise `and` of all; `TRUE` if there are none.
    pub fn all(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        let mut parts = Args::new();
        let mut mask = None::<ApInt>;
        let mut width = 1;
        for term in terms {
            match term {
                FALSE => return FALSE,
                TRUE => continue,
                _ => width = self.width(term),
            }
            let nested = self.conjuncts(term);
            for &part in if nested.len() <= MAX_FLATTENED { &nested[..] } else { std::slice::from_ref(&term) } {
                match self.value(part) {
                    Some(value) => mask = Some(mask.map_or(value.clone(), |mask| mask.and(&value))),
                    None => parts.push(part),
                }
            }
        }
        parts.sort_unstable();
        parts.dedup();
        let mask = mask.unwrap_or_else(|| ApInt::ones(width));
        if parts.is_empty() || mask.is_zero() {
            return self.constant(mask);
        }
        if let Some(simpler) = self.absorb(&parts) {
            return self.all(simpler.into_iter().chain([self.constant(mask)]));
        }
        let body = || if parts.len() == 1 { parts[0] } else { self.raw(Kind::And, width, &parts) };
        if mask.is_ones() {
            return body();
        }
        if mask.active_bits() == mask.count_ones() {
            return self.zext(self.extract(body(), 0, mask.active_bits()), width);
        }
        parts.push(self.constant(mask));
        self.folded(&Kind::And, width, &parts).unwrap_or_else(|| self.raw(Kind::And, width, &parts))
    }

    /// Simplifies one negated member of a sorted conjunction by the others.
    fn absorb(&self, parts: &[Term]) -> Option<Args> {
        let present = |term: &Term| parts.binary_search(term).is_ok();
        let mut denied: Args = parts.iter().filter_map(|&part| self.negated(part)).collect();
        denied.sort_unstable();
        let absent =
            |&term: &Term| denied.binary_search(&term).is_ok() || self.negated(term).is_some_and(|term| present(&term));
        // What justifies a replacement is smaller than what it replaces, so all can be made at once.
        let mut simpler = None::<Args>;
        for (index, &part) in parts.iter().enumerate() {
            let Some(inner) = self.negated(part) else { continue };
            let members = self.conjuncts(inner);
            let replacement = if present(&inner) || members.iter().all(present) {
                self.zero(self.width(part))
            } else if members.len() == 1 {
                continue;
            } else if members.iter().any(absent) {
                self.ones(self.width(part))
            } else if members.iter().any(present) {
                self.not(self.all(members.into_iter().filter(|member| !present(member))))
            } else {
                continue;
            };
            simpler.get_or_insert_with(|| parts.into())[index] = replacement;
        }
        simpler
    }

    pub fn xor(&self, a: Term, b: Term) -> Term {
        self.parity(&[a, b])
    }

    pub(super) fn parity(&self, terms: &[Term]) -> Term {
        let width = self.width(terms[0]);
        if let Some(folded) = self.folded(&Kind::Xor, width, terms) {
            return folded;
        }
        let mut parts = Args::new();
        let mut mask = ApInt::zero(width);
        let mut pending = Args::from(terms);
        while let Some(term) = pending.pop() {
            let node = self.node(term);
            match node.kind {
                Kind::Const(value) => mask = mask.xor(&value),
                Kind::Not => {
                    mask = mask.not();
                    pending.push(node.args[0]);
                }
                Kind::Xor if node.args.len() <= MAX_FLATTENED => pending.extend(node.args),
                _ => match parts.binary_search(&term) {
                    Ok(index) => drop(parts.remove(index)),
                    Err(index) => parts.insert(index, term),
                },
            }
        }
        if parts.is_empty() {
            return self.constant(mask);
        }
        if !mask.is_zero() && !mask.is_ones() {
            parts.push(self.constant(mask.clone()));
        }
        let body = if parts.len() == 1 { parts[0] } else { self.raw(Kind::Xor, width, &parts) };
        if mask.is_ones() { self.not(body) } else { body }
    }

    pub fn ite(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        if condition == TRUE || then == otherwise {
            return then;
        }
        if condition == FALSE {
            return otherwise;
        }
        if let Some(opposite) = self.negated(condition) {
            return self.ite(opposite, otherwise, then);
        }
        match (then, otherwise) {
            (TRUE, _) => return self.or(condition, otherwise),
            (FALSE, _) => return self.and(self.not(condition), otherwise),
            (_, TRUE) => return self.implies(condition, then),
            (_, FALSE) => return self.and(condition, then),
            _ if then == condition => return self.or(condition, otherwise),
            _ if otherwise == condition => return self.and(condition, then),
            _ => {}
        }
        if let Some(inner) = self.args_if(then, &Kind::Ite).filter(|inner| inner[0] == condition) {
            return self.ite(condition, inner[1], otherwise);
        }
        if let Some(inner) = self.args_if(otherwise, &Kind::Ite) {
            if inner[0] == condition {
                return self.ite(condition, then, inner[2]);
            }
            if inner[1] == then {
                return self.ite(self.or(condition, inner[0]), then, inner[2]);
            }
        }
        self.raw(Kind::Ite, self.width(then), &[condition, then, otherwise])
    }

    pub fn ne(&self, a: Term, b: Term) -> Term {
        self.not(self.eq(a, b))
    }

    pub fn is_zero(&self, term: Term) -> Term {
        self.eq_int(term, 0)
    }

    pub fn eq_int(&self, term: Term, value: u64) -> Term {
        self.eq(term, self.int(self.width(term), value))
    }

    pub fn eq(&self, a: Term, b: Term) -> Term {
        if a == b {
            return TRUE;
        }
        if self.is_const(a) && self.is_const(b) {
            return FALSE;
        }
        if self.width(a) == 1 {
            return self.not(self.xor(a, b));
        }
        let (a, b) = self.balance(a, b);
        if let Some(folded) = self.folded(&Kind::Eq, 1, &[a, b]) {
            return folded;
        }
        if let Some(simpler) = self.value(b).and_then(|value| self.eq_constant(a, &value)) {
            return simpler;
        }
        let (left, right) = (self.node(a), self.node(b));
        let widths = |args: &Args| args.iter().map(|&arg| self.width(arg)).collect::<Vec<_>>();
        match (&left.kind, &right.kind) {
            (Kind::Concat, Kind::Concat) | (Kind::SExt, Kind::SExt) if widths(&left.args) == widths(&right.args) => {
                self.all(left.args.iter().zip(&right.args).map(|(&a, &b)| self.eq(a, b)))
            }
            _ => self.raw(Kind::Eq, 1, &[a.min(b), a.max(b)]),
        }
    }

    fn eq_constant(&self, term: Term, value: &ApInt) -> Option<Term> {
        if value.active_bits() > self.active_bits(term) {
            return Some(FALSE);
        }
        let node = self.node(term);
        let equals = |part: Term, low: u32| self.eq(part, self.constant(value.extract(low, self.width(part))));
        match node.kind {
            Kind::Concat => {
                let mut low = node.width;
                Some(self.all(node.args.iter().map(|&part| {
                    low -= self.width(part);
                    equals(part, low)
                })))
            }
            Kind::SExt => {
                let fits = value.sext(self.width(node.args[0])).sext(node.width) == *value;
                Some(if fits { equals(node.args[0], 0) } else { FALSE })
            }
            Kind::Ite if self.is_const(node.args[1]) || self.is_const(node.args[2]) => {
                Some(self.ite(node.args[0], equals(node.args[1], 0), equals(node.args[2], 0)))
            }
            Kind::Xor if node.args.len() == 2 && (value.is_zero() || self.is_const(node.args[1])) => {
                Some(self.eq(node.args[0], self.xor(node.args[1], self.constant(value.clone()))))
            }
            _ => None,
        }
    }

    pub fn ule(&self, a: Term, b: Term) -> Term {
        self.not(self.ult(b, a))
    }

    pub fn sle(&self, a: Term, b: Term) -> Term {
        self.not(self.slt(b, a))
    }

    pub fn ult(&self, a: Term, b: Term) -> Term {
        if let Some(settled) = (a == b).then_some(FALSE).or_else(|| self.folded(&Kind::Ult, 1, &[a, b])) {
            return settled;
        }
        let width = self.width(a);
        if width == 1 {
            return self.and(self.not(a), b);
        }
        if let Some(low) = self.value(a) {
            return if low.is_ones() { FALSE } else { self.not(self.ult(b, self.add(a, self.int(width, 1)))) };
        }
        match self.value(b) {
            Some(limit) if limit.is_zero() => return FALSE,
            Some(limit) if limit.active_bits() > self.active_bits(a) => return TRUE,
            Some(limit) if limit.is_one() => return self.is_zero(a),
            Some(limit) if limit.is_ones() => return self.ne(a, b),
            Some(limit) if limit == ApInt::signed_min(width) => return self.not(self.sign(a)),
            _ => {}
        }
        let active = self.active_bits(a).max(self.active_bits(b)).max(1);
        if active < width {
            return self.ult(self.extract(a, 0, active), self.extract(b, 0, active));
        }
        self.raw(Kind::Ult, 1, &[a, b])
    }

    pub fn slt(&self, a: Term, b: Term) -> Term {
        if let Some(settled) = (a == b).then_some(FALSE).or_else(|| self.folded(&Kind::Slt, 1, &[a, b])) {
            return settled;
        }
        let width = self.width(a);
        if width == 1 {
            return self.and(a, self.not(b));
        }
        if self.active_bits(a).max(self.active_bits(b)) < width {
            return self.ult(a, b);
        }
        if let Some(low) = self.value(a) {
            let is_max = low == ApInt::signed_max(width);
            return if is_max { FALSE } else { self.not(self.slt(b, self.add(a, self.int(width, 1)))) };
        }
        match self.value(b) {
            Some(limit) if limit.is_zero() => self.sign(a),
            Some(limit) if limit == ApInt::signed_min(width) => FALSE,
            _ => self.raw(Kind::Slt, 1, &[a, b]),
        }
    }
}
