//! A fault that is planted beside a known-unsound fold has no class. `PLANTED_FAULTS` sets the number of tries.

use crate::module;
use gepard_ir::Version;
use gepard_validator::{Options, Validator, Verdict};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use std::collections::BTreeMap;

/// It has every class.
const VERSION: Version = Version(19);

/// Code with `[source|target]` wherever the two differ. `NEIGHBOUR` stands for the code that gets the fault, and may use
/// the `i8` `%r`. `WIDE` is an integer type of `BYTES` bytes.
const FOLDS: [(&str, &str); 19] = [
    (
        "inttoptr-round-trip",
        "[%i = ptrtoint ptr %p to i64; %t = inttoptr i64 %i to ptr|]; %r = load i8, ptr [%t|%p]; NEIGHBOUR",
    ),
    (
        "inttoptr-round-trip",
        "[%i = ptrtoint ptr %p to i64; %j = ptrtoint ptr %q to i64; %k = select i1 %c, i64 %i, i64 %j; \
         %t = inttoptr i64 %k to ptr|%t = select i1 %c, ptr %p, ptr %q]; %r = load i8, ptr %t; NEIGHBOUR",
    ),
    (
        "inttoptr-round-trip",
        "%v = insertelement <2 x ptr> zeroinitializer, ptr %p, i64 1; \
         [%i = ptrtoint <2 x ptr> %v to <2 x i64>; %w = inttoptr <2 x i64> %i to <2 x ptr>|]; \
         %t = extractelement <2 x ptr> [%w|%v], i64 1; %r = load i8, ptr %t; NEIGHBOUR",
    ),
    (
        "inttoptr-round-trip",
        "[%s = alloca i64; %i = ptrtoint ptr %p to i64; store i64 %i, ptr %s; %t = load ptr, ptr %s|]; \
         %r = load i8, ptr [%t|%p]; NEIGHBOUR",
    ),
    (
        "pointer-equal-to-constant",
        "%e = icmp eq ptr %p, @g; br i1 %e, label %yes, label %no; no:; ret i8 0; yes:; \
         %t = getelementptr i8, ptr [%p|@g], i64 -BYTES; %r = load i8, ptr %t; NEIGHBOUR",
    ),
    (
        "pointer-equal-to-constant",
        "%e = icmp ne ptr @g, %p; %t = select i1 %e, ptr %q, ptr [%p|@g]; store ptr %t, ptr @place; \
         %r = add i8 %x, 0; NEIGHBOUR",
    ),
    (
        "equal-pointers",
        "%e = icmp eq ptr %p, %q; %b = and i1 %c, %e; br i1 %b, label %yes, label %no; no:; ret i8 0; yes:; \
         %r = load i8, ptr [%p|%q]; NEIGHBOUR",
    ),
    (
        "equal-pointers",
        "[%e = icmp eq ptr %p, %q; %t = select i1 %e, ptr %p, ptr %q|]; %r = load i8, ptr [%t|%q]; NEIGHBOUR",
    ),
    (
        "copy-as-integer",
        "[call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 BYTES, i1 false)|\
         %v = load WIDE, ptr %q, align 1; store WIDE %v, ptr %p, align 1]; %r = load i8, ptr %p; NEIGHBOUR",
    ),
    (
        "copy-as-integer",
        "[%s = alloca WIDE; call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %q, i64 BYTES, i1 false); %r = load i8, ptr %s|\
         %v = load WIDE, ptr %q, align 1; %r = trunc WIDE %v to i8]; NEIGHBOUR",
    ),
    ("partly-poison-integer", "%w = load WIDE, ptr %p; %r = [load i8, ptr %p|trunc WIDE %w to i8]; NEIGHBOUR"),
    (
        "partly-poison-integer",
        "%v = load <BYTES x i8>, ptr %q; store <BYTES x i8> %v, ptr %p; \
         [%r = load i8, ptr %p|%w = bitcast <BYTES x i8> %v to WIDE; %r = trunc WIDE %w to i8]; NEIGHBOUR",
    ),
    (
        "partly-poison-integer",
        "%v = load WIDE, ptr %q; [%s = alloca WIDE; store WIDE %v, ptr %s; store i8 %x, ptr %s; %r = load i8, ptr %s|\
         %h = and WIDE %v, -256; %l = zext i8 %x to WIDE; %w = or WIDE %h, %l; %r = trunc WIDE %w to i8]; NEIGHBOUR",
    ),
    ("store-of-undef-deleted", "%r = load i8, ptr %q; [store WIDE undef, ptr %p|]; NEIGHBOUR"),
    (
        "store-of-undef-deleted",
        "%r = load i8, ptr %q; [%s = alloca WIDE; call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %s, i64 BYTES, i1 false)|]; \
         NEIGHBOUR",
    ),
    (
        "store-of-undef-deleted",
        "%r = load i8, ptr %q; [call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 BYTES, i1 false)|]; NEIGHBOUR",
    ),
    (
        "store-of-undef-deleted",
        "%r = load i8, ptr %q; [%a = insertvalue { i8, WIDE } undef, i8 %x, 0; store { i8, WIDE } %a|store i8 %x], ptr %p, align 1; \
         NEIGHBOUR",
    ),
    (
        "uninitialized-load-to-poison",
        "[%s = alloca i8; br i1 %c, label %set, label %get; set:; store i8 %y, ptr %s; br label %get; get:; \
         %r = load i8, ptr %s|%r = add i8 %y, 0]; NEIGHBOUR",
    ),
    (
        "uninitialized-load-to-poison",
        "%r = load i8, ptr %q; [%s = alloca i8; br i1 %c, label %set, label %get; set:; store i8 %r, ptr %s; br label %get; \
         get:; %v = load i8, ptr %s|]; store i8 [%v|%r], ptr @g; NEIGHBOUR",
    ),
];

