#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod batch;
mod checks;
mod context;
mod error;
mod ffi;
mod values;

pub use batch::{Batch, InFlight, Results, Row};
pub use checks::{Recovered, Senders};
pub use context::{Backend, Context, Engine, Info, Options};
pub use error::{Error, Result};
pub use values::{
    signature_from_der, signature_from_lax_der, HighS, Key, PublicKey, Reason, Transactions,
};
