//! What each instruction and function asks of its types.

use crate::builtin::{Builtin, Property};
use crate::opcode::{Across, Opcode, signature};
use crate::rule::{Annotation, Error, Id, Kind, Literal, Place, Rule, Ty};
use gepard_ir::{BinaryOp, CastOp, FloatKind, Intrinsic, Slot};

/// They hold the exponent of any `double`.
const EXPONENT_BITS: u32 = 12;

/// What a class is known to be. One that nothing settles is an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(super) enum Sort {
    #[strum(to_string = "a value")]
    Any,
    #[strum(to_string = "an integer")]
    Int,
    #[strum(to_string = "a float")]
    Float,
    #[strum(to_string = "a pointer")]
    Ptr,
}

#[derive(Clone, Copy)]
pub(super) enum Relation {
    Narrower,
    SameSize,
}

impl Relation {
    pub fn holds(self, a: Ty, b: Ty) -> bool {
        match self {
            Self::Narrower => a.bits() < b.bits(),
            Self::SameSize => a.bits() == b.bits(),
        }
    }
}

/// What rules out some types of a sort.
#[derive(Clone)]
enum Need {
    Holds(Literal),
    WholeBytePairs,
    /// And what needs them.
    Bits(u32, &'static str),
}

#[derive(Clone)]
pub(super) struct Class {
    pub sort: Sort,
    pub exact: Option<Ty>,
    pub is_index: bool,
    /// The member that names it in reports.
    pub spokesman: Id,
    /// Whether a value of the program has this type, or a cast limits it from above.
    is_anchored: bool,
    is_annotated: bool,
    needs: Vec<(Place, Need)>,
}

/// Whether a float format holds the number exactly.
fn is_representable(number: f64, kind: FloatKind) -> bool {
    if kind == FloatKind::Double {
        return true;
    }
    let precision = Ty::Float(kind).precision() as i32;
    let max_exponent = (1 << (kind.bits() as i32 - precision - 1)) - 1;
    let exponent = ((number.to_bits() >> 52) & 0x7ff) as i32 - 1023;
    let last_place = 2f64.powi(exponent.max(1 - max_exponent) + 1 - precision);
    !number.is_finite() || (exponent <= max_exponent && (number / last_place).fract() == 0.0)
}

/// A number fits as signed or as unsigned.
fn bits_for(number: i128) -> u32 {
    if number < 0 { 129 - (!number).leading_zeros() } else { 128 - number.leading_zeros() }
}

impl Class {
    pub fn is_unbounded(&self) -> bool {
        !self.is_anchored && !self.is_annotated
    }

    pub fn least_bits(&self) -> u32 {
        let bits =
            |(_, need): &(Place, Need)| if let Need::Holds(Literal::Int(n)) = *need { bits_for(n) + 1 } else { 0 };
        self.needs.iter().map(bits).max().unwrap_or(0)
    }

