//! `tell_apart PAIRS.ll` or `tell_apart SRC.ll TGT.ll`: looks for a context that tells each pair apart, and exits 1 if
//! there is one.

use gepard_ir::{Linkage, Module, parse};
use gepard_reference::{Program, Witnesses};
use std::error::Error;
use std::process::ExitCode;

const CONTEXTS: usize = 2000;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let read = |path| -> Result<Module, Box<dyn Error>> { Ok(parse(&std::fs::read_to_string(path)?)?) };
    let modules: Vec<Module> = std::env::args().skip(1).map(read).collect::<Result<_, _>>()?;
    let (Some(old), Some(new)) = (modules.first(), modules.last()) else { return Err("give one file or two".into()) };
    let mut status = ExitCode::SUCCESS;
    for global in old.functions().map(|(id, _)| &old.globals[id]) {
        let partner = match modules.len() {
            1 => global.name.strip_prefix("src").map(|suffix| format!("tgt{suffix}")),
            _ => (global.linkage == Linkage::External).then(|| global.name.clone()),
        };
        let target = partner.and_then(|name| Program::new(new, &name));
        let Some((source, target)) = Program::new(old, &global.name).zip(target) else { continue };
        let witnesses = Witnesses::gather(source, 0, CONTEXTS);
        match witnesses.tell_apart(target) {
            Some(difference) => {
                println!("@{}: told apart: {}", global.name, witnesses.simplify(target, difference));
                status = ExitCode::FAILURE;
            }
            None => println!("@{}: alike in {} contexts", global.name, witnesses.count()),
        }
    }
    Ok(status)
}
