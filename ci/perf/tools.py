"""Running other programs, and giving up with a reason."""

import re
import subprocess
from pathlib import Path


class CannotCheck(Exception):
    """Something stands in the way of a verdict. It is never taken for a pass."""


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        errors = re.findall(r'"name": "([^"]*)"[^}]*"error_message": "([^"]*)"', done.stdout)
        details = "".join(f"{name}: {message}\n" for name, message in errors)
        raise CannotCheck(f"{Path(command[0]).name} failed:\n{details or done.stderr or done.stdout}")
    return done.stdout
