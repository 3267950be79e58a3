-- Writes a value, and the tables in it down to a depth, for a person to read.

---@param value any
---@param depth integer
---@return string
local function show(value, depth)
  if type(value) == "string" then
    return ("%q"):format(value)
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    if depth == 0 or #parts == 20 then
      parts[#parts + 1] = "..."
      break
    end
    parts[#parts + 1] = (key == #parts + 1 and "" or tostring(key) .. " = ") .. show(item, depth - 1)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

return show
