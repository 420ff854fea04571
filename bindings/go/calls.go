package k1batch

// What with_cgo.go provides. The rest of the package is plain Go, so that it also compiles without cgo.
// The slices of a call have been checked to be as long as valid.

type contextCalls interface {
	close()
	selfTest() error
	info() (Info, error)
	verifyECDSA(digests [][32]byte, signatures [][64]byte, keys []PublicKey, highS HighS, valid []bool) error
	recoverKeys(digests [][32]byte, signatures [][64]byte, ids []byte, highS HighS, keys [][65]byte, addresses [][20]byte, valid []bool) error
	verifySchnorr(messages [][32]byte, signatures [][64]byte, keys [][32]byte, valid []bool) error
	verifyMessages(bytes []byte, items []item, signatures [][64]byte, keys [][32]byte, valid []bool) error
	checkTweaks(internalKeys, tweaks, outputKeys [][32]byte, parities []byte, valid []bool) error
	senders(bytes []byte, offsets []uint64, chainID uint64, highS HighS, addresses [][20]byte, valid []bool, reasons []Reason) error
	authorities(bytes []byte, items []item, chainID uint64, addresses [][20]byte, valid []bool, reasons []Reason) error
	hash(bytes []byte, items []item, areTransactions bool, digests [][32]byte) error
	newBatch() (batchCalls, error)
}

type batchCalls interface {
	destroy()
	clear() error
	addECDSA(digest *[32]byte, signature *[64]byte, key []byte, highS HighS, row *int) error
	addRecovery(digest *[32]byte, signature *[64]byte, id byte, highS HighS, row *int) error
	addSchnorr(message []byte, signature *[64]byte, key *[32]byte, row *int) error
	addTweak(internalKey, tweak, outputKey *[32]byte, parity byte, row *int) error
	addTransaction(raw []byte, chainID uint64, highS HighS, row, authorizations *int) error
	submit(done func(error)) error
	result(row int, to *Result) error
}
