"""The solver's jitted loops.

`shoe` is ten counts with the upcard removed and the hand's own cards still in; `step` is what
drawing a card takes from its count. The hole card is treated as drawn last, which changes no
chance. A value here counts what a dealer natural takes only if `exposed` (there is no hole card);
otherwise it is joint with "no dealer natural", and the caller conditions on that.
"""

import numpy as np

from bjnb._exact.dealer import TERMS_AT_ONCE, Dealer
from bjnb._hands import BUST, CHILD, COUNTS, HANDS, ONE_CARD, ROW_START, SIZE, TOTAL
from bjnb._jit import Flags, Floats, Ints, kernel
from bjnb._rules import DOUBLE, HIT

TIE = 1e-12  # Values closer than this are equal but for rounding.
LANES = 64  # Shoes worked on side by side, so that the inner loops vectorise.
MOST_DRAWS = 13


@kernel(fastmath={"contract"})
def dealer_totals(shoes: Floats, step: int, dealer: Dealer) -> Floats:
    """For shoes[n, 10], the chances[n, 5] that the dealer ends on 17 to 21, naturals aside."""
    chances = np.empty((len(shoes), 5))
    left = np.zeros((10, LANES))
    products = np.ones((len(dealer.products), LANES))
    per_order = np.ones((MOST_DRAWS + 1, LANES))
    size, group_sum, sums = np.zeros(LANES), np.zeros(LANES), np.zeros((5, LANES))

    for start in range(0, len(shoes), LANES):
        used = min(LANES, len(shoes) - start)
        for lane in range(used):
            size[lane] = 0.0
            for rank in range(10):
                left[rank, lane] = shoes[start + lane, rank]
                size[lane] += shoes[start + lane, rank]
        for drawn in range(dealer.groups[:, 1].max()):
            for lane in range(LANES):
                cards = max(size[lane] - step * drawn, 1.0)
                per_order[drawn + 1, lane] = per_order[drawn, lane] / cards
        for i in range(1, len(products)):
            earlier, rank, held = (
                dealer.products[i, 0],
                dealer.products[i, 1],
                dealer.products[i, 2],
            )
            made, source, count, gone = products[i], products[earlier], left[rank], step * held
            for lane in range(LANES):
                made[lane] = source[lane] * (count[lane] - gone)

        sums[:] = 0.0
        begin = 0
        for group in range(len(dealer.groups)):
            total, drawn, end = (
                dealer.groups[group, 0],
                dealer.groups[group, 1],
                dealer.groups[group, 2],
            )
            group_sum[:] = 0.0
            for term in range(begin, end, TERMS_AT_ONCE):
                for lane in range(LANES):
                    partial = group_sum[lane]
                    for offset in range(TERMS_AT_ONCE):
                        i = np.uint64(term + offset)
                        low, high = dealer.factors[i, 0], dealer.factors[i, 1]
                        partial += dealer.orderings[i] * products[low, lane] * products[high, lane]
                    group_sum[lane] = partial
            for lane in range(LANES):
                sums[total, lane] += group_sum[lane] * per_order[drawn, lane]
            begin = end
        for lane in range(used):
            for total in range(5):
                chances[start + lane, total] = sums[total, lane]
    return chances


@kernel()
def _standing(shoes: Floats, hands: Ints, step: int, dealer: Dealer, exposed: bool) -> Floats:
    """The value of standing on each of hands[n], where shoes[n, 10] are the cards left."""
    chances = dealer_totals(shoes, step, dealer)
    values = np.empty(len(hands))
    for i in range(len(hands)):
        natural = 0.0
        if dealer.natural_hole >= 0:
            size = 0.0
            for rank in range(10):
                size += shoes[i, rank]
            natural = shoes[i, dealer.natural_hole] / max(size, 1.0)
        value = 1.0 - natural - exposed * natural  # Count everything as won, then take back.
        for total in range(17, 22):
            value -= chances[i, total - 17] * (
                (total > TOTAL[hands[i]]) + int(total >= TOTAL[hands[i]])
            )
        values[i] = value
    return values


