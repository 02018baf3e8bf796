//! Coverage of a stock libLLVM, by breakpoints that fire once.
//!
//! The *image* is a copy of the library's code with a breakpoint on both ways out of each conditional branch. Workers map
//! it over their own code, and all share it. The first to reach a breakpoint takes it out for everyone, so code that has
//! been reached runs at full speed.
//!
//! The file starts with a page that lists its regions, and their code follows, in order.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use gepard_process::{Resources, SharedFile};
use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind};
use object::read::{ReadCache, elf::ElfFile64};
use object::{Architecture, Endianness, Object, ObjectSection, SectionKind};

use crate::error::Error;

pub(crate) const PAGE: u64 = 4096;
/// The instruction `int3`.
pub(crate) const BREAKPOINT: u8 = 0xcc;
/// Smaller sections hold stubs and start-up code.
const SMALLEST_SECTION: u64 = 1 << 20;
/// Making the image takes this many bytes for each byte of code.
const BUILDING_FACTOR: u64 = 4;
const REGION_BYTES: usize = 3 * size_of::<u64>();

/// Whole pages of code.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    /// From the address at which the library is loaded.
    pub address: u64,
    /// In the library's file.
    pub offset: u64,
    pub length: u64,
}

impl Region {
    pub fn list(image: &File) -> io::Result<Vec<Self>> {
        let mut page = [0; PAGE as usize];
        image.read_exact_at(&mut page, 0)?;
        let numbers: Vec<u64> = page.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        let regions = numbers.as_chunks().0.iter().map(|&[address, offset, length]| Self { address, offset, length });
        Ok(regions.take_while(|region| region.length > 0).collect())
    }
}

pub(crate) struct Image(SharedFile);

impl Image {
    pub fn new(library: &Path, resources: &Resources) -> Result<Self, Error> {
        let refuse = |why: &str| Error::Unusable(format!("{} {why}", library.display()));
        let (file, image) = (File::open(library)?, SharedFile::new()?);
        let cache = ReadCache::new(&file);
        let elf = ElfFile64::<Endianness, _>::parse(&cache).map_err(|_| refuse("is no 64-bit ELF file"))?;
        if elf.architecture() != Architecture::X86_64 {
            return Err(refuse("is not for x86-64"));
        }
        let sections = elf.sections().filter(|it| it.kind() == SectionKind::Text && it.size() >= SMALLEST_SECTION);
        let sections: Vec<_> = sections.take(PAGE as usize / REGION_BYTES - 1).collect();
        let code_bytes: u64 = sections.iter().map(|section| section.size()).sum();
        if code_bytes * BUILDING_FACTOR > resources.own_bytes() || !resources.set_aside(code_bytes)? {
            return Err(refuse("has too much code for a copy of it to fit; raise --memory"));
        }
        let (mut list, mut end) = (Vec::new(), PAGE);
        for section in sections {
            let Some((offset, size)) = section.file_range() else { continue };
            let mut code = vec![0; size as usize];
            file.read_exact_at(&mut code, offset)?;
            branch_ends(&code).into_iter().for_each(|place| code[place] = BREAKPOINT);
            let skipped = section.address().next_multiple_of(PAGE) - section.address();
            let length = (size - skipped) / PAGE * PAGE;
            image.0.write_all_at(&code[skipped as usize..][..length as usize], end)?;
            list.extend([section.address() + skipped, offset + skipped, length].into_iter().flat_map(u64::to_le_bytes));
            end += length;
        }
        if list.is_empty() {
            return Err(refuse("lists no section of code"));
        }
        image.0.write_all_at(&list, 0)?;
        Ok(Self(image))
    }

    /// Where a worker opens it.
    pub fn path(&self) -> PathBuf {
        self.0.path()
    }
}

/// The instructions that a conditional branch leads to. Compilers put no data among x86-64 code, so one sweep finds them.
fn branch_ends(code: &[u8]) -> Vec<usize> {
    let (mut decoder, mut instruction) = (Decoder::new(64, code, DecoderOptions::NONE), Instruction::default());
    let (mut starts, mut ends) = (vec![false; code.len()], Vec::new());
    while decoder.can_decode() {
        decoder.decode_out(&mut instruction);
        starts[instruction.ip() as usize] = !instruction.is_invalid();
        let is_conditional = || !matches!(instruction.mnemonic(), Mnemonic::Call | Mnemonic::Jmp);
        if instruction.op0_kind() == OpKind::NearBranch64 && is_conditional() {
            ends.extend([instruction.next_ip() as usize, instruction.near_branch64() as usize]);
        }
    }
    ends.retain(|&end| starts.get(end) == Some(&true));
    ends
}

#[cfg(test)]
mod tests {
    use super::branch_ends;

    #[test]
    fn breakpoints_go_only_on_whole_instructions_after_conditional_branches() {
        let (nop, ret, mov) = (0x90, 0xc3, [0xb8, 0x74, 0, 0, 0]);
        let (je, jmp) = (|by: u8| [0x74, by], |by: u8| [0xeb, by]);
        assert_eq!(branch_ends(&[&je(1)[..], &[nop, ret]].concat()), [2, 3]);
        assert_eq!(branch_ends(&[&jmp(1)[..], &[nop], &mov, &[ret]].concat()), [0; 0]);
        assert_eq!(branch_ends(&[&je(1)[..], &mov, &je(0x80), &[ret]].concat()), [2, 9]);
    }
}
