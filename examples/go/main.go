// Recovers the senders of Ethereum transactions. Run it with: go run main.go
package main

// #cgo pkg-config: k1batch
// #include <k1batch.h>
import "C"

import (
	"encoding/hex"
	"errors"
	"fmt"
	"log"
	"unsafe"
)

type transaction struct {
	sigHash    [32]byte
	signature  [64]byte
	recoveryID byte // 0 or 1, from v: see docs/integration.md.
}

func asError(status C.k1b_status) error {
	if status == C.K1B_OK {
		return nil
	}
	return errors.New(C.GoString(C.k1b_status_string(status)))
}

// An error means that there are no verdicts. It never means a bad signature.
func senders(context *C.k1b_context, txs []transaction) ([][20]byte, []C.uint8_t, error) {
	if len(txs) == 0 {
		return nil, nil, nil
	}
	addresses, valid := make([][20]byte, len(txs)), make([]C.uint8_t, len(txs))
	column := func(first *byte) C.k1b_in {
		return C.k1b_in{base: unsafe.Pointer(first), stride: C.size_t(unsafe.Sizeof(txs[0]))}
	}
	return addresses, valid, asError(C.k1b_ecdsa_recover(context, C.size_t(len(txs)),
		column(&txs[0].sigHash[0]), column(&txs[0].signature[0]), column(&txs[0].recoveryID),
		C.K1B_HIGH_S_REJECT, // Since EIP-2.
		C.k1b_out{}, C.k1b_out{base: unsafe.Pointer(&addresses[0]), stride: 20}, &valid[0]))
}

func main() {
	txs := []transaction{{recoveryID: 0}, {}}
	hex.Decode(txs[0].sigHash[:], []byte("709b55bd3da0f5a838125bd0ee20c5bfdd7caba173912d4281cae816b79a201b"))
	hex.Decode(txs[0].signature[:32], []byte("823adceff1aba97bfdfb5c0795bbc22e5b8b53e9802d18c9ef57befff7470954"))
	hex.Decode(txs[0].signature[32:], []byte("55cc618ebab989172e87438dd8a73b89ed89353ebc60e1489f77783f33cf708d"))

	var context *C.k1b_context
	if err := asError(C.k1b_open(nil, &context)); err != nil {
		log.Fatal(err)
	}
	defer C.k1b_close(context)
	addresses, valid, err := senders(context, txs)
	if err != nil {
		log.Fatal(err)
	}
	for i, address := range addresses {
		if valid[i] == 1 {
			fmt.Printf("transaction %d: from %x\n", i, address)
		} else {
			fmt.Printf("transaction %d: invalid signature\n", i)
		}
	}
}
