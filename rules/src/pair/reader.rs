//! Reading the two functions of a pair as one rule.

use super::paths::Paths;
use crate::branches::Guard;
use crate::builtin::{Builtin, Property};
use crate::flow::Side;
use crate::opcode::Opcode;
use crate::print::Printer;
use crate::rule::{Annotation, Clause, Id, Kind, Length, Literal, Place, Rule, Ty};
use crate::typing::Typing;
use gepard_ir::{
    ApInt, Attribute, AttributeKind, CastOp, ConstId, ConstKind, Flags, FloatKind, Function, IntPredicate, Module,
    Param, Type, TypeId,
};
use rustc_hash::FxHashMap;

/// `%C`, `%C1`, `%C_mask` and `%c1`, but for a `%c1` that is a condition.
fn is_constant_name(name: &str, ty: Ty) -> bool {
    let rest = name.get(1..).unwrap_or_default();
    match name.chars().next() {
        Some('C') => !rest.starts_with(char::is_lowercase),
        Some('c') => ty != Ty::BOOL && rest.bytes().all(|it| it.is_ascii_digit()),
        _ => false,
    }
}

/// `None` for a NaN, whose payload a rule cannot spell.
fn float_value(bits: &ApInt, kind: FloatKind) -> Option<f64> {
    let bits = bits.to_u64()?;
    let value = match kind {
        FloatKind::Half => {
            let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
            let magnitude = match exponent {
                0 => fraction * 2f64.powi(-24),
                31 => {
                    if fraction == 0.0 {
                        f64::INFINITY
                    } else {
                        f64::NAN
                    }
                }
                _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
            };
            if bits >> 15 == 1 { -magnitude } else { magnitude }
        }
        FloatKind::BFloat => f32::from_bits((bits as u32) << 16).into(),
        FloatKind::Float => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    (!value.is_nan()).then_some(value)
}

pub(super) struct Reader<'m> {
    pub module: &'m Module,
    pub rule: Rule,
    /// The instructions so far by what they compute, so that the target reuses what it has in common with the source.
    pub shared: FxHashMap<String, Id>,
    /// Whether globals and expressions over them count as literals. In a rule they cannot, since it has no globals.
    takes_any_constant: bool,
}

/// What one function does.
#[derive(Default)]
pub(super) struct Reading {
    pub result: Option<Id>,
    pub stores: Vec<Id>,
    pub clauses: Vec<Clause>,
    /// What it branches on.
    pub conditions: Vec<Id>,
    /// Where each instruction that may trap stands.
    pub placed: Vec<(Id, Option<Guard>)>,
}

/// The error says why it is no rule.
pub(super) fn read(module: &Module, rule: Rule, [source, target]: [&Function; 2]) -> Result<Rule, String> {
    let signature = |function: &Function| (function.ret, function.params.iter().map(|it| it.ty).collect::<Vec<_>>());
    if signature(source) != signature(target) {
        return Err("the two signatures differ".into());
    }
    if [source, target].iter().any(|it| !it.ret_attributes.0.is_empty() || !it.attributes.0.is_empty()) {
        return Err("a function has attributes".into());
    }
    let mut reader = Reader { module, rule, shared: FxHashMap::default(), takes_any_constant: false };
    reader.parameters(&source.params, &target.params)?;
    let old = Paths::read(&mut reader, source)?;
    let first_new = reader.rule.nodes.len();
    let new = Paths::read(&mut reader, target)?;
    if new.clauses.iter().any(|clause| old.clauses.iter().all(|known| known.root != clause.root)) {
        return Err("the target assumes more than the source".into());
    }
    let results = reader.results([&old, &new], first_new, source.ret)?;
    reader.finish([old, new], results)
}

/// One function, as the source of a rule that has no target. Its root is a copy of its result.
pub(crate) fn read_function(module: &Module, function: &Function) -> Option<Rule> {
    let rule = Rule { layout: Some(module.layout.clone()), ..Rule::default() };
    let mut reader = Reader { module, rule, shared: FxHashMap::default(), takes_any_constant: true };
    for param in &function.params {
        let id = reader.add(Kind::Input, Vec::new(), param.name.as_deref()?, param.ty, 0).ok()?;
        reader.rule.defined.extend(param.attributes.has(AttributeKind::NoUndef).then_some(id));
    }
    let reading = Paths::read(&mut reader, function).ok()?;
    match reading.result {
        Some(result) => reader.add(Kind::Inst(Opcode::Copy, Flags::empty()), vec![result], "", function.ret, 0).ok()?,
        None => reader.rule.add_void(reader.rule[*reading.stores.last()?].args[1], Place::default()),
    };
    let source = (0..reader.rule.nodes.len()).filter(|&id| reader.rule.opcode(id).is_some()).collect();
    Some(Rule { source, clauses: reading.clauses, ..reader.rule })
}

