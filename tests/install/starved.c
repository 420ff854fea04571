/* Loads the library as Python does, uses up all memory, and then makes calls from a thread that has
 * made none before and from one that has. Prints their statuses. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <k1batch.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define CALL(name) (__extension__(__typeof__(name)*) dlsym(library, #name))

static void* library;
static k1b_context* context;
static k1b_batch* batch;

static void* starve_and_call(void* unused) {
  const uint8_t zeros[32] = {0};
  const k1b_in column = {zeros, 0};
  const struct rlimit none = {0, 0};
  uint8_t valid = 0;
  setrlimit(RLIMIT_AS, &none);
  for (size_t size = 1024; size > 0; size -= 8) {
    for (void* volatile taken = &size; taken != NULL;) taken = malloc(size);
  }
  printf("%d ", CALL(k1b_tweak_check)(context, 1, column, column, column, column, &valid));
  printf("%d ", CALL(k1b_tweak_check)(context, 1, column, column, column, column, NULL));
  printf("%d ", CALL(k1b_batch_add_tweak)(batch, zeros, zeros, zeros, 0, NULL));
  printf("%d\n", CALL(k1b_batch_wait)(batch));
  return unused;
}

int main(void) {
  pthread_t thread;
  library = dlopen("libk1batch.so.0", RTLD_NOW);
  if (CALL(k1b_open)(NULL, &context) || CALL(k1b_batch_create)(context, &batch)) return 2;
  printf("opened\n");
  if (pthread_create(&thread, NULL, starve_and_call, NULL) || pthread_join(thread, NULL)) return 2;
  printf("%d\n", CALL(k1b_batch_submit)(batch, NULL, NULL));
  starve_and_call(NULL);
  CALL(k1b_batch_destroy)(batch);
  CALL(k1b_close)(context);
  return 0;
}
