package k1batch

import "sync/atomic"

// Each goroutine that is inside a call holds a thread, and Go allows 10,000 of those. So every call that
// can block or take long goes through one of two gates, which all contexts share. The calls that never
// wait for rows to be judged have their own, so that they do not queue behind the others.
var longCalls, briefCalls = newGate(), newGate()

const gateWidth = 256

// gate is a semaphore that costs two atomic additions while it has room.
type gate struct {
	wanted atomic.Int64
	turns  chan struct{}
}

func newGate() *gate { return &gate{turns: make(chan struct{}, gateWidth)} }

func (g *gate) pass(call func() error) error {
	if g.wanted.Add(1) > gateWidth {
		<-g.turns
	}
	defer func() {
		if g.wanted.Add(-1) >= gateWidth {
			g.turns <- struct{}{}
		}
	}()
	return call()
}
