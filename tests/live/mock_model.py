#!/usr/bin/env python3
"""A scripted stand-in for a model API. Standard library only, loopback only.

Speaks Anthropic Messages, OpenAI Responses, OpenAI chat and Gemini. Every
request that offers tools gets the next step of the script; side requests
(titles, summaries, routing) get a fixed text. All requests are logged.

A step is {"tool": NAME, "args": {...}}, {"tool": NAME, "input": "raw text"}
(Responses custom tool), {"calls": [step, ...]} (parallel) or {"text": "..."}.
"input_tokens" on a step sets the reported usage, to provoke compaction.

usage: mock_model.py STEPS.json LOG.jsonl [PORT]
"""

import json
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
# One JSON object, or the events of a stream.
Answer = Json | list[Any]

SIDE_TEXT = "<summary>Mock summary.</summary>"


def new_id(prefix: str) -> str:
    return prefix + uuid.uuid4().hex[:20]


def anthropic(body: Json, calls: list[Json], text: str, tokens: int) -> Answer:
    blocks = [{"type": "tool_use", "id": c["id"], "name": c["tool"], "input": c["args"]} for c in calls]
    blocks = blocks or [{"type": "text", "text": text}]
    stop = "tool_use" if calls else "end_turn"
    usage = {"input_tokens": tokens, "output_tokens": 10}
    message = {
        "id": new_id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": body.get("model"),
        "content": blocks,
        "stop_reason": stop,
        "stop_sequence": None,
        "usage": usage,
    }
    if not body.get("stream"):
        return message
    events = [{"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}]
    for i, block in enumerate(blocks):
        if calls:
            start, delta = (
                {**block, "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
            )
        else:
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": text}
        events += [
            {"type": "content_block_start", "index": i, "content_block": start},
            {"type": "content_block_delta", "index": i, "delta": delta},
            {"type": "content_block_stop", "index": i},
        ]
    return events + [
        {"type": "message_delta", "delta": {"stop_reason": stop, "stop_sequence": None}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(body: Json, calls: list[Json], text: str, tokens: int) -> Answer:
    items = []
    for c in calls:
        item = {"call_id": c["id"], "name": c["tool"]}
        if "namespace" in c:
            item["namespace"] = c["namespace"]
        if "input" in c:
            item.update(type="custom_tool_call", id=new_id("ctc_"), input=c["input"])
        else:
            item.update(type="function_call", id=new_id("fc_"), arguments=json.dumps(c["args"]))
        items.append(item)
    items = items or [
        {
            "type": "message",
            "id": new_id("msg_"),
            "role": "assistant",
            "content": [{"type": "output_text", "text": text}],
        }
    ]
    rid = new_id("resp_")
    usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
    return [
        {"type": "response.created", "response": {"id": rid}},
        *({"type": "response.output_item.done", "output_index": i, "item": item} for i, item in enumerate(items)),
        {"type": "response.completed", "response": {"id": rid, "output": items, "usage": usage}},
    ]


def chat(body: Json, calls: list[Json], text: str, tokens: int) -> Answer:
    message = {"role": "assistant", "content": None if calls else text}
    if calls:
        message["tool_calls"] = [
            {
                "index": i,
                "id": c["id"],
                "type": "function",
                "function": {"name": c["tool"], "arguments": json.dumps(c["args"])},
            }
            for i, c in enumerate(calls)
        ]
    stop = "tool_calls" if calls else "stop"
    head = {"id": new_id("chatcmpl-"), "created": 0, "model": body.get("model"), "object": "chat.completion.chunk"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10}
    if not body.get("stream"):
        return {
            **head,
            "object": "chat.completion",
            "usage": usage,
            "choices": [{"index": 0, "message": message, "finish_reason": stop}],
        }
    return [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
        "[DONE]",
    ]


def gemini(body: Json, calls: list[Json], text: str, tokens: int) -> Answer:
    parts = [{"functionCall": {"id": c["id"], "name": c["tool"], "args": c["args"]}} for c in calls] or [{"text": text}]
    return {
        "candidates": [{"index": 0, "content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10},
    }


def offers_tools(body: Json) -> bool:
    # Copilot asks for a summary like this, beside its next turn, and would race it for a step.
    if body.get("tool_choice") == "none":
        return False
    # Newer Codex models carry their tools as an input item, not in "tools".
    items = body.get("input") if isinstance(body.get("input"), list) else []
    return bool(body.get("tools")) or any(item.get("tools") for item in items)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass

    def do_GET(self) -> None:
        self.send_error(404)

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = self.path.split("?")[0]
        if path.endswith(("count_tokens", ":countTokens")):
            return self.reply({"input_tokens": 100, "totalTokens": 100})
        routes = {"/messages": anthropic, "/responses": responses, "/chat/completions": chat, "enerateContent": gemini}
        api = next((f for suffix, f in routes.items() if path.endswith(suffix)), None)
        if api is None:
            return self.send_error(404)
        main = offers_tools(body)
        with self.server.lock:
            step = next(self.server.steps, {"text": "Done."}) if main else {"text": SIDE_TEXT}
            prefix = "toolu_" if api is anthropic else "call_"
            calls = [{**c, "id": new_id(prefix)} for c in step.get("calls", [step]) if "tool" in c]
            with open(self.server.log, "a") as log:
                entry = {"api": api.__name__, "path": path, "main": main, "calls": calls, "body": body}
                log.write(json.dumps(entry) + "\n")
        answer = api(body, calls, step.get("text", ""), step.get("input_tokens", 100))
        self.reply([answer] if path.endswith(":streamGenerateContent") else answer)

    def reply(self, answer: Answer) -> None:
        """A list goes out as server-sent events, anything else as plain JSON."""
        kind, data = "application/json", json.dumps(answer)
        if isinstance(answer, list):
            kind, data = "text/event-stream", ""
            for event in answer:
                if isinstance(event, dict) and "type" in event:
                    data += f"event: {event['type']}\n"
                data += f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n"
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data.encode())))
        self.end_headers()
        self.wfile.write(data.encode())


def make_server(steps: list[Json], log: Path | str, port: int = 0) -> ThreadingHTTPServer:
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    server.steps, server.log, server.lock = iter(steps), log, threading.Lock()
    return server


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    with open(sys.argv[1]) as f:
        mock = make_server(json.load(f), sys.argv[2], int(sys.argv[3]) if len(sys.argv) == 4 else 0)
    print(mock.server_port, flush=True)
    mock.serve_forever()
