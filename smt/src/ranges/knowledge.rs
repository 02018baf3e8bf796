//! What a formula's assertions say of the values of its terms. It is learned downwards from each assertion, and
//! computed upwards from there.

use super::span::Span;
use super::values::{MAX_BITS, Values, mask};
use crate::term::Signedness::{self, Signed};
use crate::term::{Graph, Kind, Node, Term};
use rustc_hash::FxHashMap;
use std::ops::Add;

/// How far below an assertion anything is learned.
const MAX_DEPTH: u32 = 8;
const MAX_ROUNDS: usize = 3;
/// A span that wraps more often than this says too little to be followed.
pub const MAX_TURNS: i128 = 4;

/// A term as `base + addend`, or as the complement of that. Terms of one base share what is known of it.
#[derive(Clone, Copy)]
pub struct Shifted {
    pub base: Term,
    pub addend: u64,
    pub is_complement: bool,
}

impl Shifted {
    pub fn new(g: &Graph, term: Term) -> Self {
        let plain = Self { base: term, addend: 0, is_complement: false };
        if !g.is_sum(term) || !(2..=MAX_BITS).contains(&g.width(term)) {
            return plain;
        }
        let leads_negative = |by: &gepard_apint::ApInt| by.is_negative() && by.neg() != *by;
        let is_complement = g.linear(term).terms.first().is_some_and(|first| leads_negative(&first.coefficient));
        let upright = if is_complement { g.sub(g.ones(g.width(term)), term) } else { term };
        let addend = g.linear(upright).constant;
        let base = if addend.is_zero() { upright } else { g.sub(upright, g.constant(addend.clone())) };
        Self { base, addend: addend.to_u64().expect("it is narrow"), is_complement }
    }

    fn of_base(self, values: &Values) -> Values {
        if self.is_complement { values.plus(self.addend).not() } else { values.plus(self.addend) }
    }

    pub fn to_base(self, values: &Values) -> Values {
        if self.is_complement { values.not() } else { values.clone() }.plus(self.addend.wrapping_neg())
    }
}

pub struct Knowledge<'k> {
    g: &'k Graph,
    learned: FxHashMap<Term, Values>,
    computed: FxHashMap<Term, Values>,
    /// Conditions that were found to hold.
    pub implied: Vec<Term>,
    /// The assertions that taught something.
    pub teachers: Vec<Term>,
    pub is_contradictory: bool,
}

fn factor(g: &Graph, node: &Node) -> Option<i128> {
    g.value(node.args[0])?.to_i128()
}

impl<'k> Knowledge<'k> {
    pub fn new(g: &'k Graph) -> Self {
        Self {
            g,
            learned: FxHashMap::default(),
            computed: FxHashMap::default(),
            implied: Vec::new(),
            teachers: Vec::new(),
            is_contradictory: false,
        }
    }

    /// What follows from the assertions.
    pub fn from_assertions(g: &'k Graph, cone: &[Term], assertions: &[Term]) -> Self {
        let (mut knowledge, mut teachers) = (Self::new(g), Vec::new());
        knowledge.refresh(cone);
        for _ in 0..MAX_ROUNDS {
            let before = teachers.len();
            teachers.extend(assertions.iter().copied().filter(|&assertion| knowledge.assume(assertion)));
            if teachers.len() == before || knowledge.is_contradictory {
                break;
            }
            knowledge.refresh(cone);
        }
        Self { teachers, ..knowledge }
    }

    /// Brings what was learned to bear on all of a cone, oldest first, which also keeps the recursion shallow.
    fn refresh(&mut self, cone: &[Term]) {
        self.computed.clear();
        for &term in cone.iter().filter(|&&term| self.g.width(term) <= MAX_BITS) {
            self.of(term);
        }
    }

    /// The term must have at most `MAX_BITS`.
    pub fn of(&mut self, term: Term) -> Values {
        if let Some(values) = self.computed.get(&term) {
            return values.clone();
        }
        let node = self.g.node(term);
        let shifted = Shifted::new(self.g, term);
        let mut values = match shifted.base == term {
            true => self.compute(&node),
            false => shifted.of_base(&self.of(shifted.base)),
        };
        if node.kind == Kind::Not {
            values = values.meet(&self.of(node.args[0]).not());
        }
        if let Some(learned) = self.learned.get(&term) {
            values = values.meet(learned);
        }
        self.is_contradictory |= values.is_empty();
        self.computed.insert(term, values.clone());
        values
    }

