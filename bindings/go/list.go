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
	pieceRows      = 4096 // The most of one call of the library.
	firstRows      = 64   // Of a list whose first senders somebody waits for.
	piecesAtOnce   = 16   // So that some are encoded while others are judged.
	rowsPerEncoder = 24   // Waking a core takes about as long as encoding so many.
	mostKeptBytes  = 24 << 20
)

// EachSender encodes the transactions on all cores, into buffers that the context keeps, and calls found once
// for each. The sender is zeros unless the reason is Valid. If wanted is not nil, it leaves out those
// for which that is false.
//
// Both functions are called from several goroutines at once, for the list's start first. After an
// error, found has been called for only some transactions, and those answers stand.
func (c *Context) EachSender(list List, chainID uint64, highS HighS, wanted func(i int) bool, found func(i int, sender [20]byte, reason Reason)) error {
	job := job{c, list, chainID, highS, wanted, found}
	if list.Len() <= 4*firstRows {
		return job.run(0, pieceRows)
	}
	// The first rows have the cores to themselves, and the pieces then grow.
	if err := job.runPiece(0, firstRows, 1); err != nil {
		return err
	}
	return job.run(firstRows, 8*firstRows)
}

// job is the arguments of EachSender.
type job struct {
	context *Context
	list    List
	chainID uint64
	highS   HighS
	wanted  func(i int) bool
	found   func(i int, sender [20]byte, reason Reason)
}

// run takes the list from start on, with so many rows in its first piece.
func (j *job) run(start, rows int) error {
	bounds := []int{start}
	for count := j.list.Len(); start < count; rows = lesser(4*rows, pieceRows) {
		start = lesser(start+rows, count)
		bounds = append(bounds, start)
	}
	var failure atomic.Pointer[error]
	pieces := len(bounds) - 1
	shareOut(pieces, piecesAtOnce, func(number int) {
		if failure.Load() != nil {
			return
		}
		if err := j.runPiece(bounds[number], bounds[number+1], lesser(pieces, piecesAtOnce)); err != nil {
			failure.Store(&err)
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// runPiece shares the cores with so many pieces, itself included.
func (j *job) runPiece(from, to, pieces int) error {
	p := j.context.takePiece()
	defer j.context.keepPiece(p)
	encoders := lesser(divideUp(to-from, rowsPerEncoder), divideUp(runtime.GOMAXPROCS(0), pieces))
	all := p.encode(j.list, j.wanted, from, to, encoders)
	addresses, reasons := p.addresses[:len(all.rows)], p.reasons[:len(all.rows)]
	if err := j.context.sendersBetween(all.buffer.Bytes(), all.offsets, j.chainID, j.highS, addresses, reasons); err != nil {
		return err
	}
	for i, row := range all.rows {
		j.found(row, addresses[i], reasons[i])
	}
	return nil
}

// SendersOf is EachSender for all of a list, with the results of EthereumSenders.
func (c *Context) SendersOf(addresses [][20]byte, list List, chainID uint64, highS HighS) ([]Reason, error) {
	if len(addresses) != list.Len() {
		return nil, ErrLengths
	}
	reasons := make([]Reason, len(addresses))
	job := job{c, list, chainID, highS, nil, func(i int, sender [20]byte, reason Reason) {
		addresses[i], reasons[i] = sender, reason
	}}
	if err := job.run(0, pieceRows); err != nil {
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
	addresses [pieceRows][20]byte
	reasons   [pieceRows]Reason
}

// part is what one goroutine encodes of a piece.
type part struct {
	buffer  bytes.Buffer
	offsets []uint64
	rows    []int    // Their places in the list.
	_       [64]byte // Keeps its neighbour out of its cache line.
}

func (c *Context) takePiece() *piece {
	select {
	case p := <-c.spares:
		return p
	default:
		return new(piece)
	}
}

func (c *Context) keepPiece(p *piece) {
	size := 0
	for i := range p.parts {
		size += p.parts[i].buffer.Cap()
	}
	if size <= mostKeptBytes {
		select {
		case c.spares <- p:
		default:
		}
	}
}

// encode makes so many parts at once, and joins the others to the first.
func (p *piece) encode(list List, wanted func(int) bool, from, to, count int) *part {
	for len(p.parts) < count {
		p.parts = append(p.parts, part{})
	}
	shareOut(count, count, func(number int) {
		p.parts[number].encode(list, wanted, from+(to-from)*number/count, from+(to-from)*(number+1)/count)
	})
	for i := 1; i < count; i++ {
		p.parts[0].join(&p.parts[i])
	}
	return &p.parts[0]
}

func (p *part) encode(list List, wanted func(int) bool, from, to int) {
	p.buffer.Reset()
	p.rows, p.offsets = p.rows[:0], append(p.offsets[:0], 0)
	for row := from; row < to; row++ {
		if wanted == nil || wanted(row) {
			list.EncodeIndex(row, &p.buffer)
			p.rows, p.offsets = append(p.rows, row), append(p.offsets, uint64(p.buffer.Len()))
		}
	}
}

func (p *part) join(next *part) {
	for _, end := range next.offsets[1:] {
		p.offsets = append(p.offsets, uint64(p.buffer.Len())+end)
	}
	p.rows = append(p.rows, next.rows...)
	p.buffer.Write(next.buffer.Bytes())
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

func divideUp(a, b int) int { return (a + b - 1) / b }
