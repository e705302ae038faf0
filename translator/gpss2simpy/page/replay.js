
// The replay. It applies recorded changes to a table and shows the table; it knows no rule of GPSS.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const lines = (await new Response(stream).text()).trimEnd().split("\n");
  const state = new Map();
  return lines.map((line) => {
    const [transaction, at, sentence, recorded] = JSON.parse(line);
    const changes = Object.entries(recorded);
    const undo = changes.map(([key]) => [key, state.get(key) ?? null]);
    apply(changes, state);
    return { transaction, at, sentence, changes, undo, clock: state.get("clock") };
  });
}

function apply(changes, state) {
  for (const [key, value] of changes) {
    if (value === null) state.delete(key);
    else state.set(key, value);
  }
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function makeShape(parent, tag, attributes) {
  const shape = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

function startReplay(steps) {
  const PLAY_INTERVAL = 400; // milliseconds
  const part = (id) => document.getElementById(id);
  const state = new Map();
  let index = -1;
  let timer = null;

  const followed = () => part("follow").valueAsNumber;
  const blockAt = (at) => document.querySelector(`.block[data-at="${at}"]`);
  const time = (clock) => String(Number(clock.toPrecision(10)));
  const byName = new Intl.Collator("en", { numeric: true }).compare;

  function section(name) {
    const entries = [...state].filter(([key]) => key.startsWith(`${name} `));
    const named = entries.map(([key, value]) => [key.slice(name.length + 1), value]);
    return named.sort(([a], [b]) => byName(a, b));
  }

  function blockName(at) {
    const [number, , caption] = all("text", blockAt(at) ?? make("p")).map((text) => text.textContent);
    return number ? `${number} ${caption}` : String(at);
  }

  // Showing

  function transactions(count, head) {
    const buttons = head.map((number) => {
      const due = state.get(`xact ${number}`)?.due ?? null;
      const title = `Follow transaction ${number}${due === null ? "" : `, due at ${time(due)}`}`;
      const className = number === followed() ? "followed" : "";
      return make("button", { value: number, title, className, tabIndex: -1 }, number);
    });
    return count > head.length ? [...buttons, `… ${count} in all`] : buttons;
  }

  function fill(id, kind, entries, cells) {
    const changed = new Set(index ? steps[index].changes.map(([key]) => key) : []);
    const rows = entries.map(([name, value]) => {
      const [heading, ...content] = cells(name, value);
      const className = changed.has(`${kind} ${name}`) ? "changed" : "";
      const row = make("tr", { className }, make("th", {}, heading), make("td", {}, ...content));
      row.dataset.name = name;
      return row;
    });
    part(id).replaceChildren(...rows);
  }

  function showTokens() {
    for (const token of all(".token")) token.remove();
    for (const [at, [count]] of section("block")) {
      if (!blockAt(at)) continue;
      const isFollowed = state.get(`xact ${followed()}`)?.at === Number(at);
      const token = makeShape(blockAt(at), "g", { class: isFollowed ? "token followed" : "token" });
      const width = 10 + 7 * String(count).length;
      makeShape(token, "rect", { x: 114 - width, y: 3, width, height: 16, rx: 8 });
      makeShape(token, "text", { x: 109, y: 15, "text-anchor": "end" }).textContent = count;
    }
  }

  function describeFollowed() {
    if (!followed()) return "";
    const xact = state.get(`xact ${followed()}`);
    if (!xact) return `Transaction ${followed()} is not in the model, or has not yet been in view.`;
    const chain = state.get(`chain ${xact.chain}`)?.[0];
    const facts = [xact.at ? `in block ${blockName(xact.at)}` : "about to arrive", `priority ${xact.priority}`];
    if (xact.due !== null) facts.push(`due at ${time(xact.due)}`);
    else if (xact.linked) facts.push(`waits for ${xact.linked}`);
    else if (chain && xact.chain !== "current") facts.push(`waits ${chain}`);
    const parameters = xact.parameters.map(([name, value]) => `${name} = ${value}`);
    if (xact.more) parameters.push(`and ${xact.more} more`);
    return `Transaction ${followed()}: ${facts.join("; ")}. Parameters: ${parameters.join(", ") || "none"}`;
  }

  function showState() {
    const hadFocus = part("state").contains(document.activeElement);
    part("slider").value = part("step").textContent = index + 1;
    part("clock").textContent = time(state.get("clock"));
    part("sentence").textContent = steps[index].sentence;
    part("followed").textContent = describeFollowed();
    fill("state-chains", "chain", section("chain"), (_, [title, ...line]) => [title, ...transactions(...line)]);
    fill("state-blocks", "block", section("block"), (at, line) => [blockName(at), ...transactions(...line)]);
    fill("state-entities", "entity", section("entity"), (name, text) => [name, text]);
    showTokens();
    if (hadFocus) part("state").focus({ preventScroll: true });
  }

  // The blocks may differ from one START to the next.
  function showItsStart() {
    const select = document.querySelector("#runs select");
    const option = [...(select?.options ?? [])].find(({ text }) => parseInt(text) >= state.get("run"));
    if (!option || option.selected) return;
    const chosen = document.querySelector(".line.chosen");
    option.selected = true;
    select.dispatchEvent(new Event("change"));
    if (chosen) mark(chosen, "chosen", false);
  }

  // Moving

  function seek(target) {
    const goal = Math.max(0, Math.min(target, steps.length - 1));
    while (index < goal) apply(steps[++index].changes, state);
    while (index > goal) apply(steps[index--].undo, state);
  }

  function go(target) {
    seek(target);
    showItsStart();
    showState();
    mark(blockAt(steps[index].at), "playing", false);
  }

  function find(direction, isWanted) {
    let other = index + direction;
    while (steps[other] && !isWanted(steps[other])) other += direction;
    return other;
  }

  // To the last entry of the next or the previous instant; forwards, first to the end of this one.
  function goByInstant(direction) {
    const { clock } = steps[direction > 0 ? Math.min(index + 1, steps.length - 1) : index];
    const other = find(direction, (step) => step.clock !== clock);
    go(direction > 0 ? other - 1 : other);
  }

  function goToNext(direction, isWanted, what) {
    const other = find(direction, isWanted);
    if (steps[other]) go(other);
    else part("sentence").textContent = `The replay has no ${direction > 0 ? "later" : "earlier"} ${what}.`;
  }

  function goToBlock(direction) {
    const chosen = all(".block.chosen").map((block) => Number(block.dataset.at));
    const wanted = chosen.length ? chosen : [steps[index].at];
    goToNext(direction, (step) => wanted.includes(step.at), `entry of block ${blockName(wanted[0])}`);
  }

  function goToMove(direction) {
    if (!followed()) part("follow").value = steps[index].transaction;
    showState();
    goToNext(direction, (step) => step.transaction === followed(), `move of transaction ${followed()}`);
  }

  function play(isOn) {
    clearInterval(timer);
    const tick = () => (index + 1 < steps.length ? go(index + 1) : play(false));
    timer = isOn ? setInterval(tick, PLAY_INTERVAL) : null;
    part("play").textContent = isOn ? "Pause" : "Play";
    part("sentence").ariaLive = isOn ? "off" : "polite";
  }

  const way = (event) => (event.shiftKey ? -1 : 1);
  const buttons = {
    "instant-back": () => goByInstant(-1),
    "entry-back": () => go(index - 1),
    "entry-on": () => go(index + 1),
    "instant-on": () => goByInstant(1),
    "to-block": (event) => goToBlock(way(event)),
    "to-move": (event) => goToMove(way(event)),
    play: () => play(timer === null),
  };
  const keys = {
    arrowleft: (event) => buttons[event.shiftKey ? "instant-back" : "entry-back"](),
    arrowright: (event) => buttons[event.shiftKey ? "instant-on" : "entry-on"](),
    n: buttons["to-block"],
    m: buttons["to-move"],
    p: buttons.play,
  };

  for (const [id, action] of Object.entries(buttons)) part(id).addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("#follow, select");
    if (!action || isTaken) return;
    event.preventDefault();
    action(event);
  });
  part("slider").addEventListener("input", ({ target }) => go(target.valueAsNumber - 1));
  part("follow").addEventListener("input", showState);
  part("state").addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    part("follow").value = Number(target.value) === followed() ? "" : target.value;
    showState();
  });
  document.querySelector("#runs select")?.addEventListener("change", () => {
    for (const token of all(".token")) token.remove();
    mark(null, "playing");
  });

  // The page opens with the figures of the last START, wherever the replay begins.
  seek(0);
  showState();
  if (!document.querySelector(".chosen")) mark(blockAt(steps[0].at), "playing", false);
}

const recording = document.querySelector("#replay")?.dataset.recording;
if (recording) unpack(recording).then(startReplay);
