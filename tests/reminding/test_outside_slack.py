"""A roll-up in the dashboard's inbox, and in a channel that has no buttons."""

import re
from contextlib import closing

from bot.web.server import WebServer
from tests.delivery.test_other_channels import Webhook
from tests.reminding.conftest import link_to
from tests.web.conftest import TOKEN, Dashboard


def test_the_inbox_has_buttons_under_each_line_and_shows_who_pressed(idle_ends):
    ends = idle_ends.start(PORT="0", AMBIENT_TOKEN=TOKEN)
    ends.raise_(ends.ask("First <b>one</b>?"), ends.ask("Second one?"), to="inbox")
    with closing(Dashboard(ends.bench)) as dashboard:
        dashboard.serve(WebServer(ends.ambient, healthy=lambda: None))
        page = dashboard.browser.get("/inbox/1").text
        found = re.findall(r"First &lt;b|Second one|loose_end_done \d", page.partition('id="message-1"')[2])
        assert found == ["First &lt;b", "loose_end_done 1", "Second one", "loose_end_done 2"]
        dashboard.post("/press", button="loose_end_dismiss 2")
        page = dashboard.browser.get("/inbox/1").text
    assert "Not one, says Olive" in page
    assert "loose_end_done 2" not in page


def test_an_outside_channel_gets_the_links_and_the_way_to_the_buttons(idle_ends):
    with Webhook() as webhook:
        ends = idle_ends.start(f"channels: {{phone: 'json://127.0.0.1:{webhook.port}/x'}}\ntriggers: []\n")
        [id] = ends.raise_(question := ends.ask(), to="phone")
        ends.press("local", "Done", id)
        [sent] = webhook.taken
    assert link_to(question) in sent["message"]
    assert sent["message"].endswith("/inbox/1")
