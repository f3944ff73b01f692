//! What a tool can and cannot reach. Each canary is a file or a port of the test's own.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::ops::ControlFlow;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fatconf_process::{Finished, Limits, OwnTmp, ScratchDir, ToolCommand, confinement};

fn run_script(script: &str, set_up: impl FnOnce(&mut ToolCommand, &Path)) -> Finished {
    let folder = ScratchDir::new().unwrap();
    let program = folder.path().join("tool");
    fs::write(&program, format!("#!/bin/bash\n{script}")).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = ToolCommand::new(&program, folder.path());
    set_up(&mut command, folder.path());
    (command.run(&Limits::for_tool(Duration::from_secs(60)))).unwrap()
}

fn succeeds(script: &str) -> bool {
    run_script(script, |_, _| {}).succeeded()
}

fn canary() -> (ScratchDir, PathBuf) {
    let folder = ScratchDir::new().unwrap();
    let file = folder.path().join("canary");
    fs::write(&file, "tweet").unwrap();
    (folder, file)
}

#[test]
fn the_environment_is_built_from_nothing() {
    let script = "unset PWD SHLVL OLDPWD; compgen -e | xargs";
    assert_eq!(
        run_script(script, |_, _| {}).message(),
        "LC_ALL PATH TMPDIR"
    );
}

#[test]
fn a_search_path_cannot_lead_to_the_tools_folder() {
    let searched = |folders: &[&str]| {
        let finished = run_script("echo ${SEARCHED-unset}", |command, _| {
            command.search_path("SEARCHED", folders.iter().map(PathBuf::from));
        });
        finished.message()
    };
    assert_eq!(
        searched(&["/a", "", ".", "b", "/proc/self/cwd", "/c;", "/d"]),
        "/a:/d"
    );
    assert_eq!(searched(&[""]), "unset");
}

#[test]
fn other_files_are_out_of_reach_exactly_where_confinement_says_so() {
    let (folder, file) = canary();
    let (folder, file) = (folder.path().display(), file.display());
    assert!(succeeds("mkdir a && echo >a/b && cat a/b >/dev/null"));
    for script in [
        format!("cat '{file}'"),
        format!("ln -s '{file}' link && cat link"),
        format!("ls '{folder}'"),
        format!("echo >>'{file}'"),
        format!("echo >'{folder}/new'"),
        format!("rm '{file}'"),
    ] {
        assert_eq!(succeeds(&script), confinement().is_err(), "{script}");
    }
}

#[test]
fn what_may_be_read_may_not_be_written() {
    let (_folder, file) = canary();
    let finished = run_script(r#"cat "$1" && echo >>"$1""#, |command, _| {
        command.may_read(&file).args([&file]);
    });
    assert_eq!(finished.stdout, b"tweet");
    assert_eq!(finished.succeeded(), confinement().is_err());
}

#[test]
fn no_tcp_connection_is_opened() {
    // SAFETY: with this flag the call only returns Landlock's version.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_u64, 0_u64, 1) };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let is_enforced = confinement().is_ok() && version >= 4;
    assert_eq!(
        succeeds(&format!("exec 3<>/dev/tcp/127.0.0.1/{port}")),
        !is_enforced
    );
}

#[test]
fn a_tmp_of_its_own_has_the_given_path_and_no_other_files() {
    let (shown, _) = canary();
    let (tmp, mount_point) = {
        let tmp = ScratchDir::new().unwrap();
        let mount_point = tmp.path().join("shown");
        fs::create_dir(&mount_point).unwrap();
        (tmp, mount_point)
    };
    let mut command = ToolCommand::new("/bin/sh".as_ref(), tmp.path());
    command.args(["-c", "pwd -P; echo /tmp/* /tmp/*/*; echo >made"]);
    let own = OwnTmp::new(tmp.path(), "/tmp".as_ref()).showing(shown.path(), &mount_point);
    command.in_own_tmp(own);
    let finished = command.run(&Limits::new(Duration::from_secs(60)));
    assert_eq!(finished.is_ok(), OwnTmp::is_available(), "{finished:?}");
    if let Ok(finished) = finished {
        assert_eq!(finished.message(), "/tmp\n/tmp/shown /tmp/shown/canary");
        assert!(tmp.path().join("made").exists());
        assert!(!mount_point.join("canary").exists());
    }
}

#[test]
fn a_tool_that_is_read_by_line_is_confined_and_its_caller_is_not() {
    let ((_canary, file), folder) = (canary(), ScratchDir::new().unwrap());
    let mut command = ToolCommand::new("/bin/cat".as_ref(), folder.path());
    command.args([&file]);
    let limits = Limits::for_tool(Duration::from_secs(60));
    let read = command.run_lines(&limits, |line| ControlFlow::Break(line.to_vec()));
    assert_eq!(read.unwrap().is_break(), confinement().is_err());
    assert_eq!(fs::read(file).unwrap(), b"tweet");
}
