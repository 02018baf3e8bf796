use crate::{seeded, valid};
use gepard_ir::{BlockId, Cfg, Function, Loops, Region};
use proptest::collection::vec;
use proptest::prelude::*;

/// A function whose block `n` branches to the blocks that `edges[n]` picks.
fn graph(edges: &[Vec<usize>]) -> Function {
    let mut text = "define void @f(ptr %p) {\n".to_owned();
    for (block, targets) in edges.iter().enumerate() {
        let labels: Vec<_> =
            targets.iter().map(|target| format!("label %b{}", 1 + target % (edges.len() - 1))).collect();
        text += &format!("b{block}: indirectbr ptr %p, [{}]\n", labels.join(", "));
    }
    valid(&(text + "}")).functions().next().unwrap().1.clone()
}

/// The blocks that a path from `start` reaches without meeting `avoided`.
fn reached(function: &Function, start: BlockId, avoided: Option<BlockId>) -> Vec<BlockId> {
    let (mut seen, mut stack) = (Vec::new(), vec![start]);
    while let Some(block) = stack.pop() {
        if Some(block) != avoided && !seen.contains(&block) {
            seen.push(block);
            stack.extend(function.successors(block));
        }
    }
    seen
}

/// Lists each block with the heads of the loops around it.
fn flatten(regions: &[Region], heads: &[BlockId], order: &mut Vec<(BlockId, Vec<BlockId>)>) {
    for region in regions {
        match region {
            Region::Block(block) => order.push((*block, heads.to_vec())),
            Region::Loop(body) => {
                let Region::Block(head) = body[0] else { panic!("a loop starts with its head") };
                flatten(body, &[heads, &[head]].concat(), order);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_dominator_lies_on_every_path(edges in vec(vec(0..99_usize, 0..4), 2..14)) {
        let function = graph(&edges);
        let (cfg, entry) = (Cfg::new(&function), function.order[0]);
        for &a in &function.order {
            let without = reached(&function, entry, Some(a));
            for &b in &function.order {
                prop_assert_eq!(cfg.dominates(a, b), !without.contains(&b));
            }
            prop_assert_eq!(cfg.is_reachable(a), reached(&function, entry, None).contains(&a));
            let above = cfg.reverse_postorder().iter().copied().rfind(|&other| other != a && cfg.dominates(other, a));
            prop_assert_eq!(cfg.immediate_dominator(a), above.filter(|_| cfg.is_reachable(a)));
        }
    }

    #[test]
    fn the_schedule_is_a_weak_topological_order(edges in vec(vec(0..99_usize, 0..4), 2..14)) {
        let function = graph(&edges);
        let mut order = Vec::new();
        flatten(Loops::new(&function, &Cfg::new(&function)).schedule(), &[], &mut order);
        prop_assert_eq!(order.len(), reached(&function, function.order[0], None).len());
        for (position, (block, heads)) in order.iter().enumerate() {
            for target in function.successors(*block) {
                let forwards = order[position + 1..].iter().any(|(later, _)| *later == target);
                prop_assert!(forwards || heads.contains(&target));
            }
            for head in heads {
                prop_assert!(function.successors(*block).iter().any(|&next| reached(&function, next, None).contains(head)));
            }
        }
    }
}
