// Plotly, loaded when the first chart is wanted. It reads markup in labels, so names are set around it.

const cssColor = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const touch = matchMedia("(pointer: coarse)").matches;
const pendingCharts = new Map(); // from each node to the promise of its chart
let chartQueue;

async function loadPlotly() {
  const source = await inflate(document.getElementById("plotly").textContent);
  document.head.append(el("script", { textContent: source }));
}

function firstScreenDrawn() {
  return Promise.all([...pendingCharts].map(([node, drawn]) => node.getBoundingClientRect().top < innerHeight && drawn));
}

/** Draws into `node` after the charts asked for earlier, so that the page stays responsive. */
function draw(node, traces, layout, whenDrawn) {
  const line = cssColor("line");
  const axis = { gridcolor: line, linecolor: line, zeroline: false, exponentformat: "SI", minexponent: 6 };
  const full = {
    margin: { l: 52, r: 8, t: 6, b: 24 },
    font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: cssColor("muted") },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    showlegend: false,
    hovermode: "closest",
    dragmode: touch ? false : "zoom", // a finger has to scroll the page
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  const config = { displayModeBar: false, responsive: true, showTips: false, doubleClick: "autosize" };
  const plot = () => {
    Object.assign(full.xaxis, { tickangle: 0, nticks: Math.max(4, Math.floor(node.clientWidth / 120)) });
    return Plotly.react(node, traces, full, config).then(whenDrawn);
  };
  chartQueue = (chartQueue ?? loadPlotly())
    .then(() => new Promise((resolve) => setTimeout(resolve)))
    .then(() => node.isConnected && plot())
    .catch(console.error)
    .then(() => {
      pendingCharts.delete(node);
      node.ariaBusy = null;
    });
  pendingCharts.set(node, chartQueue);
  node.ariaBusy = "true";
  return node;
}

/** Plotly keeps a chart alive through its resize listener. */
function dropCharts() {
  for (const node of document.querySelectorAll(".js-plotly-plot")) Plotly.purge(node);
}

/** Filled outlines as one trace, which draws far faster than as many shapes. Each is [xs, ys]. */
function areas(outlines, color, opacity, more = {}) {
  return {
    x: outlines.flatMap(([xs]) => [...xs, xs[0], null]),
    y: outlines.flatMap(([, ys]) => [...ys, ys[0], null]),
    mode: "lines",
    fill: "toself",
    fillcolor: color,
    line: { color, width: 1 },
    opacity,
    hoverinfo: "skip",
    ...more,
  };
}

const box = (x0, x1, y0, y1) => [[x0, x1, x1, x0], [y0, y0, y1, y1]];