@kernel(inline="always")
def _busting(naturals: float, cards: float, exposed: bool) -> float:
    """The value of a bust, when `naturals` of the `cards` left would make a dealer natural."""
    return -1.0 if exposed else naturals / max(cards, 1.0) - 1.0


@kernel()
def possible_hands(shoe: Floats, step: int, holding: int) -> Ints:
    """The hands of two or more cards that the shoe can make and that contain hand `holding`."""
    hands, found = np.empty(HANDS, np.int64), 0
    least, most = np.empty(10, np.uint8), np.empty(10, np.uint8)
    for rank in range(10):
        least[rank], most[rank] = COUNTS[holding, rank], min(shoe[rank], 21) if step else 21
    for hand in range(HANDS):
        fits = SIZE[hand] >= 2
        for rank in range(10):
            fits &= (least[rank] <= COUNTS[hand, rank]) & (COUNTS[hand, rank] <= most[rank])
        hands[found] = hand
        found += fits
    return hands[:found]


@kernel()
def stand_values(shoe: Floats, step: int, hands: Ints, dealer: Dealer, exposed: bool) -> Floats:
    """The value[HANDS] of standing, filled in for `hands`. A natural counts as a plain 21."""
    shoes = np.empty((len(hands), 10))
    for i in range(len(hands)):
        for rank in range(10):
            shoes[i, rank] = shoe[rank] - step * COUNTS[hands[i], rank]
    found = _standing(shoes, hands, step, dealer, exposed)
    values = np.zeros(HANDS)
    for i in range(len(hands)):
        values[hands[i]] = found[i]
    return values


@kernel()
def draw_values(
    shoe: Floats,
    step: int,
    hands: Ints,
    stand: Floats,
    hits: Flags,
    weights: Floats,
    each_hand: bool,
    natural_hole: int,
    exposed: bool,
) -> Floats:
    """The values[2, HANDS] of hitting and of doubling `hands`, working back from 21.

    Later play follows hits[HANDS], which this changes as it goes: hand by hand if `each_hand`;
    otherwise row by row, for the best mean under weights[HANDS], in rows that have any weight.
    """
    values, playing = np.zeros((2, HANDS)), np.zeros(HANDS)
    size, end = shoe.sum(), len(hands)
    for row in range(len(ROW_START) - 2, -1, -1):
        begin, gain, weight = end, 0.0, 0.0
        while begin > 0 and hands[begin - 1] >= ROW_START[row]:
            begin -= 1
            hand = hands[begin]
            cards = size - step * SIZE[hand]
            naturals = 0.0
            if natural_hole >= 0:
                naturals = shoe[natural_hole] - step * COUNTS[hand, natural_hole]
            bust = _busting(naturals, cards - step, exposed)
            hit = double = 0.0
            for rank in range(10):
                count, child = shoe[rank] - step * COUNTS[hand, rank], CHILD[hand, rank]
                if child != BUST:
                    hit += count * playing[child]
                    double += count * stand[child]
                else:
                    lost = (
                        bust
                        if rank != natural_hole
                        else _busting(naturals - step, cards - step, exposed)
                    )
                    hit += count * lost
                    double += count * lost
            values[0, hand], values[1, hand] = hit / max(cards, 1.0), 2 * double / max(cards, 1.0)
            gain += weights[hand] * (values[0, hand] - stand[hand])
            weight += weights[hand]
        if weight > 0:
            hits[ROW_START[row] : ROW_START[row + 1]] = gain > TIE * weight
        for hand in hands[begin:end]:
            if each_hand:
                hits[hand] = values[0, hand] > stand[hand] + TIE
            playing[hand] = values[0, hand] if hits[hand] else stand[hand]
        end = begin
    return values


