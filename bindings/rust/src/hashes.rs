use crate::error::{check, Result};
use crate::ffi::{self, Bytes, Column};
use crate::Context;

type Call = unsafe extern "C" fn(*mut ffi::Context, usize, *const Bytes, Column) -> ffi::Status;

impl Context {
    /// The Keccak-256 of each item, on all cores.
    pub fn keccak256<T: AsRef<[u8]>>(&self, items: &[T]) -> Result<Vec<[u8; 32]>> {
        self.hash(ffi::k1b_keccak256, &Bytes::of_each(items))
    }

    /// The same for transactions in EIP-2718 form. It leaves out a blob transaction's sidecar.
    pub fn transaction_hashes<T: AsRef<[u8]>>(&self, transactions: &[T]) -> Result<Vec<[u8; 32]>> {
        self.hash(ffi::k1b_ethereum_hashes, &Bytes::of_each(transactions))
    }

    fn hash(&self, call: Call, items: &[Bytes]) -> Result<Vec<[u8; 32]>> {
        let mut digests = vec![[0; 32]; items.len()];
        // SAFETY: the items last for the call, and it writes one digest for each.
        check(unsafe {
            call(
                self.handle,
                items.len(),
                items.as_ptr(),
                Column::to_fill(&mut digests),
            )
        })?;
        Ok(digests)
    }
}
