"""Prints the licences of all that is built into the player.

Run: python3 runtime/notices.py > runtime/third-party.txt
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "aarch64-apple-darwin"]
NAMES = re.compile(r"licen[cs]e|copying|notice|^ofl|^ufl|^hack-regular.txt", re.IGNORECASE)
APACHE_END = "END OF TERMS AND CONDITIONS"


def cargo(*arguments: str) -> str:
    return subprocess.check_output(
        ["cargo", *arguments, "--locked"], cwd=Path(__file__).parent, text=True
    )


def linked_crates() -> set[str]:
    """Each as its name and version. Lua's source comes in through a build script."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    return {" ".join(line.split()[:2]) for line in tree.splitlines() if line}


def licence_texts(folder: Path) -> list[str]:
    files = [it for it in sorted(folder.rglob("*")) if it.is_file() and NAMES.search(it.name)]
    texts = [it.read_text(errors="replace") for it in files if it.suffix not in (".rs", ".svg")]
    # What follows Apache's terms is a template for authors.
    texts = ["".join(it.partition(APACHE_END)[:2]).strip() for it in texts]
    if header := next(folder.glob("lua-5.4*/lua.h"), None):
        source = header.read_text()
        texts.append(source[source.rindex("* Copyright") : source.rindex("\n***")])
    return texts


def main() -> None:
    linked = linked_crates()
    users: dict[str, list[str]] = defaultdict(list)
    texts: dict[str, str] = {}
    print("Riposte's player holds these crates. Cargo fetches each one's source by its name.\n")
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if crate["source"] and (name in linked or crate["name"] == "lua-src"):
            print(f"{name}: {crate['license']}")
            for text in licence_texts(Path(crate["manifest_path"]).parent):
                words = " ".join(text.split())
                texts.setdefault(words, text)
                users[words].append(crate["name"])
    for words, text in texts.items():
        print(f"\n{'=' * 80}\n{', '.join(dict.fromkeys(users[words]))}\n\n{text}")


if __name__ == "__main__":
    main()
