//! Undef (LangRef, "Undefined Values"). A value may hold undef variables, and stands for the set of its instances.
//! Each use renames them, so two uses are independent; observing the value turns them into choices of its side.

use super::World;
use crate::term::{Choice, FALSE, Facts, Key, Kind, Mentions, Site, Symbol, TRUE, Term};
use crate::value::{Scalar, Value};
use gepard_ir::ApInt;

/// Where one use of undef came from and which instructions it passed. It only guides guesses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail {
    /// The same on both sides for one scalar of one argument.
    pub root: Key,
    /// The steps in order.
    pub path: Key,
    /// The steps as a Bloom filter.
    pub steps: u128,
    pub is_input: bool,
}

impl Trail {
    pub fn root_of_argument(index: u32, scalar: u32) -> Key {
        Key(index.into()).then(scalar.into())
    }
}

impl World<'_> {
    pub fn undef(&self, side: crate::Side, site: Site, root: Key, width: u32) -> Term {
        self.trails.borrow_mut().insert(site, Trail { root, path: root, steps: 0, is_input: false });
        self.g.apply(Symbol::Undef(side, site), width, &[])
    }

    pub fn trail(&self, site: Site) -> Trail {
        self.trails.borrow().get(&site).copied().unwrap_or_default()
    }

    pub fn holds_undef(&self, value: &[Scalar]) -> bool {
        value.iter().flat_map(|scalar| scalar.terms()).any(|term| self.g.mentions(term, Mentions::UNDEF))
    }

    /// A condition without which the value has no undef that comes from an input.
    pub fn may_hold_undef(&self, value: &[Scalar]) -> Term {
        let g = &self.g;
        let mut flags = g.cone_mentioning(&value.iter().map(|it| it.bits).collect::<Vec<_>>(), Mentions::UNDEF_FLAG);
        flags.retain(|&term| g.symbol(term).is_some_and(Symbol::is_undef_flag));
        g.and(g.bool(self.holds_undef(value)), g.or(g.bool(flags.is_empty()), g.any(flags)))
    }

    pub fn holds_undef_input(&self, term: Term) -> bool {
        let is_input =
            |term: Term| matches!(self.g.symbol(term), Some(Symbol::Undef(_, site)) if self.trail(site).is_input);
        self.g.cone_mentioning(&[term], Mentions::UNDEF).into_iter().any(is_input)
    }

    pub fn mark_as_input(&self, site: Site) {
        self.trails.borrow_mut().entry(site).or_default().is_input = true;
    }

    fn map_undef(&self, value: &[Scalar], mut replace: impl FnMut(crate::Side, Site, u32) -> Term) -> Value {
        if !self.holds_undef(value) {
            return value.into();
        }
        let mut terms: Vec<Term> = value.iter().flat_map(|scalar| scalar.terms()).collect();
        self.g.substitute(&mut terms, Mentions::UNDEF, |_, symbol, width| match symbol {
            Symbol::Undef(side, site) => Some(replace(side, site, width)),
            _ => None,
        });
        terms.chunks(4).map(Scalar::from_terms).collect()
    }

    /// The value as the use at `at` sees it. `steps` describe the use in words that both sides share.
    pub fn use_value(&self, value: &[Scalar], at: Site, steps: &[Key]) -> Value {
        self.map_undef(value, |side, site, width| {
            let (renamed, mut trail) = (site.then(at.0), self.trail(site));
            for step in steps {
                trail.path = trail.path.then(step.0);
                trail.steps |= 1 << (step.0 % 128);
            }
            self.trails.borrow_mut().insert(renamed, trail);
            self.g.apply(Symbol::Undef(side, renamed), width, &[])
        })
    }

    /// One instance of the value.
    pub fn settle(&self, value: &[Scalar]) -> Value {
        self.map_undef(value, |side, site, width| self.choice(side, Choice::Undef, site, width))
    }

    pub fn settle_term(&self, term: Term) -> Term {
        self.settle(&[Scalar::number(term, FALSE)])[0].bits
    }

    /// A condition under which the term can take every value, whatever the rest of the run does.
    pub fn is_wholly_undef(&self, term: Term) -> Term {
        self.ranges(term, Range::Whole, &mut 64)
    }

    /// A condition under which the term can take more than one value.
    pub fn surely_varies(&self, term: Term) -> Term {
        self.ranges(term, Range::Several, &mut 64)
    }

    /// The value where `condition` does not hold, as far as that settles which arguments are undef.
    pub fn unless(&self, condition: Term, value: Value) -> Value {
        let g = &self.g;
        if condition == FALSE {
            return value;
        }
        let facts = Facts::new(g, g.not(condition));
        let mut terms: Vec<Term> = value.iter().flat_map(|scalar| scalar.terms()).collect();
        let cone = g.cone_mentioning(&terms, Mentions::UNDEF_FLAG);
        g.rewrite(&mut terms, &cone, |term, _| {
            (g.width(term) == 1 && !g.mentions(term, Mentions::UNDEF) && facts.reduce(g, term) == FALSE)
                .then_some(FALSE)
        });
        terms.chunks(4).map(Scalar::from_terms).collect()
    }

    /// A condition under which some instance of the term is not this constant.
    fn can_differ(&self, term: Term, constant: Term, budget: &mut u32) -> Term {
        let mut instance = [term];
        self.g.substitute(&mut instance, Mentions::UNDEF, |_, _, width| Some(self.g.zero(width)));
        self.g.or(self.ranges(term, Range::Several, budget), self.g.ne(instance[0], constant))
    }

    fn ranges(&self, term: Term, range: Range, budget: &mut u32) -> Term {
        let g = &self.g;
        if *budget == 0 || !g.mentions(term, Mentions::UNDEF) {
            return FALSE;
        }
        *budget -= 1;
        let node = g.node(term);
        let variables = |term: Term| {
            g.cone_mentioning(&[term], Mentions::UNDEF).into_iter().filter(|&term| g.node(term).args.is_empty())
        };
        let is_independent = || {
            let mut all: Vec<Term> = node.args.iter().flat_map(|&arg| variables(arg)).collect();
            all.sort_unstable();
            all.windows(2).all(|pair| pair[0] != pair[1])
        };
        // An argument decides alone if the others can be held still while it moves.
        let mut through_one = |range: Range| match is_independent() {
            true => g.any(node.args.iter().map(|&arg| self.ranges(arg, range, budget))),
            false => FALSE,
        };
        let several = range == Range::Several;
        match node.kind {
            Kind::Apply(symbol) if matches!(g.meaning(symbol), Symbol::Undef(..)) => TRUE,
            Kind::Not | Kind::Add | Kind::Xor => through_one(range),
            Kind::Extract(_) | Kind::Eq => through_one(Range::Whole),
            Kind::SExt | Kind::Concat if several => through_one(range),
            // The graph folds a comparison with a constant that has only one outcome.
            Kind::Ult | Kind::Slt if g.is_const(node.args[1]) => through_one(Range::Whole),
            // Against anything but the extreme value, undef can come out on either side.
            Kind::Ult | Kind::Slt if is_independent() => g.any([0, 1].map(|side| {
                let (own, other) = (node.args[side], node.args[1 - side]);
                let (width, is_signed) = (g.width(own), node.kind == Kind::Slt);
                let least = if is_signed { ApInt::signed_min(width) } else { ApInt::zero(width) };
                let extreme = g.constant(if side == 0 { least } else { least.not() });
                match self.ranges(own, Range::Whole, budget) {
                    FALSE => FALSE,
                    whole => g.and(whole, self.can_differ(other, extreme, budget)),
                }
            })),
            // Zero and one give different products.
            Kind::Mul if several && g.is_const(node.args[0]) => {
                let extended = g.args_if(node.args[1], &Kind::SExt).map_or(node.args[1], |args| args[0]);
                self.ranges(extended, Range::Whole, budget)
            }
            Kind::Ite if !g.mentions(node.args[0], Mentions::UNDEF) => {
                g.ite(node.args[0], self.ranges(node.args[1], range, budget), self.ranges(node.args[2], range, budget))
            }
            Kind::Ite if several && !node.args[1..].iter().any(|&arm| g.mentions(arm, Mentions::UNDEF)) => {
                g.and(self.ranges(node.args[0], range, budget), g.ne(node.args[1], node.args[2]))
            }
            _ => FALSE,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Range {
    Whole,
    Several,
}
