//! The calls that take one row, and need no [`Context`](crate::Context).
//!
//! SAFETY, for all of these: each pointer is to as many bytes as the call reads or writes, it writes
//! only 0 or 1 for a verdict, and it keeps no pointer.

use std::mem::size_of;
use std::ptr::null_mut;

use crate::error::{check, Result};
use crate::{ffi, Engine, HighS};

fn verdict_of(call: impl FnOnce(*mut bool) -> ffi::Status) -> Result<bool> {
    let mut valid = false;
    check(call(&mut valid))?;
    Ok(valid)
}

/// ECDSA. A signature is r, then s. All but a well-formed key of 33 or 65 bytes make it invalid.
pub fn verify_ecdsa_one(
    digest: &[u8; 32],
    signature: &[u8; 64],
    key: &[u8],
    high_s: HighS,
) -> Result<bool> {
    verdict_of(|valid| unsafe {
        ffi::k1b_ecdsa_verify_one(
            digest,
            signature,
            key.as_ptr(),
            key.len(),
            high_s as i32,
            valid,
        )
    })
}

/// The signer's Ethereum address, if the row is valid. The id is 0 to 3, not v. A wrong digest gives
/// a wrong address.
pub fn recover_address_one(
    digest: &[u8; 32],
    signature: &[u8; 64],
    id: u8,
    high_s: HighS,
) -> Result<Option<[u8; 20]>> {
    let mut address = [0; 20];
    let valid = verdict_of(|valid| unsafe {
        ffi::k1b_ecdsa_recover_one(
            digest,
            signature,
            id,
            high_s as i32,
            null_mut(),
            &mut address,
            valid,
        )
    })?;
    Ok(valid.then_some(address))
}

/// The same for the key: 04, x and y.
pub fn recover_key_one(
    digest: &[u8; 32],
    signature: &[u8; 64],
    id: u8,
    high_s: HighS,
) -> Result<Option<[u8; 65]>> {
    let mut key = [0; 65];
    let valid = verdict_of(|valid| unsafe {
        ffi::k1b_ecdsa_recover_one(
            digest,
            signature,
            id,
            high_s as i32,
            &mut key,
            null_mut(),
            valid,
        )
    })?;
    Ok(valid.then_some(key))
}

/// BIP-340, for a message of up to 65,536 bytes.
pub fn verify_schnorr_one(message: &[u8], signature: &[u8; 64], key: &[u8; 32]) -> Result<bool> {
    verdict_of(|valid| unsafe {
        ffi::k1b_schnorr_verify_one(message.as_ptr(), message.len(), signature, key, valid)
    })
}

/// BIP-341: whether the internal key plus tweak times G is the output key, with that parity of y.
pub fn check_tweak_one(
    internal_key: &[u8; 32],
    tweak: &[u8; 32],
    output_key: &[u8; 32],
    parity: u8,
) -> Result<bool> {
    verdict_of(|valid| unsafe {
        ffi::k1b_tweak_check_one(internal_key, tweak, output_key, parity, valid)
    })
}

/// The state of the calls that need no context.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OneInfo {
    /// The one in use.
    pub engine: Engine,
    /// Rows that failed a self-check and were judged again, and failed self-tests.
    pub faults: u64,
}

/// It counts as a first call, so at start-up it spares the first row its wait.
pub fn one_info() -> OneInfo {
    let mut info = ffi::OneInfo::default();
    unsafe { ffi::k1b_get_one_info(&mut info, size_of::<ffi::OneInfo>()) };
    OneInfo {
        engine: Engine::numbered(info.engine),
        faults: info.faults,
    }
}
