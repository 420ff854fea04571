package k1batch

// #include "columns.h"
import "C"

import "unsafe"

// Reason says why a transaction has no sender.
type Reason uint8

// The reasons. After a fork, a transaction of UnknownType may be a good one.
const (
	Valid        Reason = C.K1B_REASON_NONE
	Malformed    Reason = C.K1B_REASON_MALFORMED
	UnknownType  Reason = C.K1B_REASON_UNKNOWN_TYPE
	WrongChain   Reason = C.K1B_REASON_WRONG_CHAIN
	BadSignature Reason = C.K1B_REASON_BAD_SIGNATURE
	TooLarge     Reason = C.K1B_REASON_TOO_LARGE
)

func (r Reason) String() string {
	names := [...]string{"valid", "malformed", "unknown type", "wrong chain", "bad signature", "too large"}
	if int(r) >= len(names) {
		return "invalid"
	}
	return names[r]
}

// Transactions are raw Ethereum transactions, end to end. The zero value has none.
type Transactions struct {
	bytes   []byte
	offsets []uint64
}

// Append copies one in EIP-2718 form: what is hashed for its id.
func (t *Transactions) Append(raw []byte) {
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

// Reset empties it, and keeps its memory.
func (t *Transactions) Reset() { t.bytes, t.offsets = t.bytes[:0], t.offsets[:0] }

// EthereumSenders writes each transaction's sender to addresses, or zeros if its reason is not Valid.
func (c *Context) EthereumSenders(addresses [][20]byte, transactions *Transactions, chainID uint64, highS HighS) ([]Reason, error) {
	bytes, offsets := transactions.bytes, transactions.offsets
	reasons := make([]Reason, transactions.Len())
	_, err := c.judge(func(handle *C.k1b_context, count C.size_t, valid *C.uint8_t) C.k1b_status {
		return C.senders(handle, count, first(bytes), (*C.uint64_t)(unsafe.Pointer(first(offsets))), C.uint64_t(chainID), C.k1b_high_s(highS), first(addresses), valid, first(reasons))
	}, len(reasons), len(addresses))
	if err != nil {
		return nil, err
	}
	return reasons, nil
}
