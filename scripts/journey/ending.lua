-- The homecoming. What is said goes by how the player has dealt with the harbourmaster.

local journey = require("journey.journey")
local menu = require("menus.menu")

---@alias Line { by: string, text: string } `by` is the name of the speaker's entity.
---@alias Ending { title: string, lines: Line[] }

local YSOLDE, TOMAS = ui.text("Harbourmaster"), ui.text("Tomas")

---@type table<string, Ending>
local ENDINGS = {
  trusted = {
    title = ui.text("A light in the harbour"),
    lines = {
      { by = YSOLDE, text = "I saw the lamp on the island, and I dared to hope." },
      { by = TOMAS, text = "They said that you owed them, Ysolde. You should have told me." },
      { by = YSOLDE, text = "I have told one person, and it saved you. Tomorrow I shall tell the council." },
      { by = YSOLDE, text = "There is a berth here for you, friend, for as long as I keep the ledger." },
    },
  },
  betrayed = {
    title = ui.text("Thirty crowns"),
    lines = {
      { by = TOMAS, text = "I dropped my compass from their boat, as a sign. Did nobody find it?" },
      { by = YSOLDE, text = "It is on the pedlar's stall. Ask your rescuer what it fetched." },
      { by = YSOLDE, text = "You have my thanks for his life. You gave me your word, too. The ferry leaves at dawn." },
    },
  },
  distant = {
    title = ui.text("The ledger stays shut"),
    lines = {
      { by = YSOLDE, text = "Tomas. You are thinner. Go indoors." },
      { by = TOMAS, text = "They kept talking of a debt. What did they mean?" },
      { by = YSOLDE, text = "Nothing that concerns a stranger. You have done us a service, and you will be paid." },
    },
  },
}
local GRUDGE = { by = YSOLDE, text = "And he was not swimming. I have not forgotten that you laughed." }

---@class EndingScene: Script
local EndingScene = {}

---@return Ending
local function earned()
  if dialogue.fact("broke_promise") then
    return ENDINGS.betrayed
  end
  return dialogue.has_told("harbourmaster", "debt") and ENDINGS.trusted or ENDINGS.distant
end

---@param ending Ending
local function roll_credits(ending)
  animator.play(assert(world.find(TOMAS)), ending == ENDINGS.trusted and "Cheer" or "Idle")
  menu.open(ending.title, nil, { anchor = "bottom", y = -40, width = 700 })
  local trust = dialogue.relationship("harbourmaster").trust
  menu.add({ text = "The end. Her trust in you stands at {trust} of 100.", args = { trust = trust }, text_size = 20 })
  menu.add({ text = "This game is scenes, data and Lua. Open it in the editor, and change it.", text_size = 17 })
  menu.button(ui.text("Back to the title"), journey.leave)
  game.set_paused(false)
end

---@param lines Line[]
---@param after fun()
local function say(lines, after)
  if #lines == 0 then
    return after()
  end
  local speaker = assert(world.find(lines[1].by))
  animator.play(speaker, "Talk")
  menu.note(lines[1].by, lines[1].text, function()
    animator.play(speaker, "Idle")
    say({ table.unpack(lines, 2) }, after)
  end)
  game.set_paused(false)
end

function EndingScene:start()
  journey.arrive()
  audio.music("assets/sounds/theme.ogg", { volume = 0.6, fade = 2 })
  local ending = earned()
  local lines = { table.unpack(ending.lines) }
  if dialogue.fact("joked") then
    table.insert(lines, GRUDGE)
  end
  wait(1.5)
  say(lines, function()
    roll_credits(ending)
  end)
end

return EndingScene
