-- The menu that goes straight to a scene, outside the story.

local menu = require("menus.menu")

local PLACES = {
  { name = "The house", scene = "assets/scenes/house.scene.json" },
  { name = "The harbour", scene = "assets/scenes/harbour.scene.json" },
  { name = "The training yard", scene = "assets/scenes/yard.scene.json" },
  { name = "The headland", scene = "assets/scenes/headland.scene.json" },
  { name = "The smugglers' cove", scene = "assets/scenes/cove.scene.json" },
  { name = "The courtyard", scene = "assets/scenes/courtyard.scene.json" },
}

local places = {}

---@param back fun()
function places.open(back)
  menu.open("Visit a place", back)
  for _, place in ipairs(PLACES) do
    menu.button(place.name, function()
      game.data.is_on_title = nil
      game.change_scene(place.scene)
    end)
  end
  menu.button("Back", back)
end

return places
