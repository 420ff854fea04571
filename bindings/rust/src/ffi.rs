//! The part of k1batch.h that this crate uses.

use std::ffi::c_void;
use std::mem::size_of;
use std::os::raw::{c_char, c_int};

pub type Status = i32;

#[repr(C)]
pub struct Context([u8; 0]);

#[repr(C)]
pub struct Batch([u8; 0]);

#[repr(C)]
#[derive(Default)]
pub struct Config {
    pub size: usize,
    pub backend: i32,
    pub device: i32,
    pub threads: u32,
    pub timeout_ms: u32,
    pub max_device_memory: u64,
    pub gpu_min_rows: u64,
    pub max_cpu_engine: i64,
}

#[repr(C)]
pub struct Info {
    pub backend: i32,
    pub device_status: Status,
    pub device_name: [c_char; 256],
    pub threads: u64,
    pub device_bytes: u64,
    pub pinned_bytes: u64,
    pub small_batch_rows: u64,
    pub gpu_min_rows: [u64; 4],
    pub gpu_rows: u64,
    pub cpu_rows: u64,
    pub detour_rows: u64,
    pub device_faults: u64,
    pub cuda_error: i64,
    pub redone_rows: u64,
    pub cpu_engine: i64,
    pub cpu_detour_rows: u64,
    pub cpu_faults: u64,
}

#[repr(C)]
#[derive(Default)]
pub struct OneInfo {
    pub engine: i64,
    pub faults: u64,
}

/// Both `k1b_in` and `k1b_out`.
#[repr(C)]
pub struct Column {
    pub base: *const u8,
    pub stride: usize,
}

impl Column {
    pub const UNWANTED: Self = Self {
        base: std::ptr::null(),
        stride: 0,
    };

    pub fn of<T>(items: &[T]) -> Self {
        Self {
            base: items.as_ptr().cast(),
            stride: size_of::<T>(),
        }
    }

