"""A model server for real agents: it plays a script, and keeps what it was sent.

It speaks just enough of Anthropic's Messages, OpenAI's Responses and Gemini's generateContent.
"""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Shell:
    """A step in which the model runs a command. Any other step is the text of an answer."""

    command: str


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:20]}"


def _anthropic(step):
    if isinstance(step, Shell):
        block, stop = {"type": "tool_use", "id": _id("toolu"), "name": "Bash", "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": step.command})}
    else:
        block, stop, delta = {"type": "text", "text": ""}, "end_turn", {"type": "text_delta", "text": step}
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": _id("msg"), "type": "message", "role": "assistant", "model": "scripted", "usage": usage}
    return [
        {"type": "message_start", "message": {**message, "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(step):
    if isinstance(step, Shell):
        item = {"type": "function_call", "call_id": _id("call"), "name": "exec_command"}
        item["arguments"] = json.dumps({"cmd": step.command})
    else:
        item = {"type": "message", "id": _id("msg"), "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": step}]
    response = {"id": _id("resp"), "usage": {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}}
    return [
        {"type": "response.created", "response": {"id": response["id"]}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    ]


def _gemini(step):
    if isinstance(step, Shell):
        part = {"functionCall": {"name": "run_shell_command", "args": {"command": step.command}}}
    else:
        part = {"text": step}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}
    return [{"candidates": [candidate], "usageMetadata": usage}]


_ROUTES = {"/messages": _anthropic, "/responses": _responses, ":streamGenerateContent": _gemini}


def offers_tools(body):
    """Codex may list them among the input, and Gemini CLI sends an empty group when it has none."""
    listed = [tool for holder in (body, *body.get("input", ())) for tool in holder.get("tools") or ()]
    return any(tool.get("functionDeclarations", True) for tool in listed if tool)


class AgentModel(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def play(self, *steps):
        self.steps, self.requests = list(steps), []

    def sent(self, index):
        return json.dumps(self.requests[index], ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        path = self.path.partition("?")[0]
        events_for = next((route for ending, route in _ROUTES.items() if path.endswith(ending)), None)
        if events_for is None:
            self.send_error(404)
            return
        self.server.requests.append(json.loads(raw))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events_for(self.server.steps.pop(0) if self.server.steps else "Done."):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass
