"""Time sigaudit beside its peers, on the same data and one thread each, and compare their answers.

python benchmarks/speed [--only WORD ...] [--peer NAME=PROGRAM ...]

It needs the demo extra and, to install the peers in .peers, micromamba. It prints Markdown.
"""

import argparse
import tempfile
from pathlib import Path

from threadpoolctl import threadpool_limits

from alone import alone
from cases import cases
from environments import Peers
from scale import scale
from timing import duration, timed


def side_by_side(case, peers):
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        folder = Path(name)
        ours, answer = timed(case.job, once=case.once)
        case.write(folder)
        found = {
            peer: result
            for peer in case.peers
            if (result := peers.run(peer, case.key, folder, case.data.x.shape))
        }
    cells = []
    for peer, (theirs, expected) in sorted(found.items(), key=lambda item: item[1][0]):
        ratio = theirs * case.scale() / ours
        text = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"
        if expected is None:
            cells.append(f"{peer} over {text}")
            continue
        gap = abs(answer - expected[: len(answer)]).max()
        cells.append(f"{peer} {text} ({gap:.0e}{'' if gap <= case.tolerance else ', DIFFERS'})")
    cells += [f"{peer} not installed" for peer in case.peers if peer not in found]
    return case.work, case.data.name, duration(ours), "; ".join(cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=[], help="keys of cases, alone or scale")
    parser.add_argument("--peer", nargs="+", default=[], help="an Rscript or Python that has it")
    options = parser.parse_args()
    peers = Peers(dict(text.split("=", 1) for text in options.peer))

    def wanted(key):
        return not options.only or key in options.only

    def rows():
        yield from (side_by_side(case, peers) for case in cases(wanted))
        yield from alone() if wanted("alone") else ()
        yield from scale() if wanted("scale") else ()

    print("| Work | Patients × genes | Time | Times faster than (largest difference) |")
    print("|---" * 4 + "|")
    for row in rows():
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
