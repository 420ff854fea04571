/* Checks a block's scripts as a node would, in one pass. They run on the guess that every signature
 * is good, while their checks go into a batch. Only an input whose guess did not hold runs again.
 * docs/integration.md has the rules that keep this safe. */
#include <k1batch.h>
#include <stdio.h>
#include <string.h>

/* An m-of-n input, in hex. Its lists end with NULL. */
typedef struct {
  const char* digest;
  const char* signatures[3];
  const char* keys[4];
} Input;

static const Input kBlock[] = {
    {"709b55bd3da0f5a838125bd0ee20c5bfdd7caba173912d4281cae816b79a201b",
     {"3045022100823adceff1aba97bfdfb5c0795bbc22e5b8b53e9802d18c9ef57befff74709"
      "54022055cc618ebab989172e87438dd8a73b89ed89353ebc60e1489f77783f33cf708d"},
     {"02f9cb7c47cefb7d35f02f8dc44d4c660629dcf1eadbb662113e3035697062bfef"}},
    /* 2 of 3, signed by the first and the third key. Trying the second is a miss. */
    {"27ca64c092a959c7edc525ed45e845b1de6a7590d173fd2fad9133c8a779a1e3",
     {"304402206a6d05db751be6a36e21532c865de151eae5da294d7f6dd967007e8e1035f3cd"
      "02207beea2c6827008ba586ede680ce1d4f055c1d19f6cc5287eb395e441f25f6a7b",
      "304402207372fa30d1941d97b64370b6f78ed1a811e416fab9e4f07e0e3c8f6fc9326259"
      "02204eb844b1e1be3f37a4521ef23496751d727cf23a7aa25e34e6795023a6d6044a"},
     {"0258686caab00866db8f9e41e16da7cbaedfe0ead7881974b1b1741ed925022927",
      "024b6397bdadd0b6432cd6ac5bc623ba8a108bc70fc6b414ad4109d0091f0e0d0a",
      "038bf2a96ebca4656a0e4f260d9930de4508447c981685b553bec8e62b45c53c7f"}},
};

enum { kInputs = sizeof kBlock / sizeof *kBlock };

typedef struct {
  uint8_t digest[32], signature[64], key[65];
  uint32_t key_size;
} Check;

static size_t unhex(const char* hex, uint8_t* bytes) {
  const size_t size = strlen(hex) / 2;
  /* NOLINTNEXTLINE(cert-err34-c): the text is the constant above. */
  for (size_t i = 0; i < size; ++i) (void)sscanf(hex + 2 * i, "%2hhx", &bytes[i]);
  return size;
}

static size_t length(const char* const* list) {
  size_t count = 0;
  while (list[count]) ++count;
  return count;
}

static Check check_of(const Input* input, size_t signature, size_t key) {
  Check check;
  uint8_t der[72];
  unhex(input->digest, check.digest);
  k1b_signature_from_der_lax(der, unhex(input->signatures[signature], der), check.signature);
  check.key_size = (uint32_t)unhex(input->keys[key], check.key);
  return check;
}

/* A way to answer a check. It sets *valid only if it returns K1B_OK. */
typedef k1b_status (*Checker)(void* state, const Input* input, size_t signature, size_t key,
                              uint8_t* valid);

/* As OP_CHECKMULTISIG does: each signature tries the keys that are left, in turn, for as long as
 * enough are left. (Bitcoin starts from the last of each, which gives the same result.) */
static k1b_status match(const Input* input, Checker checker, void* state, int* matched) {
  const size_t m = length(input->signatures);
  const size_t n = length(input->keys);
  size_t signature = 0;
  for (size_t key = 0; signature < m && m - signature <= n - key; ++key) {
    uint8_t valid = 0;
    const k1b_status status = checker(state, input, signature, key, &valid);
    if (status != K1B_OK) return status;
    signature += valid;
  }
  *matched = signature == m;
  return K1B_OK;
}

/* ---- The pass. In a node, any number of script threads do this at once. ---- */

typedef struct {
  k1b_batch* batch;
  size_t rows[2][3]; /* By signature and key. */
} Guess;

/* Adds all m(n - m + 1) pairs that `match` could try. A failed add needs no care here, since the
 * submit will fail too. */
static void defer(const Input* input, Guess* guess) {
  const size_t m = length(input->signatures);
  const size_t n = length(input->keys);
  for (size_t signature = 0; signature < m; ++signature) {
    for (size_t key = signature; key <= signature + n - m; ++key) {
      const Check check = check_of(input, signature, key);
      k1b_batch_add_ecdsa(guess->batch, check.digest, check.signature, check.key, check.key_size,
                          K1B_HIGH_S_ACCEPT, &guess->rows[signature][key]);
    }
  }
}

static k1b_status from_batch(void* state, const Input* input, size_t signature, size_t key,
                             uint8_t* valid) {
  const Guess* guess = state;
  (void)input;
  return k1b_batch_result(guess->batch, guess->rows[signature][key], valid, NULL, NULL);
}

/* ---- The node's own checker, for which the reference backend stands here ---- */

static k1b_status by_the_node(void* context, const Input* input, size_t signature, size_t key,
                              uint8_t* valid) {
  const Check check = check_of(input, signature, key);
  return k1b_ecdsa_verify(context, 1, (k1b_in){check.digest, 0}, (k1b_in){check.signature, 0},
                          (k1b_in){check.key, 0}, (k1b_in){&check.key_size, 0}, K1B_HIGH_S_ACCEPT,
                          valid);
}

/* Sets *is_valid only if it returns K1B_OK. */
static k1b_status check_block(const Input* block, k1b_batch* batch, k1b_context* own,
                              int* is_valid) {
  Guess guesses[kInputs] = {{0}};
  k1b_batch_clear(batch);
  for (size_t i = 0; i < kInputs; ++i) {
    guesses[i].batch = batch;
    defer(&block[i], &guesses[i]);
  }
  /* A node could start on the next block between these two. */
  if (k1b_batch_submit(batch, NULL, NULL) == K1B_OK) k1b_batch_wait(batch);

  int valid = 1;
  for (size_t i = 0; i < kInputs && valid; ++i) {
    /* A batch that failed has no results, so then no guess holds. */
    int held = 0;
    if (match(&block[i], from_batch, &guesses[i], &held) == K1B_OK && held) continue;
    printf("input %zu runs again\n", i);
    const k1b_status status = match(&block[i], by_the_node, own, &valid);
    if (status != K1B_OK) return status;
  }
  *is_valid = valid;
  return K1B_OK;
}

int main(void) {
  Input forged[kInputs] = {kBlock[0], kBlock[1]};
  forged[1].digest = kBlock[0].digest;

  k1b_config config;
  k1b_config_init(&config, sizeof config);
  config.backend = K1B_BACKEND_REFERENCE;
  k1b_context* fast = NULL;
  k1b_context* own = NULL;
  k1b_batch* batch = NULL;
  k1b_status status = k1b_open(NULL, &fast);
  if (status == K1B_OK) status = k1b_open(&config, &own);
  if (status == K1B_OK) status = k1b_batch_create(fast, &batch);
  for (int i = 0; i < 2 && status == K1B_OK; ++i) {
    int is_valid = 0;
    status = check_block(i == 0 ? kBlock : forged, batch, own, &is_valid);
    if (status == K1B_OK) printf("block %d is %s\n", i, is_valid ? "valid" : "invalid");
  }
  k1b_batch_destroy(batch);
  k1b_close(fast);
  k1b_close(own);
  if (status != K1B_OK) printf("no verdict: %s\n", k1b_status_string(status));
  return status != K1B_OK;
}
