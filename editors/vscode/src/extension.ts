// Starts the language server, `rankfile lsp`, and restarts it when the setting for its path changes.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const PATH_SETTING = "rankfile.path";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const fileEvents = workspace.createFileSystemWatcher("**/*.{rules,lock}");

  async function start(): Promise<void> {
    const command = workspace.getConfiguration().get<string>(PATH_SETTING) || "rankfile";
    const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rankfile" }));
    client = new LanguageClient(
      "rankfile",
      { command, args: ["lsp"] },
      { documentSelector, synchronize: { fileEvents } },
    );
    try {
      await client.start();
    } catch {
      void showStartFailure(command);
    }
  }

  const configurationListener = workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration(PATH_SETTING)) {
      await deactivate();
      await start();
    }
  });
  context.subscriptions.push(fileEvents, configurationListener);
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

async function showStartFailure(command: string): Promise<void> {
  const message = `Could not run "${command}", so rule files are only highlighted. Install rankfile, or give its path.`;
  if (await window.showWarningMessage(message, "Give its path")) {
    await commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}
