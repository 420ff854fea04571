package k1batch

// #include "one_row.h"
import "C"

import "unsafe"

func as32(bytes *[32]byte) C.bytes32 { return *(*C.bytes32)(unsafe.Pointer(bytes)) }
func as64(bytes *[64]byte) C.bytes64 { return *(*C.bytes64)(unsafe.Pointer(bytes)) }

func answer(is C.verdict) (bool, error) { return is.valid == 1, asError(is.status) }

// VerifyECDSAOne judges one row, and needs no Context. A signature is r, then s. All but a well-formed
// key of 33 or 65 bytes make the row invalid.
func VerifyECDSAOne(digest [32]byte, signature [64]byte, key []byte, highS HighS) (bool, error) {
	var is C.verdict
	parsed := NewPublicKey(key)
	briefCalls.pass(func() { is = C.verify_ecdsa_one(as32(&digest), as64(&signature), parsed.c, C.k1b_high_s(highS)) })
	return answer(is)
}

func recoverOne(digest *[32]byte, signature *[64]byte, id byte, highS HighS, wantsAddress C.int) (found C.signer) {
	briefCalls.pass(func() {
		found = C.recover_one(as32(digest), as64(signature), C.uint8_t(id), C.k1b_high_s(highS), wantsAddress)
	})
	return found
}

// RecoverAddressOne gives the signer's Ethereum address, or zeros for an invalid row, and needs no
// Context. The id is 0 to 3, not v. A wrong digest gives a valid row with a wrong address.
func RecoverAddressOne(digest [32]byte, signature [64]byte, id byte, highS HighS) (address [20]byte, valid bool, err error) {
	found := recoverOne(&digest, &signature, id, highS, 1)
	valid, err = answer(found.is)
	return *(*[20]byte)(unsafe.Pointer(&found.address)), valid, err
}

// RecoverKeyOne is the same for the key: 04, x and y.
func RecoverKeyOne(digest [32]byte, signature [64]byte, id byte, highS HighS) (key [65]byte, valid bool, err error) {
	found := recoverOne(&digest, &signature, id, highS, 0)
	valid, err = answer(found.is)
	return *(*[65]byte)(unsafe.Pointer(&found.key)), valid, err
}

// VerifySchnorrOne judges one row by BIP-340, and needs no Context. The message has up to 65,536 bytes.
func VerifySchnorrOne(message []byte, signature [64]byte, key [32]byte) (bool, error) {
	var is C.verdict
	briefCalls.pass(func() {
		is = C.verify_schnorr_one(first(message), C.size_t(len(message)), as64(&signature), as32(&key))
	})
	return answer(is)
}

// CheckTweakOne judges one row by BIP-341, and needs no Context.
func CheckTweakOne(internalKey, tweak, outputKey [32]byte, parity byte) (bool, error) {
	var is C.verdict
	briefCalls.pass(func() {
		is = C.check_tweak_one(as32(&internalKey), as32(&tweak), as32(&outputKey), C.uint8_t(parity))
	})
	return answer(is)
}

// OneRowInfo is the state of the calls that need no Context.
type OneRowInfo struct {
	Engine Engine
	Faults uint64 // Rows that failed a self-check and went to libsecp256k1, and failed self-tests.
}

// OneInfo gives that state. It counts as a first call, so at start-up it spares the first row its wait.
func OneInfo() OneRowInfo {
	var info C.k1b_one_info
	briefCalls.pass(func() { C.k1b_get_one_info(&info, C.sizeof_k1b_one_info) })
	return OneRowInfo{Engine(info.engine), uint64(info.faults)}
}
