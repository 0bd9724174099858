"""Finds the counts to compare with: a baseline's own, or those of an earlier revision under the local compiler."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import builds
import counts
import measure
from builds import Build
from counts import Counts, Plan
from rows import Asset, Rows
from tools import BILLOW, CannotCheck


@dataclass(frozen=True)
class Reference:
    counts: Counts
    source: str  # For the reader.
    recorded: bool = False  # Whether it is a baseline, which can be rewritten.


def of_revision(revision: str, build: Build, rows: Rows) -> Reference:
    """Leaves out the workloads that the revision lacks."""
    earlier = builds.revision(revision, like=build)
    known = {name.rpartition("/")[0] for name in measure.benchmarks(earlier.bench)}
    workloads = [row if f"{row.name}/billow_scalar" in known else replace(row, vector_floor=0)
                 for row in rows.workloads if f"{row.name}/billow" in known]
    if not workloads and not rows.assets:
        raise CannotCheck(f"revision {revision} has none of the rows of {rows.path}")
    try:
        runs = counts.plan(earlier, replace(rows, workloads=workloads), with_scalar=False)
        found = counts.count(earlier, runs).counts
    except CannotCheck as error:
        raise CannotCheck(f"in revision {revision}: {error}") from error
    return Reference(found, f"revision {revision}, built with {earlier.toolchain()}")


def last_commit(path: Path) -> str:
    """The commit that last changed a file, or nothing if git does not track it."""
    if not builds.repository_of(path.parent):
        return ""
    commit, *parents = builds.git(path.parent, "log", "-1", "--format=%H %P", "--", path.name).split() or [""]
    # The oldest commit of a shallow clone seems to have changed every file.
    if commit and not parents and builds.git(path.parent, "rev-parse", "--is-shallow-repository") == "true":
        raise CannotCheck(f"this clone is too shallow to tell what recorded {path}. Run: git fetch --unshallow")
    return commit


def is_kept_with_billow(baseline: Path) -> bool:
    """Whether one history has both: Billow's own, or a studio's that holds a copy of Billow."""
    repository = builds.repository_of(baseline.parent)
    if not repository or repository != builds.repository_of(BILLOW):
        return False
    return bool(builds.git(baseline.parent, "ls-files", "--", baseline.name))


def billow_commit(baseline: Path) -> str:
    """What a new baseline must note. A shared history says it better, since that survives a rebase."""
    return builds.commit_of("HEAD") if builds.repository_of(BILLOW) and not is_kept_with_billow(baseline) else ""


def as_recorded(asset: Asset, baseline: Path, commit: str, scratch: Path) -> Asset:
    """The row with its file as it was then. A file that git did not keep stays, and its baked bytes speak for it."""
    file = asset.file.resolve()
    same_repository = commit and builds.repository_of(file.parent) == builds.repository_of(baseline.parent)
    if not same_repository or not builds.git(file.parent, "ls-tree", commit, "--", file.name):
        return asset
    folder = scratch / f"{len(list(scratch.iterdir()))}"
    builds.unpack(file.parent, commit, folder)
    return replace(asset, file=folder / file.name)


def check_rows(recorded: Counts, baseline: Path, rows: Rows, runs: Plan) -> None:
    """Only x86-64 with AVX2 counts SSE2 beside its best backend, so those rows may differ between machines."""
    had = {name for name in recorded.frames() if "/billow/" in name}
    has = {name for name in counts.frame_names(runs) if "/billow/" in name}
    if had != has:
        parts = [f"{verb} {', '.join(sorted(names))}"
                 for verb, names in (("lacks", has - had), ("has", had - has)) if names]
        raise CannotCheck(f"{baseline} is for other rows than {rows.path}: it {', and '.join(parts)}. "
                          "Record it again with --rewrite-baseline")


def of_baseline(baseline: Path, build: Build, rows: Rows, runs: Plan) -> Reference:
    recorded = counts.read(baseline)
    check_rows(recorded, baseline, rows, runs)
    if recorded.toolchain == build.toolchain():
        return Reference(recorded, f"{baseline.name}, for {recorded.toolchain}", recorded=True)

    mismatch = f"{baseline} is for {recorded.toolchain}, not {build.toolchain()}"
    try:
        commit = last_commit(baseline)
        revision = commit if commit and is_kept_with_billow(baseline) else recorded.billow
        if not revision:
            raise CannotCheck("there is no history to say which revision of Billow recorded it")
        with tempfile.TemporaryDirectory() as scratch:
            assets = [as_recorded(asset, baseline, commit, Path(scratch)) for asset in rows.assets]
            found = of_revision(revision[:12], build, replace(rows, assets=assets))
    except CannotCheck as error:
        raise CannotCheck(f"{mismatch}, and {error}") from error
    if lacking := counts.frame_names(runs) - found.counts.frames():
        raise CannotCheck(f"{mismatch}, and revision {revision[:12]}, which recorded it, lacks {min(lacking)}")
    found.counts.baked_bytes = recorded.baked_bytes  # They do not depend on the compiler.
    untracked = "".join(f"; git does not have {asset.file.name} as it was" for asset in assets if asset in rows.assets)
    return replace(found, source=f"{found.source}, since {baseline.name} is for {recorded.toolchain}{untracked}")
