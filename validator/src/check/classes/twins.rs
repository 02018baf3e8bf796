//! Which instructions the pass took from a function, and which it added.
//!
//! Names need not survive a pass, so instructions are counted by their looks. Where several look alike and some are
//! gone, each of them may be.

use super::body::Body;
use crate::term::Key;
use gepard_ir::{Inst, InstId, Op, Value};
use rustc_hash::FxHashMap;

/// The looks of one function.
#[derive(Default)]
struct Census {
    /// What tells an instruction from the others: its name, or its look and how many had that before it.
    labels: FxHashMap<InstId, Key>,
    /// Of each look, of each look under a name, of each wording, and of each use of a label.
    counts: FxHashMap<Key, usize>,
}

fn kind(body: &Body, inst: &Inst) -> Key {
    Key::of(inst.op.keyword()).named(&body.module.type_text(inst.ty))
}

fn outline(body: &Body, value: Value) -> Key {
    match value {
        Value::Param(index) => Key::of("parameter").then(index.into()),
        Value::Inst(id) => kind(body, &body.function.insts[id]),
        Value::Const(id) => Key::of(&body.module.const_text(id)),
        Value::Special(_) => Key::default(),
    }
}

/// Flags, attributes and metadata are no part of it.
fn look(body: &Body, id: InstId) -> Key {
    let inst = &body.function.insts[id];
    inst.operands.iter().fold(kind(body, inst), |key, &operand| key.then(outline(body, operand).0))
}

fn named_look(body: &Body, id: InstId) -> Option<Key> {
    Some(look(body, id).named(body.function.insts[id].name.as_deref()?))
}

impl Census {
    fn new(body: &Body) -> Self {
        let mut census = Self::default();
        for (id, inst) in body.instructions() {
            let look = look(body, id);
            let by_order = look.then(census.count(look) as u64);
            census.labels.insert(id, inst.name.as_deref().map_or(by_order, |name| kind(body, inst).named(name)));
            census.add([look].into_iter().chain(named_look(body, id)).collect());
        }
        for (id, inst) in body.instructions() {
            let uses = (0..inst.operands.len()).map(|position| census.usage(body, id, position));
            census.add(uses.chain([census.wording(body, id)]).collect());
        }
        census
    }

    fn add(&mut self, keys: Vec<Key>) {
        keys.into_iter().for_each(|key| *self.counts.entry(key).or_default() += 1);
    }

    fn count(&self, key: Key) -> usize {
        self.counts.get(&key).copied().unwrap_or(0)
    }

    fn label(&self, body: &Body, value: Value) -> Key {
        let label = if let Value::Inst(id) = value { self.labels.get(&id).copied() } else { None };
        label.unwrap_or_else(|| outline(body, value))
    }

    fn usage(&self, body: &Body, user: InstId, position: usize) -> Key {
        let inst = &body.function.insts[user];
        let position_key = if matches!(inst.op, Op::Phi { .. }) { 0 } else { position as u64 };
        kind(body, inst).named("uses").then(position_key).then(self.label(body, inst.operands[position]).0)
    }

    /// Its kind, with the label of each operand.
    fn wording(&self, body: &Body, id: InstId) -> Key {
        let inst = &body.function.insts[id];
        inst.operands.iter().fold(kind(body, inst).named("reads"), |key, &it| key.then(self.label(body, it).0))
    }

    /// Whether `other` may lack this instruction of `body`.
    fn has_alone(&self, other: &Self, body: &Body, id: InstId) -> bool {
        let look = look(body, id);
        self.count(look) > other.count(look) && named_look(body, id).is_none_or(|named| other.count(named) == 0)
    }
}

/// A function of the source, and what became of it.
pub struct Twins<'m> {
    pub source: Body<'m>,
    pub target: Body<'m>,
    before: Census,
    after: Census,
}

impl<'m> Twins<'m> {
    pub fn new(source: Body<'m>, target: Body<'m>) -> Self {
        Self { before: Census::new(&source), after: Census::new(&target), source, target }
    }

    pub fn is_gone(&self, id: InstId) -> bool {
        self.before.has_alone(&self.after, &self.source, id)
    }

    pub fn has_lost_use(&self, user: InstId, position: usize) -> bool {
        let usage = self.before.usage(&self.source, user, position);
        self.before.count(usage) > self.after.count(usage)
    }

    pub fn new_instructions(&self) -> impl Iterator<Item = (InstId, &'m Inst)> {
        self.target.instructions().filter(|(id, _)| self.after.has_alone(&self.before, &self.target, *id))
    }

    /// Whether a pointer of the target is plainly from another parameter or global than these of the source.
    pub fn is_unrelated(&self, pointer: Value, others: &[Value]) -> bool {
        let origin = |body: &Body, pointer| {
            Some(body.root(pointer)).filter(|it| !matches!(it, Value::Inst(_))).map(|it| outline(body, it))
        };
        let differs = |&other: &Value| matches!([origin(&self.target, pointer), origin(&self.source, other)], [Some(a), Some(b)] if a != b);
        // The parameters of an inlined function are not its caller's.
        self.source.function.params.len() == self.target.function.params.len() && others.iter().all(differs)
    }

    /// The instructions of the target that newly use these values of the source, and those that move or take apart
    /// what they give.
    pub fn new_users(&self, values: &[Value]) -> Vec<InstId> {
        use gepard_ir::BinaryOp::{And, LShr, Or, Shl};
        let (source, target) = (&self.source, &self.target);
        let with_roots = values.iter().flat_map(|&value| [value, source.root(value)]);
        let labels: Vec<Key> = with_roots.map(|value| self.before.label(source, value)).collect();
        let is_sought = |operand: Value| {
            [operand, target.root(operand)].into_iter().any(|it| labels.contains(&self.after.label(target, it)))
        };
        let is_new_user = |(id, inst): &(InstId, &Inst)| {
            let wording = self.after.wording(target, *id);
            inst.operands.iter().any(|&it| is_sought(it)) && self.after.count(wording) > self.before.count(wording)
        };
        let mut found: Vec<InstId> = target.instructions().filter(is_new_user).map(|(id, _)| id).collect();
        for (id, inst) in self.new_instructions() {
            let moves = matches!(
                inst.op,
                Op::Cast(..) | Op::Binary(And | Or | Shl | LShr, _) | Op::ExtractElement | Op::Store(_)
            );
            if moves
                && !found.contains(&id)
                && inst.operands.iter().any(|it| matches!(it, Value::Inst(operand) if found.contains(operand)))
            {
                found.push(id);
            }
        }
        found
    }
}
