import pytest

import pdel
from pdel.display.replay import recording
from pdel.display.snapshot import formulas_of
from tests.display.browser import offline_page
from tests.display.scenes import AWKWARD, ENGINES, MUDDY, SYMBOLS, example, story
from tests.properties.stories import seeds


def scenes(data):
    return [(step, data["scenes"][step["scene"]]) for step in data["steps"]]


@pytest.mark.parametrize("engine", ENGINES)
def test_it_steps_into_loops_and_worlds_keep_their_names_as_others_vanish(engine):
    found = scenes(recording(example("muddy_children", engine=engine)))
    assert [(step["context"], len(scene["cards"])) for step, scene in found if "~" in step["statement"]] == [
        ("i = 1", 2),
        ("i = 2", 4),
        ("i = 3", 8),
    ]
    gone = [
        [card.name for card in scene["gone"]]
        for step, scene in found
        if step["statement"].startswith("announce")
    ]
    assert gone == [["w1"], ["w2", "w3", "w5"], ["w4", "w6", "w7"]]
    results = [step["result"] for step, _ in found if step["statement"].startswith("ask")]
    assert results == ["[1, 2, 3]", "[2, 3]", "3"]


def test_a_query_has_a_value_in_each_world_once_it_can_be_asked():
    steps = recording(pdel.Scenario("agents A\nX ~ uniform(0..2)\ntell A: X > 0\nask P_A(X = 1)"))["steps"]
    assert [step["queries"] for step in steps] == [
        [],
        [("P_A(X = 1)", False, ["1/3", "1/3", "1/3"])],
        [("P_A(X = 1)", False, ["0", "1/2", "1/2"])],
        [("P_A(X = 1)", True, ["0", "1/2", "1/2"])],
    ]


def test_a_long_script_shows_the_queries_near_the_step():
    source = "X ~ flip(1/2)\n" + "".join(f"ask {i} + I(X)\n" for i in range(60)) + "let Y = X\nask Y"
    *_, before, step, _ = recording(pdel.Scenario(source))["steps"]
    assert [query for query, *_ in before["queries"]][-1] == "59 + I(X)"
    assert [query for query, *_ in step["queries"]][-2:] == ["59 + I(X)", "Y"]


def test_a_long_loop_is_cut_short_and_still_ends_where_the_scenario_does():
    found = scenes(recording(pdel.Scenario("let k = 0\nwhile k < 300: set k = k + 1\nif k = 0: ask k")))
    assert len(found) == 103 and found[-1][0]["result"] == "nothing in it runs"
    step, scene = found[-2]
    assert step["result"] == "its last 200 steps, all at once" and scene["cards"][0].lines == ["k = 300"]


def test_a_large_space_is_projected_on_the_formulas_once_they_mean_something():
    scenario = pdel.Scenario(MUDDY, n=40, engine="diagram")
    found = scenes(recording(scenario, formulas_of(scenario, "muddy[2]"), ["child[1]"]))
    assert found[-1][1]["caption"][0] == "2^40 worlds, grouped by muddy[2]"
    assert [panel.name for panel in found[-1][1]["panels"]] == ["child[1]", "narrator"]
    assert len(found) < 60


def test_too_many_steps_or_none_are_refused(monkeypatch):
    with pytest.raises(pdel.PdelError, match="no statements"):
        recording(pdel.Scenario())
    monkeypatch.setattr(pdel.limits, "steps", 3)
    with pytest.raises(pdel.PdelError, match="too many steps"):
        recording(pdel.Scenario(MUDDY))


@pytest.mark.parametrize("seed", seeds(6))
def test_a_replay_of_a_random_story_ends_with_the_scenarios_own_answer(seed):
    told = story(seed)
    scenario = pdel.Scenario(f"{told.text}\nask defined({told.total('prop')})", engine=ENGINES[seed % 2])
    step, scene = scenes(recording(scenario))[-1]
    assert step["result"] == "true"
    assert [values for _, own, values in step["queries"] if own] == [["true"] * len(scene["cards"])]


@pytest.fixture(scope="module")
def page():
    with offline_page() as page:
        yield page


@pytest.fixture
def opened(page, tmp_path):
    trouble = []
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: trouble.append(message.text),
        "request": lambda request: request.is_navigation_request() or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def open_replay(scenario):
        scenario.show(tmp_path / "replay.html")
        page.goto((tmp_path / "replay.html").as_uri())
        return page

    yield open_replay
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not trouble


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_the_keyboard_does_everything(opened):
    page = opened(example("monty_hall"))
    press(page, "ArrowRight")
    assert page.locator("#panels .cell").count() == 2
    press(page, "ArrowRight")
    assert page.inner_text("#statement") == page.inner_text("[aria-current] button") == "tell Host: car"
    assert page.locator("#panels .cell").count() == 4
    press(page, "End", "v")
    assert page.locator(".panel h2").all_inner_texts() == ["Player 2 cells"]
    press(page, "w")
    assert "car = 1, opened = 2" in page.inner_text("#world h2")
    assert "P_Player(car = 2)\t0" in page.locator("#world tr").all_inner_texts()
    press(page, "Escape")
    page.focus("#viewpoints button >> nth=-1")
    press(page, "Tab", "Tab", "Enter")
    assert "car = 3, opened = 2" in page.inner_text("#world h2")
    assert "car = 3" in page.inner_text(":focus")
    press(page, "Home", "ArrowLeft")
    assert page.inner_text("#count").startswith("Step 1 of")


def test_the_mouse_does_too_and_a_chosen_world_is_followed_until_it_vanishes(opened):
    page = opened(example("muddy_children"))
    page.click("#source button:text-is('announce any(muddy)')")
    assert page.locator("#gone .fact").all_inner_texts() == ["muddy = F F F"]
    page.click("#viewpoints button:text('child[3]')")
    page.click(".card:has-text('F F T')")
    assert page.inner_text(".card[aria-pressed=true] .chance") == "1"
    page.click("#back")
    assert page.inner_text(".card[aria-pressed=true] .chance") == "1/2"
    page.click("#source button:text('announce nobody_knows')")
    assert page.locator(".card[aria-pressed=true]").count() == 0 and page.locator("#gone .card").count() == 3


def test_symbols_stay_text(opened):
    page = opened(pdel.Scenario(AWKWARD))
    press(page, "End", "w")
    assert {f'word = "{symbol}"' for symbol in SYMBOLS} <= set(page.locator(".fact").all_inner_texts())
    assert '"<script>"' in page.inner_text("#result") and "</script><script>" in page.inner_text("#source")
    assert page.locator("script").count() == 2 and page.title() != "run"
