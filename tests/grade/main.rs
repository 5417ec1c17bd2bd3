//! `table` and `grade`, as a teacher runs them.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod assignments;
#[cfg(target_os = "linux")]
mod classes;
#[cfg(target_os = "linux")]
mod confinement;
#[cfg(unix)]
mod downloads;
#[cfg(unix)]
mod gradescope;
mod handouts;
mod marks;
#[cfg(target_os = "linux")]
mod parts;
#[cfg(unix)]
mod programs;
#[cfg(target_os = "linux")]
mod records;
mod sheets;
mod tables;
#[cfg(unix)]
mod toolchains;
mod transcripts;
#[cfg(target_os = "linux")]
mod uploads;

use common::Run;
use serde_json::Value;

/// The checks of a JSON report that have this status.
fn named(report: &Value, status: &str) -> Vec<String> {
    let checks = report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == status);
    checks.map(|check| check["name"].as_str().unwrap().to_owned()).collect()
}

fn examples(report: &Value) -> Vec<String> {
    let examples = report["checks"].as_array().unwrap().iter().flat_map(|check| check["examples"].as_array().unwrap());
    examples.map(|example| example.as_str().unwrap().to_owned()).collect()
}

/// Asserts that a run with `--json` passed, and gives its report.
#[track_caller]
fn assert_passes(run: &Run) -> Value {
    assert_eq!(run.status, Some(0), "{run:?}");
    let report = run.json();
    assert_eq!((&report["passed"], &report["score"]), (&true.into(), &1.0.into()), "{report:#}");
    report
}

/// Asserts that a short table or transcript had no fault, and so lost only the marks for what it did not show.
#[track_caller]
fn assert_right_so_far(run: &Run) -> Value {
    let report = run.json();
    assert_eq!(named(&report, "failed"), [""; 0], "{report:#}");
    assert!(run.status == Some(1) && report["score"].as_f64() < Some(1.0), "{report:#}");
    assert!(report["moves"].as_u64() > Some(0) && report["unseen"][0].is_string(), "{report:#}");
    report
}

/// Asserts that exactly these checks failed, and that an example has `words`.
#[track_caller]
fn assert_fails(run: &Run, checks: &[&str], words: &str) -> Value {
    assert_eq!(run.status, Some(1), "{run:?}");
    let report = run.json();
    assert_eq!(named(&report, "failed"), checks, "{report:#}");
    assert!(examples(&report).iter().any(|example| example.contains(words)), "no {words:?} in {report:#}");
    report
}

/// The path of `pupil.rs`, compiled.
#[cfg(unix)]
fn pupil() -> &'static str {
    static PATH: std::sync::OnceLock<String> = std::sync::OnceLock::new();
    PATH.get_or_init(|| {
        // Built apart and then renamed, since a test runner may give each test a process of its own.
        let folder = tempfile::TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (built, path) = (folder.path().join("pupil"), concat!(env!("CARGO_TARGET_TMPDIR"), "/pupil"));
        let mut rustc = std::process::Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--edition=2024", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/grade/pupil.rs"), "-o"]).arg(&built);
        assert!(rustc.status().unwrap().success());
        std::fs::rename(built, path).unwrap();
        path.to_owned()
    })
}
