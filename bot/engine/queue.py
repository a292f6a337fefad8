"""Getting runs worked on, through DBOS. Our rows are the truth; a workflow carries only a run's id."""

import time
from collections.abc import Callable, Collection
from datetime import datetime

from dbos import DBOS, DBOSClient, DBOSConfig, EnqueueOptions
from sqlmodel import Session

from bot.engine.lanes import ASKED_FOR
from bot.engine.timer import Timer
from bot.store.database import Database
from bot.store.tables import Run

APPLICATION = "ambient"
VERSION = "1"  # DBOS gives work only to the version that queued it, so this never changes
WORKFLOW = "advance"
# Threads mostly wait for a model or a source. There are enough that hung ones do not hold up the rest.
THREADS = {"ambient": 32, "asked": 16}
POLL_SECONDS = 2.0  # for what other processes queued; this one wakes its queue
REFILL_SECONDS = 0.1  # a workflow keeps its place for a moment after its run, and one look serves all that end in it
PRUNE_BATCH = 500
CONNECTIONS = 5  # its own, beside ours; it holds one only for a query or two

_advance: Callable[[int], None] | None = None


@DBOS.step(name="advance_step")
def _advance_step(run_id: int) -> None:
    if _advance:
        _advance(run_id)


@DBOS.workflow(name=WORKFLOW)
def _advance_workflow(run_id: int) -> None:
    _advance_step(run_id)


def _queue_of(run: Run) -> str:
    return "asked" if run.kind in ASKED_FOR else "ambient"


def _workflow_id(run: Run) -> str:
    return f"{run.id}/{run.turn}"


class Queue:
    """One for each process, as DBOS is."""

    def __init__(self, db: Database, executor: str, advance: Callable[[int], None]) -> None:
        global _advance
        _advance = advance
        config: DBOSConfig = {
            "name": APPLICATION,
            "application_version": VERSION,
            "executor_id": executor,
            "system_database_url": db.url.render_as_string(hide_password=False),
            "sys_db_pool_size": CONNECTIONS,
            "use_listen_notify": False,
            "notification_listener_polling_interval_sec": 30,  # we send no DBOS messages
            "max_executor_threads": sum(THREADS.values()) + 8,
            "log_level": "ERROR",
        }
        DBOS(config=config)
        DBOS.launch()
        for name, threads in THREADS.items():
            DBOS.register_queue(name, worker_concurrency=threads, polling_interval_sec=POLL_SECONDS)
        self._client = DBOSClient(system_database_engine=db.engine, application_name=APPLICATION)
        self._refill = Timer("queue refill", 3600, self._wake_all_soon)
        self._refill.start()

    def enqueue(self, session: Session, run: Run) -> None:
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": _queue_of(run),
            "workflow_id": _workflow_id(run),
            "app_version": VERSION,
        }
        self._client.enqueue_in_transaction(session, options, run.id)

    def wake(self, runs: Collection[Run]) -> None:
        """Call it when their enqueue has committed."""
        for name in {_queue_of(run) for run in runs}:
            DBOS.wake_queue(name)

    def refill(self) -> None:
        """Call it when a run ends. A finished workflow does not wake its queue, so a backlog would wait for a poll."""
        self._refill.wake()

    def _wake_all_soon(self) -> None:
        time.sleep(REFILL_SECONDS)
        for name in THREADS:
            DBOS.wake_queue(name)

    def still_queued(self, runs: Collection[Run]) -> set[int]:
        ids = {_workflow_id(run): run.id for run in runs}
        found = DBOS.list_workflows(workflow_ids=list(ids), status="ENQUEUED", load_input=False, load_output=False)
        return {ids[workflow.workflow_id] for workflow in found}

    def prune(self, before: datetime) -> None:
        """Delete finished workflows, and those that a dead process left pending before this time."""
        finished = {"status": ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]}
        for which in (finished, {"status": ["PENDING"], "end_time": before.isoformat()}):
            while old := DBOS.list_workflows(**which, limit=PRUNE_BATCH, load_input=False, load_output=False):
                DBOS.delete_workflows([workflow.workflow_id for workflow in old])

    def close(self) -> None:
        self._refill.stop()
        DBOS.destroy()
