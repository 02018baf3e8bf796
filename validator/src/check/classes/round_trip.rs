//! `inttoptr-round-trip`: a pointer that was made from the address of another becomes that one.

use super::body::{Body, Kind, MAX_DEPTH};
use super::{Class, Editor, Fold, Twins};
use gepard_ir::{CastOp, ConstId, ConstKind, InstId, Module, Op, Value};
use rustc_hash::FxHashMap;

pub fn find<'m>(twins: &'m Twins) -> Vec<Fold<'m>> {
    let body = &twins.source;
    let mut folds = Vec::new();
    for (id, inst) in body.instructions() {
        let is_made = matches!(inst.op, Op::Cast(CastOp::IntToPtr, _) | Op::Load(_));
        if is_made && body.holds_pointers(Value::Inst(id)) && twins.is_gone(id) {
            folds.extend(of_instruction(body, id));
        }
        for (position, &operand) in inst.operands.iter().enumerate() {
            if let Value::Const(constant) = operand
                && let Some(pointer) = round_trip_within(body.module, constant, MAX_DEPTH)
                && twins.has_lost_use(id, position)
            {
                folds.push(Fold::new(Class::InttoptrRoundTrip, vec![id], vec![Value::Const(pointer)], move |editor| {
                    fold_constants(editor, id);
                }));
                break;
            }
        }
    }
    folds
}

/// A pointer whose address a number may depend on.
struct Origin {
    pointer: Value,
    /// What takes its address, if that is an instruction.
    taken_by: Option<InstId>,
    /// Whether the number is only moved on its way.
    is_moved: bool,
}

/// Which operands an operation passes on unchanged.
fn moved_operands(op: &Op, count: usize) -> std::ops::Range<usize> {
    match op {
        Op::Select(_) => 1..3,
        Op::Phi { .. } => 0..count,
        Op::Freeze | Op::ExtractElement => 0..1,
        Op::InsertElement | Op::ShuffleVector(_) => 0..2,
        _ => 0..0,
    }
}

fn origins(body: &Body, made: InstId) -> Vec<Origin> {
    let (mut found, mut seen, mut pending) = (Vec::new(), Vec::new(), vec![(Value::Inst(made), true)]);
    while let Some((value, is_moved)) = pending.pop() {
        let Some((op, operands)) = body.operation(value).filter(|_| !seen.contains(&value)) else { continue };
        seen.push(value);
        let taken_by = if let Value::Inst(id) = value { Some(id) } else { None };
        match op {
            Op::Cast(CastOp::PtrToInt, _) => found.push(Origin { pointer: operands[0], taken_by, is_moved }),
            Op::Load(_) => {
                let Some(load) = body.accesses.iter().find(|access| Some(access.inst) == taken_by) else { continue };
                for store in body.accesses.iter().filter(|it| it.kind == Kind::Store && it.place == load.place) {
                    match store.value {
                        Some(number) if !body.holds_pointers(number) => pending.push((number, false)),
                        Some(pointer) if !body.holds_pointers(value) => {
                            found.push(Origin { pointer, taken_by: Some(store.inst), is_moved: false });
                        }
                        _ => {}
                    }
                }
            }
            Op::Call(_) | Op::Invoke { .. } if body.holds_pointers(value) => {}
            _ => {
                let moved = if taken_by == Some(made) { 0..1 } else { moved_operands(op, operands.len()) };
                let numbers = operands.into_iter().enumerate().filter(|(_, operand)| !body.holds_pointers(*operand));
                pending.extend(numbers.map(|(position, operand)| (operand, is_moved && moved.contains(&position))));
            }
        }
    }
    found
}

