//! What an induction needs of the two functions as wholes, since no segment would show it.

use super::alignment::{Alignment, Cut};
use super::blocks::{Body, align};
use super::counters::number;
use super::scopes::Scopes;
use crate::contract::{Contract, Powers, Stake};
use crate::semantics::memory::Memory;
use crate::semantics::{Access, Flow, Lifetime, Segment, Slot, TagKeys, Tagged, TaggedCall, Tags, markers_are_plain};
use crate::term::{FALSE, Input, TRUE, Term};
use crate::value::origin;
use crate::world::{Pair, block};
use gepard_ir::{AttributeKind, BlockId, CastOp, ConstKind, Inst, InstId, Intrinsic, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

const MAX_SLOTS: usize = block::FIRST_LOCAL as usize;

fn is_volatile_transfer(module: &Module, inst: &Inst) -> bool {
    let is_transfer = module.callee_name(inst).starts_with("llvm.mem");
    is_transfer && inst.operands.get(4).is_some_and(|&flag| number(module, flag) != Some(0))
}

/// Whether the target promises no more than the source, and neither has state that a cut point does not carry.
pub fn allow_induction(pair: &Pair, bodies: &[Body; 2], alignment: &Alignment) -> bool {
    let [old, mut new] =
        bodies.each_ref().map(|body| Contract::new(None, Some(body.function), body.function.params.len()));
    // The first segment checks `initializes`, for all accesses that it can tell to be through the parameter.
    for (index, param) in (0..).zip(&mut new.params) {
        let is_followed =
            !Flow::of(bodies[1].module, bodies[1].function, &bodies[1].plan, Value::Param(index)).escapes();
        param.initializes.retain(|_| !is_followed);
    }
    let must_progress = |body: &Body, contract: &Contract, head: BlockId| {
        contract.will_return
            || body.function.attributes.has(AttributeKind::MustProgress)
            || body.heads_around(head).any(|it| body.plan.loop_plans[&it].must_progress)
    };
    // While the target stays in a loop, the source stays in that of the cut point or in one around it that has none.
    let progress_carries_over = |cut: &Cut| {
        let own = bodies[0].innermost_head(cut.blocks[0]);
        let mut possible =
            bodies[0].heads_around(cut.blocks[0]).filter(|&it| Some(it) == own || alignment.passable.contains(&it));
        !must_progress(&bodies[1], &new, cut.blocks[1]) || possible.all(|head| must_progress(&bodies[0], &old, head))
    };
    let heads: Vec<&Cut> = alignment.cuts.iter().filter(|cut| bodies[1].is_head(cut.blocks[1])).collect();
    let keeps_nesting = |outer: &Cut, inner: &Cut| {
        let is_around = |side: usize| {
            let [own, other] = [outer, inner].map(|cut| bodies[side].innermost_head(cut.blocks[side]));
            own != other && bodies[side].heads_around(inner.blocks[side]).any(|it| Some(it) == own)
        };
        is_around(0) >= is_around(1)
    };
    let has_state = |body: &Body| {
        let keeps_state = |inst: &Inst| {
            matches!(body.module.intrinsic(inst), Some(Intrinsic::StackSave | Intrinsic::StackRestore))
                || inst.op == Op::VaArg
        };
        body.function.instructions().any(|(_, inst)| keeps_state(inst))
    };
    let has_loops = !bodies[1].plan.loop_plans.is_empty();
    let catches_at_head = |body: &Body| {
        let mut insts = body.plan.loop_plans.keys().flat_map(|&head| &body.function.blocks[head].insts);
        insts.any(|&id| matches!(body.function.insts[id].op, Op::LandingPad { .. }))
    };
    // Each segment checks the powers that leave no trace in memory.
    let checked = Stake { whole: Powers::CONTROL, ..Stake::default() };
    let mut insts = bodies[0].function.instructions();
    let synchronizes = insts.any(|(_, inst)| match &inst.op {
        Op::Load(access) | Op::Store(access) => access.atomic.is_some() || access.volatile,
        Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence(_) => true,
        _ => is_volatile_transfer(bodies[0].module, inst),
    });
    // Without side effects, a loop that must make progress ends.
    let loops_end = old.will_return || (!old.control.contains(Powers::STALL) && !old.writes() && !synchronizes);
    old.implies(&new, checked)
        && (loops_end || !new.will_return || !has_loops)
        && !bodies.iter().any(catches_at_head)
        && heads
            .iter()
            .all(|outer| progress_carries_over(outer) && heads.iter().all(|inner| keeps_nesting(outer, inner)))
        && converge_alike(bodies)
        && !(bodies.iter().any(has_state) || pair.globals.iter().any(|global| global.is_changed))
}

/// One side's allocas as slots. `None` if one has no fixed size or can run twice.
fn own_slots(body: &Body, side: usize) -> Option<Vec<Slot>> {
    let (module, function) = (body.module, body.function);
    let is_atomic = function.instructions().any(|(_, inst)| match &inst.op {
        Op::Load(access) | Op::Store(access) => access.atomic.is_some(),
        op => matches!(op, Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence(_)),
    });
    let has_lifetimes = side == 0 && markers_are_plain(module, function);
    let slot = |(id, inst): (InstId, &Inst)| {
        let (&Op::Alloca { ty, align, inalloca: false, swifterror: false }, &Type::Ptr(space)) =
            (&inst.op, &module.types[inst.ty])
        else {
            return None;
        };
        let count = match inst.operands.first() {
            Some(Value::Const(id)) => match &module.consts[*id].kind {
                ConstKind::Int(count) => count.to_u64()?,
                _ => return None,
            },
            Some(_) => return None,
            None => 1,
        };
        let size = module.layout.alloc_size(&module.types, ty)?.checked_mul(count)?;
        let is_fixed =
            body.innermost_head(body.block_of[&id]).is_none() && size >> (module.layout.index_bits(space) / 2) == 0;
        let flow = Flow::of(module, function, &body.plan, Value::Inst(id));
        // A fence publishes what escapes after it too.
        let from_start = (flow.escapes() && is_atomic).then_some(function.order[0]);
        let leaked =
            body.blocks_from(flow.leaks.iter().flat_map(|it| function.successors(body.block_of[it])).chain(from_start));
        is_fixed.then(|| Slot {
            allocas: [0, 1].map(|other| Some(id).filter(|_| other == side)),
            is_parameter: false,
            size,
            align: align.unwrap_or_else(|| module.layout.preferred_align(&module.types, ty)),
            space,
            escapes: flow.escapes(),
            escaped_in: if side == 0 { [leaked, Default::default()] } else { [Default::default(), leaked] },
            marked: [0, 1].map(|other| other == side && body.plan.marked.contains(&id)),
            lifetime: (has_lifetimes && body.plan.marked.contains(&id))
                .then(|| Lifetime::new(module, function, &body.plan, id)),
        })
    };
    function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Alloca { .. })).map(slot).collect()
}

