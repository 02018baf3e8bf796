//! A hash-consed graph of bit-vector terms, normalized as it is built.
//!
//! Two computations that differ only in what normalizing removes are one term, so their equation never reaches a solver.
//! Booleans are one bit wide. With constant leaves every term folds to a constant.

mod arithmetic;
mod bits;
mod enumeration;
mod facts;
mod float;
mod fold;
mod logic;
mod symbol;
mod tape;
#[cfg(test)]
mod tests;

pub use arithmetic::{Linear, Summand};
pub use enumeration::Enumeration;
pub use facts::Facts;
pub use float::{FloatOp, Format, Rounding};
pub use fold::fold;
pub use symbol::{Marks, Role, Symbol};
pub use tape::Tape;

use gepard_apint::ApInt;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};

/// A node of a `Graph`. Arguments are older than their users, so sorting terms orders them topologically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Term(u32);

impl Term {
    pub fn number(self) -> u32 {
        self.0
    }
}

pub const FALSE: Term = Term(0);
pub const TRUE: Term = Term(1);

/// How the bits of a word are read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Unsigned,
    Signed,
}

impl Signedness {
    pub const BOTH: [Self; 2] = [Self::Unsigned, Self::Signed];

    pub fn signed_if(is_signed: bool) -> Self {
        if is_signed { Self::Signed } else { Self::Unsigned }
    }

    pub fn is_signed(self) -> bool {
        self == Self::Signed
    }

    /// The number of bits that the sign takes.
    pub fn sign_bits(self) -> u32 {
        self.is_signed().into()
    }
}

pub type Args = SmallVec<[Term; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Const(ApInt),
    /// A variable, or with arguments an uninterpreted function.
    Apply(Symbol),
    Not,
    And,
    Xor,
    Add,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    Shl,
    LShr,
    AShr,
    /// Most significant part first.
    Concat,
    /// From this bit up.
    Extract(u32),
    SExt,
    Eq,
    Ult,
    Slt,
    Ite,
    MulOverflows(Signedness),
    /// A NaN result is always the positive, quiet one without payload.
    Float(FloatOp, Format),
    /// The first argument, or the second if the first is a NaN.
    NanOr(Format),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub width: u32,
    pub args: Args,
}

struct Entry {
    node: Node,
    mentions: Marks,
    /// All bits from this position up are zero.
    active_bits: u32,
    /// The number of leaves if the term only selects among a few constants, or else 0.
    constant_leaves: u8,
}

#[derive(Default)]
struct Tables {
    entries: Vec<Entry>,
    ids: FxHashMap<Node, Term>,
    truncations: FxHashMap<(Term, u32), Term>,
}

/// Builders take `&self` so that calls can nest.
pub struct Graph {
    tables: RefCell<Tables>,
    /// How often terms were read or looked up.
    looks: Cell<usize>,
}

impl Default for Graph {
    fn default() -> Self {
        Self::new()
    }
}

impl Graph {
    pub fn new() -> Self {
        let graph = Self { tables: RefCell::default(), looks: Cell::new(0) };
        graph.int(1, 0);
        graph.int(1, 1);
        graph
    }

    /// The number of terms, plus a share of the looks at them, so that a limit on it bounds time as well as memory.
    pub fn size(&self) -> usize {
        self.tables.borrow().entries.len() + self.looks.get() / 256
    }

    /// The term that will be made next.
    pub fn next(&self) -> Term {
        Term(self.tables.borrow().entries.len() as u32)
    }

    pub fn node(&self, term: Term) -> Node {
        self.entry(term, |entry| entry.node.clone())
    }

    fn entry<T>(&self, term: Term, read: impl FnOnce(&Entry) -> T) -> T {
        self.looks.set(self.looks.get() + 1);
        read(&self.tables.borrow().entries[term.0 as usize])
    }

    pub fn width(&self, term: Term) -> u32 {
        self.entry(term, |entry| entry.node.width)
    }

    pub fn mentions(&self, term: Term, kinds: Marks) -> bool {
        self.entry(term, |entry| entry.mentions.intersects(kinds))
    }

    pub fn active_bits(&self, term: Term) -> u32 {
        self.entry(term, |entry| entry.active_bits)
    }

    /// The arguments of `term`, if it is of this kind.
    pub fn args_if(&self, term: Term, kind: &Kind) -> Option<Args> {
        self.entry(term, |entry| (entry.node.kind == *kind).then(|| entry.node.args.clone()))
    }

