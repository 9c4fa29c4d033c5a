"""The formats in which clients talk to a model. Each reads a request, and streams a tool call or a last word."""

import json
from dataclasses import dataclass

LAST_WORD = "Done."


@dataclass
class Call:
    """A use of one of a client's tools. The arguments are a bare string for a free-form tool, such as a patch."""

    tool: str
    arguments: dict | str

    def plus(self, key, value):
        """The call with an optional argument, which is left out if it is None."""
        return self if value is None else Call(self.tool, self.arguments | {key: value})


class Wire:
    conversation: str  # the request's key for the messages so far

    def is_from_model(self, message):
        raise NotImplementedError

    def offers_tools(self, request):
        return bool(request.get("tools"))

    def events(self, call, call_id):
        """The events of a reply that makes `call`, or that ends the turn if there is none."""
        raise NotImplementedError

    def news(self, request):
        """All the text that has come since the model last spoke: a call's result, and whatever hooks added."""
        texts = []
        for message in request[self.conversation]:
            texts = [] if self.is_from_model(message) else [*texts, *_texts(message)]
        return "\n".join(texts)

    def stream(self, call, call_id):
        """The reply as server-sent events."""
        lines = []
        for event in self.events(call, call_id):
            if "type" in event:
                lines.append(f"event: {event['type']}\n")
            lines.append(f"data: {json.dumps(event)}\n\n")
        return "".join(lines)


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)


class Messages(Wire):
    """Anthropic's Messages API."""

    conversation = "messages"

    def is_from_model(self, message):
        return message["role"] == "assistant"

    def events(self, call, call_id):
        if call:
            block = {"type": "tool_use", "id": call_id, "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        else:
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": LAST_WORD}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "mock", "content": []}
        return [
            {"type": "message_start", "message": message | {"usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        ]


class Responses(Wire):
    """OpenAI's Responses API, the only one here with free-form tools."""

    conversation = "input"

    def is_from_model(self, message):
        return message.get("role") == "assistant" or message.get("type") in ("function_call", "custom_tool_call")

    def offers_tools(self, request):
        return super().offers_tools(request) or any(item.get("type") == "additional_tools" for item in request["input"])

    def events(self, call, call_id):
        item = self._item(call, call_id) | {"id": f"item_{call_id}", "status": "completed"}
        response = {"id": f"resp_{call_id}", "object": "response", "created_at": 1, "model": "mock", "output": []}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        whole = response | {"status": "completed", "output": [item], "usage": usage}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.added", "output_index": 0, "item": item},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": whole},
        ]

    def _item(self, call, call_id):
        if not call:
            text = {"type": "output_text", "text": LAST_WORD, "annotations": []}
            return {"type": "message", "role": "assistant", "content": [text]}
        named = {"call_id": call_id, "name": call.tool}
        if isinstance(call.arguments, str):
            return named | {"type": "custom_tool_call", "input": call.arguments}
        return named | {"type": "function_call", "arguments": json.dumps(call.arguments)}


class ChatCompletions(Wire):
    """OpenAI's Chat Completions API, which other makers' models are served by too."""

    conversation = "messages"

    def is_from_model(self, message):
        return message["role"] == "assistant"

    def events(self, call, call_id):
        if call:
            function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
            delta = {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}
        else:
            delta = {"content": LAST_WORD}
        chunk = {"id": f"chat_{call_id}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
        return [
            chunk | {"choices": [{"index": 0, "delta": delta | {"role": "assistant"}, "finish_reason": None}]},
            chunk | {"choices": [end], "usage": usage},
        ]

    def stream(self, call, call_id):
        return super().stream(call, call_id) + "data: [DONE]\n\n"


class GenerateContent(Wire):
    """Google's Gemini API."""

    conversation = "contents"

    def is_from_model(self, message):
        return message["role"] == "model"

    def events(self, call, call_id):
        if call:
            part = {"functionCall": {"id": call_id, "name": call.tool, "args": call.arguments}}
        else:
            part = {"text": LAST_WORD}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}]
