-- The menu that goes straight to a scene, outside the story.

local menu = require("menus.menu")

local PLACES = {
  { text = "The house", scene = "assets/scenes/house.scene.json" },
  { text = "The harbour", scene = "assets/scenes/harbour.scene.json" },
  { text = "The training yard", scene = "assets/scenes/yard.scene.json" },
  { text = "The island", scene = "assets/scenes/island.scene.json" },
  { text = "The smugglers' cove", scene = "assets/scenes/island.scene.json", is_night = true },
  { text = "The courtyard", scene = "assets/scenes/courtyard.scene.json" },
}

local places = {}

---@param back fun()
function places.open(back)
  menu.open(ui.text("Visit a place"), back)
  for _, place in ipairs(PLACES) do
    menu.button(place.text, function()
      game.data.is_on_title = nil
      dialogue.reset()
      dialogue.set_fact("lit_lamp", place.is_night == true)
      game.change_scene(place.scene)
    end)
  end
  menu.button(ui.text("Back"), back)
end

return places
