//go:build !cgo

package k1batch_test

import (
	"errors"
	"testing"

	k1batch "example.com/k1batch/bindings/go"
)

func TestEachCallIsAnError(t *testing.T) {
	refused := func(result any, err error) {
		t.Helper()
		if !errors.Is(err, k1batch.ErrNoCgo) || result == true {
			t.Errorf("it gave %v and %v", result, err)
		}
	}
	var short [32]byte
	var signature [64]byte
	refused(k1batch.Open(k1batch.Options{}))
	refused(k1batch.OneInfo())
	refused(k1batch.Split([]byte{0xc0}, k1batch.FormList))
	refused(k1batch.Authorizations(nil))
	refused(k1batch.VerifyECDSAOne(short, signature, nil, k1batch.AcceptHighS))
	refused(k1batch.VerifySchnorrOne(nil, signature, short))
	refused(k1batch.CheckTweakOne(short, short, short, 0))
	_, valid, err := k1batch.RecoverAddressOne(short, signature, 0, k1batch.AcceptHighS)
	refused(valid, err)
	_, valid, err = k1batch.RecoverKeyOne(short, signature, 0, k1batch.AcceptHighS)
	refused(valid, err)
}
