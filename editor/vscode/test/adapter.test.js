// Drives `riposte debug` with the protocol's standard test client. RIPOSTE names the program.

const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const RIPOSTE = process.env.RIPOSTE ?? "riposte";
const THREAD = { threadId: 1 };
const SCRIPT = `local M = {}
local function double(number)
  return 2 * number
end
function M:update()
  self.count = (self.count or 0) + 1

  local twice = double(self.count)
  if self.count == 20 then self.fuel = "없음" end
  if self.count == 1820 then print(twice + self.fuel) end
end
return M
`;

async function setUp(context) {
  const folder = fs.mkdtempSync(path.join(fs.realpathSync(os.tmpdir()), "riposte-"));
  const project = path.join(folder, "내 게임");
  execFileSync(RIPOSTE, ["new", project, "--template", "empty"]);
  const write = (file, text) => fs.writeFileSync(path.join(project, file), text);
  const entities = [{ id: "lamp", name: "Lamp", components: { script: { path: "scripts/lamp.lua" } } }];
  write("assets/scenes/main.scene.json", JSON.stringify({ version: 1, entities }));
  write("scripts/lamp.lua", SCRIPT);

  const client = new DebugClient(RIPOSTE, "debug", "riposte", { env: { ...process.env, XDG_DATA_HOME: folder } });
  client.defaultTimeout = 120_000;
  let output = "";
  client.on("output", (event) => (output += event.body.output));
  await client.start();
  context.after(async () => {
    await client.stop();
    fs.rmSync(folder, { recursive: true });
  });

  /** Makes a request, and returns the reason, the line and the tick of the stop that follows. */
  async function stopAfter(request) {
    const [stop] = await Promise.all([client.waitForEvent("stopped"), request()]);
    const frames = (await client.stackTraceRequest(THREAD)).body.stackFrames;
    return [stop.body.reason, frames[0].line, frames.at(-1).name];
  }
  const launch = (settings) => Promise.all([client.configurationSequence(), client.launch({ project, headless: true, ...settings })]);
  const value = async (expression) => (await client.evaluateRequest({ expression, frameId: 1 })).body.result;
  const endAfter = async (request) => (await Promise.all([client.waitForEvent("exited"), client.waitForEvent("terminated"), request()]))[0].body.exitCode;
  return { client, project, write, stopAfter, endAfter, launch, value, output: () => output, script: path.join(project, "scripts/lamp.lua") };
}

async function variables(client, variablesReference) {
  const all = (await client.variablesRequest({ variablesReference })).body.variables;
  return Object.fromEntries(all.map((it) => [it.name, it]));
}

test("a client sets a breakpoint, reads locals, steps both ways, and ends", async (context) => {
  const { client, project, script, stopAfter, endAfter, value } = await setUp(context);
  await client.hitBreakpoint({ project, headless: true, ticks: 100 }, { path: script, line: 8 });
  const breakpoints = [{ line: 7, condition: "self.count % 5 == 0" }, { line: 99 }];
  const placed = (await client.setBreakpointsRequest({ source: { path: script }, breakpoints })).body.breakpoints;
  assert.deepEqual(placed.map((it) => [it.verified, it.line]), [[true, 8], [false, 99]]);

  assert.deepEqual(await stopAfter(() => client.continueRequest(THREAD)), ["breakpoint", 8, "Tick 5"]);
  assert.deepEqual(await stopAfter(() => client.continueRequest(THREAD)), ["breakpoint", 8, "Tick 10"]);
  assert.deepEqual(await stopAfter(() => client.stepInRequest(THREAD)), ["step", 3, "Tick 10"]);
  assert.deepEqual(await stopAfter(() => client.stepOutRequest(THREAD)), ["step", 9, "Tick 10"]);
  const scopes = (await client.scopesRequest({ frameId: 1 })).body.scopes;
  const locals = await variables(client, scopes[0].variablesReference);
  assert.equal(locals.twice.value, "20");
  assert.equal((await variables(client, locals.self.variablesReference)).count.value, "10");
  await assert.rejects(value("twice.x"), /attempt to index a number/);

  assert.deepEqual(await stopAfter(() => client.nextRequest(THREAD)), ["step", 10, "Tick 10"]);
  assert.deepEqual(await stopAfter(() => client.stepBackRequest(THREAD)), ["step", 9, "Tick 10"]);
  assert.deepEqual(await stopAfter(() => client.customRequest("stepBackIn")), ["step", 3, "Tick 10"]);
  await stopAfter(() => client.reverseContinueRequest(THREAD));
  assert.deepEqual(await stopAfter(() => client.reverseContinueRequest(THREAD)), ["breakpoint", 8, "Tick 5"]);
  assert.deepEqual(await stopAfter(() => client.stepBackRequest(THREAD)), ["step", 6, "Tick 5"]);
  assert.equal(await value("self.count"), "4");

  await client.setBreakpointsRequest({ source: { path: script }, breakpoints: [] });
  assert.equal(await endAfter(() => client.continueRequest(THREAD)), 0);
});

