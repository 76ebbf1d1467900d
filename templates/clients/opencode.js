// Made by `harness connect opencode`. Without the harness binary it does nothing.
import { spawnSync } from "node:child_process";

export const Harness = async ({ directory }) => {
  const ask = (event, conversation, fields) => {
    const payload = {
      hook_event_name: event,
      session_id: conversation,
      cwd: directory,
      ...fields,
    };
    const options = {
      input: JSON.stringify(payload),
      encoding: "utf8",
      timeout: 10000,
    };
    try {
      return JSON.parse(
        spawnSync("harness", ["hook", "opencode"], options).stdout,
      );
    } catch {
      return {};
    }
  };
  const context = (...question) =>
    ask(...question).hookSpecificOutput?.additionalContext;
  const afterCompaction = new Map();

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const prompt = parts
        .map((part) => (part.synthetic ? "" : (part.text ?? "")))
        .join("\n");
      const text = context("UserPromptSubmit", sessionID, { prompt });
      if (text) {
        const id = `${parts.at(-1)?.id ?? "prt_"}harness`;
        parts.push({
          id,
          sessionID,
          messageID: message.id,
          type: "text",
          text,
          synthetic: true,
        });
      }
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      afterCompaction.set(
        sessionID,
        context("SessionStart", sessionID, { source: "compact" }),
      );
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (afterCompaction.get(sessionID))
        system.push(afterCompaction.get(sessionID));
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const reply = ask("PreToolUse", sessionID, {
        tool_name: tool,
        tool_input: args,
      });
      if (reply.decision === "block") throw new Error(reply.reason);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const text = context("PostToolUse", sessionID, {
        tool_name: tool,
        tool_input: args,
      });
      if (text && typeof result?.output === "string")
        result.output += `\n\n${text}`;
    },
  };
};
