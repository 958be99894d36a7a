"""The sentences that a comparison stores beside its numbers."""

from sigaudit.report.wording import no_verdict, with_interval
from sigaudit.results.base import nan_if_none
from sigaudit.results.compare import Contest, Contests
from sigaudit.results.grounds import TooManyFailures


def worded_contests(contests: Contests, failures: TooManyFailures | None) -> Contests:
    def worded(contest: Contest) -> Contest:
        return contest.worded(no_verdict(failures) if failures else _winner(contest))

    combined = contests.combined and worded(contests.combined)
    return Contests(genes=worded(contests.genes), combined=combined)


def _winner(contest: Contest) -> str:
    lead = contest.differences[0]  # of the winner over the second best
    claimed, honest = nan_if_none(contest.winner_c), nan_if_none(contest.picking_c)
    ahead = "clearly ahead of" if nan_if_none(lead.low) > 0 else "not clearly ahead of"
    # The difference of the printed figures, so that the sentence adds up.
    cost = round(claimed, 3) - round(honest, 3)
    price = f"{cost:.3f}" if cost > 0.0005 else "nothing here"
    return (
        f"The best honest C is {claimed:.3f}, from {lead.first}, which is {ahead} {lead.second} "
        f"({with_interval(lead, '+.3f')}). With the choice of recipe also repeated in every fold, "
        f"C is {honest:.3f}, so picking it costs {price}."
    )
