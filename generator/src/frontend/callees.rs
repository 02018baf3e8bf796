//! Functions as their callers see them, and the calls.

use super::body::Body;
use super::memory::{self, Place};
use super::passing::{Passing, Right};
use super::unit::{Language, Unit};
use super::{heap, unwind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    Nothing,
    Number,
    /// A record that lives at least as long as the arguments.
    Reference,
    /// A record on the heap, which the caller frees.
    Allocation,
}

impl Returns {
    /// The attributes and the type.
    pub fn spell(self, unit: &Unit) -> String {
        let (align, size) = (unit.record.align, unit.record.size());
        match self {
            Self::Nothing => "void".to_owned(),
            Self::Number if align < 4 => format!("noundef signext {}", unit.record.number()),
            Self::Number if unit.language == Language::C => unit.record.number(),
            Self::Number => format!("noundef {}", unit.record.number()),
            Self::Reference if unit.language != Language::C => {
                format!("noundef nonnull align {align} dereferenceable({size}) ptr")
            }
            Self::Allocation if unit.is_inferred => format!("noalias noundef nonnull align {align} ptr"),
            Self::Reference | Self::Allocation => "ptr".to_owned(),
        }
    }
}

pub struct Callee {
    pub name: String,
    pub params: Vec<Passing>,
    pub returns: Returns,
    pub may_unwind: bool,
    /// The function attributes of each call.
    pub site: String,
}

/// Function attributes of an unknown callee.
struct Promises(Vec<&'static str>);

impl Promises {
    /// Any that a function with this signature can keep.
    fn draw(unit: &Unit, params: &[Passing], returns: Returns) -> Self {
        let dice = unit.dice;
        let rate = dice.pick(&[0, 30, 60, 90]);
        let frees = params.contains(&Passing::Boxed);
        let mut list = vec!["nounwind", "willreturn", "nosync", "nocallback", "mustprogress"];
        list.extend((!frees).then_some("nofree"));
        list.retain(|_| dice.chance(rate));
        let mut effects = vec!["memory(argmem: readwrite, inaccessiblemem: readwrite)"];
        if !frees && returns != Returns::Allocation {
            effects.extend(["memory(argmem: readwrite)", "memory(argmem: readwrite, errnomem: write)"]);
            if params.iter().all(|passing| passing.right() == Right::Read) && returns != Returns::Nothing {
                effects.extend(["memory(read)", "memory(argmem: read)", "memory(argmem: read)"]);
            }
        }
        list.extend(dice.chance(rate).then(|| dice.pick(&effects)));
        list.extend(dice.chance(5).then_some("cold"));
        Self(list)
    }

    /// Declares a function, and puts each promise on it or, where that is allowed, on its calls.
    fn declare(self, unit: &mut Unit, params: Vec<Passing>, returns: Returns) -> Callee {
        let at_site = unit.dice.pick(&[0, 0, 40, 100]);
        let may_unwind = unit.language != Language::C && !self.0.contains(&"nounwind");
        let (mut site, declared): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|&&promise| promise != "speculatable" && unit.dice.chance(at_site));
        if unit.language == Language::C && !site.contains(&"nounwind") {
            site.push("nounwind");
        }
        let name = unit.fresh_name("@ext");
        let list: Vec<_> = params.iter().map(|passing| passing.spell(unit)).collect();
        unit.add(&name, format!("declare {} {name}({}) {}", returns.spell(unit), list.join(", "), declared.join(" ")));
        Callee { name, params, returns, may_unwind, site: site.join(" ") }
    }
}

impl Callee {
    /// Declares a function with these parameters.
    pub fn unknown(unit: &mut Unit, params: Vec<Passing>) -> Self {
        let returns = if params.contains(&Passing::Result) {
            Returns::Nothing
        } else {
            let choices = [(10, Returns::Nothing), (10, Returns::Number), (1, Returns::Reference)];
            unit.dice.weighted(&choices)
        };
        Promises::draw(unit, &params, returns).declare(unit, params, returns)
    }

