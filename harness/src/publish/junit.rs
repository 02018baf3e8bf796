//! JUnit XML: a test for each pipeline, for each cause, and for the campaign's own health.

use maud::{Markup, html};

use super::{Shown, printable};
use crate::campaign::Summary;

/// HTML's escapes for text and for quoted attributes are XML's too.
pub(super) fn document(summary: &Summary, findings: &[Shown]) -> String {
    let troubles = summary.troubles();
    let (tests, failures) = (1 + summary.by_passes.len() + findings.len(), summary.new_findings());
    let (errors, time) = (usize::from(!troubles.is_empty()), format!("{:.3}", summary.time.as_secs_f64()));
    let suites = html! {
        testsuites tests=(tests) failures=(failures) errors=(errors) time=(time) {
            testsuite name={ "gepard on LLVM " (summary.llvm) } tests=(tests) failures=(failures) errors=(errors)
                skipped=(findings.len() - failures) time=(time) {
                testcase classname="campaign" name="cases were changed and decided" time=(time) {
                    @if errors > 0 { error message=(troubles.join("; ")) {} }
                    system-out { (summary.description()) @for warning in summary.warnings() { "\nwarning: " (warning) } }
                }
                @for finding in findings { (finding_case(finding)) }
                @for (passes, tally) in &summary.by_passes {
                    testcase classname="passes" name={ (passes) " ran" } {
                        system-out { (tally.cases) " cases, " (tally.changed) " changed, " (tally.undecided()) " undecided" }
                    }
                }
            }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", printable(&suites.into_string()))
}

fn finding_case(shown: &Shown) -> Markup {
    let (entry, filed) = (&shown.group.entry, &shown.filed);
    html! {
        testcase classname="findings" name=(entry.id) {
            @if let Some(excuse) = entry.excuse() {
                skipped message=(excuse) {}
            } @else {
                failure type=(entry.expect) message=(entry.headline) {
                    (entry.command()) "\n\n" (filed.reproducer) "\n" (filed.evidence)
                }
            }
        }
    }
}