/// The rival folds of an `inttoptr`, or of a load of a pointer that was stored as a number.
fn of_instruction<'m>(body: &'m Body, made: InstId) -> Vec<Fold<'m>> {
    let (moved, computed): (Vec<_>, Vec<_>) = origins(body, made).into_iter().partition(|origin| origin.is_moved);
    let named = |origins: &[&Origin]| [made].into_iter().chain(origins.iter().filter_map(|it| it.taken_by)).collect();
    let mut folds = Vec::new();
    if !moved.is_empty() {
        let (instructions, uses) = (named(&Vec::from_iter(&moved)), moved.iter().map(|it| it.pointer).collect());
        folds.push(Fold::new(Class::InttoptrRoundTrip, instructions, uses, move |editor| {
            let number = body.function.insts[made].operands[0];
            let element = body.module.types.scalar(body.function.insts[made].ty);
            let pointer = Mirror { body, element, done: FxHashMap::default() }.of(editor, number, made);
            editor.wrap(made, |_, _| pointer);
        }));
    }
    let fits =
        |it: &&Origin| body.is_available(it.pointer, made) && body.type_of(it.pointer) == body.function.insts[made].ty;
    for origin in computed.iter().filter(fits) {
        let pointer = origin.pointer;
        folds.push(Fold::new(Class::InttoptrRoundTrip, named(&[origin]), vec![pointer], move |editor| {
            editor.wrap(made, |editor, old| editor.if_equal(old, pointer));
        }));
    }
    folds
}

/// Moves pointers as the function moves their addresses.
struct Mirror<'m> {
    body: &'m Body<'m>,
    /// The type of one pointer.
    element: gepard_ir::TypeId,
    done: FxHashMap<InstId, Value>,
}

impl Mirror<'_> {
    /// The pointer for a number that is used at `point`.
    fn of(&mut self, editor: &mut Editor, number: Value, point: InstId) -> Value {
        let body = self.body;
        let ty = editor.module.types.with_element(body.type_of(number), self.element);
        let is_wide =
            |space| body.module.types.int_bits(body.type_of(number)) >= Some(body.module.layout.pointer_bits(space));
        match (number, body.operation(number)) {
            (_, Some((Op::Cast(CastOp::PtrToInt, _), operands)))
                if body.type_of(operands[0]) == ty
                    && matches!(body.module.types[self.element], gepard_ir::Type::Ptr(space) if is_wide(space)) =>
            {
                operands[0]
            }
            (Value::Inst(id), _) if self.done.contains_key(&id) => self.done[&id],
            (Value::Inst(id), Some((op, operands))) if !moved_operands(op, operands.len()).is_empty() => {
                let copy = editor.before(id).insert(gepard_ir::Inst::new(op.clone(), ty, operands.clone()));
                self.done.insert(id, Value::Inst(copy));
                for position in moved_operands(op, operands.len()) {
                    let point = if matches!(op, Op::Phi { .. }) { body.point_of_use(id, position) } else { copy };
                    editor.function.insts[copy].operands[position] = self.of(editor, operands[position], point);
                }
                Value::Inst(copy)
            }
            _ => editor.before(point).cast(CastOp::IntToPtr, number, ty),
        }
    }
}

/// The pointer that the constant is a round trip of.
fn round_trip(module: &Module, id: ConstId) -> Option<ConstId> {
    let operand = |id: ConstId, wanted: CastOp| match &module.consts[id].kind {
        ConstKind::Expr { op: Op::Cast(op, _), operands } if *op == wanted => Some(operands[0]),
        _ => None,
    };
    let pointer = operand(operand(id, CastOp::IntToPtr)?, CastOp::PtrToInt)?;
    (module.consts[pointer].ty == module.consts[id].ty).then_some(pointer)
}

fn round_trip_within(module: &Module, id: ConstId, depth: usize) -> Option<ConstId> {
    let mut parts = module.consts[id].kind.parts().iter().filter(|_| depth > 0);
    round_trip(module, id).or_else(|| parts.find_map(|&part| round_trip_within(module, part, depth - 1)))
}

fn without_round_trips(module: &mut Module, id: ConstId, depth: usize) -> ConstId {
    let id = round_trip(module, id).unwrap_or(id);
    let mut constant = module.consts[id].clone();
    if let (ConstKind::Aggregate(parts) | ConstKind::Expr { operands: parts, .. }, 1..) = (&mut constant.kind, depth) {
        parts.iter_mut().for_each(|part| *part = without_round_trips(module, *part, depth - 1));
    }
    module.consts.intern(constant.ty, constant.kind)
}

fn fold_constants(editor: &mut Editor, user: InstId) {
    for operand in &mut editor.function.insts[user].operands {
        if let Value::Const(constant) = operand {
            *constant = without_round_trips(editor.module, *constant, MAX_DEPTH);
        }
    }
}
