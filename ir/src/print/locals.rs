//! What each value and block of a function is called.

use crate::spelling::name::is_number;
use crate::{BlockId, Function, InstId, Module, Type};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Local<'a> {
    /// Void, or no longer part of the function.
    #[default]
    Absent,
    Named(&'a str),
    Numbered(u32),
}

pub struct Locals<'a> {
    pub function: &'a Function,
    pub params: Vec<Local<'a>>,
    pub blocks: SecondaryMap<BlockId, Local<'a>>,
    pub insts: SecondaryMap<InstId, Local<'a>>,
}

impl<'a> Locals<'a> {
    /// A name that is taken already gives way to a number, so that an edit need not keep names unique.
    pub fn new(module: &Module, function: &'a Function) -> Self {
        let mut taken = FxHashSet::default();
        let mut count = 0;
        let mut assign = |name: &'a Option<String>| match name.as_deref() {
            Some(name) if !name.is_empty() && !is_number(name) && taken.insert(name) => Local::Named(name),
            _ => {
                count += 1;
                Local::Numbered(count - 1)
            }
        };
        let params = function.params.iter().map(|param| assign(&param.name)).collect();
        let mut blocks = SecondaryMap::with_capacity(function.blocks.len());
        let mut insts = SecondaryMap::with_capacity(function.insts.len());
        for &block in &function.order {
            blocks[block] = assign(&function.blocks[block].name);
            for &inst in &function.blocks[block].insts {
                if !matches!(module.types[function.insts[inst].ty], Type::Void) {
                    insts[inst] = assign(&function.insts[inst].name);
                }
            }
        }
        Self { function, params, blocks, insts }
    }
}
