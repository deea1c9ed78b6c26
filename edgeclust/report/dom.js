// Building blocks. Outside text only ever becomes a text node, never markup.

/** An element from "tag.class.class", then properties if any, then children. Falsy children are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const unpack = async (base64) => JSON.parse(await inflate(base64));

/** Runs `show` on the page's data. The open frame holds back `load` until the first screen is drawn. */
async function start(show) {
  const frame = document.body.appendChild(el("iframe", { hidden: true }));
  frame.contentDocument.open();
  try {
    await show(await unpack(document.getElementById("data").textContent));
    await firstScreenDrawn();
  } finally {
    frame.contentDocument.close();
    frame.remove();
  }
}

function showPage(...children) {
  document.querySelector("main").replaceChildren(...children.flat().filter(Boolean));
}

const KIND_TONES = { anomaly: "bad", limit: "bad", stuck: "warn", silent: "warn" };
const toneOf = (kind) => KIND_TONES[kind] ?? "info";
const pill = (text, tone) => el(`span.pill.${tone}`, text);
const muted = (...text) => el("span.muted", text);

function heading(eyebrow, title, ...facts) {
  return el("header", el("p.eyebrow", eyebrow), el("h1", title), el("p.muted", facts.filter(Boolean).join(" · ")));
}

/** Each tile is [value, label, tone]. */
function tiles(...list) {
  return el(".tiles", list.map(([value, label, tone]) => el(`.tile.${tone || "plain"}`, el("b", value), label)));
}

function section(title, help, ...children) {
  return el("section", el("h2", title), help && el("p.help", help), children);
}

function notesSection(notes) {
  return notes.length > 0 && section("Notes", null, el("ul", notes.map((note) => el("li", note))));
}

/** A row that opens. Its body is built only then, since charts are costly. */
function folded(summary, body, open) {
  const item = el("details", { open }, summary);
  item.ontoggle = () => item.children.length === 1 && item.append(el(".unfolded", body()));
  if (open) item.ontoggle();
  return item;
}

/** A list that starts with its first few items, and can be searched once it is long. */
function longList(items, build, textOf, first = 25) {
  const list = el(".list");
  const more = el("button.more");
  const search = el("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
  let matching = items;
  const extend = (n) => {
    list.append(...matching.slice(list.children.length, list.children.length + n).map(build));
    const left = matching.length - list.children.length;
    more.hidden = left === 0;
    more.textContent = `Show ${left > 200 ? `200 more of ${count(left)}` : `${left} more`}`;
  };
  more.onclick = () => extend(200);
  search.oninput = () => {
    matching = items.filter((item) => textOf(item).toLowerCase().includes(search.value.toLowerCase()));
    list.replaceChildren();
    extend(first);
  };
  extend(first);
  return [items.length > first && search, list, more];
}

/** A bar within a track, from one share of its width to another. */
function bar(from, to, color) {
  const node = el("i");
  node.style.left = `min(${100 * from}%, 100% - 3px)`;
  node.style.width = `${100 * (to - from)}%`;
  node.style.background = color;
  return node;
}
