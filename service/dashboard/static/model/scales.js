// The axes of the path's chart. A scale maps a value to a pixel, and has `ticks`.

export function logScale(greatest, left, right) {
  const span = Math.log(Math.max(greatest, 2));
  const scale = (value) => left + ((right - left) * Math.log(value)) / span;
  const roomy = (right - left) / span > 60;
  const decades = Array.from({ length: Math.floor(Math.log10(greatest)) + 1 }, (_, power) => 10 ** power);
  const multiples = greatest <= 12 ? [1, 2, 3, 4, 5, 6, 8] : roomy ? [1, 2, 5] : [1];
  scale.ticks = decades.flatMap((decade) => multiples.map((each) => each * decade)).filter((value) => value <= greatest);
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
      group = { width: width + group.width, count: count + group.count, pull: pull + group.pull - group.count * width };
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
