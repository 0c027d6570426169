"use strict";
// Everything from the scenario reaches the page as a text node, never as markup.
const { lines, steps, scenes } = JSON.parse(document.getElementById("data").textContent);
const part = (id) => document.getElementById(id);
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

let step = 0;
let viewpoint = null; // the name of one panel, or all the agents
let chosen = null; // a position among the cards of the scene

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function button(className, key, action, ...children) {
  const element = make("button", className, ...children);
  element.dataset.key = key; // by which it gets the focus back when it is drawn anew
  element.onclick = action;
  return element;
}

const sceneAt = (position) => scenes[steps[position].scene];

function face([name, facts, actual, rank]) {
  const star = actual ? [make("span", "star", "★")] : [];
  if (actual) star[0].title = "actual";
  const title = make("span", "name", rank ? `${name} · rank ${rank}` : name, ...star);
  return [title, ...facts.map((fact) => make("span", "fact", fact))];
}

function card(scene, panel, cell, [position, chance, share, faint]) {
  const odds = make("span", "odds", make("span", "chance", chance));
  if (share !== null) odds.prepend(make("span", "bar"));
  odds.style.setProperty("--share", `${100 * share}%`);
  const choose = () => draw((chosen = chosen === position ? null : position));
  const world = scene.cards[position];
  const element = button("card", `${panel}/${cell}/${position}`, choose, ...face(world), odds);
  element.classList.toggle("actual", world[2]);
  element.classList.toggle("faint", faint);
  element.setAttribute("aria-pressed", position === chosen);
  Object.assign(element.dataset, { panel, position });
  return element;
}

function panelOf(scene, [name, colour, remark, cells]) {
  const boxes = cells.map((seats, cell) => make("div", "cell", ...seats.map((seat) => card(scene, name, cell, seat))));
  const title = make("h2", "", `${name} `, make("span", "remark", remark));
  const element = make("section", "panel", title, make("div", "cells", ...boxes));
  element.style.setProperty("--own", colour);
  return element;
}

function drawPanels(scene) {
  const own = scene.panels.filter(([name]) => name === viewpoint);
  // The narrator's panel is the last, and stands in while there are no agents.
  const shown = own.length ? own : scene.panels.slice(0, Math.max(1, scene.panels.length - 1));
  part("panels").replaceChildren(...shown.map((panel) => panelOf(scene, panel)));
  const choices = [[null, "var(--ink)"], ...scene.panels].map(([name, colour]) => {
    const element = button("", `view/${name}`, () => draw((viewpoint = name)), name ?? "All agents");
    element.setAttribute("aria-pressed", own.length ? name === viewpoint : name === null);
    element.style.setProperty("--own", colour);
    return element;
  });
  part("viewpoints").replaceChildren(...choices);
}

function drawWorld(scene) {
  if (chosen === null) {
    part("world").replaceChildren(make("p", "hint", "Click a world to see each query's value there."));
    return;
  }
  const [name, facts] = scene.cards[chosen];
  const rows = steps[step].queries.map(([query, own, values]) =>
    make("tr", own ? "own" : "", make("td", "", query), make("td", "", values[chosen])),
  );
  const title = make("h2", "", `In ${name} `, make("span", "remark", facts.join(", ")));
  const why = scene.projected ? "This stands for too many worlds to go through." : "No query can be asked yet.";
  part("world").replaceChildren(title, rows.length ? make("table", "", ...rows) : make("p", "hint", why));
}