    /// What keeps the class from having this type.
    pub fn misfit(&self, ty: Ty) -> Option<(Place, String)> {
        self.needs.iter().find_map(|(place, need)| {
            let what = match (need, ty) {
                (Need::Holds(Literal::Int(n)), Ty::Int(bits)) if bits_for(*n) > bits => format!("the literal {n}"),
                (Need::Holds(Literal::Int(n)), Ty::Ptr) => format!("the literal {n}"),
                (Need::Holds(Literal::Int(n)), Ty::Float(kind)) if !is_representable(*n as f64, kind) => {
                    format!("the literal {n}")
                }
                (Need::Holds(Literal::Float(n)), Ty::Float(kind)) if !is_representable(*n, kind) => {
                    format!("the literal {n:?}")
                }
                (Need::WholeBytePairs, _) if !ty.bits().is_multiple_of(16) => "bswap".into(),
                (Need::Bits(least, what), Ty::Int(bits)) if bits < *least => (*what).into(),
                _ => return None,
            };
            Some((*place, what))
        })
    }
}

pub(super) struct Constraints {
    parent: Vec<Id>,
    /// Only the entries of representatives count.
    pub classes: Vec<Class>,
    pub relations: Vec<(Relation, Id, Id)>,
    /// The node that is being looked at.
    place: Place,
}

type Outcome = Result<(), Error>;

impl Sort {
    fn of(ty: Ty) -> Self {
        match ty {
            Ty::Int(_) | Ty::Lanes(_) => Self::Int,
            Ty::Float(_) => Self::Float,
            Ty::Ptr => Self::Ptr,
        }
    }
}

impl Constraints {
    pub fn new(rule: &Rule) -> Result<Self, Error> {
        let class = |(id, node): (Id, &crate::rule::Node)| Class {
            sort: Sort::Any,
            exact: None,
            is_index: false,
            spokesman: id,
            is_anchored: !node.name.is_empty(),
            is_annotated: false,
            needs: Vec::new(),
        };
        let classes = rule.nodes.iter().enumerate().map(class).collect();
        let mut all =
            Self { parent: (0..rule.nodes.len()).collect(), classes, relations: Vec::new(), place: rule.place };
        let live = rule.live();
        let annotations: Vec<_> = rule.annotations.iter().filter(|(id, _)| live.contains(id)).collect();
        for (position, (id, annotation)) in annotations.iter().enumerate() {
            all.place = rule[*id].place;
            all.class(*id).is_annotated = true;
            match annotation {
                Annotation::Exact(ty) => all.exactly(*id, *ty)?,
                Annotation::Index => all.index(*id)?,
                Annotation::Named(_) => {
                    let earlier = annotations[..position].iter().find(|(_, other)| other == annotation);
                    earlier.map_or(Ok(()), |(earlier, _)| all.same(&[*earlier, *id]))?;
                }
            }
        }
        for &id in &live {
            all.place = rule[id].place;
            all.node(rule, id)?;
            rule.ties.iter().filter(|(_, new)| *new == id).try_for_each(|&(old, _)| all.same(&[old, id]))?;
        }
        live.iter().try_for_each(|&id| all.defaults(rule, id))?;
        all.relations =
            all.relations.iter().map(|&(relation, a, b)| (relation, all.class_of(a), all.class_of(b))).collect();
        for (relation, a, b) in all.relations.clone() {
            all.classes[a].is_anchored = true;
            all.classes[b].is_anchored |= matches!(relation, Relation::SameSize) || all.classes[b].sort == Sort::Float;
        }
        Ok(all)
    }

    pub fn class_of(&self, mut id: Id) -> Id {
        while self.parent[id] != id {
            id = self.parent[id];
        }
        id
    }

    fn class(&mut self, id: Id) -> &mut Class {
        let id = self.class_of(id);
        &mut self.classes[id]
    }

    fn sort(&mut self, id: Id, sort: Sort) -> Outcome {
        let (place, class) = (self.place, self.class(id));
        match class.sort {
            Sort::Any => class.sort = sort,
            known if sort == Sort::Any || sort == known => {}
            known => return Err(place.error(format!("a value would be both {known} and {sort}"))),
        }
        Ok(())
    }

    fn exactly(&mut self, id: Id, ty: Ty) -> Outcome {
        self.sort(id, Sort::of(ty))?;
        match self.class(id).exact.replace(ty) {
            Some(known) if known != ty => Err(self.place.error(format!("a value would be both {known} and {ty}"))),
            _ => Ok(()),
        }
    }

    fn index(&mut self, id: Id) -> Outcome {
        self.class(id).is_index = true;
        self.sort(id, Sort::Int)
    }

    fn need(&mut self, id: Id, need: Need) {
        let place = self.place;
        self.class(id).needs.push((place, need));
    }

    fn same(&mut self, ids: &[Id]) -> Outcome {
        for pair in ids.windows(2) {
            let (a, b) = (self.class_of(pair[0]), self.class_of(pair[1]));
            let (kept, gone) = (a.min(b), a.max(b));
            if kept == gone {
                continue;
            }
            let other = self.classes[gone].clone();
            self.parent[gone] = kept;
            self.sort(kept, other.sort)?;
            other.exact.map_or(Ok(()), |ty| self.exactly(kept, ty))?;
            let class = &mut self.classes[kept];
            if !class.is_anchored && other.is_anchored {
                class.spokesman = other.spokesman;
            }
            class.is_index |= other.is_index;
            class.is_anchored |= other.is_anchored;
            class.is_annotated |= other.is_annotated;
            class.needs.extend(other.needs);
        }
        Ok(())
    }

    fn alike(&mut self, ids: &[Id], sort: Sort) -> Outcome {
        self.same(ids).and_then(|()| self.sort(ids[0], sort))
    }

