test("the scene has a camera", function()
  test.load_scene("assets/scenes/main.scene.json")
  assert(world.camera(), "there is no camera")
end)
