import shlex

import pytest

from bot.actions.proposals import ActionError

AWKWARD = "a b; touch made $(touch made) `touch made` 'q' \"q\" *"


def action(*command, **more):
    return {"type": "command", "command": list(command), "params": {"x": "string"}, **more}


def test_a_value_is_one_argument_as_the_card_shows(desk):
    prepared = desk.prepare(action("printf", "[%s]", "{{ x }}", "--name={{ x }}"), x=AWKWARD)
    assert shlex.split(prepared.shown) == ["printf", "[%s]", AWKWARD, f"--name={AWKWARD}"]
    assert desk.perform(prepared.proposal).text == f"Exit code 0\n[{AWKWARD}][--name={AWKWARD}]"
    assert not list(desk.directory.iterdir())


@pytest.mark.parametrize("argument", ["{{ x }}", "{{ x }}.txt", "{{ '' }}{{ x }}", "{% if x %}{{ x }}{% endif %}"])
def test_a_value_cannot_become_an_option(desk, argument):
    with pytest.raises(ActionError, match="would be read as an option"):
        desk.prepare(action("ls", argument), x="--all")


def test_a_negative_number_is_an_option_too(desk):
    with pytest.raises(ActionError, match="option"):
        desk.prepare(action("echo", "{{ x }}", params={"x": "integer"}), x=-1)


def test_a_dash_is_allowed_where_it_cannot_be_an_option(desk):
    assert desk.prepare(action("ls", "--", "{{ x }}"), x="-l").shown == "ls -- -l"
    assert desk.prepare(action("ls", "--hide={{ x }}"), x="-l").shown == "ls --hide=-l"


@pytest.mark.parametrize(
    "command",
    [
        ["sh", "-c", "echo {{ x }}"],
        ["/bin/bash", "-lc", 'echo "{{ x }}"'],
        ["bash", "-c", "--", "echo {{ x }}"],
        ["bash", "-c", "-e", "echo {{ x }}"],
        ["env", "python3", "-c", "print('{{ x }}')"],
        ["psql", "app", "-c", "delete from jobs where queue = '{{ x }}'"],
        ["psql", "app", "--command=delete from jobs where queue = '{{ x }}'"],
        ["ssh", "localhost", "queuectl", "drain", "{{ x }}"],
    ],
)
def test_only_a_plain_word_goes_into_code(desk, command):
    assert "mail-2" in desk.prepare(action(*command), x="mail-2").shown
    with pytest.raises(ActionError, match="would be read as code"):
        desk.prepare(action(*command), x=AWKWARD)


def test_a_script_gets_any_value_as_an_argument_a_variable_or_input(desk):
    script = 'printf "%s\\n" "$1" "$X"; cat'
    spec = action("sh", "-c", script, "sh", "{{ x }}", env={"X": "{{ x }}"}, stdin="{{ x }}")
    assert desk.do(spec, x=AWKWARD).text.splitlines() == ["Exit code 0", AWKWARD, AWKWARD, AWKWARD]


def test_the_card_shows_directory_variables_and_input(desk):
    spec = action("make", "deploy", workdir="site", env={"TAG": "{{ x }}"}, stdin="yes")
    assert desk.prepare(spec, x="v 1").shown == "cd site\nTAG='v 1' make deploy\n\nStandard input:\nyes"


def test_it_runs_beside_the_configuration_and_without_our_keys(desk):
    (desk.directory / "site").mkdir()
    desk.environ |= {"ANTHROPIC_API_KEY": "sk-opensesame", "OTHER": "1"}
    assert desk.do(action("pwd", workdir="site"), x="").text.endswith(str((desk.directory / "site").resolve()))
    assert [line.partition("=")[0] for line in desk.do(action("env"), x="").text.splitlines()[1:]] == ["PATH"]


def test_a_failure_gives_its_code_and_its_complaint_first(desk):
    result = desk.do(action("sh", "-c", "echo out; echo broken >&2; exit 3"), x="")
    assert (result.ok, result.unknown, result.text) == (False, False, "Exit code 3\nbroken\nout")


def test_a_missing_program_is_a_plain_failure(desk):
    result = desk.do(action("./absent"), x="")
    assert (result.ok, result.unknown) == (False, False)
    assert "could not be started" in result.text and "absent" in result.text


@pytest.mark.parametrize(
    ("script", "cause"), [("echo begun; sleep 60", "after 1 s"), ("echo begun; kill -9 $$", "Signal 9")]
)
def test_a_program_that_was_ended_may_have_done_part_of_its_work(desk, script, cause):
    result = desk.do(action("sh", "-c", script, timeout="1s"), x="")
    assert result.unknown and cause in result.text and "begun" in result.text


def test_quoting_does_not_disguise_a_secret(desk):
    assert desk.prepare(action("true", env={"API_TOKEN": "open'sesame"}), x="").shown == "API_TOKEN='[secret]' true"
