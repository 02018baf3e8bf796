use arbitrary::Unstructured;
use gepard_generator::{Config, Profile, SEEDS, generate, mutate, plant_fault, profiles_for, seed_bytes};
use gepard_ir::{Module, Version};
use std::collections::BTreeSet;

fn program(bytes: &[u8], profile: Profile, version: u32) -> Module {
    generate(&mut Unstructured::new(bytes), &Config::new(profile, Version(version))).unwrap()
}

fn texts(profile: Profile, version: u32, count: u64) -> String {
    (0..count).map(|case| program(&seed_bytes(3, case), profile, version).print(Version(version))).collect()
}

#[test]
fn a_seed_gives_the_published_chacha8_stream() {
    assert_eq!(seed_bytes(0, 0)[..8], [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]);
    let distinct: BTreeSet<_> = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(seed, case)| seed_bytes(seed, case)).into();
    assert_eq!(distinct.len(), 4);
}

#[test]
fn the_same_bytes_give_the_same_program() {
    for &profile in Profile::ALL {
        assert_eq!(texts(profile, 22, 20), texts(profile, 22, 20));
    }
}

/// Stored libFuzzer artifacts and resumed campaigns rest on this. The totals move with nearly any change to the
/// choices or to their order, and not with how a module is printed. Change them only on purpose.
#[test]
fn the_bytes_mean_what_they_meant_before() {
    let mut bytes_used = 0;
    let mut instructions = 0;
    for (case, &profile) in (0..2000).zip(Profile::USUAL.iter().cycle()) {
        let bytes = seed_bytes(1, case);
        let mut input = Unstructured::new(&bytes);
        let version = Version([15, 19, 22][case as usize % 3]);
        instructions += generate(&mut input, &Config::new(profile, version)).unwrap().instruction_count();
        bytes_used += bytes.len() - input.len();
    }
    assert_eq!((bytes_used, instructions), (437_159, 35_407));
}

#[test]
fn any_bytes_give_a_small_valid_module() {
    let repeated = (0..=255).map(|byte| vec![byte; 4096]);
    let cut_short = (0..200).map(|length| seed_bytes(4, length)[..length as usize].to_vec());
    let periodic = (0..1000).map(|case| seed_bytes(9, case)[..2 + case as usize % 5].repeat(1000));
    for (bytes, version) in repeated.chain(cut_short).chain(periodic).zip([22, 15, 19].into_iter().cycle()) {
        for &profile in Profile::ALL {
            let module = program(&bytes, profile, version);
            let text = module.print(Version::DEFAULT);
            assert_eq!(gepard_ir::verify(&module).map_err(|error| error.to_string()), Ok(()), "{text}");
            assert!(text.lines().count() < 400, "{text}");
        }
    }
}

#[test]
fn each_profile_reaches_its_hazards() {
    let expected: [(Profile, u32, &[&str]); 24] = [
        (Profile::Scalar, 22, &["samesign", "disjoint", "freeze", "switch", "shufflevector", "bfloat", "llvm.assume"]),
        (Profile::Gep, 22, &["getelementptr nusw", "phi ptr", "ptrtoint", "p:64:64:64:32", "\"E-"]),
        (Profile::Memory, 22, &["memcpy", "memmove", "memset", "lifetime.end", "@free", "byval", "inttoptr", "!range"]),
        (Profile::Constexpr, 22, &["ptrtoint (ptr @g", "xor (", "getelementptr ("]),
        (Profile::Constexpr, 15, &["shl (", "zext (", "select (", "icmp eq ("]),
        (Profile::Loop, 22, &["phi", "mustprogress", "!llvm.loop"]),
        (Profile::Alias, 22, &["!tbaa ", "!tbaa.struct", "scope.decl", "!noalias", " noalias ", "load volatile"]),
        (Profile::Alias, 15, &["atomicrmw", "cmpxchg", "fence", "addrspace(1)", "-ni:1", "invoke", "resume"]),
        (Profile::Ipo, 22, &["define internal", "internal global", "byval", "@twin", " alias ", "invoke"]),
        (Profile::Ipo, 15, &["linkonce_odr", "define internal void", "define internal ptr"]),
        (Profile::Devirt, 22, &["!type", "!vcall_visibility", "llvm.type.test", "public.type.test", "invoke"]),
        (Profile::Devirt, 15, &["type.checked.load", "Virtual Function Elim", "llvm.trap"]),
        (Profile::Float, 23, &["reassoc", "x86_fp80", "fp128", "denormal_fpenv", "llvm.frexp", "llvm.powi"]),
        (Profile::Library, 22, &["@strncpy", "@wcslen", "@printf", "@snprintf", "@powf", "@ldexp"]),
        (Profile::Vector, 23, &["vscale x", "llvm.vp.", "strided", "compressstore", "masked.udiv", "llvm.pdep"]),
        (Profile::Target, 22, &["llvm.x86.sse2", "llvm.x86.bmi", "aarch64.neon", "aarch64.sve"]),
        (Profile::Control, 22, &["indirectbr", "callbr", "musttail", "\"deopt\"", "!invariant.group"]),
        (Profile::Bytes, 23, &["load b32", "freeze b", "store i20", "load volatile", "dereferenceable"]),
        (Profile::Scalable, 22, &["phi", "aarch64", "+sve", "riscv64", "vscale_range"]),
        (Profile::Calls, 22, &["sret(", "byval(", "initializes(", "dead_on_unwind", "dead_on_return", "errnomem"]),
        (Profile::Calls, 22, &["@calloc", "@realloc", "@_Znwm", "@_ZdlPvm", "@__rust_alloc(", "@__rust_dealloc"]),
        (Profile::Calls, 22, &["read_provenance", "store volatile", "!tbaa ", "linkonce_odr", "define weak"]),
        (Profile::Calls, 15, &["cleanup", "catch ptr null", "catch ptr @", "filter", "resume", "lifetime.end"]),
        (Profile::Calls, 15, &["nocapture", "argmemonly", "allockind", "@aligned_alloc", "@_Znam", "@_ZdaPv"]),
    ];
    for (profile, version, words) in expected {
        let text = texts(profile, version, 400);
        let missing: Vec<_> = words.iter().filter(|word| !text.contains(**word)).collect();
        assert!(missing.is_empty(), "{profile} on {version} never has {missing:?}");
    }
}

