//! One run of cuobjdump, read line by line.

use std::ops::ControlFlow;
use std::path::Path;

use fatconf_process::{Ending, Limits, ToolCommand};

use crate::recording::Exit;
use crate::{Error, Result};

/// The signal for a file that has reached its limit, on Linux.
const SIGXFSZ: i32 = 25;

pub struct Finished {
    pub exit: Exit,
    pub stderr: String,
}

/// A run that may read `input` and write in `folder`.
pub struct Invocation<'a> {
    pub program: &'a Path,
    pub folder: &'a Path,
    pub input: Option<&'a Path>,
    pub limits: Limits,
}

impl Invocation<'_> {
    /// Hands each line of the output to `on_line`. An error from there stops the run.
    pub fn run(
        &self,
        arguments: &[&str],
        mut on_line: impl FnMut(&str) -> Result<()>,
    ) -> Result<Finished> {
        let mut command = ToolCommand::new(self.program, self.folder);
        command.args(arguments);
        if let Some(input) = self.input {
            command.may_read(input);
        }
        let ran = command.run_lines(&self.limits, |line| {
            (on_line(&String::from_utf8_lossy(line)))
                .map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        let finished = match ran {
            Ok(ControlFlow::Continue(finished)) => finished,
            Ok(ControlFlow::Break(error)) => return Err(error),
            Err(source) => {
                let program = self.program.to_owned();
                return Err(Error::Run { program, source });
            }
        };
        let arguments = arguments.join(" ");
        // Meeting a limit of ours is no fact about the input, so it must not be recorded as one.
        let (what, bytes) = match finished.ending {
            Ending::TimedOut(limit) => return Err(Error::TimedOut { arguments, limit }),
            Ending::TooMuchOutput(bytes) => ("one line of output", bytes),
            Ending::Signalled(SIGXFSZ) => ("one file", self.limits.file_bytes.unwrap_or_default()),
            ending => {
                return Ok(Finished {
                    exit: match ending {
                        Ending::Exited(code) => Exit::Code(code),
                        _ => Exit::Crashed,
                    },
                    stderr: String::from_utf8_lossy(&finished.stderr).into_owned(),
                });
            }
        };
        Err(Error::OverLimit {
            arguments,
            what,
            bytes,
        })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::time::Duration;

    use fatconf_process::ScratchDir;

    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    fn run_script(script: &str, limits: Limits) -> Result<(Finished, Vec<String>)> {
        let (home, folder) = (ScratchDir::new().unwrap(), ScratchDir::new().unwrap());
        let program = home.path().join("cuobjdump");
        fs::write(&program, format!("#!/bin/sh\n{script}")).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        let invocation = Invocation {
            program: &program,
            folder: folder.path(),
            input: None,
            limits,
        };
        let mut lines = Vec::new();
        let finished = invocation.run(&["-x"], |line| {
            lines.push(line.to_owned());
            Ok(())
        })?;
        Ok((finished, lines))
    }

    #[test]
    fn output_errors_and_status_are_kept_apart() {
        let script = "echo a; echo oops >&2; printf b; exit 3";
        let (finished, lines) = run_script(script, Limits::new(AMPLE)).unwrap();
        assert_eq!(lines, ["a", "b"]);
        assert_eq!(finished.stderr, "oops\n");
        assert_eq!(finished.exit, Exit::Code(3));
    }

    #[test]
    fn a_program_that_hangs_is_stopped() {
        for script in ["exec sleep 600", "exec sleep 600 >&-"] {
            let result = run_script(script, Limits::new(Duration::from_millis(20)));
            assert!(matches!(result, Err(Error::TimedOut { .. })), "{script}");
        }
    }

    #[test]
    fn meeting_a_limit_is_an_error_and_no_refusal() {
        let mut limits = Limits::new(AMPLE);
        (limits.file_bytes, limits.output_bytes) = (Some(1000), 2000);
        for (script, words) in [
            ("exec yes >payload", "1000 bytes in one file"),
            ("yes | tr -d '\\n'", "2000 bytes in one line of output"),
        ] {
            let message = run_script(script, limits).err().unwrap().to_string();
            assert_eq!(
                message,
                format!("`cuobjdump -x` went over the limit of {words}")
            );
        }
    }
}
