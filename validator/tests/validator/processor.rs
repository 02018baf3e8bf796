//! The intrinsics of x86, against this processor.

use gepard_ir::{Version, parse};
use gepard_validator::{RunEnding, RunOptions, run};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

/// Each row has names, and the types of the result and of the arguments. `4x32` is `<4 x i32>`, and `4f32` `<4 x float>`.
const INTRINSICS: &str = "
    sse2.pavg.b ssse3.pshuf.b.128 ssse3.psign.b.128: 16x8 16x8 16x8
    avx2.pavg.b avx2.pshuf.b avx2.psign.b: 32x8 32x8 32x8
    sse2.pavg.w sse2.pmulh.w sse2.pmulhu.w ssse3.pmul.hr.sw.128 sse2.psll.w sse2.psrl.w sse2.psra.w: 8x16 8x16 8x16
    avx2.phadd.w avx2.phsub.w avx2.phadd.sw avx2.phsub.sw avx2.psign.w avx2.pmul.hr.sw: 16x16 16x16 16x16
    sse2.psll.d sse2.psra.d avx2.psllv.d avx2.psrlv.d avx2.psrav.d ssse3.phadd.d.128: 4x32 4x32 4x32
    avx2.permd avx2.phsub.d avx2.psign.d avx2.psrav.d.256: 8x32 8x32 8x32
    sse2.psll.q sse2.psrl.q avx2.psllv.q avx2.psrlv.q: 2x64 2x64 2x64
    avx2.psrl.w avx2.psra.w: 16x16 16x16 8x16
    sse2.pslli.w sse2.psrli.w sse2.psrai.w: 8x16 8x16 i32
    avx2.pslli.q avx2.psrli.q: 4x64 4x64 i32
    avx2.pmadd.wd: 8x32 16x16 16x16
    avx2.pmadd.ub.sw: 16x16 32x8 32x8
    avx2.psad.bw: 4x64 32x8 32x8
    sse2.packsswb.128 sse2.packuswb.128: 16x8 8x16 8x16
    avx2.packssdw avx2.packusdw: 16x16 8x32 8x32
    sse41.pblendvb: 16x8 16x8 16x8 16x8
    sse41.blendvps: 4f32 4f32 4f32 4f32
    avx.blendv.pd.256: 4f64 4f64 4f64 4f64
    avx.vpermilvar.ps.256 avx2.permps: 8f32 8f32 8x32
    avx.vpermilvar.pd.256: 4f64 4f64 4x64
    avx2.pmovmskb: i32 32x8
    avx.movmsk.ps.256: i32 8f32
    sse2.movmsk.pd: i32 2f64
    bmi.pext.32 bmi.pdep.32 bmi.bzhi.32 bmi.bextr.32: i32 i32 i32
    bmi.pext.64 bmi.pdep.64 bmi.bzhi.64 bmi.bextr.64: i64 i64 i64";
const RUNS: usize = 12;

/// As it is spelled, and its bytes.
fn spelled(short: &str) -> (String, usize) {
    match short.split_once(['x', 'f']) {
        None => (short.to_owned(), short[1..].parse::<usize>().unwrap() / 8),
        Some((lanes, bits)) => {
            let element = if short.contains('x') {
                &format!("i{bits}")
            } else if bits == "32" {
                "float"
            } else {
                "double"
            };
            (format!("<{lanes} x {element}>"), lanes.parse::<usize>().unwrap() * bits.parse::<usize>().unwrap() / 8)
        }
    }
}

/// The instructions that leave the result in `%r`. Many bytes are zero or extreme, so that shifts are short and sums saturate.
fn body(rng: &mut TestRng, number: usize, name: &str, types: &[(String, usize)], globals: &mut String) -> String {
    let (mut code, mut args) = (String::new(), Vec::new());
    for (index, (ty, size)) in types.iter().enumerate().skip(1) {
        let style = rng.random_range(0..3);
        let byte = |position: usize| match style {
            0 => rng.random::<u8>(),
            1 => [0, 0x7f, 0x80, 0xff][rng.random_range(0..4)],
            _ => {
                if position.is_multiple_of(8) {
                    rng.random_range(0..40)
                } else {
                    0
                }
            }
        };
        let bytes: String = (0..*size).map(byte).map(|byte| format!("\\{byte:02X}")).collect();
        writeln!(globals, "@in{number}.{index} = global [{size} x i8] c\"{bytes}\"").unwrap();
        writeln!(code, "%a{index} = load {ty}, ptr @in{number}.{index}, align 1").unwrap();
        args.push(format!("{ty} %a{index}"));
    }
    code + &format!("%r = call {} @llvm.x86.{name}({})\n", types[0].0, args.join(", "))
}

#[test]
#[cfg(target_arch = "x86_64")]
fn each_x86_intrinsic_gives_what_the_processor_does() {
    if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")) {
        return eprintln!("skipped: the processor has no AVX2");
    }
    let (mut rng, mut text, mut main, mut cases) =
        (TestRng::deterministic_rng(RngAlgorithm::ChaCha), String::new(), String::new(), Vec::new());
    for (names, types) in INTRINSICS.lines().filter_map(|row| row.split_once(':')) {
        let types: Vec<_> = types.split_whitespace().map(spelled).collect();
        let ((result, size), params) =
            (&types[0], types[1..].iter().map(|it| it.0.as_str()).collect::<Vec<_>>().join(", "));
        for name in names.split_whitespace() {
            writeln!(text, "declare {result} @llvm.x86.{name}({params})").unwrap();
            for number in cases.len()..cases.len() + RUNS {
                let (code, bytes) = (body(&mut rng, number, name, &types, &mut text), format!("<{size} x i8>"));
                writeln!(
                    text,
                    "define {bytes} @f{number}() {{\n{code}%b = bitcast {result} %r to {bytes}\nret {bytes} %b\n}}"
                )
                .unwrap();
                writeln!(main, "%r{number} = call {bytes} @f{number}()\nstore {bytes} %r{number}, ptr %out, align 1")
                    .unwrap();
                writeln!(main, "call i64 @write(i32 1, ptr %out, i64 {size})").unwrap();
                cases.push((name, *size));
            }
        }
    }
    let lli = Command::new("lli-22")
        .args(["-O0", "-mattr=+avx2,+bmi,+bmi2"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    let Ok(mut lli) = lli else {
        assert!(std::env::var_os("GEPARD_NO_SKIP").is_none(), "lli-22 is not installed");
        return eprintln!("skipped: lli-22 is not installed");
    };
    let program = format!(
        "{text}declare i64 @write(i32, ptr, i64)\ndefine i32 @main() {{\n%out = alloca [32 x i8]\n{main}ret i32 0\n}}"
    );
    lli.stdin.take().unwrap().write_all(program.as_bytes()).unwrap();
    let (output, module) = (lli.wait_with_output().unwrap().stdout, parse(&text).unwrap());
    let (mut rest, functions) = (&output[..], module.functions().filter(|(_, it)| !it.is_declaration()));
    for ((id, _), (name, size)) in functions.zip(cases) {
        let expected: Vec<String> = rest[..size].iter().map(|&byte| (byte as i8).to_string()).collect();
        let ending = run(&module, id, &RunOptions::new(Version::DEFAULT)).unwrap().ending;
        assert_eq!(
            ending,
            RunEnding::Returned(format!("<{}>", expected.join(", "))),
            "{name} in @{}",
            module.globals[id].name
        );
        rest = &rest[size..];
    }
    assert!(rest.is_empty() && !output.is_empty());
}