/// Each defines the result `%z`. `IN` is an `i8`, and `K` a number from 2 to 100.
const FAULTS: [&str; 20] = [
    "%z = add [|nsw] i8 IN, K",
    "%z = mul [|nuw] i8 IN, K",
    "%z = lshr [|exact] i8 IN, 1",
    "%z = [add|sub] i8 IN, K",
    "%z = xor i8 IN, [K|1]",
    "%z = add i8 IN, K; [|%d = udiv i8 1, IN]",
    "%f = icmp [ult|ule] i8 IN, K; %z = zext i1 %f to i8",
    "%z = [freeze i8 %u|add i8 %u, 0]; store i8 IN, ptr @out",
    "%f = icmp eq i8 %u, K; %n = [select i1 %c, i1 true, i1 %f|or i1 %c, %f]; %z = zext i1 %n to i8",
    "%z = add i8 IN, K; [store i8 %z, ptr @out|]",
    "%z = add i8 IN, K; [|store i8 %z, ptr @out]",
    "%z = add i8 IN, K; store i8 [undef|poison], ptr @out",
    "%z = add i8 IN, K; [%f = freeze i8 %u; store i8 %f|store i8 %u], ptr %o",
    "%z = add i8 IN, K; [store ptr %q|%n = ptrtoint ptr %q to i64; store i64 %n], ptr %o, align 1",
    "%z = add i8 IN, K; store i8 %z, ptr %o, align [1|4]",
    "%z = add i8 IN, K; %n = getelementptr [|inbounds] i8, ptr %o, i64 K; store ptr %n, ptr @place",
    "%z = load i8, ptr %o[|, !noundef !{}]",
    "%z = add i8 IN, K; [call void @use(i8 IN)|]",
    "%z = add i8 IN, K; call void @use(i8 [IN|%z])",
    "%z = add i8 IN, K; [store i8 1, ptr %o|store i16 1, ptr %o, align 1]",
];

/// Claims that the target may add to a pointer or to the function.
const CLAIMS: [[&str; 2]; 4] = [["readnone", ""], ["align 64", ""], ["dereferenceable(100)", ""], ["", "memory(none)"]];

/// The text with one side of each difference.
fn side_of(text: &str, is_target: bool) -> String {
    let mut parts = text.split(['[', '|', ']']);
    let mut chosen = String::from(parts.next().unwrap_or(""));
    while let (Some(source), Some(target), Some(rest)) = (parts.next(), parts.next(), parts.next()) {
        chosen.extend([if is_target { target } else { source }, rest]);
    }
    chosen
}