    fn node(&mut self, rule: &Rule, id: Id) -> Outcome {
        let args = &rule[id].args[..];
        let all = [args, &[id]].concat();
        match &rule[id].kind {
            Kind::Input | Kind::Constant => Ok(()),
            Kind::Literal(literal) => self.literal(id, literal),
            Kind::Builtin(builtin) => self.builtin(*builtin, id, args, &all),
            Kind::Inst(opcode, flags) => match opcode {
                Opcode::Binary(op) => self.alike(&all, if op.is_float() { Sort::Float } else { Sort::Int }),
                Opcode::FNeg => self.alike(&all, Sort::Float),
                Opcode::Cast(op) => self.cast(*op, args[0], id),
                Opcode::Resize(_) => all.iter().try_for_each(|&id| self.sort(id, Sort::Int)),
                Opcode::ICmp(_) => self.same(args).and_then(|()| self.exactly(id, Ty::BOOL)),
                Opcode::FCmp(_) => self.alike(args, Sort::Float).and_then(|()| self.exactly(id, Ty::BOOL)),
                Opcode::Select | Opcode::Phi => {
                    self.exactly(args[0], Ty::BOOL)?;
                    self.alike(&all[1..], if flags.is_empty() { Sort::Any } else { Sort::Float })
                }
                Opcode::Gep(_) => {
                    self.alike(&[args[0], id], Sort::Ptr)?;
                    args[1..].iter().try_for_each(|&index| self.sort(index, Sort::Int))
                }
                Opcode::Intrinsic(intrinsic) => self.intrinsic(rule, *intrinsic, id),
                Opcode::Extract(1) => match rule.opcode(args[0]).and_then(Opcode::pair) {
                    Some(Slot::Twice) => self.same(&all),
                    Some(Slot::WithExponent) => {
                        self.need(id, Need::Bits(EXPONENT_BITS, "an exponent"));
                        self.alike(&[rule.second_member(args[0]).unwrap_or(id), id], Sort::Int)
                    }
                    _ => self.exactly(id, Ty::BOOL),
                },
                Opcode::Across(Across::Extract) => {
                    self.same(&[id, args[0]]).and_then(|()| self.sort(args[1], Sort::Int))
                }
                Opcode::Across(Across::Insert) => {
                    self.same(&[id, args[0], args[1]]).and_then(|()| self.sort(args[2], Sort::Int))
                }
                Opcode::Across(Across::Reduce(it)) => self.alike(
                    &all,
                    if signature(*it).params.contains(&Slot::IntVector) { Sort::Int } else { Sort::Float },
                ),
                Opcode::Load(_) => self.sort(args[0], Sort::Ptr),
                Opcode::Store(..) => {
                    args.get(2).map_or(Ok(()), |&condition| self.exactly(condition, Ty::BOOL))?;
                    self.same(&[id, args[0]]).and_then(|()| self.sort(args[1], Sort::Ptr))
                }
                Opcode::Void => self.exactly(id, Ty::Int(64)),
                Opcode::Freeze | Opcode::Copy | Opcode::Extract(_) | Opcode::Across(_) => self.same(&all),
            },
        }
    }

    fn literal(&mut self, id: Id, literal: &Literal) -> Outcome {
        match literal {
            Literal::Verbatim(_) => Ok(()),
            Literal::SignedMin | Literal::SignedMax => self.sort(id, Sort::Int),
            Literal::Lanes(lanes) => lanes.iter().try_for_each(|lane| self.literal(id, lane)),
            Literal::Int(_) | Literal::Float(_) => {
                self.need(id, Need::Holds(literal.clone()));
                self.sort(id, if matches!(literal, Literal::Float(_)) { Sort::Float } else { Sort::Any })
            }
        }
    }

    fn intrinsic(&mut self, rule: &Rule, intrinsic: Intrinsic, id: Id) -> Outcome {
        let args = &rule[id].args;
        match intrinsic {
            Intrinsic::BSwap => self.need(id, Need::WholeBytePairs),
            Intrinsic::SCmp | Intrinsic::UCmp => self.need(id, Need::Bits(2, "a three-way comparison")),
            _ if let [Slot::Ints, Slot::Ints, Slot::ConstInt] = signature(intrinsic).params
                && let Kind::Literal(Literal::Int(scale @ 0..=128)) = rule[args[2]].kind =>
            {
                self.need(id, Need::Bits(scale as u32 + 1, "the scale"));
            }
            _ => {}
        }
        let signature = signature(intrinsic);
        let slots = [&signature.result].into_iter().chain(signature.params);
        slots.zip([id].iter().chain(args)).try_for_each(|(slot, &id)| match slot {
            Slot::Ints | Slot::WithOverflow => self.alike(&[id, args[0]], Sort::Int),
            Slot::Floats | Slot::WithExponent | Slot::Twice => self.alike(&[id, args[0]], Sort::Float),
            Slot::Pointers => self.sort(id, Sort::Ptr),
            Slot::OtherInts if intrinsic == Intrinsic::PtrMask => self.index(id),
            Slot::OtherInts => self.sort(id, Sort::Int),
            Slot::ConstInt => self.exactly(id, Ty::Int(32)),
            Slot::Mask | Slot::ConstBit => self.exactly(id, Ty::BOOL),
            _ => Err(self.place.error(format!("rules cannot give types to `{intrinsic}`"))),
        })
    }

