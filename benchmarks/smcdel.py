"""SMCDEL's own files."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, permutations
from pathlib import Path

from benchmarks.harness import Goal, Row, external, pdel_command


def commas(members: Iterable[object]) -> str:
    return ",".join(map(str, members))


def file(atoms: Iterable[int], law: str, observed: Mapping[str, Iterable[int]], *queries: str) -> str:
    observers = [f"  {agent}: {commas(seen)}" for agent, seen in observed.items()]
    return "\n".join([f"VARS {commas(atoms)}", f"LAW {law}", "OBS", *observers, *queries, ""])


def faces(children: range) -> dict[str, list[int]]:
    return {f"child{i}": [j for j in children if j != i] for i in children}


def muddy_children(n: int) -> str:
    """If nobody knows for n - 1 rounds, all are muddy."""
    children = range(1, n + 1)
    nobody_knows = commas(f"~(child{i} knows whether {i})" for i in children)
    rounds = [f"<! OR({commas(children)})>", *[f"<! AND({nobody_knows})>"] * (n - 1)]
    return file(children, "Top", faces(children), "WHERE?", *rounds, "Top")


def drinking_logicians(n: int) -> str:
    """Asked whether all want beer, each says "I don't know", and then the last one knows."""
    logicians = range(1, n + 1)
    all_want = f"AND({commas(logicians)})"
    answers = [f"[! ~ logician{i} knows whether {all_want}]" for i in logicians[:-1]]
    observed = {f"logician{i}": [i] for i in logicians}
    return file(logicians, "Top", observed, "VALID?", *answers, f"logician{n} knows whether {all_want}")


def dining_cryptographers(n: int) -> str:
    """A ring of diners. The first learns whether the agency (atom 0) paid, but not which diner did."""
    diners = range(1, n + 1)
    observed = {f"diner{i}": [i, n + i, n + i % n + 1] for i in diners}
    says = [f"[?! XOR({commas(seen)})]" for seen in observed.values()]
    anonymous = commas(f"~ diner1 knows that {i}" for i in diners[1:])
    claim = f"AND(diner1 knows whether 0, {anonymous})"
    return file(range(2 * n + 1), f"ONEOF({commas(range(n + 1))})", observed, "VALID?", *says, claim)


def chain(n: int) -> str:
    """Messages that may get lost: each adds a level of knowledge, and none makes it common."""
    messages = range(1, n + 1)
    law = f"AND({commas(f'{i + 1} -> {i}' for i in messages[:-1])})"
    deep = "a knows that b knows that " * (n // 2 - 1) + "1"
    observed = {"a": messages[::2], "b": messages[1::2]}
    return file(messages, law, observed, f"VALID? ({n} -> {deep}) & ~ a,b comknow that 1")


def small_queries(n: int) -> str:
    """One for each pair of muddy children: told that one of them is muddy, who sees a clean face knows."""
    children = range(1, n + 1)
    queries = [
        f"VALID? [! {i} | {j}] (~{j} -> child{i} knows that {i})" for i, j in permutations(children, 2)
    ]
    return file(children, "Top", faces(children), *queries)


def sum_and_product(limit: int) -> tuple[str, list[int]]:
    """The numbers in binary, with every pair listed in the law; and the atoms of the pair 4, 13."""
    x, y, total, product = range(1, 8), range(8, 15), range(15, 22), range(22, 34)

    def true_atoms(a: int, b: int) -> list[int]:
        numbers = zip((x, y, total, product), (a, b, a + b, a * b), strict=True)
        return [atom for atoms, number in numbers for bit, atom in enumerate(atoms) if number >> bit & 1]

    states = [true_atoms(a, b) for a, b in combinations(range(2, limit), 2) if a + b <= limit]
    cases = [
        f"AND({commas('~' * (atom not in state) + str(atom) for atom in range(1, 34))})" for state in states
    ]
    pair = f"({commas([*x, *y])})"
    talk = (
        f"<! S knows that ~ P knows whether {pair}> <! P knows whether {pair}> <! S knows whether {pair}> Top"
    )
    law = "OR(" + ",\n".join(cases) + ")"
    return file(range(1, 34), law, {"S": total, "P": product}, "WHERE?", talk), true_atoms(4, 13)


def answers(output: str) -> list[object]:
    """The lines with a truth value or a state, without SMCDEL's colours."""
    return re.findall(r"^(?:\x1b\[\d*m)*(True|False|\[[\d,]*\])$", output, re.MULTILINE)


def rows(scratch: Path) -> Iterator[Row]:
    def row(work: str, text: str, answer: object, goal: Goal | None = None, queries: int = 1) -> Row:
        path = scratch / "model.smcdel.txt"
        path.write_text(text)
        peer = external("SMCDEL", "smcdel", path, read=answers)
        return Row(work, pdel_command("smcdel", path, read=answers), [peer], [answer] * queries, goal)

    twice = Goal(speedup=2, over="SMCDEL", megabytes=2048)
    yield row("3 muddy children", muddy_children(3), [1, 2, 3])
    yield row("80 muddy children", muddy_children(80), [*range(1, 81)])
    yield row("160 muddy children", muddy_children(160), [*range(1, 161)], twice)
    yield row("400 drinking logicians", drinking_logicians(400), True, twice)
    yield row("14 dining cryptographers", dining_cryptographers(14), True, twice)
    yield row("a chain of 400 messages", chain(400), True, twice)
    yield row("1,560 small queries", small_queries(40), True, queries=1560)
    yield row("sum and product, every pair listed", *sum_and_product(100))
