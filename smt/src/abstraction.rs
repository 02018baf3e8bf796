//! What a solver is given in place of a formula: each application of a function and each costly operation is *hidden*,
//! which makes it a mere variable until it is defined.

use crate::cost::is_costly;
use crate::term::{Graph, Kind, Node, Role, Term};

const MIN_SHARING_BITS: u32 = 32;

/// Both lists only grow.
#[derive(Default)]
pub struct Abstraction {
    pub asserted: Vec<Term>,
    /// The hidden operations that have their meaning.
    pub defined: Vec<Term>,
}

impl Abstraction {
    pub fn size(&self) -> usize {
        self.asserted.len() + self.defined.len()
    }

    pub fn defines_floats(&self, g: &Graph) -> bool {
        self.defined.iter().any(|&term| matches!(g.node(term).kind, Kind::Float(..)))
    }
}

pub fn is_hidden(g: &Graph, node: &Node) -> bool {
    matches!(node.kind, Kind::Apply(_)) || is_costly(g, node)
}

/// A test for a short distance between offsets, in the form that shares its wide part with the tests beside it.
pub fn sharing_work(g: &Graph, node: &Node) -> Option<Term> {
    let has_offset = |&side: &Term| g.summands(side).any(|it| g.role(it) == Role::Offset);
    let shared = match (&node.kind, &node.args[..]) {
        (_, &[a, _]) if g.width(a) < MIN_SHARING_BITS => return None,
        (Kind::Ult, &[a, b]) if has_offset(&a) => g.within(a, b),
        (Kind::Eq, sides @ &[a, b]) if sides.iter().all(has_offset) => g.coincide(a, b),
        _ => return None,
    };
    // Any other form might be rewritten back.
    g.args_if(shared, &Kind::And).map(|_| shared)
}