#[test]
fn a_planted_fault_changes_the_module_and_says_how() {
    let mut verbs = BTreeSet::new();
    for case in 0..500 {
        let mut module = program(&seed_bytes(5, case), Profile::ALL[case as usize % Profile::ALL.len()], 22);
        let before = module.print(Version::DEFAULT);
        let change = plant_fault(&mut Unstructured::new(&seed_bytes(6, case)), &mut module, Version::DEFAULT);
        assert_eq!(change.is_some(), module.print(Version::DEFAULT) != before, "{change:?}\n{before}");
        verbs.extend(change.and_then(|change| Some(change.split(' ').nth(2)?.to_string())));
    }
    assert_eq!(Vec::from_iter(verbs), ["added", "changed", "removed"]);
    assert_eq!(plant_fault(&mut Unstructured::new(&[]), &mut Module::default(), Version::DEFAULT), None);
}

#[test]
fn pipelines_have_profiles() {
    assert_eq!(profiles_for("function(loop-mssa(licm<allowspeculation>))"), [Profile::Loop, Profile::Alias]);
    assert_eq!(profiles_for("slp-vectorizer,mem2reg"), [Profile::Scalar, Profile::Memory]);
    for pipeline in ["my-plugin-pass", "dse,my-plugin-pass", "default<O2>", "dse,licm", ""] {
        assert_eq!(profiles_for(pipeline), Profile::USUAL, "{pipeline}");
    }
}

#[test]
fn a_wrong_profile_name_lists_the_right_ones() {
    assert_eq!("gep".parse(), Ok(Profile::Gep));
    let message = "geps".parse::<Profile>().unwrap_err().to_string();
    assert_eq!(
        message,
        "there is no profile `geps`; the profiles are scalar, gep, memory, constexpr, loop, alias, ipo, devirt, calls, scalable, \
         float, library, vector, target, control, bytes"
    );
}

#[test]
fn every_seed_file_is_embedded() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/seeds")).unwrap();
    let files: BTreeSet<String> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(files, SEEDS.iter().map(|(name, _)| name.to_string()).collect());
}

#[test]
fn mutants_of_mutants_stay_valid_and_follow_from_the_bytes() {
    let mut unchanged = 0;
    for (case, &profile) in (0..40).zip(Profile::ALL.iter().cycle()) {
        let (start, donor) = (program(&seed_bytes(7, case), profile, 22), program(&seed_bytes(8, case), profile, 22));
        let descendant = || {
            let mut module = start.clone();
            for generation in 0..8 {
                // Every other one runs out of bytes.
                let bytes = &seed_bytes(case, generation)[..if generation % 2 == 0 { 400 } else { 9 }];
                mutate(&mut Unstructured::new(bytes), &mut module, Some(&donor), Version::DEFAULT);
            }
            module.print(Version::DEFAULT)
        };
        let text = descendant();
        assert_eq!(text, descendant());
        unchanged += usize::from(text == start.print(Version::DEFAULT));
        assert_eq!(gepard_ir::verify(&gepard_ir::parse(&text).unwrap()), Ok(()), "{text}");
    }
    // Some programs of the `control` profile have only functions that no mutation may touch.
    assert!(unchanged <= 2, "{unchanged}");
    assert_eq!(mutate(&mut Unstructured::new(&[1; 99]), &mut Module::default(), None, Version::DEFAULT), None);
}
