//! The intrinsics of x86 against this processor, and those of AArch64 against QEMU.

use gepard_ir::{Version, parse};
use gepard_validator::{RunEnding, RunOptions, run};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::fmt::Write as _;
use std::path::Path;
use std::process::Command;

/// Each row has names, and the types of the result and of the arguments. `4x32` is `<4 x i32>`, `4f32` `<4 x float>`, and
/// `4v32` `<vscale x 4 x i32>`. A number is an immediate.
const X86: &str = "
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

const AARCH64: &str = "
    neon.sqadd.v8i16 neon.uqadd.v8i16 neon.sqsub.v8i16 neon.uqsub.v8i16 neon.shadd.v8i16 neon.uhadd.v8i16: 8x16 8x16 8x16
    neon.srhadd.v16i8 neon.urhadd.v16i8 neon.sabd.v16i8 neon.uabd.v16i8: 16x8 16x8 16x8
    neon.smax.v4i32 neon.smin.v4i32 neon.umax.v4i32 neon.umin.v4i32: 4x32 4x32 4x32
    neon.smull.v8i16 neon.umull.v8i16: 8x16 8x8 8x8
    neon.abs.v16i8: 16x8 16x8
    neon.saddv.i32.v4i32 neon.uaddv.i32.v4i32 neon.smaxv.i32.v4i32 neon.uminv.i32.v4i32: i32 4x32
    sve.add.nxv4i32 sve.sub.nxv4i32 sve.subr.nxv4i32 sve.mul.nxv4i32 sve.sel.nxv4i32 sve.bic.nxv4i32: 4v32 4v1 4v32 4v32
    sve.and.nxv4i32 sve.orr.nxv4i32 sve.eor.nxv4i32 sve.smax.nxv4i32 sve.umin.nxv4i32 sve.sabd.nxv4i32: 4v32 4v1 4v32 4v32
    sve.lsl.nxv2i64 sve.lsr.nxv2i64 sve.asr.nxv2i64 sve.uabd.nxv2i64 sve.sqadd.nxv2i64 sve.uqsub.nxv2i64: 2v64 2v1 2v64 2v64
    sve.andv.nxv4i32 sve.orv.nxv4i32 sve.eorv.nxv4i32 sve.smaxv.nxv4i32 sve.uminv.nxv4i32: i32 4v1 4v32
    sve.saddv.nxv4i32 sve.uaddv.nxv4i32: i64 4v1 4v32
    sve.dup.x.nxv4i32: 4v32 i32
    sve.index.nxv4i32: 4v32 i32 i32
    sve.whilelo.nxv4i1.i32: 4v1 i32 i32
    sve.convert.to.svbool.nxv4i1: 16v1 4v1
    sve.convert.from.svbool.nxv4i1: 4v1 16v1
    sve.ptrue.nxv4i1: 4v1 5
    sve.ptrue.nxv16i1: 16v1 30
    sve.cntw: i64 9
    sve.cntb: i64 31";

const RUNS: usize = 12;
/// Every operand and every result fits, since `vscale` is 2.
const BYTES: usize = 32;

fn spelled(short: &str) -> String {
    match short.split_once(['x', 'f', 'v']) {
        None => if short.starts_with('i') { short } else { "i32" }.to_owned(),
        Some((lanes, bits)) if short.contains('f') => {
            format!("<{lanes} x {}>", if bits == "32" { "float" } else { "double" })
        }
        Some((lanes, bits)) => format!("<{}{lanes} x i{bits}>", if short.contains('v') { "vscale x " } else { "" }),
    }
}

/// The type that holds a mask in memory.
fn stored(short: &str) -> Option<String> {
    short.strip_suffix("v1").map(|lanes| spelled(&format!("{lanes}v8")))
}

/// A function that returns the bytes of one result. Many bytes are zero or extreme, so that shifts are short and sums saturate.
fn function(rng: &mut TestRng, number: usize, name: &str, types: &[&str]) -> String {
    let (mut globals, mut code, mut args) = (String::new(), String::new(), Vec::new());
    for (index, &short) in types.iter().enumerate().skip(1) {
        let (style, ty, place) = (rng.random_range(0..3), spelled(short), format!("@in{number}.{index}"));
        let byte = |position: usize| match style {
            0 => rng.random::<u8>(),
            1 => [0, 0x7f, 0x80, 0xff][rng.random_range(0..4)],
            _ => u8::from(position.is_multiple_of(8)) * rng.random_range(0..40),
        };
        let bytes: String = (0..BYTES).map(byte).map(|byte| format!("\\{byte:02X}")).collect();
        writeln!(globals, "{place} = global [{BYTES} x i8] c\"{bytes}\", align 16").unwrap();
        code += &match stored(short) {
            Some(wide) => {
                format!("%m{index} = load {wide}, ptr {place}, align 1\n%a{index} = trunc {wide} %m{index} to {ty}\n")
            }
            None => format!("%a{index} = load {ty}, ptr {place}, align 1\n"),
        };
        args.push(short.parse::<u8>().map_or(format!("{ty} %a{index}"), |immediate| format!("{ty} {immediate}")));
    }
    let (ty, bytes, args) = (spelled(types[0]), format!("<{BYTES} x i8>"), args.join(", "));
    let kept = stored(types[0])
        .map_or(format!("store {ty} %r"), |wide| format!("%w = zext {ty} %r to {wide}\nstore {wide} %w"));
    format!(
        "{globals}define {bytes} @f{number}() vscale_range(2,2) {{\n%out = alloca {bytes}\nstore {bytes} zeroinitializer, ptr %out
        {code}%r = call {ty} @{name}({args})\n{kept}, ptr %out, align 1\n%b = load {bytes}, ptr %out\nret {bytes} %b\n}}\n"
    )
}

