-- The bag's grid, and the log of quests.

local stack = require("screens.stack")

local LEAST_CELLS, COLUMNS = 20, 5

local bag = {}

---@return table<integer, Stack>
local function by_cell()
  local all = {}
  for _, held in ipairs(items.bag()) do
    all[held.cell] = held
  end
  return all
end

---@param number integer
local function describe(number)
  local held = by_cell()[number]
  local item = held and items.get(held.item) or { title = "", description = "" }
  stack.widget("Title"):set("widget", { text = item.title })
  stack.widget("Description"):set("widget", { text = item.description })
end

local function refresh()
  local all, worn = by_cell(), items.equipment()
  for number, cell in ipairs(stack.widget("Grid"):children()) do
    local held = all[number]
    local item = held and items.get(held.item)
    cell:set("widget", { image = item and item.icon or "", draggable = item ~= nil })
    assert(cell:find("Count")):set("widget", { text = held and held.count > 1 and tostring(held.count) or "" })
    assert(cell:find("Worn")):set("widget", { visible = item ~= nil and worn[item.slot] == item.name })
    if cell == ui.focused() then
      describe(number)
    end
  end
end

---@param number integer
---@param hero Entity
local function use(number, hero)
  local held = by_cell()[number]
  local item = held and items.get(held.item)
  local heals = item and tonumber(item.extra.heals)
  if item and item.slot ~= "" then
    items.equip(item.name)
  elseif item and heals and hero:has("fighter") then
    combat.heal(hero, heals)
    dialogue.give(item.name, -1)
  end
end

---@param hero Entity
local function add_cells(hero)
  local all, numbers = items.bag(), {}
  local last = math.max(LEAST_CELLS, #all > 0 and all[#all].cell or 0)
  for number = 1, math.ceil(last / COLUMNS) * COLUMNS do
    local cell = world.instantiate("assets/prefabs/screens/cell.prefab.json")
    cell.parent, numbers[cell] = stack.widget("Grid"), number
    cell:on("focus_gained", function()
      describe(number)
    end)
    cell:on("clicked", function()
      use(number, hero)
      refresh()
    end)
    cell:on("drag_dropped", function(event)
      items.swap(numbers[event.dragged], number)
      refresh()
    end)
  end
end

local function add_quests()
  for _, quest in ipairs(quests.log()) do
    local card = ui.add({ kind = "column", style = "card", gap = 4 }, stack.widget("Quests page"))
    ui.add({ kind = "button", text = quest.title, anchor = "left", style = "choice" }, card)
    ui.add({ text = quest.description, anchor = "left", text_size = 18, style = "faint" }, card)
    for _, objective in ipairs(quest.objectives) do
      local mark = objective.is_done and "✔" or "•"
      local args, opacity = { goal = objective.text }, objective.is_done and 0.6 or 1
      ui.add({ text = mark .. " {@goal}", args = args, anchor = "left", text_size = 19, opacity = opacity }, card)
    end
  end
end

---@param hero Entity
function bag.open(hero)
  stack.open("assets/prefabs/screens/bag.prefab.json", stack.close)
  add_cells(hero)
  add_quests()
  ui.focus(stack.widget("Grid"):children()[1])
  refresh()
end

return bag
