"""Problems from the literature, each modelled in pdel and answered again by a brute force of its own."""

from collections import Counter, defaultdict
from fractions import Fraction as F
from itertools import permutations, product

import pytest

import pdel


@pytest.fixture(params=["table", "diagram"])
def scenario(request):
    return lambda text: pdel.Scenario(text, engine=request.param)


def cells(worlds, sight):
    found = defaultdict(list)
    for world in worlds:
        found[sight(world)].append(world)
    return found


def test_eberts_hats(scenario):
    """Seven players guess or pass by the Hamming code, and win if some guess and none is wrong."""
    game = scenario("""
        agents player[1..7]
        for i in 1..7:
            hat[i] ~ bernoulli(1/2)
        def codeword = all(sum(hat[j] for j in 1..7 if j // 2^b mod 2 = 1) mod 2 = 0 for b in 0..2)
        for i in 1..7:
            tell player[i]: [hat[j] for j in 1..7 if j != i]
            player[i] chooses guess[i] ~ (if K_{player[i]}(not codeword) then -1
                                          else E_{player[i]}(hat[i] | not codeword))
        def wins = any(guess[i] >= 0 for i in 1..7) and all(guess[i] in [-1, hat[i]] for i in 1..7)
    """)
    won = 0
    for hats in product((0, 1), repeat=7):
        syndrome = 0
        for i in range(1, 8):
            syndrome ^= i * hats[i - 1]
        guesses = [
            (i, 1 - bit) for i in range(1, 8) for bit in (0, 1) if syndrome ^ i * hats[i - 1] == i * bit
        ]
        won += bool(guesses) and all(hats[i - 1] == guess for i, guess in guesses)
    assert game.value("P(wins)") == F(won, 128) == F(7, 8)


def test_conway_and_patersons_blackboard(scenario):
    """Three numbers on foreheads; one of the numbers on the board is their sum. Who knows first?"""
    game = scenario("""
        agents head[0..2]
        for i in 0..2:
            number[i] ~ uniform(0..8)
        announce sum(number) in {6, 7, 8}
        for i in 0..2:
            tell head[i]: [number[j] for j in 0..2 if j != i]
        actual number = [2, 2, 2]
        def somebody_knows = any(Kw_{head[i]}(number[i]) for i in 0..2)
        let rounds = 0
        while P(somebody_knows) = 0:
            announce not somebody_knows
            set rounds = rounds + 1
    """)
    worlds, rounds = {w for w in product(range(9), repeat=3) if sum(w) in (6, 7, 8)}, 0
    while True:
        sizes = Counter((i, w[:i] + w[i + 1 :]) for w in worlds for i in range(3))
        worlds = {w for w in worlds if all(sizes[i, w[:i] + w[i + 1 :]] > 1 for i in range(3))}
        if (2, 2, 2) not in worlds:
            break
        rounds += 1
    assert game.value("rounds") == rounds > 2


def test_the_surprise_examination(scenario):
    """Gerbrandy's reading: announcing the surprise rules out the last day, and makes itself false."""
    week = scenario("""
        agents Pupil
        exam ~ uniform(1..5)
        def surprise = any(exam = d and [! exam >= d] not K_Pupil(exam = d) for d in 1..5)
    """)
    days = set(range(1, 6))
    for _ in range(4):
        surprising = {day for day in days if {later for later in days if later >= day} != {day}}
        assert week.value("P(surprise)") == F(len(surprising), len(days))
        week.run("announce surprise")
        days = surprising
    assert week.holds("K_Pupil(exam = 1) and not surprise")


