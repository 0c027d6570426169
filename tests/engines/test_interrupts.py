import threading

import pytest

from pdel.engines.diagram import interruptibly


def test_a_worker_that_is_interrupted_as_it_starts_does_no_work(monkeypatch):
    """Left running, it would change the order of the variables under later statements."""
    workers, done = [], []

    def interrupted(thread):
        workers.append(thread)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(threading.Thread, "start", interrupted)
        interruptibly(lambda: done.append(True))
    workers[0].start()
    workers[0].join()
    assert not done
