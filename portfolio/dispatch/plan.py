"""The planner: a pure function from what has happened to what runs next.

Solving and training's replay both call `plan`, so the evaluated policy is the shipped one.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from portfolio.dispatch.policy import Policy

if TYPE_CHECKING:
    from portfolio.dispatch.odds import Odds

FEATURES = "features"

# A slice is lengthened by the time to load the formula. The backup starts, with long enough to
# solve a large formula that needs no search.
LOAD_PER_LITERAL = 0.1e-6
HEAD_START, HEAD_START_PER_LITERAL, HEAD_START_SHARE = 0.02, 0.6e-6, 0.25
CACHED_LITERALS, UNCACHED_COST = 3_000_000, 3  # each further literal counts as this many
LEAST_SLICE = 0.02
GROWTH = 1.5
FEATURE_ALLOWANCE, FEATURE_SHARE = 0.03, 0.15  # of the time spent, which a stage may cost
FEATURE_PATIENCE = 0.5  # a stage that overruns this and twice its share is suspended

# Shares of the time that no prediction takes away. The backup's are of what the others' leave.
BACKUP_SHARE, NOVEL_BACKUP_SHARE, BLIND_BACKUP_SHARE = 0.05, 0.7, 0.7
STRANGERS_SHARE = 0.2
MOST_PROMISED = 0.6  # to specialists and strangers together
BLIND_FAVOUR, MOST_EARNED, LEAST_SHARE = 1.5, 0.85, 0.002  # past the training cutoff


class Slice(NamedTuple):
    name: str
    until: float  # the seconds that it has then run in all
    stage: int = 0  # for the feature stage: how many stages are then bought


class Situation(NamedTuple):
    literals: int
    spent: Mapping[str, float]
    ended: frozenset[str] = frozenset()
    left: float = inf
    cores: int = 1
    stage: int = 0
    odds: Odds | None = None
    unproving: frozenset[str] = frozenset()  # their UNSAT does not count
    refuted: bool = False  # by one of those, so that only a proof is still wanted


def plan(policy: Policy, now: Situation) -> list[Slice]:
    """What runs next, on one core each. Nothing, once every solver has ended."""
    chosen: dict[str, Slice] = {}
    for wish in _wishes(policy, now):
        if wish.until > now.spent.get(wish.name, 0):
            chosen.setdefault(wish.name, wish)
        if len(chosen) == now.cores:
            break
    return list(chosen.values())


def outline(policy: Policy, now: Situation) -> Iterator[Slice]:
    """The slices that follow on one core if none brings an answer, and no feature is bought."""
    now = now._replace(ended=now.ended | {FEATURES}, cores=1)
    while now.left > 0 and (slices := plan(policy, now)):
        name, before = slices[0].name, now.spent.get(slices[0].name, 0)
        seconds = min(slices[0].until - before, now.left)
        yield Slice(name, before + seconds)
        left = 0 if seconds == inf else now.left - seconds
        now = now._replace(spent={**now.spent, name: before + seconds}, left=left)


def backup_of(policy: Policy, now: Situation) -> str | None:
    fit = (name for name in policy.backups if name not in now.ended | now.unproving)
    return next(fit, None)


def _wishes(policy: Policy, now: Situation) -> Iterator[Slice]:
    """Most urgent first. A wish for time that a solver has had already is passed over."""
    out = now.ended | now.unproving if now.refuted else now.ended
    backup = backup_of(policy, now)
    members = policy.members if backup else policy.members + policy.dropped
    live = [name for name in members if name not in out]
    if len(live) <= now.cores:
        yield from (Slice(name, inf) for name in live)
        yield from (Slice(name, inf) for name in policy.dropped if name not in out)
        return
    total = sum(now.spent.values())
    load = LOAD_PER_LITERAL * now.literals
    if backup:
        size = now.literals + (UNCACHED_COST - 1) * max(now.literals - CACHED_LITERALS, 0)
        head_start = min(HEAD_START_PER_LITERAL * size, HEAD_START_SHARE * (total + now.left))
        yield Slice(backup, max(HEAD_START, head_start))
    yield from (Slice(name, seconds + load) for name, seconds in policy.presolvers if name in live)
    yield from _features(policy, now, total)

    promised = _promised_shares(policy, now, [name for name in live if name != backup])
    if now.odds is None or total >= policy.cutoff * now.cores:
        yield from _by_share(_blind_shares(now, promised, live, backup), now)
        return
    floor = NOVEL_BACKUP_SHARE if now.odds.novel else BACKUP_SHARE
    owed = promised | {backup: floor * (1 - sum(promised.values()))} if backup else promised
    for name, share in owed.items():
        if (spent := now.spent.get(name, 0)) < share * total:
            yield Slice(name, max(GROWTH * share * total, spent + LEAST_SLICE + load))
    for name, until in now.odds.ranking(live, backup, now):
        yield Slice(name, min(until, now.spent.get(name, 0) + total + LEAST_SLICE + load))
    yield from _by_share(_blind_shares(now, promised, live, backup), now)


def _features(policy: Policy, now: Situation, total: float) -> Iterator[Slice]:
    """All the stages that are cheap beside the time spent, and beside the time left."""
    budget = min(FEATURE_ALLOWANCE + FEATURE_SHARE * total, now.left / 2)
    bought, cost = now.stage, 0.0
    for stage in policy.stages[now.stage :]:
        if cost + stage.cost(now.literals) > budget:
            break
        bought, cost = bought + 1, cost + stage.cost(now.literals)
    if bought > now.stage and FEATURES not in now.ended:
        solving = total - now.spent.get(FEATURES, 0)
        yield Slice(FEATURES, FEATURE_PATIENCE + 2 * FEATURE_SHARE * solving, bought)


def _promised_shares(policy: Policy, now: Situation, rivals: Sequence[str]) -> dict[str, float]:
    """A specialist that has not given up has found its structure, whatever was forecast."""
    shares = {
        name: share
        for name, share in policy.specialists
        if name in rivals and name not in now.unproving
    }
    strangers = [name for name in policy.strangers if name in rivals]
    shares |= {name: STRANGERS_SHARE / len(strangers) for name in strangers}
    scale = min(1, MOST_PROMISED / sum(shares.values(), 1e-9))
    return {name: scale * share for name, share in shares.items()}


def _blind_shares(
    now: Situation, promised: Mapping[str, float], live: Sequence[str], backup: str | None
) -> dict[str, float]:
    """With no prediction for runs this long, a solver earns time by its chance of a large win."""
    rivals = [name for name in live if name != backup]
    chances, room = dict.fromkeys(rivals, 1.0), 1 - BLIND_BACKUP_SHARE
    if now.odds is not None and backup:
        chances = now.odds.advantages(rivals, backup, now)
        # The odds are squared: a long shot gets next to nothing, and a likely win nearly all.
        theirs = sum(chances.values()) ** 2
        ours = (BLIND_FAVOUR * (1 - sum(chances.values()))) ** 2
        room = min(theirs / (theirs + ours), MOST_EARNED)
    scale = room * (1 - sum(promised.values())) / sum(chances.values(), 1e-9)
    shares = {
        name: max(scale * chance, promised.get(name, LEAST_SHARE))
        for name, chance in chances.items()
    }
    return shares | {backup: max(1 - sum(shares.values()), LEAST_SHARE)} if backup else shares


def _by_share(shares: Mapping[str, float], now: Situation) -> list[Slice]:
    """Fair queueing: first the slice that ends earliest, were all to run at their shares."""
    least = LEAST_SLICE + LOAD_PER_LITERAL * now.literals
    slices = [Slice(name, GROWTH * now.spent.get(name, 0) + least) for name in shares]
    return sorted(slices, key=lambda each: each.until / shares[each.name])
