// Builds wasm.rs and checks its answers. It needs `rustup target add wasm32-unknown-unknown`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const cargo = "build -p oihan-games --example wasm --target wasm32-unknown-unknown --quiet";
const messages = execFileSync("cargo", [...cargo.split(" "), "--message-format=json-render-diagnostics"], {
  cwd: new URL(".", import.meta.url),
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
});
const path = messages
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? [])
  .find((name) => name.endsWith(".wasm"));

const host = { performance: { now: () => performance.now() } };
const { instance } = await WebAssembly.instantiate(readFileSync(path), host);
const search = instance.exports;

// Three discs in the first column must be blocked. Only the clock ends this search.
assert.equal(search.alphabeta_column(12131, 50), 1);
assert.equal(search.mcts_column(12131, 2000), 1);

// Two discs side by side on an open bottom row win.
assert.equal(search.solved_value(4455), 1);

// The first roll is an advantage, but far from a win.
assert.ok(search.ur_value(4) > 0 && search.ur_value(4) < 0.5);

console.log("ok: alpha-beta, MCTS, the solver and expectiminimax run in WebAssembly");
