-- Shows the house through other cameras, with captions, until the player moves.

local viewing = {}

---@type { home: Entity, caption: Entity, task: Task? }?
local current

---Gives the view back to the player's camera.
function viewing.stop()
  if current and current.caption:is_alive() then
    current.caption:despawn()
    world.set_camera(current.home)
    if current.task then
      current.task:cancel()
    end
  end
  current = nil
end

---@return boolean
function viewing.is_active()
  return current ~= nil and current.caption:is_alive()
end

---Travels to a camera, and waits until the view is there.
---@param camera Entity
function viewing.visit(camera)
  assert(current).caption:set("widget", { text = camera.name })
  world.set_camera(camera)
  wait(camera:get("camera").blend)
  camera:send("reached")
end

---Runs a show, which may `visit` cameras, in place of any that is running.
---@param show fun()
function viewing.start(show)
  viewing.stop()
  local caption = ui.add({ anchor = "bottom", y = -70, text_size = 34 })
  current = { home = assert(world.camera()), caption = caption }
  current.task = task.spawn(show)
end

---Call this on every tick.
function viewing.update()
  if viewing.is_active() and input.move():length() > 0.5 then
    viewing.stop()
  end
end

return viewing
