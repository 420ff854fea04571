//go:build cgo

package k1batch_test

import (
	"bytes"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	k1batch "example.com/k1batch/bindings/go"
)

// wrapped is an RLP string or list, of content that needs the long form.
func wrapped(base byte, content ...[]byte) []byte {
	all := bytes.Join(content, nil)
	size := bytes.TrimLeft([]byte{byte(len(all) >> 16), byte(len(all) >> 8), byte(len(all))}, "\x00")
	return bytes.Join([][]byte{{base + 55 + byte(len(size))}, size, all}, nil)
}

// authoritiesIn gives those that the comment of a row names, with zeros for "none".
func authoritiesIn(comment string) (addresses [][20]byte) {
	_, names, _ := strings.Cut(comment, "with the authorities")
	return each(strings.Fields(strings.ReplaceAll(names, "none", "00")), of20)
}

func TestEachSenderFindsEachWantedOneOnce(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		rows := load("ethereum")
		raw, senders := each(rows["transaction"], unhex), each(rows["address"], of20)
		list := make(k1batch.Encoded, 20_000)
		for i := range list {
			list[i] = raw[i%len(raw)]
		}
		wanted := func(i int) bool { return i%7 == 0 }
		calls := make([]atomic.Int32, len(list))
		expect(t, context.EachSender(list, 1, k1batch.RejectHighS, wanted, func(i int, sender [20]byte, reason k1batch.Reason) {
			calls[i].Add(1)
			expect(t, sender, senders[i%len(raw)])
			expect(t, reason == k1batch.Valid, sender != [20]byte{})
		}), nil)
		for i := range calls {
			expect(t, calls[i].Load() == 1, wanted(i))
		}
		info := must(context.Info())
		expect(t, info.GPURows+info.CPURows, uint64(len(list)/7+1))

		addresses := make([][20]byte, len(raw))
		must(context.SendersOf(addresses, k1batch.Encoded(raw), 1, k1batch.RejectHighS))
		expect(t, addresses, senders)
		_, err := context.SendersOf(addresses, k1batch.Encoded(raw), 1, 0)
		expect(t, []any{err != nil, addresses[0]}, []any{true, [20]byte{}})
		expect(t, must(context.SendersOf(nil, k1batch.Encoded{}, 1, k1batch.RejectHighS)), []k1batch.Reason{})
	})
}

func TestSplit(t *testing.T) {
	rows := load("ethereum")
	legacy, typed := unhex(rows["transaction"][0]), unhex(rows["transaction"][2])
	list := wrapped(0xc0, legacy, wrapped(0x80, typed))
	body := wrapped(0xc0, list, []byte{0xc0})
	expect(t, must(k1batch.Split(list, k1batch.FormList)), k1batch.Encoded{legacy, typed})
	found := must(k1batch.Split(body, k1batch.FormBody))
	expect(t, found, k1batch.Encoded{legacy, typed})
	expect(t, &found[1][len(typed)-1] == &body[len(body)-2], true)
	expect(t, len(must(k1batch.Split([]byte{0xc0}, k1batch.FormList))), 0)
	for _, rlp := range [][]byte{nil, body} {
		_, err := k1batch.Split(rlp, k1batch.FormBlock)
		expect(t, err, k1batch.ErrBadRLP)
	}
}

func TestAuthorities(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		rows := load("ethereum")
		var all k1batch.Encoded
		var expected [][20]byte
		for i, address := range rows["address"] {
			if isSet(address) {
				all = append(all, must(k1batch.Authorizations(unhex(rows["transaction"][i])))...)
				expected = append(expected, authoritiesIn(rows["comment"][i])...)
			}
		}
		addresses := make([][20]byte, len(all))
		reasons := must(context.Authorities(addresses, all, 1))
		expect(t, addresses, expected)
		expect(t, reasons[:3], []k1batch.Reason{k1batch.Valid, k1batch.WrongChain, k1batch.Valid})
	})
}

func TestABatchForEachGoroutine(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		rows := load("ethereum")
		var group sync.WaitGroup
		for i := range rows["address"] {
			group.Add(1)
			go func(i int) {
				defer group.Done()
				batch := must(context.NewBatch())
				defer batch.Close()
				row, count, err := batch.AddTransactionWithAuthorities(unhex(rows["transaction"][i]), 1, k1batch.RejectHighS)
				expect(t, []error{err, <-batch.Submit()}, []error{nil, nil})
				result := must(batch.Result(row))
				expect(t, result.Address, of20(rows["address"][i]))
				expect(t, result.Valid, result.Reason == k1batch.Valid)
				expect(t, result.Reason == k1batch.HasHighS, rows["comment"][i] == "a high s")
				for j, authority := range authoritiesIn(rows["comment"][i]) {
					expect(t, []any{count, must(batch.Result(row + 1 + j)).Address}, []any{3, authority})
				}
			}(i)
		}
		group.Wait()
	})
}