def test_kuhn_poker(scenario):
    """The second player's best response to an equilibrium strategy wins 1/18 a hand."""
    game = scenario("""
        agents First, Second
        deal ~ uniform(permutations(1..3))
        tell First: deal[0]
        tell Second: deal[1]
        First chooses bets ~ flip([1/5, 0, 3/5][deal[0] - 1])
        tell Second: bets
        First chooses would_call ~ flip([0, 1/5 + 1/3, 1][deal[0] - 1])
        let showdown = if deal[1] > deal[0] then 1 else -1
        def payoff(bold) = (
            if bets then (if bold then 2 * showdown else -1)
            else if not bold then showdown
            else if would_call then 2 * showdown else 1)
        Second chooses bold in [false, true] maximizing payoff(bold)
    """)
    bet, call = [F(1, 5), 0, F(3, 5)], [0, F(8, 15), 1]

    def value(strategy):
        total = 0
        for mine, theirs in permutations(range(3), 2):
            sign = 1 if mine > theirs else -1
            called = 2 * sign if strategy[mine] else -1
            checked = call[theirs] * 2 * sign + 1 - call[theirs] if strategy[3 + mine] else sign
            total += (bet[theirs] * called + (1 - bet[theirs]) * checked) * F(1, 6)
        return total

    assert game.value("E(payoff(bold))") == max(map(value, product((0, 1), repeat=6))) == F(1, 18)


def test_coordinated_attack(scenario):
    """Halpern and Tuttle: A sends ten messengers if her coin says attack, and B sends one back."""
    plan = scenario("""
        agents A, B
        heads ~ flip(1/2)
        arrived ~ binomial(if heads then 10 else 0, 1/2)
        tell A: heads
        tell B: arrived > 0
        reply ~ flip(1/2)
        tell A: arrived > 0 when reply
        def coordinated = heads <-> arrived > 0
    """)
    worlds = {
        (heads, got, reply): F(1, 4) * (F(1023 if got else 1, 1024) if heads else not got)
        for heads, got, reply in product((False, True), repeat=3)
    }
    worlds = {world: weight for world, weight in worlds.items() if weight}
    sights = [lambda w: (w[0], w[2], w[1] and w[2]), lambda w: w[1]]

    def believed(event):
        return {
            world
            for world in worlds
            if all(
                sum(worlds[w] for w in cell if w in event) >= F(99, 100) * sum(worlds[w] for w in cell)
                for cell in (cells(worlds, sight)[sight(world)] for sight in sights)
            )
        }

    evident = believed({world for world in worlds if world[0] == world[1]})
    while not evident <= believed(evident):
        evident &= believed(evident)
    assert plan.value("P(CB_{A,B}(coordinated, 0.99))") == sum(worlds[w] for w in evident) > F(99, 100)
    assert plan.value("P(C_{A,B}(coordinated))") == 0


def test_crowds(scenario):
    """Reiter and Rubin: how strongly a corrupt member suspects whoever handed her the message."""
    crowd = scenario("""
        agents Spy
        sender ~ uniform(1..5)
        let holder = sender
        let status = "moving"
        for hop in 1..6:
            next ~ uniform(0..5)
            onward ~ flip(if hop = 1 then 1 else 3/4)
            set status = "delivered" when status = "moving" and not onward
            set status = "caught" when status = "moving" and next = 0
            set holder = next when status = "moving"
            forget next, onward
        tell Spy: holder when status = "caught"
        actual status = "caught", holder = 1
    """)
    caught = Counter()
    for hops in range(6):
        for path in product(range(1, 6), repeat=hops + 1):
            caught[path[0]] += (path[-1] == 1) * F(1, 6) ** (hops + 1) * F(3, 4) ** hops
    assert crowd.value("P_Spy(sender = 1)") == caught[1] / caught.total()


def test_bayesian_persuasion(scenario):
    """Kamenica and Gentzkow: 30 % are guilty, and the best investigation convicts 60 %."""
    court = scenario("""
        agents Prosecutor, Judge
        guilty ~ flip(3/10)
        Prosecutor chooses slant ~ uniform([k / 14 for k in 0..14])
        tell Judge: slant
        accused ~ flip(if guilty then 1 else slant)
        tell Judge: accused
        let convicted = P_Judge(guilty) >= 1/2
    """)
    rates = [F(3, 10) + F(7, 10) * F(k, 14) for k in range(15)]
    rates = [rate if F(3, 10) / rate >= F(1, 2) else 0 for rate in rates]
    assert court.value("[P(convicted | slant = k / 14) for k in 0..14]") == tuple(rates)
    assert court.value("max(values(P_Prosecutor(convicted)))") == F(3, 5)


