-- The homecoming. What is said goes by how the player has dealt with the harbourmaster.

local journey = require("journey.journey")
local menu = require("menus.menu")

---@alias Ending { title: string, lines: string[][] } Each line is a speaker's name and their words.

---@type table<string, Ending>
local ENDINGS = {
  trusted = {
    title = "A light in the harbour",
    lines = {
      { "Harbourmaster", "I saw the lamp on the headland, and I dared to hope." },
      { "Tomas", "They said that you owed them, Ysolde. You should have told me." },
      { "Harbourmaster", "I have told one person, and it saved you. Tomorrow I shall tell the council." },
      { "Harbourmaster", "There is a berth here for you, friend, for as long as I keep the ledger." },
    },
  },
  betrayed = {
    title = "Thirty crowns",
    lines = {
      { "Tomas", "I dropped my compass from their boat, as a sign. Did nobody find it?" },
      { "Harbourmaster", "It is on the pedlar's stall. Ask your rescuer what it fetched." },
      { "Harbourmaster", "You have my thanks for his life. You gave me your word, too. The ferry leaves at dawn." },
    },
  },
  distant = {
    title = "The ledger stays shut",
    lines = {
      { "Harbourmaster", "Tomas. You are thinner. Go indoors." },
      { "Tomas", "They kept talking of a debt. What did they mean?" },
      { "Harbourmaster", "Nothing that concerns a stranger. You have done us a service, and you will be paid." },
    },
  },
}
local GRUDGE = { "Harbourmaster", "And he was not swimming. I have not forgotten that you laughed." }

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
  animator.play(assert(world.find("Tomas")), ending == ENDINGS.trusted and "Cheer" or "Idle")
  menu.open(ending.title, nil, { anchor = "bottom", y = -40, width = 620 })
  local trust = dialogue.relationship("harbourmaster").trust
  menu.add({ text = ("The end. Her trust in you stands at %d of 100."):format(trust), text_size = 20 })
  menu.add({ text = "This game is scenes, data and Lua. Open it in the editor, and change it.", text_size = 17 })
  menu.button("Back to the title", journey.leave)
  game.set_paused(false)
end

---@param lines string[][]
---@param after fun()
local function say(lines, after)
  if #lines == 0 then
    return after()
  end
  local name, words = table.unpack(lines[1])
  local speaker = assert(world.find(name))
  animator.play(speaker, "Talk")
  menu.note(name, words, function()
    animator.play(speaker, "Idle")
    say({ table.unpack(lines, 2) }, after)
  end)
  game.set_paused(false)
end

function EndingScene:start()
  journey.arrive()
  audio.music("assets/sounds/theme.wav", { volume = 0.6, fade = 2 })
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
