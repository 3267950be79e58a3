-- Stops a script from catching the error that ends its allowance of work and trying again.

---Returns its arguments, or throws if the allowance is spent.
---@type fun(...: any): ...any
local pass_on = ...

---@param library table<string, function>
---@param name string
local function guard(library, name)
  local catching = library[name]
  library[name] = function(...)
    return pass_on(catching(...))
  end
end

guard(_G, "pcall")
guard(_G, "xpcall")
guard(coroutine, "resume")
guard(coroutine, "close")
