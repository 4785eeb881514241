// The HTTP API. Addresses are relative, so the page also works under a proxy's path.

async function request(method, path, body) {
  let response;
  try {
    response = await fetch(`v1/${path}`, { method, body: body && JSON.stringify(body) });
  } catch {
    throw new Error("The newsjury server cannot be reached.");
  }
  const reply = await response.json().catch(() => ({}));
  if (response.ok) return reply;
  const detail = reply.detail ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(detail), { status: response.status });
}

export const queryOf = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();

export const get = (path, query) => request("GET", query ? `${path}?${queryOf(query)}` : path);
export const post = (path, body) => request("POST", path, body);
export const put = (path, body) => request("PUT", path, body);

/** Null where there is nothing yet. */
export const find = (path) =>
  get(path).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