test("an error stops the game, and its cause is found by going back", async (context) => {
  const { client, stopAfter, endAfter, launch, value, output } = await setUp(context);
  assert.deepEqual(await stopAfter(() => launch({ ticks: 1900 })), ["exception", 10, "Tick 1820"]);
  assert.match((await client.exceptionInfoRequest(THREAD)).body.description, /arithmetic|add/);
  assert.equal(await value("self.fuel"), '"없음"');
  await assert.rejects(value(":who twice"), /lasts only for this call/);
  assert.deepEqual(await stopAfter(() => value(":who self.fuel")), ["data breakpoint", 9, "Tick 20"]);
  assert.match(output(), /changes `self.fuel` from nil to "없음"/);

  const { variablesReference } = (await client.evaluateRequest({ expression: "self", frameId: 1 })).body;
  assert.deepEqual(await stopAfter(() => client.customRequest("whoChanged", { variablesReference, name: "count" })), ["data breakpoint", 6, "Tick 20"]);
  await stopAfter(() => client.continueRequest(THREAD));
  assert.equal(await endAfter(() => client.continueRequest(THREAD)), 1);
});

test("a test, its failure's replay and another scene can be launched", async (context) => {
  const first = await setUp(context);
  first.write("scripts/a_test.lua", 'test("passes", function() print("hello") end)\ntest("fails", function()\n test.step(3)\n test.equal(1, 2)\nend)');
  assert.deepEqual(await first.stopAfter(() => first.launch({ test: "a_test" })), ["exception", 4, "Tick 3"]);
  assert.match(first.output(), /hello/);
  assert.equal(await first.endAfter(() => first.client.continueRequest(THREAD)), 1);

  const { replay } = JSON.parse(spawnSync(RIPOSTE, ["test", first.project, "--json"]).stdout).tests[1];
  const second = await setUp(context);
  assert.deepEqual(await second.stopAfter(() => second.launch({ project: first.project, replay })), ["exception", 4, "Tick 3"]);

  const third = await setUp(context);
  third.write("assets/scenes/bare.scene.json", '{ "version": 1, "entities": [] }');
  await third.launch({ scene: "assets/scenes/bare.scene.json", ticks: 1e9 });
  assert.equal((await third.stopAfter(() => third.client.pauseRequest(THREAD)))[0], "pause");
  assert.equal(await third.value("game.scene()"), '"assets/scenes/bare.scene.json"');
  assert.equal(await third.endAfter(() => third.client.terminateRequest()), 0);
});

test("a wrong launch is refused with its cause", async (context) => {
  const { client, project } = await setUp(context);
  await client.initializeRequest();
  for (const [settings, cause] of [
    [{}, /needs `project`/],
    [{ project, scene: "assets/none.scene.json" }, /none.scene.json/],
    [{ project, test: "nothing" }, /no test has `nothing`/],
    [{ project, headless: "yes" }, /headless/],
  ]) {
    await assert.rejects(client.launchRequest(settings), cause);
  }
  await assert.rejects(client.nextRequest(THREAD), /no game is running/);
});
