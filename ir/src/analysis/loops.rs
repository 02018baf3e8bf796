//! The loop nesting forest, as Bourdoncle's weak topological order.
//!
//! A loop is a strongly connected component. Its head is its first block in reverse postorder, and its inner
//! loops are the components of what is left without the head. Nothing asks the head to dominate, so irreducible
//! cycles are loops too; they can be entered at other blocks than the head.
//!
//! Components are found as Kosaraju does, by flooding backwards from each block in reverse postorder. One search
//! serves every level, since a depth-first search restricted to a component is still one.

use crate::{BlockId, Cfg, Function};
use cranelift_entity::SecondaryMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Region {
    Block(BlockId),
    /// The first element is the head block.
    Loop(Vec<Region>),
}

#[derive(Clone, Debug)]
pub struct Loops {
    schedule: Vec<Region>,
}

/// A loop, or the whole function, whose blocks are being scheduled.
struct Level {
    done: Vec<Region>,
    components: std::vec::IntoIter<Vec<BlockId>>,
}

impl Loops {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut marks = SecondaryMap::with_capacity(function.blocks.len());
        let mut level = Level { done: Vec::new(), components: components(cfg, cfg.reverse_postorder(), &mut marks) };
        let mut outer = Vec::new();
        loop {
            if let Some(blocks) = level.components.next() {
                let head = blocks[0];
                if blocks.len() == 1 && !cfg.predecessors(head).contains(&head) {
                    level.done.push(Region::Block(head));
                } else {
                    let components = components(cfg, &blocks[1..], &mut marks);
                    outer.push(std::mem::replace(&mut level, Level { done: vec![Region::Block(head)], components }));
                }
            } else if let Some(parent) = outer.pop() {
                let body = std::mem::replace(&mut level, parent).done;
                level.done.push(Region::Loop(body));
            } else {
                return Self { schedule: level.done };
            }
        }
    }

    /// Each reachable block once. An edge that goes backwards in this order goes to the head of a loop that
    /// holds both of its ends.
    pub fn schedule(&self) -> &[Region] {
        &self.schedule
    }
}

impl Drop for Loops {
    /// Flattens first, since dropping nested regions would recurse once for each level.
    fn drop(&mut self) {
        while let Some(region) = self.schedule.pop() {
            if let Region::Loop(body) = region {
                self.schedule.extend(body);
            }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    Outside,
    Waiting,
    Component(usize),
}

/// The components among `blocks` in topological order. `blocks` and each component are in reverse postorder.
fn components(
    cfg: &Cfg,
    blocks: &[BlockId],
    marks: &mut SecondaryMap<BlockId, Mark>,
) -> std::vec::IntoIter<Vec<BlockId>> {
    for &block in blocks {
        marks[block] = Mark::Waiting;
    }
    let mut components: Vec<Vec<BlockId>> = Vec::new();
    let mut stack = Vec::new();
    for &block in blocks {
        if let Mark::Component(index) = marks[block] {
            components[index].push(block);
            continue;
        }
        stack.push(block);
        while let Some(member) = stack.pop() {
            if marks[member] == Mark::Waiting {
                marks[member] = Mark::Component(components.len());
                stack.extend(cfg.predecessors(member));
            }
        }
        components.push(vec![block]);
    }
    components.into_iter()
}
