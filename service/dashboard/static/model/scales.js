// The axes of the path's chart. A scale maps a value to a pixel, and has `ticks`.

export function logScale(least, greatest, from, to) {
  const span = Math.log10(greatest / least);
  const scale = (value) => from + ((to - from) * Math.log10(Math.max(value, least / 100) / least)) / span;
  const decade = Math.abs(to - from) / span; // in pixels
  const multiples = decade > 500 ? [1, 2, 3, 4, 5, 6, 8] : decade > (from < to ? 110 : 55) ? [1, 2, 5] : [1];
  const first = Math.floor(Math.log10(least));
  const powers = Array.from({ length: Math.ceil(span) + 1 }, (_, at) => first + at).filter(
    (power) => power % Math.ceil(16 / decade) === 0,
  );
  scale.ticks = powers
    .flatMap((power) => multiples.map((each) => each * 10 ** power))
    .filter((value) => least <= value && value <= greatest);
  return scale;
}

export function linearScale(least, greatest, bottom, top) {
  const span = greatest - least || greatest || 1;
  const power = 10 ** Math.floor(Math.log10(span / 4));
  const step = [1, 2, 5, 10].find((each) => span / (each * power) <= 5) * power;
  const [low, high] = [Math.max(0, least - span / 20), least + span * 1.05];
  const scale = (value) => bottom + ((top - bottom) * (value - low)) / (high - low);
  const first = Math.ceil(low / step);
  scale.ticks = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
  return scale;
}

// Moves labels {x, width}, sorted by x, so that none overlaps or leaves the range. Gives their middles.
export function spread(labels, left, right) {
  const groups = [];
  for (const { x, width } of labels) {
    let group = { width, count: 1, pull: x - width / 2 }; // `pull` sums where each label would have the group start
    const start = ({ pull, count, width }) => Math.min(Math.max(pull / count, left), right - width);
    while (groups.length && groups.at(-1).start + groups.at(-1).width > start(group)) {
      const { width, count, pull } = groups.pop();
      group = {
        width: width + group.width,
        count: count + group.count,
        pull: pull + group.pull - group.count * width,
      };
    }
    groups.push({ ...group, start: start(group) });
  }
  const rest = labels.values();
  return groups.flatMap(({ start, count }) =>
    Array.from({ length: count }, () => {
      const { width } = rest.next().value;
      return (start += width) - width / 2;
    }),
  );
}
