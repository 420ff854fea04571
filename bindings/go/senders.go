package k1batch

import (
	"errors"
	"sync/atomic"
)

// ErrOverwritten is the error of a call on a copy of Transactions whose memory another copy has Reset.
var ErrOverwritten = errors.New("k1batch: another copy of these Transactions has been Reset")

// Transactions are raw Ethereum transactions, end to end. The zero value has none. A copy shares
// their memory, and lasts until another copy is Reset.
type Transactions struct {
	bytes   []byte
	offsets []uint64 // Never overwritten, so that no copy's offsets can pass its bytes.
	shared  *memory
	resets  uint64 // Those that the memory had had when this began.
}

// memory is what copies know of each other.
type memory struct {
	resets atomic.Uint64
	count  atomic.Int64 // Of the transactions that any copy has put in it.
}

func (t *Transactions) isOverwritten() bool {
	return t.shared != nil && t.shared.resets.Load() != t.resets
}

// Append copies one in EIP-2718 form, as MarshalBinary gives it.
func (t *Transactions) Append(raw []byte) {
	if t.isOverwritten() {
		t.offsets = append(t.offsets[:len(t.offsets):len(t.offsets)], 0)
		return
	}
	if count := int64(t.Len()); t.shared == nil || !t.shared.count.CompareAndSwap(count, count+1) {
		// Another copy has appended, so this one moves to memory of its own.
		*t = Transactions{append([]byte(nil), t.bytes...), append([]uint64(nil), t.offsets...), new(memory), 0}
		t.shared.count.Store(count + 1)
	}
	if len(t.offsets) == 0 {
		t.offsets = append(t.offsets, 0)
	}
	t.bytes = append(t.bytes, raw...)
	t.offsets = append(t.offsets, uint64(len(t.bytes)))
}

// Len is how many there are.
func (t *Transactions) Len() int {
	if len(t.offsets) == 0 {
		return 0
	}
	return len(t.offsets) - 1
}

// Reset empties it, and keeps the memory of its bytes.
func (t *Transactions) Reset() {
	if t.shared == nil || !t.shared.resets.CompareAndSwap(t.resets, t.resets+1) {
		*t = Transactions{}
		return
	}
	t.shared.count.Store(0)
	*t = Transactions{t.bytes[:0], make([]uint64, 0, len(t.offsets)), t.shared, t.resets + 1}
}

// EthereumSenders writes each transaction's sender to addresses, or zeros if its reason is not Valid.
func (c *Context) EthereumSenders(addresses [][20]byte, transactions *Transactions, chainID uint64, highS HighS) ([]Reason, error) {
	if transactions.isOverwritten() {
		return nil, ErrOverwritten
	}
	reasons := make([]Reason, transactions.Len())
	err := c.sendersBetween(transactions.bytes, transactions.offsets, chainID, highS, addresses, reasons)
	if err == nil && transactions.isOverwritten() {
		err = ErrOverwritten
	}
	if err != nil {
		return nil, err
	}
	return reasons, nil
}

// sendersBetween needs one offset more than there are reasons.
func (c *Context) sendersBetween(bytes []byte, offsets []uint64, chainID uint64, highS HighS, addresses [][20]byte, reasons []Reason) error {
	_, err := c.judge(func(handle contextCalls, valid []bool) error {
		return handle.senders(bytes, offsets, chainID, highS, addresses, valid, reasons)
	}, len(reasons), len(addresses))
	return err
}

// Authorities writes the signer of each EIP-7702 authorization to addresses, or zeros if its reason is
// not Valid. Each is the RLP of its six fields.
func (c *Context) Authorities(addresses [][20]byte, authorizations Encoded, chainID uint64) ([]Reason, error) {
	bytes, items := joined(authorizations)
	reasons := make([]Reason, len(items))
	_, err := c.judge(func(handle contextCalls, valid []bool) error {
		return handle.authorities(bytes, items, chainID, addresses, valid, reasons)
	}, len(items), len(addresses))
	if err != nil {
		return nil, err
	}
	return reasons, nil
}
