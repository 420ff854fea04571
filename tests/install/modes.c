/* Loads a library, and exits 0 if the floating-point modes are as they were. */
#include <dlfcn.h>
#include <fenv.h>
#include <string.h>

int main(int count, char** arguments) {
  fenv_t modes[2];
  memset(modes, 0, sizeof modes);
  fegetenv(&modes[0]);
  if (count != 2 || dlopen(arguments[1], RTLD_NOW) == NULL) return 2;
  fegetenv(&modes[1]);
  return memcmp((char*)&modes[0], (char*)&modes[1], sizeof modes[0]) != 0;
}
