//! `printf` and its kin. Each character that goes to a stream is an event.

use super::strings::plain;
use crate::machine::Machine;
use crate::memory::MAX_SIZE;
use crate::outcome::Label;
use crate::value::{Kind, Origin, Scalar, Step, Stop};
use gepard_ir::ModRef;

impl Machine<'_> {
    /// Returns the number of characters.
    pub(super) fn print(&mut self, name: &str, arguments: &[Scalar]) -> Step<u64> {
        let (stream, text) = match (name, arguments) {
            ("printf", [format, rest @ ..]) => (None, self.format(*format, rest)?),
            ("fprintf", [stream, format, rest @ ..]) => (Some(*stream), self.format(*format, rest)?),
            ("puts", &[text]) => (None, [self.string(text, u64::MAX)?, vec![b'\n']].concat()),
            ("fputs", &[text, stream]) => (Some(stream), self.string(text, u64::MAX)?),
            ("fwrite", &[items, size, count, stream]) => {
                let length = size.bits.saturating_mul(count.bits).min(MAX_SIZE + 1);
                (Some(stream), (0..length).map(|at| self.character(items.plus(at))).collect::<Step<_>>()?)
            }
            ("sprintf", [to, rest @ ..]) => return self.print_to_memory(*to, u64::MAX, rest),
            ("snprintf", [to, room, rest @ ..]) => return self.print_to_memory(*to, room.bits, rest),
            _ => return Err(Stop::CannotSay("a library function")),
        };
        // Its address tells which stream it is, and the library does not capture that.
        let stream =
            stream.map(|it| self.address_of(Scalar { origin: Origin { loans: 0, ..it.origin }, ..it })).transpose()?;
        for &letter in &text {
            self.touch_inaccessible(ModRef::all())?;
            self.emit(Label::Printed, &[Scalar::new(Kind::BYTE, letter.into()), stream.unwrap_or(Scalar::NULL)])?;
        }
        Ok(text.len() as u64)
    }

    fn print_to_memory(&mut self, to: Scalar, room: u64, arguments: &[Scalar]) -> Step<u64> {
        let (format, rest) = arguments.split_first().ok_or(Stop::CannotSay("a missing format"))?;
        let text = self.format(*format, rest)?;
        if room > 0 {
            let kept = &text[..text.len().min(room.min(MAX_SIZE) as usize - 1)];
            self.put(to, arguments, &plain(&[kept, &[0]].concat()))?;
        }
        Ok(text.len() as u64)
    }

    fn format(&mut self, format: Scalar, arguments: &[Scalar]) -> Step<Vec<u8>> {
        let (mut letters, mut arguments, mut text) =
            (self.string(format, u64::MAX)?.into_iter(), arguments.iter(), Vec::new());
        while let Some(letter) = letters.next() {
            let conversion = if letter == b'%' { letters.next() } else { Some(b'%') };
            match (conversion, (conversion != Some(b'%')).then(|| arguments.next()).flatten()) {
                (Some(b'%'), _) => text.push(letter),
                (Some(b's'), Some(&it)) if it.kind == Kind::Pointer => text.extend(self.string(it, u64::MAX)?),
                (Some(b'c'), Some(it)) if it.kind == Kind::Int(32) => text.push(it.bits as u8),
                (Some(b'd'), Some(it)) if it.kind == Kind::Int(32) => text.extend(it.signed().to_string().bytes()),
                _ => return Err(Stop::CannotSay("a conversion")),
            }
        }
        Ok(text)
    }
}
