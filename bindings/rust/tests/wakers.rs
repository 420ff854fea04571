//! Executors whose wakers do more than note that a task is ready. There is one test, since it counts
//! the threads of its process.

use std::future::Future;
use std::pin::Pin;
use std::sync::{mpsc, Arc, Mutex};
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

use k1batch::{Backend, Batch, Context, HighS, Options};

/// Only its wakers own it.
struct Task {
    future: Mutex<Pin<Box<dyn Future<Output = ()> + Send>>>,
    polls_when_woken: bool,
}

impl Task {
    fn start(polls_when_woken: bool, future: impl Future<Output = ()> + Send + 'static) {
        let future = Mutex::new(Box::pin(future) as _);
        Arc::new(Self {
            future,
            polls_when_woken,
        })
        .poll();
    }

    fn poll(self: Arc<Self>) {
        let waker = Waker::from(self.clone());
        let mut task = std::task::Context::from_waker(&waker);
        let _ = self.future.lock().unwrap().as_mut().poll(&mut task);
    }
}

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        if self.polls_when_woken {
            self.poll();
        }
    }
}

/// It holds the last owner of a context that has one thread for batches.
fn full_batch() -> Batch<'static> {
    let options = Options {
        backend: Backend::Cpu,
        threads: 1,
        ..Default::default()
    };
    let context = Arc::new(Context::with_options(options).unwrap());
    let batch = context.shared_batch().unwrap();
    for _ in 0..2000 {
        batch
            .add_recover(&[1; 32], &[1; 64], 0, HighS::Accept)
            .unwrap();
    }
    batch
}

fn threads() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

#[test]
fn a_waker_may_wait_for_a_batch_and_drop_its_context() {
    let before = threads();
    let (sender, receiver) = mpsc::channel();
    for _ in 0..3 {
        let mut batch = full_batch();
        Task::start(false, async move {
            batch.submit().unwrap().await.unwrap();
        });
        let (mut batch, sender) = (full_batch(), sender.clone());
        Task::start(true, async move {
            batch.submit().unwrap().await.unwrap();
            drop(batch.submit().unwrap());
            let waited = batch.submit().and_then(|flight| flight.wait()).map(drop);
            sender.send(waited).unwrap();
        });
        assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Ok(Ok(())));
    }
    let start = Instant::now();
    while threads() > before && start.elapsed() < Duration::from_secs(20) {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(threads(), before);
}
