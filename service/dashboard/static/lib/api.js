// The public API. A failed call throws an Error whose message is fit to show.

import { askForKey, currentKey } from "./key.js";

export function address(path, query = {}) {
  const url = new URL(path, location.href);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat())
      if (value !== null && value !== undefined) url.searchParams.append(name, value);
  }
  return url.href;
}

// Not fetch, which cannot report the progress of an upload.
function send(method, path, { query, json, file, version, signal, onprogress }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    request.open(method, address(path, query));
    if (currentKey()) request.setRequestHeader("Authorization", `Bearer ${currentKey()}`);
    if (json) request.setRequestHeader("Content-Type", "application/json");
    if (version) request.setRequestHeader("If-Match", `"${version}"`);
    if (onprogress) request.upload.onprogress = (event) => onprogress(event.loaded / (event.total || 1));
    request.onload = () => resolve(request);
    request.onerror = () =>
      reject(new Error("The service does not answer. Check that it is running, then try again."));
    request.onabort = () => reject(signal.reason);
    request.onloadend = () => signal?.removeEventListener("abort", abort);
    signal?.addEventListener("abort", abort);
    request.send(json ? JSON.stringify(json) : file);
  });
}

export async function request(method, path, options = {}) {
  const reply = await send(method, path, options);
  if (reply.status < 400) return reply;
  if (reply.status === 401) {
    const reason = currentKey() ? "The service did not accept that key." : "This service needs a key.";
    if (await askForKey(reason)) return request(method, path, options);
    throw new Error(`${reason} Reload the page to enter one.`);
  }
  const problem = reply.getResponseHeader("Content-Type") === "application/problem+json";
  throw new Error(
    problem ? JSON.parse(reply.responseText).detail : `The service answered with status ${reply.status}.`,
  );
}

export const call = async (...parts) => JSON.parse((await request(...parts)).responseText || "null");

export const get = (path, query, signal) => call("GET", path, { query, signal });

let description;

export const openapi = async () => (description ??= await get("openapi.json"));
