"""A `file` source whose path is a folder or a pattern."""

import os

import pytest

from bot.config.fields import ConfigError
from bot.config.sources import parse_source
from bot.sources import file
from tests.conftest import START


@pytest.fixture
def save(tmp_path):
    def save(name, content="words", age=0):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (START.timestamp() - age,) * 2)
        return path

    return save


def at(path, **keys):
    return {"type": "file", "path": path, **keys}


def test_each_text_is_an_item_and_the_newest_comes_first(desk, save):
    save("minutes/old.txt", "a\rb", age=60)
    save("minutes/board.md", "\ufeff# Board\r\nShip it\r\n")
    look = desk.look(at("minutes/"))
    board = {"name": "board.md", "path": "minutes/board.md", "modified": "2027-01-04T08:00:00Z"}
    assert look.items[0] == {"id": "minutes/board.md", **board, "text": "# Board\nShip it"}
    assert (look.items[1]["text"], look.amount, look.complete) == ("a\nb", "2 files", True)


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("m", "a.md B.MD c.txt"),
        ("m/*.md", "a.md B.MD"),
        ("m/**", "a.md B.MD c.txt d.md e.md"),
        ("m/**/*.md", "a.md B.MD d.md e.md"),
        ("m/**.md", "a.md B.MD d.md e.md"),
        ("m/*/", "d.md"),
        ("m/[ac].*", "a.md c.txt"),
        ("m/?.txt", "c.txt"),
        ("m/*.pdf", ""),
    ],
)
def test_patterns(desk, save, path, names):
    for age, name in enumerate(["a.md", "B.MD", "c.txt", "x/d.md", "x/y/e.md", ".git/f.md"]):
        save(f"m/{name}", age=age)
    assert [item["name"] for item in desk.items(at(path))] == names.split()


def test_the_rows_of_data_files_do_not_clash(desk, save):
    save("d/a.csv", "id;n\n1;5\n2;6\n")
    save("d/b.json", '[{"id": 1, "n": 7}]', age=1)
    save("d/c.json", '{"n": 8}', age=2)
    found = {item["id"]: item["n"] for item in desk.items(at("d"))}
    assert found == {"d/a.csv#1": 5, "d/a.csv#2": 6, "d/b.json#1": 7, "d/c.json": 8}
    assert desk.ids(at("d/*.csv", id="n")) == ["d/a.csv#5", "d/a.csv#6"]
    assert desk.ids(at("d/*.csv", format="text")) == ["d/a.csv"]


def test_a_cut_list_says_so_and_is_not_complete(desk, save, monkeypatch):
    for age in range(3):
        save(f"m/{age}.csv", "id\n1\n2\n", age)
    assert desk.look(at("m", limit=3)).complete
    look = desk.look(at("m", limit=2))
    assert (len(look.items), look.complete, look.more) == (4, False, None)
    assert look.problems == ["older files are left out, as it has reached its limit of 2 files"]
    monkeypatch.setattr(file, "MAX_ITEMS", 3)
    look = desk.look(at("m"))
    assert (len(look.items), look.complete) == (2, False) and "3 items" in look.more


def test_bytes_are_bounded(desk, save, monkeypatch):
    for module in ("file", "context"):
        monkeypatch.setattr(f"bot.sources.{module}.MAX_BYTES", 100)
    for age, length in enumerate([101, 60, 60]):
        save(f"m/{age}.md", "x" * length, age)
    look = desk.look(at("m"))
    assert ([item["name"] for item in look.items], look.complete) == (["1.md"], False)
    assert "older files are left out" in look.problems[0] and "m/0.md: it is larger" in look.problems[1]


