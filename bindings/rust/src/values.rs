use crate::constants::{HIGH_S_ACCEPT, HIGH_S_REJECT};
use crate::ffi::{self, Column};

/// The rule for s above n/2. Chains differ, so there is no default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighS {
    /// As Bitcoin's consensus does.
    Accept = HIGH_S_ACCEPT as isize,
    /// As Ethereum does for transactions.
    Reject = HIGH_S_REJECT as isize,
}

/// r and s from strict DER.
pub fn signature_from_der(der: &[u8]) -> Option<[u8; 64]> {
    let mut signature = [0; 64];
    // SAFETY: it reads `der`, and writes 64 bytes.
    let parsed =
        unsafe { ffi::k1b_signature_from_der(der.as_ptr(), der.len(), signature.as_mut_ptr()) };
    (parsed == 1).then_some(signature)
}

/// The same from DER as loose as Bitcoin's consensus allows.
pub fn signature_from_lax_der(der: &[u8]) -> Option<[u8; 64]> {
    let mut signature = [0; 64];
    // SAFETY: as above.
    let parsed =
        unsafe { ffi::k1b_signature_from_der_lax(der.as_ptr(), der.len(), signature.as_mut_ptr()) };
    (parsed == 1).then_some(signature)
}

/// An ECDSA key of any length, for calls that mix them.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PublicKey {
    size: u32,
    bytes: [u8; 65],
}

impl PublicKey {
    /// All but a well-formed key of 33 or 65 bytes make their row invalid.
    pub fn new(encoded: &[u8]) -> Self {
        let mut key = Self {
            size: 0,
            bytes: [0; 65],
        };
        if let Some(start) = key.bytes.get_mut(..encoded.len()) {
            start.copy_from_slice(encoded);
            key.size = encoded.len() as u32;
        }
        key
    }
}

/// `[u8; 33]`, `[u8; 65]` or [`PublicKey`].
pub trait Key: sealed::KeyColumns {}
impl<K: sealed::KeyColumns> Key for K {}

pub(crate) mod sealed {
    use super::{Column, PublicKey};

    pub trait KeyColumns: Sized {
        /// The keys, and their true sizes.
        fn columns(keys: &[Self]) -> (Column, Column);
    }

    fn same_for_all(size: &'static u32) -> Column {
        Column {
            base: (size as *const u32).cast(),
            stride: 0,
        }
    }

    impl KeyColumns for [u8; 33] {
        fn columns(keys: &[Self]) -> (Column, Column) {
            (Column::of(keys), same_for_all(&33))
        }
    }

    impl KeyColumns for [u8; 65] {
        fn columns(keys: &[Self]) -> (Column, Column) {
            (Column::of(keys), same_for_all(&65))
        }
    }

    impl KeyColumns for PublicKey {
        fn columns(keys: &[Self]) -> (Column, Column) {
            let sizes = Column::of(keys);
            (
                Column {
                    base: sizes.base.wrapping_add(4),
                    ..sizes
                },
                sizes,
            )
        }
    }
}
