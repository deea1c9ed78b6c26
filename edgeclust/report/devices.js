// The page of a node or a replay: an overview, and a view of each device.

const GRIDS_AT_FIRST = 6;
const ENDINGS = { recovered: "recovered", accepted: "accepted as normal", forgotten: "device forgotten" };

/** A word for how the device is doing, and its tone, for each of its open incidents or else once. */
function standing(device) {
  if (device.open.length) return device.open.map((kind) => [kind, toneOf(kind)]);
  if (device.warm_up < 1) return [[`learning ${percent(device.warm_up)}`, "info"]];
  if (device.ending === "accepted") return [["new normal", "warn"]];
  return [device.ending === "recovered" ? ["recovered", "plain"] : ["normal", "good"]];
}

function deviceRow(report, device, clock) {
  const [first, last] = report.span;
  const place = (time) => (time - first) / (last - first || 1);
  const strip = el(".track", { title: `${clock.text(first)} to ${clock.text(last)}` },
    device.spans.map(([start, end, kind]) => bar(place(start), place(end ?? last), `var(--${toneOf(kind)})`)));
  const facts = [plural(device.readings, "reading"), plural(device.modes, "mode")];
  return el(device.detail ? "a.row.device" : ".row.device", device.detail ? { href: `#${report.devices.indexOf(device) + 1}` } : {},
    el("div", el("b", device.name), el("small", facts.join(" · "))),
    el(".pills", standing(device).map((word) => pill(...word))),
    device.message && el(".words", device.message, el("small", `${device.open.length ? "since" : "began"} ${clock.text(device.began)}`)),
    device.incidents > 0 && el(".history", strip, el("small", plural(device.incidents, "incident"))));
}

function sensitivitySection({ sensitivities }) {
  if (!sensitivities.length) return null;
  const most = Math.max(1, ...sensitivities.map((trial) => trial.incidents));
  const row = ({ sensitivity, incidents, chosen }) => el(chosen ? ".trial.chosen" : ".trial",
    el("span", number(sensitivity), chosen && muted(" used here")),
    el(".track", incidents > 0 && bar(0, incidents / most, chosen ? "var(--info)" : NO_MODE)),
    el("span", plural(incidents, "incident")));
  const help = ["The same file, replayed with each value of ", el("code", "detect.sensitivity"), ". A higher one can also join incidents into one."];
  return section("Other sensitivities", help, sensitivities.map(row));
}

function reportHeading(report, clock) {
  const [first, last] = report.span;
  const period = first < last ? `${clock.text(first)} to ${clock.text(last)}` : clock.text(last);
  const header = heading(`edgeclust ${report.kind}`, report.title, period, report.clock === "dates" && report.zone);
  header.append(...report.warnings.map((warning) => el("p.banner.warn", warning)));
  return header;
}

function showOverview(report, clock) {
  const devices = report.devices;
  const help = devices.length ? "Those that need attention come first. The bars show when their incidents were." : "No device has been heard yet.";
  showPage(
    reportHeading(report, clock),
    tiles(
      [count(report.troubled), `of ${plural(report.total_devices, "device")} with an open incident`, report.troubled ? "bad" : "good"],
      [count(report.incidents), report.incidents === 1 ? "incident" : "incidents"],
      [count(report.readings), "readings"],
      [count(report.learning), "still learning"]),
    section("Devices", help,
      longList(devices, (device) => deviceRow(report, device, clock), (device) => `${device.name} ${device.open} ${device.message}`)),
    sensitivitySection(report),
    notesSection(report.notes));
}

function incidentItem(incident, series, clock, readings, unfolded) {
  const { kind, start, end, reason, message, features } = incident;
  const course = end === null ? el("b.bad", "still open") : `${clock.span(end - start)}, ${ENDINGS[reason] ?? "closed"}`;
  const range = ([low, high]) =>
    low === null ? `at most ${number(high, 5)}` : high === null ? `at least ${number(low, 5)}` : `${number(low, 5)} to ${number(high, 5)}`;
  const blame = ({ name, value, expected }) => el("tr", el("th", name), el("td", number(value, 5)), el("td", range(expected)));
  const body = () => [
    features.length > 0 && el(".scroll", el("table.narrow",
      el("thead", el("tr", el("th"), el("th", "Was"), el("th", "Expected"))), el("tbody", features.map(blame)))),
    traceCharts(incident, readingsAround(incident, series), clock),
    readings && el("button", { onclick: () => readings.zoom(start, end ?? start) }, "Show among all readings"),
  ];
  const summary = el("summary.row.incident",
    el("div", el("b", clock.text(start)), el("small", course)),
    el("div", pill(kind, toneOf(kind))),
    el(".words", message));
  return folded(summary, body, unfolded);
}

