//! The same function at another integer width, on vectors, or under another data layout.
//!
//! Each instruction that works at any type gets the new one. The others, such as loads, branches and calls, keep
//! theirs, and conversions are put between the two kinds.

use super::site::Use;
use crate::build::emit::NO_FLAGS;
use crate::build::{Builder, Kind, Ty, Val};
use crate::features::LAYOUTS;
use gepard_ir::{ApInt, Attributes, CastOp, ConstId, ConstKind, DataLayout, Inst, InstId, Op, Type, TypeId, Value};

#[derive(Clone, Copy)]
enum Reshaping {
    Width { from: u32, to: u32 },
    Lanes(u32),
}

impl Reshaping {
    fn of(self, ty: Ty) -> Ty {
        match self {
            Self::Width { from, to } if ty.kind == Kind::Int(from) => ty.with_bits(to),
            Self::Lanes(lanes) if ty.is_number() && !ty.is_vector() => ty.vector(lanes),
            _ => ty,
        }
    }
}

impl Builder<'_> {
    pub(super) fn change_width(&mut self) -> Option<()> {
        let from = self.features.widths[0];
        let to = self.dice.weighted(&[(6, 8), (3, 4), (2, 1), (2, 2), (2, 3), (2, 5), (1, 7), (3, 16), (2, 32)]);
        let to = if self.dice.chance(15) { self.dice.pick(&[64, 9, 33, 65, 128]) } else { to };
        self.reshape(Reshaping::Width { from, to })
    }

    /// Folds ask the layout for the byte order, the width of an index, and which integers are native.
    pub(super) fn change_layout(&mut self) -> Option<()> {
        let layout = DataLayout::parse(self.dice.weighted(LAYOUTS)).ok()?;
        // LLVM would take the layout of the triple.
        self.module.triple.is_none().then(|| self.module.layout = layout)
    }

    pub(super) fn vectorize(&mut self) -> Option<()> {
        self.reshape(Reshaping::Lanes(self.dice.pick(&[2, 2, 2, 3, 4])))
    }

    fn reshape(&mut self, rule: Reshaping) -> Option<()> {
        let insts: Vec<(InstId, Inst)> = self.function.instructions().map(|(id, inst)| (id, inst.clone())).collect();
        let mut wanted: Vec<(Use, Ty)> = Vec::new();
        let mut changed = Vec::new();
        for (user, inst) in &insts {
            let following = self.following_operands(inst, rule);
            for (position, &operand) in inst.operands.iter().enumerate() {
                let Some(old) = self.plain(operand) else { continue };
                let follows = following.as_ref().is_some_and(|range| range.contains(&position));
                wanted.push((Use { user: *user, position, old }, if follows { rule.of(old.ty) } else { old.ty }));
            }
            changed.extend(following.map(|_| *user));
        }
        if !self.signature_is_fixed {
            self.reshape_signature(rule);
        }
        for &id in &changed {
            self.function.insts[id].ty = self.reshaped_type(self.function.insts[id].ty, rule);
        }
        for (at, ty) in wanted {
            let now = self.typed(at.old.value);
            if now.ty != ty {
                self.rebuild_use(at, |this| this.converted(now, ty))?;
            }
        }
        changed.into_iter().try_for_each(|id| self.redeclare(id))
    }

    /// The operands that take the new type along with the instruction; `None` if it keeps its types.
    fn following_operands(&self, inst: &Inst, rule: Reshaping) -> Option<std::ops::Range<usize>> {
        let (all, result) = (0..inst.operands.len(), self.plain_type(inst.ty));
        let first = inst.operands.first().and_then(|&operand| self.plain(operand)).map(|operand| operand.ty);
        let keeps_lanes = matches!(rule, Reshaping::Width { .. });
        match &inst.op {
            Op::Binary(..) | Op::FNeg(_) | Op::Freeze | Op::Phi { .. } => result.map(|_| all),
            Op::ICmp(..) | Op::FCmp(..) => first.filter(|ty| ty.is_number()).map(|_| all),
            Op::Select(_) => {
                result.filter(|ty| ty.is_number()).map(|ty| usize::from(ty.lanes != first.and_then(|it| it.lanes))..3)
            }
            Op::Cast(op, _) => {
                let (from, to) = (first.filter(|ty| ty.is_number())?, result.filter(|ty| ty.is_number())?);
                let keeps_order = from.bits().cmp(&to.bits()) == rule.of(from).bits().cmp(&rule.of(to).bits());
                let is_resize = matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt);
                let fits = if *op == CastOp::BitCast {
                    !keeps_lanes && from.lanes == to.lanes
                } else {
                    keeps_order || !is_resize
                };
                fits.then_some(all)
            }
            Op::ExtractElement if keeps_lanes => first.map(|_| 0..1),
            Op::InsertElement | Op::ShuffleVector(_) if keeps_lanes => first.map(|_| 0..2),
            Op::ExtractValue(_) => {
                let Value::Inst(pair) = inst.operands[0] else { return None };
                self.known_intrinsic(&self.function.insts[pair]).map(|_| 0..0)
            }
            Op::Ret => first.filter(|_| !self.signature_is_fixed).map(|_| all),
            Op::Call(call) => match self.known_intrinsic(inst) {
                Some(intrinsic) => self.plain(inst.operands[1]).map(|_| 1..1 + intrinsic.variables),
                None => self.is_observer(inst).then_some(1..1 + call.args.len()),
            },
            _ => None,
        }
    }

    /// Whether `inst` only hands one number to an unknown function.
    fn is_observer(&self, inst: &Inst) -> bool {
        let callee = self.module.callee(inst).map(|callee| &self.module.globals[callee]);
        callee.is_some_and(|callee| !callee.is_defined() && !callee.name.starts_with("llvm."))
            && self.module.types[inst.ty] == Type::Void
            && matches!(inst.operands[..], [_, operand] if self.plain(operand).is_some_and(|it| it.ty.is_number()))
    }

    fn reshaped_type(&mut self, id: TypeId, rule: Reshaping) -> TypeId {
        let ty = match (self.plain_type(id), &self.module.types[id]) {
            (Some(ty), _) => rule.of(ty),
            // The result of arithmetic with an overflow bit.
            (None, Type::Struct { fields, .. }) => {
                let fields: Vec<Ty> = fields.iter().map(|&field| rule.of(self.describe(field))).collect();
                self.struct_of(&fields, false)
            }
            _ => return id,
        };
        self.intern(ty)
    }

    fn reshape_signature(&mut self, rule: Reshaping) {
        let keep_noundef = |attributes: &mut Attributes| attributes.0.retain(|it| it.name() == "noundef");
        for index in 0..self.params.len() {
            let Some(old) = self.plain_type(self.function.params[index].ty).filter(|&ty| rule.of(ty) != ty) else {
                continue;
            };
            (self.params[index].ty, self.function.params[index].ty) = (rule.of(old), self.intern(rule.of(old)));
            keep_noundef(&mut self.function.params[index].attributes);
        }
        if let Some(old) = self.plain_type(self.function.ret).filter(|&ty| rule.of(ty) != ty) {
            self.function.ret = self.intern(rule.of(old));
            keep_noundef(&mut self.function.ret_attributes);
        }
    }

    /// Makes a call whose types have changed call a function of those types.
    fn redeclare(&mut self, id: InstId) -> Option<()> {
        let old = self.function.insts[id].clone();
        let Op::Call(call) = &old.op else { return Some(()) };
        let ty = self.describe(old.ty);
        let arguments: Vec<Val> = old.operands[1..=call.args.len()].iter().map(|&it| self.typed(it)).collect();
        let new = self.before(id, |this| match this.known_intrinsic(&old) {
            Some(known) => this.intrinsic(known.name, ty, &known.overloads(ty, arguments[0].ty), &arguments),
            None => this.call_unknown("use", ty, &arguments),
        });
        self.call_site(new)?.flags = call.flags;
        self.function.replace_uses(Value::Inst(id), new.value);
        let (block, index) = self.position_of(id);
        self.function.blocks[block].insts.remove(index);
        Some(())
    }

    fn converted(&mut self, value: Val, ty: Ty) -> Option<Val> {
        if let Value::Const(id) = value.value
            && let Some(new) = self.converted_constant(id, value.ty, ty)
        {
            return Some(Val { value: Value::Const(new), ty });
        }
        let lane = self.int(Ty::int(64), 0);
        Some(match (value.ty.lanes, ty.lanes) {
            (Some(_), None) => self.emit(Op::ExtractElement, ty, &[value, lane]),
            (None, Some(lanes)) => {
                let nothing = self.of_kind(ty, ConstKind::Poison);
                let single = self.emit(Op::InsertElement, ty, &[nothing, value, lane]);
                self.emit(Op::ShuffleVector(vec![Some(0); lanes as usize]), ty, &[single, nothing])
            }
            _ => {
                let op = if value.ty.bits() > ty.bits() { CastOp::Trunc } else { self.extension() };
                self.emit(Op::Cast(op, NO_FLAGS), ty, &[value])
            }
        })
    }

    fn converted_constant(&mut self, id: ConstId, from: Ty, to: Ty) -> Option<ConstId> {
        let kind = match (self.module.consts[id].kind.clone(), from.lanes, to.lanes) {
            (kind @ (ConstKind::Undef | ConstKind::Poison | ConstKind::Zero), ..) => kind,
            (_, None, Some(lanes)) => {
                let mut all = vec![id; lanes as usize];
                if self.dice.chance(15) {
                    all[self.dice.below(lanes) as usize] = self.constant_id(from, ConstKind::Poison);
                }
                ConstKind::Aggregate(all)
            }
            (ConstKind::Int(number), ..) => ConstKind::Int(number.rescaled(to.bits())),
            (ConstKind::Aggregate(lanes), ..) => {
                let convert = |lane| self.converted_constant(lane, from.element(), to.element());
                ConstKind::Aggregate(lanes.into_iter().map(convert).collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(self.constant_id(to, kind))
    }

    /// The lanes of a constant vector, unless it is an expression.
    pub(super) fn lanes_of(&mut self, id: ConstId, ty: Ty) -> Option<Vec<ConstId>> {
        let lane = match self.module.consts[id].kind.clone() {
            ConstKind::Aggregate(lanes) => return Some(lanes),
            ConstKind::Zero if ty.is_int() => ConstKind::Int(ApInt::zero(ty.bits())),
            ConstKind::Zero => ConstKind::Float(ApInt::zero(ty.bits())),
            kind @ (ConstKind::Undef | ConstKind::Poison) => kind,
            _ => return None,
        };
        Some(vec![self.constant_id(ty.element(), lane); ty.lanes? as usize])
    }
}
