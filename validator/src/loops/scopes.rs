//! Which scope of the source each of the target's stands for, so that what an access promises can be compared without the
//! rest of the run.

use super::alignment::Cut;
use super::blocks::Body;
use crate::contract::Contract;
use crate::semantics::{Tags, are_types_apart, key_of, nodes, tuple};
use gepard_ir::{BlockId, InstId, Intrinsic, MdId, Metadata, Module, Op, SpecialOperand, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where one scope is mentioned.
#[derive(Default)]
struct Mentions {
    declarations: Vec<InstId>,
    members: Vec<InstId>,
    strangers: Vec<InstId>,
}

pub struct Scopes {
    /// For each scope of the target that keeps any two accesses apart.
    originals: FxHashMap<MdId, Option<MdId>>,
    /// The heads of the loops that the target says are parallel, each after the source's.
    parallel: Vec<[BlockId; 2]>,
    /// The target's `!tbaa` tags that may alias all that it writes. `None` if a parameter's promise can clash with any read.
    harmless: Option<FxHashSet<MdId>>,
}

/// In the order of their first mention.
fn scopes_of(body: &Body) -> Vec<(MdId, Mentions)> {
    let (mut all, mut places) = (Vec::<(MdId, Mentions)>::new(), FxHashMap::default());
    for (id, inst) in body.function.instructions() {
        let declared = match inst.operands.get(1) {
            Some(&Value::Special(index)) if body.module.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl) => {
                match body.function.special_operands[index as usize] {
                    SpecialOperand::Metadata(Metadata::Node(list)) => Some(list),
                    _ => None,
                }
            }
            _ => None,
        };
        let tags = Tags::of(inst);
        for (role, list) in [declared, tags.scopes, tags.no_alias].into_iter().enumerate() {
            for scope in nodes(body.module, list) {
                let place = *places.entry(scope).or_insert_with(|| {
                    all.push((scope, Mentions::default()));
                    all.len() - 1
                });
                let Mentions { declarations, members, strangers } = &mut all[place].1;
                [declarations, members, strangers][role].push(id);
            }
        }
    }
    all
}

impl Mentions {
    /// The head of the loop whose trips are the scope's instances, or else the entry. `None` if it is not that simple.
    fn renewal(&self, body: &Body) -> Option<BlockId> {
        let entry = body.function.order[0];
        let &[declaration] = &self.declarations[..] else { return self.declarations.is_empty().then_some(entry) };
        let mut users = self.members.iter().chain(&self.strangers);
        users
            .all(|&user| body.precedes(declaration, user))
            .then(|| body.innermost_head(body.block_of[&declaration]).unwrap_or(entry))
    }
}

fn domain(module: &Module, scope: MdId) -> Option<&Metadata> {
    tuple(module, scope).get(1)
}

fn harmless_tags(Body { module, function, .. }: &Body) -> Option<FxHashSet<MdId>> {
    let contract = Contract::new(None, Some(function), function.params.len());
    let tags = |with_loads: bool| {
        let insts = function.instructions().filter(|(_, inst)| with_loads || !matches!(inst.op, Op::Load(_)));
        insts.filter_map(|(_, inst)| Tags::of(inst).tbaa).collect::<FxHashSet<_>>()
    };
    let written = tags(false);
    let is_harmless = |&read: &MdId| written.iter().all(|&it| !are_types_apart(module, [read, it]));
    contract.params.iter().all(|it| !it.no_alias).then(|| tags(true).into_iter().filter(is_harmless).collect())
}

impl Scopes {
    /// Whether a read of the target with these tags breaks no promise, whatever it overlaps.
    pub fn is_free_to_read(&self, tags: Tags) -> bool {
        let is_harmless = |harmless: &FxHashSet<MdId>| tags.tbaa.is_none_or(|it| harmless.contains(&it));
        Tags { tbaa: None, ..tags } == Tags::default() && self.harmless.as_ref().is_some_and(is_harmless)
    }

    pub fn new(bodies: &[Body; 2], cuts: &[Cut]) -> Self {
        let mut unmatched = FxHashMap::<_, Vec<_>>::default();
        for (scope, mentions) in scopes_of(&bodies[0]).into_iter().rev() {
            unmatched.entry(key_of(bodies[0].module, scope)).or_default().push((scope, mentions));
        }
        let matched = scopes_of(&bodies[1]).into_iter().filter_map(|(scope, new)| {
            let old = unmatched.get_mut(&key_of(bodies[1].module, scope)).and_then(Vec::pop);
            // Accesses that share an instance in the target must share one in the source.
            let lasts_as_long = |(_, old): &(MdId, Mentions)| match old.renewal(&bodies[0]) {
                Some(head) if head == bodies[0].function.order[0] => true,
                head => head.zip(new.renewal(&bodies[1])).is_some_and(|heads| cuts.iter().any(|cut| cut.trips == 1 && cut.blocks == <[BlockId; 2]>::from(heads))),
            };
            (!new.members.is_empty() && !new.strangers.is_empty())
                .then(|| (scope, old.filter(lasts_as_long).map(|it| it.0)))
        });
        let is_parallel = |head: BlockId| bodies[1].plan.loop_plans.get(&head).is_some_and(|it| !it.parallel_groups.is_empty());
        Self { harmless: harmless_tags(&bodies[1]), originals: matched.collect(), parallel: cuts.iter().map(|cut| cut.blocks).filter(|heads| is_parallel(heads[1])).collect() }
    }

    /// Whether the source's access is kept apart from all that the target's is.
    pub fn imply(&self, bodies: &[Body; 2], old: Tags, new: Tags) -> bool {
        let (source, target) = (bodies[0].module, bodies[1].module);
        let is_stranger = |scope: MdId| nodes(source, old.no_alias).any(|it| it == scope);
        let keeps_domain = |scope: MdId| {
            let peers = nodes(target, new.scopes).filter(|&it| domain(target, it) == domain(target, scope));
            // With a scope that nothing is a stranger to, the domain promises nothing.
            let Some(images) = peers.map(|it| self.originals.get(&it).copied()).collect::<Option<Vec<_>>>() else {
                return true;
            };
            let mut own = nodes(source, old.scopes)
                .filter(|&it| images[0].is_some_and(|image| domain(source, it) == domain(source, image)))
                .peekable();
            own.peek().is_some() && own.all(|it| images.contains(&Some(it)) && !is_stranger(it))
        };
        let is_listed = |body: &Body, head: BlockId, tags: Tags| {
            let groups = body.plan.loop_plans.get(&head).map_or(&[][..], |plan| &plan.parallel_groups);
            groups.iter().any(|&group| tags.is_in_group(body.module, group))
        };
        self.parallel.iter().all(|heads| is_listed(&bodies[0], heads[0], old) >= is_listed(&bodies[1], heads[1], new))
            && nodes(target, new.no_alias).filter_map(|it| self.originals.get(&it)).all(|image| image.is_some_and(is_stranger))
            && nodes(target, new.scopes).all(keeps_domain)
    }
}
