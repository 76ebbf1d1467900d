// Made by `harness connect opencode`. Without the harness binary it does nothing.
import { spawnSync } from "node:child_process";

// The hook's reply. It is empty if the hook is silent, slow or not installed.
function runHook(payload) {
  const input = JSON.stringify(payload);
  const options = { input, encoding: "utf8", timeout: 10000 };

  try {
    const { stdout } = spawnSync("harness", ["hook", "opencode"], options);
    return JSON.parse(stdout) ?? {};
  } catch {
    return {};
  }
}

// Remembers for each session what `find` gives, as long as this process runs.
function perSession(cache, sessionID, find) {
  if (!cache.has(sessionID)) cache.set(sessionID, find(sessionID));
  return cache.get(sessionID);
}

export const Harness = async ({ client, directory }) => {
  const parents = new Map();
  // A compaction drops the boot from the messages. From then on it goes into
  // the system prompt, which OpenCode builds for each request and never stores.
  const systemBoots = new Map();

  async function findParent(id) {
    try {
      const session = await client.session.get({ path: { id } });
      return session.data?.parentID;
    } catch {
      return undefined;
    }
  }

  async function ask(event, sessionID, fields) {
    const parent = await perSession(parents, sessionID, findParent);

    return runHook({
      hook_event_name: event,
      session_id: sessionID,
      agent_id: parent ? sessionID : undefined,
      cwd: directory,
      ...fields,
    });
  }

  async function context(event, sessionID, fields) {
    const reply = await ask(event, sessionID, fields);
    return reply.hookSpecificOutput?.additionalContext;
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.text && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");

      const text = await context("UserPromptSubmit", sessionID, { prompt });
      if (!text) return;

      parts.push({
        id: `${parts.at(-1)?.id ?? "prt_"}harness`,
        sessionID,
        messageID: message.id,
        type: "text",
        text,
        synthetic: true,
      });
    },

    // Unlike the callback before a compaction, this comes only if it succeeds.
    event: async ({ event }) => {
      if (event.type !== "session.compacted") return;

      const { sessionID } = event.properties;
      const boot = context("SessionStart", sessionID, { source: "compact" });
      systemBoots.set(sessionID, boot);
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!sessionID) return;

      // The hook knows whether an earlier process has compacted this session.
      const resume = (id) => context("SessionStart", id, { source: "resume" });
      const boot = await perSession(systemBoots, sessionID, resume);
      if (boot) system.push(boot);
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const call = { tool_name: tool, tool_input: args };

      const reply = await ask("PreToolUse", sessionID, call);
      if (reply.decision === "block") throw new Error(reply.reason);
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const call = { tool_name: tool, tool_input: args };

      const text = await context("PostToolUse", sessionID, call);
      if (!text) return;

      // The result of an MCP tool is a list of parts.
      if (typeof result?.output === "string") result.output += `\n\n${text}`;
      else result?.content?.push({ type: "text", text });
    },
  };
};