impl Reader<'_> {
    pub fn add(&mut self, kind: Kind, args: Vec<Id>, name: &str, ty: TypeId, line: u32) -> Result<Id, String> {
        let is_pair = matches!(&kind, Kind::Inst(opcode, _) if opcode.returns_pair());
        let is_struct = matches!(self.module.types[ty], Type::Struct { .. });
        let scalar = Ty::of(self.module, self.module.types.scalar(ty)).filter(|_| is_pair == is_struct);
        let scalar = scalar.ok_or_else(|| format!("it has the type {}", self.module.type_text(ty)))?;
        if self.rule.nodes.len() >= Rule::MAX_NODES {
            return Err("it is too long".into());
        }
        let id = self.rule.add(kind, args, name, Place { line, column: 1 });
        self.rule.annotations.push((id, Annotation::Exact(scalar)));
        self.rule.vectors.extend(Length::of(self.module, ty).map(|length| (id, Some(length))));
        Ok(id)
    }

    pub fn literal(&self, id: ConstId) -> Result<Literal, String> {
        let (constant, text) = (&self.module.consts[id], self.module.const_text(id));
        let is_vector = self.module.types.scalar(constant.ty) != constant.ty;
        let literal = match (&constant.kind, &self.module.types[constant.ty]) {
            (ConstKind::Aggregate(lanes), _) if is_vector && lanes.iter().all(|it| *it == lanes[0]) => {
                Some(self.literal(lanes[0])?)
            }
            (ConstKind::Aggregate(lanes), _) if is_vector => {
                Some(Literal::Lanes(lanes.iter().map(|&lane| self.literal(lane)).collect::<Result<_, _>>()?))
            }
            (ConstKind::Other { keyword, operands, .. }, _) if keyword == "splat" => Some(self.literal(operands[0])?),
            (ConstKind::Zero, _) if is_vector => Some(Literal::Int(0)),
            (ConstKind::Int(value), _) if value.width() > 1 => value.to_i128().map(Literal::Int),
            (ConstKind::Float(bits), Type::Float(kind)) => float_value(bits, *kind).map(Literal::Float),
            (ConstKind::Int(_) | ConstKind::Zero | ConstKind::Undef | ConstKind::Poison, _) => None,
            _ if self.takes_any_constant => None,
            _ => return Err(format!("it has the constant {text}")),
        };
        Ok(literal.unwrap_or(Literal::Verbatim(text)))
    }

    /// They become the first nodes, and what the source's attributes say of them becomes a precondition.
    fn parameters(&mut self, source: &[Param], target: &[Param]) -> Result<(), String> {
        for (position, param) in source.iter().enumerate() {
            let name = param.name.clone().unwrap_or_else(|| position.to_string());
            let ty = Ty::of(self.module, self.module.types.scalar(param.ty));
            let kind = if ty.is_some_and(|ty| is_constant_name(&name, ty)) { Kind::Constant } else { Kind::Input };
            self.add(kind, Vec::new(), &name, param.ty, self.rule.place.line)?;
        }
        for (id, (param, other)) in source.iter().zip(target).enumerate() {
            let has_more = other.attributes.0.iter().any(|it| !param.attributes.0.contains(it));
            if has_more || param.attributes.0.iter().any(|it| self.assume(id, it, param.ty).is_none()) {
                return Err(format!("%{} has attributes", self.rule[id].name));
            }
        }
        Ok(())
    }

    fn assume(&mut self, id: Id, attribute: &Attribute, ty: TypeId) -> Option<()> {
        let place = self.rule.place;
        let facts: Vec<(Builtin, Option<&ApInt>)> = match attribute {
            Attribute::Flag(AttributeKind::NoUndef) => {
                self.rule.defined.push(id);
                Vec::new()
            }
            Attribute::NoFpClass(classes) => vec![(Builtin::Property(Property::NoneOf((*classes).into())), None)],
            Attribute::Range(low, high) => {
                let (from, to) = (low.to_i128()?, high.to_i128()?);
                let [at_least, below] = match (from, to) {
                    (..0, 0..) => [IntPredicate::Sge, IntPredicate::Slt],
                    _ if from < to || from >= 0 && to < 0 => [IntPredicate::Uge, IntPredicate::Ult],
                    _ => return None,
                };
                let lower = (from != 0).then_some((Builtin::Compare(at_least), Some(low)));
                lower.into_iter().chain([(Builtin::Compare(below), Some(high))]).collect()
            }
            _ => return None,
        };
        for (builtin, bound) in facts {
            let mut args = vec![id];
            if let Some(bound) = bound {
                args.push(
                    self.add(Kind::Literal(Literal::Int(bound.to_i128()?)), Vec::new(), "", ty, place.line).ok()?,
                );
            }
            let root = self.rule.add(Kind::Builtin(builtin), args, "", place);
            self.rule.clauses.push(Clause { root, text: String::new() });
        }
        Some(())
    }

    /// The root and its replacement, each the last node of its side.
    fn results(&mut self, [old, new]: [&Reading; 2], first_new: Id, ty: TypeId) -> Result<[Id; 2], String> {
        let place = self.rule.place;
        let Some((mut root, mut replacement)) = old.result.zip(new.result) else {
            let pointer = self.rule[*old.stores.last().ok_or("it neither returns nor stores anything")?].args[1];
            return Ok([(); 2].map(|()| self.rule.add_void(pointer, place)));
        };
        let copy = Kind::Inst(Opcode::Copy, Flags::empty());
        let is_kept = self.rule.opcode(root).is_none() || self.rule.cone([replacement]).contains(&root);
        if old.stores.last().is_some_and(|&store| is_kept || store > root) {
            root = self.add(copy.clone(), vec![root], "result", ty, place.line)?;
        } else if is_kept || self.rule.opcode(root).is_some_and(Opcode::returns_pair) {
            return Err("the source's result is no instruction that the target does without".into());
        }
        if replacement < first_new || self.rule.opcode(replacement).is_none() || new.stores.last() > Some(&replacement)
        {
            replacement = self.add(copy, vec![replacement], &self.rule[root].name.clone(), ty, place.line)?;
        }
        Ok([root, replacement])
    }

    fn finish(self, [old, new]: [Reading; 2], [root, replacement]: [Id; 2]) -> Result<Rule, String> {
        let mut rule = self.rule;
        let instructions = |rule: &Rule, reading: &Reading, result: Id| {
            let cone = rule.cone(reading.stores.iter().copied().chain([result]));
            Vec::from_iter(cone.into_iter().filter(|&id| rule.opcode(id).is_some()))
        };
        let matched = instructions(&rule, &old, root);
        rule.source = matched.iter().copied().filter(|&id| id == root || !rule.is_constant(id)).collect();
        rule.target = instructions(&rule, &new, replacement).into_iter().filter(|id| !matched.contains(id)).collect();
        rule.ties.push((root, replacement));
        rule.clauses.extend(old.clauses.iter().cloned());
        let live = rule.live();
        if let Some(unused) = (0..rule.nodes.len()).find(|&id| rule.opcode(id).is_some() && !live.contains(&id)) {
            return Err(format!("{} is never used", rule.label(unused)));
        }
        for (side, reading, excused) in [(Side::Source, &old, &[][..]), (Side::Target, &new, &old.conditions)] {
            let (guards, needed) = (rule.guards(side), rule.cone(rule.ends(side)));
            let is_moved =
                |&&(id, guard): &&(Id, Option<Guard>)| guards.iter().find(|it| it.0 == id).map(|it| it.1) != guard;
            if let Some(&(moved, _)) = reading.placed.iter().filter(|it| needed.contains(&it.0)).find(is_moved) {
                return Err(format!("{} may trap, and does not stand where it is needed", rule.label(moved)));
            }
            let decides = |&condition: &Id| needed.iter().any(|&id| rule.condition_of(id) == Some(condition));
            if !reading.conditions.iter().all(|it| decides(it) || excused.contains(it)) {
                return Err("a branch decides nothing".into());
            }
        }
        let length = |id: Id| rule.vectors.iter().find(|it| it.0 == id).map(|it| it.1);
        if let Some(&cast) = live.iter().find(|&&id| {
            rule.opcode(id) == Some(&Opcode::Cast(CastOp::BitCast)) && length(id) != length(rule[id].args[0])
        }) {
            return Err(format!("{} changes the number of lanes", rule.label(cast)));
        }
        // What works lane by lane holds for vectors of any length if it holds for one lane.
        if live.iter().all(|&id| rule[id].kind.is_plain()) {
            rule.vectors.clear();
        }
        Typing::new(&rule).map_err(|error| error.message)?;
        let printer = Printer::new(&rule);
        let text =
            |clause: &Clause| printer.as_ref().and_then(|it| it.expression(clause.root)).unwrap_or("nofpclass".into());
        let clauses = rule
            .clauses
            .iter()
            .map(|it| Clause { text: if it.text.is_empty() { text(it) } else { it.text.clone() }, ..*it });
        Ok(Rule { clauses: clauses.collect(), ..rule.clone() })
    }
}
