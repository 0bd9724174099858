"""Lists what a release's headers declare and today's lack, or declare otherwise. Run it through ci/compat.sh."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Each public name, as "field blw_batch.now", and all that a program may rely on about it.
Api = dict[str, str]


def is_public(name: str) -> bool:
    """A name that ends in an underscore serves the headers' own macros."""
    return name.lower().startswith("blw_") and not name.endswith("_") and not name.startswith("BLW_VERSION_")


def output_of(command: list[str], source: str = "") -> str:
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


class Declarations:
    """The graph of declarations and types that CastXML makes of a header."""

    def __init__(self, include: Path, header: str) -> None:
        castxml = ["castxml", "--castxml-output=1", "-xc", "-std=c11", f"-I{include}", "-o", "/dev/stdout"]
        self.nodes = {n.attrib["id"]: n for n in ElementTree.fromstring(output_of([*castxml, str(include / header)]))}

    def spell(self, type_id: str) -> str:
        """Sees through Billow's typedefs, but not through size_t and its like, which differ between platforms."""
        node = self.nodes[type_id]
        name = node.get("name", "")
        match node.tag:
            case "Typedef" if not is_public(name):
                return name
            case "Typedef" | "ElaboratedType":
                return self.spell(node.attrib["type"])
            case "PointerType":
                return f"{self.spell(node.attrib['type'])}*"
            case "CvQualifiedType":
                return " ".join([self.spell(node.attrib["type"]), *(q for q in ("const", "volatile") if node.get(q))])
            case "ArrayType":
                return f"{self.spell(node.attrib['type'])}[{int(node.get('max') or -1) + 1 or ''}]"
            case "Function" | "FunctionType":
                parameters = (self.spell(each.attrib["type"]) if each.tag == "Argument" else "..." for each in node)
                return f"{self.spell(node.attrib['returns'])}({', '.join(parameters)})"
            case "FundamentalType":
                return name
        return f"{node.tag.lower()} {name}".strip()

    def fields(self, owner: str, record: Element) -> Api:
        """A field's position counts, since initialisers may go by it."""
        found = {}
        members = (self.nodes[member] for member in record.get("members", "").split())
        for position, field in enumerate(member for member in members if member.tag == "Field"):
            name = f"{owner}.{field.get('name') or position}"
            bits = f":{field.get('bits')}" if field.get("bits") else ""
            found[f"field {name}"] = f"{self.spell(field.attrib['type'])}{bits} at position {position}"
            inner = field
            while "type" in inner.attrib and inner.tag != "Typedef":
                inner = self.nodes[inner.attrib["type"]]
            if not inner.get("name"):
                found |= self.fields(name, inner)
        return found

    def api(self) -> Api:
        found: Api = {}
        for node_id, node in self.nodes.items():
            name = node.get("name", "")
            if node.tag == "Enumeration":
                values = {each.attrib["name"]: each.attrib["init"] for each in node}
                found |= {f"enumerator {each}": value for each, value in values.items() if is_public(each)}
            elif not is_public(name):
                continue
            elif node.tag == "Function":
                found[f"function {name}"] = self.spell(node_id)
            elif node.tag == "Variable":
                found[f"constant {name}"] = self.spell(node.attrib["type"])
            elif node.tag == "Typedef":
                found[f"type {name}"] = self.spell(node_id)
            elif node.tag in ("Struct", "Union"):
                found |= self.fields(name, node)
        return found


def macros(include: Path, header: str) -> Api:
    """What a plain macro expands to, and how many arguments another takes: its body is free to change."""
    preprocess = ["cc", "-E", "-P", "-xc", "-std=c11", f"-I{include}", "-include", header, "-"]
    found, plain = {}, []
    for name, parameters in re.findall(r"^#define (\w+)(\(.*?\))?", output_of([*preprocess, "-dM"]), re.MULTILINE):
        if is_public(name) and parameters:
            found[f"macro {name}"] = "a function of " + re.sub(r"\w+", "_", parameters)
        elif is_public(name):
            plain.append(name)
    expanded = output_of(preprocess, "".join(f'"{name}" {name}\n' for name in plain))
    return found | {f"macro {n}": value.strip() for n, value in re.findall(r'^"(\w+)"(.*)', expanded, re.MULTILINE)}


def api_of(include: Path, header: str) -> Api:
    return Declarations(include, header).api() | macros(include, header)


def breaks(released: Path, present: Path) -> list[str]:
    """Each header is read alone, since a program may include just that one."""
    headers = sorted(str(path.relative_to(released)) for path in released.rglob("*.h"))
    found = {} if headers else {"": f"{released} has no headers"}
    for header in headers:
        if not (present / header).exists():
            found[header] = f"{header} is gone"
            continue
        now = api_of(present, header)
        for name, was in api_of(released, header).items():
            if name not in now:
                found.setdefault(name, f"{name} is gone from {header}")
            elif now[name] != was:
                found.setdefault(name, f"{name} was {was}, and is {now[name]}")
    return list(found.values())


if __name__ == "__main__":
    sys.exit("\n".join(breaks(Path(sys.argv[1]), Path(sys.argv[2]))) or 0)
