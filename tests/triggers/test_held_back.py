def test_a_digest_carries_what_was_held_once(bench):
    bench.start(
        """
        attention: {quietHours: "22:00-09:00"}
        triggers:
          - {name: night, type: cron, schedule: "30 8 * * *", message: Backup done}
          - {name: digest, type: cron, schedule: "45 8 * * *", sources: [], prompt: Brief me., urgent: true}
        """,
        slack=True,
        AMBIENT_OWNER="UOWNER",
    ).run_until("11:00")
    [post] = bench.slack.messages()
    assert post.visible.count("Backup done") == 1
