local function open_settings()
  test.load_scene("assets/scenes/title.scene.json")
  test.click("Settings")
end

local function has_key(action, key)
  return (" " .. table.concat(input.keys(action), " ") .. " "):find(" " .. key .. " ") ~= nil
end

test("settings are kept, and shown again", function()
  open_settings()
  test.click("Music", 0.25)
  test.click("Graphics: automatic")
  test.click("Camera shake: on")
  audio.set_volume("music", 1)
  open_settings()
  test.near(audio.volume("music"), 0.25)
  test.click("Graphics: low")
  test.equal({ game.setting("quality"), game.setting("shake") }, { "medium", false })
end)

test("settings that make no sense give way to the usual ones", function()
  game.set_setting("quality", "ultra")
  game.set_setting("master_volume", 7)
  game.set_setting("music_volume", "loud")
  open_settings()
  test.equal({ audio.volume("master"), audio.volume("music") }, { 1, 1 })
  test.click("Graphics: automatic")
end)

test("a new key replaces those of its device, and one that is taken is swapped", function()
  open_settings()
  test.click("Keys for fighting")
  test.click("Parry: " .. input.label("parry"))
  test.tap_key("r")
  test.equal(input.keys("parry"), { "r", "pad_left_trigger" })
  test.equal(input.keys("heavy_attack"), { "q", "pad_right_trigger" })
  test.step()
  test.click("Reset all keys")
  assert(has_key("parry", "q") and has_key("heavy_attack", "r"))
end)

test("a menu's own key can be bound, and Esc binds nothing", function()
  open_settings()
  test.click("Keys for fighting")
  for _, key in ipairs({ "enter", "escape" }) do
    test.click("Kick: " .. input.label("kick"))
    test.tap_key(key)
    test.step()
    test.equal({ input.keys("kick")[1], assert(ui.menu()):get("widget").text }, { "enter", "Keys for fighting" })
  end
end)
