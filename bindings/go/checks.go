package k1batch

// #include "columns.h"
import "C"

import "unsafe"

// HighS is the rule for s above n/2. Chains differ, so the zero value is refused.
type HighS int32

// The two rules.
const (
	AcceptHighS HighS = C.K1B_HIGH_S_ACCEPT
	RejectHighS HighS = C.K1B_HIGH_S_REJECT
)

// PublicKey is an ECDSA key as it was given. The zero value is an invalid one.
type PublicKey struct{ c C.public_key }

// NewPublicKey takes any bytes. All but a well-formed key of 33 or 65 make their row invalid.
func NewPublicKey(encoded []byte) (key PublicKey) {
	if len(encoded) <= len(key.c.bytes) {
		key.c.size = C.uint32_t(copy(unsafe.Slice((*byte)(&key.c.bytes[0]), len(key.c.bytes)), encoded))
	}
	return key
}

// SignatureFromDER gives r and s from strict DER. If ok is false, the signature never verifies.
func SignatureFromDER(der []byte) (signature [64]byte, ok bool) {
	ok = C.k1b_signature_from_der(first(der), C.size_t(len(der)), first(signature[:])) == 1
	return signature, ok
}

// SignatureFromLaxDER is the same for DER as loose as Bitcoin's consensus allows.
func SignatureFromLaxDER(der []byte) (signature [64]byte, ok bool) {
	ok = C.k1b_signature_from_der_lax(first(der), C.size_t(len(der)), first(signature[:])) == 1
	return signature, ok
}

// VerifyECDSA judges each row. A signature is r, then s.
func (c *Context) VerifyECDSA(digests [][32]byte, signatures [][64]byte, keys []PublicKey, highS HighS) ([]bool, error) {
	return c.judge(func(handle *C.k1b_context, count C.size_t, valid *C.uint8_t) C.k1b_status {
		return C.verify_ecdsa(handle, count, first(digests), first(signatures), first(keys), C.k1b_high_s(highS), valid)
	}, len(digests), len(signatures), len(keys))
}

func (c *Context) recoverInto(keys [][65]byte, addresses [][20]byte, digests [][32]byte, signatures [][64]byte, ids []byte, highS HighS) ([]bool, error) {
	return c.judge(func(handle *C.k1b_context, count C.size_t, valid *C.uint8_t) C.k1b_status {
		return C.recover_keys(handle, count, first(digests), first(signatures), first(ids), C.k1b_high_s(highS), first(keys), first(addresses), valid)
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
	return c.judge(func(handle *C.k1b_context, count C.size_t, valid *C.uint8_t) C.k1b_status {
		return C.verify_schnorr(handle, count, first(messages), first(signatures), first(keys), valid)
	}, len(messages), len(signatures), len(keys))
}

// VerifySchnorrMessages is the same for messages of any lengths up to 65,536 bytes.
func (c *Context) VerifySchnorrMessages(messages [][]byte, signatures [][64]byte, keys [][32]byte) ([]bool, error) {
	bytes, items := joined(messages)
	return c.judge(func(handle *C.k1b_context, count C.size_t, valid *C.uint8_t) C.k1b_status {
		return C.verify_messages(handle, count, first(bytes), first(items), first(signatures), first(keys), valid)
	}, len(messages), len(signatures), len(keys))
}

// CheckTweaks judges each row by BIP-341: whether the internal key plus tweak times G is the output
// key, with that parity of y.
func (c *Context) CheckTweaks(internalKeys, tweaks, outputKeys [][32]byte, parities []byte) ([]bool, error) {
	return c.judge(func(handle *C.k1b_context, count C.size_t, valid *C.uint8_t) C.k1b_status {
		return C.check_tweaks(handle, count, first(internalKeys), first(tweaks), first(outputKeys), first(parities), valid)
	}, len(internalKeys), len(tweaks), len(outputKeys), len(parities))
}
