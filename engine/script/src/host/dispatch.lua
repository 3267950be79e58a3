-- Looks up and calls scripts' functions. A lookup can run code too, so it is done here, within the
-- bounds on work.

local helpers = {}

---@param self table<string, any>
---@param name string
---@return any
function helpers.member(self, name)
  return self[name]
end

---One loop for all entities is far cheaper than a protected call for each.
---@param scripts Script[]
---@param next_place fun(): integer?
---@param dt number
function helpers.update_all(scripts, next_place, dt)
  for place in next_place do
    local self = scripts[place]
    local update = self.update
    if update then
      update(self, dt)
    end
  end
end

---Runs what was typed at a prompt, and prints its values.
---@param chunk function
---@param show fun(value: any, depth: integer): string
function helpers.echo(chunk, show)
  local values = table.pack(chunk())
  for index = 1, values.n do
    values[index] = show(values[index], 2)
  end
  if values.n > 0 then
    print(table.concat(values, ", "))
  end
end

return helpers
