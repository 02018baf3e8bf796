//! The two things being compared, and the globals that they can reach, matched by name.

use super::reach::Reach;
use super::scale::vscale_range;
use super::space::{Space, Spaces};
use super::usage::{Usage, definition, is_local, module_flag};
use super::{Meter, block};
use crate::contract::Stakes;
use crate::term::Site;
use crate::value::Leaf;
use crate::{Obstacle, Side, Unsupported};
use gepard_ir::{ApInt, Function, Global, GlobalId, GlobalKind, Inst, Intrinsic, Linkage, Module, Version};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::cmp::Ordering;
use std::sync::Arc;

/// The block numbers that are left for the caller's other objects.
const MIN_ANONYMOUS: usize = 124;
const MIN_BLOCK_BITS: u32 = 10;

pub struct SharedGlobal {
    pub name: String,
    pub block: u64,
    pub ids: [Option<GlobalId>; 2],
    /// The larger of both sides, where a pass may raise it.
    pub align: u64,
    pub size: u64,
    /// Otherwise the object may be larger than declared.
    pub size_is_exact: bool,
    pub may_be_absent: bool,
    pub is_function: bool,
    pub is_thread_local: bool,
    pub space: Space,
    /// The pass may have put another global in its place, or given it other contents, and its address is taken.
    pub may_be_replaced: bool,
    /// Both sides have it, with other contents.
    pub is_changed: bool,
    /// Each side has contents of its own, which are never compared.
    pub is_private: bool,
}

/// How much of the modules a pair takes in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scope {
    /// Whether calls to defined functions are followed, or treated as calls to unknown ones.
    pub follow_calls: bool,
    /// Whether an `odr` function is taken to be unknown if the target keeps all its calls. Those may run another body.
    pub trusts_no_odr: bool,
    /// Whether the source only refines the real one, so that nothing but a proof by cut points is wanted.
    pub is_rehearsed: bool,
    /// Without it, scalable vectors have no meaning.
    pub vscale: Option<u32>,
    /// If set, internal variables start from their initializers, and only calls to these functions change them before
    /// the one under test. Otherwise they start from any contents that both sides share.
    pub earlier: Option<Vec<[GlobalId; 2]>>,
}

impl Scope {
    pub fn following() -> Self {
        Self { follow_calls: true, ..Self::default() }
    }

    pub fn from_start(earlier: Vec<[GlobalId; 2]>) -> Self {
        Self { earlier: Some(earlier), ..Self::following() }
    }
}

/// The calls in the functions that run, by the names of their callees.
type CallSites<'m> = FxHashMap<&'m str, Vec<&'m Inst>>;

