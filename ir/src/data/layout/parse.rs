//! The data layout string.

use super::{Alignment, DataLayout, Pointer, Rules};
use crate::Feature;

impl DataLayout {
    /// Reads the string of a `target datalayout`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut rules = Rules::default();
        let mut features = Vec::new();
        if text.split('-').any(|spec| spec == "ve") {
            rules.element_aligned_vectors = true;
            rules.vectors.clear();
            features.push(Feature::ElementAlignedVectors);
        }
        if !text.is_empty() {
            for spec in text.split('-') {
                rules
                    .apply(spec, &mut features)
                    .map_err(|reason| format!("invalid data layout: {reason} in `{}`", spec.escape_default()))?;
            }
        }
        rules.non_integral.sort_unstable();
        rules.non_integral.dedup();
        Ok(Self { text: text.to_owned(), rules, features, vscale: None })
    }
}

type Result<T, E = &'static str> = std::result::Result<T, E>;

impl Rules {
    fn apply(&mut self, spec: &str, features: &mut Vec<Feature>) -> Result<()> {
        if let Some(spaces) = spec.strip_prefix("ni:") {
            return spaces.split(':').try_for_each(|space| self.add_non_integral(number(space)?));
        }
        let letter = spec.chars().next().ok_or("an empty specification")?;
        let rest = &spec[letter.len_utf8()..];
        let parts: Vec<&str> = rest.split(':').collect();
        match letter {
            'e' | 'E' if rest.is_empty() => self.big_endian = letter == 'E',
            'p' => self.apply_pointer(&parts, features)?,
            'v' if rest == "e" => {}
            'i' | 'f' | 'v' => {
                let table = match letter {
                    'i' => &mut self.ints,
                    'f' => &mut self.floats,
                    _ => &mut self.vectors,
                };
                table.insert(size(parts[0])?.into(), alignment(&parts[1..])?);
            }
            'a' => self.aggregate = alignment(&parts[1..])?,
            'P' => self.program_space = number(rest)?,
            'A' => self.alloca_space = number(rest)?,
            'G' => self.globals_space = number(rest)?,
            'n' | 'S' | 'F' | 'm' => drop(self.others.insert(letter, rest.to_owned())),
            // Obsolete, and ignored by LLVM.
            's' => {}
            _ => return Err("an unknown specification"),
        }
        Ok(())
    }

    fn apply_pointer(&mut self, parts: &[&str], features: &mut Vec<Feature>) -> Result<()> {
        if !(3..=5).contains(&parts.len()) {
            return Err("not of the form p[n]:size:abi[:preferred[:index]]");
        }
        let (flags, rest) = parts[0].split_at(parts[0].len() - parts[0].trim_start_matches(['u', 'e', 'o', 'z']).len());
        let named = rest.strip_suffix(')').and_then(|rest| rest.split_once('('));
        let digits = named.map_or(rest, |(digits, _)| digits);
        let space = if digits.is_empty() { 0 } else { number(digits)? };
        self.space_names.extend(named.map(|(_, name)| (name.to_owned(), space)));
        // `u` marks an unstable representation and `e` external state; either makes a pointer non-integral.
        if flags.contains(['u', 'e']) {
            self.add_non_integral(space)?;
        }
        if flags.contains(['o', 'z']) {
            features.push(Feature::LayoutNullValue);
        }
        self.all_ones_null.remove(&space);
        self.all_ones_null.extend(flags.contains('o').then_some(space));
        let bits = size(parts[1])?;
        let index_bits = parts.get(4).map_or(Ok(bits), |text| size(text))?;
        if index_bits > bits {
            return Err("an index wider than the pointer");
        }
        self.pointers.insert(space, Pointer { bits, index_bits, align: alignment(&parts[2..parts.len().min(4)])? });
        Ok(())
    }

    fn add_non_integral(&mut self, space: u32) -> Result<()> {
        if space == 0 {
            return Err("a non-integral address space 0");
        }
        self.non_integral.push(space);
        Ok(())
    }
}

fn number(text: &str) -> Result<u32> {
    text.parse().ok().filter(|&number| number < 1 << 24).ok_or("a missing or too large number")
}

fn size(text: &str) -> Result<u32> {
    Some(number(text)?).filter(|&bits| bits > 0).ok_or("a size of zero")
}

fn alignment(parts: &[&str]) -> Result<Alignment> {
    let bytes = |text: &str| match number(text)? {
        0 => Ok(1),
        bits if bits >= 8 && bits.is_power_of_two() => Ok(u64::from(bits / 8)),
        _ => Err("an alignment that is no power of two bytes"),
    };
    let align = match parts {
        [abi] => Alignment::both(bytes(abi)?),
        [abi, preferred] => Alignment { abi: bytes(abi)?, preferred: bytes(preferred)? },
        _ => return Err("not one or two alignments"),
    };
    if align.preferred < align.abi {
        return Err("a preferred alignment below the ABI's");
    }
    Ok(align)
}
