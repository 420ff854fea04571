/* The signature checks of a Bitcoin block's scripts, in batches. docs/bitcoin.md is the guide.
 *
 * A script needs each answer before it can go on. So the node runs it on a guess: that its
 * signatures are good. It reports each check here, and the library judges them later, many at once.
 *
 *     for each input, on any threads:
 *       guess = k1b_guess_open(...)
 *       if guess:  run the script, with the calls below in place of the node's checks
 *       if not k1b_guess_close(guess, passed):  run the input with the node's own checker
 *     k1b_block_settle(block)
 *     for each guess that closed with 1:
 *       if not k1b_guess_held(guess):  run the input with the node's own checker
 *
 * A guess can only show that an input is valid. Whatever was not shown to hold did not, be it for a
 * bad signature, a misuse, a lack of memory or a failed GPU. So only the node's own checker ever
 * rejects a block. While a script runs on a guess, write to no cache.
 *
 * Every digest and root is in the order that SHA-256 gave it, which is uint256::data() in Bitcoin
 * Core. It is not the reversed order in which ids are printed. */
#ifndef K1BATCH_BITCOIN_H
#define K1BATCH_BITCOIN_H

#include "k1batch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Without guesses, a node makes one-row calls: k1b_ecdsa_verify_one after
 * k1b_signature_from_der_lax, k1b_schnorr_verify_one, and this. It is k1b_tweak_check_one for a
 * script path's commitment (BIP-341), and computes the tweak. */
K1B_API k1b_status k1b_taproot_check_one(const uint8_t* internal_key32,
                                         const uint8_t* merkle_root32, const uint8_t* output_key32,
                                         uint8_t parity, uint8_t* valid);

/* The guesses of one block. Any threads may use it at once. Every call accepts NULL for it. */
typedef struct k1b_block k1b_block;

/* Those of one input. One thread at a time may use it. It lasts as long as its block. Every call
 * accepts NULL for it, and then returns 0. */
typedef struct k1b_guess k1b_guess;

/* More than the checks of any block that pays for its signature operations, apart from multisigs.
 */
#define K1B_DEFAULT_BLOCK_ROWS 100000

/* `max_rows` is the block's budget, or 0 for the default. A check takes one row, and an input at
 * least one. Inputs that come after the budget is spent are not deferred. A block keeps under 100
 * bytes for each input, and about 1 MiB for each thread that has used it.
 *
 * On failure *block is NULL, which defers nothing. The block must end before its context. */
K1B_API k1b_status k1b_block_create(k1b_context* context, size_t max_rows, k1b_block** block);

/* Frees the block and its guesses. No other call on them may be running. */
K1B_API void k1b_block_destroy(k1b_block* block);

/* Open no guess for an input whose scriptSig and scriptPubKey together are longer. A wrong guess
 * could lead such a script into tens of milliseconds of work. A witness does not count. */
#define K1B_MAX_GUESSED_SCRIPT 2000

/* Starts on an input. `hashed_size` is about how many bytes the node hashes for each of its checks.
 * For an input with no witness that is the transaction without its input scripts, and otherwise 0.
 *
 * Returns NULL where deferring would not pay: with only libsecp256k1, if the hashing outweighs the
 * checks, when the budget is spent, and once the block has proved to be built against guessing. The
 * time from here to k1b_guess_close is what a wrong guess wastes, so do nothing else in it. */
K1B_API k1b_guess* k1b_guess_open(k1b_block* block, size_t hashed_size);

/* Each of these three reports a check, and returns the answer that the interpreter must go on with.
 * After many checks, or a long time, it first judges those that the input has reported so far.
 *
 * ECDSA has Bitcoin's consensus rules: lax DER, either s, and any form of key. Leave the sighash
 * byte off both kinds of signature. The rules on encodings stay in the interpreter. */
K1B_API int k1b_guess_ecdsa(k1b_guess* guess, const uint8_t* digest32, k1b_bytes der,
                            k1b_bytes key);
K1B_API int k1b_guess_schnorr(k1b_guess* guess, const uint8_t* digest32, const uint8_t* signature64,
                              const uint8_t* key32);

/* A script path's commitment (BIP-341). The library computes the tweak. */
K1B_API int k1b_guess_taproot(k1b_guess* guess, const uint8_t* internal_key32,
                              const uint8_t* merkle_root32, const uint8_t* output_key32,
                              int parity);

/* For an ECDSA check that the node's signature cache has. If this returns 1, the interpreter goes
 * on with a yes. Otherwise report the check as usual. Schnorr checks need no such call. */
K1B_API int k1b_guess_cached(k1b_guess* guess);

/* Put these two around the loop of OP_CHECKMULTISIG, and leave the loop as it is. The answers of
 * k1b_guess_ecdsa then lead it past every signature and every key, and on to success. That takes
 * at most two rows for each signature, however many keys there are. Without these calls, a guess
 * holds only if the first keys that the loop tries are the signers'. */
K1B_API void k1b_guess_multisig_begin(k1b_guess* guess, size_t signatures, size_t keys);
K1B_API void k1b_guess_multisig_end(k1b_guess* guess);

/* Ends the input's script. Returns 1 if the guess may yet hold. Now and then this call judges the
 * rows that have gathered, which takes up to milliseconds. */
K1B_API int k1b_guess_close(k1b_guess* guess, int script_passed);

typedef struct {
  uint64_t held;     /* Inputs that are valid. */
  uint64_t reruns;   /* Those that ran on a guess that did not hold. Nearly none, in real blocks. */
  uint64_t declined; /* Those for which k1b_guess_open gave NULL. */
  uint64_t rows;
} k1b_block_counts;

/* Judges the rows that are left. Call it when every script has ended: a guess that is still open
 * does not hold. `counts` may be NULL. */
K1B_API void k1b_block_settle(k1b_block* block, k1b_block_counts* counts);

/* Returns 1 only if the block is settled, the script passed, and the node's own checker would have
 * passed it too. */
K1B_API int k1b_guess_held(const k1b_guess* guess);

#ifdef __cplusplus
}
#endif

#endif /* K1BATCH_BITCOIN_H */
