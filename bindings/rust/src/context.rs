use std::cmp::Ordering;
use std::ffi::CStr;
use std::mem::{size_of, MaybeUninit};
use std::sync::atomic::AtomicUsize;

use crate::constants::*;
use crate::error::{check, Error, Result};
use crate::ffi;

/// Where rows are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The GPU where there is one and it is quicker, and otherwise the CPU.
    #[default]
    Auto = BACKEND_AUTO as isize,
    /// The GPU, or an error.
    Cuda = BACKEND_CUDA as isize,
    /// The fastest engine that this CPU has, on a pool of threads.
    Cpu = BACKEND_CPU as isize,
    /// libsecp256k1 alone, for an independent recheck.
    Reference = BACKEND_REFERENCE as isize,
}

/// What judges rows on the CPU, from the slowest to the fastest. They compare in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The reference.
    Libsecp256k1 = ENGINE_LIBSECP256K1 as isize,
    /// One row at a time, on any CPU.
    Scalar = ENGINE_SCALAR as isize,
    /// Four rows at a time.
    Avx2 = ENGINE_AVX2 as isize,
    /// Eight rows at a time.
    Ifma = ENGINE_IFMA as isize,
    /// One of a library that is newer than this crate. As a limit it allows any.
    Unknown = ENGINE_BEST as isize,
}

impl Engine {
    const BY_SPEED: [Self; 5] = [
        Self::Libsecp256k1,
        Self::Scalar,
        Self::Avx2,
        Self::Ifma,
        Self::Unknown,
    ];

    pub(crate) fn numbered(number: i64) -> Self {
        let found = Self::BY_SPEED
            .into_iter()
            .find(|&each| each as i64 == number);
        found.unwrap_or(Self::Unknown)
    }
}

impl Ord for Engine {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |engine| Self::BY_SPEED.iter().position(|each| each == engine);
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Engine {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Those of `k1b_config`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Where rows are judged.
    pub backend: Backend,
    /// CUDA's number for the GPU.
    pub device: i32,
    /// 0 is one for each CPU.
    pub threads: u32,
    /// In bytes. The default is 1 GiB.
    pub max_device_memory: Option<u64>,
    /// The fastest engine that the CPU may use. The default is the best that it has.
    pub max_cpu_engine: Option<Engine>,
    /// How long the GPU may take over one piece of work before it counts as lost. The default is
    /// 10,000.
    pub timeout_ms: Option<u32>,
    /// `Auto` uses the GPU when so many rows are waiting. With 0 it measures that number.
    pub gpu_min_rows: u64,
}

/// What a node should log now and then.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// Where large calls go now.
    pub backend: Backend,
    /// Empty if no GPU was opened.
    pub device_name: String,
    /// Why the GPU is not in use, or how it last failed.
    pub device_error: Option<Error>,
    /// Rows that the GPU has judged.
    pub gpu_rows: u64,
    /// Rows that the CPU has judged.
    pub cpu_rows: u64,
    /// Calls and batches that the GPU did not finish.
    pub device_faults: u64,
    /// The one in use.
    pub cpu_engine: Engine,
    /// Rows that failed its self-check, and were judged again.
    pub cpu_faults: u64,
}

/// The GPU and a pool of threads. Open one for the process: the calls of all threads share the
/// GPU's launches.
#[derive(Debug)]
pub struct Context {
    pub(crate) handle: *mut ffi::Context,
    pub(crate) live_batches: AtomicUsize,
}

// SAFETY: the library lets any threads use a context at once, and any one close it.
unsafe impl Send for Context {}
unsafe impl Sync for Context {}

impl Context {
    /// With the default options.
    pub fn new() -> Result<Self> {
        Self::with_options(Options::default())
    }

    /// Starts a context and runs its self-test.
    pub fn with_options(options: Options) -> Result<Self> {
        let mut config = ffi::Config::default();
        let mut handle = std::ptr::null_mut();
        // SAFETY: it writes no more than this size.
        unsafe { ffi::k1b_config_init(&mut config, size_of::<ffi::Config>()) };
        config.backend = options.backend as i32;
        config.device = options.device;
        config.threads = options.threads;
        config.timeout_ms = options.timeout_ms.unwrap_or(config.timeout_ms);
        config.gpu_min_rows = options.gpu_min_rows;
        config.max_device_memory = options
            .max_device_memory
            .unwrap_or(config.max_device_memory);
        config.max_cpu_engine = options
            .max_cpu_engine
            .map_or(ENGINE_BEST.into(), |engine| engine as i64);
        // SAFETY: both pointers are to locals.
        check(unsafe { ffi::k1b_open(&config, &mut handle) })?;
        Ok(Self {
            handle,
            live_batches: AtomicUsize::new(0),
        })
    }

    /// Runs known answers of all four checks again. A GPU or an engine that fails is not used again.
    pub fn self_test(&self) -> Result<()> {
        // SAFETY: the context is open.
        check(unsafe { ffi::k1b_self_test(self.handle) })
    }

    /// Its state and counts.
    pub fn info(&self) -> Result<Info> {
        let mut info = MaybeUninit::<ffi::Info>::uninit();
        // SAFETY: on success it has written all of this size, with a terminated name.
        unsafe {
            check(ffi::k1b_get_info(
                self.handle,
                info.as_mut_ptr(),
                size_of::<ffi::Info>(),
            ))?;
            let info = info.assume_init();
            Ok(Info {
                backend: match info.backend {
                    BACKEND_CUDA => Backend::Cuda,
                    BACKEND_REFERENCE => Backend::Reference,
                    _ => Backend::Cpu,
                },
                device_name: CStr::from_ptr(info.device_name.as_ptr())
                    .to_string_lossy()
                    .into_owned(),
                device_error: check(info.device_status).err(),
                gpu_rows: info.gpu_rows,
                cpu_rows: info.cpu_rows,
                device_faults: info.device_faults,
                cpu_engine: Engine::numbered(info.cpu_engine),
                cpu_faults: info.cpu_faults,
            })
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // A batch that was leaked may still be in flight, so then this leaks too.
        if *self.live_batches.get_mut() == 0 {
            // SAFETY: nothing borrows the context, and it has no batch.
            unsafe { ffi::k1b_close(self.handle) }
        }
    }
}
