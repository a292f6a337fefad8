"""A stand-in for servers of OpenAI's Chat Completions API, for the real SDK. Its script and faults are ModelServer's.

`kind` chooses whose habits it has, as their documentation and users' reports give them:

- openai: a reasoning model. It refuses `max_tokens`, and a strict schema with optional keys.
- openrouter: wants `reasoning_details` back, and the tools named in each request of a loop.
- gemini: wants a call's `extra_content` back, and leaves thinking out of `completion_tokens`.
- ollama: takes any key, ignores `max_completion_tokens` and `tool_choice`, and says `stop` after a call.
- vllm, llama.cpp: take either limit. The latter answers to any model's name.
"""

import json
import math
from collections import deque

from tests.standins.loopback import json_response
from tests.standins.model import BYTES_PER_TOKEN, ModelRequest, ModelServer

KINDS = ("openai", "openrouter", "gemini", "ollama", "vllm", "llama.cpp")
KEY, MODEL = "sk-proj-standin0123", "standin-8b"
INPUT_PRICE, OUTPUT_PRICE = 2, 10  # dollars per million tokens
UNBOUNDED = 100_000  # the tokens of a worst-case answer with no limit that the server heeds
IMAGE_TOKENS = {"low": 85, "high": 3_000, "auto": 12_000}
OWNERS = {"openai": "system", "ollama": "library", "vllm": "vllm", "llama.cpp": "llamacpp"}
PARAMETERS = {"model", "messages", "max_tokens", "max_completion_tokens", "tools", "tool_choice", "response_format"}


