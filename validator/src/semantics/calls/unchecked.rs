//! Promises that have no model. Each is noted under a key that says what is promised of what, and that is the same
//! on both sides however instructions are named. A key that only the target has turns a proof into `unknown`.

use crate::Approximation;
use crate::Side;
use crate::semantics::attributes::claims::tuple;
use crate::semantics::control::call::CallSite;
use crate::semantics::memory::{Content, Entry, Storage, Write};
use crate::semantics::{CallRecord, Exec, Machine};
use crate::term::{FALSE, Mentions, Site, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::{Revision, block, fingerprint};
use gepard_ir::{Attributes, ConstId, Flags, Function, MdId, Metadata, ModRef, Module, Type};

/// How many operands of metadata enter a key. This also ends a cycle.
const MAX_HASHED_OPERANDS: usize = 256;

/// A hash of what a node says, whichever number it has.
pub fn metadata_key(module: &Module, root: MdId) -> Site {
    let (mut key, mut nodes, mut next, mut hashed) = (Site::default(), vec![root], 0, 0);
    while next < nodes.len() && hashed < MAX_HASHED_OPERANDS {
        for operand in tuple(module, nodes[next]).iter().take(MAX_HASHED_OPERANDS) {
            hashed += 1;
            key = match operand {
                Metadata::Node(node) => key.then(nodes.iter().position(|seen| seen == node).unwrap_or_else(|| {
                    nodes.push(*node);
                    nodes.len() - 1
                }) as u64),
                Metadata::String(text) => text.iter().fold(key, |key, &byte| key.then(byte.into())),
                Metadata::Const(id) => key.then(fingerprint(module, *id).0),
                _ => key.named("other"),
            };
        }
        (key, next) = (key.named("end"), next + 1);
    }
    key
}

impl Machine<'_> {
    /// A key for the places that the operands point to. What depends on a choice has no name that both sides share.
    pub(in crate::semantics) fn places(&self, operands: &[Value]) -> Site {
        let own = Mentions::UNDEF | Mentions::SOURCE_CHOICE | Mentions::TARGET_CHOICE;
        let pointers = operands.iter().flatten().filter(|scalar| scalar.is_pointer());
        let terms = pointers.flat_map(|pointer| [pointer.block, pointer.bits]);
        terms.fold(Site::default(), |key, term| match self.g.mentions(term, own) {
            true => key.named("chosen"),
            false => key.then(term.number().into()),
        })
    }

    /// The source may have more UB than is modelled, and so may the target.
    pub(in crate::semantics) fn unchecked(&mut self, key: Site, what: Approximation) {
        self.doubt(TRUE, what);
        self.unmodelled(key, what);
    }

    /// A pass may move these flags from one instruction to another, but may not make them up.
    pub(in crate::semantics) fn note_rewriting_flags(&mut self, flags: Flags, rounds: bool) {
        for flag in flags.iter().filter(|_| rounds || self.side == Side::Source).collect::<Vec<_>>() {
            self.unmodelled(Site(flag.bits().into()), Approximation::RewritingFlags);
        }
    }

    fn note_attributes(&mut self, attributes: &Attributes, owner: &str) {
        for name in ["speculatable", "nocreateundeforpoison", "nocallback"] {
            if attributes.has(name) {
                let what = Approximation::NewGuarantee;
                self.unmodelled(Site::default().named(name).named(owner), what);
            }
        }
    }

    pub(in crate::semantics) fn note_root(&mut self, function: &Function) {
        self.note_attributes(&function.attributes, "");
        self.unmodelled(Site(0).named(&format!("{:?}", function.convention)), Approximation::CallingConvention);
    }

    /// The functions that have been entered and not left.
    pub(in crate::semantics) fn running(&self) -> impl Iterator<Item = &Function> {
        self.stack.iter().filter_map(|&id| self.module.globals[id].function())
    }

    pub(in crate::semantics) fn note_synchronization(&mut self) {
        if self.running().any(|function| function.attributes.has("nosync")) {
            self.unmodelled(Site::default(), Approximation::NoSync);
        }
    }

    /// What a call that is not followed promises, and which promises of its callers it may break.
    pub(in crate::semantics) fn note_opaque_call(&mut self, site: &CallSite, name: &str) {
        self.unmodelled(Site(1).named(&format!("{:?}", site.call.convention)), Approximation::CallingConvention);
        for attributes in site.callee.map(|callee| &callee.attributes).into_iter().chain([&site.call.attributes]) {
            self.note_attributes(attributes, name);
        }
        let has = |attribute: &str| site.attribute(attribute).is_some();
        let claims_of_result = site.callee.is_some_and(|callee| !callee.ret_attributes.0.is_empty());
        if has("nocreateundeforpoison") || (has("speculatable") && claims_of_result) {
            self.doubt(TRUE, Approximation::DefinedResult);
        }
        let effects = site.contract().effects;
        let pair = self.world.pair;
        let has_own_state = pair.globals[pair.visible_globals().len()..].iter().any(|global| !global.is_function);
        if has("nocallback") && has_own_state && !effects.other.is_empty() {
            self.doubt(TRUE, Approximation::NoCallback);
        }
        let is_isolated = (effects.argument | effects.inaccessible | effects.other).is_empty() && !has("convergent");
        if !has("nosync") && !is_isolated {
            self.note_synchronization();
        }
        let root = self.world.pair.function(self.side).filter(|root| root.attributes.has("norecurse"));
        let calls = |root: &Function| site.callee.is_some_and(|callee| std::ptr::eq(callee, root));
        if root.is_some_and(|root| calls(root) || !(has("norecurse") || has("nocallback"))) {
            self.unmodelled(Site::default(), Approximation::NoRecurse);
        }
    }

    /// A call and its callee must agree on how an argument is passed, or the call may be undefined.
    pub(in crate::semantics) fn note_by_value_mismatch(&mut self, site: &CallSite) {
        let differs = |(given, declared): (&Attributes, &Attributes)| {
            let aligns = [given, declared].map(|list| list.get("align"));
            given.get("byval") != declared.get("byval")
                || given.has("byval") && matches!(aligns, [Some(ours), Some(theirs)] if ours != theirs)
        };
        let declared = site.callee.into_iter().flat_map(|callee| &callee.params).map(|param| &param.attributes);
        if site.call.args.iter().zip(declared).any(differs) {
            self.doubt(TRUE, Approximation::ByvalMismatch);
        }
    }

    /// Up to 22, LLVM lets `dereferenceable` hold for a whole callee even if only the call claims it.
    /// Here it then holds on entry.
    pub(in crate::semantics) fn note_lasting_claims(&mut self, site: &CallSite) {
        let Some(callee) = site.callee.filter(|callee| self.side == Side::Source && !callee.is_declaration()) else {
            return;
        };
        let claims = |list: &Attributes| list.has("dereferenceable") || list.has("dereferenceable_or_null");
        if !self.has(Revision::DereferenceableAtPoint)
            && site
                .call
                .args
                .iter()
                .zip(&callee.params)
                .any(|(given, param)| claims(given) && !claims(&param.attributes))
        {
            self.doubt(TRUE, Approximation::LastingDereferenceable);
        }
    }

    /// With poison or undef, a call without side effects may stand for any of several, and here it stands for the first.
    pub(in crate::semantics) fn note_loose_arguments(&mut self, record: &CallRecord) {
        let namesakes = self.rival.iter().flat_map(|target| &target.calls).filter(|call| call.name == record.name);
        if namesakes.count() > 1 {
            let args: Value =
                record.args.iter().filter(|arg| !arg.by_value).flat_map(|arg| arg.value.iter().copied()).collect();
            let reads_undef = self.g.bool(self.world.holds_undef(&args));
            self.doubt(
                self.g.any(args.iter().map(|arg| arg.poison).chain([reads_undef])),
                Approximation::PoisonToPureCall,
            );
        }
    }

    /// The target may pass any pointer for a poison one, or one with more provenance. Its callee then seems to reach
    /// other memory than the source's. In truth a callee that did so would have UB in the source.
    pub(in crate::semantics) fn note_refined_pointers(&mut self, record: &CallRecord) {
        let (g, Some(target)) = (self.g, self.rival.as_deref()) else { return };
        let passes_pointers = record.args.iter().any(|arg| !arg.by_value && arg.value.iter().any(|it| it.is_pointer()));
        if !passes_pointers
            || (record.contract.effects.other.contains(ModRef::WRITE) && target.memory.locals.is_empty())
        {
            return;
        }
        let (memory, mut replaced) = (&self.out.memory, Vec::new());
        for call in &target.calls {
            let is_partner = g.and(call.guard, g.or(g.bool(call.name == record.name), g.eq(call.index, record.index)));
            let args = record.args.iter().zip(&call.args).filter(|(ours, theirs)| !ours.by_value && !theirs.by_value);
            for (ours, theirs) in args.flat_map(|(ours, theirs)| ours.value.iter().zip(&theirs.value)) {
                if ours.is_pointer() && theirs.is_pointer() {
                    let is_kept = g.and(theirs.poison, g.eq(ours.block, theirs.block));
                    let gains = |number: u64, (less, more): (&Scalar, &Scalar)| {
                        g.and(memory.is_block(more.block, number), g.not(memory.is_block(less.block, number)))
                    };
                    let reaches_more = g.or(gains(block::WILD, (ours, theirs)), gains(block::NONE, (theirs, ours)));
                    let is_widened = match reaches_more {
                        FALSE => FALSE,
                        _ => g.and(reaches_more, g.eq(memory.address(*ours), target.memory.address(*theirs))),
                    };
                    let is_refined = g.or(g.and(ours.poison, g.not(is_kept)), is_widened);
                    replaced.push(g.all([is_partner, g.not(call.ub_before), is_refined]));
                }
            }
        }
        self.doubt(g.any(replaced), Approximation::RefinedPointer);
    }

    /// A modelled function accesses memory through its first arguments in these ways, whatever its call claims.
    pub(in crate::semantics) fn note_accesses(&mut self, site: &CallSite, accesses: &[ModRef]) {
        self.check_tail_call(site);
        let contract = site.contract();
        let allowed = contract.params.iter().map(|param| param.access & contract.effects.argument);
        if allowed.zip(accesses).any(|(allowed, &access)| !allowed.contains(access)) {
            self.unchecked(self.subject, Approximation::ContradictedCallee);
        }
    }

    /// A pass may work out from all of a module's stores which values an internal scalar can hold. Here it is only
    /// sure to be able to hold its initializer and what this run stored.
    pub(in crate::semantics) fn note_loaded_global(&mut self, block: Term, loaded: &[Scalar]) -> Exec<()> {
        let (g, module, pair) = (self.g, self.module, self.world.pair);
        let hidden = g.value_u64(block).filter(|number| (block::FIRST_HIDDEN..block::FIRST_LOCAL).contains(number));
        let id = hidden.and_then(|number| pair.global_at(number)?.ids[self.side as usize]);
        let variable = id.filter(|&id| !pair.usage[self.side as usize].is_unchanging(module, id));
        let initializer = variable.and_then(|id| module.globals[id].variable()?.initializer);
        let is_scalar =
            |id: &ConstId| matches!(module.types[module.consts[*id].ty], Type::Int(_) | Type::Float(_) | Type::Ptr(0));
        let (Some(initializer), &[loaded]) = (initializer.filter(is_scalar), loaded) else { return Ok(()) };
        let initial = self.constant(initializer)?[0];
        let memory = &self.out.memory;
        let is_alike =
            |value: Scalar| value.is_pointer() == loaded.is_pointer() && g.width(value.bits) == g.width(loaded.bits);
        let stored = memory.log.iter().filter_map(|entry| match *entry {
            Entry::Write(Write { at, content: Content::Scalar(value, _), .. }) if at.block == block => Some(value),
            _ => None,
        });
        let possible: Vec<Scalar> = stored.chain([initial]).collect();
        // No pass tracks a global that is accessed under several types.
        if possible.iter().all(|&value| is_alike(value))
            && !self.world.holds_undef(&[&possible[..], &[loaded]].concat())
        {
            let is_loaded =
                |value: &Scalar| g.all(value.terms().into_iter().zip(loaded.terms()).take(3).map(|(a, b)| g.eq(a, b)));
            self.doubt(g.not(g.any(possible.iter().map(is_loaded))), Approximation::UnreachableValue);
        }
        Ok(())
    }

    /// Nothing is left to check if the function under test returns null or a new object that it kept to itself.
    pub(in crate::semantics) fn note_noalias_result(&mut self, result: &[Scalar], first_local: usize) {
        const NOALIAS: Approximation = Approximation::NoaliasResult;
        let (g, is_root) = (self.g, self.stack.is_empty());
        if is_root {
            self.out.memory.spread_escapes(self.guard, &self.facts, &[]);
        }
        let memory = &self.out.memory;
        let is_old = |leaf| match memory.local(leaf) {
            Some(local) if local.storage == Storage::Heap => {
                g.or(local.escaped, g.ult(leaf, self.world.block(block::FIRST_LOCAL + first_local as u64)))
            }
            _ => g.not(g.eq_int(leaf, block::NONE)),
        };
        let old = g.any(result.iter().map(|pointer| memory.by_block(pointer.block, is_old)));
        if !is_root {
            self.doubt(old, NOALIAS);
        }
        if self.here(old) != FALSE || (!is_root && self.out.memory.holds_local_pointers()) {
            self.unmodelled(Site(is_root.into()), NOALIAS);
        }
    }
}