    fn compute(&mut self, node: &Node) -> Values {
        let (g, width) = (self.g, node.width);
        let all = Values::all(width);
        if matches!(node.kind, Kind::Apply(_)) || node.args.iter().any(|&arg| g.width(arg) > MAX_BITS) {
            return all;
        }
        let args: smallvec::SmallVec<[Values; 3]> = node.args.iter().map(|&arg| self.of(arg)).collect();
        let up_to = |greatest: u64| Values::span(width, Span::new(0, greatest.into()));

        match node.kind {
            Kind::Const(ref value) => Values::exactly(width, value.to_u64().expect("it is narrow")),
            Kind::Not => args[0].not(),
            Kind::And => {
                let (zeros, ones) = args.iter().fold((0, !0), |(zeros, ones), it| (zeros | it.zeros, ones & it.ones));
                up_to(args.iter().map(Values::greatest).min().unwrap_or(0)).with_bits(zeros, ones)
            }
            Kind::Xor => {
                let known = args.iter().fold(!0, |known, it| known & (it.zeros | it.ones));
                let ones = args.iter().fold(0, |ones, it| ones ^ it.ones);
                all.with_bits(known & !ones, known & ones)
            }
            Kind::Add => {
                let span = args.iter().map(Values::hull).fold(Span::point(0), Add::add);
                let lows = args.iter().map(Values::low_bits);
                let (count, low) =
                    lows.fold((width, 0_u64), |(least, sum), (count, low)| (least.min(count), sum.wrapping_add(low)));
                Values::span(width, span).with_low_bits(count, low)
            }
            Kind::Mul => {
                let Some(factor) = factor(g, node) else { return all };
                let (count, low) = args[1].low_bits();
                let values = args[1].hull().scaled(factor).map_or(all, |span| Values::span(width, span));
                values.with_low_bits(count + factor.trailing_zeros(), low.wrapping_mul(factor as u64))
            }
            Kind::UDiv if args[1].least() > 0 => up_to(args[0].greatest() / args[1].least()),
            Kind::URem if args[1].least() > 0 => up_to(args[0].greatest().min(args[1].greatest() - 1)),
            Kind::LShr => up_to(args[0].greatest()),
            Kind::Concat => {
                let mut span = Span::point(0);
                let mut zeros = 0;
                let mut ones = 0;
                for (part, bits) in args.iter().zip(node.args.iter().map(|&arg| g.width(arg))) {
                    span = Span::new(
                        span.low << bits | i128::from(part.least()),
                        span.high << bits | i128::from(part.greatest()),
                    );
                    (zeros, ones) = (zeros << bits | part.zeros, ones << bits | part.ones);
                }
                match &args[..] {
                    [high, low] if high.greatest() == 0 => Values::spans(width, low.each_span()),
                    _ => Values::span(width, span),
                }
                .with_bits(zeros, ones)
            }
            Kind::Extract(low) => Values::spans(width, args[0].each_span().map(|span| span.map(|end| end >> low)))
                .with_bits(args[0].zeros >> low, args[0].ones >> low),
            Kind::SExt => {
                let half = args[0].modulus() / 2;
                Values::spans(width, args[0].among(Span::new(-half, half - 1))).with_bits(args[0].zeros, args[0].ones)
            }
            Kind::Eq => {
                let is_certain = args[0].single().is_some() && args[0].single() == args[1].single();
                let is_possible = !args[0].meet(&args[1]).is_empty();
                Values::span(1, Span::new(is_certain.into(), is_possible.into()))
            }
            Kind::Ult | Kind::Slt => {
                let [a, b] = [0, 1].map(|side| args[side].bounds(Signedness::signed_if(node.kind == Kind::Slt)));
                let is_certain = a.high < b.low;
                let is_possible = a.low < b.high;
                Values::span(1, Span::new(is_certain.into(), is_possible.into()))
            }
            Kind::Ite => args[0].single().map_or_else(|| args[1].join(&args[2]), |bit| args[2 - bit as usize].clone()),
            _ => all,
        }
    }

    /// Takes an assertion for true, and tells whether its operands gained by that. The assertion itself is not marked,
    /// so it comes out true only if it follows from those that taught something.
    fn assume(&mut self, assertion: Term) -> bool {
        let g = self.g;
        let (atom, holds) = g.args_if(assertion, &Kind::Not).map_or((assertion, true), |args| (args[0], false));
        let node = g.node(atom);
        if node.args.iter().any(|&arg| g.width(arg) > MAX_BITS) {
            return false;
        }
        match node.kind {
            Kind::Extract(_) => self.learn_from(&node, &Values::exactly(1, holds.into()), MAX_DEPTH),
            Kind::Eq => [[0, 1], [1, 0]].into_iter().fold(false, |taught, sides| {
                let [own, other] = sides.map(|side| node.args[side]);
                let (values, width) = (self.of(other), g.width(own));
                let values = match values.single().map(i128::from) {
                    _ if holds => values,
                    Some(value) => Values::span(width, Span::new(value + 1, value + values.modulus() - 1)),
                    None => return taught,
                };
                self.learn(own, &values, MAX_DEPTH) | taught
            }),
            Kind::Ult | Kind::Slt => {
                let [low, high] = if holds { [node.args[0], node.args[1]] } else { [node.args[1], node.args[0]] };
                let signedness = Signedness::signed_if(node.kind == Kind::Slt);
                let width = g.width(low);
                let gap = i128::from(holds);
                let whole = Values::all(width).bounds(signedness);
                let least = self.of(low).bounds(signedness).low;
                let greatest = self.of(high).bounds(signedness).high;
                self.learn(low, &Values::span(width, Span::new(whole.low, greatest - gap)), MAX_DEPTH)
                    | self.learn(high, &Values::span(width, Span::new(least + gap, whole.high)), MAX_DEPTH)
            }
            _ => false,
        }
    }

