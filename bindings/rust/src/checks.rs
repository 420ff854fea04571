use crate::error::{check, Error, Result};
use crate::ffi::{self, Bytes, Column};
use crate::signers::Slots;
use crate::{Context, HighS, Key, Recovered};

/// Makes a call on slices of these lengths.
///
/// # Safety
///
/// If `call` returns 0, it must have written as many verdicts as it was told, each 0 or 1.
pub(crate) unsafe fn judge(
    lengths: &[usize],
    call: impl FnOnce(usize, *mut bool) -> ffi::Status,
) -> Result<Vec<bool>> {
    let count = lengths[0];
    if lengths.iter().any(|&length| length != count) {
        return Err(Error::Lengths);
    }
    let mut valid = Vec::with_capacity(count);
    check(call(count, valid.as_mut_ptr()))?;
    valid.set_len(count);
    Ok(valid)
}

// SAFETY, for all of these: each column has `count` items of the size that the call reads. With
// K1B_OK the library has written every output of every row, and it keeps no pointer.
impl Context {
    /// ECDSA. A signature is r, then s.
    pub fn verify_ecdsa<K: Key>(
        &self,
        digests: &[[u8; 32]],
        signatures: &[[u8; 64]],
        keys: &[K],
        high_s: HighS,
    ) -> Result<Vec<bool>> {
        let (key, size) = K::columns(keys);
        let (digest, signature) = (Column::of(digests), Column::of(signatures));
        unsafe {
            judge(
                &[digests.len(), signatures.len(), keys.len()],
                |count, valid| {
                    ffi::k1b_ecdsa_verify(
                        self.handle,
                        count,
                        digest,
                        signature,
                        key,
                        size,
                        high_s as i32,
                        valid,
                    )
                },
            )
        }
    }

    /// Each signer's Ethereum address. An id is 0 to 3, not v. A wrong digest gives a wrong address.
    pub fn recover_addresses(
        &self,
        digests: &[[u8; 32]],
        signatures: &[[u8; 64]],
        ids: &[u8],
        high_s: HighS,
    ) -> Result<Recovered<[u8; 20]>> {
        self.recover(digests, signatures, ids, high_s)
    }

    /// The same for keys: 04, x and y.
    pub fn recover_keys(
        &self,
        digests: &[[u8; 32]],
        signatures: &[[u8; 64]],
        ids: &[u8],
        high_s: HighS,
    ) -> Result<Recovered<[u8; 65]>> {
        self.recover(digests, signatures, ids, high_s)
    }

    /// N is 20 or 65.
    fn recover<const N: usize>(
        &self,
        digests: &[[u8; 32]],
        signatures: &[[u8; 64]],
        ids: &[u8],
        high_s: HighS,
    ) -> Result<Recovered<[u8; N]>> {
        let mut signers = Slots::new(digests.len());
        let wanted = signers.column();
        let (key, address) = if N == 65 {
            (wanted, Column::UNWANTED)
        } else {
            (Column::UNWANTED, wanted)
        };
        let (digest, signature, id) =
            (Column::of(digests), Column::of(signatures), Column::of(ids));
        unsafe {
            let valid = judge(
                &[digests.len(), signatures.len(), ids.len()],
                |count, valid| {
                    ffi::k1b_ecdsa_recover(
                        self.handle,
                        count,
                        digest,
                        signature,
                        id,
                        high_s as i32,
                        key,
                        address,
                        valid,
                    )
                },
            )?;
            Ok(Recovered(
                signers.finish(|row, signer| valid[row].then_some(signer)),
            ))
        }
    }

    /// BIP-340.
    pub fn verify_schnorr<const N: usize>(
        &self,
        messages: &[[u8; N]],
        signatures: &[[u8; 64]],
        keys: &[[u8; 32]],
    ) -> Result<Vec<bool>> {
        let (message, signature, key) = (
            Column::of(messages),
            Column::of(signatures),
            Column::of(keys),
        );
        unsafe {
            judge(
                &[messages.len(), signatures.len(), keys.len()],
                |count, valid| {
                    ffi::k1b_schnorr_verify(self.handle, count, message, N, signature, key, valid)
                },
            )
        }
    }

    /// The same for messages of any lengths up to 65,536 bytes, wherever they lie.
    pub fn verify_schnorr_messages<T: AsRef<[u8]>>(
        &self,
        messages: &[T],
        signatures: &[[u8; 64]],
        keys: &[[u8; 32]],
    ) -> Result<Vec<bool>> {
        let items = Bytes::of_each(messages);
        let (signature, key) = (Column::of(signatures), Column::of(keys));
        unsafe {
            judge(
                &[items.len(), signatures.len(), keys.len()],
                |count, valid| {
                    ffi::k1b_schnorr_verify_messages(
                        self.handle,
                        count,
                        items.as_ptr(),
                        signature,
                        key,
                        valid,
                    )
                },
            )
        }
    }

    /// BIP-341: whether the internal key plus tweak times G is the output key, with that parity of y.
    pub fn check_tweaks(
        &self,
        internal_keys: &[[u8; 32]],
        tweaks: &[[u8; 32]],
        output_keys: &[[u8; 32]],
        parities: &[u8],
    ) -> Result<Vec<bool>> {
        let [internal, tweak, output] = [internal_keys, tweaks, output_keys].map(Column::of);
        unsafe {
            judge(
                &[
                    internal_keys.len(),
                    tweaks.len(),
                    output_keys.len(),
                    parities.len(),
                ],
                |count, valid| {
                    ffi::k1b_tweak_check(
                        self.handle,
                        count,
                        internal,
                        tweak,
                        output,
                        Column::of(parities),
                        valid,
                    )
                },
            )
        }
    }
}
