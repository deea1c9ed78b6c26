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

const count = (n) => n.toLocaleString("en");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const percent = (share) => (share > 0 && share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`);
const sum = (values) => values.reduce((a, b) => a + b, 0);

function number(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-5)) return value.toExponential(2);
  return size >= 10 ** (digits - 1) ? value.toFixed(0) : String(Number(value.toPrecision(digits)));
}

function duration(seconds) {
  let left = Math.max(0, Math.round(seconds));
  const parts = [];
  for (const [unit, size] of [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]]) {
    const n = Math.floor(left / size);
    left -= n * size;
    if (n || parts.length) parts.push(n ? `${n} ${unit}` : "");
  }
  return parts.slice(0, 2).join(" ").trim() || "0 s";
}

const dateText = (seconds) => new Date(1000 * seconds).toISOString().slice(0, 19).replace("T", " ");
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
