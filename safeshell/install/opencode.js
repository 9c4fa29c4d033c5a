// Written by `safeshell install --agent opencode`, which replaces any edits.
import { spawnSync } from "node:child_process";

const COMMAND = "@COMMAND@";
const TOOLS = "@TOOLS@";

export const Safeshell = async ({ directory, client }) => ({
  "tool.execute.before": async ({ tool, sessionID }, { args }) => {
    if (!TOOLS.includes(tool)) return;
    const input = JSON.stringify({ session_id: sessionID, cwd: directory, tool_name: tool, tool_input: args });
    const hook = spawnSync("/bin/sh", ["-c", COMMAND], { input, encoding: "utf8" });
    if (hook.status !== 0) throw new Error(hook.stderr || `safeshell failed: ${hook.error ?? hook.signal}`);
    const { systemMessage: message, hookSpecificOutput: refusal } = JSON.parse(hook.stdout || "{}");
    if (message) client?.tui?.showToast({ body: { message, variant: "warning" } })?.catch(() => {});
    if (refusal) throw new Error(refusal.permissionDecisionReason);
  },
});