function incidentsSection(device, detail, clock, readings) {
  const { incidents } = detail;
  if (!incidents.length) return section("Incidents", "None.");
  const order = incidents.length < device.incidents ? `The latest ${count(incidents.length)} of ${count(device.incidents)}.` : "Latest first.";
  return section("Incidents", `${order} Open one to see the readings around it.`,
    longList(incidents, (incident) => incidentItem(incident, detail.series, clock, readings, incident === incidents[0]),
      (incident) => `${clock.text(incident.start)} ${incident.kind} ${incident.message}`, 10));
}

const isRhythm = (picture) => picture.axes[0] === HOUR_AXIS;

function statesSection({ pictures, modes }) {
  const picture = pictures.find((one) => one.nodes.length && !isRhythm(one));
  const help = "Each dot is a remembered region of readings, in the colour of its mode. A larger one has been seen more.";
  return picture && section("Where the modes come from", help, el(".main-picture", statesFigure(picture, modeColors(modes))));
}

function rhythmSection({ pictures }) {
  const grids = pictures.filter((picture) => picture.nodes.length > 2 && isRhythm(picture));
  if (!grids.length) return null;
  const figures = el(".figures", grids.slice(0, GRIDS_AT_FIRST).map(rhythmFigure));
  const rest = grids.slice(GRIDS_AT_FIRST);
  const onclick = ({ target }) => {
    figures.append(...rest.map(rhythmFigure));
    target.remove();
  };
  const kinds = DAY_KINDS.filter((_, kind) => grids[0].nodes.some((node) => node.cluster === kind));
  return section("Daily rhythm", "A grid of what each feature usually is by the hour of day: its mean ± deviation.",
    el(".legend", kinds.map(([name, color]) => el("span", swatch(color), name))),
    figures, rest.length > 0 && el("button.more", { onclick }, `Show ${plural(rest.length, "more feature")}`));
}

async function showDevice(report, device, clock) {
  const detail = await unpack(device.detail);
  const alone = report.devices.length === 1;
  const readings = detail.series.length > 0 && readingsCharts(detail, clock);
  const thinned = detail.thinned ? " Thinned to the lowest and highest of each stretch, so peaks stay." : "";
  const words = standing(device);
  const state = [words.map(([word]) => word).join(", "), report.kind === "replay" ? "at the end" : "now", words[0][1]];
  showPage(
    alone ? reportHeading(report, clock)
      : heading(el("a", { href: "#" }, `← All devices of ${report.title}`), device.name, `Last reading: ${clock.text(device.last_seen)}`),
    alone && !report.title.startsWith(`${device.name}.`) && el("h2.name", device.name),
    device.open.length > 0 && el(`p.banner.${words[0][1]}`, el("b", `Since ${clock.text(device.began)}: `), device.message),
    tiles(state,
      [count(device.incidents), device.incidents === 1 ? "incident" : "incidents"],
      [count(device.readings), `readings, ${plural(detail.outliers, "outlier")}`],
      [count(device.modes), device.modes === 1 ? "mode" : "modes"]),
    readings && section("Readings", `Coloured by the nearest of the modes below.${thinned}${touch ? "" : " Drag to zoom."}`, readings.node),
    incidentsSection(device, detail, clock, readings),
    detail.modes.length
      ? section("Modes", "Its normal ways of running: each one's share of the time, and each feature's mean ± deviation.",
        modesTable(detail.features, detail.modes, new Map(detail.latest)))
      : section("Modes", "None learned yet."),
    statesSection(detail),
    report.clock === "dates" && rhythmSection(detail),
    alone && [sensitivitySection(report), notesSection(report.notes)]);
}

start(async (report) => {
  const clock = makeClock(report.clock);
  const route = async () => {
    const device = report.devices[report.devices.length === 1 ? 0 : location.hash.slice(1) - 1];
    dropCharts();
    if (!device?.detail) return showOverview(report, clock);
    await showDevice(report, device, clock);
    scrollTo(0, 0);
  };
  addEventListener("hashchange", route);
  await route();
});