def test_what_is_not_somebodys_text_is_passed_over(desk, save):
    for name in [".env", "prod.env", ".a.md.swp", "~$a.docx", ".~lock.a.csv#", "a.md~", "#a.md#", "a.bak", "x.db-wal"]:
        save(f"m/{name}")
    save("m/photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\r")
    os.mkfifo(save("m/a.md").with_name("pipe"))
    look = desk.look(at("m"))
    assert ([item["name"] for item in look.items], look.problems, look.complete) == (["a.md"], [], True)
    save("m/minutes.docx", b"PK\3\4\0")
    assert ".docx files are not read" in desk.look(at("m")).problems[0]


def test_a_link_leads_to_nothing_that_the_folder_does_not_list(desk, save):
    folder = save("m/sub/a.md").parent.parent
    (folder / "in.md").symlink_to(folder / "sub/a.md")
    (folder / "out.md").symlink_to(save("private.txt"))
    (folder / "keys.md").symlink_to(save("m/.env"))
    (folder / "loop").symlink_to(folder)
    look = desk.look(at("m/**"))
    assert {item["id"] for item in look.items} == {"m/in.md", "m/sub/a.md"}
    assert look.problems == ["m/out.md is a link that leads out of the folder, and is not read"]
    assert desk.items(at("m/out.md")) == [{"id": "it", "text": "words"}]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("b.json", "{", "not JSON"), ("b.md", b"caf\xe9", "save it as UTF-8"), ("b", "a".encode("utf-16"), "UTF-8")],
)
def test_a_bad_file_is_named_and_hides_no_other(desk, save, name, content, cause):
    save(f"m/{name}", content)
    assert cause in str(desk.failure(at("m")))
    save("m/a.md")
    look = desk.look(at("m"))
    assert (len(look.items), look.complete) == (1, False)
    assert look.problems[0].startswith(f"m/{name}: ") and cause in look.problems[0]


def test_an_empty_folder_is_an_empty_list_and_a_missing_one_a_failure(desk, tmp_path):
    for path in ("m", "m/", "m/*.md", "m/**"):
        assert "No such file" in str(desk.failure(at(path)))
    (tmp_path / "m").mkdir()
    assert [desk.items(at(path)) for path in ("m", "m/", "m/*.md", "m/**")] == [[]] * 4


@pytest.mark.parametrize("name", ["report[1].md", "a*.md", "why?.md"])
def test_a_file_whose_name_looks_like_a_pattern_is_that_file(desk, save, name):
    for other in ("report1.md", "ab.md", "whyx.md"):
        save(other, "other")
    save(name)
    assert desk.items(at(name)) == [{"id": "it", "text": "words"}]


def test_brackets_in_a_folders_name_or_in_a_missing_files_are_brackets(desk, save, tmp_path):
    save("team [old]/m [2027]/[draft] a.md")
    desk.directory = tmp_path / "team [old]"
    for path in ("m [2027]", "m [2027]/*.md", "m [2027]/[draft]*"):
        assert desk.ids(at(path)) == ["m [2027]/[draft] a.md"]
    assert "No such file" in str(desk.failure(at("report[1].csv")))


def test_no_value_of_a_person_gets_into_a_pattern():
    with pytest.raises(ConfigError, match="'path' takes no template"):
        parse_source(at("m/{{ person.github }}/*.md"))


def test_touching_a_file_is_no_news_and_writing_in_it_is(bench, save):
    save("m/a.md", age=900)
    save("m/b.csv", "id,n\n1,5\n", age=900)
    bench.start("""
        sources: {notes: {type: file, path: m}}
        triggers: [{name: t, type: heartbeat, every: 10m, preFilter: notes, message: "{{ item.id }}"}]
    """).run_for("15m")
    save("m/a.md")
    save("m/b.csv", "id,n\n1,5\n")
    bench.run_for("10m")
    assert bench.posts() == []
    save("m/a.md", "more words")
    save("m/b.csv", "id,n\n1,6\n")
    bench.run_for("10m")
    assert sorted(bench.posts()[0].replace("\\", "").split()) == ["m/a.md", "m/b.csv#1"]
