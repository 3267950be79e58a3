// Starts `riposte debug` for VS Code, and adds the two commands that the protocol has no request for.

const vscode = require("vscode");

/** @type {vscode.DebugAdapterDescriptorFactory} */
const adapters = {
  createDebugAdapterDescriptor() {
    const program = vscode.workspace.getConfiguration("riposte").get("program", "riposte");
    return new vscode.DebugAdapterExecutable(program, ["debug"]);
  },
};

/** @type {vscode.DebugConfigurationProvider} */
const configurations = {
  // With no launch.json, the configuration is empty, and the open folder is played.
  resolveDebugConfiguration(folder, configuration) {
    const usual = { type: "riposte", request: "launch", name: "Play", project: folder?.uri.fsPath };
    return { ...usual, ...configuration };
  },
};

/** @param {{ container: { variablesReference: number }, variable: { name: string } }} clicked */
async function whoChanged({ container, variable }) {
  const wanted = { variablesReference: container.variablesReference, name: variable.name };
  await vscode.debug.activeDebugSession?.customRequest("whoChanged", wanted);
}

async function stepBackIn() {
  await vscode.debug.activeDebugSession?.customRequest("stepBackIn");
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("riposte", adapters),
    vscode.debug.registerDebugConfigurationProvider("riposte", configurations),
    vscode.commands.registerCommand("riposte.whoChanged", whoChanged),
    vscode.commands.registerCommand("riposte.stepBackIn", stepBackIn),
  );
};