class Invalid(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Invalid(message)


def chat_error(status, message, code=None):
    return json_response({"error": {"message": message, "type": code or "error", "param": None, "code": code}}, status)


class ChatRequest(ModelRequest):
    @property
    def system(self):
        return "\n".join(each["content"] for each in self.body["messages"] if each["role"] == "system")

    @property
    def prompt(self):
        others = (each for each in self.body["messages"] if each["role"] != "system")
        return "\n".join(part["text"] for each in others for part in _parts(each) if part["type"] == "text")

    @property
    def images(self):
        return [part["image_url"] for each in self.body["messages"] for part in _parts(each) if "image_url" in part]

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


class ChatServer(ModelServer):
    """`edit(...)` queues changes to the next completions. `refuses` maps a parameter to a status and a message."""

    def __init__(self, kind="openai", **options):
        self.kind, self.seen, self.refuses = kind, [], {}
        self._edits, self._wanted_back = deque(), {}
        super().__init__(**options)
        self.api_key = None if kind in ("ollama", "llama.cpp") else KEY

    @property
    def env(self):
        return {"OPENAI_BASE_URL": f"{self.url}/v1", **({"OPENAI_API_KEY": self.api_key} if self.api_key else {})}

    def edit(self, *, message=None, choice=None, **completion):
        self._edits.append((message or {}, choice or {}, completion))

    def handle(self, http):
        self.seen.append(http)
        endpoint = {"/v1/chat/completions": "messages", "/v1/models": "models"}.get(http.path)
        if endpoint is None:
            return chat_error(404, "404 page not found")
        request = ChatRequest(endpoint, json.loads(http.body or "{}"), len(http.body), http.at)
        with self.lock:
            self.log.append(request)
            self.requests += [request] if endpoint == "messages" else []
            fault = self.take_fault(endpoint, request)
        response = fault.play(lambda: self._work(http, request)) if fault else self._work(http, request)
        request.status = response and response.status
        return response

    def _work(self, http, request):
        if self.api_key and (given := http.headers.get("authorization")) != f"Bearer {self.api_key}":
            return chat_error(401, f"Incorrect API key provided: {given}", "invalid_api_key")
        if request.endpoint == "models":
            name = {"ollama": f"{MODEL}:latest", "llama.cpp": "/models/file.gguf"}.get(self.kind, MODEL)
            return json_response({"object": "list", "data": [{"id": name, "owned_by": OWNERS.get(self.kind)}]})
        if request.model not in (MODEL, "gpt-4o-mini") and self.kind != "llama.cpp":
            return chat_error(404, f"The model `{request.model}` does not exist", "model_not_found")
        if refused := next((refusal for key, refusal in self.refuses.items() if key in request.body), None):
            return chat_error(*refused)
        try:
            self._check(request)
            self._check_calls(request)
        except Invalid as invalid:
            return chat_error(400, str(invalid))
        request.answer = completion = self._completion(request, self._next_answer(request))
        if self._edits:
            message, choice, whole = self._edits.popleft()
            completion["choices"][0]["message"] |= message
            completion["choices"][0] |= choice
            completion |= whole
        self.changed()
        return json_response(completion)

    def _check(self, request):
        body = request.body
        require(body.keys() <= PARAMETERS, f"Unrecognized request argument supplied: {body.keys() - PARAMETERS}")
        require("tools" in body or "tool_choice" not in body, "'tool_choice' is only allowed with 'tools'.")
        if self.kind != "openai":
            return
        unsupported = "Unsupported parameter: 'max_tokens' is not supported with this model."
        require("max_tokens" not in body, f"{unsupported} Use 'max_completion_tokens' instead.")
        for tool in body.get("tools", ()):
            require("properties" in tool["function"]["parameters"], "Invalid schema: object schema missing properties")
        if request.schema and body["response_format"]["json_schema"].get("strict"):
            complete = set(request.schema["required"]) == set(request.schema["properties"])
            require(complete, "Invalid schema for response_format: 'required' must include every key in properties.")

    def _check_calls(self, request):
        unanswered = []
        for message in request.body["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in unanswered, "A message of role 'tool' must answer a tool call.")
                unanswered.remove(message["tool_call_id"])
                continue
            require(not unanswered, "Each tool call must be followed by a message of role 'tool'.")
            for call in message.get("tool_calls", ()):
                require(isinstance(json.loads(call["function"]["arguments"]), dict), "Arguments must be an object.")
                of_message, of_call = self._wanted_back.get(call["id"], ({}, {}))
                require(of_message.items() <= message.items(), "Reasoning details must be preserved.")
                require(of_call.items() <= call.items(), "Function call is missing a thought_signature.")
                require(request.tools or self.kind != "openrouter", "Provider returned error")
                unanswered.append(call["id"])
        require(not unanswered, "Each tool call must be followed by a message of role 'tool'.")

    def _completion(self, request, answer):
        heeded = ["max_tokens"] if self.kind == "ollama" else ["max_completion_tokens", "max_tokens"]
        limit = next((request.body[key] for key in heeded if key in request.body), UNBOUNDED)
        text, calls = answer.text or "", [self._call(*each) for each in answer.tool_calls]
        message = {"role": "assistant", "content": text[: limit * BYTES_PER_TOKEN] or None, "refusal": None}
        if calls:
            details = [{"type": "reasoning.encrypted", "data": f"sealed-{calls[0]['id']}", "index": 0}]
            own = {"reasoning_details": details} if self.kind == "openrouter" else {}
            message |= {"tool_calls": calls, **own}
            for call in calls:
                self._wanted_back[call["id"]] = own, {key: call[key] for key in call.keys() & {"extra_content"}}
        after_call = "stop" if self.kind in ("ollama", "gemini") else "tool_calls"
        finish = "length" if len(text) > limit * BYTES_PER_TOKEN else after_call if calls else "stop"
        choice = {"index": 0, "message": message, "finish_reason": finish}
        usage = self._bill(request, answer, limit, len(json.dumps(message)))
        return {"id": "chatcmpl-1", "object": "chat.completion", "model": MODEL, "choices": [choice], "usage": usage}

    def _call(self, name, arguments):
        call_id, function = f"call_{next(self._ids)}", {"name": name, "arguments": json.dumps(arguments)}
        signed = {"extra_content": {"google": {"thought_signature": f"signed-{call_id}"}}}
        return {"id": call_id, "type": "function", "function": function, **(signed if self.kind == "gemini" else {})}

    def _bill(self, request, answer, limit, answer_bytes):
        size = request.size - sum(len(image["url"]) for image in request.images)
        read = size if self.worst_case else size // BYTES_PER_TOKEN
        read += sum(IMAGE_TOKENS[image.get("detail", "auto")] for image in request.images)
        read = answer.input_tokens or read
        wrote = min(limit, answer.output_tokens or (limit if self.worst_case else answer_bytes // BYTES_PER_TOKEN))
        request.cost = read * INPUT_PRICE + wrote * OUTPUT_PRICE
        shown = math.ceil(wrote / 10) if self.kind == "gemini" else wrote
        return {"prompt_tokens": read, "completion_tokens": shown, "total_tokens": read + wrote}


def _parts(message):
    content = message["content"] or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content
