CONFIG = """
    sources: {prs: {type: http, url: "${WEB}/prs"}}
    triggers:
      - {name: prs, type: heartbeat, preFilter: prs, budgetUsd: 0, ignore: "prs.author == 'dependabot'"}
"""


def test_it_lists_an_ignore_from_the_start_and_then_what_it_hid(ambient, write, web):
    write("triggers: []\n")
    assert ambient("rules", "--json").json == [] and "no rules" in ambient("rules").out
    write(CONFIG)
    expected = {"id": 1, "trigger": "prs", "when": "prs.author == 'dependabot'", "hidden": 0}
    (rule,) = ambient("rules", "--json").json
    assert rule.items() >= expected.items()
    web.route("/prs", [{"id": 7, "title": "Bump [red]x", "author": "dependabot", "url": "https://example.com/7"}])
    ambient("wake", "prs")
    assert ambient("rules", "--json").json[0]["hidden"] == 1
    assert "in triggers.yaml, line 4" in ambient("rules").out
    shown = ambient("rules", "show", 1).out
    assert "hidden 1 item." in shown and "Bump [red]x" in shown and "https://example.com/7" in shown
    refused = ambient("rules", "remove", 1)
    assert refused.status == 1 and "edit triggers.yaml, line 4" in refused.err
    assert "no rule 2" in ambient("rules", "show", 2).err
