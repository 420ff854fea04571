use std::sync::atomic::Ordering::Relaxed;

use crate::error::{check, Result};
use crate::{ffi, Context, HighS};

/// A row's number in its batch, counted from 0 over all kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Row(pub usize);

/// Rows of any kinds, which any number of threads may add at once. After an add has failed,
/// [`submit`](Self::submit) fails too, until it is cleared.
///
/// Misuse does not compile. It cannot be changed in flight:
///
/// ```compile_fail,E0502
/// # fn misuse(batch: &mut k1batch::Batch) -> k1batch::Result<()> {
/// let in_flight = batch.submit()?;
/// batch.add_schnorr(b"", &[0; 64], &[0; 32])?;
/// in_flight.wait().map(drop)
/// # }
/// ```
///
/// Its results come only from waiting, and end when it is cleared:
///
/// ```compile_fail,E0499
/// # fn misuse(batch: &mut k1batch::Batch) -> k1batch::Result<bool> {
/// let results = batch.submit()?.wait()?;
/// batch.clear()?;
/// results.is_valid(k1batch::Row(0))
/// # }
/// ```
///
/// And it cannot outlive its context:
///
/// ```compile_fail,E0505
/// # fn misuse(context: k1batch::Context) -> k1batch::Result<()> {
/// let mut batch = context.batch()?;
/// drop(context);
/// batch.clear()
/// # }
/// ```
#[derive(Debug)]
pub struct Batch<'context> {
    handle: *mut ffi::Batch,
    context: &'context Context,
}

// SAFETY: the library lets any thread make any call on a batch at any time.
unsafe impl Send for Batch<'_> {}
unsafe impl Sync for Batch<'_> {}

impl Context {
    /// An empty batch.
    pub fn batch(&self) -> Result<Batch<'_>> {
        let mut handle = std::ptr::null_mut();
        // SAFETY: the context is open.
        check(unsafe { ffi::k1b_batch_create(self.handle, &mut handle) })?;
        self.live_batches.fetch_add(1, Relaxed);
        Ok(Batch {
            handle,
            context: self,
        })
    }
}

fn added(add: impl FnOnce(*mut usize) -> ffi::Status) -> Result<Row> {
    let mut row = 0;
    check(add(&mut row)).map(|()| Row(row))
}

// SAFETY, for all that follow: the handle is live, and the library copies what it is given.
impl Batch<'_> {
    /// Adds an ECDSA check. The key may be any bytes.
    pub fn add_ecdsa(
        &self,
        digest: &[u8; 32],
        signature: &[u8; 64],
        key: &[u8],
        high_s: HighS,
    ) -> Result<Row> {
        added(|row| unsafe {
            ffi::k1b_batch_add_ecdsa(
                self.handle,
                digest,
                signature,
                key.as_ptr(),
                key.len(),
                high_s as i32,
                row,
            )
        })
    }

    /// Adds a recovery.
    pub fn add_recover(
        &self,
        digest: &[u8; 32],
        signature: &[u8; 64],
        id: u8,
        high_s: HighS,
    ) -> Result<Row> {
        added(|row| unsafe {
            ffi::k1b_batch_add_recover(self.handle, digest, signature, id, high_s as i32, row)
        })
    }

    /// Adds a BIP-340 check, with a message of up to 65,536 bytes.
    pub fn add_schnorr(&self, message: &[u8], signature: &[u8; 64], key: &[u8; 32]) -> Result<Row> {
        added(|row| unsafe {
            ffi::k1b_batch_add_schnorr(
                self.handle,
                message.as_ptr(),
                message.len(),
                signature,
                key,
                row,
            )
        })
    }

    /// Adds a BIP-341 check.
    pub fn add_tweak(
        &self,
        internal_key: &[u8; 32],
        tweak: &[u8; 32],
        output_key: &[u8; 32],
        parity: u8,
    ) -> Result<Row> {
        added(|row| unsafe {
            ffi::k1b_batch_add_tweak(self.handle, internal_key, tweak, output_key, parity, row)
        })
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) -> Result<()> {
        check(unsafe { ffi::k1b_batch_clear(self.handle) })
    }

    /// Starts on all of its rows, and returns at once.
    pub fn submit(&mut self) -> Result<InFlight<'_>> {
        check(unsafe { ffi::k1b_batch_submit(self.handle, None, std::ptr::null_mut()) })?;
        Ok(InFlight(self))
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        unsafe { ffi::k1b_batch_destroy(self.handle) };
        self.context.live_batches.fetch_sub(1, Relaxed);
    }
}

/// A batch that is being judged. Dropping this waits for it.
#[derive(Debug)]
#[must_use]
pub struct InFlight<'batch>(&'batch Batch<'batch>);

impl<'batch> InFlight<'batch> {
    /// Blocks until the results are there.
    pub fn wait(self) -> Result<Results<'batch>> {
        check(unsafe { ffi::k1b_batch_wait(self.0.handle) }).map(|()| Results(self.0))
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        unsafe { ffi::k1b_batch_wait(self.0.handle) };
    }
}

/// The results of a batch. Each call fails only for a row that the batch does not have.
#[derive(Clone, Copy, Debug)]
pub struct Results<'batch>(&'batch Batch<'batch>);

impl Results<'_> {
    fn read(
        self,
        row: Row,
        key: Option<&mut [u8; 65]>,
        address: Option<&mut [u8; 20]>,
    ) -> Result<bool> {
        let mut valid = false;
        check(unsafe { ffi::k1b_batch_result(self.0.handle, row.0, &mut valid, key, address) })?;
        Ok(valid)
    }

    /// The row's verdict.
    pub fn is_valid(self, row: Row) -> Result<bool> {
        self.read(row, None, None)
    }

    /// The key, if the row is a valid recovery.
    pub fn key(self, row: Row) -> Result<Option<[u8; 65]>> {
        let mut key = [0; 65];
        self.read(row, Some(&mut key), None)?;
        Ok((key[0] != 0).then_some(key))
    }

    /// The Ethereum address, if the row is a valid recovery.
    pub fn address(self, row: Row) -> Result<Option<[u8; 20]>> {
        let (mut key, mut address) = ([0; 65], [0; 20]);
        self.read(row, Some(&mut key), Some(&mut address))?;
        Ok((key[0] != 0).then_some(address))
    }
}
