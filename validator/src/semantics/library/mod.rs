//! Functions of the C library.

pub mod heap;
pub mod names;
pub mod strings;

use crate::Approximation;
use crate::Side;
use crate::semantics::access::Range;
use crate::semantics::access::alias::Tags;
use crate::semantics::attributes::contract::Contract;
use crate::semantics::calls::unknown::UnknownCall;
use crate::semantics::control::call::CallSite;
use crate::semantics::intrinsics::integer::count_zeros;
use crate::semantics::library::names::is_library_function;
use crate::semantics::library::strings::MAX_BYTES;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, Input, Site, TRUE, Term, float_format};
use crate::value::{Leaf, Scalar, Shape, Value};
use gepard_ir::{FloatKind, ModRef};

const UNMODELLED: Approximation = Approximation::LibraryCall;

impl Machine<'_> {
    /// `None` if the function has no model, so that it is called as an unknown one.
    pub(in crate::semantics) fn library_call(
        &mut self,
        builtin: bool,
        name: &str,
        site: &CallSite,
    ) -> Exec<Option<Value>> {
        use Leaf::{Int, Pointer};
        let (g, args) = (self.g, &site.args[..]);
        let mut leaves = Vec::new();
        for &ty in site.types {
            leaves.extend(self.shape(ty)?.leaves.iter().copied());
        }
        if args.iter().any(|arg| arg.len() != 1) {
            self.doubt(g.bool(builtin && is_library_function(name)), UNMODELLED);
            return Ok(None);
        }
        // No object is made within a segment, so there an allocation gives one that was waiting to be used.
        if self.out.memory.is_segment
            && crate::semantics::library::heap::is_allocator(name, site, &leaves, &self.shape(site.inst.ty)?.leaves)
        {
            self.note_segment_allocation();
            return Ok(None);
        }
        if let Some(result) = self.heap_call(builtin, name, site, &leaves)? {
            return Ok(Some(result));
        }
        if !builtin || !is_library_function(name) {
            return Ok(None);
        }
        let result = self.shape(site.inst.ty)?;
        let number = |bits: Term| Some([Scalar::number(bits, args[0][0].poison)].into());
        let modelled: Option<Value> = match (name, &leaves[..], &result.leaves[..]) {
            ("memcpy" | "memmove", [Pointer, Pointer, Int(_)], [Pointer])
            | ("memset", [Pointer, Int(32), Int(_)], [Pointer]) => {
                self.transfer(name, site, None)?;
                Some(args[0].clone())
            }
            ("memcmp" | "bcmp", [Pointer, Pointer, Int(_)], &[Int(width @ 2..)]) => {
                Some([self.compare_memory(name == "memcmp", site, width)].into())
            }
            ("abs" | "labs" | "llabs", &[Int(from)], &[Int(width)]) if from == width => {
                self.integer_intrinsic("abs", &[args[0].clone(), [Scalar::number(TRUE, FALSE)].into()], width)
            }
            ("ffs" | "ffsl" | "ffsll", [Int(_)], &[Int(width)]) => {
                let position = g.add(g.zext(count_zeros(g, args[0][0].bits, false), width), g.int(width, 1));
                number(g.ite(g.is_zero(args[0][0].bits), g.zero(width), position))
            }
            ("fwrite", [Pointer, Int(_), Int(_), Pointer], &[Int(width)]) => self.write_items(site, width)?,
            ("fputc" | "putc", [Int(32), Pointer], [Int(32)]) => {
                Some(self.put_byte(Scalar::number(g.zext(args[0][0].bits, 8), args[0][0].poison), args[1][0], site)?)
            }
            ("isdigit", [Int(32)], [Int(32)]) => {
                number(g.zext(g.ult(g.sub(args[0][0].bits, g.int(32, 48)), g.int(32, 10)), 32))
            }
            ("isascii", [Int(32)], [Int(32)]) => number(g.zext(g.ult(args[0][0].bits, g.int(32, 128)), 32)),
            ("toascii", [Int(32)], [Int(32)]) => number(g.and(args[0][0].bits, g.int(32, 127))),
            (_, [Pointer, ..], &[result]) => self.string_call(name, site, &leaves, result),
            (_, [first @ Leaf::Float(kind), ..], [last])
                if leaves.iter().all(|leaf| leaf == first) && first == last =>
            {
                match exact_math(name, *kind).zip(float_format(*kind)) {
                    Some((intrinsic, format)) => {
                        self.float_intrinsic(intrinsic, site.call.flags, format, args, site.inst.ty)?
                    }
                    None => None,
                }
            }
            _ => None,
        };
        if modelled.is_none() {
            self.doubt(TRUE, UNMODELLED);
        }
        Ok(modelled)
    }

    /// Writing one byte to a stream is one event, whichever function does it. Its result is an input.
    fn put_byte(&mut self, byte: Scalar, stream: Scalar, site: &CallSite) -> Exec<Value> {
        self.doubt(TRUE, UNMODELLED);
        let mut call = UnknownCall::special("@fputc", "", Contract::new(None, None, 2), site.inst.ty);
        for (scalar, leaf) in [(byte, Leaf::Int(8)), (stream, Leaf::Pointer)] {
            call.push([scalar].into(), &Shape { leaves: vec![leaf], ..Shape::default() });
        }
        self.call_unknown(call)
    }

    /// `fwrite` of no byte or of one.
    fn write_items(&mut self, site: &CallSite, width: u32) -> Exec<Option<Value>> {
        let (g, args) = (self.g, &site.args);
        Ok(match [1, 2].map(|index| g.value_u64(args[index][0].bits)) {
            [Some(0), _] | [_, Some(0)] => Some([Scalar::number(g.zero(width), FALSE)].into()),
            [Some(1), Some(1)] => {
                let range =
                    Range { size: self.world.word(1), align: 1, access: ModRef::READ, tags: Tags::of(site.inst) };
                let (at, unreadable) = self.access(args[0][0], range);
                let byte = self.reader(0).scalar(at, Leaf::Int(8), 1).0.or_poison(g, unreadable);
                let written = self.put_byte(byte, args[3][0], site)?[0];
                // The result is not that of `fputc`, even where the two have one width.
                let count = self.world.input(Input::Opaque(Site::default().named("fwrite")), width, &[written.bits]);
                Some([Scalar::number(count, written.poison)].into())
            }
            _ => None,
        })
    }

    /// Only the sign of the result is fixed, and for `bcmp` only whether it is zero.
    fn compare_memory(&mut self, ordered: bool, site: &CallSite, width: u32) -> Scalar {
        let (g, pointer_bits, args) = (self.g, self.world.pair.pointer_bits, &site.args);
        self.note_accesses(site, &[ModRef::READ; 2]);
        let size = g.zext(self.well_defined(&args[2], "a poison or undef length")[0].bits, pointer_bits);
        let range = Range { size, align: 1, access: ModRef::READ, tags: Tags::of(site.inst) };
        let sides = [0, 1].map(|index| self.access(args[index][0], range));
        let limit = g.value_u64(size).unwrap_or(self.settings.unroll.max(8).into()).min(MAX_BYTES);
        self.exceed(g.ult(self.world.word(limit), size));
        let (mut differs, mut less, mut poison) =
            (FALSE, FALSE, g.and(g.not(g.is_zero(size)), g.or(sides[0].1, sides[1].1)));
        for index in (0..limit).rev() {
            let [a, b] = [0, 1].map(|side| {
                let byte =
                    self.reader(2 * index + side).bytes(self.out.memory.shifted(sides[side as usize].0, index), 1);
                self.world.use_value(&byte, self.site.then(2 * index + side), &[])[0]
            });
            let inside = g.ult(self.world.word(index), size);
            let decides = g.and(inside, g.ne(a.bits, b.bits));
            (differs, less) = (g.or(differs, decides), g.ite(decides, g.ult(a.bits, b.bits), less));
            poison = g.or(poison, g.and(inside, g.not(g.is_zero(g.or(a.poison, b.poison)))));
        }
        if self.side == Side::Target {
            // LLVM turns `strcmp` into `memcmp`, which may then read past the end of a string.
            self.doubt(g.and(differs, poison), Approximation::PoisonInComparison);
        }
        Scalar::number(self.ordering(differs, ordered.then_some(less), width), poison)
    }
}

/// The intrinsic that a function of libm equals, if it never sets `errno`.
fn exact_math(name: &str, kind: FloatKind) -> Option<&str> {
    let name = match kind {
        FloatKind::Float => name.strip_suffix('f')?,
        FloatKind::Double => name,
        _ => return None,
    };
    match name {
        "fabs" | "copysign" | "floor" | "ceil" | "trunc" | "round" | "roundeven" | "rint" | "nearbyint" => Some(name),
        _ => None,
    }
}
