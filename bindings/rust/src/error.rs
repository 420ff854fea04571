use std::ffi::CStr;
use std::fmt;

use crate::constants::*;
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
    /// That of [`split`](crate::split) and [`authorizations`](crate::authorizations), for bytes that are
    /// not what they take.
    pub const BAD_RLP: Self = Self::Status(ERROR_BAD_RLP);

    /// Whether this machine or build has no GPU, as opposed to a broken one.
    pub fn means_no_gpu(self) -> bool {
        matches!(
            self,
            Self::Status(
                ERROR_BUILT_WITHOUT_CUDA | ERROR_NO_DRIVER | ERROR_NO_DEVICE | ERROR_STATIC_PROGRAM
            )
        )
    }
}

pub(crate) fn check(status: ffi::Status) -> Result<()> {
    match status {
        OK => Ok(()),
        _ => Err(Error::Status(status)),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Status(status) => {
                // SAFETY: any status has a static sentence.
                let sentence = unsafe { CStr::from_ptr(ffi::k1b_status_string(status)) };
                let remedy = match status {
                    ERROR_BUILT_WITHOUT_CUDA => {
                        ": install a library that has it, or use the feature `cuda`"
                    }
                    ERROR_BUILT_WITHOUT_LIBSECP256K1 => {
                        ": install a library that has it, or use the feature `reference`"
                    }
                    _ => "",
                };
                write!(f, "{}{remedy}", sentence.to_string_lossy())
            }
            Self::Lengths => f.write_str("the slices differ in length"),
        }
    }
}

impl std::error::Error for Error {}
