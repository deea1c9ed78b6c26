// Readings over time. Times arrive as seconds on the report's own clock, so no browser's zone shifts them.

const FEATURES_AT_FIRST = 8;

// Plotly's own labels take two lines. Each format holds up to so many milliseconds between ticks.
const DATE_TICKS = [[999, "%H:%M:%S.%L"], [59e3, "%H:%M:%S"], [35e5, "%H:%M"], [86e6, "%-d %b %H:%M"], [24e8, "%-d %b"], [null, "%b %Y"]]
  .map(([most, value]) => ({ dtickrange: [null, most], value }));

/** How a report tells the time: by dates, or by rows or seconds where its file has none. */
function makeClock(kind) {
  if (kind === "dates") {
    const axis = { type: "date", tickformatstops: DATE_TICKS, hoverformat: "%Y-%m-%d %H:%M:%S" };
    return { text: dateText, span: duration, x: (t) => 1000 * t, axis };
  }
  if (kind === "times of day") {
    const text = (t) => dateText(t).slice(11) + (t >= 86400 ? ` +${Math.floor(t / 86400)} d` : "");
    return { text, span: duration, x: (t) => 1000 * t, axis: { type: "date", tickformat: "%H:%M", hoverformat: "%H:%M:%S" } };
  }
  const axis = { type: "linear", tickformat: ",~r", hoverformat: ",~r" };
  if (kind === "rows") {
    return { text: (t) => `row ${count(Math.round(t) + 1)}`, span: (n) => plural(Math.round(n), "row"), x: (t) => t + 1, axis };
  }
  return { text: (t) => `${count(t)} s`, span: duration, x: (t) => t, axis: { ...axis, ticksuffix: " s" } };
}

/** Incidents as bands over the whole height, on an axis of their own. */
function shading(incidents, clock, lastTime) {
  return ["bad", "warn"].map((tone) => {
    const bands = incidents
      .filter((incident) => toneOf(incident.kind) === tone)
      .map(({ start, end }) => box(clock.x(start), clock.x(Math.max(start, end ?? lastTime)), -1, 2));
    return areas(bands, cssColor(tone), 0.15, { yaxis: "y2" });
  });
}

const SHADING_AXIS = { overlaying: "y", range: [0, 1], visible: false, fixedrange: true };

function timesOf({ steps }) {
  let milliseconds = 0;
  return steps.map((step) => (milliseconds += step) / 1000);
}

/** A line for each mode. The colour changes halfway between two readings, and a long gap stays open. */
function linesByMode(series, clock, color) {
  const { steps, values, modes, gap } = series;
  const times = timesOf(series);
  const lines = new Map();
  const add = (shade, time, value) => {
    if (!lines.has(shade)) lines.set(shade, { x: [], y: [] });
    lines.get(shade).x.push(time === null ? null : clock.x(time));
    lines.get(shade).y.push(value);
  };
  times.forEach((time, i) => {
    const [before, shade] = [color(modes[i - 1]), color(modes[i])];
    if (i === 0 || time - times[i - 1] > gap) {
      add(shade, null, null);
    } else if (before !== shade) {
      const halfway = [(times[i - 1] + time) / 2, (values[i - 1] + values[i]) / 2];
      add(before, ...halfway);
      add(shade, null, null);
      add(shade, ...halfway);
    }
    add(shade, time, values[i]);
  });
  // Only real readings answer the pointer, so they get a line of their own that is not seen.
  const readings = {
    x: times.map(clock.x),
    y: values,
    mode: steps.length < 60 ? "markers" : "none",
    marker: { size: 4, color: NO_MODE },
    hovertemplate: "<b>%{y}</b><br>%{x}<extra></extra>",
    hoverlabel: { bgcolor: cssColor("text") },
  };
  const drawn = [...lines].map(([shade, points]) => ({ ...points, mode: "lines", line: { color: shade, width: 1.25 }, hoverinfo: "skip" }));
  return [...drawn, readings];
}

/** The readings before, during and after an incident. Where thinning left too few, its own are used. */
function readingsAround({ start, end, trace }, allSeries) {
  return trace.map((line) => {
    const series = allSeries.find(({ name }) => name === line.name);
    const times = series ? timesOf(series) : [];
    const [first, last] = [times.findIndex((time) => time >= start), times.findLastIndex((time) => time <= (end ?? Infinity))];
    if (first < 0 || last - first < 5) return line;
    const margin = Math.max(40, (last - first) >> 1);
    const part = (list) => list.slice(Math.max(0, first - margin), last + margin);
    return { name: line.name, times: part(times), values: part(series.values) };
  });
}

