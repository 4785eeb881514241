"""A stand-in for a language model's server, in OpenAI's and Anthropic's wire formats."""

import json
import re
import threading
from contextlib import contextmanager
from typing import NamedTuple

from newsjury.runtime.settings import Settings
from tests.feeds.server import Reply, serving

INPUT_TOKENS, OUTPUT_TOKENS = 100, 20


class Asked(NamedTuple):
    model: str
    agent: str
    system: str
    record: dict
    body: dict
    headers: object


class ModelServer:
    """`say(asked)` gives the model's text, a value to send as JSON text, or an HTTP Reply."""

    def __init__(self, server):
        self.url = server.url
        self.asked = []
        self.say = lambda asked: {"score": 0.4}
        self.released = threading.Event()
        self.released.set()
        server.answer = self._answer

    def settings(self, folder, **fields):
        usual = {"llm_model": "first", "llm_base_url": f"{self.url}/v1", "data_dir": folder}
        return Settings(**{**usual, **fields})

    def asked_by(self, agent):
        return [each for each in self.asked if each.agent == agent]

    def _answer(self, request):
        body = json.loads(request.body)
        is_anthropic = {"/v1/messages": True, "/v1/chat/completions": False}[request.path]
        system = _text(body["system"] if is_anthropic else body["messages"][0]["content"])
        record = json.loads(_text(body["messages"][-1]["content"]))
        agent = re.match(r"You are (\w+)", system)[1]
        asked = Asked(body["model"], agent, system, record, body, request.headers)
        self.asked.append(asked)
        said = self.say(asked)
        self.released.wait()
        if isinstance(said, Reply):
            return said
        text = said if isinstance(said, str) else json.dumps(said, ensure_ascii=False)
        completion = (_anthropic if is_anthropic else _openai)(body["model"], text)
        return Reply(completion, headers={"Content-Type": "application/json"})


def _text(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _openai(model, text):
    message = {"role": "assistant", "content": text}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1_700_000_000,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def _anthropic(model, text):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [{"type": "text", "text": text}],
        "stop_reason": "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


@contextmanager
def standing_in():
    with serving() as server:
        server.socket.listen(256)
        stand_in = ModelServer(server)
        try:
            yield stand_in
        finally:
            stand_in.released.set()
