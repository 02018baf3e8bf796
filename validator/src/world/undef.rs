//! Undef (LangRef, "Undefined Values"). A value may hold undef variables, and stands for the set of its instances.
//! Each use renames them, so two uses are independent; observing the value turns them into choices of its side.

use super::World;
use crate::term::{Choice, FALSE, Kind, Mentions, Site, Symbol, TRUE, Term};
use crate::value::{Scalar, Value};

/// Where one use of undef came from and which instructions it passed. It only guides guesses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail {
    /// The same on both sides for one lane of one argument.
    pub root: Site,
    /// The steps in order.
    pub path: Site,
    /// The steps as a Bloom filter.
    pub steps: u128,
}

impl Trail {
    pub fn root_of_argument(index: u32, lane: u32) -> Site {
        Site(index.into()).then(lane.into())
    }
}

impl World<'_> {
    pub fn undef(&self, side: crate::Side, site: Site, root: Site, width: u32) -> Term {
        self.trails.borrow_mut().insert(site, Trail { root, path: root, steps: 0 });
        self.g.apply(Symbol::Undef(side, site), width, &[])
    }

    pub fn trail(&self, site: Site) -> Trail {
        self.trails.borrow().get(&site).copied().unwrap_or_default()
    }

    pub fn holds_undef(&self, value: &[Scalar]) -> bool {
        value.iter().flat_map(|scalar| scalar.terms()).any(|term| self.g.mentions(term, Mentions::UNDEF))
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
    pub fn use_value(&self, value: &[Scalar], at: Site, steps: &[Site]) -> Value {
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
        self.wholly_undef(term, &mut 64)
    }

    fn wholly_undef(&self, term: Term, budget: &mut u32) -> Term {
        let g = &self.g;
        if *budget == 0 || !g.mentions(term, Mentions::UNDEF) {
            return FALSE;
        }
        *budget -= 1;
        let node = g.node(term);
        let holds_undef = |term: &Term| g.mentions(*term, Mentions::UNDEF);
        match node.kind {
            Kind::Apply(Symbol::Undef(..)) => TRUE,
            Kind::Not | Kind::Extract(_) => self.wholly_undef(node.args[0], budget),
            Kind::Ite if !holds_undef(&node.args[0]) => {
                g.ite(node.args[0], self.wholly_undef(node.args[1], budget), self.wholly_undef(node.args[2], budget))
            }
            Kind::Add | Kind::Xor => match node.args.iter().copied().filter(holds_undef).collect::<Vec<_>>()[..] {
                [only] => self.wholly_undef(only, budget),
                _ => FALSE,
            },
            _ => FALSE,
        }
    }
}
