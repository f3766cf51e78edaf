/** Calls a test server's control API with JSON, and gives its answer if it has one. */
export async function control<T = void>(method: string, url: string, body?: unknown): Promise<T> {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${url} answered ${response.status}: ${text}`);
  return text ? JSON.parse(text) : (undefined as T);
}