/** A chart for each feature and one for the score, which zoom together. `zoom` takes a span of time. */
function readingsCharts(detail, clock) {
  const color = modeColors(detail.modes);
  const whole = detail.span.map(clock.x);
  const drawn = [];
  let range = whole;
  const reset = el("button", { hidden: true, onclick: () => setRange(whole) }, "Show the whole time");
  const setRange = (wanted, except) => {
    range = wanted;
    reset.hidden = wanted === whole;
    for (const plot of drawn) if (plot !== except) Plotly.relayout(plot, { "xaxis.range": [...range] });
  };
  const figure = (series, shade, note) => {
    const plot = el(".plot.series");
    const traces = [...linesByMode(series, clock, shade), ...shading(detail.incidents, clock, detail.span[1])];
    const layout = {
      xaxis: { ...clock.axis, range: [...range], showgrid: false },
      yaxis: { fixedrange: true, nticks: 4 },
      hovermode: "x",
      yaxis2: { ...SHADING_AXIS },
    };
    draw(plot, traces, layout, () => {
      drawn.push(plot);
      plot.on("plotly_relayout", (change) => {
        if (change["xaxis.autorange"]) setRange(whole);
        else if ("xaxis.range[0]" in change) setRange([change["xaxis.range[0]"], change["xaxis.range[1]"]], plot);
      });
    });
    return el("figure", el("figcaption", el("b", series.name), note && muted(note)), plot);
  };
  const figures = (list) => list.map((series) => figure(series, color));
  const rest = detail.series.slice(FEATURES_AT_FIRST);
  const more = el("button.more", { onclick: () => more.replaceWith(...figures(rest)) }, `Show ${plural(rest.length, "more feature")}`);
  const key = (shade, text) => el("span", swatch(shade), text);
  const kinds = new Set(detail.incidents.map((incident) => toneOf(incident.kind)));
  const legend = el(".legend",
    heaviestFirst(detail.modes).slice(0, MAX_MODES_SHOWN).map((mode) => key(color(mode.id), `Mode ${mode.id}`)),
    key(NO_MODE, "Near no mode"),
    kinds.has("bad") && el("span", el("i.swatch.band.bad"), "Incident"),
    kinds.has("warn") && el("span", el("i.swatch.band.warn"), "Stuck or silent"),
    reset);
  const node = el("div", legend, figures(detail.series.slice(0, FEATURES_AT_FIRST)), rest.length > 0 && more,
    figure(detail.score, () => cssColor("muted"), " higher is stranger"));
  const zoom = (from, to) => {
    const margin = Math.max(to - from, (detail.span[1] - detail.span[0]) / 50);
    setRange([Math.max(from - margin, detail.span[0]), Math.min(to + margin, detail.span[1])].map(clock.x));
    node.scrollIntoView({ behavior: "smooth" });
  };
  return { node, zoom };
}

/** The readings around an incident, for the features that it blames, over the range expected of each. */
function traceCharts(incident, lines, clock) {
  const figure = ({ name, times, values: y }) => {
    const x = times.map(clock.x);
    const [first, last] = [Math.min(times[0], incident.start), Math.max(times.at(-1), incident.start)];
    const margin = (last - first) / 50 || 1;
    const [low, high] = incident.features.find((blame) => blame.name === name)?.expected ?? [null, null];
    const [x0, x1] = [clock.x(first - margin), clock.x(last + margin)];
    const expected = low === null && high === null ? [] : [box(x0, x1, low ?? high, high ?? low)];
    const traces = [
      areas(expected, cssColor("good"), 0.18),
      { x, y, mode: x.length > 60 ? "lines" : "lines+markers", connectgaps: true, line: { color: cssColor("text"), width: 1.25 }, marker: { size: 3.5 },
        hovertemplate: "<b>%{y}</b><br>%{x}<extra></extra>" },
      ...shading([incident], clock, last + margin),
    ];
    const layout = {
      xaxis: { ...clock.axis, range: [x0, x1], showgrid: false },
      yaxis: { nticks: 5 },
      yaxis2: { ...SHADING_AXIS },
      dragmode: false,
    };
    const caption = el("figcaption", el("b", name), expected.length > 0 && [" ", el("i.swatch.band.good"), muted("expected")]);
    return el("figure", caption, draw(el(".plot.trace"), traces, layout));
  };
  return el(".figures", lines.map(figure));
}