    /// Declares a function that promises exactly `promises`.
    pub fn promising(unit: &mut Unit, params: Vec<Passing>, returns: Returns, promises: &[&'static str]) -> Self {
        Promises(promises.to_vec()).declare(unit, params, returns)
    }

    /// Declares a function that at most reads memory.
    pub fn pure(unit: &mut Unit) -> Self {
        let reader = if unit.language == Language::Rust { Passing::Shared } else { Passing::Inspected };
        let (passing, effects) = unit.dice.pick(&[
            (Passing::Number, "memory(none)"),
            (Passing::Number, "memory(read)"),
            (reader, "memory(argmem: read)"),
            (reader, "memory(read)"),
        ]);
        let mut promises = vec![effects];
        promises.extend(["nounwind", "willreturn"].into_iter().filter(|_| unit.dice.chance(80)));
        Self::promising(unit, vec![passing], Returns::Number, &promises)
    }

    /// Adds to `given` the arguments that follow them. No record is passed twice, as a parameter may be `noalias`.
    pub fn arguments(&self, b: &mut Body, given: &[String]) -> Vec<String> {
        let mut arguments = given.to_vec();
        for &passing in &self.params[given.len()..] {
            let argument = match passing {
                Passing::Number => b.number(),
                Passing::Boxed => heap::initialized(b),
                Passing::Result => b.slot(),
                _ if passing.is_borrowed() => b.object(passing.right(), &arguments),
                _ => {
                    let temporary = b.slot();
                    let from = memory::source(b, &temporary);
                    memory::copy(b, &temporary, &from);
                    temporary
                }
            };
            arguments.push(argument);
        }
        arguments
    }

    /// What follows `call` or `invoke`.
    pub fn spell(&self, unit: &Unit, arguments: &[String]) -> String {
        let list = self.params.iter().zip(arguments).map(|(passing, name)| format!("{} {name}", passing.spell(unit)));
        format!("{} {}({}) {}", self.returns.spell(unit), self.name, list.collect::<Vec<_>>().join(", "), self.site)
    }

    /// Calls with these first arguments, and uses the result.
    pub fn call_on(&self, b: &mut Body, given: &[String]) {
        b.scope(|b| {
            let arguments = self.arguments(b, given);
            let result = (self.returns != Returns::Nothing).then(|| b.name("v"));
            unwind::call(b, result.as_deref(), &self.spell(b.unit, &arguments), self.may_unwind);
            match (self.returns, result) {
                (Returns::Number, Some(number)) => b.keep(number),
                (Returns::Reference, Some(record)) => Place::any_field(b, &record).read(b),
                (Returns::Allocation, Some(record)) => {
                    heap::free_at_end(b, &record, 1);
                    Place::any_field(b, &record).read(b);
                }
                _ if given.is_empty() && self.params.first() == Some(&Passing::Result) => {
                    let to = b.object(Right::Write, &[]);
                    memory::copy(b, &to, &arguments[0]);
                }
                _ => {}
            }
        });
    }
}

/// Up to two parameters, none of which needs a temporary.
pub fn borrowed_params(unit: &Unit) -> Vec<Passing> {
    let draw = |_| if unit.dice.chance(35) { Passing::Number } else { Passing::draw(unit, Right::Read) };
    (0..unit.dice.pick(&[1, 0, 1, 2])).map(draw).filter(|passing| passing.is_borrowed()).collect()
}

pub fn call_unknown(b: &mut Body) {
    let params = borrowed_params(b.unit);
    Callee::unknown(b.unit, params).call_on(b, &[]);
}

/// Hands a record on the heap to an unknown function, or takes one from it.
pub fn change_owner(b: &mut Body) {
    let (params, returns) = if b.unit.language == Language::Rust && b.dice.chance(50) {
        (vec![Passing::Boxed], Returns::Nothing)
    } else {
        (borrowed_params(b.unit), Returns::Allocation)
    };
    Promises::draw(b.unit, &params, returns).declare(b.unit, params, returns).call_on(b, &[]);
}

/// The same call twice, perhaps around a store.
pub fn repeat(b: &mut Body) {
    let callee = Callee::pure(b.unit);
    let arguments = callee.arguments(b, &[]);
    callee.call_on(b, &arguments);
    if b.dice.chance(50) {
        Place::draw(b, Right::Write).write(b);
    }
    callee.call_on(b, &arguments);
}
