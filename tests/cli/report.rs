//! Merging campaigns, and the reports.

use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::{Sandbox, assert_has, lacks};

/// A name that would be markup in each format.
const HOSTILE: &str = "</pre><img id=injected src=x>]]>&lt;```|$(touch injected)";

fn summary(rows: &[Value]) -> &Value {
    &rows.last().unwrap()["summary"]
}

#[test]
fn shards_merge_into_the_whole_campaign() {
    if lacks(&["19"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let seeds = "--seeds gep-phi-keeps-inbounds.ll ".repeat(3);
    let line = format!("fuzz --llvm 19 {seeds} --passes instcombine --seed 1 --cases 9 --smt-to 10 --no-reduce");
    let whole = sandbox.json(1, &line);
    (1..=3).for_each(|shard| drop(sandbox.run(1, &format!("{line} --shard {shard}/3 --out shards/{shard}"))));
    let merged = sandbox.json(1, "report shards shards/2 --out merged");
    for key in ["passes", "cases", "rewrites", "findings", "troubles"] {
        assert_eq!(summary(&merged)[key], summary(&whole)[key], "{key}");
    }
    for key in ["id", "count", "case"] {
        assert_eq!(merged[0]["finding"][key], whole[0]["finding"][key], "{key}");
    }
    assert_has(sandbox.run(1, "report shards/1 shards/2").stderr, "error: only 2 of the 3 shards");
    assert_has(sandbox.run(2, "report shards --out gepard-out").stderr, "gepard-out holds a campaign");
    assert_has(sandbox.run(2, "report merged/findings").stderr, "holds no campaign");
}

/// What a program prints, or `None` if the test has to be skipped for lack of it.
fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().inspect_err(|error| {
        assert!(env::var_os("GEPARD_NO_SKIP").is_none(), "{command:?}: {error}");
        println!("skipped: {command:?}: {error}");
    });
    let output = output.ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

/// Frames the report, and writes down what the browser made of it.
const PROBE: &str = r#"<iframe src="gepard-out/report.html" width="1200" height="900"></iframe><script>
onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  const [source, result] = all('#findings pre').map(listing => listing.getBoundingClientRect());
  const seen = JSON.stringify({
    sections: all('section').map(section => section.id),
    active: all('script, img, link, iframe, [src], [href]').length,
    beside: source.top == result.top && source.right <= result.left,
    overflows: page.documentElement.scrollWidth > frames[0].innerWidth,
    source: all('#findings pre')[0].textContent,
    command: all('.command')[0].textContent,
    plots: all('polyline').filter(line => line.getBoundingClientRect().height > 100).length,
  });
  document.body.textContent = seen.replace(/[<>&]/g, it => `\\u00${it.charCodeAt().toString(16)}`);
}</script>"#;

#[test]
fn the_reports_show_a_finding_and_its_names_stay_text() {
    if lacks(&["19"]) {
        return;
    }
    let sandbox = Sandbox::with(&[("probe.html", PROBE)]);
    let input = sandbox.read("gep-phi-keeps-inbounds.ll");
    let name = input.split_once("define ").unwrap().1.split(['@', '(']).nth(1).unwrap();
    fs::write(sandbox.path("named.ll"), input.replace(&format!("@{name}("), &format!("@\"{HOSTILE}\"("))).unwrap();
    let (library, link) = (gepard_llvm::Llvm::open(Some("19"), &Default::default()).unwrap(), "it's$(false);.so");
    std::os::unix::fs::symlink(library.path(), sandbox.path(link)).unwrap();
    sandbox.run(1, &format!("fuzz --llvm {link} --seeds named.ll --cases 1 --no-reduce"));

    let markdown = sandbox.read("gepard-out/summary.md");
    assert_has(&markdown, "````llvm\n");
    assert_has(&markdown, r"\</pre\>\<img id=injected src=x\>\]\]\>\&lt;\`\`\`\|\$(touch injected)");
    let failure = "import sys, xml.dom.minidom as x; print(x.parse(sys.argv[1]).getElementsByTagName('failure')[0].firstChild.data)";
    let Some(failure) =
        output_of(Command::new("python3").args(["-c", failure]).arg(sandbox.path("gepard-out/junit.xml")))
    else {
        return;
    };
    assert_has(&failure, HOSTILE);

    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"]);
    chromium.args((fs::metadata(sandbox.path("")).unwrap().uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display())).arg(sandbox.path("probe.html"));
    let Some(dom) = output_of(&mut chromium) else { return };
    let body = dom.split_once("<body>").unwrap().1.split_once("</body>").unwrap().0;
    let seen: Value = serde_json::from_str(body).unwrap();
    assert_eq!(seen["sections"], serde_json::json!(["findings", "passes", "time"]));
    assert!(
        seen["active"] == 0 && seen["beside"] == true && seen["overflows"] == false && seen["plots"] == 2,
        "{seen}"
    );
    assert_has(seen["source"].as_str().unwrap(), HOSTILE);

    let script = format!("gepard() {{ \"$0\" \"$@\" --quiet; }}; {}", seen["command"].as_str().unwrap());
    let mut shell = Command::new("sh");
    let ran =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_gepard")]).current_dir(sandbox.path("gepard-out")).output();
    assert_has(String::from_utf8(ran.unwrap().stdout).unwrap(), ": incorrect");
}