pub struct Pair<'a> {
    pub modules: [&'a Module; 2],
    pub usage: [&'a Usage; 2],
    pub roots: [GlobalId; 2],
    pub version: Version,
    pub scope: Scope,
    /// All work on the pair is counted here.
    pub meter: Meter,
    /// What the latest proof by cut points failed at.
    pub obstacle: RefCell<Option<Obstacle>>,
    pub spaces: Spaces,
    /// The space that holds all others. Offsets, sizes and addresses have its widths, which follow.
    pub flat: Space,
    pub pointer_bits: u32,
    pub index_bits: u32,
    pub big_endian: bool,
    /// Visible ones first, in the order of their blocks.
    pub globals: Vec<SharedGlobal>,
    pub first_anonymous: u64,
    /// The width of an input that names a block.
    pub block_bits: u32,
    /// Some numbers that the programs mention.
    pub constants: Arc<[ApInt]>,
    /// How many poison flags a byte has: one for each bit if lanes can share a byte.
    pub poison_bits: u32,
    /// Whether it matters which bytes an unknown callee reads and writes, since some may be ruled out.
    pub restricts_callees: bool,
    pub has_invariant_loads: bool,
    /// Whether the target has `!tbaa`.
    pub has_type_tags: bool,
    pub has_unordered_atomics: bool,
    /// Whether the target has more `noalias` parameters than the source.
    pub adds_noalias: bool,
    /// Whether it has more instructions that look at an address.
    pub adds_inspections: bool,
    pub stakes: Stakes,
    /// The largest alignment that either side states.
    pub max_align: u64,
    /// Whether the source stores a number that does not fill its bytes.
    pub stores_odd_widths: bool,
    pub depends_on_vscale: bool,
    /// Whether the source has `reassoc`.
    pub reassociates: bool,
    pub has_va_arg: bool,
    /// Whether the source stores a pointer, or copies memory.
    pub stores_pointers: bool,
    pub loads_pointers: bool,
    /// Whether the source loads from one pointer both plainly and as volatile.
    pub rereads_volatile: bool,
    /// After a call that may not return, nothing is known of an object's size before it anyway.
    pub may_grow_objects: bool,
    /// Whether either side calls an allocator with `allocsize` that is not the library's.
    pub has_custom_sizes: bool,
    unsigned_zeros: [FxHashMap<Option<Intrinsic>, usize>; 2],
    call_sites: [CallSites<'a>; 2],
    blocks: [FxHashMap<GlobalId, u64>; 2],
    numbers: RefCell<[FxHashMap<Site, u64>; 2]>,
}

/// Whether the linker may put another definition in its place.
pub fn is_interposable(module: &Module, global: &Global) -> bool {
    let is_preemptable = !is_local(global.linkage) && !global.symbol.dso_local && global.symbol.visibility.is_none();
    matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak)
        || (is_preemptable && respects_interposition(module))
}

/// Without this flag, LLVM takes a definition that preempts the module's to be equivalent.
fn respects_interposition(module: &Module) -> bool {
    module_flag(module, "SemanticInterposition").is_some_and(|value| value != 0)
}

/// Whether the linker is sure to take this module's definition.
pub fn is_placed_here(global: &Global) -> bool {
    global.is_defined() && matches!(global.linkage, Linkage::External | Linkage::Internal | Linkage::Private)
}

impl<'a> Pair<'a> {
    pub fn new(
        modules: [&'a Module; 2],
        usage: [&'a Usage; 2],
        roots: [GlobalId; 2],
        version: Version,
        scope: Scope,
    ) -> Result<Self, Unsupported> {
        let refuse = |construct: String| Err(Unsupported::new(construct, Side::Target, 0));
        let root = modules[0].globals[roots[0]].function();
        let spaces = match Spaces::new(modules, usage, root) {
            Ok(spaces) => spaces,
            Err(construct) => return refuse(construct),
        };
        let (flat, big_endian) = (spaces.flat(), modules[0].layout.big_endian());
        if modules[1].layout.big_endian() != big_endian {
            return refuse("a data layout with another byte order than the source's".into());
        }
        let called: [Vec<GlobalId>; 2] =
            [0, 1].map(|side| scope.earlier.iter().flatten().chain([&roots]).map(|ids| ids[side]).collect());
        let reach = [0, 1].map(|side| {
            Reach::new(modules[side], &called[side], |id| scope.follow_calls || called[side].contains(&id))
        });
        let stakes = Stakes::new(modules, [&called[0], &called[1]], [&reach[0].run, &reach[1].run], scope.follow_calls);
        let [old, new] = [0, 1].map(|side| vscale_range(modules[side], roots[side]));
        let mut pair = Self {
            modules,
            usage,
            roots,
            version,
            scope,
            meter: Meter::default(),
            obstacle: RefCell::default(),
            spaces,
            flat,
            pointer_bits: flat.pointer_bits,
            index_bits: flat.index_bits,
            big_endian,
            globals: Vec::new(),
            first_anonymous: 1,
            block_bits: MIN_BLOCK_BITS,
            constants: reach.iter().flat_map(|reach| reach.constants.iter().cloned()).collect(),
            poison_bits: if reach.iter().any(|reach| reach.packs_lanes) { 8 } else { 1 },
            restricts_callees: reach.iter().any(|reach| reach.restricts_callees || reach.has_invariant_loads),
            has_invariant_loads: reach.iter().any(|reach| reach.has_invariant_loads),
            has_type_tags: reach[1].has_type_tags,
            has_unordered_atomics: reach[0].has_unordered_atomics,
            adds_noalias: reach[1].noalias_params > reach[0].noalias_params,
            adds_inspections: reach[1].inspections > reach[0].inspections,
            stakes,
            max_align: reach[0].max_align.max(reach[1].max_align),
            stores_odd_widths: reach[0].stores_odd_widths,
            depends_on_vscale: reach.iter().any(|reach| reach.depends_on_vscale) || old[0] < new[0] || old[1] > new[1],
            reassociates: reach[0].reassociates,
            has_va_arg: reach.iter().any(|reach| reach.has_va_arg),
            stores_pointers: reach[0].stores_pointers,
            loads_pointers: reach[0].loads_pointers,
            rereads_volatile: reach[0].rereads_volatile,
            may_grow_objects: reach[0].may_grow_objects,
            has_custom_sizes: reach.iter().any(|reach| reach.has_custom_sizes),
            unsigned_zeros: [0, 1].map(|side| reach[side].unsigned_zeros.clone()),
            call_sites: [0, 1].map(|side| call_sites(modules[side], &reach[side].run)),
            blocks: Default::default(),
            numbers: RefCell::default(),
        };
        pair.match_globals(&reach);
        pair.block_bits = (pair.globals.len() + MIN_ANONYMOUS).next_power_of_two().ilog2().max(MIN_BLOCK_BITS);
        if 1 << pair.block_bits > block::FIRST_HIDDEN {
            return refuse(format!("a function that reaches {} globals", pair.globals.len()));
        }
        Ok(pair)
    }

    fn match_globals(&mut self, reach: &[Reach; 2]) {
        let (mut matched, mut seen) = (Vec::<[Option<GlobalId>; 2]>::new(), FxHashSet::default());
        for (side, reach) in reach.iter().enumerate() {
            for &id in &reach.globals {
                let name = &self.modules[side].globals[id].name;
                let ids = match id == self.roots[side] {
                    true => self.roots.map(Some),
                    false => [0, 1].map(|other| self.usage[other].find(name)),
                };
                // A hidden variable that the pass reshaped is two objects.
                let is_split = self.is_hidden(ids) && self.differs(ids) && !self.is_refilled(ids);
                let ids = if is_split { [0, 1].map(|other| ids[other].filter(|_| other == side)) } else { ids };
                if seen.insert(ids) {
                    matched.push(ids);
                }
            }
        }
        let (hidden, visible): (Vec<_>, Vec<_>) = matched.into_iter().partition(|&ids| self.is_hidden(ids));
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

    /// The global on each side that has it.
    fn sides(&self, ids: [Option<GlobalId>; 2]) -> impl Iterator<Item = (usize, GlobalId, &'a Global)> {
        let modules = self.modules;
        (0..2).filter_map(move |side| Some((side, ids[side]?, &modules[side].globals[ids[side]?])))
    }

    fn is_mutable(&self, ids: [Option<GlobalId>; 2]) -> bool {
        self.sides(ids).any(|(side, id, _)| !self.usage[side].is_unchanging(self.modules[side], id))
    }

    /// Whether no input can point to the global. If one side keeps its address in, so must the other, or they differ.
    fn is_hidden(&self, ids: [Option<GlobalId>; 2]) -> bool {
        // No context of the source knows a new variable, and a pointer to a constant that is only read may be to a copy.
        let is_unknown = |(side, id, global): (usize, GlobalId, &Global)| {
            let is_only_read = |it: &gepard_ir::Variable| it.constant && !self.usage[side].is_address_taken(id);
            ids.contains(&None)
                && global.is_defined()
                && global.variable().is_some_and(|it| side == 1 || is_only_read(it))
        };
        self.sides(ids).all(|side| is_local(side.2.linkage) || is_unknown(side))
            && (ids.contains(&None)
                || self.sides(ids).any(|(side, id, _)| self.usage[side].is_hidden(self.modules[side], id))
                || (self.scope.earlier.is_some() && self.is_mutable(ids)))
    }

    fn differs(&self, ids: [Option<GlobalId>; 2]) -> bool {
        let traits = |(side, id, global): (usize, GlobalId, &Global)| {
            let module = self.modules[side];
            (size(module, global), self.usage[side].is_unchanging(module, id), self.usage[side].contents(id))
        };
        let mut both = self.sides(ids).map(traits);
        both.next() != both.next()
    }

    /// Whether it is one object whatever it holds, since both sides take its address and give it one name and size. Only
    /// a run from the start knows what both hold in one that became constant. A pass may give a number to another.
    fn is_refilled(&self, ids: [Option<GlobalId>; 2]) -> bool {
        let mut traits = self.sides(ids).map(|(side, id, global)| {
            let is_constant = global.variable()?.constant && self.scope.earlier.is_none();
            let is_known = self.usage[side].is_address_taken(id) && !global.is_numbered();
            is_known.then(|| (size(self.modules[side], global), is_constant))
        });
        matches!([traits.next(), traits.next()], [Some(Some(old)), Some(Some(new))] if old == new)
    }

    /// Whether the functions that run call this one as often on both sides.
    pub fn keeps_calls(&self, name: &str) -> bool {
        self.calls_of(Side::Source, name).len() == self.calls_of(Side::Target, name).len()
    }

    pub fn calls_of(&self, side: Side, name: &str) -> &[&'a Inst] {
        self.call_sites[side as usize].get(name).map_or(&[], Vec::as_slice)
    }

    /// How the target's number of calls to the functions whose names start so compares with the source's.
    pub fn change_in_calls(&self, prefix: &str) -> Ordering {
        let count =
            |sites: &CallSites| sites.iter().filter(|it| it.0.starts_with(prefix)).map(|it| it.1.len()).sum::<usize>();
        count(&self.call_sites[1]).cmp(&count(&self.call_sites[0]))
    }

    /// How many more instructions with `nsz` the target has, of those whose intrinsic counts.
    pub fn added_unsigned_zeros(&self, counts: impl Fn(Option<Intrinsic>) -> bool) -> usize {
        let [old, new]: [usize; 2] =
            self.unsigned_zeros.each_ref().map(|side| side.iter().filter(|it| counts(*it.0)).map(|it| it.1).sum());
        new.saturating_sub(old)
    }

    /// The size of C's `int`.
    pub fn int_size(&self) -> u64 {
        let triple = self.modules[0].triple.as_deref().unwrap_or_default();
        if ["avr", "msp430"].iter().any(|name| triple.starts_with(name)) { 2 } else { 4 }
    }

    /// Whether an internal variable that can change is in reach.
    pub fn has_state(&self) -> bool {
        let is_internal = |ids| self.sides(ids).all(|(_, _, global)| is_local(global.linkage));
        self.globals.iter().any(|global| is_internal(global.ids) && self.is_mutable(global.ids))
    }

    /// Whether a variable of the target may stand for one of the source that threads share otherwise.
    pub fn reshares_state(&self) -> bool {
        let has = |side: usize, is_thread_local: bool| {
            let mut own = self.globals.iter().filter(|it| it.ids[1 - side].is_none() && self.is_mutable(it.ids));
            own.any(|it| it.is_thread_local == is_thread_local)
        };
        // One with a name is compared as a symbol.
        let is_changed = |it: &SharedGlobal| {
            let is_reshared = |(.., own): (usize, GlobalId, &Global)| {
                own.is_numbered() && own.thread_local.is_some() != it.is_thread_local
            };
            self.is_mutable(it.ids) && self.sides(it.ids).any(is_reshared)
        };
        self.globals.iter().any(is_changed)
            || [false, true].into_iter().any(|it| has(1, it) && has(0, !it) && !has(0, it))
    }

    /// The variables of that kind to which other code may have a pointer.
    pub fn leaked_state(&self) -> impl Iterator<Item = [GlobalId; 2]> {
        let is_taken = |(side, id, _): (usize, GlobalId, _)| !self.usage[side].is_hidden(self.modules[side], id);
        let open = self.globals.iter().filter(move |global| global.is_private && self.sides(global.ids).all(is_taken));
        open.filter_map(|global| Some([global.ids[0]?, global.ids[1]?]))
    }

    /// The width of a scalar in memory.
    pub fn stored_bits(&self, leaf: Leaf) -> u32 {
        leaf.bits(leaf.space().map_or(0, |space| self.spaces.get(space).pointer_bits))
    }

    fn share(&self, block: u64, ids: [Option<GlobalId>; 2]) -> SharedGlobal {
        let (first, _, global) = self.sides(ids).next().expect("a global comes from one of the sides");
        let (module, is_function) = (self.modules[first], global.variable().is_none());
        let is_taken =
            |side: usize| self.usage[side].find(&global.name).is_some_and(|id| self.usage[side].is_address_taken(id));
        let is_reshaped = is_local(global.linkage) && self.differs(ids);
        let is_mergeable = global.unnamed_addr.is_some() && is_taken(0) != is_taken(1);
        let is_alias = |(_, _, global): (_, _, &Global)| matches!(global.kind, GlobalKind::Alias { .. });
        let is_embedded =
            self.sides(ids).any(is_alias) && self.sides(ids).any(|(_, _, global)| global.variable().is_some());
        // Only the module that places a variable can align it further.
        let deciding = if is_function || is_placed_here(global) { 2 } else { 1 };
        let aligns = self.sides(ids).take(deciding).map(|(side, _, global)| match global.function() {
            Some(_) => self.modules[side].layout.function_pointer_align(global.align.unwrap_or(1)),
            None => alignment(self.modules[side], global),
        });
        SharedGlobal {
            name: global.name.clone(),
            block,
            ids,
            align: aligns.max().unwrap_or(1),
            size: size(module, global),
            size_is_exact: is_function || (definition(&global.kind).is_some() && !is_interposable(module, global)),
            may_be_absent: global.linkage == Linkage::ExternWeak,
            is_function,
            is_thread_local: global.thread_local.is_some(),
            space: self.spaces.get(global.address_space),
            may_be_replaced: is_mergeable
                || is_embedded
                || (is_reshaped && !self.is_refilled(ids) && (is_taken(0) || is_taken(1))),
            is_changed: !ids.contains(&None) && self.differs(ids),
            is_private: block >= block::FIRST_HIDDEN
                && self.is_mutable(ids)
                && (is_reshaped || self.scope.earlier.is_some()),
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

    pub fn hidden_globals(&self) -> &[SharedGlobal] {
        &self.globals[self.first_anonymous as usize - 1..]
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
        (defined && !is_interposable(module, global)).then_some(global)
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

fn call_sites<'m>(module: &'m Module, functions: &[GlobalId]) -> CallSites<'m> {
    let mut sites = CallSites::default();
    for (_, inst) in functions.iter().filter_map(|&id| module.globals[id].function()).flat_map(Function::instructions) {
        if inst.op.call().is_some() {
            sites.entry(module.callee_name(inst)).or_default().push(inst);
        }
    }
    sites
}

fn size(module: &Module, global: &Global) -> u64 {
    global.variable().map_or(1, |variable| module.layout.alloc_size(&module.types, variable.ty).unwrap_or(0))
}

/// The alignment that a global is sure to have. A definition that states none gets the preferred one, and 16 if
/// it is larger than 16 bytes.
fn alignment(module: &Module, global: &Global) -> u64 {
    let (Some(variable), None) = (global.variable(), global.align) else { return global.align.unwrap_or(1) };
    let Some(size) = module.layout.alloc_size(&module.types, variable.ty) else { return 1 };
    if is_placed_here(global) {
        module.layout.preferred_align(&module.types, variable.ty).max(if size > 16 { 16 } else { 1 })
    } else {
        module.layout.abi_align(&module.types, variable.ty)
    }
}
