//! `printf` and its kin. What a call writes to a stream is one event, whichever function does it.

use super::Prototype;
use super::strings::{constant_string, copy_string, fill_with_zeros, past};
use crate::contract::{Contract, Powers};
use crate::semantics::access::{Granted, Monitor};
use crate::semantics::calls::{Calls, Cause, Invocation, UnknownCall};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Memory};
use crate::term::{FALSE, Input, Key, Part};
use crate::value::Leaf::{Int, Pointer};
use crate::value::{Scalar, Value};
use crate::{Approximation, Side};
use gepard_ir::{Captured, ModRef};

/// Those that a pass puts in the place of others.
const REPLACEMENTS: [&str; 5] = ["puts", "putchar", "fputs", "fputc", "fwrite"];
/// The first three write to the standard output.
const WRITERS: [&str; 8] = ["printf", "puts", "putchar", "fprintf", "fputs", "fputc", "putc", "fwrite"];
/// A longer `fwrite` is known by its arguments.
const MAX_WRITTEN_BYTES: u64 = 4096;

enum Piece {
    Byte(Scalar),
    /// The argument at this position, and how it is shown.
    Argument(String, usize),
}

fn literal(cx: &Context, text: &[u8]) -> Vec<Piece> {
    text.iter().map(|&byte| Piece::Byte(Scalar::number(cx.g.int(8, byte.into()), FALSE))).collect()
}

fn character(cx: &mut Context, value: &Value) -> Piece {
    Piece::Byte(Scalar::number(
        cx.g.zext(cx.well_defined(value, "printing a poison or undef character")[0].bits, 8),
        FALSE,
    ))
}

fn string(cx: &Context, memory: &Memory, call: &Invocation, position: usize) -> Vec<Piece> {
    match constant_string(cx, memory, call.args[position][0]) {
        Some(text) => literal(cx, &text),
        None => vec![Piece::Argument("%s".into(), position)],
    }
}

fn known_int(cx: &Context, value: &Value) -> Option<u32> {
    let it = value.first().filter(|it| !it.is_pointer() && it.poison == FALSE && cx.g.width(it.bits) == u32::BITS)?;
    cx.g.value_u64(it.bits)?.try_into().ok()
}

/// A string has a first byte, however little is known of the rest.
pub(super) fn require_string(cx: &mut Context, monitor: &mut Monitor, call: &Invocation, position: usize) {
    monitor.access(cx, call.args[position][0], call.range(position, cx.world.word(1), ModRef::READ));
}

/// `None` unless the format at this position is a constant that takes its arguments in order, and stores nothing.
fn formatted(cx: &mut Context, monitor: &mut Monitor, call: &Invocation, position: usize) -> Option<Vec<Piece>> {
    let format = constant_string(cx, &monitor.memory, call.args[position][0])?;
    let (mut rest, mut arguments, mut pieces) = (&format[..], position + 1..call.args.len(), Vec::new());
    while let Some(start) = rest.iter().position(|&it| it == b'%') {
        pieces.extend(literal(cx, &rest[..start]));
        let length = 2 + rest[start + 1..].iter().position(|it| !b"#0123456789-+ '.*hlLqjzt".contains(it))?;
        let conversion = String::from_utf8_lossy(&rest[start..start + length]).replace('i', "d");
        rest = &rest[start + length..];
        match conversion.as_str() {
            "%%" => pieces.extend(literal(cx, b"%")),
            "%c" => {
                pieces.push(character(cx, arguments.next().map(|it| &call.args[it]).filter(|it| !it[0].is_pointer())?))
            }
            "%s" => {
                let position = arguments.next().filter(|&it| call.args[it][0].is_pointer())?;
                require_string(cx, monitor, call, position);
                pieces.extend(string(cx, &monitor.memory, call, position));
            }
            // In a replay all numbers are known.
            "%d" | "%u"
                if cx.world.is_concrete()
                    && let Some(number) = known_int(cx, call.args.get(arguments.start)?) =>
            {
                let text = if conversion == "%d" { number.cast_signed().to_string() } else { number.to_string() };
                pieces.extend(literal(cx, text.as_bytes()));
                arguments.next();
            }
            _ if conversion.ends_with(|it| "diouxXeEfFgGaAcs".contains(it)) => {
                for _ in 0..=conversion.matches('*').count() {
                    pieces.push(Piece::Argument(conversion.clone(), arguments.next()?));
                }
            }
            _ => return None,
        }
    }
    pieces.extend(literal(cx, rest));
    Some(pieces)
}

