// Form fields made from the service's OpenAPI document, so that an option is declared only there.

import { openapi } from "./api.js";
import { fill, h, prose } from "./dom.js";
import { action } from "./feedback.js";
import { sentence, tick } from "./format.js";
import { field, select } from "./widgets.js";

const LABELS = { na: "Missing-value marks", decimal: "Decimal mark" };

export const resolve = (document, { $ref }) => document.components.schemas[$ref.split("/").pop()];

function alternatives(document, schema) {
  if (schema.$ref) return alternatives(document, resolve(document, schema));
  return schema.anyOf ? schema.anyOf.flatMap((each) => alternatives(document, each)) : [schema];
}

// A control is {element, read()}, where `read` gives undefined for the default.
export function choiceControl(choices, blank = "Default") {
  const element = select([["", blank], ...choices.map(([, label], at) => [at, label])]);
  return { element, read: () => choices[element.value]?.[0] };
}

function textControl(attributes, parse) {
  const element = h("input", attributes);
  return { element, read: () => (element.value.trim() ? parse(element.value.trim()) : undefined) };
}

function schemaControl(document, schema) {
  const kinds = alternatives(document, schema);
  const choices = kinds.flatMap((kind) => kind.enum ?? kind.const ?? []);
  const placeholder =
    typeof schema.default === "number" ? tick(schema.default) : (schema.default ?? "Default");
  if (choices.length)
    return choiceControl(
      choices.filter((choice) => choice !== schema.default).map((choice) => [choice, choice]),
      placeholder,
    );
  switch (kinds[0].type) {
    case "boolean":
      return choiceControl([
        [true, "Yes"],
        [false, "No"],
      ]);
    case "integer":
    case "number":
      return textControl(
        { type: "number", step: kinds[0].type === "number" ? "any" : 1, placeholder },
        Number,
      );
    case "array":
      return textControl({ placeholder: "Separate with commas" }, (text) =>
        text.split(",").map((part) => part.trim()),
      );
    default:
      return textControl({ placeholder }, String);
  }
}

// Folded fields, made when first opened. `schemas(document)` gives each option's schema by name.
// The options in `controls` come first. Each has its own control, or undefined for the usual one, or null for none.
export function foldedOptions(summary, schemas, controls = {}) {
  const grid = h("div", { class: "fields" });
  const made = new Map();
  const ontoggle = action(async () => {
    if (made.size) return;
    const document = await openapi();
    const options = Object.entries({ ...controls, ...schemas(document) }).filter(
      ([name]) => controls[name] !== null,
    );
    fill(
      grid,
      options.map(([name, schema]) => {
        const control = made.set(name, controls[name] ?? schemaControl(document, schema)).get(name);
        return control.labelled
          ? control.element
          : field(
              LABELS[name] ?? sentence(name),
              control.element,
              prose(schema.description?.replace(" Repeatable.", "")),
            );
      }),
    );
  });
  const element = h("details", { class: "options", ontoggle }, h("summary", {}, summary), grid);
  return {
    element,
    read: () => Object.fromEntries([...made].map(([name, control]) => [name, control.read()])),
  };
}
