/* Lets the kernels' branches guide libFuzzer, which no longer takes gcc's trace-pc calls. */
#include <stdint.h>

#define N_COUNTERS (1 << 14)

static uint8_t counters[N_COUNTERS];
static uintptr_t places[2 * N_COUNTERS]; /* libFuzzer wants an address and flags for each */

void __sanitizer_cov_trace_pc(void) {
    uint64_t caller = (uintptr_t)__builtin_return_address(0);
    counters[caller * 0x9E3779B97F4A7C15u >> 50]++;
}

void __sanitizer_cov_8bit_counters_init(void *start, void *end);
void __sanitizer_cov_pcs_init(void *start, void *end);

void register_kernel_counters(void) {
    __sanitizer_cov_8bit_counters_init(counters, counters + N_COUNTERS);
    __sanitizer_cov_pcs_init(places, places + 2 * N_COUNTERS);
}