    /// The vector's spare capacity.
    pub fn to_fill<T>(items: &mut Vec<T>) -> Self {
        Self {
            base: items.as_mut_ptr().cast(),
            stride: size_of::<T>(),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes {
    pub data: *const u8,
    pub size: usize,
}

impl Bytes {
    pub fn of(bytes: &[u8]) -> Self {
        Self {
            data: bytes.as_ptr(),
            size: bytes.len(),
        }
    }

    pub fn of_each<T: AsRef<[u8]>>(items: &[T]) -> Vec<Self> {
        items.iter().map(|item| Self::of(item.as_ref())).collect()
    }
}

type Done = Option<extern "C" fn(*mut c_void, Status)>;

extern "C" {
    pub fn k1b_status_string(status: Status) -> *const c_char;
    pub fn k1b_config_init(config: *mut Config, size: usize);
    pub fn k1b_open(config: *const Config, context: *mut *mut Context) -> Status;
    pub fn k1b_close(context: *mut Context);
    pub fn k1b_self_test(context: *mut Context) -> Status;
    pub fn k1b_get_info(context: *const Context, info: *mut Info, size: usize) -> Status;
    pub fn k1b_signature_from_der(der: *const u8, size: usize, signature: *mut u8) -> c_int;
    pub fn k1b_signature_from_der_lax(der: *const u8, size: usize, signature: *mut u8) -> c_int;

    pub fn k1b_get_one_info(info: *mut OneInfo, size: usize) -> Status;
    pub fn k1b_ecdsa_verify_one(
        digest: &[u8; 32],
        signature: &[u8; 64],
        key: *const u8,
        key_size: usize,
        high_s: i32,
        valid: *mut bool,
    ) -> Status;
    pub fn k1b_ecdsa_recover_one(
        digest: &[u8; 32],
        signature: &[u8; 64],
        id: u8,
        high_s: i32,
        key: *mut [u8; 65],
        address: *mut [u8; 20],
        valid: *mut bool,
    ) -> Status;
    pub fn k1b_schnorr_verify_one(
        message: *const u8,
        message_size: usize,
        signature: &[u8; 64],
        key: &[u8; 32],
        valid: *mut bool,
    ) -> Status;
    pub fn k1b_tweak_check_one(
        internal_key: &[u8; 32],
        tweak: &[u8; 32],
        output_key: &[u8; 32],
        parity: u8,
        valid: *mut bool,
    ) -> Status;

    pub fn k1b_ecdsa_verify(
        context: *mut Context,
        count: usize,
        digest: Column,
        signature: Column,
        key: Column,
        key_size: Column,
        high_s: i32,
        valid: *mut bool,
    ) -> Status;
    pub fn k1b_ecdsa_recover(
        context: *mut Context,
        count: usize,
        digest: Column,
        signature: Column,
        id: Column,
        high_s: i32,
        key: Column,
        address: Column,
        valid: *mut bool,
    ) -> Status;
    pub fn k1b_schnorr_verify(
        context: *mut Context,
        count: usize,
        message: Column,
        message_size: usize,
        signature: Column,
        key: Column,
        valid: *mut bool,
    ) -> Status;
    pub fn k1b_schnorr_verify_messages(
        context: *mut Context,
        count: usize,
        messages: *const Bytes,
        signature: Column,
        key: Column,
        valid: *mut bool,
    ) -> Status;
    pub fn k1b_tweak_check(
        context: *mut Context,
        count: usize,
        internal_key: Column,
        tweak: Column,
        output_key: Column,
        parity: Column,
        valid: *mut bool,
    ) -> Status;
    pub fn k1b_ethereum_senders(
        context: *mut Context,
        count: usize,
        bytes: *const u8,
        offsets: *const u64,
        chain_id: u64,
        high_s: i32,
        address: Column,
        valid: *mut bool,
        reason: *mut u8,
    ) -> Status;
    pub fn k1b_ethereum_senders_of(
        context: *mut Context,
        count: usize,
        transactions: *const Bytes,
        chain_id: u64,
        high_s: i32,
        address: Column,
        valid: *mut bool,
        reason: *mut u8,
    ) -> Status;
    pub fn k1b_keccak256(
        context: *mut Context,
        count: usize,
        items: *const Bytes,
        digest: Column,
    ) -> Status;
    pub fn k1b_ethereum_hashes(
        context: *mut Context,
        count: usize,
        transactions: *const Bytes,
        hash: Column,
    ) -> Status;
    pub fn k1b_ethereum_authorities(
        context: *mut Context,
        count: usize,
        authorizations: *const Bytes,
        chain_id: u64,
        address: Column,
        valid: *mut bool,
        reason: *mut u8,
    ) -> Status;
    pub fn k1b_ethereum_split(
        rlp: Bytes,
        form: i32,
        items: *mut Bytes,
        capacity: usize,
        count: &mut usize,
    ) -> Status;
    pub fn k1b_ethereum_authorizations(
        transaction: Bytes,
        items: *mut Bytes,
        capacity: usize,
        count: &mut usize,
    ) -> Status;

    pub fn k1b_batch_create(context: *mut Context, batch: *mut *mut Batch) -> Status;
    pub fn k1b_batch_destroy(batch: *mut Batch);
    pub fn k1b_batch_clear(batch: *mut Batch) -> Status;
    pub fn k1b_batch_add_ecdsa(
        batch: *mut Batch,
        digest: &[u8; 32],
        signature: &[u8; 64],
        key: *const u8,
        key_size: usize,
        high_s: i32,
        row: *mut usize,
    ) -> Status;
    pub fn k1b_batch_add_recover(
        batch: *mut Batch,
        digest: &[u8; 32],
        signature: &[u8; 64],
        id: u8,
        high_s: i32,
        row: *mut usize,
    ) -> Status;
    pub fn k1b_batch_add_schnorr(
        batch: *mut Batch,
        message: *const u8,
        message_size: usize,
        signature: &[u8; 64],
        key: &[u8; 32],
        row: *mut usize,
    ) -> Status;
    pub fn k1b_batch_add_tweak(
        batch: *mut Batch,
        internal_key: &[u8; 32],
        tweak: &[u8; 32],
        output_key: &[u8; 32],
        parity: u8,
        row: *mut usize,
    ) -> Status;
    pub fn k1b_batch_add_transaction(
        batch: *mut Batch,
        transaction: Bytes,
        chain_id: u64,
        high_s: i32,
        row: *mut usize,
        authorizations: Option<&mut usize>,
    ) -> Status;
    pub fn k1b_batch_reason(batch: *const Batch, row: usize, reason: &mut u8) -> Status;
    pub fn k1b_batch_submit(batch: *mut Batch, done: Done, user: *mut c_void) -> Status;
    pub fn k1b_batch_wait(batch: *mut Batch) -> Status;
    pub fn k1b_batch_result(
        batch: *const Batch,
        row: usize,
        valid: &mut bool,
        key: Option<&mut [u8; 65]>,
        address: Option<&mut [u8; 20]>,
    ) -> Status;
}
