import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fetchModelFile } from "../../../src/model/local/download.js";
import { Pause, UsageError } from "../../../src/run/errors.js";
import { sha256 } from "../../../src/run/files.js";
import { scratch, testRun } from "../../support/run.js";
import { listen } from "../../support/server.js";

const weights = randomBytes(200_000);
const HALF = 100_000;

function serveRange(request, response, content = weights) {
  const from = Number(/\d+/.exec(request.headers.range ?? "0"));
  response.writeHead(request.headers.range ? 206 : 200).end(content.subarray(from));
}

function breakOffHalfway(_request, response) {
  response.writeHead(200, { "content-length": weights.length }).write(weights.subarray(0, HALF));
  setTimeout(() => response.destroy(), 200);
}

/** Like Hugging Face, it describes the file and redirects to storage, which answers with each of `replies` in turn. */
async function hubWith(...replies) {
  const hub = { content: weights, asked: [], fetched: [] };
  const storage = await listen((request, response) => {
    hub.fetched.push(request.headers);
    (replies.shift() ?? serveRange)(request, response, hub.content);
  });
  const { url } = await listen((request, response) => {
    hub.asked.push(request.headers);
    if (request.url !== "/org/repo/resolve/main/m.gguf") return response.writeHead(404).end();
    const described = { "x-linked-etag": `"${sha256(hub.content)}"`, "x-linked-size": hub.content.length };
    response.writeHead(302, { location: storage.url, ...described }).end();
  });
  const cache = scratch();
  return Object.assign(hub, {
    run: (env = {}, parts = {}) => testRun({ env: { HF_ENDPOINT: url, XDG_CACHE_HOME: cache, ...env }, ...parts }),
    kept: () => readdirSync(join(cache, "superplanner/models/org/repo")),
  });
}

const hashFetched = async (run) => sha256(readFileSync(await fetchModelFile(run, "org/repo", "m.gguf")));

test("a file is downloaded once, with progress, and the token goes to the hub alone", async () => {
  const hub = await hubWith();
  const run = hub.run({ HF_TOKEN: "hf_secret" });
  expect([await hashFetched(run), await hashFetched(hub.run())]).toEqual([sha256(weights), sha256(weights)]);
  expect(run.events.at(-1)).toMatchObject({ type: "download", name: "m.gguf", bytes: 200_000, totalBytes: 200_000 });
  expect(hub.asked.map((headers) => headers.authorization)).toEqual(["Bearer hf_secret", "Bearer hf_secret"]);
  expect(hub.fetched.map((headers) => headers.authorization)).toEqual([undefined]);
  expect(hub.kept()).toEqual(["m.gguf"]);
});

test("a broken download goes on from where it broke", async () => {
  const hub = await hubWith(breakOffHalfway);
  expect(await hashFetched(hub.run())).toBe(sha256(weights));
  expect(hub.fetched[1].range).toMatch(/^bytes=[1-9]\d*-$/);
});

test("a server that ignores the range still gives a whole file", async () => {
  const hub = await hubWith(breakOffHalfway, (_request, response) => response.end(weights));
  expect(await hashFetched(hub.run())).toBe(sha256(weights));
});

test("an abort leaves no file that looks whole, and a file that has changed since starts afresh", async () => {
  const hub = await hubWith(breakOffHalfway);
  const stop = new AbortController();
  const onEvent = () => stop.abort(new Error("stopped"));
  await expect(hashFetched(hub.run({}, { signal: stop.signal, onEvent }))).rejects.toThrow("stopped");
  expect(hub.kept()).not.toContain("m.gguf");
  hub.content = randomBytes(150_000);
  expect(await hashFetched(hub.run())).toBe(sha256(hub.content));
  expect(hub.kept()).toEqual(["m.gguf"]);
});

test("a file that never matches its checksum is not kept, and the run pauses", async () => {
  const hub = await hubWith(...Array(4).fill((_request, response) => response.end(randomBytes(weights.length))));
  const error = await hashFetched(hub.run()).catch((error) => error);
  expect(error).toBeInstanceOf(Pause);
  expect(error.message).toContain("checksum");
  expect(hub.kept()).toEqual([]);
});

test("two downloads at once both get the whole file", async () => {
  const hub = await hubWith();
  expect(await Promise.all([hub.run(), hub.run()].map(hashFetched))).toEqual([sha256(weights), sha256(weights)]);
});

test("a file that the hub lacks is named at once, and a path out of the cache is refused", async () => {
  const hub = await hubWith();
  await expect(fetchModelFile(hub.run(), "org/repo", "x.gguf")).rejects.toThrow(/org\/repo\/x.gguf \(HTTP 404\)/);
  await expect(fetchModelFile(hub.run(), "org/repo", "../x.gguf")).rejects.toThrow(UsageError);
  expect(hub.asked).toHaveLength(1);
});

test("the download goes through the user's proxy", async () => {
  const hub = await hubWith();
  const tunnelled = new Set();
  const proxy = createServer().on("connect", (request, client) => {
    tunnelled.add(request.url);
    const server = connect(Number(request.url.split(":")[1]), "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.on("error", () => server.destroy()).pipe(server.on("error", () => client.destroy()));
    server.pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close());
  expect(await hashFetched(hub.run({ HTTP_PROXY: `127.0.0.1:${proxy.address().port}` }))).toBe(sha256(weights));
  expect(tunnelled.size).toBe(2);
});