/// `runtime` defines `@write` and the entry. `script` runs `program.ll`, and needs `tools`.
fn compare(prefix: &str, rows: &str, runtime: &str, tools: &[&str], script: &str) {
    if let Some(tool) = tools.iter().find(|tool| Command::new(tool).arg("--version").output().is_err()) {
        return skip(&format!("{tool} is not installed"));
    }
    let (mut rng, mut text, mut main, mut cases) =
        (TestRng::deterministic_rng(RngAlgorithm::ChaCha), String::new(), String::new(), Vec::new());
    for (names, types) in rows.lines().filter_map(|row| row.split_once(':')) {
        let types: Vec<&str> = types.split_whitespace().collect();
        for name in names.split_whitespace().flat_map(|name| [name; RUNS]) {
            let number = cases.len();
            text += &function(&mut rng, number, &format!("{prefix}{name}"), &types);
            writeln!(main, "%r{number} = call <{BYTES} x i8> @f{number}()\nstore <{BYTES} x i8> %r{number}, ptr %out")
                .unwrap();
            writeln!(main, "call i64 @write(i32 1, ptr %out, i64 {BYTES})").unwrap();
            cases.push(name);
        }
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(prefix);
    let program = format!("{text}{runtime}\ndefine i32 @main() {{\n%out = alloca <{BYTES} x i8>\n{main}ret i32 0\n}}");
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join("program.ll"), program)).unwrap();
    let (output, module) =
        (Command::new("sh").args(["-c", script]).current_dir(folder).output().unwrap(), parse(&text).unwrap());
    assert_eq!(output.stdout.len(), BYTES * cases.len(), "{}", String::from_utf8_lossy(&output.stderr));
    let functions = module.functions().filter(|(_, it)| !it.is_declaration());
    for (((id, _), name), bytes) in functions.zip(cases).zip(output.stdout.chunks(BYTES)) {
        let expected: Vec<String> = bytes.iter().map(|&byte| (byte as i8).to_string()).collect();
        let ending = run(&module, id, &RunOptions::new(Version::DEFAULT)).unwrap().ending;
        assert_eq!(
            ending,
            RunEnding::Returned(format!("<{}>", expected.join(", "))),
            "{name} in @{}",
            module.globals[id].name
        );
    }
}

fn skip(reason: &str) {
    assert!(std::env::var_os("GEPARD_NO_SKIP").is_none(), "{reason}");
    eprintln!("skipped: {reason}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn each_x86_intrinsic_gives_what_the_processor_does() {
    if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")) {
        return skip("the processor has no AVX2");
    }
    compare(
        "llvm.x86.",
        X86,
        "declare i64 @write(i32, ptr, i64)",
        &["lli-22"],
        "lli-22 -O0 -mattr=+avx2,+bmi,+bmi2 program.ll",
    );
}

#[test]
fn each_aarch64_intrinsic_gives_what_the_emulator_does() {
    let runtime = r#"define i64 @write(i32 %file, ptr %bytes, i64 %size) {
          %r = call i64 asm sideeffect "svc 0", "={x0},{x8},{x0},{x1},{x2},~{memory}"(i64 64, i32 %file, ptr %bytes, i64 %size)
          ret i64 %r
        }
        define void @_start() {
          call i32 @main()
          call void asm sideeffect "svc 0", "{x8},{x0}"(i64 93, i64 0)
          unreachable
        }"#;
    let script = "llc-22 -mtriple=aarch64-linux-gnu -mattr=+sve2 -O1 -filetype=obj program.ll && ld.lld-22 program.o -o program \
        && qemu-aarch64 -cpu max,sve-default-vector-length=32 program";
    compare("llvm.aarch64.", AARCH64, runtime, &["llc-22", "ld.lld-22", "qemu-aarch64"], script);
}
