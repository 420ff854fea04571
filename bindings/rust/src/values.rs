use crate::ffi::{self, Column};

/// The rule for s above n/2. Chains differ, so there is no default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighS {
    /// As Bitcoin's consensus does.
    Accept = 1,
    /// As Ethereum does for transactions.
    Reject = 2,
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

/// Why a transaction has no sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// go-ethereum's decoder refuses it.
    Malformed,
    /// After a fork it may be a good transaction.
    UnknownType,
    /// It is signed for another chain.
    WrongChain,
    /// v, r or s is out of range, or no key can have signed.
    BadSignature,
    /// It is over 16 MiB.
    TooLarge,
    /// s is above n/2, and the rule rejects that. Blocks from before Homestead allow it.
    HighS,
    /// One from a later version of the library.
    Other(u8),
}

impl Reason {
    pub(crate) fn of(code: u8) -> Option<Self> {
        let known = [
            Self::Malformed,
            Self::UnknownType,
            Self::WrongChain,
            Self::BadSignature,
            Self::TooLarge,
            Self::HighS,
        ];
        let index = usize::from(code.checked_sub(1)?);
        Some(*known.get(index).unwrap_or(&Self::Other(code)))
    }
}

/// Raw Ethereum transactions, end to end. Each is in EIP-2718 form: what is hashed for its id.
#[derive(Clone, Debug)]
pub struct Transactions {
    pub(crate) bytes: Vec<u8>,
    pub(crate) offsets: Vec<u64>,
}

impl Default for Transactions {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            offsets: vec![0],
        }
    }
}

impl Transactions {
    /// Copies one.
    pub fn push(&mut self, raw: &[u8]) {
        self.bytes.extend_from_slice(raw);
        self.offsets.push(self.bytes.len() as u64);
    }

    /// Keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.offsets.truncate(1);
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Transactions {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut all = Self::default();
        items.into_iter().for_each(|raw| all.push(raw.as_ref()));
        all
    }
}
