package k1batch

// #include <k1batch.h>
import "C"

import (
	"bytes"
	"unsafe"
)

// No element type here holds a pointer, and the library keeps none after a call, so C may have the
// slices' own memory.

// first gives a pointer to bytes, and not an unsafe.Pointer. For one of those, cgo would look through
// the whole allocation, and refuse an array inside a struct that has pointers too.
func first[T any](items []T) *C.uint8_t {
	if len(items) == 0 {
		return nil
	}
	return (*C.uint8_t)(unsafe.Pointer(&items[0]))
}

// item is that of columns.h.
type item struct{ offset, size uintptr }

// joined copies some slices end to end.
func joined(slices [][]byte) ([]byte, []item) {
	items := make([]item, len(slices))
	var offset uintptr
	for i, each := range slices {
		items[i] = item{offset, uintptr(len(each))}
		offset += items[i].size
	}
	return bytes.Join(slices, nil), items
}

// judge makes a call on slices of these lengths. The library writes each verdict as 0 or 1.
func (c *Context) judge(work func(*C.k1b_context, C.size_t, *C.uint8_t) C.k1b_status, count int, others ...int) ([]bool, error) {
	for _, other := range others {
		if other != count {
			return nil, ErrLengths
		}
	}
	valid := make([]bool, count)
	err := c.call(longCalls, func(handle *C.k1b_context) C.k1b_status {
		return work(handle, C.size_t(count), first(valid))
	})
	if err != nil {
		return nil, err
	}
	return valid, nil
}
