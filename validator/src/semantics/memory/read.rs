//! Reading the log. A read stays a whole scalar while each write that it meets either is the same place or misses
//! it, and goes on byte by byte from the first write that may overlap it in part.

use super::write::Zero;
use super::{Apart, Content, Entry, Havoc, Initializer, Known, Left, Location, Memory, Write};
use crate::term::{FALSE, Facts, Graph, Input, Key, Kind, Part, Site, Symbol, TRUE, Term};
use crate::value::{Leaf, Scalar, Value, origin};
use crate::world::{Pair, SharedGlobal, block};
use gepard_ir::Feature;

const MAX_SPELLED_TABLE: usize = 256;

#[derive(Clone, Copy)]
pub struct Reader<'r> {
    pub memory: &'r Memory<'r>,
    /// What holds wherever the result matters.
    pub facts: &'r Facts,
    /// How many entries of the log have happened.
    pub end: usize,
    /// Names the undef that stands for uninitialized bytes.
    pub site: Site,
    /// What is promised not to overlap the bytes that are read.
    pub apart: &'r [Apart],
}

pub(super) enum Meeting {
    Misses,
    /// It is a store of this scalar, which writes all of the place where the condition holds, and else none of it.
    Whole(Term, Scalar),
    Other,
}

/// Whether one of the layers is sure to apply. If so, the last one becomes unconditional.
pub(super) fn covers(g: &Graph, layers: &mut [(Term, Scalar)]) -> bool {
    let last = layers.len() - 1;
    if (1..4).contains(&last) && g.any(layers.iter().map(|&(guard, _)| guard)) == TRUE {
        layers[last].0 = TRUE;
    }
    layers[last].0 == TRUE
}

