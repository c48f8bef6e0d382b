// Numbers and times as people read them.

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const fourDigits = formatter({ minimumSignificantDigits: 4, maximumSignificantDigits: 4 });
const scientific = formatter({ notation: "scientific", maximumSignificantDigits: 4 });
const shortened = formatter({ notation: "compact", maximumSignificantDigits: 3 });
const amount = formatter({
  maximumSignificantDigits: 4,
  maximumFractionDigits: 2,
  roundingPriority: "morePrecision",
});
const unusual = (value) => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e12);

export const whole = formatter({ maximumFractionDigits: 0 });
export const percent = formatter({ style: "percent", minimumFractionDigits: 1 });
export const counted = (number, one, many = `${one}s`) => `${whole(number)} ${number === 1 ? one : many}`;
export const leaves = (number) => counted(number, "leaf", "leaves");
export const tick = (value) => (unusual(value) ? scientific(value).toLowerCase() : shortened(value));
export const sentence = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function figure(value) {
  if (value === null) return "–";
  if (unusual(value)) return scientific(value).toLowerCase();
  return value === 0 || Math.abs(value) >= 1000 ? whole(value) : fourDigits(value);
}

export const predicted = (model, value) =>
  model.classes ? String(value) : unusual(value) ? figure(value) : amount(value);

// A format with the same decimals for all the values, so that they line up.
export function alike(values) {
  const greatest = Math.max(...values);
  if (unusual(greatest)) return figure;
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(greatest || 1)));
  const format = formatter({ minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return (value) => (value === null ? "–" : format(value));
}

export const lossName = (model) =>
  ({
    brier: "Brier score",
    mse: "Mean squared error",
    error: model.params.costs ? "Mean cost" : "Error rate",
  })[model.metric];
