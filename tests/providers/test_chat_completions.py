"""What is special to OpenAI-compatible servers."""

import json

import pytest

from bot.agent.attachments import IMAGE_TOKENS
from bot.agent.providers.base import ModelError, Trouble
from bot.agent.providers.chat_request import NO_TOOLS, NOT_JSON
from bot.operations.decide import decide
from bot.store.tables import Approval
from tests.harness import ME
from tests.providers.conftest import SCHEMA, STRUCTURED, TOOLS, after, calls_of, text_of
from tests.standins.loopback import Fault, Response, json_response
from tests.standins.model import DEFAULT_TEXT, Answer, tool_call
from tests.standins.model_chat import KEY, KINDS, chat_error

ACTING = """
actions:
  restart: {type: http, url: "${WEB}/restart", description: Restart the server.}
agents:
  ops: {toolsAllowed: [restart]}
triggers:
  - {name: watch, type: cron, schedule: "0 9 * * *", prompt: Look after the server., agent: ops}
"""


@pytest.fixture
def chat(serve):
    return serve("vllm")


def called(arguments, **call):
    return {"tool_calls": [{"function": {"name": "look", "arguments": arguments}, **call}]}


@pytest.mark.parametrize("kind", KINDS)
def test_output_is_bounded_and_all_of_it_is_counted_on_each_server(serve, kind):
    route = serve(kind)
    route.server.worst_case, models = True, route.models()
    assert models.count_tokens(route.request()) > 0
    assert [models.create(route.request())["usage"]["output_tokens"] for _ in range(2)] == [200, 200]
    assert [each.status for each in route.server.requests] == [400] * (kind == "openai") + [200, 200]


@pytest.mark.parametrize("kind", KINDS)
def test_the_last_turn_of_a_loop_allows_no_call_on_each_server(serve, kind):
    route = serve(kind)
    route.server.queue(Answer("Let me see.", tool_calls=[("look", {"source": "Köln"}), ("look", {})]))
    models, request = route.models(), route.request(tools=TOOLS)
    first = models.create(request)
    assert first["stop_reason"] == "tool_use" and [each["input"] for each in calls_of(first)] == [
        {"source": "Köln"},
        {},
    ]
    assert text_of(models.create(after(request, first, tool_choice={"type": "none"}))) == DEFAULT_TEXT
    last = route.server.billed[-1]
    assert (last.tools, last.body.get("tool_choice")) == ((["look"], "none") if kind == "openrouter" else ([], None))


@pytest.mark.parametrize(("kind", "key"), [("gemini", "thought_signature"), ("openrouter", "reasoning_details")])
def test_what_a_server_wants_back_outlasts_a_waiting_card_and_a_restart(serve, bench, kind, key):
    route = serve(kind)
    bench.feed("restart", {"ok": True})
    route.server.queue(tool_call("restart"), "It is running again.")
    route.start(bench, ACTING).run_for("90m")
    bench.restart(after="5m")
    [card] = bench.rows(Approval)
    decide(bench.ambient, ME, card.id, approve=True)
    bench.run_for("1m")
    assert "It is running again." in bench.posts()[-1]
    assert [each.status for each in route.server.requests] == [200, 200]
    assert key in json.dumps(route.server.billed[1].body)


def test_reasoning_content_goes_back_with_its_call(chat):
    chat.server.edit(message=called("{}", id="a") | {"reasoning_content": "Hmm."})
    chat.models().create(after(chat.request(tools=TOOLS), chat.create(tools=TOOLS)))
    assert chat.server.billed[1].body["messages"][2]["reasoning_content"] == "Hmm."


def test_a_call_with_broken_arguments_is_not_run_and_the_model_is_told_why(chat, bench):
    chat.server.edit(message={"tool_calls": [{"id": "a", "function": {"name": "restart", "arguments": '{"on": "db'}}]})
    chat.start(bench, ACTING).run_for("2h")
    *_, call, result = chat.server.billed[1].body["messages"]
    assert call["tool_calls"][0]["function"] == {"name": "restart", "arguments": "{}"} and result["content"] == NOT_JSON
    assert bench.rows(Approval) == [] and bench.outcomes("watch") == ["posted"]


def test_arguments_as_servers_give_them(chat):
    models, wanted = chat.models(), {"a": "b"}
    readable = [(wanted, wanted), (json.dumps(json.dumps(wanted)), wanted), ("", {}), (None, {}), ("null", {})]
    for given, read in [*readable, ('{"a": "b\nc"}', {"a": "b\nc"}), ("[1]", None), ('{"a": NaN}', None)]:
        chat.server.edit(message=called(given))
        [call] = calls_of(models.create(chat.request(tools=TOOLS)))
        assert (call["input"] if call["name"] == "look" else None) == read, given


