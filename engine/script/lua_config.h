/* Replaces what would make Lua differ between machines, or slow under the meter, and adds what the debugger needs.
   lua.h includes it. */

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

/* Before each thread lies a `ThreadInfo` of src/vm/stack.rs. The main thread's number counts the others. */
typedef struct { long long number; lua_State *resumer; } riposte_ThreadInfo;
#undef LUA_EXTRASPACE
#define LUA_EXTRASPACE 16
#define riposte_info(L) ((riposte_ThreadInfo *)((char *)(L) - LUA_EXTRASPACE))
#define luai_userstateopen(L) (riposte_info(L)->number = 0, riposte_info(L)->resumer = NULL)
#define luai_userstatethread(L, L1) (riposte_info(L1)->number = ++riposte_info(G(L)->mainthread)->number)

/* A coroutine knows who runs it, for stack traces, and is traced whenever the main thread is. */
#ifdef lcorolib_c
#include "lstate.h"
LUA_API int (lua_resume)(lua_State *L, lua_State *from, int arguments, int *results);
static int riposte_resume(lua_State *L, lua_State *from, int arguments, int *results) {
  int status;
  if (L == G(L)->mainthread || riposte_info(L)->resumer != NULL)
    return lua_resume(L, from, arguments, results); /* It is running, so this only fails. */
  riposte_info(L)->resumer = from;
  L->hookmask = G(L)->mainthread->hookmask;
  status = lua_resume(L, from, arguments, results);
  riposte_info(L)->resumer = NULL;
  return status;
}
#define lua_resume(L, from, arguments, results) riposte_resume(L, from, arguments, results)
#endif

/* Lua calls no message handler when memory runs out, so the stack is noted here. */
#if defined(lmem_c) || defined(lapi_c) || defined(ltable_c)
#include "ldo.h"
void riposte_out_of_memory(lua_State *L);
#define luaD_throw(L, status) (riposte_out_of_memory(L), (luaD_throw)(L, status))
#endif

#ifdef ldebug_c
#include "ldebug.h"


/* `lua_sethook` would also restart the count of instructions, and so move the meter's checks. */
void riposte_set_hook_mask(lua_State *L, int mask) { L->hookmask = (lu_byte)mask; }

/* The instruction that ends a function is left out, since a `return` before it skips it. */
static void riposte_visit(const Proto *code, void (*visit)(void *, int), void *context) {
  int index;
  for (index = code->is_vararg ? 1 : 0; index < code->sizecode - 1; index++)
    visit(context, luaG_getfuncline(code, index));
  for (index = 0; index < code->sizep; index++)
    riposte_visit(code->p[index], visit, context);
}

/* Visits the line of each instruction of a Lua function, and of the functions within it. */
void riposte_visit_lines(const void *function, void (*visit)(void *, int), void *context) {
  riposte_visit(((const LClosure *)function)->p, visit, context);
}
#endif
