import type { CostPoint } from "../../protocol.ts";
import { useLoaded } from "../attempt.ts";
import { call } from "../host.ts";
import { count, dollars, figure } from "../wording.ts";
import { Problem } from "./notice.tsx";

const [WIDTH, HEIGHT, MARGIN] = [280, 110, 8];

export function Savings({ workflow }: { workflow: string }) {
  const { value, problem } = useLoaded(() => call({ call: "savings", workflow }), [workflow]);
  if (!value) return <Problem text={problem} />;
  const { rows, tokens, cost_usd, points, estimate } = value.savings;
  return (
    <>
      <section aria-label="Cost so far">
        <dl class="figures">
          <div>
            <dt>Rows done</dt>
            <dd>{figure(rows)}</dd>
          </div>
          <div>
            <dt>Tokens</dt>
            <dd>{figure(tokens)}</dd>
          </div>
          <div>
            <dt>Spent</dt>
            <dd>{dollars(cost_usd)}</dd>
          </div>
        </dl>
        <p class="quiet">
          Teaching and repairs on this computer, by the model's own token counts. Ordinary rows cost nothing.
        </p>
      </section>
      {points.length > 0 && <Chart points={points} />}
      {estimate && (
        <section class="card" aria-label="Estimate">
          <span class="tag">Estimate</span>
          <p>
            An AI agent that works out every row afresh might have cost about{" "}
            <strong>{dollars(estimate.cost_usd)}</strong>.
          </p>
          <p class="quiet">{estimate.basis}</p>
        </section>
      )}
    </>
  );
}

function Chart({ points }: { points: CostPoint[] }) {
  const top = points.reduce((most, point) => Math.max(most, point.cost_per_row), 0);
  const times = points.map(({ at }) => Date.parse(at));
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const share = (index: number): number =>
    last > first ? ((times[index] ?? first) - first) / (last - first) : (index + 1) / points.length;
  const spots = points.map((point, index) => ({
    point,
    x: MARGIN + share(index) * (WIDTH - 2 * MARGIN),
    y: HEIGHT - MARGIN - (top ? point.cost_per_row / top : 0) * (HEIGHT - 2 * MARGIN),
  }));
  const [began, now] = [dollars(points[0]?.cost_per_row ?? 0), dollars(points.at(-1)?.cost_per_row ?? 0)];
  const day = (time: number): string => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
  return (
    <section class="card chart">
      <div class="line">
        <h2 class="grow">Cost per row over time</h2>
        <strong class="whole">{now}</strong>
      </div>
      {top > 0 && <p class="quiet">{dollars(top)}</p>}
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`Cost per row went from ${began} to ${now} over ${count(points.length, "run")}`}
      >
        <path class="axis" d={`M${MARGIN} ${MARGIN}V${HEIGHT - MARGIN}H${WIDTH - MARGIN}`} />
        <polyline points={spots.map(({ x, y }) => `${x},${y}`).join(" ")} />
        {spots.slice(-60).map(({ point, x, y }) => (
          <circle key={point.rows} cx={x} cy={y} r={3}>
            <title>
              {dollars(point.cost_per_row)} after {count(point.rows, "row")}
            </title>
          </circle>
        ))}
      </svg>
      <p class="line quiet">
        <span class="grow">{day(first)}</span>
        {day(last)}
      </p>
    </section>
  );
}
