package k1batch

import (
	"bytes"
	"runtime"
	"sync"
	"sync/atomic"
)

// List is some transactions that can be encoded, such as go-ethereum's types.Transactions.
type List interface {
	Len() int
	// EncodeIndex appends one in EIP-2718 form. It is called from several goroutines at once.
	EncodeIndex(i int, to *bytes.Buffer)
}

// Encoded is a List of items that are bytes already.
type Encoded [][]byte

// Len is how many there are.
func (e Encoded) Len() int { return len(e) }

// EncodeIndex appends one.
func (e Encoded) EncodeIndex(i int, to *bytes.Buffer) { to.Write(e[i]) }

const (
	pieceRows      = 8192 // Those of one call of the library.
	piecesAtOnce   = 6    // So that some are encoded while others are judged.
	rowsPerEncoder = 24   // Waking a core takes about as long as encoding so many.
	mostKeptBytes  = 64 << 20
)

// EachSender encodes the transactions on all cores, into buffers that it reuses, and calls found once
// for each. The sender is zeros unless the reason is Valid. If wanted is not nil, it leaves out those
// for which that is false.
//
// Both functions are called from several goroutines at once, for the list's start first. After an
// error, found has been called for only some transactions, and those answers stand.
func (c *Context) EachSender(list List, chainID uint64, highS HighS, wanted func(i int) bool, found func(i int, sender [20]byte, reason Reason)) error {
	var failure atomic.Pointer[error]
	count := list.Len()
	shareOut((count+pieceRows-1)/pieceRows, piecesAtOnce, func(number int) {
		if failure.Load() != nil {
			return
		}
		p := pieces.Get().(*piece)
		p.encode(list, wanted, number*pieceRows, lesser((number+1)*pieceRows, count))
		addresses, reasons := p.addresses[:len(p.rows)], p.reasons[:len(p.rows)]
		if err := c.sendersBetween(p.bytes, p.offsets, chainID, highS, addresses, reasons); err != nil {
			failure.Store(&err)
			return
		}
		for i, row := range p.rows {
			found(row, addresses[i], reasons[i])
		}
		if cap(p.bytes) <= mostKeptBytes {
			pieces.Put(p)
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// SendersOf is EachSender for all of a list, with the results of EthereumSenders.
func (c *Context) SendersOf(addresses [][20]byte, list List, chainID uint64, highS HighS) ([]Reason, error) {
	if len(addresses) != list.Len() {
		return nil, ErrLengths
	}
	reasons := make([]Reason, len(addresses))
	err := c.EachSender(list, chainID, highS, nil, func(i int, sender [20]byte, reason Reason) {
		addresses[i], reasons[i] = sender, reason
	})
	if err != nil {
		for i := range addresses {
			addresses[i] = [20]byte{}
		}
		return nil, err
	}
	return reasons, nil
}

// piece is the memory of one call of the library.
type piece struct {
	parts     []part
	rows      []int // Their places in the list.
	bytes     []byte
	offsets   []uint64
	addresses [pieceRows][20]byte
	reasons   [pieceRows]Reason
}

// part is what one goroutine encodes of a piece.
type part struct {
	buffer     bytes.Buffer
	rows, ends []int
	_          [64]byte // Keeps its neighbour out of its cache line.
}

var pieces = sync.Pool{New: func() any { return new(piece) }}

func (p *piece) encode(list List, wanted func(int) bool, from, to int) {
	count := lesser((to-from+rowsPerEncoder-1)/rowsPerEncoder, runtime.GOMAXPROCS(0))
	for len(p.parts) < count {
		p.parts = append(p.parts, part{})
	}
	shareOut(count, count, func(number int) {
		p.parts[number].encode(list, wanted, from+(to-from)*number/count, from+(to-from)*(number+1)/count)
	})
	p.rows, p.bytes, p.offsets = p.rows[:0], p.bytes[:0], append(p.offsets[:0], 0)
	for i := range p.parts[:count] {
		each := &p.parts[i]
		for _, end := range each.ends {
			p.offsets = append(p.offsets, uint64(len(p.bytes)+end))
		}
		p.rows = append(p.rows, each.rows...)
		p.bytes = append(p.bytes, each.buffer.Bytes()...)
	}
}

func (p *part) encode(list List, wanted func(int) bool, from, to int) {
	p.buffer.Reset()
	p.rows, p.ends = p.rows[:0], p.ends[:0]
	for row := from; row < to; row++ {
		if wanted == nil || wanted(row) {
			list.EncodeIndex(row, &p.buffer)
			p.rows, p.ends = append(p.rows, row), append(p.ends, p.buffer.Len())
		}
	}
}

// shareOut calls work for each number below count, on up to so many goroutines. This one works too, and
// waits for none that has not started.
func shareOut(count, goroutines int, work func(number int)) {
	var taken atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(count)
	take := func() {
		for number := int(taken.Add(1)) - 1; number < count; number = int(taken.Add(1)) - 1 {
			work(number)
			unfinished.Done()
		}
	}
	for i := 1; i < lesser(count, goroutines); i++ {
		go take()
	}
	take()
	unfinished.Wait()
}

func lesser(a, b int) int {
	if a < b {
		return a
	}
	return b
}
