//! Which scope of the source each of the target's stands for, so that what an access promises can be compared without the
//! rest of the run.

use super::alignment::Alignment;
use super::blocks::Body;
use crate::contract::Contract;
use crate::semantics::{Access, Tags, are_types_apart, key_of, nodes, tuple};
use crate::term::{FALSE, Graph, Term};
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
    /// Those of them that each segment must declare where it does their originals, since no loop renews both.
    in_step: Vec<[MdId; 2]>,
    /// The originals that have more than one instance.
    renewed: Vec<MdId>,
    /// The heads of the loops that the target says are parallel, each after the source's if that has all of its groups.
    parallel: Vec<(Option<BlockId>, BlockId)>,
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
        let head = body.innermost_head(body.block_of[&declaration]);
        let is_in_trip = |user: InstId| {
            body.precedes(declaration, user) && head.is_none_or(|it| body.is_in_loop(it, Value::Inst(user)))
        };
        self.members.iter().chain(&self.strangers).copied().all(is_in_trip).then(|| head.unwrap_or(entry))
    }
}

fn is_listed(body: &Body, head: BlockId, tags: Tags) -> bool {
    let groups = body.plan.loop_plans.get(&head).map_or(&[][..], |plan| &plan.parallel_groups);
    groups.iter().any(|&group| tags.is_in_group(body.module, group))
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
    /// Where the two are on the same side of the declaration of each scope that is kept in step. `instance` gets a side
    /// and one of its scopes.
    pub fn are_in_step(&self, g: &Graph, instance: impl Fn(usize, MdId) -> Option<Term>) -> Term {
        let is_renewed = |side: usize, scope: MdId| instance(side, scope).map(|it| g.not(g.is_zero(it)));
        g.all(self.in_step.iter().filter_map(|&[old, new]| {
            let renewed = is_renewed(1, new)?;
            Some(is_renewed(0, old).map_or(FALSE, |it| g.eq(it, renewed)))
        }))
    }

    /// Whether what the source promises of an access depends on the trip in which it is made.
    pub fn is_tied_to_trip(&self, access: &Access) -> bool {
        access.promised.tagged.iter().any(|tagged| {
            (tagged.tags.groups.is_some() && !self.parallel.is_empty())
                || self.renewed.iter().any(|&scope| tagged.instance(scope).is_some())
        })
    }

    /// Whether a read of the target with these tags breaks no promise, whatever it overlaps.
    pub fn is_free_to_read(&self, tags: Tags) -> bool {
        let is_harmless = |harmless: &FxHashSet<MdId>| tags.tbaa.is_none_or(|it| harmless.contains(&it));
        Tags { tbaa: None, ..tags } == Tags::default() && self.harmless.as_ref().is_some_and(is_harmless)
    }

    pub fn new(bodies: &[Body; 2], Alignment { cuts, passable }: &Alignment) -> Self {
        let (mut in_step, mut renewed) = (Vec::new(), Vec::new());
        let mut unmatched = FxHashMap::<_, Vec<_>>::default();
        for (scope, mentions) in scopes_of(&bodies[0]).into_iter().rev() {
            unmatched.entry(key_of(bodies[0].module, scope)).or_default().push((scope, mentions));
        }
        let matched = scopes_of(&bodies[1]).into_iter().filter_map(|(scope, new)| {
            let old = unmatched.get_mut(&key_of(bodies[1].module, scope)).and_then(Vec::pop);
            // Accesses that share an instance in the target must share one in the source.
            let lasts_as_long = |(_, old): &(MdId, Mentions)| match old.renewal(&bodies[0]) {
                Some(head) if head == bodies[0].function.order[0] => true,
                head => head.filter(|it| !passable.contains(it)).zip(new.renewal(&bodies[1])).is_some_and(|heads| {
                    cuts.iter().any(|cut| cut.trips == 1 && cut.blocks == <[BlockId; 2]>::from(heads))
                }),
            };
            let is_declared_once = |(_, old): &(MdId, Mentions)| {
                passable.is_empty() && old.declarations.len() == 1 && new.declarations.len() == 1
            };
            (!new.members.is_empty() && !new.strangers.is_empty()).then_some(())?;
            let old = old.filter(|it| lasts_as_long(it) || is_declared_once(it));
            in_step.extend(old.as_ref().filter(|it| !lasts_as_long(it)).map(|it| [it.0, scope]));
            let is_renewed =
                |(_, old): &&(MdId, Mentions)| old.renewal(&bodies[0]) != Some(bodies[0].function.order[0]);
            renewed.extend(old.as_ref().filter(is_renewed).map(|it| it.0));
            Some((scope, old.map(|it| it.0)))
        });
        let originals = matched.collect();
        let is_parallel =
            |head: BlockId| bodies[1].plan.loop_plans.get(&head).is_some_and(|it| !it.parallel_groups.is_empty());
        let has_its_groups = |&head: &BlockId| {
            let mut listed =
                bodies[0].function.instructions().filter(|(_, inst)| is_listed(&bodies[0], head, Tags::of(inst)));
            listed.all(|(id, _)| bodies[0].is_in_loop(head, Value::Inst(id)))
        };
        // Otherwise one run of the target's loop may stand for several of the source's.
        let runs_once = |&head: &BlockId| bodies[0].heads_around(head).all(|it| it == head || !passable.contains(&it));
        let parallel = cuts.iter().map(|cut| cut.blocks).filter(|heads| is_parallel(heads[1]));
        let parallel = parallel.map(|[old, new]| (Some(old).filter(has_its_groups).filter(runs_once), new));
        Self { harmless: harmless_tags(&bodies[1]), originals, in_step, renewed, parallel: parallel.collect() }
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
        self.parallel.iter().all(|&(own, head)| {
            own.is_some_and(|it| is_listed(&bodies[0], it, old)) >= is_listed(&bodies[1], head, new)
        }) && nodes(target, new.no_alias)
            .filter_map(|it| self.originals.get(&it))
            .all(|image| image.is_some_and(is_stranger))
            && nodes(target, new.scopes).all(keeps_domain)
    }
}
