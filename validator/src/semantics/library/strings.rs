//! The functions of the C library that compare or search bytes. A byte of a string that is read must be well defined.
//! The bound on loops limits how many bytes that may end a search are followed.

use super::Prototype;
use crate::semantics::access::{Granted, Monitor, Range};
use crate::semantics::calls::Invocation;
use crate::semantics::context::Context;
use crate::semantics::memory::{Content, Memory, Span};
use crate::term::{Choice, FALSE, TRUE, Term};
use crate::value::Leaf::Pointer;
use crate::value::{Leaf, Scalar, Value};
use crate::world::module_flag;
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
            Scalar::number(ordering(cx, call, differs, Some(is_less), width), poison)
        }
        ("bcmp", [Pointer, Pointer, Int(_)], &[Int(width @ 2..)]) => {
            let Difference { differs, poison, .. } = compare_memory(cx, monitor, call);
            Scalar::number(ordering(cx, call, differs, None, width), poison)
        }
        ("strlen", [Pointer], &[Int(width)]) | ("strnlen", [Pointer, Int(_)], &[Int(width)]) => {
            let length = search(cx, monitor, call, [0], args.get(1), |[byte]| g.is_zero(byte)).index;
            Scalar::number(g.zext(length, width), FALSE)
        }
        ("strcmp", [Pointer, Pointer], &[Int(width @ 2..)])
        | ("strncmp", [Pointer, Pointer, Int(_)], &[Int(width @ 2..)]) => {
            let [a, b] = search(cx, monitor, call, [0, 1], args.get(2), |[a, b]| g.or(g.ne(a, b), g.is_zero(a))).bytes;
            Scalar::number(ordering(cx, call, g.ne(a, b), Some(g.ult(a, b)), width), FALSE)
        }
        ("strchr", [Pointer, Int(_)], [Pointer]) | ("memchr", [Pointer, Int(_), Int(_)], [Pointer]) => {
            find_byte(cx, monitor, call)
        }
        ("strrchr", [Pointer, Int(_)], [Pointer]) => find_last_byte(cx, monitor, call),
        ("memrchr", [Pointer, Int(_), Int(_)], [Pointer]) => find_from_end(cx, monitor, call),
        ("wcslen", [Pointer], &[Int(width)]) | ("wcsnlen", [Pointer, Int(_)], &[Int(width)]) => {
            let unit = module_flag(cx.module, "wchar_size").filter(|it| [2, 4].contains(it))?;
            let length = search_units(
                cx,
                monitor,
                call,
                Strings { positions: [0], unit, last: None },
                args.get(1),
                |_, [it]| g.is_zero(it),
            )
            .index;
            Scalar::number(g.zext(length, width), FALSE)
        }
        ("strspn" | "strcspn", [Pointer, Pointer], &[Int(width)]) => {
            Scalar::number(g.zext(span(cx, monitor, call, prototype.name == "strspn")?.index, width), FALSE)
        }
        ("strpbrk", [Pointer, Pointer], [Pointer]) => {
            let Found { index, bytes: [last], .. } = span(cx, monitor, call, false)?;
            Scalar::select(g, g.is_zero(last), monitor.memory.zero(Pointer), past(monitor, args[0][0], index))
        }
        ("strcpy" | "stpcpy", [Pointer, Pointer], [Pointer]) => {
            let length = copy_string(cx, monitor, call, args[0][0], 1);
            if prototype.name == "strcpy" { args[0][0] } else { past(monitor, args[0][0], length) }
        }
        ("strncpy" | "stpncpy", [Pointer, Pointer, Int(_)], [Pointer]) => {
            let length = length_of(cx, monitor, call, 1, args.get(2));
            let padding = g.sub(g.zext(cx.world.settle_term(args[2][0].bits), cx.world.pair.pointer_bits), length);
            copy(cx, monitor, call, args[0][0], 1, length);
            let [to, from] = [0, 1].map(|it| monitor.memory.resolve(cx.facts(), cx.world.settle(&args[it])[0]));
            let written = Span { applies: g.not(g.is_zero(padding)), at: to.into(), size: g.add(length, padding) };
            // LLVM folds a copy onto itself.
            let overlaps =
                g.and(g.ne(to.bits, from.bits), monitor.memory.spans(written, past(monitor, from, length).into()));
            cx.ub(overlaps, "a copy between overlapping ranges");
            fill_with_zeros(cx, monitor, call, past(monitor, args[0][0], length), padding);
            if prototype.name == "strncpy" { args[0][0] } else { past(monitor, args[0][0], length) }
        }
        ("strcat", [Pointer, Pointer], [Pointer]) | ("strncat", [Pointer, Pointer, Int(_)], [Pointer]) => {
            let [own, added] =
                [(0, None), (1, args.get(2))].map(|(position, limit)| length_of(cx, monitor, call, position, limit));
            copy(cx, monitor, call, past(monitor, args[0][0], own), 1, added);
            if prototype.name == "strcat" {
                let [end, to] =
                    [(1, added), (0, own)].map(|(position, length)| past(monitor, args[position][0], length));
                forbid_overwriting(cx, monitor, end, to, g.add(added, cx.world.word(1)));
            }
            fill_with_zeros(cx, monitor, call, past(monitor, args[0][0], g.add(own, added)), cx.world.word(1));
            args[0][0]
        }
        ("memccpy", [Pointer, Pointer, Int(_), Int(_)], [Pointer]) => {
            let wanted = g.zext(cx.well_defined(&args[2], "a search for a poison or undef byte")[0].bits, 8);
            let Found { hit, index, .. } = search(cx, monitor, call, [1], args.get(3), |[byte]| g.eq(byte, wanted));
            let size = g.add(index, g.zext(hit, cx.world.pair.pointer_bits));
            copy(cx, monitor, call, args[0][0], 1, size);
            Scalar::select(g, hit, past(monitor, args[0][0], size), monitor.memory.zero(Pointer))
        }
        _ => return None,
    })
}

