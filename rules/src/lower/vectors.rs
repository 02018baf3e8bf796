//! The text of vectors, and of the operations across their lanes.

use super::{Argument, Body};
use crate::opcode::Across;
use crate::rule::{Id, Length, Ty};
use gepard_ir::{FloatKind, Intrinsic};

pub(super) fn spelled(length: Option<Length>, ty: Ty) -> String {
    length.map_or_else(|| ty.to_string(), |length| format!("<{length} x {ty}>"))
}

/// As in the name of an intrinsic.
pub(super) fn mangled(length: Option<Length>, ty: Ty) -> String {
    let lane = match ty {
        Ty::Float(FloatKind::BFloat) => "bf16".to_owned(),
        Ty::Float(kind) => format!("f{}", kind.bits()),
        Ty::Ptr => "p0".to_owned(),
        _ => ty.to_string(),
    };
    length.map_or(String::new(), |it| format!("{}v{}", if it.is_scalable { "nx" } else { "" }, it.count)) + &lane
}

impl Body<'_> {
    pub fn length(&self, id: Id) -> Option<Length> {
        self.types.lengths[id].or(self.all_lanes)
    }

    /// A word for the type of a value.
    pub fn type_name(&self, id: Id) -> String {
        if self.length(id).is_some() { mangled(self.length(id), self.types[id]) } else { self.types[id].to_string() }
    }

    pub(super) fn with_lanes<T>(&mut self, lanes: Option<Length>, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.lanes, lanes);
        let written = write(self);
        self.lanes = outer;
        written
    }

    /// Within `write`, types and numbers have as many lanes as this value.
    pub fn shaped<T>(&mut self, id: Id, write: impl FnOnce(&mut Self) -> T) -> T {
        self.with_lanes(self.length(id), write)
    }

    pub(super) fn spell(&self, ty: Ty) -> String {
        spelled(self.lanes, ty)
    }

    /// A scalar constant in every lane.
    pub(super) fn splat(&self, ty: Ty, scalar: &str) -> String {
        match self.lanes {
            Some(_) if ["poison", "undef"].contains(&scalar) => scalar.to_owned(),
            Some(length) if length.is_scalable => format!("splat ({ty} {scalar})"),
            Some(length) => format!("<{}>", vec![format!("{ty} {scalar}"); length.count as usize].join(", ")),
            None => scalar.to_owned(),
        }
    }

    /// The same, of the type of this value.
    pub fn constant(&mut self, id: Id, scalar: &str) -> String {
        self.shaped(id, |body| body.splat(body.types[id], scalar))
    }

    /// A scalar variable in every lane.
    pub(super) fn splat_of(&mut self, id: Id, scalar: &str) -> String {
        let first =
            self.compute(format!("insertelement {} poison, {} {scalar}, i64 0", self.type_of(id), self.types[id]));
        let text = self.broadcast(id, &first);
        self.compute(text)
    }

    fn broadcast(&self, id: Id, vector: &str) -> String {
        let ty = self.type_of(id);
        format!("shufflevector {ty} {vector}, {ty} poison, {} zeroinitializer", self.spell(Ty::Int(32)))
    }

    /// Applies to each lane of a condition what only takes scalars. A scalable one stays as it is.
    pub(super) fn each_lane(&mut self, mut condition: String, apply: fn(&mut Self, String) -> String) -> String {
        let Some(length) = self.lanes else { return apply(self, condition) };
        let (ty, whole) = (self.spell(Ty::BOOL), condition.clone());
        for lane in (0..length.count).filter(|_| !length.is_scalable) {
            let old = self.compute(format!("extractelement {ty} {whole}, i64 {lane}"));
            let new = apply(self, old);
            condition = self.compute(format!("insertelement {ty} {condition}, i1 {new}, i64 {lane}"));
        }
        condition
    }

    pub(super) fn across(&mut self, id: Id, across: &Across, flags: &str) -> String {
        let args = &self.rule.nodes[id].args;
        let call = |body: &mut Self, intrinsic: Intrinsic| {
            let operands: Vec<_> = args.iter().map(|&arg| Argument::new(body.type_of(arg), body.value(arg))).collect();
            let (result, ty) = (body.type_of(id), body.types[id]);
            body.shaped(args[args.len() - 1], |body| body.call(intrinsic, flags, &result, &[ty], &operands))
        };
        match (across, self.lanes) {
            (Across::Reduce(intrinsic), _) => call(self, *intrinsic),
            (Across::Extract, _) => format!("extractelement {}", self.list(args)),
            (Across::Insert, _) => format!("insertelement {}", self.list(args)),
            (Across::Reverse, Some(length)) if length.is_scalable => call(self, Intrinsic::VectorReverse),
            (Across::Broadcast, _) => {
                let vector = self.value(args[0]);
                self.broadcast(id, &vector)
            }
            (Across::Reverse | Across::Shuffle(_), length) => {
                let mask = length.and_then(|it| across.mask(it.count)).unwrap_or_default();
                let lanes = mask.iter().map(|lane| lane.map_or("i32 poison".to_owned(), |lane| format!("i32 {lane}")));
                let second = if args.len() == 1 { format!(", {} poison", self.type_of(id)) } else { String::new() };
                let mask = format!("{} <{}>", self.spell(Ty::Int(32)), lanes.collect::<Vec<_>>().join(", "));
                format!("shufflevector {}{second}, {mask}", self.list(args))
            }
        }
    }
}
