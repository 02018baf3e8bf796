//! Colour for text that is already fit to print: verdicts, diffs, marked steps, errors and warnings.

use std::sync::LazyLock;

use console::Style;
use regex_lite::{Captures, Regex};

static NOTABLE: LazyLock<Regex> = LazyLock::new(|| {
    let verdicts = "(?<good>correct|bounded)|(?<bad>incorrect|hang|crash)|(?<open>unknown|unsupported)";
    let forms = [
        &format!(r#"^(?:@"[^"]*"|[^\s:][^:\n]*): (?:{verdicts})\b"#),
        "^(?<error>error:)",
        "^(?<warning>warning:)",
        "^ +(?<removed>-.*)",
        r"^ +(?<added>\+.*)",
        r"(?:^ +|\|  )(?<marked>> [^|\n]*[^|\s])",
    ];
    Regex::new(&format!("(?m){}", forms.join("|"))).expect("it is valid")
});

pub fn painted(text: &str) -> String {
    let plain = Style::new().force_styling(true);
    let styles = [
        (&["good", "added"][..], plain.clone().green()),
        (&["bad", "error"], plain.clone().red().bold()),
        (&["removed"], plain.clone().red()),
        (&["open", "warning"], plain.clone().yellow()),
        (&["marked"], plain.bold()),
    ];
    let paint = |found: &Captures| {
        let whole = found.get(0).expect("it is a match");
        let part =
            styles.iter().find_map(|(groups, style)| Some((groups.iter().find_map(|it| found.name(it))?, style)));
        part.map_or(whole.as_str().to_owned(), |(part, style)| {
            format!("{}{}", &text[whole.start()..part.start()], style.apply_to(part.as_str()))
        })
    };
    NOTABLE.replace_all(text, paint).into_owned()
}