pub(super) fn past(monitor: &Monitor, pointer: Scalar, distance: Term) -> Scalar {
    Scalar { bits: monitor.memory.advance(pointer.bits, distance), ..pointer }
}

/// The bytes before the first zero, if the pointer is a known place in a constant.
pub(super) fn constant_string(cx: &Context, memory: &Memory, pointer: Scalar) -> Option<Vec<u8>> {
    let g = cx.g;
    let is_known =
        pointer.poison == FALSE && g.is_const(pointer.block) && memory.is_declared_constant(pointer.block) == TRUE;
    let room = g.value_u64(memory.size(pointer.block)).filter(|_| is_known)?.checked_sub(g.value_u64(pointer.bits)?)?;
    let mut text = Vec::new();
    for index in 0..room.min(MAX_BYTES) {
        let byte = memory.reader_for(cx, 0).bytes(memory.shifted(pointer.into(), index), 1)[0];
        match g.value_u64(byte.bits).filter(|_| g.is_zero(byte.poison) == TRUE)? {
            0 => return Some(text),
            byte => text.push(byte as u8),
        }
    }
    None
}

/// Goes along the first argument while its bytes are, or are not, in the second, which must be a constant.
fn span(cx: &mut Context, monitor: &mut Monitor, call: &Invocation, is_inside: bool) -> Option<Found<1>> {
    let (g, set) = (cx.g, constant_string(cx, &monitor.memory, call.args[1][0])?);
    super::output::require_string(cx, monitor, call, 1);
    let is_listed = |byte: Term| g.any(set.iter().map(|&it| g.eq_int(byte, it.into())));
    Some(search(cx, monitor, call, [0], None, |[byte]| {
        g.or(g.is_zero(byte), g.xor(is_listed(byte), g.bool(is_inside)))
    }))
}

fn wanted_byte(cx: &mut Context, call: &Invocation) -> Scalar {
    let wanted = cx.world.settle(&call.args[1])[0];
    cx.doubt(cx.g.or(wanted.poison, cx.world.may_hold_undef(&call.args[1])), Approximation::PoisonSearch);
    Scalar { bits: cx.g.zext(wanted.bits, 8), ..wanted }
}

