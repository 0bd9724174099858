"""Finds the kernels in billow_bench. Areas reuse the names of static functions, so a kernel is known by its address."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from tools import CannotCheck, output_of

SYMBOL = re.compile(r"^([0-9a-f]+) (.).{5}([Ff]) (\S+)\t([0-9a-f]+) +(?:\.hidden )?(\S*)$", re.MULTILINE)


@dataclass(frozen=True)
class Symbol:
    file: str  # The source's bare name, or nothing for a global.
    name: str
    address: int
    size: int


@dataclass(frozen=True)
class Kernel:
    name: str  # As "cloth/step".
    address: int
    size: int
    is_entry: bool  # Global or in a table, as against a helper that the compiler chose not to inline.


def without_clone_suffix(symbol: str) -> str:
    return re.split(r"[.']", symbol)[0]


def functions_by_file(binary: Path) -> list[list[Symbol]]:
    """The globals, and then the static functions of each source."""
    files: list[list[Symbol]] = [[]]
    file = ""
    for address, binding, kind, where, size, name in SYMBOL.findall(output_of(["objdump", "--syms", binary])):
        if kind == "f":
            file = name
            files.append([])
        elif where == ".text":
            is_static = binding == "l" and not name.startswith("blwi_")  # Linking makes hidden globals local.
            files[-1 if is_static else 0].append(Symbol(file * is_static, name, int(address, 16), int(size, 16)))
    return files


def table_offsets(unit: Path) -> set[int]:
    listing = output_of(["objdump", "--reloc", unit])
    tables = "".join(re.findall(r"FOR \[\.data\.rel\.ro.*?\n\n", listing, re.DOTALL))
    return {int(offset or "0", 16) for offset in re.findall(r" \.text(?:\+(\w+))?$", tables, re.MULTILINE)}


def place(unit: Path, linked: list[list[Symbol]]) -> list[tuple[Symbol, bool]]:
    """Where the linker put an object file's functions, and whether each is an entry."""
    def shape(symbol: Symbol) -> tuple[str, str, int]:
        return symbol.file, symbol.name, symbol.size

    placed = []
    offsets = table_offsets(unit)
    for own in filter(None, functions_by_file(unit)):
        entries = {shape(symbol): not symbol.file or symbol.address in offsets for symbol in own}
        matches = [file for file in linked if entries.keys() <= set(map(shape, file))]
        if len(matches) > 1:
            raise CannotCheck(f"the functions of {unit} cannot be told from another file's in billow_bench")
        found = [symbol for file in matches for symbol in file if shape(symbol) in entries]
        placed += [(symbol, entries[shape(symbol)]) for symbol in found]
        # The linker leaves out a file that no benchmark needs. Its kernels take no room, and so are never run.
        placed += [(replace(symbol, size=0), entries[shape(symbol)]) for symbol in own if not found]
    return placed


def area_of(unit: Path) -> str:
    """Its folder in simd/. Release 1.0 has no folders there, and begins the file's name with the area."""
    return unit.parent.name if unit.parent.name != "simd" else re.split(r"[_.]", unit.name)[0]


def find(program: Path, units: list[Path]) -> list[Kernel]:
    """The functions of some object files. Where two files of an area share a name, the file is named too."""
    linked = functions_by_file(program)
    found = [(unit, without_clone_suffix(symbol.name), symbol, is_entry)
             for unit in units for symbol, is_entry in place(unit, linked)]
    uses = Counter((area_of(unit), name) for unit, name in {(unit, name) for unit, name, _, _ in found})
    kernels = []
    for unit, name, symbol, is_entry in found:
        file = f"{unit.name.partition('.')[0]}/" if uses[area_of(unit), name] > 1 else ""
        kernels.append(Kernel(f"{area_of(unit)}/{file}{name}", symbol.address, symbol.size, is_entry))
    return kernels


def of_tier(build: Path, tier: str) -> list[Kernel]:
    """Ninja is asked for the object files, since their folder keeps those of sources that are gone."""
    commands = output_of(["ninja", "-C", build, "-t", "commands", f"billow_{tier}"])
    return find(build / "billow_bench", [build / unit for unit in re.findall(r" -o (\S+\.o) ", commands)])
