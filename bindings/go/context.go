// Package k1batch checks secp256k1 signatures, one at a time or in batches, on the CPU or an NVIDIA
// GPU. Every row gets exactly libsecp256k1's verdict.
//
// An error always means that the work did not run. It never means a bad signature.
package k1batch

// #cgo pkg-config: k1batch
// #include <k1batch.h>
import "C"

import (
	"errors"
	"sync"
)

// Status is an error from the library: a k1b_status of k1batch.h.
type Status int32

func (s Status) Error() string { return "k1batch: " + C.GoString(C.k1b_status_string(C.k1b_status(s))) }

// MeansNoGPU says whether this machine or build has no GPU, as opposed to a broken one.
func (s Status) MeansNoGPU() bool {
	return s == C.K1B_ERROR_BUILT_WITHOUT_CUDA || s == C.K1B_ERROR_NO_DRIVER || s == C.K1B_ERROR_NO_DEVICE ||
		s == C.K1B_ERROR_STATIC_PROGRAM
}

func asError(status C.k1b_status) error {
	if status == C.K1B_OK {
		return nil
	}
	return Status(status)
}

func through(by *gate, work func() C.k1b_status) error {
	var status C.k1b_status
	by.pass(func() { status = work() })
	return asError(status)
}

var (
	// ErrClosed is the error of a call after Close.
	ErrClosed = errors.New("k1batch: the context or the batch is closed")
	// ErrLengths is the error of a call whose slices do not belong together.
	ErrLengths = errors.New("k1batch: the slices differ in length")
)

// Backend says where rows are judged.
type Backend int32

const (
	// Auto is the GPU where there is one and it is quicker, and otherwise the CPU.
	Auto Backend = C.K1B_BACKEND_AUTO
	// CUDA is the GPU, or an error.
	CUDA Backend = C.K1B_BACKEND_CUDA
	// CPU is the fastest engine that this CPU has, on a pool of threads.
	CPU Backend = C.K1B_BACKEND_CPU
	// Reference is libsecp256k1 alone, for an independent recheck.
	Reference Backend = C.K1B_BACKEND_REFERENCE
)

// Engine is what judges rows on the CPU.
type Engine int64

// The engines, from the slowest to the fastest, which is not the order of their numbers.
// BestEngine is only for Options.
const (
	BestEngine   Engine = C.K1B_ENGINE_BEST
	Libsecp256k1 Engine = C.K1B_ENGINE_LIBSECP256K1
	Scalar       Engine = C.K1B_ENGINE_SCALAR
	AVX2         Engine = C.K1B_ENGINE_AVX2
	IFMA         Engine = C.K1B_ENGINE_IFMA
)

func (e Engine) String() string { return C.GoString(C.k1b_engine_name(C.k1b_engine(e))) }

// Options are those of k1b_config. The zero value has the defaults.
type Options struct {
	Backend         Backend
	Device          int32
	Threads         uint32
	MaxDeviceMemory uint64
	MaxCPUEngine    Engine
}

// Context is the GPU and a pool of threads. Open one for the process. Any number of goroutines may
// share it, and their calls share the GPU's launches.
type Context struct {
	closing sync.RWMutex
	handle  *C.k1b_context
	batches sync.Map // Its keys are those that are open.
}

// Open starts a context and runs its self-test.
func Open(options Options) (*Context, error) {
	var config C.k1b_config
	C.k1b_config_init(&config, C.sizeof_k1b_config)
	config.backend = C.k1b_backend(options.Backend)
	config.device = C.int32_t(options.Device)
	config.threads = C.uint32_t(options.Threads)
	config.max_cpu_engine = C.k1b_engine(options.MaxCPUEngine)
	if options.MaxDeviceMemory != 0 {
		config.max_device_memory = C.uint64_t(options.MaxDeviceMemory)
	}
	var handle *C.k1b_context
	if err := through(longCalls, func() C.k1b_status { return C.k1b_open(&config, &handle) }); err != nil {
		return nil, err
	}
	return &Context{handle: handle}, nil
}

// Close waits for the calls that are running, and frees the context and its batches. It always returns nil.
func (c *Context) Close() error {
	c.closing.Lock()
	defer c.closing.Unlock()
	c.batches.Range(func(batch, _ any) bool { return batch.(*Batch).Close() == nil })
	longCalls.pass(func() { C.k1b_close(c.handle) })
	c.handle = nil
	return nil
}

func (c *Context) call(by *gate, work func(*C.k1b_context) C.k1b_status) error {
	c.closing.RLock()
	defer c.closing.RUnlock()
	if c.handle == nil {
		return ErrClosed
	}
	return through(by, func() C.k1b_status { return work(c.handle) })
}

// Info is what a node should log now and then.
type Info struct {
	Backend      Backend // Where large calls go now.
	DeviceName   string
	DeviceError  error // Why the GPU is not in use, or how it last failed.
	GPURows      uint64
	CPURows      uint64
	DeviceFaults uint64
	CPUEngine    Engine
	CPUFaults    uint64 // Rows that failed its self-check, and went to libsecp256k1.
}

// Info gives the context's state and counts.
func (c *Context) Info() (Info, error) {
	var info C.k1b_info
	err := c.call(briefCalls, func(handle *C.k1b_context) C.k1b_status {
		return C.k1b_get_info(handle, &info, C.sizeof_k1b_info)
	})
	return Info{Backend(info.backend), C.GoString(&info.device_name[0]), asError(info.device_status),
		uint64(info.gpu_rows), uint64(info.cpu_rows), uint64(info.device_faults),
		Engine(info.cpu_engine), uint64(info.cpu_faults)}, err
}
