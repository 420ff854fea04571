package k1batch

// PublicKey is an ECDSA key as it was given. The zero value is an invalid one.
type PublicKey struct { // As public_key in columns.h.
	bytes [65]byte
	size  uint32
}

// NewPublicKey takes any bytes. All but a well-formed key of 33 or 65 make their row invalid.
func NewPublicKey(encoded []byte) (key PublicKey) {
	if len(encoded) <= len(key.bytes) {
		key.size = uint32(copy(key.bytes[:], encoded))
	}
	return key
}

// SignatureFromDER gives r and s from strict DER. If ok is false, the signature never verifies.
func SignatureFromDER(der []byte) (signature [64]byte, ok bool) { return fromDER(der, false) }

// SignatureFromLaxDER is the same for DER as loose as Bitcoin's consensus allows.
func SignatureFromLaxDER(der []byte) (signature [64]byte, ok bool) { return fromDER(der, true) }

// VerifyECDSA judges each row. A signature is r, then s.
func (c *Context) VerifyECDSA(digests [][32]byte, signatures [][64]byte, keys []PublicKey, highS HighS) ([]bool, error) {
	return c.judge(func(handle contextCalls, valid []bool) error {
		return handle.verifyECDSA(digests, signatures, keys, highS, valid)
	}, len(digests), len(signatures), len(keys))
}

func (c *Context) recoverInto(keys [][65]byte, addresses [][20]byte, digests [][32]byte, signatures [][64]byte, ids []byte, highS HighS) ([]bool, error) {
	return c.judge(func(handle contextCalls, valid []bool) error {
		return handle.recoverKeys(digests, signatures, ids, highS, keys, addresses, valid)
	}, len(digests), len(signatures), len(ids), len(keys)+len(addresses))
}

// RecoverAddresses writes each signer's Ethereum address to addresses, or zeros for an invalid row.
// An id is 0 to 3, not v. A wrong digest gives a valid row with a wrong address.
func (c *Context) RecoverAddresses(addresses [][20]byte, digests [][32]byte, signatures [][64]byte, ids []byte, highS HighS) ([]bool, error) {
	return c.recoverInto(nil, addresses, digests, signatures, ids, highS)
}

// RecoverKeys is the same for keys: 04, x and y.
func (c *Context) RecoverKeys(keys [][65]byte, digests [][32]byte, signatures [][64]byte, ids []byte, highS HighS) ([]bool, error) {
	return c.recoverInto(keys, nil, digests, signatures, ids, highS)
}

// VerifySchnorr judges each row by BIP-340.
func (c *Context) VerifySchnorr(messages [][32]byte, signatures [][64]byte, keys [][32]byte) ([]bool, error) {
	return c.judge(func(handle contextCalls, valid []bool) error {
		return handle.verifySchnorr(messages, signatures, keys, valid)
	}, len(messages), len(signatures), len(keys))
}

// VerifySchnorrMessages is the same for messages of any lengths up to 65,536 bytes.
func (c *Context) VerifySchnorrMessages(messages [][]byte, signatures [][64]byte, keys [][32]byte) ([]bool, error) {
	bytes, items := joined(messages)
	return c.judge(func(handle contextCalls, valid []bool) error {
		return handle.verifyMessages(bytes, items, signatures, keys, valid)
	}, len(messages), len(signatures), len(keys))
}

// CheckTweaks judges each row by BIP-341: whether the internal key plus tweak times G is the output
// key, with that parity of y.
func (c *Context) CheckTweaks(internalKeys, tweaks, outputKeys [][32]byte, parities []byte) ([]bool, error) {
	return c.judge(func(handle contextCalls, valid []bool) error {
		return handle.checkTweaks(internalKeys, tweaks, outputKeys, parities, valid)
	}, len(internalKeys), len(tweaks), len(outputKeys), len(parities))
}
