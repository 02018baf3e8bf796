//! Inferring types. Values that must have one type form a class; the classes that are left open are the rule's
//! variables, and an assignment gives each a type.

mod constraints;
mod shapes;

use crate::opcode::Opcode;
use crate::rule::{Error, Id, Length, Rule, Ty};
use constraints::{Class, Constraints, Relation, Sort};
use gepard_ir::CastOp;
use shapes::{Shape, shapes};

/// With more assignments than this, the widest types are left out.
const MAX_ASSIGNMENTS: usize = 300_000;
const LENGTHS: [u32; 5] = [1, 2, 3, 4, 8];
/// Stands in for the class of the variable that is a length.
const LENGTH: Id = Id::MAX;
const POINTER_BITS: [u32; 2] = [64, 32];

/// A type for each variable. With pointers, the last entry is the index type, which picks the layout.
pub(crate) type Assignment = Vec<Ty>;

/// The type of every node under one assignment.
#[derive(Clone)]
pub(crate) struct Types {
    of: Vec<Ty>,
    /// Of each node that is a vector; `of` is then the type of a lane.
    pub lengths: Vec<Option<Length>>,
    /// The module's `target datalayout` line, if it needs one.
    pub layout: String,
    pointer_bits: u32,
}

impl Types {
    pub fn of_one_lane(&self) -> Self {
        Self { lengths: vec![None; self.of.len()], ..self.clone() }
    }

    pub fn bits(&self, id: Id) -> u32 {
        if self.of[id] == Ty::Ptr { self.pointer_bits } else { self.of[id].bits() }
    }
}

impl std::ops::Index<Id> for Types {
    type Output = Ty;

    fn index(&self, id: Id) -> &Ty {
        &self.of[id]
    }
}

/// A class whose type is left open.
struct Variable {
    class: Id,
    allowed: Vec<Ty>,
}

pub(crate) struct Typing {
    constraints: Constraints,
    shapes: Vec<Shape>,
    variables: Vec<Variable>,
    pub labels: Vec<String>,
    /// The index widths to try; empty without pointers.
    index_bits: Vec<u32>,
    fixed_layout: Option<String>,
    /// Why some types are not tried.
    pub notes: Vec<String>,
}

fn every_type(sort: Sort) -> Vec<Ty> {
    match sort {
        Sort::Float => Ty::FLOATS.map(Ty::Float).into(),
        Sort::Ptr => vec![Ty::Ptr],
        _ => (1..=64).chain([128]).map(Ty::Int).collect(),
    }
}

impl Typing {
    pub fn new(rule: &Rule) -> Result<Self, Error> {
        Self::infer(rule).map_err(|mut error| {
            let is_bitcast = |&id: &Id| rule.opcode(id) == Some(&Opcode::Cast(CastOp::BitCast));
            let has_vectors = || shapes(rule).map_or(true, |all| all.iter().any(|it| *it != Shape::Scalar));
            if rule.live().iter().any(is_bitcast) && has_vectors() {
                error.message += "; a bitcast keeps the number of lanes in a rule, but need not in a pair of functions";
            }
            error
        })
    }

    fn infer(rule: &Rule) -> Result<Self, Error> {
        let constraints = Constraints::new(rule)?;
        let mut variables = Vec::new();
        let mut labels = Vec::new();
        let mut notes = Vec::new();
        let mut has_pointers = false;
        let shapes = shapes(rule)?;
        if shapes.contains(&Shape::Open) {
            variables.push(Variable { class: LENGTH, allowed: LENGTHS.map(Ty::Lanes).into() });
            labels.push("the length".to_owned());
        }
        for id in rule.live().into_iter().filter(|&id| constraints.class_of(id) == id) {
            let class = &constraints.classes[id];
            has_pointers |= class.sort == Sort::Ptr || class.is_index;
            let all = class.exact.map_or_else(|| every_type(class.sort), |ty| vec![ty]);
            let allowed: Vec<Ty> = all.iter().copied().filter(|&ty| class.misfit(ty).is_none()).collect();
            let label = rule.label(class.spokesman);
            let misfit = all.iter().rev().find_map(|&ty| Some((ty, class.misfit(ty)?)));
            match misfit {
                Some((ty, (place, what))) if allowed.is_empty() => {
                    return Err(place.error(format!("{what} does not fit the type {ty}")));
                }
                _ if class.exact.is_some() || class.is_index || class.is_unbounded() || class.sort == Sort::Ptr => {
                    continue;
                }
                Some((ty, (_, what))) => {
                    notes.push(format!("{label} is not tried as {ty}, nor as any other type that {what} does not fit"))
                }
                None => {}
            }
            variables.push(Variable { class: id, allowed });
            labels.push(label);
        }
        let index_bits = match &rule.layout {
            _ if !has_pointers => Vec::new(),
            Some(layout) => vec![layout.index_bits(0)],
            None => POINTER_BITS.into(),
        };
        labels.extend(has_pointers.then(|| "the index type".to_owned()));
        let fixed_layout = rule.layout.as_ref().map(|layout| layout.text().to_owned());
        let typing = Self { constraints, shapes, variables, labels, index_bits, fixed_layout, notes };
        let exists = !typing.within(&typing.domains(), 1).is_empty();
        exists.then_some(typing).ok_or_else(|| rule.place.error("no types satisfy all the casts of the rule"))
    }

