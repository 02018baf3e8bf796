//! The properties behind the `parse` and `roundtrip` fuzz targets, which the tests run too. Each panics if its
//! property fails.

use crate::{Cfg, FunctionPrinter, Loops, Module, Version, clean_text, parse_bytes, read, verify};

/// Splats print lane by lane for old versions, which would only slow a fuzzer down.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// Any bytes give a located error or a module, and a valid module stays valid under each edit.
pub fn parse(bytes: &[u8]) {
    let mut module = match clean_text(bytes).and_then(|text| read(&text)) {
        Ok(reading) => {
            assert!(reading.unreadable.iter().all(|lost| reading.module.find_global(&lost.name).is_none()));
            reading.module
        }
        Err(error) => {
            let lines = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count() as u32;
            return assert!(error.line <= lines, "misplaced: {error}");
        }
    };
    for (_, function) in module.functions() {
        let cfg = Cfg::new(function);
        assert_eq!(Loops::new(function, &cfg).schedule().is_empty(), function.is_declaration());
        let printer = FunctionPrinter::new(&module, function);
        assert!(function.instructions().all(|(inst, _)| !printer.inst(inst).contains('\n')));
    }
    let count = module.instruction_count();
    module.tidy_names();
    module.compact();
    assert_eq!((verify(&module), module.instruction_count()), (Ok(()), count));
    for function in module.globals.values_mut().filter_map(|global| global.function_mut()) {
        function.remove_unreachable_blocks();
    }
    assert_eq!(verify(&module), Ok(()));
}

/// The text of a valid module, for each version that can express it, reads as a valid module with the same text.
pub fn roundtrip(bytes: &[u8]) {
    let Some(module) = parse_bytes(bytes).ok().filter(|module| verify(module).is_ok()) else { return };
    for version in Version::known() {
        if module.unsupported_by(version).is_none() {
            reread(&module, version);
        }
    }
}

fn reread(module: &Module, version: Version) {
    let Some(text) = module.print_within(version, MAX_TEXT_BYTES) else { return };
    let again = crate::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(verify(&again), Ok(()), "\n{text}");
    assert_eq!(again.unsupported_by(version), None, "\n{text}");
    assert_eq!(again.print(version), text);
}
