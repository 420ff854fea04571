/* Prints why each way to a GPU gives none. */
#include <k1batch.h>
#include <stdio.h>

int main(void) {
  k1b_config config;
  k1b_context* context = NULL;
  k1b_info info;
  char name = 0;
  if (k1b_open(NULL, &context) || k1b_get_info(context, &info, sizeof info)) return 1;
  k1b_close(context);
  k1b_config_init(&config, sizeof config);
  config.backend = K1B_BACKEND_CUDA;
  printf("%d %d %d\n", info.device_status, k1b_device_name(0, &name, 1),
         k1b_open(&config, &context));
  return 0;
}