    /// Notes that a term has one of these values, and tells whether that is news.
    pub fn learn(&mut self, term: Term, values: &Values, depth: u32) -> bool {
        if values.is_all() || self.g.width(term) > MAX_BITS {
            return false;
        }
        let before = self.of(term);
        let values = before.meet(values);
        if values == before {
            return false;
        }
        self.is_contradictory |= values.is_empty();
        self.learned.insert(term, values.clone());
        self.computed.insert(term, values.clone());
        if depth > 0 && !self.is_contradictory {
            let node = self.g.node(term);
            let shifted = Shifted::new(self.g, term);
            if let Some(bit) = values.single().filter(|_| node.width == 1) {
                self.implied.push(if bit == 1 { term } else { self.g.not(term) });
            } else if shifted.base == term || node.kind == Kind::Not {
                self.learn_from(&node, &values, depth - 1);
            } else {
                self.learn(shifted.base, &shifted.to_base(&values), depth - 1);
            }
        }
        true
    }

    /// Learns of the operands of a node that has one of these values.
    fn learn_from(&mut self, node: &Node, values: &Values, depth: u32) -> bool {
        let g = self.g;
        let args = &node.args;
        let width = node.width;
        if args.iter().any(|&arg| g.width(arg) > MAX_BITS) {
            return false;
        }
        let parts =
            |span: Span, values: &Values| (span.length() / values.modulus() < MAX_TURNS).then(|| values.among(span));
        let mut lessons: Vec<(Term, Values)> = Vec::new();
        match node.kind {
            Kind::Not => lessons.push((args[0], values.not())),
            Kind::And => {
                let kept = if args.len() == 2 { self.of(args[1]).ones } else { 0 };
                lessons.push((args[0], Values::all(width).with_bits(values.zeros & kept, 0)));
                lessons.extend(args.iter().map(|&arg| (arg, Values::all(width).with_bits(0, values.ones))));
            }
            Kind::Add => {
                let hulls: Vec<Span> = args.iter().map(|&arg| self.of(arg).hull()).collect();
                let sum = hulls.iter().copied().fold(Span::point(0), Add::add);
                for (&arg, own) in args.iter().zip(hulls) {
                    let less_others =
                        |span: Span| Span::new(span.low - (sum.high - own.high), span.high - (sum.low - own.low));
                    lessons.push((arg, Values::spans(width, values.each_span().map(less_others))));
                }
            }
            Kind::Mul => {
                let Some(factor) = factor(g, node).filter(|&factor| factor > 0) else { return false };
                let products = self.of(args[1]).hull().scaled(factor).and_then(|span| parts(span, values));
                let divided = |span: Span| Span::new(-(-span.low).div_euclid(factor), span.high.div_euclid(factor));
                lessons.extend(products.map(|spans| (args[1], Values::spans(width, spans.into_iter().map(divided)))));
            }
            Kind::Concat => {
                let (mut low, mut is_top) = (width, true);
                for &part in args {
                    low -= g.width(part);
                    let spans = values.each_span().map(|span| span.map(|end| end >> low));
                    let own = if is_top { Values::spans(g.width(part), spans) } else { Values::all(g.width(part)) };
                    is_top &= own.single().is_some();
                    lessons.push((part, own.with_bits(values.zeros >> low, values.ones >> low)));
                }
            }
            Kind::Extract(low) => {
                let hull = self.of(args[0]).hull();
                let widened = |span: Span| Span::new(span.low << low, span.high << low | i128::from(mask(low)));
                let whole = match parts(hull.map(|end| end >> low), values) {
                    Some(spans) => Values::spans(g.width(args[0]), spans.into_iter().map(widened)),
                    None => Values::all(g.width(args[0])),
                };
                lessons.push((args[0], whole.with_bits(values.zeros << low, values.ones << low)));
            }
            Kind::SExt => {
                let narrow = Values::all(g.width(args[0]));
                let spans = Values::spans(g.width(args[0]), values.among(narrow.bounds(Signed)));
                lessons.push((args[0], spans.with_bits(values.zeros, values.ones)));
            }
            Kind::Ite => {
                let possible = [1, 2].map(|arm| !self.of(args[arm]).meet(values).is_empty());
                let taken = self.of(args[0]).single().or((possible[0] != possible[1]).then_some(possible[0].into()));
                if let Some(bit) = taken {
                    lessons.extend([(args[0], Values::exactly(1, bit)), (args[2 - bit as usize], values.clone())]);
                }
            }
            _ => {}
        }
        lessons.into_iter().fold(false, |taught, (term, values)| self.learn(term, &values, depth) | taught)
    }
}
