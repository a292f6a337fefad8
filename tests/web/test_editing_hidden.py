"""What the editor hides, and that it puts it back."""

import random

from bot.config.secrets import secrets_in
from tests.web.configs import DIGEST
from tests.web.test_editing_rules import open_document

ENVIRON = {"OPS_TOKEN": "ops-secret-value", "DB_PASSWORD": "http", "LOGIN": "ana"}
# A source's keys, with no secret in them.
INNOCENT = [
    'headers: {Authorization: "Bearer ${OPS_TOKEN}"}',
    "headers:\n      Authorization: Bearer ${OPS_TOKEN}",
    "headers:\n      Authorization: Bearer ${OPS_TOKEN}  # ours",
    "headers:\n      Authorization: 'Basic ${LOGIN}:${DB_PASSWORD}'",
    "headers:\n      Authorization: Bearer ${UNSET_TOKEN:-none-given}",
    "headers:\n      X-Api-Key: prefix-${OPS_TOKEN}-suffix",
    "headers:\n      Cookie: a=${LOGIN}; session=${OPS_TOKEN}",
    "headers:\n      Authorization: Bearer $${LEFT_AS_TYPED}",
    'headers: {Authorization: "Bearer {{person.token}}"}',
    'headers: {Authorization: "Bearer {{ person.token|trim}}"}',
    'headers: {Cookie: "session={{ person.cookie }}"}',
    "headers:\n      X-Token: *shared_token",
    "# token: ${OPS_TOKEN}",
    "# Authorization: Bearer ${OPS_TOKEN:-}",
    '# url: "https://${LOGIN}:${DB_PASSWORD}@example.com/?token=${OPS_TOKEN}&a=b"',
]
TYPED = [
    "headers: {Authorization: Bearer SECRET}",
    'headers: {Authorization: "Token SECRET", X-Who: "${LOGIN}"}',
    "headers:\n      X-Password: >-\n        SECRET",
    "headers:\n      X-Token: 'SECRET'  # ours",
    "# password: SECRET",
    "# url: https://ana:SECRET@example.com/",
]
OPAQUE = ['headers: {X-Token: "${UNSET_TOKEN:-SECRET}"}', 'headers: {Cookie: "a=${LOGIN}; id=SECRET"}']


def config(keys):
    sources = "".join(
        f"  s{at}:\n    type: http\n    url: http://127.0.0.1:9/\n    {each}\n" for at, each in enumerate(keys)
    )
    return f'x-token: &shared_token "${{OPS_TOKEN}}"\nsources:\n{sources}{DIGEST}'


def test_with_no_typed_secret_the_download_is_the_file(dashboard, bench):
    text = config(INNOCENT)
    shown = dashboard.start(text, **ENVIRON).get("/editor/triggers").fields
    assert shown["text"] == text
    assert dashboard.post("/editor/triggers/download", **shown).response.content == bench.path.read_bytes()


def test_typed_secrets_and_nothing_else_are_hidden_and_put_back(bench):
    bench.start("[]\n", **ENVIRON)
    for seed in range(30):
        rng, keys, secrets = random.Random(seed), [], []
        for each in rng.sample([*INNOCENT, *TYPED, *OPAQUE], 8):
            word = "".join(rng.choices("qwxyzQWXYZ", k=rng.randint(8, 12)))
            secret = word if each in TYPED and rng.random() < 0.5 else f"{word}-{rng.getrandbits(40):012}"
            keys.append(each.replace("SECRET", secret))
            secrets += [secret] if "SECRET" in each else []
        text = config(keys) + rng.choice(["", "", "  broken: [\n"] if not any(">-" in each for each in keys) else [""])
        if "broken" in text:  # the last version that loaded is known
            bench.reload(config(keys))
        bench.write(text, end="")
        mask = open_document(bench).mask
        shown = mask.hide(text)
        assert mask.restore(shown) == text, seed
        assert shown.count("${HIDDEN_") == len(secrets) and not any(secret in shown for secret in secrets), seed
        assert all(each in shown for each in keys if each in INNOCENT) and ":-${HIDDEN_" not in shown, seed


def test_a_secret_is_hidden_as_its_quotes_spell_it(bench):
    bench.start(config(["headers: {X-Token: 'it''s mine'}", 'headers: {X-Token: "back\\\\slash one"}']), **ENVIRON)
    document = open_document(bench)
    shown = document.mask.hide(document.disk.text)
    assert "mine" not in shown and "slash" not in shown and document.mask.restore(shown) == document.disk.text


def test_a_template_or_a_variable_is_not_itself_a_secret():
    raw = {"Authorization": "Bearer {{person.token}}", "Cookie": "id=${ID}", "token": "${T:-ghp_0123456789abcdef}"}
    assert secrets_in(raw, {"ID": "its-value"}) == {"its-value", "ghp_0123456789abcdef"}