    pub fn has_layout(&self) -> bool {
        !self.index_bits.is_empty()
    }

    pub fn has_only_open_lengths(&self) -> bool {
        self.shapes.contains(&Shape::Open) && !self.shapes.iter().any(|it| matches!(it, Shape::Of(_)))
    }

    pub fn has_open_length(&self, id: Id) -> bool {
        self.shapes[id] == Shape::Open
    }

    fn domains(&self) -> Vec<Vec<Ty>> {
        let index = (!self.index_bits.is_empty()).then(|| self.index_bits.iter().map(|&bits| Ty::Int(bits)).collect());
        self.variables.iter().map(|variable| variable.allowed.clone()).chain(index).collect()
    }

    /// The same for all values that must have one type.
    pub fn class_of(&self, id: Id) -> Id {
        self.constraints.class_of(id)
    }

    /// A value of the same type, which has a name if any has.
    pub fn spokesman(&self, id: Id) -> Id {
        self.constraints.classes[self.class_of(id)].spokesman
    }

    /// The types that a value may have, unless that follows from the layout or from all the others.
    pub fn choices(&self, id: Id) -> Option<Vec<Ty>> {
        let variable = self.variables.iter().find(|variable| variable.class == self.class_of(id));
        variable.map(|it| it.allowed.clone()).or_else(|| Some(vec![self.constraints.classes[self.class_of(id)].exact?]))
    }

    /// Whether these values are typed alike by both.
    pub fn is_like(&self, other: &Self, ids: &[Id]) -> bool {
        let first = |typing: &Self| typing.within(&typing.domains(), 1).first().map(|at| typing.types(at));
        let agree = |(ours, theirs): (Types, Types)| ids.iter().all(|&id| ours[id] == theirs[id]);
        let has_shapes = ids.iter().all(|&id| self.shapes[id] == other.shapes[id]);
        has_shapes && self.domains() == other.domains() && first(self).zip(first(other)).is_some_and(agree)
    }

    /// The type of a class, if the first variables settle it.
    fn type_of(&self, class: Id, chosen: &[Ty]) -> Option<Ty> {
        let Class { exact, is_index, sort, .. } = self.constraints.classes[class];
        match self.variables.iter().position(|variable| variable.class == class) {
            Some(position) => chosen.get(position).copied(),
            None if is_index && exact.is_none() => chosen.get(self.variables.len()).copied(),
            None => exact.or((sort == Sort::Ptr).then_some(Ty::Ptr)),
        }
    }

    /// Goes on while `visit` returns true, and tells whether it did.
    fn search(&self, domains: &[Vec<Ty>], chosen: &mut Vec<Ty>, visit: &mut dyn FnMut(&[Ty]) -> bool) -> bool {
        let is_broken = |&(relation, a, b): &(Relation, Id, Id)| {
            self.type_of(a, chosen).zip(self.type_of(b, chosen)).is_some_and(|(a, b)| !relation.holds(a, b))
        };
        if self.constraints.relations.iter().any(is_broken) {
            return true;
        }
        let Some(domain) = domains.get(chosen.len()) else { return visit(chosen) };
        domain.iter().all(|&ty| {
            chosen.push(ty);
            let goes_on = self.search(domains, chosen, visit);
            chosen.pop();
            goes_on
        })
    }

    /// Without the types for which a cast has no partner. The search would find that out under each choice before them.
    fn narrowed(&self, domains: &[Vec<Ty>]) -> Vec<Vec<Ty>> {
        let mut domains = domains.to_vec();
        let position = |class: Id| self.variables.iter().position(|variable| variable.class == class);
        loop {
            let before: usize = domains.iter().map(Vec::len).sum();
            for &(relation, a, b) in &self.constraints.relations {
                for (own, other, is_first) in [(a, b, true), (b, a, false)] {
                    let partners =
                        position(other).map(|at| domains[at].clone()).or_else(|| Some(vec![self.type_of(other, &[])?]));
                    let Some((own, partners)) = position(own).zip(partners) else { continue };
                    let fits = |ty: Ty, partner: Ty| {
                        if is_first { relation.holds(ty, partner) } else { relation.holds(partner, ty) }
                    };
                    domains[own].retain(|&ty| partners.iter().any(|&partner| fits(ty, partner)));
                }
            }
            if domains.iter().map(Vec::len).sum::<usize>() == before {
                return domains;
            }
        }
    }

    fn within(&self, domains: &[Vec<Ty>], most: usize) -> Vec<Assignment> {
        let (mut found, domains) = (Vec::new(), self.narrowed(domains));
        if domains.iter().any(Vec::is_empty) {
            return found;
        }
        self.search(&domains, &mut Vec::new(), &mut |chosen| {
            found.push(chosen.to_vec());
            found.len() < most
        });
        found
    }

