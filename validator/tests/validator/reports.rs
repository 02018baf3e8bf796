use crate::{judge, module};
use gepard_ir::Version;
use gepard_validator::{Options, Validator, Verdict};

#[test]
fn several_jobs_give_the_same_verdicts() {
    let text = |flag: &str| {
        (0..5)
            .map(|n| format!("define i8 @f{n}(i8 %x) {{ %r = add {flag} i8 %x, {n}; ret i8 %r }};"))
            .collect::<String>()
    };
    let verdicts = |jobs: usize| {
        let mut options = Options::new(Version(22));
        options.jobs = jobs;
        let judgements = Validator::new(options).check_modules(&module(&text("")), &module(&text("nsw")));
        judgements.iter().map(|found| (found.name.clone(), found.verdict.word())).collect::<Vec<_>>()
    };
    assert_eq!(verdicts(3), verdicts(1));
    assert_eq!(verdicts(3).iter().filter(|found| found.1 == "incorrect").count(), 4);
}

#[test]
fn an_example_of_undef_is_one_that_differs() {
    let uses = ["ret i8 %r", "store i8 %r, ptr @g; ret i8 0", "call void @use(i8 %r); ret i8 0"];
    for used in uses {
        let opening = "@g = global i8 0; declare void @use(i8); define i8 @f(i8 %x)";
        let source = format!("%a = and i8 %x, 1; %r = mul i8 %a, 3; {used}");
        let target = format!("%a = and i8 %x, 1; %b = shl i8 %a, 1; %r = or i8 %a, %b; {used}");
        let Verdict::Incorrect(found) = judge(Options::new(Version(22)), opening, [&source, &target]) else {
            panic!("{used}")
        };
        let text = found.to_string();
        let examples: Vec<&str> = text.split("such as ").skip(1).map(|rest| &rest[..1]).collect();
        assert!(["0", "3"].contains(&examples[0]) && ["1", "2"].contains(&examples[1]), "{text}");
    }
}
