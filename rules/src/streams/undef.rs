//! Inputs that may be undef and that the target uses more than once. Each of those uses sees any value, and each use of
//! the source picks one of them.

use super::Value;
use super::circuit::Circuit;
use crate::rule::{Id, Rule};

/// Values that are used twice in each of many steps would be used without end.
const MOST_USES: usize = 200;

/// Which of the target's values each use takes, in the order of the uses.
#[derive(Default)]
pub(super) struct Picks {
    planned: Vec<usize>,
    otherwise: usize,
    /// What each use took so far, and out of how many.
    made: Vec<(usize, usize)>,
}

impl Picks {
    pub fn always(view: usize) -> Self {
        Self { otherwise: view, ..Self::default() }
    }

    fn pick(&mut self, count: usize) -> usize {
        let view = self.planned.get(self.made.len()).unwrap_or(&self.otherwise) % count;
        self.made.push((view, count));
        view
    }

    /// The way after those that were made, if there is one.
    pub fn next(&self) -> Option<Self> {
        let last = self.made.iter().rposition(|&(view, count)| view + 1 < count)?;
        let planned = self.made[..last].iter().map(|it| it.0).chain([self.made[last].0 + 1]).collect();
        Some(Self { planned, ..Self::default() })
    }
}

pub(super) struct Uses {
    /// For each node, whether it depends on such an input.
    varies: Vec<bool>,
    /// For each node that is an input, what the target sees of it.
    views: Vec<Vec<Value>>,
    is_target_read: bool,
    count: usize,
    pub picks: Picks,
}

impl Uses {
    pub fn new(rule: &Rule) -> Self {
        let repeated = rule.repeated_inputs();
        let varies = |id: Id| !repeated.is_empty() && rule.cone([id]).iter().any(|it| repeated.contains(it));
        let (varies, views) = ((0..rule.nodes.len()).map(varies).collect(), vec![Vec::new(); rule.nodes.len()]);
        Self { varies, views, is_target_read: false, count: 0, picks: Picks::default() }
    }

    pub fn varies(&self, id: Id) -> bool {
        self.varies[id]
    }

    /// The uses to come are the source's. Returns the most values that the target sees of one input.
    pub fn close(&mut self) -> usize {
        self.is_target_read = true;
        self.views.iter().map(Vec::len).fold(1, usize::max)
    }

    /// One use of an input. If it is poison, it is so at each.
    pub fn of(&mut self, id: Id, circuit: &mut Circuit) -> Option<Value> {
        let views = &mut self.views[id];
        self.count = Some(self.count + 1).filter(|&count| count <= MOST_USES)?;
        if self.is_target_read && !views.is_empty() {
            return Some(views[self.picks.pick(views.len())]);
        }
        let is_poison = views.first().map_or_else(|| circuit.guess(), |first| first.is_poison);
        views.push(Value { bits: circuit.input(), is_poison });
        views.last().copied()
    }
}
