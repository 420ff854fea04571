use std::fmt;

use crate::checks::judge;
use crate::constants::*;
use crate::error::{check, Result};
use crate::ffi::{self, Bytes, Column};
use crate::signers::Slots;
use crate::{Context, HighS, Senders};

/// Why a transaction has no sender, or an authorization no authority.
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
    /// An authorization's nonce is 2^64 - 1.
    LastNonce,
    /// One from a later version of the library.
    Other(u8),
}

impl Reason {
    pub(crate) fn of(code: u8) -> Option<Self> {
        Some(match i32::from(code) {
            REASON_NONE => return None,
            REASON_MALFORMED => Self::Malformed,
            REASON_UNKNOWN_TYPE => Self::UnknownType,
            REASON_WRONG_CHAIN => Self::WrongChain,
            REASON_BAD_SIGNATURE => Self::BadSignature,
            REASON_TOO_LARGE => Self::TooLarge,
            REASON_HIGH_S => Self::HighS,
            REASON_LAST_NONCE => Self::LastNonce,
            _ => Self::Other(code),
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "the encoding is malformed",
            Self::UnknownType => "the transaction's type is unknown",
            Self::WrongChain => "it is signed for another chain",
            Self::BadSignature => "the signature is invalid",
            Self::TooLarge => "the transaction is over 16 MiB",
            Self::HighS => "the signature has a high s",
            Self::LastNonce => "the authorization's nonce is 2^64 - 1",
            Self::Other(code) => return write!(f, "it is invalid for reason {code}"),
        })
    }
}

impl std::error::Error for Reason {}

/// Raw Ethereum transactions, end to end. For those that must be encoded first, or that
/// do not last. Each is in EIP-2718 form.
#[derive(Clone, Debug)]
pub struct Transactions {
    bytes: Vec<u8>,
    offsets: Vec<u64>,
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

/// What holds some transactions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A header, transactions, uncles, and from Shanghai on withdrawals.
    Block = FORM_BLOCK as isize,
    /// The same without the header.
    Body = FORM_BODY as isize,
    /// The transactions alone.
    List = FORM_LIST as isize,
    /// A block with any items after its uncles, as other chains have.
    LooseBlock = FORM_LOOSE_BLOCK as isize,
    /// The same for a body.
    LooseBody = FORM_LOOSE_BODY as isize,
}

/// The transactions in some RLP, as [`Context::senders_of`] takes them.
pub fn split(rlp: &[u8], form: Form) -> Result<Vec<&[u8]>> {
    // SAFETY: it writes no more items than the capacity.
    find_in(rlp, |all, items, capacity, count| unsafe {
        ffi::k1b_ethereum_split(all, form as i32, items, capacity, count)
    })
}

/// A transaction's authorizations, as [`Context::authorities`] takes them. Only type 4 has any.
pub fn authorizations(transaction: &[u8]) -> Result<Vec<&[u8]>> {
    // SAFETY: as above.
    find_in(transaction, |all, items, capacity, count| unsafe {
        ffi::k1b_ethereum_authorizations(all, items, capacity, count)
    })
}

fn find_in(
    rlp: &[u8],
    find: impl Fn(Bytes, *mut Bytes, usize, &mut usize) -> ffi::Status,
) -> Result<Vec<&[u8]>> {
    let (mut items, mut count) = (Vec::new(), 0);
    let mut status = ERROR_NO_ROOM;
    while status == ERROR_NO_ROOM {
        items.resize(count, Bytes::of(&[]));
        status = find(Bytes::of(rlp), items.as_mut_ptr(), items.len(), &mut count);
    }
    check(status)?;
    let part = |item: &Bytes| &rlp[item.data as usize - rlp.as_ptr() as usize..][..item.size];
    Ok(items.iter().map(part).collect())
}

/// # Safety
///
/// If `call` returns 0, it must have written `count` addresses, verdicts and reasons.
unsafe fn signers(
    count: usize,
    call: impl FnOnce(Column, *mut bool, *mut u8) -> ffi::Status,
) -> Result<Senders> {
    let (mut slots, mut reasons) = (Slots::new(count), vec![0; count]);
    judge(&[count], |_, valid| {
        call(slots.column(), valid, reasons.as_mut_ptr())
    })?;
    Ok(Senders(slots.finish(|row, address| {
        Reason::of(reasons[row]).map_or(Ok(address), Err)
    })))
}

// SAFETY, for all of these: the items last for the call, and the library keeps no pointer.
impl Context {
    /// The senders of transactions in EIP-2718 form, wherever they lie: legacy ones, and types 1 to 4.
    /// It copies none of them.
    pub fn senders_of<T: AsRef<[u8]>>(
        &self,
        transactions: &[T],
        chain_id: u64,
        high_s: HighS,
    ) -> Result<Senders> {
        let items = Bytes::of_each(transactions);
        unsafe {
            signers(items.len(), |address, valid, reason| {
                ffi::k1b_ethereum_senders_of(
                    self.handle,
                    items.len(),
                    items.as_ptr(),
                    chain_id,
                    high_s as i32,
                    address,
                    valid,
                    reason,
                )
            })
        }
    }

    /// The same for those that have been collected.
    pub fn ethereum_senders(
        &self,
        transactions: &Transactions,
        chain_id: u64,
        high_s: HighS,
    ) -> Result<Senders> {
        let Transactions { bytes, offsets } = transactions;
        let count = offsets.len() - 1;
        unsafe {
            signers(count, |address, valid, reason| {
                ffi::k1b_ethereum_senders(
                    self.handle,
                    count,
                    bytes.as_ptr(),
                    offsets.as_ptr(),
                    chain_id,
                    high_s as i32,
                    address,
                    valid,
                    reason,
                )
            })
        }
    }

    /// The signers of EIP-7702 authorizations, each the RLP of its six fields.
    pub fn authorities<T: AsRef<[u8]>>(
        &self,
        authorizations: &[T],
        chain_id: u64,
    ) -> Result<Senders> {
        let items = Bytes::of_each(authorizations);
        unsafe {
            signers(items.len(), |address, valid, reason| {
                ffi::k1b_ethereum_authorities(
                    self.handle,
                    items.len(),
                    items.as_ptr(),
                    chain_id,
                    address,
                    valid,
                    reason,
                )
            })
        }
    }
}
