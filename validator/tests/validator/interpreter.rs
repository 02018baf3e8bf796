use crate::module;
use gepard_ir::Version;
use gepard_validator::{Run, RunEnding, RunOptions, run};

fn interpret(text: &str, arguments: &[&str]) -> Result<Run, String> {
    let (module, mut options) = (module(text), RunOptions::new(Version(22)));
    options.arguments = arguments.iter().map(|&argument| argument.into()).collect();
    (options.fuel, options.trace) = (2000, true);
    run(&module, module.find_global("f").expect("it is defined"), &options)
}

#[track_caller]
fn ending(text: &str, arguments: &[&str]) -> RunEnding {
    interpret(text, arguments).expect("the arguments are well formed").ending
}

fn returned(value: &str) -> RunEnding {
    RunEnding::Returned(value.into())
}

const DIVIDE: &str = "define i8 @f(i8 %x, i8 %y) { %r = sdiv exact i8 %x, %y; ret i8 %r }";

#[test]
fn values_poison_and_ub() {
    assert_eq!(ending(DIVIDE, &["-12", "4"]), returned("-3"));
    assert_eq!(ending(DIVIDE, &["13", "4"]), returned("poison"));
    let of_undef = "define i8 @f() { %s = sub nuw i8 undef, -1; ret i8 %s }";
    assert_eq!(ending(of_undef, &[]), returned("poison for some choice of undef"));
    for arguments in [["1", "0"], ["1", "poison"], ["-128", "-1"]] {
        let RunEnding::UndefinedBehaviour(reason) = ending(DIVIDE, &arguments) else { panic!("{arguments:?} is UB") };
        assert!(reason.contains("division") && reason.contains("sdiv exact i8 %x, %y"), "{reason}");
    }
}

#[test]
fn malformed_arguments_are_named() {
    let error = |arguments: &[&str]| interpret(DIVIDE, arguments).expect_err("they are malformed");
    assert_eq!(error(&["1", "256"]), "argument 2: `256` is not a value of type i8");
    assert_eq!(error(&["1", "2", "3"]), "@f takes 2 arguments, not 3");
}

#[test]
fn recursion_and_initialized_globals() {
    let factorial = "@unit = global i32 1
        define i32 @f(i32 %n) { %z = icmp eq i32 %n, 0; br i1 %z, label %a, label %b; a: %u = load i32, ptr @unit; ret i32 %u
        b: %m = sub i32 %n, 1; %s = call i32 @f(i32 %m); %r = mul i32 %s, %n; ret i32 %r }";
    assert_eq!(ending(factorial, &["10"]), returned("3628800"));
}

#[test]
fn loops_end_repeat_or_run_out_of_fuel() {
    let count =
        "define i32 @f(i32 %step, i32 %n) { br label %l; l: %i = phi i32 [0, %0], [%j, %l]; %j = add i32 %i, %step
        %c = icmp ult i32 %j, %n; br i1 %c, label %l, label %e; e: ret i32 %j }";
    assert_eq!(ending(count, &["7", "1000"]), returned("1001"));
    assert_eq!(ending(count, &["0", "1"]), RunEnding::NeverEnds);
    assert_eq!(ending(count, &["1", "1000000"]), RunEnding::OutOfFuel);
}

#[test]
fn a_run_tells_its_steps_and_whether_it_chose() {
    let freeze = "define i8 @f(i8 %x) { %r = freeze i8 %x; ret i8 %r }";
    let [defined, poison] = ["5", "poison"].map(|argument| interpret(freeze, &[argument]).expect("it is an i8"));
    assert!(defined.deterministic && !poison.deterministic);
    assert_eq!(defined.steps.len(), 2);
    assert!(defined.steps[0].contains("freeze i8 %x") && defined.steps[0].contains('5'), "{:?}", defined.steps);
}
