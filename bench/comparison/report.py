"""Combines rounds, compares brokers and prints the tables."""

import statistics

from .scenarios import Scenario

FAULTS = ("lost", "duplicated", "out_of_order", "corrupt", "unconfirmed")

Row = dict[str, object]


def has_figures(row: Row) -> bool:
    return "error" not in row and "unsupported" not in row


def combine(rounds: list[Row]) -> Row:
    """Medians of the figures and sums of the faults. One failed round fails them all."""
    for row in rounds:
        if not has_figures(row):
            return row
    return {key: (sum if key in FAULTS else statistics.median)([row[key] for row in rounds]) for key in rounds[0]}


def add_ratio(scenario: Scenario, rows: list[Row]) -> None:
    """Gives Dragoman's row its lead over the best peer that makes the same promise; above 1 is better."""
    measured = [row for row in rows if has_figures(row)]
    ours = next((row for row in measured if row["broker"] == "dragoman"), None)
    peers = [row for row in measured if row is not ours and row["like_for_like"]]
    if ours and peers:
        higher_wins = scenario.figure == "msg_per_s"
        best = (max if higher_wins else min)(peers, key=lambda row: row[scenario.figure])
        mine, theirs = ours[scenario.figure], best[scenario.figure]
        ratio = mine / max(theirs, 1e-3) if higher_wins else theirs / max(mine, 1e-3)
        ours |= {"best_peer": best["broker"], "ratio": ratio}


def print_table(title: str, rows: list[Row]) -> None:
    hidden = {"scenario", "broker", "like_for_like", "error", "unsupported", "ratio", "best_peer", *FAULTS}
    columns = list(dict.fromkeys(key for row in rows for key in row if key not in hidden))
    print(f"\n{title:20}" + "".join(f"{key:>{len(key) + 3}}" for key in columns))
    for row in rows:
        cells = [f"{row[key]:>{len(key) + 3},.{0 if row[key] >= 100 else 2}f}" for key in columns if key in row]
        notes = [f"{row[fault]} {fault}" for fault in FAULTS if row.get(fault)]
        notes += [f"FAILED: {row['error']}"] if "error" in row else []
        notes += [f"does not speak {row['unsupported']}"] if "unsupported" in row else []
        notes += [] if row["like_for_like"] else ["not like for like"]
        notes += [f"{row['ratio']:.2f}x {row['best_peer']}"] if "ratio" in row else []
        print(f"  {row['broker']:18}{''.join(cells)}  {', '.join(notes)}".rstrip(), flush=True)
