//! What clang 23 prints, for real programs and for each spelling that is new in 23.

use crate::{assert_contains, run, valid};
use gepard_ir::Version;

const VERSION: Version = Version(23);

fn clang(arguments: &[&str], source: &str) -> Option<String> {
    let arguments = [arguments, &["-S", "-emit-llvm", "-w", "-o", "-", "-"]].concat();
    Some(run("clang-23", &arguments, source)?.unwrap_or_else(|complaint| panic!("{complaint}\n{source}")))
}

/// LLVM's own print of the IR, without the comments, which list predecessors in the order of their uses.
fn normalized(text: &str) -> Option<Vec<String>> {
    let printed = clang(&["-x", "ir", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"], text)?;
    Some(printed.lines().map(|line| line.split("; preds").next().unwrap().trim_end().to_owned()).collect())
}

#[track_caller]
fn assert_survives(text: &str) {
    let module = valid(text);
    assert_eq!(module.unsupported_by(VERSION), None);
    let (Some(ours), Some(theirs)) = (normalized(&module.print(VERSION)), normalized(text)) else { return };
    assert_eq!(ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs), None);
    assert_eq!(ours.len(), theirs.len());
}

#[test]
fn compiled_programs_are_read_and_printed_without_loss() {
    for (language, source) in [
        (&["-x", "c"][..], include_str!("../programs/systems.c")),
        (&["-x", "c"], include_str!("../programs/floats.c")),
        (&["-x", "c", "-ffast-math"], include_str!("../programs/floats.c")),
        (&["-x", "c++"], include_str!("../programs/library.cpp")),
    ] {
        for level in [&["-O0"][..], &["-O2"], &["-O2", "-g"]] {
            let Some(text) = clang(&[language, level].concat(), source) else { return };
            assert_survives(&text);
        }
    }
}

#[test]
fn each_new_spelling_means_what_it_means_to_llvm() {
    let text = include_str!("../samples/llvm23.ll");
    assert_survives(text);
    if let Some(printed) = normalized(text) {
        assert_survives(&printed.join("\n"));
    }
}

#[test]
fn a_decimal_is_rounded_once() {
    // As a double this is the midpoint of two floats, which would round down to the even one.
    let module = valid("@g = global float 1.00000005960464477539062500001");
    assert_contains(&module.print(VERSION), "f0x3F800001");
    assert_contains(&module.print(Version(22)), "0x3FF0000020000000");
}