@kernel()
def reach_chances(shoe: Floats, step: int, hands: Ints, hits: Flags) -> Floats:
    """The chance[HANDS] of coming to each hand, by hitting hands[0] and then following `hits`."""
    chances, size = np.zeros(HANDS), shoe.sum()
    chances[hands[0]] = 1.0
    for hand in hands:
        if chances[hand] > 0 and (hits[hand] or hand == hands[0]):
            share = chances[hand] / max(size - step * SIZE[hand], 1.0)
            for rank in range(10):
                if CHILD[hand, rank] != BUST:
                    chances[CHILD[hand, rank]] += share * (shoe[rank] - step * COUNTS[hand, rank])
    return chances


@kernel()
def split_hands_value(
    shoe: Floats,
    step: int,
    pair: int,
    weights: Floats,
    actions: Ints,
    plan: Ints,
    hits: Flags,
    dealer: Dealer,
    exposed: bool,
) -> float:
    """A weighted sum of the values of a hand that starts from one card of rank `pair`.

    weights[k, 0] applies to the shoe less k more cards of that rank, where the second card is
    another rank; weights[k, 1] where it is the same. The hand takes actions[second rank], then
    follows hits[plan[second rank]]. Weight flows forward from hand to hand, so the dealer's odds
    are needed only for the hands that end up standing.
    """
    depth, size, natural_hole = len(weights), shoe.sum(), dealer.natural_hole
    drawing, standing = np.zeros((HANDS, depth)), np.zeros((HANDS, depth))
    waiting, stands = np.zeros(HANDS, np.bool_), np.zeros(HANDS, np.bool_)
    value = 0.0

    def left(hand: int, rank: int, k: int) -> float:
        return float(shoe[rank] - step * (COUNTS[hand, rank] + k * (rank == pair)))

    def cards_left(hand: int, k: int) -> float:
        return float(max(size - step * (SIZE[hand] + k), 1.0))

    def draw(hand: int, plan_row: int, stake: float) -> float:
        """Pass a hand's weight on to those it draws to, and return the value of its busts."""
        busts = 0.0
        for k in range(depth):
            share = stake * drawing[hand, k] / cards_left(hand, k)
            drawing[hand, k] = 0.0
            naturals = left(hand, natural_hole, k) if natural_hole >= 0 else 0.0
            for rank in range(10):
                flow, child = share * left(hand, rank, k), CHILD[hand, rank]
                if child == BUST:
                    gone = step * (rank == natural_hole)
                    busts += flow * _busting(naturals - gone, cards_left(hand, k + 1), exposed)
                elif plan_row >= 0 and hits[plan_row, child]:
                    drawing[child, k] += flow
                    waiting[child] |= flow != 0
                else:
                    standing[child, k] += flow
                    stands[child] = True
        return busts

    alone = ONE_CARD[pair]
    for second in range(10):
        hand = CHILD[alone, second]
        for k in range(depth):
            flow = weights[k, int(second == pair)] * left(alone, second, k) / cards_left(alone, k)
            if actions[second] == HIT or actions[second] == DOUBLE:
                drawing[hand, k] = flow
            else:
                standing[hand, k] = flow
                stands[hand] = True
        if actions[second] == DOUBLE:
            value += draw(hand, -1, 2.0)
        waiting[hand] = actions[second] == HIT
        if second == 9 or plan[second + 1] != plan[second]:  # Hands on one plan share a pass.
            for hand in range(HANDS):
                if waiting[hand]:
                    waiting[hand] = False
                    value += draw(hand, plan[second], 1.0)

    most = stands.sum() * depth
    shoes, hands, stakes, found = np.empty((most, 10)), np.empty(most, np.int64), np.empty(most), 0
    for hand in range(HANDS):
        for k in range(depth if stands[hand] else 0):
            if standing[hand, k] != 0:
                for rank in range(10):
                    shoes[found, rank] = left(hand, rank, k)
                hands[found], stakes[found] = hand, standing[hand, k]
                found += 1
    stand = _standing(shoes[:found], hands[:found], step, dealer, exposed)
    for i in range(found):
        value += stakes[i] * stand[i]
    return value