impl Reader<'_> {
    pub(super) fn layered(&self, layers: Vec<(Term, Scalar)>, bottom: impl FnOnce() -> Scalar) -> Scalar {
        let bottom = match layers.last() {
            Some(&(TRUE, value)) => value,
            _ => bottom(),
        };
        layers.into_iter().rev().fold(bottom, |below, (hit, value)| Scalar::select(self.memory.g(), hit, value, below))
    }

    /// Whether the write happened and is to the block of `at`.
    pub(super) fn applies(&self, write: &Write, at: Location) -> Term {
        match self.memory.same_block(write.at.block, at.block) {
            FALSE => FALSE,
            same => self.facts.reduce(self.memory.g(), self.memory.g().and(same, write.guard)),
        }
    }

    /// Whether `size` bytes at `at` are known to lie apart from the write.
    fn misses(&self, write: &Write, at: Location, size: u64) -> bool {
        let g = self.memory.g();
        let Pair { pointer_bits, index_bits, .. } = *self.memory.world.pair;
        if let Some((ahead, length)) = g.constant_distance(write.at.offset, at.offset).zip(g.value_u64(write.size))
            && pointer_bits == index_bits
        {
            return ahead.unsigned_abs() >= if ahead < 0 { size } else { length };
        }
        let distance = self.memory.distance(write.at.offset, at.offset);
        let suppose = || {
            let sizes = [u32::try_from(g.value_u64(write.size)?).ok()?, u32::try_from(size).ok()?];
            let mut separations = self.memory.world.separations.borrow_mut();
            separations.as_mut()?.suppose(g, [write.at.block, at.block], distance, sizes)
        };
        (g.ult(distance, write.size) == FALSE
            && g.ult(self.memory.distance(at.offset, write.at.offset), self.memory.world.word(size)) == FALSE)
            || (pointer_bits == index_bits && suppose().is_some())
    }

    /// What an entry of the log does to the scalar at a place.
    pub(super) fn meeting(&self, entry: &Entry, at: Location, leaf: Leaf, align: u64) -> Meeting {
        let (memory, g) = (self.memory, self.memory.g());
        let write = match entry {
            _ if memory.is_listed(entry, self.apart, self.facts) => return Meeting::Misses,
            Entry::Write(write) => write,
            Entry::Havoc(havoc) if self.havoc_reaches(havoc, at.block) == FALSE => return Meeting::Misses,
            Entry::Havoc(_) => return Meeting::Other,
        };
        let (size, pair) = (memory.store_size(leaf, 1), memory.world.pair);
        let applies = self.applies(write, at);
        if applies == FALSE || self.misses(write, at, size) {
            return Meeting::Misses;
        }
        let is_alike = |stored: Leaf| {
            stored == leaf
                || (pair.stored_bits(stored) == pair.stored_bits(leaf) && !(stored.is_pointer() && leaf.is_pointer()))
        };
        let all_or_nothing = write.at.offset == at.offset || (size.is_power_of_two() && align.min(write.align) >= size);
        match write.content {
            Content::Scalar(value, stored) if is_alike(stored) && all_or_nothing => {
                Meeting::Whole(g.and(applies, g.eq(write.at.offset, at.offset)), value)
            }
            _ => Meeting::Other,
        }
    }

    /// The stores that may have written all of a scalar, newest first, and how much of the log lies below them.
    fn whole_stores(&self, at: Location, leaf: Leaf, align: u64) -> (Vec<(Term, Scalar)>, usize) {
        let mut layers = Vec::new();
        for (index, entry) in self.memory.log[..self.end].iter().enumerate().rev() {
            self.memory.world.pay_for_search(1);
            match self.meeting(entry, at, leaf, align) {
                Meeting::Misses => continue,
                Meeting::Whole(hit, value) => layers.push((hit, value)),
                Meeting::Other => return (layers, index + 1),
            }
            if covers(self.memory.g(), &mut layers) {
                break;
            }
        }
        (layers, 0)
    }

    /// The scalar at a place that has this alignment, and the tags of the bytes that a number was made from.
    pub fn scalar(&self, at: Location, leaf: Leaf, align: u64) -> (Scalar, Vec<Term>) {
        let (memory, g) = (self.memory, self.memory.g());
        // A pointer from one of a few tables is one of a few pointers, which their bytes would hide.
        if leaf.is_pointer()
            && let Some(tables) = g.args_if(at.block, &Kind::Ite).filter(|_| g.selects_constants(at.block))
            && memory.is_constant_global(at.block) == TRUE
        {
            let offsets = g.args_if(at.offset, &Kind::Ite).filter(|offsets| offsets[0] == tables[0]);
            let [then, otherwise] = [1, 2].map(|arm| {
                let offset = offsets.as_ref().map_or(at.offset, |offsets| offsets[arm]);
                self.scalar(Location { block: tables[arm], offset }, leaf, align).0
            });
            return (Scalar::select(g, tables[0], then, otherwise), Vec::new());
        }
        let (layers, end) = self.whole_stores(at, leaf, align);
        let punned = layers.iter().filter(|(_, scalar)| scalar.is_pointer() && !leaf.is_pointer());
        let mut tags: Vec<Term> =
            punned.map(|&(hit, value)| g.ite(hit, value.block, memory.world.block(block::NUMBER))).collect();
        let layers = layers.into_iter().map(|(hit, value)| (hit, self.reinterpret(value, leaf))).collect();
        let value = self.layered(layers, || {
            let below = Reader { end, ..*self };
            match memory.is_segment && leaf.bits(8).is_multiple_of(8) {
                true => below.in_strata(at, leaf, &mut tags),
                false => below.by_bytes(at, leaf, &mut tags),
            }
        });
        (value, tags)
    }

    /// Adds the tags of the bytes if it is a number.
    pub(super) fn by_bytes(&self, at: Location, leaf: Leaf, tags: &mut Vec<Term>) -> Scalar {
        let (memory, g) = (self.memory, self.memory.g());
        let bytes = self.bytes(at, memory.store_size(leaf, 1));
        let is_undef = |byte: &Scalar| byte.poison == FALSE && memory.world.is_wholly_undef(byte.bits) == TRUE;
        if matches!(leaf, Leaf::Int(bits) if bits.is_multiple_of(8)) && bytes.iter().all(is_undef) {
            // The target may have a plain `undef` in its place, which is one choice.
            return Scalar::number(g.apply(Symbol::Undef(memory.side, self.site), leaf.bits(0), &[]), FALSE);
        }
        tags.extend(bytes.iter().filter(|_| !leaf.is_pointer()).map(|byte| byte.block));
        self.assemble(&bytes, leaf, 1)[0].or_poison(g, self.has_other_type(at, leaf))
    }

    /// The scalar at a place, if its bytes are sure to be just what a store of such a scalar wrote.
    pub fn stored(&self, at: Location, leaf: Leaf, align: u64) -> Option<Scalar> {
        let (layers, _) = self.whole_stores(at, leaf, align);
        let &(last, oldest) = layers.last()?;
        let alike = layers.iter().all(|(_, scalar)| scalar.is_pointer() == leaf.is_pointer());
        (last == TRUE && alike).then(|| self.layered(layers, || oldest))
    }

    /// A number that does not fill its bytes is undefined unless a store of its type wrote it. Only the source gets
    /// that freedom, since passes copy such numbers as bytes.
    fn has_other_type(&self, at: Location, leaf: Leaf) -> Term {
        let (memory, g) = (self.memory, self.memory.g());
        let Some(Entry::Write(write)) = memory.log[..self.end].last() else { return FALSE };
        let other = match write.content {
            Content::Scalar(_, stored) => stored != leaf,
            Content::Bytes(_) => true,
            _ => false,
        };
        let is_specified = leaf.bits(8).is_multiple_of(8) || memory.world.pair.version.has(Feature::ZeroPadding);
        if !other || memory.side == crate::Side::Target || is_specified {
            return FALSE;
        }
        g.and(self.applies(write, at), g.ult(memory.distance(write.at.offset, at.offset), write.size))
    }

    fn reinterpret(&self, value: Scalar, leaf: Leaf) -> Scalar {
        let memory = self.memory;
        match (value.is_pointer(), leaf.space()) {
            (true, None) => Scalar::number(memory.g().zext(memory.address(value), leaf.bits(0)), value.poison),
            (false, Some(space)) => memory.pointer_at(space, value.bits, value.poison),
            _ => value,
        }
    }

    /// The inverse of `to_bytes`. Numbers whose padding was not written by a store of their type are poison.
    pub fn assemble(&self, bytes: &[Scalar], leaf: Leaf, lanes: usize) -> Value {
        let (memory, g) = (self.memory, self.memory.g());
        if leaf == Leaf::Byte {
            let (byte, is_number) = (bytes[0], memory.is_block(bytes[0].block, block::NUMBER));
            let block = g.ite(is_number, memory.world.block(block::NONE), byte.block);
            // Neither undef nor null has a provenance to lose.
            let is_plain = g.or(memory.world.is_wholly_undef(byte.bits), g.is_zero(byte.bits));
            let is_blank = g.and(memory.is_block(byte.block, block::NONE), is_plain);
            let provenance =
                Scalar { bits: memory.world.word(0), poison: g.any([byte.poison, is_number, is_blank]), block, ..byte };
            return [Scalar::number(byte.bits, byte.poison), provenance].into_iter().collect();
        }
        let all = memory.join(bytes.iter().map(|byte| byte.bits));
        let flags = || bytes.iter().map(|byte| g.not(g.is_zero(byte.poison)));
        if let Some(space) = leaf.space() {
            let all = g.zext(all, memory.world.pair.pointer_bits);
            let (first, poison) = (bytes[0], g.any(flags()));
            let whole = g.all(bytes.iter().map(|byte| memory.same_block(byte.block, first.block)));
            let tagged = g.and(whole, g.not(memory.is_block(first.block, block::NUMBER)));
            let kept = Scalar { bits: memory.distance(memory.base(first.block), all), poison, ..first };
            let kept = memory.confine(space, kept);
            // Bytes that a caller left without a common provenance give none.
            let foreign = g.all(bytes.iter().map(|byte| memory.outer(byte.block)));
            let other = Scalar::select(
                g,
                foreign,
                memory.world.pointer(block::NONE, all, poison),
                memory.pointer_at(space, all, poison),
            );
            return [Scalar::select(g, tagged, kept, other)].into();
        }
        let width = leaf.bits(0);
        let bits = g.extract(all, 0, width * lanes as u32);
        let differs = |padding: Term| g.ne(padding, g.extract(all, g.width(bits), g.width(padding)));
        let foreign =
            g.all([Zero::AllZeros, memory.stored_zero()].map(|it| memory.padding(bits, it).map_or(FALSE, differs)));
        if lanes == 1 {
            return [Scalar::number(bits, g.or(foreign, g.any(flags())))].into();
        }
        let mask = memory.join(bytes.iter().map(|byte| g.sext(byte.poison, 8)));
        let lane = |index: usize| {
            let low = width * memory.position(index, lanes);
            Scalar::number(g.extract(bits, low, width), g.or(foreign, g.not(g.is_zero(g.extract(mask, low, width)))))
        };
        (0..lanes).map(lane).collect()
    }

    pub fn bytes(&self, at: Location, size: u64) -> Vec<Scalar> {
        let (memory, g) = (self.memory, self.memory.g());
        let undef = g.apply(Symbol::Undef(memory.side, self.site), 8 * size as u32, &[]);
        let byte = |index: u64| {
            let bits = g.extract(undef, 8 * memory.position(index as usize, size as usize), 8);
            let byte = memory.number_byte(bits, FALSE);
            let reader = Reader { site: self.site.then(index), ..*self };
            reader.byte(memory.shifted(at, index), Scalar { block: memory.world.block(block::NONE), ..byte })
        };
        (0..size).map(byte).collect()
    }

    fn byte(&self, at: Location, uninitialized: Scalar) -> Scalar {
        let (memory, g) = (self.memory, self.memory.g());
        let mut layers = Vec::new();
        for (index, entry) in memory.log[..self.end].iter().enumerate().rev() {
            memory.world.pay();
            let count = layers.len();
            match entry {
                _ if memory.is_listed(entry, self.apart, self.facts) => continue,
                Entry::Havoc(havoc) => layers.extend(self.havoc_layer(havoc, at)),
                Entry::Write(write) => {
                    let applies = self.applies(write, at);
                    if applies == FALSE || self.misses(write, at, 1) {
                        continue;
                    }
                    let distance = memory.distance(write.at.offset, at.offset);
                    let byte = match &write.content {
                        Content::Scalar(value, leaf) => {
                            self.pick(&memory.spell(&[*value], *leaf, memory.stored_zero()), distance)
                        }
                        Content::Bytes(bytes) => self.pick(bytes, distance),
                        Content::Fill(byte) => *byte,
                        Content::Uninitialized => uninitialized,
                        Content::Foreign(token, known) => {
                            self.callee_byte(known, &[*token, memory.world.block(block::NONE), distance])
                        }
                        Content::Copy(from) => {
                            let from = Location { offset: memory.advance(from.offset, distance), ..*from };
                            Reader { end: index, apart: &[], ..*self }.byte(from, uninitialized)
                        }
                    };
                    layers.push((g.and(applies, g.ult(distance, write.size)), byte));
                }
            }
            if layers.len() > count && covers(g, &mut layers) {
                break;
            }
        }
        self.layered(layers, || self.initial_byte(at, uninitialized))
    }

    /// The byte at `index`, which matters only if it is in range.
    fn pick(&self, bytes: &[Scalar], index: Term) -> Scalar {
        let g = self.memory.g();
        if let Some(index) = g.value_u64(index) {
            return bytes[(index as usize).min(bytes.len() - 1)];
        }
        let mut level = bytes.to_vec();
        for bit in 0..bytes.len().next_power_of_two().ilog2() {
            let odd = g.extract(index, bit, 1);
            level = level.chunks(2).map(|two| Scalar::select(g, odd, two[two.len() - 1], two[0])).collect();
        }
        level[0]
    }

    /// The last two of `args` are a block and an offset.
    fn input_byte(&self, input: fn(Part) -> Input, args: &[Term]) -> Scalar {
        let (world, g) = (self.memory.world, self.memory.g());
        let byte = Scalar {
            bits: world.input(input(Part::Bits), 8, args),
            poison: world.input(input(Part::Poison), world.pair.poison_bits, args),
            block: world.input_block(input(Part::Block), args),
            origin: g.int(origin::BITS, origin::NONE),
        };
        if !self.memory.has_undef_inputs {
            return byte;
        }
        let (block, offset) = (args[args.len() - 2], args[args.len() - 1]);
        let place = if self.memory.outer(block) == TRUE { Key(block.number().into()) } else { Key::default() };
        let bits = world.undef(self.memory.side, self.site.named("input"), place.then(offset.number().into()), 8);
        world.mark_as_input(self.site.named("input"));
        // What an internal variable holds is up to its module.
        let is_undef = g.and(world.input(input(Part::Undef), 1, args), g.not(self.memory.is_hidden(block)));
        Scalar::select(g, is_undef, Scalar { bits, block: world.block(block::NONE), ..byte }, byte)
    }

    fn callee_byte(&self, known: &Known, args: &[Term]) -> Scalar {
        self.memory.received(self.input_byte(Input::CallByte, args), known, Input::CallByte(Part::Local), args)
    }

    fn initial_byte(&self, at: Location, uninitialized: Scalar) -> Scalar {
        let (memory, g) = (self.memory, self.memory.g());
        let select = |condition: Term, then: Scalar, otherwise: Scalar| Scalar::select(g, condition, then, otherwise);
        let is_plain = |size: usize| g.is_const(at.block) && (size <= MAX_SPELLED_TABLE || g.is_const(at.offset));
        let of_global = |global: &SharedGlobal| match memory.initializers.get(&global.block)? {
            // An induction takes a table for any bytes that both sides share, unless the read is plainly from it.
            Initializer::Bytes(bytes) if memory.is_segment && !is_plain(bytes.len()) => None,
            Initializer::Bytes(bytes) => Some(self.pick(bytes, at.offset)),
            Initializer::Repeated(byte) => Some(*byte),
        };
        let of_leaf = |leaf: Term| {
            if memory.local(leaf).is_some() {
                return uninitialized;
            }
            let unknown = || self.input_byte(Input::Memory, &[leaf, at.offset]);
            memory.world.by_outer_block(leaf, unknown(), of_global, unknown, select)
        };
        memory.map_block(at.block, of_leaf, select)
    }

    /// Whether the call happened and may write the block.
    fn havoc_reaches(&self, havoc: &Havoc, block: Term) -> Term {
        let (memory, g) = (self.memory, self.memory.g());
        let guard = self.facts.reduce(g, havoc.guard);
        if guard == FALSE {
            return FALSE;
        }
        g.and(guard, self.facts.reduce(g, memory.is_within(block, &havoc.outer, &havoc.locals, |local| local.writable)))
    }

    pub(super) fn havoc_layer(&self, havoc: &Havoc, at: Location) -> Option<(Term, Scalar)> {
        let (memory, g) = (self.memory, self.memory.g());
        let reaches = Some(self.havoc_reaches(havoc, at.block)).filter(|&reaches| reaches != FALSE)?;
        let args = [havoc.token, memory.identity(at.block), at.offset];
        let writes = if havoc.partial { memory.world.input(Input::CallWrites, 1, &args) } else { TRUE };
        let writes = g.and(reaches, writes);
        Some(match &havoc.left {
            Left::Anything(known) => (writes, self.callee_byte(known, &args)),
            Left::Poison(span) => (g.and(writes, memory.spans(*span, at)), memory.number_byte(g.zero(8), TRUE)),
        })
    }
}
