use std::ffi::c_void;
use std::future::Future;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use crate::error::{check, Result};
use crate::{ffi, wakers, Batch, Results};

/// A batch that is being judged. Await it on any executor, or [`wait`](Self::wait) for it. Dropping it
/// earlier blocks until the batch has been judged.
#[derive(Debug)]
#[must_use]
pub struct InFlight<'batch> {
    batch: &'batch Batch<'batch>,
    landing: Arc<Landing>,
}

/// What the library's callback shares with the future.
#[derive(Debug, Default)]
struct Landing(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    status: Option<ffi::Status>,
    waker: Option<Waker>,
}

impl Landing {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

extern "C" fn land(user: *mut c_void, status: ffi::Status) {
    // SAFETY: `start` made this count for the callback, which runs once.
    let landing = unsafe { Arc::from_raw(user.cast::<Landing>()) };
    let mut state = landing.lock();
    state.status = Some(status);
    let waker = state.waker.take();
    drop(state);
    if let Some(waker) = waker {
        wakers::wake(waker);
    }
}

impl<'batch> InFlight<'batch> {
    pub(crate) fn start(batch: &'batch Batch<'batch>) -> Result<Self> {
        let landing = Arc::<Landing>::default();
        let user = Arc::into_raw(Arc::clone(&landing));
        // SAFETY: the handle is live. If the submit fails, the callback never runs.
        unsafe {
            let submitted = check(ffi::k1b_batch_submit(
                batch.handle,
                Some(land),
                user as *mut c_void,
            ));
            if submitted.is_err() {
                drop(Arc::from_raw(user));
            }
            submitted.map(|()| Self { batch, landing })
        }
    }

    /// Blocks until the results are there, and meanwhile helps to judge the rows.
    pub fn wait(self) -> Result<Results<'batch>> {
        // SAFETY: the handle is live.
        check(unsafe { ffi::k1b_batch_wait(self.batch.handle) }).map(|()| Results(self.batch))
    }
}

impl<'batch> Future for InFlight<'batch> {
    type Output = Result<Results<'batch>>;

    fn poll(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Self::Output> {
        let mut state = self.landing.lock();
        if let Some(status) = state.status {
            return Poll::Ready(check(status).map(|()| Results(self.batch)));
        }
        let replaced = state.waker.replace(task.waker().clone());
        drop(state); // First, since dropping a waker may run any code.
        drop(replaced);
        Poll::Pending
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        let has_landed = self.landing.lock().status.is_some();
        if !has_landed {
            // SAFETY: the handle is live.
            unsafe { ffi::k1b_batch_wait(self.batch.handle) };
        }
    }
}