/// `memrchr`.
fn find_from_end(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Scalar {
    let (g, wanted) = (cx.g, wanted_byte(cx, call));
    let size = g.zext(cx.world.settle_term(call.args[2][0].bits), cx.world.pair.pointer_bits);
    let (last, start) = (g.sub(size, cx.world.word(1)), cx.world.settle(&call.args[0])[0]);
    let is_whole = monitor.memory.in_bounds(monitor.memory.resolve_range(cx.facts(), start, size), size);
    cx.ub(g.and(g.not(g.is_zero(size)), g.not(is_whole)), "a search from the end of more than an object");
    let strings = Strings { positions: [0], unit: 1, last: Some(last) };
    let Found { hit, index, .. } =
        search_units(cx, monitor, call, strings, call.args.get(2), |_, [byte]| g.eq(byte, wanted.bits));
    let place = past(monitor, call.args[0][0], g.sub(last, index));
    Scalar::select(g, hit, place, monitor.memory.zero(Pointer)).or_poison(g, wanted.poison)
}

/// `strrchr`.
fn find_last_byte(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Scalar {
    let (g, wanted, mut matches) = (cx.g, wanted_byte(cx, call), Vec::new());
    search_units(cx, monitor, call, Strings { positions: [0], unit: 1, last: None }, None, |going, [byte]| {
        matches.push(g.and(going, g.eq(byte, wanted.bits)));
        g.is_zero(byte)
    });
    let later = |earlier, (index, is_match)| {
        Scalar::select(g, is_match, past(monitor, call.args[0][0], cx.world.word(index)), earlier)
    };
    (0..).zip(matches).fold(monitor.memory.zero(Pointer), later).or_poison(g, wanted.poison)
}

/// `memchr` if the call has a length, and else `strchr`.
fn find_byte(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Scalar {
    let (g, start, length) = (cx.g, call.args[0][0], call.args.get(2));
    let wanted = wanted_byte(cx, call);
    let is_wanted = |byte: Term| g.eq(byte, wanted.bits);
    let stops = |[byte]: [Term; 1]| g.or(is_wanted(byte), g.and(g.bool(length.is_none()), g.is_zero(byte)));
    let Found { hit, index, bytes: [last] } = search(cx, monitor, call, [0], length, stops);
    let place = past(monitor, start, index);
    Scalar::select(g, g.and(hit, is_wanted(last)), place, monitor.memory.zero(Leaf::Pointer))
        .or_poison(g, wanted.poison)
}

fn length_of(
    cx: &mut Context,
    monitor: &mut Monitor,
    call: &Invocation,
    position: usize,
    limit: Option<&Value>,
) -> Term {
    let g = cx.g;
    search(cx, monitor, call, [position], limit, |[byte]| g.is_zero(byte)).index
}

/// Copies the argument at this position to a place that is based on the first. Returns its length.
pub(super) fn copy_string(
    cx: &mut Context,
    monitor: &mut Monitor,
    call: &Invocation,
    to: Scalar,
    position: usize,
) -> Term {
    let length = length_of(cx, monitor, call, position, None);
    copy(cx, monitor, call, to, position, cx.g.add(length, cx.world.word(1)));
    forbid_overwriting(cx, monitor, call.args[position][0], to, cx.world.word(1));
    length
}

/// The byte at `read` must not be among those that are written from `to` on.
fn forbid_overwriting(cx: &mut Context, monitor: &Monitor, read: Scalar, to: Scalar, size: Term) {
    let [read, to] = [read, to].map(|it| monitor.memory.resolve(cx.facts(), cx.world.settle(&[it])[0]));
    let overlaps = monitor.memory.spans(Span { applies: TRUE, at: to.into(), size }, read.into());
    cx.ub(overlaps, "a copy between overlapping ranges");
}

fn copy(cx: &mut Context, monitor: &mut Monitor, call: &Invocation, to: Scalar, position: usize, size: Term) {
    let from = monitor.access(cx, call.args[position][0], call.range(position, size, ModRef::READ)).at;
    let to = monitor.access(cx, to, call.range(0, size, ModRef::WRITE)).at;
    monitor.forbid_overlap(cx, [from, to], size);
    monitor.memory.put(cx, to, size, Content::Copy(from));
}

pub(super) fn fill_with_zeros(cx: &mut Context, monitor: &mut Monitor, call: &Invocation, to: Scalar, size: Term) {
    let to = monitor.access(cx, to, call.range(0, size, ModRef::WRITE)).at;
    monitor.memory.put(cx, to, size, Content::Fill(monitor.memory.number_byte(cx.g.zero(8), FALSE)));
}

/// The arguments that a search reads, and the bytes in each of their characters.
#[derive(Clone, Copy)]
struct Strings<const N: usize> {
    positions: [usize; N],
    unit: u64,
    /// The offset at which it starts, if it goes backwards.
    last: Option<Term>,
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
    search_units(cx, monitor, call, Strings { positions: strings, unit: 1, last: None }, limit, |_, bytes| stops(bytes))
}

/// `stops` is also told where the search is still going.
fn search_units<const N: usize>(
    cx: &mut Context,
    monitor: &mut Monitor,
    call: &Invocation,
    Strings { positions, unit, last }: Strings<N>,
    limit: Option<&Value>,
    mut stops: impl FnMut(Term, [Term; N]) -> Term,
) -> Found<N> {
    let (g, site, entered) = (cx.g, cx.point.site, cx.guard());
    let limit = limit.map(|limit| cx.well_defined(limit, "a poison or undef length")[0].bits);
    let mut found = Found { hit: FALSE, index: cx.world.word(0), bytes: [g.zero(8 * unit as u32); N] };
    let (mut going, mut unsure) = (TRUE, 0);
    for index in 0..MAX_BYTES {
        found.index = g.ite(going, cx.world.word(index), found.index);
        let full = limit.map_or(FALSE, |limit| g.eq_int(g.zext(limit, g.width(limit).max(16)), index));
        going = g.and(going, g.not(full));
        cx.set_guard(g.and(entered, going));
        if cx.guard() == FALSE || unsure > cx.settings.unroll || cx.ledger.ub == TRUE {
            break;
        }
        let bytes = positions.map(|position| {
            cx.point.site = site.then(index).then(position as u64);
            let offset = cx.world.word(index * unit);
            character(cx, monitor, call, position, last.map_or(offset, |last| g.sub(last, offset)), unit)
        });
        let stop = stops(going, bytes);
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

fn character(
    cx: &mut Context,
    monitor: &mut Monitor,
    call: &Invocation,
    position: usize,
    offset: Term,
    unit: u64,
) -> Term {
    let (g, range) = (cx.g, Range { align: unit, ..call.range(position, cx.world.word(unit), ModRef::READ) });
    let pointer = past(monitor, call.args[position][0], offset);
    let Granted { at, is_unreadable } = monitor.access(cx, pointer, range);
    let bytes = monitor.memory.reader_for(cx, 0).bytes(at, unit);
    bytes.iter().for_each(|&byte| monitor.promises.note_use_of_address(cx, &monitor.memory, byte));
    let poison = g.any(bytes.iter().map(|byte| g.not(g.is_zero(byte.poison))).chain([is_unreadable]));
    let character = Scalar::number(monitor.memory.join(bytes.iter().map(|byte| byte.bits)), poison);
    cx.well_defined(&[character], "a string with a poison or undef byte")[0].bits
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
pub(super) fn ordering(cx: &mut Context, call: &Invocation, differs: Term, less: Option<Term>, width: u32) -> Term {
    let (g, name) = (cx.g, cx.module.callee_name(call.at.inst));
    // A call that is repeated gives the same again, and yet each chooses anew.
    let [old, new] = [Side::Source, Side::Target].map(|side| cx.world.pair.calls_of(side, name).len());
    cx.doubt(g.and(differs, g.bool(0 < old && old < new)), Approximation::LibraryCall);
    let wish = cx.choose(Choice::Freeze, 0, g.int(width, 1));
    let allowed = g.and(g.not(g.is_zero(wish)), less.map_or(TRUE, |less| g.eq(g.sign(wish), less)));
    let plain = g.ite(less.unwrap_or(FALSE), g.ones(width), g.int(width, 1));
    g.ite(differs, g.ite(allowed, wish, plain), g.zero(width))
}
