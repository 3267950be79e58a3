local NEXT = { sword = "hammer", hammer = "bow", bow = "sword" }
---@class Weapons: Script
local Weapons = {}
function Weapons.start()
  if dialogue.item("sword") > 0 then return end
  for weapon in pairs(NEXT) do dialogue.give(weapon) end
  dialogue.give("coin", 10)
  items.equip("sword")
end
function Weapons.update()
  if input.pressed("swap_weapon") then items.equip(NEXT[items.equipment().hand] or "sword") end
end
return Weapons
