//! Verifies the BIP-340 signatures of Nostr events. Build it with:
//! rustc --edition 2021 main.rs $(pkg-config --libs-only-L k1batch)

use std::ffi::{c_void, CStr};
use std::os::raw::c_char;

#[repr(C)]
struct Column(*const u8, usize);

#[link(name = "k1batch")]
extern "C" {
    fn k1b_open(config: *const c_void, context: *mut *mut c_void) -> i32;
    fn k1b_close(context: *mut c_void);
    fn k1b_status_string(status: i32) -> *const c_char;
    fn k1b_schnorr_verify(
        context: *mut c_void,
        count: usize,
        message: Column,
        message_size: usize,
        signature64: Column,
        pubkey32: Column,
        valid: *mut u8,
    ) -> i32;
}

/// The event's id, its signature and its key, packed.
type Event = [u8; 128];

struct Verifier(*mut c_void);

fn check(status: i32) -> Result<(), &'static CStr> {
    match status {
        0 => Ok(()),
        _ => Err(unsafe { CStr::from_ptr(k1b_status_string(status)) }),
    }
}

impl Verifier {
    fn open() -> Result<Self, &'static CStr> {
        let mut context = std::ptr::null_mut();
        check(unsafe { k1b_open(std::ptr::null(), &mut context) }).map(|()| Self(context))
    }

    /// An error means that there are no verdicts. It never means a bad signature.
    fn verify(&self, events: &[Event]) -> Result<Vec<bool>, &'static CStr> {
        let at = |offset| Column(events.as_ptr().cast::<u8>().wrapping_add(offset), 128);
        let mut valid = vec![0; events.len()];
        let out = valid.as_mut_ptr();
        check(unsafe { k1b_schnorr_verify(self.0, events.len(), at(0), 32, at(32), at(96), out) })?;
        Ok(valid.iter().map(|&verdict| verdict == 1).collect())
    }
}

impl Drop for Verifier {
    fn drop(&mut self) {
        unsafe { k1b_close(self.0) }
    }
}

fn main() -> Result<(), &'static CStr> {
    let hex = "709b55bd3da0f5a838125bd0ee20c5bfdd7caba173912d4281cae816b79a201b\
               0c0b1a4b209b91a250b755399f0fc522204b5be3b8ebbcb8023748b31387b3f4\
               087f425080205a970d72100aff077d8696d354a8bc884cec1db447c66cb1ca51\
               f9cb7c47cefb7d35f02f8dc44d4c660629dcf1eadbb662113e3035697062bfef";
    let event: Event = std::array::from_fn(|i| u8::from_str_radix(&hex[2 * i..][..2], 16).unwrap());
    let mut forged = event;
    forged[0] ^= 1;
    println!("{:?}", Verifier::open()?.verify(&[event, forged])?);
    Ok(())
}
