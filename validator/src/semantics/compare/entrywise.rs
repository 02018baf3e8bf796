//! Memory refines if both sides make the same writes in the same order, each with a value that refines. That needs no
//! reasoning about which writes overlap.

use super::{Comparison, MemoryQuery};
use crate::semantics::memory::{Content, Entry, Havoc, Write};
use crate::term::{FALSE, Facts, Graph, TRUE, Term};

/// How many branch conditions are told apart to make the writes pair up.
const MAX_SPLITS: u32 = 4;

/// An entry of the log, with what is left of its guard.
type Guarded<'e> = (Term, &'e Entry);

/// Whether a later write hides all of this one before anything can read it.
fn is_overwritten(g: &Graph, (guard, entry): Guarded, later: &[Guarded]) -> bool {
    let Entry::Write(write) = entry else { return false };
    let plain = later.iter().map_while(|&(guard, entry)| match entry {
        Entry::Write(write) if !matches!(write.content, Content::Copy(_)) => Some((guard, write)),
        _ => None,
    });
    let mut same = plain.filter(|(_, other)| (other.at, other.size) == (write.at, write.size));
    same.any(|(other, _)| Facts::new(g, guard).reduce(g, other) == TRUE)
}

impl Comparison<'_> {
    /// A sufficient condition; `FALSE` if the writes do not pair up.
    pub(super) fn entrywise(&self, query: &MemoryQuery) -> Term {
        let numbers_agree = self.before.is_segment || (self.before.locals.is_empty() && self.after.locals.is_empty());
        // Equal copies give equal bytes only if the memories begin alike.
        let begin_alike = !self.before.world.pair.globals.iter().any(|global| global.is_changed);
        if !numbers_agree || !begin_alike || std::ptr::eq(self.before, self.after) || self.before.world.is_concrete() {
            return FALSE;
        }
        self.entrywise_where(query, query.guard, if self.is_entrywise { MAX_SPLITS } else { 0 })
    }

    fn entrywise_where(&self, query: &MemoryQuery, condition: Term, splits: u32) -> Term {
        let (g, facts) = (self.before.g(), Facts::new(self.before.g(), condition));
        let lists = [0, 1].map(|side| {
            let entries = self.side(side).log[..query.views[side].end].iter();
            let all: Vec<Guarded> = entries
                .map(|entry| (facts.reduce(g, entry.guard()), entry))
                .filter(|&(guard, _)| guard != FALSE)
                .collect();
            (0..all.len())
                .filter(|&at| !is_overwritten(g, all[at], &all[at + 1..]))
                .map(|at| all[at])
                .collect::<Vec<_>>()
        });
        let is_alike = |&(&(old_guard, old), &(new_guard, new)): &(&Guarded, &Guarded)| match (old, new) {
            (Entry::Write(a), Entry::Write(b)) => {
                a.size == b.size && (splits == 0 || (old_guard == new_guard && a.at == b.at))
            }
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        let paired = lists[0].iter().zip(&lists[1]).take_while(is_alike).count();
        if lists.iter().any(|list| list.len() > paired) {
            // On each side of a branch the writes may pair up although their order or their number differs.
            let mut open = lists.iter().flat_map(|list| &list[paired..]).filter(|&&(guard, _)| guard != TRUE);
            match open.next().filter(|_| splits > 0).map(|&(guard, _)| g.conjuncts(guard)[0]) {
                Some(branch) => {
                    let [then, otherwise] = [branch, g.not(branch)]
                        .map(|case| self.entrywise_where(query, g.and(condition, case), splits - 1));
                    return if then == FALSE || otherwise == FALSE {
                        FALSE
                    } else {
                        g.and(g.implies(branch, then), g.or(branch, otherwise))
                    };
                }
                None if lists[0].len() != lists[1].len() => return FALSE,
                None => {}
            }
        }
        let [before, after] = lists;
        let mut conditions = Vec::new();
        for ((old_guard, old), (new_guard, new)) in before.into_iter().zip(after) {
            let same = match (old, new) {
                (Entry::Write(old), Entry::Write(new)) => self.same_write(old, new, query),
                (Entry::Havoc(old), Entry::Havoc(new)) => {
                    let alike = *old == Havoc { guard: old.guard, token: old.token, ..new.clone() };
                    g.and(g.bool(alike), g.eq(old.token, new.token))
                }
                _ => FALSE,
            };
            if same == FALSE {
                return FALSE;
            }
            conditions.extend([g.eq(old_guard, new_guard), g.implies(old_guard, same)]);
        }
        g.all(conditions)
    }

    fn same_write(&self, old: &Write, new: &Write, query: &MemoryQuery) -> Term {
        let (g, site) = (self.before.g(), query.site.then(old.site.0));
        let content = match (&old.content, &new.content) {
            (Content::Scalar(old, leaf), Content::Scalar(new, other)) if leaf == other => {
                self.values(&[*old], &[*new], site)
            }
            (Content::Fill(old), Content::Fill(new)) => self.bytes(&[*old], &[*new], site),
            (Content::Copy(old), Content::Copy(new)) if self.before.is_private(old.block) == FALSE => {
                g.and(self.before.same_block(old.block, new.block), g.eq(old.offset, new.offset))
            }
            (Content::Copy(_), _) => FALSE,
            (old, new) => {
                if old == new {
                    TRUE
                } else {
                    FALSE
                }
            }
        };
        g.all([
            self.before.same_block(old.at.block, new.at.block),
            g.eq(old.at.offset, new.at.offset),
            g.eq(old.size, new.size),
            content,
        ])
    }
}