    pub fn value(&self, term: Term) -> Option<ApInt> {
        self.entry(term, |entry| match &entry.node.kind {
            Kind::Const(value) => Some(value.clone()),
            _ => None,
        })
    }

    pub fn value_u64(&self, term: Term) -> Option<u64> {
        self.value(term)?.to_u64()
    }

    pub fn is_const(&self, term: Term) -> bool {
        self.entry(term, |entry| entry.constant_leaves == 1)
    }

    pub fn selects_constants(&self, term: Term) -> bool {
        self.entry(term, |entry| entry.constant_leaves > 1)
    }

    pub fn symbol(&self, term: Term) -> Option<Symbol> {
        self.entry(term, |entry| match entry.node.kind {
            Kind::Apply(symbol) => Some(symbol),
            _ => None,
        })
    }

    /// `Role::Plain` for all but symbols.
    pub fn role(&self, term: Term) -> Role {
        self.symbol(term).map_or(Role::Plain, |symbol| symbol.role)
    }

    pub fn constant(&self, value: ApInt) -> Term {
        self.intern(Node { width: value.width(), kind: Kind::Const(value), args: Args::new() })
    }

    pub fn int(&self, width: u32, value: u64) -> Term {
        self.constant(ApInt::new(width, value.into()))
    }

    pub fn zero(&self, width: u32) -> Term {
        self.int(width, 0)
    }

    pub fn ones(&self, width: u32) -> Term {
        self.constant(ApInt::ones(width))
    }

    pub fn bool(&self, value: bool) -> Term {
        if value { TRUE } else { FALSE }
    }

    pub fn apply(&self, symbol: Symbol, width: u32, args: &[Term]) -> Term {
        self.raw(Kind::Apply(symbol), width, args)
    }

    /// A node exactly as given.
    fn raw(&self, kind: Kind, width: u32, args: &[Term]) -> Term {
        self.intern(Node { kind, width, args: args.into() })
    }

    fn intern(&self, node: Node) -> Term {
        self.looks.set(self.looks.get() + 4);
        let tables = &mut *self.tables.borrow_mut();
        if let Some(&term) = tables.ids.get(&node) {
            return term;
        }
        let term = Term(tables.entries.len() as u32);
        let entry = describe(node.clone(), &tables.entries);
        tables.entries.push(entry);
        tables.ids.insert(node, term);
        term
    }

    /// Folds an operation on constants, and moves one into a selection among constants.
    fn folded(&self, kind: &Kind, width: u32, args: &[Term]) -> Option<Term> {
        let mut selection = None;
        for (position, &arg) in args.iter().enumerate() {
            match self.entry(arg, |entry| entry.constant_leaves) {
                1 => {}
                2.. if selection.is_none() => selection = Some(position),
                _ => return None,
            }
        }
        let Some(position) = selection else {
            let values: SmallVec<[ApInt; 3]> = args.iter().filter_map(|&arg| self.value(arg)).collect();
            let values: SmallVec<[&ApInt; 3]> = values.iter().collect();
            return Some(self.constant(fold(kind, width, &values)));
        };
        let ite = self.node(args[position]).args;
        let arm = |arm: Term| {
            let mut args = Args::from(args);
            args[position] = arm;
            self.folded(kind, width, &args)
        };
        Some(self.ite(ite[0], arm(ite[1])?, arm(ite[2])?))
    }

    /// Builds any node in normal form.
    pub fn build(&self, kind: &Kind, width: u32, args: &[Term]) -> Term {
        match *kind {
            Kind::Const(_) | Kind::Apply(_) => self.raw(kind.clone(), width, args),
            Kind::Not => self.not(args[0]),
            Kind::And => self.all(args.iter().copied()),
            Kind::Xor => self.parity(args),
            Kind::Add => self.sum(args),
            Kind::Mul => self.product(args),
            Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem => self.divide(kind.clone(), args[0], args[1]),
            Kind::Shl | Kind::LShr | Kind::AShr => self.shift(kind.clone(), args[0], args[1]),
            Kind::Concat => self.concat(args),
            Kind::Extract(low) => self.extract(args[0], low, width),
            Kind::SExt => self.sext(args[0], width),
            Kind::Eq => self.eq(args[0], args[1]),
            Kind::Ult => self.ult(args[0], args[1]),
            Kind::Slt => self.slt(args[0], args[1]),
            Kind::Ite => self.ite(args[0], args[1], args[2]),
            Kind::MulOverflows(signedness) => self.mul_overflows(signedness, args[0], args[1]),
            Kind::Float(op, format) => self.float(op, format, width, args),
            Kind::NanOr(format) => self.nan_or(format, args[0], args[1]),
        }
    }

