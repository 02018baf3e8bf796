//! The functions of the C library that read bytes until one of them ends the search. A byte that is read must be
//! well defined. The bound on loops limits how many bytes that may end the search are followed.

use crate::Approximation;
use crate::semantics::Machine;
use crate::semantics::access::Range;
use crate::semantics::access::alias::Tags;
use crate::semantics::control::call::CallSite;
use crate::semantics::memory::Content;
use crate::term::{Choice, FALSE, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use gepard_ir::ModRef;

/// Strings and ranges of known length are followed this far.
pub const MAX_BYTES: u64 = 4096;

/// Where a search ended.
struct Found<const N: usize> {
    /// Otherwise it came to its limit.
    hit: Term,
    index: Term,
    bytes: [Term; N],
}

impl Machine<'_> {
    /// `None` if there is no such function on these operands, each of which is one scalar.
    pub(in crate::semantics) fn string_call(
        &mut self,
        name: &str,
        site: &CallSite,
        leaves: &[Leaf],
        result: Leaf,
    ) -> Option<Value> {
        use Leaf::{Int, Pointer};
        let (g, arg) = (self.g, |index: usize| site.args[index][0]);
        let is_end = |[byte]: [Term; 1]| g.is_zero(byte);
        let scalar = match (name, leaves, result) {
            ("strlen", [Pointer], Int(width)) | ("strnlen", [Pointer, Int(_)], Int(width)) => {
                self.note_accesses(site, &[ModRef::READ]);
                Scalar::number(g.zext(self.search(site, [0], site.args.get(1), is_end).index, width), FALSE)
            }
            ("strcmp", [Pointer, Pointer], Int(width @ 2..))
            | ("strncmp", [Pointer, Pointer, Int(_)], Int(width @ 2..)) => {
                self.note_accesses(site, &[ModRef::READ; 2]);
                let [a, b] = self.search(site, [0, 1], site.args.get(2), |[a, b]| g.or(g.ne(a, b), is_end([a]))).bytes;
                Scalar::number(self.ordering(g.ne(a, b), Some(g.ult(a, b)), width), FALSE)
            }
            ("strchr", [Pointer, Int(_)], Pointer) | ("memchr", [Pointer, Int(_), Int(_)], Pointer) => {
                self.note_accesses(site, &[ModRef::READ]);
                let wanted = self.world.settle(&site.args[1])[0];
                let may_be_undef = self.world.may_hold_undef(&site.args[1]);
                self.doubt(g.or(wanted.poison, may_be_undef), Approximation::PoisonSearch);
                let is_wanted = |byte: Term| g.eq(byte, g.zext(wanted.bits, 8));
                let stops = |[byte]: [Term; 1]| g.or(is_wanted(byte), g.and(g.bool(name == "strchr"), is_end([byte])));
                let found = self.search(site, [0], site.args.get(2), stops);
                let place = Scalar { bits: self.out.memory.advance(arg(0).bits, found.index), ..arg(0) };
                Scalar::select(g, g.and(found.hit, is_wanted(found.bytes[0])), place, self.zero(Pointer))
                    .or_poison(g, wanted.poison)
            }
            ("strcpy" | "stpcpy", [Pointer, Pointer], Pointer) => {
                self.note_accesses(site, &[ModRef::WRITE, ModRef::READ]);
                let length = self.search(site, [1], None, is_end).index;
                let size = g.add(length, self.world.word(1));
                let range = |access: ModRef| Range { size, align: 1, access, tags: Tags::of(site.inst) };
                let (from, _) = self.access(arg(1), range(ModRef::READ));
                let (to, _) = self.access(arg(0), range(ModRef::WRITE));
                self.forbid_overlap(from, to, size);
                self.write(to, size, 1, Content::Copy(from));
                let end = Scalar { bits: self.out.memory.advance(arg(0).bits, length), ..arg(0) };
                if name == "stpcpy" { end } else { arg(0) }
            }
            _ => return None,
        };
        Some([scalar].into())
    }

    /// Reads the strings at these arguments in step, until `stops` holds of their bytes or `limit` bytes are read.
    fn search<const N: usize>(
        &mut self,
        call: &CallSite,
        strings: [usize; N],
        limit: Option<&Value>,
        stops: impl Fn([Term; N]) -> Term,
    ) -> Found<N> {
        let (g, site, entered) = (self.g, self.site, self.guard);
        let range = Range { size: self.world.word(1), align: 1, access: ModRef::READ, tags: Tags::of(call.inst) };
        let limit = limit.map(|limit| self.well_defined(limit, "a poison or undef length")[0].bits);
        let mut found = Found { hit: FALSE, index: self.world.word(0), bytes: [g.zero(8); N] };
        let (mut going, mut unsure) = (TRUE, 0);
        for index in 0..MAX_BYTES {
            found.index = g.ite(going, self.world.word(index), found.index);
            let full = limit.map_or(FALSE, |limit| g.eq_int(g.zext(limit, g.width(limit).max(16)), index));
            going = g.and(going, g.not(full));
            self.set_guard(g.and(entered, going));
            if self.guard == FALSE || unsure > self.settings.unroll || self.out.ub == TRUE {
                break;
            }
            let bytes = strings.map(|position| {
                self.site = site.then(index).then(position as u64);
                let string = call.args[position][0];
                let pointer = Scalar { bits: self.out.memory.advance(string.bits, self.world.word(index)), ..string };
                let (at, unreadable) = self.access(pointer, range);
                let byte = self.reader(0).bytes(at, 1)[0];
                let byte = Scalar::number(byte.bits, g.or(unreadable, g.not(g.is_zero(byte.poison))));
                self.well_defined(&[byte], "a string with a poison or undef byte")[0].bits
            });
            let stop = stops(bytes);
            let hit = g.and(going, stop);
            found.bytes = std::array::from_fn(|side| g.ite(hit, bytes[side], found.bytes[side]));
            (found.hit, going) = (g.or(found.hit, hit), g.and(going, g.not(stop)));
            unsure += u32::from(g.or(stop, full) != FALSE);
        }
        self.site = site;
        self.set_guard(entered);
        self.exceed(going);
        found
    }

    /// The result of a comparison: only its sign is fixed, and without `less` only whether it is zero.
    pub(in crate::semantics) fn ordering(&mut self, differs: Term, less: Option<Term>, width: u32) -> Term {
        let g = self.g;
        let wish = self.choose(Choice::Freeze, 0, g.int(width, 1));
        let allowed = g.and(g.not(g.is_zero(wish)), less.map_or(TRUE, |less| g.eq(g.sign(wish), less)));
        let plain = g.ite(less.unwrap_or(FALSE), g.ones(width), g.int(width, 1));
        g.ite(differs, g.ite(allowed, wish, plain), g.zero(width))
    }
}
