//! The functions of the C library that compare or search bytes. A byte of a string that is read must be well defined.
//! The bound on loops limits how many bytes that may end a search are followed.

use super::Prototype;
use crate::semantics::access::{Granted, Monitor};
use crate::semantics::calls::Invocation;
use crate::semantics::context::Context;
use crate::semantics::memory::Content;
use crate::term::{Choice, FALSE, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::{Approximation, Side};
use gepard_ir::ModRef;

/// Strings and ranges of known length are followed this far.
const MAX_BYTES: u64 = 4096;

/// `None` if there is no such function.
pub(super) fn call(
    cx: &mut Context,
    monitor: &mut Monitor,
    prototype: &Prototype,
    call: &Invocation,
) -> Option<Scalar> {
    use Leaf::{Int, Pointer};
    let (g, args) = (cx.g, &call.args);
    Some(match (prototype.name, prototype.params, prototype.result) {
        ("memcmp", [Pointer, Pointer, Int(_)], &[Int(width @ 2..)]) => {
            let Difference { differs, is_less, poison } = compare_memory(cx, monitor, call);
            Scalar::number(ordering(cx, differs, Some(is_less), width), poison)
        }
        ("bcmp", [Pointer, Pointer, Int(_)], &[Int(width @ 2..)]) => {
            let Difference { differs, poison, .. } = compare_memory(cx, monitor, call);
            Scalar::number(ordering(cx, differs, None, width), poison)
        }
        ("strlen", [Pointer], &[Int(width)]) | ("strnlen", [Pointer, Int(_)], &[Int(width)]) => {
            let length = search(cx, monitor, call, [0], args.get(1), |[byte]| g.is_zero(byte)).index;
            Scalar::number(g.zext(length, width), FALSE)
        }
        ("strcmp", [Pointer, Pointer], &[Int(width @ 2..)])
        | ("strncmp", [Pointer, Pointer, Int(_)], &[Int(width @ 2..)]) => {
            let [a, b] = search(cx, monitor, call, [0, 1], args.get(2), |[a, b]| g.or(g.ne(a, b), g.is_zero(a))).bytes;
            Scalar::number(ordering(cx, g.ne(a, b), Some(g.ult(a, b)), width), FALSE)
        }
        ("strchr", [Pointer, Int(_)], [Pointer]) | ("memchr", [Pointer, Int(_), Int(_)], [Pointer]) => {
            find_byte(cx, monitor, call)
        }
        ("strcpy", [Pointer, Pointer], [Pointer]) => {
            copy_string(cx, monitor, call);
            args[0][0]
        }
        ("stpcpy", [Pointer, Pointer], [Pointer]) => {
            let length = copy_string(cx, monitor, call);
            Scalar { bits: monitor.memory.advance(args[0][0].bits, length), ..args[0][0] }
        }
        _ => return None,
    })
}

/// `memchr` if the call has a length, and else `strchr`.
fn find_byte(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Scalar {
    let (g, start, length) = (cx.g, call.args[0][0], call.args.get(2));
    let wanted = cx.world.settle(&call.args[1])[0];
    cx.doubt(g.or(wanted.poison, cx.world.may_hold_undef(&call.args[1])), Approximation::PoisonSearch);
    let is_wanted = |byte: Term| g.eq(byte, g.zext(wanted.bits, 8));
    let stops = |[byte]: [Term; 1]| g.or(is_wanted(byte), g.and(g.bool(length.is_none()), g.is_zero(byte)));
    let Found { hit, index, bytes: [last] } = search(cx, monitor, call, [0], length, stops);
    let place = Scalar { bits: monitor.memory.advance(start.bits, index), ..start };
    Scalar::select(g, g.and(hit, is_wanted(last)), place, monitor.memory.zero(Leaf::Pointer))
        .or_poison(g, wanted.poison)
}

/// Returns the length.
fn copy_string(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Term {
    let g = cx.g;
    let length = search(cx, monitor, call, [1], None, |[byte]| g.is_zero(byte)).index;
    let size = g.add(length, cx.world.word(1));
    let from = monitor.access(cx, call.args[1][0], call.range(1, size, ModRef::READ)).at;
    let to = monitor.access(cx, call.args[0][0], call.range(0, size, ModRef::WRITE)).at;
    monitor.forbid_overlap(cx, [from, to], size);
    monitor.memory.put(cx, to, size, Content::Copy(from));
    length
}

/// Where a search ended.
struct Found<const N: usize> {
    /// Otherwise it came to its limit.
    hit: Term,
    index: Term,
    bytes: [Term; N],
}

/// Reads the strings at these arguments in step, until `stops` holds of their bytes or `limit` bytes are read.
fn search<const N: usize>(
    cx: &mut Context,
    monitor: &mut Monitor,
    call: &Invocation,
    strings: [usize; N],
    limit: Option<&Value>,
    stops: impl Fn([Term; N]) -> Term,
) -> Found<N> {
    let (g, site, entered) = (cx.g, cx.point.site, cx.guard());
    let limit = limit.map(|limit| cx.well_defined(limit, "a poison or undef length")[0].bits);
    let mut found = Found { hit: FALSE, index: cx.world.word(0), bytes: [g.zero(8); N] };
    let (mut going, mut unsure) = (TRUE, 0);
    for index in 0..MAX_BYTES {
        found.index = g.ite(going, cx.world.word(index), found.index);
        let full = limit.map_or(FALSE, |limit| g.eq_int(g.zext(limit, g.width(limit).max(16)), index));
        going = g.and(going, g.not(full));
        cx.set_guard(g.and(entered, going));
        if cx.guard() == FALSE || unsure > cx.settings.unroll || cx.ledger.ub == TRUE {
            break;
        }
        let bytes = strings.map(|position| {
            cx.point.site = site.then(index).then(position as u64);
            string_byte(cx, monitor, call, position, index)
        });
        let stop = stops(bytes);
        let hit = g.and(going, stop);
        found.bytes = std::array::from_fn(|side| g.ite(hit, bytes[side], found.bytes[side]));
        found.hit = g.or(found.hit, hit);
        going = g.and(going, g.not(stop));
        unsure += u32::from(g.or(stop, full) != FALSE);
    }
    cx.point.site = site;
    cx.set_guard(entered);
    cx.exceed(going);
    found
}

fn string_byte(cx: &mut Context, monitor: &mut Monitor, call: &Invocation, position: usize, index: u64) -> Term {
    let (g, string, range) = (cx.g, call.args[position][0], call.range(position, cx.world.word(1), ModRef::READ));
    let pointer = Scalar { bits: monitor.memory.advance(string.bits, cx.world.word(index)), ..string };
    let Granted { at, is_unreadable } = monitor.access(cx, pointer, range);
    let byte = monitor.memory.reader_for(cx, 0).bytes(at, 1)[0];
    monitor.promises.note_use_of_address(cx, &monitor.memory, byte);
    let byte = Scalar::number(byte.bits, g.or(is_unreadable, g.not(g.is_zero(byte.poison))));
    cx.well_defined(&[byte], "a string with a poison or undef byte")[0].bits
}

struct Difference {
    differs: Term,
    is_less: Term,
    poison: Term,
}

fn compare_memory(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Difference {
    let g = cx.g;
    let size = g.zext(cx.well_defined(&call.args[2], "a poison or undef length")[0].bits, cx.world.pair.pointer_bits);
    let operands = [0, 1].map(|index| monitor.access(cx, call.args[index][0], call.range(index, size, ModRef::READ)));
    let limit = g.value_u64(size).unwrap_or(cx.settings.unroll.max(8).into()).min(MAX_BYTES);
    cx.exceed(g.ult(cx.world.word(limit), size));
    let poison = g.and(g.not(g.is_zero(size)), g.or(operands[0].is_unreadable, operands[1].is_unreadable));
    let mut found = Difference { differs: FALSE, is_less: FALSE, poison };
    for index in (0..limit).rev() {
        let [a, b] = [0, 1].map(|operand| {
            let (tag, at) = (2 * index + operand as u64, monitor.memory.shifted(operands[operand].at, index));
            cx.world.use_value(&monitor.memory.reader_for(cx, tag).bytes(at, 1), cx.point.site.then(tag), &[])[0]
        });
        [a, b].into_iter().for_each(|byte| monitor.promises.note_use_of_address(cx, &monitor.memory, byte));
        let inside = g.ult(cx.world.word(index), size);
        let decides = g.and(inside, g.ne(a.bits, b.bits));
        found.differs = g.or(found.differs, decides);
        found.is_less = g.ite(decides, g.ult(a.bits, b.bits), found.is_less);
        found.poison = g.or(found.poison, g.and(inside, g.not(g.is_zero(g.or(a.poison, b.poison)))));
    }
    if cx.side == Side::Target {
        // LLVM turns `strcmp` into `memcmp`, which may then read past the end of a string.
        cx.doubt(g.and(found.differs, found.poison), Approximation::PoisonInComparison);
    }
    found
}

/// The result of a comparison: only its sign is fixed, and without `less` only whether it is zero.
fn ordering(cx: &mut Context, differs: Term, less: Option<Term>, width: u32) -> Term {
    let g = cx.g;
    let wish = cx.choose(Choice::Freeze, 0, g.int(width, 1));
    let allowed = g.and(g.not(g.is_zero(wish)), less.map_or(TRUE, |less| g.eq(g.sign(wish), less)));
    let plain = g.ite(less.unwrap_or(FALSE), g.ones(width), g.int(width, 1));
    g.ite(differs, g.ite(allowed, wish, plain), g.zero(width))
}
