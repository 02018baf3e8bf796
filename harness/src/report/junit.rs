//! JUnit XML: a test for each pipeline, for each cause, and for the campaign's own health.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Shown;
use crate::campaign::Summary;
use crate::text::printable;

pub(super) fn document(summary: &Summary, findings: &[Shown]) -> String {
    let mut suite = TestSuite::new(format!("gepard on LLVM {}", summary.llvm));
    suite.set_time(summary.time).add_test_case(health(summary)).add_test_cases(findings.iter().map(finding));
    for (passes, tally) in &summary.by_passes {
        let mut case = test("passes", &format!("{passes} ran"), TestCaseStatus::success());
        case.set_system_out(format!(
            "{} cases, {} changed, {} undecided",
            tally.cases,
            tally.changed,
            tally.undecided()
        ));
        suite.add_test_case(case);
    }
    let mut report = Report::new("gepard");
    report.set_time(summary.time).add_test_suite(suite);
    report.to_string().expect("writing to memory cannot fail")
}

fn test(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(printable(name), status);
    case.set_classname(class);
    case
}

fn health(summary: &Summary) -> TestCase {
    let mut status = TestCaseStatus::success();
    if !summary.troubles().is_empty() {
        status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(printable(&summary.troubles().join("; ")));
    }
    let warnings: String = summary.warnings().iter().map(|warning| format!("\nwarning: {warning}")).collect();
    let mut case = test("campaign", "cases were changed and decided", status);
    case.set_time(summary.time).set_system_out(printable(&(summary.description() + &warnings)));
    case
}

fn finding(Shown { group, filed }: &Shown) -> TestCase {
    let entry = &group.entry;
    let mut status = TestCaseStatus::skipped();
    if let Some(excuse) = entry.excuse() {
        status.set_message(printable(&excuse));
    } else {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        let description = format!("{}\n\n{}\n{}", entry.command(), filed.reproducer, filed.evidence);
        status
            .set_type(&*entry.expect)
            .set_message(printable(&entry.headline))
            .set_description(printable(&description));
    }
    test("findings", &entry.id, status)
}
