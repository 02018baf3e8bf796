//! The shapes of the rewrites that a pass made: the measure of what a campaign has reached, and its feedback.
//!
//! LLVM keeps the names of the values that it leaves alone, and mostly hands a name on to the value that replaces it. So
//! instructions of one name are twins, and a rewrite is a difference between twins: in the instruction itself, or in an
//! operand that has been replaced. Its shape has the operations, their flags and the classes of their constants, one
//! level deep. It has no names, widths or exact constants, so that one fold has few shapes. Removing dead code is none.

use std::collections::BTreeSet;

use gepard_ir::{BlockId, ConstKind, Flags, Function, Inst, InstId, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::text::stable_hash;

/// The hash of a pipeline above that of a rewrite's shape. It is the same on every machine.
pub(crate) type Rewrite = u64;

pub(crate) fn pipeline_hash(rewrite: Rewrite) -> u32 {
    (rewrite >> 32) as u32
}

/// The distinct rewrites by which `passes` turned `source` into the module that it printed. `None` if that cannot be read.
pub(crate) fn rewrites(passes: &str, source: &Module, printed: &str) -> Option<Vec<Rewrite>> {
    let target = gepard_ir::parse(printed).ok()?;
    Some(of_pipeline(passes, shapes(source, &target).iter().map(|shape| stable_hash(shape))))
}

pub(super) fn of_pipeline(passes: &str, shapes: impl IntoIterator<Item = u32>) -> Vec<Rewrite> {
    let pipeline = u64::from(stable_hash(passes)) << 32;
    shapes.into_iter().map(|shape| pipeline | u64::from(shape)).collect()
}

fn shapes(source: &Module, target: &Module) -> BTreeSet<String> {
    let mut shapes = BTreeSet::new();
    for (id, before) in source.functions().filter(|(_, function)| !function.is_declaration()) {
        let Some(after) = target.find_global(&source.globals[id].name).and_then(|id| target.globals[id].function())
        else {
            shapes.insert("function removed".to_owned());
            continue;
        };
        let attributes = |function: &Function| {
            let lists = [&function.attributes, &function.ret_attributes].into_iter();
            let lists = lists.chain(function.params.iter().map(|param| &param.attributes));
            lists.flat_map(|list| &list.0).map(|attribute| attribute.name().to_owned()).collect::<BTreeSet<_>>()
        };
        shapes.extend(attributes(after).difference(&attributes(before)).map(|name| format!("inferred {name}")));
        if before.params.len() != after.params.len() {
            shapes.insert(format!("parameters {:?}", after.params.len().cmp(&before.params.len())));
        }
        compare(&Side::new(source, before), &Side::new(target, after), &mut shapes);
    }
    shapes
}

fn compare(before: &Side, after: &Side, shapes: &mut BTreeSet<String>) {
    let mut add = |old: String, new: String| shapes.extend([format!("{old} -> {new}")]);
    for (key, &(block, id)) in &before.by_key {
        let old = &before.function.insts[id];
        let Some(&(new_block, new_id)) = after.by_key.get(key) else {
            // A value that is gone shows where it was used.
            if matches!(key, Key::Effect(..)) && !old.op.is_terminator() {
                add(before.pattern(old, after), "removed".to_owned());
            }
            continue;
        };
        let new = &after.function.insts[new_id];
        if before.label(block) != after.label(new_block) {
            add(before.head(old), "moved".to_owned());
        }
        let mut is_rewritten = before.head(old) != after.head(new) || old.operands.len() != new.operands.len();
        if !is_rewritten {
            for (&was, &is) in old.operands.iter().zip(&new.operands) {
                match before.lacking_twin(was, after) {
                    Some(replaced) => add(before.pattern(replaced, after), after.replacement(is, before)),
                    None => is_rewritten |= !before.is_same(was, after, is),
                }
            }
        }
        if is_rewritten {
            add(before.pattern(old, after), after.pattern(new, before));
        }
    }
    for (key, &(_, id)) in &after.by_key {
        if matches!(key, Key::Effect(..)) && !before.by_key.contains_key(key) {
            add("nothing".to_owned(), after.pattern(&after.function.insts[id], before));
        }
    }
}

/// What an instruction shares with its twin.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Value(&'a str),
    /// For one without a result: its block, its kind, and how many of that kind follow it there.
    Effect(Option<&'a str>, &'static str, usize),
}

struct Side<'a> {
    module: &'a Module,
    function: &'a Function,
    by_key: FxHashMap<Key<'a>, (BlockId, InstId)>,
}

