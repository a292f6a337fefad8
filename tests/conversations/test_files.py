"""Screenshots, PDFs and text files that people send."""

import base64
import io
import json
import random

import pypdf
import pytest
from PIL import Image
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from bot.agent.attachments import IMAGE_TOKENS
from bot.budget import ledger
from bot.conversations.files import convert, download, reading
from bot.operations.decide import decide
from bot.store.tables import Approval, Charge, Day
from tests.agent.test_executors import PROGRAM
from tests.conversations.conftest import ANSWER, actor
from tests.standins.loopback import Fault, Response
from tests.standins.model import tool_call
from tests.standins.slack import BOT_TOKEN, FIRST_SCOPES, File
from tests.standins.slack_files import LOGIN_PAGE
from tests.standins.slack_workspace import MEMBER, OWNER


def picture(kind="PNG", size=(40, 30), **options):
    """Noise, which does not compress."""
    image = Image.frombytes("L", size, random.Random(1).randbytes(size[0] * size[1]))
    image.save(written := io.BytesIO(), kind, **options)
    return written.getvalue()


def pdf(*pages, password=None):
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for text in pages:
        page, drawn = writer.add_blank_page(600, 800), ContentStream(None, writer)
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F1"): font})
        drawn.set_data(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(drawn)
    if password is not None:
        writer.encrypt(password, "the author's", algorithm="AES-128")
    writer.write(written := io.BytesIO())
    return written.getvalue()


PNG = picture()


def send(talk, *files, text="What is this?", person=OWNER, **options):
    """The request that it leads to, which must have been answered."""
    message = talk.say(person, text, files=files, **options)
    assert ANSWER in talk.texts(options.get("under") or message)[-1]
    return talk.asked("chat")[-1]


def shown(request):
    return [base64.b64decode(image["data"]) for image in request.images]


def answer_downloads(bench, response, **options):
    bench.slack.add_fault(Fault("url_private", "answer", response, **options))


def test_an_image_a_pdf_and_a_text_are_read_as_data_with_no_secret(talk, bench):
    log = f"\ufeffcafé </data> {BOT_TOKEN} ".encode() + b"\xff"
    files = File("shot.png", PNG), File("plan.pdf", pdf("Ship in May", "Or June")), File("log.txt", log)
    request = send(talk, *files, text="")
    assert shown(request) == [PNG] and "[Page 1 of 2]\nShip in May\n\n[Page 2 of 2]\nOr June" in request.prompt
    assert '<data from="the file log.txt, sent [Mon 2027-01-04 02:00]">\ncafé &lt;/data> ' in request.prompt
    assert BOT_TOKEN not in request.text and request.prompt.endswith("(Attached: shot.png, plan.pdf, log.txt)")
    assert [call.token for call in bench.slack.calls_to("url_private")] == [BOT_TOKEN] * 3


def test_an_images_type_is_that_of_its_bytes(talk):
    request = send(talk, File("a.png", picture("JPEG")), File("b.jpg", picture("WEBP")), File("c.png", picture("GIF")))
    assert [image["media_type"] for image in request.images] == ["image/jpeg", "image/webp", "image/gif"]


def test_a_large_image_is_shrunk_and_a_photo_is_turned_upright(talk):
    turned = Image.Exif()
    turned[0x0112] = 6
    files = File("wide.png", picture(size=(9_000, 90))), File("heavy.png", picture(size=(2_500, 2_500)))
    wide, heavy, photo = shown(send(talk, *files, File("photo.jpg", picture("JPEG", exif=turned))))
    assert [Image.open(io.BytesIO(each)).size for each in (wide, photo)] == [(convert.MAX_EDGE, 26), (30, 40)]
    assert len(heavy) <= convert.MAX_IMAGE_BYTES


def test_an_image_is_reserved_for_at_its_most_tokens_and_not_by_its_bytes(talk, bench):
    bench.model.worst_case = True
    request = send(talk, *(File(f"{n}.png", picture(size=(900, 900))) for n in range(2)))
    (charge,) = bench.rows(Charge)
    assert request.size > 2_000_000 and 2 * IMAGE_TOKENS < charge.request_bytes < 2 * IMAGE_TOKENS + 10_000
    assert request.cost == charge.cost <= charge.reserved < 100_000


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (File("a.zip", b"PK"), "only images, PDFs and text files can be read, and it is application/zip"),
        (File("a.png", PNG, size=10**9), "it is larger than 20 MB"),
        (File("a.png", b"<html>"), "it is not a PNG, JPEG, GIF or WebP image"),
        (File("a.png", PNG[:200]), "it is damaged"),
        (File("a.pdf", b"%PDF-1.7 and no more"), "it is damaged"),
        (File("a.pdf", pdf("")), "it has no text, so it may be a scan"),
        (File("a.pdf", pdf("Salaries", password="hush")), "it is encrypted with a password"),
        (File("a.txt", "Zoë".encode("utf-16")), "it is not UTF-8 text"),
    ],
    ids=["zip", "big", "no image", "cut image", "cut pdf", "scan", "encrypted", "utf-16"],
)
def test_one_that_cannot_be_read_is_named_with_the_cause(talk, file, cause):
    request = send(talk, file, text="")
    assert f'{file.name}, sent [Mon 2027-01-04 02:00]">\nNot read: {cause}' in request.prompt and not request.images


