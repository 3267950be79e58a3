-- Opens the bag, and says what has been found.

local bag = require("screens.bag")
local stack = require("screens.stack")

---@class Satchel: Script
local Satchel = { runs_while_paused = true }

function Satchel:start()
  local notes = ui.add({ kind = "column", anchor = "right", x = -20, gap = 4 })
  events.on("looted", function(event)
    local args = { count = event.count, title = items.get(event.item).title }
    local note = ui.add({ text = "+{count}  {@title}", args = args, style = "card", text_size = 19 }, notes)
    wait(3)
    note:despawn()
  end)
end

function Satchel:update()
  if not input.pressed("bag") then
    return
  end
  local shown = ui.menu()
  if not shown then
    bag.open(world.with("interactor")[1])
  elseif shown.name == "Bag menu" then
    stack.close()
  end
end

return Satchel