func TestABatchOfEveryKind(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		batch := must(context.NewBatch())
		ecdsa, recovery, schnorr, tweak := load("ecdsa"), load("recover"), load("schnorr"), load("tweak")
		var expected []bool
		for i := range ecdsa["valid"] {
			signature, _ := k1batch.SignatureFromDER(unhex(ecdsa["signature"][i]))
			must(batch.AddECDSA(of32(ecdsa["digest"][i]), signature, unhex(ecdsa["pubkey"][i]), k1batch.AcceptHighS))
			must(batch.AddRecovery(of32(recovery["digest"][i]), of64(recovery["signature"][i]), number(recovery["recovery_id"][i]), k1batch.AcceptHighS))
			must(batch.AddSchnorr(unhex(schnorr["message"][i]), of64(schnorr["signature"][i]), of32(schnorr["pubkey"][i])))
			must(batch.AddTweak(of32(tweak["internal_key"][i]), of32(tweak["tweak"][i]), of32(tweak["output_key"][i]), number(tweak["parity"][i])))
			expected = append(expected, each([]string{ecdsa["valid"][i], recovery["address"][i], schnorr["valid"][i], tweak["valid"][i]}, isSet)...)
		}
		_, err := batch.Result(0)
		expect(t, []any{err != nil, <-batch.Submit()}, []any{true, nil})
		for row, valid := range expected {
			expect(t, must(batch.Result(row)).Valid, valid)
		}
		_, err = batch.AddTransaction(nil, 1, 0)
		expect(t, []bool{err != nil, <-batch.Submit() != nil}, []bool{true, true})
		expect(t, []any{batch.Clear(), must(batch.AddTransaction(nil, 1, k1batch.RejectHighS))}, []any{nil, 0})

		inFlight := batch.Submit()
		expect(t, []error{context.Close(), <-inFlight, <-batch.Submit(), batch.Close()}, []error{nil, nil, k1batch.ErrClosed, nil})
	})
}

func TestTheConstantsAreTheHeaders(t *testing.T) {
	read := func(file, pattern string, name, value int) map[string]string {
		constants := map[string]string{}
		for _, each := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(must(os.ReadFile(root()+file))), -1) {
			constants[each[name]] = each[value]
		}
		return constants
	}
	header := read("/include/k1batch.h", `(?m)(?:^ |[{,]) K1B_(\w+) = (\d+)`, 1, 2)
	own := read("/bindings/go/constants.go", `= (\d+) +// K1B_(\w+)`, 2, 1)
	expect(t, len(own) > 20, true)
	for name, value := range own {
		expect(t, name+header[name], name+value)
	}
	for name, value := range header {
		kind, rest, _ := strings.Cut(name, "_")
		if own[name] == "" && kind != "OK" && kind != "ERROR" && kind != "CALL" {
			t.Error(name, "is missing")
		}
		words, number := strings.ToLower(strings.ReplaceAll(rest, "_", " ")), must(strconv.Atoi(value))
		if kind == "REASON" && rest != "NONE" {
			expect(t, k1batch.Reason(number).String(), words)
		} else if kind == "ENGINE" {
			expect(t, k1batch.Engine(number).String(), words)
		}
	}
}

// watched is a list that counts how many of its items have been encoded.
type watched struct {
	k1batch.Encoded
	count *atomic.Int64
}

func (w watched) EncodeIndex(i int, to *bytes.Buffer) {
	w.count.Add(1)
	w.Encoded.EncodeIndex(i, to)
}

func TestALongListStartsSmallAndItsMemoryOutlastsCollections(t *testing.T) {
	context := must(k1batch.Open(k1batch.Options{Backend: k1batch.CPU}))
	defer context.Close()
	list := watched{make(k1batch.Encoded, 4000), new(atomic.Int64)}
	item := make([]byte, 2000)
	for i := range list.Encoded {
		list.Encoded[i] = item
	}
	least := uint64(1 << 40) // Which buffer gets which piece is left to chance, so they may grow for a while.
	for i := 0; i < 20; i++ {
		runtime.GC()
		runtime.GC()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		list.count.Store(0)
		expect(t, context.EachSender(list, 1, k1batch.RejectHighS, nil, func(i int, _ [20]byte, _ k1batch.Reason) {
			expect(t, i > 0 || list.count.Load() <= 64, true)
		}), nil)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated < least {
			least = allocated
		}
	}
	expect(t, least < 1<<20, true)
}

func TestHashes(t *testing.T) {
	context := must(k1batch.Open(k1batch.Options{Backend: k1batch.CPU}))
	defer context.Close()
	bare, withSidecar := unhex("03c101"), unhex("03c5c101c0c0c0")
	digests := must(context.Keccak256([][]byte{nil, bare, withSidecar}))
	expect(t, []any{digests[0], digests[1] == digests[2]}, []any{of32("c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"), false})
	expect(t, must(context.TransactionHashes(k1batch.Encoded{withSidecar, nil})), [][32]byte{digests[1], digests[0]})
	expect(t, len(must(context.Keccak256(nil))), 0)
}
