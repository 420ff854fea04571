// Recovers the signers of some digests. Run it with: go run .
package main

import (
	"encoding/hex"
	"fmt"
	"log"

	k1batch "example.com/k1batch/bindings/go"
)

func main() {
	// The second row stays all zeros, which is no signature.
	digests, signatures, ids := make([][32]byte, 2), make([][64]byte, 2), []byte{0, 0}
	hex.Decode(digests[0][:], []byte("709b55bd3da0f5a838125bd0ee20c5bfdd7caba173912d4281cae816b79a201b"))
	hex.Decode(signatures[0][:32], []byte("823adceff1aba97bfdfb5c0795bbc22e5b8b53e9802d18c9ef57befff7470954"))
	hex.Decode(signatures[0][32:], []byte("55cc618ebab989172e87438dd8a73b89ed89353ebc60e1489f77783f33cf708d"))

	context, err := k1batch.Open(k1batch.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer context.Close()
	addresses := make([][20]byte, len(digests))
	valid, err := context.RecoverAddresses(addresses, digests, signatures, ids, k1batch.RejectHighS)
	if err != nil {
		log.Fatal(err)
	}
	for i, address := range addresses {
		if valid[i] {
			fmt.Printf("row %d: from %x\n", i, address)
		} else {
			fmt.Printf("row %d: invalid signature\n", i)
		}
	}
}
