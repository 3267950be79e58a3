local NEXT = {
  sword = "assets/prefabs/hammer.prefab.json",
  hammer = "assets/prefabs/bow.prefab.json",
  bow = "assets/prefabs/sword.prefab.json",
}
---@class Weapons: Script
local Weapons = {}
function Weapons:update()
  if not input.pressed("swap_weapon") then return end
  local hand = assert(self.entity.parent:find("Hand"))
  local held = hand:children()[1]
  world.instantiate(NEXT[held:get("weapon").kind]).parent = hand
  held:despawn()
end
return Weapons
