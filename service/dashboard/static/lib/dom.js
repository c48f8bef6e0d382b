// Every element is made here, and every string becomes a text node, so no name or level is ever read as markup.

const present = (value) => value !== null && value !== undefined && value !== false;

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (present(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export const h = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// The service's sentences put the names of options in backticks.
export const prose = (text) =>
  text?.split(/`([\w.,:=]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

// A template tag for addresses: path`#/models/${name}`.
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export const reload = () => dispatchEvent(new HashChangeEvent("hashchange"));
