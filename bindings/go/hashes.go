package k1batch

// Keccak256 hashes each item, on all cores.
func (c *Context) Keccak256(items [][]byte) ([][32]byte, error) { return c.hash(items, false) }

// TransactionHashes is the same for transactions in EIP-2718 form. It leaves out a blob's sidecar.
func (c *Context) TransactionHashes(transactions Encoded) ([][32]byte, error) {
	return c.hash(transactions, true)
}

func (c *Context) hash(slices [][]byte, areTransactions bool) ([][32]byte, error) {
	bytes, items := joined(slices)
	digests := make([][32]byte, len(items))
	err := c.call(longCalls, func(handle contextCalls) error { return handle.hash(bytes, items, areTransactions, digests) })
	if err != nil {
		return nil, err
	}
	return digests, nil
}
