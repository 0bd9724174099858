"""Running other programs, reading files, and giving up with a reason."""

import json
import re
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

BILLOW = Path(__file__).resolve().parents[2]


class CannotCheck(Exception):
    """Something stands in the way of a verdict. It is never taken for a pass."""


def output_of(command: list[str | Path]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        raise CannotCheck(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        errors = re.findall(r'"name": "([^"]*)"[^}]*"error_message": "(.*)"', done.stdout)
        details = "".join(f"{name}: {message}\n" for name, message in errors) or done.stdout[-4000:] + done.stderr
        raise CannotCheck(f"{Path(command[0]).name} failed:\n{details.strip()}")
    return done.stdout


def read_file(path: Path, parse: Callable[[str], Any] = json.loads) -> Any:
    try:
        return parse(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise CannotCheck(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise CannotCheck(f"{path}: {error}") from error


def run(main: Callable[[], int]) -> NoReturn:
    """Python's own status for an exception is 1, which here means a regression."""
    try:
        sys.exit(main())
    except (CannotCheck, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
    except Exception:
        traceback.print_exc()
    sys.exit(2)
