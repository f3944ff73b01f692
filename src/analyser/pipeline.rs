//! A bounded, ordered, parallel map: one thread produces, workers transform, the caller consumes.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::{mem, panic, thread};

/// Items travel in batches of about this weight, so that small ones cost no thread switch each.
const BATCH_WEIGHT: usize = 2 << 20;
const BATCH_ITEMS: usize = 256;
/// Nothing gains from more threads, and a mistyped number should not exhaust the system.
const MAX_JOBS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// How much work is under way at once.
#[derive(Clone, Copy)]
pub struct Pace {
    pub jobs: NonZeroUsize,
    /// How far the workers may run ahead of one slow batch, for each worker.
    pub batches_ahead: usize,
}

/// The number of workers: as many as are wanted, or else one for each core.
pub fn jobs(wanted: Option<NonZeroUsize>) -> NonZeroUsize {
    let jobs = wanted.or_else(|| thread::available_parallelism().ok());
    jobs.unwrap_or(NonZeroUsize::MIN).min(MAX_JOBS)
}

/// Takes an item with its weight, and says whether anyone still wants more.
pub type Submit<'a, I> = &'a mut dyn FnMut(usize, I) -> ControlFlow<()>;

type Job<I, T> = (Vec<I>, SyncSender<Vec<T>>);

/// Runs `work` on all that `produce` submits, and gives the results to `sink` in that order.
pub fn run<I: Send, T: Send, S, R: Send>(
    pace: Pace,
    produce: impl FnOnce(Submit<'_, I>) -> R + Send,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, I, &mut Vec<T>) + Sync,
    sink: impl FnMut(T) -> ControlFlow<()>,
) -> R {
    let jobs = pace.jobs.get();
    if jobs == 1 {
        return run_on_this_thread(produce, new_state(), work, sink);
    }
    let (job_sender, job_receiver) = mpsc::channel::<Job<I, T>>();
    let (order_sender, order) = mpsc::sync_channel(jobs * pace.batches_ahead);
    let job_receiver = Mutex::new(job_receiver);
    let worker = || {
        let mut state = new_state();
        let next_job = || job_receiver.lock().ok()?.recv().ok();
        while let Some((items, reply)) = next_job() {
            let mut results = Vec::new();
            for item in items {
                work(&mut state, item, &mut results);
            }
            // The consumer may have stopped.
            let _ = reply.send(results);
        }
    };
    thread::scope(|scope| {
        let producer = scope.spawn(move || {
            let mut batcher = Batcher {
                items: Vec::new(),
                weight: 0,
                jobs: job_sender,
                order: order_sender,
            };
            let mut workers = 0;
            let result = produce(&mut |weight, item| {
                // Workers start as work appears, so a small file costs one.
                if batcher.items.is_empty() && workers < jobs {
                    workers += 1;
                    scope.spawn(worker);
                }
                batcher.add(weight, item)
            });
            let _ = batcher.flush();
            result
        });
        // A reply fails only if its worker panicked, which the scope passes on.
        let batches = order.into_iter().map_while(|reply| reply.recv().ok());
        let _ = batches.flatten().try_for_each(sink);
        producer
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn run_on_this_thread<I, T, S, R>(
    produce: impl FnOnce(Submit<'_, I>) -> R,
    mut state: S,
    work: impl Fn(&mut S, I, &mut Vec<T>),
    mut sink: impl FnMut(T) -> ControlFlow<()>,
) -> R {
    let mut results = Vec::new();
    produce(&mut |_, item| {
        work(&mut state, item, &mut results);
        results.drain(..).try_for_each(&mut sink)
    })
}

struct Batcher<I, T> {
    items: Vec<I>,
    weight: usize,
    jobs: Sender<Job<I, T>>,
    /// The replies in submission order. Its bound is what holds the producer back.
    order: SyncSender<Receiver<Vec<T>>>,
}

impl<I, T> Batcher<I, T> {
    fn add(&mut self, weight: usize, item: I) -> ControlFlow<()> {
        self.items.push(item);
        self.weight = self.weight.saturating_add(weight);
        if self.weight < BATCH_WEIGHT && self.items.len() < BATCH_ITEMS {
            return ControlFlow::Continue(());
        }
        self.flush()
    }

    fn flush(&mut self) -> ControlFlow<()> {
        if self.items.is_empty() {
            return ControlFlow::Continue(());
        }
        self.weight = 0;
        let (reply, results) = mpsc::sync_channel(1);
        let job = (mem::take(&mut self.items), reply);
        if self.order.send(results).is_ok() && self.jobs.send(job).is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Squares `count` numbers until the sink has `wanted`, and says how many were submitted.
    fn squares(jobs: usize, count: usize, wanted: usize) -> (Vec<usize>, usize) {
        let mut results = Vec::new();
        let submitted = run(
            Pace {
                jobs: NonZeroUsize::new(jobs).unwrap(),
                batches_ahead: 16,
            },
            |submit| {
                let numbers = 0..count;
                numbers
                    .take_while(|&n| submit(n % 7 * BATCH_WEIGHT / 8, n).is_continue())
                    .count()
            },
            || (),
            |(), n, out| out.push(n * n),
            |square| {
                results.push(square);
                if results.len() < wanted {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            },
        );
        (results, submitted)
    }

    #[test]
    fn order_is_kept_with_any_number_of_workers() {
        let expected: Vec<_> = (0..2000).map(|n| n * n).collect();
        for jobs in [1, 2, 9] {
            assert_eq!(squares(jobs, 2000, usize::MAX).0, expected);
        }
    }

    #[test]
    fn a_sink_that_stops_also_stops_the_producer() {
        for jobs in [1, 2] {
            let (results, submitted) = squares(jobs, 1_000_000, 3);
            assert_eq!(results, [0, 1, 4]);
            assert!(submitted < 1000, "{submitted}");
        }
    }
}