    /// The narrowest first. Also tells whether they are all.
    pub fn assignments(&self) -> (Vec<Assignment>, bool) {
        let mut domains = self.domains();
        let mut is_complete = true;
        while domains.iter().map(|domain| domain.len() as f64).product::<f64>() > 2.0 * MAX_ASSIGNMENTS as f64 {
            let longest = domains.iter_mut().max_by_key(|domain| domain.len()).expect("the product is large");
            is_complete &= longest.pop().is_none();
        }
        let mut all = self.within(&domains, MAX_ASSIGNMENTS);
        is_complete &= all.len() < MAX_ASSIGNMENTS;
        let widths = |assignment: &Assignment| assignment[..self.variables.len()].iter().map(|ty| ty.bits()).collect();
        all.sort_by_cached_key(|assignment| {
            let widths: Vec<u32> = widths(assignment);
            (widths.iter().copied().max(), widths.iter().sum::<u32>())
        });
        (all, is_complete)
    }

    /// The assignments whose widest open type has this width, in the order of the sum of their widths.
    pub fn up_to(&self, width: u32) -> Vec<Assignment> {
        let mut domains = self.domains();
        domains.iter_mut().take(self.variables.len()).for_each(|domain| domain.retain(|ty| ty.bits() <= width));
        let mut found = self.within(&domains, 5000);
        found.retain(|assignment| assignment.is_empty() || assignment.contains(&Ty::Int(width)));
        found.sort_by_key(|assignment| assignment.iter().map(|ty| ty.bits()).sum::<u32>());
        found
    }

    /// Some assignments for an example, those with `width` and its usual neighbours first.
    pub fn near(&self, width: u32) -> Vec<Assignment> {
        let usual = [width, 2 * width, 4 * width, width / 2, 8 * width];
        let distance = |ty: &Ty| match *ty {
            Ty::Int(bits) => usual.iter().position(|&it| it == bits).map_or(5 + bits.abs_diff(width), |it| it as u32),
            Ty::Float(kind) => kind.bits().abs_diff(width) + u32::from(kind == gepard_ir::FloatKind::BFloat) * 64,
            Ty::Ptr => 0,
            Ty::Lanes(count) => count.abs_diff(4),
        };
        let mut domains = self.domains();
        domains.iter_mut().take(self.variables.len()).for_each(|domain| domain.sort_by_key(distance));
        let mut found = self.within(&domains, 5000);
        found.sort_by_key(|assignment| assignment[..self.variables.len()].iter().map(distance).sum::<u32>());
        found
    }

    /// Types under which these nodes have these types.
    pub fn matching(&self, known: &[(Id, Ty)], index_bits: u32) -> Option<Types> {
        self.assignment_with(known, index_bits).map(|at| self.types(&at))
    }

    pub fn assignment_with(&self, known: &[(Id, Ty)], index_bits: u32) -> Option<Assignment> {
        let mut domains = self.domains();
        domains[self.variables.len()..].fill(vec![Ty::Int(index_bits)]);
        for &(id, ty) in known {
            let class = self.constraints.class_of(id);
            if let Some(position) = self.variables.iter().position(|variable| variable.class == class) {
                domains[position].retain(|&other| other == ty);
            }
        }
        let at = self.within(&domains, 1).pop()?;
        let types = self.types(&at);
        known.iter().all(|&(id, ty)| types[id] == ty).then_some(at)
    }

    pub fn types(&self, assignment: &[Ty]) -> Types {
        let count = self.constraints.classes.len();
        let known: Vec<Option<Ty>> =
            (0..count).map(|id| self.type_of(self.constraints.class_of(id), assignment)).collect();
        // Arithmetic that touches no value of the program is meant to be exact.
        let widest = known.iter().flatten().map(|ty| ty.bits()).max().unwrap_or(0);
        let roomy = |id: Id| {
            let class = self.constraints.class_of(id);
            match self.constraints.classes[class].sort {
                Sort::Float => Ty::Float(gepard_ir::FloatKind::Double),
                _ => Ty::Int((2 * widest + 2).max(32).max(self.constraints.classes[class].least_bits())),
            }
        };
        let of = known.iter().enumerate().map(|(id, ty)| ty.unwrap_or_else(|| roomy(id))).collect();
        let index = assignment.get(self.variables.len()).map(|ty| format!("p:{0}:{0}", ty.bits()));
        let layout = self.fixed_layout.clone().or(index).filter(|layout| !layout.is_empty());
        let layout = layout.map_or(String::new(), |layout| format!("target datalayout = \"{layout}\"\n"));
        let length = |shape: &Shape| match *shape {
            Shape::Scalar => None,
            Shape::Open => Some(Length::fixed(assignment[0].bits() as usize)),
            Shape::Of(length) => Some(length),
        };
        Types {
            of,
            lengths: self.shapes.iter().map(length).collect(),
            layout,
            pointer_bits: assignment.get(self.variables.len()).map_or(64, |ty| ty.bits()),
        }
    }
}