impl<'a> Side<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Self {
        let mut by_key = FxHashMap::default();
        for &block in &function.order {
            let (label, mut later) = (function.blocks[block].name.as_deref(), FxHashMap::default());
            for &id in function.blocks[block].insts.iter().rev() {
                let inst = &function.insts[id];
                let key = match (&inst.name, &module.types[inst.ty]) {
                    (Some(name), _) => Key::Value(name),
                    (None, Type::Void) => {
                        let kind = if inst.op.is_terminator() { "end" } else { inst.op.keyword() };
                        Key::Effect(label, kind, *later.entry(kind).and_modify(|count| *count += 1).or_insert(0))
                    }
                    (None, _) => continue,
                };
                by_key.insert(key, (block, id));
            }
        }
        Self { module, function, by_key }
    }

    fn label(&self, block: BlockId) -> Option<&str> {
        self.function.blocks[block].name.as_deref()
    }

    /// The instruction that `value` is, if `other` has none of its name.
    fn lacking_twin(&self, value: Value, other: &Side) -> Option<&Inst> {
        let Value::Inst(id) = value else { return None };
        let inst = &self.function.insts[id];
        inst.name.as_deref().is_none_or(|name| !other.by_key.contains_key(&Key::Value(name))).then_some(inst)
    }

    fn is_same(&self, ours: Value, other: &Side, theirs: Value) -> bool {
        match (ours, theirs) {
            (Value::Inst(ours), Value::Inst(theirs)) => {
                self.function.insts[ours].name == other.function.insts[theirs].name
            }
            (Value::Const(left), Value::Const(right)) => {
                match (&self.module.consts[left].kind, &other.module.consts[right].kind) {
                    (ConstKind::Int(left), ConstKind::Int(right)) => left == right,
                    _ => self.class(ours) == other.class(theirs),
                }
            }
            _ => ours == theirs,
        }
    }

    /// The operation with its predicate or intrinsic, and its flags.
    fn head(&self, inst: &Inst) -> String {
        let flags = inst.op.flags();
        let fast = if flags.intersects(Flags::FAST) { " fast" } else { "" };
        let names = flags.difference(Flags::FAST).iter_names().map(|(name, _)| format!(" {}", name.to_lowercase()));
        let predicate = match &inst.op {
            Op::ICmp(predicate, _) => format!(" {}", predicate.keyword()),
            Op::FCmp(predicate, _) => format!(" {}", predicate.keyword()),
            _ => String::new(),
        };
        format!("{}{predicate}{}{fast}", self.operation(inst), names.collect::<String>())
    }

    fn operation(&self, inst: &Inst) -> &str {
        let intrinsic = || {
            let name = self.module.callee_name(inst).strip_prefix("llvm.")?;
            // Each suffix that names a type has a digit.
            let typed = name.find(|character: char| character.is_ascii_digit());
            Some(typed.and_then(|at| name[..at].rfind('.')).map_or(name, |end| &name[..end]))
        };
        intrinsic().unwrap_or(inst.op.keyword())
    }

    /// An instruction and its first operands. Those that `other` lacks take part in the rewrite, and so are named.
    fn pattern(&self, inst: &Inst, other: &Side) -> String {
        const OPERANDS: usize = 3;
        let describe = |&value: &Value| match self.lacking_twin(value, other) {
            Some(inner) => self.operation(inner),
            None => self.class(value),
        };
        let operands = inst.operands.iter().skip(usize::from(inst.op.call().is_some())).take(OPERANDS);
        format!("{}({})", self.head(inst), operands.map(describe).collect::<Vec<_>>().join(", "))
    }

    fn replacement(&self, value: Value, other: &Side) -> String {
        self.lacking_twin(value, other).map_or_else(|| self.class(value).to_owned(), |inst| self.pattern(inst, other))
    }

    fn class(&self, value: Value) -> &'static str {
        let Value::Const(constant) = value else { return "value" };
        let mut kind = &self.module.consts[constant].kind;
        if let ConstKind::Aggregate(tracks) = kind
            && let [first, rest @ ..] = &tracks[..]
            && rest.iter().all(|track| track == first)
        {
            kind = &self.module.consts[*first].kind;
        }
        match kind {
            ConstKind::Zero => "0",
            ConstKind::Int(number) | ConstKind::Float(number) if number.is_zero() => "0",
            ConstKind::Int(number) if number.is_ones() => "-1",
            ConstKind::Int(number) if number.count_ones() == 1 => "2^n",
            ConstKind::Undef | ConstKind::Poison => "undefined",
            ConstKind::Expr { .. } => "expression",
            ConstKind::Global(_) => "value",
            _ => "constant",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, after: &str, expected: &[&str]) {
        let module = |body| gepard_ir::parse(&format!("define i8 @f(i8 %x, ptr %p) {{\n{body}\n}}")).unwrap();
        assert_eq!(Vec::from_iter(shapes(&module(before), &module(after))), expected);
    }

    #[test]
    fn a_fold_has_one_shape_whatever_surrounds_it() {
        let shape = ["mul(value, 2^n) -> shl(value, constant)"];
        check("%y = mul i8 %x, 8\nret i8 %y", "%y = shl i8 %x, 3\nret i8 %y", &shape);
        let around = |fold| format!("%a = xor i8 %x, 5\n%b = {fold}\n%c = sub i8 %b, %a\nret i8 %c");
        check(&around("mul i8 %a, 32"), &around("shl i8 %a, 5"), &shape);
    }

    #[test]
    fn a_replaced_value_shows_at_its_use() {
        check("%a = add i8 %x, 3\n%b = sub i8 %a, 3\nret i8 %b", "ret i8 %x", &["sub(add, constant) -> value"]);
    }

    #[test]
    fn a_dead_store_is_a_rewrite_and_a_dead_value_is_not() {
        check("%a = add i8 %x, 3\nret i8 %x", "ret i8 %x", &[]);
        let last = "store i8 %x, ptr %p\nret i8 %x";
        check(&format!("store i8 0, ptr %p\n{last}"), last, &["store(0, value) -> removed"]);
    }
}
