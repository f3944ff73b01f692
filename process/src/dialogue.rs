//! A program that stays running, and answers each line with a line.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{mem, thread};

use crate::run::{self, Chunk, Stream};
use crate::{Ending, Finished, Group, Limits, limits};

/// A running program that is asked one line at a time. Dropping it kills the program.
#[derive(Debug)]
pub struct Dialogue {
    group: Group,
    /// To the thread that writes. None closes the program's input.
    questions: Sender<Option<Vec<u8>>>,
    chunks: Receiver<Chunk>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Dialogue {
    /// Starts a program under the limits on memory and file size.
    pub fn start(mut command: Command, limits: &Limits) -> io::Result<Self> {
        let (questions, asked) = mpsc::channel::<Option<Vec<u8>>>();
        let (started, outcome) = mpsc::channel();
        let limits = *limits;
        // A program dies with the thread that starts it, and callers' threads come and go. So it
        // is started by the thread that writes to it, which lasts as long as the dialogue.
        thread::Builder::new().spawn(move || {
            let command = run::with_pipes(&mut command).stdin(Stdio::piped());
            let mut group = Group::spawn(command, &limits);
            let mut input = group.as_mut().ok().and_then(|it| it.leader().stdin.take());
            drop(started.send(group));
            for question in asked {
                // A program that has stopped reading shows that by its answer.
                input = (input.zip(question))
                    .and_then(|(mut pipe, line)| pipe.write_all(&line).ok().map(|()| pipe));
            }
        })?;
        let mut group = outcome.recv().map_err(io::Error::other)??;
        Ok(Self {
            chunks: run::read_in_background(&mut group)?,
            group,
            questions,
            stdout: Vec::new(),
            stderr: Vec::new(),
        })
    }

    /// Writes a line, and waits for one that is not blank, within the limits on time and output.
    ///
    /// Otherwise it gives how the program ended, or the limit that it passed, with what it printed
    /// since the question. The dialogue is of no more use then.
    pub fn ask(&mut self, line: &[u8], limits: &Limits) -> io::Result<Result<Vec<u8>, Finished>> {
        self.tell(line);
        self.next_line(limits)
    }

    /// Writes a line without waiting for the answer.
    pub fn tell(&mut self, line: &[u8]) {
        self.stderr.clear();
        drop(self.questions.send(Some([line, b"\n"].concat())));
    }

    /// Closes the program's input, and waits for a line or its end as [`ask`](Self::ask) does.
    pub fn hang_up(&mut self, limits: &Limits) -> io::Result<Result<Vec<u8>, Finished>> {
        drop(self.questions.send(None));
        self.next_line(limits)
    }

    /// Whether the program still runs, and has printed nothing that it was not asked for.
    pub fn is_waiting(&mut self) -> bool {
        for _ in 0..run::QUEUED_CHUNKS {
            match self.chunks.try_recv() {
                Ok(chunk) => self.keep(chunk),
                Err(_) => break,
            }
        }
        self.stdout.is_empty() && matches!(self.group.leader().try_wait(), Ok(None))
    }

    fn next_line(&mut self, limits: &Limits) -> io::Result<Result<Vec<u8>, Finished>> {
        let start = Instant::now();
        let mut searched = 0;
        let ending = loop {
            let end = self.stdout[searched..].iter().position(|&it| it == b'\n');
            let length = end.map_or(self.stdout.len(), |end| searched + end);
            if length as u64 > limits.output_bytes {
                break Ending::TooMuchOutput(limits.output_bytes);
            } else if end.is_some() {
                let rest = self.stdout[length..].trim_ascii_start().to_vec();
                self.stdout.truncate(length);
                return Ok(Ok(mem::replace(&mut self.stdout, rest)));
            } else if start.elapsed() >= limits.time {
                break Ending::TimedOut(limits.time);
            }
            searched = length;
            // The exit is looked at first, so that nothing printed before it is missed.
            let status = self.group.leader().try_wait()?;
            let patience = status.map_or(run::LONGEST_POLL, |_| LAST_WORDS_TIME);
            match (self.chunks.recv_timeout(patience), status) {
                (Ok(chunk), _) => self.keep(chunk),
                (Err(_), Some(status)) => break status.into(),
                (Err(RecvTimeoutError::Disconnected), None) => thread::sleep(EXIT_POLL),
                (Err(RecvTimeoutError::Timeout), None) => {}
            }
        };
        Ok(Err(Finished {
            ending,
            stdout: mem::take(&mut self.stdout),
            stderr: mem::take(&mut self.stderr),
        }))
    }

    fn keep(&mut self, (stream, chunk): Chunk) {
        match stream {
            Stream::Stdout if self.stdout.is_empty() => {
                self.stdout = chunk.trim_ascii_start().into()
            }
            Stream::Stdout => self.stdout.extend(chunk),
            Stream::Stderr => {
                self.stderr.extend(chunk);
                let surplus = self.stderr.len().saturating_sub(limits::STDERR_TAIL_BYTES);
                self.stderr.drain(..surplus);
            }
        }
    }
}

/// How long the pipes of an ended program may stay silent and open, held by one that it started.
const LAST_WORDS_TIME: Duration = Duration::from_millis(250);
const EXIT_POLL: Duration = Duration::from_millis(1);
