//go:build cgo

package k1batch_test

import (
	"testing"

	k1batch "example.com/k1batch/bindings/go"
)

func TestOneSignature(t *testing.T) {
	rows := load("ecdsa")
	for i, expected := range each(rows["valid"], isSet) {
		signature, _ := k1batch.SignatureFromDER(unhex(rows["signature"][i]))
		expect(t, must(k1batch.VerifyECDSAOne(of32(rows["digest"][i]), signature, unhex(rows["pubkey"][i]), k1batch.AcceptHighS)), expected)
	}
	rows = load("schnorr")
	for i, expected := range each(rows["valid"], isSet) {
		expect(t, must(k1batch.VerifySchnorrOne(unhex(rows["message"][i]), of64(rows["signature"][i]), of32(rows["pubkey"][i]))), expected)
	}
	rows = load("tweak")
	for i, expected := range each(rows["valid"], isSet) {
		expect(t, must(k1batch.CheckTweakOne(of32(rows["internal_key"][i]), of32(rows["tweak"][i]), of32(rows["output_key"][i]), number(rows["parity"][i]))), expected)
	}
	info := must(k1batch.OneInfo())
	expect(t, info.Faults == 0 && (info.Engine == k1batch.IFMA || info.Engine.String() == "scalar"), true)
}

func TestOneRecovery(t *testing.T) {
	rows := load("recover")
	for i, expected := range rows["address"] {
		digest, signature, id := of32(rows["digest"][i]), of64(rows["signature"][i]), number(rows["recovery_id"][i])
		address, valid, err := k1batch.RecoverAddressOne(digest, signature, id, k1batch.AcceptHighS)
		expect(t, []any{address, valid, err}, []any{of20(expected), isSet(expected), nil})
		key, low, err := k1batch.RecoverKeyOne(digest, signature, id, k1batch.RejectHighS)
		expect(t, err, nil)
		expect(t, must(k1batch.VerifyECDSAOne(digest, signature, key[:], k1batch.AcceptHighS)), low)
		expect(t, low && signature[32] >= 0x80, false)
	}
}

func TestOneRowIsRefusedWithoutARuleAndAllocatesNothing(t *testing.T) {
	_, valid, err := k1batch.RecoverAddressOne([32]byte{}, [64]byte{}, 0, 0)
	expect(t, !valid && err != nil, true)
	expect(t, testing.AllocsPerRun(10, func() {
		_, _, err = k1batch.RecoverAddressOne([32]byte{1}, [64]byte{31: 1, 63: 1}, 0, k1batch.AcceptHighS)
	}), 0.0)
}
