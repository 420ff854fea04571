use std::sync::atomic::Ordering::Relaxed;
use std::sync::Arc;

use crate::error::{check, Result};
use crate::{ffi, Context, HighS, InFlight, Reason};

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
    pub(crate) handle: *mut ffi::Batch,
    context: Holder<'context>,
}

#[derive(Debug)]
enum Holder<'context> {
    Borrowed(&'context Context),
    Shared(Arc<Context>),
}

impl<'context> Holder<'context> {
    fn get(&self) -> &Context {
        match self {
            Self::Borrowed(context) => context,
            Self::Shared(context) => context,
        }
    }

    fn into_batch(self) -> Result<Batch<'context>> {
        let mut handle = std::ptr::null_mut();
        // SAFETY: the context is open.
        check(unsafe { ffi::k1b_batch_create(self.get().handle, &mut handle) })?;
        self.get().live_batches.fetch_add(1, Relaxed);
        Ok(Batch {
            handle,
            context: self,
        })
    }
}

// SAFETY: the library lets any thread make any call on a batch at any time.
unsafe impl Send for Batch<'_> {}
unsafe impl Sync for Batch<'_> {}

impl Context {
    /// An empty batch.
    pub fn batch(&self) -> Result<Batch<'_>> {
        Holder::Borrowed(self).into_batch()
    }

    /// One that keeps its context open, for a struct or a spawned task.
    pub fn shared_batch(self: &Arc<Self>) -> Result<Batch<'static>> {
        Holder::Shared(Arc::clone(self)).into_batch()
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

    /// Adds a recovery of a transaction's sender. It may be any bytes.
    pub fn add_transaction(&self, raw: &[u8], chain_id: u64, high_s: HighS) -> Result<Row> {
        self.add_raw(raw, chain_id, high_s, None)
    }

    /// The same, and a recovery for each of its authorizations.
    pub fn add_transaction_with_authorities(
        &self,
        raw: &[u8],
        chain_id: u64,
        high_s: HighS,
    ) -> Result<(Row, Vec<Row>)> {
        let mut count = 0;
        let sender = self.add_raw(raw, chain_id, high_s, Some(&mut count))?;
        Ok((sender, (1..=count).map(|i| Row(sender.0 + i)).collect()))
    }

    fn add_raw(
        &self,
        raw: &[u8],
        chain_id: u64,
        high_s: HighS,
        authorizations: Option<&mut usize>,
    ) -> Result<Row> {
        let bytes = ffi::Bytes::of(raw);
        added(|row| unsafe {
            ffi::k1b_batch_add_transaction(
                self.handle,
                bytes,
                chain_id,
                high_s as i32,
                row,
                authorizations,
            )
        })
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) -> Result<()> {
        check(unsafe { ffi::k1b_batch_clear(self.handle) })
    }

    /// Starts on all of its rows, and returns at once.
    pub fn submit(&mut self) -> Result<InFlight<'_>> {
        InFlight::start(self)
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        unsafe { ffi::k1b_batch_destroy(self.handle) };
        self.context.get().live_batches.fetch_sub(1, Relaxed);
    }
}

/// The results of a batch. Each call fails only for a row that the batch does not have.
#[derive(Clone, Copy, Debug)]
pub struct Results<'batch>(pub(crate) &'batch Batch<'batch>);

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

    /// The sender or the authority of a transaction's row, or why it has none.
    pub fn signer(self, row: Row) -> Result<std::result::Result<[u8; 20], Reason>> {
        let mut code = 0;
        check(unsafe { ffi::k1b_batch_reason(self.0.handle, row.0, &mut code) })?;
        Ok(self
            .address(row)?
            .ok_or(Reason::of(code).unwrap_or(Reason::Malformed)))
    }
}
