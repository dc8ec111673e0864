"""The folders in which the engines work. They lie beside the corpus and outlast a campaign, so that
AFL++ can resume, and so that nothing is lost when a campaign is killed. A run locks its folder."""
import contextlib
import fcntl
import itertools
import socket
from pathlib import Path
from typing import Iterator

from .engines import end_strays


def home(corpus: Path) -> Path:
    """This machine's part. Below it are SANITIZER/TARGET/ENGINE-NUMBER."""
    return corpus / "engines" / socket.gethostname()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[bool]:
    """Whether the folder is ours now. It is not if a run of this or another campaign is using it."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
            return
        end_strays(folder)
        yield True


@contextlib.contextmanager
def first_free(parent: Path, engine: str) -> Iterator[Path]:
    for number in itertools.count():
        with locked(parent / f"{engine}-{number}") as ours:
            if ours:
                yield parent / f"{engine}-{number}"
                return


def with_failures(corpus: Path) -> set[tuple[str, str]]:
    """The sanitizers and targets for which an engine has saved a failure that is not yet recorded."""
    patterns = ["*/*/*/artifacts/*", "*/*/afl/*/crashes*/id:*", "*/*/afl/*/hangs*/id:*"]
    below = [path.relative_to(home(corpus)).parts for pattern in patterns for path in home(corpus).glob(pattern)]
    return {(parts[0], parts[1]) for parts in below}
