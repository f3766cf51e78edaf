// Carries out the host's commands.

import type { Command, Failure, Reply } from "../protocol";
import { attach, attachPopups, debug } from "./debugger";
import { closePopups } from "./family";
import { sendToHost } from "./host";
import { ask, enter } from "./pages";
import { block, release, watch } from "./session";
import { activeTab, CommandError } from "./tabs";

async function carryOut(command: Command): Promise<Reply> {
  switch (command.command) {
    case "active_tab":
      return { reply: "tab", ...(await activeTab()) };
    case "page":
      return { reply: "page", page: await ask(command.tab, command.request) };
    case "watch":
      await watch(command.tab, command.mode);
      break;
    case "release":
      await release(command.tab);
      break;
    case "attach":
      await attach(command.tab);
      break;
    case "enter":
      await enter(command.tab, command.frame);
      break;
    case "adopt":
      await attachPopups(command.tab, command.calls);
      break;
    case "navigate":
      await closePopups(command.tab);
      await chrome.tabs.update(command.tab, { url: command.url });
      break;
    case "back":
      await chrome.tabs.goBack(command.tab);
      break;
    case "reload":
      await chrome.tabs.reload(command.tab);
      break;
    case "debug":
      await debug(command.tab, command.calls);
      break;
    case "block":
      await block(command.tab, command.filters);
      break;
  }
  return { reply: "done" };
}

async function failureOf(error: unknown, command: Command): Promise<Failure> {
  if (error instanceof CommandError) return error.failure;
  const gone =
    "tab" in command &&
    (await chrome.tabs.get(command.tab).then(
      (): boolean => false,
      (): boolean => true,
    ));
  return gone
    ? { failure: "tab_gone" }
    : { failure: "refused", message: error instanceof Error ? error.message : String(error) };
}

export async function execute(id: number, command: Command): Promise<void> {
  try {
    sendToHost({ type: "reply", id, reply: await carryOut(command) });
  } catch (error) {
    sendToHost({ type: "failed", id, failure: await failureOf(error, command) });
  }
}
