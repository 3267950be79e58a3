//! Compiles Lua, with the changes in `lua_config.h`.

#[expect(unsafe_code, reason = "lua-src takes flags only from the environment")]
fn main() {
    let flags = std::env::var("CFLAGS").unwrap_or_default();
    // SAFETY: no other thread has been started.
    unsafe { std::env::set_var("CFLAGS", flags + " -I. -DLUA_USER_H=<lua_config.h>") };
    let lua = lua_src::Build::new().opt_level("3").build(lua_src::Lua54);

    println!("cargo::rerun-if-changed=lua_config.h");
    println!("cargo::rustc-link-search=native={}", lua.lib_dir().display());
    for library in lua.libs() {
        // mlua comes after this crate on the linker's line, and needs parts that this crate does not.
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }
}
