//! The threads that run wakers.
//!
//! A waker may poll its task, or drop it, and so wait for a batch or close a context. None of that
//! can be done in the library's callback, on a thread that the batch or the closing may need.

use std::collections::VecDeque;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::Duration;

/// A thread ends when it has had nothing to do for so long.
const PATIENCE: Duration = Duration::from_millis(500);

struct Queue {
    /// None stands for an empty one, which older compilers cannot make for a static.
    wakers: Option<VecDeque<Waker>>,
    /// Threads that are starting or asleep, and so will come for the wakers.
    free: usize,
}

impl Queue {
    fn wakers(&mut self) -> &mut VecDeque<Waker> {
        self.wakers.get_or_insert_with(VecDeque::new)
    }
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    wakers: None,
    free: 0,
});
static ARRIVED: Condvar = Condvar::new();

fn lock() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wake_here(waker: Waker) {
    drop(catch_unwind(AssertUnwindSafe(|| waker.wake())));
}

/// Makes sure that a thread will come for what is queued, however long the others take.
fn call_a_thread(mut queue: MutexGuard<'_, Queue>) {
    if queue.wakers().is_empty() {
        return;
    }
    if queue.free > 0 {
        return ARRIVED.notify_one();
    }
    queue.free += 1;
    drop(queue);
    let thread = std::thread::Builder::new().name("k1batch-waker".into());
    if thread.spawn(serve).is_err() {
        let mut queue = lock();
        queue.free -= 1;
        let wakers = std::mem::take(queue.wakers());
        drop(queue);
        wakers.into_iter().for_each(wake_here);
    }
}

fn serve() {
    let mut queue = lock();
    loop {
        queue = ARRIVED
            .wait_timeout_while(queue, PATIENCE, |queue| queue.wakers().is_empty())
            .unwrap_or_else(PoisonError::into_inner)
            .0;
        queue.free -= 1;
        let waker = match queue.wakers().pop_front() {
            Some(waker) => waker,
            None => return,
        };
        call_a_thread(queue);
        wake_here(waker);
        queue = lock();
        queue.free += 1;
    }
}

/// Returns at once, unless the system refuses a thread.
pub(crate) fn wake(waker: Waker) {
    let mut queue = lock();
    queue.wakers().push_back(waker);
    call_a_thread(queue);
}
