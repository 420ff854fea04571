use std::ffi::CStr;
use std::fmt;

use crate::ffi;

/// The work did not run, so there are no verdicts. It never means a bad signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A `k1b_status` of k1batch.h.
    Status(i32),
    /// The slices of a call differ in length.
    Lengths,
}

/// With this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Whether this machine or build has no GPU, as opposed to a broken one.
    pub fn means_no_gpu(self) -> bool {
        // Built without CUDA, no driver, no device.
        matches!(self, Self::Status(40 | 41 | 43))
    }
}

pub(crate) fn check(status: ffi::Status) -> Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(Error::Status(status)),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            // SAFETY: any status has a static sentence.
            Self::Status(status) => unsafe { CStr::from_ptr(ffi::k1b_status_string(status)) }
                .to_string_lossy()
                .fmt(f),
            Self::Lengths => f.write_str("the slices differ in length"),
        }
    }
}

impl std::error::Error for Error {}
