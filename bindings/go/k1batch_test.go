//go:build cgo

package k1batch_test

import (
	"encoding/csv"
	"encoding/hex"
	"errors"
	"os"
	"reflect"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync"
	"testing"

	k1batch "example.com/k1batch/bindings/go"
)

// A bundled file, by column. K1BATCH_ROOT names the checkout if this runs outside it.
type table map[string][]string

var isInstalled bool // system_test.go sets it.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func root() string {
	if checkout := os.Getenv("K1BATCH_ROOT"); checkout != "" {
		return checkout
	}
	return "../.."
}

func load(kind string) table {
	text := string(must(os.ReadFile(root() + "/vectors/" + kind + ".csv")))
	rows := must(csv.NewReader(strings.NewReader(text)).ReadAll())
	columns := table{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns
}

func each[A, B any](items []A, convert func(A) B) (converted []B) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func unhex(text string) []byte      { return must(hex.DecodeString(strings.TrimPrefix(text, "0x"))) }
func number(text string) byte       { return byte(must(strconv.Atoi(text))) }
func isSet(text string) bool        { return text != "" && text != "0" }
func of20(text string) (a [20]byte) { copy(a[:], unhex(text)); return a }
func of32(text string) (a [32]byte) { copy(a[:], unhex(text)); return a }
func of64(text string) (a [64]byte) { copy(a[:], unhex(text)); return a }

func expect(t *testing.T, found, expected any) {
	t.Helper()
	if !reflect.DeepEqual(found, expected) {
		t.Errorf("found %v, expected %v", found, expected)
	}
}

func onEachBackend(t *testing.T, test func(*testing.T, *k1batch.Context)) {
	for name, backend := range map[string]k1batch.Backend{"cpu": k1batch.CPU, "cuda": k1batch.CUDA, "reference": k1batch.Reference} {
		t.Run(name, func(t *testing.T) {
			context, err := k1batch.Open(k1batch.Options{Backend: backend})
			var status k1batch.Status
			if errors.As(err, &status) && (status.MeansNoGPU() || backend == k1batch.Reference && !isInstalled) {
				t.Skip(err)
			}
			defer must(context, err).Close()
			test(t, context)
		})
	}
}

func TestECDSA(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		rows := load("ecdsa")
		keys := each(each(rows["pubkey"], unhex), k1batch.NewPublicKey)
		for _, parse := range []func([]byte) ([64]byte, bool){k1batch.SignatureFromDER, k1batch.SignatureFromLaxDER} {
			signatures := each(rows["signature"], func(text string) [64]byte { s, _ := parse(unhex(text)); return s })
			valid := must(context.VerifyECDSA(each(rows["digest"], of32), signatures, keys, k1batch.AcceptHighS))
			expect(t, valid, each(rows["valid"], isSet))
		}
	})
}

func TestRecovery(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		rows := load("recover")
		digests, signatures, ids := each(rows["digest"], of32), each(rows["signature"], of64), each(rows["recovery_id"], number)
		addresses, keys := make([][20]byte, len(ids)), make([][65]byte, len(ids))
		valid := must(context.RecoverAddresses(addresses, digests, signatures, ids, k1batch.AcceptHighS))
		expect(t, valid, each(rows["address"], isSet))
		expect(t, addresses, each(rows["address"], of20))

		low := must(context.RecoverKeys(keys, digests, signatures, ids, k1batch.RejectHighS))
		expect(t, reflect.DeepEqual(low, valid), false)
		parsed := each(keys, func(key [65]byte) k1batch.PublicKey { return k1batch.NewPublicKey(key[:]) })
		expect(t, must(context.VerifyECDSA(digests, signatures, parsed, k1batch.RejectHighS)), low)
	})
}

func TestSchnorr(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		rows := load("schnorr")
		signatures, keys, expected := each(rows["signature"], of64), each(rows["pubkey"], of32), each(rows["valid"], isSet)
		expect(t, must(context.VerifySchnorrMessages(each(rows["message"], unhex), signatures, keys)), expected)
		for i, message := range rows["message"] {
			expected[i] = expected[i] && len(message) == 64
		}
		expect(t, must(context.VerifySchnorr(each(rows["message"], of32), signatures, keys)), expected)
	})
}

func TestTweaks(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		rows := load("tweak")
		valid := must(context.CheckTweaks(each(rows["internal_key"], of32), each(rows["tweak"], of32), each(rows["output_key"], of32), each(rows["parity"], number)))
		expect(t, valid, each(rows["valid"], isSet))
	})
}

func TestSendersFromMoreGoroutinesThanGoHasThreads(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		rows := load("ethereum")
		var group sync.WaitGroup
		for i := 0; i < 12_000; i++ {
			group.Add(1)
			go func(row int) {
				defer group.Done()
				var one k1batch.Transactions
				one.Append(unhex(rows["transaction"][row]))
				address := make([][20]byte, 1)
				reason := must(context.EthereumSenders(address, &one, 1, k1batch.RejectHighS))[0]
				expect(t, address[0], of20(rows["address"][row]))
				expect(t, reason == k1batch.Valid, isSet(rows["address"][row]))
				expect(t, reason.String() == "unknown type", rows["comment"][row] == "an unknown type")
			}(i % len(rows["address"]))
		}
		group.Wait()
		info := must(context.Info())
		expect(t, info.GPURows+info.CPURows, uint64(12_000))
	})
}

// mostThreadsAdded runs the jobs at once, and says how many threads that took.
func mostThreadsAdded(jobs []func()) int {
	before := pprof.Lookup("threadcreate").Count()
	var group sync.WaitGroup
	for _, job := range jobs {
		group.Add(1)
		go func(job func()) {
			defer group.Done()
			job()
		}(job)
	}
	group.Wait()
	return pprof.Lookup("threadcreate").Count() - before
}

