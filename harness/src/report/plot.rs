//! Findings and distinct rewrites over time, as inline SVG.

use maud::{Markup, html};

use crate::campaign::Summary;

/// The edges of the area within the axes, in a drawing of 560 by 230.
const LEFT: f64 = 60.0;
const RIGHT: f64 = 535.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 200.0;

pub(super) fn plots(summary: &Summary) -> Markup {
    let end = summary.time.as_secs_f64().max(1e-3);
    let counted = summary.groups().into_iter().filter(|group| group.count > 0 && group.entry.known().is_none());
    let mut times: Vec<f64> = counted.map(|group| group.first_seen.min(end)).collect();
    times.sort_by(f64::total_cmp);
    let steps = times.iter().zip(0..).flat_map(|(&time, before)| [(time, before), (time, before + 1)]);
    let findings: Vec<(f64, u64)> = steps.chain([(end, times.len() as u64)]).collect();
    html! {
        div.sides {
            (plot("Distinct findings, without the known-unsound", &findings, end))
            (plot("Distinct rewrites", &summary.timeline, end))
        }
    }
}

fn plot(title: &str, points: &[(f64, u64)], end: f64) -> Markup {
    let last = points.last().map_or(0, |point| point.1);
    let step = round_step(last as f64).max(1.0);
    let top = (last as f64 / step).ceil().max(1.0) * step;
    let (unit, name) =
        [(3600.0, "h"), (60.0, "min")].into_iter().find(|(unit, _)| end >= 3.0 * unit).unwrap_or((1.0, "s"));
    let x = |seconds: f64| (LEFT + (RIGHT - LEFT) * seconds / end).round();
    let y = |count: f64| (BOTTOM - (BOTTOM - TOP) * count / top).round();
    let line: Vec<String> =
        [(0.0, 0)].iter().chain(points).map(|&(at, count)| format!("{},{}", x(at), y(count as f64))).collect();
    html! {
        figure {
            figcaption { (title) ": " (last) }
            svg viewBox="0 0 560 230" role="img" aria-label={ (title) " over time, ending at " (last) } {
                @for count in ticks(step, top) {
                    line x1=(LEFT) x2=(RIGHT) y1=(y(count)) y2=(y(count)) {}
                    text x=(LEFT - 8.0) y=(y(count) + 4.0) text-anchor="end" { (count) }
                }
                @for time in ticks(round_step(end / unit), end / unit) {
                    text x=(x(time * unit)) y=(BOTTOM + 20.0) text-anchor="middle" { (time) " " (name) }
                }
                polyline points=(line.join(" ")) {}
            }
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that covers `range` in five steps.
fn round_step(range: f64) -> f64 {
    let least = range.max(1e-3) / 5.0;
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
}

fn ticks(step: f64, end: f64) -> impl Iterator<Item = f64> {
    (0..).map(move |index| (f64::from(index) * step * 1e4).round() / 1e4).take_while(move |tick| *tick <= end)
}
