//! Predecessors, block order and dominators (Georgiadis' semi-NCA algorithm).

use crate::{BlockId, Function};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

/// A function's control-flow graph and dominator tree, as they were when it was made.
#[derive(Clone, Debug)]
pub struct Cfg {
    reverse_postorder: Vec<BlockId>,
    predecessors: SecondaryMap<BlockId, SmallVec<[BlockId; 2]>>,
    tree: SecondaryMap<BlockId, Option<TreeNode>>,
}

/// A block dominates those whose `first` lies in `first..first + size`.
#[derive(Clone, Copy, Debug)]
struct TreeNode {
    parent: Option<BlockId>,
    first: usize,
    size: usize,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let mut cfg =
            Self { reverse_postorder: Vec::new(), predecessors: SecondaryMap::new(), tree: SecondaryMap::new() };
        for &block in &function.order {
            for successor in function.successors(block) {
                cfg.predecessors[successor].push(block);
            }
        }
        if let Some(&entry) = function.order.first() {
            let search = Search::new(function, entry);
            cfg.build_tree(&search);
            cfg.reverse_postorder = search.postorder;
            cfg.reverse_postorder.reverse();
        }
        cfg
    }

    /// The reachable blocks, entry first.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    /// One entry for each edge, as a phi has, so unreachable blocks are included and a block may repeat.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block]
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.tree[block].is_some()
    }

    /// Whether every path from the entry to `b` meets `a`. That holds when they are equal, and when `b` is
    /// unreachable.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        match (self.tree[a], self.tree[b]) {
            (_, None) => true,
            (None, _) => false,
            (Some(a), Some(b)) => (a.first..a.first + a.size).contains(&b.first),
        }
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.tree[block]?.parent
    }

    fn build_tree(&mut self, search: &Search) {
        let count = search.preorder.len();
        let semi = search.semidominators(self);
        let mut dominator = search.parent.clone();
        for node in 1..count {
            while dominator[node] > semi[node] {
                dominator[node] = dominator[dominator[node]];
            }
        }
        let mut size = vec![1; count];
        for node in (1..count).rev() {
            size[dominator[node]] += size[node];
        }
        let mut next_free = vec![0; count];
        for (node, &block) in search.preorder.iter().enumerate() {
            let first = next_free[dominator[node]];
            next_free[dominator[node]] += size[node];
            next_free[node] = first + 1;
            let parent = (node > 0).then(|| search.preorder[dominator[node]]);
            self.tree[block] = Some(TreeNode { parent, first, size: size[node] });
        }
    }
}

/// A depth-first search, whose nodes are positions in `preorder`.
struct Search {
    preorder: Vec<BlockId>,
    postorder: Vec<BlockId>,
    node: SecondaryMap<BlockId, Option<usize>>,
    parent: Vec<usize>,
}

impl Search {
    fn new(function: &Function, entry: BlockId) -> Self {
        let mut search =
            Self { preorder: vec![entry], postorder: Vec::new(), node: SecondaryMap::new(), parent: vec![0] };
        search.node[entry] = Some(0);
        let mut stack = vec![(0, function.successors(entry))];
        while let Some((node, successors)) = stack.last_mut() {
            // Last successor first, so that the reverse postorder follows the text where it can.
            match successors.pop() {
                Some(block) if search.node[block].is_none() => {
                    let child = search.preorder.len();
                    search.node[block] = Some(child);
                    search.preorder.push(block);
                    search.parent.push(*node);
                    stack.push((child, function.successors(block)));
                }
                Some(_) => {}
                None => {
                    search.postorder.push(search.preorder[*node]);
                    stack.pop();
                }
            }
        }
        search
    }

    fn semidominators(&self, cfg: &Cfg) -> Vec<usize> {
        let mut semi: Vec<usize> = (0..self.preorder.len()).collect();
        // `least[n]` is the least semidominator on the tree path from `n` up to, but without, `ancestor[n]`.
        let mut least = semi.clone();
        let mut ancestor = self.parent.clone();
        let mut path = Vec::new();
        for node in (1..self.preorder.len()).rev() {
            for from in cfg.predecessors(self.preorder[node]).iter().filter_map(|&block| self.node[block]) {
                let mut top = from;
                while ancestor[top] > node {
                    path.push(top);
                    top = ancestor[top];
                }
                while let Some(below) = path.pop() {
                    least[below] = least[below].min(least[ancestor[below]]);
                    ancestor[below] = ancestor[top];
                }
                semi[node] = semi[node].min(least[from]);
            }
            least[node] = semi[node];
        }
        semi
    }
}
