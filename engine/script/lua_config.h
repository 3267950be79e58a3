/* Replaces what would make Lua differ between machines, or slow under the meter. lua.h includes it. */

/* The C library's `pow` rounds differently from one processor to the next. */
double riposte_pow(double base, double exponent);
#define luai_numpow(L, a, b) ((void)L, (b) == 2 ? (a) * (a) : riposte_pow(a, b))

/* It would come from the time. It decides when a table grows, and so the length of one with holes. */
#define luai_makeseed(L) 0x52495053u

/* The sign of a NaN depends on the processor, and its spelling on the C library. */
#undef lua_number2str
#define lua_number2str(s, size, n) \
  ((n) != (n) ? l_sprintf(s, size, "%s", "nan") : l_sprintf(s, size, LUA_NUMBER_FMT, (LUAI_UACNUMBER)(n)))

/* With a count hook, the interpreter would call this before every instruction, only to count down. */
#ifdef lvm_c
#include "ldebug.h"
#define luaG_traceexec(L, pc) \
  (L->hookmask == LUA_MASKCOUNT && L->hookcount > 1 ? (L->hookcount--, 1) : (luaG_traceexec)(L, pc))
#endif
