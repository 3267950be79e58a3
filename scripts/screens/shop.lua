-- Opens a shop's screen when the entity's story says `# event: open_shop`.

local stack = require("screens.stack")

---@class Shop: Script
---@field shop string
local Shop = { properties = { shop = { default = "", doc = "Its name in assets/shops.csv." } } }

---@param list string
---@param item Item
---@param price integer
---@param enabled boolean
---@param trade fun()
local function add_row(list, item, price, enabled, trade)
    -- A tooltip would cover the next row, so only a row that cannot have the focus has one.
  local row = ui.add({
    kind = "button", text = item.title, image = item.icon, tooltip = enabled and "" or item.description,
    anchor = "left", text_size = 20, enabled = enabled,
  }, stack.widget(list))
  row.name = list .. " " .. item.name
  ui.add({ text = tostring(price), anchor = "right", x = -16, style = "heading" }, row)
    row:on("clicked", trade)
  row:on("focus_gained", function()
    stack.widget("Description"):set("widget", { text = item.description })
  end)

end

---@param focused string? The name of the row to start at.
function Shop:fill(focused)
  for _, list in ipairs({ "Wares", "Goods" }) do
    for _, row in ipairs(stack.widget(list):children()) do
      row:despawn()
    end
  end
  for _, offer in ipairs(items.offers(self.shop)) do
    add_row("Wares", items.get(offer.item), offer.price, offer.stock ~= 0 and offer.price <= dialogue.item("coin"),
      function()
        items.buy(self.shop, offer.item)
        self:fill("Wares " .. offer.item)
      end)
  end
  for _, held in ipairs(items.bag()) do
    local item = items.get(held.item)
    if item.price > 0 then
      add_row("Goods", item, item.price // 2, true, function()
        items.sell(item.name)
        self:fill("Goods " .. item.name)
      end)
    end
  end
  local row = focused and world.find(focused) or stack.widget("Wares"):children()[1]
  if row and row:get("widget").enabled then
    ui.focus(row)
  end
end

function Shop:on_open_shop()
  -- The player is still to read the line, and to close the talk's box.
  while dialogue.turn() do
    wait()
  end
  stack.open("assets/prefabs/screens/shop.prefab.json", stack.close)
  self:fill()
end

return Shop
