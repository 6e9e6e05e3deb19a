// Requests to the admin API.
import { queryString } from "./places.js";

// Without the user and password that the page's own URL may hold: fetch refuses those.
const BASE = new URL("api/v1/", location.origin + location.pathname);

/** Long, since a request also waits while its user types into the browser's login prompt. */
const READ_LIMIT_MILLIS = 120_000;

/** A refusal, as the API words it. Its status is 0 if no answer came. */
export class Problem extends Error {
  constructor(status, detail, field) {
    super(detail);
    this.status = status;
    this.field = field;
  }
}

/** The route is a list of path segments, as they are. */
export function get(route, query = {}, signal = null) {
  const limit = AbortSignal.timeout(READ_LIMIT_MILLIS);
  return request(route, queryString(query), { signal: signal ? AbortSignal.any([signal, limit]) : limit });
}

export function change(method, route, body, query = {}) {
  const content = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return request(route, queryString(query), { method, ...content });
}

async function request(route, query, options) {
  const url = BASE + route.map(encodeSegment).join("/") + query;
  let response;
  let text;
  try {
    response = await fetch(url, options);
    text = await response.text();
  } catch {
    throw new Problem(0, `No answer came from ${location.host}.`);
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  if (response.ok && isJson) {
    return JSON.parse(text);
  }
  const { detail, field } = isJson ? JSON.parse(text) : {};
  throw new Problem(response.status, detail ?? `${location.host} answered with status ${response.status}.`, field);
}

/** A browser resolves dots however they are encoded, so the request would act on something else. */
function encodeSegment(segment) {
  if (["", ".", ".."].includes(segment)) {
    throw new Problem(400, `A browser cannot put the name "${segment}" into a URL. Use another HTTP client.`);
  }
  return encodeURIComponent(segment);
}
