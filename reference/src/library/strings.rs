//! `<string.h>`. The source reads all that a function may read, and the target no more than it must.

use crate::machine::{Machine, Manner};
use crate::memory::{Byte, MAX_SIZE, Part};
use crate::value::{Kind, Scalar, Step, Stop, cannot_say_if};

pub(super) fn plain(text: &[u8]) -> Vec<Byte> {
    text.iter().map(|&it| Byte::number(Scalar::new(Kind::BYTE, it.into()))).collect()
}

impl Machine<'_> {
    pub(super) fn character(&mut self, pointer: Scalar) -> Step<u8> {
        let Byte { value, part } = self.read(pointer, 1, Manner::PLAIN)?[0];
        cannot_say_if(
            !value.is_well_defined() || part != Part::Number || value.origin.object.is_some(),
            "an odd character",
        )?;
        Ok(value.bits as u8)
    }

    /// The characters before the first that ends the search, and whether there was one within the limit.
    fn scan(&mut self, start: Scalar, limit: u64, ends: impl Fn(u8) -> bool) -> Step<(Vec<u8>, bool)> {
        let mut text = Vec::new();
        for at in 0..limit.min(MAX_SIZE + 1) {
            match self.character(start.plus(at))? {
                letter if ends(letter) => return Ok((text, true)),
                letter => text.push(letter),
            }
        }
        Ok((text, false))
    }

    pub(super) fn string(&mut self, start: Scalar, limit: u64) -> Step<Vec<u8>> {
        Ok(self.scan(start, limit, |it| it == 0)?.0)
    }

    /// A copy between the parts of one object may overlap, of which it says nothing.
    pub(super) fn put(&mut self, to: Scalar, from: &[Scalar], bytes: &[Byte]) -> Step {
        cannot_say_if(from.iter().any(|it| it.origin.object == to.origin.object), "a copy within one object")?;
        if bytes.is_empty() { Ok(()) } else { self.write(to, bytes, Manner::PLAIN) }
    }

    pub(super) fn string_function(&mut self, name: &str, kind: Kind, arguments: &[Scalar]) -> Step<Scalar> {
        let limit = arguments.last().filter(|it| it.kind == Kind::WORD).map_or(u64::MAX, |it| it.bits);
        for &pointer in arguments.iter().filter(|it| it.kind == Kind::Pointer) {
            // C wants a valid pointer even for no bytes, and an array of the whole length.
            let length = if name.starts_with("str") && limit > 0 { 1 } else { limit.max(1) };
            if self.is_source() && name != "wcslen" {
                self.read(pointer, length.min(MAX_SIZE + 1), Manner::PLAIN)?;
            }
            if self.is_source() && name.starts_with("str") {
                self.string(pointer, u64::MAX)?;
            }
        }
        let count = |text: &[u8]| text.len() as u64;
        let at = |start: Scalar, offset: Option<usize>| offset.map_or(Scalar::NULL, |it| start.plus(it as u64));
        Ok(match (name, arguments) {
            ("strlen", &[text]) | ("strnlen", &[text, _]) => Scalar::new(kind, count(&self.string(text, limit)?)),
            ("strspn" | "strcspn" | "strpbrk", &[text, set]) => {
                let set = self.string(set, u64::MAX)?;
                let length =
                    count(&self.scan(text, u64::MAX, |it| it == 0 || set.contains(&it) != (name == "strspn"))?.0);
                match name {
                    "strpbrk" => at(text, (self.character(text.plus(length))? != 0).then_some(length as usize)),
                    _ => Scalar::new(kind, length),
                }
            }
            ("strcmp", &[a, b]) | ("strncmp" | "memcmp" | "bcmp", &[a, b, _]) => {
                for offset in 0..limit.min(MAX_SIZE + 1) {
                    let [x, y] = [self.character(a.plus(offset))?, self.character(b.plus(offset))?];
                    if x != y || x == 0 && name.starts_with("str") {
                        return Ok(Scalar::new(kind, x.cmp(&y) as i64 as u64));
                    }
                }
                Scalar::new(kind, 0)
            }
            ("strchr", &[text, wanted]) | ("memchr", &[text, wanted, _]) => {
                let (before, stops) =
                    self.scan(text, limit, |it| it == wanted.bits as u8 || it == 0 && name == "strchr")?;
                let is_found = stops && self.character(text.plus(count(&before)))? == wanted.bits as u8;
                at(text, is_found.then_some(before.len()))
            }
            ("strrchr", &[text, wanted]) => at(
                text,
                [self.string(text, u64::MAX)?, vec![0]].concat().iter().rposition(|&it| it == wanted.bits as u8),
            ),
            ("strcpy" | "stpcpy" | "strcat", &[to, from]) | ("strncat", &[to, from, _]) => {
                let start = if name.ends_with("cat") { to.plus(count(&self.string(to, u64::MAX)?)) } else { to };
                let text = self.string(from, limit)?;
                self.put(start, &[from], &plain(&[&text[..], &[0]].concat()))?;
                if name == "stpcpy" { to.plus(count(&text)) } else { to }
            }
            ("strncpy" | "stpncpy", &[to, from, _]) if limit <= MAX_SIZE => {
                let mut text = self.string(from, limit)?;
                let end = to.plus(count(&text));
                text.resize(limit as usize, 0);
                self.put(to, &[from], &plain(&text))?;
                if name == "stpncpy" { end } else { to }
            }
            ("memccpy", &[to, from, last, _]) => {
                let (mut text, is_found) = self.scan(from, limit, |it| it == last.bits as u8)?;
                text.extend(is_found.then_some(last.bits as u8));
                self.put(to, &[from], &plain(&text))?;
                at(to, is_found.then_some(text.len()))
            }
            ("memcpy" | "memmove" | "mempcpy", &[to, from, _]) if (1..=MAX_SIZE).contains(&limit) => {
                let bytes = self.read(from, limit, Manner::PLAIN)?;
                self.put(to, &[from][..usize::from(name != "memmove")], &bytes)?;
                if name == "mempcpy" { to.plus(limit) } else { to }
            }
            ("memset", &[to, byte, _]) if limit <= MAX_SIZE => {
                self.put(to, &[], &plain(&vec![byte.bits as u8; limit as usize])).map(|()| to)?
            }
            _ => return Err(Stop::CannotSay("a library function")),
        })
    }
}