    fn cast(&mut self, op: CastOp, from: Id, to: Id) -> Outcome {
        use CastOp::*;
        let (sorts, relation) = match op {
            ZExt | SExt => ([Sort::Int; 2], Some((Relation::Narrower, from, to))),
            Trunc => ([Sort::Int; 2], Some((Relation::Narrower, to, from))),
            FpExt => ([Sort::Float; 2], Some((Relation::Narrower, from, to))),
            FpTrunc => ([Sort::Float; 2], Some((Relation::Narrower, to, from))),
            FpToUi | FpToSi => ([Sort::Float, Sort::Int], None),
            UiToFp | SiToFp => ([Sort::Int, Sort::Float], None),
            PtrToInt => ([Sort::Ptr, Sort::Int], None),
            PtrToAddr => ([Sort::Ptr, Sort::Int], self.index(to).map(|()| None)?),
            IntToPtr => ([Sort::Int, Sort::Ptr], None),
            BitCast => ([Sort::Any; 2], Some((Relation::SameSize, from, to))),
            AddrSpaceCast => return Err(self.place.error("rules have only one address space")),
        };
        self.relations.extend(relation);
        self.sort(from, sorts[0]).and_then(|()| self.sort(to, sorts[1]))
    }

    fn builtin(&mut self, builtin: Builtin, id: Id, args: &[Id], all: &[Id]) -> Outcome {
        use BinaryOp::{Add, Mul, SDiv, SRem, Sub};
        if builtin.is_predicate() {
            self.exactly(id, Ty::BOOL)?;
        }
        match builtin {
            Builtin::Negate | Builtin::Abs | Builtin::Binary(Add | Sub | Mul | SDiv | SRem) => self.same(all),
            Builtin::Binary(op) if op.is_float() => self.alike(all, Sort::Float),
            Builtin::Complement | Builtin::Binary(_) | Builtin::Extreme(_) => self.alike(all, Sort::Int),
            Builtin::KnownZeros | Builtin::KnownOnes => self.alike(all, Sort::Int),
            Builtin::Convert(op) => self.cast(op, args[0], id),
            Builtin::Width => self.sort(id, Sort::Int),
            Builtin::Precision => self.sort(args[0], Sort::Float).and_then(|()| self.sort(id, Sort::Int)),
            Builtin::Compare(_) => self.same(args),
            Builtin::Property(Property::NoneOf(_) | Property::ExactInverse) => self.sort(args[0], Sort::Float),
            Builtin::Property(Property::NonZero) => Ok(()),
            _ if builtin.is_connective() || builtin.is_structural() => Ok(()),
            _ if builtin.is_predicate() => self.alike(args, Sort::Int),
            _ => all.iter().try_for_each(|&id| self.sort(id, Sort::Int)),
        }
    }

    /// An index without a written type has the index type, as InstCombine leaves it; a field's number is an `i32`.
    fn defaults(&mut self, rule: &Rule, id: Id) -> Outcome {
        // In `sext(trunc(C)) == C`, only another `trunc(C)` can say which type is meant.
        if matches!(rule[id].kind, Kind::Builtin(Builtin::Convert(_))) && self.class(id).is_unbounded() {
            let is_twin =
                |&other: &Id| other != id && rule[other].kind == rule[id].kind && rule[other].args == rule[id].args;
            let twins: Vec<Id> = rule.live().into_iter().filter(is_twin).collect();
            let twin = twins.iter().find(|&&twin| !self.class(twin).is_unbounded()).or(twins.first());
            return twin.map_or(Ok(()), |&twin| self.same(&[id, twin]));
        }
        if let (Some(Opcode::Across(Across::Extract | Across::Insert)), Some(&lane)) =
            (rule.opcode(id), rule[id].args.last())
            && self.class(lane).is_unbounded()
        {
            return self.exactly(lane, Ty::Int(64));
        }
        if !matches!(rule.opcode(id), Some(Opcode::Gep(_))) {
            return Ok(());
        }
        for (position, &index) in rule[id].args.iter().enumerate().skip(1) {
            match rule[index].kind {
                _ if self.class(index).is_annotated || self.class(index).exact.is_some() => {}
                Kind::Literal(Literal::Int(0..=0x7fff_ffff)) if position > 1 => self.exactly(index, Ty::Int(32))?,
                _ => self.index(index)?,
            }
        }
        Ok(())
    }
}