func TestNoCrowdOfCallsTakesAThreadEach(t *testing.T) {
	var closes, calls []func()
	for i := 0; i < 8; i++ {
		context := must(k1batch.Open(k1batch.Options{Backend: k1batch.CPU, Threads: 2}))
		defer context.Close()
		for j := 0; j < 250; j++ {
			batch := must(context.NewBatch())
			digests, signatures := make([][32]byte, 100), make([][64]byte, 100)
			for row := range signatures {
				signatures[row] = [64]byte{31: 1, 63: 1}
				must(batch.AddRecovery(digests[row], signatures[row], 0, k1batch.AcceptHighS))
			}
			closes = append(closes, func() {
				done := batch.Submit()
				batch.Close()
				expect(t, <-done, nil)
			})
			calls = append(calls, func() {
				must(context.RecoverAddresses(make([][20]byte, 100), digests, signatures, make([]byte, 100), k1batch.AcceptHighS))
			})
		}
	}
	if added := mostThreadsAdded(closes) + mostThreadsAdded(calls); added > 600 {
		t.Errorf("it took %d threads", added)
	}
}

func TestRowsInsideAStructWithPointers(t *testing.T) {
	onEachBackend(t, func(t *testing.T, context *k1batch.Context) {
		holder := &struct {
			other      *int
			hashes     [2][32]byte
			signatures [2][64]byte
			addresses  [2][20]byte
			ids        [2]byte
		}{other: new(int)}
		valid := must(context.RecoverAddresses(holder.addresses[:], holder.hashes[:], holder.signatures[:], holder.ids[:], k1batch.AcceptHighS))
		expect(t, valid, []bool{false, false})
		valid = must(context.VerifySchnorrMessages([][]byte{holder.ids[:], nil}, holder.signatures[:], holder.hashes[:]))
		expect(t, valid, []bool{false, false})
	})
}

func TestErrorsAreNeverVerdicts(t *testing.T) {
	context := must(k1batch.Open(k1batch.Options{Backend: k1batch.CPU}))
	expect(t, must(context.VerifyECDSA(nil, nil, nil, k1batch.AcceptHighS)), []bool{})
	valid, err := context.VerifySchnorr(make([][32]byte, 2), make([][64]byte, 1), make([][32]byte, 2))
	expect(t, []any{valid, err}, []any{[]bool(nil), k1batch.ErrLengths})
	_, err = context.RecoverAddresses(nil, make([][32]byte, 1), make([][64]byte, 1), []byte{0}, k1batch.AcceptHighS)
	expect(t, err, k1batch.ErrLengths)
	_, err = context.VerifyECDSA(nil, nil, nil, 0)
	expect(t, strings.Contains(err.Error(), "high_s"), true)
	expect(t, []error{context.Close(), context.Close()}, []error{nil, nil})
	_, err = context.VerifySchnorr(nil, nil, nil)
	expect(t, err, k1batch.ErrClosed)
}

func TestCopiesOfTransactions(t *testing.T) {
	context := must(k1batch.Open(k1batch.Options{Backend: k1batch.CPU}))
	defer context.Close()
	rows := load("ethereum")
	senders := func(transactions k1batch.Transactions) ([][20]byte, error) {
		addresses := make([][20]byte, transactions.Len())
		_, err := context.EthereumSenders(addresses, &transactions, 1, k1batch.RejectHighS)
		return addresses, err
	}
	var original k1batch.Transactions
	original.Append(make([]byte, 1<<16))
	original.Reset()
	original.Append(unhex(rows["transaction"][0]))
	copied := original
	original.Append(unhex(rows["transaction"][1]))
	other := copied
	other.Append(unhex(rows["transaction"][2]))
	expect(t, must(senders(copied)), each(rows["address"][:1], of20))
	expect(t, must(senders(original)), each(rows["address"][:2], of20))
	expect(t, must(senders(other))[1], of20(rows["address"][2]))

	original.Reset()
	original.Append(make([]byte, 1<<20))
	_, err := senders(copied)
	expect(t, err, k1batch.ErrOverwritten)
	copied.Reset()
	copied.Append(unhex(rows["transaction"][3]))
	expect(t, must(senders(copied)), each(rows["address"][3:4], of20))
}

func TestOptionsAndTheSelfTest(t *testing.T) {
	context := must(k1batch.Open(k1batch.Options{MaxCPUEngine: k1batch.Scalar, TimeoutMS: 5000, GPUMinRows: 1 << 40}))
	must(context.RecoverKeys(make([][65]byte, 9000), make([][32]byte, 9000), make([][64]byte, 9000), make([]byte, 9000), k1batch.AcceptHighS))
	info := must(context.Info())
	expect(t, []any{info.CPUEngine.String(), info.GPURows}, []any{"scalar", uint64(0)})
	expect(t, []error{context.SelfTest(), context.Close(), context.SelfTest()}, []error{nil, nil, k1batch.ErrClosed})
}

func TestWhatNeedsTheInstalledLibrarySaysSo(t *testing.T) {
	if isInstalled {
		t.Skip("this build has it")
	}
	for missing, options := range map[string]k1batch.Options{"CUDA": {Backend: k1batch.CUDA}, "reference": {Backend: k1batch.Reference}, "libsecp256k1": {MaxCPUEngine: k1batch.Libsecp256k1}} {
		_, err := k1batch.Open(options)
		expect(t, strings.Contains(err.Error(), missing) && strings.Contains(err.Error(), "k1batch_system"), true)
	}
}
