//! Equations that hold by the laws of a ring, which bit-blasting is worst at. Products are multiplied out, and `or` and
//! `xor` are spelled through `and`.

use crate::term::{Graph, Kind, Term};
use gepard_apint::ApInt;
use std::collections::BTreeMap;

const MAX_MONOMIALS: usize = 48;
/// How many terms are looked into for one equation.
const MAX_EXPANSIONS: u32 = 64;

/// The coefficient of each product, whose factors are sorted.
type Polynomial = BTreeMap<Vec<Term>, ApInt>;

struct Expander<'g> {
    g: &'g Graph,
    width: u32,
    expansions: u32,
}

impl Expander<'_> {
    fn number(&self, value: i128) -> ApInt {
        ApInt::from_i128(self.width, value)
    }

    fn sum(&mut self, constant: i128, parts: &[(i128, Term)]) -> Option<Polynomial> {
        let mut sum = Polynomial::from([(Vec::new(), self.number(constant))]);
        for &(scale, term) in parts {
            for (factors, coefficient) in self.expand(term)? {
                let total = sum.entry(factors).or_insert(self.number(0));
                *total = total.add(&coefficient.mul(&self.number(scale)));
            }
        }
        sum.retain(|_, coefficient| !coefficient.is_zero());
        (sum.len() <= MAX_MONOMIALS).then_some(sum)
    }

    fn product(&mut self, factors: &[Term]) -> Option<Polynomial> {
        factors.iter().try_fold(Polynomial::from([(Vec::new(), self.number(1))]), |left, &factor| {
            let right = self.expand(factor)?;
            let mut product = Polynomial::new();
            for ((a, x), (b, y)) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                let mut factors = [&a[..], b].concat();
                factors.sort_unstable();
                let total = product.entry(factors).or_insert(self.number(0));
                *total = total.add(&x.mul(y));
            }
            (product.len() <= MAX_MONOMIALS).then_some(product)
        })
    }

    fn expand(&mut self, term: Term) -> Option<Polynomial> {
        let (g, node) = (self.g, self.g.node(term));
        let inverse = |term: Term| g.args_if(term, &Kind::Not).map(|args| args[0]);
        let atom = Some(Polynomial::from([(vec![term], self.number(1))]));
        self.expansions = self.expansions.checked_sub(u32::from(!node.args.is_empty()))?;
        match (&node.kind, &node.args[..]) {
            (Kind::Const(value), _) => Some(Polynomial::from([(Vec::new(), value.clone())])),
            (Kind::Not, &[a]) => self.sum(-1, &[(-1, a)]),
            (Kind::Add, args) => self.sum(0, &args.iter().map(|&arg| (1, arg)).collect::<Vec<_>>()),
            (Kind::Mul, args) => self.product(args),
            (Kind::Xor, &[a, b]) => self.sum(0, &[(1, a), (1, b), (-2, g.and(a, b))]),
            (Kind::And, &[a, b]) => match (inverse(a), inverse(b)) {
                (Some(a), _) => self.sum(0, &[(1, b), (-1, g.and(a, b))]),
                (_, Some(b)) => self.sum(0, &[(1, a), (-1, g.and(a, b))]),
                _ => atom,
            },
            _ => atom,
        }
    }
}

/// Whether the terms are shown to be equal.
pub fn are_identical(g: &Graph, a: Term, b: Term) -> bool {
    let mut expander = Expander { g, width: g.width(a), expansions: MAX_EXPANSIONS };
    expander.sum(0, &[(1, a), (-1, b)]).is_some_and(|difference| difference.is_empty())
}
