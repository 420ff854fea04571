package k1batch

func judgeOne(call func() (bool, error)) (valid bool, err error) {
	err = briefCalls.pass(func() (err error) {
		valid, err = call()
		return err
	})
	return valid, err
}

// VerifyECDSAOne judges one row, and needs no Context. A signature is r, then s. All but a well-formed
// key of 33 or 65 bytes make the row invalid.
func VerifyECDSAOne(digest [32]byte, signature [64]byte, key []byte, highS HighS) (bool, error) {
	parsed := NewPublicKey(key)
	return judgeOne(func() (bool, error) { return verifyECDSAOne(&digest, &signature, &parsed, highS) })
}

func signerOf(digest *[32]byte, signature *[64]byte, id byte, highS HighS, wantsAddress bool) (found Result, err error) {
	err = briefCalls.pass(func() (err error) {
		found, err = recoverOne(digest, signature, id, highS, wantsAddress)
		return err
	})
	return found, err
}

// RecoverAddressOne gives the signer's Ethereum address, or zeros for an invalid row, and needs no
// Context. The id is 0 to 3, not v. A wrong digest gives a valid row with a wrong address.
func RecoverAddressOne(digest [32]byte, signature [64]byte, id byte, highS HighS) (address [20]byte, valid bool, err error) {
	found, err := signerOf(&digest, &signature, id, highS, true)
	return found.Address, found.Valid, err
}

// RecoverKeyOne is the same for the key: 04, x and y.
func RecoverKeyOne(digest [32]byte, signature [64]byte, id byte, highS HighS) (key [65]byte, valid bool, err error) {
	found, err := signerOf(&digest, &signature, id, highS, false)
	return found.Key, found.Valid, err
}

// VerifySchnorrOne judges one row by BIP-340, and needs no Context. The message has up to 65,536 bytes.
func VerifySchnorrOne(message []byte, signature [64]byte, key [32]byte) (bool, error) {
	return judgeOne(func() (bool, error) { return verifySchnorrOne(message, &signature, &key) })
}

// CheckTweakOne judges one row by BIP-341, and needs no Context.
func CheckTweakOne(internalKey, tweak, outputKey [32]byte, parity byte) (bool, error) {
	return judgeOne(func() (bool, error) { return checkTweakOne(&internalKey, &tweak, &outputKey, parity) })
}

// OneRowInfo is the state of the calls that need no Context.
type OneRowInfo struct {
	Engine Engine
	Faults uint64 // Rows that failed a self-check and were judged again, and failed self-tests.
}

// OneInfo gives that state. It counts as a first call, so at start-up it spares the first row its wait.
func OneInfo() (info OneRowInfo, err error) {
	err = briefCalls.pass(func() (err error) {
		info, err = oneInfo()
		return err
	})
	return info, err
}
