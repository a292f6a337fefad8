"""On SQLite, or on PostgreSQL when TEST_DATABASE_URL is set."""

from datetime import timedelta

import pytest

from bot.sources import sql


@pytest.fixture
def query(db, database_url):
    with db.engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE orders (id INTEGER, total NUMERIC, made TIMESTAMP)")
        connection.exec_driver_sql(
            "INSERT INTO orders VALUES (1, 9.5, '2027-01-04 06:00:00'), (2, 20, '2027-01-04 07:30:00')"
        )
    return lambda text, **keys: {"type": "sql", "url": database_url, "query": text, **keys}


def test_rows_are_items_and_a_lone_row_needs_no_id(desk, query):
    assert desk.items(query("select id, total from orders;")) == [{"id": "1", "total": 9.5}, {"id": "2", "total": 20}]
    assert desk.items(query("-- how many\nSELECT count(*) AS n FROM orders")) == [{"id": "it", "n": 2}]


@pytest.mark.parametrize("since", [":last_run", "{{ last_run }}", "'{{last_run}}'"])
def test_the_times_are_bound(desk, query, clock, since):
    source = query(f"select id from orders where made > {since} and made <= :now")
    look = desk.look(source, last_run=clock.now() - timedelta(hours=1))
    assert (look.items, look.complete) == ([{"id": "2"}], False)


def test_text_in_quotes_stays_text(desk, query):
    [item] = desk.items(query("""select ' :now; {"a":b} 100% it''s' as said /* :x; */"""))
    assert item["said"] == """ :now; {"a":b} 100% it's"""


WRITES = [
    "delete from orders returning id",
    "select 1; commit; delete from orders",
    "with old as (select 1) delete from orders returning id",
    "with gone as (delete from orders returning id) select * from gone",
    "select * into copied from orders",
    "drop table orders",
]


@pytest.mark.parametrize("statement", WRITES)
@pytest.mark.parametrize("screened", [True, False])
def test_nothing_can_be_written_even_past_the_check_of_the_text(desk, db, query, monkeypatch, statement, screened):
    if not screened:
        monkeypatch.setattr(sql, "_statement", lambda text, _: text)
    error = str(desk.failure(query(statement)))
    assert "database said" in error or (screened and "only reads" in error)
    with db.engine.connect() as connection:
        assert connection.exec_driver_sql("select count(*) from orders").scalar() == 2


@pytest.mark.parametrize("statement", ["vacuum into '{}'", "attach '{}' as other"])
def test_sqlite_makes_no_other_file(desk, monkeypatch, statement):
    monkeypatch.setattr(sql, "_statement", lambda text, _: text)
    (desk.directory / "shop.db").touch()
    other = desk.directory / "other.db"
    desk.failure({"type": "sql", "url": "sqlite:///shop.db", "query": statement.format(other)})
    assert not other.exists()


def test_sqlite_is_found_beside_the_config_and_never_created(desk):
    source = {"type": "sql", "url": "sqlite:///shop.db", "query": "select value as id from json_each('[1, 2]')"}
    assert "no database" in str(desk.failure(source))
    assert not (desk.directory / "shop.db").exists()
    (desk.directory / "shop.db").touch()
    assert desk.ids(source) == ["1", "2"]


def test_a_database_that_cannot_refuse_writes_is_not_sent_one(desk):
    source = {"type": "sql", "url": "nosuch://", "query": "select * into copied from orders"}
    assert "says INTO" in str(desk.failure(source))
    assert "not installed" in str(desk.failure(source | {"query": "select 1"}))


ENDLESS = "with recursive n(id) as (select 1 union all select id + 1 from n) "


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENDLESS + "select id from n", "10,000 items"),
        (ENDLESS + "select count(*) from n", "within 1s"),
        ("select id, total as id from orders", "two columns"),
        ("select nope from orders", "nope"),
    ],
)
def test_a_query_that_goes_wrong_is_a_failure(desk, query, text, cause):
    assert cause in str(desk.failure(query(text, timeout="1s")))