/// The copies behind the `byval` parameters. `None` if the sides differ in them.
fn parameter_slots(bodies: &[Body; 2]) -> Option<Vec<Slot>> {
    let mut slots = Vec::new();
    for index in 0..bodies[0].function.params.len() {
        let [old, new] = bodies.each_ref().map(|Body { module, function, .. }| {
            let param = function.params.get(index)?;
            let (ty, &Type::Ptr(space)) = (param.attributes.ty(AttributeKind::ByVal)?, &module.types[param.ty]) else {
                return None;
            };
            let align =
                param.attributes.int(AttributeKind::Align).unwrap_or(module.layout.abi_align(&module.types, ty));
            Some((module.layout.alloc_size(&module.types, ty)?, align, space))
        });
        let escapes =
            || bodies.iter().any(|it| Flow::of(it.module, it.function, &it.plan, Value::Param(index as u32)).escapes());
        let slot = |(size, align, space)| Slot {
            allocas: [None; 2],
            is_parameter: true,
            size,
            align,
            space,
            escapes: escapes(),
            escaped_in: bodies.each_ref().map(|it| it.blocks_from(escapes().then_some(it.function.order[0]))),
            marked: [false; 2],
            lifetime: None,
        };
        slots.extend((old == new).then_some(old)?.map(slot));
    }
    Some(slots)
}

