//! The reducer against a real LLVM.

use arbitrary::Unstructured;
use gepard_generator::{Config, Profile, generate, seed_bytes};
use gepard_ir::Version;
use gepard_llvm::{Llvm, Outcome, Session, Settings};
use gepard_reducer::{Candidate, reduce};

fn open(choice: Option<&str>) -> Option<(Session, Version)> {
    let llvm = Llvm::open(choice, &Settings::default())
        .inspect_err(|error| assert!(std::env::var_os("GEPARD_NO_SKIP").is_none(), "{error}"))
        .inspect_err(|error| println!("skipped: {error}"))
        .ok()?;
    Some((Session::new(&llvm), Version(llvm.version().major)))
}

#[test]
fn llvm_accepts_every_candidate() {
    let Some((mut session, version)) = open(None) else { return };
    let verify = session.pipeline("verify").unwrap();
    let cases = std::env::var("GEPARD_CASES").map_or(32, |count| count.parse().expect("GEPARD_CASES is a number"));
    for case in 0..cases {
        let config = Config::new(Profile::ALL[case as usize % Profile::ALL.len()], version);
        let module = generate(&mut Unstructured::new(&seed_bytes(8, case)), &config).unwrap();
        let size = module.instruction_count();
        // Keeping most instructions leaves the other passes something to work on.
        let mut predicate = |candidate: &Candidate| {
            let outcome = session.run(&candidate.text, &verify).unwrap();
            assert!(matches!(outcome, Outcome::Finished(_)), "{outcome:?}\n{}", candidate.text);
            candidate.instructions() * 4 >= size * 3
        };
        reduce(module, version, &mut predicate).unwrap();
    }
}

#[test]
fn shrinks_a_combine_loop_of_llvm_19() {
    let Some((mut session, version)) = open(Some("19")) else { return };
    let input = "@g = external global i32
        @h = global [2 x i32] zeroinitializer
        declare void @use(i64)
        define i64 @f(i64 %x, i64 %y, i1 %c) {
        entry:
          %sum = add nsw i64 %x, %y
          call void @use(i64 %sum)
          br i1 %c, label %shifts, label %done
        shifts:
          %first = shl i64 5, ptrtoint (ptr @g to i64)
          %second = shl i64 %first, ptrtoint (ptr @h to i64)
          %mixed = xor i64 %second, %y
          br label %done
        done:
          %result = phi i64 [ %mixed, %shifts ], [ 7, %entry ]
          ret i64 %result
        }";
    let instcombine = session.pipeline("instcombine").unwrap();
    let mut hangs = |candidate: &Candidate| session.try_run(&candidate.text, &instcombine).unwrap().is_none();
    let best = reduce(gepard_ir::parse(input).unwrap(), version, &mut hangs).unwrap().best;
    assert_eq!(best.instructions(), 3, "{}", best.text);
    assert!(matches!(session.confirm(&best.text, &instcombine).unwrap(), Outcome::Hung(_)));
}
