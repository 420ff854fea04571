use crate::error::{check, Error, Result};
use crate::ffi::{self, Column};
use crate::{Context, HighS, Key, Reason, Transactions};

/// The keys or addresses that signed.
#[derive(Clone, Debug)]
pub struct Recovered<T> {
    valid: Vec<bool>,
    signers: Vec<T>,
}

impl<T> Recovered<T> {
    /// Each row's signer, or `None` for an invalid row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&T>> {
        self.valid
            .iter()
            .zip(&self.signers)
            .map(|(valid, signer)| valid.then_some(signer))
    }
}

/// The senders of some transactions.
#[derive(Clone, Debug)]
pub struct Senders {
    reasons: Vec<u8>,
    addresses: Vec<[u8; 20]>,
}

impl Senders {
    /// Each transaction's sender, or why it has none.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = std::result::Result<&[u8; 20], Reason>> {
        self.reasons
            .iter()
            .zip(&self.addresses)
            .map(|(&code, address)| Reason::of(code).map_or(Ok(address), Err))
    }
}

/// Makes a call on slices of these lengths.
///
/// # Safety
///
/// If `call` returns 0, it must have written as many verdicts as it was told, each 0 or 1.
unsafe fn judge(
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
        let mut signers = Vec::with_capacity(digests.len());
        let wanted = Column::to_fill(&mut signers);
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
            signers.set_len(valid.len());
            Ok(Recovered { valid, signers })
        }
    }

    /// BIP-340. For messages of different lengths, use a [`Batch`](crate::Batch).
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

    /// Of legacy transactions, and types 1 to 4.
    pub fn ethereum_senders(
        &self,
        transactions: &Transactions,
        chain_id: u64,
        high_s: HighS,
    ) -> Result<Senders> {
        let Transactions { bytes, offsets } = transactions;
        let mut reasons = vec![0; offsets.len() - 1];
        let mut addresses = Vec::with_capacity(reasons.len());
        let address = Column::to_fill(&mut addresses);
        unsafe {
            judge(&[reasons.len()], |count, valid| {
                ffi::k1b_ethereum_senders(
                    self.handle,
                    count,
                    bytes.as_ptr(),
                    offsets.as_ptr(),
                    chain_id,
                    high_s as i32,
                    address,
                    valid,
                    reasons.as_mut_ptr(),
                )
            })?;
            addresses.set_len(reasons.len());
        }
        Ok(Senders { reasons, addresses })
    }
}