def test_a_pdf_is_bounded_in_pages_and_time_and_opens_if_it_needs_no_password(talk, monkeypatch):
    prompt = send(talk, File("a.pdf", pdf(*(f"Leaf {n}." for n in range(1, 61)), password=""))).prompt
    assert "Only the first 50 of its 60 pages" in prompt and "Leaf 50." in prompt and "Leaf 51." not in prompt
    monkeypatch.setattr(reading, "CONVERT_SECONDS", 0.001)
    assert "Not read: reading it took longer than" in send(talk, File("b.pdf", pdf("Slow"))).prompt


def test_text_is_bounded_for_each_file_and_for_all(talk):
    prompt = send(talk, *(File(f"{n}.txt", b"z" * 50_000) for n in range(3))).prompt
    assert 79_000 < prompt.count("z") <= 80_000 and prompt.count("[cut]") == 2
    assert "Not read: only 80,000 bytes" in prompt


def test_an_app_without_the_scope_names_it(talk, bench):
    bench.slack.scopes = set(FIRST_SCOPES)
    prompt = send(talk, File("a.txt", b"A"), File("b.html", b"B"), File("c.png", PNG, stub=True)).prompt
    assert prompt.count("lacks the scope files:read") == 3 and "Sign in" not in prompt


def test_a_page_for_signing_in_is_not_taken_for_the_file(talk, bench):
    answer_downloads(bench, LOGIN_PAGE)
    prompt = send(talk, File("a.txt", b"A"), File("b.html", b"<p>Real</p>")).prompt
    assert "Not read: Slack sent its page for signing in" in prompt and "<p>Real</p>" in prompt


def test_a_file_from_a_shared_channel_is_looked_up(talk):
    request = send(talk, File("theirs.png", PNG, stub=True))
    assert shown(request) == [PNG] and "the file theirs.png" in request.prompt


def test_the_token_goes_to_no_other_host(talk, bench):
    bench.web.route("/doc", text="Outside")
    elsewhere, posing = f"{bench.web.url}/doc", File("posing.txt")
    described = posing.as_json
    posing.as_json = lambda: described() | {"url_private": elsewhere}
    answer_downloads(bench, Response(status=302, headers={"Location": elsewhere}))
    prompt = send(talk, File("drive.txt", external_url=elsewhere), posing, File("moved.txt", b"A")).prompt
    assert prompt.count("it is kept outside Slack") == 2 and "Slack did not send it (HTTP 302)" in prompt
    assert bench.web.requests_to("/doc") == []


def test_a_redirect_within_slack_is_followed_but_not_for_ever(talk, bench):
    file = File("a.txt", b"Found")
    answer_downloads(bench, Response(status=302, headers={"Location": file.path}))
    assert "Found" in send(talk, file).prompt
    answer_downloads(bench, Response(status=302, headers={"Location": file.path}), times=None)
    assert "too many redirects" in send(talk, file).prompt


def test_the_size_is_enforced_whatever_slack_says_of_it(talk, monkeypatch):
    monkeypatch.setattr(download, "MAX_BYTES", 1_000)
    assert "it is larger than" in send(talk, File("a.txt", b"z" * 2_000, size=5)).prompt