function draw() {
  const { line, statement, context, result } = steps[step];
  const scene = sceneAt(step);
  const focused = document.activeElement?.dataset.key;
  part("statement").textContent = statement;
  part("context").textContent = context && `with ${context}`;
  part("result").textContent = result;
  part("count").textContent = `Step ${step + 1} of ${steps.length}`;
  part("slider").value = step;
  part("back").setAttribute("aria-disabled", step === 0);
  part("next").setAttribute("aria-disabled", step === steps.length - 1);
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = part("source").children[line];
  current.setAttribute("aria-current", "step");
  const [list, row] = [part("source").parentNode, current].map((element) => element.getBoundingClientRect());
  if (row.top < list.top || row.bottom > list.bottom) part("source").parentNode.scrollTop += row.top - list.top - list.height / 2;
  drawPanels(scene);
  drawWorld(scene);
  const gone = steps[step - 1]?.scene === steps[step].scene ? [] : scene.gone;
  const ghosts = make("div", "", ...gone.map((world) => make("span", "card faint", ...face(world))));
  part("gone").replaceChildren(...(gone.length ? [make("h2", "", "Ruled out by this step"), ghosts] : []));
  part("caption").textContent = scene.caption.join(" · ");
  const marks = Object.entries(scene.legend)
    .filter(([mark]) => part("panels").querySelector(`.${mark}`))
    .map(([mark, text]) => make("span", "", make("span", `mark ${mark}`), text));
  part("legend").replaceChildren(...marks);
  [...document.querySelectorAll("button")].find((element) => focused && element.dataset.key === focused)?.focus();
}

// What the world at `position` in one scene is in another, or null if it has gone.
function followed(position, from, to) {
  for (; from > to && position !== null; from--) position = scenes[from].parents[position];
  for (; from < to && position !== null; from++) {
    const child = scenes[from + 1].parents.indexOf(position);
    position = child < 0 ? null : child;
  }
  return position;
}

function go(target) {
  target = Math.max(0, Math.min(steps.length - 1, target));
  const [from, to] = [steps[step].scene, steps[target].scene];
  const cards = () => [...part("panels").querySelectorAll(".card")];
  const key = (element, position) => `${element.dataset.panel}/${position}`;
  const before = new Map(cards().map((each) => [key(each, each.dataset.position), each.getBoundingClientRect()]));
  step = target;
  chosen = followed(chosen, from, to);
  draw();
  if (calm || Math.abs(to - from) !== 1) return;
  // Each card slides from where it, or the world that it split from, stood.
  for (const element of cards()) {
    const old = before.get(key(element, followed(+element.dataset.position, to, from)));
    const now = element.getBoundingClientRect();
    const start = old ? { translate: `${old.x - now.x}px ${old.y - now.y}px` } : { opacity: 0 };
    element.animate([{ ...start, offset: 0 }], { duration: 350, easing: "ease-in-out" });
  }
}

function cycled(options, current, backwards) {
  return options.at((Math.max(0, options.indexOf(current)) + (backwards ? -1 : 1)) % options.length);
}

const keys = {
  arrowright: () => go(step + 1),
  arrowleft: () => go(step - 1),
  home: () => go(0),
  end: () => go(steps.length - 1),
  escape: () => draw((chosen = null)),
  v: (back) => draw((viewpoint = cycled([null, ...sceneAt(step).panels.map(([name]) => name)], viewpoint, back))),
  w: (back) => draw((chosen = cycled([null, ...sceneAt(step).cards.keys()], chosen, back))),
};

addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action(event.shiftKey);
});

const run = new Set(steps.map(({ line }) => line));
lines.forEach((text, line) => {
  // A line in a loop runs several times, and each click goes to the next of them.
  const visit = () => {
    const later = steps.findIndex((each, position) => position > step && each.line === line);
    go(later < 0 ? steps.findIndex((each) => each.line === line) : later);
  };
  const element = button("", `line/${line}`, visit, text || " ");
  element.disabled = !run.has(line);
  element.tabIndex = -1; // the arrow keys reach every step, and Tab is left for the worlds
  part("source").append(make("li", "", element));
});
part("back").onclick = keys.arrowleft;
part("next").onclick = keys.arrowright;
part("slider").max = steps.length - 1;
part("slider").oninput = (event) => go(+event.target.value);
draw();
