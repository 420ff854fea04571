#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod batch;
mod checks;
mod constants;
mod context;
mod error;
mod ethereum;
mod ffi;
mod flight;
mod hashes;
mod one_row;
mod signers;
mod values;
mod wakers;

pub use batch::{Batch, Results, Row};
pub use context::{Backend, Context, Engine, Info, Options};
pub use error::{Error, Result};
pub use ethereum::{authorizations, split, Form, Reason, Transactions};
pub use flight::InFlight;
pub use one_row::{
    check_tweak_one, one_info, recover_address_one, recover_key_one, verify_ecdsa_one,
    verify_schnorr_one, OneInfo,
};
pub use signers::{Recovered, Senders};
pub use values::{signature_from_der, signature_from_lax_der, HighS, Key, PublicKey};
