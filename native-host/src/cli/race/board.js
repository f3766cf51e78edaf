const TITLES = { agent: "An agent on every row", mimic: "Mimic", no_heal: "Mimic, healing off" };
const button = document.querySelector("button");
button.onclick = () => fetch("rename", { method: "POST" });

function draw(meter, place, rows) {
  const lanes = document.querySelector("main");
  if (!lanes.children[place]) lanes.append(document.querySelector("template").content.cloneNode(true));
  const lane = lanes.children[place];
  const figures = {
    Time: `${meter.seconds.toFixed(1)} s`,
    Tokens: meter.tokens.toLocaleString("en"),
    Cost: `$${meter.cost_usd.toFixed(4)}`,
    Delivered: `${meter.delivered} of ${rows}`,
    Wrong: meter.wrong,
    Stopped: meter.stopped,
    Repairs: meter.heals,
  };
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  lane.querySelector("h2").textContent = TITLES[meter.lane];
  Object.assign(lane.querySelector("progress"), { max: rows, value: meter.delivered });
  lane
    .querySelector("dl")
    .replaceChildren(
      ...Object.entries(figures).flatMap(([name, value]) => [element("dt", name), element("dd", value)]),
    );
  const [status, said] = [
    lane.querySelector("p"),
    meter.message || { starting: "Starting…", finished: "Finished." }[meter.state] || "",
  ];
  if (status.textContent !== said) status.textContent = said;
}

async function refresh() {
  const { rows, renamed, lanes } = await (await fetch("standings")).json();
  for (const [place, meter] of lanes.entries()) draw(meter, place, rows);
  const isOver = lanes.every(({ state }) => state === "finished" || state === "needs_key");
  button.disabled = renamed || isOver;
  if (renamed) button.textContent = "Send is renamed";
  if (!isOver) setTimeout(refresh, 200);
}

refresh();