/// The items of `fwrite`, if their size is known.
fn items(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Option<Vec<Piece>> {
    let size = match [1, 2].map(|index| cx.g.value_u64(call.args[index][0].bits)) {
        [Some(0), _] | [_, Some(0)] => return Some(Vec::new()),
        [size, count] => size?.checked_mul(count?).filter(|&it| it <= MAX_WRITTEN_BYTES)?,
    };
    let Granted { at, is_unreadable } =
        monitor.access(cx, call.args[0][0], call.range(0, cx.world.word(size), ModRef::READ));
    for byte in monitor.memory.reader_for(cx, size).bytes(at, size) {
        monitor.promises.note_use_of_address(cx, &monitor.memory, byte);
    }
    let byte = |index: u64| monitor.memory.reader_for(cx, index).scalar(monitor.memory.shifted(at, index), Int(8), 1).0;
    let bytes: Vec<Scalar> = (0..size).map(|index| byte(index).or_poison(cx.g, is_unreadable)).collect();
    // One byte becomes the argument of `fputc`, which must be defined.
    if let [byte] = bytes[..] {
        let (_, is_undefined) = cx.definedness(&[byte]);
        cx.doubt(is_undefined, Approximation::LibraryCall);
    }
    Some(bytes.into_iter().map(Piece::Byte).collect())
}

/// `None` if it is no such function, or is to be called as an unknown one.
pub(super) fn call(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    prototype: &Prototype,
    call: &Invocation,
) -> Exec<Option<Value>> {
    let &[Int(width)] = prototype.result else { return Ok(None) };
    for arg in &call.args[..call.callee.map_or(0, |it| it.params.len())] {
        cx.well_defined(arg, "a poison or undef argument of an output function");
    }
    match (prototype.name, prototype.params) {
        ("printf" | "puts" | "fputs", [Pointer, ..]) => require_string(cx, monitor, call, 0),
        ("fprintf" | "sprintf", [Pointer, Pointer, ..]) => require_string(cx, monitor, call, 1),
        ("snprintf", [Pointer, Int(_), Pointer, ..]) => require_string(cx, monitor, call, 2),
        _ => {}
    }
    let pair = cx.world.pair;
    let is_replaced = |name: &str| pair.calls_of(Side::Target, name).len() > pair.calls_of(Side::Source, name).len();
    let is_dropped = pair.calls_of(Side::Target, prototype.name).is_empty();
    // As unknown calls, two that a pass merged still match although their format is no longer a constant.
    let is_needed = cx.world.is_concrete() || is_dropped || REPLACEMENTS.into_iter().any(is_replaced);
    let (stream, pieces) = match (prototype.name, prototype.params) {
        ("sprintf", [Pointer, Pointer, ..]) | ("snprintf", [Pointer, Int(_), Pointer, ..]) => {
            return Ok(print_to_memory(cx, monitor, prototype, call, width));
        }
        _ if !is_needed => return Ok(None),
        ("printf", [Pointer, ..]) => (None, formatted(cx, monitor, call, 0)),
        ("fprintf", [Pointer, Pointer, ..]) => (Some(0), formatted(cx, monitor, call, 1)),
        ("puts", [Pointer]) => {
            (None, Some(string(cx, &monitor.memory, call, 0).into_iter().chain(literal(cx, b"\n")).collect()))
        }
        ("fputs", [Pointer, Pointer]) => (Some(1), Some(string(cx, &monitor.memory, call, 0))),
        ("putchar", [Int(_)]) => (None, Some(vec![character(cx, &call.args[0])])),
        ("fputc" | "putc", [Int(_), Pointer]) => (Some(1), Some(vec![character(cx, &call.args[0])])),
        ("fwrite", [Pointer, Int(_), Int(_), Pointer]) => (Some(3), items(cx, monitor, call)),
        _ => return Ok(None),
    };
    let Some(pieces) = pieces else { return Ok(None) };
    // The same text may come of other pieces, or of other calls.
    let calls_of = |side: Side| WRITERS.iter().map(|name| pair.calls_of(side, name).len()).sum::<usize>();
    let converts = |piece: &Piece| matches!(piece, Piece::Argument(conversion, _) if conversion != "%s");
    let is_regrouped = calls_of(Side::Source) != calls_of(Side::Target) || pieces.iter().any(converts);
    let has_new_text = pair.globals.iter().any(|it| it.is_changed || it.ids[0].is_none());
    let is_rewritten = has_new_text || WRITERS.into_iter().any(is_replaced);
    // A stream may be the standard output.
    let changes = |names: &[&str]| {
        names
            .iter()
            .map(|it| pair.calls_of(Side::Target, it).len() as i64 - pair.calls_of(Side::Source, it).len() as i64)
            .sum::<i64>()
    };
    let is_redirected = changes(&WRITERS[..3]) * changes(&WRITERS[3..]) < 0;
    cx.doubt(cx.g.bool(is_redirected || (is_regrouped && is_rewritten)), Approximation::LibraryCall);
    if pieces.is_empty() {
        // The others count what they wrote.
        let success = cx.world.input(Input::Opaque(Key::of("fputs")), (width - 1).max(1), &[]);
        let result = if prototype.name == "fputs" { cx.g.zext(success, width) } else { cx.g.zero(width) };
        return Ok(Some([Scalar::number(result, FALSE)].into()));
    }
    write(cx, monitor, calls, call, stream, &pieces)?;
    // Each function has a result of its own, and `fwrite` counts in items.
    let item = call.args.get(1).filter(|_| prototype.name == "fwrite").and_then(|size| cx.g.value_u64(size[0].bits));
    let function = if prototype.name == "putc" { "fputc" } else { prototype.name };
    let parts = |part: Part| Input::CallResult { scalar: Key::of(function).then(item.unwrap_or(0)).0 as u32, part };
    let (g, mut result) = (cx.g, monitor.memory.defined_input(Int(width), parts, &[calls.last_token()]));
    if let ("putchar" | "fputc" | "putc", [Piece::Byte(written)]) = (prototype.name, &pieces[..]) {
        result.bits = g.ite(g.sign(result.bits), g.ones(width), g.zext(written.bits, width));
    }
    Ok(Some([result].into()))
}

fn write(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    call: &Invocation,
    stream: Option<usize>,
    pieces: &[Piece],
) -> Exec<()> {
    let stated = call.contract();
    let spares_stream = stream.is_some_and(|position| stated.access_through(position) != ModRef::all());
    if stated.will_return
        || spares_stream
        || !stated.powers().contains(Contract::new(None, None, 0).powers() - Powers::FREE)
    {
        cx.unchecked_here(cx.point.subject.named(&format!("{stated:?}")), Approximation::ContradictedCallee);
    }
    // A string that is a constant on one side only is spelled otherwise there. A replay has no such string.
    cx.doubt(cx.g.bool(!cx.world.is_concrete()), Approximation::LibraryCall);
    let mut contract = Contract {
        no_unwind: true,
        no_free: true,
        ..Contract::new(None, None, pieces.len() + usize::from(stream.is_some()))
    };
    for (index, param) in contract.params.iter_mut().enumerate() {
        (param.captures, param.captures_in_result) = (Captured::empty(), Captured::empty());
        param.access = if index < pieces.len() { ModRef::READ } else { ModRef::all() };
    }
    let details: String = pieces
        .iter()
        .map(|it| if let Piece::Argument(conversion, _) = it { conversion.as_str() } else { "." })
        .collect();
    let mut event =
        UnknownCall::special(if stream.is_some() { "output to a stream" } else { "output" }, &details, contract);
    (event.cause, event.tags, event.is_tail) = (Cause::Call, call.tags(), call.is_tail());
    let stream = stream.map(|position| Piece::Argument(String::new(), position));
    for piece in pieces.iter().chain(&stream) {
        match *piece {
            Piece::Byte(byte) => event.push_scalar(byte, Int(8)),
            Piece::Argument(_, position) => {
                let value = cx.well_defined(&call.args[position], "printing what is poison or undef");
                event.push(value, &cx.shape(call.types[position])?.leaves);
            }
        }
    }
    calls.call(cx, monitor, event).map(drop)
}

/// `sprintf` or `snprintf`, where no number is converted.
fn print_to_memory(
    cx: &mut Context,
    monitor: &mut Monitor,
    prototype: &Prototype,
    call: &Invocation,
    width: u32,
) -> Option<Value> {
    let (g, to, is_limited) = (cx.g, call.args[0][0], prototype.name == "snprintf");
    let room = if is_limited { g.value_u64(call.args[1][0].bits)? } else { u64::MAX };
    let pieces = formatted(cx, monitor, call, 1 + usize::from(is_limited))?;
    let length = match &pieces[..] {
        [Piece::Argument(conversion, position)] if conversion == "%s" && !is_limited => {
            copy_string(cx, monitor, call, to, *position)
        }
        _ => {
            let byte = |piece: &Piece| {
                if let Piece::Byte(it) = piece { Some(monitor.memory.number_byte(it.bits, it.poison)) } else { None }
            };
            let bytes: Vec<Scalar> = pieces.iter().map(byte).collect::<Option<_>>()?;
            let kept = room.saturating_sub(1).min(bytes.len() as u64);
            let size = cx.world.word(kept);
            let at = monitor.access(cx, to, call.range(0, size, ModRef::WRITE)).at;
            monitor.memory.put(cx, at, size, Content::Bytes(bytes[..kept as usize].into()));
            fill_with_zeros(cx, monitor, call, past(monitor, to, size), cx.world.word(room.min(1)));
            cx.world.word(bytes.len() as u64)
        }
    };
    Some([Scalar::number(g.zext(length, width), FALSE)].into())
}
