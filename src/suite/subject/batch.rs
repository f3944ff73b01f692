//! Subjects that stay running between inputs.

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fatconf_process::{Dialogue, Ending, Finished, Limits};
use serde_json::Value;

use super::Reply;
use super::allowance::Allowance;
use crate::suite::files::ScratchFile;
use crate::suite::{Error, limits};

/// The copies of one command.
#[derive(Debug, Default)]
pub(super) struct Batch {
    idle: Mutex<Vec<Dialogue>>,
    /// Whether it has answered in time, or was already tested for holding its answers back.
    is_known_to_flush: AtomicBool,
}

impl Batch {
    pub fn ask(
        &self,
        words: &[String],
        file: &ScratchFile,
        time: Duration,
        allowance: Allowance,
    ) -> Result<Reply, Error> {
        let path = file.path().as_os_str().as_encoded_bytes();
        if path.contains(&b'\n') {
            let why = "has a line break, so a batch subject cannot be given it; change TMPDIR";
            return Err(Error::Invalid(format!("{:?} {why}", file.path())));
        }
        let cannot_run = Error::io("run", Path::new(&words[0]));
        let mut limits = Limits::new(time);
        limits.output_bytes = allowance.bytes;
        let start = || {
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]);
            Dialogue::start(command, &limits)
        };
        loop {
            let waiting = self.take_idle();
            let is_new = waiting.is_none();
            let mut copy = waiting.map_or_else(start, Ok).map_err(&cannot_run)?;
            match copy.ask(path, &limits).map_err(&cannot_run)? {
                Ok(line) => return Ok(self.take_answer(copy, &line, file, allowance)),
                // It retired after its last answer, before it could read this question.
                Err(ended) if !is_new && ended.succeeded() && ended.stdout.is_empty() => {}
                Err(ended) => {
                    if matches!(ended.ending, Ending::TimedOut(_))
                        && !self.is_known_to_flush.swap(true, Ordering::Relaxed)
                    {
                        refuse_if_buffered(copy, start, path, &limits)?;
                    }
                    return Ok(failure(ended, file));
                }
            }
        }
    }

    /// A copy that has printed more than its answers is dropped, or the next input would be blamed.
    fn take_idle(&self) -> Option<Dialogue> {
        let mut copies = std::iter::from_fn(|| self.idle().pop());
        copies.find_map(|mut copy| copy.is_waiting().then_some(copy))
    }

    fn take_answer(
        &self,
        copy: Dialogue,
        line: &[u8],
        file: &ScratchFile,
        allowance: Allowance,
    ) -> Reply {
        self.is_known_to_flush.store(true, Ordering::Relaxed);
        let reply = Reply::parse(line, allowance, |cause| {
            let start = &line[..line.len().min(limits::QUOTED_ANSWER_BYTES)];
            let start = file.unnamed_in(&String::from_utf8_lossy(start));
            format!("answered with a line that is no JSON ({cause}): {start}")
        });
        let Reply::Report(report) = &reply else {
            return reply;
        };
        self.idle().push(copy);
        let why = match report.get("refused") {
            None | Some(Value::Null | Value::Bool(false)) => return reply,
            Some(Value::String(why)) => why.clone(),
            Some(other) => other.to_string(),
        };
        Reply::Refused(Finished::quote(&file.unnamed_in(&why)))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Dialogue>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn failure(mut ended: Finished, file: &ScratchFile) -> Reply {
    if ended.succeeded() {
        return Reply::Crashed("exited with 0, but did not answer with a whole line".to_owned());
    }
    ended.stderr = file
        .unnamed_in(&String::from_utf8_lossy(&ended.stderr))
        .into();
    Reply::of_failure(&ended)
}

/// A subject that buffers its output would time out on every input, for hours in all. It answers as
/// soon as its input is closed. So may a slow one by chance, but a new copy of that is slow again.
fn refuse_if_buffered(
    mut late: Dialogue,
    start: impl Fn() -> io::Result<Dialogue>,
    path: &[u8],
    limits: &Limits,
) -> Result<(), Error> {
    let answers_once_closed =
        |copy: &mut Dialogue, limits| matches!(copy.hang_up(limits), Ok(Ok(_)));
    let moment = Limits::new(limits::BATCH_EXIT_TIME);
    let is_buffered = answers_once_closed(&mut late, &moment)
        && start().is_ok_and(|mut new| {
            new.tell(path);
            answers_once_closed(&mut new, limits)
        });
    let advice = "the subject answered only once its input was closed. With --batch it must answer \
                  each path before it reads the next, and flush its output after each line";
    match is_buffered {
        true => Err(Error::Invalid(advice.to_owned())),
        false => Ok(()),
    }
}

impl Drop for Batch {
    /// Lets each copy end by itself, so that a profiler or a coverage tool can write its files.
    fn drop(&mut self) {
        for mut copy in self.idle().drain(..) {
            drop(copy.hang_up(&Limits::new(limits::BATCH_EXIT_TIME)));
        }
    }
}
