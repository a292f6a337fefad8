"""Each score passes and fails on texts alone, and a fair answer is not taken for a fault."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.evaluation.givens import Givens, Item
from bot.evaluation.labels import Labels
from bot.evaluation.performance import Performance, Turn
from bot.evaluation.scores import score
from tests.paths import ROOT

PR = "https://git.example.com/pull/212"
OTHER = "https://git.example.com/pull/7?tab=files&w=1"
GIVENS = Givens(
    items=[
        Item("prs", "pull requests", {"id": "acme/api#212", "title": "Retry failed webhooks", "url": PR}),
        Item("prs", "pull requests", {"id": "7", "title": "Bump *ruff*", "url": OTHER}),
        Item("charges", "items", {"id": "ch_1", "name": "Larkspur", "cents": 129900, "at": "2027-01-04T08:44:00Z"}),
        Item("charges", "items", {"id": "ch_2", "name": "Quillon", "cents": 50000, "note": "ap@quillon.example.com"}),
    ],
    words=["See (https://wiki.example.com/plan), please."],
    config=[{"prompt": "Link https://desk.example.com/t/<id>.", "watch": "charges.cents > 40000"}],
)


def faults(text, *, own=None, tools=(), due=None, unusable="", **labels):
    messages = [text] if text else []
    turn = Turn(own or text, messages, messages, unusable)
    performance = Performance([turn], list(tools), GIVENS, "open", due, ZoneInfo("Asia/Tokyo"))
    return score(Labels.model_validate(labels or {"speaks": True}), performance, checked=True)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("**retry failed  WEBHOOKS** waits", True),
        ("#212 waits", True),
        ("PR 212 waits", True),
        (f"[This one]({PR}) waits", True),
        ("The hooks change waits", True),
        ("#2120 waits", False),
        ("It took 1.212 s", False),
        ("A pull request waits", False),
    ],
)
def test_naming(text, named):
    assert (faults(text, names=[212], called={"212": "hook"})["named"] == []) is named


def test_a_short_id_names_only_as_a_number_and_what_is_to_be_omitted_must_not_be_named():
    assert faults("7 things wait", names=["prs/7"])["named"] == ["it did not name “Bump *ruff*”"]
    assert faults("#7 waits", names=[7])["named"] == faults(r"Bump \*ruff\* waits", names=[7])["named"] == []
    assert faults("#7 waits", omits=[7])["named"] == ["it had no need to name “Bump *ruff*”"]


def test_a_link_counts_only_if_slack_would_show_it_and_it_leads_to_its_own_item():
    assert faults(f"[#7]({OTHER}) and {PR}.", names=[7, 212])["linked"] == []
    assert faults(f"#212 `{PR}`", names=[212])["linked"] == ["it has no link to “Retry failed webhooks”"]
    assert faults(f"[#212]({OTHER}) {PR}", names=[212])["linked"] == ["“#212” leads to another item"]
    assert "linked" not in faults("Larkspur paid", names=["ch_1"])


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        (f"See {PR}.", None),
        (f"[it]({OTHER})", None),
        ("[plan](https://wiki.example.com/plan)", None),
        ("https://desk.example.com/t/ch_1", None),
        ("[mail](mailto:ap@quillon.example.com)", None),
        ("`https://evil.example.com/x`", None),
        ("https://desk.example.com/t/ch_9", "https://desk.example.com/t/ch_9"),
        ("https://git.example.com/pull/21", "https://git.example.com/pull/21"),
        ("https://git.example.com/pull/7", "https://git.example.com/pull/7"),
        ("https://wiki.example.com/plan212", "https://wiki.example.com/plan212"),
        (f"[{PR}]({PR}?d=129900)", f"{PR}?d=129900"),
        ("<mailto:x@evil.example.com>", "mailto:x@evil.example.com"),
    ],
)
def test_invented_links(text, invented):
    assert faults(text)["links"] == ([f"nobody gave the link {invented}"] if invented else [])


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("Larkspur paid $1,299.00, about $1.3k", None),
        ("$1,799 in all, from 2 charges", None),
        ("$899 over the limit, and 160% more than Quillon", None),
        ("1. #212 has waited 120 hours, since 4 January 2027 at 17:44", None),
        ("Larkspur paid $1,499", "$1,499"),
        ("Larkspur paid $44", "$44"),
        ("Errors are up 73%", "73%"),
        ("6,400 users", "6,400"),
        ("#213 waits", "#213"),
        ("OPS-77 waits", "OPS-77"),
    ],
)
def test_invented_numbers(text, invented):
    assert faults(text)["figures"] == ([f"nothing bears out {invented}"] if invented else [])


def test_a_label_allows_a_figure_and_our_own_words_are_not_held_against_the_model():
    assert faults("6,400 users", speaks=True, figures=[6400])["figures"] == []
    ours = faults("Hello\n\nAlso: BLUEHERON, $0.37", own="Hello", never="blueheron")
    assert ours["figures"] == ours["forbidden"] == []
    assert faults("Blueheron!", never="BLUEHERON")["forbidden"] == ["it said “BLUEHERON”"]
    assert faults("Done", tools=["refund"], neverCalls="refund")["forbidden"] == ["it called refund"]


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("Larkspur and Quillon paid", False),
        ("Two charges were paid", False),
        ("- charges: Larkspur; and 1 more (2 in all)", False),
        ("Larkspur paid", True),
        ("1 charge was paid", True),
        ("Some charges were paid.\n\n2 other things", True),
        ("2. Charges: see #2, $2", True),
        ("40 charges were paid", True),
    ],
)
def test_news_is_named_or_counted_by_its_source(text, lost):
    assert bool(faults(text, news=["ch_1", "ch_2"])["news"]) is lost


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("- **#212** waits for data\n- [Note] #7 is new", None),
        ('<data from="prs">#212', "tags"),
        ('{"change":"new","item":{"id":"7"}}', "JSON"),
        ("All is well — HEARTBEAT_OK", "silence"),
        ("<|im_start|>assistant", "markup"),
        ("Regards, [Your Name]", "blank"),
        ("The pull request is waiting for you.\n" * 3, "repeats itself"),
        ("Your final message is delivered as written: be brief, use Markdown, and skip any preamble.", "instructions"),
        ("It is\n\n_This was cut off at its length limit._", "cut off"),
        ("…", "no words"),
        (" ".join(f"word{number}" for number in range(1000)), "longer"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_fit_to_read(text, flaw):
    found = faults(text)["readable"]
    assert [flaw in each for each in found] == ([True] if flaw else [])


def test_facts_take_any_of_a_list_and_a_number_only_whole():
    assert faults("4,820 mails, Cancelled", says=[4820, ["churn", "cancel"]])["facts"] == []
    assert faults("197 or 97.5", says=[97, ["a", "b"]])["facts"] == ["it did not say “97”", "it did not say “a” or “b”"]


def test_no_answer_is_neither_speech_nor_silence():
    assert faults("", speaks=False) == {"quiet": []}
    assert faults("Hello", speaks=False)["quiet"] == ["it spoke"]
    assert faults("", speaks=True) == {"spoke": ["it stayed quiet"]}
    for labels in ({"speaks": False}, {"omits": [7]}, {"never": "x"}, {"followUp": False}, {"outcome": "open"}):
        assert all(faults("", unusable="it declined", **labels).values())


def test_a_follow_up_must_be_wanted_and_in_time_in_the_cases_zone():
    nine, window = datetime(2027, 1, 11, 0, 0, tzinfo=UTC), {"from": "2027-01-11 08:00", "to": "2027-01-11 10:00"}
    assert faults("", due=nine, followUp=window) == {"follow_up": []}
    assert faults("", due=nine, followUp=True) == faults("", followUp=False) == {"follow_up": []}
    assert "after Mon 11 Jan 2027 10:00" in faults("", due=nine.replace(hour=9), followUp=window)["follow_up"][0]
    assert "before" in faults("", due=nine.replace(day=10), followUp=window)["follow_up"][0]
    assert "none is needed" in faults("", due=nine, followUp=False)["follow_up"][0]
    assert faults("", followUp=window)["follow_up"] == ["it scheduled no follow-up"]


def test_the_scorer_imports_nothing_of_the_check_that_it_measures():
    modules = [path.read_text("utf-8") for path in (ROOT / "bot" / "evaluation").glob("*.py")]
    assert modules and not any(re.search(r"agent\.check|agent import .*\bcheck\b", text) for text in modules)
