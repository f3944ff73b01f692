//! Runs other programs under limits, and leaves nothing behind.
//!
//! On Unix each program gets a process group of its own. The group is killed when the program
//! ends, when it passes a limit, and when this process is interrupted or terminated.

mod cleanup;
mod platform;

use std::fmt;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use cleanup::Group;
pub use cleanup::ScratchDir;

use crate::limits;

/// How long the pipes of an ended program may stay open, held by a process that left its group.
const DRAIN_TIME: Duration = Duration::from_secs(2);
const SHORTEST_POLL: Duration = Duration::from_micros(100);
const LONGEST_POLL: Duration = Duration::from_millis(20);

/// What a program may use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Wall-clock time.
    pub time: Duration,
    /// Bytes on each of standard output and standard error.
    pub output_bytes: u64,
    /// Bytes of heap in each process. Enforced on Linux.
    pub memory_bytes: Option<u64>,
    /// The size of any file that it writes. Enforced on Unix.
    pub file_bytes: Option<u64>,
}

impl Limits {
    /// The given time, 64 MiB of output, and no other limit.
    pub fn new(time: Duration) -> Self {
        Self {
            time,
            output_bytes: limits::PRINTED_BYTES,
            memory_bytes: None,
            file_bytes: None,
        }
    }
}

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// By itself, with this status.
    Exited(i32),
    /// By this signal.
    Signalled(i32),
    /// It was stopped after this long.
    TimedOut(Duration),
    /// It was stopped for printing more than this many bytes.
    TooMuchOutput(u64),
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        match status.code() {
            Some(code) => Self::Exited(code),
            None => Self::Signalled(platform::signal(status)),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exited with status {code}"),
            Self::Signalled(signal) => match platform::signal_name(signal) {
                Some(name) => write!(f, "was killed by signal {signal} ({name})"),
                None => write!(f, "was killed by signal {signal}"),
            },
            Self::TimedOut(time) => write!(f, "timed out after {} s", time.as_secs_f64()),
            Self::TooMuchOutput(bytes) => write!(f, "printed more than {bytes} bytes"),
        }
    }
}

/// A program that has ended, and what it printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
}

impl Finished {
    /// Whether it exited with status 0.
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// The program's own words, short enough to quote: standard error, else standard output.
    pub fn message(&self) -> String {
        let has_stderr = !self.stderr.trim_ascii().is_empty();
        let text = String::from_utf8_lossy(if has_stderr {
            &self.stderr
        } else {
            &self.stdout
        });
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        let mut quoted: Vec<String> = (lines.by_ref().take(limits::QUOTED_LINES))
            .map(|line| line.chars().take(limits::QUOTED_LINE_CHARS).collect())
            .collect();
        if let omitted @ 1.. = lines.count() {
            quoted.push(format!("({omitted} more lines)"));
        }
        quoted.join("\n")
    }
}

/// Runs a command with no input, and collects what it prints.
///
/// An error means that it could not be started or watched. Anything that it does is an [`Ending`].
pub fn run(command: &mut Command, limits: &Limits) -> io::Result<Finished> {
    command.stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    platform::confine(command, limits);
    let mut group = Group::spawn(command)?;
    let mut output = Output::collect(&mut group, limits.output_bytes)?;
    let ending = watch(&mut group, &mut output, limits)?;
    drop(group);
    output.drain();
    let ending = match ending {
        Ending::Exited(_) if output.overflowed => Ending::TooMuchOutput(limits.output_bytes),
        other => other,
    };
    let [stdout, stderr] = output.streams;
    Ok(Finished {
        ending,
        stdout,
        stderr,
    })
}

fn watch(group: &mut Group, output: &mut Output, limits: &Limits) -> io::Result<Ending> {
    let start = Instant::now();
    let mut pause = SHORTEST_POLL;
    loop {
        if let Some(status) = group.leader.try_wait()? {
            return Ok(status.into());
        } else if output.overflowed {
            return Ok(Ending::TooMuchOutput(limits.output_bytes));
        } else if start.elapsed() >= limits.time {
            return Ok(Ending::TimedOut(limits.time));
        }
        // Closed pipes nearly always mean that the exit is moments away.
        if output.receive(LONGEST_POLL) == Err(RecvTimeoutError::Disconnected) {
            thread::sleep(pause);
            pause = LONGEST_POLL.min(pause * 2);
        }
    }
}

/// Standard output and standard error, as they arrive.
struct Output {
    chunks: Receiver<(usize, Vec<u8>)>,
    streams: [Vec<u8>; 2],
    limit: usize,
    overflowed: bool,
}

impl Output {
    fn collect(group: &mut Group, limit: u64) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(group.leader.stdout.take(), 0, sender.clone())?;
        forward(group.leader.stderr.take(), 1, sender)?;
        Ok(Self {
            chunks,
            streams: Default::default(),
            limit: usize::try_from(limit).unwrap_or(usize::MAX),
            overflowed: false,
        })
    }

    fn receive(&mut self, patience: Duration) -> Result<(), RecvTimeoutError> {
        let (index, chunk) = self.chunks.recv_timeout(patience)?;
        let stream = &mut self.streams[index];
        let room = self.limit - stream.len();
        self.overflowed |= chunk.len() > room;
        stream.extend_from_slice(&chunk[..chunk.len().min(room)]);
        Ok(())
    }

    fn drain(&mut self) {
        let deadline = Instant::now() + DRAIN_TIME;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.receive(left).is_ok()
        {}
    }
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    index: usize,
    sender: SyncSender<(usize, Vec<u8>)>,
) -> io::Result<()> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    let pump = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(count @ 1..) if sender.send((index, buffer[..count].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    };
    thread::Builder::new().spawn(pump).map(drop)
}
