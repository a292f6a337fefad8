import re
from decimal import Decimal

TRIGGERS = """
- {name: digest, type: cron, schedule: "0 9 * * *", prompt: Brief me.}
- {name: hello, type: cron, schedule: "0 9 * * *", message: Hello.}
"""


def test_budget_adds_up_as_shown_and_wake_warns_of_a_text_in_vain(ambient, write, model):
    write(TRIGGERS)
    assert "no model" not in ambient("wake", "digest", "--text", "Mind the gap").err
    left, cap, spent = map(Decimal, re.findall(r"\$([0-9.]+)", ambient("budget").out)[:3])
    assert left + spent == cap > left
    woken = ambient("wake", "hello", "--text", "Mind the gap", "--json")
    assert woken.json["outcome"] == "posted" and "no model will get your text" in woken.err