/// The source puts each allocation where the target puts its counterpart.
pub fn match_slots(bodies: &[Body; 2]) -> Option<Vec<Slot>> {
    let (mut slots, theirs) = (own_slots(&bodies[0], 0)?, own_slots(&bodies[1], 1)?);
    let describe = |side: usize, slot: &Slot| {
        let alloca = slot.allocas[side].expect("each list has its own side's");
        (bodies[side].function.insts[alloca].name.as_deref(), bodies[side].plan.users(alloca).len())
    };
    let score = |row: usize, column: usize| {
        let (old, new) = (&slots[row], &theirs[column]);
        let ((old_name, old_uses), (new_name, new_uses)) = (describe(0, old), describe(1, new));
        let fits = (old.size, old.space) == (new.size, new.space) && old.align <= new.align;
        u32::from(fits)
            * (4 + u32::from(old_uses == new_uses) + 8 * u32::from(old_name.is_some() && old_name == new_name))
    };
    let partners: FxHashMap<usize, usize> =
        align([slots.len(), theirs.len()], score).into_iter().map(|[row, column]| (column, row)).collect();
    for (column, mut new) in theirs.into_iter().enumerate() {
        match partners.get(&column).map(|&row| &mut slots[row]) {
            Some(old) => {
                *old = Slot {
                    allocas: [old.allocas[0], new.allocas[1]],
                    escapes: old.escapes || new.escapes,
                    marked: [old.marked[0], new.marked[1]],
                    lifetime: old.lifetime.take(),
                    escaped_in: [std::mem::take(&mut old.escaped_in[0]), std::mem::take(&mut new.escaped_in[1])],
                    ..new
                }
            }
            None => slots.push(new),
        }
    }
    slots.splice(..0, parameter_slots(bodies)?);
    // A slot that escapes anywhere is taken to be exposed throughout, which would excuse the target's `inttoptr`.
    let casts = bodies[1].function.instructions().any(|(_, inst)| matches!(inst.op, Op::Cast(CastOp::IntToPtr, _)));
    let is_beyond =
        |slot: &Slot| (casts && slot.escapes) || (slot.allocas[0].is_some() && slot.marked == [false, true]);
    (slots.len() <= MAX_SLOTS && !slots.iter().any(is_beyond)).then_some(slots)
}

/// Whether it matters which parameter a pointer of the target is based on.
pub fn origins_matter(bodies: &[Body; 2]) -> bool {
    let contract = Contract::new(None, Some(bodies[1].function), bodies[1].function.params.len());
    contract.effects.argument != contract.effects.other || contract.params.iter().any(|param| param.is_restricted())
}

/// Whether memory may hold a pointer that is based on a parameter for which that matters.
pub fn parameters_escape(bodies: &[Body; 2]) -> bool {
    let Body { module, function, plan, .. } = &bodies[1];
    let contract = Contract::new(None, Some(function), function.params.len());
    (0..).zip(function.params.iter().zip(&contract.params)).any(|(index, (param, promised))| {
        (contract.effects.argument != contract.effects.other || promised.is_restricted())
            && matches!(module.types[module.types.scalar(param.ty)], Type::Ptr(_))
            && Flow::of(module, function, plan, Value::Param(index)).escapes()
    })
}

/// Whether the two have the same blocks, and their convergent calls in the same ones.
fn converge_alike(bodies: &[Body; 2]) -> bool {
    let outline = |body: &Body| -> Vec<(Vec<usize>, usize)> {
        let Body { module, function, .. } = body;
        let converges = |id: &&InstId| module.is_call_with(&function.insts[**id], AttributeKind::Convergent);
        let of_block = |&block: &BlockId| {
            let successors = function.successors(block).into_iter().filter_map(|it| body.rank.get(&it).copied());
            (successors.collect(), function.blocks[block].insts.iter().filter(converges).count())
        };
        function.order.iter().map(of_block).collect()
    };
    let converges = |body: &Body| body.module.has_call_with(body.function, AttributeKind::Convergent);
    !bodies.iter().any(converges) || outline(&bodies[0]) == outline(&bodies[1])
}

/// Slots that the target may put in one place are never alive together in the source either.
pub fn slots_stay_apart(slots: &[Slot], memories: [&Memory; 2]) -> Term {
    let g = memories[0].g();
    let shared: Vec<usize> =
        (0..slots.len()).filter(|&at| slots[at].allocas[0].is_some() && slots[at].marked[1]).collect();
    let pairs = shared.iter().enumerate().flat_map(|(count, &a)| shared[..count].iter().map(move |&b| (a, b)));
    g.all(pairs.map(|(a, b)| g.implies(memories[0].locals[a].coexists[b], memories[1].locals[a].coexists[b])))
}

