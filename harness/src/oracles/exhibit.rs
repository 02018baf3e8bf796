//! A closed program that runs a source and its target on the inputs of a counterexample, and prints where they differ.

use gepard_ir::Module;
use gepard_referee::Referee;
use gepard_validator::{Counterexample, RunEnding, RunOptions};

use super::closed::for_host;
use super::driver::Driver;
use crate::error::Error;

const ENTRY: &str = "function";
const FUEL: u64 = 1_000_000;

/// `sides` are the modules with the names of their functions. The inner error says why no such program shows the fault.
pub fn exhibit(
    referee: &mut Referee,
    sides: [(&Module, &str); 2],
    example: &Counterexample,
) -> Result<Result<String, &'static str>, Error> {
    let Some(program) = program(referee, sides, example) else {
        return Ok(Err("its types, its objects or its callees are beyond what a driver can supply"));
    };
    let mut options = RunOptions::new(referee.options.version);
    options.fuel = FUEL;
    let ending = referee.run(&program, "differ", options)?.map(|run| run.ending);
    Ok(match ending {
        Ok(RunEnding::Returned(result)) if result == "true" => Ok(program),
        _ => Err("the fault turns on poison, undef, UB, the layout or a callee, which a run need not show"),
    })
}

fn program(referee: &Referee, sides: [(&Module, &str); 2], example: &Counterexample) -> Option<String> {
    let version = referee.options.version;
    let [source, target] = sides.map(|(module, name)| {
        let mut module = for_host(&module.isolate(module.find_global(name)?));
        let id = module.find_global(name)?;
        ENTRY.clone_into(&mut module.globals[id].name);
        Some(module)
    });
    let driver = Driver::repeating(source.as_ref()?, ENTRY, &example.setting)?;
    let [source, target] =
        [source?, target?].map(|module| Some(gepard_ir::parse(&driver.close(&module, version)).ok()?.print(version)));
    let linked = gepard_llvm::link(&[("source.", &source?), ("target.", &target?)])?;

    let ty = &driver.words_type;
    let run = format!("  %source = call {ty} @source.main()\n  %target = call {ty} @target.main()\n");
    let names = (0..driver.result_words).map(|_| "the result").chain(driver.places.iter().map(String::as_str));
    let (mut labels, mut tests, mut prints) = (String::new(), String::new(), String::new());
    for (at, name) in names.enumerate() {
        let name = if name.starts_with("@checksum") { "a checksum of the arguments of calls" } else { name };
        labels += &format!("@name{at} = private constant [{} x i8] c\"{name}\\00\"\n", name.len() + 1);
        tests += &format!(
            "  %old{at} = extractvalue {ty} %source, {at}\n  %new{at} = extractvalue {ty} %target, {at}\n  \
             %differs{at} = icmp ne i64 %old{at}, %new{at}\n  %any{} = or i1 %any{at}, %differs{at}\n",
            at + 1
        );
        prints += &format!("  call void @show(ptr @name{at}, i64 %old{at}, i64 %new{at})\n");
    }
    let (compare, any) =
        (format!("{run}  %any0 = or i1 false, false\n{tests}"), driver.result_words + driver.places.len());
    Some(format!(
        "; `lli` on this file runs @source.{ENTRY} and @target.{ENTRY} on the same inputs. It prints what differs, and exits 1.\n\n\
         {linked}\n{labels}{SHOW}\n\
         define i1 @differ() {{\n{compare}  ret i1 %any{any}\n}}\n\n\
         define i32 @main() {{\n{compare}{prints}  %status = zext i1 %any{any} to i32\n  ret i32 %status\n}}\n"
    ))
}

const SHOW: &str = r#"@format = private constant [48 x i8] c"%s: the source gives %llu, and the target %llu\0A\00"

declare i32 @printf(ptr, ...)

define void @show(ptr %name, i64 %old, i64 %new) {
  %differs = icmp ne i64 %old, %new
  br i1 %differs, label %print, label %done
print:
  call i32 (ptr, ...) @printf(ptr @format, ptr %name, i64 %old, i64 %new)
  br label %done
done:
  ret void
}
"#;