def test_calls_get_ids_of_their_own_where_the_server_gives_none_or_repeats_one(chat):
    models, request, ids = chat.models(), chat.request(tools=TOOLS), []
    calls = [call for each in ({}, {"id": ""}, {"id": "0"}, {"id": "0"}) for call in called("{}", **each)["tool_calls"]]
    for _ in range(2):
        chat.server.edit(message={"tool_calls": calls})
        reply = models.create(request)
        request, ids = after(request, reply), ids + [call["id"] for call in calls_of(reply)]
    assert len(set(filter(None, ids))) == 8 and models.create(request)["stop_reason"] == "end_turn"


def test_how_a_reply_ended(chat):
    models = chat.models()
    for message, finish, stop_reason in [
        ({"content": None, "refusal": "I cannot help with that."}, "stop", "refusal"),
        ({}, "content_filter", "refusal"),
        (called('{"sour'), "length", "max_tokens"),
        (called("{}"), "stop", "tool_use"),
        ({"tool_calls": []}, "tool_calls", "end_turn"),
        ({}, None, "end_turn"),
    ]:
        chat.server.edit(message=message, choice={"finish_reason": finish})
        assert models.create(chat.request())["stop_reason"] == stop_reason


def test_thinking_is_no_part_of_the_answer(chat):
    models, quoting = chat.models(), "PR 7 strips <think> and </think> tags."
    for content, text in [
        ("<think>\nHEARTBEAT_OK?\n</think>\n\nThe disk is full.", "The disk is full."),
        ("Let me see.\n</think>\n\nThe disk is full.", "The disk is full."),
        ("\n<think>It was cut off", ""),
        (quoting, quoting),
        ([{"type": "thinking", "thinking": []}, {"type": "text", "text": "Full."}], "Full."),
    ]:
        chat.server.edit(message={"content": content})
        assert text_of(models.create(chat.request())) == text


def test_usage_counts_thinking_once_and_cached_tokens_once(chat):
    models, base = chat.models(), {"prompt_tokens": 100, "completion_tokens": 20}
    keys = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
    for usage, counts in [
        ({"total_tokens": 120, "completion_tokens_details": {"reasoning_tokens": 15}}, (100, 0, 0, 20)),
        ({"total_tokens": 190}, (100, 0, 0, 90)),
        ({"total_tokens": 120, "completion_tokens_details": {"reasoning_tokens": 70}}, (100, 0, 0, 90)),
        ({"prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 30}}, (10, 60, 30, 20)),
        ({"prompt_tokens_details": {"cached_tokens": 500}, "total_tokens": None}, (0, 100, 0, 20)),
        ({"prompt_tokens": None}, None),
        ({"completion_tokens": -1}, None),
    ]:
        chat.server.edit(usage=base | usage)
        reply = models.create(chat.request())
        assert (tuple(map(reply["usage"].get, keys)) if "usage" in reply else None) == counts, usage


def test_an_image_costs_no_more_than_is_reserved(chat):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "aW1hZ2U="}}
    messages = [{"role": "user", "content": [image, {"type": "text", "text": "What is this?"}]}]
    assert 3_000 < chat.create(messages=messages)["usage"]["input_tokens"] < IMAGE_TOKENS
    chat.create(messages=messages, model="openai:gpt-4o-mini")
    url = "data:image/png;base64,aW1hZ2U="
    assert [each.images for each in chat.server.billed] == [[{"url": url, "detail": each}] for each in ("high", "low")]


def test_a_schema_is_strict_only_where_openai_takes_that_and_is_not_enforced_beside_tools(serve):
    route = serve("openai")
    models = route.models()
    for schema in (SCHEMA, SCHEMA | {"required": []}):
        models.create(route.request(output_config={"format": {"type": "json_schema", "schema": schema}}))
    models.create(route.request(tools=TOOLS, **STRUCTURED))
    strict, loose, with_tools = route.server.billed
    assert [each.body["response_format"]["json_schema"]["strict"] for each in (strict, loose)] == [True, False]
    assert with_tools.schema is None and all('"mood"' in each.system for each in route.server.billed)