/// The source makes each access that the target does, and promises as much of it. So wherever two of the target's
/// break a promise, in whichever segments, two of the source's do.
pub fn accesses_are_covered(
    bodies: &[Body; 2],
    keys: &mut [TagKeys; 2],
    scopes: &Scopes,
    segments: &[Segment; 2],
) -> Term {
    let (memory, accesses) = (&segments[0].outcome.memory, segments.each_ref().map(|it| &it.accesses));
    let (g, [old_keys, new_keys], by_origin) = (memory.g(), keys, origins_matter(bodies));
    let mut promises_as_much = |old: Tags, new: Tags| {
        let types_imply = match (old.tbaa, new.tbaa) {
            (Some(old), Some(new)) if old_keys.of(bodies[0].module, old) != new_keys.of(bodies[1].module, new) => {
                new_keys
                    .of_scalar(bodies[1].module, new)
                    .is_some_and(|ty| old_keys.of_ancestors(bodies[0].module, old).contains(&ty))
            }
            (old, new) => old.is_some() || new.is_none(),
        };
        types_imply && old.is_invariant >= new.is_invariant && scopes.imply(bodies, old, new)
    };
    let in_step = |both: [Option<&Tagged>; 2]| scopes.are_in_step(g, |side, scope| both[side]?.instance(scope));
    let declared = |side: usize, scope| Some(segments[side].instances.get(&scope).copied().unwrap_or(FALSE));
    let mut calls = scopes.are_in_step(g, declared);
    for new in &segments[1].tagged_calls {
        let is_idle = promises_as_much(Tags::default(), new.tagged.tags);
        let covering = segments[0].tagged_calls.iter().filter(|old| promises_as_much(old.tagged.tags, new.tagged.tags));
        let covers = |old: &TaggedCall| {
            g.all([old.guard, g.eq(old.token, new.token), in_step([old, new].map(|it| Some(&it.tagged)))])
        };
        calls = g.and(calls, g.or(g.bool(is_idle), g.implies(new.guard, g.any(covering.map(covers)))));
    }
    let tags = |access: &Access| access.promised.tagged.first().map(|it| it.tags).unwrap_or_default();
    let mut covers = |old: &Access, new: &Access| old.writes >= new.writes && promises_as_much(tags(old), tags(new));
    let mut by_place: FxHashMap<[Term; 2], Vec<&Access>> = FxHashMap::default();
    accesses[0].iter().for_each(|old| by_place.entry([old.pointer.block, old.pointer.bits]).or_default().push(old));
    let mut is_covered = |new: &Access| {
        // One access of the target may stand for several narrower ones.
        let is_narrower = |old: &Access| {
            g.ult(old.size, new.size) == TRUE && g.constant_distance(old.pointer.bits, new.pointer.bits).is_some()
        };
        let byte = memory.world.input(Input::AccessedByte, g.width(new.size), &[]);
        let mut covered_by = |candidates: &mut dyn Iterator<Item = &Access>| {
            let cover = |old: &Access| {
                let distance = memory.distance(old.pointer.bits, new.pointer.bits);
                let inside = match is_narrower(old) {
                    true => g.implies(g.ult(byte, new.size), g.ult(memory.advance(distance, byte), old.size)),
                    false => g.and(g.ule(new.size, old.size), g.ule(distance, g.sub(old.size, new.size))),
                };
                let based_alike = if by_origin { g.eq(old.pointer.origin, new.pointer.origin) } else { TRUE };
                g.all([
                    old.promised.guard,
                    memory.same_block(old.pointer.block, new.pointer.block),
                    inside,
                    based_alike,
                    in_step([old, new].map(|it| it.promised.tagged.first())),
                ])
            };
            g.implies(new.promised.guard, g.any(candidates.filter(|old| covers(old, new)).map(cover)))
        };
        let is_traced = if by_origin { g.not(memory.carries(new.pointer, origin::UNKNOWN)) } else { TRUE };
        if !new.writes && is_traced == TRUE && scopes.is_free_to_read(tags(new)) {
            return TRUE;
        }
        match covered_by(&mut by_place.get(&[new.pointer.block, new.pointer.bits]).into_iter().flatten().copied()) {
            TRUE => TRUE,
            _ => covered_by(&mut accesses[0].iter()),
        }
    };
    g.and(calls, g.all(accesses[1].iter().map(&mut is_covered).collect::<Vec<_>>()))
}