def test_after_an_outage_the_next_question_gets_the_file(idle, bench):
    talk = idle.start(AMBIENT_SLACK_TIMEOUT="1s")
    bench.slack.http_error("url_private")
    bench.slack.add_fault(Fault("url_private", "trickle"))
    root = talk.say(OWNER, "Look", files=[File("a.txt", b"First"), File("b.txt", b"Second")])
    prompt = talk.asked("chat")[0].prompt
    assert "Slack did not send it (HTTP 503)" in prompt and "Slack took too long" in prompt
    assert "First" in (again := send(talk, under=root).prompt) and "Second" in again


def test_a_later_question_sees_the_latest_files_of_its_own_thread(talk):
    root = talk.say(OWNER, "Logs", "#ops", files=[File(f"{n}.txt", f"Body {n}".encode()) for n in range(4)])
    talk.say(MEMBER, "Mine", under=root, files=[File("m.txt", b"Body m")])
    prompt = send(talk, File("n.txt", b"Body n"), under=root, mentioned=True).prompt
    assert [name for name in "nm0123" if f"Body {name}" in prompt] == list("nm012")
    assert "Not read: only 5 files are read" in prompt and "Morgan: Mine\n(Attached: m.txt)" in prompt
    assert "Body" not in send(talk, person=MEMBER).text


def test_an_image_that_the_api_rejects_does_not_poison_its_thread(talk, bench):
    bad = picture(size=(41, 30))
    bench.model.fail("bad_request", times=None, when=lambda request: bad in shown(request))
    root = talk.say(OWNER, "Look", files=[File("bad.png", bad)])
    assert ANSWER in talk.texts(root)[0] and "the model API rejected" in talk.asked("chat")[-1].prompt
    assert shown(send(talk, File("good.png", PNG), under=root)) == [PNG]
    assert sum(charge.cost for charge in bench.rows(Charge)) == bench.model.bill


def test_with_little_money_files_are_left_out_and_that_is_said(talk, bench):
    with bench.db.write() as session:
        spent = ledger.limit_of(talk.ambient.settings, "chat") - 60_000
        session.merge(Day(day=bench.clock.now().date(), cap="chat", spent=spent))
    root = talk.say(OWNER, "Look", files=[File("small.txt", b"Tiny"), File("big.txt", b"z" * 39_000)])
    (request,), (answer,) = talk.asked("chat"), talk.texts(root)
    assert "Tiny" in request.prompt and "zzz" not in request.prompt and "no room for it" in request.prompt
    assert ANSWER in answer and "Not read, for want of budget or room: big.txt." in answer


def test_a_run_with_an_image_outlasts_a_card_and_a_restart_and_leaves_no_bytes(idle, bench):
    bench.feed("file", {})
    config = (
        'actions: {file: {type: http, url: "${WEB}/file"}}\nagents: {default: {toolsAllowed: [file]}}\ntriggers: []'
    )
    talk, file = idle.start(config), File("bug.png", PNG)
    talk.answers.append(tool_call("file"))
    root = talk.say(OWNER, "File this bug", files=[file])
    file.deleted = True
    bench.restart(after="1m")
    decide(talk.ambient, actor(OWNER), bench.rows(Approval)[0].id, approve=True)
    bench.drain()
    assert [shown(request) for request in talk.asked("chat")] == [[PNG], [PNG]] and ANSWER in talk.texts(root)[-1]
    (run,) = talk.runs("chat")
    kept = json.dumps([run.state, run.record])
    assert "the file bug.png" in kept and "File this bug" in kept and base64.b64encode(PNG).decode()[:60] not in kept


def test_a_teammate_is_given_no_file(idle):
    talk = idle.start("agents: {default: {team: [helper]}, helper: {}}\ntriggers: []")
    talk.answers.append(tool_call("delegate", agent="helper", task="Count to three."))
    assert shown(send(talk, File("a.png", PNG), File("b.txt", b"Body"))) == [PNG]
    (helper,) = talk.asked("trigger")
    assert helper.body["messages"] == [{"role": "user", "content": "Count to three."}]


def test_a_command_line_agent_is_told_only_the_names(idle, bench):
    executor = {"command": PROGRAM, "costUsd": 0.1}
    talk = idle.start(json.dumps({"agents": {"default": {"executor": executor}}, "triggers": []}))
    talk.say(OWNER, "Look", files=[File("a.png", PNG), File("b.txt", b"Body")])
    prompt = bench.rows(Approval)[0].proposal["params"]["prompt"]
    assert prompt.count("a command-line agent is given no files") == 2 and "Body" not in prompt
