//! What must be given up with an entity that cannot be read.
//!
//! - Whatever names it, since its meaning rests on the entity's.
//! - The private and internal globals that it names. All their uses justify what a pass does to them, and a use that
//!   was not read may call one, write it or leak its address. A constant whose address has no meaning is spared.
//! - With the list of constructors, the variables: a pass may store in them what a constructor would.
//! - With a member of a type (`!type`), the tests of types, which reach it without its name.
//! - With the last exported function, the local ones, which would else pass for the module's interface.

use super::{UnknownSyntax, Unreadable};
use crate::parse::{Entity, Name, Role};
use crate::{Intrinsic, MetadataKind, ParseError};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

const CONSTRUCTORS: &str = "llvm.global_ctors";
const MODULE_FLAGS: &str = "llvm.module.flags";
const TYPE_TESTS: [Intrinsic; 4] =
    [Intrinsic::TypeTest, Intrinsic::PublicTypeTest, Intrinsic::TypeCheckedLoad, Intrinsic::TypeCheckedLoadRelative];

#[derive(Clone)]
struct Loss {
    cause: Rc<UnknownSyntax>,
    in_other_text: bool,
    /// The nearest global on the way from the cause.
    through: Option<String>,
}

/// Entities are known by their positions in the text.
pub struct Losses<'a> {
    entities: Vec<Entity<'a>>,
    definitions: FxHashMap<Name<'a>, usize>,
    /// Those that are still to be given up with each name.
    users: FxHashMap<Name<'a>, Vec<usize>>,
    lost: Vec<Option<Loss>>,
    /// The lost ones that the other text of a pair has not been told of.
    news: Vec<usize>,
}

fn global_name<'b>(entity: &'b Entity) -> Option<&'b str> {
    match &entity.defines {
        Some(Name::Global(name)) => Some(name),
        _ => None,
    }
}

fn unknown_syntax(entity: &Entity) -> Option<UnknownSyntax> {
    let error = entity.unknown.clone()?;
    Some(UnknownSyntax { syntax: error.syntax.clone()?, error })
}

impl<'a> Losses<'a> {
    pub fn new(entities: Vec<Entity<'a>>) -> Self {
        let definitions: FxHashMap<_, _> =
            entities.iter().enumerate().filter_map(|(index, entity)| Some((entity.defines.clone()?, index))).collect();
        let mut users: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
        for (index, entity) in entities.iter().enumerate() {
            let constructors = (entity.role == Role::MutableVariable).then_some(Name::Global(CONSTRUCTORS.into()));
            for name in entity.names.iter().cloned().chain(constructors) {
                users.entry(name).or_default().push(index);
            }
        }
        let mut losses = Self { lost: vec![None; entities.len()], entities, definitions, users, news: Vec::new() };
        let causes = losses.entities.iter().enumerate().filter_map(|(index, entity)| {
            Some((index, Loss { cause: Rc::new(unknown_syntax(entity)?), in_other_text: false, through: None }))
        });
        losses.give_up(causes.collect());
        losses
    }

    /// Gives up the globals that `other` has lost since the last call, and tells whether it had lost anything.
    pub fn follow(&mut self, other: &mut Losses<'a>) -> bool {
        let news = std::mem::take(&mut other.news);
        let mut causes = Vec::new();
        for &index in &news {
            let Some(loss) = &other.lost[index] else { continue };
            let loss = Loss { in_other_text: !loss.in_other_text, ..loss.clone() };
            for name in other.lost_names(index).into_iter().filter(|name| matches!(name, Name::Global(_))) {
                causes.extend(self.definitions.get(&name).map(|&own| (own, loss.clone())));
                causes.extend(self.users_of(&name, &Loss { through: name.global(), ..loss.clone() }));
            }
        }
        self.give_up(causes);
        !news.is_empty()
    }

    /// Breadth first, so that each loss has its nearest cause.
    fn give_up(&mut self, mut causes: Vec<(usize, Loss)>) {
        while !causes.is_empty() {
            let mut next = Vec::new();
            for (index, loss) in causes {
                if self.lost[index].is_none() {
                    next.extend(self.consequences(index, &loss));
                    self.lost[index] = Some(loss);
                    self.news.push(index);
                }
            }
            causes = if next.is_empty() { self.orphans() } else { next };
        }
    }