def test_strategic_jurors(scenario):
    """Feddersen and Pesendorfer: under unanimity, a juror with an innocent signal does best to convict."""
    trial = scenario("""
        agents juror[1..9]
        guilty ~ flip(1/2)
        for i in 1..9:
            signal[i] ~ flip(if guilty then 7/10 else 3/10)
            tell juror[i]: signal[i]
        def pivotal = all(signal[i] for i in 2..9)
        juror[1] chooses convicts in [true, false] maximizing I((convicts and pivotal) = guilty)
        actual not signal[1]
    """)
    guilt, innocence = F(3, 10) * F(7, 10) ** 8, F(7, 10) * F(3, 10) ** 8
    assert trial.value("P_{juror[1]}(guilty | pivotal)") == guilt / (guilt + innocence)
    assert trial.holds("convicts and P_{juror[1]}(guilty) < 1/2")


def test_lexical_uncertainty(scenario):
    """Bergen, Levy and Goodman: the costlier of two synonyms comes to mean the rarer thing."""
    language = scenario("""
        let prior = {"usual": 2/3, "rare": 1/3}
        let ease = {"short": 1, "long": 1/2, "silence": 1/10}
        let senses = [{"usual"}, {"rare"}, {"usual", "rare"}]
        model literal(word, lexicon):
            meaning ~ prior
            announce meaning in lexicon[word]
            return meaning
        model speaker(meaning, lexicon):
            word ~ weighted({w: (ease[w] * prob(literal(w, lexicon), meaning))^2 for w in ease})
            return word
        model listener(word):
            a ~ uniform(senses)
            b ~ uniform(senses)
            meaning ~ prior
            said ~ speaker(meaning, {"short": a, "long": b, "silence": {"usual", "rare"}})
            announce said = word
            return meaning
    """)
    prior, ease, heard = [F(2, 3), F(1, 3)], [1, F(1, 2), F(1, 10)], Counter()
    for a, b, meaning in product([(0,), (1,), (0, 1)], [(0,), (1,), (0, 1)], (0, 1)):
        literal = [
            (meaning in sense) * prior[meaning] / sum(prior[m] for m in sense) for sense in (a, b, (0, 1))
        ]
        scores = [(cost * p) ** 2 for cost, p in zip(ease, literal, strict=True)]
        heard[meaning] += prior[meaning] * scores[1] / sum(scores)
    assert language.value('prob(listener("long"), "rare")') == heard[1] / heard.total() > F(1, 3)


def test_prisoners_and_a_light_bulb(scenario):
    """Van Ditmarsch, van Eijck and Wu: the counter may know that all have been in, and is then right."""
    prison = scenario("""
        agents Counter
        let light = false
        for i in 1..2:
            let visited[i] = false
            let signalled[i] = false
        for day in 1..7:
            who ~ uniform(0..2)
            tell Counter: light when who = 0
            for i in 1..2:
                set visited[i] = true when who = i
                set light = true, signalled[i] = true when who = i and not light and not signalled[i]
            set light = false when who = 0
    """)

    def watch(days):
        light, signalled, seen = False, set(), []
        for who in days:
            seen.append(light if who == 0 else None)
            if who == 0:
                light = False
            elif not light and who not in signalled:
                light, signalled = True, signalled | {who}
        return tuple(seen)

    found = cells(product(range(3), repeat=7), watch).values()
    sure = sum(len(cell) for cell in found if all({1, 2} <= set(days) for days in cell))
    assert prison.value("P(K_Counter(all(visited)))") == F(sure, 3**7)


def test_randomised_response():
    """Warner's survey: for which honesty does a yes leave the interviewer under even odds?"""
    survey = pdel.Scenario("""
        param honesty: 1/2 < honesty < 1
        agents Interviewer
        trait ~ flip(1/5)
        for i in 1..2:
            answer[i] ~ flip(if trait then honesty else 1 - honesty)
        tell Interviewer: answer
        actual all(answer)
    """)
    deniable = survey.value("P_Interviewer(trait) < 1/2")
    for honesty in (F(k, 30) for k in range(16, 30)):
        expected = F(1, 5) * honesty**2 < F(4, 5) * (1 - honesty) ** 2
        assert bool(deniable.subs(dict.fromkeys(deniable.free_symbols, honesty))) == expected
