// A place is a view and its parameters, written in the URL's fragment so that it can be bookmarked.

/** Leaves out the parameters that have no value. */
export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

export function placeOf(view, parameters = {}) {
  return `#/${view}${queryString(parameters)}`;
}

export function currentPlace() {
  const [, view, query] = /^#?\/?([^?]*)(.*)$/s.exec(location.hash);
  return { view: view || "overview", parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function goTo(view, parameters) {
  location.hash = placeOf(view, parameters);
}

/** Changes parameters of the current place without showing it anew. */
export function remember(changes) {
  const { view, parameters } = currentPlace();
  history.replaceState(null, "", placeOf(view, { ...parameters, ...changes }));
}