    /// The names that mean nothing once this entity is lost.
    fn lost_names(&self, index: usize) -> Vec<Name<'a>> {
        let entity = &self.entities[index];
        let mut names: Vec<_> =
            entity.defines.iter().filter(|name| !matches!(name, Name::Metadata(_))).cloned().collect();
        if entity.role == Role::Unknown {
            names.extend(entity.names.iter().filter(|name| !matches!(name, Name::Metadata(_))).cloned());
        }
        if entity.names.contains(&Name::Metadata(MetadataKind::Type.as_str().into())) {
            names.extend(TYPE_TESTS.map(|test| Name::Global(test.full_name([""; 0]).into())));
        }
        names
    }

    fn users_of(&mut self, name: &Name<'a>, loss: &Loss) -> Vec<(usize, Loss)> {
        self.users.remove(name).into_iter().flatten().map(|user| (user, loss.clone())).collect()
    }

    fn consequences(&mut self, index: usize, loss: &Loss) -> Vec<(usize, Loss)> {
        let entity = &self.entities[index];
        let loss = Loss { through: global_name(entity).map(str::to_owned).or(loss.through.clone()), ..loss.clone() };
        let is_exposed = |other: &Entity| other.is_local && other.role != Role::AnonymousConstant;
        let named = entity.names.iter().filter_map(|name| self.definitions.get(name).copied());
        let mut lost: Vec<_> =
            named.filter(|&other| is_exposed(&self.entities[other])).map(|other| (other, loss.clone())).collect();
        for name in self.lost_names(index) {
            lost.extend(self.users_of(&name, &loss));
        }
        lost
    }

    /// The local functions that are left when all exported ones are lost.
    fn orphans(&self) -> Vec<(usize, Loss)> {
        let bodies = || (0..self.entities.len()).filter(|&index| self.entities[index].role == Role::FunctionBody);
        let exported = bodies().filter(|&index| !self.entities[index].is_local);
        let losses: Option<Vec<_>> = exported.map(|index| Some((index, self.lost[index].as_ref()?))).collect();
        let Some(&(index, loss)) = losses.as_ref().and_then(|losses| losses.first()) else { return Vec::new() };
        let loss = Loss { through: global_name(&self.entities[index]).map(str::to_owned), ..loss.clone() };
        bodies().filter(|&index| self.lost[index].is_none()).map(|index| (index, loss.clone())).collect()
    }

    fn all(&self) -> impl Iterator<Item = (&Entity<'a>, &Loss)> {
        self.entities.iter().zip(&self.lost).filter_map(|(entity, loss)| Some((entity, loss.as_ref()?)))
    }

    /// Fails if everything may depend on what is lost, or if nothing shows that the text is IR at all.
    pub fn check_module_survives(&self) -> Result<(), ParseError> {
        let has_globals = self.entities.iter().any(|entity| global_name(entity).is_some());
        let is_fatal = |(entity, loss): &(&Entity, &Loss)| {
            // A flag that names a lost function is a profile of calls.
            let is_flag = entity.defines == Some(Name::Metadata(MODULE_FLAGS.into())) && loss.through.is_none();
            let is_nameless = entity.role == Role::FunctionBody && entity.defines.is_none();
            entity.role == Role::Header || is_flag || is_nameless || !has_globals
        };
        self.all().find(is_fatal).map_or(Ok(()), |(_, loss)| Err(loss.cause.error.clone()))
    }

    pub fn bytes(&self) -> impl Iterator<Item = Range<usize>> {
        self.all().map(|(entity, _)| entity.bytes.clone())
    }

    pub fn unreadable(&self) -> Vec<Unreadable> {
        let mut unreadable = Vec::new();
        for (entity, loss) in self.all() {
            let is_its_own = |name: &&Name| entity.role == Role::Unknown && !self.definitions.contains_key(name);
            let names = entity.defines.iter().chain(entity.names.iter().filter(is_its_own)).filter_map(Name::global);
            unreadable.extend(names.map(|name| Unreadable {
                is_function_body: entity.role == Role::FunctionBody,
                line: entity.line,
                cause: UnknownSyntax::clone(&loss.cause),
                in_other_text: loss.in_other_text,
                through: loss.through.clone().filter(|other| *other != name),
                name,
            }));
        }
        let mut seen = FxHashSet::default();
        unreadable.retain(|global| seen.insert(global.name.clone()));
        unreadable
    }

    pub fn passed_over(&self) -> Vec<UnknownSyntax> {
        let place = |cause: &UnknownSyntax| (cause.error.line, cause.error.column);
        let own = self.unreadable().into_iter().filter(|global| !global.in_other_text);
        let mut told: FxHashSet<_> = own.map(|global| place(&global.cause)).collect();
        self.entities.iter().filter_map(unknown_syntax).filter(|cause| told.insert(place(cause))).collect()
    }
}
