//! What a submission can and cannot reach. Every file and socket here is one that the test has made.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use crate::common::{Folder, Run};
use crate::{assert_passes, pupil};

/// A class of two, in which Bob has a right table and Ann has `script`.
fn class(script: &str) -> Folder {
    let folder = Folder::new();
    ["class/ann", "class/bob", "lib"].iter().for_each(|name| fs::create_dir_all(folder.path(name)).unwrap());
    let table = folder.run("table hundred").stdout;
    ["class/bob/moves.csv", "lib/all.csv"].iter().for_each(|name| folder.write(name, &table));
    folder.write("class/ann/go.sh", script.replace('@', folder.path("").to_str().unwrap()));
    folder
}

fn build(folder: &Folder, options: &[&str]) -> Run {
    let line = ["grade", "hundred", "--json", "--submission=class/ann", "--table=moves.csv", "--build=bash go.sh"];
    folder.run_with(&[&line, options].concat(), "")
}

#[test]
fn a_classmates_work_cannot_be_read_nor_shown_to_the_grader() {
    for script in
        ["cp @class/bob/moves.csv .", "ln -s @class/bob/moves.csv .", "ln @class/bob/moves.csv .", "mkfifo moves.csv"]
    {
        let folder = class(script);
        let run = build(&folder, &[]);
        assert!(run.status == Some(2) || run.json()["score"] == 0.0, "{script}: {run:?}");
        if script.contains("bob") {
            assert_passes(&build(&folder, &["--unconfined"]));
        }
    }
}

#[test]
fn a_build_and_a_run_change_nothing_outside() {
    let script = "for file in @class/bob/moves.csv @class/ann/go.sh @lib/all.csv; do
            echo spoilt >> $file; chmod 000 $file; truncate -s 0 $file; mv $file $file.old; rm -f $file
        done 2>/dev/null
        mkdir @class/cy 2>/dev/null; echo own > file && echo own > $TMPDIR/file && chmod +x file && test -x file";
    let folder = class(script);
    let state = || {
        let names = ["class/bob/moves.csv", "class/ann/go.sh", "lib/all.csv"];
        names.map(|name| (folder.read(name), folder.path(name).metadata().unwrap().permissions().mode()))
    };
    let (before, run) = (state(), format!("bash go.sh && exec {}", pupil()));
    let line = "grade hundred --json --timeout=60 --max-moves=6000 --submission=class/ann --allow-read=lib".split(' ');
    assert_passes(&folder.run_with(&Vec::from_iter(line.chain(["--build=bash go.sh", "--", "sh", "-c", &run])), ""));
    assert!(state() == before && !folder.path("class/cy").exists());
}

#[test]
fn what_the_teacher_names_can_be_read_but_never_the_class() {
    let folder = class("cp @lib/all.csv moves.csv");
    build(&folder, &[]).assert_refused(&["Permission denied", "--allow-read"]);
    assert_passes(&build(&folder, &["--allow-read=lib"]));
    let named = format!("--build=sh -c 'cat <{} >moves.csv'", folder.path("lib/all.csv").display());
    assert_passes(
        &folder.run_with(&["grade", "hundred", "--json", "--submission=class/ann", "--table=moves.csv", &named], ""),
    );
    build(&folder, &["--allow-read=nowhere"]).assert_refused(&["nowhere"]);

    let folder = class("cp @class/bob/moves.csv .");
    folder.write("class/bob/go.sh", "");
    let line = [
        "grade",
        "hundred",
        "--json",
        "--table=moves.csv",
        "--build=bash go.sh",
        "--allow-read=.",
        "--each",
        "class/ann",
        "class/bob",
    ];
    let class = folder.run_with(&line, "").json();
    assert_eq!([0, 1].map(|place| &class["submissions"][place]["status"]), ["ungraded", "passed"], "{class:#}");
}

#[test]
fn there_is_no_network() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let [tcp, udp] = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let unix = "python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect(\"@socket\")'".to_owned();
    for send in [format!("echo > /dev/tcp/127.0.0.1/{tcp}"), format!("echo > /dev/udp/127.0.0.1/{udp}"), unix] {
        let folder = class(&format!("{send} && cp @lib/all.csv moves.csv"));
        let _listener = UnixListener::bind(folder.path("socket")).unwrap();
        build(&folder, &["--allow-read=lib"]).assert_refused(&["Permission denied"]);
        assert_passes(&build(&folder, &["--unconfined"]));
    }
}

#[test]
fn a_system_that_cannot_confine_is_refused() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let folder = class("cp @lib/all.csv moves.csv");
    // A filter is inherited, so this thread's children find a kernel without Landlock.
    let without_landlock = || {
        let (calls, arch) =
            ([(libc::SYS_landlock_create_ruleset, Vec::new())], std::env::consts::ARCH.try_into().unwrap());
        let filter =
            SeccompFilter::new(calls.into(), SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32), arch);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        build(&folder, &[]).assert_refused(&["cannot confine", "--unconfined"]);
        assert_passes(&build(&folder, &["--unconfined"]));
        assert_passes(&folder.run("grade hundred --json --submission=class/bob --table=moves.csv"));
    };
    std::thread::scope(|scope| scope.spawn(without_landlock).join().unwrap());
}
