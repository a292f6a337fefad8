import pytest


def config(routine="pre_meeting", keys=""):
    return f"""
        sources: {{team: {{type: ics, url: "${{WEB}}/team.ics"}}}}
        triggers: [{{name: meetings, type: calendar, source: team, routine: {routine}, {keys}}}]
    """


def event(uid, start, *lines):
    times = f"DTSTART:20270104T{start}00Z", "DURATION:PT30M"
    return "\r\n".join(["BEGIN:VEVENT", f"UID:{uid}", f"SUMMARY:{uid}", *times, *lines, "END:VEVENT"])


ALL_DAY = "BEGIN:VEVENT\r\nUID:off\r\nSUMMARY:Holiday\r\nDTSTART;VALUE=DATE:20270104\r\nEND:VEVENT"


@pytest.fixture
def calendar(bench):
    def publish(*events):
        bench.web.route("/team.ics", text="\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *events, "END:VCALENDAR"]))

    return publish


def times(bench):
    return [f"{message.created_at:%H:%M}" for message in bench.messages("post")]


def test_a_prep_goes_out_at_its_time_however_seldom_it_polls(bench, calendar):
    calendar(event("Board", "1007"), event("Dropped", "1100", "STATUS:CANCELLED"), ALL_DAY)
    bench.start(config(keys="every: 30m")).run_until("23:00")
    assert times(bench) == ["09:52"] and len(bench.model.requests) == 1


def test_a_moved_meeting_moves_its_prep(bench, calendar):
    calendar(event("Board", "1000"))
    bench.start(config(keys="every: 10m")).run_until("09:30")
    calendar(event("Board", "1400"))
    bench.run_until("16:00")
    assert times(bench) == ["13:45"]


def test_no_prep_after_its_meeting_began(bench, calendar):
    calendar(event("Board", "1000"))
    bench.start(config()).restart(at="10:01").run_for("5m")
    assert not bench.messages()


def test_a_prep_that_slack_took_too_long_over_is_not_sent(bench, calendar):
    calendar(event("Board", "0820"))
    bench.start(config(), slack=True, AMBIENT_OWNER="UOWNER")
    fault = bench.slack.fail("chat.postMessage", "service_unavailable", times=None)
    bench.run_until("08:21")
    fault.release()
    bench.run_for("1h")
    assert "undelivered" in bench.outcomes() and not bench.slack.messages(containing="stand-in model")


def test_a_prep_goes_plain_when_the_money_is_gone(bench, calendar):
    calendar(event("Board", "0900", "LOCATION:Room 4"))
    bench.start(config(keys="every: 10m"), AMBIENT_DAILY_CAP_USD="0").run_until("09:00")
    assert times(bench) == ["08:45"] and "09:00–09:30 **Board** (Room 4)" in bench.posts()[0]


@pytest.mark.parametrize(("routine", "at"), [("morning_brief", "08:30"), ("follow_up", "18:00")])
def test_a_day_with_no_meetings_costs_nothing(bench, calendar, routine, at):
    calendar(event("Board", "1000"), ALL_DAY)
    bench.write("Always mention the parking.", "HEARTBEAT.md")
    bench.start(config(routine, f"at: '{at}'"), HEARTBEAT_INTERVAL="86400000").run_for("3d")
    (request,) = bench.model.requests
    assert times(bench) == [at] and "Board" in request.prompt and "Holiday" not in request.prompt
    assert "Always mention the parking." in request.text


def test_a_prep_is_not_held_past_its_meeting_by_quiet_hours(bench, calendar):
    calendar(event("Standup", "0900"))
    bench.start(config() + "    attention: {quietHours: '22:00-10:00'}").run_until("11:00")
    assert [f"{message.sent_at:%H:%M}" for message in bench.messages("post")] == ["08:45"]
