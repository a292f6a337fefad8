CONFIG = """
    sources: {sites: {type: http, url: "${WEB}/sites"}}
    triggers:
      - {name: down, type: threshold, watch: sites.ok == false, message: "{{ item.id }} is down"}
"""


def test_it_lists_an_alert_and_takes_it(ambient, write, web):
    write(CONFIG)
    assert ambient("loose-ends", "--json").json == [] and "Nothing is open" in ambient("loose-ends").out
    web.route("/sites", [{"id": "[red]shop", "ok": False}])
    ambient("wake", "down")
    (end,) = ambient("loose-ends", "--json").json
    assert end.items() >= {"id": 1, "kind": "alert", "status": "open"}.items()
    assert "[red]shop is down" in ambient("loose-ends").out
    assert "You have it" in ambient("loose-ends", "acknowledge", 1).out
    again = ambient("loose-ends", "acknowledge", 1)
    assert again.status == 1 and "acknowledged already" in again.err
    assert "no loose end 2" in ambient("loose-ends", "done", 2).err
