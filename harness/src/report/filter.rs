//! Narrows the findings of the page by pass, kind and standing. Radio buttons and CSS do it, so the page needs no script.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};

use super::Shown;

type Facet = for<'a> fn(&'a Shown) -> &'a str;

const FACETS: [(&str, Facet); 3] = [
    ("pass", |shown| &shown.group.entry.passes),
    ("kind", |shown| &shown.group.entry.expect),
    ("standing", |shown| shown.standing()),
];

/// For each facet, the values that findings have, and how many have each. Ids and classes hold only their numbers.
pub(super) struct Filter<'a>([BTreeMap<&'a str, usize>; FACETS.len()]);

impl<'a> Filter<'a> {
    pub fn new(findings: &'a [Shown]) -> Self {
        Self(FACETS.map(|(_, facet)| {
            let mut counts = BTreeMap::new();
            findings.iter().for_each(|shown| *counts.entry(facet(shown)).or_default() += 1);
            counts
        }))
    }

    pub fn classes(&self, shown: &Shown) -> String {
        let class = |((name, facet), values): ((&str, Facet), &BTreeMap<&str, usize>)| {
            format!("{name}-{}", values.range(..facet(shown)).count())
        };
        FACETS.into_iter().zip(&self.0).map(class).collect::<Vec<_>>().join(" ")
    }

    pub fn style(&self) -> PreEscaped<String> {
        let ids = FACETS
            .iter()
            .zip(&self.0)
            .flat_map(|((name, _), values)| (0..values.len()).map(move |at| format!("{name}-{at}")));
        PreEscaped(
            ids.map(|id| format!("body:has(#{id}:checked) .finding:not(.{id}) {{ display: none; }}\n")).collect(),
        )
    }

    pub fn controls(&self) -> Markup {
        html! {
            @for ((name, _), values) in FACETS.iter().zip(&self.0).filter(|(_, values)| values.len() > 1) {
                fieldset.filter {
                    legend { "By " (name) }
                    label { input type="radio" name=(name) checked; "all" }
                    @for (at, (value, count)) in values.iter().enumerate() {
                        label { input type="radio" name=(name) id={ (name) "-" (at) }; (value) " " span.quiet { (count) } }
                    }
                }
            }
        }
    }
}
