//! Functions of the C library.

use super::access::Range;
use super::alias::Tags;
use super::call::CallSite;
use super::contract::Contract;
use super::integer_intrinsic::count_zeros;
use super::library_names::is_library_function;
use super::unknown_call::UnknownCall;
use super::{Exec, Machine};
use crate::term::{Choice, FALSE, Format, Input, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use gepard_ir::{FloatKind, ModRef};

/// Strings and ranges of known length are followed this far.
const MAX_BYTES: u64 = 4096;
const UNMODELLED: &str = "a library function that LLVM knows more about than is modelled";

impl Machine<'_> {
    /// `None` if the function has no model, so that it is called as an unknown one.
    pub(super) fn library_call(&mut self, builtin: bool, name: &str, site: &CallSite) -> Exec<Option<Value>> {
        use Leaf::{Int, Pointer};
        let (g, args) = (self.g, &site.args[..]);
        let mut leaves = Vec::new();
        for &ty in site.types {
            leaves.extend(self.shape(ty)?.leaves.iter().copied());
        }
        if leaves.len() != args.len() {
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
                self.check_tail_call(site);
                self.transfer(name, site.inst, args, None)?;
                Some(args[0].clone())
            }
            ("memcmp" | "bcmp", [Pointer, Pointer, Int(_)], &[Int(width @ 2..)]) => {
                Some([self.compare_memory(name == "memcmp", args, width)].into())
            }
            ("strlen", [Pointer], &[Int(width)]) => {
                Some([Scalar::number(self.string_length(args[0][0], width), FALSE)].into())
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
            (_, [first @ Leaf::Float(kind), ..], [last])
                if leaves.iter().all(|leaf| leaf == first) && first == last =>
            {
                match exact_math(name, *kind) {
                    Some(intrinsic) => {
                        self.float_intrinsic(intrinsic, site.call.flags, Format::of(*kind), args, site.inst.ty)?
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
                let range = Range { size: self.world.word(1), align: 1, access: ModRef::READ, tags: Tags::default() };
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
    fn compare_memory(&mut self, ordered: bool, args: &[Value], width: u32) -> Scalar {
        let (g, pointer_bits) = (self.g, self.world.pair.pointer_bits);
        let size = g.zext(self.well_defined(&args[2], "a poison or undef length")[0].bits, pointer_bits);
        let range = Range { size, align: 1, access: ModRef::READ, tags: Tags::default() };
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
        let wish = self.choose(Choice::Freeze, 0, g.int(width, 1));
        let allowed = g.and(g.not(g.is_zero(wish)), if ordered { g.eq(g.sign(wish), less) } else { TRUE });
        let result = g.ite(allowed, wish, g.ite(less, g.ones(width), g.int(width, 1)));
        Scalar::number(g.ite(differs, result, g.zero(width)), poison)
    }

    fn string_length(&mut self, string: Scalar, width: u32) -> Term {
        let (g, site) = (self.g, self.site);
        let range = Range { size: self.world.word(1), align: 1, access: ModRef::READ, tags: Tags::default() };
        let string = self.well_defined(&[string], "an access through a poison or undef pointer")[0];
        let (mut ended, mut length, mut unsure, entered) = (FALSE, g.zero(width), 0, self.guard);
        for index in 0..MAX_BYTES {
            self.site = site.then(index);
            let pointer = Scalar { bits: self.out.memory.advance(string.bits, self.world.word(index)), ..string };
            let (at, unreadable) = self.access(pointer, range);
            let byte = self.reader(0).bytes(at, 1)[0];
            let is_end = Scalar::number(g.is_zero(byte.bits), g.or(unreadable, g.not(g.is_zero(byte.poison))));
            let is_end = self.well_defined(&[is_end], "a string with a poison or undef byte")[0].bits;
            length = g.ite(g.or(ended, g.not(is_end)), length, g.int(width, index));
            ended = g.or(ended, is_end);
            unsure += u32::from(is_end != FALSE);
            self.set_guard(self.here(g.not(is_end)));
            if self.guard == FALSE || unsure > self.settings.unroll || self.out.ub == TRUE {
                break;
            }
        }
        self.site = site;
        self.set_guard(entered);
        self.exceed(g.not(ended));
        length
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
