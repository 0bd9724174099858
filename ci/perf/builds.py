"""Builds of billow_bench, from the working tree or from git's history."""

import os
import platform
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tools import BILLOW, CannotCheck, output_of

BENCH_ONLY = ["-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release", "-DBILLOW_CORE_ONLY=ON", "-DBILLOW_BUILD_BENCH=ON"]


def cpu_has(*features: str) -> bool:
    return set(features) <= set(Path("/proc/cpuinfo").read_text().split())


def counted_backend() -> str:
    """The best that Billow can choose under Valgrind, which hides AVX-512."""
    if platform.machine() == "aarch64":
        return "neon"
    return "avx2" if cpu_has("avx2", "bmi2") else "sse2"


def has_avx512() -> bool:
    return cpu_has("avx512f", "avx512bw", "avx512dq", "avx512vl")


@dataclass(frozen=True)
class Build:
    folder: Path

    @property
    def bench(self) -> Path:
        return self.folder / "billow_bench"

    def setting(self, name: str) -> str:
        return str(re.findall(rf"^{name}:\w+=(.*)", (self.folder / "CMakeCache.txt").read_text(), re.MULTILINE)[0])

    def toolchain(self) -> str:
        """What the instruction counts depend on, besides the code."""
        facts = max(self.folder.glob("CMakeFiles/*/CMakeCCompiler.cmake")).read_text()
        name, version = (re.findall(rf'CMAKE_C_COMPILER_{fact} "(.*)"', facts)[0] for fact in ("ID", "VERSION"))
        return ", ".join(filter(None, [f"{name} {version}", counted_backend(), self.setting("CMAKE_C_FLAGS").strip()]))


def compile_bench(folder: Path, configure: list[str | Path]) -> Build:
    output_of(["cmake", "-B", folder, *configure])
    output_of(["cmake", "--build", folder, "--target", "billow_bench"])
    return Build(folder)


def compiler_folder() -> Path:
    """CMake keeps a tree's first compiler whatever CC says, so each compiler has trees of its own."""
    return BILLOW / "build/perf" / re.sub(r"[^\w.+-]", "_", os.environ.get("CC") or "default")


def can_count(folder: Path) -> bool:
    """A peer's adapter is built for the host's CPU, and Valgrind cannot run AVX-512."""
    commands = folder / "compile_commands.json"
    return commands.exists() and not re.search(r"-march=native .*\.cpp", commands.read_text())


def working_tree() -> Build:
    """The release preset's tree saves a build, where there is one."""
    print("Building billow_bench", file=sys.stderr)
    if not os.environ.get("CC") and can_count(BILLOW / "build/release"):
        return compile_bench(BILLOW / "build/release", ["-S", BILLOW, "--preset", "release"])
    return compile_bench(compiler_folder() / "working", ["-S", BILLOW, *BENCH_ONLY])


def git(folder: Path, *arguments: str | Path) -> str:
    return output_of(["git", "-C", folder, *arguments]).strip()


def repository_of(folder: Path) -> Path | None:
    try:
        return Path(git(folder, "rev-parse", "--show-toplevel"))
    except CannotCheck:
        return None


def commit_of(revision: str) -> str:
    try:
        return git(BILLOW, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    except CannotCheck as error:
        advice = "In a shallow clone, run: git fetch --unshallow"
        raise CannotCheck(f"{BILLOW} has no revision {revision}. {advice}") from error


def unpack(folder: Path, commit: str, target: Path) -> None:
    """Writes a folder of a repository as it was at a commit. The target is whole or absent."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        archive, files = Path(scratch, "files.tar"), Path(scratch, "files")
        git(folder, "archive", "--output", archive, commit)
        files.mkdir()
        output_of(["tar", "-xf", archive, "-C", files])
        files.rename(target)


def revision(name: str, like: Build | None = None) -> Build:
    """`like` lends its compilers and flags."""
    commit = commit_of(name)
    source = compiler_folder() / commit
    if not source.exists():
        unpack(BILLOW, commit, source)
    print(f"Building billow_bench as of {name}", file=sys.stderr)
    settings = [f"CMAKE_{language}_{what}" for language in ("C", "CXX") for what in ("COMPILER", "FLAGS")]
    lent = [f"-D{setting}={like.setting(setting)}" for setting in settings] if like else []
    return compile_bench(source / "build", ["-S", source, *BENCH_ONLY, *lent])
