-- Something to read, which sets a fact of the story.

local menu = require("menus.menu")

---@class Reading: Script
---@field title_text string
---@field text string
---@field fact string
---@field lamp Entity?
local Reading = {
  properties = {
    title_text = "",
    text = "",
    fact = { default = "has_read", doc = "What holds once it has been read." },
    lamp = { type = "entity", doc = "A lamp that must be on." },
  },
}

function Reading:on_interacted()
  if self.lamp and not assert(self.lamp:script()).on then
    return menu.note(self.title_text, ui.text("It is too dark to read. The switch is by the door."))
  end
  dialogue.set_fact(self.fact)
  menu.note(self.title_text, self.text)
end

return Reading
