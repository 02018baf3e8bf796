//! The pointers that may be dereferenced.
//!
//! A program that is always UB proves nothing, so each such pointer carries how far its object reaches and how it is
//! aligned.

use super::core::{Ty, Val};
use gepard_ir::{ConstId, MdId, Value};

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub pointer: Val,
    /// One bit for each object that the pointer may be in.
    pub objects: u64,
    /// How many bytes are accessible before the pointer.
    pub before: u64,
    /// How many bytes are accessible from the pointer on.
    pub after: u64,
    pub align: u64,
    pub writable: bool,
    /// Whether the first contents are an input, about which a promise can hold.
    pub external: bool,
    pub marks: Marks,
}

/// What a place is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Read,
    Write,
}

impl Place {
    pub fn allows(&self, intent: Intent) -> bool {
        self.writable || intent == Intent::Read
    }

    fn global_address(&self) -> Option<ConstId> {
        match self.pointer.value {
            Value::Const(address) => Some(address),
            _ => None,
        }
    }
}

/// What is known of a place for the sake of alias metadata. A place at another offset knows none of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// The shape of the object that starts here.
    pub shape: Option<ShapeId>,
    /// The field that is here.
    pub field: Option<FieldId>,
    /// The list of scopes that its accesses are in.
    pub own_scopes: Option<MdId>,
    /// The list of scopes that its accesses do not alias.
    pub other_scopes: Option<MdId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapeId(pub usize);

#[derive(Clone, Copy, Debug)]
pub struct FieldId {
    pub shape: ShapeId,
    pub index: usize,
    pub ty: Ty,
}

/// The places that a new access may use.
#[derive(Default)]
pub struct Objects {
    /// Those behind parameters and globals.
    outer: Vec<Place>,
    /// Those that dominate the insertion point.
    local: Vec<Place>,
    /// How many objects the program has.
    count: u32,
}

impl Objects {
    /// The start of an object that is apart from all others. No access knows of it yet.
    pub fn create(&mut self, pointer: Val, bytes: u64, align: u64) -> Place {
        self.count += 1;
        let objects = 1 << (self.count % 64);
        Place {
            pointer,
            objects,
            before: 0,
            after: bytes,
            align,
            writable: true,
            external: false,
            marks: Marks::default(),
        }
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// Lets accesses use `place` until the current scope ends.
    pub fn offer(&mut self, place: Place) {
        self.local.push(place);
    }

    /// Lets all accesses of the function use `place`.
    pub fn add_outer(&mut self, place: Place) {
        self.outer.push(place);
    }

    /// Keeps the parameter or global that was just made from all accesses but its maker's.
    pub fn withhold_last_outer(&mut self) {
        self.outer.pop();
    }

    pub fn known(&self) -> impl Iterator<Item = Place> + Clone {
        self.outer.iter().chain(&self.local).copied()
    }

    pub fn outer(&self) -> impl Iterator<Item = Place> + Clone {
        self.outer.iter().copied()
    }

    pub fn global_addresses(&self) -> impl Iterator<Item = ConstId> + Clone {
        self.outer.iter().filter_map(Place::global_address)
    }

    fn globals(&self) -> impl Iterator<Item = Place> {
        self.outer().filter(|place| place.global_address().is_some())
    }

    pub fn give_shape(&mut self, pointer: Val, shape: ShapeId) {
        let places = self.outer.iter_mut().chain(&mut self.local);
        places.filter(|place| place.pointer == pointer).for_each(|place| place.marks.shape = Some(shape));
    }

    pub fn level(&self) -> usize {
        self.local.len()
    }

    pub fn cut_back(&mut self, level: usize) {
        self.local.truncate(level);
    }

    /// What another function of the program can reach.
    pub fn for_helper(&self) -> Self {
        Self { outer: self.globals().collect(), local: Vec::new(), count: self.count }
    }

    /// Learns of the globals that were made since `for_helper`.
    pub fn adopt_globals(&mut self, helper: &Self) {
        self.outer.extend(helper.globals().skip(self.globals().count()));
        self.count = helper.count;
    }
}
