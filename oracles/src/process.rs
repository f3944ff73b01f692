//! One child process, read line by line under a time limit.

use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::limits::MAX_STDERR_BYTES;
use crate::{Error, Result};

pub struct Finished {
    pub status: ExitStatus,
    pub stderr: String,
}

/// Runs the command and hands each line of its output to `on_line`. An error from there stops it.
pub fn run(
    mut command: Command,
    limit: Duration,
    on_line: impl FnMut(&str) -> Result<()>,
) -> Result<Finished> {
    let program = PathBuf::from(command.get_program());
    let failed = |source| Error::Run {
        program: program.clone(),
        source,
    };
    let arguments: Vec<_> = command.get_args().map(|a| a.to_string_lossy()).collect();
    let arguments = arguments.join(" ");

    let (child, stdout, stderr) = spawn(&mut command).map_err(failed)?;
    // The command holds the pipe's writing end, and the reader waits for every such end to close.
    drop(command);
    let (output_ended, wait_for_output) = mpsc::channel();
    let (read, status) = thread::scope(|scope| {
        let watchdog = scope.spawn(move || wait(child, limit, &wait_for_output));
        let read = read_lines(stdout, on_line, failed);
        // The watchdog has gone if the time is up.
        let _ = output_ended.send(());
        (read, watchdog.join().expect("the watchdog does not panic"))
    });
    read?;
    Ok(Finished {
        status: (status.map_err(failed)?).ok_or(Error::TimedOut { arguments, limit })?,
        stderr: read_end(stderr).map_err(failed)?,
    })
}

fn spawn(command: &mut Command) -> io::Result<(Child, PipeReader, File)> {
    let (reader, writer) = io::pipe()?;
    let stderr = tempfile::tempfile()?;
    command
        .stdin(Stdio::null())
        .stdout(writer)
        .stderr(stderr.try_clone()?);
    Ok((command.spawn()?, reader, stderr))
}

fn read_lines(
    stdout: PipeReader,
    mut on_line: impl FnMut(&str) -> Result<()>,
    failed: impl Fn(io::Error) -> Error,
) -> Result<()> {
    for line in BufReader::new(stdout).split(b'\n') {
        on_line(&String::from_utf8_lossy(&line.map_err(&failed)?))?;
    }
    Ok(())
}

/// The child's status, or `None` if it had to be killed.
fn wait(
    mut child: Child,
    limit: Duration,
    output_ended: &Receiver<()>,
) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    let _ = output_ended.recv_timeout(limit);
    let mut pause = Duration::from_micros(100);
    while started.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(50));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

fn read_end(mut file: File) -> io::Result<String> {
    let start = file.metadata()?.len().saturating_sub(MAX_STDERR_BYTES);
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn output_errors_and_status_are_kept_apart() {
        let mut lines = Vec::new();
        let script = shell("echo a; echo oops >&2; printf b; exit 3");
        let finished = run(script, Duration::from_secs(60), |line| {
            lines.push(line.to_owned());
            Ok(())
        });
        let finished = finished.unwrap();
        assert_eq!(lines, ["a", "b"]);
        assert_eq!(finished.stderr, "oops\n");
        assert_eq!(finished.status.code(), Some(3));
    }

    #[test]
    fn a_program_that_hangs_is_stopped() {
        for script in ["exec sleep 600", "exec sleep 600 >&-"] {
            let result = run(shell(script), Duration::from_millis(20), |_| Ok(()));
            assert!(matches!(result, Err(Error::TimedOut { .. })), "{script}");
        }
    }
}
