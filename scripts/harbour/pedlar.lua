-- Buys the compass, which breaks any promise to the harbourmaster.

local PRICE = 30

---@class Pedlar: Script
local Pedlar = {}

function Pedlar:update()
  local prompt = ("Sell the compass for %d crowns"):format(PRICE)
  self.entity:set("interactable", { enabled = dialogue.item("compass") > 0, prompt = prompt })
end

function Pedlar:on_interacted()
  dialogue.give("compass", -1)
  dialogue.give("crowns", PRICE)
  dialogue.set_fact("broke_promise", dialogue.fact("promised"))
end

return Pedlar
