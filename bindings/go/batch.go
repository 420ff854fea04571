package k1batch

import "sync"

// Batch collects rows of any kinds, and has them judged without blocking. Any number of goroutines may
// add at once. Each add copies its row, and returns its number. After an add has failed, Submit fails
// too, until Clear.
type Batch struct {
	context *Context
	closing sync.RWMutex
	handle  batchCalls
	flights sync.WaitGroup // Close waits here, where that holds no thread.
}

// NewBatch makes an empty one. Keep it and Clear it, and in the end Close it.
func (c *Context) NewBatch() (*Batch, error) {
	batch := &Batch{context: c}
	err := c.call(briefCalls, func(context contextCalls) (err error) {
		if batch.handle, err = context.newBatch(); err == nil {
			c.batches.Store(batch, nil)
		}
		return err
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
	if b.handle == nil {
		return nil
	}
	return briefCalls.pass(func() error {
		b.handle.destroy()
		b.handle = nil
		b.context.batches.Delete(b)
		return nil
	})
}

func (b *Batch) call(work func() error) error {
	b.closing.RLock()
	defer b.closing.RUnlock()
	if b.handle == nil {
		return ErrClosed
	}
	return briefCalls.pass(work)
}

// Clear empties it, and keeps its memory.
func (b *Batch) Clear() error { return b.call(func() error { return b.handle.clear() }) }

// AddECDSA adds a row of VerifyECDSA. The key may be any bytes.
func (b *Batch) AddECDSA(digest [32]byte, signature [64]byte, key []byte, highS HighS) (row int, err error) {
	err = b.call(func() error { return b.handle.addECDSA(&digest, &signature, key, highS, &row) })
	return row, err
}

// AddRecovery adds a row of RecoverAddresses and RecoverKeys.
func (b *Batch) AddRecovery(digest [32]byte, signature [64]byte, id byte, highS HighS) (row int, err error) {
	err = b.call(func() error { return b.handle.addRecovery(&digest, &signature, id, highS, &row) })
	return row, err
}

// AddSchnorr adds a row of VerifySchnorrMessages.
func (b *Batch) AddSchnorr(message []byte, signature [64]byte, key [32]byte) (row int, err error) {
	err = b.call(func() error { return b.handle.addSchnorr(message, &signature, &key, &row) })
	return row, err
}

// AddTweak adds a row of CheckTweaks.
func (b *Batch) AddTweak(internalKey, tweak, outputKey [32]byte, parity byte) (row int, err error) {
	err = b.call(func() error { return b.handle.addTweak(&internalKey, &tweak, &outputKey, parity, &row) })
	return row, err
}

// AddTransaction adds a row of EthereumSenders.
func (b *Batch) AddTransaction(raw []byte, chainID uint64, highS HighS) (row int, err error) {
	err = b.call(func() error { return b.handle.addTransaction(raw, chainID, highS, &row, nil) })
	return row, err
}

// AddTransactionWithAuthorities also adds a row for each of its authorizations, right after its own.
func (b *Batch) AddTransactionWithAuthorities(raw []byte, chainID uint64, highS HighS) (row, authorizations int, err error) {
	err = b.call(func() error { return b.handle.addTransaction(raw, chainID, highS, &row, &authorizations) })
	return row, authorizations, err
}

// Submit starts on all of the rows, and returns at once. The channel gets one value: nil once the
// results can be read, or why there are none. Waiting for it holds no thread.
func (b *Batch) Submit() <-chan error {
	done := make(chan error, 1)
	err := b.call(func() error {
		b.flights.Add(1)
		err := b.handle.submit(func(err error) {
			done <- err
			b.flights.Done()
		})
		if err != nil {
			b.flights.Done()
		}
		return err
	})
	if err != nil {
		done <- err
	}
	return done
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
	if err := b.call(func() error { return b.handle.result(row, &result) }); err != nil {
		return Result{}, err
	}
	return result, nil
}
