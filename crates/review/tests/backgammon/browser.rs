//! The report in a real browser. Run it with `cargo test -p oihan-review -- --ignored`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{MATCH, review};

/// Opens the report at one turn, presses keys in it, and lists the steps that are visible after
/// each.
const DRIVER: &str = r#"<iframe src="report.html#game-1-turn-2"></iframe>
<script>
onload = () => {
  const report = frames[0].document;
  const seen = ["Shift", "n", "ArrowRight", "ArrowRight", "P", "ArrowLeft"].map((key) => {
    report.dispatchEvent(new KeyboardEvent("keydown", { key }));
    const steps = [...report.querySelectorAll(".step")];
    return steps.filter((step) => step.checkVisibility()).map((step) => step.id);
  });
  document.body.textContent = seen.join(" ");
};
</script>"#;

const FLAGS: [&str; 9] = [
    "--headless",
    "--dump-dom",
    "--allow-file-access-from-files",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
];

/// Chromium does not start as root unless its sandbox is off.
#[cfg(unix)]
fn is_root(own_folder: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&own_folder.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}

#[test]
#[ignore = "needs chromium on the PATH"]
fn the_keys_step_through_turns_and_mistakes() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    fs::write(folder.join("report.html"), review(MATCH).to_html()).unwrap();
    fs::write(folder.join("driver.html"), DRIVER).unwrap();

    let output = Command::new("chromium")
        .args(FLAGS)
        .args(is_root(folder).then_some("--no-sandbox"))
        .arg(format!(
            "--user-data-dir={}",
            folder.join("profile").display()
        ))
        .arg(folder.join("driver.html"))
        .output()
        .unwrap();

    let page = String::from_utf8_lossy(&output.stdout);
    let steps = ["turn-2", "turn-3", "turn-4", "end", "turn-4", "turn-3"];
    let expected = steps.map(|step| format!("game-1-{step}")).join(" ");
    assert!(page.contains(&expected), "{page}");
}
