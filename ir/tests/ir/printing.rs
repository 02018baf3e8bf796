use crate::{SAMPLES, assert_contains, opt, reprint, sample, seeded, valid};
use gepard_ir::{ApInt, ConstKind, FunctionPrinter, GlobalKind, Version, fuzzing};
use proptest::prelude::*;

/// LLVM's lines without its comments, which list predecessors in the order of their uses.
fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().map(|line| line.split(';').next().unwrap().trim_end()).collect();
    lines.sort_unstable();
    lines
}

#[test]
fn llvm_reads_our_print_as_it_reads_the_original() {
    for version in [15, 16, 19, 22] {
        for (name, text) in SAMPLES {
            let module = valid(text);
            let Some(ours) = opt(version, &[], &module.print(Version(version))) else { break };
            assert_eq!(
                ours.is_ok(),
                module.unsupported_by(Version(version)).is_none(),
                "{name} on {version}: {ours:?}"
            );
            if let Some(Ok(theirs)) = opt(version, &[], text) {
                assert_eq!(sorted_lines(&ours.unwrap()), sorted_lines(&theirs), "{name} on {version}");
                assert_eq!(valid(&theirs).instruction_count(), module.instruction_count());
            }
        }
    }
}

#[test]
fn each_version_gets_its_own_spelling() {
    let module = valid(sample("versioned"));
    let (old, new) = (module.print(Version(15)), module.print(Version(22)));
    for (before, after) in [
        (
            "(ptr nocapture, ptr) argmemonly readonly",
            "(ptr captures(none), ptr captures(address, provenance)) memory(argmem: read)",
        ),
        ("i32 0, inrange i32 0, i32 2)", "inbounds inrange(-16, 8) ("),
        ("@llvm.lifetime.start.p0(i64 -1, ptr %slot)", "@llvm.lifetime.start.p0(ptr %slot)"),
        ("call void @llvm.dbg.declare(metadata ptr %slot, ", "#dbg_declare(ptr %slot, "),
        ("<i8 3, i8 3, i8 3, i8 3>", "splat (i8 3)"),
    ] {
        assert_contains(&old, before);
        assert_contains(&new, after);
    }
    assert_contains(&reprint(sample("oldest")), "inrange(-16, 8)");
}

#[test]
fn what_a_version_lacks_is_named_and_still_printed() {
    let body = |inst: &str| format!("define void @f(ptr %p, i8 %x) {{\n{inst}\nret void }}");
    for (text, lacks, has, construct) in [
        (body("trunc nuw i8 %x to i1"), 16, 19, "`trunc nuw` on line 2"),
        (body("icmp samesign eq i8 %x, 1"), 19, 22, "`icmp samesign`"),
        (body("getelementptr nuw i8, ptr %p, i8 1"), 16, 19, "`getelementptr nuw`"),
        (body("store i8 mul (i8 ptrtoint (ptr @f to i8), i8 3), ptr %p"), 22, 19, "`mul` as a constant expression"),
        (body("call void @llvm.lifetime.end.p0(i64 1, ptr %p)"), 22, 19, "lifetime marker"),
        ("declare void @f(ptr captures(address))".to_owned(), 19, 22, "`captures`"),
        ("declare void @f() memory(read, argmem: write)".to_owned(), 15, 16, "`memory`"),
        ("declare void @f() memory(errnomem: write)".to_owned(), 19, 22, "`memory`"),
        ("declare void @f() #0 attributes #0 = { from_the_future(a: b) }".to_owned(), 22, 24, "`from_the_future`"),
    ] {
        let module = valid(&text);
        assert_contains(&module.unsupported_by(Version(lacks)).unwrap(), construct);
        assert_eq!(module.unsupported_by(Version(has)), None);
        assert_eq!(module.print(Version(lacks)), module.print(Version(has)));
    }
}

#[test]
fn a_diagnostic_shows_an_instruction_on_one_line() {
    let module = valid(
        "define i8 @f(ptr) {\n%2 = load i8, ptr %0, !range !4\nswitch i8 %2, label %x [\ni8 1, label %x\n]\nx: ret i8 42 }\n!4 = !{i8 0, i8 2}",
    );
    let function = module.functions().next().unwrap().1;
    let printer = FunctionPrinter::new(&module, function);
    let lines: Vec<_> = function.instructions().map(|(inst, _)| printer.inst(inst)).collect();
    assert_eq!(
        lines,
        ["%2 = load i8, ptr %0, !range !{i8 0, i8 2}", "switch i8 %2, label %x [ i8 1, label %x ]", "ret i8 42"]
    );
    assert_eq!(printer.block(function.order[0]), "%1");
    assert_eq!(printer.value(function.terminator(function.order[1]).operands[0]), "42");
}

#[test]
fn versioned_attributes_read_back_in_their_place() {
    fuzzing::roundtrip(b"declare void @f() memory(argmem: read) cold");
    fuzzing::roundtrip(b"declare void @f() memory(readwrite) \"a\" declare void @g() \"a\"");
}

#[test]
fn the_samples_hold_the_fuzz_targets_properties() {
    for (_, text) in SAMPLES {
        fuzzing::parse(text.as_bytes());
        fuzzing::roundtrip(text.as_bytes());
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn so_do_spliced_samples(which in 0..SAMPLES.len(), at: usize, from: usize, removed in 0..6_usize, added in 0..6_usize) {
        let mut bytes = SAMPLES[which].1.as_bytes().to_vec();
        let (at, from) = (at % (bytes.len() - 6), from % (bytes.len() - 6));
        bytes.splice(at..at + removed, bytes[from..from + added].to_vec());
        fuzzing::parse(&bytes);
        fuzzing::roundtrip(&bytes);
    }

    #[test]
    fn every_float_keeps_its_bits(bits: u128, shift in 0..32_u32, ty in proptest::sample::select(&["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"][..])) {
        let mut module = valid(&format!("@g = global {ty} zeroinitializer"));
        let (_, zero) = module.consts.iter().next().unwrap();
        let (id, ConstKind::Float(zero)) = (zero.ty, &zero.kind) else { panic!("not a float") };
        let value = ConstKind::Float(ApInt::new(zero.width(), bits << shift));
        let constant = module.consts.intern(id, value.clone());
        let GlobalKind::Variable(variable) = &mut module.globals[module.order[0]].kind else { panic!("no variable") };
        variable.initializer = Some(constant);
        for version in [Version::OLDEST, Version::NEWEST] {
            let again = valid(&module.print(version));
            prop_assert_eq!(&again.consts.iter().next().unwrap().1.kind, &value);
        }
    }
}
