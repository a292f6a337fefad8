import pytest

from bot.operations.decide import decide, edit
from bot.simulation.verdict import judge
from bot.store.tables import Approval
from tests.approvals.smtp import MailServer
from tests.harness import ME
from tests.paths import ROOT
from tests.standins import imap
from tests.standins.model import tool_call

EXAMPLES = ROOT / "examples"
SCENARIOS = sorted(EXAMPLES.rglob("*.test.yaml"))
MAIL = "From: Ann <ann@example.com>\nSubject: Invoice\nMessage-ID: <1@example.com>\n\nCan I have a copy?\n"


def test_each_example_has_a_scenario():
    examples = {path.parent for path in EXAMPLES.glob("*/triggers.yaml")}
    assert examples == {path.parent for path in SCENARIOS}
    assert {"marketing", "on-call", "mailbox"} <= {path.name for path in examples}


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_its_scenario_passes(path):
    assert judge(path).mismatches == []


def test_the_mailbox_reads_over_imap_and_sends_the_edited_draft_over_smtp(bench):
    draft = {"to": "ann@example.com", "subject": "Invoice", "message_id": "<1@example.com>", "body": "See Billing."}
    bench.model.queue(tool_call("send_reply", **draft), "HEARTBEAT_OK")
    with imap.ImapServer() as mailbox, MailServer() as smtp:
        environ = {"MAIL_USER": imap.USER, "MAIL_PASSWORD": imap.PASSWORD}
        for name, server in (("IMAP", mailbox), ("SMTP", smtp)):
            environ |= {f"{name}_HOST": "127.0.0.1", f"{name}_PORT": str(server.port), f"{name}_SECURITY": "none"}
        bench.start((EXAMPLES / "mailbox/triggers.yaml").read_text(encoding="utf-8"), **environ)
        mailbox.add(MAIL, bench.clock.now())
        bench.run_for("1h")
        [card] = bench.rows(Approval)
        assert "Can I have a copy?" in bench.model.requests[0].prompt and smtp.mails == []
        edit(bench.ambient, ME, card.id, {"body": "Hello Ann, it is under Billing."}, 0)
        decide(bench.ambient, ME, card.id, True, 1)
        bench.run_for("1h")
    [(recipients, mail)] = smtp.mails
    assert (recipients, mail["Subject"], mail["In-Reply-To"]) == (["ann@example.com"], "Re: Invoice", "<1@example.com>")
    assert mail.get_content().strip() == "Hello Ann, it is under Billing." and len(bench.model.requests) == 2
