/* Checks a block's signatures as a node would. The scripts first run on guesses, a batch replaces
 * the guesses with answers, and that repeats until a run meets no new check. docs/integration.md
 * explains the rules that keep this safe. */
#include <k1batch.h>
#include <stdio.h>
#include <string.h>

enum { kMaxChecks = 16, kGpuRounds = 3 };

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

typedef struct {
  uint8_t digest[32], signature[64], key[65];
  uint32_t key_size;
} Check;

static Check checks[kMaxChecks];
static uint8_t valid[kMaxChecks];
static size_t recorded, answered;

static size_t unhex(const char* hex, uint8_t* bytes) {
  const size_t size = strlen(hex) / 2;
  /* NOLINTNEXTLINE(cert-err34-c): the text is the constant above. */
  for (size_t i = 0; i < size; ++i) (void)sscanf(hex + 2 * i, "%2hhx", &bytes[i]);
  return size;
}

/* The answer if it is known. If not, records the check and guesses "valid". */
static int check_signature(const char* digest, const char* signature, const char* key) {
  Check* check = &checks[recorded];
  uint8_t der[72];
  memset(check, 0, sizeof *check);
  unhex(digest, check->digest);
  k1b_signature_from_der_lax(der, unhex(signature, der), check->signature);
  check->key_size = (uint32_t)unhex(key, check->key);
  for (size_t i = 0; i < recorded; ++i) {
    if (memcmp((uint8_t*)&checks[i], (uint8_t*)check, sizeof *check) == 0)
      return i >= answered || valid[i];
  }
  ++recorded;
  return 1;
}

/* As OP_CHECKMULTISIG does: each signature tries the keys that are left, in turn. */
static int run_script(const Input* input) {
  const char* const* signature = input->signatures;
  for (const char* const* key = input->keys; *key && *signature; ++key) {
    signature += check_signature(input->digest, *signature, *key);
  }
  return *signature == NULL;
}

static k1b_status answer_new_checks(k1b_context* context) {
  const Check* first = &checks[answered];
  return k1b_ecdsa_verify(
      context, recorded - answered, (k1b_in){first->digest, sizeof *first},
      (k1b_in){first->signature, sizeof *first}, (k1b_in){first->key, sizeof *first},
      (k1b_in){&first->key_size, sizeof *first}, K1B_HIGH_S_ACCEPT, &valid[answered]);
}

/* Sets *block_is_valid only if it returns K1B_OK. */
static k1b_status check_block(k1b_context* fast, k1b_context* cpu, int* block_is_valid) {
  recorded = answered = 0;
  for (int round = 1;; ++round) {
    int passed = 1;
    for (size_t i = 0; i < sizeof kBlock / sizeof *kBlock; ++i) passed &= run_script(&kBlock[i]);
    if (recorded == answered) { /* Nothing was guessed, so this run counts. */
      *block_is_valid = passed;
      return K1B_OK;
    }
    printf("round %d: %zu new\n", round, recorded - answered);
    const k1b_status status = answer_new_checks(round <= kGpuRounds ? fast : cpu);
    if (status != K1B_OK) return status;
    answered = recorded;
  }
}

int main(void) {
  k1b_config config;
  k1b_config_init(&config, sizeof config);
  config.backend = K1B_BACKEND_CPU;
  k1b_context* fast = NULL;
  k1b_context* cpu = NULL;
  int block_is_valid = 0;
  k1b_status status = k1b_open(NULL, &fast);
  if (status == K1B_OK) status = k1b_open(&config, &cpu);
  if (status == K1B_OK) status = check_block(fast, cpu, &block_is_valid);
  /* A card without ECC can fail silently, so only the CPU may reject a block. */
  if (status == K1B_OK && !block_is_valid) status = check_block(cpu, cpu, &block_is_valid);
  k1b_close(fast);
  k1b_close(cpu);
  if (status != K1B_OK) {
    printf("no verdict: %s\n", k1b_status_string(status));
    return 2;
  }
  puts(block_is_valid ? "the block is valid" : "the block is invalid");
  return !block_is_valid;
}
