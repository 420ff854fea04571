package k1batch

// #include "columns.h"
import "C"

import (
	"runtime/cgo"
	"sync"
	"unsafe"
)

// Batch collects rows of any kinds, and has them judged without blocking. Any number of goroutines may
// add at once. Each add copies its row, and returns its number. After an add has failed, Submit fails
// too, until Clear.
type Batch struct {
	context *Context
	closing sync.RWMutex
	handle  *C.k1b_batch
	flights sync.WaitGroup // Close waits here, where that holds no thread.
}

// NewBatch makes an empty one. Keep it and Clear it, and in the end Close it.
func (c *Context) NewBatch() (*Batch, error) {
	batch := &Batch{context: c}
	err := c.call(briefCalls, func(context *C.k1b_context) C.k1b_status {
		var handle *C.k1b_batch
		status := C.k1b_batch_create(context, &handle)
		if batch.handle = handle; status == C.K1B_OK {
			c.batches.Store(batch, nil)
		}
		return status
	})
	if err != nil {
		return nil, err
	}
	return batch, nil
}

// Close waits for a batch that is in flight, and frees it. It always returns nil.
func (b *Batch) Close() error {
	b.closing.Lock()
	defer b.closing.Unlock()
	b.flights.Wait()
	briefCalls.pass(func() { C.k1b_batch_destroy(b.handle) })
	b.handle = nil
	b.context.batches.Delete(b)
	return nil
}

func (b *Batch) call(work func() C.k1b_status) error {
	b.closing.RLock()
	defer b.closing.RUnlock()
	if b.handle == nil {
		return ErrClosed
	}
	return through(briefCalls, work)
}

func (b *Batch) add(work func(row *C.size_t) C.k1b_status) (int, error) {
	var row C.size_t
	err := b.call(func() C.k1b_status { return work(&row) })
	return int(row), err
}

// Clear empties it, and keeps its memory.
func (b *Batch) Clear() error {
	return b.call(func() C.k1b_status { return C.k1b_batch_clear(b.handle) })
}

// AddECDSA adds a row of VerifyECDSA. The key may be any bytes.
func (b *Batch) AddECDSA(digest [32]byte, signature [64]byte, key []byte, highS HighS) (row int, err error) {
	return b.add(func(row *C.size_t) C.k1b_status {
		return C.k1b_batch_add_ecdsa(b.handle, first(digest[:]), first(signature[:]), first(key), C.size_t(len(key)), C.k1b_high_s(highS), row)
	})
}

// AddRecovery adds a row of RecoverAddresses and RecoverKeys.
func (b *Batch) AddRecovery(digest [32]byte, signature [64]byte, id byte, highS HighS) (row int, err error) {
	return b.add(func(row *C.size_t) C.k1b_status {
		return C.k1b_batch_add_recover(b.handle, first(digest[:]), first(signature[:]), C.uint8_t(id), C.k1b_high_s(highS), row)
	})
}

// AddSchnorr adds a row of VerifySchnorrMessages.
func (b *Batch) AddSchnorr(message []byte, signature [64]byte, key [32]byte) (row int, err error) {
	return b.add(func(row *C.size_t) C.k1b_status {
		return C.k1b_batch_add_schnorr(b.handle, first(message), C.size_t(len(message)), first(signature[:]), first(key[:]), row)
	})
}

// AddTweak adds a row of CheckTweaks.
func (b *Batch) AddTweak(internalKey, tweak, outputKey [32]byte, parity byte) (row int, err error) {
	return b.add(func(row *C.size_t) C.k1b_status {
		return C.k1b_batch_add_tweak(b.handle, first(internalKey[:]), first(tweak[:]), first(outputKey[:]), C.uint8_t(parity), row)
	})
}

// AddTransaction adds a row of EthereumSenders.
func (b *Batch) AddTransaction(raw []byte, chainID uint64, highS HighS) (row int, err error) {
	return b.addTransaction(raw, chainID, highS, nil)
}

// AddTransactionWithAuthorities also adds a row for each of its authorizations, right after its own.
func (b *Batch) AddTransactionWithAuthorities(raw []byte, chainID uint64, highS HighS) (row, authorizations int, err error) {
	var count C.size_t
	row, err = b.addTransaction(raw, chainID, highS, &count)
	return row, int(count), err
}

func (b *Batch) addTransaction(raw []byte, chainID uint64, highS HighS, authorizations *C.size_t) (int, error) {
	return b.add(func(row *C.size_t) C.k1b_status {
		return C.add_transaction(b.handle, first(raw), C.size_t(len(raw)), C.uint64_t(chainID), C.k1b_high_s(highS), row, authorizations)
	})
}

// Submit starts on all of the rows, and returns at once. The channel gets one value: nil once the
// results can be read, or why there are none. Waiting for it holds no thread.
func (b *Batch) Submit() <-chan error {
	done := make(chan error, 1)
	err := b.call(func() C.k1b_status {
		b.flights.Add(1)
		handle := cgo.NewHandle(flight{b, done})
		status := C.submit(b.handle, C.uintptr_t(handle))
		if status != C.K1B_OK {
			handle.Delete()
			b.flights.Done()
		}
		return status
	})
	if err != nil {
		done <- err
	}
	return done
}

type flight struct {
	batch *Batch
	done  chan<- error
}

//export k1batch_go_done
func k1batch_go_done(user C.uintptr_t, status C.k1b_status) {
	handle := cgo.Handle(user)
	landed := handle.Value().(flight)
	handle.Delete()
	landed.done <- asError(status)
	landed.batch.flights.Done()
}

// Result is what a row of a batch got.
type Result struct {
	Valid   bool
	Reason  Reason   // BadSignature for every invalid row that is no transaction or authorization.
	Key     [65]byte // This and the address are zeros, but for a valid recovery, sender or authority.
	Address [20]byte
}

// Result needs the batch to have finished, and not to have changed since.
func (b *Batch) Result(row int) (Result, error) {
	var result Result
	err := b.call(func() C.k1b_status {
		return C.batch_result(b.handle, C.size_t(row), (*C.uint8_t)(unsafe.Pointer(&result.Valid)), (*C.uint8_t)(&result.Reason), first(result.Key[:]), first(result.Address[:]))
	})
	if err != nil {
		return Result{}, err
	}
	return result, nil
}
