// Detection error trade-off curves as SVG: false rejections against false alarms, on normal deviate scales.
const TICKS_PERCENT = [0.5, 1, 2, 5, 10, 20, 40, 60];
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#000'];
const [SIDE, MARGIN] = [320, 60];

/** Tukey's lambda approximation of the normal quantile, which is closer than a line is thick. */
const deviate = (rate) => 4.91 * (rate ** 0.14 - (1 - rate) ** 0.14);

function along(rate) {
  const [low, high] = [TICKS_PERCENT[0] / 100, TICKS_PERCENT.at(-1) / 100];
  const shown = Math.min(high, Math.max(low, rate));
  return Math.round((SIDE * (deviate(shown) - deviate(low))) / (deviate(high) - deviate(low)));
}

const text = (x, y, words, attributes = 'text-anchor="middle"') =>
  `<text x="${x}" y="${y}" ${attributes}>${words}</text>`;

function panel({ title, curves }, index) {
  const grid = TICKS_PERCENT.flatMap((tick) => {
    const at = along(tick / 100);
    const lines = `<path d="M${at} 0V${SIDE}M0 ${SIDE - at}H${SIDE}" stroke="#ddd"/>`;
    return [lines, text(at, SIDE + 16, tick), text(-6, SIDE - at + 4, tick, 'text-anchor="end"')];
  });
  const lines = curves.flatMap(({ label, points }, number) => {
    const corners = points.map(({ alarms, rejected }) => `${along(alarms)},${SIDE - along(rejected)}`);
    const line = `<polyline points="${corners.join(' ')}" fill="none" stroke="${COLOURS[number]}" stroke-width="2"/>`;
    return [
      line,
      text(SIDE - 8, 18 + 16 * number, label, `text-anchor="end" font-weight="bold" fill="${COLOURS[number]}"`),
    ];
  });
  const labels = [
    text(SIDE / 2, -12, title, 'text-anchor="middle" font-weight="bold"'),
    text(SIDE / 2, SIDE + 36, 'False alarms (%)'),
    text(-SIDE / 2, -34, 'False rejections (%)', 'text-anchor="middle" transform="rotate(-90)"'),
  ];
  const diagonal = `<path d="M0 ${SIDE}L${SIDE} 0" stroke="#ddd"/>`;
  return [
    `<g transform="translate(${MARGIN + index * (SIDE + MARGIN + 20)} 35)">`,
    ...grid,
    diagonal,
    ...lines,
    ...labels,
    '</g>',
  ];
}

export function detPlot(panels) {
  const size = `width="${panels.length * (SIDE + MARGIN + 20)}" height="${SIDE + 85}"`;
  const head = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">`;
  return [head, `<rect ${size} fill="#fff"/>`, ...panels.flatMap(panel), '</svg>', ''].join('\n');
}
