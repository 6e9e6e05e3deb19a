"""Runs Debian's PostgreSQL, with its default settings, for as long as one broker needs it."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

USER = "bench"


@dataclass(frozen=True)
class Database:
    url: str
    password: str

    def dragoman_table(self) -> str:
        return f'[store]\ntype = "jdbc"\nurl = "{self.url}"\nuser = "{USER}"\npassword = "{self.password}"\n'

    def url_with_login(self) -> str:
        return f"{self.url}?user={USER}&password={self.password}"


@contextmanager
def running_postgres(port: int) -> Iterator[Database]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if not programs:
        raise RuntimeError("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    account = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    database = Database(f"jdbc:postgresql://127.0.0.1:{port}/postgres", secrets.token_hex(16))
    # Not in the cache, which that account may be unable to reach, nor in /tmp, which may be memory.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:

        def run(program: str, *arguments: str) -> None:
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=account, stdout=subprocess.DEVNULL, check=True)

        Path(folder, "password").write_text(database.password)
        if account:
            shutil.chown(folder, account)
        run("initdb", "-N", "-U", USER, "--auth=scram-sha-256", "--pwfile=password")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        try:
            yield database
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
