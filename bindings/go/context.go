// Package k1batch checks secp256k1 signatures, one at a time or in batches, on the CPU or an NVIDIA
// GPU. Every row gets exactly libsecp256k1's verdict.
//
// An error always means that the work did not run. It never means a bad signature.
package k1batch

import "sync"

// Options are those of k1b_config. The zero value has the defaults.
type Options struct {
	Backend         Backend
	Device          int32
	Threads         uint32
	MaxDeviceMemory uint64
	MaxCPUEngine    Engine
	TimeoutMS       uint32
	GPUMinRows      uint64
}

// Context is the GPU and a pool of threads. Open one for the process. Any number of goroutines may
// share it, and their calls share the GPU's launches.
type Context struct {
	closing sync.RWMutex
	handle  contextCalls
	spares  chan *piece // A sync.Pool would lose them to the collections between two calls.
	batches sync.Map    // Its keys are those that are open.
}

// Open starts a context and runs its self-test.
func Open(options Options) (*Context, error) {
	var handle contextCalls
	err := longCalls.pass(func() (err error) {
		handle, err = open(options)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Context{handle: handle, spares: make(chan *piece, piecesAtOnce)}, nil
}

// SelfTest runs known answers of all four checks again. A GPU or an engine that fails is not used again.
func (c *Context) SelfTest() error { return c.call(longCalls, contextCalls.selfTest) }

// Close waits for the calls that are running, and frees the context and its batches. It always returns nil.
func (c *Context) Close() error {
	c.closing.Lock()
	defer c.closing.Unlock()
	c.batches.Range(func(batch, _ any) bool { return batch.(*Batch).Close() == nil })
	if c.handle == nil {
		return nil
	}
	return longCalls.pass(func() error {
		c.handle.close()
		c.handle = nil
		return nil
	})
}

func (c *Context) call(by *gate, work func(contextCalls) error) error {
	c.closing.RLock()
	defer c.closing.RUnlock()
	if c.handle == nil {
		return ErrClosed
	}
	return by.pass(func() error { return work(c.handle) })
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
	CPUFaults    uint64 // Rows that failed its self-check, and were judged again.
}

// Info gives the context's state and counts.
func (c *Context) Info() (info Info, err error) {
	err = c.call(briefCalls, func(handle contextCalls) (err error) {
		info, err = handle.info()
		return err
	})
	return info, err
}
