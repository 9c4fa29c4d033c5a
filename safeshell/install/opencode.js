// Written by `safeshell install --agent opencode`, which replaces any edits.
import { spawnSync } from "node:child_process";

const COMMAND = "@COMMAND@";
const LATER = "@LATER@";
const TOOLS = new RegExp(`^(${"@TOOLS@"})$`);

export const Safeshell = async ({ directory, client }) => {
  const waiting = new Map(); // by session: what the model is to hear with its next tool's output

  const send = (command, session, event) => {
    if (process.platform === "win32") throw new Error("safeshell can't guard OpenCode on native Windows. Use WSL.");
    const input = JSON.stringify({ session_id: session, cwd: directory, ...event });
    const hook = spawnSync("/bin/sh", ["-c", command], { input, encoding: "utf8", maxBuffer: Infinity });
    if (hook.status !== 0) throw new Error(hook.stderr || `safeshell failed: ${hook.error ?? hook.signal}`);
    const { systemMessage: message, hookSpecificOutput: reply = {} } = JSON.parse(hook.stdout || "{}");
    if (message) client?.tui?.showToast({ body: { message, variant: "warning" } })?.catch(() => {});
    if (reply.additionalContext) waiting.set(session, [...(waiting.get(session) ?? []), reply.additionalContext]);
    return reply;
  };

  // A throw after a call would replace its output.
  const tell = (name, session, event) => {
    try {
      return send(LATER[name], session, event);
    } catch {
      return {};
    }
  };

  return {
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!TOOLS.test(tool)) return;
      const reply = send(COMMAND, sessionID, { tool_name: tool, tool_input: args, tool_use_id: callID });
      if (reply.permissionDecision) throw new Error(reply.permissionDecisionReason);
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!TOOLS.test(tool)) return;
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const tool_response = { output: result.output, content: result.content };
      Object.assign(result, tell("tool.execute.after", sessionID, { ...call, tool_response }).updatedToolOutput);
      for (const text of waiting.get(sessionID) ?? []) {
        if (typeof result.output === "string") result.output += `\n\n${text}`;
        else result.content?.push({ type: "text", text });
      }
      waiting.delete(sessionID);
    },

    "chat.message": async ({ sessionID }) => void tell("chat.message", sessionID, {}),
  };
};
