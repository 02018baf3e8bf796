//! The two things being compared, and the globals that they can reach, matched by name.

use super::block;
use super::usage::{Usage, definition, is_local, walk_constants};
use crate::term::Site;
use crate::{Side, Unsupported};
use gepard_ir::{
    ApInt, ConstKind, Function, Global, GlobalId, GlobalKind, Linkage, MdNode, Metadata, Module, Op, Value, Version,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::sync::Arc;

const SIDES: [Side; 2] = [Side::Source, Side::Target];
/// Leaves block numbers for the caller's other objects.
const MAX_GLOBALS: usize = 900;
const MAX_CONSTANTS: usize = 64;

pub struct SharedGlobal {
    pub name: String,
    pub block: u64,
    pub ids: [Option<GlobalId>; 2],
    /// The larger of both sides: a pass may raise it.
    pub align: u64,
    pub size: u64,
    /// Otherwise the object may be larger than declared.
    pub size_is_exact: bool,
    pub may_be_absent: bool,
    pub is_function: bool,
    /// Code outside the module cannot tell that the sides differ in this global.
    pub is_reshaped: bool,
}

pub struct Pair<'a> {
    pub modules: [&'a Module; 2],
    pub usage: [&'a Usage; 2],
    pub roots: [GlobalId; 2],
    pub version: Version,
    /// Whether calls to defined functions are followed, or treated as calls to unknown ones.
    pub follow_calls: bool,
    pub pointer_bits: u32,
    pub index_bits: u32,
    pub big_endian: bool,
    /// Whether an object may lie at address zero.
    pub null_is_valid: bool,
    /// Visible ones first, in the order of their blocks.
    pub globals: Vec<SharedGlobal>,
    pub first_anonymous: u64,
    /// Some numbers that the programs mention.
    pub constants: Arc<[ApInt]>,
    /// How many poison flags a byte has: one for each bit if lanes can share a byte.
    pub poison_bits: u32,
    blocks: [FxHashMap<GlobalId, u64>; 2],
    numbers: RefCell<[FxHashMap<Site, u64>; 2]>,
}

/// What one side's code mentions.
#[derive(Default)]
struct Reach {
    globals: Vec<GlobalId>,
    constants: Vec<ApInt>,
    packs_lanes: bool,
}

impl Reach {
    fn new(module: &Module, root: GlobalId, follow_calls: bool) -> Self {
        let (mut reach, mut seen, mut pending) = (Self::default(), FxHashSet::default(), vec![root]);
        let mut expanded = FxHashSet::default();
        while let Some(id) = pending.pop() {
            let mut roots: Vec<_> = definition(&module.globals[id].kind).into_iter().collect();
            if let Some(function) = module.globals[id].function().filter(|_| id == root || follow_calls) {
                reach.scan(module, function, &mut roots);
            }
            walk_constants(module, roots, &mut seen, |kind| match kind {
                ConstKind::Global(id) if expanded.insert(*id) => {
                    reach.globals.push(*id);
                    pending.push(*id);
                }
                ConstKind::Int(value) | ConstKind::Float(value) if reach.constants.len() < MAX_CONSTANTS => {
                    reach.constants.push(value.clone());
                }
                _ => {}
            });
        }
        reach.globals.retain(|&id| {
            let global = &module.globals[id];
            !matches!(global.kind, GlobalKind::Alias { .. }) && !global.name.starts_with("llvm.")
        });
        reach
    }

    fn scan(&mut self, module: &Module, function: &Function, roots: &mut Vec<gepard_ir::ConstId>) {
        for (_, inst) in function.instructions() {
            roots.extend(inst.operands.iter().filter_map(|operand| match operand {
                Value::Const(id) => Some(*id),
                _ => None,
            }));
            for attachment in inst.metadata.iter().filter(|attachment| attachment.kind == "callees") {
                if let MdNode::Tuple { operands, .. } = &module.metadata[attachment.node] {
                    roots.extend(operands.iter().filter_map(|operand| match operand {
                        Metadata::Const(id) => Some(*id),
                        _ => None,
                    }));
                }
            }
            let accessed = match inst.op {
                Op::Load(_) => inst.ty,
                Op::Store(_) => module.type_of(function, inst.operands[0]),
                _ => continue,
            };
            self.packs_lanes |= packs_lanes(module, accessed, 8);
        }
    }
}

fn packs_lanes(module: &Module, ty: gepard_ir::TypeId, depth: u32) -> bool {
    match &module.types[ty] {
        gepard_ir::Type::Vector { .. } => module.types.int_bits(ty).is_some_and(|bits| bits % 8 != 0),
        gepard_ir::Type::Array { element, .. } => depth == 0 || packs_lanes(module, *element, depth - 1),
        gepard_ir::Type::Struct { fields, .. } => {
            depth == 0 || fields.len() > 64 || fields.iter().any(|&field| packs_lanes(module, field, depth - 1))
        }
        _ => false,
    }
}

/// Whether the linker may put another definition in its place.
fn is_interposable(global: &Global) -> bool {
    matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak)
}

impl<'a> Pair<'a> {
    pub fn new(
        modules: [&'a Module; 2],
        usage: [&'a Usage; 2],
        roots: [GlobalId; 2],
        version: Version,
        follow_calls: bool,
    ) -> Result<Self, Unsupported> {
        let layout = &modules[0].layout;
        let mut pair = Self {
            modules,
            usage,
            roots,
            version,
            follow_calls,
            pointer_bits: layout.pointer_bits(0),
            index_bits: layout.index_bits(0),
            big_endian: layout.big_endian(),
            null_is_valid: modules[0].globals[roots[0]]
                .function()
                .is_some_and(|f| f.attributes.has("null_pointer_is_valid")),
            globals: Vec::new(),
            first_anonymous: 1,
            constants: Arc::new([]),
            poison_bits: 1,
            blocks: Default::default(),
            numbers: RefCell::default(),
        };
        let refuse = |construct: String| Err(Unsupported::new(construct, Side::Target, 0));
        let other = &modules[1].layout;
        if (other.pointer_bits(0), other.index_bits(0), other.big_endian())
            != (pair.pointer_bits, pair.index_bits, pair.big_endian)
        {
            return refuse("a data layout with another pointer width or byte order than the source's".into());
        }
        if !pair.pointer_bits.is_multiple_of(8) || pair.pointer_bits > 128 || !(8..=64).contains(&pair.index_bits) {
            return refuse(format!("pointers of {} bits with {}-bit indices", pair.pointer_bits, pair.index_bits));
        }
        let reach = SIDES.map(|side| Reach::new(modules[side as usize], roots[side as usize], follow_calls));
        pair.constants = reach.iter().flat_map(|reach| reach.constants.iter().cloned()).collect();
        pair.poison_bits = if reach.iter().any(|reach| reach.packs_lanes) { 8 } else { 1 };
        pair.match_globals(&reach);
        if pair.globals.len() > MAX_GLOBALS {
            return refuse(format!("a function that reaches more than {MAX_GLOBALS} globals"));
        }
        Ok(pair)
    }

    fn match_globals(&mut self, reach: &[Reach; 2]) {
        let mut matched: Vec<[Option<GlobalId>; 2]> = Vec::new();
        for (side, reach) in reach.iter().enumerate() {
            for &id in &reach.globals {
                let name = &self.modules[side].globals[id].name;
                let ids = match id == self.roots[side] {
                    true => self.roots.map(Some),
                    false => [0, 1].map(|other| self.usage[other].find(name)),
                };
                if !matched.contains(&ids) {
                    matched.push(ids);
                }
            }
        }
        let (hidden, visible): (Vec<_>, Vec<_>) = matched.into_iter().partition(|ids| match ids {
            [Some(id), _] => self.usage[0].is_hidden(self.modules[0], *id),
            [None, id] => id.is_some_and(|id| is_local(self.modules[1].globals[id].linkage)),
        });
        self.first_anonymous = 1 + visible.len() as u64;
        for (block, ids) in (1..).zip(visible).chain((block::FIRST_HIDDEN..).zip(hidden)) {
            for (blocks, id) in self.blocks.iter_mut().zip(ids) {
                if let Some(id) = id {
                    blocks.entry(id).or_insert(block);
                }
            }
            self.globals.push(self.share(block, ids));
        }
    }

    fn share(&self, block: u64, ids: [Option<GlobalId>; 2]) -> SharedGlobal {
        let sides: Vec<(usize, GlobalId)> = (0..2).filter_map(|side| Some((side, ids[side]?))).collect();
        let (module, global) = (self.modules[sides[0].0], &self.modules[sides[0].0].globals[sides[0].1]);
        let size = |module: &Module, global: &Global| match global.variable() {
            Some(variable) => module.layout.alloc_size(&module.types, variable.ty).unwrap_or(0),
            None => 1,
        };
        let traits = |&(side, id): &(usize, GlobalId)| {
            let module = self.modules[side];
            let global = &module.globals[id];
            let initializer = definition(&global.kind).map(|id| super::fingerprint(module, id));
            (size(module, global), self.usage[side].is_unchanging(module, id), initializer)
        };
        let is_function = global.variable().is_none();
        let differs = || sides.len() < 2 || (!is_function && traits(&sides[0]) != traits(&sides[1]));
        let aligns = sides.iter().map(|&(side, id)| alignment(self.modules[side], &self.modules[side].globals[id]));
        SharedGlobal {
            name: global.name.clone(),
            block,
            ids,
            align: aligns.max().unwrap_or(1),
            size: size(module, global),
            size_is_exact: is_function || (definition(&global.kind).is_some() && !is_interposable(global)),
            may_be_absent: global.linkage == Linkage::ExternWeak,
            is_function,
            is_reshaped: is_local(global.linkage) && differs(),
        }
    }

    pub fn module(&self, side: Side) -> &'a Module {
        self.modules[side as usize]
    }

    pub fn function(&self, side: Side) -> Option<&'a Function> {
        self.module(side).globals[self.roots[side as usize]].function()
    }

    pub fn visible_globals(&self) -> &[SharedGlobal] {
        &self.globals[..self.first_anonymous as usize - 1]
    }

    pub fn global_at(&self, number: u64) -> Option<&SharedGlobal> {
        match number.checked_sub(block::FIRST_HIDDEN) {
            Some(index) => self.globals.get((index + self.first_anonymous - 1) as usize),
            None => self.visible_globals().get(number.checked_sub(1)? as usize),
        }
    }

    pub fn shared(&self, side: Side, id: GlobalId) -> Option<&SharedGlobal> {
        self.global_at(*self.blocks[side as usize].get(&id)?)
    }

    /// The side to take a global's definition from: `side` itself unless it lacks one.
    pub fn defined_in(&self, side: Side, global: &SharedGlobal) -> (usize, GlobalId) {
        let own = side as usize;
        let found = [own, 1 - own].into_iter().find_map(|side| Some((side, global.ids[side]?)));
        found.expect("a global comes from one of the sides")
    }

    /// The definition that is sure to be the one used at run time, if the module has it.
    pub fn exact_definition(module: &'a Module, id: GlobalId) -> Option<&'a Global> {
        let global = &module.globals[id];
        let defined = match &global.kind {
            GlobalKind::Function(function) => !function.is_declaration(),
            GlobalKind::Variable(variable) => variable.initializer.is_some() && !variable.externally_initialized,
            GlobalKind::Alias { .. } => true,
            GlobalKind::IFunc { .. } => false,
        };
        (defined && !is_interposable(global)).then_some(global)
    }

    /// A small number for the target's allocation at a site, the same in every run of this pair.
    pub fn allocation_number(&self, site: Site) -> u64 {
        self.number(0, site)
    }

    /// A small number for a call site, the same in every run of this pair.
    pub fn call_number(&self, site: Site) -> u64 {
        self.number(1, site)
    }

    fn number(&self, table: usize, site: Site) -> u64 {
        let numbers = &mut self.numbers.borrow_mut()[table];
        let next = numbers.len() as u64;
        *numbers.entry(site).or_insert(next)
    }

    pub fn alignment(module: &Module, id: GlobalId) -> u64 {
        alignment(module, &module.globals[id])
    }
}

/// The alignment that a global is sure to have. A definition that states none gets the preferred one, and 16 if
/// it is larger than 16 bytes.
fn alignment(module: &Module, global: &Global) -> u64 {
    let (Some(variable), None) = (global.variable(), global.align) else { return global.align.unwrap_or(1) };
    let Some(size) = module.layout.alloc_size(&module.types, variable.ty) else { return 1 };
    let strong = matches!(global.linkage, Linkage::External | Linkage::Internal | Linkage::Private);
    match variable.initializer {
        Some(_) if strong => {
            module.layout.preferred_align(&module.types, variable.ty).max(if size > 16 { 16 } else { 1 })
        }
        _ => module.layout.abi_align(&module.types, variable.ty),
    }
}
