local function open(page)
  test.load_scene("assets/scenes/title.scene.json")
  test.click(page)
end

local function has_key(action, key)
  return (" " .. table.concat(input.keys(action), " ") .. " "):find(" " .. key .. " ") ~= nil
end

test("settings are kept, and shown again", function()
  open("Settings")
  test.click("Camera shake")
  test.tap("next_tab")
  test.click("Music", 0.25)
  audio.set_volume("music", 1)
  open("Settings")
  test.near(audio.volume("music"), 0.25)
  test.equal({ world.find("shake"):get("widget").checked, game.setting("shake") }, { false, false })
end)

test("settings that make no sense give way to the usual ones", function()
  game.set_setting("quality", "ultra")
  game.set_setting("master_volume", 7)
  game.set_setting("music_volume", "loud")
  open("Settings")
  test.equal({ audio.volume("master"), audio.volume("music") }, { 1, 1 })
  test.equal(world.find("quality"):get("widget").selected, 1)
end)

test("a new key replaces those of its device, and one that is taken is swapped", function()
  open("Keys")
  test.click("Parry")
  test.tap_key("r")
  test.equal(input.keys("parry"), { "r", "pad_left_trigger" })
  test.equal(input.keys("heavy_attack"), { "q", "pad_right_trigger" })
  test.step(2)
  test.click("Reset all keys")
  assert(has_key("parry", "q") and has_key("heavy_attack", "r"))
end)

test("a menu's own key can be bound, and Esc binds nothing", function()
  open("Keys")
  for _, key in ipairs({ "enter", "escape" }) do
    test.click("Kick")
    test.tap_key(key)
    test.step(2)
    test.equal({ input.keys("kick")[1], assert(ui.menu()):get("widget").text }, { "enter", "Keys" })
  end
end)
