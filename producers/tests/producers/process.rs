//! Running other programs.

use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use fatconf_producers::process::{self, Ending, Finished, Limits, ScratchDir};

const AMPLE: Duration = Duration::from_secs(60);

fn sh(script: &str, limits: Limits) -> Finished {
    process::run(Command::new("sh").args(["-c", script]), &limits).unwrap()
}

#[test]
fn status_and_both_streams_are_kept() {
    let finished = sh("cat; echo out; echo err >&2; exit 3", Limits::new(AMPLE));
    assert_eq!(finished.ending, Ending::Exited(3));
    assert_eq!(
        (&*finished.stdout, &*finished.stderr),
        (&b"out\n"[..], &b"err\n"[..])
    );
}

#[test]
fn a_signal_is_named() {
    let ending = sh("kill -SEGV $$", Limits::new(AMPLE)).ending;
    assert_eq!(ending.to_string(), "was killed by signal 11 (SIGSEGV)");
}

#[test]
fn a_hang_is_stopped_even_with_its_pipes_closed() {
    let time = Duration::from_millis(50);
    for script in ["sleep 600", "exec >&- 2>&-; sleep 600"] {
        assert_eq!(sh(script, Limits::new(time)).ending, Ending::TimedOut(time));
    }
}

#[test]
fn endless_output_is_stopped() {
    let mut limits = Limits::new(AMPLE);
    limits.output_bytes = 1000;
    let finished = sh("yes", limits);
    assert_eq!(finished.ending, Ending::TooMuchOutput(1000));
    assert_eq!(finished.stdout.len(), 1000);
    assert!(finished.message().ends_with("y\n(480 more lines)"));
}

#[test]
fn a_file_cannot_outgrow_its_limit() {
    let folder = ScratchDir::new().unwrap();
    let file = folder.path().join("big");
    let mut limits = Limits::new(AMPLE);
    limits.file_bytes = Some(1000);
    assert!(!sh(&format!("yes >'{}'", file.display()), limits).succeeded());
    assert_eq!(file.metadata().unwrap().len(), 1000);
    drop(folder);
    assert!(!file.exists());
}

#[test]
fn what_a_program_leaves_running_is_killed() {
    let finished = sh("sleep 600 & echo $!", Limits::new(AMPLE));
    assert!(finished.succeeded());
    let stat = format!("/proc/{}/stat", finished.message());
    let is_dead = || fs::read_to_string(&stat).map_or(true, |stat| stat.contains(") Z "));
    let mut polls = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(polls.any(|_| is_dead()));
}