#[derive(Clone, Debug)]
struct Planted {
    fold: (&'static str, &'static str),
    fault: &'static str,
    /// In place of the fault.
    claim: Option<[&'static str; 2]>,
    input: &'static str,
    bytes: u32,
    number: u32,
}

#[derive(Clone, Copy)]
struct Changes {
    fold: bool,
    fault: bool,
}

impl Planted {
    fn text(&self, changes: Changes) -> String {
        let [parameter, function] = self.claim.filter(|_| changes.fault).unwrap_or(["", ""]);
        // A fold that removes the accesses through `%p` makes some claims about it true.
        let keeps_p = !self.fold.0.contains("equal") && self.fold.0 != "store-of-undef-deleted";
        let [on_p, on_q] = if keeps_p { [parameter, ""] } else { ["", parameter] };
        let neighbour = side_of(self.fault, changes.fault && self.claim.is_none());
        let neighbour = neighbour.replace("IN", self.input).replace('K', &self.number.to_string());
        let body = side_of(self.fold.1, changes.fold).replace("WIDE", &format!("i{}", 8 * self.bytes));
        let body = body.replace("BYTES", &self.bytes.to_string()).replace("NEIGHBOUR", &neighbour);
        format!(
            "@g = global i8 0; @out = global i8 0; @place = global ptr null; declare void @use(i8); \
             define i8 @f(i8 noundef %x, i8 %y, i8 %u, i1 noundef %c, ptr noundef {on_p} %p, ptr noundef {on_q} %q, \
             ptr noundef %o) {function} {{; {body}; ret i8 %z; }}"
        )
    }

    fn judge(&self, changes: Changes) -> Verdict {
        let [source, target] = [Changes { fold: false, fault: false }, changes].map(|it| module(&self.text(it)));
        let mut options = Options::for_fuzzing(VERSION);
        options.undef_inputs = false;
        Validator::new(options).check_modules(&source, &target).remove(0).verdict
    }
}

#[test]
fn each_fold_alone_has_its_class_and_names_its_instructions() {
    for fold in FOLDS {
        let planted = Planted { fold, fault: FAULTS[0], claim: None, input: "%r", bytes: 2, number: 2 };
        let verdict = planted.judge(Changes { fold: true, fault: false });
        let Verdict::Incorrect(found) = verdict else { panic!("{fold:?} is {verdict:?}") };
        assert_eq!(found.known, [fold.0], "{}", fold.1);
        let [source, target] = [false, true].map(|fold| planted.text(Changes { fold, fault: false }));
        for named in &found.folds {
            let is_in = |text: &str, inst: &String| text.contains(inst.as_str());
            assert!(!named.source.is_empty() && named.source.iter().all(|inst| is_in(&source, inst)), "{named:?}");
            assert!(named.target.iter().all(|inst| is_in(&target, inst)), "{named:?}");
            assert!(!named.target.is_empty() || fold.0 == "store-of-undef-deleted", "{named:?} of {}", fold.1);
        }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Reported,
    /// The pair is not refuted without the fold either.
    NoFault,
    Undecided,
    Excused,
}

fn try_planted(planted: &Planted) -> Outcome {
    match planted.judge(Changes { fold: true, fault: true }) {
        Verdict::Incorrect(found) if found.known.is_empty() => Outcome::Reported,
        _ if !matches!(planted.judge(Changes { fold: false, fault: true }), Verdict::Incorrect(_)) => Outcome::NoFault,
        verdict if verdict.is_undecided() => Outcome::Undecided,
        _ => {
            println!("excused: {planted:?}");
            Outcome::Excused
        }
    }
}

#[test]
fn a_fault_beside_a_fold_has_no_class() {
    let tries: usize = std::env::var("PLANTED_FAULTS").map_or(60, |count| count.parse().expect("it is a number"));
    let claims = proptest::option::weighted(0.15, select(&CLAIMS));
    let parts = (select(&FOLDS), select(&FAULTS), claims, select(&["%x", "%r"]), select(&[2, 4, 8]), 2..=100u32);
    let strategy = parts.prop_map(|(fold, fault, claim, input, bytes, number)| Planted {
        fold,
        fault,
        claim,
        input,
        bytes,
        number,
    });
    let mut runner = TestRunner::deterministic();
    let all: Vec<Planted> =
        (0..tries).map(|_| strategy.new_tree(&mut runner).expect("nothing is rejected").current()).collect();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let mut tally = BTreeMap::<Outcome, usize>::new();
    std::thread::scope(|scope| {
        let spawn = |some| scope.spawn(move || <[Planted]>::iter(some).map(try_planted).collect::<Vec<_>>());
        let workers: Vec<_> = all.chunks(tries.div_ceil(threads)).map(spawn).collect();
        for outcome in workers.into_iter().flat_map(|worker| worker.join().expect("the validator does not panic")) {
            *tally.entry(outcome).or_default() += 1;
        }
    });
    println!("{tally:?}");
    assert!(!tally.contains_key(&Outcome::Excused) && tally[&Outcome::Reported] * 10 >= tries * 9, "{tally:?}");
}
