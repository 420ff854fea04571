package k1batch

import "bytes"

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
func (c *Context) judge(work func(handle contextCalls, valid []bool) error, count int, others ...int) ([]bool, error) {
	for _, other := range others {
		if other != count {
			return nil, ErrLengths
		}
	}
	valid := make([]bool, count)
	err := c.call(longCalls, func(handle contextCalls) error { return work(handle, valid) })
	if err != nil {
		return nil, err
	}
	return valid, nil
}