    /// The terms below `roots`, in topological order.
    pub fn cone(&self, roots: &[Term]) -> Vec<Term> {
        self.cone_where(roots, |_| true)
    }

    /// The terms below `roots` that mention one of `kinds`, in topological order.
    pub fn cone_mentioning(&self, roots: &[Term], kinds: Marks) -> Vec<Term> {
        self.cone_where(roots, |entry| entry.mentions.intersects(kinds))
    }

    fn cone_where(&self, roots: &[Term], keep: impl Fn(&Entry) -> bool) -> Vec<Term> {
        let tables = self.tables.borrow();
        let mut seen = FxHashSet::default();
        let mut cone = Vec::new();
        let mut pending = roots.to_vec();
        while let Some(term) = pending.pop() {
            let entry = &tables.entries[term.0 as usize];
            if keep(entry) && seen.insert(term) {
                cone.push(term);
                pending.extend(&entry.node.args);
            }
        }
        self.looks.set(self.looks.get() + 4 * cone.len());
        cone.sort_unstable();
        cone
    }

    /// Rebuilds `roots` in place. `replace` sees each term of `cone` with its rebuilt arguments, and may put
    /// another term in its stead.
    pub fn rewrite(&self, roots: &mut [Term], cone: &[Term], mut replace: impl FnMut(Term, &Node) -> Option<Term>) {
        let mut rebuilt: FxHashMap<Term, Term> = FxHashMap::default();
        for &term in cone {
            let mut node = self.node(term);
            let mut changed = false;
            for arg in &mut node.args {
                if let Some(&new) = rebuilt.get(arg) {
                    (*arg, changed) = (new, true);
                }
            }
            let new = replace(term, &node).or_else(|| changed.then(|| self.build(&node.kind, node.width, &node.args)));
            if let Some(new) = new.filter(|&new| new != term) {
                rebuilt.insert(term, new);
            }
        }
        for root in roots {
            *root = rebuilt.get(root).copied().unwrap_or(*root);
        }
    }
}

/// Operations are moved into selections among at most this many constants.
const MAX_CONSTANT_LEAVES: u8 = 12;

fn describe(node: Node, entries: &[Entry]) -> Entry {
    let arg = |index: usize| &entries[node.args[index].0 as usize];
    let args = || (0..node.args.len()).map(arg);
    let active = || args().map(|entry| entry.active_bits);
    let divisor =
        || if let Kind::Const(value) = &arg(1).node.kind { Some(value).filter(|it| !it.is_zero()) } else { None };
    let own = if let Kind::Apply(symbol) = node.kind { symbol.marks } else { Marks::empty() };
    let active_bits = match &node.kind {
        Kind::Const(value) => value.active_bits(),
        Kind::And => active().min().unwrap_or(0),
        Kind::Xor => active().max().unwrap_or(0),
        Kind::Add => active().max().unwrap_or(0) + node.args.len().next_power_of_two().ilog2(),
        Kind::Mul => active().fold(0, u32::saturating_add),
        Kind::Ite => arg(1).active_bits.max(arg(2).active_bits),
        Kind::URem if divisor().is_some() => arg(0).active_bits.min(arg(1).active_bits),
        Kind::UDiv if divisor().is_some() => (arg(0).active_bits + 1).saturating_sub(arg(1).active_bits),
        Kind::LShr | Kind::URem => arg(0).active_bits,
        Kind::Concat => node.width - (arg(0).node.width - arg(0).active_bits),
        Kind::Extract(low) => arg(0).active_bits.saturating_sub(*low),
        _ => node.width,
    };
    let constant_leaves = match node.kind {
        Kind::Const(_) => 1,
        Kind::Ite if arg(1).constant_leaves > 0 && arg(2).constant_leaves > 0 => {
            Some(arg(1).constant_leaves + arg(2).constant_leaves).filter(|&n| n <= MAX_CONSTANT_LEAVES).unwrap_or(0)
        }
        _ => 0,
    };
    let mentions = args().fold(own, |all, entry| all | entry.mentions);
    Entry { mentions, active_bits: active_bits.min(node.width), constant_leaves, node }
}
