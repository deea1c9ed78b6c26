// Modes in real units, and the networks and grids that they come from.

const MODE_COLORS = ["#2f7ed8", "#12a182", "#9a5fd0", "#c9a11a", "#18a9c9", "#d667ad", "#7a9a2b", "#8c6d4f"];
const NO_MODE = "#9aa3af";
const MAX_MODES_SHOWN = 8;
const HOUR_AXIS = "hour of day";
const DAY_KINDS = [["Monday to Friday", "#6c86b5"], ["Weekend", "#e08a1e"]]; // by a cell's cluster

const heaviestFirst = (modes) => [...modes].sort((a, b) => b.weight - a.weight);

/** From a mode's id to its colour. */
function modeColors(modes) {
  const colors = new Map(heaviestFirst(modes).map((mode, i) => [mode.id, MODE_COLORS[i % MODE_COLORS.length]]));
  return (id) => colors.get(id) ?? NO_MODE;
}

function swatch(color) {
  const node = el("i.swatch");
  node.style.background = color;
  return node;
}

/** A row for each feature and a column for each mode, with two spreads either side drawn on one scale a row. */
function modesTable(features, modes, latest) {
  const color = modeColors(modes);
  const shown = heaviestFirst(modes).slice(0, MAX_MODES_SHOWN);
  const head = (mode) => el("th", swatch(color(mode.id)), `Mode ${mode.id} `, muted(percent(mode.weight)));
  const row = (name, f) => {
    const known = shown.filter((mode) => Number.isFinite(mode.center[f]));
    const reach = (mode, side) => mode.center[f] + 2 * side * (mode.spread[f] ?? 0);
    const low = Math.min(...known.map((mode) => reach(mode, -1)));
    const width = Math.max(...known.map((mode) => reach(mode, 1))) - low;
    const place = (mode, side) => (width > 0 ? (reach(mode, side) - low) / width : 0.5);
    const cell = (mode) => el("td", number(mode.center[f]), known.includes(mode) && [
      muted(` ± ${number(mode.spread[f], 2)}`),
      known.length > 1 && el(".track.thin", bar(place(mode, -1), place(mode, 1), color(mode.id))),
    ]);
    return el("tr", el("th", name), shown.map(cell), latest && el("td", number(latest.get(name))));
  };
  const hidden = modes.length - shown.length;
  return [
    el(".scroll", el("table", el("thead", el("tr", el("th"), shown.map(head), latest && el("th", "Latest"))),
      el("tbody", features.map(row)))),
    hidden > 0 && el("p.help", `Not shown: ${plural(hidden, "rarer mode")}.`),
  ];
}

/** One model's nodes on two of its axes, which can be chosen if it has more. */
function statesFigure(picture, color) {
  const plot = el(".plot.picture");
  const chosen = mostTellingAxes(picture);
  const redraw = () => draw(plot, pictureTraces(picture, ...chosen, color), {
    yaxis: { showticklabels: chosen[1] !== undefined },
  });
  const label = (which) => {
    if (picture.axes.length <= 2) return el("b", picture.axes[chosen[which]]);
    const onchange = ({ target }) => {
      chosen[which] = target.selectedIndex;
      redraw();
    };
    const options = picture.axes.map((name, i) => el("option", { selected: i === chosen[which] }, name));
    return el("select", { onchange, ariaLabel: which ? "Vertical axis" : "Horizontal axis" }, options);
  };
  const size = plural(picture.nodes.length, picture.kind === "grid" ? "cell" : "node");
  redraw();
  return el(`figure.${picture.kind}`,
    el("figcaption", picture.axes.length > 1 && [label(1), " against "], label(0), el("small", `A ${picture.kind} of ${size}`)),
    plot);
}

function rhythmFigure({ axes, nodes }) {
  const traces = DAY_KINDS.flatMap(([, color], kind) => {
    const cells = nodes.filter((node) => node.cluster === kind).sort((a, b) => a.center[0] - b.center[0]);
    const outline = ({ center: [x, y], extent: [dx, dy] }) => box(x - dx, x + dx, y - dy, y + dy);
    const means = { x: cells.map((cell) => cell.center[0]), y: cells.map((cell) => cell.center[1]) };
    return [
      areas(cells.map(outline), color, 0.18, { line: { width: 0 } }),
      { ...means, mode: "markers", marker: { color, size: 6 }, hovertemplate: "<b>%{y:.4~r}</b> around %{x} h<extra></extra>" },
    ];
  });
  const xaxis = { range: [-0.5, 24.5], tickvals: [0, 6, 12, 18, 24], ticksuffix: " h" };
  return el("figure", el("figcaption", el("b", axes[1])), draw(el(".plot.picture"), traces, { xaxis }));
}

/** The two axes on which the nodes lie furthest apart for their size. */
function mostTellingAxes({ axes, nodes }) {
  const reach = (axis) => {
    const centers = nodes.map((node) => node.center[axis]).filter(Number.isFinite);
    const extent = sum(nodes.map((node) => node.extent[axis] ?? 0)) / nodes.length;
    const mean = sum(centers) / centers.length;
    return sum(centers.map((center) => Math.abs(center - mean))) / extent || 0;
  };
  return axes.map((_, axis) => axis).sort((a, b) => reach(b) - reach(a)).slice(0, 2).sort((a, b) => a - b);
}

function pictureTraces({ kind, nodes, edges }, xAxis, yAxis, color) {
  const x = (node) => node.center[xAxis];
  const y = (node) => (yAxis === undefined ? 0 : node.center[yAxis]);
  const heaviest = Math.max(...nodes.map((node) => node.weight)) || 1;
  const outline = (node) => {
    const [dx, dy] = [node.extent[xAxis], node.extent[yAxis] ?? 1];
    if (kind === "grid") return box(x(node) - dx, x(node) + dx, y(node) - dy, y(node) + dy);
    const angles = Array.from({ length: 32 }, (_, i) => (i * Math.PI) / 16);
    return [angles.map((a) => x(node) + dx * Math.cos(a)), angles.map((a) => y(node) + dy * Math.sin(a))];
  };
  const placed = nodes.filter((node) => x(node) !== null && y(node) !== null);
  const colors = [...new Set(placed.map((node) => color(node.cluster)))];
  const [least, growth] = kind === "grid" ? [2, 7] : [5, 15]; // of a dot, in pixels
  const total = sum(nodes.map((node) => node.weight)) || 1;
  return [
    ...colors.map((c) => areas(placed.filter((n) => color(n.cluster) === c).map(outline), c, kind === "grid" ? 0.25 : 0.12)),
    {
      x: edges.flatMap(([a, b]) => [x(nodes[a]), x(nodes[b]), null]),
      y: edges.flatMap(([a, b]) => [y(nodes[a]), y(nodes[b]), null]),
      mode: "lines",
      line: { color: NO_MODE, width: 1 },
      opacity: edges.length > 60 ? 0.3 : 0.6,
      hoverinfo: "skip",
    },
    {
      x: placed.map(x),
      y: placed.map(y),
      text: placed.map((node) => `${percent(node.weight / total).replace("<", "under ")} of the weight`),
      mode: "markers",
      marker: {
        color: placed.map((node) => color(node.cluster)),
        size: placed.map((node) => least + growth * Math.sqrt(node.weight / heaviest)),
        line: { width: 0 },
        opacity: 0.9,
      },
      hovertemplate: "%{x:.4~r}, %{y:.4~r}<br>%{text}<extra></extra>",
    },
  ];
}