def test_a_server_without_structured_output_answers_from_the_prompt(chat):
    chat.server.refuses["response_format"] = 400, "This response_format type is unavailable now"
    chat.server.queue('<think>{"mood": "?"}</think>Sure: {"mood": "calm"}', '{"a": {"mood": "calm"}, "b": ')
    assert json.loads(text_of(chat.create(**STRUCTURED))) == {"mood": "calm"}
    assert text_of(chat.create(**STRUCTURED)).startswith('{"a"')  # no part of a broken answer passes for the whole
    assert '"mood"' in chat.server.billed[0].system


@pytest.mark.parametrize(
    "refusal",
    [
        (400, "registry.ollama.ai/library/gemma3:latest does not support tools"),
        (400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
        (404, "No endpoints found that support tool use."),
        (500, "tools param requires --jinja flag"),
    ],
)
def test_a_model_without_tools_answers_and_knows_that_it_has_none(chat, refusal):
    chat.server.refuses["tools"] = refusal
    assert text_of(chat.create(tools=TOOLS)) == DEFAULT_TEXT and NO_TOOLS in chat.server.billed[0].system


def test_errors_are_sorted_by_what_they_mean_whatever_their_status(chat):
    models, begun = chat.models(), {"message": {"content": "The di"}, "finish_reason": "error"}
    for response, trouble, words in [
        (chat_error(429, "You exceeded your current quota", "insufficient_quota"), Trouble.ACCOUNT, "out of credit"),
        (chat_error(429, "Request too large for gpt-5 on tokens per min"), Trouble.REJECTED, "too large"),
        (chat_error(403, "Your input was flagged for violence"), Trouble.REJECTED, "flagged"),
        (chat_error(500, "image input is not supported"), Trouble.REJECTED, "image"),
        (chat_error(503, "Loading model"), Trouble.BUSY, "Loading"),
        (
            json_response([{"error": {"message": "Please pass a valid API key"}}], 400),
            Trouble.ACCOUNT,
            "OPENAI_API_KEY",
        ),
        (json_response({"error": "model is required"}, 400), Trouble.REJECTED, "model is required"),
        (Response(b"<html>Late</html>", 504), Trouble.UNKNOWN, "504: Gateway Timeout"),
        (json_response({"error": {"code": 402, "message": "Insufficient credits"}}), Trouble.ACCOUNT, "Insufficient"),
        (json_response({"error": {"code": 429, "message": "Rate-limited upstream"}}), Trouble.BUSY, "upstream"),
        (json_response({"error": {"code": 502, "message": "It broke off"}}), Trouble.UNKNOWN, "It broke off"),
        (json_response({"error": "Unexpected endpoint"}), Trouble.UNKNOWN, "Unexpected endpoint"),
        (json_response({"choices": [begun | {"error": {"code": 429}}]}), Trouble.UNKNOWN, "after it had taken"),
        (json_response({"choices": [begun]}), Trouble.UNKNOWN, "after it had taken"),
    ]:
        chat.server.add_fault(Fault("messages", "answer", response))
        with pytest.raises(ModelError, match=words) as caught:
            models.create(chat.request())
        assert caught.value.trouble is trouble, words


def test_a_wrong_or_absent_key_is_named_and_never_shown(chat):
    wrong, absent = chat.failure(OPENAI_API_KEY=f"{KEY}4"), chat.failure(OPENAI_API_KEY="")
    assert "refused OPENAI_API_KEY" in str(wrong) and "[secret]" in str(wrong) and KEY not in str(wrong)
    assert "OPENAI_API_KEY is not set" in str(absent) and wrong.trouble is absent.trouble is Trouble.ACCOUNT


def test_the_address_as_people_paste_it(chat):
    for path in ("/v1/", "/v1/chat/completions"):
        assert text_of(chat.models(OPENAI_BASE_URL=chat.server.url + path).create(chat.request())) == DEFAULT_TEXT
    models = chat.models(OPENAI_BASE_URL=chat.server.url)
    for ask in (models.create, models.count_tokens):
        with pytest.raises(ModelError) as caught:
            ask(chat.request())
        assert "/v1" in caught.value.mend


def test_the_free_probe_passes_without_a_list_of_models_but_not_with_a_wrong_key(chat):
    for response in (chat_error(404, "Not found"), chat_error(403, "Missing scopes: api.model.read")):
        chat.server.add_fault(Fault("models", "answer", response))
        assert chat.models().count_tokens(chat.request()) > 0
    with pytest.raises(ModelError, match="refused OPENAI_API_KEY"):
        chat.models(OPENAI_API_KEY="another0key").count_tokens(chat.request())
    assert not chat.server.requests
