//! A spinner for long work. It shows only on a terminal, and only once the work proves long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Counts things on standard error until it is dropped.
pub struct Progress {
    bar: ProgressBar,
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// For a command that prints only at the end.
    pub fn counting(things: &'static str) -> Self {
        Self::new(things, io::stderr().is_terminal())
    }

    /// For a command that prints as it goes, which a spinner on the same terminal would garble.
    pub fn beside_output(things: &'static str) -> Self {
        Self::new(
            things,
            io::stderr().is_terminal() && !io::stdout().is_terminal(),
        )
    }

    fn new(things: &'static str, visible: bool) -> Self {
        let style = ProgressStyle::with_template("{spinner} {human_pos} {msg} in {elapsed}");
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
            .with_message(things);
        let ticker = visible.then(|| {
            let (alive, dropped) = mpsc::channel();
            let bar = bar.clone();
            let tick = move || {
                let lasts = |time| dropped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                if lasts(DELAY) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while lasts(TICK) {
                        bar.tick();
                    }
                    bar.finish_and_clear();
                }
            };
            (alive, thread::spawn(tick))
        });
        Self { bar, ticker }
    }

    pub fn add_one(&self) {
        if self.ticker.is_some() {
            self.bar.inc(1);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.ticker.take() {
            drop(alive);
            // The line must be cleared before anything else is printed.
            let _ = thread.join();
        }
    }
}
